#include "base/embedded.h"

#include <algorithm>

#include "base/result.h"

namespace warrant {

std::span<const EmbeddedFile> embedded_files_under(std::string_view prefix) {
  return std::ranges::equal_range(embedded_files(), prefix, {},
                                  [&](const EmbeddedFile& file) { return file.path.substr(0, prefix.size()); });
}

std::optional<std::string_view> find_embedded(std::string_view path) {
  const auto files = embedded_files_under(path);
  if (files.empty() || files.front().path != path) return std::nullopt;
  return files.front().content;
}

std::string_view embedded(std::string_view path) {
  const auto content = find_embedded(path);
  if (!content) panic(fmt::format("{} is not embedded", path));
  return *content;
}

std::string_view version() { return WARRANT_VERSION; }

}  // namespace warrant
