// Snapshots put what changed in a checkout on the record, whichever tool changed it.
#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/json.h"
#include "base/limit.h"
#include "base/result.h"
#include "ledger/ledger.h"
#include "tools/checkout/checkout.h"

namespace warrant::tools {

// Past this, a snapshot still records every digest, and counts the contents that it left out.
inline constexpr std::uint64_t kSnapshotContentBytes = 128 * kMiB;

struct Snapshot {
  Digest tree;
  ledger::Index entry = 0;  // The episode's last entry: the snapshot's own, if it made one.
  std::size_t files = 0;
  std::size_t changes = 0;  // Since the record last knew of each file.
  std::uint64_t kept = 0;   // Bytes of their contents.
};

enum class WhenUnchanged : bool { kRecordNothing, kRecord };

// An episode's first snapshot is its baseline, and lists all its files.
Result<Snapshot> take_snapshot(ledger::Ledger& ledger, std::string_view episode, std::string_view reason,
                               WhenUnchanged unchanged = WhenUnchanged::kRecordNothing);

// A snapshot of an edit to these paths alone, which keeps at most `room` bytes of their contents.
Result<Snapshot> record_edit(ledger::Ledger& ledger, const Checkout& checkout, const std::vector<std::string>& paths,
                             std::uint64_t room);

// Appends the entry of a command that another program ran, with the trees before and after it in its fact `exec`.
// One look at the files is enough: what last changed before `began`, by the clock of the file system, goes into a
// snapshot ahead of the entry. Gives the bytes that were attached.
Result<std::uint64_t> record_finished_command(ledger::Ledger& ledger, const Checkout& checkout, ledger::Draft draft,
                                              std::chrono::nanoseconds began, std::uint64_t room);

// The facts and attachments of a snapshot, for an entry that the caller writes before it gives up the episode's lock.
struct SnapshotParts {
  Digest tree;
  JsonObject facts;
  std::vector<ledger::Attachment> attachments;
};
Result<SnapshotParts> snapshot_parts(const ledger::Ledger& ledger, const Checkout& checkout);

}  // namespace warrant::tools
