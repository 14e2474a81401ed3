#include "knowledge/remote/phrases.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/tables/header.h"

namespace warrant::knowledge {
namespace {

constexpr std::size_t kLongestName = 8;
constexpr std::size_t kLongestPlainName = 3;  // Of words that are not capitalised.

// Takes one mark off an end of the word, and says whether there was one.
bool strip_mark(LooseWord& word) {
  static constexpr auto kMarks = std::to_array<std::string_view>(
      {".", ",", ";", ":", "!", "?", "(", ")", "[", "]", "\"", "'", "*", "_", "`", "|", "“", "”", "‘", "’", "—"});
  for (const std::string_view mark : kMarks) {
    if (word.text.starts_with(mark)) {
      word.text.remove_prefix(mark.size());
      return true;
    }
    if (!word.text.ends_with(mark)) continue;
    word.text.remove_suffix(mark.size());
    word.next = mark[0];
    return true;
  }
  for (const std::string_view ending : {"'s", "’s"}) {
    if (!word.text.ends_with(ending)) continue;
    word.text.remove_suffix(ending.size());
    word.next = '\'';
    return true;
  }
  return false;
}

std::string with_capitals(std::string_view text, bool also_function_words) {
  std::vector<std::string> words;
  for (const std::string_view word : split_words(text)) {
    const bool stays = !words.empty() && !also_function_words && LooseWord{word}.is_function_word();
    words.emplace_back(word);
    if (!stays) words.back()[0] = to_upper(word[0]);
  }
  return join(words, " ");
}

bool could_be_name(std::span<const LooseWord> words) {
  const auto is_filler = [](const LooseWord& word) { return word.is_function_word() && !word.is_capitalised(); };
  if (is_filler(words.front()) || is_filler(words.back()) || std::ranges::all_of(words, &LooseWord::is_function_word)) {
    return words.size() == 2 && std::ranges::all_of(words, &LooseWord::is_capitalised);  // "The Who"
  }
  const auto plain = std::ranges::count_if(words, [](const LooseWord& word) { return !word.is_capitalised(); });
  return static_cast<std::size_t>(plain) <= kLongestPlainName;
}

}  // namespace

bool LooseWord::is_capitalised() const {
  std::size_t offset = 0;
  const auto first = static_cast<utf8proc_int32_t>(next_code_point(text, offset));
  return is_digit(text[0]) || utf8proc_category(first) == UTF8PROC_CATEGORY_LU;
}

bool LooseWord::is_function_word() const {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"a",   "also", "an",  "and",  "are",   "as",   "at",  "be",  "been", "both", "but",   "by",  "did",   "does",
       "for", "from", "had", "has",  "have",  "he",   "her", "his", "in",   "is",   "it",    "its", "not",   "of",
       "on",  "or",   "she", "that", "their", "they", "the", "to",  "was",  "were", "which", "who", "whose", "with"});
  const bool is_abbreviation = text.size() > 1 && is_upper(text[1]);  // IT, WHO
  return !is_abbreviation && std::ranges::count(kWords, to_lower(text)) != 0;
}

std::vector<LooseWord> loose_words(std::string_view text) {
  std::vector<LooseWord> words;
  for (const std::string_view piece : split_words(text)) {
    LooseWord word{piece};
    while (strip_mark(word)) {
    }
    if (!word.text.empty()) words.push_back(word);
  }
  return words;
}

std::string_view text_of(std::span<const LooseWord> words) {
  return {words.front().text.begin(), words.back().text.end()};
}

std::vector<std::string> possible_names(std::span<const LooseWord> words) {
  std::set<std::string> names;
  for (std::size_t first = 0; first < words.size(); ++first) {
    for (std::size_t count = 1; count <= std::min(kLongestName, words.size() - first); ++count) {
      const std::span<const LooseWord> run = words.subspan(first, count);
      if (!could_be_name(run)) continue;
      const std::string written = join(split_words(text_of(run)), " ");
      names.insert({written, with_capitals(written, false)});
      if (run.back().is_capitalised() && contains(".!", {&run.back().next, 1})) names.insert(written + run.back().next);
      if (contains(written, "(") && run.back().next == ')') names.insert(written + ')');
      if (count > kLongestPlainName) continue;
      std::string as_sentence = to_lower(written);
      names.insert({as_sentence, with_capitals(written, true)});
      as_sentence[0] = to_upper(as_sentence[0]);
      names.insert(std::move(as_sentence));
      if (const std::string one = singular_noun(written); !run.back().is_capitalised() && !one.empty()) {
        names.insert({one, with_capitals(one, false)});
      }
    }
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> local_names(std::string_view name) {
  if (!contains(name, " ")) return {std::string(name)};
  return {replace_all(name, " ", "_"), replace_all(with_capitals(name, true), " ", "")};
}

}  // namespace warrant::knowledge
