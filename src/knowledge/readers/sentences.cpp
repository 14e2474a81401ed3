#include "knowledge/readers/sentences.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/embedded.h"
#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/names.h"

namespace warrant::knowledge {
namespace {

constexpr std::size_t kLongestQuotation = 300;

// Whether lib/english/policies/sentences.txt has the word in that class.
bool is_listed_as(std::string_view word_class, std::string_view word) {
  static const auto kListed = [] {
    std::set<std::pair<std::string_view, std::string_view>> listed;
    for (const std::string_view line : split_lines(embedded("lib/english/policies/sentences.txt"))) {
      if (line.empty() || line.starts_with('#')) continue;
      const std::size_t colon = line.find(':');
      for (const std::string_view each : split_words(line.substr(colon + 1)))
        listed.emplace(line.substr(0, colon), each);
    }
    return listed;
  }();
  return kListed.contains({word_class, word});
}

// `before` runs up to a full stop, and `after` starts with the next word.
bool stop_abbreviates(std::string_view before, std::string_view after) {
  const std::string word = to_lower(before.substr(before.find_last_of(" \t\n(\"*") + 1));
  const std::string_view next(after.begin(), std::ranges::find_if_not(after, is_alpha));
  const bool has_capital = is_upper(after.front());
  if (has_capital && is_listed_as("opener", to_lower(next)) && !after.substr(next.size()).starts_with('.'))
    return false;
  if (is_listed_as("before-figure", word)) return is_alnum(after.front()) && !has_capital;
  if (word.ends_with("a.m") || word.ends_with("p.m"))
    return !has_capital || next == to_upper(next) || is_listed_as("after-time", to_lower(next));
  const bool is_initial = !word.empty() && is_alpha(word.back()) &&
                          (word.size() == 1 ? is_upper(before.back()) : word[word.size() - 2] == '.');
  return is_initial || is_listed_as("abbreviation", word);
}

// A sentence does not end within code or a quotation, unless at its very end.
std::size_t past_quotation(std::string_view text, std::size_t at) {
  if ((text[at] != '`' && text[at] != '"') || (at > 0 && is_alnum(text[at - 1]))) return at;
  const std::size_t length = text.substr(at + 1, kLongestQuotation).find(text[at]);
  if (length == std::string_view::npos) return at;
  return text[at] == '"' && text[at + length] == '.' ? at + length : at + length + 1;
}

std::size_t after_closing_marks(std::string_view text, std::size_t offset) {
  for (std::size_t next = offset; next < text.size(); offset = next) {
    if (std::u32string_view(U".!?\"')]”’*_").find(next_code_point(text, next)) == std::u32string_view::npos) break;
  }
  return offset;
}

char32_t plain_mark(char32_t point) {
  if (point == U'\u00A0' || point == U'\u2009' || point == U'\u202F') return U' ';
  if (point == U'‘' || point == U'’') return U'\'';
  if (point == U'“' || point == U'”') return U'"';
  return point == U'–' || point == U'—' || point == U'‐' || point == U'‑' ? U'-' : point;
}

}  // namespace

std::vector<std::string_view> split_sentences(std::string_view paragraph, const GoesOn& goes_on) {
  std::vector<std::string_view> sentences;
  const std::size_t last_bracket = paragraph.rfind(')') + 1;
  std::size_t start = 0;
  int brackets = 0;
  for (std::size_t at = 0; at < paragraph.size(); ++at) {
    at = past_quotation(paragraph, at);
    const std::size_t stop = at;
    const bool is_stop = paragraph[at] == '.' || paragraph[at] == '!' || paragraph[at] == '?';
    const std::size_t end = is_stop ? after_closing_marks(paragraph, at + 1) : at + 1;
    for (const char c : paragraph.substr(at, end - at))
      brackets = std::max(0, brackets + (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0));
    at = end - 1;
    if (!is_stop || end == paragraph.size() || !is_space(paragraph[end])) continue;
    const std::string_view rest = trim(paragraph.substr(end));
    if (rest.empty() || (brackets > 0 && end < last_bracket)) continue;
    const std::string_view before = paragraph.substr(start, stop - start);
    if (paragraph[stop] == '.' && stop_abbreviates(before, rest)) continue;
    if (goes_on ? goes_on(before, rest) : is_lower(rest.front())) continue;
    sentences.push_back(trim(paragraph.substr(start, end - start)));
    start = end;
  }
  if (const std::string_view last = trim(paragraph.substr(start)); !last.empty()) sentences.push_back(last);
  return sentences;
}

std::string sentence_key(std::string_view sentence) {
  std::string plain;
  for (std::size_t offset = 0; offset < sentence.size();)
    append_utf8(plain, plain_mark(next_code_point(sentence, offset)));
  const std::string folded = fold_case(plain);
  std::string key = join(split_words(folded), " ");
  if (key.ends_with('.') || key.ends_with('!')) key.pop_back();
  return key;
}

std::string without_markup(std::string_view sentence) {
  std::vector<std::string> words;
  for (const std::string_view word : split_words(sentence)) {
    if (words.empty() && (word == "-" || word == "*" || word == ">" || word == "•")) continue;
    // Only at the edges of a word, so that 5*3 does not become 53.
    const auto is_content = [](char c) { return is_alnum(c) || static_cast<unsigned char>(c) >= 0x80; };
    const auto first = std::ranges::find_if(word, is_content);
    const auto last = std::find_if(word.rbegin(), word.rend(), is_content).base();
    std::string& kept = words.emplace_back();
    for (auto c = word.begin(); c != word.end(); ++c) {
      if ((c >= first && c < last) || word.size() == 1 || !contains("*_`", {c, c + 1})) kept += *c;
    }
  }
  std::string text = join(words, " ");
  for (const auto& [open, close] : {std::pair<std::string_view, std::string_view>{"\"", "\""}, {"“", "”"}}) {
    const std::size_t end = text.rfind(close);
    if (!text.starts_with(open) || end == std::string::npos || end == 0 || text.size() - end - close.size() > 1)
      continue;
    text.erase(end, close.size()).erase(0, open.size());
  }
  return text;
}

bool leans_on_previous(std::string_view sentence) {
  return is_listed_as("leaning", name_key(sentence.substr(0, sentence.find(' '))));
}

bool is_neutral_lead_in(std::string_view text) {
  const std::string key = name_key(text);
  return std::ranges::all_of(split_words(key), [](std::string_view word) { return is_listed_as("neutral", word); });
}

}  // namespace warrant::knowledge
