#include "claims/english/lexicon.h"

#include <array>
#include <cstddef>
#include <string>

#include "base/embedded.h"
#include "base/result.h"

namespace warrant::claims {
namespace {

// In the order of the enumerations.
constexpr auto kRoleNames = std::to_array<std::string_view>(
    {"",           "definite", "indefinite", "every",    "both",      "none",     "only",  "pronoun", "plural-pronoun",
     "possessive", "speaker",  "speakers",   "listener", "listeners", "there",    "be",    "have",    "do",
     "modal",      "not",      "and",        "or",       "joiner",    "relative", "whose", "where",   "respectively"});
constexpr auto kPrepositionNames = std::to_array<std::string_view>(
    {"", "in", "among", "of", "to", "from", "for", "with", "by", "as", "than", "marked"});
constexpr auto kDegreeNames = std::to_array<std::string_view>({"", "comparative", "superlative"});
constexpr auto kTagNames = std::to_array<std::string_view>(
    {"filler",   "opener",       "hedge",       "condition",  "question", "naming",    "place-noun",  "light",
     "finding",  "droppable",    "qualifier",   "head",       "negative", "generic",   "distinctive", "title",
     "more",     "less",         "vague",       "anything",   "periodic", "ability",   "event",       "inception",
     "position", "intransitive", "praise",      "promise",    "lead-in",  "speech",    "male",        "female",
     "total",    "mean",         "median",      "floor",      "rise",     "fall",      "share",       "same",
     "exceed",   "miss",         "times",       "except",     "still",    "no-longer", "never",       "future",
     "expected", "points",       "free",        "difference", "each",     "former",    "latter",      "ordinal",
     "yes",      "before",       "after",       "target",     "several",  "past",      "untrue",      "yield",
     "handling", "plain",        "firm",        "record",     "party",    "staff",     "frequent",    "cause",
     "span",     "overdue",      "particle",    "tenure",     "previous", "wholly",    "working",     "coming",
     "proposed", "choosing",     "one-speaker", "wish",       "referral"});

std::optional<unsigned> position_in(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<unsigned>(found - names.begin());
}

Tags tag_bit(Tag tag) { return Tags().set(static_cast<std::size_t>(tag)); }

}  // namespace

std::vector<std::string_view> lexicon_lines(std::string_view name) {
  std::vector<std::string_view> lines = split_lines(embedded("lib/english/" + std::string(name)));
  std::erase_if(lines, [](std::string_view line) { return line.empty() || line.front() == '#'; });
  return lines;
}

std::pair<std::string_view, std::string_view> cut_at(std::string_view line, char mark) {
  const std::size_t at = line.find(mark);
  if (at == std::string_view::npos) return {trim(line), {}};
  return {trim(line.substr(0, at)), trim(line.substr(at + 1))};
}

std::vector<std::string_view> listed_items(std::string_view list, char separator) {
  std::vector<std::string_view> items = split(list, separator);
  for (std::string_view& item : items) item = trim(item);
  std::erase(items, "");
  return items;
}

Lexicon::Lexicon() {
  read_classes();
  read_idioms();
}

void Lexicon::read_classes() {
  for (const std::string_view line : lexicon_lines("words.txt")) {
    const auto [name, members] = cut_at(line, ':');
    const auto role = position_in(kRoleNames, name);
    const auto preposition = position_in(kPrepositionNames, name);
    const auto degree = position_in(kDegreeNames, name);
    const auto tag = position_in(kTagNames, name);
    WARRANT_CHECK(role || preposition || degree || tag);
    for (const std::string_view member : split_words(members)) {
      Classes& classes = words_[member];
      if (role) classes.role = static_cast<Role>(*role);
      if (degree) classes.degree = static_cast<Degree>(*degree);
      if (tag) classes.tags |= tag_bit(static_cast<Tag>(*tag));
      if (preposition) {
        classes.role = Role::kPreposition;
        classes.preposition = static_cast<Preposition>(*preposition);
      }
    }
  }
  int set = 0;
  for (const std::string_view line : lexicon_lines("synonyms.txt")) {
    for (const std::string_view member : split_words(line)) words_[member].synonym_sets.push_back(set);
    ++set;
  }
}

void Lexicon::read_idioms() {
  for (const std::string_view line : lexicon_lines("idioms.txt")) {
    const auto [phrases, replacement] = cut_at(line, '=');
    for (const std::string_view phrase : listed_items(phrases)) {
      Idiom idiom{split_words(phrase), split_words(replacement)};
      std::vector<Idiom>& alike = idioms_[idiom.words.front()];
      const auto shorter =
          std::ranges::find_if(alike, [&](const Idiom& other) { return other.words.size() < idiom.words.size(); });
      alike.insert(shorter, std::move(idiom));
    }
  }
}

void Lexicon::classify(Word& word) const {
  if (const auto own = words_.find(word.key); own != words_.end()) {
    word.role = own->second.role;
    word.preposition = own->second.preposition;
    word.degree = own->second.degree.value_or(word.degree);
    word.tags = own->second.tags;
    word.synonym_sets = own->second.synonym_sets;
  }
  // "Wells" is no opener, nor "willing" a tense.
  static const Tags kOfTheFormAlone = tag_bit(Tag::kPlain) | tag_bit(Tag::kFirm) | tag_bit(Tag::kCause) |
                                      tag_bit(Tag::kFiller) | tag_bit(Tag::kOpener) | tag_bit(Tag::kFuture) |
                                      tag_bit(Tag::kOrdinal) | tag_bit(Tag::kStill) | tag_bit(Tag::kFree) |
                                      tag_bit(Tag::kPraise) | tag_bit(Tag::kPast) | tag_bit(Tag::kMale) |
                                      tag_bit(Tag::kFemale) | tag_bit(Tag::kTimes) | tag_bit(Tag::kQualifier);
  for (const std::string& lemma : word.lemmas) {
    const auto base = words_.find(lemma);
    if (lemma == word.key || base == words_.end()) continue;
    word.tags |= base->second.tags & ~kOfTheFormAlone;
    word.synonym_sets.insert(word.synonym_sets.end(), base->second.synonym_sets.begin(),
                             base->second.synonym_sets.end());
  }
}

bool Lexicon::is_gradable(std::string_view adjective) const {
  const auto found = words_.find(adjective);
  return found != words_.end() && (found->second.tags & (tag_bit(Tag::kMore) | tag_bit(Tag::kLess))).any();
}

std::string_view symbol_word(std::string_view symbol) {
  static const ByWord<std::string_view> kWords = [] {
    ByWord<std::string_view> words;
    for (const std::string_view line : lexicon_lines("symbols.txt")) {
      for (const std::string_view each : split_words(cut_at(line, '=').first)) words[each] = cut_at(line, '=').second;
    }
    return words;
  }();
  const auto found = kWords.find(symbol);
  return found == kWords.end() ? std::string_view() : found->second;
}

int ordinal_of(const Word& word) {
  if (is_digit(word.key.front()) && word.key.size() > 2 && word.key.size() < 7 && is_alpha(word.key.back()))
    return static_cast<int>(parse_integer(word.key.substr(0, word.key.size() - 2)).value_or(0));
  if (!word.has(Tag::kOrdinal)) return 0;
  static const std::vector<std::string_view> kInOrder = [] {
    const std::vector<std::string_view> lines = lexicon_lines("words.txt");
    return split_words(
        *std::ranges::find_if(lines, [](std::string_view line) { return line.starts_with("ordinal:"); }));
  }();
  return static_cast<int>(std::ranges::find(kInOrder, word.key) - kInOrder.begin());
}

const Lexicon& lexicon() {
  static const Lexicon kLexicon;
  return kLexicon;
}

}  // namespace warrant::claims
