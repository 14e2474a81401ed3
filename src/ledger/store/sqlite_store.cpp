// The embedded store: one SQLite file in the state folder, which several processes may share.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "ledger/limits.h"
#include "ledger/store/sqlite_connection.h"
#include "ledger/store/store.h"
#include "ledger/store/wal.h"

namespace warrant::ledger {
namespace {

// Folding the write-ahead log into the database, and starting another, takes four syncs. Up to this size it costs less
// to have the next process read it.
constexpr std::uintmax_t kLogWorthLeaving = 512 * kKiB;

// An index over all hashes would dirty one more page for each object of each commit. This one is
// cut into runs of 64 entries, so a commit touches a page or two, and a look-up probes each run.
const Dialect& sqlite_dialect() {
  static const Dialect dialect{
      // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long statements continue on the next line.
      .schema = {"CREATE TABLE head (format INTEGER NOT NULL, checkpoint TEXT NOT NULL,"
                 " key TEXT NOT NULL, peaks BLOB NOT NULL, signatures BLOB NOT NULL)",
                 "CREATE TABLE entries (number INTEGER PRIMARY KEY, body TEXT NOT NULL,"
                 " hash BLOB NOT NULL, tree BLOB NOT NULL, signature BLOB, erased_by INTEGER,"
                 " time INTEGER, episode TEXT, reference TEXT, tool TEXT, status TEXT)",
                 "CREATE INDEX entries_by_episode ON entries (episode) WHERE episode IS NOT NULL",
                 "CREATE INDEX entries_by_reference ON entries (reference) WHERE reference IS NOT NULL",
                 "CREATE TABLE objects (id INTEGER PRIMARY KEY, hash BLOB NOT NULL, kind TEXT NOT NULL,"
                 " payload BLOB)",
                 "CREATE INDEX objects_by_hash ON objects (id >> 26, substr(hash, 1, 4))",
                 "CREATE TABLE shared (hash BLOB PRIMARY KEY, payload BLOB NOT NULL)",
                 "CREATE TABLE state (space TEXT NOT NULL, key TEXT NOT NULL, version INTEGER NOT NULL,"
                 " entry INTEGER NOT NULL, content INTEGER NOT NULL, checksum BLOB NOT NULL, value BLOB,"
                 " PRIMARY KEY (space, key)) WITHOUT ROWID",
                 "PRAGMA user_version = 3"},
      .has_schema = "SELECT 1 FROM sqlite_master LIMIT 1",
      .objects_by_hash =
          "FROM (WITH RECURSIVE runs(run) AS (SELECT $3 >> 26 UNION ALL SELECT run - 1 FROM runs"
          " WHERE run > $2 >> 26) SELECT run FROM runs) CROSS JOIN objects o"
          " INDEXED BY objects_by_hash WHERE o.id >> 26 = run"
          " AND substr(o.hash, 1, 4) = substr($1, 1, 4) AND o.hash = $1",
      .has_mark = "instr(o.hash, $1) > 0"};
  return dialect;
}

// The owner's bits count even for root, who could write regardless.
bool may_write(const Path& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) != 0 || ((status.st_mode & S_IWUSR) != 0 && ::access(path.c_str(), W_OK) == 0);
}

class SqliteStore final : public Store {
 public:
  SqliteStore(const Path& folder, Access access) : folder_(folder), file_(folder / kSqliteFile), access_(access) {}

  ~SqliteStore() override {
    std::error_code error;
    if (reopening_ && std::filesystem::file_size(file_.string() + "-wal", error) < kLogWorthLeaving) tidy_ = false;
    close_connections();
  }

  Status open() {
    const bool writable = may_write(folder_) && may_write(file_);
    if (access_ != Access::kRead && !writable) {
      return fail("the state folder {} is read-only; make it writable or choose another", folder_.string());
    }
    if (access_ == Access::kRead) {
      mode_ = writable ? SqliteConnection::Mode::kRead : SqliteConnection::Mode::kFrozen;
    }
    // Every user of the store holds a shared lock on the folder. The first one in is alone for a
    // moment, and looks at the files before SQLite recovers them.
    presence_ = FileDescriptor(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!presence_) {
      return system_failure(folder_);
    }
    // Simply waiting for the shared lock would slip in behind someone who has just found damage.
    for (;;) {
      if (::flock(presence_.get(), LOCK_EX | LOCK_NB) == 0) WARRANT_TRY(prepare_alone());
      if (::flock(presence_.get(), LOCK_SH | LOCK_NB) == 0) return {};
      if (errno != EWOULDBLOCK) return system_failure(folder_);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  Result<std::unique_ptr<Connection>> connect() override {
    return WARRANT_TRY(SqliteConnection::open(file_, mode_, tidy_));
  }

  [[nodiscard]] const Dialect& dialect() const override { return sqlite_dialect(); }
  [[nodiscard]] std::string name() const override { return file_.string(); }
  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }
  void accept() override { tidy_ = tidy_ || access_ != Access::kRead; }
  void expect_reopening() override { reopening_ = true; }

  // An audit reads every row of `objects` itself, and a look-up by hash compares the row that the index leads to. So
  // that index has only its pages walked; matching each of its cells to a row would double the time of an audit.
  Result<std::vector<std::string>> check_pages() override {
    std::vector<std::string> faults;
    const auto collect = [&](const Row& row) {
      if (row.bytes(0) != "ok") faults.emplace_back(row.bytes(0));
    };
    WARRANT_TRY(borrow([&](Connection& connection) -> Status {
      for (const char* table : {"sqlite_master", "head", "entries", "shared", "state"}) {
        WARRANT_TRY(connection.query(fmt::format("PRAGMA integrity_check({})", table), {}, collect));
      }
      return connection.query("SELECT count(*) FROM objects INDEXED BY objects_by_hash", {}, [](const Row&) {});
    }));
    return faults;
  }

  // Zeroing deleted rows is not enough: moving rows between pages leaves copies in the gaps, and
  // the write-ahead log holds whole old pages.
  Status scrub() override {
    return borrow([&](Connection& connection) -> Status {
      WARRANT_TRY(connection.execute("VACUUM", {}));
      const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(kStoreWait.value);
      for (;;) {
        bool busy = false;
        WARRANT_TRY(connection.query("PRAGMA wal_checkpoint(TRUNCATE)", {},
                                     [&](const Row& row) { busy = row.integer(0) != 0; }));
        if (!busy) {
          return {};
        }
        if (std::chrono::steady_clock::now() > deadline) {
          return fail("another process keeps reading {}", file_.string());
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      }
    });
  }

 private:
  static Failure system_failure(const Path& path) { return fail_errno("cannot use " + path.string()); }

  Status prepare_alone() {
    const Path wal = file_.string() + "-wal";
    std::error_code missing;
    const bool has_wal = std::filesystem::file_size(wal, missing) > 0 && !missing;
    tidy_ = !has_wal;
    notes_.clear();
    if (std::filesystem::file_size(file_, missing) == 0 || missing) {
      // SQLite would delete a write-ahead log whose database is empty.
      if (has_wal) {
        return fail_with(kDamaged, "{} is damaged: it is missing or empty, though its write-ahead log is not",
                         file_.string());
      }
      return access_ == Access::kCreate ? create_file() : Status();
    }
    WARRANT_TRY(check_file_header());
    const WalState state = inspect_wal(wal);
    if (state.kind == WalState::Kind::kBroken) {
      return fail_with(kDamaged,
                       "{} is damaged at byte {}, and acknowledged entries follow the damage, so this is not a "
                       "torn last write; nothing was changed; restore the state from a backup",
                       wal.string(), state.offset);
    }
    if (state.kind == WalState::Kind::kTorn) {
      notes_.push_back(
          fmt::format("the last write to {} is torn at byte {}, as after a crash, and is left out; what "
                      "came before it is whole",
                      wal.string(), state.offset));
    }
    return {};
  }

  // Closing a file drops every lock that this process has on it, so this is done only when alone.
  Status check_file_header() const {
    constexpr std::size_t kUserVersionAt = 60;
    std::string header(kUserVersionAt + 4, '\0');
    std::ifstream in(file_, std::ios::binary);
    if (!in) {
      return system_failure(file_);
    }
    in.read(header.data(), static_cast<std::streamsize>(header.size()));
    if (!header.starts_with("SQLite format 3")) {
      return fail_with(kDamaged, "{} is damaged: it is not a SQLite database; restore it from a backup",
                       file_.string());
    }
    std::int64_t version = 0;
    for (const unsigned char byte : header.substr(kUserVersionAt)) {
      version = (version * 256) + byte;
    }
    return check_format(version, name());
  }

  // SQLite gives its other files the mode of this one.
  Status create_file() {
    if (!FileDescriptor(::open(file_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600))) {
      return system_failure(file_);
    }
    const auto connection = WARRANT_TRY(connect());
    WARRANT_TRY(connection->execute("PRAGMA page_size = 4096", {}));
    return connection->execute("PRAGMA journal_mode = WAL", {});
  }

  // Each name is one byte of a file that stays empty.
  Result<bool> set_lock(std::int64_t key, short type) {
    const std::lock_guard guard(lock_file_mutex_);
    const Path path = folder_ / "locks";
    if (!lock_file_) {
      lock_file_ = FileDescriptor(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
      if (!lock_file_) {
        return system_failure(path);
      }
    }
    struct flock range{};
    range.l_type = type;
    range.l_start = key;
    range.l_len = 1;
    if (::fcntl(lock_file_.get(), F_OFD_SETLK, &range) == 0) {
      return true;
    }
    if (errno == EAGAIN || errno == EACCES) return false;
    return system_failure(path);
  }

  Result<bool> try_lock(std::int64_t key) override { return set_lock(key, F_WRLCK); }
  void unlock(std::int64_t key) override { std::ignore = set_lock(key, F_UNLCK); }

  // Asks through a descriptor of its own, to which this process's locks are as foreign as any. The kernel names one
  // lock in a range, so the rest of the range is asked about again.
  Result<std::set<std::int64_t>> held_keys(std::int64_t first, std::int64_t last) override {
    const Path path = folder_ / "locks";
    const FileDescriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    std::set<std::int64_t> held;
    for (std::vector ranges{std::pair(first, last)}; !ranges.empty();) {
      const auto [low, high] = ranges.back();
      ranges.pop_back();
      struct flock range{};
      range.l_type = F_WRLCK;
      range.l_start = low;
      range.l_len = high - low + 1;
      if (!file || ::fcntl(file.get(), F_OFD_GETLK, &range) != 0) return system_failure(path);
      if (range.l_type == F_UNLCK) continue;
      const std::int64_t key = std::max<std::int64_t>(range.l_start, low);
      held.insert(key);
      if (key > low) ranges.emplace_back(low, key - 1);
      if (key < high) ranges.emplace_back(key + 1, high);
    }
    return held;
  }

  Path folder_;
  Path file_;
  Access access_;
  SqliteConnection::Mode mode_ = SqliteConnection::Mode::kWrite;
  std::atomic<bool> tidy_ = true;
  bool reopening_ = false;
  std::vector<std::string> notes_;
  FileDescriptor presence_;
  std::mutex lock_file_mutex_;
  FileDescriptor lock_file_;
};

}  // namespace

Result<std::unique_ptr<Store>> open_sqlite(const Path& folder, Access access) {
  auto store = std::make_unique<SqliteStore>(folder, access);
  WARRANT_TRY(store->open());
  return store;
}

}  // namespace warrant::ledger
