// The knowledge of one call: the operator's, with the files that came with the call laid over it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "knowledge/knowledge.h"

namespace warrant::knowledge {

struct SuppliedFile {
  std::string name;  // It gives the format.
  std::string bytes;
  std::string options;        // As after the "?" of a spec.
  bool is_partial = false;    // There may be more things of its kind.
  bool after_change = false;  // Its rows have just been changed, so what the operator's files say of them is stale.
};

// A supplied row takes the place of the operator's row with the same id, and a supplied file that of the file with
// the same name. Small files of `base` are read again. Of the others only what `text` and the files mention is copied,
// and their tables then count as incomplete. `base` does not change.
Result<KnowledgePtr> with_supplied(const KnowledgePtr& base, const std::vector<SuppliedFile>& files,
                                   std::string_view text);

// Why the file cannot be read by itself, if it cannot.
Status check_supplied(const Knowledge& base, const SuppliedFile& file);

}  // namespace warrant::knowledge
