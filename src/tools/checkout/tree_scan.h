// Looking at what is in a checkout now: tracked and untracked files and those of submodules, but no ignored ones
// that the record does not know.
// Git only lists the names. It writes nothing, and nothing that its index claims about a file is believed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "ledger/ledger.h"
#include "os/confined_folder.h"
#include "tools/checkout/checkout.h"
#include "tools/checkout/manifest.h"

namespace warrant::tools {

struct TreeScan {
  os::ConfinedFolder folder;
  Manifest files;
  Digest tree;
  // The episode's last entry, or nothing if the record holds no tree to compare with.
  std::optional<ledger::Index> compared_with;
  std::vector<RecordedChange> changes;
  std::vector<std::string> ignored;  // Recorded files that are still there, but that the episode ignores.
  RecordedTree recorded{};           // What the files were compared with.
};

// The caller holds the episode's lock.
Result<TreeScan> scan_tree(const ledger::Ledger& ledger, const Checkout& checkout);
// Looks at these paths alone, and takes the other files to be as the record has them.
Result<TreeScan> scan_files(const ledger::Ledger& ledger, const Checkout& checkout,
                            const std::vector<std::string>& paths);

}  // namespace warrant::tools
