// Files that were built into the binary: lib/, examples/ail/ and docs/ailang*.md, by their path in the repository.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace warrant {

struct EmbeddedFile {
  std::string_view path;
  std::string_view content;
};

// Sorted by path.
std::span<const EmbeddedFile> embedded_files();
// Those whose path starts with `prefix`.
std::span<const EmbeddedFile> embedded_files_under(std::string_view prefix);
std::optional<std::string_view> find_embedded(std::string_view path);
// For a file that the build is known to hold.
std::string_view embedded(std::string_view path);

// The release, such as "0.1.0".
std::string_view version();

}  // namespace warrant
