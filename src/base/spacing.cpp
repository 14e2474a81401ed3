#include "base/spacing.h"

#include <utf8proc.h>

#include "base/text.h"
#include "base/unicode.h"

namespace warrant {

std::size_t leading_space_size(std::string_view text) {
  if (text.empty()) return 0;
  if (is_space(text.front())) return 1;
  std::size_t size = 0;
  const auto code_point = static_cast<utf8proc_int32_t>(next_code_point(text, size));
  return utf8proc_category(code_point) == UTF8PROC_CATEGORY_ZS ? size : 0;
}

std::string with_line_feeds(std::string_view text) {
  std::string lines(text);
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (!text.substr(at).starts_with("\r\n")) lines[at] = '\n';
  }
  return lines;
}

}  // namespace warrant
