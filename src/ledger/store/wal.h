// Tells a torn last write in SQLite's write-ahead log from damage further back.
//
// SQLite drops everything from the first bad frame on, without a word. That is right after a power
// cut, but after damage in the middle it would discard commits that were acknowledged.
#pragma once

#include <cstdint>

#include "base/file.h"

namespace warrant::ledger {

struct WalState {
  enum class Kind : std::uint8_t {
    kSound,
    kTorn,    // The last transaction is incomplete, so it cannot have been acknowledged.
    kBroken,  // A whole transaction follows the one that is bad.
  };
  Kind kind = Kind::kSound;
  std::uint64_t offset = 0;  // Of the first frame that is bad.
};

// No process may be writing to the log. A missing file is sound.
[[nodiscard]] WalState inspect_wal(const Path& file);

}  // namespace warrant::ledger
