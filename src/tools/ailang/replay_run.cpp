// Repeating a run with the record as its surroundings. No file is read or changed.
#include <algorithm>
#include <chrono>
#include <deque>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "tools/ailang/run_record.h"
#include "tools/ailang/run_session.h"
#include "tools/worktree/worktree_tools.h"

namespace warrant::tools::ailang {
namespace {

constexpr std::string_view kDiverged = "diverged";
// The machine that replays may be slower or busier than the one that ran.
constexpr int kReplayPatience = 5;

class RecordedRun : public Surroundings {
 public:
  RecordedRun(const ledger::Ledger& ledger, const ledger::Record& record, std::vector<ledger::Effect> effects,
              std::chrono::milliseconds timeout, bool timed_out)
      : ledger_(ledger), record_(record), timeout_(timeout), timed_out_(timed_out) {
    // The first effect is the call's own.
    for (std::size_t i = 1; i < effects.size(); ++i) {
      if (effects[i].name.starts_with("IO.")) {
        console_left_ += effects[i].result.size();
      } else {
        effects_.push_back(std::move(effects[i]));
      }
    }
  }

  Result<std::string> source(const std::string& path) override {
    const ledger::Object* text = record_.attachment(std::string(kSourceAttachment) + repair_utf8(path));
    const ledger::Object* reason = record_.attachment(std::string(kUnreadableAttachment) + repair_utf8(path));
    if (text == nullptr && reason == nullptr) return past_the_record("loads " + path);
    const auto bytes = ledger_.payload(text != nullptr ? *text : *reason);
    if (!bytes) return fail_with(ledger::kDamaged, "{}", bytes.error().message);
    if (text == nullptr) return fail("{}", **bytes);
    return **bytes;
  }

  Result<std::string> unlock_variables() override {
    if (effects_.empty() || effects_.front().name != kRunEnv) return past_the_record("asks for Env");
    return take_effect().denial;
  }

  Result<Words> perform(const Words& request) override {
    const std::string asked = request_text(request);
    if (effects_.empty()) return past_the_record("asks for " + on_one_line(asked));
    if (effects_.front().request == asked) return recorded_answer(take_effect());
    return fail_with(kDiverged, "the replay asks for {} where the record has {}", on_one_line(asked),
                     on_one_line(effects_.front().request));
  }

  Status console(std::string_view /*effect*/, std::string_view text) override {
    if (timed_out_ && text.size() > console_left_) return stopped(os::kSandboxTimeout);
    console_left_ -= std::min(console_left_, text.size());
    return {};
  }

  [[nodiscard]] os::Sandbox::Deadline deadline() const override {
    const bool caught_up = timed_out_ && effects_.empty() && console_left_ == 0;
    return started_ + (timeout_ * (caught_up ? 1 : kReplayPatience));
  }

  [[nodiscard]] std::size_t effects_left() const { return effects_.size(); }

 private:
  static std::string on_one_line(std::string_view request) { return replace_all(request, "\n", " "); }

  ledger::Effect take_effect() {
    ledger::Effect effect = std::move(effects_.front());
    effects_.pop_front();
    return effect;
  }

  // Where the clock stopped a run, its replay stops at the same point.
  [[nodiscard]] Failure past_the_record(std::string_view deed) const {
    if (timed_out_) return stopped(os::kSandboxTimeout);
    return fail_with(kDiverged, "the replay {}, which the recorded run did not", deed);
  }

  const ledger::Ledger& ledger_;
  const ledger::Record& record_;
  std::chrono::milliseconds timeout_;
  bool timed_out_;
  os::Sandbox::Deadline started_ = std::chrono::steady_clock::now();
  std::deque<ledger::Effect> effects_;
  std::size_t console_left_ = 0;
};

// Whether the clock ran out before or after admission depends on the machine, and not on the program.
bool differ_in_stage_alone(const JsonObject& one, const JsonObject& other) {
  const JsonObject* first = object_at(one, "limit");
  const JsonObject* second = object_at(other, "limit");
  return first != nullptr && second != nullptr && string_at(*first, "reason") == string_at(*second, "reason") &&
         string_at(*first, "stage") != string_at(*second, "stage") &&
         string_at(one, "stdout") == string_at(other, "stdout");
}

}  // namespace
}  // namespace warrant::tools::ailang

namespace warrant::tools {

Result<broker::Replayed> replay_run(const ledger::Ledger& ledger, const ledger::Record& record) {
  const ledger::Object* stored_policy = record.attachment(ailang::kPolicyAttachment);
  const JsonObject* fact = object_at(record.invocation.facts, "run");
  if (stored_policy == nullptr || fact == nullptr) return fail("entry {} holds no run", record.entry.index);
  const RunPolicy policy = RunPolicy::from_json(WARRANT_TRY(ledger.json(*stored_policy)));
  const JsonObject arguments = WARRANT_TRY(ledger.json(record.input));
  JsonObject recorded = WARRANT_TRY(ledger.json(record.output));
  recorded.erase("world");

  const bool timed_out = string_at(*fact, "limit") == os::kSandboxTimeout;
  ailang::RecordedRun surroundings(ledger, record, WARRANT_TRY(ledger.effects(record)), policy.timeout, timed_out);
  ailang::Supervisor supervisor(policy);
  Result<JsonObject> result = ailang::run_program(supervisor, arguments, policy, stored_policy->hash, surroundings);
  if (!result && result.error().code == ailang::kDiverged) return broker::Replayed{.detail = result.error().message};
  if (!result) return fail(result.error());

  broker::Replayed replayed{.same = to_canonical_json(*result) == to_canonical_json(recorded), .output = *result};
  if (surroundings.effects_left() > 0) {
    replayed.same = false;
    replayed.detail = fmt::format("the replay left out {}", count_of(surroundings.effects_left(), "recorded effect"));
  } else if (timed_out) {
    replayed.same = replayed.same || ailang::differ_in_stage_alone(*result, recorded);
    replayed.detail = "the recorded run met its timeout, so the replay goes no further than it did";
  }
  return replayed;
}

}  // namespace warrant::tools
