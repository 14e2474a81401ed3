// The limits of the record.
#pragma once

#include "base/limit.h"

namespace warrant::ledger {

inline constexpr Limit kObjectSize{"object-size", 512 * kMiB, "bytes", "record less at once"};
// An object's id is its entry's index and 20 bits for its position.
inline constexpr Limit kObjectsPerEntry{"objects-per-entry", 1U << 20U, "objects", "do the work in several calls"};
inline constexpr Limit kStoreWait{"store-wait", 60, "seconds", "try again when the other process has finished"};
inline constexpr Limit kEraseWait{"erase-wait", 60, "seconds", "run the same command again once they have ended"};
inline constexpr Limit kReceiptSize{"receipt-size", 512 * kMiB, "bytes", "export a shorter period or fewer entries"};

}  // namespace warrant::ledger
