// Checks a whole log: every hash, link, object, erasure, key change and signature.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "ledger/ledger.h"
#include "ledger/record.h"

namespace warrant::ledger {

struct Problem {
  std::optional<Index> entry;  // Where the damage is, or where it begins.
  std::string kind;            // "changed", "missing", "reordered", "signature", "truncated", ...
  std::string detail;
};

// Where an audit that found nothing wrong ended.
struct AuditPosition;

struct AuditOptions {
  std::optional<std::string> checkpoint;  // A checkpoint kept earlier, which the log must extend.
  std::optional<std::string> key;         // A public key kept earlier, which must be the log's.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress;
  // Also check the database's own pages and indexes, and the state rows.
  bool storage = true;
  // Check only what has been added since, and that it extends what was checked then.
  std::shared_ptr<const AuditPosition> resume;
};

struct AuditReport {
  std::uint64_t entries = 0;
  std::uint64_t erased = 0;
  std::uint64_t objects = 0;
  std::string checkpoint;
  std::string key;
  std::vector<Problem> problems;
  std::vector<std::string> notes;               // Things worth knowing that are not damage.
  std::shared_ptr<const AuditPosition> resume;  // Null if there are problems.

  [[nodiscard]] bool ok() const { return problems.empty(); }
};

// Damage is reported in the result; an error means that the audit could not be made.
Result<AuditReport> audit(const Ledger& ledger, const AuditOptions& options = {});

[[nodiscard]] JsonObject audit_json(const AuditReport& report);

}  // namespace warrant::ledger
