#include "claims/english/concepts.h"

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <mutex>
#include <utility>

#include "base/embedded.h"
#include "base/text.h"
#include "claims/english/lexicon.h"

namespace warrant::claims {
namespace {

constexpr auto kTraitNames = std::to_array<std::string_view>(
    {"money", "count",  "share", "rate",  "rank", "main",   "buying",  "person", "organisation", "place",
     "id",    "status", "sex",   "start", "end",  "period", "planned", "text",   "flag",         "interval"});

// Sorted pairs of a hash and a number, which take far less time to build than a map of strings.
class HashedIndex {
 public:
  void add(std::size_t hash, std::size_t number) { pairs_.emplace_back(hash, number); }
  void finish() { std::ranges::sort(pairs_); }
  [[nodiscard]] auto find(std::size_t hash) const {
    return std::ranges::equal_range(pairs_, hash, {}, &std::pair<std::size_t, std::size_t>::first);
  }

 private:
  std::vector<std::pair<std::size_t, std::size_t>> pairs_;
};

void for_each_piece(std::string_view list, char separator, const auto& visit) {
  while (!list.empty()) {
    const std::size_t end = std::min(list.find(separator), list.size());
    if (const std::string_view piece = trim(list.substr(0, end)); !piece.empty()) visit(piece);
    list.remove_prefix(std::min(end + 1, list.size()));
  }
}

// The same for a singular and its regular plural.
std::size_t hash_of_name(std::string_view name) {
  std::size_t hash = 0;
  for_each_piece(name, ' ', [&](std::string_view word) {
    if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss")) word.remove_suffix(1);
    if (word.size() > 4 && word.ends_with("ie")) word.remove_suffix(2);
    if (word.size() > 4 && word.ends_with('y')) word.remove_suffix(1);
    hash = (hash * 31) + std::hash<std::string_view>{}(word);
  });
  return hash;
}

void append_items(std::vector<std::string_view>& list, std::string_view items, char separator) {
  for_each_piece(items, separator, [&](std::string_view item) { list.push_back(item); });
}

void read_field(Concept& entry, std::string_view field, std::string_view words) {
  if (field == "is") {
    for_each_piece(words, ' ', [&](std::string_view word) {
      const auto* const trait = std::ranges::find(kTraitNames, word);
      if (trait != kTraitNames.end()) entry.traits.add(static_cast<Trait>(trait - kTraitNames.begin()));
      if (trait == kTraitNames.end() || trait == kTraitNames.begin()) entry.dimension = word;
    });
  }
  if (field == "unit") entry.unit = words;
  if (field == "yes" || field == "no") append_items(field == "yes" ? entry.yes : entry.no, words, ',');
  if (field == "more" || field == "less") append_items(field == "more" ? entry.more : entry.less, words, ' ');
  if (field == "X" || field == "Y") append_items(field == "X" ? entry.row_nouns : entry.value_nouns, words, ' ');
  if (field == "also") append_items(entry.companions, words, ' ');
}

Concept read_concept(std::string_view text) {
  Concept entry;
  for_each_piece(text, '\n', [&](std::string_view line) {
    if (line.starts_with('#')) return;
    if (!contains(line, "=")) return read_field(entry, cut_at(line, ':').first, cut_at(line, ':').second);
    append_items(entry.names, cut_at(line, '=').first, ',');
    append_items(entry.phrases, cut_at(line, '=').second, ',');
  });
  return entry;
}

// Only the names are read at the start. An entry is taken apart when a column first needs it.
class ConceptIndex {
 public:
  ConceptIndex() {
    for (const EmbeddedFile& file : embedded_files_under("lib/english/columns/")) {
      const std::string_view text = file.content;
      const std::size_t first = texts_.size();
      for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find('\n', at), text.size());
        if (end > at && text[at] != ' ' && text[at] != '#') {
          texts_.push_back(text.substr(at, end - at));
          for_each_piece(texts_.back().substr(0, texts_.back().find('=')), ',',
                         [&](std::string_view name) { index_.add(hash_of_name(name), texts_.size() - 1); });
        } else if (text[at] == ' ') {
          texts_.back() = {texts_.back().begin(), text.begin() + end};
        }
        at = end + 1;
      }
      if (file.path.ends_with("/general.txt")) general_ = {first, texts_.size()};
    }
    index_.finish();
    read_.resize(texts_.size());
  }

  void each_word(const auto& visit) const {
    for (const std::string_view text : texts_)
      for_each_piece(text.substr(0, text.find('=')), ',',
                     [&](std::string_view name) { for_each_piece(name, ' ', visit); });
  }

  std::vector<const Concept*> named(std::string_view name) {
    std::vector<const Concept*> found;
    for (const auto& [hash, number] : index_.find(hash_of_name(name))) {
      const std::scoped_lock lock(mutex_);
      if (!read_[number]) {
        read_[number] = std::make_unique<Concept>(read_concept(texts_[number]));
        read_[number]->is_general = general_.first <= number && number < general_.second;
      }
      if (found.empty() || found.back() != read_[number].get()) found.push_back(read_[number].get());
    }
    // "Seats" are counted, while a "seat" has a number.
    const auto has_it_exactly = [&](const Concept* entry) { return std::ranges::count(entry->names, name) != 0; };
    if (std::ranges::any_of(found, has_it_exactly)) std::erase_if(found, std::not_fn(has_it_exactly));
    return found;
  }

 private:
  std::vector<std::string_view> texts_;
  std::pair<std::size_t, std::size_t> general_;
  HashedIndex index_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Concept>> read_;
};

// The lines of a file, by the keys that `keys_of` finds in each.
class LineIndex {
 public:
  LineIndex(std::string_view file, char separator, std::string_view until) : lines_(lexicon_lines(file)) {
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      for_each_piece(lines_[i].substr(0, lines_[i].find_first_of(until)), separator,
                     [&](std::string_view key) { index_.add(StringHash{}(key), i); });
    }
    index_.finish();
  }

  void each_line(std::string_view key, const auto& visit) const {
    for (const auto& [hash, number] : index_.find(StringHash{}(key))) visit(lines_[number]);
  }

 private:
  std::vector<std::string_view> lines_;
  HashedIndex index_;
};

ConceptIndex& concept_index() {
  static ConceptIndex index;
  return index;
}

}  // namespace

std::vector<const Concept*> concepts_named(std::string_view name) { return concept_index().named(name); }

bool could_abbreviate(std::string_view terse, std::string_view word) {
  if (terse.size() < 3 || word.size() <= terse.size() || terse.front() != word.front()) return false;
  std::size_t at = 0;
  for (const char letter : word) at += at < terse.size() && terse[at] == letter ? 1 : 0;
  return at == terse.size() &&
         (word.starts_with(terse.substr(0, 3)) || terse.find_first_of("aeiou", 1) == std::string_view::npos ||
          (terse.size() > 3 && terse.back() == word.back()));
}

std::vector<std::string_view> guesses_for(std::string_view terse) {
  constexpr std::size_t kGuesses = 3;
  static const std::vector<std::pair<int, std::string_view>> kByFrequency = [] {
    ByWord<int> counts;
    concept_index().each_word([&](std::string_view word) { ++counts[word]; });
    std::vector<std::pair<int, std::string_view>> words;
    words.reserve(counts.size());
    for (const auto& [word, count] : counts) words.emplace_back(-count, word);
    std::ranges::sort(words);
    return words;
  }();
  std::vector<std::string_view> guesses;
  for (const auto& [count, word] : kByFrequency) {
    if (guesses.size() < kGuesses && could_abbreviate(terse, word) && word.size() <= 2 * terse.size() + 1)
      guesses.push_back(word);
  }
  return guesses;
}

std::vector<std::string_view> expansions_of(std::string_view word) {
  static const LineIndex kIndex("abbreviations.txt", ' ', "=");
  std::vector<std::string_view> senses;
  kIndex.each_line(word, [&](std::string_view line) { append_items(senses, cut_at(line, '=').second, '|'); });
  return senses;
}

std::vector<std::string_view> other_spellings(std::string_view key) {
  static const LineIndex kIndex("values.txt", '=', "");
  std::vector<std::string_view> spellings;
  kIndex.each_line(key, [&](std::string_view line) { append_items(spellings, line, '='); });
  std::erase(spellings, key);
  return spellings;
}

std::vector<RowKind> kinds_called(std::string_view noun) {
  static const LineIndex kIndex("kinds.txt", ',', "<=");
  std::vector<RowKind> kinds;
  kIndex.each_line(noun, [&](std::string_view line) {
    const auto [nouns, verbs] = cut_at(line, '=');
    RowKind& kind = kinds.emplace_back();
    append_items(kind.nouns, cut_at(nouns, '<').first, ',');
    append_items(kind.wider, cut_at(nouns, '<').second, ',');
    for_each_piece(verbs, ';', [&](std::string_view list) {
      append_items(cut_at(list, ':').first == "made" ? kind.made : kind.done, cut_at(list, ':').second, ',');
    });
  });
  return kinds;
}

std::span<const ListedRatio> listed_ratios() {
  static const std::vector<ListedRatio> kRatios = [] {
    std::vector<ListedRatio> ratios;
    for (const std::string_view line : lexicon_lines("ratios.txt"))
      ratios.push_back({listed_items(cut_at(line, '=').first), cut_at(line, '=').second});
    return ratios;
  }();
  return kRatios;
}

}  // namespace warrant::claims
