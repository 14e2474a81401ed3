// The rows of a store, read and written the same way in both databases. docs/formats.md describes the tables.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/result.h"
#include "ledger/record.h"
#include "ledger/state.h"
#include "ledger/store/sql.h"

namespace warrant::ledger {

inline constexpr unsigned kPositionBits = 20;

// The id of an entry's first object. The others follow it.
constexpr std::int64_t first_object_id(Index entry) { return static_cast<std::int64_t>(entry << kPositionBits); }

struct HeadRow {
  std::string checkpoint;
  std::string key;
  std::string peaks;
  Digest signatures{};  // See `fold_signature`.

  bool operator==(const HeadRow&) const = default;
};

// The newest signature covers every entry, so the older ones only serve to locate a forgery. A running digest of them
// shows that none has been damaged, at a small part of the cost of verifying each.
Digest fold_signature(const Digest& so_far, std::string_view signature);

// Copies of members of the invocation record, by which entries are found.
struct Labels {
  Timestamp time{};
  std::string episode;
  std::string reference;
  std::string tool;
  std::string status;

  static Labels of(const Invocation& invocation);
  bool operator==(const Labels&) const = default;
};

// Nothing in it has been checked.
struct EntryRow {
  Index index = 0;
  std::string body;
  Digest hash{};
  std::string tree;       // The inner nodes that this leaf completed.
  std::string signature;  // Of the checkpoint that ended with this entry, if one did.
  std::optional<Index> erased_by;
  Labels labels;
  std::vector<Object> objects;        // One without a payload has it in the shared table.
  std::uint32_t hashed = 0;           // See `decode_record`.
  std::optional<std::string> damage;  // What is wrong with its pack, whose objects are then absent.
};

struct StateCell {
  std::string space;
  StateRow row;
  bool content = false;
};

Result<HeadRow> read_head(Connection& connection, std::string_view store);
Status write_head(Connection& connection, const HeadRow& head, bool first);

Result<std::vector<EntryRow>> read_entries(Connection& connection, const Filter& filter);
Result<std::uint64_t> count_entries(Connection& connection, const Filter& filter);
// Needs a transaction that also read the entries. `filled` gets each as soon as it has all its objects.
using RowFilled = std::function<void(EntryRow&)>;
Status read_objects(Connection& connection, std::vector<EntryRow>& entries, const RowFilled& filled = {});
Status insert_entries(Connection& connection, std::span<const EntryRow> entries);

Result<bool> has_shared(Connection& connection, const Digest& hash);
// Null if there is none.
Result<std::shared_ptr<const std::string>> read_shared(Connection& connection, const Digest& hash);
Status insert_shared(Connection& connection, const Object& object);

// `where` may use the parameters. A row that fails its checksum is an error.
Result<std::vector<StateCell>> read_cells(Connection& connection, std::string_view where, const Params& params);
Result<std::optional<StateCell>> read_cell(Connection& connection, std::string_view space, std::string_view key);
// The rows that exist, in any order.
Result<std::vector<StateCell>> read_cells_at(Connection& connection, std::string_view space,
                                             const std::vector<std::string_view>& keys);
Status for_each_cell(Connection& connection, const std::function<Status(StateCell&)>& visit);
Status write_cell(Connection& connection, const StateCell& cell);
// No two may have the same space and key.
Status write_cells(Connection& connection, std::span<const StateCell* const> cells);
Status delete_cell(Connection& connection, std::string_view space, std::string_view key);

}  // namespace warrant::ledger
