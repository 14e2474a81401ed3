// A connection to the embedded store.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/file.h"
#include "base/result.h"
#include "ledger/store/sql.h"

struct sqlite3;
struct sqlite3_stmt;

namespace warrant::ledger {

class SqliteConnection final : public Connection {
 public:
  enum class Mode : std::uint8_t {
    kWrite,
    kRead,
    kFrozen,   // In a folder that cannot be written, where SQLite can make no file of its own.
    kCramped,  // For reading on a full disk, where the index of the write-ahead log has to stay in memory.
  };

  // While `tidy` is false, closing leaves the write-ahead log as it is.
  static Result<std::unique_ptr<SqliteConnection>> open(const Path& file, Mode mode, const std::atomic<bool>& tidy);
  SqliteConnection(Path file, const std::atomic<bool>& tidy) : file_(std::move(file)), tidy_(tidy) {}
  ~SqliteConnection() override;

  Status query(std::string_view sql, const Params& params, const RowVisitor& visit) override;
  Status execute(std::string_view sql, const Params& params) override;
  Status begin(Purpose purpose) override;
  Status commit() override;
  void rollback() override;
  bool usable() override { return true; }

 private:
  Result<sqlite3_stmt*> prepared(std::string_view sql);
  [[nodiscard]] Failure failure(int code) const;

  Path file_;
  const std::atomic<bool>& tidy_;
  sqlite3* db_ = nullptr;
  std::map<std::string, sqlite3_stmt*, std::less<>> statements_;
};

}  // namespace warrant::ledger
