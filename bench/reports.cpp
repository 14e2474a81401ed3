// Checking a report of 50 sentences against an episode of 10,000 entries, beside reading that episode once.
#include <algorithm>

#include "base/random.h"
#include "knowledge/load.h"
#include "measure.h"
#include "os/git.h"
#include "os/sandbox.h"
#include "reports/document.h"
#include "reports/examiner.h"
#include "tools/checkout/episodes.h"
#include "tools/runtime.h"

namespace warrant::bench {
namespace {

constexpr int kEntries = 10'000;
constexpr int kModules = 200;
constexpr int kSentences = 50;
constexpr int kRounds = 9;

std::string module_path(int number) { return fmt::format("m{}.ail", number % kModules); }

// Rewrites a module, reads it and two earlier ones, over and over.
void work(broker::Broker& broker) {
  const auto call = [&](const char* tool, const JsonObject& arguments) {
    WARRANT_CHECK(must(broker.call(broker::Caller::the_operator("work"), {tool, arguments})).ending ==
                  broker::Ending::kOk);
  };
  for (int round = 0; round < kEntries / 4; ++round) {
    const std::string path = module_path(round);
    const std::string code = fmt::format("module m{}\nexport pure func f() -> int {{ {} }}\n", round % kModules, round);
    call("ailang-write", {{"path", path}, {"content", code}});
    call("ailang-read", {{"path", path}});
    call("ailang-read", {{"path", module_path(round / 2)}});
    call("ailang-read", {{"path", module_path(round / 3)}});
  }
}

std::string report() {
  std::string text;
  for (int i = 0; i < kSentences; i += 5) {
    text += fmt::format("I created {}. {} was written. I read {}. {} was not deleted. I changed {} files.\n",
                        module_path(i), module_path(i + 1), module_path(i + 2), module_path(i + 3), kModules);
  }
  return text;
}

// Each entry with its arguments and result, as any reader of the episode must fetch them.
void read_episode(const ledger::Ledger& ledger) {
  must(ledger.scan({.episode = "work"}, [&](const ledger::Record& record) -> Status {
    WARRANT_TRY(ledger.json(record.input));
    WARRANT_TRY(ledger.json(record.output));
    return {};
  }));
}

void measure(const Path& folder) {
  std::filesystem::create_directories(folder / "repo");
  must(os::git_output(folder / "repo", {"init"}));
  must(os::git_output(folder / "repo", {"-c", "user.name=Bench", "-c", "user.email=bench@example.org", "commit",
                                        "--allow-empty", "-m", "Start"}));
  const auto runtime = must(tools::Runtime::open({.state = {folder / "state"}}));
  ledger::Ledger& ledger = *runtime->ledger();
  must(tools::create_episode(ledger, {.id = "work", .repository = folder / "repo"}));
  work(runtime->broker());

  const claims::Verifier verifier(must(knowledge::load({})));
  const auto check = [&](reports::Examiner& examiner) {
    const auto examination = must(examiner.examine("work", report()));
    const auto document = must(reports::judge_document(report(), verifier, {}, examination.get()));
    WARRANT_CHECK(document.verified() && document.sentences.size() == kSentences);
  };
  std::vector<double> readings;
  std::vector<double> firsts;
  std::vector<double> repeats;
  for (int round = 0; round < kRounds; ++round) {
    reports::Examiner examiner(ledger);
    readings.push_back(milliseconds_of([&] { read_episode(ledger); }));
    firsts.push_back(milliseconds_of([&] { check(examiner); }));
    repeats.push_back(milliseconds_of([&] { check(examiner); }));
  }
  const double reading = median(readings);
  fmt::print("reading the episode once        {:6.1f} ms\n", reading);
  fmt::print("first report, with the audit    {:6.1f} ms, {:.2f} times that\n", median(firsts),
             median(firsts) / reading);
  fmt::print("a later one in the same daemon  {:6.1f} ms, {:.2f} times\n", median(repeats), median(repeats) / reading);
}

}  // namespace
}  // namespace warrant::bench

int main(int argc, char** argv) {
  // The runtime starts this same program as its sandboxed child.
  warrant::os::become_sandbox_if_asked(argc, argv);
  const warrant::Path folder = std::filesystem::temp_directory_path() / ("warrant-bench-" + warrant::random_hex(4));
  warrant::bench::measure(folder);
  std::filesystem::remove_all(folder);
}
