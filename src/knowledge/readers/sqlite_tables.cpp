#include <sqlite3.h>

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/limits.h"
#include "knowledge/readers/readers.h"

namespace warrant::knowledge {
namespace {

using SqliteFile = std::unique_ptr<sqlite3, decltype(&sqlite3_close)>;

Failure sqlite_failure(sqlite3* database) { return fail("{}", sqlite3_errmsg(database)); }

Result<SqliteFile> open_sqlite(const char* path, int flags) {
  constexpr int kWaitForWriterMs = 5000;
  sqlite3* opened = nullptr;
  const int outcome = sqlite3_open_v2(path, &opened, flags, nullptr);
  SqliteFile database(opened, sqlite3_close);
  if (outcome != SQLITE_OK) return sqlite_failure(opened);
  sqlite3_busy_timeout(opened, kWaitForWriterMs);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, static_cast<int>(kStatementSize.value));
  return database;
}

Status each_sqlite_row(sqlite3* database, const std::string& sql, const auto& visit) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(database, sql.c_str(), -1, &prepared, nullptr) != SQLITE_OK) return sqlite_failure(database);
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(prepared, sqlite3_finalize);
  int outcome = sqlite3_step(prepared);
  for (; outcome == SQLITE_ROW; outcome = sqlite3_step(prepared)) WARRANT_TRY(visit(prepared));
  if (outcome != SQLITE_DONE) return sqlite_failure(database);
  return {};
}

std::string sqlite_text(sqlite3_stmt* row, int column) {
  const auto* const text = reinterpret_cast<const char*>(sqlite3_column_text(row, column));
  return text == nullptr ? "" : repair_utf8({text, static_cast<std::size_t>(sqlite3_column_bytes(row, column))});
}

std::string sqlite_name(std::string_view name) { return '"' + replace_all(name, "\"", "\"\"") + '"'; }

void add_sqlite_cell(Row& row, sqlite3_stmt* values, int column) {
  const int type = sqlite3_column_type(values, column);
  if (type == SQLITE_BLOB || type == SQLITE_NULL) return;
  const char* const declared = sqlite3_column_decltype(values, column);
  std::string text = sqlite_text(values, column);
  if (declared != nullptr && to_lower(declared).starts_with("bool") && (text == "0" || text == "1")) {
    text = text == "1" ? "yes" : "no";
  }
  row.add(static_cast<std::uint32_t>(column), text, type != SQLITE_TEXT);
}

constexpr int kStepsPerCall = 10'000;
constexpr std::uint64_t kStepsPerByte = 4;  // More than a plain table takes.

// Interrupts the query once the steps are spent.
int spend_steps(void* counter) {
  std::uint64_t& left = *static_cast<std::uint64_t*>(counter);
  left -= std::min<std::uint64_t>(left, kStepsPerCall);
  return left == 0 ? 1 : 0;
}

// A row's line is its place in the table.
Result<Grid> read_sqlite_table(sqlite3* database, const std::string& name) {
  Grid grid{.part = name, .rows = {Row{}}, .header_first = true, .is_stored = true};
  std::size_t cells = 0;
  WARRANT_TRY(
      each_sqlite_row(database, "SELECT * FROM " + sqlite_name(name) + " NOT INDEXED", [&](sqlite3_stmt* values) {
        Row row{.line = static_cast<std::uint32_t>(cells / static_cast<std::size_t>(sqlite3_column_count(values))) + 1};
        for (int column = 0; column < sqlite3_column_count(values); ++column, ++cells) {
          if (row.line == 1) grid.rows[0].add(static_cast<std::uint32_t>(column), sqlite3_column_name(values, column));
          add_sqlite_cell(row, values, column);
        }
        if (!row.cells.empty()) grid.rows.push_back(std::move(row));
        return kCellCount.check(cells);
      }));
  WARRANT_TRY(each_sqlite_row(database, "PRAGMA foreign_key_list(" + sqlite_name(name) + ")", [&](sqlite3_stmt* key) {
    constexpr int kTargetTable = 2;
    constexpr int kOwnColumn = 3;
    for (const Cell& header : grid.rows[0].cells) {
      if (header.text == sqlite_text(key, kOwnColumn))
        grid.foreign_keys[header.column] = sqlite_text(key, kTargetTable);
    }
    return Status();
  }));
  return grid;
}

Status read_chosen_tables(sqlite3* database, std::uint64_t size, Sink& sink) {
  // A view is a program, which might never end, so it runs only when it is asked for by name.
  const std::string& wanted = sink.file().options.table;
  const std::string kinds = wanted.empty() ? "'table'" : "'table', 'view'";
  std::vector<std::string> names;
  WARRANT_TRY(each_sqlite_row(database,
                              "SELECT name FROM pragma_table_list WHERE type IN (" + kinds +
                                  ") AND substr(name, 1, 7) != 'sqlite_' ORDER BY name",
                              [&](sqlite3_stmt* row) {
                                names.push_back(sqlite_text(row, 0));
                                return Status();
                              }));
  for (const std::string& name : WARRANT_TRY(chosen_tables(names, sink.file().options))) {
    std::uint64_t steps_left = kDatabaseSteps.value + kStepsPerByte * size;
    sqlite3_progress_handler(database, kStepsPerCall, spend_steps, &steps_left);
    Result<Grid> grid = read_sqlite_table(database, name);
    sqlite3_progress_handler(database, 0, nullptr, nullptr);
    if (!grid) return steps_left == 0 ? kDatabaseSteps.refuse() : fail(grid.error());
    if (grid->rows.size() > 1) sink.add_table(std::move(*grid));
  }
  return {};
}

}  // namespace

Result<std::string> snapshot_sqlite(const Path& path) {
  const SqliteFile database = WARRANT_TRY(open_sqlite(path.c_str(), SQLITE_OPEN_READONLY));
  const auto check_size = [](sqlite3_stmt* size) {
    return kDocumentSize.check(static_cast<std::uint64_t>(sqlite3_column_int64(size, 0)));
  };
  WARRANT_TRY(each_sqlite_row(database.get(), "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
                              check_size));
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, decltype(&sqlite3_free)> image(
      sqlite3_serialize(database.get(), "main", &size, 0), sqlite3_free);
  if (!image) return size == 0 ? Result<std::string>("") : sqlite_failure(database.get());
  return std::string(image.get(), image.get() + size);
}

Status read_sqlite(std::string image, Sink& sink) {
  // An image in memory can have no write-ahead log, so its header must not ask for one.
  constexpr std::size_t kJournalVersions = 18;
  if (image.size() > kJournalVersions + 2) image.replace(kJournalVersions, 2, "\1\1");
  const SqliteFile database = WARRANT_TRY(open_sqlite(":memory:", SQLITE_OPEN_READWRITE));
  const auto size = static_cast<sqlite3_int64>(image.size());
  if (sqlite3_deserialize(database.get(), "main", reinterpret_cast<unsigned char*>(image.data()), size, size,
                          SQLITE_DESERIALIZE_READONLY) != SQLITE_OK) {
    return sqlite_failure(database.get());
  }
  return read_chosen_tables(database.get(), image.size(), sink);
}

Status read_sqlite_file(const Path& path, Sink& sink) {
  // A copy keeps writers waiting for less time than reading does, unless most of it would be copied in vain.
  if (sink.file().options.table.empty()) return read_sqlite(WARRANT_TRY(snapshot_sqlite(path)), sink);
  const SqliteFile database = WARRANT_TRY(open_sqlite(path.c_str(), SQLITE_OPEN_READONLY));
  if (sqlite3_exec(database.get(), "BEGIN", nullptr, nullptr, nullptr) != SQLITE_OK)
    return sqlite_failure(database.get());
  return read_chosen_tables(database.get(), sink.file().size, sink);
}

}  // namespace warrant::knowledge
