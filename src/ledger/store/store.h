// What a database must offer to hold a ledger: connections, named locks and a little upkeep.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "base/file.h"
#include "base/result.h"
#include "ledger/location.h"
#include "ledger/store/lock.h"
#include "ledger/store/sql.h"

namespace warrant::ledger {

inline constexpr std::int64_t kFormatVersion = 3;

// Refuses a store that a later release has written.
Status check_format(std::int64_t version, std::string_view store);

// The places where the two databases need different SQL.
struct Dialect {
  std::vector<std::string_view> schema;
  std::string_view has_schema;  // Gives a row if the schema exists.
  // FROM and WHERE for the objects `o` with hash $1 whose ids lie between $2 and $3.
  std::string_view objects_by_hash;
  std::string_view has_mark;  // Whether `o.hash` holds the bytes $1.
};

class Store {
 public:
  Store() = default;
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  virtual Result<std::unique_ptr<Connection>> connect() = 0;
  [[nodiscard]] virtual const Dialect& dialect() const = 0;
  // For messages. Holds no password.
  [[nodiscard]] virtual std::string name() const = 0;

  // Tells the store that what it holds is a sound ledger, so that it may tidy its files.
  virtual void accept() {}
  // Says that another process will soon open the store, so that closing need not leave its files tidy.
  virtual void expect_reopening() {}
  // What opening found that is not damage, such as a torn last write.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
  // The database's own check of its pages and indexes. Returns what is wrong.
  virtual Result<std::vector<std::string>> check_pages() = 0;
  // Removes the remains of deleted rows from the database's files.
  virtual Status scrub() = 0;

  // Lends a pooled connection. `use` must not borrow another.
  Status borrow(const std::function<Status(Connection&)>& use);
  // The same, inside a read transaction.
  Status snapshot(const std::function<Status(Connection&)>& use);
  // The same, inside a write transaction that is rolled back unless `use` commits it.
  Status write(const std::function<Status(Connection&)>& use);

  // The lock is not held if `patience` ran out first.
  Result<Lock> lock(const std::string& name, std::chrono::milliseconds patience);

  // Held from before a call reads anything until its entry is committed, so that an erasure can wait for it. Null if
  // the store is away. Calls that begin at about the same time share one.
  [[nodiscard]] std::shared_ptr<const Lock> mark_under_way();
  // Returns false if some of the calls that are under way now, in any process, outlast `patience`.
  Result<bool> await_calls_under_way(std::chrono::milliseconds patience);

 protected:
  // Locks between processes. One thread at a time asks for a given key.
  virtual Result<bool> try_lock(std::int64_t key) = 0;
  virtual void unlock(std::int64_t key) = 0;
  // The keys from `first` to `last` that any process holds.
  virtual Result<std::set<std::int64_t>> held_keys(std::int64_t first, std::int64_t last) = 0;

  // For a destructor that needs the connections gone before its own members are.
  void close_connections() { idle_.clear(); }

 private:
  struct NamedLock {
    std::thread::id owner;
    std::size_t users = 0;  // The owner and those who wait.
    std::condition_variable released;
  };

  Result<std::unique_ptr<Connection>> take_connection();
  void return_connection(std::unique_ptr<Connection> connection);
  void release_here(const std::string& name);

  std::mutex pool_mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::size_t lent_ = 0;

  std::mutex locks_mutex_;
  std::map<std::string, NamedLock> locks_;

  std::mutex mark_mutex_;
  std::weak_ptr<const Lock> mark_;
  std::chrono::steady_clock::time_point mark_taken_;
};

inline constexpr std::string_view kSqliteFile = "record.db";

Status make_private_folder(const Path& folder);
Result<std::unique_ptr<Store>> open_store(const Location& location, Access access);
// An empty store beside a signing key has lost its record, and must not quietly start a new one.
Status check_never_used(const Location& location, std::string_view store);
[[nodiscard]] Failure no_record(const Location& location, std::string_view store);

Result<std::unique_ptr<Store>> open_sqlite(const Path& folder, Access access);
Result<std::unique_ptr<Store>> open_postgresql(const std::string& url);

// Whether `text` is meant as the address of a PostgreSQL database.
[[nodiscard]] bool is_postgresql_url(std::string_view text);

}  // namespace warrant::ledger
