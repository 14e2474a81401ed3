// An episode's files over time. Nothing here changes the record or the worktree.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/result.h"
#include "ledger/ledger.h"
#include "tools/checkout/checkout.h"
#include "tools/checkout/manifest.h"

namespace warrant::tools {

struct Rebuilt {
  ledger::Index entry = 0;  // The episode's last entry that was taken into account.
  std::size_t files = 0;
  std::vector<std::string> missing;      // Neither the record nor the repository has their bytes.
  std::vector<ledger::Index> uncertain;  // Calls that were cut off. Their changes are taken to have happened.
};

// Writes the files as they were after entry `at`, or after the last one, into a folder that is new or empty.
Result<Rebuilt> rebuild_files(const ledger::Ledger& ledger, std::string_view episode, std::optional<ledger::Index> at,
                              const Path& into);

struct EpisodeDiff {
  std::vector<RecordedChange> changes;
  std::string patch;                 // As `git diff --binary` prints it.
  std::vector<std::string> missing;  // Changed files that the patch leaves out, for want of their bytes.
  std::vector<std::string> ignored;  // See unfollowed.h. No patch can show these.
};

// The files at the episode's start: its first snapshot, and what ignored files held before a tool changed them.
Result<RecordedTree> starting_tree(const ledger::Ledger& ledger, const Checkout& checkout);

// Whether the path is `place` or inside it, in any Unicode form. The empty place holds all.
[[nodiscard]] bool lies_under(std::string_view path, std::string_view place);

enum class Patch : std::uint8_t { kNone, kText, kWithBinaries };
struct DiffOptions {
  std::string under;
  Patch patch = Patch::kWithBinaries;
};

// From the start of the episode to the worktree as it is now or, once that is removed, as it was last recorded.
Result<EpisodeDiff> diff_episode(ledger::Ledger& ledger, std::string_view episode, const DiffOptions& options = {});

}  // namespace warrant::tools
