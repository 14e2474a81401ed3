// Resolving and reading. What changes the folder is in confined_changes.cpp.
#include "os/confined_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <iterator>
#include <memory>
#include <utility>

#include <climits>
#include <fmt/format.h>

#include "base/normal_form.h"
#include "os/confined_paths.h"

namespace warrant::os {
namespace {

// The kernel's own bound on the symlinks in one path.
constexpr std::size_t kMostLinks = 40;

FileDescriptor open_beneath(const FileDescriptor& root, const std::string& path, int flags) {
  open_how how{};
  how.flags = static_cast<unsigned>(flags | O_CLOEXEC);
  how.resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS | RESOLVE_NO_MAGICLINKS;
  return FileDescriptor(
      static_cast<int>(::syscall(SYS_openat2, root.get(), path.empty() ? "." : path.c_str(), &how, sizeof how)));
}

FileInfo info_from(std::string path, const struct stat& status) {
  FileKind kind = FileKind::kSpecial;
  if (S_ISDIR(status.st_mode)) kind = FileKind::kFolder;
  if (S_ISLNK(status.st_mode)) kind = FileKind::kSymlink;
  if (S_ISREG(status.st_mode)) {
    kind = (status.st_mode & S_IXUSR) != 0 ? FileKind::kExecutable : FileKind::kFile;
  }
  const bool sized = kind != FileKind::kFolder;
  return {std::move(path), kind, sized ? static_cast<std::uint64_t>(status.st_size) : 0};
}

Result<std::string> link_target(const FileDescriptor& link, std::string_view path) {
  std::array<char, PATH_MAX> target{};
  const ssize_t size = ::readlinkat(link.get(), "", target.data(), target.size());
  if (size < 0) return call_failed("readlinkat", path, errno);
  return std::string(target.data(), static_cast<std::size_t>(size));
}

Failure not_a_file(const FileInfo& info) {
  return fail_with(kFileError, "{}",
                   info.kind == FileKind::kFolder ? "it is a directory; name a file inside it"
                                                  : "it is not a regular file; name another");
}

void push_reversed(std::vector<std::string>& stack, std::string_view path) {
  std::vector<std::string> segments = path_segments(path);
  std::move(segments.rbegin(), segments.rend(), std::back_inserter(stack));
}

}  // namespace

ConfinedFolder::ConfinedFolder(Path root, FileDescriptor descriptor, DenyList deny)
    : root_(std::move(root)), descriptor_(std::move(descriptor)), deny_(std::move(deny)) {}

Result<ConfinedFolder> ConfinedFolder::open(const Path& root, DenyList deny) {
  FileDescriptor descriptor(::open(root.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!descriptor) return call_failed("open the folder", root.native(), errno);
  if (!open_beneath(descriptor, "", O_PATH) && (errno == ENOSYS || errno == EPERM)) {
    return fail_with(kFileError, "files cannot be confined without openat2; use Linux 5.6 or later");
  }
  std::error_code failure;
  Path canonical = std::filesystem::canonical(root, failure);
  if (failure) return call_failed("open the folder", root.native(), failure.value());
  return ConfinedFolder(std::move(canonical), std::move(descriptor), std::move(deny));
}

Failure ConfinedFolder::escape(std::string_view path) const {
  return fail_with(kEscapes, R"(path "{}" escapes sandbox "{}")", path, root_.native());
}

Result<FileDescriptor> ConfinedFolder::open_exact(const std::string& path, int flags) const {
  FileDescriptor opened = open_beneath(descriptor_, path, flags);
  if (opened) return opened;
  if (errno == ELOOP || errno == EXDEV) {
    return fail_with(kEscapes, R"(path "{}" became a symlink while in use; try again)", path);
  }
  return call_failed("openat", path, errno);
}

// Models write "é" as one character, and a Mac may have saved it as two.
std::string ConfinedFolder::existing_spelling(const std::string& folder, const std::string& name) const {
  std::string path = child_path(folder, name);
  if (std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; }) || open_exact(path, O_PATH | O_NOFOLLOW))
    return path;
  const std::string wanted = composed(name);
  for (const FileInfo& entry : entries_of(folder).value_or(std::vector<FileInfo>())) {
    if (composed(entry.name()) == wanted) return entry.path;
  }
  return path;
}

Result<ConfinedFolder::Resolved> ConfinedFolder::resolve(std::string_view path, Last last) const {
  WARRANT_TRY(kConfinedPathBytes.check(path.size()));
  if (path.find('\0') != std::string_view::npos) {
    return fail_with(kFileError, "a path cannot hold a NUL character; remove it");
  }
  std::vector<std::string> pending;
  push_reversed(pending, path);
  if (path.starts_with('/') || std::ranges::count(pending, "..") > 0) return escape(path);

  Resolved at{.info = {"", FileKind::kFolder, 0}, .exists = true, .links = {}};
  while (!pending.empty()) {
    const std::string segment = std::move(pending.back());
    pending.pop_back();
    if (at.exists && at.info.kind != FileKind::kFolder) return call_failed("openat", path, ENOTDIR);
    if (segment == "..") {  // Only a symlink's target gets here.
      if (at.info.path.empty()) return escape(path);
      if (!at.exists) return call_failed("openat", path, ENOENT);
      at.info.path = parent_path(at.info.path);
      continue;
    }
    std::string next = existing_spelling(at.info.path, segment);
    auto entry = open_exact(next, O_PATH | O_NOFOLLOW);
    if (!entry && entry.error().code != kNotFound) return fail(entry.error());
    struct stat status{};
    at.exists = entry && ::fstat(entry->get(), &status) == 0;
    if (!S_ISLNK(status.st_mode) || (pending.empty() && last == Last::kKeep)) {
      at.info = info_from(std::move(next), status);
      continue;
    }
    if (at.links.size() == kMostLinks) return call_failed("openat", path, ELOOP);
    std::string target = WARRANT_TRY(link_target(*entry, next));
    at.links.push_back(std::move(next));
    if (target.starts_with('/')) {
      if (!is_within(target, root_.native())) return escape(path);
      target.erase(0, root_.native().size());
      at.info.path.clear();
    }
    push_reversed(pending, target);
  }
  return at;
}

Result<FileInfo> ConfinedFolder::stat(std::string_view path) const {
  Resolved resolved = WARRANT_TRY(resolve(path, Last::kFollow));
  if (!resolved.exists) return call_failed("openat", path, ENOENT);
  return std::move(resolved.info);
}

Result<FileDescriptor> ConfinedFolder::open_file(const FileInfo& info) const {
  if (!info.is_file()) return not_a_file(info);
  // O_NONBLOCK keeps a pipe that was put here just now from stalling the call.
  FileDescriptor file = WARRANT_TRY(open_exact(info.path, O_RDONLY | O_NONBLOCK | O_NOCTTY));
  struct stat status{};
  if (::fstat(file.get(), &status) != 0) return call_failed("fstat", info.path, errno);
  if (!S_ISREG(status.st_mode)) return not_a_file(info);
  return file;
}

Result<FileContent> ConfinedFolder::content_of(const FileInfo& info) const {
  if (info.kind == FileKind::kSymlink) {
    const FileDescriptor link = WARRANT_TRY(open_exact(info.path, O_PATH | O_NOFOLLOW));
    std::string target = WARRANT_TRY(link_target(link, info.path));
    return FileContent{FileKind::kSymlink, std::move(target)};
  }
  WARRANT_TRY(kConfinedFileBytes.check(info.size));
  const FileDescriptor file = WARRANT_TRY(open_file(info));
  std::string bytes = WARRANT_TRY(read_all(file.get(), kConfinedFileBytes));
  return FileContent{info.kind, std::move(bytes)};
}

Result<Digest> ConfinedFolder::digest_of(const FileInfo& info) const {
  if (info.kind == FileKind::kSymlink) return sha256(WARRANT_TRY(content_of(info)).bytes);
  const FileDescriptor file = WARRANT_TRY(open_file(info));
  std::string block(std::min(info.size + 1, 256 * kKiB), '\0');
  Sha256 hash;
  while (true) {
    const ssize_t count = ::read(file.get(), block.data(), block.size());
    if (count == 0) return hash.finish();
    if (count < 0 && errno != EINTR) return call_failed("read", info.path, errno);
    if (count > 0) hash.update({block.data(), static_cast<std::size_t>(count)});
  }
}

std::vector<FileStamp> ConfinedFolder::stamps(const std::vector<std::string_view>& paths) const {
  const auto nanoseconds = [](const timespec& time) { return (time.tv_sec * 1'000'000'000) + time.tv_nsec; };
  std::vector<FileStamp> found(paths.size());
  std::optional<std::string_view> open_prefix;
  FileDescriptor folder;
  std::string name;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const std::string_view prefix = paths[i].substr(0, paths[i].rfind('/') + 1);
    if (prefix != open_prefix) {
      folder = open_beneath(descriptor_, std::string(prefix), O_PATH | O_DIRECTORY);
      open_prefix = prefix;
    }
    name = paths[i].substr(prefix.size());
    struct stat status{};
    if (!folder || name == ".." || ::fstatat(folder.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    const FileInfo info = info_from({}, status);
    found[i] = {nanoseconds(status.st_ctim), nanoseconds(status.st_mtim), status.st_ino, info.size, info.kind};
  }
  return found;
}

Result<std::string> ConfinedFolder::read(std::string_view path) const {
  const FileInfo info = WARRANT_TRY(stat(path));
  FileContent file = WARRANT_TRY(content_of(info));
  return std::move(file.bytes);
}

Result<std::vector<FileInfo>> ConfinedFolder::entries_of(const std::string& folder) const {
  FileDescriptor opened = WARRANT_TRY(open_exact(folder, O_RDONLY | O_DIRECTORY));
  const int number = opened.get();
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(::fdopendir(number), &::closedir);
  if (!stream) return call_failed("fdopendir", folder, errno);
  opened.release();  // The stream owns it now.
  std::vector<FileInfo> entries;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): safe on a stream that no other thread has.
  while (const dirent* entry = ::readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    struct stat status{};
    if (name == "." || name == "..") continue;
    if (::fstatat(number, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    entries.push_back(info_from(child_path(folder, name), status));
  }
  std::ranges::sort(entries, {}, &FileInfo::path);
  return entries;
}

Result<std::vector<FileInfo>> ConfinedFolder::list(std::string_view path) const {
  const FileInfo folder = WARRANT_TRY(stat(path));
  return entries_of(folder.path);
}

Status ConfinedFolder::walk(std::string_view path, const std::function<Step(const FileInfo&)>& visit) const {
  std::vector<FileInfo> pending = WARRANT_TRY(list(path));
  std::ranges::reverse(pending);
  while (!pending.empty()) {
    const FileInfo info = std::move(pending.back());
    pending.pop_back();
    const Step step = visit(info);
    if (step == Step::kStop) break;
    if (step == Step::kSkipFolder || info.kind != FileKind::kFolder) continue;
    std::vector<FileInfo> inner = WARRANT_TRY(entries_of(info.path));
    std::move(inner.rbegin(), inner.rend(), std::back_inserter(pending));
  }
  return {};
}

}  // namespace warrant::os
