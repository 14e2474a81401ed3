#include "claims/staleness.h"

#include <algorithm>

#include "base/text.h"

namespace warrant::claims {

bool is_stale(const knowledge::Knowledge& known, std::span<const Evidence> evidence) {
  const std::vector<std::string>& files = known.stale_files();
  // What is derived or computed may depend on more than it cites: on a rule, or on a row that is not there.
  const auto is_doubtful = [&](const Evidence& each) {
    if (each.entry || each.supplied) return false;
    return each.source.empty() || !each.premises.empty() || std::ranges::count(files, each.source) != 0;
  };
  return !files.empty() && (evidence.empty() || std::ranges::any_of(evidence, is_doubtful));
}

std::string stale_detail(const knowledge::Knowledge& known) {
  const std::vector<std::string>& files = known.stale_files();
  return fmt::format("{}{} changed, and the change has not been loaded; try again, or tell the operator.",
                     files.front(), files.size() == 1 ? " has" : " and other files have");
}

void mark_stale(const knowledge::Knowledge& known, Part& part) {
  const bool is_decided =
      part.status == PartStatus::kGrounded || part.status == PartStatus::kContradicted || part.hedged_conflict;
  if (!is_decided || !is_stale(known, part.evidence)) return;
  part.status = PartStatus::kStale;
  part.detail = stale_detail(known);
  part.confidence = 0;
  part.hedged_conflict = false;
  part.correction.reset();
  part.evidence.clear();
}

}  // namespace warrant::claims
