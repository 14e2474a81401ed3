#include "os/protected_paths.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <thread>
#include <utility>

#include "base/random.h"
#include "base/text.h"
#include "base/unicode.h"
#include "os/confined_paths.h"

namespace warrant::os {
namespace {

constexpr std::string_view kWatcherArgument = "--watch-protected-paths";
// The sandbox lets go of the lifeline a moment before the kernel ends the processes in it.
constexpr std::chrono::milliseconds kSandboxEnding(100);

void open_up(const Path& folder) {
  std::error_code ignored;
  if (::access(folder.c_str(), R_OK | W_OK | X_OK) != 0)
    permissions(folder, std::filesystem::perms::owner_all, std::filesystem::perm_options::add, ignored);
}

// A command could otherwise keep what it made by taking away our permissions.
void make_removable(const Path& path) {
  std::error_code error;
  open_up(path.parent_path());
  if (!is_directory(symlink_status(path, error))) return;
  open_up(path);
  for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error))
    make_removable(entry->path());
}

void delete_protected(const Path& path) {
  std::error_code ignored;
  make_removable(path);
  remove_all(path, ignored);
}

void rename_protected(const Path& path) {
  std::error_code ignored;
  open_up(path.parent_path());
  rename(path,
         path.parent_path() / fmt::format("undone-{:.60}-{}", repair_utf8(path.filename().native()), random_hex(2)),
         ignored);
}

std::vector<std::string> restore_protected(const ConfinedFolder& folder, const ProtectedPaths& before,
                                           void (*take_away)(const Path&)) {
  const ProtectedPaths after = protected_paths_in(folder);
  std::vector<std::string> undone;
  for (const auto& [path, link] : after) {
    if (const auto old = before.find(path); old != before.end() && old->second == link) continue;
    take_away(folder.root() / path);
    undone.push_back(path);
  }
  for (const auto& [path, link] : before) {
    const auto kept = after.find(path);
    if (link.empty() || (kept != after.end() && kept->second == link)) continue;
    // Its folder must not have become a symlink meanwhile.
    const std::string parent = parent_path(path);
    if (!parent.empty() && folder.stamps({parent})[0].kind != FileKind::kFolder) continue;
    take_away(folder.root() / path);
    std::error_code ignored;
    create_symlink(link, folder.root() / path, ignored);
    if (kept == after.end()) undone.push_back(path);
  }
  return undone;
}

// Fields that end in a NUL: the root, the deny list's patterns, an empty one, and each path with its target.
std::string guard_note(const ConfinedFolder& folder, const ProtectedPaths& paths) {
  std::string text = folder.root().native() + '\0';
  for (const std::string& pattern : folder.deny_list().patterns()) text += pattern + '\0';
  text += '\0';
  for (const auto& [path, link] : paths) text += path + '\0' + link.native() + '\0';
  return text;
}

}  // namespace

ProtectedPaths protected_paths_in(const ConfinedFolder& folder) {
  ProtectedPaths found;
  for (std::vector<std::string> pending = {""}; !pending.empty();) {
    const std::string parent = std::move(pending.back());
    pending.pop_back();
    const Path place = folder.root() / parent;
    if (::access(place.c_str(), R_OK | X_OK) != 0) open_up(place);
    std::error_code error;
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry(place, error), end; !error && entry != end; entry.increment(error)) {
      std::string path = child_path(parent, entry->path().filename().native());
      if (entry->is_symlink(ignored)) {
        if (folder.deny_list().objection_to_renaming(path)) found[path] = read_symlink(entry->path(), ignored);
      } else if (folder.deny_list().objection(path)) {
        found[path] = "";
      } else if (entry->is_directory(ignored)) {
        pending.push_back(std::move(path));
      }
    }
  }
  return found;
}

Result<ProtectionGuard> ProtectionGuard::start(const ConfinedFolder& folder, const Path& note) {
  WARRANT_TRY(finish_abandoned_guard(note));
  ProtectionGuard guard;
  guard.paths_ = protected_paths_in(folder);
  guard.note_ = note;
  // It is locked before it has its name, so that nobody takes it for abandoned.
  const Path draft = note.parent_path() / ("." + note.filename().native());
  WARRANT_TRY(write_file(draft, guard_note(folder, guard.paths_), 0600, Durability::kSynced));
  guard.lock_.reset(::open(draft.c_str(), O_RDONLY | O_CLOEXEC));
  const FileDescriptor parent(::open(note.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (::flock(guard.lock_.get(), LOCK_EX) != 0 || ::rename(draft.c_str(), note.c_str()) != 0 ||
      ::fsync(parent.get()) != 0) {
    return fail_errno(note.native());
  }
  guard.watcher_.emplace(WARRANT_TRY(Child::start({.argv = {"/proc/self/exe", std::string(kWatcherArgument), note}})));
  // Out of the way of the numbers that the sandbox is given.
  guard.lifeline_.reset(::fcntl(guard.watcher_->input.get(), F_DUPFD_CLOEXEC, 6));
  if (!guard.lifeline_) return fail_errno("cannot make a pipe");
  return guard;
}

std::vector<std::string> ProtectionGuard::finish(const ConfinedFolder& folder) {
  std::vector<std::string> undone = restore_protected(folder, paths_, delete_protected);
  ::unlink(note_.c_str());
  return undone;
}

Status finish_abandoned_guard(const Path& note) {
  const FileDescriptor file(::open(note.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file || ::flock(file.get(), LOCK_EX | LOCK_NB) != 0 || ::fstat(file.get(), &status) != 0 || status.st_nlink == 0)
    return {};
  const std::string text = WARRANT_TRY(read_all(file.get()));
  const std::vector<std::string_view> fields = split(text, '\0');
  const auto gap = std::ranges::find(fields, "");
  if (gap == fields.begin() || fields.end() - gap < 2)
    return fail("{} is damaged; look for new protected paths in the worktree, and delete it", note.native());
  ProtectedPaths before;
  for (auto field = gap + 1; fields.end() - field > 2; field += 2) before.emplace(field[0], field[1]);
  const auto folder = ConfinedFolder::open(fields[0], DenyList(std::vector<std::string>(fields.begin() + 1, gap)));
  if (folder) restore_protected(*folder, before, rename_protected);
  ::unlink(note.c_str());
  return {};
}

void become_watcher_if_asked(int argc, char** argv) {
  if (argc != 3 || argv[1] != kWatcherArgument) return;
  std::array<char, 512> ignored{};
  for (ssize_t count = 1; count > 0 || (count < 0 && errno == EINTR);)
    count = ::read(STDIN_FILENO, ignored.data(), ignored.size());
  std::this_thread::sleep_for(kSandboxEnding);
  ::_exit(finish_abandoned_guard(argv[2]) ? 0 : 1);
}

}  // namespace warrant::os
