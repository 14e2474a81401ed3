// Group commit. Whichever caller finds the store idle commits for everyone who is waiting, so a lone call pays for no
// hand-over between threads and a crowd shares one sync.
#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/result.h"
#include "ledger/commit/group.h"
#include "ledger/store/store.h"

namespace warrant::ledger {

class Writer {
 public:
  Writer(Store& store, const Location& location) : store_(store), location_(location) {}

  // Makes the tables, a key and the first entry, unless another process just has.
  Status create();
  // Checks that the end of the log is sound and that its key is at hand. Comes before any transaction.
  Status check();

  Status transact(const std::function<Status(Transaction&)>& change, std::span<const StateKey> reads);
  // A transaction with a commit to itself, which may use the whole of Group.
  Status alone(const std::function<Status(Group&)>& change);
  // The transactions that will share the next commit.
  [[nodiscard]] std::size_t waiting();

 private:
  enum class Turn : std::uint8_t { kCommit, kDone };

  struct Job {
    const std::function<Status(Transaction&)>& change;
    std::span<const StateKey> reads;
    Status status;
    std::promise<Turn> turn;
  };

  Status commit_jobs(std::span<Job* const> jobs);
  Result<Tip> load_tip(Connection& connection, const std::optional<Tip>& known) const;

  Store& store_;
  const Location& location_;

  std::mutex mutex_;
  std::vector<Job*> waiting_;
  bool committing_ = false;

  // These belong to the thread that is committing.
  std::unique_ptr<Connection> connection_;
  std::optional<Tip> tip_;
};

Result<bool> has_schema(const Store& store, Connection& connection);
Status create_schema(const Store& store, Connection& connection);

}  // namespace warrant::ledger
