#include "reports/judge/finding.h"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "base/text.h"

namespace warrant::reports {
namespace {

using claims::PartStatus;

int gravity(const Finding& finding) {
  if (finding.status == PartStatus::kContradicted) return 4;
  if (finding.status == PartStatus::kStale) return 3;
  return finding.holds() ? 0 : finding.needs_correction ? 2 : 1;
}

}  // namespace

Finding grounded(Evidences evidence) { return {PartStatus::kGrounded, {}, std::move(evidence)}; }

Finding contradicted(std::string detail, Evidences evidence) {
  return {PartStatus::kContradicted, std::move(detail), std::move(evidence), {}, true};
}

Finding stale(std::string detail, Evidences evidence) {
  return {PartStatus::kStale, std::move(detail), std::move(evidence), {}, true};
}

Finding unsupported(std::string detail, Evidences evidence) {
  return {PartStatus::kUnknown, std::move(detail), std::move(evidence), {}, true};
}

Finding undecided(std::string detail, Evidences evidence) {
  return {PartStatus::kUnknown, std::move(detail), std::move(evidence)};
}

Finding ambiguous(std::string detail, Evidences evidence) {
  return {PartStatus::kAmbiguous, std::move(detail), std::move(evidence)};
}

Finding all_of(std::vector<Finding> findings) {
  if (findings.empty()) return undecided("The record shows nothing of the kind.");
  const auto gravest = std::ranges::max_element(findings, {}, gravity);
  if (!gravest->holds()) return std::move(*gravest);
  Finding joined = grounded({});
  for (Finding& finding : findings) {
    std::ranges::move(finding.evidence, std::back_inserter(joined.evidence));
    std::ranges::move(finding.notes, std::back_inserter(joined.notes));
  }
  return joined;
}

claims::Evidence entry_evidence(ledger::Index entry, claims::TextTriple triple) {
  return {.triple = std::move(triple), .source = "ledger", .entry = entry};
}

std::string list_some(std::vector<std::string> names) {
  constexpr std::size_t kShown = 8;
  if (const std::size_t count = names.size(); count > kShown + 1) {
    names.resize(kShown);
    names.push_back(fmt::format("{} more", count - kShown));
  }
  return join_in_words(names);
}

}  // namespace warrant::reports
