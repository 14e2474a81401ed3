// File operations that cannot leave one folder, whatever else happens to it meanwhile.
//
// A path is first reduced to one without symlinks, and the deny list is applied to that. The
// kernel then opens it with openat2, which refuses every symlink and every step outside, so a link
// swapped in between the two makes the call fail rather than go elsewhere. Any number of threads
// may share one ConfinedFolder.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/file.h"
#include "base/limit.h"
#include "base/result.h"
#include "os/deny_list.h"

namespace warrant::os {

// The codes of the errors below. Messages do not name the operation; callers put it in front.
inline constexpr std::string_view kEscapes = "E_FS_ESCAPE";
inline constexpr std::string_view kProtected = "E_FS_PROTECTED";
inline constexpr std::string_view kNotFound = "E_FS_NOT_FOUND";
inline constexpr std::string_view kFileError = "E_FS";

inline constexpr Limit kConfinedFileBytes{"worktree-file-size", 32 * kMiB, "bytes",
                                          "split the file, or ask the operator to change it"};
inline constexpr Limit kConfinedTreeEntries{"folder-entries", 10'000, "entries",
                                            "move or delete its subfolders one at a time"};
inline constexpr Limit kConfinedTreeBytes{"folder-size", 128 * kMiB, "bytes",
                                          "move or delete its subfolders one at a time"};
inline constexpr Limit kConfinedPathBytes{"path-length", 2048, "bytes", "use a shorter path"};

enum class FileKind : std::uint8_t { kFile, kExecutable, kSymlink, kFolder, kSpecial };

struct FileInfo {
  std::string path;  // From the root, free of symlinks; empty for the root itself.
  FileKind kind = FileKind::kFile;
  std::uint64_t size = 0;

  [[nodiscard]] bool is_file() const { return kind == FileKind::kFile || kind == FileKind::kExecutable; }
  [[nodiscard]] bool has_content() const { return is_file() || kind == FileKind::kSymlink; }
  [[nodiscard]] std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }
};

struct FileContent {
  FileKind kind = FileKind::kFile;
  std::string bytes;  // For a symlink, its target.
};

// What an operation did to one file. A side is absent where the file did not exist.
struct FileChange {
  std::string path;
  std::optional<FileContent> before;
  std::optional<FileContent> after;
};

// Tells, without reading a file, whether it may have changed since another look.
struct FileStamp {
  std::int64_t changed_ns = 0;  // The inode's change time, which no program can set.
  std::int64_t modified_ns = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  FileKind kind = FileKind::kSpecial;

  bool operator==(const FileStamp&) const = default;
};

class ConfinedFolder {
 public:
  // `root` must be a real folder, not a symlink to one. Fails on a kernel without openat2.
  static Result<ConfinedFolder> open(const Path& root, DenyList deny = DenyList());

  [[nodiscard]] const Path& root() const { return root_; }
  [[nodiscard]] const DenyList& deny_list() const { return deny_; }

  // Called with each operation's changes once they are known to be allowed, and before any is made, so that they can be
  // recorded first. Its failure calls the operation off. Set it before the folder is shared.
  using Announce = std::function<Status(std::span<const FileChange>)>;
  void announce_changes_to(Announce announce) { announce_ = std::move(announce); }

  // These follow symlinks that stay inside. A name that is not there stands for one that differs only in Unicode form.
  Result<FileInfo> stat(std::string_view path) const;
  Result<std::string> read(std::string_view path) const;
  // The folder's entries in byte order; symlinks among them are reported as such.
  Result<std::vector<FileInfo>> list(std::string_view path) const;

  // These follow no symlink at all, and take one as a file that holds its target.
  Result<FileContent> content_of(const FileInfo& info) const;
  Result<Digest> digest_of(const FileInfo& info) const;  // Of a file of any size.
  // A path that leads nowhere gets an empty stamp. Quickest when neighbours share a folder.
  [[nodiscard]] std::vector<FileStamp> stamps(const std::vector<std::string_view>& paths) const;

  // Visits all that lies beneath a folder, parents first, never through a symlink.
  enum class Step : std::uint8_t { kContinue, kSkipFolder, kStop };
  Status walk(std::string_view path, const std::function<Step(const FileInfo&)>& visit) const;

  // These replace a file in one step, keep its mode, and create missing parent folders.
  using Rewrite = std::function<Result<std::string>(const std::optional<FileContent>& old)>;
  Result<FileChange> rewrite(std::string_view path, const Rewrite& make_bytes) const;
  Result<FileChange> write(std::string_view path, std::string bytes) const;
  Result<FileChange> append(std::string_view path, std::string_view bytes) const;
  // Gives the path this very content and kind, in place of a file or symlink that is there.
  Result<FileChange> restore(std::string_view path, FileContent content) const;
  Status make_folders(std::string_view path) const;

  // These act on a symlink itself, never on its target. Nothing is touched if anything concerned
  // is protected. `removed` is complete even when the system stops the removal halfway.
  Status remove(std::string_view path, bool recursive, std::vector<FileChange>& removed) const;
  // What to do if something is at `to`. Only a file or symlink can ever take the place of one.
  enum class Existing : bool { kRefuse, kReplaceFile };
  Result<std::vector<FileChange>> move(std::string_view from, std::string_view to,
                                       Existing existing = Existing::kRefuse) const;

 private:
  enum class Last : std::uint8_t { kFollow, kKeep };
  struct Resolved {
    FileInfo info;
    bool exists = false;
    std::vector<std::string> links;  // The symlinks that the path led through.
  };

  ConfinedFolder(Path root, FileDescriptor descriptor, DenyList deny);

  Result<Resolved> resolve(std::string_view path, Last last) const;
  Result<Resolved> resolve_for_change(std::string_view path, Last last) const;
  [[nodiscard]] std::string existing_spelling(const std::string& folder, const std::string& name) const;
  Status check_aliases(const std::string& path, Last last) const;
  Result<FileDescriptor> open_exact(const std::string& path, int flags) const;
  Result<FileDescriptor> open_or_make_folder(const std::string& path) const;
  Result<FileDescriptor> open_file(const FileInfo& info) const;
  Result<std::vector<FileInfo>> entries_of(const std::string& folder) const;
  Result<std::vector<FileInfo>> changeable_tree(const FileInfo& top) const;
  [[nodiscard]] Failure escape(std::string_view path) const;

  Path root_;
  FileDescriptor descriptor_;
  DenyList deny_;
  Announce announce_ = [](std::span<const FileChange>) { return Status(); };
};

}  // namespace warrant::os
