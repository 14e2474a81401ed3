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
  if (sense != Preposition::kFor && sense != Preposition::kOf) return nouns;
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

// What a sentence is about when it names `thing` at `at`.
struct Focus {
  bool is_elsewhere = false;             // Something that the knowledge lacks, such as the thing's battery.
  const RelationSense* asked = nullptr;  // One of its relations.
};

Focus focus_of(const Domain& domain, std::span<const Item> items, std::size_t at, TermId thing) {
  // "The X Pro" is another model.
  const Item* next = at + 1 < items.size() ? &items[at + 1] : nullptr;
  if (next != nullptr && (next->mention ? next->mention->candidates.empty() && !next->mention->value
                                        : next->word && next->word->has(Tag::kDistinctive)))
    return {.is_elsewhere = true};
  const std::vector<Slot> nouns = nouns_around(items, at);
  if (nouns.empty() || nouns.back().word->has(Tag::kAboutIt) ||
      kinship(domain, thing, *nouns.back().word) != Kinship::kNone)
    return {};
  Focus focus{.is_elsewhere = true};
  int heaviest = 0;
  for (const RelationSense* sense : domain.senses_from(thing)) {
    const std::optional<Fit> fit = fit_words(nouns, *sense);
    if (!fit || (focus.asked != nullptr && fit->weight <= heaviest)) continue;
    heaviest = fit->weight;
    focus = {.asked = sense};
  }
  return focus;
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
    discourse.remember(others, rows.size() > 1 ? rows : std::vector<Topic>());
    if (!rows.empty()) discourse.remember_asked(focus.asked);
  }
}

}  // namespace warrant::claims
