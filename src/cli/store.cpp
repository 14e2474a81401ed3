// `warrant store`: copying a state between SQLite and PostgreSQL, backing it up and restoring it.
#include "ledger/store/store.h"

#include <optional>

#include "base/terminal.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/record_options.h"
#include "cli/state_options.h"
#include "ledger/copy.h"

namespace warrant::cli {
namespace {

// A database has its key in the state folder.
Result<ledger::Location> other_location(const Arguments& arguments, const std::string& place) {
  if (place.empty()) return fail("name a folder or a postgresql:// URL");
  if (ledger::is_postgresql_url(place)) return ledger::Location{WARRANT_TRY(state_location(arguments)).folder, place};
  if (contains(place, "://")) return fail("a store is a folder or a URL that starts with postgresql://");
  std::error_code ignored;
  return ledger::Location{std::filesystem::absolute(place, ignored)};
}

Result<int> copy_between(const Arguments& arguments, const ledger::Location& from, const ledger::Location& to,
                         std::string_view advice) {
  const auto source = WARRANT_TRY(ledger::Ledger::open(from, ledger::Access::kRead));
  std::optional<ProgressBar> bar;
  std::string current;
  const auto progress = [&](std::string_view stage, std::uint64_t done, std::uint64_t total) {
    if (stage != current) bar.emplace(current = stage, total);
    bar->update(done);
  };
  const ledger::AuditReport copy = WARRANT_TRY(ledger::copy_state(*source, to, progress));
  bar.reset();
  if (arguments.has("json")) {
    print_json(ledger::audit_json(copy));
  } else {
    fmt::print("Copied {}; the source and the copy both pass their audit.\n",
               count_of(copy.entries, "entry", "entries"));
  }
  if (const std::uint64_t size = WARRANT_TRY(source->head()).size; size > copy.entries) {
    print_notice(fmt::format("the source is in use, and has since gained {}",
                             count_of(size - copy.entries, "entry", "entries")));
  }
  print_notice(advice);
  return kExitSuccess;
}

Result<int> copy_store(const Arguments& arguments) {
  const ledger::Location to = WARRANT_TRY(other_location(arguments, arguments.value_or("to", "")));
  const ledger::Location from = WARRANT_TRY(state_location(arguments));
  return copy_between(arguments, from, to,
                      "write to only one of the two from now on: they share a key, and would sign different logs");
}

Result<int> back_up_store(const Arguments& arguments) {
  const ledger::Location to = WARRANT_TRY(other_location(arguments, arguments.value_or("folder", "")));
  const ledger::Location from = WARRANT_TRY(state_location(arguments));
  return copy_between(arguments, from, to,
                      "the backup holds the signing key, and later erasures do not reach it; worktrees are not in it");
}

Result<int> restore_store(const Arguments& arguments) {
  const ledger::Location from = WARRANT_TRY(other_location(arguments, arguments.value_or("folder", "")));
  const ledger::Location to = WARRANT_TRY(state_location(arguments));
  return copy_between(
      arguments, from, to,
      "tokens, budgets and erasures are as they were at the backup; revoke and erase again what came later");
}

const Registration kStoreCopy([] {
  return Command{
      .name = "store copy",
      .summary = "Copy the state to an empty PostgreSQL database or folder, auditing both sides",
      .example = "warrant store copy --to postgresql://warrant@db.example.org/warrant",
      .options = with_state_options({required(value_option("--to", "URL|DIR", "Where the copy goes")), json_option()}),
      .run = damage_is_negative<copy_store>};
});

const Registration kStoreBackup([] {
  return Command{
      .name = "store backup",
      .summary = "Back up the state and its key to a new folder, also while it is in use",
      .example = "warrant store backup /backups/warrant-2026-03-01",
      .options = with_state_options({required(value_option("folder", "DIR", "The backup to make")), json_option()}),
      .run = damage_is_negative<back_up_store>};
});

const Registration kStoreRestore([] {
  return Command{
      .name = "store restore",
      .summary = "Restore a backup into a state that holds no record",
      .example = "warrant store restore /backups/warrant-2026-03-01",
      .options = with_state_options({required(value_option("folder", "DIR", "The backup to read")), json_option()}),
      .run = damage_is_negative<restore_store>};
});

}  // namespace
}  // namespace warrant::cli
