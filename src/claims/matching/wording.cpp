#include "claims/matching/wording.h"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/english/lexicon.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

using Form = Wording::Form;
using Words = std::vector<WordPtr>;

constexpr std::uint32_t bit(Preposition sense) { return 1U << static_cast<unsigned>(sense); }

bool is_marked(const Word& word) {
  return word.preposition == Preposition::kMarked || word.preposition == Preposition::kThan;
}
bool is_preposition(const WordPtr& word) { return word->role == Role::kPreposition; }

// The last word that cannot be left out, before any preposition: "area" in "total area of land".
std::size_t noun_head(const Wording& wording, std::size_t before_preposition) {
  for (std::size_t i = before_preposition; i > 0; --i) {
    if (!wording.terms[i - 1].optional) return i - 1;
  }
  std::size_t head = wording.terms.size() - 1;
  while (head > 0 && wording.terms[head].optional) --head;
  return head;
}

// A column called "Sponsors" lists them, but the phrase "hosts" is a verb.
bool reads_as_verb(const Word& word, bool in_name) {
  if (word.entry.verb == 0 || (word.agent && (in_name || word.inflection != Inflection::kS))) return false;
  if (word.inflection == Inflection::kIng) return word.entry.noun == 0;
  if (word.inflection == Inflection::kPast && !word.key.ends_with("ed")) return word.entry.noun <= 2;  // "ground"
  return word.inflection != Inflection::kBase || (word.entry.noun == 0 && word.entry.adjective == 0);
}

void choose_form(Wording& wording, std::size_t before_preposition, bool is_name) {
  const auto& terms = wording.terms;
  const bool leads_on = wording.prepositions != 0;
  if (terms.empty()) {
    wording.form = Form::kBare;
  } else {
    wording.head = noun_head(wording, before_preposition);
    wording.form = leads_on ? Form::kComplement : Form::kNoun;
    // In "expected delivery" the participle only describes the noun.
    const bool first_is_verb = reads_as_verb(*terms.front().word, is_name) &&
                               (leads_on || terms.front().word->entry.noun == 0 || wording.head == 0) &&
                               (leads_on || wording.head == 0 || terms.front().word->inflection == Inflection::kS);
    if (first_is_verb) wording.head = 0;
    const bool is_passive = wording.takes(Preposition::kBy) && terms[wording.head].word->entry.verb > 0;  // "run by"
    if (first_is_verb || is_passive || reads_as_verb(*terms[wording.head].word, is_name)) wording.form = Form::kVerb;
  }
  if (!leads_on) wording.prepositions = bit(Preposition::kNone);
}

bool says_little(const Word& word, std::span<const WordPtr> name) {
  const bool ordinal = is_digit(word.key.front()) && !is_digit(word.key.back()) && word.key.size() == 3;
  // A price is still the price when it is monthly, which a dose is not.
  const bool of_money =
      std::ranges::any_of(name, [](const WordPtr& other) { return lexicon().dimension_of(other->base) == "money"; });
  // An "ICAO location code" is a location code.
  const bool is_initialism = name.size() > 2 && name.front().get() == &word && word.key.size() <= 4 &&
                             !word.entry.common && std::ranges::all_of(word.key, is_alpha);
  return ordinal || is_initialism || (of_money && word.has(Tag::kPeriodic)) ||
         (word.has(Tag::kDroppable) && word.inflection != Inflection::kIng);
}

// `may_drop`: the words are a name, of which a claim may leave out those that say little.
Wording wording_of(std::span<const WordPtr> words, double sureness, bool may_drop) {
  Wording wording{.confidence = sureness};
  for (; !words.empty() && is_preposition(words.back()); words = words.first(words.size() - 1)) {
    wording.prepositions |= bit(words.back()->preposition);
    if (is_marked(*words.back())) wording.marked.push_back(words.back());
  }
  std::size_t before_preposition = 0;
  for (const WordPtr& word : words) {
    wording.have = wording.have || word->role == Role::kHave;
    if (word->preposition == Preposition::kMarked) wording.marked.push_back(word);
    if (is_preposition(word) && before_preposition == 0) before_preposition = wording.terms.size();
    // A name with "not" in it keeps the word, which no claim can then match.
    const bool denies = word->role == Role::kNot || word->key == "without";
    if (word->is_content() || denies) wording.terms.push_back({word, may_drop && says_little(*word, words)});
  }
  if (std::ranges::all_of(wording.terms, &Wording::Term::optional) && !wording.terms.empty()) {
    wording.terms[before_preposition == 0 ? wording.terms.size() - 1 : before_preposition - 1].optional = false;
  }
  choose_form(wording, before_preposition == 0 ? wording.terms.size() : before_preposition, may_drop);
  return wording;
}

// Whether another name for a relation, such as the "parent" in its IRI, lacks words that its label has: "parent of".
// Such a name may well say the opposite.
bool is_cut_short(std::string_view name, std::string_view label) {
  const auto meaningful = [](std::string_view text) {
    Words words = words_of(text);
    std::erase_if(words, [](const WordPtr& word) {
      return !word->is_content() && !is_preposition(word) && word->role != Role::kNot;
    });
    return words;
  };
  const Words own = meaningful(name);
  const Words whole = meaningful(label);
  return own.size() < whole.size() && std::ranges::all_of(
                                          own,
                                          [&](const WordPtr& word) {
                                            return std::ranges::any_of(whole, [&](const WordPtr& other) {
                                              return likeness(*word, *other) != Likeness::kNone;
                                            });
                                          });
}

class SenseBuilder {
 public:
  explicit SenseBuilder(const knowledge::Relation& relation) {
    sense_.relation = &relation;
    sense_.unit = relation.unit;
  }

  RelationSense run(const Phrasings& phrasings) && {
    std::vector<std::string_view> labels;
    for (const std::string& label : sense_.relation->labels) {
      if (!sense_.relation->from_table && is_cut_short(label, sense_.relation->labels.front())) continue;
      // "Author/Editor" is either, and "Price/month" is not.
      const bool either =
          contains(label, "/") && phrase_words(replace_all(label, "/", " per ")).size() > phrase_words(label).size();
      for (const std::string_view piece : either ? split(label, '/') : std::vector<std::string_view>{label})
        labels.push_back(piece);
    }
    for (const std::string_view label : labels) add_label(label);
    for (const auto& [relation, phrase] : phrasings.wordings) {
      if (is_called(relation)) add_phrase(phrase, {}, confidence::kExact);
    }
    for (const std::string_view label : labels) {
      if (const Words words = label_words(label); !is_verb_of_a_doer(words)) add_listed(words);
    }
    add_guess();
    if (sense_.unit.empty() && !sense_.wordings.empty() && is_age(sense_.wordings.front())) sense_.unit = "years";
    split_off_period();
    add_unit_words();
    return std::move(sense_);
  }

 private:
  Words label_words(std::string_view label) {
    Words words = phrase_words(replace_all(label, "/", " per "));
    const bool may_end_in_unit = words.size() > 1 && words.back()->plural &&
                                 sense_.relation->kind == knowledge::Value::Kind::kNumber &&
                                 !sense_.relation->from_table;
    const knowledge::Unit* unit = may_end_in_unit ? knowledge::find_unit(words.back()->key) : nullptr;
    if (unit == nullptr || (unit->dimension == "time" && words[words.size() - 2]->key != "in") ||
        unit->dimension == "people")
      return words;
    sense_.unit = unit->symbol;
    sense_.companions.push_back(words.back());
    words.pop_back();
    if (words.back()->key == "in") words.pop_back();
    return words;
  }

  void split_off_period() {
    const std::size_t slash = sense_.unit.find('/');
    const knowledge::Unit* amount =
        slash == std::string::npos ? nullptr : knowledge::find_unit(sense_.unit.substr(0, slash));
    if (amount == nullptr || !amount->is_money()) return;
    const Words period = phrase_words("per " + sense_.unit.substr(slash + 1));
    if (period.size() != 1 || !period.front()->has(Tag::kPeriodic)) return;
    sense_.companions.push_back(period.front());
    sense_.period = sense_.unit.substr(slash);
    sense_.unit.resize(slash);
  }

  static bool is_age(const Wording& own) { return !own.terms.empty() && own.terms[own.head].word->key == "age"; }

  // "Costs $5 for shipping", "lasts 14 days", "has 40 seats"
  void add_unit_words() {
    const knowledge::Unit* unit = knowledge::find_unit(sense_.unit);
    const std::string_view dimension = unit == nullptr ? sense_.dimension : unit->dimension;
    const std::string_view words = dimension == "money"  ? "cost charge price fee"
                                   : dimension == "time" ? "last long"
                                   : dimension == "mass" ? "weigh"
                                                         : "";
    for (const WordPtr& word : words_of(unit == nullptr ? fmt::format("{} {}", words, sense_.unit) : words))
      sense_.companions.push_back(word);
  }

  [[nodiscard]] bool is_called(std::string_view name) const {
    const std::string key = knowledge::name_key(knowledge::identifier_words(name));
    return std::ranges::any_of(sense_.relation->labels, [&](const std::string& label) {
      return knowledge::name_key(label) == key || knowledge::name_key(label + " " + sense_.relation->unit) == key;
    });
  }

  void add(Wording wording) {
    const Word* head = wording.terms.empty() ? nullptr : wording.terms[wording.head].word.get();
    // "Borders" and "costs" are nouns as well.
    const bool also_noun = wording.form == Form::kVerb && head->entry.noun > 0 && head->inflection == Inflection::kS &&
                           wording.takes(Preposition::kNone);
    sense_.wordings.push_back(wording);
    wording.form = Form::kNoun;
    wording.only_as_noun = true;
    if (also_noun) sense_.wordings.push_back(std::move(wording));
  }

  void add_label(std::string_view label) {
    const Words words = label_words(label);
    if (words.empty()) return;
    if (words.size() == 2 && words[0]->inflection == Inflection::kIng && words[1]->is_content()) {
      add_gerund_label(words[0], words[1]);
    } else if (is_verb_of_a_doer(words)) {
      sense_.wordings.push_back({.form = Form::kVerb,
                                 .terms = {{words[0]}},
                                 .prepositions = bit(Preposition::kNone),
                                 .confidence = confidence::kExact});
    } else {
      Wording own = wording_of(words, confidence::kExact, true);
      own.only_as_noun = may_be_either(words);
      add(std::move(own));
    }
    for (const WordPtr& word : words) {
      if (!lexicon().dimension_of(word->base).empty()) sense_.dimension = lexicon().dimension_of(word->base);
    }
    // "Birth place" is also written "birthplace", and "youthclub" as "youth club".
    if (words.size() == 2 && words[1]->is_content())
      add(wording_of(Words{word_for(words[0]->key + words[1]->key)}, confidence::kDerivedWord, false));
    // An "EAN code" is a code.
    if (words.size() == 2 && !words[0]->is_english() && (words[1]->base == "code" || words[1]->base == "identifier"))
      add(wording_of(std::span(words).last(1), confidence::kAssumed, false));
    if (words.size() == 1 && !words.front()->is_english()) add_halves(words.front()->key);
  }

  // "Mentors" are people, or what someone does. The two run in opposite directions.
  static bool may_be_either(const Words& words) {
    return words.size() == 1 && words[0]->agent && words[0]->inflection == Inflection::kS &&
           lexicon().relation_named(words[0]->key) == nullptr;
  }

  // A graph names its relations by singular nouns and by verbs. A column lists people, but its verb is not trusted.
  [[nodiscard]] bool is_verb_of_a_doer(const Words& words) const {
    return may_be_either(words) && !sense_.relation->from_table &&
           sense_.relation->kind == knowledge::Value::Kind::kThing;
  }

  // The verb of such a name is the value's: a "distributing company" distributes, and a "filming location" is where X
  // is filmed.
  void add_gerund_label(const WordPtr& verb, const WordPtr& noun) {
    Wording own = wording_of(Words{verb, noun}, confidence::kExact, true);
    own.form = Form::kNoun;
    add(std::move(own));
    const auto is_a = [&](std::string_view kind) {
      return noun->base == kind || is_kind_of(noun->entry.above, *word_for(kind));
    };
    const bool acts = is_a("organization") || is_a("body") || noun->base == "company";
    const bool sets = is_a("location") || is_a("place") || is_a("date") || is_a("year") || is_a("time");
    if (!acts && !sets) return;
    sense_.wordings.push_back({.form = Form::kVerb,
                               .terms = {{verb}, {noun, true}},
                               .prepositions = bit(acts ? Preposition::kBy : Preposition::kIn),
                               .confidence = confidence::kDerivedWord});
  }

  void add_halves(std::string_view compound) {
    constexpr std::size_t kShortestHalf = 4;
    for (std::size_t cut = kShortestHalf; cut + kShortestHalf <= compound.size(); ++cut) {
      const Words halves{word_for(compound.substr(0, cut)), word_for(compound.substr(cut))};
      if (!halves[0]->is_english() || !halves[1]->is_english()) continue;
      add(wording_of(halves, confidence::kDerivedWord, true));
      return add_listed(halves);
    }
  }

  static const RelationEntry* entry_for(std::span<const WordPtr> words) {
    for (const auto spelling : {&Word::key, &Word::base}) {
      std::string name;
      for (const WordPtr& word : words) {
        if (word->role != Role::kDefinite && word->role != Role::kBe && word->role != Role::kHave) {
          name.append(name.empty() ? "" : " ").append((*word).*spelling);
        }
      }
      if (const RelationEntry* entry = lexicon().relation_named(name)) return entry;
    }
    return nullptr;
  }

  // The entry for the whole name, or else for the longest part with its head: "monthly price" is worded as "price"
  // is, with "monthly" beside it.
  void add_listed(std::span<const WordPtr> words) {
    const Wording whole = wording_of(words, 0, true);
    if (whole.terms.empty()) {
      if (const RelationEntry* entry = entry_for(words)) add_entry(*entry, whole);  // Columns called "From" and "To".
      return;
    }
    if (add_listed_opening(words)) return;
    for (std::size_t length = words.size(); length > 0; --length) {
      for (std::size_t begin = 0; begin + length <= words.size(); ++begin) {
        const auto part = words.subspan(begin, length);
        const bool cuts_preposition = begin + length < words.size() && is_preposition(words.back());
        if (cuts_preposition || std::ranges::count(part, whole.terms[whole.head].word) == 0) continue;
        const RelationEntry* entry = entry_for(part);
        if (entry == nullptr) continue;
        Wording rest = whole;
        std::erase_if(rest.terms, [&](const Wording::Term& term) { return std::ranges::count(part, term.word) != 0; });
        return add_entry(*entry, rest);
      }
    }
  }

  // "Is part of project" is worded as "part of" is, and says what kind of thing its value is.
  bool add_listed_opening(std::span<const WordPtr> words) {
    const auto preposition = std::ranges::find_if(words, is_preposition);
    if (preposition == words.begin() || words.end() - preposition < 2 || entry_for(words) != nullptr) return false;
    const std::span<const WordPtr> kind(preposition + 1, words.end());
    const RelationEntry* entry = entry_for({words.begin(), preposition + 1});
    if (entry == nullptr ||
        !std::ranges::all_of(kind, [](const WordPtr& word) { return word->entry.common && word->is_content(); }))
      return false;
    add_entry(*entry, {});
    sense_.object_kinds.insert(sense_.object_kinds.end(), kind.begin(), kind.end());
    sense_.companions.insert(sense_.companions.end(), kind.begin(), kind.end());
    return true;
  }

  void add_entry(const RelationEntry& entry, const Wording& rest) {
    for (const std::string_view name : entry.names) add_phrase(name, rest, confidence::kListed, true);
    add_phrases(entry, rest);
    const auto append = [](Words& list, const std::vector<std::string_view>& keys) {
      for (const std::string_view key : keys) list.push_back(word_for(key));
    };
    append(sense_.subject_kinds, entry.subject_kinds);
    append(sense_.companions, entry.companions);
    // A graph may list every team that someone ever had, but a cell says how things are.
    if (sense_.relation->from_table || sense_.relation->functional ||
        contains(to_lower(sense_.relation->name), "current")) {
      const WordPtr former = word_for("former");
      std::erase_if(sense_.companions,
                    [&](const WordPtr& word) { return likeness(*word, *former) != Likeness::kNone; });
    }
    if (std::ranges::all_of(rest.terms, &Wording::Term::optional)) append(sense_.object_kinds, entry.object_kinds);
  }

  void add_phrases(const RelationEntry& entry, const Wording& rest) {
    for (const std::string_view phrase : entry.phrases) {
      if (phrase.starts_with('+')) {
        add_phrases(*lexicon().relation_named(phrase.substr(1)), rest);
      } else {
        add_phrase(phrase, rest, confidence::kListed);
      }
    }
  }

  void add_phrase(std::string_view phrase, const Wording& rest, double sureness, bool is_name = false) {
    const bool inverse = phrase.starts_with('<') || phrase.starts_with("Y ");
    if (phrase.starts_with("X ") || phrase.starts_with("Y ")) phrase.remove_prefix(2);
    if (phrase.ends_with(" X") || phrase.ends_with(" Y")) phrase.remove_suffix(2);
    const Words words = phrase_words(phrase);
    if (words.empty()) return;
    Wording wording = wording_of(words, sureness, false);
    if (is_name && words.size() == 1 && words.front()->agent) wording.form = Form::kNoun;
    wording.only_as_noun = is_name && words.front()->has(Tag::kIntransitive);
    wording.inverse = inverse;
    if (wording.form == Form::kBare) wording.confidence = confidence::kAssumed;
    wording.terms.insert(wording.terms.end(), rest.terms.begin(), rest.terms.end());
    wording.marked.insert(wording.marked.end(), rest.marked.begin(), rest.marked.end());
    if (wording.form == Form::kBare) return sense_.wordings.push_back(std::move(wording));
    add(std::move(wording));
  }

  // "Invoice 17 is overdue" names no column, but its value does.
  void add_guess() {
    if (!sense_.relation->from_table || sense_.wordings.empty()) return;
    const Wording& own = sense_.wordings.front();
    if (own.form != Form::kNoun || std::ranges::count(own.terms, false, &Wording::Term::optional) != 1) return;
    sense_.wordings.push_back({.form = Form::kBare,
                               .prepositions = bit(Preposition::kNone),
                               .guessed = true,
                               .confidence = confidence::kAssumed});
  }

  RelationSense sense_;
};

}  // namespace

std::vector<WordPtr> phrase_words(std::string_view phrase) {
  const Words written = words_of(phrase);
  Words words;
  for (std::span<const WordPtr> rest = written; !rest.empty();) {
    const auto idioms = lexicon().idioms_starting(rest.front()->key);
    const auto idiom = std::ranges::find_if(idioms, [&](const Idiom& each) {
      const auto same = [](std::string_view key, const WordPtr& word) { return key == word->key; };
      return each.words.size() <= rest.size() && std::ranges::equal(each.words, rest.first(each.words.size()), same);
    });
    if (idiom == idioms.end() || idiom->replacement.empty()) {
      words.push_back(rest.front());
      rest = rest.subspan(1);
      continue;
    }
    for (const std::string_view key : idiom->replacement) words.push_back(word_for(key));
    rest = rest.subspan(idiom->words.size());
  }
  return words;
}

RelationSense sense_of(const knowledge::Relation& relation, const Phrasings& phrasings) {
  return SenseBuilder(relation).run(phrasings);
}

}  // namespace warrant::claims
