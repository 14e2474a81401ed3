#include "tools/checkout/tree_scan.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <iterator>
#include <set>
#include <span>
#include <thread>
#include <utility>

#include "base/text.h"
#include "os/git.h"
#include "os/protected_paths.h"
#include "tools/checkout/ignore_rules.h"
#include "tools/checkout/tree_cache.h"

namespace warrant::tools {
namespace {

// Going over this many entries again costs about as much as writing the cache.
constexpr std::size_t kEntriesWorthCaching = 200;
// So does reading this many bytes again, with a page for each file, for every thousand files in the cache.
constexpr std::size_t kBytesWorthCaching = 32 * kKiB;
constexpr std::size_t kFilesWorthAThread = 2000;
constexpr std::size_t kMostStampThreads = 8;

// Git lists the untracked files and then the tracked ones, each in order. A name with a final slash is another
// repository that merely lies in this one.
std::vector<std::string_view> listed_paths(std::string_view listing) {
  std::vector<std::string_view> paths = split(listing, '\0');
  std::erase_if(paths, [](std::string_view path) { return path.empty() || path.ends_with('/'); });
  const auto second_run = std::ranges::is_sorted_until(paths);
  if (!std::is_sorted(second_run, paths.end())) std::sort(second_run, paths.end());
  std::vector<std::string_view> merged(paths.size());
  std::merge(paths.begin(), second_run, second_run, paths.end(), merged.begin());
  merged.erase(std::unique(merged.begin(), merged.end()), merged.end());
  return merged;
}

// Shared among the cores, as `git status` does it.
std::vector<os::FileStamp> stamps_of(const os::ConfinedFolder& folder, const Manifest& files) {
  const std::size_t threads = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, kMostStampThreads);
  const std::size_t share = std::max(kFilesWorthAThread, (files.size() / threads) + 1);
  std::vector<os::FileStamp> stamps(files.size());
  const auto stamp_from = [&](std::size_t first) {
    std::vector<std::string_view> paths;
    for (std::size_t i = first; i < std::min(first + share, files.size()); ++i) paths.emplace_back(files[i].path);
    std::ranges::copy(folder.stamps(paths), std::span(stamps).subspan(first).begin());
  };
  std::vector<std::future<void>> others;
  for (std::size_t first = share; first < files.size(); first += share) {
    others.push_back(std::async(std::launch::async, stamp_from, first));
  }
  stamp_from(0);
  for (std::future<void>& other : others) other.get();
  return stamps;
}

class TreeScanner {
 public:
  TreeScanner(const Checkout& checkout, const os::ConfinedFolder& folder, Manifest& known)
      : checkout_(checkout), folder_(folder), known_(known), known_stamps_(stamps_of(folder, known)) {}

  Result<Manifest> scan(std::string_view listing) {
    files_.reserve(known_.size());
    WARRANT_TRY(add_listed(listed_paths(listing)));
    if (!std::ranges::is_sorted(files_, {}, &ManifestFile::path)) std::ranges::sort(files_, {}, &ManifestFile::path);
    // A submodule's files may also be in the index of the repository around it.
    files_.erase(std::ranges::unique(files_, {}, &ManifestFile::path).begin(), files_.end());
    if (!checkout_.ignore_rules.empty()) WARRANT_TRY(add_unlisted());
    return std::move(files_);
  }

  [[nodiscard]] bool still_exists(const std::string& path) const {
    const auto found = std::ranges::lower_bound(known_, path, {}, &ManifestFile::path);
    return os::FileInfo{"", known_stamps_[found - known_.begin()].kind}.has_content();
  }
  // Whether the known files have gained stamps that the next scan would be glad of.
  [[nodiscard]] bool learned() const { return learned_ > kBytesWorthCaching * known_.size() / 1000; }

 private:
  Status add_listed(const std::vector<std::string_view>& paths) {
    std::vector<std::string_view> unknown;
    std::size_t next = 0;
    for (const std::string_view path : paths) {
      while (next < known_.size() && known_[next].path < path) ++next;
      if (next < known_.size() && known_[next].path == path) {
        WARRANT_TRY(add(path, known_stamps_[next], &known_[next]));
      } else {
        unknown.push_back(path);
      }
    }
    const std::vector<os::FileStamp> stamps = folder_.stamps(unknown);
    for (std::size_t i = 0; i < unknown.size(); ++i) WARRANT_TRY(add(unknown[i], stamps[i], nullptr));
    return {};
  }

  // An ignored file is followed like any other once a tool has written it.
  Status add_unlisted() {
    const std::size_t listed = files_.size();
    for (std::size_t i = 0, next = 0; i < known_.size(); ++i) {
      while (next < listed && files_[next].path < known_[i].path) ++next;
      const bool is_listed = next < listed && files_[next].path == known_[i].path;
      if (!is_listed && known_stamps_[i].kind != os::FileKind::kFolder)
        WARRANT_TRY(add(known_[i].path, known_stamps_[i], &known_[i]));
    }
    if (files_.size() != listed) std::ranges::sort(files_, {}, &ManifestFile::path);
    return {};
  }

  Status add(std::string_view path, const os::FileStamp& stamp, ManifestFile* known) {
    if (stamp.kind == os::FileKind::kFolder) return add_submodule(path);
    if (stamp.kind == os::FileKind::kSpecial) return {};
    if (known == nullptr && is_mount_point_stub(path, stamp)) return {};
    if (known != nullptr && known->stamp == stamp) {
      files_.push_back(*known);
      return {};
    }
    const auto digest = folder_.digest_of({std::string(path), stamp.kind, stamp.size});
    if (!digest && digest.error().code == os::kNotFound) return {};
    // A file that we may not read can still be seen to change.
    ManifestFile file{std::string(path), stamp.kind,
                      digest ? *digest : sha256(fmt::format("unreadable {} {}", stamp.changed_ns, stamp.size))};
    if (has_settled(stamp)) file.stamp = stamp;
    if (known != nullptr && known->digest == file.digest && known->kind == file.kind && has_settled(stamp)) {
      known->stamp = stamp;
      learned_ += stamp.size + (4 * kKiB);
    }
    files_.push_back(std::move(file));
    return {};
  }

  Status add_submodule(std::string_view path) {
    const std::string marker = fmt::format("{}/.git", path);
    if (folder_.stamps({marker})[0] == os::FileStamp()) return {};
    const std::string inner =
        WARRANT_TRY(os::git_output(folder_.root() / path, listing_arguments(checkout_, {"--cached", "--others"}, path),
                                   {.timeout = std::chrono::minutes(5)}));
    std::string listing;
    for (const std::string_view name : listed_paths(inner))
      listing.append(path).append("/").append(name).push_back('\0');
    return add_listed(listed_paths(listing));
  }

  // While a command runs, Claude Code's sandbox keeps it from making .bashrc and the like with empty, read-only files.
  [[nodiscard]] bool is_mount_point_stub(std::string_view path, const os::FileStamp& stamp) const {
    if (stamp.size != 0 || !(path.starts_with('.') || contains(path, "/."))) return false;
    std::error_code error;
    const auto mode = symlink_status(folder_.root() / path, error).permissions();
    return (mode & std::filesystem::perms::owner_write) == std::filesystem::perms::none;
  }

  // A file could change again within one tick of the file system's clock and keep its stamp.
  [[nodiscard]] bool has_settled(const os::FileStamp& stamp) const {
    using namespace std::chrono_literals;
    const std::chrono::nanoseconds changed(stamp.changed_ns);
    return changed + (changed % 1s == 0s ? 2000ms : 50ms) < started_;
  }

  std::chrono::nanoseconds started_ = std::chrono::system_clock::now().time_since_epoch();
  const Checkout& checkout_;
  const os::ConfinedFolder& folder_;
  Manifest& known_;
  std::vector<os::FileStamp> known_stamps_;
  Manifest files_;
  std::uint64_t learned_ = 0;
};

// Nothing, if the record holds no tree.
Result<std::optional<RecordedTree>> recorded_tree(const ledger::Ledger& ledger, const Checkout& checkout,
                                                  Advance& advanced) {
  std::optional<RecordedTree> recorded = load_cached_tree(ledger, checkout.episode);
  if (!recorded) recorded = WARRANT_TRY(baseline_of(ledger, checkout.episode));
  if (recorded) advanced = WARRANT_TRY(advance(*recorded, ledger, checkout.episode, std::nullopt, IgnoredFiles::kDrop));
  return recorded;
}

}  // namespace

Result<TreeScan> scan_files(const ledger::Ledger& ledger, const Checkout& checkout,
                            const std::vector<std::string>& paths) {
  Advance advanced;
  std::optional<RecordedTree> recorded = WARRANT_TRY(recorded_tree(ledger, checkout, advanced));
  if (!recorded) return scan_tree(ledger, checkout);
  Manifest known;
  std::string listing;
  std::vector<std::string> unknown{"--"};
  for (const std::string& path : std::set(paths.begin(), paths.end())) {
    const auto found = std::ranges::lower_bound(recorded->files, path, {}, &ManifestFile::path);
    if (found != recorded->files.end() && found->path == path) {
      known.push_back(*found);
      listing.append(path).push_back('\0');
    } else {
      unknown.push_back(":(literal)" + path);
    }
  }
  if (unknown.size() > 1) {
    // Only git can tell whether a new file is ignored, and it says nothing of one in a submodule.
    if (checkout.ignore_rules.size() > 1) return scan_tree(ledger, checkout);
    std::vector<std::string> arguments = listing_arguments(checkout, {"--cached", "--others"});
    arguments.insert(arguments.end(), unknown.begin(), unknown.end());
    listing += WARRANT_TRY(checkout.git(arguments));
  }
  TreeScan scan{.folder = WARRANT_TRY(os::ConfinedFolder::open(checkout.root)), .compared_with = recorded->entry};
  scan.changes = changes_between(known, WARRANT_TRY(TreeScanner(checkout, scan.folder, known).scan(listing)));
  if (!scan.changes.empty()) {
    apply_changes(recorded->files, scan.changes);
    recorded->known_digest.reset();
  }
  scan.tree = recorded->digest();
  scan.files = std::move(recorded->files);
  return scan;
}

Result<TreeScan> scan_tree(const ledger::Ledger& ledger, const Checkout& checkout) {
  WARRANT_TRY(os::finish_abandoned_guard(guard_notes(ledger.location().folder) / checkout.episode));
  os::ConfinedFolder folder = WARRANT_TRY(os::ConfinedFolder::open(checkout.root));
  // Git walks the folders while we look at the files that we already know.
  auto listing = std::async(std::launch::async,
                            [&] { return checkout.git(listing_arguments(checkout, {"--cached", "--others"})); });

  Advance advanced;
  std::optional<RecordedTree> recorded = WARRANT_TRY(recorded_tree(ledger, checkout, advanced));
  Manifest nothing;
  TreeScanner scanner(checkout, folder, recorded ? recorded->files : nothing);
  Manifest files = WARRANT_TRY(scanner.scan(WARRANT_TRY(listing.get())));

  std::vector<RecordedChange> changes;
  if (recorded) changes = changes_between(recorded->files, files);
  const Digest tree = recorded && changes.empty() ? recorded->digest() : manifest_digest(files);
  TreeScan scan{std::move(folder), std::move(files), tree, std::nullopt, {}, {}};
  if (!recorded) return scan;
  scan.compared_with = recorded->entry;
  for (RecordedChange& change : changes) {
    if (!change.after && scanner.still_exists(change.path)) {
      scan.ignored.push_back(std::move(change.path));
    } else {
      scan.changes.push_back(std::move(change));
    }
  }
  if (scanner.learned() || advanced.changed || advanced.entries > kEntriesWorthCaching)
    cache_tree(ledger, checkout.episode, *recorded);
  scan.recorded = *std::move(recorded);
  return scan;
}

}  // namespace warrant::tools
