// `ailang-run`: a program's surroundings are the worktree, and each effect goes on the record.
#include <algorithm>
#include <chrono>
#include <exception>
#include <thread>
#include <utility>

#include "base/clock.h"
#include "base/random.h"
#include "base/text.h"
#include "base/unicode.h"
#include "tools/ailang/admission.h"
#include "tools/ailang/ailang_tools.h"
#include "tools/ailang/program_files.h"
#include "tools/ailang/run_record.h"
#include "tools/ailang/run_session.h"
#include "tools/ailang/sources.h"
#include "tools/checkout/changes.h"

namespace warrant::tools::ailang {
namespace {

constexpr std::int64_t kMostRandomBytes = 1024;

class LiveRun : public Surroundings {
 public:
  LiveRun(broker::Call& call, os::ConfinedFolder& folder, const RunPolicy& policy)
      : call_(call), policy_(policy), sources_(folder), files_(call, folder) {}

  Result<std::string> source(const std::string& path) override {
    Result<std::string> text = sources_.load(path);
    call_.attach(std::string(text ? kSourceAttachment : kUnreadableAttachment) + repair_utf8(path),
                 ledger::Object::of(kFileObject, text ? *text : text.error().message));
    return text;
  }

  Result<std::string> unlock_variables() override {
    const Result<ledger::Effect> spent = call_.spend(kRunEnv);
    if (!spent) return fail_with(kStoreFailed, "{}", spent.error().message);
    call_.record(*spent);
    return spent->denial;
  }

  Result<Words> perform(const Words& request) override {
    record_console();
    const bool on_files = request[0].starts_with("FS.");
    const auto left = static_cast<std::int64_t>(policy_.file_operations - file_operations_);
    Result<Words> answer = on_files ? use_files(request) : use_system(request);
    ledger::Effect effect = recorded_effect(request, answer);
    if (on_files) {
      effect.cost = 1;
      effect.budget_before = left;
      effect.budget_after = std::max<std::int64_t>(left - 1, 0);
    }
    call_.record(std::move(effect));
    return answer;
  }

  // A record for each line would be far larger than the output, so between two other effects each stream gets one.
  Status console(std::string_view effect, std::string_view text) override {
    const auto open = std::ranges::find(console_, effect, &ledger::Effect::name);
    (open != console_.end() ? *open : console_.emplace_back(recorded_effect({std::string(effect)}, Words()))).result +=
        text;
    return {};
  }

  [[nodiscard]] os::Sandbox::Deadline deadline() const override { return deadline_; }

  void finish(const Result<JsonObject>& result) {
    record_console();
    files_.finish();
    if (!result) return;
    const JsonObject* limit = object_at(*result, "limit");
    call_.note("sources", sources_.versions());
    call_.note("run", JsonObject{{"path", plain_path(call_.text("path"))},
                                 {"files", json_strings(sources_.files())},
                                 {"admitted", result->at("admitted")},
                                 {"exit_code", result->at("exit_code")},
                                 {"limit", limit != nullptr ? limit->at("reason") : Json()}});
  }

 private:
  void record_console() {
    for (ledger::Effect& effect : std::exchange(console_, {})) call_.record(std::move(effect));
  }

  Result<Words> use_files(const Words& request) {
    if (file_operations_ == policy_.file_operations) return stopped(kFileBudget);
    ++file_operations_;
    return files_.perform(request);
  }

  Result<Words> use_system(const Words& request) {
    if (++other_effects_ > kRunEffects.value) return stopped(kEffectLimit);
    request_bytes_ += request.back().size();
    if (request_bytes_ > kJobData.value) return stopped(kDataLimit);
    const std::string& name = request[0];
    const std::int64_t amount = std::max<std::int64_t>(parse_integer(request.back()).value_or(0), 0);
    if (name == "Env.args") return strings_at(call_.arguments(), "argv");
    if (name == "Env.get") {
      const auto found = policy_.environment.find(request.back());
      return found != policy_.environment.end() ? Words{found->second} : Words();
    }
    if (name == "Clock.now") return Words{std::to_string(now().time_since_epoch().count())};
    if (name == "Clock.sleep") return sleep(std::chrono::milliseconds(amount));
    if (name == "Rand.bytes" && amount <= kMostRandomBytes) return Words{random_bytes(amount)};
    return fail("there is no such effect");
  }

  [[nodiscard]] Result<Words> sleep(std::chrono::milliseconds time) const {
    if (time > policy_.timeout || std::chrono::steady_clock::now() + time >= deadline_) {
      return stopped(os::kSandboxTimeout);
    }
    std::this_thread::sleep_for(time);
    return Words();
  }

  broker::Call& call_;
  const RunPolicy& policy_;
  os::Sandbox::Deadline deadline_ = std::chrono::steady_clock::now() + policy_.timeout;
  Sources sources_;
  ProgramFiles files_;
  std::vector<ledger::Effect> console_;
  std::uint64_t file_operations_ = 0;
  std::uint64_t other_effects_ = 0;
  std::uint64_t request_bytes_ = 0;
};

Result<JsonObject> run_in_worktree(Kit& kit, const ledger::Object& policy, broker::Call& call) {
  os::ConfinedFolder folder = WARRANT_TRY(kit.bench->open(call));
  call.attach(std::string(kPolicyAttachment), policy);
  LiveRun live(call, folder, kit.policy());
  Result<JsonObject> result;
  try {
    result = run_program(kit.supervisor, call.arguments(), kit.policy(), policy.hash, live);
  } catch (const std::exception& error) {
    result = fail("{}", error.what());  // What the program has done so far must still be noted.
  }
  live.finish(result);
  if (!result && result.error().code == os::kSandboxUnavailable) return broker::refusal(result.error().message);
  return result;
}

}  // namespace

broker::Tool run_tool(const SharedKit& kit) {
  broker::Tool tool = worktree_tool(
      "ailang-run", "Run a program", "Ailang.Run",
      fmt::format("Runs the `main` of an .ail file, confined to the worktree, for at most {} ms and with at most the "
                  "effects {}. Read stderr as well as stdout.",
                  kit->policy().timeout.count(), join(kit->policy().allowed_caps, ", ")),
      {{"path", "string", "Relative to the worktree", true},
       {"args_json", "string", "The argument of main, as JSON"},
       {"stdin", "string", "Its standard input; at most 65536 bytes"},
       {"argv", "strings", "What getArgs gives it, for which it may declare Env; at most 32 of 1024 bytes"},
       {"caps", "strings", "The effects to allow, from among the operator's"}},
      {{"admitted", "boolean", "It passed the type check and the policy, and was started"},
       {"exit_code", "integer"},
       {"decision", "object", "Why it was admitted or not"},
       {"stdout", "string"},
       {"stderr", "string"},
       {"policy", "object"}});
  argument_schema(tool, "args_json")["contentMediaType"] = "application/json";
  tool.output_schema.at("properties").as_object()["limit"] =
      JsonObject{{"anyOf", JsonArray{JsonObject{{"type", "object"}}, JsonObject{{"type", "null"}}}},
                 {"description", "The reason, stage and message, if a limit stopped it"}};
  tool.annotations = {.read_only = false, .destructive = true, .idempotent = false};
  tool.reach = broker::Reach::kAnnounced;
  tool.plan = [kit](const JsonObject& arguments) {
    const auto objection = path_objection(arguments, {"path"});
    return objection ? objection : run_objection(arguments, kit->policy());
  };
  const ledger::Object policy = ledger::Object::of("warrant/run-policy/v1", to_canonical_json(kit->policy().json()));
  tool.handle = [kit, policy](broker::Call& call) { return run_in_worktree(*kit, policy, call); };
  return tool;
}

}  // namespace warrant::tools::ailang
