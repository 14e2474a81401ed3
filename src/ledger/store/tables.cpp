#include "ledger/store/tables.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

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

// Fills in a run of entries that are next to each other in the log, in ascending or descending order.
Status read_run(Connection& connection, std::span<EntryRow> run, const RowFilled& filled) {
  const Index first = std::min(run.front().index, run.back().index);
  const Index last = std::max(run.front().index, run.back().index);
  const auto row_of = [&](Index entry) -> EntryRow& {
    return run[run.front().index == first ? entry - first : last - entry];
  };
  Index filling = first;
  const auto fill_before = [&](Index entry) {
    for (; filling < entry; ++filling) {
      if (filled) filled(row_of(filling));
    }
  };
  WARRANT_TRY(connection.query("SELECT id, hash, kind, payload FROM objects WHERE id >= $1 AND id < $2 ORDER BY id",
                               {first_object_id(first), first_object_id(last + 1)}, [&](const Row& row) {
                                 const Index entry = static_cast<Index>(row.integer(0)) >> kPositionBits;
                                 if (entry < filling || entry > last) return;  // Only a damaged page gives such a row.
                                 fill_before(entry);
                                 auto& objects = row_of(entry).objects;
                                 if (objects.empty()) objects.reserve(8);
                                 objects.push_back(
                                     {std::string(row.bytes(2)), digest_in(row, 1),
                                      row.null(3) ? nullptr : std::make_shared<const std::string>(row.bytes(3))});
                               }));
  fill_before(last + 1);
  return {};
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
  for (std::size_t begin = 0, end = 1; begin < entries.size(); begin = end++) {
    const Index step = entries.front().index < entries.back().index ? Index{1} : ~Index{0};
    while (end < entries.size() && entries[end].index == entries[end - 1].index + step) ++end;
    WARRANT_TRY(read_run(connection, std::span(entries).subspan(begin, end - begin), filled));
  }
  return {};
}

Status insert_entry(Connection& connection, const EntryRow& entry) {
  const Labels& labels = entry.labels;
  WARRANT_TRY(
      connection.execute("INSERT INTO entries VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
                         {number_param(entry.index), std::string_view(entry.body), Bytes{entry.hash.view()},
                          Bytes{entry.tree}, entry.signature.empty() ? Param() : Bytes{entry.signature},
                          entry.erased_by ? number_param(*entry.erased_by) : Param(),
                          entry.erased_by ? Param() : time_param(labels.time), label_param(labels.episode),
                          label_param(labels.reference), label_param(labels.tool), label_param(labels.status)}));
  std::int64_t id = first_object_id(entry.index);
  for (const Object& object : entry.objects) {
    WARRANT_TRY(connection.execute("INSERT INTO objects VALUES ($1, $2, $3, $4)",
                                   {id++, Bytes{object.hash.view()}, std::string_view(object.kind),
                                    object.payload ? Param(Content{*object.payload}) : Param()}));
  }
  return {};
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

Status write_cell(Connection& connection, const StateCell& cell) {
  const StateRow& row = cell.row;
  const std::string checksum = cell_checksum(cell);
  return connection.execute(
      "INSERT INTO state VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (space, key) DO UPDATE"
      " SET version = $3, entry = $4, content = $5, checksum = $6, value = $7",
      {std::string_view(cell.space), std::string_view(row.key), number_param(row.version), number_param(row.entry),
       std::int64_t{cell.content ? 1 : 0}, Bytes{checksum}, row.erased ? Param() : Content{row.value}});
}

Status delete_cell(Connection& connection, std::string_view space, std::string_view key) {
  return connection.execute("DELETE FROM state WHERE space = $1 AND key = $2", {space, key});
}

}  // namespace warrant::ledger
