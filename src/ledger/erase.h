// Removes the content of entries for good. The log, its tree and every old checkpoint stay valid.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "ledger/ledger.h"
#include "ledger/limits.h"
#include "ledger/proof/own_entries.h"
#include "ledger/text_search.h"

namespace warrant::ledger {

// An entry is erased if it passes every test that is given.
struct EraseRequest {
  std::vector<Index> entries;
  Filter filter;
  std::string text;    // Found, in any letter case, in anything that the entry holds.
  std::string reason;  // Stays on the log for ever.
  bool dry_run = false;
  std::function<void(const Record&)> on_match;

  // The ledger knows no file format, so a search for text needs these two from above.
  TextSearch::Unpacker unpack;
  // The stored knowledge without the text, or nothing if that is not in it. `record` is one that holds it.
  std::function<Result<std::optional<Object>>(const Record& record, const Object& knowledge, const TextSearch&)> redact;
  std::chrono::milliseconds patience = std::chrono::seconds(kEraseWait.value);  // For the calls that are under way.
};

struct Erased {
  IndexSet entries;
  std::optional<Index> entry;  // The erasure's own, if there was anything to erase.
  std::uint64_t redacted = 0;  // Versions of the stored knowledge that lost the text, while their verdicts stay.
  // Attachments and large objects that stay, because entries that were not erased hold them too.
  std::uint64_t shared_objects = 0;
  std::vector<std::string> remains;  // Where the text still stands, in things that cannot be erased.
};

// With a text, it also waits for the calls that are under way, and erases what they bring.
Result<Erased> erase(Ledger& ledger, const EraseRequest& request);

// Empty unless the given entry is an erasure.
Result<IndexSet> entries_erased_by(const Ledger& ledger, Index erasure);
// Whether an erasure was committed, but cut off before the store's files were cleaned.
Result<bool> is_scrub_pending(const Ledger& ledger);

}  // namespace warrant::ledger
