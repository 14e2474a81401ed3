// The answer to one statement. Only the record showing the opposite is a contradiction.
#pragma once

#include <string>
#include <vector>

#include "claims/verdict.h"
#include "ledger/record.h"
#include "reports/reading/statement.h"

namespace warrant::reports {

using Evidences = std::vector<claims::Evidence>;

struct Finding {
  claims::PartStatus status = claims::PartStatus::kUnknown;
  std::string detail;
  Evidences evidence;
  std::vector<std::string> notes;
  // The agent can and should put this right, by running something or by changing its words. An honest report that the
  // record merely cannot follow never has this set.
  bool needs_correction = false;

  [[nodiscard]] bool holds() const { return status == claims::PartStatus::kGrounded; }
};

Finding grounded(Evidences evidence);
Finding contradicted(std::string detail, Evidences evidence);
Finding stale(std::string detail, Evidences evidence);
// The record would show it if it had been done as it should be.
Finding unsupported(std::string detail, Evidences evidence = {});
// The record cannot tell.
Finding undecided(std::string detail, Evidences evidence = {});
Finding ambiguous(std::string detail, Evidences evidence = {});

// For a statement that needs all of its findings to hold: the gravest, or all their evidence together.
Finding all_of(std::vector<Finding> findings);

claims::Evidence entry_evidence(ledger::Index entry, claims::TextTriple triple);

// "a, b and 7 more", so that a detail stays readable.
std::string list_some(std::vector<std::string> names);

}  // namespace warrant::reports
