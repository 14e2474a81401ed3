// Small operations on strings. Letter case and white space are ASCII here; base/unicode.h has the rest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warrant {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_alpha(char c) { return is_lower(c) || is_upper(c); }
constexpr bool is_alnum(char c) { return is_alpha(c) || is_digit(c); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr char to_upper(char c) { return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c; }

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);
inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
std::string_view trim(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// Keeps empty pieces.
std::vector<std::string_view> split(std::string_view text, char separator);
// Cuts at runs of white space.
std::vector<std::string_view> split_words(std::string_view text);
// Drops each "\n" or "\r\n". A final line break adds no line.
std::vector<std::string_view> split_lines(std::string_view text);

template <typename Strings>
std::string join(const Strings& pieces, std::string_view separator) {
  std::string joined;
  std::string_view gap;
  for (const auto& piece : pieces) {
    joined.append(gap).append(piece);
    gap = separator;
  }
  return joined;
}

// "a", "a and b", "a, b and c".
std::string join_in_words(const std::vector<std::string>& pieces, std::string_view conjunction = "and");
// "1 file", "2 files". Pass `plural` where adding an "s" is wrong.
std::string count_of(std::uint64_t count, std::string_view noun, std::string_view plural = {});

// The whole text must be the number.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_double(std::string_view text);

// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b);
// The candidates that `name` could be a typing slip for, nearest first.
std::vector<std::string> near_names(std::string_view name, const std::vector<std::string>& candidates,
                                    std::size_t at_most = 3);

// With std::equal_to<>, lets a map keyed by std::string be searched with a string_view.
struct StringHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

}  // namespace warrant
