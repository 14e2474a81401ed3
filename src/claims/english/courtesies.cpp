#include "claims/english/courtesies.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "claims/english/lexicon.h"
#include "claims/english/word.h"
#include "claims/layout/segments.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kLongestCourtesy = 200;

// Bit i is set where a match can end after i words.
using WordPositions = std::uint64_t;
constexpr std::size_t kMostCourtesyWords = 63;

struct CourtesySlot {
  std::vector<std::string_view> choices;
  bool optional = false;
};
using CourtesyPattern = std::vector<CourtesySlot>;

// The lines of courtesies.txt by their `<name>`. Whole courtesies have the empty name.
const std::multimap<std::string_view, CourtesyPattern>& courtesy_patterns() {
  static const auto kPatterns = [] {
    std::multimap<std::string_view, CourtesyPattern> patterns;
    for (const std::string_view line : lexicon_lines("courtesies.txt")) {
      const std::vector<std::string_view> slots = split_words(line);
      const bool is_named = slots.size() > 2 && slots[1] == "=";
      CourtesyPattern& pattern = patterns.emplace(is_named ? slots[0] : "", CourtesyPattern())->second;
      for (const std::string_view slot : std::span(slots).subspan(is_named ? 2 : 0)) {
        const bool optional = slot.ends_with('?');
        pattern.push_back({split(slot.substr(0, slot.size() - (optional ? 1 : 0)), '|'), optional});
      }
    }
    return patterns;
  }();
  return kPatterns;
}

class CourtesyMatcher {
 public:
  CourtesyMatcher(std::string_view text, const Phrasings& phrasings)
      : text_(text), key_(knowledge::name_key(text)), words_(split_words(key_)), phrasings_(phrasings) {}
  CourtesyMatcher(const CourtesyMatcher&) = delete;
  CourtesyMatcher& operator=(const CourtesyMatcher&) = delete;
  ~CourtesyMatcher() = default;

  // The words are one courtesy or a run of them.
  [[nodiscard]] bool matches() const {
    if (words_.empty() || words_.size() > kMostCourtesyWords) return false;
    WordPositions reached = 0;
    for (WordPositions from = 1; from != 0;) {
      WordPositions ends = after_named("", from);
      for (const std::string& own : phrasings_.courtesies) ends |= after_phrase(own, from);
      ends &= ~reached;
      reached |= ends;
      from = ends | after_choice("and", ends) | after_choice("but", ends);
    }
    return (reached >> words_.size()) != 0;
  }

 private:
  [[nodiscard]] WordPositions after_named(std::string_view name, WordPositions from) const {
    WordPositions ends = 0;
    for (auto [each, last] = courtesy_patterns().equal_range(name); each != last; ++each) {
      WordPositions at = from;
      for (auto slot = each->second.begin(); slot != each->second.end() && at != 0; ++slot) {
        WordPositions next = slot->optional ? at : 0;
        for (const std::string_view choice : slot->choices) next |= after_choice(choice, at);
        at = next;
      }
      ends |= at;
    }
    return ends;
  }

  [[nodiscard]] WordPositions after_choice(std::string_view choice, WordPositions from) const {
    if (choice.starts_with('<')) return after_named(choice, from);
    if (choice == "SPEAKER") return after_phrase(phrasings_.speaker, from);
    WordPositions ends = 0;
    for (; from != 0; from &= from - 1) {
      const auto at = static_cast<std::size_t>(std::countr_zero(from));
      if (at < words_.size() && (choice == "@" ? is_name(at) : words_[at] == choice)) ends |= WordPositions{2} << at;
    }
    return ends;
  }

  [[nodiscard]] WordPositions after_phrase(std::string_view phrase, WordPositions from) const {
    const std::string key = knowledge::name_key(phrase);
    for (const std::string_view word : split_words(key)) from = after_choice(word, from);
    return key.empty() ? 0 : from;
  }

  // An English word, such as Mark, passes for a name only with a capital, and only after a word that has none or
  // opens the sentence: "Hello, Free Shipping" is no greeting.
  [[nodiscard]] bool is_name(std::size_t at) const {
    if (!std::ranges::all_of(words_[at], is_lower)) return false;
    const WordPtr word = word_for(words_[at]);
    if (!word->is_english()) return true;
    const auto has_capital = [&](std::string_view key) {
      return contains(text_, fmt::format(" {}{}", to_upper(key.front()), key.substr(1)));
    };
    const auto is_plain = [&](std::string_view key) { return !has_capital(key) || !word_for(key)->is_english(); };
    return word->is_content() && has_capital(words_[at]) && at > 0 && is_plain(words_[at - 1]);
  }

  std::string_view text_;
  std::string key_;
  std::vector<std::string_view> words_;  // Of key_.
  const Phrasings& phrasings_;
};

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

TextSpan without_courtesies(std::string_view text, TextSpan span, const Phrasings& phrasings) {
  const auto courteous = [&](TextSpan part) {
    return part.end - part.begin <= kLongestCourtesy && CourtesyMatcher(slice(text, part), phrasings).matches();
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
