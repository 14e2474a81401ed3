#include "tools/checkout/history.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "base/normal_form.h"
#include "base/text.h"
#include "broker/episodes.h"
#include "os/git.h"
#include "tools/checkout/contents.h"
#include "tools/checkout/ignore_rules.h"
#include "tools/checkout/tree_scan.h"
#include "tools/checkout/unfollowed.h"

namespace warrant::tools {
namespace {

Result<broker::Episode> known_episode(const ledger::Ledger& ledger, std::string_view id) {
  std::optional<broker::Episode> episode = WARRANT_TRY(broker::find_episode(ledger, id));
  if (!episode) return broker::live_episode(ledger, id);
  return std::move(*episode);
}

Result<RecordedTree> required_baseline(const ledger::Ledger& ledger, const std::string& episode) {
  std::optional<RecordedTree> baseline = WARRANT_TRY(baseline_of(ledger, episode));
  if (!baseline) return fail("the record holds no first snapshot of episode {}; it may have been erased", episode);
  return std::move(*baseline);
}

// Every folder is made before any symlink, so that no path can lead through one.
Status make_parent_folders(const Manifest& files, const Path& into) {
  std::set<Path> folders = {into};
  for (const ManifestFile& file : files) {
    if (file.path.starts_with('/') || std::ranges::count(split(file.path, '/'), "..") > 0)
      return fail("the record names a path outside its worktree: {}", file.path);
    folders.insert((into / file.path).parent_path());
  }
  for (const Path& folder : folders) WARRANT_TRY(make_folder(folder));
  return {};
}

Status restore_file(const Path& path, os::FileKind kind, std::string_view bytes) {
  if (kind != os::FileKind::kSymlink) return write_file(path, bytes, kind == os::FileKind::kExecutable ? 0777 : 0666);
  std::error_code error;
  std::filesystem::create_symlink(bytes, path, error);
  if (error) return fail("cannot make the symlink {}: {}", path.native(), error.message());
  return {};
}

// One side of a diff, as the file commands of `git fast-import`.
class ImportedSide {
 public:
  Status add(const ManifestFile& file, std::string_view bytes) {
    std::string quoted;
    for (const unsigned char c : file.path) quoted += fmt::format("\\{:03o}", c);
    const int mode = file.kind == os::FileKind::kSymlink      ? 120000
                     : file.kind == os::FileKind::kExecutable ? 100755
                                                              : 100644;
    commands_[file.path] = fmt::format("M {} inline \"{}\"\ndata {}\n{}\n", mode, quoted, bytes.size(), bytes);
    return {};
  }

  [[nodiscard]] std::string commit(std::string_view branch, const std::vector<std::string>& without) const {
    std::string text = fmt::format("commit refs/heads/{}\ncommitter warrant <> 0 +0000\ndata 0\n", branch);
    for (const auto& [path, command] : commands_) {
      if (!std::ranges::binary_search(without, path)) text += command;
    }
    return text;
  }

 private:
  std::map<std::string, std::string> commands_;
};

// A repository of its own keeps the user's untouched, and its attributes and filters out of the matter.
Result<std::string> patch_between(const ledger::Ledger& ledger, const std::string& commits, Patch form) {
  const ScratchFolder scratch = WARRANT_TRY(ScratchFolder::make(ledger.location().folder));
  os::GitOptions options;
  options.environment = {{"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}};
  WARRANT_TRY(os::git_output(scratch.path(), {"init", "--quiet", "--template="}, options));
  options.input = commits;
  WARRANT_TRY(os::git_output(scratch.path(), {"fast-import", "--quiet"}, options));
  options.input = {};
  return os::git_output(scratch.path(),
                        {"-c", "core.quotePath=false", "diff-tree", "-r", form == Patch::kText ? "--patch" : "--binary",
                         "--find-renames", "before", "after"},
                        options);
}

Manifest files_among(const Manifest& files, const std::vector<RecordedChange>& changes) {
  Manifest chosen;
  std::ranges::copy_if(files, std::back_inserter(chosen), [&](const ManifestFile& file) {
    return std::ranges::binary_search(changes, file.path, {}, &RecordedChange::path);
  });
  return chosen;
}

}  // namespace

Result<Rebuilt> rebuild_files(const ledger::Ledger& ledger, std::string_view episode, std::optional<ledger::Index> at,
                              const Path& into) {
  const Checkout checkout = Checkout::of(WARRANT_TRY(known_episode(ledger, episode)));
  RecordedTree tree = WARRANT_TRY(required_baseline(ledger, checkout.episode));
  const ledger::Index last = WARRANT_TRY(ledger.head()).size - 1;
  // The entry just before the first snapshot is the one that made the episode.
  if (at && (*at + 1 < tree.entry || *at > last))
    return fail("the files of episode {} are known from entry {} to entry {}", episode, tree.entry, last);
  std::error_code error;
  if (std::filesystem::exists(into, error) && !std::filesystem::is_empty(into, error))
    return fail("{} is not empty; name a new folder", into.native());

  Advance advanced = WARRANT_TRY(advance(tree, ledger, checkout.episode, at.value_or(last) + 1, IgnoredFiles::kKeep));
  WARRANT_TRY(make_parent_folders(tree.files, into));
  std::vector<std::string> missing =
      WARRANT_TRY(fetch_contents(ledger, checkout, tree.files, [&](const ManifestFile& file, std::string_view bytes) {
        return restore_file(into / file.path, file.kind, bytes);
      }));
  return Rebuilt{tree.entry, tree.files.size() - missing.size(), std::move(missing), std::move(advanced.uncertain)};
}

Result<RecordedTree> starting_tree(const ledger::Ledger& ledger, const Checkout& checkout) {
  RecordedTree start = WARRANT_TRY(required_baseline(ledger, checkout.episode));
  std::set<std::string> seen;
  for (const ManifestFile& file : start.files) seen.insert(file.path);
  Manifest found;
  std::vector<std::string> paths;
  WARRANT_TRY(
      ledger.scan({.from = start.entry + 1, .episode = checkout.episode}, [&](const ledger::Record& record) -> Status {
        for (const RecordedChange& change : changes_in(record.invocation.facts)) {
          if (!seen.insert(change.path).second || !change.before) continue;
          found.push_back({change.path, change.kind, *change.before});
          paths.push_back(change.path);
        }
        return {};
      }));
  // The others were made after the start, by something that left no record.
  const std::set<std::string> ignored = WARRANT_TRY(ignored_among(checkout, paths, ledger.location().folder));
  std::ranges::copy_if(found, std::back_inserter(start.files),
                       [&](const ManifestFile& file) { return ignored.contains(file.path); });
  std::ranges::sort(start.files, {}, &ManifestFile::path);
  return start;
}

bool lies_under(std::string_view path, std::string_view place) {
  return place.empty() || (composed(path) + '/').starts_with(composed(place) + '/');
}

Result<EpisodeDiff> diff_episode(ledger::Ledger& ledger, std::string_view episode, const DiffOptions& options) {
  const broker::Episode found = WARRANT_TRY(known_episode(ledger, episode));
  const Checkout checkout = Checkout::of(found);
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(ledger, episode));
  const Manifest start = WARRANT_TRY(starting_tree(ledger, checkout)).files;
  std::optional<TreeScan> scan;
  RecordedTree last;
  if (found.removed) {
    last = WARRANT_TRY(required_baseline(ledger, checkout.episode));
    WARRANT_TRY(advance(last, ledger, checkout.episode, std::nullopt, IgnoredFiles::kKeep));
  } else {
    scan = WARRANT_TRY(scan_tree(ledger, checkout));
  }
  const Manifest& now = scan ? scan->files : last.files;
  EpisodeDiff diff{changes_between(start, now), {}, {}, {}};
  if (scan) diff.ignored = WARRANT_TRY(unfollowed_changes(checkout, found.created, now));
  // A file that git has come to ignore was not deleted.
  std::erase_if(diff.changes, [&](const RecordedChange& change) {
    return scan && !change.after && os::FileInfo{"", scan->folder.stamps({change.path})[0].kind}.has_content();
  });
  std::erase_if(diff.changes, [&](const RecordedChange& change) { return !lies_under(change.path, options.under); });
  std::erase_if(diff.ignored, [&](const std::string& path) { return !lies_under(path, options.under); });
  if (diff.changes.empty() || options.patch == Patch::kNone) return diff;

  ImportedSide before;
  ImportedSide after;
  diff.missing = WARRANT_TRY(
      fetch_contents(ledger, checkout, files_among(start, diff.changes), std::bind_front(&ImportedSide::add, &before)));
  Manifest unread;
  for (const ManifestFile& file : files_among(now, diff.changes)) {
    const auto content =
        scan ? scan->folder.content_of({file.path, file.kind, 0}) : Result<os::FileContent>(fail("removed"));
    if (content) {
      WARRANT_TRY(after.add(file, content->bytes));
    } else {
      unread.push_back(file);
    }
  }
  std::ranges::move(WARRANT_TRY(fetch_contents(ledger, checkout, unread, std::bind_front(&ImportedSide::add, &after))),
                    std::back_inserter(diff.missing));
  std::ranges::sort(diff.missing);
  diff.missing.erase(std::ranges::unique(diff.missing).begin(), diff.missing.end());
  diff.patch = WARRANT_TRY(patch_between(
      ledger, before.commit("before", diff.missing) + after.commit("after", diff.missing), options.patch));
  return diff;
}

}  // namespace warrant::tools
