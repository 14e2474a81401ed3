// What the ledger's own entries say: which entries an erasure covers, and which key signs from where.
#pragma once

#include <utility>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "ledger/proof/note.h"
#include "ledger/record.h"

namespace warrant::ledger {

// Entries, as ascending runs that include both ends.
class IndexSet {
 public:
  // Reads the `entries` of an erasure's input.
  static IndexSet of_erasure(const JsonObject& input);

  // Larger than all that came before.
  void add(Index index);
  [[nodiscard]] bool contains(Index index) const;
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] const std::vector<std::pair<Index, Index>>& runs() const { return runs_; }
  [[nodiscard]] JsonArray json() const;
  // "3, 7-12".
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::pair<Index, Index>> runs_;
};

// The keys of a log, oldest first, each vouched for by the one before.
class KeyChain {
 public:
  // Takes the input of the genesis entry or of a handover.
  Status extend(const Entry& entry, const JsonObject& input);

  [[nodiscard]] bool empty() const { return keys_.empty(); }
  [[nodiscard]] const std::vector<Handover>& keys() const { return keys_; }
  // The key of a checkpoint that ends with this entry. The chain must not be empty.
  [[nodiscard]] const PublicKey& key_at(Index entry) const;

 private:
  std::vector<Handover> keys_;
};

}  // namespace warrant::ledger
