#include "claims/linking/context.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <vector>

#include "claims/english/segments.h"
#include "claims/limits.h"
#include "claims/matching/fit.h"
#include "claims/matching/kinds.h"

namespace warrant::claims {
namespace {

// The nouns that the name at `at` only specifies: "shipping for X", "X's battery".
std::vector<Slot> nouns_around(std::span<const Item> items, std::size_t at) {
  const auto is_noun = [&](std::size_t i) {
    if (i >= items.size() || !items[i].is_content_word()) return false;
    const Word& word = *items[i].word;
    return word.entry.noun > 0 && word.key != "much" && !word.has(Tag::kQuestion);
  };
  std::vector<Slot> nouns;
  if (at + 1 < items.size() && items[at + 1].mark == '\'') {
    for (std::size_t i = at + 2; is_noun(i); ++i) nouns.push_back({i, items[i].word.get()});
    return nouns;
  }
  std::size_t before = at - 1;
  if (before < items.size() && items[before].word && items[before].role() <= Role::kIndefinite &&
      !items[before].is_content_word())
    --before;
  const Preposition sense =
      before < items.size() && items[before].word ? items[before].word->preposition : Preposition::kNone;
  if (sense != Preposition::kFor && sense != Preposition::kOf && sense != Preposition::kIn) return nouns;
  while (is_noun(--before)) nouns.insert(nouns.begin(), {before, items[before].word.get()});
  // In "what do I pay for X" it is a verb.
  const auto is_doer = [](const Word& word) {
    return word.key == "i" || word.key == "you" || word.key == "we" || word.key == "to";
  };
  const bool opens_with_doer = !nouns.empty() && is_doer(*nouns.front().word);
  return opens_with_doer || (before < items.size() && items[before].word && is_doer(*items[before].word))
             ? std::vector<Slot>()
             : nouns;
}

bool opens_with_how_much(std::span<const Item> items) {
  return items.size() > 2 && items[0].word && items[0].word->key == "how" && items[1].word &&
         items[1].word->key == "much";
}

// What a sentence is about when it names `thing` at `at`.
struct Focus {
  bool is_elsewhere = false;             // Something that the knowledge lacks, such as the thing's battery.
  const RelationSense* asked = nullptr;  // One of its relations.
};

const RelationSense* closest_sense(const Domain& domain, TermId thing, std::span<const Slot> words) {
  const RelationSense* closest = nullptr;
  int heaviest = 0;
  for (const RelationSense* sense : domain.senses_from(thing)) {
    const std::optional<Fit> fit = fit_words(words, *sense);
    if (!fit || (closest != nullptr && fit->weight <= heaviest)) continue;
    heaviest = fit->weight;
    closest = sense;
  }
  return closest;
}

// Whether the words beside the name make it something else: "the X Pro", "two Xs", "a used X", "X with delivery",
// "to repair the X".
bool is_altered(std::span<const Item> items, std::size_t at) {
  static const Item kNoItem;
  const auto item = [&](std::size_t i) -> const Item& { return i < items.size() ? items[i] : kNoItem; };
  const auto is = [&](std::size_t i, Preposition sense) { return item(i).word && item(i).word->preposition == sense; };
  const Item& before = item(at - 1);
  const Item& next = item(at + 1);
  if (next.mention ? next.mention->candidates.empty() && !next.mention->value
                   : next.word && next.word->has(Tag::kDistinctive))
    return true;
  if (before.mention && before.mention->is_value() && before.mention->value->units.empty()) return true;
  if (before.is_content_word() && before.word->inflection == Inflection::kPast &&
      item(at - 2).role() == Role::kIndefinite)
    return true;
  if (!opens_with_how_much(items)) return false;
  const std::size_t verb = before.word && !before.is_content_word() ? at - 2 : at - 1;
  return is(at + 1, Preposition::kWith) ||
         (is(verb - 1, Preposition::kTo) && item(verb).is_content_word() && !item(verb).word->has(Tag::kAboutIt));
}

// Whether a period is asked for that none of the thing's relations is given in: "per week" of a monthly rent.
bool asks_another_period(const Domain& domain, std::span<const Item> items, TermId thing) {
  return std::ranges::any_of(items, [&](const Item& item) {
    const auto is_given_so = [&](const RelationSense* sense) {
      const auto says_it = [&](const WordPtr& word) { return likeness(*word, *item.word) != Likeness::kNone; };
      return std::ranges::any_of(words_of(sense->relation->name + " " + sense->relation->unit), says_it);
    };
    return item.word && item.word->has(Tag::kPeriodic) && std::ranges::none_of(domain.senses_from(thing), is_given_so);
  });
}

Focus focus_of(const Domain& domain, std::span<const Item> items, std::size_t at, TermId thing) {
  if (is_altered(items, at) || asks_another_period(domain, items, thing)) return {.is_elsewhere = true};
  const std::vector<Slot> nouns = nouns_around(items, at);
  if (nouns.empty()) {
    // "When does X end?"
    const bool ends_in_verb = at + 2 == items.size() && items.back().is_content_word() && items.front().word &&
                              items.front().word->key == "when";
    if (!ends_in_verb) return {};
    const Slot verb{at + 1, items.back().word.get()};
    const RelationSense* asked = closest_sense(domain, thing, {&verb, 1});
    return {.is_elsewhere = asked == nullptr, .asked = asked};
  }
  if (nouns.back().word->has(Tag::kAboutIt)) return {};
  const RelationSense* asked = closest_sense(domain, thing, nouns);
  if (asked == nullptr) return {.is_elsewhere = kinship(domain, thing, *nouns.back().word) == Kinship::kNone};
  // After "Is X's backup encrypted?", "it" may be that other row.
  const std::vector<knowledge::Fact> facts = domain.knowledge().match({thing, asked->relation->id, kAny}, 1);
  return {.is_elsewhere = !facts.empty() && !domain.knowledge().tables_of(facts.front().object).empty(),
          .asked = asked};
}

// "How much is a charger?" and "the other one" turn to something that has no name here.
bool turns_elsewhere(const Domain& domain, std::span<const Item> items) {
  if (!opens_with_how_much(items) || items.size() < 5 || items[2].role() != Role::kBe ||
      !items.back().is_content_word())
    return false;
  const bool is_other = items[4].word && items[4].word->key == "other";
  return is_other || (items[3].role() == Role::kIndefinite && !domain.vocabulary().has(*items.back().word));
}

// Where one sentence names several rows, "it" could be any of them.
Topic any_of_them(const std::vector<Topic>& rows) {
  Topic any;
  for (const Topic& row : rows) {
    const auto is_new = [&](const Candidate& each) {
      return each.confidence == row.front().confidence && std::ranges::count(any, each.term, &Candidate::term) == 0;
    };
    std::ranges::copy_if(row, std::back_inserter(any), is_new);
  }
  return any;
}

}  // namespace

void read_context(const Domain& domain, std::string_view context, Discourse& discourse) {
  for (const Segment& segment : segments_of(context, domain.knowledge())) {
    const std::vector<Token> tokens = tokenise(context, segment.span, kSentenceLength.value);
    const std::vector<Item> items = read_items(tokens, domain.knowledge(), domain.vocabulary()).items;
    std::vector<Topic> rows;
    std::vector<Topic> others;
    Focus focus;
    for (std::size_t at = 0; at < items.size(); ++at) {
      const Item& item = items[at];
      if (!item.mention || item.mention->value) continue;
      const Topic& topic = item.mention->candidates;
      const bool has_facts = !topic.empty() && !domain.senses_from(topic.front().term).empty();
      if (has_facts && rows.empty()) focus = focus_of(domain, items, at, topic.front().term);
      if (has_facts || (topic.empty() && item.span.begin != tokens.front().span.begin))
        (has_facts ? rows : others).push_back(topic);
    }
    if (!rows.empty()) others = {focus.is_elsewhere ? Topic() : any_of_them(rows)};
    if (rows.empty() && turns_elsewhere(domain, items)) others = {Topic()};
    discourse.remember(others, rows.size() > 1 ? rows : std::vector<Topic>());
    if (!rows.empty()) discourse.remember_asked(focus.asked);
  }
}

}  // namespace warrant::claims
