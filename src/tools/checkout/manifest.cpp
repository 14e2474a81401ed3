#include "tools/checkout/manifest.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "base/text.h"

namespace warrant::tools {
namespace {

constexpr std::size_t kManifestPathOffset = 67;

// What each path has become; nothing if it is gone.
using ManifestEdits = std::map<std::string, std::optional<ManifestFile>>;

void apply_edits(Manifest& files, ManifestEdits& edits) {
  // Most edits are to files that stay, and need move no other.
  std::erase_if(edits, [&](const auto& edit) {
    const auto found = std::ranges::lower_bound(files, edit.first, {}, &ManifestFile::path);
    if (!edit.second || found == files.end() || found->path != edit.first) return false;
    *found = *edit.second;
    return true;
  });
  if (edits.empty()) return;
  Manifest edited;
  edited.reserve(files.size() + edits.size());
  auto next = files.begin();
  for (auto& [path, file] : edits) {
    for (; next != files.end() && next->path <= path; ++next) {
      if (next->path != path) edited.push_back(std::move(*next));
    }
    if (file) edited.push_back(std::move(*file));
  }
  std::move(next, files.end(), std::back_inserter(edited));
  files = std::move(edited);
}

void add_manifest_line(std::string& text, const ManifestFile& file) {
  text += file.kind == os::FileKind::kSymlink ? "l " : file.kind == os::FileKind::kExecutable ? "x " : "f ";
  text.append(file.digest.hex()).append(" ").append(file.path).push_back('\0');
}

void note_edits(ManifestEdits& edits, const std::vector<RecordedChange>& changes) {
  for (const RecordedChange& change : changes) {
    edits[change.path] =
        change.after ? std::optional(ManifestFile{change.path, change.kind, *change.after}) : std::nullopt;
  }
}

}  // namespace

void apply_changes(Manifest& files, const std::vector<RecordedChange>& changes) {
  ManifestEdits edits;
  note_edits(edits, changes);
  apply_edits(files, edits);
}

std::string manifest_text(const Manifest& manifest) {
  std::string text;
  text.reserve(manifest.size() * 2 * kManifestPathOffset);
  for (const ManifestFile& file : manifest) add_manifest_line(text, file);
  return text;
}

// The text of a large tree would cost more to hold than to hash.
Digest manifest_digest(const Manifest& manifest) {
  Sha256 hash;
  std::string text;
  for (const ManifestFile& file : manifest) {
    add_manifest_line(text, file);
    if (text.size() < 16 * kKiB) continue;
    hash.update(text);
    text.clear();
  }
  return hash.update(text).finish();
}

Digest RecordedTree::digest() const { return known_digest ? *known_digest : manifest_digest(files); }

Result<Manifest> parse_manifest(std::string_view text) {
  Manifest manifest;
  for (const std::string_view item : split(text, '\0')) {
    if (item.empty()) continue;
    const auto digest = item.size() > kManifestPathOffset ? Digest::from_hex(item.substr(2, 64)) : std::nullopt;
    if (!digest) return fail("a recorded manifest is malformed at file {}", manifest.size() + 1);
    const auto kind = item[0] == 'l'   ? os::FileKind::kSymlink
                      : item[0] == 'x' ? os::FileKind::kExecutable
                                       : os::FileKind::kFile;
    manifest.push_back({std::string(item.substr(kManifestPathOffset)), kind, *digest});
  }
  return manifest;
}

std::vector<RecordedChange> changes_between(const Manifest& before, const Manifest& after) {
  std::vector<RecordedChange> changes;
  auto old = before.begin();
  const auto delete_until = [&](const std::string* path) {
    for (; old != before.end() && (path == nullptr || old->path < *path); ++old)
      changes.push_back({old->path, old->digest, std::nullopt, old->kind});
  };
  for (const ManifestFile& file : after) {
    delete_until(&file.path);
    if (old == before.end() || old->path != file.path) {
      changes.push_back({file.path, std::nullopt, file.digest, file.kind});
      continue;
    }
    if (old->digest != file.digest || old->kind != file.kind)
      changes.push_back({file.path, old->digest, file.digest, file.kind});
    ++old;
  }
  delete_until(nullptr);
  return changes;
}

Result<std::optional<RecordedTree>> baseline_of(const ledger::Ledger& ledger, const std::string& episode) {
  ledger::Filter filter;
  filter.episode = episode;
  filter.tool = kSnapshotTool;
  for (const ledger::Summary& summary : WARRANT_TRY(ledger.list(filter))) {
    const std::optional<ledger::Record> record = WARRANT_TRY(ledger.read(summary.entry.index));
    const ledger::Object* manifest = record ? record->attachment("manifest") : nullptr;
    if (manifest == nullptr) continue;
    const auto text = WARRANT_TRY(ledger.payload(*manifest));
    Manifest files = WARRANT_TRY(parse_manifest(*text));
    return std::optional(RecordedTree{std::move(files), summary.entry.index, summary.entry.hash});
  }
  return std::optional<RecordedTree>();
}

Result<Advance> advance(RecordedTree& tree, const ledger::Ledger& ledger, const std::string& episode,
                        std::optional<ledger::Index> before, IgnoredFiles ignored) {
  ledger::Filter filter;
  filter.episode = episode;
  filter.from = tree.entry + 1;
  filter.before = before;
  Advance done;
  ManifestEdits edits;
  WARRANT_TRY(ledger.scan(filter, [&](ledger::Record& record) -> Status {
    const std::vector<RecordedChange> changes = changes_in(record.invocation.facts);
    note_edits(edits, changes);
    if (const JsonArray* dropped = array_at(record.invocation.facts, "ignored");
        dropped != nullptr && ignored == IgnoredFiles::kDrop) {
      for (const Json& item : *dropped) edits[path_in(item.as_object())] = std::nullopt;
    }
    if (!changes.empty() && record.invocation.status == "indeterminate") done.uncertain.push_back(record.entry.index);
    ++done.entries;
    tree.entry = record.entry.index;
    tree.entry_hash = record.entry.hash;
    return {};
  }));
  done.changed = !edits.empty();
  if (done.changed) {
    apply_edits(tree.files, edits);
    tree.known_digest.reset();
  }
  return done;
}

}  // namespace warrant::tools
