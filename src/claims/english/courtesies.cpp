#include "claims/english/courtesies.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/text.h"
#include "claims/english/lexicon.h"
#include "claims/english/segments.h"
#include "claims/english/word.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kLongestCourtesy = 200;

using Pieces = std::span<const std::string_view>;

bool fills(std::string_view slot, std::string_view word) {
  return std::ranges::any_of(split(slot, '|'), [&](std::string_view choice) {
    return choice == word ||
           (choice == "@" && word.size() > 1 && std::ranges::all_of(word, is_lower) && !word_for(word)->is_english());
  });
}

bool follows_pattern(Pieces pattern, Pieces words) {
  if (pattern.empty()) return words.empty();
  std::string_view slot = pattern.front();
  const bool optional = slot.ends_with('?');
  if (optional) slot.remove_suffix(1);
  if (!words.empty() && fills(slot, words.front()) && follows_pattern(pattern.subspan(1), words.subspan(1)))
    return true;
  return optional && follows_pattern(pattern.subspan(1), words);
}

bool is_listed(Pieces words, std::span<const std::string> more) {
  static const std::vector<std::vector<std::string_view>> kPatterns = [] {
    std::vector<std::vector<std::string_view>> patterns;
    for (const std::string_view line : lexicon_lines("courtesies.txt")) patterns.push_back(split_words(line));
    return patterns;
  }();
  return std::ranges::any_of(kPatterns, [&](Pieces pattern) { return follows_pattern(pattern, words); }) ||
         std::ranges::any_of(more,
                             [&](const std::string& own) { return knowledge::name_key(own) == join(words, " "); });
}

bool is_courtesy(std::string_view text, std::span<const std::string> more) {
  const std::string key = knowledge::name_key(text);
  const std::vector<std::string_view> all = split_words(key);
  // reached[i]: the first i words are a run of courtesies.
  std::vector<bool> reached(all.size() + 1);
  reached.front() = true;
  for (std::size_t begin = 0; begin < all.size(); ++begin) {
    if (!reached[begin]) continue;
    const std::size_t first = begin > 0 && all[begin] == "and" ? begin + 1 : begin;
    for (std::size_t end = first + 1; end <= all.size(); ++end) {
      if (is_listed(Pieces(all).subspan(first, end - first), more)) reached[end] = true;
    }
  }
  return !all.empty() && reached.back();
}

// Where a clause ends and the next begins.
std::vector<TextSpan> clause_gaps(std::string_view text, TextSpan span) {
  std::vector<TextSpan> gaps;
  for (std::size_t at = span.begin; at < span.end; ++at) {
    if (at - span.begin > kLongestCourtesy && span.end - at > kLongestCourtesy) at = span.end - kLongestCourtesy;
    for (const std::string_view mark : {", ", "; ", ": ", " - ", "—", " – "}) {
      if (slice(text, {at, span.end}).starts_with(mark)) gaps.push_back({at, at + mark.size()});
    }
  }
  return gaps;
}

}  // namespace

TextSpan without_courtesies(std::string_view text, TextSpan span, std::span<const std::string> more) {
  const auto courteous = [&](TextSpan part) {
    return part.end - part.begin <= kLongestCourtesy && is_courtesy(slice(text, part), more);
  };
  if (courteous(span)) return {span.end, span.end};
  TextSpan rest = span;
  for (const TextSpan gap : clause_gaps(text, span)) {
    if (courteous({span.begin, gap.begin})) {
      rest.begin = gap.end;
    } else if (courteous({gap.end, span.end})) {
      return {rest.begin, std::max(rest.begin, gap.begin)};
    }
  }
  return rest;
}

}  // namespace warrant::claims
