// The ledger's look-ups by content.
#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "ledger/ledger.h"
#include "ledger/store/pack.h"
#include "ledger/store/store.h"
#include "ledger/store/tables.h"

namespace warrant::ledger {
namespace {

// Joins objects `o` to their entries `e`.
constexpr std::string_view kInEpisode =
    " AND EXISTS (SELECT 1 FROM entries e WHERE e.number = o.id >> 20 AND e.episode = $4)";

Ledger::Held held_in(const Row& row) {
  return {{.kind = std::string(row.bytes(2)), .hash = Digest::from_bytes(row.bytes(1)).value_or(Digest())},
          static_cast<Index>(row.integer(0)) >> kPositionBits};
}

// The ids between which the objects of an episode, or of the whole log, lie.
Result<std::pair<std::int64_t, std::int64_t>> object_range(Connection& connection,
                                                           const std::optional<std::string>& episode) {
  const auto first = WARRANT_TRY(read_entries(connection, {.episode = episode, .limit = 1}));
  const auto last = WARRANT_TRY(read_entries(connection, {.episode = episode, .newest_first = true, .limit = 1}));
  if (first.empty() || last.empty()) return std::pair<std::int64_t, std::int64_t>();
  return std::pair(first_object_id(first[0].index), first_object_id(last[0].index + 1));
}

// The newest entry before `before` whose pack may hold the object.
Result<std::optional<Index>> last_marked(Store& store, const Digest& hash, const std::optional<std::string>& episode,
                                         std::int64_t before) {
  Params params{Bytes{mark_of(hash)}, kPackKind, before};
  if (episode) params.emplace_back(std::string_view(*episode));
  const std::string sql = fmt::format(
      "SELECT e.number FROM entries e CROSS JOIN objects o WHERE o.id = e.number << 20 AND {} AND o.kind = $2"
      " AND e.number < $3{} ORDER BY e.number DESC LIMIT 1",
      store.dialect().has_mark, episode ? " AND e.episode = $4" : "");
  std::optional<Index> found;
  WARRANT_TRY(store.borrow([&](Connection& connection) {
    return connection.query(sql, params, [&](const Row& row) { found = static_cast<Index>(row.integer(0)); });
  }));
  return found;
}

Result<std::vector<Ledger::Held>> packed_of_kind(const Ledger& ledger, std::string_view kind,
                                                 const std::optional<Digest>& after, std::size_t limit,
                                                 const std::optional<std::string>& episode) {
  std::map<Digest, Index> lowest;
  WARRANT_TRY(ledger.scan({.episode = episode}, [&](const Record& record) {
    for (const Object& object : record.objects) {
      if (object.kind != kind || (after && object.hash <= *after)) continue;
      lowest.emplace(object.hash, record.entry.index);
      if (lowest.size() > limit) lowest.erase(std::prev(lowest.end()));
    }
    return Status();
  }));
  std::vector<Ledger::Held> found;
  found.reserve(lowest.size());
  for (const auto& [hash, entry] : lowest) found.push_back({{.kind = std::string(kind), .hash = hash}, entry});
  return found;
}

}  // namespace

// This finds any object that has a row of its own, as every attachment does.
Result<std::optional<Ledger::Held>> Ledger::find_attachment(const Digest& hash,
                                                            const std::optional<std::string>& episode) const {
  std::optional<Held> held;
  WARRANT_TRY(store_->snapshot([&](Connection& connection) -> Status {
    const auto [low, high] = WARRANT_TRY(object_range(connection, episode));
    Params params{Bytes{hash.view()}, low, high};
    if (episode) params.emplace_back(std::string_view(*episode));
    const std::string sql = fmt::format("SELECT o.id, o.hash, o.kind, o.payload {} AND o.kind <> '{}'{} LIMIT 1",
                                        store_->dialect().objects_by_hash, kPackKind, episode ? kInEpisode : "");
    return connection.query(sql, params, [&](const Row& row) {
      held = held_in(row);
      if (!row.null(3)) held->object.payload = std::make_shared<const std::string>(row.bytes(3));
    });
  }));
  if (held && held->object.payload && sha256(*held->object.payload) != hash) {
    return fail_with(kDamaged, "entry {} is damaged: its object {} has been changed; `warrant audit` says more",
                     held->entry, hash.ref());
  }
  return held;
}

Result<std::optional<Ledger::Held>> Ledger::find(const Digest& hash, const std::optional<std::string>& episode) const {
  if (auto held = WARRANT_TRY(find_attachment(hash, episode))) return held;
  for (std::int64_t before = std::numeric_limits<std::int64_t>::max();;) {
    const auto index = WARRANT_TRY(last_marked(*store_, hash, episode, before));
    if (!index) return std::optional<Held>();
    Record record = WARRANT_TRY(read(*index)).value_or(Record());
    for (Object& object : record.objects) {
      if (object.hash == hash) return std::optional(Held{std::move(object), *index});
    }
    before = static_cast<std::int64_t>(*index);
  }
}

Result<std::vector<Ledger::Held>> Ledger::of_kind(std::string_view kind, const std::optional<Digest>& after,
                                                  std::size_t limit, const std::optional<std::string>& episode) const {
  // A pack is no object, and an empty episode would select the entries that have none.
  if (kind == kPackKind || episode == "") return std::vector<Held>();
  if (is_packed_kind(kind)) return packed_of_kind(*this, kind, after, limit, episode);
  Params params{kind, Bytes{after ? after->view() : ""}, static_cast<std::int64_t>(limit)};
  if (episode) params.emplace_back(std::string_view(*episode));
  const std::string sql = fmt::format(
      "SELECT min(o.id), o.hash, o.kind FROM {} o.kind = $1 AND o.hash > $2 GROUP BY o.hash, o.kind ORDER BY o.hash "
      "LIMIT $3",
      episode ? "entries e CROSS JOIN objects o WHERE e.episode = $4 AND o.id >= e.number << 20"
                " AND o.id < (e.number + 1) << 20 AND"
              : "objects o WHERE");
  std::vector<Held> found;
  WARRANT_TRY(store_->borrow([&](Connection& connection) {
    return connection.query(sql, params, [&](const Row& row) { found.push_back(held_in(row)); });
  }));
  return found;
}

}  // namespace warrant::ledger
