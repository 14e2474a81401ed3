#include "tools/checkout/snapshot.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "broker/episodes.h"
#include "ledger/store/store.h"
#include "reports/record/activity.h"
#include "tools/checkout/contents.h"
#include "tools/checkout/tree_cache.h"
#include "tools/checkout/tree_scan.h"
#include "tools/hooks/secrets.h"

namespace warrant::tools {
namespace {

class ContentKeeper {
 public:
  ContentKeeper(std::vector<ledger::Attachment>& attachments, std::uint64_t room, bool hides_secrets)
      : attachments_(attachments), room_(room), hides_secrets_(hides_secrets) {}

  void keep_new(const os::ConfinedFolder& folder, const ManifestFile& file) {
    const std::uint64_t size = folder.stamps({file.path})[0].size;
    if (!has_room(size)) return;
    auto content = folder.content_of({file.path, file.kind, size});
    ledger::Object object = ledger::Object::of(kFileObject, content ? std::move(content->bytes) : "");
    // The file may have changed again since it was scanned.
    if (object.hash == file.digest) {
      keep(file, new_content(file.path, std::move(object)));
    } else {
      ++omitted_;
    }
  }

  Status keep_old(const ledger::Ledger& ledger, const Checkout& checkout, const Manifest& files) {
    const auto use = [&](const ManifestFile& file, std::string_view bytes) -> Status {
      if (has_room(bytes.size()))
        keep(file, old_content(file.path, ledger::Object::of(kFileObject, std::string(bytes))));
      return {};
    };
    const std::size_t missing = WARRANT_TRY(fetch_contents(ledger, checkout, files, use)).size();
    omitted_ += missing;
    return {};
  }

  [[nodiscard]] std::size_t omitted() const { return omitted_; }

 private:
  void keep(const ManifestFile& file, ledger::Attachment content) {
    if (hides_secrets_ && is_file_of_secrets(file.path)) {
      ++omitted_;
      return;
    }
    if (hides_secrets_) {
      if (std::string censored = without_secrets(*content.object.payload); censored != *content.object.payload) {
        content = {reports::censored_copy_name(file.digest), ledger::Object::of(kFileObject, std::move(censored))};
        ++omitted_;
      }
    }
    attachments_.push_back(std::move(content));
  }

  bool has_room(std::uint64_t size) {
    const bool fits = size <= os::kConfinedFileBytes.value && size <= room_;
    if (fits) room_ -= size;
    omitted_ += fits ? 0 : 1;
    return fits;
  }

  std::vector<ledger::Attachment>& attachments_;
  std::uint64_t room_;
  bool hides_secrets_;
  std::size_t omitted_ = 0;
};

Result<SnapshotParts> parts_of_scan(const ledger::Ledger& ledger, const Checkout& checkout, const TreeScan& scan,
                                    std::uint64_t room) {
  SnapshotParts parts{
      scan.tree,
      {{"tree", scan.tree.ref()}, {"files", scan.files.size()}, {"changes", changes_json(scan.changes)}},
      {}};
  // The user's own checkout holds what no agent was given, and needs no record to be rebuilt from.
  ContentKeeper keeper(parts.attachments, room, checkout.attached());
  if (!scan.compared_with) {
    parts.facts["baseline"] = true;
    parts.attachments.push_back({"manifest", ledger::Object::of(kManifestObject, manifest_text(scan.files))});
    for (const ManifestFile& file : WARRANT_TRY(files_beyond_base(checkout, scan.files)))
      keeper.keep_new(scan.folder, file);
  }
  Manifest replaced;
  for (const RecordedChange& change : scan.changes) {
    if (change.after) keeper.keep_new(scan.folder, {change.path, change.kind, *change.after});
    if (change.before) replaced.push_back({change.path, change.kind, *change.before});
  }
  WARRANT_TRY(keeper.keep_old(ledger, checkout, replaced));
  if (keeper.omitted() > 0) parts.facts["contents_omitted"] = keeper.omitted();

  JsonArray ignored;
  for (const std::string& path : scan.ignored) put_path(ignored.emplace_back(JsonObject()).as_object(), path);
  if (!ignored.empty()) parts.facts["ignored"] = std::move(ignored);
  return parts;
}

std::uint64_t attached_bytes(const ledger::Draft& draft) {
  std::uint64_t bytes = 0;
  for (const ledger::Attachment& attachment : draft.attachments) bytes += attachment.object.payload->size();
  return bytes;
}

Result<Snapshot> append_snapshot(ledger::Ledger& ledger, const Checkout& checkout, TreeScan& scan,
                                 std::string_view reason, std::uint64_t room) {
  SnapshotParts parts = WARRANT_TRY(parts_of_scan(ledger, checkout, scan, room));
  Snapshot snapshot{scan.tree, 0, scan.files.size(), scan.changes.size()};
  ledger::Draft draft =
      ledger::Draft::of(kSnapshotTool, {{"reason", reason}},
                        {{"tree", scan.tree.ref()}, {"files", snapshot.files}, {"changes", snapshot.changes}});
  draft.invocation.episode = checkout.episode;
  draft.invocation.facts = std::move(parts.facts);
  draft.invocation.facts["reason"] = reason;
  draft.attachments = std::move(parts.attachments);
  const ledger::Entry entry = WARRANT_TRY(ledger.append(draft));
  cache_tree(ledger, checkout.episode, {std::move(scan.files), entry.index, entry.hash, scan.tree});
  snapshot.entry = entry.index;
  snapshot.kept = attached_bytes(draft);
  return snapshot;
}

// Of a file that is gone, the nearest folder that is left tells when something was last taken out of it.
bool changed_before(const os::ConfinedFolder& folder, std::string_view path, std::chrono::nanoseconds time) {
  using namespace std::chrono_literals;
  os::FileStamp stamp = folder.stamps({path})[0];
  while (stamp == os::FileStamp() && path != ".") {
    path = contains(path, "/") ? path.substr(0, path.rfind('/')) : ".";
    stamp = folder.stamps({path})[0];
  }
  const std::chrono::nanoseconds changed(stamp.changed_ns);
  // Some file systems round a time down by as much as two seconds.
  return changed + (changed % 1s == 0s ? 2s : 0s) < time;
}

// Moves the changes that are older than `time` from the scan into a snapshot, if there are any.
Result<Snapshot> snapshot_as_of(ledger::Ledger& ledger, const Checkout& checkout, TreeScan& scan,
                                std::chrono::nanoseconds time, std::uint64_t room) {
  std::vector<RecordedChange> older;
  for (RecordedChange& change : std::exchange(scan.changes, {}))
    (changed_before(scan.folder, change.path, time) ? older : scan.changes).push_back(std::move(change));
  if (older.empty()) return Snapshot{scan.recorded.digest(), scan.recorded.entry};
  TreeScan earlier{.folder = WARRANT_TRY(os::ConfinedFolder::open(checkout.root)),
                   .files = std::move(scan.recorded.files),
                   .compared_with = scan.compared_with,
                   .changes = std::move(older)};
  apply_changes(earlier.files, earlier.changes);
  earlier.tree = manifest_digest(earlier.files);
  return append_snapshot(ledger, checkout, earlier, "exec", room);
}

}  // namespace

Result<SnapshotParts> snapshot_parts(const ledger::Ledger& ledger, const Checkout& checkout) {
  return parts_of_scan(ledger, checkout, WARRANT_TRY(scan_tree(ledger, checkout)), kSnapshotContentBytes);
}

Result<Snapshot> take_snapshot(ledger::Ledger& ledger, std::string_view episode, std::string_view reason,
                               WhenUnchanged unchanged) {
  const Checkout checkout = Checkout::of(WARRANT_TRY(broker::live_episode(ledger, episode)));
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(ledger, episode));
  const auto under_way = ledger.store().mark_under_way();
  TreeScan scan = WARRANT_TRY(scan_tree(ledger, checkout));
  if (scan.compared_with && scan.changes.empty() && scan.ignored.empty() && unchanged == WhenUnchanged::kRecordNothing)
    return Snapshot{scan.tree, *scan.compared_with, scan.files.size()};
  return append_snapshot(ledger, checkout, scan, reason, kSnapshotContentBytes);
}

Result<Snapshot> record_edit(ledger::Ledger& ledger, const Checkout& checkout, const std::vector<std::string>& paths,
                             std::uint64_t room) {
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(ledger, checkout.episode));
  const auto under_way = ledger.store().mark_under_way();
  TreeScan scan = WARRANT_TRY(scan_files(ledger, checkout, paths));
  if (scan.compared_with && scan.changes.empty()) return Snapshot{scan.tree, *scan.compared_with, scan.files.size()};
  return append_snapshot(ledger, checkout, scan, "edit", room);
}

Result<std::uint64_t> record_finished_command(ledger::Ledger& ledger, const Checkout& checkout, ledger::Draft draft,
                                              std::chrono::nanoseconds began, std::uint64_t room) {
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(ledger, checkout.episode));
  const auto under_way = ledger.store().mark_under_way();
  TreeScan scan = WARRANT_TRY(scan_tree(ledger, checkout));
  const Snapshot before = WARRANT_TRY(snapshot_as_of(ledger, checkout, scan, began, room));
  JsonObject& fact = draft.invocation.facts["exec"].as_object();
  if (!fact.contains("started_after")) {
    fact["tree_before"] = before.tree.ref();
    fact["started_after"] = before.entry;
  }
  fact["tree_after"] = scan.tree.ref();

  SnapshotParts after = WARRANT_TRY(parts_of_scan(ledger, checkout, scan, room - std::min(room, before.kept)));
  draft.invocation.facts.insert(after.facts.begin(), after.facts.end());
  std::ranges::move(after.attachments, std::back_inserter(draft.attachments));
  const ledger::Entry entry = WARRANT_TRY(ledger.append(draft));
  if (!scan.changes.empty())
    cache_tree(ledger, checkout.episode, {std::move(scan.files), entry.index, entry.hash, scan.tree});
  return before.kept + attached_bytes(draft);
}

}  // namespace warrant::tools
