// The part of an audit that needs no neighbours, which is most of its work: reading entries and hashing their objects.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "base/result.h"
#include "ledger/store/store.h"
#include "ledger/store/tables.h"

namespace warrant::ledger {

struct Examined {
  EntryRow row;         // Without its objects.
  Result<Entry> entry;  // Or what `check_row` found wrong.
  std::size_t objects = 0;
  std::vector<Object> shared;  // Those of them that lie in the shared table, and have not been hashed.
};

using Stretch = std::vector<Examined>;

// Works ahead on several threads, in constant memory, and calls `visit` in the log's order on this one.
Status examine_log(Store& store, Index from, Index before, const std::function<Status(const Stretch&)>& visit);

}  // namespace warrant::ledger
