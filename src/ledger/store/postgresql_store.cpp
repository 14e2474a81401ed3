// The shared store: a PostgreSQL database that any number of daemons write to.
#include <set>
#include <utility>

#include "ledger/store/postgresql_connection.h"
#include "ledger/store/store.h"

namespace warrant::ledger {
namespace {

const Dialect& postgresql_dialect() {
  static const Dialect dialect{
      // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long statements continue on the next line.
      .schema = {"CREATE TABLE head (format bigint NOT NULL, checkpoint text NOT NULL, key text NOT NULL,"
                 " peaks bytea NOT NULL, signatures bytea NOT NULL)",
                 "CREATE TABLE entries (number bigint PRIMARY KEY, body text NOT NULL, hash bytea NOT NULL,"
                 " tree bytea NOT NULL, signature bytea, erased_by bigint, time bigint, episode text, reference text,"
                 " tool text, status text)",
                 "CREATE INDEX entries_by_episode ON entries (episode, number) WHERE episode IS NOT NULL",
                 "CREATE INDEX entries_by_reference ON entries (reference, number) WHERE reference IS NOT NULL",
                 "CREATE TABLE objects (id bigint PRIMARY KEY, hash bytea NOT NULL, kind text NOT NULL, payload bytea)",
                 "CREATE INDEX objects_by_hash ON objects (hash)",
                 "CREATE TABLE shared (hash bytea PRIMARY KEY, payload bytea NOT NULL)",
                 "CREATE TABLE state (space text COLLATE \"C\", key text COLLATE \"C\", version bigint NOT NULL,"
                 " entry bigint NOT NULL, content bigint NOT NULL, checksum bytea NOT NULL, value bytea,"
                 " PRIMARY KEY (space, key))"},
      .has_schema = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'head'",
      .objects_by_hash = "FROM objects o WHERE o.hash = $1 AND o.id >= $2 AND o.id < $3",
      .has_mark = "position($1::bytea in o.hash) > 0"};
  return dialect;
}

class PostgresqlStore final : public Store {
 public:
  explicit PostgresqlStore(ServerAddress address) : address_(std::move(address)) {}
  ~PostgresqlStore() override { close_connections(); }

  Result<std::unique_ptr<Connection>> connect() override { return WARRANT_TRY(PostgresqlConnection::open(address_)); }
  [[nodiscard]] const Dialect& dialect() const override { return postgresql_dialect(); }
  [[nodiscard]] std::string name() const override { return address_.name; }

  // The server's pages are its administrator's to check, with data checksums and pg_amcheck.
  Result<std::vector<std::string>> check_pages() override { return std::vector<std::string>(); }

  Status scrub() override {
    return borrow([](Connection& connection) -> Status {
      WARRANT_TRY(connection.query("VACUUM FULL entries, objects, shared, state", {}, [](const Row&) {}));
      // The planner's statistics hold samples of the rows.
      return connection.query("ANALYZE entries, objects, shared, state", {}, [](const Row&) {});
    });
  }

 private:
  Result<bool> advisory(std::string_view sql, std::int64_t key) {
    bool done = false;
    WARRANT_TRY(session_->query(sql, {key}, [&](const Row& row) { done = row.integer(0) != 0; }));
    return done;
  }

  Result<bool> try_lock(std::int64_t key) override {
    constexpr std::string_view kTry = "SELECT pg_try_advisory_lock($1)";
    const std::lock_guard guard(session_mutex_);
    if (!session_ || !session_->usable()) {
      session_ = WARRANT_TRY(connect());
      // A restart of the server has dropped the locks of the calls that are still running.
      for (const std::int64_t held : held_) WARRANT_TRY(advisory(kTry, held));
    }
    const bool taken = WARRANT_TRY(advisory(kTry, key));
    if (taken) held_.insert(key);
    return taken;
  }

  void unlock(std::int64_t key) override {
    const std::lock_guard guard(session_mutex_);
    held_.erase(key);
    if (session_ && !advisory("SELECT pg_advisory_unlock($1)", key)) session_.reset();
  }

  Result<std::set<std::int64_t>> held_keys(std::int64_t first, std::int64_t last) override {
    std::set<std::int64_t> held;
    WARRANT_TRY(borrow([&](Connection& connection) {
      return connection.query(
          "SELECT key FROM (SELECT (classid::bigint << 32) | objid::bigint AS key FROM pg_locks"
          " WHERE locktype = 'advisory' AND objsubid = 1"
          " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())) AS locks"
          " WHERE key >= $1 AND key <= $2",
          {first, last}, [&](const Row& row) { held.insert(row.integer(0)); });
    }));
    return held;
  }

  ServerAddress address_;
  std::mutex session_mutex_;
  std::unique_ptr<Connection> session_;  // Holds the named locks of this process.
  std::set<std::int64_t> held_;
};

}  // namespace

Result<std::unique_ptr<Store>> open_postgresql(const std::string& url) {
  return std::make_unique<PostgresqlStore>(WARRANT_TRY(ServerAddress::parse(url)));
}

}  // namespace warrant::ledger
