// The files of a tree, by name and digest.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/result.h"
#include "ledger/ledger.h"
#include "os/confined_folder.h"
#include "tools/checkout/changes.h"

namespace warrant::tools {

inline constexpr std::string_view kSnapshotTool = "snapshot";
inline constexpr std::string_view kManifestObject = "warrant/manifest/v1";

struct ManifestFile {
  std::string path;
  os::FileKind kind = os::FileKind::kFile;
  Digest digest;
  // While the file on disk has this stamp, it has this digest. Empty if that is not known. Never on the record.
  os::FileStamp stamp{};
};

// In byte order of the paths.
using Manifest = std::vector<ManifestFile>;

// "MODE HEX PATH" and a NUL for each file, where MODE is f, x or l. A tree's digest is that of this text.
std::string manifest_text(const Manifest& manifest);
Digest manifest_digest(const Manifest& manifest);
Result<Manifest> parse_manifest(std::string_view text);
std::vector<RecordedChange> changes_between(const Manifest& before, const Manifest& after);
void apply_changes(Manifest& files, const std::vector<RecordedChange>& changes);

// What the record says of an episode's files, as of one entry.
struct RecordedTree {
  Manifest files;
  ledger::Index entry = 0;
  Digest entry_hash;
  std::optional<Digest> known_digest{};  // Of the files, if that has been worked out.

  [[nodiscard]] Digest digest() const;
};

// The episode's first snapshot, or nothing if it has none.
Result<std::optional<RecordedTree>> baseline_of(const ledger::Ledger& ledger, const std::string& episode);

// Files that git has come to ignore leave a snapshot, but they are still there for whoever rebuilds the tree.
enum class IgnoredFiles : bool { kDrop, kKeep };

struct Advance {
  std::size_t entries = 0;
  bool changed = false;
  std::vector<ledger::Index> uncertain;  // Calls that were cut off. Their changes are taken to have happened.
};

// Applies the changes of the episode's later entries, up to but not including `before`.
Result<Advance> advance(RecordedTree& tree, const ledger::Ledger& ledger, const std::string& episode,
                        std::optional<ledger::Index> before, IgnoredFiles ignored);

}  // namespace warrant::tools
