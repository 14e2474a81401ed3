#include "claims/matching/kinds.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "claims/matching/fit.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

using knowledge::Knowledge;

bool names_a_kind(std::string_view name, const Word& word, bool is_head) {
  const std::vector<WordPtr> words = words_of(name);
  if (words.empty()) return false;
  if (!is_head) return is_among(word, words);
  const Word& head = *words.back();
  return same_lemma(head, word) || likeness(head, word) == Likeness::kSynonym || is_kind_of(head.entry.above, word);
}

bool is_of_class(const Knowledge& knowledge, TermId thing, const Word& word, bool is_head) {
  for (const knowledge::Table* table : knowledge.tables_of(thing)) {
    if (is_head && word.has(Tag::kAnything)) return true;
    if (std::ranges::any_of(table->nouns, [&](const std::string& noun) { return names_a_kind(noun, word, is_head); }))
      return true;
  }
  return std::ranges::any_of(
      knowledge.match({thing, Knowledge::type_relation(), kAny}),
      [&](const knowledge::Fact& fact) { return names_a_kind(knowledge.display(fact.object), word, is_head); });
}

// WordNet has a city as a kind of region, but "the Oslo region" is not Oslo.
bool is_wider_than_its_class(const Knowledge& knowledge, TermId thing, const Word& noun) {
  const bool is_wide = noun.base == "region" || noun.base == "area" || noun.base == "district" || noun.base == "county";
  return is_wide && (is_of_class(knowledge, thing, *word_for("city"), false) ||
                     is_of_class(knowledge, thing, *word_for("town"), false));
}

// "Summit Tent" is a tent, "Mercury (planet)" a planet, and "Museum of Art" a museum.
bool is_so_named(const std::string& name, const Word& word, bool is_head) {
  const std::size_t bracket = std::min(name.find(" ("), name.size());
  if (is_among(word, words_of(std::string_view(name).substr(bracket)))) return true;
  const std::vector<WordPtr> words = words_of(std::string_view(name).substr(0, std::min(bracket, name.find(", "))));
  const auto preposition = std::ranges::find(words, Role::kPreposition, &Word::role);
  if (words.size() < 2 || preposition == words.begin()) return false;
  if (!is_head || word.has(Tag::kGeneric)) return is_among(word, words);
  return same_lemma(**std::prev(preposition), word);
}

std::optional<DictionaryEntry> dictionary_entry(const Knowledge& knowledge, TermId thing) {
  const std::string name = knowledge.display(thing);
  return look_up(
      replace_all(knowledge::name_key(name.substr(0, std::min(name.find(", "), name.find(" (")))), " ", "_"));
}

bool is_implied_by_relations(const Domain& domain, TermId thing, const Word& word) {
  const auto as_value = [&](const RelationSense* sense) {
    if (is_among(word, sense->object_kinds)) return true;
    if (sense->wordings.empty()) return false;
    const Wording& own = sense->wordings.front();
    return own.form == Wording::Form::kNoun && same_lemma(*own.terms[own.head].word, word) &&
           std::ranges::count(own.terms, false, &Wording::Term::optional) == 1;
  };
  const auto as_subject = [&](const RelationSense* sense) { return is_among(word, sense->subject_kinds); };
  return std::ranges::any_of(domain.senses_to(thing), as_value) ||
         std::ranges::any_of(domain.senses_from(thing), as_subject);
}

}  // namespace

Kinship kinship(const Domain& domain, TermId thing, const Word& word, bool is_head) {
  if (thing == kAny) return Kinship::kNone;
  const Knowledge& knowledge = domain.knowledge();
  if (is_of_class(knowledge, thing, word, is_head) && !is_wider_than_its_class(knowledge, thing, word))
    return Kinship::kNamed;
  if (is_head && rules_out(domain, thing, word)) return Kinship::kNone;
  if (is_so_named(knowledge.display(thing), word, is_head)) return Kinship::kNamed;
  const std::optional<DictionaryEntry> entry = dictionary_entry(knowledge, thing);
  if (is_head && entry && is_kind_of(entry->above, word)) return Kinship::kImplied;
  // "Hotel Bella" is a hotel, but the row "Tent Pegs" is no tent.
  if (knowledge.tables_of(thing).empty() && is_kind_of(word.entry.above, *word_for("structure")) &&
      is_among(word, words_of(knowledge.display(thing))))
    return Kinship::kImplied;
  return is_implied_by_relations(domain, thing, word) ? Kinship::kImplied : Kinship::kNone;
}

bool rules_out(const Domain& domain, TermId thing, const Word& noun) {
  const Knowledge& knowledge = domain.knowledge();
  const Word* const word = &noun;
  const std::optional<TermId> kind = class_named(domain, {&word, 1});
  if (kind && knowledge.find({thing, Knowledge::type_relation(), *kind})) return false;
  if (kind && knowledge.refute({thing, Knowledge::type_relation(), *kind})) return true;
  if (is_wider_than_its_class(knowledge, thing, noun)) return true;
  const std::optional<DictionaryEntry> entry = dictionary_entry(knowledge, thing);
  if (!entry || !entry->place) return false;
  // WordNet is sure of this much about a place: whether it is a settlement.
  const auto is_a = [&](std::string_view key) { return is_kind_of(entry->above, *word_for(key)); };
  const bool settlement = is_a("city") || is_a("town") || is_a("capital") || is_a("port");
  if (noun.base == "city" || noun.base == "town" || noun.base == "village") return !settlement;
  if (is_a("country") && !settlement && !is_a("province") && noun.base == "state") return true;
  return (noun.base == "country" || noun.base == "nation") && settlement && !is_a("country");
}

bool is_its_qualifier(const Domain& domain, TermId thing, const Mention& mention) {
  const std::string name = domain.knowledge().display(thing);
  const std::size_t cut = std::min(name.find(", "), name.find(" ("));
  if (cut == std::string::npos) return false;
  const std::string key = knowledge::name_key(mention.text);
  if (domain.knowledge().is_literal(thing)) {
    // "MS" is "M.S."
    const auto undotted = [](std::string_view text) {
      return " " + knowledge::name_key(replace_all(text, ".", "")) + " ";
    };
    return contains(" " + knowledge::name_key(name.substr(cut)) + " ", " " + key + " ") ||
           contains(undotted(name.substr(cut)), undotted(mention.text));
  }
  const std::optional<DictionaryEntry> entry = look_up(replace_all(key, " ", contains(mention.text, ".") ? "" : "_"));
  const std::string aliases = " " + std::string(entry ? entry->aliases : "") + " ";
  return std::ranges::any_of(split(std::string_view(name).substr(cut), ','), [&](std::string_view piece) {
    const std::string own = knowledge::name_key(piece);
    return own == key || (piece.starts_with(" (") && own.starts_with(key + " ")) ||
           contains(aliases, " =" + replace_all(own, " ", "_") + " ") ||
           (piece.starts_with(" (") && contains(aliases, " ~" + replace_all(own, " ", "_") + " "));
  });
}

std::optional<TermId> class_named(const Domain& domain, std::span<const Word* const> words) {
  std::string before;
  for (const Word* word : words.first(words.size() - 1)) before += word->key + " ";
  for (const std::string* last : {&words.back()->key, &words.back()->base}) {
    for (const TermId term : domain.knowledge().named(before + *last)) {
      if (domain.knowledge().is_class(term)) return term;
    }
  }
  return std::nullopt;
}

Sort sort_of(const Domain& domain, TermId thing) {
  const auto is_of_people = [](const RelationSense* sense) {
    return std::ranges::any_of(sense->subject_kinds, [](const WordPtr& kind) { return kind->key == "person"; });
  };
  const auto is_to_places = [](const RelationSense* sense) {
    return std::ranges::any_of(sense->object_kinds, [](const WordPtr& kind) {
      return kind->key == "place" || kind->key == "city" || kind->key == "country";
    });
  };
  if (thing == kAny) return Sort::kUnknown;
  if (std::ranges::any_of(domain.senses_from(thing), is_of_people)) return Sort::kPerson;
  const std::optional<DictionaryEntry> entry = dictionary_entry(domain.knowledge(), thing);
  const bool is_row = !domain.knowledge().tables_of(thing).empty();
  return (entry && entry->place && !is_row) || std::ranges::any_of(domain.senses_to(thing), is_to_places)
             ? Sort::kPlace
             : Sort::kUnknown;
}

bool are_alike(const Domain& domain, TermId one, TermId other) {
  if (one == kAny || other == kAny) return false;
  const Knowledge& knowledge = domain.knowledge();
  return std::ranges::any_of(
      knowledge.match({one, Knowledge::type_relation(), kAny}),
      [&](const knowledge::Fact& fact) { return knowledge.find({other, fact.predicate, fact.object}).has_value(); });
}

}  // namespace warrant::claims
