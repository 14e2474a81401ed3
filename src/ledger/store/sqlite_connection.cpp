#include "ledger/store/sqlite_connection.h"

#include <sqlite3.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <system_error>
#include <thread>

#include <fmt/format.h>

#include "base/unicode.h"
#include "ledger/limits.h"

namespace warrant::ledger {
namespace {

class SqliteRow final : public Row {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  [[nodiscard]] bool null(int column) const override { return sqlite3_column_type(statement_, column) == SQLITE_NULL; }
  [[nodiscard]] std::int64_t integer(int column) const override { return sqlite3_column_int64(statement_, column); }
  [[nodiscard]] std::string_view bytes(int column) const override {
    const void* data = sqlite3_column_blob(statement_, column);
    return {static_cast<const char*>(data), static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3_stmt* statement_;
};

struct Binder {
  sqlite3_stmt* statement;
  int position;

  // SQLite would take a null pointer for NULL.
  static const char* start(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

  int operator()(std::monostate /*null*/) const { return sqlite3_bind_null(statement, position); }
  int operator()(std::int64_t value) const { return sqlite3_bind_int64(statement, position, value); }
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, position, start(text), text.size(), nullptr, SQLITE_UTF8);
  }
  int operator()(Bytes bytes) const {
    return sqlite3_bind_blob64(statement, position, start(bytes.data), bytes.data.size(), nullptr);
  }
  int operator()(Content content) const {
    const bool text = content.data.find('\0') == std::string_view::npos && is_valid_utf8(content.data);
    return text ? (*this)(content.data) : (*this)(Bytes{content.data});
  }
};

// SQLite's own handler backs off to 100 ms, and would never catch the short gap between the
// commits of a busy daemon.
int wait_for_writer(void* /*context*/, int attempts) {
  constexpr std::chrono::microseconds kPause(250);
  std::this_thread::sleep_for(kPause);
  return kPause * attempts < std::chrono::seconds(kStoreWait.value) ? 1 : 0;
}

std::string file_uri(const Path& file) {
  std::string uri = "file:";
  for (const unsigned char byte : file.string()) {
    uri += std::isalnum(byte) != 0 ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02x}", byte);
  }
  return uri;
}

}  // namespace

Result<std::unique_ptr<SqliteConnection>> SqliteConnection::open(const Path& file, Mode mode,
                                                                 const std::atomic<bool>& tidy) {
  // SQLite counts its memory under one mutex for the whole process, unless told not to in time.
  [[maybe_unused]] static const int uncounted = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

  auto connection = std::make_unique<SqliteConnection>(file, tidy);
  std::string uri = file_uri(file);
  std::error_code ignored;
  if (mode == Mode::kFrozen && !std::filesystem::exists(file.string() + "-wal", ignored)) {
    uri += "?immutable=1";
  }
  if (mode == Mode::kCramped) uri += "?readonly_shm=1";
  const bool read_only = mode == Mode::kFrozen || mode == Mode::kCramped;
  const int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | (read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
  if (const int code = sqlite3_open_v2(uri.c_str(), &connection->db_, flags, nullptr); code != SQLITE_OK) {
    return connection->failure(code);
  }
  sqlite3_busy_handler(connection->db_, wait_for_writer, nullptr);
  const std::string settings = fmt::format(
      "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF;"
      "PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 33554432;"
      "PRAGMA query_only = {:d}",
      mode != Mode::kWrite);
  if (const int code = sqlite3_exec(connection->db_, settings.c_str(), nullptr, nullptr, nullptr); code != SQLITE_OK) {
    if (mode == Mode::kRead && sqlite3_extended_errcode(connection->db_) == SQLITE_IOERR_SHMSIZE) {
      connection.reset();
      return open(file, Mode::kCramped, tidy);
    }
    return connection->failure(code);
  }
  return connection;
}

SqliteConnection::~SqliteConnection() {
  for (const auto& [sql, statement] : statements_) {
    sqlite3_finalize(statement);
  }
  if (db_ != nullptr && !tidy_) {
    sqlite3_db_config(db_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  }
  sqlite3_close(db_);
}

Failure SqliteConnection::failure(int code) const {
  const std::string file = file_.string();
  switch (code & 0xff) {
    case SQLITE_FULL:
      return fail("the disk that holds {} is full; free some space and try again", file);
    case SQLITE_BUSY:
      return fail("another process has kept {} locked for {} seconds; try again", file, kStoreWait.value);
    case SQLITE_READONLY:
      return fail("{} is read-only", file);
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return fail_with(kDamaged, "{} is damaged ({}); restore it from a backup", file, sqlite3_errmsg(db_));
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      if (const int number = sqlite3_system_errno(db_); number != 0) {
        return fail("cannot use {}: {}", file, std::generic_category().message(number));
      }
      [[fallthrough]];
    default:
      return fail("cannot use {}: {}", file, sqlite3_errmsg(db_));
  }
}

Result<sqlite3_stmt*> SqliteConnection::prepared(std::string_view sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) {
    return found->second;
  }
  std::string text(sql);
  std::ranges::replace(text, '$', '?');
  sqlite3_stmt* statement = nullptr;
  if (const int code = sqlite3_prepare_v3(db_, text.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr);
      code != SQLITE_OK) {
    return failure(code);
  }
  statements_.emplace(sql, statement);
  return statement;
}

Status SqliteConnection::query(std::string_view sql, const Params& params, const RowVisitor& visit) {
  sqlite3_stmt* const statement = WARRANT_TRY(prepared(sql));
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> running(statement, sqlite3_reset);
  int position = 0;
  for (const Param& param : params) {
    if (const int code = std::visit(Binder{statement, ++position}, param); code != SQLITE_OK) {
      return failure(code);
    }
  }
  const SqliteRow row(statement);
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    visit(row);
  }
  if (code != SQLITE_DONE) {
    return failure(code);
  }
  return {};
}

Status SqliteConnection::execute(std::string_view sql, const Params& params) {
  return query(sql, params, [](const Row&) {});
}

Status SqliteConnection::begin(Purpose purpose) {
  return execute(purpose == Purpose::kRead ? "BEGIN" : "BEGIN IMMEDIATE", {});
}

Status SqliteConnection::commit() { return execute("COMMIT", {}); }

void SqliteConnection::rollback() {
  if (sqlite3_get_autocommit(db_) == 0) {
    sqlite3_exec(db_, "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

}  // namespace warrant::ledger
