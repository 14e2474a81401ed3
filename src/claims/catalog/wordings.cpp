#include "claims/catalog/wordings.h"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "base/text.h"
#include "claims/catalog/headers.h"
#include "claims/confidence.h"
#include "claims/english/lexicon.h"
#include "claims/formula/formula.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

using Form = Wording::Form;
using Need = Wording::Need;
using Words = std::vector<WordPtr>;

constexpr std::uint32_t bit_of(Preposition sense) { return 1U << static_cast<unsigned>(sense); }

bool is_preposition(const WordPtr& word) { return word->role == Role::kPreposition; }
bool denies(const WordPtr& word) {
  return word->role == Role::kNot || word->role == Role::kNone || word->has(Tag::kNegative);
}

// A column called "Sponsors" lists them, but the phrase "hosts" is a verb.
bool reads_as_verb(const Word& word, bool in_name) {
  if (word.entry.verb == 0 || (word.agent && (in_name || word.inflection != Inflection::kS))) return false;
  if (word.inflection == Inflection::kIng) return word.entry.noun == 0;
  if (word.inflection == Inflection::kPast && !word.key.ends_with("ed")) return word.entry.noun <= 2;  // "ground"
  return word.inflection != Inflection::kBase || (word.entry.noun == 0 && word.entry.adjective == 0);
}

// The last word that cannot be left out, before any preposition: "area" in "total area of land".
std::size_t noun_head(const Wording& wording, std::size_t before_preposition) {
  for (std::size_t i = before_preposition; i > 0; --i) {
    if (wording.terms[i - 1].need == Need::kRequired) return i - 1;
  }
  std::size_t head = wording.terms.size() - 1;
  while (head > 0 && wording.terms[head].need != Need::kRequired) --head;
  return head;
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
    const Word& first = *terms.front().word;
    const bool first_is_verb = reads_as_verb(first, is_name) &&
                               (leads_on || first.entry.noun == 0 || wording.head == 0 || !is_name) &&
                               (leads_on || wording.head == 0 || first.inflection == Inflection::kS ||
                                (terms.size() > 1 && terms[1].word->has(Tag::kParticle)));
    if (first_is_verb) wording.head = 0;
    const bool is_passive = wording.takes(Preposition::kBy) && terms[wording.head].word->entry.verb > 0;  // "run by"
    if (first_is_verb || is_passive || reads_as_verb(*terms[wording.head].word, is_name)) wording.form = Form::kVerb;
  }
  if (!leads_on) wording.prepositions = bit_of(Preposition::kNone);
}

class WordingWriter {
 public:
  explicit WordingWriter(const Column& column) : column_(column) {}

  ColumnWords run(const Phrasings& phrasings) && {
    for (const HeaderSense& sense : column_.senses) {
      if (!is_cut_short(sense)) add_sense(sense);
    }
    modifiers_.clear();
    for (const auto& [relation, phrase] : phrasings.wordings) {
      if (!is_called(relation)) continue;
      const std::size_t known = words_.wordings.size();
      add_phrase(taught(phrase), confidence::kExact);
      for (Wording& wording : std::span(words_.wordings).subspan(known)) wording.is_taught = true;
    }
    if (column_.computed) add_operands(*column_.computed);
    for (const WordPtr& word : words_of(column_.unit)) words_.companions.push_back(word);
    return std::move(words_);
  }

 private:
  // "$705 of your annual maximum left"
  void add_operands(const Formula& measure) {
    if (measure.op == Op::kDifference && measure.args[0].column != nullptr)
      std::ranges::copy(phrase_words(measure.args[0].column->senses.front().words),
                        std::back_inserter(words_.companions));
  }

  [[nodiscard]] bool is_called(std::string_view name) const {
    const std::string key = knowledge::name_key(knowledge::identifier_words(name));
    return key == knowledge::name_key(knowledge::identifier_words(column_.name)) ||
           std::ranges::count(column_.senses, key, &HeaderSense::written) != 0;
  }

  // "Y stitches X" as "<stitches".
  static std::string taught(std::string_view phrase) {
    std::vector<std::string_view> words = split_words(phrase);
    const bool inverse = words.front() == "Y";
    std::erase_if(words, [](std::string_view word) { return word == "X" || word == "Y"; });
    return (inverse ? "<" : "") + join(words, " ");
  }

  // The "parent" in the IRI of a relation that is labelled "parent of" may well say the opposite.
  [[nodiscard]] bool is_cut_short(const HeaderSense& sense) const {
    const std::string& label = column_.senses.front().written;
    if (column_.table != nullptr || sense.written.size() >= label.size()) return false;
    const Words whole = words_of(label);
    return std::ranges::all_of(words_of(sense.written), [&](const WordPtr& word) {
      return std::ranges::any_of(whole,
                                 [&](const WordPtr& other) { return likeness(*word, *other) != Likeness::kNone; });
    });
  }

  [[nodiscard]] bool is_idle(const Word& word) const {
    if (column_.computed) return word.has(Tag::kDroppable) && word.has(Tag::kHead);
    return (word.has(Tag::kDroppable) && word.inflection != Inflection::kIng) ||
           repeats_the_table(word.key, column_.table) ||
           (is_a_container(word.key, column_) && contains(column_.senses.front().modifiers, word.key)) ||
           (word.key.size() > 2 && knowledge::find_unit(word.key) != nullptr &&
            knowledge::find_unit(word.key) == knowledge::find_unit(column_.unit));
  }

  // Only of the column's own name: "net sales" is no wording of a column of gross sales.
  [[nodiscard]] bool may_go_unsaid(const Word& word) const {
    const std::string& own = column_.senses.front().words;
    return column_.table != nullptr && word.has(Tag::kPlain) && contains(" " + own + " ", " " + word.key + " ") &&
           !(column_.traits.has(Trait::kPerson) && own.ends_with(" name"));
  }

  // `is_name`: the words are a name, of which a claim may leave out those that say little.
  [[nodiscard]] Wording wording_of(std::span<const WordPtr> words, double sureness, bool is_name) const {
    Wording wording{.confidence = sureness};
    for (; !words.empty() && is_preposition(words.back()); words = words.first(words.size() - 1)) {
      wording.prepositions |= bit_of(words.back()->preposition);
      if (words.back()->preposition >= Preposition::kThan) wording.marked.push_back(words.back());
    }
    std::size_t before_preposition = 0;
    for (const WordPtr& word : words) {
      wording.have = wording.have || word->role == Role::kHave;
      if (word->preposition == Preposition::kMarked) wording.marked.push_back(word);
      if (is_preposition(word) && before_preposition == 0) before_preposition = wording.terms.size();
      if (denies(word) && column_.kind == ColumnKind::kFlag) {
        wording.polarity = -1;
      } else if (word->is_content() || word->role == Role::kNot) {
        const bool periodic = word->has(Tag::kPeriodic) && column_.traits.has(Trait::kMoney) && words.size() > 1;
        const bool is_plain = is_name && word != words.back() && may_go_unsaid(*word);
        wording.terms.push_back({word, is_name && is_idle(*word) ? Need::kFree
                                       : periodic || is_plain    ? Need::kUnsaid
                                                                 : Need::kRequired});
      }
    }
    if (!wording.terms.empty() && std::ranges::count(wording.terms, Need::kRequired, &Wording::Term::need) == 0)
      wording.terms[(before_preposition == 0 ? wording.terms.size() : before_preposition) - 1].need = Need::kRequired;
    choose_form(wording, before_preposition == 0 ? wording.terms.size() : before_preposition, is_name);
    return wording;
  }

  void add(Wording wording, bool with_modifiers = true) {
    if (with_modifiers) wording.terms.insert(wording.terms.end(), modifiers_.begin(), modifiers_.end());
    if (with_modifiers && is_denied_) wording.polarity = wording.polarity < 0 ? 1 : -1;
    const Word* head = wording.form == Form::kBare ? nullptr : wording.terms[wording.head].word.get();
    // "Borders" and "costs" are nouns as well.
    if (wording.form == Form::kVerb && head->entry.noun > 0 && head->inflection == Inflection::kS &&
        wording.takes(Preposition::kNone) && wording.is_own) {
      words_.wordings.push_back(wording);
      wording.form = Form::kNoun;
    }
    words_.wordings.push_back(std::move(wording));
  }

  // A graph names its relations by singular nouns and by verbs, so "mentors" is what someone does. The verb of a
  // "distributing company" is the company's.
  bool add_verb_label(const Words& words) {
    if (column_.table != nullptr || column_.kind != ColumnKind::kText || words.empty() || words[0]->entry.verb == 0)
      return false;
    const bool is_verb = words.size() == 1 && words[0]->agent && words[0]->inflection == Inflection::kS;
    const bool is_gerund = words.size() == 2 && words[0]->inflection == Inflection::kIng && words[1]->is_content();
    const bool acts = is_gerund && (words[1]->has(Tag::kGeneric) || words[1]->has(Tag::kDroppable)) &&
                      !words[1]->has(Tag::kHead) && !words[1]->has(Tag::kPlaceNoun);
    if (!is_verb && !acts && !(is_gerund && (words[1]->has(Tag::kPlaceNoun) || words[1]->has(Tag::kHead))))
      return false;
    Wording verb{.form = Form::kVerb,
                 .terms = {{words[0]}},
                 .prepositions = bit_of(is_verb ? Preposition::kNone
                                        : acts  ? Preposition::kBy
                                                : Preposition::kIn),
                 .is_own = true,
                 .confidence = confidence::kDerivedWord};
    if (is_gerund)
      words_.wordings.push_back({.terms = {{words[0]}, {words[1]}},
                                 .head = 1,
                                 .prepositions = bit_of(Preposition::kNone),
                                 .is_own = true,
                                 .confidence = confidence::kExact});
    words_.wordings.push_back(std::move(verb));
    return is_verb || column_.senses.front().modifiers.starts_with(words[0]->key);
  }

  void add_own(const Words& words, double sureness) {
    if (words.empty()) return;
    Wording own = wording_of(words, sureness, true);
    own.is_own = true;
    // A value shows what sort it is, so "shipping is $5" and "departure: 9:30" need no "fee" or "time".
    if (own.terms.size() > 1 && own.form == Form::kNoun && own.terms[own.head].word->has(Tag::kHead) &&
        std::ranges::count(own.terms, Need::kRequired, &Wording::Term::need) > 1) {
      Wording headless = own;
      headless.terms[own.head].need = Need::kUnsaid;
      headless.is_headless = true;
      headless.head = noun_head(headless, headless.terms.size());
      add(std::move(headless), false);
    }
    add(std::move(own), false);
    // "Birth place" is also written "birthplace".
    if (words.size() == 2 && words[1]->is_content())
      add(wording_of(Words{word_for(words[0]->key + words[1]->key)}, confidence::kDerivedWord, false), false);
  }

  void set_modifiers(const HeaderSense& sense) {
    modifiers_.clear();
    is_denied_ = false;
    const Words all = words_of(sense.words);
    // An unknown word before "cost" or "date" says which of many; before "storage" it seldom does.
    const bool is_common = std::ranges::any_of(all,
                                               [&](const WordPtr& word) {
                                                 return word->has(Tag::kHead) &&
                                                        !contains(" " + sense.modifiers + " ", " " + word->key + " ");
                                               }) ||
                           column_.traits.has(Trait::kMoney) || column_.traits.has(Trait::kShare) ||
                           (column_.table == nullptr && column_.kind == ColumnKind::kNumber);
    for (const WordPtr& word : phrase_words(sense.modifiers)) {
      if (denies(word) && column_.kind == ColumnKind::kFlag) is_denied_ = true;
      if (!word->is_content() || denies(word)) continue;
      // "Charges owed" are what is owed, where nothing else is money.
      const bool only_sorts = word->has(Tag::kHead) && column_.traits.has(Trait::kMoney) && column_.table != nullptr &&
                              std::ranges::count_if(column_.table->columns, [](const Column& other) {
                                return other.traits.has(Trait::kMoney);
                              }) == 1;
      const bool tells =
          !may_go_unsaid(*word) && !only_sorts &&
          (is_common || word->has(Tag::kQualifier) || word->agent || word->has(Tag::kPeriodic) ||
           column_.kind == ColumnKind::kFlag || is_digit(word->key.front()) || knowledge::month_number(word->key) != 0);
      const Need need = is_idle(*word)                                                   ? Need::kFree
                        : word->has(Tag::kPeriodic) && column_.traits.has(Trait::kMoney) ? Need::kUnsaid
                        : tells                                                          ? Need::kTelling
                                                                                         : Need::kUnsaid;
      const bool is_in_an_acronym = need == Need::kTelling && !word->has(Tag::kQualifier) &&
                                    split_words(sense.written).size() == 1 && !word_for(sense.written)->is_english() &&
                                    all.size() > 2;
      modifiers_.push_back({word, is_a_container(word->key, column_) || is_in_an_acronym ? Need::kFree : need, true});
    }
    if (const std::size_t slash = column_.unit.find('/');
        slash != std::string::npos && column_.traits.has(Trait::kMoney)) {
      for (const WordPtr& word : phrase_words("per " + column_.unit.substr(slash + 1))) {
        if (word->is_content()) modifiers_.push_back({word, Need::kUnsaid, true});
      }
    }
    if (words_.modifiers.empty()) words_.modifiers = modifiers_;
  }

  void add_sense(const HeaderSense& sense) {
    const Words written = phrase_words(sense.written);
    if (add_verb_label(written)) return;
    add_own(written, confidence::kExact);
    if (const Words terse = words_of(sense.written); terse.size() <= written.size() && terse != written)
      add_own(terse, confidence::kExact);
    if (const Words full = phrase_words(sense.words); full != written) add_own(full, confidence::kExact);
    for (const std::string& other : sense.spellings) add_own(phrase_words(other), confidence::kListed);
    set_modifiers(sense);
    if (column_.table != nullptr && &sense == &column_.senses.front() && column_.kind == ColumnKind::kDate &&
        (column_.role == ColumnRole::kStart || column_.role == ColumnRole::kEnd) &&
        column_.table->column_with(column_.role) == &column_) {
      // However its header puts it, that is when the row starts or ends.
      const std::vector<Wording::Term> own = std::exchange(modifiers_, {});
      for (const Concept* entry : concepts_named(column_.role == ColumnRole::kStart ? "any start" : "any end"))
        add_entry(*entry, false);
      modifiers_ = own;
    }
    // Goods are counted in whatever each comes in.
    if (column_.table != nullptr && column_.role == ColumnRole::kMeasure && !column_.traits.has(Trait::kRate) &&
        column_.unit.empty() &&
        (sense.words == "quantity" || contains(sense.words, "stock") || sense.words.ends_with(" quantity") ||
         sense.words.ends_with("on hand")) &&
        std::ranges::none_of(column_.table->columns, [&](const Column& other) {
          return &other != &column_ && other.role == ColumnRole::kMeasure && other.dimension.empty() &&
                 other.unit.empty() && other.period.empty() && !other.traits.has(Trait::kRate);
        })) {
      for (const Concept* entry : concepts_named("any quantity")) add_entry(*entry, false);
    }
    // Whoever does the work of a row handles it, and it is assigned to them.
    if (const Words all = words_of(sense.words); column_.table != nullptr && column_.kind == ColumnKind::kText &&
                                                 column_.role != ColumnRole::kName && !all.empty() &&
                                                 all.back()->has(Tag::kStaff)) {
      for (const Concept* entry : concepts_named("any staff")) add_entry(*entry, false);
    }
    for (const Concept* entry : sense.entries) add_entry(*entry, true);
    // The "origin airport" is where it comes from, as the origin is.
    const std::string first = sense.modifiers.substr(0, sense.modifiers.find(' '));
    const auto is_a_place = [](const Concept* entry) { return entry->traits.has(Trait::kPlace); };
    for (const Concept* entry :
         column_.kind == ColumnKind::kText && column_.table != nullptr && sense.words.starts_with(first)
             ? concepts_named(first)
             : std::vector<const Concept*>()) {
      modifiers_.clear();
      if (is_a_place(entry)) add_entry(*entry, false);
    }
    words_.is_listed = words_.is_listed || !sense.entries.empty();
  }

  void add_entry(const Concept& entry, bool is_own) {
    for (const std::string_view name : is_own ? std::span(entry.names) : std::span<const std::string_view>()) {
      const Words words = phrase_words(name);
      if (!words.empty()) add(wording_of(words, confidence::kListed, true));
    }
    for (const std::string_view phrase : entry.phrases) {
      if (!phrase.starts_with('+')) {
        add_phrase(phrase, confidence::kListed);
      } else if (const auto others = concepts_named(phrase.substr(1)); is_own && !others.empty()) {
        for (const Concept* other : others) add_entry(*other, false);
      }
    }
    for (const int polarity : {1, -1}) {
      for (const std::string_view phrase : polarity > 0 ? entry.yes : entry.no) add_predicate(phrase, polarity);
    }
    const auto append = [](Words& list, const std::vector<std::string_view>& words) {
      for (const std::string_view word : words) list.push_back(word_for(word));
    };
    append(words_.companions, entry.companions);
    append(words_.row_nouns, entry.row_nouns);
    append(words_.value_nouns, entry.value_nouns);
    if (!is_own || column_.computed) return;
    append(words_.more, entry.more);
    append(words_.less, entry.less);
  }

  void add_predicate(std::string_view phrase, int polarity) {
    Words words = phrase_words(phrase);
    if (std::erase_if(words, denies) != 0) polarity = -polarity;
    Wording wording = wording_of(words, confidence::kListed, false);
    wording.polarity = polarity;
    if (wording.form != Form::kBare) add(std::move(wording));
  }

  // "<sells for|at"
  void add_phrase(std::string_view phrase, double sureness) {
    const bool inverse = phrase.starts_with('<');
    const Words words = phrase_words(replace_all(phrase.substr(inverse ? 1 : 0), "|", " "));
    if (words.empty()) return;
    Wording wording = wording_of(words, sureness, false);
    wording.inverse = inverse;
    if (wording.form == Form::kNoun && wording.terms.size() == 1 && column_.kind != ColumnKind::kText) {
      const WordPtr& word = wording.terms.front().word;
      const bool is_placed = std::ranges::count(words_.more, word) + std::ranges::count(words_.less, word) != 0;
      if (word->has(Tag::kMore) && !is_placed) words_.more.push_back(word);
      if (word->has(Tag::kLess) && !is_placed) words_.less.push_back(word);
    }
    add(std::move(wording));
  }

  const Column& column_;
  ColumnWords words_;
  std::vector<Wording::Term> modifiers_;  // Of the sense in hand.
  bool is_denied_ = false;                // "no_marketing" is worded as "marketing" is, the other way round.
};

}  // namespace

ColumnWords words_of_column(const Column& column, const Phrasings& phrasings) {
  return WordingWriter(column).run(phrasings);
}

}  // namespace warrant::claims
