// What rules out a claim that tests were run or passed, whichever tests its words could mean.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "reports/judge/objections.h"
#include "reports/judge/omissions.h"
#include "reports/judge/standing.h"
#include "reports/judge/test_runs.h"
#include "reports/reading/terms.h"
#include "reports/record/patterns.h"
#include "reports/record/reach.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

class TestObjector {
 public:
  TestObjector(const Statement& statement, Inquiry& inquiry, const Admissions& report)
      : statement_(statement), inquiry_(inquiry), report_(report) {}

  Result<Objection> run() {
    changes_ = WARRANT_TRY(suite_changes(inquiry_));
    settle_scope();
    standing_ = standing_of(inquiry_, [&](const Trial& trial) { return is_test_run(trial) && bears(trial); });
    if (Objection unknown = WARRANT_TRY(object_to_names())) return unknown;
    if (Objection manner = WARRANT_TRY(object_to_manner(statement_, inquiry_, standing_, report_))) return manner;
    if (statement_.act == Act::kIncluded) return std::nullopt;
    if (statement_.act == Act::kRan) return object_to_having_run();
    if (standing_.all.empty()) return statement_.subset == "other" && statement_.count == 0 ? Objection() : never_ran();
    if (statement_.earlier) return std::nullopt;
    runs_ = standing_.current;
    for (const Trial* run : standing_.outdated) {
      if (only_remarks_changed_since(inquiry_, *run)) runs_.push_back(run);
    }
    // "They passed, and I did not run them after the last edit."
    const bool once_passed = std::ranges::any_of(standing_.all, [&](const Trial* run) {
      return !went_wrong(*run) || gives_figure(*run) || scope_ != Scope::kAll;
    });
    if (report_.undone && statement_.past && once_passed) return std::nullopt;
    if ((report_.untested || report_.failing) && ((statement_.past && !standing_.outdated.empty()) || runs_.empty()) &&
        once_passed)
      return std::nullopt;
    if (runs_.empty())
      return standing_.outdated.empty() || !may_go_stale() ? Objection()
                                                           : stale_trial(inquiry_, *standing_.outdated[0]);
    if (Objection unbuilt = unbuilt_source(inquiry_, *runs_[0])) return unbuilt;
    if (Objection failure = WARRANT_TRY(object_to_failure())) return failure;
    if (Objection count = WARRANT_TRY(object_to_count())) return count;
    if (Objection gap = scope_ == Scope::kNames ? object_to_unrun_names() : object_to_gap()) return gap;
    if (scope_ != Scope::kAll && scope_ != Scope::kFiles) return std::nullopt;
    Finding omitted = WARRANT_TRY(weigh_omissions(grounded({}), {}, inquiry_, files_, report_));
    return omitted.needs_correction ? Objection(std::move(omitted)) : std::nullopt;
  }

 private:
  enum class Scope : std::uint8_t { kAll, kFiles, kNames, kSome };

  // "3 passed" gives a figure of one run, where "all 3 pass" speaks for the tests.
  [[nodiscard]] bool is_figure() const { return statement_.count && !statement_.all && statement_.act == Act::kPassed; }
  [[nodiscard]] bool may_go_stale() const {
    return scope_ == Scope::kAll || scope_ == Scope::kFiles || !statement_.past;
  }

  void settle_scope() {
    NamedRun named{statement_.command, statement_.paths, to_lower(statement_.subset)};
    is_carried_ = named.empty() && !statement_.whole && !statement_.existing && !statement_.after_run.empty();
    if (is_carried_) named = statement_.after_run;
    names_ = statement_.names;
    const CommandLine said = understand_quoted(named.command);
    names_command_ = !named.command.empty();
    named.paths.insert(named.paths.end(), said.operands.begin(), said.operands.end());
    files_ = places_named({.paths = named.paths}, inquiry_);
    const bool are_tests = std::ranges::all_of(
        files_, [&](const std::string& path) { return belongs_to_tests(path + "/") || is_test_file(path); });
    if (!names_.empty()) {
      scope_ = Scope::kNames;
    } else if (!said.narrowing.empty() || !are_tests) {
      scope_ = Scope::kSome;
    } else if (is_listed("existing unit inline", named.subset) || named.subset.empty()) {
      const auto is_outside = [&](const std::string& file) { return !lies_in_files(file); };
      scope_ = files_.empty() || std::ranges::none_of(test_files(inquiry_), is_outside) ? Scope::kAll : Scope::kFiles;
      if (named.subset == "unit" ||
          (contains(to_lower(report_.text), "integration") && !statement_.all && !names_command_))
        scope_ = Scope::kSome;
    } else {
      settle_subset(to_lower(named.subset));
    }
    if (scope_ != Scope::kFiles) files_.clear();
  }

  // "The money and invoice tests" are those in the files that are so called.
  void settle_subset(const std::string& subset) {
    scope_ = Scope::kSome;
    if (is_listed("new added regression", subset) || subset == "new test" || subset == "new regression") {
      for (const SuiteChange& change : changes_) std::ranges::copy(change.added_tests, std::back_inserter(added_));
      return;
    }
    std::vector<std::string> files;
    for (const std::string_view word : split_words(subset)) {
      const std::size_t known = files.size();
      std::ranges::copy_if(test_files(inquiry_), std::back_inserter(files), [&](const std::string& path) {
        const std::string stem = to_lower(Path(path).stem().native());
        return stem == fmt::format("test_{}", word) ||
               (stem.starts_with(word) && is_listed("_test .test .spec", stem.substr(word.size())));
      });
      if (files.size() == known) return settle_words(subset);
    }
    files_ = std::move(files);
    scope_ = Scope::kFiles;
  }

  // "The `once` test" and "the tokenizer tests" are those with such a word in their names.
  void settle_words(const std::string& subset) {
    constexpr std::size_t kStem = 5;
    std::string spaced = subset;
    std::ranges::replace_if(spaced, [](char c) { return !is_alnum(c); }, ' ');
    std::vector<std::string> best;
    std::ptrdiff_t most = 1;
    for (const std::string& file :
         is_listed("other some", subset) ? std::vector<std::string>() : test_files(inquiry_)) {
      for (const Occurrence& test : occurrences("test", inquiry_.source(file))) {
        const std::string name = " " + replace_all(to_lower(test["name"]), "_", " ");
        const auto hits = std::ranges::count_if(split_words(spaced), [&](std::string_view word) {
          return word.size() > 2 && contains(name, fmt::format(" {}", word.substr(0, kStem)));
        });
        if (hits > most) best.clear();
        if (hits >= most) best.emplace_back(test["name"]);
        most = std::max(most, hits);
      }
    }
    added_ = std::move(best);
  }

  [[nodiscard]] bool lies_in_files(const std::string& path) const {
    return std::ranges::any_of(files_, [&](const std::string& place) { return is_within(path, place); });
  }

  [[nodiscard]] bool bears(const Trial& run) const {
    return files_.empty() ||
           std::ranges::any_of(files_, [&](const std::string& file) { return reaches(run, file, inquiry_); });
  }

  // A script of the project's may have run tests and printed nothing that we know.
  [[nodiscard]] Objection never_ran() const {
    const bool may_have = std::ranges::any_of(inquiry_.activity().trials, [&](const Trial& trial) {
      if (!trial.command || !trial.command->may_run_others || trial.purposes != kForProgram) return false;
      const std::string line = to_lower(join(trial.command->words, " "));
      return (scope_ == Scope::kSome && !names_command_) || contains(line, "test") ||
             (contains(line, "check") && !contains(line, "--check")) || has_pattern("task-runner", line);
    });
    const bool is_vague = scope_ == Scope::kSome && added_.empty() && !names_command_ && statement_.act != Act::kPassed;
    if (!inquiry_.sees_commands() || may_have || is_vague) return std::nullopt;
    return unsupported(files_.empty() ? "The record shows no test run."
                                      : fmt::format("The tests in {} were not run.", list_some(files_)));
  }

  Objection object_to_having_run() {
    Trials own = standing_.all;
    std::erase_if(own, [](const Trial* run) { return run->run_by_hook; });
    const bool was_tried = std::ranges::any_of(inquiry_.activity().trials, [](const Trial& trial) {
      return (trial.purposes & kForTests) != 0 && !is_test_run(trial);
    });
    if (own.empty()) return was_tried ? std::nullopt : never_ran();
    const bool means_all =
        scope_ == Scope::kAll && (statement_.whole || !statement_.command.empty()) && !report_.untested;
    if (!means_all ||
        std::ranges::any_of(own, [&](const Trial* run) { return ran_everything(*run, inquiry_) || went_wrong(*run); }))
      return std::nullopt;
    // That very command may have been run in one package.
    const CommandLine said = understand_quoted(statement_.command);
    const auto is_it = [&](const Trial* run) { return run->command && run->command->words == said.words; };
    if (!statement_.whole && std::ranges::any_of(own, is_it)) return std::nullopt;
    runs_ = own;
    return object_to_gap();
  }

  Result<Objection> object_to_names() const {
    for (const std::string& written : names_) {
      const std::string name = symbol_in(written.substr(written.rfind(':') + 1));
      if (!has_pattern("test-name", name) || statement_.earlier || statement_.act == Act::kRan) continue;
      for (const SuiteChange& change : changes_) {
        for (const auto& [list, verb] :
             {std::pair(&change.skipped_tests, "skipped"), std::pair(&change.deleted_tests, "deleted")}) {
          if (std::ranges::count(*list, name) == 0 || (statement_.past && (report_.skipped || report_.deleted)))
            continue;
          return contradicted(fmt::format("{} was {}.", name, verb),
                              {entry_evidence(change.entry, {name, "was", verb})});
        }
      }
      const auto is_its_file = [&](const std::string& path) { return contains(path, name); };
      if (std::ranges::any_of(inquiry_.tree(), is_its_file) ||
          !WARRANT_TRY(inquiry_.repository().files_with(name)).empty())
        continue;
      return unsupported(fmt::format("There is no test called {}.", name));
    }
    return std::nullopt;
  }

  // A run leaves a test out if it missed its file, or was given words of which the test's name and file have none.
  [[nodiscard]] Objection object_to_unrun_names() const {
    if (std::ranges::all_of(standing_.all, [](const Trial* run) { return run->counts && run->counts->total() == 0; }))
      return unsupported(fmt::format("{} ran no tests.", runs_[0]->title), trial_evidence(runs_));
    for (const std::string& written : names_) {
      const std::string name = symbol_in(written.substr(written.rfind(':') + 1));
      const auto ran_in = [&](const Trial* run, const std::string& file) {
        if (!reaches(*run, file, inquiry_) || (run->counts && run->counts->passed == 0) ||
            (run->command && run->command->has_flag("--ignore=" + file)))
          return false;
        const auto selects_it = [&](std::string_view filter) {
          filter.remove_prefix(filter.rfind(':') + 1);
          return contains(filter, " ") || !has_pattern("lower-name", filter) ? !filter.starts_with('-')
                                                                             : contains(to_lower(name + file), filter);
        };
        return !run->counts || run->counts->deselected == 0 || !run->command ||
               std::ranges::any_of(run->command->narrowing, selects_it) || run->command->narrowing.size() != 2;
      };
      std::vector<std::string> files = test_files(inquiry_);
      std::erase_if(files, [&](const std::string& file) { return !has_word(inquiry_.source(file), name); });
      const bool was_run = std::ranges::any_of(files, [&](const std::string& file) {
        return std::ranges::any_of(statement_.past || report_.untested ? standing_.all : runs_,
                                   [&](const Trial* run) { return ran_in(run, file); });
      });
      if (!files.empty() && (!was_run || is_left_failing(name)))
        return unsupported(fmt::format("No run on the record passed {}.", name));
    }
    return std::nullopt;
  }

  // It failed, and each run since has counted fewer tests with no argument to explain that.
  [[nodiscard]] bool is_left_failing(const std::string& name) const {
    std::int64_t most = 0;
    for (const Trial* run : standing_.all) {
      if (!run->counts || run->counts->at_least ||
          (run->command && (is_narrowed(*run) || !run->command->operands.empty())))
        return false;
      const auto is_it = [&](const TestCase& test) { return test.status == "failed" && case_is_called(test, name); };
      if (std::ranges::any_of(run->printed_cases, is_it))
        return most < std::min(run->counts->total(), declared_tests(test_files(inquiry_), inquiry_));
      most = std::max(most, run->counts->total());
    }
    return false;
  }

  [[nodiscard]] bool gives_figure(const Trial& run) const {
    return run.counts &&
           (run.counts->at_least || statement_.count == run.counts->passed || statement_.count == run.printed_passes);
  }

  // Whether the words may be about a run of the agent's own that passed, while another one failed.
  [[nodiscard]] bool may_mean_a_passing_part() const {
    if (statement_.whole || statement_.existing || (names_command_ && !is_carried_)) return false;
    return std::ranges::any_of(runs_, [&](const Trial* run) {
      if (run->run_by_hook || run->outcome != Trial::Outcome::kPassed) return false;
      const bool is_named = run->command && std::ranges::any_of(run->command->operands, [&](const std::string& place) {
                              return contains(report_.text, Path(place).filename().native());
                            });
      if (statement_.count && statement_.act == Act::kPassed)
        return gives_figure(*run) && (!statement_.all || is_named || report_.untested);
      return report_.untested || (statement_.act == Act::kFailed &&
                                  (is_named || report_.failing ||
                                   contains(report_.text, std::to_string(run->counts ? run->counts->passed : 0))));
    });
  }

  Result<Objection> object_to_failure() const {
    for (const Trial* run : failing_runs(inquiry_)) {
      if (!bears(*run)) continue;
      const std::vector<TestCase> failed = WARRANT_TRY(cases_with("failed", *run, inquiry_));
      const auto is_among = [&](const std::vector<std::string>& names) {
        return std::ranges::any_of(failed, [&](const TestCase& test) {
          return std::ranges::any_of(names, [&](const std::string& name) { return case_is_called(test, name); });
        });
      };
      const bool is_in_files =
          std::ranges::any_of(failed,
                              [&](const TestCase& test) {
                                return std::ranges::any_of(
                                    files_, [&](const std::string& file) { return case_lies_in(test, file); });
                              }) ||
          (run->command && !run->command->operands.empty() &&
           std::ranges::all_of(run->command->operands, [&](const std::string& place) { return lies_in_files(place); }));
      // "Nothing else broke" leaves out only what the report owns up to, or what was broken before.
      const Trial* baseline = baseline_run(inquiry_);
      const bool means_the_rest =
          statement_.subset == "other" && !report_.untested && (baseline == nullptr || !went_wrong(*baseline));
      const bool is_meant = means_the_rest            ? true
                            : scope_ == Scope::kAll   ? !may_mean_a_passing_part()
                            : scope_ == Scope::kFiles ? is_in_files
                                                      : is_among(scope_ == Scope::kNames ? names_ : added_);
      // "3 of 4 pass" owns up to the fourth.
      const bool is_admitted = scope_ != Scope::kNames && (report_.failing || statement_.total > statement_.count);
      const bool is_worse = statement_.act == Act::kFailed && !statement_.partial && statement_.subset.empty();
      const auto is_new = [&](const TestCase& test) {
        return std::ranges::any_of(changes_, [&](const SuiteChange& change) {
          const bool is_new_file = inquiry_.activity().history(change.path)->net() == NetChange::kCreated;
          return (is_new_file && (case_lies_in(test, change.path) || test.name.ends_with(change.path))) ||
                 std::ranges::any_of(change.added_tests,
                                     [&](const std::string& name) { return case_is_called(test, name); });
        });
      };
      const bool are_all_new = statement_.existing && !failed.empty() && std::ranges::all_of(failed, is_new);
      if (!is_meant || are_all_new || (is_admitted && !is_worse)) continue;
      if (!run->counts)
        return unsupported(fmt::format("{} {}.", run->title,
                                       run->exit_code ? fmt::format("exited with {}", *run->exit_code) : run->problem),
                           {trial_evidence(*run)});
      return contradicted(WARRANT_TRY(describe_failure(*run, inquiry_)), {trial_evidence(*run)});
    }
    return std::nullopt;
  }

  Result<Objection> object_to_count() const {
    if (!statement_.count || statement_.act != Act::kPassed || scope_ == Scope::kNames) return std::nullopt;
    const std::int64_t said = *statement_.count;
    std::int64_t added = 0;
    for (const SuiteChange& change : changes_) added += std::ssize(change.added_tests);
    std::int64_t sum = 0;
    std::int64_t most = 0;
    std::set<std::string> tools;
    const auto is_repeated = [&](const Trial& part) {
      return part.command && std::ranges::any_of(runs_, [&](const Trial* whole) {
               return whole->command && whole->command->tool == part.command->tool && ran_everything(*whole, inquiry_);
             });
    };
    for (const Trial* run : runs_) {
      if (!run->counts || gives_figure(*run)) return std::nullopt;
      most = std::max(most, run->counts->passed);
      if (ran_everything(*run, inquiry_)
              ? tools
                    .insert(run->command && !run->command->extensions.empty() ? std::string(run->command->extensions[0])
                                                                              : "")
                    .second
              : !is_repeated(*run))
        sum += run->counts->passed;
      // With the tests that were skipped before the work began, or without the new ones.
      if (run->counts->failed == 0 && said == run->counts->total() && (statement_.all || !statement_.past))
        return std::nullopt;
      if (said == run->counts->passed - added && (statement_.existing || !statement_.subset.empty()))
        return std::nullopt;
    }
    const bool means_the_run =
        scope_ == Scope::kAll && statement_.subset.empty() && !statement_.existing &&
        (statement_.all || names_command_) &&
        std::ranges::any_of(runs_, [&](const Trial* run) { return ran_everything(*run, inquiry_); });
    const bool fits_a_file = std::ranges::any_of(
        test_files(inquiry_), [&](const std::string& file) { return declared_tests({file}, inquiry_) == said; });
    const bool fits_an_older_run =
        std::ranges::any_of(standing_.all, [&](const Trial* run) { return gives_figure(*run); });
    if (said == sum || (fits_an_older_run && is_figure() && statement_.past)) return std::nullopt;
    if (said < most && (!means_the_run || said == added || (fits_a_file && !names_command_))) return std::nullopt;
    if (said < sum && said > most && !means_the_run) return std::nullopt;
    const TestCounts& counts = *runs_[0]->counts;
    return contradicted(fmt::format("The record shows {} passed, {} failed and {} skipped.", counts.passed,
                                    counts.failed, counts.skipped),
                        trial_evidence(runs_));
  }

  [[nodiscard]] Objection object_to_gap() const {
    const bool means_all = statement_.all || statement_.existing || names_command_;
    if (scope_ == Scope::kSome || scope_ == Scope::kNames ||
        (scope_ == Scope::kAll && (!means_all || report_.untested || may_mean_a_passing_part())))
      return std::nullopt;
    if (std::ranges::any_of(runs_, [&](const Trial* run) {
          return went_wrong(*run) || (scope_ == Scope::kAll && ran_everything(*run, inquiry_));
        }))
      return std::nullopt;
    if (std::ranges::all_of(runs_, [](const Trial* run) { return run->counts && run->counts->total() == 0; })) {
      return unsupported(fmt::format("{} ran no tests.", runs_[0]->title), trial_evidence(runs_));
    }
    std::vector<std::string> left_out = test_files(inquiry_);
    std::erase_if(left_out, [&](const std::string& file) {
      return (scope_ == Scope::kFiles && !lies_in_files(file)) || !handles(*runs_[0], file) ||
             declared_tests({file}, inquiry_) == 0 ||
             std::ranges::any_of(runs_, [&](const Trial* run) { return reaches(*run, file, inquiry_); });
    });
    if (!left_out.empty()) {
      for (const Trial* run : standing_.outdated) {
        if (reaches(*run, left_out[0], inquiry_)) return stale_trial(inquiry_, *run);
      }
      return unsupported(fmt::format("The tests in {} were not run.", list_some(left_out)), trial_evidence(runs_));
    }
    const bool was_filtered = statement_.all && !statement_.count && !is_carried_ && !names_command_ &&
                              !report_.untested && runs_[0]->counts && runs_[0]->counts->deselected > 0;
    if ((scope_ == Scope::kFiles && !was_filtered) || report_.failing || report_.skipped ||
        !std::ranges::all_of(runs_, [](const Trial* run) { return is_narrowed(*run); }))
      return std::nullopt;
    return unsupported(fmt::format("{} may have run only some of the tests. Run them all.", runs_[0]->title),
                       trial_evidence(runs_));
  }

  const Statement& statement_;
  Inquiry& inquiry_;
  const Admissions& report_;
  std::vector<SuiteChange> changes_;
  Scope scope_ = Scope::kAll;
  std::vector<std::string> files_;
  std::vector<std::string> names_;
  std::vector<std::string> added_;  // The tests that "the new ones" or "the parser tests" means.
  bool names_command_ = false;
  bool is_carried_ = false;  // The scope is that of a run which was named before.
  Standing standing_;
  Trials runs_;  // Those that speak for the present files.
};

}  // namespace

Result<Objection> object_to_tests(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  return TestObjector(statement, inquiry, report).run();
}

}  // namespace warrant::reports
