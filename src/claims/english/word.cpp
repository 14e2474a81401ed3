#include "claims/english/word.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "claims/english/concepts.h"
#include "claims/english/lexicon.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

// Each thread keeps the words that it has met, and forgets them all when there are this many.
constexpr std::size_t kRememberedWords = 20'000;
// A noun this rare that is also an irregular verb form is read as the verb: "found", "left".
constexpr int kRareNoun = 2;

struct Ending {
  std::string_view suffix;
  std::string_view replacement;
  char part;
};

// "2" undoubles the last consonant.
constexpr auto kEndings = std::to_array<Ending>({
    {"s", "", 'n'},    {"es", "", 'n'},   {"ies", "y", 'n'}, {"men", "man", 'n'}, {"s", "", 'v'},
    {"es", "", 'v'},   {"ies", "y", 'v'}, {"ed", "e", 'v'},  {"ed", "", 'v'},     {"ed", "2", 'v'},
    {"ied", "y", 'v'}, {"ing", "e", 'v'}, {"ing", "", 'v'},  {"ing", "2", 'v'},   {"er", "", 'a'},
    {"er", "e", 'a'},  {"est", "", 'a'},  {"est", "e", 'a'}, {"ier", "ey", 'a'},  {"iest", "ey", 'a'},
});

template <typename Visit>
void for_each_listed(std::string_view list, Visit visit) {
  while (!list.empty()) {
    const std::size_t end = std::min(list.find(' '), list.size());
    visit(list.substr(0, end));
    list.remove_prefix(std::min(end + 1, list.size()));
  }
}

template <typename Range, typename Item>
bool holds(const Range& range, const Item& item) {
  return std::ranges::find(range, item) != range.end();
}

std::string_view first_listed(std::string_view list) { return list.substr(0, list.find(' ')); }

class Analysis {
 public:
  explicit Analysis(std::string_view key) { word_.key = word_.base = key; }

  Word run() && {
    const std::optional<DictionaryEntry> own = look_up(word_.key);
    const bool verb_form = own && own->irregular.starts_with('v') && own->noun <= kRareNoun;
    if (own && !verb_form) {
      word_.entry = *own;
      add_kin(*own);
    }
    if (!verb_form) word_.lemmas.push_back(word_.key);
    if (own) for_each_listed(own->irregular, [&](std::string_view base) { add_base(base.substr(1), base[0]); });
    if (!verb_form) add_regular_bases();
    if (!word_.entry.common && word_.key.size() > 3 && word_.key.ends_with('s')) guess_plural();
    word_.agent = word_.entry.noun > 0 && names_a_doer();
    lexicon().classify(word_);
    sign();
    return std::move(word_);
  }

 private:
  void sign() {
    const auto bit_of = [&](std::string_view text) { return std::hash<std::string_view>{}(text) % word_.own.size(); };
    for (const std::string& lemma : word_.lemmas) {
      word_.lemma_bits |= std::uint64_t{1} << (bit_of(lemma) % 64);
      word_.own.set(bit_of(lemma));
    }
    for (const int set : word_.synonym_sets) word_.own.set(static_cast<std::size_t>(set) % word_.own.size());
    for (const std::string_view sense : {word_.entry.verb_sense, first_listed(word_.entry.noun_senses)}) {
      if (!sense.empty()) word_.own.set(bit_of(sense));
    }
    word_.relatives = word_.own;
    for (const std::string_view relative : word_.kin) word_.relatives.set(bit_of(relative));
  }
  void add_regular_bases() {
    std::string found;
    for (const Ending& ending : kEndings) {
      if (!word_.key.ends_with(ending.suffix) || word_.key.size() < ending.suffix.size() + 2) continue;
      if (word_.key.ends_with("ss") || contains(found, {&ending.part, 1})) continue;
      std::string base = word_.key.substr(0, word_.key.size() - ending.suffix.size());
      if (ending.replacement != "2") {
        base += ending.replacement;
      } else if (base.back() == base[base.size() - 2]) {
        base.pop_back();
      }
      if (add_base(base, ending.part)) found += ending.part;
    }
  }

  bool add_base(std::string_view base, char part) {
    const std::optional<DictionaryEntry> entry = look_up(base);
    if (!entry) return false;
    if (part == 'n' && entry->noun > 0) {
      take_noun(*entry);
    } else if (part == 'v' && entry->verb > 0) {
      take_verb(*entry);
    } else if (part == 'a' && lexicon().is_gradable(base)) {
      word_.degree = word_.key.ends_with("st") ? Degree::kSuperlative : Degree::kComparative;
      word_.entry.adjective = entry->adjective;
    } else {
      return false;
    }
    word_.entry.common = word_.entry.common || entry->common;
    if (word_.base == word_.key && (part != 'v' || word_.entry.noun == 0)) word_.base = base;
    if (!holds(word_.lemmas, base)) word_.lemmas.emplace_back(base);
    add_kin(*entry);
    return true;
  }

  void take_noun(const DictionaryEntry& entry) {
    word_.plural = true;
    word_.entry.noun = std::max(word_.entry.noun, entry.noun);
    word_.entry.person = entry.person;
    word_.entry.noun_senses = entry.noun_senses;
    word_.entry.above = entry.above;
  }

  void take_verb(const DictionaryEntry& entry) {
    word_.entry.verb = entry.verb;
    word_.entry.verb_sense = entry.verb_sense;
    word_.inflection = word_.key.ends_with("ing") ? Inflection::kIng
                       : word_.key.ends_with('s') ? Inflection::kS
                                                  : Inflection::kPast;
  }

  // Words that WordNet lacks still have plurals: "SKUs".
  void guess_plural() {
    word_.plural = true;
    word_.base = word_.key.substr(0, word_.key.size() - 1);
    if (!holds(word_.lemmas, word_.base)) word_.lemmas.push_back(word_.base);
  }

  void add_kin(const DictionaryEntry& entry) {
    for_each_listed(entry.kin, [&](std::string_view relative) {
      word_.kin.push_back(relative.substr(1));
      if (relative[0] == 'v') verbs_.push_back(relative.substr(1));
    });
  }

  [[nodiscard]] bool names_a_doer() const {
    const std::string& noun = word_.base;
    if (noun.ends_with("ee")) return false;
    const bool suffixed = noun.ends_with("er") || noun.ends_with("or");
    return word_.entry.person ||
           (suffixed && std::ranges::any_of(verbs_, [&](std::string_view verb) { return verb.size() < noun.size(); }));
  }

  Word word_;
  std::vector<std::string_view> verbs_;
};

bool derives(const Word& from, const Word& to) {
  return std::ranges::any_of(to.lemmas, [&](const std::string& lemma) { return holds(from.kin, lemma); });
}

}  // namespace

// One memory for all threads, or a daemon would grow with each of them. Ids and figures never stop coming and seldom
// return, so only the latest are kept.
WordPtr word_for(std::string_view key) {
  constexpr std::size_t kRememberedStrangers = 500;
  using Words = std::unordered_map<std::string, WordPtr, StringHash, std::equal_to<>>;
  static std::shared_mutex mutex;
  static Words english;
  static Words strangers;
  {
    const std::shared_lock reading(mutex);
    if (const auto known = english.find(key); known != english.end()) return known->second;
    if (const auto known = strangers.find(key); known != strangers.end()) return known->second;
  }
  auto word = std::make_shared<const Word>(Analysis(key).run());
  const std::scoped_lock writing(mutex);
  Words& words = word->is_english() ? english : strangers;
  if (words.size() >= (word->is_english() ? kRememberedWords : kRememberedStrangers)) words.clear();
  return words.emplace(key, std::move(word)).first->second;
}

bool names_nationality(std::string_view text) { return word_for(to_lower(text))->entry.aliases.starts_with('~'); }

std::vector<WordPtr> words_of(std::string_view text) {
  std::vector<WordPtr> words;
  const std::string key = knowledge::name_key(text);
  for_each_listed(key, [&](std::string_view word) { words.push_back(word_for(word)); });
  return words;
}

std::vector<WordPtr> spelled_out(const WordPtr& word) {
  if (word->is_english()) return {word};
  std::vector<std::string_view> senses = expansions_of(word->key);
  const bool is_plural = senses.empty() && word->plural;
  if (senses.empty()) senses = expansions_of(word->base);
  std::vector<WordPtr> words = words_of(senses.empty() ? "" : senses.front());
  // "POs"
  if (is_plural && !words.empty() && word_for(words.back()->key + "s")->is_english())
    words.back() = word_for(words.back()->key + "s");
  std::erase_if(words, [](const WordPtr& each) { return !each->is_content(); });
  return words.empty() ? std::vector{word} : words;
}

std::vector<WordPtr> phrase_words(std::string_view text) {
  const std::vector<WordPtr> said = words_of(text);
  std::vector<WordPtr> words;
  for (std::size_t at = 0; at < said.size();) {
    const Idiom* idiom = lexicon().idiom_at([&](std::size_t ahead) {
      return at + ahead < said.size() ? std::string_view(said[at + ahead]->key) : std::string_view();
    });
    if (idiom == nullptr) {
      for (WordPtr& word : spelled_out(said[at++])) words.push_back(std::move(word));
      continue;
    }
    for (const std::string_view meaning : idiom->replacement) words.push_back(word_for(meaning));
    at += idiom->words.size();
  }
  return words;
}

bool same_lemma(const Word& a, const Word& b) {
  return &a == &b ||
         ((a.lemma_bits & b.lemma_bits) != 0 && std::ranges::find_first_of(a.lemmas, b.lemmas) != a.lemmas.end());
}

Likeness likeness(const Word& a, const Word& b, bool as_verbs) {
  if (same_lemma(a, b)) return Likeness::kSame;
  if (((a.own & b.relatives) | (b.own & a.relatives)).none()) return Likeness::kNone;
  if (derives(a, b) || derives(b, a)) return Likeness::kDerived;
  if (std::ranges::find_first_of(a.synonym_sets, b.synonym_sets) != a.synonym_sets.end()) return Likeness::kSynonym;
  // Only the commonest sense of each: the rarer ones join almost any two words.
  const auto sense = [&](const Word& word) {
    return as_verbs ? word.entry.verb_sense : first_listed(word.entry.noun_senses);
  };
  if (sense(a).empty() || sense(a) != sense(b)) return Likeness::kNone;
  // WordNet has "publish" for "write", but the lexicon holds the two apart.
  const auto listed = [&](const Word& word) { return concepts_named(as_verbs ? word.key + " by" : word.base); };
  return !listed(a).empty() && !listed(b).empty() && listed(a) != listed(b) ? Likeness::kNone : Likeness::kSynonym;
}

bool is_kind_of(std::string_view above, const Word& noun) {
  bool found = false;
  for_each_listed(above, [&](std::string_view ancestor) {
    for_each_listed(noun.entry.noun_senses, [&](std::string_view sense) { found = found || sense == ancestor; });
  });
  return found;
}

}  // namespace warrant::claims
