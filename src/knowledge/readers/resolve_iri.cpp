#include "knowledge/readers/resolve_iri.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace warrant::knowledge {
namespace {

std::string_view before_any(std::string_view text, std::string_view marks) {
  return text.substr(0, text.find_first_of(marks));
}

std::string without_dot_segments(std::string_view path) {
  const std::vector<std::string_view> segments = split(path, '/');
  const std::size_t root = path.starts_with('/') ? 1 : 0;
  std::vector<std::string_view> kept;
  for (const std::string_view segment : segments) {
    if (segment == ".." && kept.size() > root) kept.pop_back();
    if (segment != "." && segment != "..") kept.push_back(segment);
  }
  if (segments.back() == "." || segments.back() == "..") kept.emplace_back();
  return join(kept, "/");
}

}  // namespace

std::string resolve_iri(std::string_view base, std::string_view reference) {
  const std::size_t scheme_end = base.find(':') + 1;
  if (reference.starts_with("//")) return std::string(base.substr(0, scheme_end)).append(reference);
  const std::string_view path = before_any(reference, "?#");
  const std::string_view rest = reference.substr(path.size());
  if (path.empty()) return std::string(before_any(base, rest.starts_with('?') ? "?#" : "#")).append(rest);

  base = before_any(base, "?#");
  const bool has_authority = base.substr(scheme_end).starts_with("//");
  const std::size_t path_start = has_authority ? std::min(base.find('/', scheme_end + 2), base.size()) : scheme_end;
  const std::string_view base_path = base.substr(path_start);
  std::string merged(path.starts_with('/') ? "" : base_path.substr(0, base_path.rfind('/') + 1));
  if (has_authority && merged.empty() && !path.starts_with('/')) merged = "/";
  return std::string(base.substr(0, path_start)).append(without_dot_segments(merged.append(path))).append(rest);
}

}  // namespace warrant::knowledge
