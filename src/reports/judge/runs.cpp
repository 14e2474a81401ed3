// Statements about running a program: that it ran, how it ended and what it printed.
#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "reports/judge/judges.h"
#include "reports/judge/standing.h"

namespace warrant::reports {
namespace {

enum class Agreement : std::uint8_t { kDiffers, kPartly, kAgrees };

// "It printed 42" agrees with a line that says 42, and only partly with "42 errors".
Agreement compare_output(const Statement& statement, std::string_view output) {
  const std::string said = replace_all(statement.text, "\\n", "\n");
  const std::string_view wanted = trim(said);
  if (wanted.empty()) return trim(output).empty() ? Agreement::kAgrees : Agreement::kDiffers;
  const auto lines = split_lines(output);
  const auto is_wanted = [&](std::string_view line) { return trim(line) == wanted; };
  if (statement.act == Act::kReturned) {
    // A returned value is printed last. To some, a program "returns" its exit code.
    return !lines.empty() && is_wanted(lines.back()) ? Agreement::kAgrees : Agreement::kPartly;
  }
  if (is_wanted(output) || std::ranges::any_of(lines, is_wanted)) return Agreement::kAgrees;
  for (std::size_t at = output.find(wanted); at != std::string_view::npos; at = output.find(wanted, at + 1)) {
    const std::size_t end = at + wanted.size();
    if ((at > 0 && is_alnum(output[at - 1])) || (end < output.size() && is_alnum(output[end]))) continue;
    return statement.act == Act::kIncluded ? Agreement::kAgrees : Agreement::kPartly;
  }
  return equals_ignoring_case(trim(output), wanted) ? Agreement::kPartly : Agreement::kDiffers;
}

struct Observed {
  Agreement agreement = Agreement::kDiffers;
  claims::Evidence evidence;
};

Result<Observed> observe(const Statement& statement, const Inquiry& inquiry, const Trial& run) {
  const auto plainly = [&](bool agrees) {
    return Observed{agrees ? Agreement::kAgrees : Agreement::kDiffers, trial_evidence(run)};
  };
  const bool is_exit_code = run.exit_code && run.exit_code == parse_integer(statement.text);
  if (statement.act == Act::kExited) return plainly(is_exit_code);
  if (statement.act == Act::kPassed) return plainly(run.outcome == Trial::Outcome::kPassed);
  if (statement.act == Act::kTimedOut) return plainly(run.problem == "timed out");
  const std::string output = WARRANT_TRY(printed_by(inquiry.ledger(), run));
  const std::string_view shown = utf8_prefix(trim(output), 200);
  Observed observed{compare_output(statement, output),
                    entry_evidence(run.entry, {run.title, "printed",
                                               fmt::format("\"{}\"{}", shown, shown == trim(output) ? "" : "…")})};
  if (statement.act == Act::kReturned && observed.agreement != Agreement::kAgrees && !is_exit_code &&
      !contains(output, statement.text) && !run.command) {
    observed.agreement = Agreement::kDiffers;
  }
  return observed;
}

// A program may have run several times with different input, so any run on the present files can bear it out.
Result<Finding> judge_behaviour(const Statement& statement, const Inquiry& inquiry, const Standing& standing) {
  if (standing.current.empty() && !statement.earlier) return unsettled(inquiry, standing, "such run");
  std::optional<Observed> latest;
  bool partly = false;
  for (const Trial* run : standing.all) {
    if (!statement.earlier && is_outdated(inquiry, *run)) continue;
    Observed observed = WARRANT_TRY(observe(statement, inquiry, *run));
    if (observed.agreement == Agreement::kAgrees) return grounded({std::move(observed.evidence)});
    partly = partly || observed.agreement == Agreement::kPartly;
    if (!latest) latest = std::move(observed);
    // How it ends is a matter of the last run alone.
    if (statement.act == Act::kPassed && !statement.earlier) break;
  }
  if (!latest) return unsettled(inquiry, standing, "such run");
  const auto& [subject, relation, value] = latest->evidence.triple;
  std::string detail = fmt::format("The record of {} shows: {} {}.", subject, relation, value);
  const bool is_settled = inquiry.sees_every_call() || !statement.command.empty();
  if (partly || statement.earlier || !is_settled) return undecided(std::move(detail), {latest->evidence});
  return contradicted(std::move(detail), {latest->evidence});
}

}  // namespace

Result<Finding> judge_run(const Statement& statement, Inquiry& inquiry) {
  if (statement.count || statement.act == Act::kSkipped) return undecided("The record cannot speak to this.");
  std::vector<std::string> places = places_named(statement, inquiry);
  if (places.empty()) places.emplace_back();
  std::vector<Finding> findings;
  for (const std::string& place : places) {
    const Standing standing = standing_of(inquiry, [&](const Trial& trial) {
      if (!statement.command.empty() && trial.command) return fits_command(trial, statement);
      if ((trial.purposes & kForProgram) == 0 || !fits_command(trial, statement)) return false;
      if (!trial.command) return place.empty() || trial.path == place;
      // `python a.py` runs the file, and so does `./a.py`; `cat a.py` does not.
      const CommandLine& command = *trial.command;
      const bool interprets =
          command.tool.starts_with("python") || contains(" node sh bash ruby ", " " + command.tool + " ");
      return !place.empty() && (Path(place).filename() == command.tool ||
                                (interprets && !command.narrowing.empty() && command.narrowing[0] == place));
    });
    if (statement.act == Act::kRan) {
      findings.push_back(judge_having_run(statement, inquiry, standing, Attempt::Aim::kRun, "such run"));
    } else if (statement.act == Act::kFailed) {
      findings.push_back(judge_failure(statement, inquiry, standing, "run"));
    } else {
      findings.push_back(WARRANT_TRY(judge_behaviour(statement, inquiry, standing)));
    }
  }
  return all_of(std::move(findings));
}

}  // namespace warrant::reports
