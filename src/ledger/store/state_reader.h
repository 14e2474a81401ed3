// Reads of single state rows from a server. Each costs a round trip, so those that wait at the same time share one.
// A read never joins one that has already begun, and so sees every commit that came before it.
#pragma once

#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "ledger/store/store.h"
#include "ledger/store/tables.h"

namespace warrant::ledger {

class StateReader {
 public:
  explicit StateReader(Store& store) : store_(store) {}

  Result<std::optional<StateRow>> get(std::string_view space, std::string_view key);

 private:
  using Cells = Result<std::vector<StateCell>>;

  struct Batch {
    std::set<std::string> keys;
    std::shared_future<Cells> cells;
  };

  struct Space {
    std::mutex reading;
    std::shared_ptr<Batch> gathering;
  };

  Cells read(std::string_view space, const std::set<std::string>& keys);

  Store& store_;
  std::mutex mutex_;
  std::map<std::string, Space, std::less<>> spaces_;
};

}  // namespace warrant::ledger
