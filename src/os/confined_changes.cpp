// The operations of ConfinedFolder that change something. Each acts on one name in a folder that
// the kernel opened beneath the root, with calls that never follow that name.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "base/random.h"
#include "os/confined_folder.h"
#include "os/confined_paths.h"

namespace warrant::os {
namespace {

constexpr mode_t kNewFileMode = 0666;
constexpr mode_t kNewFolderMode = 0777;
constexpr mode_t kPermissionBits = 0777;

// The next version of a file. Where the file system allows, it has no name until it is complete,
// so that a crash leaves nothing behind.
class NextVersion {
 public:
  NextVersion(const FileDescriptor& folder, const FileInfo& target)
      : folder_(folder.get()), path_(target.path), final_name_(target.name()) {}
  NextVersion(const NextVersion&) = delete;
  NextVersion& operator=(const NextVersion&) = delete;
  ~NextVersion() {
    if (named_) ::unlinkat(folder_, name_.c_str(), 0);
  }

  Status fill(std::string_view bytes) {
    WARRANT_TRY(create());
    WARRANT_TRY(adopt_owner_and_mode());
    WARRANT_TRY(write_all(file_.get(), bytes));
    if (::fdatasync(file_.get()) != 0) return call_failed("fdatasync", path_, errno);
    return {};
  }

  Status fill_exactly(const FileContent& content) {
    if (content.kind == FileKind::kSymlink) {
      named_ = ::symlinkat(content.bytes.c_str(), folder_, name_.c_str()) == 0;
      return named_ ? Status() : call_failed("symlinkat", path_, errno);
    }
    WARRANT_TRY(fill(content.bytes));
    struct stat status{};
    if (::fstat(file_.get(), &status) != 0) return call_failed("fstat", path_, errno);
    // Whoever may read it may run it, as git has it.
    const mode_t runnable = content.kind == FileKind::kExecutable ? (status.st_mode & 0444U) >> 2U : 0;
    if (::fchmod(file_.get(), (status.st_mode & kNewFileMode) | runnable) != 0)
      return call_failed("fchmod", path_, errno);
    return {};
  }

  Status publish() {
    if (!named_) {
      if (link_as(final_name_)) return {};
      named_ = link_as(name_);
      if (!named_) return call_failed("linkat", path_, errno);
    }
    if (::renameat(folder_, name_.c_str(), folder_, final_name_.c_str()) != 0) {
      return call_failed("renameat", path_, errno);
    }
    named_ = false;
    return {};
  }

 private:
  Status create() {
    static const bool kCanLinkLater = ::access("/proc/self/fd", X_OK) == 0;
    if (kCanLinkLater) {
      file_ = FileDescriptor(::openat(folder_, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode));
      if (file_) return {};
    }
    file_ = FileDescriptor(::openat(folder_, name_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode));
    if (!file_) return call_failed("openat", path_, errno);
    named_ = true;
    return {};
  }

  Status adopt_owner_and_mode() {
    struct stat old{};
    if (::fstatat(folder_, final_name_.c_str(), &old, AT_SYMLINK_NOFOLLOW) != 0) return {};
    if (!S_ISREG(old.st_mode)) return {};
    // Only root can give a file away. Anyone else becomes its owner, as with any editor.
    std::ignore = ::fchown(file_.get(), old.st_uid, old.st_gid);
    if (::fchmod(file_.get(), old.st_mode & kPermissionBits) != 0) {
      return call_failed("fchmod", path_, errno);
    }
    return {};
  }

  bool link_as(const std::string& name) {
    const std::string self = fmt::format("/proc/self/fd/{}", file_.get());
    return ::linkat(AT_FDCWD, self.c_str(), folder_, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }

  int folder_;
  std::string path_;
  std::string final_name_;
  std::string name_ = fmt::format(".warrant-{}.tmp", random_hex(8));
  FileDescriptor file_;
  bool named_ = false;
};

Status unless_objected(const std::optional<std::string>& objection) {
  if (objection) return fail_with(kProtected, "{}", *objection);
  return {};
}

}  // namespace

// Where a protected name is a symlink, as in `.claude -> config/claude`, its target is what must
// not change, and neither must the links and folders on the way there.
Status ConfinedFolder::check_aliases(const std::string& path, Last last) const {
  for (const std::string& literal : deny_.literal_paths()) {
    auto alias = resolve(literal, Last::kFollow);
    if (!alias || alias->links.empty()) continue;
    alias->links.push_back(alias->info.path);
    for (const std::string& stop : alias->links) {
      const std::string ours = fold_name(path);
      const std::string theirs = fold_name(stop);
      if (is_within(ours, theirs) || (last == Last::kKeep && is_within(theirs, ours))) {
        return unless_objected(deny_.objection(literal));
      }
    }
  }
  return {};
}

Result<ConfinedFolder::Resolved> ConfinedFolder::resolve_for_change(std::string_view path, Last last) const {
  auto resolved = resolve(path, last);
  if (!resolved && resolved.error().code != kFileError) return resolved;
  // In a linked worktree .git is a file, and "not a directory" would hide the real reason.
  WARRANT_TRY(unless_objected(deny_.objection(path)));
  if (!resolved) return resolved;
  WARRANT_TRY(unless_objected(deny_.objection(resolved->info.path)));
  for (const std::string& link : resolved->links) {
    WARRANT_TRY(unless_objected(deny_.objection(link)));
  }
  WARRANT_TRY(check_aliases(resolved->info.path, last));
  return resolved;
}

Result<FileDescriptor> ConfinedFolder::open_or_make_folder(const std::string& path) const {
  auto folder = open_exact(path, O_PATH | O_DIRECTORY);
  if (folder || folder.error().code != kNotFound || path.empty()) return folder;
  const FileDescriptor parent = WARRANT_TRY(open_or_make_folder(parent_path(path)));
  const std::string name = path.substr(path.rfind('/') + 1);
  if (::mkdirat(parent.get(), name.c_str(), kNewFolderMode) != 0 && errno != EEXIST) {
    return call_failed("mkdirat", path, errno);
  }
  return open_exact(path, O_PATH | O_DIRECTORY);
}

Status ConfinedFolder::make_folders(std::string_view path) const {
  const Resolved target = WARRANT_TRY(resolve_for_change(path, Last::kFollow));
  WARRANT_TRY(announce_({}));
  WARRANT_TRY(open_or_make_folder(target.info.path));
  return {};
}

Result<FileChange> ConfinedFolder::rewrite(std::string_view path, const Rewrite& make_bytes) const {
  const Resolved target = WARRANT_TRY(resolve_for_change(path, Last::kFollow));
  if (path.ends_with('/')) return fail_with(kFileError, "it names a directory; name a file inside it");
  FileChange change{.path = target.info.path, .before = {}, .after = {}};
  if (target.exists) {
    change.before = WARRANT_TRY(content_of(target.info));
  }
  std::string bytes = WARRANT_TRY(make_bytes(change.before));
  WARRANT_TRY(kConfinedFileBytes.check(bytes.size()));
  change.after = FileContent{change.before ? change.before->kind : FileKind::kFile, std::move(bytes)};
  WARRANT_TRY(announce_({&change, 1}));

  const FileDescriptor folder = WARRANT_TRY(open_or_make_folder(parent_path(change.path)));
  NextVersion next(folder, target.info);
  WARRANT_TRY(next.fill(change.after->bytes));
  WARRANT_TRY(next.publish());
  return change;
}

Result<FileChange> ConfinedFolder::restore(std::string_view path, FileContent content) const {
  const Resolved target = WARRANT_TRY(resolve_for_change(path, Last::kKeep));
  if (content.kind == FileKind::kSymlink) WARRANT_TRY(unless_objected(deny_.objection_to_renaming(target.info.path)));
  WARRANT_TRY(kConfinedFileBytes.check(content.bytes.size()));
  FileChange change{.path = target.info.path, .before = {}, .after = std::move(content)};
  if (target.exists) {
    change.before = WARRANT_TRY(content_of(target.info));
  }
  WARRANT_TRY(announce_({&change, 1}));

  const FileDescriptor folder = WARRANT_TRY(open_or_make_folder(parent_path(change.path)));
  NextVersion next(folder, target.info);
  WARRANT_TRY(next.fill_exactly(*change.after));
  WARRANT_TRY(next.publish());
  return change;
}

Result<FileChange> ConfinedFolder::write(std::string_view path, std::string bytes) const {
  return rewrite(path, [&](const std::optional<FileContent>&) -> Result<std::string> { return std::move(bytes); });
}

Result<FileChange> ConfinedFolder::append(std::string_view path, std::string_view bytes) const {
  return rewrite(path, [&](const std::optional<FileContent>& old) -> Result<std::string> {
    return std::string(old ? std::string_view(old->bytes) : "").append(bytes);
  });
}

// `top` and all beneath it, parents first, provided that none of it is protected.
Result<std::vector<FileInfo>> ConfinedFolder::changeable_tree(const FileInfo& top) const {
  if (top.path.empty()) return fail_with(kProtected, "that is the whole worktree; name something in it");
  std::vector<FileInfo> tree = {top};
  if (top.kind == FileKind::kFolder) {
    WARRANT_TRY(walk(top.path, [&](const FileInfo& info) {
      tree.push_back(info);
      return tree.size() > kConfinedTreeEntries.value ? Step::kStop : Step::kContinue;
    }));
  }
  WARRANT_TRY(kConfinedTreeEntries.check(tree.size()));
  std::uint64_t bytes = 0;
  for (const FileInfo& info : tree) {
    if (const auto objection = deny_.objection(info.path)) {
      return fail_with(kProtected, "it holds {}: {}", info.path, *objection);
    }
    WARRANT_TRY(kConfinedFileBytes.check(info.size));
    bytes += info.size;
  }
  WARRANT_TRY(kConfinedTreeBytes.check(bytes));
  return tree;
}

Status ConfinedFolder::remove(std::string_view path, bool recursive, std::vector<FileChange>& removed) const {
  const Resolved target = WARRANT_TRY(resolve_for_change(path, Last::kKeep));
  if (!target.exists) return call_failed("openat", path, ENOENT);
  const std::vector<FileInfo> tree = WARRANT_TRY(changeable_tree(target.info));
  if (tree.size() > 1 && !recursive) {
    return fail_with(kFileError, "the directory is not empty; set recursive to delete what it holds");
  }
  std::vector<FileChange> planned;
  for (const FileInfo& info : tree) {
    if (!info.has_content()) continue;
    FileContent before = WARRANT_TRY(content_of(info));
    planned.push_back({info.path, std::move(before), std::nullopt});
  }
  WARRANT_TRY(announce_(planned));
  for (std::size_t i = tree.size(); i-- > 0;) {
    const FileInfo& info = tree[i];
    const FileDescriptor folder = WARRANT_TRY(open_exact(parent_path(info.path), O_PATH | O_DIRECTORY));
    const int flags = info.kind == FileKind::kFolder ? AT_REMOVEDIR : 0;
    if (::unlinkat(folder.get(), std::string(info.name()).c_str(), flags) != 0) {
      return call_failed("unlinkat", info.path, errno);
    }
    if (!info.has_content()) continue;
    removed.push_back(std::move(planned.back()));
    planned.pop_back();
  }
  return {};
}

Result<std::vector<FileChange>> ConfinedFolder::move(std::string_view from, std::string_view to,
                                                     Existing existing) const {
  const Resolved source = WARRANT_TRY(resolve_for_change(from, Last::kKeep));
  const Resolved target = WARRANT_TRY(resolve_for_change(to, Last::kKeep));
  if (!source.exists) return call_failed("openat", from, ENOENT);
  const std::vector<FileInfo> tree = WARRANT_TRY(changeable_tree(source.info));
  const bool replaces =
      target.exists && existing == Existing::kReplaceFile && source.info.has_content() && target.info.has_content();
  if (replaces && source.info.path == target.info.path) return std::vector<FileChange>();
  if (target.exists && !replaces) {
    return fail_with(kFileError, "{} already exists; delete it or choose another name", to);
  }
  if (is_within(target.info.path, source.info.path)) {
    return fail_with(kFileError, "a directory cannot move into itself; choose another destination");
  }

  std::vector<FileChange> changes;
  for (const FileInfo& info : tree) {
    std::string moved = target.info.path + info.path.substr(source.info.path.size());
    WARRANT_TRY(kConfinedPathBytes.check(moved.size()));
    WARRANT_TRY(
        unless_objected(info.kind == FileKind::kSymlink ? deny_.objection_to_renaming(moved) : deny_.objection(moved)));
    if (!info.has_content()) continue;
    FileContent bytes = WARRANT_TRY(content_of(info));
    changes.push_back({info.path, bytes, std::nullopt});
    changes.push_back({std::move(moved), std::nullopt, std::move(bytes)});
  }
  if (replaces) changes.back().before = WARRANT_TRY(content_of(target.info));
  WARRANT_TRY(announce_(changes));

  const FileDescriptor old_folder = WARRANT_TRY(open_exact(parent_path(source.info.path), O_PATH | O_DIRECTORY));
  const FileDescriptor new_folder = WARRANT_TRY(open_or_make_folder(parent_path(target.info.path)));
  const std::string old_name(source.info.name());
  const std::string new_name(target.info.name());
  const auto rename = [&](unsigned flags) {
    return ::renameat2(old_folder.get(), old_name.c_str(), new_folder.get(), new_name.c_str(), flags);
  };
  // NFS does not know the flag.
  if (rename(replaces ? 0 : RENAME_NOREPLACE) != 0 && (errno != EINVAL || rename(0) != 0)) {
    return call_failed("renameat", from, errno);
  }
  return changes;
}

}  // namespace warrant::os
