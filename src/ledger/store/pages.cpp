#include "ledger/store/pages.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "ledger/proof/encoding.h"

namespace warrant::ledger {

Status for_each_page(Store& store, Filter filter, const std::function<Status(std::vector<EntryRow>&)>& visit) {
  constexpr std::uint64_t kPageSize = 128;
  for (std::uint64_t left = filter.limit.value_or(std::numeric_limits<std::uint64_t>::max()); left > 0;) {
    filter.limit = std::min(left, kPageSize);
    std::vector<EntryRow> page;
    WARRANT_TRY(store.snapshot([&](Connection& connection) -> Status {
      page = WARRANT_TRY(read_entries(connection, filter));
      return read_objects(connection, page);
    }));
    if (page.empty()) break;
    const Index last = page.back().index;
    if (last < filter.from || (filter.before && last >= *filter.before)) {
      return fail_with(kDamaged, "{} is damaged: its entries are out of order", store.name());
    }
    left = page.size() < *filter.limit ? 0 : left - page.size();
    if (filter.newest_first) {
      filter.before = last;
    } else {
      filter.from = last + 1;
    }
    WARRANT_TRY(visit(page));
  }
  return {};
}

Result<Record> check_row(EntryRow& row) {
  Entry entry = WARRANT_TRY(decode_entry(row.body));
  if (entry.hash != row.hash) return fail("its header has been changed");
  if (entry.index != row.index)
    return fail_with(kOutOfOrder, "it stands out of order: it was written as entry {}", entry.index);
  if (row.erased_by) {
    if (!row.objects.empty() || row.damage || row.labels != Labels())
      return fail("it is marked as erased, but still has content");
    return Record{.entry = std::move(entry), .erased_by = row.erased_by};
  }
  if (row.damage) return fail("{}", *row.damage);
  Record record = WARRANT_TRY(decode_record(std::move(entry), std::move(row.objects), row.hashed));
  if (row.labels != Labels::of(record.invocation))
    return fail("its time, episode, reference, tool or status has been changed");
  return record;
}

}  // namespace warrant::ledger
