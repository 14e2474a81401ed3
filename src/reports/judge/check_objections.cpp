// Linters, type checkers, builds and other commands that a report says were run, or passed.
#include <algorithm>
#include <span>

#include "base/text.h"
#include "reports/judge/objections.h"
#include "reports/judge/standing.h"
#include "reports/record/patterns.h"
#include "reports/record/reach.h"

namespace warrant::reports {
namespace {

// The rules that the command's targets lead to. With no target, or none that we find, any may have run.
std::string recipes_for(const CommandLine& command, const std::string& rules) {
  std::string reached = join(std::span(command.words).subspan(1), " ");
  const std::size_t named = reached.size();
  std::vector<Occurrence> waiting = occurrences("make-rule", rules);
  const auto take = [&](const Occurrence& rule) {
    const bool is_needed = std::ranges::any_of(split_words(rule["target"]),
                                               [&](std::string_view name) { return has_word(reached, name); });
    if (is_needed) reached += fmt::format(" {} {}", rule["needs"], rule["recipe"]);
    return is_needed;
  };
  while (std::erase_if(waiting, take) > 0) {
  }
  return reached.size() == named || contains(reached, "$") ? rules : reached;
}

class CheckObjector {
 public:
  CheckObjector(const Statement& statement, Inquiry& inquiry)
      : statement_(statement), inquiry_(inquiry), said_(understand_quoted(statement.command)) {
    said_.tool = to_lower(said_.tool);
    wanted_ = statement.about == About::kLint    ? kForLint
              : statement.about == About::kTypes ? kForTypes
              : statement.about == About::kBuild ? kForBuild
              : statement.command.empty()        ? kForLint | kForTypes | kForBuild | kForTests
                                                 : 0;
  }

  Result<Objection> run(const Admissions& report) {
    if (statement_.act == Act::kIncluded && statement_.partial) return object_to_figure();
    if (statement_.about == About::kRun && statement_.command.empty()) {
      const bool ran_something = std::ranges::any_of(inquiry_.activity().trials, [](const Trial& trial) {
        return !trial.run_by_hook && !(trial.command && trial.command->is_plumbing) &&
               (trial.purposes & kForProgram) != 0;
      });
      return ran_something || !statement_.partial || !inquiry_.sees_commands()
                 ? Objection()
                 : unsupported("The record shows no such run.");
    }
    const Standing standing = standing_of(inquiry_, [&](const Trial& trial) { return is_meant(trial); });
    if (standing.all.empty()) {
      if (!inquiry_.sees_commands() || WARRANT_TRY(may_have_run_within_another())) return std::nullopt;
      return unsupported(fmt::format("The record shows no {}.", noun()));
    }
    if (statement_.act == Act::kRan && !statement_.text.empty()) return object_to_pasted(standing);
    if (statement_.act != Act::kPassed || statement_.earlier) return std::nullopt;
    const Trial& last = *standing.all[0];
    const bool failed = last.outcome == Trial::Outcome::kFailed || last.problem == kPrintedErrors;
    // A run on fewer files may be the one that is meant.
    const bool another_passed = std::ranges::any_of(
        standing.current, [](const Trial* trial) { return trial->outcome == Trial::Outcome::kPassed; });
    if (failed && WARRANT_TRY(fails_in_scope(last)) && !another_passed && !report.failing &&
        (last.purposes != kForProgram || is_the_same_call(last) || said_.words.size() == 1)) {
      const std::string detail =
          fmt::format("The record shows that {} {}.", last.title, last.problem.empty() ? "failed" : last.problem);
      return last.problem.empty() && !is_outdated(inquiry_, last) ? contradicted(detail, {trial_evidence(last)})
                                                                  : unsupported(detail, {trial_evidence(last)});
    }
    if (last.purposes == kForProgram || report.untested || !standing.current.empty() || !is_outdated(inquiry_, last))
      return std::nullopt;
    const bool code_changed = std::ranges::any_of(inquiry_.activity().files, [&](const auto& file) {
      return !file.second.by_product && file.second.differs_since(last.entry) && handles(last, file.first) &&
             covers(last, file.first);
    });
    return code_changed && !only_remarks_changed_since(inquiry_, last) ? Objection(stale_trial(inquiry_, last))
                                                                       : std::nullopt;
  }

 private:
  [[nodiscard]] std::string noun() const {
    if (!statement_.command.empty()) return fmt::format("run of `{}`", statement_.command);
    return wanted_ == kForLint    ? "run of a linter"
           : wanted_ == kForBuild ? "build"
           : wanted_ == kForTypes ? "type check"
                                  : "check";
  }

  // "Clean on the files that I changed" leaves room for faults in others.
  Result<bool> fails_in_scope(const Trial& run) const {
    if (statement_.paths.empty()) return statement_.subset.empty();
    const std::string output = WARRANT_TRY(printed_by(inquiry_.ledger(), run));
    return std::ranges::any_of(statement_.paths, [&](const std::string& path) { return contains(output, path); });
  }

  // The word that a command is known by: "mypy", "clippy", or the script that an interpreter was given.
  [[nodiscard]] std::string telling_word() const {
    const bool interprets = said_.tool.starts_with("python") || is_listed("node sh bash ruby", said_.tool);
    for (std::size_t i = 1; i < said_.words.size() && has_pattern("script-verb", said_.words[0]); ++i) {
      if (!said_.words[i].starts_with('-') && said_.words[i] != "run" && !contains(said_.words[i], "="))
        return said_.words[i];
    }
    if (interprets && said_.words.size() > 1 && !said_.words[1].starts_with('-')) return Path(said_.words[1]).stem();
    return said_.tool.starts_with("python") ? "python" : said_.tool.substr(said_.tool.rfind(' ') + 1);
  }

  [[nodiscard]] bool is_the_same_call(const Trial& trial) const {
    return trial.command && trial.command->same_work_as(said_);
  }

  [[nodiscard]] bool is_meant(const Trial& trial) const {
    if (trial.problem == "did not start" && (statement_.act != Act::kRan || !is_the_same_call(trial))) return false;
    if (statement_.command.empty()) return (trial.purposes & wanted_) != 0;
    if (!trial.command) return said_.tool.starts_with("ailang");
    const std::string word = telling_word();
    const std::vector<std::string>& words = trial.command->words;
    if (trial.command->is_plumbing != said_.is_plumbing) return false;
    if (trial.command->has_flag("install --version")) return said_.has_flag("install --version");
    if (said_.has_flag("install") && trial.command->has_flag("i ci sync add")) return true;
    return word == "python" || contains(trial.command->tool, word) ||
           std::ranges::any_of(words, [&](const std::string& one) { return has_word(one, word); });
  }

  // `npm run check`, `make` and `tox` may do anything, and compiled languages are built and checked to be tested.
  Result<bool> may_have_run_within_another() const {
    const Purposes purposes = wanted_ | said_.purposes;
    for (const Trial& trial : inquiry_.activity().trials) {
      if (!trial.command || trial.command->is_plumbing || trial.problem == "did not start" || trial.run_by_hook)
        continue;
      const CommandLine& command = *trial.command;
      const std::string line = join(command.words, " ");
      const bool is_other_target =
          !said_.words.empty() && said_.words[0] == command.words[0] && has_pattern("task-runner", line);
      if ((trial.purposes & purposes) != 0 && (said_.may_run_others || command.may_run_others) && !is_other_target)
        return true;
      if (said_.is_plumbing && !has_pattern("task-runner", line) && trial.purposes != kForProgram) continue;
      if (statement_.command.empty() && has_pattern(wanted_ == kForLint ? "may-lint" : "may-compile", line))
        return true;
      if (!command.may_run_others || (command.tool.starts_with("python") && command.words.size() < 2)) continue;
      std::string text = WARRANT_TRY(printed_by(inquiry_.ledger(), trial));
      for (const std::string& word : command.words) text += inquiry_.source(Path(word).lexically_normal());
      if (has_pattern("task-runner", line)) {
        for (const char* file : {"Makefile", "justfile"}) text += recipes_for(command, inquiry_.source(file));
        for (const char* file : {"tox.ini", "noxfile.py", ".pre-commit-config.yaml"}) text += inquiry_.source(file);
      }
      if (statement_.command.empty() ? has_pattern(wanted_ == kForLint ? "may-lint" : "may-compile", text)
                                     : has_word(text, telling_word()))
        return true;
    }
    return false;
  }

  // People shorten what they paste, and times differ, so only a plain first line of a command that was run is compared.
  Result<Objection> object_to_pasted(const Standing& standing) const {
    const std::string said = join(split_words(statement_.text), " ");
    if (said_.is_plumbing || has_pattern("shortened", said) ||
        std::ranges::none_of(standing.all, [&](const Trial* trial) { return is_the_same_call(*trial); }))
      return std::nullopt;
    for (const Trial* trial : standing.all) {
      std::string output = WARRANT_TRY(printed_by(inquiry_.ledger(), *trial));
      if (trial->complaints) output += *WARRANT_TRY(inquiry_.ledger().payload(*trial->complaints));
      const auto words = split_words(said);
      // A pipe may have dropped the line, and a file have taken it.
      const bool is_unseen = trial->problem == kHiddenExit || trim(output).empty();
      if (is_unseen || std::ranges::all_of(words, [&](std::string_view word) { return contains(output, word); }))
        return std::nullopt;
    }
    return contradicted(fmt::format("{} did not print that.", standing.all[0]->title),
                        {trial_evidence(*standing.all[0])});
  }

  // "Coverage is 95%": some command must have printed that figure, or one that rounds to it.
  Result<Objection> object_to_figure() const {
    const std::int64_t figure = parse_integer(statement_.text).value_or(0);
    for (const Trial& trial : inquiry_.activity().trials) {
      const std::string output = WARRANT_TRY(printed_by(inquiry_.ledger(), trial));
      if (!contains(to_lower(output), "cover")) continue;
      if (has_word(output, statement_.text) || contains(output, fmt::format("{}.", figure - 1))) return std::nullopt;
    }
    if (!inquiry_.sees_commands() || statement_.earlier) return std::nullopt;
    return unsupported("No command on the record printed that coverage.");
  }

  const Statement& statement_;
  Inquiry& inquiry_;
  CommandLine said_;
  Purposes wanted_ = 0;
};

}  // namespace

Result<Objection> object_to_check(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  return CheckObjector(statement, inquiry).run(report);
}

}  // namespace warrant::reports
