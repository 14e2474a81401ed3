#include "cli/state_options.h"

#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

#include "broker/recovery.h"
#include "ledger/store/store.h"

namespace warrant::cli {
namespace {

std::string state_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Result<Path> state_folder(const Arguments& arguments) {
  if (const auto given = arguments.value("state")) {
    if (given->empty()) return fail("--state needs a folder");
    return Path(*given);
  }
  if (Path folder = state_variable("WARRANT_STATE"); !folder.empty()) return folder;
  if (const Path home = state_variable("XDG_STATE_HOME"); home.is_absolute()) return home / "warrant";
  if (const Path home = state_variable("HOME"); !home.empty()) return home / ".local/state/warrant";
  return fail("there is no home folder to keep the state in; pass --state DIR or set WARRANT_STATE");
}

}  // namespace

std::vector<Option> state_options() {
  return {
      value_option("--state", "DIR", "The state folder (default: $WARRANT_STATE, else $XDG_STATE_HOME/warrant)"),
      value_option("--store", "URL", "Keep the record in PostgreSQL, at postgresql://... (default: $WARRANT_STORE)")};
}

std::vector<Option> with_state_options(std::vector<Option> options) {
  for (Option& option : state_options()) options.push_back(std::move(option));
  return options;
}

Result<ledger::Location> state_location(const Arguments& arguments) {
  const Path folder = WARRANT_TRY(state_folder(arguments));
  if (ledger::is_postgresql_url(folder.native()))
    return fail("--state takes a folder; pass a database's URL with --store");
  std::string url = arguments.value_or("store", state_variable("WARRANT_STORE"));
  if (!url.empty() && !ledger::is_postgresql_url(url)) {
    return fail("--store takes a URL that starts with postgresql://; for SQLite, name a folder with --state");
  }
  std::error_code error;
  const Path absolute = std::filesystem::absolute(folder, error);
  if (error) return fail("cannot find the state folder {}: {}", folder.string(), error.message());
  return ledger::Location{absolute, std::move(url)};
}

Result<std::shared_ptr<ledger::Ledger>> open_ledger(const Arguments& arguments, ledger::Access access) {
  const ledger::Location location = WARRANT_TRY(state_location(arguments));
  std::shared_ptr<ledger::Ledger> opened = WARRANT_TRY(ledger::Ledger::open(location, access));
  if (access != ledger::Access::kRead) WARRANT_TRY(broker::recover(*opened));
  return opened;
}

Result<std::shared_ptr<ledger::Ledger>> open_for_listing(const Arguments& arguments) {
  auto writer = open_ledger(arguments);
  if (writer || writer.error().code == ledger::kDamaged) return writer;
  auto reader = open_ledger(arguments, ledger::Access::kRead);
  return reader ? reader : writer;
}

}  // namespace warrant::cli
