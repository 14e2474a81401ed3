// Chooses the store for a location, and makes the state folder.
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "ledger/store/keys.h"
#include "ledger/store/store.h"

namespace warrant::ledger {

Status make_private_folder(const Path& folder) {
  std::error_code error;
  const bool made = std::filesystem::create_directories(folder, error);
  if (error) return fail("cannot make the state folder {}: {}", folder.string(), error.message());
  // A folder that already holds other things is the user's to arrange; our files are private in any case.
  if (made || std::filesystem::is_empty(folder, error)) {
    std::filesystem::permissions(folder, std::filesystem::perms::group_all | std::filesystem::perms::others_all,
                                 std::filesystem::perm_options::remove, error);
  }
  return {};
}

Status check_never_used(const Location& location, std::string_view store) {
  std::error_code error;
  // The key of a record in SQLite says nothing about a new one in PostgreSQL.
  if (!location.url.empty() && std::filesystem::exists(location.folder / kSqliteFile, error)) return {};
  if (key_files(location.folder).empty()) return {};
  return fail_with(kDamaged,
                   "{} holds no record, though the state folder has a signing key; name the right --store, restore the "
                   "state from a backup, or start again in another state folder",
                   store);
}

Failure no_record(const Location& location, std::string_view store) {
  if (Status unused = check_never_used(location, store); !unused) return fail(std::move(unused.error()));
  return fail_with(kNoRecord,
                   "nothing has been recorded in {} yet; `serve` and `verify --record` start a record, and "
                   "--state or --store names another",
                   location.url.empty() ? location.folder.string() : std::string(store));
}

Result<std::unique_ptr<Store>> open_store(const Location& location, Access access) {
  std::error_code error;
  if (std::filesystem::exists(location.folder, error) && !std::filesystem::is_directory(location.folder, error)) {
    return fail("the state folder {} is a file; name a folder", location.folder.string());
  }
  if (!location.url.empty()) {
    auto store = WARRANT_TRY(open_postgresql(location.url));
    if (access == Access::kCreate) WARRANT_TRY(make_private_folder(location.folder));
    return store;
  }
  // Keys are looked for first: another process may be making the state right now, and confirms its key last.
  const Path file = location.folder / kSqliteFile;
  Status unused = check_never_used(location, file.string());
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error && error != std::errc::no_such_file_or_directory)
    return fail("cannot use {}: {}", file.string(), error.message());
  if (error || size == 0) {
    WARRANT_TRY(std::move(unused));
    if (access != Access::kCreate) return no_record(location, file.string());
    WARRANT_TRY(make_private_folder(location.folder));
  }
  return open_sqlite(location.folder, access);
}

}  // namespace warrant::ledger
