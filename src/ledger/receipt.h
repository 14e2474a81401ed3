// Proofs about single entries: receipts, which are checked with no state at all, and the links of one entry.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "ledger/ledger.h"

namespace warrant::ledger {

struct ReceiptRequest {
  Filter filter;
  bool attachments = true;  // Such as the contents of files.
  bool sources = false;     // All the knowledge behind a verdict, which itself holds only the facts that it cites.
  std::optional<std::string> checkpoint;  // One that the reader has kept, which the receipt will prove to extend.
};

// An erased entry comes with the erasure that accounts for it. proof/receipt_check.h checks the result.
Result<JsonObject> make_receipt(const Ledger& ledger, const ReceiptRequest& request);

struct LinkCheck {
  std::string what;
  bool ok = false;
  std::string detail;  // What is wrong.
};

// Follows one entry from its objects up to the signature of the current checkpoint.
Result<std::vector<LinkCheck>> check_links(const Ledger& ledger, Index index);

}  // namespace warrant::ledger
