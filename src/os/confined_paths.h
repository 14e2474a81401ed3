// Helpers that the reading and the changing half of ConfinedFolder share.
#pragma once

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

#include <fmt/format.h>

#include "base/result.h"
#include "os/confined_folder.h"

namespace warrant::os {

inline std::string parent_path(std::string_view path) {
  const auto slash = path.rfind('/');
  return std::string(path.substr(0, slash == std::string_view::npos ? 0 : slash));
}

inline std::string child_path(std::string_view folder, std::string_view name) {
  return folder.empty() ? std::string(name) : fmt::format("{}/{}", folder, name);
}

// Whether `path` is `folder` or lies beneath it.
inline bool is_within(std::string_view path, std::string_view folder) {
  return folder.empty() || (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

inline Failure call_failed(std::string_view call, std::string_view path, int number) {
  std::string reason = std::generic_category().message(number);
  if (reason[0] >= 'A' && reason[0] <= 'Z') reason[0] = static_cast<char>(reason[0] - 'A' + 'a');
  return fail_with(number == ENOENT ? kNotFound : kFileError, "{} {}: {}", call, path, reason);
}

}  // namespace warrant::os
