// Removes the content of entries for good. The log, its tree and every old checkpoint stay valid.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "ledger/ledger.h"
#include "ledger/proof/own_entries.h"

namespace warrant::ledger {

// An entry is erased if it passes every test that is given.
struct EraseRequest {
  std::vector<Index> entries;
  Filter filter;
  std::string text;    // Found, in any letter case, in anything that the entry holds.
  std::string reason;  // Stays on the log for ever.
  bool dry_run = false;
  std::function<void(const Record&)> on_match;
};

struct Erased {
  IndexSet entries;
  std::optional<Index> entry;  // The erasure's own, if there was anything to erase.
  // Attachments and large objects that stay, because entries that were not erased hold them too.
  std::uint64_t shared_objects = 0;
  std::vector<std::string> remains;  // Where the text still stands, in things that cannot be erased.
};

Result<Erased> erase(Ledger& ledger, const EraseRequest& request);

// Empty unless the given entry is an erasure.
Result<IndexSet> entries_erased_by(const Ledger& ledger, Index erasure);
// Whether an erasure was committed, but cut off before the store's files were cleaned.
Result<bool> is_scrub_pending(const Ledger& ledger);

}  // namespace warrant::ledger
