#include "ledger/store/tables.h"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <limits>
#include <span>
#include <utility>

#include "ledger/store/insertion.h"
#include "ledger/store/pack.h"
#include "ledger/store/store.h"

namespace warrant::ledger {
namespace {

Param number_param(std::uint64_t value) {
  return static_cast<std::int64_t>(std::min<std::uint64_t>(value, std::numeric_limits<std::int64_t>::max()));
}
Param time_param(Timestamp time) { return std::int64_t{time.time_since_epoch().count()}; }
Param label_param(std::string_view label) { return label.empty() ? Param() : Param(label); }

Digest digest_in(const Row& row, int column) { return Digest::from_bytes(row.bytes(column)).value_or(Digest()); }

class Conditions {
 public:
  explicit Conditions(const Filter& filter) {
    add("number >=", number_param(filter.from));
    if (filter.before) add("number <", number_param(*filter.before));
    if (filter.since) add("time >=", time_param(*filter.since));
    if (filter.until) add("time <", time_param(*filter.until));
    add_label("episode", filter.episode);
    add_label("reference", filter.reference);
    add_label("tool", filter.tool);
    add_label("status", filter.status);
  }

  std::string sql;
  Params params;

 private:
  void add(std::string_view test, Param param) {
    params.push_back(param);
    sql += fmt::format(" {} {} ${}", params.size() == 1 ? "WHERE" : "AND", test, params.size());
  }

  void add_label(std::string_view column, const std::optional<std::string>& label) {
    if (!label) return;
    if (label->empty()) {
      sql += fmt::format(" AND {} IS NULL AND erased_by IS NULL", column);
    } else {
      add(fmt::format("{} =", column), std::string_view(*label));
    }
  }
};

std::string cell_checksum(const StateCell& cell) {
  const StateRow& row = cell.row;
  const std::string frame =
      fmt::format("{}\n{}\n{}\n{}\n{:d}{:d}\n", cell.space, row.key, row.version, row.entry, cell.content, row.erased);
  return std::string(Sha256().update(frame).update(row.value).finish().view().substr(0, 8));
}

// Puts the objects of an entry in order, from its pack and from the rows that follow that.
class ObjectGatherer {
 public:
  void take(const Row& row, EntryRow& entry) {
    const std::size_t position = static_cast<Index>(row.integer(0)) % (Index{1} << kPositionBits);
    if (entry.objects.empty()) entry.objects.reserve(12);
    if (position == 0 && row.bytes(2) == kPackKind) return open_pack(row, entry);
    hand_over_before(position, entry);
    entry.objects.push_back({std::string(row.bytes(2)), digest_in(row, 1),
                             row.null(3) ? nullptr : std::make_shared<const std::string>(row.bytes(3))});
  }

  void finish(EntryRow& entry) { hand_over_before(kPackedPositions, entry); }

  // A failure that says nothing about the store, such as a lack of memory.
  Status status;

 private:
  void open_pack(const Row& row, EntryRow& entry) {
    auto objects = unpacker_.unpack(row.bytes(1), row.bytes(3));
    next_ = 0;
    packed_.clear();
    if (objects) {
      packed_ = *std::move(objects);
    } else if (objects.error().code == kDamaged) {
      entry.damage = std::move(objects.error().message);
    } else {
      status = fail(std::move(objects.error()));
    }
  }

  void hand_over_before(std::size_t position, EntryRow& entry) {
    for (; next_ < packed_.size() && packed_[next_].position < position; ++next_) {
      if (entry.objects.size() < kPackedPositions) entry.hashed |= 1U << entry.objects.size();
      entry.objects.push_back(std::move(packed_[next_].object));
    }
  }

  Unpacker unpacker_;
  std::vector<PackedObject> packed_;
  std::size_t next_ = 0;
};

// Fills in a run of entries that are next to each other in the log, in ascending or descending order.
Status read_run(Connection& connection, std::span<EntryRow> run, ObjectGatherer& gatherer, const RowFilled& filled) {
  const Index first = std::min(run.front().index, run.back().index);
  const Index last = std::max(run.front().index, run.back().index);
  const auto row_of = [&](Index entry) -> EntryRow& {
    return run[run.front().index == first ? entry - first : last - entry];
  };
  Index filling = first;
  const auto fill_before = [&](Index entry) {
    for (; filling < entry; ++filling) {
      gatherer.finish(row_of(filling));
      if (filled) filled(row_of(filling));
    }
  };
  WARRANT_TRY(connection.query("SELECT id, hash, kind, payload FROM objects WHERE id >= $1 AND id < $2 ORDER BY id",
                               {first_object_id(first), first_object_id(last + 1)}, [&](const Row& row) {
                                 const Index entry = static_cast<Index>(row.integer(0)) >> kPositionBits;
                                 if (entry < filling || entry > last) return;  // Only a damaged page gives such a row.
                                 fill_before(entry);
                                 gatherer.take(row, row_of(entry));
                               }));
  fill_before(last + 1);
  return gatherer.status;
}

}  // namespace

Digest fold_signature(const Digest& so_far, std::string_view signature) {
  return Sha256().update(so_far.view()).update(signature).finish();
}

Labels Labels::of(const Invocation& invocation) {
  return {invocation.time, invocation.episode, invocation.reference, invocation.tool, invocation.status};
}

Result<HeadRow> read_head(Connection& connection, std::string_view store) {
  std::vector<HeadRow> heads;
  std::int64_t format = 0;
  // A later format may have other columns, but keeps this table and its first.
  WARRANT_TRY(connection.query("SELECT * FROM head", {}, [&](const Row& row) {
    format = row.integer(0);
    if (format < 1 || format > kFormatVersion) return;
    heads.push_back(
        {std::string(row.bytes(1)), std::string(row.bytes(2)), std::string(row.bytes(3)), digest_in(row, 4)});
  }));
  WARRANT_TRY(check_format(format, store));
  if (heads.size() != 1)
    return fail_with(kDamaged, "{} is damaged: its checkpoint is missing; restore it from a backup", store);
  return std::move(heads.front());
}

Status write_head(Connection& connection, const HeadRow& head, bool first) {
  return connection.execute(first
                                ? "INSERT INTO head VALUES ($1, $2, $3, $4, $5)"
                                : "UPDATE head SET format = $1, checkpoint = $2, key = $3, peaks = $4, signatures = $5",
                            {kFormatVersion, std::string_view(head.checkpoint), std::string_view(head.key),
                             Bytes{head.peaks}, Bytes{head.signatures.view()}});
}

Result<std::vector<EntryRow>> read_entries(Connection& connection, const Filter& filter) {
  Conditions where(filter);
  where.params.push_back(number_param(filter.limit.value_or(std::numeric_limits<std::uint64_t>::max())));
  const std::string sql = fmt::format(
      "SELECT number, body, hash, tree, signature, erased_by, time, episode, reference, tool, status FROM entries{}"
      " ORDER BY number{} LIMIT ${}",
      where.sql, filter.newest_first ? " DESC" : "", where.params.size());
  std::vector<EntryRow> entries;
  WARRANT_TRY(connection.query(sql, where.params, [&](const Row& row) {
    EntryRow& entry = entries.emplace_back();
    entry.index = static_cast<Index>(row.integer(0));
    entry.body = row.bytes(1);
    entry.hash = digest_in(row, 2);
    entry.tree = row.bytes(3);
    entry.signature = row.bytes(4);
    if (!row.null(5)) entry.erased_by = static_cast<Index>(row.integer(5));
    entry.labels = {Timestamp(std::chrono::milliseconds(row.integer(6))), std::string(row.bytes(7)),
                    std::string(row.bytes(8)), std::string(row.bytes(9)), std::string(row.bytes(10))};
  }));
  return entries;
}

Result<std::uint64_t> count_entries(Connection& connection, const Filter& filter) {
  const Conditions where(filter);
  std::uint64_t count = 0;
  WARRANT_TRY(connection.query("SELECT count(*) FROM entries" + where.sql, where.params,
                               [&](const Row& row) { count = static_cast<std::uint64_t>(row.integer(0)); }));
  return std::min(count, filter.limit.value_or(count));
}

Status read_objects(Connection& connection, std::vector<EntryRow>& entries, const RowFilled& filled) {
  ObjectGatherer gatherer;
  for (std::size_t begin = 0, end = 1; begin < entries.size(); begin = end++) {
    const Index step = entries.front().index < entries.back().index ? Index{1} : ~Index{0};
    while (end < entries.size() && entries[end].index == entries[end - 1].index + step) ++end;
    WARRANT_TRY(read_run(connection, std::span(entries).subspan(begin, end - begin), gatherer, filled));
  }
  return {};
}

Status insert_entries(Connection& connection, std::span<const EntryRow> entries) {
  static const Insertion into_entries("entries", 11);
  static const Insertion into_objects("objects", 4);
  Params entry_rows;
  Params object_rows;
  std::deque<Pack> packs;
  for (const EntryRow& entry : entries) {
    if (entry.damage) return fail_with(kDamaged, "entry {} is damaged: {}", entry.index, *entry.damage);
    const Labels& labels = entry.labels;
    entry_rows.insert(entry_rows.end(),
                      {number_param(entry.index), std::string_view(entry.body), Bytes{entry.hash.view()},
                       Bytes{entry.tree}, entry.signature.empty() ? Param() : Bytes{entry.signature},
                       entry.erased_by ? number_param(*entry.erased_by) : Param(),
                       entry.erased_by ? Param() : time_param(labels.time), label_param(labels.episode),
                       label_param(labels.reference), label_param(labels.tool), label_param(labels.status)});
    const std::int64_t first = first_object_id(entry.index);
    if (is_packed(entry.objects, 0)) {
      const Pack& pack = packs.emplace_back(WARRANT_TRY(make_pack(entry.objects)));
      object_rows.insert(object_rows.end(), {first, Bytes{pack.marks}, kPackKind, Bytes{pack.frame}});
    }
    for (std::size_t position = 0; position < entry.objects.size(); ++position) {
      if (is_packed(entry.objects, position)) continue;
      const Object& object = entry.objects[position];
      object_rows.insert(object_rows.end(),
                         {first + static_cast<std::int64_t>(position), Bytes{object.hash.view()},
                          std::string_view(object.kind), object.payload ? Param(Content{*object.payload}) : Param()});
    }
  }
  WARRANT_TRY(into_entries.run(connection, entry_rows));
  return into_objects.run(connection, object_rows);
}

Result<bool> has_shared(Connection& connection, const Digest& hash) {
  bool found = false;
  WARRANT_TRY(connection.query("SELECT 1 FROM shared WHERE hash = $1", {Bytes{hash.view()}},
                               [&](const Row&) { found = true; }));
  return found;
}

Result<std::shared_ptr<const std::string>> read_shared(Connection& connection, const Digest& hash) {
  std::shared_ptr<const std::string> payload;
  WARRANT_TRY(connection.query("SELECT payload FROM shared WHERE hash = $1", {Bytes{hash.view()}},
                               [&](const Row& row) { payload = std::make_shared<const std::string>(row.bytes(0)); }));
  return payload;
}

Status insert_shared(Connection& connection, const Object& object) {
  return connection.execute("INSERT INTO shared VALUES ($1, $2) ON CONFLICT DO NOTHING",
                            {Bytes{object.hash.view()}, Content{*object.payload}});
}

Result<std::vector<StateCell>> read_cells(Connection& connection, std::string_view where, const Params& params) {
  std::vector<StateCell> cells;
  std::optional<std::size_t> damaged;
  const std::string sql =
      fmt::format("SELECT space, key, version, entry, content, checksum, value FROM state WHERE {}", where);
  WARRANT_TRY(connection.query(sql, params, [&](const Row& row) {
    StateCell cell{.space = std::string(row.bytes(0)),
                   .row = {.key = std::string(row.bytes(1)),
                           .value = std::string(row.bytes(6)),
                           .version = static_cast<std::uint64_t>(row.integer(2)),
                           .entry = static_cast<Index>(row.integer(3)),
                           .erased = row.null(6)},
                   .content = row.integer(4) != 0};
    if (cell_checksum(cell) != row.bytes(5)) damaged = cells.size();
    cells.push_back(std::move(cell));
  }));
  if (damaged) {
    return fail_with(kDamaged, "the stored {} \"{}\" is damaged; restore the state from a backup",
                     cells[*damaged].space, cells[*damaged].row.key);
  }
  return cells;
}

Result<std::optional<StateCell>> read_cell(Connection& connection, std::string_view space, std::string_view key) {
  auto cells = WARRANT_TRY(read_cells(connection, "space = $1 AND key = $2", {space, key}));
  return cells.empty() ? std::nullopt : std::optional(std::move(cells.front()));
}

Result<std::vector<StateCell>> read_cells_at(Connection& connection, std::string_view space,
                                             const std::vector<std::string_view>& keys) {
  std::vector<StateCell> cells;
  for (std::size_t done = 0; done < keys.size();) {
    const std::size_t count = std::min(keys.size() - done, connection.rows_at_once());
    Params params{space};
    std::string where = "space = $1 AND key IN (";
    // The last key is repeated up to a power of two, so that few statements are prepared.
    for (std::size_t i = 0; i < std::bit_ceil(count); ++i) {
      params.emplace_back(keys[done + std::min(i, count - 1)]);
      where.append(i == 0 ? "$" : ", $").append(std::to_string(params.size()));
    }
    for (StateCell& cell : WARRANT_TRY(read_cells(connection, where + ')', params))) cells.push_back(std::move(cell));
    done += count;
  }
  return cells;
}

Status for_each_cell(Connection& connection, const std::function<Status(StateCell&)>& visit) {
  for (std::string space, key;;) {
    const Params after{std::string_view(space), std::string_view(key)};
    auto cells = WARRANT_TRY(read_cells(connection, "(space, key) > ($1, $2) ORDER BY space, key LIMIT 256", after));
    if (cells.empty()) return {};
    space = cells.back().space;
    key = cells.back().row.key;
    for (StateCell& cell : cells) WARRANT_TRY(visit(cell));
  }
}

Status write_cells(Connection& connection, std::span<const StateCell* const> cells) {
  static const Insertion into_state("state", 7,
                                    " ON CONFLICT (space, key) DO UPDATE SET version = excluded.version,"
                                    " entry = excluded.entry, content = excluded.content,"
                                    " checksum = excluded.checksum, value = excluded.value");
  std::deque<std::string> checksums;
  Params rows;
  for (const StateCell* cell : cells) {
    const StateRow& row = cell->row;
    rows.insert(rows.end(),
                {std::string_view(cell->space), std::string_view(row.key), number_param(row.version),
                 number_param(row.entry), std::int64_t{cell->content ? 1 : 0},
                 Bytes{checksums.emplace_back(cell_checksum(*cell))}, row.erased ? Param() : Content{row.value}});
  }
  return into_state.run(connection, rows);
}

Status write_cell(Connection& connection, const StateCell& cell) { return write_cells(connection, std::array{&cell}); }

Status delete_cell(Connection& connection, std::string_view space, std::string_view key) {
  return connection.execute("DELETE FROM state WHERE space = $1 AND key = $2", {space, key});
}

}  // namespace warrant::ledger
