#include "ledger/store/store.h"

#include <algorithm>
#include <utility>

#include "base/digest.h"
#include "base/random.h"

namespace warrant::ledger {
namespace {

// Reads are short, so a few connections serve many threads, and a server's slots are spared.
constexpr std::size_t kPoolSize = 6;

std::int64_t lock_key(std::string_view name) {
  std::uint64_t key = 0;
  const Digest digest = sha256(name);
  for (const char byte : digest.view().substr(0, sizeof key)) {
    key = (key << 8U) | static_cast<unsigned char>(byte);
  }
  return static_cast<std::int64_t>(key >> 2U);
}

// The keys of names lie below these.
constexpr std::int64_t kFirstMark = std::int64_t{1} << 62;
constexpr std::int64_t kMarks = std::int64_t{1} << 60;
// A mark is shared for only so long, or that of a busy daemon would never be released.
constexpr std::chrono::milliseconds kMarkShared(100);

}  // namespace

Status check_format(std::int64_t version, std::string_view store) {
  if (version <= kFormatVersion) return {};
  return fail("{} was written by a newer version of warrant (format {}; this one reads format {}); upgrade warrant",
              store, version, kFormatVersion);
}

bool is_postgresql_url(std::string_view text) {
  return text.starts_with("postgresql://") || text.starts_with("postgres://");
}

Result<std::unique_ptr<Connection>> Store::take_connection() {
  std::unique_ptr<Connection> connection;
  {
    std::unique_lock guard(pool_mutex_);
    returned_.wait(guard, [&] { return lent_ < kPoolSize; });
    ++lent_;
    if (!idle_.empty()) {
      connection = std::move(idle_.back());
      idle_.pop_back();
    }
  }
  if (connection && connection->usable()) {
    return connection;
  }
  auto fresh = connect();
  if (!fresh) {
    return_connection(nullptr);
  }
  return fresh;
}

void Store::return_connection(std::unique_ptr<Connection> connection) {
  const std::lock_guard guard(pool_mutex_);
  if (connection) {
    idle_.push_back(std::move(connection));
  }
  --lent_;
  returned_.notify_one();
}

Status Store::borrow(const std::function<Status(Connection&)>& use) {
  auto connection = WARRANT_TRY(take_connection());
  const Lock loan([&] { return_connection(std::move(connection)); });
  return use(*connection);
}

Status Store::snapshot(const std::function<Status(Connection&)>& use) {
  return borrow([&](Connection& connection) -> Status {
    const Lock transaction([&] { connection.rollback(); });
    WARRANT_TRY(connection.begin(Purpose::kRead));
    return use(connection);
  });
}

Status Store::write(const std::function<Status(Connection&)>& use) {
  return borrow([&](Connection& connection) -> Status {
    const Lock transaction([&] { connection.rollback(); });
    WARRANT_TRY(connection.begin(Purpose::kWrite));
    return use(connection);
  });
}

void Store::release_here(const std::string& name) {
  const std::lock_guard guard(locks_mutex_);
  const auto found = locks_.find(name);
  found->second.owner = {};
  if (--found->second.users == 0) {
    locks_.erase(found);
  } else {
    found->second.released.notify_one();
  }
}

std::shared_ptr<const Lock> Store::mark_under_way() {
  const std::lock_guard guard(mark_mutex_);
  const auto time = std::chrono::steady_clock::now();
  if (auto shared = mark_.lock(); shared && time - mark_taken_ < kMarkShared) return shared;
  const std::int64_t key = kFirstMark + (lock_key(random_hex(8)) % kMarks);
  if (!try_lock(key).value_or(false)) return nullptr;
  auto mark = std::make_shared<const Lock>([this, key] { unlock(key); });
  mark_ = mark;
  mark_taken_ = time;
  return mark;
}

Result<bool> Store::await_calls_under_way(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (const std::int64_t key : WARRANT_TRY(held_keys(kFirstMark, kFirstMark + kMarks))) {
    while (!WARRANT_TRY(held_keys(key, key)).empty()) {
      if (std::chrono::steady_clock::now() >= deadline) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
  return true;
}

Result<Lock> Store::lock(const std::string& name, std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  {
    std::unique_lock guard(locks_mutex_);
    NamedLock& named = locks_[name];
    if (named.owner == std::this_thread::get_id()) {
      return Lock([] {}, /*nested=*/true);
    }
    ++named.users;
    if (!named.released.wait_until(guard, deadline, [&] { return named.owner == std::thread::id(); })) {
      --named.users;
      return Lock();
    }
    named.owner = std::this_thread::get_id();
  }
  const std::int64_t key = lock_key(name);
  // Many eager waiters would take the processor, and the database session, from the holder.
  constexpr std::chrono::milliseconds kLongestPause(32);
  for (std::chrono::milliseconds pause(1);; pause = std::min(2 * pause, kLongestPause)) {
    const Result<bool> taken = try_lock(key);
    if (taken && *taken) {
      return Lock([this, name, key] {
        unlock(key);
        release_here(name);
      });
    }
    if (!taken || std::chrono::steady_clock::now() >= deadline) {
      release_here(name);
      if (!taken) return fail(taken.error());
      return Lock();
    }
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace warrant::ledger
