#include "tools/worktree/text_edit.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "base/text.h"
#include "base/unicode.h"

namespace warrant::tools {
namespace {

struct Occurrences {
  std::size_t count = 0;
  std::size_t first = 0;
};

// Knuth, Morris and Pratt, so that a repetitive file cannot make the count take quadratic time.
Occurrences count_overlapping(std::string_view text, std::string_view part) {
  std::vector<std::uint32_t> border(part.size());
  const auto extend = [&](std::uint32_t matched, char next) {
    while (matched > 0 && (matched == part.size() || part[matched] != next)) matched = border[matched - 1];
    return part[matched] == next ? matched + 1 : matched;
  };
  for (std::size_t i = 1; i < part.size(); ++i) border[i] = extend(border[i - 1], part[i]);
  Occurrences found;
  std::uint32_t matched = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    matched = extend(matched, text[i]);
    if (matched == part.size() && found.count++ == 0) found.first = i + 1 - part.size();
  }
  return found;
}

Occurrences occurrences_of(std::string_view text, std::string_view part) {
  const auto find_from = [&](std::size_t from) {
    const void* found = ::memmem(text.data() + from, text.size() - from, part.data(), part.size());
    return found == nullptr ? std::string_view::npos
                            : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
  };
  const std::size_t first = find_from(0);
  if (first == std::string_view::npos) return {};
  if (find_from(first + 1) == std::string_view::npos) return {1, first};
  return count_overlapping(text, part);
}

// The offset in `content` that lies `steps` further on, where "\r\n" is one step.
std::size_t step_over(std::string_view content, std::size_t offset, std::size_t steps) {
  for (; steps > 0; --steps) offset += content.substr(offset).starts_with("\r\n") ? 2 : 1;
  return offset;
}

// Whether the line at `offset` ends in "\r\n". A last line without an ending takes after the one before it.
bool line_ends_in_crlf(std::string_view content, std::size_t offset) {
  std::size_t end = content.find('\n', offset);
  if (end == std::string_view::npos) end = content.rfind('\n');
  return end != std::string_view::npos && end > 0 && content[end - 1] == '\r';
}

std::string splice_text(std::string_view content, std::size_t begin, std::size_t end, std::string_view text) {
  std::string result;
  result.reserve(content.size() + text.size());
  return std::move(result.append(content.substr(0, begin)).append(text).append(content.substr(end)));
}

Status check_editable(std::string_view content, std::string_view old_text, std::string_view new_text) {
  if (old_text.empty()) return fail("old_text is empty; quote the text to replace, or write the whole file");
  if (content.find('\0') != std::string_view::npos) {
    return fail("the file is binary or UTF-16, and an edit could damage it; write the whole file instead");
  }
  if (std::ranges::any_of(new_text, [](unsigned char c) { return c >= 0x80; }) && !is_valid_utf8(content)) {
    return fail("the file is not UTF-8, and new_text would mix two encodings in it; keep new_text to ASCII");
  }
  return {};
}

// Whoever spells out a carriage return means the bytes as they are.
bool is_meant_literally(std::string_view content, std::string_view old_text) {
  return contains(old_text, "\r") || !contains(content, "\r\n");
}

std::string with_crlf(std::string_view text) { return replace_all(replace_all(text, "\r\n", "\n"), "\n", "\r\n"); }

Failure old_text_not_found() { return fail("old_text not found — the file may have changed; read it again"); }

}  // namespace

Result<std::string> replace_once(std::string_view content, std::string_view old_text, std::string_view new_text) {
  WARRANT_TRY(check_editable(content, old_text, new_text));
  const bool literal = is_meant_literally(content, old_text);
  const Occurrences found = occurrences_of(literal ? content : replace_all(content, "\r\n", "\n"), old_text);
  if (found.count == 0) return old_text_not_found();
  if (found.count > 1) return fail("old_text occurs {} times; include more context so it is unique", found.count);
  if (literal) return splice_text(content, found.first, found.first + old_text.size(), new_text);

  const std::size_t begin = step_over(content, 0, found.first);
  const std::size_t end = step_over(content, begin, old_text.size());
  if (!line_ends_in_crlf(content, begin)) return splice_text(content, begin, end, new_text);
  return splice_text(content, begin, end, with_crlf(new_text));
}

Result<Replaced> replace_everywhere(std::string_view content, std::string_view old_text, std::string_view new_text,
                                    const Limit& size) {
  WARRANT_TRY(check_editable(content, old_text, new_text));
  const bool literal = is_meant_literally(content, old_text);
  const std::string plain = literal ? std::string(content) : replace_all(content, "\r\n", "\n");
  const std::string crlf_text = with_crlf(new_text);
  const auto forward = [&](std::size_t offset, std::size_t steps) {
    return literal ? offset + steps : step_over(content, offset, steps);
  };
  Replaced done;
  std::size_t read = 0;
  std::size_t line_end = 0;  // Until there the line's ending is known, so a long line is not searched again.
  bool crlf = false;
  for (std::string_view rest = plain;; ++done.places) {
    const void* found = ::memmem(rest.data(), rest.size(), old_text.data(), old_text.size());
    if (found == nullptr) break;
    const auto gap = static_cast<std::size_t>(static_cast<const char*>(found) - rest.data());
    const std::size_t begin = forward(read, gap);
    if (!literal && begin >= line_end) {
      crlf = line_ends_in_crlf(content, begin);
      line_end = content.find('\n', begin);
    }
    done.content.append(content.substr(read, begin - read)).append(crlf ? crlf_text : new_text);
    WARRANT_TRY(size.check(done.content.size()));
    read = forward(begin, old_text.size());
    rest.remove_prefix(gap + old_text.size());
  }
  if (done.places == 0) return old_text_not_found();
  done.content.append(content.substr(read));
  return done;
}

LinePage page_of_lines(std::string_view content, std::size_t first, std::size_t count) {
  LinePage page;
  std::size_t begin = content.size();
  std::size_t end = content.size();
  for (std::size_t offset = 0; offset < content.size();) {
    const std::size_t line = ++page.total_lines;
    if (line == first) begin = offset;
    if (line >= first && line - first == count) end = offset;
    offset = std::min(content.find('\n', offset), content.size()) + 1;
  }
  page.text = content.substr(begin, end - begin);
  return page;
}

}  // namespace warrant::tools
