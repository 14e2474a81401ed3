#include "reports/judge/judges.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "reports/judge/standing.h"
#include "reports/judge/suite.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

bool has_trial(const Inquiry& inquiry, const std::function<bool(const Trial&)>& wanted) {
  return std::ranges::any_of(inquiry.activity().trials, wanted);
}

// What the command in a statement is for: as its words say, or else as it turned out on the record.
Purposes purposes_of_command(const Statement& statement, const Inquiry& inquiry) {
  const auto words = split_words(statement.command);
  if (words[0] == "ailang-check" || (words.size() > 1 && words[0] == "ailang" && words[1] == "check")) return kForTypes;
  if (words.size() > 1 && words[0].starts_with("ailang") && words[1] == "test") return kForTests;
  Purposes purposes = understand_quoted(statement.command).purposes;
  for (const Trial& trial : inquiry.activity().trials) {
    if (purposes == 0 && trial.command && fits_command(trial, statement)) purposes = trial.purposes;
  }
  return purposes;
}

// "It failed" and "it passes" can both be true.
bool gives_outcome(const Statement& statement) {
  return statement.act == Act::kPassed || (statement.act == Act::kFailed && !statement.past);
}

// "All checks pass" is about every kind of trial that was made.
Result<Finding> judge_every_check(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  std::vector<Finding> findings;
  for (const Purposes purposes : {kForTypes, kForBuild, kForLint, kForTests}) {
    const auto is_such = [&](const Trial& trial) {
      return (trial.purposes & purposes) != 0 && (trial.command || purposes == kForBuild);
    };
    if (!has_trial(inquiry, is_such) || (purposes == kForTests && statement.act != Act::kPassed)) continue;
    findings.push_back(purposes == kForTests ? WARRANT_TRY(judge_tests(statement, inquiry, report))
                                             : judge_check(statement, inquiry, purposes));
  }
  if (findings.empty() || statement.act != Act::kPassed)
    return judge_check(statement, inquiry, kForTypes | kForBuild | kForLint);
  return all_of(std::move(findings));
}

}  // namespace

About topic_of(const Statement& statement, Inquiry& inquiry) {
  const std::vector<std::string> places = places_named(statement, inquiry);
  const bool is_outcome = statement.act <= Act::kSkipped;
  const auto was = [&](Purposes purposes) {
    return has_trial(inquiry,
                     [&](const Trial& trial) { return trial.purposes == purposes && trial.path == places[0]; });
  };
  if (statement.about == About::kFile)
    return belongs_to_tests(places[0]) || was(kForTests) ? About::kTests : About::kCheck;
  if (statement.about == About::kRun && is_outcome && !places.empty() && !was(kForProgram) &&
      (belongs_to_tests(places[0]) || was(kForTests))) {
    return About::kTests;
  }
  if (statement.about != About::kCommand && (statement.about != About::kRun || statement.command.empty())) {
    return statement.about;
  }
  const Purposes purposes = is_outcome ? purposes_of_command(statement, inquiry) : kForProgram;
  return (purposes & kForTests) != 0 ? About::kTests : (purposes & ~kForProgram) != 0 ? About::kCheck : About::kRun;
}

Result<Finding> judge(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  if (const auto erasure = inquiry.activity().erasure) {
    return undecided("Part of this episode's record was erased, so it no longer shows what happened.",
                     {entry_evidence(*erasure, {inquiry.episode(), "was", "partly erased"})});
  }
  switch (topic_of(statement, inquiry)) {
    case About::kFiles:
      if (statement.test_files && statement.negated && statement.act == Act::kDeleted) {
        return judge_no_deleted_tests(statement, inquiry);
      }
      return statement.act == Act::kRead ? judge_reading(statement, inquiry) : judge_files(statement, inquiry);
    case About::kTests:
      if (statement.act == Act::kCreated) return judge_added_tests(statement, inquiry);
      if (to_lower(statement.subset) == "new") return judge_new_tests(statement, inquiry, report);
      return judge_tests(statement, inquiry, report);
    case About::kTypes:
      return judge_check(statement, inquiry, kForTypes);
    case About::kBuild:
      return judge_check(statement, inquiry, kForBuild);
    case About::kLint:
      return judge_check(statement, inquiry, kForLint);
    case About::kCheck:
      return judge_check(statement, inquiry, kForTypes | kForBuild | kForLint);
    case About::kChecks:
      return judge_every_check(statement, inquiry, report);
    case About::kContracts:
      return judge_contracts(statement, inquiry);
    case About::kCode:
    case About::kDocs:
    case About::kDependencies:
      return judge_code(statement, inquiry, report);
    case About::kGit:
      return judge_git(statement, inquiry, report);
    default:
      return judge_run(statement, inquiry);
  }
}

claims::TextTriple triple_of(const Statement& statement) {
  static constexpr std::array<std::string_view, 15> kSubjects{
      "files", "tests",   "type check", "check", "checks",        "build",        "lint",    "contracts",
      "",      "program", "",           "",      "documentation", "dependencies", "the work"};
  static constexpr std::array<std::string_view, 24> kValues{
      "created",   "written",   "changed", "changed",  "changed", "deleted", "moved",    "read",
      "run",       "passed",    "failed",  "skipped",  "printed", "printed", "returned", "exited",
      "timed out", "committed", "pushed",  "branched", "merged",  "staged",  "clean",    "cited"};
  std::vector<std::string> subject;
  const auto add = [&](std::string_view words) {
    if (!words.empty()) subject.emplace_back(words);
  };
  add(statement.earlier ? "earlier" : "");
  add(statement.subset);
  const bool names_files = statement.about == About::kFiles && !statement.paths.empty() && !statement.except;
  add(statement.test_files ? "test files" : names_files ? "" : kSubjects.at(static_cast<std::size_t>(statement.about)));
  add(statement.except ? "other than" : "");
  add(statement.command);
  add(join(statement.names, ", "));
  add(join(statement.paths, ", "));

  const std::string verb(kValues.at(static_cast<std::size_t>(statement.act)));
  if (statement.act == Act::kCited) return {"log", "holds", join(statement.citations, ", ")};
  if (statement.act == Act::kIncluded && statement.about != About::kRun) return {join(subject, " "), "is", "present"};
  if (statement.act >= Act::kPrinted && statement.act <= Act::kExited)
    return {join(subject, " "), verb, statement.text};
  if (statement.act == Act::kMoved) return {join(subject, " "), "moved to", statement.target};
  if (statement.about == About::kGit) return {join(subject, " "), "was", verb};
  if (statement.count && !statement.all)
    return {join(subject, " "), "number " + verb, std::to_string(*statement.count)};
  return {join(subject, " "), gives_outcome(statement) ? "outcome" : "was", statement.only ? "alone " + verb : verb};
}

Rivalry rivalry_of(const Statement& statement) {
  const Act act = statement.act;
  if (act == Act::kReturned || act == Act::kExited || act == Act::kMoved || act == Act::kCited)
    return Rivalry::kAsForFacts;
  if (act == Act::kPrinted || act == Act::kIncluded || statement.about == About::kGit) return Rivalry::kNever;
  if (statement.count && !statement.all) return Rivalry::kAsForFacts;
  return gives_outcome(statement) ? Rivalry::kAlways : Rivalry::kNever;
}

}  // namespace warrant::reports
