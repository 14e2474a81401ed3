#include "tools/checkout/snapshot.h"

#include <utility>

#include "broker/episodes.h"
#include "ledger/store/store.h"
#include "tools/checkout/contents.h"
#include "tools/checkout/tree_cache.h"
#include "tools/checkout/tree_scan.h"

namespace warrant::tools {
namespace {

class ContentKeeper {
 public:
  explicit ContentKeeper(std::vector<ledger::Attachment>& attachments) : attachments_(attachments) {}

  void keep_new(const os::ConfinedFolder& folder, const ManifestFile& file) {
    const std::uint64_t size = folder.stamps({file.path})[0].size;
    if (!has_room(size)) return;
    auto content = folder.content_of({file.path, file.kind, size});
    ledger::Object object = ledger::Object::of(kFileObject, content ? std::move(content->bytes) : "");
    // The file may have changed again since it was scanned.
    if (object.hash == file.digest) {
      attachments_.push_back(new_content(file.path, std::move(object)));
    } else {
      ++omitted_;
    }
  }

  Status keep_old(const ledger::Ledger& ledger, const Checkout& checkout, const Manifest& files) {
    const auto keep = [&](const ManifestFile& file, std::string_view bytes) -> Status {
      if (has_room(bytes.size()))
        attachments_.push_back(old_content(file.path, ledger::Object::of(kFileObject, std::string(bytes))));
      return {};
    };
    const std::size_t missing = WARRANT_TRY(fetch_contents(ledger, checkout, files, keep)).size();
    omitted_ += missing;
    return {};
  }

  [[nodiscard]] std::size_t omitted() const { return omitted_; }

 private:
  bool has_room(std::uint64_t size) {
    const bool fits = size <= os::kConfinedFileBytes.value && size <= room_;
    if (fits) room_ -= size;
    omitted_ += fits ? 0 : 1;
    return fits;
  }

  std::vector<ledger::Attachment>& attachments_;
  std::uint64_t room_ = kSnapshotContentBytes;
  std::size_t omitted_ = 0;
};

Result<SnapshotParts> parts_of_scan(const ledger::Ledger& ledger, const Checkout& checkout, const TreeScan& scan) {
  SnapshotParts parts{
      scan.tree,
      {{"tree", scan.tree.ref()}, {"files", scan.files.size()}, {"changes", changes_json(scan.changes)}},
      {}};
  ContentKeeper keeper(parts.attachments);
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

}  // namespace

Result<SnapshotParts> snapshot_parts(const ledger::Ledger& ledger, const Checkout& checkout) {
  return parts_of_scan(ledger, checkout, WARRANT_TRY(scan_tree(ledger, checkout)));
}

Result<Snapshot> take_snapshot(ledger::Ledger& ledger, std::string_view episode, std::string_view reason,
                               WhenUnchanged unchanged) {
  const Checkout checkout = Checkout::of(WARRANT_TRY(broker::live_episode(ledger, episode)));
  const ledger::Lock lock = WARRANT_TRY(broker::lock_episode(ledger, episode));
  const auto under_way = ledger.store().mark_under_way();
  TreeScan scan = WARRANT_TRY(scan_tree(ledger, checkout));
  Snapshot snapshot{scan.tree, scan.compared_with.value_or(0), scan.files.size(), scan.changes.size()};
  if (scan.compared_with && scan.changes.empty() && scan.ignored.empty() && unchanged == WhenUnchanged::kRecordNothing)
    return snapshot;

  SnapshotParts parts = WARRANT_TRY(parts_of_scan(ledger, checkout, scan));
  ledger::Draft draft =
      ledger::Draft::of(kSnapshotTool, {{"reason", reason}},
                        {{"tree", scan.tree.ref()}, {"files", snapshot.files}, {"changes", snapshot.changes}});
  draft.invocation.episode = episode;
  draft.invocation.facts = std::move(parts.facts);
  draft.invocation.facts["reason"] = reason;
  draft.attachments = std::move(parts.attachments);
  const ledger::Entry entry = WARRANT_TRY(ledger.append(draft));
  cache_tree(ledger, checkout.episode, {std::move(scan.files), entry.index, entry.hash, scan.tree});
  snapshot.entry = entry.index;
  return snapshot;
}

}  // namespace warrant::tools
