// The rows that a conversation has come to be about, where no clause has named them outright.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "claims/reading/draft.h"

namespace warrant::claims {
namespace {

constexpr float kOwnWeight = 6;
constexpr float kYourWeight = 5;
constexpr float kYourWeightUnsaid = 1.5F;
constexpr float kFading = 0.85F;  // For each clause since.
constexpr float kLeastScore = 0.9F;
constexpr std::size_t kMostRowsInFocus = 12;

// The items that say which row is meant. What a clause asserts never does, or it could not be wrong.
Bits describing_items(const Clause& clause) {
  Bits items = clause.subject();
  const VerbGroup* verb = clause.verb();
  if (verb == nullptr)
    return bit(0) & ~clause.where([](const Item& item) { return item.mention && item.mention->value; });
  each_of(clause.mentions() & ~items, [&](int at) {
    const Bits before = clause.phrase_of(at) & bits(0, at);
    const bool is_definite = (before & (clause.with(Role::kDefinite) | clause.with(Role::kListeners))) != 0 ||
                             clause.item(first_of(clause.phrase_of(at)) - 1).mark == '\'';
    const Preposition own = clause.preposition_of(at);
    if (is_definite && !clause.item(at).mention->is_number() &&
        (own == Preposition::kFor || own == Preposition::kOf || clause.item(at).mention->is_description))
      items |= bit(at);
  });
  return items;
}

std::vector<WeighedClue> clues_for(const Scene& scene, const Clause& clause) {
  const Discourse& discourse = scene.discourse;
  std::vector<WeighedClue> clues;
  float weight = 1;
  for (auto said = discourse.clues.rbegin(); said != discourse.clues.rend(); ++said, weight *= kFading) {
    for (const CluePtr& clue : **said) clues.push_back({clue, weight});
  }
  const bool is_yours =
      clause.where([&](const Item& item) { return item.is_optional && item.mention == discourse.you; }) != 0;
  if (discourse.yours) clues.push_back({discourse.yours, is_yours ? kYourWeight : kYourWeightUnsaid});
  if (clues.empty()) return clues;
  each_of(describing_items(clause), [&](int at) {
    if (clause.item(at).mention && is_a_clue(clause.item(at)))
      clues.push_back({discourse.clue_for(scene.vocabulary.catalog(), clause.item(at)), kOwnWeight});
  });
  return clues;
}

Referent referent_of(const Vocabulary& vocabulary, const Table& table, std::vector<TermId> rows) {
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const TermId row : rows) names.push_back(vocabulary.knowledge().display(row));
  Referent referent{.table = &table, .base = {.op = Op::kNamed, .table = &table}, .single = rows.size() == 1};
  referent.base.literal = {.text = join_in_words(names), .terms = rows};
  if (referent.single) referent.terms = std::move(rows);
  referent.is_inferred = true;
  return referent;
}

}  // namespace

void add_focus(const Scene& scene, const Clause& clause, int pronoun, std::vector<Anchor>& anchors) {
  const std::vector<WeighedClue> clues = clues_for(scene, clause);
  if (clues.empty() || clause.item(pronoun).referent || clause.item(pronoun).role() == Role::kPluralPronoun) return;
  // "Leeds to York on May 3" describes a row of its own.
  const Bits names = clause.where(
      [](const Item& item) { return item.mention && !item.mention->value && !item.is_optional && !item.is_carried; });
  if (clause.verb() == nullptr && std::popcount(names) > 1) return;
  std::vector<std::pair<Anchor, float>> found;
  float highest = 0;
  for (const Anchor& whole : anchors) {
    const Table* table = whole.referent.table;
    if (whole.referent.base.op != Op::kRows || whole.inherited || whole.referent.single) continue;
    // Figures by period and category are summed over whatever the words leave open.
    if (scene.vocabulary.of(*table).of_facts) continue;
    Focus focus = focus_in(*table, clues);
    if (focus.score < kLeastScore || focus.rows.size() > kMostRowsInFocus) continue;
    // "The orders" may be all of them.
    const Bits noun =
        row_noun(scene.vocabulary, *table, clause, clause.verb() == nullptr ? clause.all() : clause.subject(), false);
    if (noun != 0 && clause.item(last_of(noun)).word->plural) continue;
    Anchor anchor{referent_of(scene.vocabulary, *table, std::move(focus.rows)), pronoun, bit(pronoun), whole.cost,
                  true};
    highest = std::max(highest, focus.score);
    found.emplace_back(std::move(anchor), focus.score);
  }
  for (auto& [anchor, score] : found) {
    anchor.cost -= (2 * cost::kTie) + (cost::kIdleWord * score / highest);
    bool is_known = false;
    for (const Anchor& other : anchors) {
      // What was last named comes first, in whatever table.
      if (other.inherited && other.referent.single && other.referent.name)
        anchor.cost = std::max(anchor.cost, other.cost + (3 * cost::kTie));
      if (other.referent.table != anchor.referent.table) continue;
      const bool is_named_here = other.at >= 0 && !other.inherited && !clause.item(other.at).is_optional;
      is_known =
          is_known || (other.referent.single && (is_named_here || other.referent.terms == anchor.referent.terms));
      if (other.inherited && other.referent.single)
        anchor.cost = std::max(anchor.cost, other.cost + cost::kDerivedWord);
      // One row is a better guess than the several that earlier words left open.
      if (!other.referent.single && !other.referent.several && anchor.referent.single && other.inherited)
        anchor.cost = std::min(anchor.cost, other.cost - (2 * cost::kTie));
    }
    if (!is_known && (anchor.referent.single || pronoun < 0)) anchors.push_back(std::move(anchor));
  }
}

}  // namespace warrant::claims
