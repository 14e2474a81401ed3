// Key rotation. The old key signs over to the new one on the log, so a reader who knows any earlier key can follow.
#pragma once

#include <string>
#include <vector>

#include "base/file.h"
#include "base/result.h"
#include "ledger/ledger.h"

namespace warrant::ledger {

struct Rotated {
  Index entry = 0;
  std::string key;  // The new public key.
  Path file;        // The new secret. The old one has been deleted.
};

Result<Rotated> rotate_key(Ledger& ledger);

// The signed handovers, oldest first.
Result<std::vector<std::string>> handover_notes(const Ledger& ledger);

}  // namespace warrant::ledger
