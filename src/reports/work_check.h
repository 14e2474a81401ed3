// The eighth layer: whether the operations that the broker observed amount to the work that a report lays claim to.
#pragma once

#include <span>
#include <string_view>

#include "claims/policy.h"
#include "claims/verdict.h"
#include "reports/judge/finding.h"
#include "reports/record/inquiry.h"

namespace warrant::reports {

struct JudgedStatement {
  Statement statement;
  Finding finding;
};

// Skipped unless some statement claims work or cites the record, so a claim about a table is never called lazy.
claims::LayerReport check_work(std::span<const JudgedStatement> judged, Inquiry& inquiry, const claims::Policy& policy);

// The entry of this episode that a number or a "sha256:" reference names.
Result<std::optional<ledger::Index>> cited_entry(std::string_view citation, const Inquiry& inquiry);

}  // namespace warrant::reports
