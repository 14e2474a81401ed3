#include "ledger/examine.h"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>
#include <utility>

#include "ledger/store/pages.h"

namespace warrant::ledger {
namespace {

constexpr Index kStretchSize = 512;

Examined examine_row(EntryRow& row) {
  Examined examined{.objects = row.objects.size()};
  for (const Object& object : row.objects) {
    if (!object.payload) examined.shared.push_back(object);
  }
  Result<Record> record = check_row(row);
  examined.entry = record ? Result<Entry>(std::move(record->entry)) : fail(std::move(record.error()));
  row.objects = {};
  return examined;
}

// Objects are hashed and dropped as they arrive, while they are still in the processor's cache.
Result<Stretch> examine_stretch(Store& store, Index from, Index before) {
  Stretch stretch;
  WARRANT_TRY(store.snapshot([&](Connection& connection) -> Status {
    std::vector<EntryRow> rows = WARRANT_TRY(read_entries(connection, {.from = from, .before = before}));
    for (const EntryRow& row : rows) {
      if (row.index < std::exchange(from, row.index + 1) || row.index >= before) {
        return fail_with(kDamaged, "{} is damaged: its entries are out of order", store.name());
      }
    }
    stretch.reserve(rows.size());
    WARRANT_TRY(read_objects(connection, rows, [&](EntryRow& row) { stretch.push_back(examine_row(row)); }));
    for (std::size_t i = 0; i < rows.size(); ++i) stretch[i].row = std::move(rows[i]);
    return {};
  }));
  return stretch;
}

// Steps over a gap, however wide. Where the store cannot say, reading the stretch will tell why.
Index first_stored(Store& store, Index from) {
  std::ignore = store.borrow([&](Connection& connection) -> Status {
    const auto next = WARRANT_TRY(read_entries(connection, {.from = from, .limit = 1}));
    if (!next.empty()) from = std::max(from, next.front().index);
    return {};
  });
  return from;
}

}  // namespace

Status examine_log(Store& store, Index from, Index before, const std::function<Status(const Stretch&)>& visit) {
  // One more than there are cores keeps them all busy, and four leave some of the store's connections to others.
  const std::size_t ahead = std::min(std::thread::hardware_concurrency() + 1, 4U);
  std::deque<std::future<Result<Stretch>>> running;
  for (;;) {
    while (running.size() < ahead && (from = first_stored(store, from)) < before) {
      const Index end = from + std::min(kStretchSize, before - from);
      running.push_back(std::async(std::launch::async, examine_stretch, std::ref(store), from, end));
      from = end;
    }
    if (running.empty()) return {};
    WARRANT_TRY(visit(WARRANT_TRY(running.front().get())));
    running.pop_front();
  }
}

}  // namespace warrant::ledger
