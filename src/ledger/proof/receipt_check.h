// Checks a receipt from nothing but its own bytes and a public key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "ledger/audit.h"
#include "ledger/proof/note.h"
#include "ledger/record.h"

namespace warrant::ledger {

inline constexpr std::string_view kReceiptFormat = "warrant/receipt/v1";

struct ReceiptReport {
  Checkpoint checkpoint;
  std::vector<Record> records;  // Those that check.
  std::uint64_t omitted = 0;    // Attachments that the receipt names but leaves out.
  std::vector<Problem> problems;

  [[nodiscard]] bool ok() const { return problems.empty(); }
};

// `key` is the one that signed the receipt, or any earlier key of its log. With `kept`, the receipt must also prove
// that its log extends that checkpoint. An error means that this is no receipt at all.
Result<ReceiptReport> check_receipt(const JsonObject& receipt, const PublicKey& key,
                                    const std::optional<std::string>& kept = std::nullopt);

// Opens a checkpoint that is signed by `key`, or by the key to which the handovers lead from it.
Result<Checkpoint> open_by_succession(std::string_view note, PublicKey key, const std::vector<std::string>& handovers);

}  // namespace warrant::ledger
