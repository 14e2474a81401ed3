// One commit: the changes of one or more transactions, under one signed checkpoint and one sync.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"
#include "ledger/proof/merkle.h"
#include "ledger/state.h"
#include "ledger/store/keys.h"
#include "ledger/store/sql.h"
#include "ledger/store/tables.h"

namespace warrant::ledger {

// The end of the log, as much as is needed to extend it.
struct Tip {
  HeadRow head;
  Frontier tree;
  Digest last{};
  Signer signer;
  // A few objects that are known to be stored. Only an erasure removes any, and that moves the head.
  std::vector<Digest> stored;
};

// Gathers changes in memory, so that one transaction can be dropped without disturbing the others.
class Group final : public Transaction {
 public:
  // `connection` is in a write transaction.
  Group(Connection& connection, Tip tip);

  Result<std::optional<StateRow>> get(std::string_view space, std::string_view key) override;
  Result<bool> put(StateWrite write) override;
  Result<Entry> append(const Draft& draft) override;

  // Reads together the rows that the transactions would otherwise ask for one by one.
  void read_ahead(const std::vector<const StateKey*>& keys);
  // Runs one transaction, and forgets its changes if it fails.
  Status apply(const std::function<Status(Transaction&)>& change);
  // Signs, writes and syncs. Returns the new end of the log.
  Result<Tip> commit() &&;

  // For the ledger's own entries.
  [[nodiscard]] Connection& connection() const { return connection_; }
  [[nodiscard]] Index next_index() const { return tip_.tree.size(); }
  [[nodiscard]] const Signer& signer() const { return tip_.signer; }
  void sign_with(Signer signer) { tip_.signer = std::move(signer); }

 private:
  using CellKey = std::pair<std::string, std::string>;
  using Cells = std::map<CellKey, std::optional<StateCell>>;  // No cell stands for no row.

  Status hold(const Object& object, bool shared, EntryRow& row);
  Status share(const Object& object);

  Connection& connection_;
  Tip tip_;
  std::vector<EntryRow> entries_;
  std::vector<Object> shared_;
  std::map<Digest, bool> stored_;  // Whether the shared table had these, so that it is asked once.
  Cells seen_;                     // As they were before this group.
  Cells changed_;                  // By the transactions that succeeded.
  Cells changing_;                 // By the one that is running.
};

}  // namespace warrant::ledger
