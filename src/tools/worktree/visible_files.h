// The files that a person looking around a checkout wants to see: not .git, and not what git ignores.
#pragma once

#include <functional>
#include <string_view>

#include "base/result.h"
#include "os/confined_folder.h"

namespace warrant::tools {

struct FileSelection {
  std::string_view path;  // A folder or one file. Naming something that is ignored overrides that.
  std::string_view glob{};
  bool recursive = true;
  bool include_ignored = false;
};

// In order of name, parents first, until `visit` returns false.
Status visit_visible(const os::ConfinedFolder& folder, const FileSelection& selection,
                     const std::function<bool(const os::FileInfo&)>& visit);

// "file", "directory", "symlink" or "other".
std::string_view kind_name(os::FileKind kind);

}  // namespace warrant::tools
