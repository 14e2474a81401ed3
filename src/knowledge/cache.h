// An index on disk, laid out so that it is mapped into memory and used as it is.
#pragma once

#include <optional>
#include <string>

#include "base/file.h"
#include "base/result.h"
#include "knowledge/contents.h"

namespace warrant::knowledge {

// Each list of sources has one file, which a change to any of them makes stale.
class IndexCache {
 public:
  IndexCache(const Path& folder, const Sources& sources);

  // Nothing when the file is absent, stale, damaged or from another build.
  [[nodiscard]] std::optional<Index> open() const;
  // Readers see the old file or the new one. Also removes files that have lain unused for a month.
  Status save(Index& index) const;

 private:
  Path path_;
  Digest state_;  // Of the sources' stamps and the code that built the index.
};

// Removes every index in the folder. Processes that have one mapped are not disturbed.
Status remove_indexes(const Path& folder);

}  // namespace warrant::knowledge
