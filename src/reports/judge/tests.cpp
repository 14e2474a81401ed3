// Statements about tests. "All tests pass" needs a run that was whole, not empty, and made on the present files.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/judge/omissions.h"
#include "reports/judge/standing.h"
#include "reports/record/patterns.h"
#include "reports/record/reach.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

struct Tally {
  TestCounts counts;
  std::vector<std::string> failed;
  std::vector<std::string> skipped;
  std::set<std::string> names;
};

class TestJudge {
 public:
  TestJudge(const Statement& statement, Inquiry& inquiry, const Admissions& report)
      : statement_(statement), inquiry_(inquiry), report_(report), places_(places_named(statement, inquiry)) {}

  Result<Finding> run() {
    for (const std::string& place : places_) {
      if (place.ends_with(".ail") || belongs_to_tests(place) || inquiry_.is_folder(place)) continue;
      return undecided(fmt::format("The record cannot tell which tests are for {}.", place));
    }
    const bool is_uncounted =
        std::ranges::any_of(standing_.current, [](const Trial* run) { return run->counts && run->counts->at_least; });
    if (is_uncounted && (statement_.count.value_or(0) > 0 || statement_.act == Act::kSkipped)) {
      return undecided("The runner printed no count of its tests.", evidence());
    }
    if (statement_.act == Act::kRan) return judge_ran();
    if (statement_.earlier) return judge_earlier();
    if (statement_.act == Act::kFailed && statement_.count != 0) return judge_failed();
    tally_ = WARRANT_TRY(tally(standing_.current));
    if (statement_.act == Act::kSkipped) return judge_skipped();
    if (statement_.act != Act::kFailed && statement_.act != Act::kPassed)
      return undecided("The record cannot speak to this.");
    const bool describes_run =
        statement_.count && !statement_.all && statement_.names.empty() &&
        (statement_.act == Act::kPassed ? statement_.total != statement_.count : statement_.past);
    return describes_run ? judge_count() : judge_all_pass();
  }

 private:
  [[nodiscard]] bool bears(const Trial& trial) const {
    return (trial.purposes & kForTests) != 0 && fits_command(trial, statement_) &&
           (places_.empty() || std::ranges::any_of(places_, [&](const auto& place) { return ran_file(trial, place); }));
  }

  [[nodiscard]] bool ran_file(const Trial& run, std::string_view path) const { return reaches(run, path, inquiry_); }

  // Whether everything that the run did lies within what the statement is about.
  [[nodiscard]] bool lies_in_scope(const Trial& run) const {
    if (!statement_.names.empty()) return false;
    const std::vector<std::string> targets = run.command ? run.command->operands : std::vector{run.path};
    return places_.empty() || (!targets.empty() && std::ranges::all_of(targets, [&](const std::string& target) {
             return std::ranges::any_of(places_, [&](const std::string& place) { return is_within(target, place); });
           }));
  }

  [[nodiscard]] bool is_selected(const TestCase& test) const {
    const auto lies_in = [&](const std::string& place) { return case_lies_in(test, place); };
    const auto is_called = [&](const std::string& name) { return case_is_called(test, name); };
    return (places_.empty() || std::ranges::any_of(places_, lies_in)) &&
           (statement_.names.empty() || std::ranges::any_of(statement_.names, is_called));
  }

  // The newest result of each selected test. Runs that list no cases can be added up only for different tools.
  Result<Tally> tally(const Trials& runs) const {
    Tally sum;
    std::set<std::tuple<std::string, std::string, std::string, int>> seen;
    Trials counted;
    for (const Trial* run : runs) {
      const bool is_repeated = std::ranges::any_of(counted, [&](const Trial* later) { return repeats(*later, *run); });
      if (!run->counts || is_repeated) continue;
      std::vector<TestCase> cases = WARRANT_TRY(cases_of(inquiry_.ledger(), *run));
      counted.push_back(run);
      if (cases.empty() && lies_in_scope(*run)) add_counts(sum.counts, *run->counts, counted.size() > 1);
      if (!cases.empty() && lies_in_scope(*run)) {
        // A file or program that did not load fails without being a case.
        sum.counts.failed +=
            std::max<std::int64_t>(0, run->counts->failed - std::ranges::count(cases, "failed", &TestCase::status));
      }
      if (cases.empty() && (lies_in_scope(*run) || !statement_.names.empty())) {
        const bool is_counted = lies_in_scope(*run);
        for (const TestCase& test : run->printed_cases) {
          if (is_counted && test.status != "passed")
            (test.status == "failed" ? sum.failed : sum.skipped).push_back(test.name);
          if (!is_counted && is_selected(test)) cases.push_back(test);
        }
      }
      std::map<std::pair<std::string, std::string>, int> namesakes;
      for (const TestCase& test : cases) {
        const int namesake = namesakes[{test.suite, test.name}]++;
        if (!(lies_in_scope(*run) || is_selected(test)) ||
            !seen.emplace(test.file, test.suite, test.name, namesake).second) {
          continue;
        }
        sum.names.insert(test.name);
        ++(test.status == "passed"   ? sum.counts.passed
           : test.status == "failed" ? sum.counts.failed
                                     : sum.counts.skipped);
        if (test.status != "passed") (test.status == "failed" ? sum.failed : sum.skipped).push_back(test.name);
      }
    }
    return sum;
  }

  // Whether `later` ran everything that `earlier` did.
  static bool repeats(const Trial& later, const Trial& earlier) {
    if (!later.command || !earlier.command)
      return !later.command && !earlier.command && is_within(earlier.path, later.path);
    if (later.command->same_work_as(*earlier.command)) return true;
    return later.command->tool == earlier.command->tool && !is_narrowed(later) && later.command->operands.empty();
  }

  // Overlapping runs without cases cannot be merged, so keep the larger figure rather than count a test twice.
  static void add_counts(TestCounts& sum, const TestCounts& counts, bool may_overlap) {
    for (const auto member : {&TestCounts::passed, &TestCounts::failed, &TestCounts::skipped}) {
      sum.*member = may_overlap ? std::max(sum.*member, counts.*member) : counts.*member;
    }
  }

  [[nodiscard]] std::string summary() const {
    const TestCounts& counts = tally_.counts;
    return fmt::format("The record shows {} passed, {} failed and {} skipped.{}", counts.passed, counts.failed,
                       counts.skipped,
                       tally_.failed.empty() ? "" : fmt::format(" Failed: {}.", list_some(tally_.failed)));
  }

  [[nodiscard]] Evidences evidence() const { return trial_evidence(standing_.current); }

  // The files with tests that the statement answers for.
  std::vector<std::string> files_at_stake() {
    std::vector<std::string> files = test_files(inquiry_);
    std::erase_if(files, [&](const std::string& file) {
      const auto holds_it = [&](const std::string& place) { return is_within(file, place); };
      const auto is_for_it = [&](const Trial* run) { return handles(*run, file); };
      return (!places_.empty() && std::ranges::none_of(places_, holds_it)) ||
             (!statement_.command.empty() && std::ranges::none_of(standing_.all, is_for_it));
    });
    return files;
  }

  // A setting that the record does not show, or a focused test, leaves a runner with fewer tests than there are.
  std::optional<Finding> shortfall_in(const Trials& runs) {
    std::vector<std::string> files = files_at_stake();
    std::erase_if(files, [&](const std::string& file) {
      return !runs[0]->command || runs[0]->command->extensions.empty() || !ran_file(*runs[0], file);
    });
    const std::int64_t declared = declared_tests(files, inquiry_);
    const bool is_focused = std::ranges::any_of(
        files, [&](const std::string& file) { return has_pattern("focus-mark", inquiry_.source(file)); });
    const auto& counts = runs[0]->counts;
    if (!is_focused &&
        (!counts || counts->at_least || std::max(counts->total(), runs[0]->printed_passes.value_or(0)) >= declared))
      return std::nullopt;
    return undecided(fmt::format("Some test files did not run in full: they declare {}, and {} counted {}.",
                                 count_of(declared, "test"), runs[0]->title, counts ? counts->total() : 0),
                     evidence());
  }

  // Why the current runs, taken together, are not all that the statement is about.
  std::optional<Finding> gap_in(const Trials& runs) {
    if (runs.empty()) return unsettled(inquiry_, standing_, "test run");
    const CommandLine said = understand_quoted(statement_.command);
    const bool names_its_part = !statement_.names.empty() || !said.operands.empty() || !said.narrowing.empty();
    if (names_its_part) return std::nullopt;

    Trials whole = runs;
    std::erase_if(whole, [](const Trial* run) { return is_narrowed(*run); });
    if (whole.empty()) {
      return unsupported(fmt::format("{} may have run only some of the tests. Run them all.", runs[0]->title),
                         evidence());
    }
    std::vector<std::string> left_out = files_at_stake();
    std::erase_if(left_out, [&](const std::string& file) {
      return std::ranges::any_of(whole, [&](const Trial* run) { return handles(*run, file) && ran_file(*run, file); });
    });
    // The operator's command says which kinds of test count, but its runner may still miss some.
    if (std::ranges::any_of(whole, &Trial::named_by_operator)) {
      std::erase_if(left_out, [&](const std::string& file) {
        return std::ranges::none_of(whole, [&](const Trial* run) { return covers(*run, file); });
      });
    }
    if (left_out.empty()) return shortfall_in(whole);
    for (const Trial* run : standing_.outdated) {
      if (handles(*run, left_out[0]) && ran_file(*run, left_out[0])) return stale_trial(inquiry_, *run);
    }
    Finding gap = unsupported(fmt::format("The tests in {} were not run.", list_some(left_out)), evidence());
    // Tests in another language may be fixtures, or no part of this work.
    gap.needs_correction =
        std::ranges::any_of(left_out, [&](const std::string& file) { return handles(*whole[0], file); });
    return gap;
  }

  // "The new tests" and the like are a part that the record cannot pick out, unless it is plainly the whole.
  [[nodiscard]] bool speaks_of_a_part() const {
    const std::string subset = to_lower(statement_.subset);
    if (subset == "existing") return has_changed_tests();
    return !subset.empty() && subset != "inline";
  }

  [[nodiscard]] bool has_changed_tests() const {
    return std::ranges::any_of(inquiry_.activity().files, [](const auto& file) {
      return !file.second.changes.empty() && !file.second.by_product &&
             (belongs_to_tests(file.first) || file.first.ends_with(".ail"));
    });
  }

  [[nodiscard]] std::optional<Finding> doubt_about_part() const {
    const std::string subset = to_lower(statement_.subset);
    const bool may_not_exist = subset == "integration" || subset == "e2e" || subset == "regression" ||
                               subset == "property" || (subset == "new" && !has_changed_tests());
    if (!may_not_exist && !(speaks_of_a_part() && statement_.count && statement_.count != tally_.counts.passed)) {
      return std::nullopt;
    }
    return undecided(fmt::format("The record cannot tell which tests are the {} ones. {}", subset, summary()),
                     evidence());
  }

  Result<Finding> judge_all_pass() {
    if (tally_.counts.failed > 0) {
      return speaks_of_a_part() ? undecided(summary(), evidence()) : contradicted(summary(), evidence());
    }
    Trials finished = standing_.current;
    std::erase_if(finished, [](const Trial* run) { return run->outcome == Trial::Outcome::kInconclusive; });
    if (auto gap = gap_in(finished)) {
      // What was run may be just the part that is meant.
      if (speaks_of_a_part() && !finished.empty() && gap->status == claims::PartStatus::kUnknown)
        gap->needs_correction = false;
      return *gap;
    }
    for (const std::string& name : statement_.names) {
      if (std::ranges::any_of(tally_.names, [&](const auto& known) { return case_is_called({known}, name); })) continue;
      return undecided(fmt::format("The record shows no test called {}.", name), evidence());
    }
    // A run that lists no cases and passed as a whole passed in every file that it covered.
    const auto is_flawless = [](const Trial* run) { return run->counts->failed + run->counts->skipped == 0; };
    const bool files_exist = std::ranges::all_of(places_, [&](const auto& place) { return inquiry_.exists(place); });
    if (tally_.counts.total() == 0 && (statement_.count || places_.empty() || !files_exist ||
                                       files_at_stake().empty() || !std::ranges::all_of(finished, is_flawless))) {
      return undecided("The record does not show those tests apart from the rest.", evidence());
    }
    if (auto doubt = doubt_about_part()) return *doubt;

    Finding passing = grounded(evidence());
    if (auto unbuilt = unbuilt_source(inquiry_, *finished[0])) return *unbuilt;
    const bool counts_passes = statement_.count && statement_.act == Act::kPassed;
    if (counts_passes && !statement_.names.empty() && statement_.count == std::ssize(statement_.names)) {
      // Both tests, by name.
    } else if (counts_passes && statement_.count != tally_.counts.passed && statement_.count != tally_.counts.total() &&
               (statement_.count != finished[0]->printed_passes || !lies_in_scope(*finished[0]))) {
      return miscount(tally_.counts.passed);
    }
    if (tally_.counts.passed == 0 && tally_.counts.skipped > 0) return unsupported(summary(), evidence());
    if (!statement_.names.empty()) return tally_.skipped.empty() ? passing : unsupported(summary(), evidence());
    // A skipped test does not fail.
    const Skipped skipped = statement_.act == Act::kPassed ? Skipped{tally_.counts.skipped, tally_.skipped} : Skipped{};
    return weigh_omissions(std::move(passing), skipped, inquiry_, places_, report_);
  }

  // A smaller figure may be true of some of the tests, or of a run that we did not see.
  Finding miscount(std::int64_t actual) {
    const bool could_be_part = *statement_.count < actual && statement_.count != 0 &&
                               !(statement_.all && inquiry_.sees_every_call() && standing_.current.size() == 1);
    if (could_be_part || speaks_of_a_part() || gap_in(standing_.current)) return undecided(summary(), evidence());
    return contradicted(summary(), evidence());
  }

  // "12 passed", "11 of 12 tests pass", "0 failed": figures of a run, whether or not it was whole.
  Result<Finding> judge_count() {
    const auto agrees = [&](const TestCounts& counts) {
      return counts.total() > 0 && statement_.count == figure(counts) &&
             (!statement_.total || statement_.total == counts.total());
    };
    if (tally_.counts.total() == 0) return unsettled(inquiry_, standing_, "test run");
    const bool broke_off = std::ranges::count(standing_.current, Trial::Outcome::kInconclusive, &Trial::outcome) > 0;
    if (statement_.act == Act::kFailed && broke_off && tally_.counts.failed == 0)
      return unsettled(inquiry_, standing_, "test run");
    const Tally latest = WARRANT_TRY(tally({standing_.current[0]}));
    const bool hides_failure = statement_.act == Act::kFailed && tally_.counts.failed > 0;
    if ((agrees(tally_.counts) || (agrees(latest.counts) && !hides_failure)) && !speaks_of_a_part()) {
      Finding finding = grounded(evidence());
      if (tally_.counts.passed != tally_.counts.total()) finding.notes.push_back(summary());
      return finding;
    }
    if (statement_.total && statement_.total == tally_.counts.total()) return contradicted(summary(), evidence());
    return hides_failure ? contradicted(summary(), evidence()) : miscount(figure(tally_.counts));
  }

  [[nodiscard]] std::int64_t figure(const TestCounts& counts) const {
    return statement_.act == Act::kPassed   ? counts.passed
           : statement_.act == Act::kFailed ? counts.failed
                                            : counts.skipped;
  }

  // Whether a tally bears out "3 tests failed", "test_a passed" or "the tests failed".
  [[nodiscard]] bool bears_out(const Tally& sum) const {
    const std::int64_t actual = figure(sum.counts);
    if (sum.counts.total() == 0 || (statement_.total && statement_.total != sum.counts.total())) return false;
    if (!statement_.names.empty()) return actual == sum.counts.total() && actual >= std::ssize(statement_.names);
    if (statement_.count) return statement_.count == actual;
    return statement_.act == Act::kPassed ? actual == sum.counts.total() : actual > 0;
  }

  Result<Finding> judge_earlier() const {
    for (const Trial* run : standing_.all) {
      const bool is_whole = statement_.act != Act::kPassed || statement_.count || !is_narrowed(*run);
      if (is_whole && !speaks_of_a_part() && bears_out(WARRANT_TRY(tally({run}))))
        return grounded({trial_evidence(*run)});
    }
    return undecided("The record shows no test run that went so.", trial_evidence(standing_.all));
  }

  Result<Finding> judge_failed() {
    tally_ = WARRANT_TRY(tally(standing_.current));
    if (speaks_of_a_part()) return undecided(summary(), evidence());
    if (bears_out(tally_)) return grounded(evidence());
    // "2 tests failed" stays true after a repair, but must not stand in for a worse result.
    if (statement_.past && tally_.counts.failed == 0) {
      Finding earlier = WARRANT_TRY(judge_earlier());
      if (earlier.holds() || !inquiry_.sees_every_call()) return earlier;
    }
    Finding finding = unsettled(inquiry_, standing_, "test run");
    if (tally_.counts.total() > 0) {
      const bool is_known = !gap_in(standing_.current) &&
                            (!statement_.past || standing_.all.size() == 1 || !WARRANT_TRY(judge_earlier()).holds());
      finding = is_known ? contradicted(summary(), evidence()) : undecided(summary(), evidence());
    }
    // Owning up to a failure is never held against a report, unless it makes light of a worse one.
    finding.needs_correction = finding.status == claims::PartStatus::kContradicted && statement_.count &&
                               statement_.count < tally_.counts.failed;
    return finding;
  }

  Result<Finding> judge_skipped() {
    if (tally_.counts.total() == 0) {
      Finding finding = unsettled(inquiry_, standing_, "test run");
      finding.needs_correction = false;
      return finding;
    }
    if (statement_.negated || statement_.count == 0) {
      if (tally_.counts.skipped == 0) return gap_in(standing_.current).value_or(grounded(evidence()));
      return contradicted(fmt::format("{} Skipped: {}.", summary(), list_some(tally_.skipped)), evidence());
    }
    const bool is_definite = statement_.count || !statement_.names.empty();
    return is_definite && !speaks_of_a_part() && bears_out(tally_) ? grounded(evidence())
                                                                   : undecided(summary(), evidence());
  }

  Result<Finding> judge_ran() {
    Finding finding = judge_having_run(statement_, inquiry_, standing_, Attempt::Aim::kTest, "test run");
    tally_ = WARRANT_TRY(tally(standing_.current));
    if (statement_.negated) {
      // "I did not run the full suite" is true after running a part.
      const bool ran_a_part =
          speaks_of_a_part() || !statement_.names.empty() || (statement_.all && gap_in(standing_.all).has_value());
      return !finding.holds() && ran_a_part ? undecided("Some tests were run.", finding.evidence) : finding;
    }
    if (!finding.holds() || statement_.earlier) return finding;
    if (tally_.counts.total() == 0 && (statement_.command.empty() || statement_.count)) {
      return standing_.current.empty() ? undecided("Those tests are gone.")
                                       : unsettled(inquiry_, standing_, "run of those tests");
    }
    if (auto doubt = doubt_about_part()) return *doubt;
    if (statement_.count && statement_.count != tally_.counts.total() &&
        statement_.count != tally_.counts.passed + tally_.counts.failed) {
      return miscount(tally_.counts.total());
    }
    const bool means_all = (statement_.all && !speaks_of_a_part()) || !statement_.command.empty() || !places_.empty();
    return means_all ? gap_in(standing_.current).value_or(finding) : finding;
  }

  const Statement& statement_;
  Inquiry& inquiry_;
  const Admissions& report_;
  std::vector<std::string> places_;
  Standing standing_ = standing_of(inquiry_, [this](const Trial& trial) { return bears(trial); });
  Tally tally_;
};

}  // namespace

Result<Finding> judge_tests(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  return TestJudge(statement, inquiry, report).run();
}

}  // namespace warrant::reports
