// Copies a whole state between stores of either kind. Backing up and restoring are such copies.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/result.h"
#include "ledger/audit.h"
#include "ledger/ledger.h"

namespace warrant::ledger {

using CopyProgress = std::function<void(std::string_view stage, std::uint64_t done, std::uint64_t total)>;

// Audits the source, copies one snapshot of it with the signing key, and returns the audit of the copy. The source may
// be in use. The destination must hold no record, and gets all of this one or none of it.
Result<AuditReport> copy_state(const Ledger& source, const Location& destination, const CopyProgress& progress = {});

}  // namespace warrant::ledger
