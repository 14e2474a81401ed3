#include "tools/claims/lookup.h"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "claims/english/word.h"
#include "claims/staleness.h"
#include "claims/verdict.h"
#include "knowledge/names.h"

namespace warrant::tools {
namespace {

using knowledge::kAny;
using knowledge::Knowledge;
using knowledge::TermId;
using QueryWords = std::span<const std::string_view>;

constexpr std::size_t kFactsPerPage = 100;
constexpr std::size_t kMostThings = 20;
constexpr std::size_t kMostSentences = 12;
constexpr std::size_t kMostRelations = 200;

// The longest whole names among the words, as in "price of the Summit Tent".
std::vector<TermId> things_mentioned(const Knowledge& known, QueryWords words) {
  std::vector<TermId> things;
  for (std::size_t begin = 0; begin < words.size();) {
    std::vector<TermId> longest;
    std::size_t length = 1;
    for (std::size_t count = 1; begin + count <= words.size(); ++count) {
      const std::string key = join(words.subspan(begin, count), " ");
      if (std::vector<TermId> named = known.named(key); !named.empty()) {
        longest = std::move(named);
        length = count;
      }
      if (!known.may_begin_name(key)) break;
    }
    for (const TermId thing : longest) {
      if (std::ranges::find(things, thing) == things.end()) things.push_back(thing);
    }
    begin += length;
  }
  return things;
}

// Things with all the words in one name, as "aurora lamp" has two. It stops one past kMostThings.
std::vector<TermId> things_with_words(const Knowledge& known, QueryWords words) {
  const auto has_all = [&](const std::string& name) {
    const std::string spaced = " " + knowledge::name_key(name) + " ";
    return std::ranges::all_of(words,
                               [&](std::string_view word) { return contains(spaced, fmt::format(" {} ", word)); });
  };
  const std::string_view rarest = std::ranges::min(words, {}, [&](auto word) { return known.with_word(word).size(); });
  std::vector<TermId> things;
  for (const TermId term : known.with_word(rarest)) {
    if (things.size() > kMostThings) break;
    if (std::ranges::any_of(known.names(term), has_all)) things.push_back(term);
  }
  return things;
}

struct LookupSubjects {
  std::vector<TermId> things;
  std::vector<TermId> relations;
};

LookupSubjects subjects_of(const Knowledge& known, const std::string& key) {
  LookupSubjects subjects{.things = known.named(key)};
  for (const knowledge::Relation& relation : known.relations()) {
    const auto is_key = [&](const std::string& label) { return knowledge::name_key(label) == key; };
    if (std::ranges::any_of(relation.labels, is_key)) subjects.relations.push_back(relation.id);
  }
  const std::vector<std::string_view> words = split_words(key);
  if (!subjects.things.empty() || !subjects.relations.empty() || words.empty()) return subjects;
  const bool has_article = words.size() > 1 && words.front() == "the";
  subjects.things = things_with_words(known, QueryWords(words).subspan(has_article ? 1 : 0));
  if (subjects.things.empty()) subjects.things = things_mentioned(known, words);
  return subjects;
}

// The cell that holds a row's name says nothing new, nor a cell beside the link that it gives.
bool repeats_another_fact(const Knowledge& known, const knowledge::Fact& fact) {
  const knowledge::Relation* const relation = known.relation(fact.predicate);
  if (relation == nullptr || relation->vocabulary || !known.is_literal(fact.object)) return false;
  const std::string text = known.display(fact.object);
  if (relation->identifies && text == known.display(fact.subject)) return true;
  return std::ranges::any_of(known.tables_of(fact.subject), [&](const knowledge::Table* table) {
    const auto column = std::ranges::find(table->columns, fact.predicate, &knowledge::Column::relation);
    if (column == table->columns.end() || column->link == kAny) return false;
    return std::ranges::any_of(known.match({fact.subject, column->link, kAny}),
                               [&](const knowledge::Fact& link) { return known.display(link.object) == text; });
  });
}

// The first `wanted` facts: those about each thing, then those that point to it, then those of each relation.
std::vector<knowledge::Fact> facts_about(const Knowledge& known, const LookupSubjects& subjects, std::size_t wanted) {
  std::vector<knowledge::Triple> patterns;
  patterns.reserve(subjects.things.size());
  for (const TermId thing : subjects.things) patterns.push_back({thing, kAny, kAny});
  for (const TermId thing : subjects.things) patterns.push_back({kAny, kAny, thing});
  for (const TermId relation : subjects.relations) patterns.push_back({kAny, relation, kAny});
  std::vector<knowledge::Fact> facts;
  std::set<knowledge::Triple> seen;
  for (const knowledge::Triple& pattern : patterns) {
    if (facts.size() >= wanted) break;
    // Of a relation's facts, the names are what was asked for.
    const bool wants_all = pattern.predicate != kAny;
    for (const knowledge::Fact& fact : known.match(pattern, wanted * 2)) {
      if (facts.size() < wanted && (wants_all || !repeats_another_fact(known, fact)) && seen.insert(fact).second)
        facts.push_back(fact);
    }
  }
  return facts;
}

JsonObject fact_json(const Knowledge& known, const knowledge::Fact& fact) {
  claims::Evidence evidence{
      .triple = {known.display(fact.subject), known.display(fact.predicate), known.display(fact.object)}};
  const auto origin = known.origin(fact);
  if (origin) {
    evidence.source = origin->source;
    evidence.line = origin->line;
    evidence.section = origin->part;
  }
  JsonObject json = claims::to_json(evidence);
  if (!origin) json["derived"] = true;
  if (claims::is_stale(known, {&evidence, 1})) json["stale"] = true;
  if (known.contested(fact)) json["contested"] = true;
  return json;
}

// The sentences of documents that have the most of the query's words, in themselves or in their headings.
std::vector<knowledge::Sentence> sentences_about(const Knowledge& known, std::string_view query) {
  std::vector<claims::WordPtr> asked = claims::words_of(query);
  std::erase_if(asked, [](const claims::WordPtr& word) { return !word->is_content(); });
  std::vector<knowledge::Sentence> best;
  std::ptrdiff_t most = std::max<std::ptrdiff_t>(1, (std::ssize(asked) + 1) / 2);
  for (const knowledge::Sentence& sentence : asked.empty() ? std::vector<knowledge::Sentence>() : known.sentences()) {
    const std::string text = " " + knowledge::name_key(fmt::format("{} {}", sentence.headings, sentence.text));
    const std::ptrdiff_t shared = std::ranges::count_if(asked, [&](const claims::WordPtr& word) {
      return contains(text, " " + word->base) || contains(text, " " + word->key);
    });
    if (shared > most) best.clear();
    if (shared >= most && best.size() < kMostSentences) best.push_back(sentence);
    most = std::max(most, shared);
  }
  return best;
}

JsonObject sentence_json(const Knowledge& known, const knowledge::Sentence& sentence) {
  const knowledge::Origin& origin = sentence.origin;
  const claims::Evidence evidence{
      .triple = {std::string(origin.part.empty() ? origin.source : origin.part), "says", std::string(sentence.text)},
      .source = std::string(origin.source),
      .line = origin.line};
  JsonObject json = claims::to_json(evidence);
  if (claims::is_stale(known, {&evidence, 1})) json["stale"] = true;
  return json;
}

std::set<std::string> known_relations(const Knowledge& known) {
  std::set<std::string> names;
  for (const knowledge::Relation& relation : known.relations()) {
    if (!relation.vocabulary && names.size() < kMostRelations) names.insert(relation.name);
  }
  return names;
}

}  // namespace

Result<JsonObject> look_up(const Knowledge& known, std::string_view query, std::size_t offset) {
  if (trim(query).empty()) return fail("the query is empty; give the name of a thing or a relation");
  WARRANT_TRY(kLookupQuerySize.check(query.size()));
  WARRANT_TRY(kLookupOffset.check(offset));
  LookupSubjects subjects = subjects_of(known, knowledge::name_key(query));
  const bool too_many = subjects.things.size() > kMostThings;
  if (too_many) subjects.things.resize(kMostThings);
  const std::size_t end = offset + kFactsPerPage;
  const std::vector<knowledge::Fact> found = facts_about(known, subjects, end + 1);

  JsonArray things;
  std::set<std::string> names;
  for (const TermId thing : subjects.things) {
    if (known.is_literal(thing)) continue;
    for (std::string& name : known.names(thing)) names.insert(std::move(name));
  }
  for (const TermId thing : subjects.things) {
    if (!known.is_literal(thing) || !names.contains(known.display(thing))) things.emplace_back(known.display(thing));
  }
  JsonArray facts;
  if (offset == 0) {
    for (const knowledge::Sentence& sentence : sentences_about(known, query))
      facts.emplace_back(sentence_json(known, sentence));
  }
  const bool is_unknown = found.empty() && facts.empty();
  std::set<std::string> relations;
  for (std::size_t at = offset; at < std::min(end, found.size()); ++at) {
    facts.emplace_back(fact_json(known, found[at]));
    relations.insert(known.display(found[at].predicate));
  }
  JsonObject result{{"things", std::move(things)},
                    {"facts", std::move(facts)},
                    {"relations", json_strings(is_unknown ? known_relations(known) : relations)}};
  if (found.size() > end) result["next_offset"] = end;
  if (is_unknown) result["detail"] = fmt::format("Nothing is known under \"{}\"; try one word of its name.", query);
  if (too_many) result["detail"] = fmt::format("More than {} things fit; add a word of the name.", kMostThings);
  return result;
}

}  // namespace warrant::tools
