#include "reports/record/patterns.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "base/embedded.h"
#include "base/result.h"
#include "base/text.h"

namespace warrant::reports {
namespace {

PCRE2_SPTR pattern_bytes(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());  // NOLINT: the length goes with it.
}

class Pattern {
 public:
  explicit Pattern(std::string_view source) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    code_.reset(pcre2_compile(pattern_bytes(source), source.size(), PCRE2_MULTILINE, &error, &offset, nullptr));
    if (!code_) panic(fmt::format("the pattern {} has a fault at byte {}", source, offset));
    for (const std::string_view piece : split(source, '<')) {
      const std::string name(piece.substr(0, piece.find('>')));
      const int number = pcre2_substring_number_from_name(code_.get(), pattern_bytes(name));
      if (number > 0) groups_.emplace(piece.substr(0, name.size()), number);
    }
  }

  // A search that PCRE2 gives up as too costly finds nothing more.
  void search(std::string_view text, std::size_t at_most, std::vector<Occurrence>& found) const {
    const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
        pcre2_match_data_create_from_pattern(code_.get(), nullptr), &pcre2_match_data_free);
    const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(data.get());
    for (std::size_t at = 0; at <= text.size() && found.size() < at_most; at = std::max(ends[1], ends[0] + 1)) {
      if (pcre2_match(code_.get(), pattern_bytes(text), text.size(), at, 0, data.get(), nullptr) < 0) return;
      Occurrence& one = found.emplace_back(Occurrence{.begin = ends[0], .end = ends[1]});
      for (const auto& [name, number] : groups_) {
        const PCRE2_SIZE begin = ends[2 * number];
        if (begin != PCRE2_UNSET) one.groups[name] = text.substr(begin, ends[(2 * number) + 1] - begin);
      }
    }
  }

 private:
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code_{nullptr, &pcre2_code_free};
  std::map<std::string_view, std::size_t> groups_;
};

std::vector<Occurrence> search_for(std::string_view name, std::string_view text, std::size_t at_most) {
  static const auto kPatterns = [] {
    std::map<std::string_view, std::vector<Pattern>> patterns;
    for (const std::string_view line : split_lines(embedded("lib/reports/patterns.txt"))) {
      const std::size_t space = line.find(' ');
      if (!line.empty() && !line.starts_with('#')) patterns[line.substr(0, space)].emplace_back(line.substr(space + 1));
    }
    return patterns;
  }();
  std::vector<Occurrence> found;
  for (const Pattern& pattern : kPatterns.at(name)) {
    std::vector<Occurrence> more;
    pattern.search(text, at_most, more);
    std::vector<Occurrence> merged;
    std::ranges::merge(found, more, std::back_inserter(merged), {}, &Occurrence::begin, &Occurrence::begin);
    found = std::move(merged);
  }
  return found;
}

}  // namespace

std::vector<Occurrence> occurrences(std::string_view pattern, std::string_view text) {
  return search_for(pattern, text, SIZE_MAX);
}

bool has_pattern(std::string_view pattern, std::string_view text) { return !search_for(pattern, text, 1).empty(); }

std::string without_pattern(std::string_view pattern, std::string_view text) {
  std::string rest;
  std::size_t at = 0;
  for (const Occurrence& one : occurrences(pattern, text)) {
    if (one.begin > at) rest += text.substr(at, one.begin - at);
    at = std::max(at, one.end);
  }
  return rest.append(text.substr(at));
}

bool has_word(std::string_view text, std::string_view word) {
  const auto continues = [](char c) { return is_alnum(c) || c == '_'; };
  for (std::size_t at = text.find(word); !word.empty() && at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !continues(text[at - 1])) && (end == text.size() || !continues(text[end]))) return true;
  }
  return false;
}

bool is_listed(std::string_view list, std::string_view word) { return std::ranges::count(split_words(list), word) > 0; }

}  // namespace warrant::reports
