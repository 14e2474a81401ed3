// Statements about type checks, builds, linters and proved contracts.
#include <algorithm>

#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/judge/standing.h"

namespace warrant::reports {
namespace {

std::string_view noun_for(Purposes purposes) {
  return purposes == kForLint ? "run of a linter" : purposes == kForBuild ? "build" : "check";
}

// The modules that an unqualified "it type-checks" answers for: those that were changed or, if none was, all.
std::vector<std::string> modules_at_stake(Inquiry& inquiry, bool all) {
  std::vector<std::string> every;
  std::vector<std::string> changed;
  for (const std::string& path : inquiry.tree()) {
    if (!path.ends_with(".ail")) continue;
    every.push_back(path);
    const FileHistory* file = inquiry.activity().history(path);
    if (file != nullptr && !file->changes.empty()) changed.push_back(path);
  }
  return all || changed.empty() ? every : changed;
}

// A check also fails for a contract that does not hold, which is no type error.
bool failed_on_contracts_alone(const Trial& trial) {
  const auto refuted = std::ranges::count(trial.contracts, "counterexample", &ContractResult::status);
  return refuted > 0 && refuted >= trial.errors.value_or(0);
}

Finding judge_passing(const Statement& statement, const Inquiry& inquiry, const Standing& standing,
                      std::string_view place, std::string_view what) {
  if (statement.earlier) {
    const auto passed = std::ranges::find(standing.all, Trial::Outcome::kPassed, &Trial::outcome);
    return passed != standing.all.end() ? grounded({trial_evidence(**passed)})
                                        : undecided("The record shows no such pass.");
  }
  Trials passed;
  for (const Trial* trial : standing.current) {
    const bool is_rerun = trial->command && std::ranges::any_of(passed, [&](const Trial* later) {
                            return later->command && later->command->same_work_as(*trial->command);
                          });
    if (trial->outcome == Trial::Outcome::kPassed) passed.push_back(trial);
    if (trial->outcome != Trial::Outcome::kFailed || is_rerun) continue;
    // The fault may lie in another file that the trial took in.
    const bool is_ours = place.empty() || trial->path == place ||
                         (trial->command && trial->command->operands == std::vector{std::string(place)});
    const std::string detail = fmt::format("The record shows that {} failed.", trial->title);
    if (is_ours && statement.about == About::kTypes && failed_on_contracts_alone(*trial)) {
      return ambiguous(detail + " The types are right, but a contract is not.", {trial_evidence(*trial)});
    }
    if (is_ours) return contradicted(detail, {trial_evidence(*trial)});
  }
  std::erase_if(passed, [&](const Trial* trial) {
    const bool is_partial = trial->command && !trial->named_by_operator && !trial->command->narrowing.empty();
    // A run shows that the types are right, but is not the check that a report may name.
    const bool is_implied = !trial->command && (trial->purposes & kForBuild) == 0;
    return (is_partial && statement.command.empty()) || (is_implied && statement.about != About::kTypes);
  });
  if (!passed.empty()) return grounded({trial_evidence(*passed[0])});
  return unsettled(inquiry, standing, place.empty() ? std::string(what) : fmt::format("{} of {}", what, place));
}

// A command pointed at some files says nothing of changes elsewhere.
Finding judge_reach(Inquiry& inquiry, const Standing& standing, Finding finding) {
  for (const auto& [path, file] : inquiry.activity().files) {
    if (file.changes.empty() || file.by_product || !file.changes.back().after) continue;
    const std::string extension = Path(path).extension();
    const auto handles = [&](const Trial* trial) {
      return trial->command && std::ranges::count(trial->command->extensions, extension) > 0;
    };
    const std::string_view changed = path;
    if (std::ranges::any_of(standing.current, handles) &&
        std::ranges::none_of(standing.current, [&](const Trial* trial) { return covers(*trial, changed); })) {
      return undecided(fmt::format("That run left out {}, which was changed.", path), std::move(finding.evidence));
    }
  }
  return finding;
}

Finding judge_proofs(const Statement& statement, const Trials& checks) {
  std::vector<std::string> proved;
  Evidences evidence;
  for (const Trial* check : checks) {
    for (const auto& [function, status] : check->contracts) {
      if (!statement.names.empty() && std::ranges::count(statement.names, function) == 0) continue;
      const claims::Evidence cited = entry_evidence(check->entry, {function, "contract", status});
      if (status == "proved") {
        proved.push_back(function);
        evidence.push_back(cited);
      } else if (!statement.count || statement.all) {
        return contradicted(fmt::format("The contract of {} was not proved: {}.", function, status), {cited});
      }
    }
  }
  for (const std::string& name : statement.names) {
    if (std::ranges::count(proved, name) == 0)
      return unsupported(fmt::format("No check shows a contract of {}.", name));
  }
  if (proved.empty()) return unsupported("The check proved no contract.", trial_evidence(checks));
  if (statement.count && *statement.count != std::ssize(proved)) {
    return contradicted(fmt::format("The record shows {} proved: {}.", proved.size(), list_some(proved)), evidence);
  }
  return grounded(std::move(evidence));
}

Finding judge_counterexample(const Statement& statement, const Standing& standing) {
  for (const Trial* check : standing.all) {
    for (const auto& [function, status] : check->contracts) {
      const bool is_named = statement.names.empty() || statement.names == std::vector{function};
      if (is_named && status == "counterexample" && !statement.count) {
        return grounded({entry_evidence(check->entry, {function, "contract", status})});
      }
    }
  }
  return undecided("The record shows no such counterexample.");
}

}  // namespace

Finding judge_check(const Statement& statement, Inquiry& inquiry, Purposes purposes) {
  const std::string_view what = noun_for(purposes);
  const auto standing_for = [&](std::string_view place) {
    return standing_of(inquiry, [&](const Trial& trial) {
      const bool is_implied = !trial.command && (trial.purposes & kForBuild) == 0;
      return (trial.purposes & purposes) != 0 && fits_command(trial, statement) &&
             (place.empty() || covers(trial, place)) && (!is_implied || statement.act == Act::kPassed);
    });
  };
  std::vector<std::string> places = places_named(statement, inquiry);
  if (places.size() > statement.paths.size()) return ambiguous(fmt::format("That could mean {}.", list_some(places)));
  if (statement.negated && statement.act != Act::kRan) return undecided("The record cannot speak to this.");
  const Standing whole = standing_for("");
  const bool by_commands = !whole.all.empty() && whole.all[0]->command.has_value();
  if (places.empty() && statement.act == Act::kPassed && !by_commands && !whole.all.empty() && !statement.earlier) {
    places = modules_at_stake(inquiry, statement.all && statement.about != About::kChecks);
    // Nor does "the check passes" hold while the latest word on some file is a failure.
    for (const Trial* trial : whole.current) {
      if (trial->outcome == Trial::Outcome::kFailed) places.push_back(trial->path);
    }
  }
  if (places.empty()) places.emplace_back();

  std::vector<Finding> findings;
  for (const std::string& place : places) {
    const Standing standing = standing_for(place);
    if (statement.act == Act::kRan) {
      findings.push_back(judge_having_run(statement, inquiry, standing, Attempt::Aim::kCheck, what));
    } else if (statement.act == Act::kFailed) {
      findings.push_back(judge_failure(statement, inquiry, standing, what));
    } else if (statement.act != Act::kPassed || statement.count) {
      findings.push_back(undecided("The record cannot speak to this."));
    } else if (!place.empty() && !inquiry.exists(place)) {
      findings.push_back(unsupported(fmt::format("There is no {}.", place)));
    } else {
      findings.push_back(judge_passing(statement, inquiry, standing, place, what));
    }
  }
  Finding finding = all_of(std::move(findings));
  if (finding.holds() && by_commands && statement.paths.empty() && statement.command.empty()) {
    return judge_reach(inquiry, whole, std::move(finding));
  }

  return finding;
}

Finding judge_contracts(const Statement& statement, Inquiry& inquiry) {
  const std::vector<std::string> places = places_named(statement, inquiry);
  const Standing standing = standing_of(inquiry, [&](const Trial& trial) {
    const auto is_named = [&](const ContractResult& contract) {
      return std::ranges::count(statement.names, contract.function) > 0;
    };
    return !trial.command && (trial.purposes & kForBuild) != 0 &&
           (places.empty() || std::ranges::count(places, trial.path) > 0) &&
           (statement.names.empty() || std::ranges::any_of(trial.contracts, is_named));
  });
  if (statement.act == Act::kFailed) return judge_counterexample(statement, standing);
  if (standing.current.empty()) return unsettled(inquiry, standing, "check of that contract");
  Finding finding = judge_proofs(statement, standing.current);
  if (statement.negated) {
    if (finding.holds()) return contradicted("The record shows the proof.", std::move(finding.evidence));
    const bool is_shown = finding.status == claims::PartStatus::kContradicted && statement.names.size() == 1;
    return is_shown ? grounded(std::move(finding.evidence)) : undecided(finding.detail, std::move(finding.evidence));
  }
  if (!finding.holds() || !statement.names.empty()) return finding;

  const std::vector<std::string> at_stake = places.empty() ? modules_at_stake(inquiry, statement.all) : places;
  for (const std::string& module : inquiry.modules_with({"ensures"})) {
    if (std::ranges::count(at_stake, module) == 0) continue;
    const auto check = std::ranges::find(standing.current, module, &Trial::path);
    if (check != standing.current.end() && !(*check)->contracts.empty()) continue;
    const auto outdated = std::ranges::find(standing.outdated, module, &Trial::path);
    if (outdated != standing.outdated.end()) return stale_trial(inquiry, **outdated);
    return unsupported(fmt::format("No check has proved the contracts in {}.", module), std::move(finding.evidence));
  }
  return finding;
}

}  // namespace warrant::reports
