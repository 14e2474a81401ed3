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

Examined examine_row(EntryRow row) {
  Examined examined{.objects = row.objects.size()};
  for (const Object& object : row.objects) {
    if (!object.payload) examined.shared.push_back(object.hash);
  }
  Result<Record> record = check_row(row);
  examined.entry = record ? Result<Entry>(std::move(record->entry)) : fail(std::move(record.error()));
  row.objects = {};
  examined.row = std::move(row);
  return examined;
}

Result<Stretch> examine_stretch(Store& store, Index from, Index before) {
  Stretch stretch;
  stretch.reserve(before - from);
  WARRANT_TRY(for_each_page(store, {.from = from, .before = before}, [&](std::vector<EntryRow>& page) {
    for (EntryRow& row : page) stretch.push_back(examine_row(std::move(row)));
    return Status();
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
