// What one request has read of the store. Each read is a snapshot of its own, and other requests and
// daemons commit between them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"
#include "ledger/ledger.h"

namespace warrant::agents {

class StateReads {
 public:
  void note(std::string_view space, std::string_view key, const std::optional<ledger::StateRow>& row);
  void note(std::string_view space, std::string_view prefix, const std::vector<ledger::StateRow>& rows);
  void clear() { reads_.clear(); }

  // Whether all the reads were true at one moment, which is so if those before the last still are.
  Result<bool> are_of_one_moment(const ledger::Ledger& ledger) const;

 private:
  // A row that is removed and written again starts its versions anew, but in another entry.
  using Stamps = std::vector<std::pair<std::uint64_t, ledger::Index>>;
  static Stamps stamps_of(const std::optional<ledger::StateRow>& row);
  static Stamps stamps_of(const std::vector<ledger::StateRow>& rows);

  struct Read {
    std::string space;
    std::string key;
    bool is_prefix = false;
    Stamps stamps;
  };
  std::vector<Read> reads_;
};

}  // namespace warrant::agents
