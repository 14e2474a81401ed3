// `warrant log`: the entries, oldest first, one a line.
#include <chrono>
#include <cstdio>
#include <thread>

#include "cli/command.h"
#include "cli/record_options.h"
#include "cli/record_view.h"

namespace warrant::cli {
namespace {

// The first of the last `count` entries that the filter selects.
Result<ledger::Index> start_of_last(const ledger::Ledger& ledger, ledger::Filter filter, std::uint64_t count) {
  filter.newest_first = true;
  filter.limit = count;
  const auto last = WARRANT_TRY(ledger.list(filter));
  return last.empty() ? *filter.before : last.back().entry.index;
}

Result<int> run_log(const Arguments& arguments) {
  ledger::Filter filter = WARRANT_TRY(read_filter(arguments));
  filter.from = WARRANT_TRY(arguments.count_or("from", 0));
  const auto ledger = WARRANT_TRY(open_recovered(arguments));
  filter.before = WARRANT_TRY(ledger->head()).size;
  if (arguments.has("limit")) {
    const std::uint64_t count = WARRANT_TRY(arguments.count_or("limit", 0));
    if (arguments.has("from")) {
      filter.limit = count;
    } else {
      filter.from = WARRANT_TRY(start_of_last(*ledger, filter, count));
    }
  }
  const Painter paint(stdout);
  bool any = false;
  const auto show = [&](const ledger::Record& record) -> Status {
    any = true;
    const std::string line = arguments.has("json") ? to_json(entry_summary_json(record)) : entry_line(record, paint);
    return std::puts(line.c_str()) < 0 ? fail_errno("standard output") : Status();
  };
  WARRANT_TRY(ledger->scan(filter, show));
  for (filter.limit.reset(); arguments.has("follow") && std::fflush(stdout) == 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    filter.from = std::max(filter.from, *filter.before);
    filter.before = WARRANT_TRY(ledger->head()).size;
    WARRANT_TRY(ledger->scan(filter, show));
  }
  if (!any) print_notice("no entry matches");
  return kExitSuccess;
}

const Registration kLog([] {
  return Command{
      .name = "log",
      .summary = "List the entries of the record; with --json, one object a line",
      .example = "warrant log --episode fix-42 --since 1h --follow",
      .options = with_filter_options({value_option("-n,--limit", "N", "Only the last N, or the first N after --from"),
                                      value_option("--from", "N", "Start at this entry"),
                                      flag_option("-f,--follow", "Keep printing new entries"), json_option()}),
      .run = damage_is_negative<run_log>};
});

}  // namespace
}  // namespace warrant::cli
