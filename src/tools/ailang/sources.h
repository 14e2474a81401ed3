// The source files that one job loads from a worktree.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "os/confined_folder.h"

namespace warrant::tools::ailang {

// "./a//b.ail" as "a/b.ail", which is how a module is named and how the record names a file.
std::string plain_path(std::string_view path);

class Sources {
 public:
  explicit Sources(const os::ConfinedFolder& folder) : folder_(folder) {}

  // Its errors are a Host's.
  Result<std::string> load(const std::string& path);

  // On which the job's outcome depends. A symlink counts together with its target.
  [[nodiscard]] const std::set<std::string>& files() const { return files_; }
  // The fact `sources`: the ref of each file's content, by its path.
  [[nodiscard]] const JsonObject& versions() const { return versions_; }

 private:
  const os::ConfinedFolder& folder_;
  std::set<std::string> files_;
  JsonObject versions_;
  std::uint64_t bytes_ = 0;
};

}  // namespace warrant::tools::ailang
