// The small key-value space that lives beside the log, and the transaction that changes both.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "ledger/record.h"

namespace warrant::ledger {

// A space is a name that one part of the program takes for itself, such as "slot".
struct StateRow {
  std::string key;
  std::string value;
  std::uint64_t version = 0;  // 1 when first written, and one more with each change.
  Index entry = 0;            // The newest entry at the time of the change.
  bool erased = false;        // The value was content of `entry`, which has been erased.
};

struct StateKey {
  std::string space;
  std::string key;
};

struct StateWrite {
  std::string space;
  std::string key;
  std::optional<std::string> value;  // No value removes the row.
  // Compare-and-set: the version that the row must have, or 0 if it must not exist.
  std::optional<std::uint64_t> expected;
  // Set this if the value repeats what a caller said. Erasing the entry then empties the value.
  bool content = false;
};

// Transactions run one after another across all processes. Either all of one's changes become
// durable or none does.
class Transaction {
 public:
  Transaction() = default;
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  virtual ~Transaction() = default;

  virtual Result<std::optional<StateRow>> get(std::string_view space, std::string_view key) = 0;

  // Returns false, and changes nothing, if the row does not have the expected version.
  // A row belongs to the entry that was appended last, so append first.
  virtual Result<bool> put(StateWrite write) = 0;

  virtual Result<Entry> append(const Draft& draft) = 0;
};

}  // namespace warrant::ledger
