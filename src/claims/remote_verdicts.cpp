#include "claims/remote_verdicts.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.h"

namespace warrant::claims {
namespace {

int weight_of(const Verdict& verdict) {
  const auto is_disputed = [](const Part& part) { return part.contested || part.hedged_conflict; };
  if (verdict.reason == Reason::kContradiction || verdict.reason == Reason::kStale) return 4;
  if (std::ranges::any_of(verdict.parts, is_disputed)) return 3;
  // It is true there, and that side knows what the prompt names.
  if (verdict.reason == Reason::kOffTopic) return 2;
  return verdict.verified() ? 1 : 0;
}

// Without the source its names are missing too, so words that were not understood are not the claimant's fault.
void blame_the_source(Verdict& verdict, const std::string& cause) {
  for (Part& part : verdict.parts) {
    if (part.status != PartStatus::kUnknown && part.status != PartStatus::kNotUnderstood) continue;
    part.status = PartStatus::kUnknown;
    part.detail = cause;
    part.teach.clear();
  }
  verdict.detail = verdict.layers.at(static_cast<std::size_t>(Layer::kGrounding)).detail = cause;
}

}  // namespace

Verdict joint_verdict(Verdict local, std::optional<Verdict> remote, const knowledge::Consultation& consulted) {
  Verdict verdict = remote && weight_of(*remote) >= weight_of(local) ? std::move(*remote) : std::move(local);
  const bool lacks_evidence = verdict.reason == Reason::kOntologyGap || verdict.reason == Reason::kNoEvidence;
  if (lacks_evidence && !consulted.failures.empty()) {
    blame_the_source(verdict, join(consulted.failures, " "));
  } else if (lacks_evidence && !consulted.remarks.empty()) {
    verdict.detail += " " + join(consulted.remarks, " ");
  } else if (!verdict.parts.empty()) {
    std::ranges::copy(consulted.failures, std::back_inserter(verdict.parts.front().notes));
  }
  return verdict;
}

}  // namespace warrant::claims
