#include "claims/reading/reading.h"

#include <algorithm>
#include <utility>

#include "claims/reading/draft.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kMostVariants = 12;
constexpr std::size_t kMostReadings = 6;

struct Variant {
  std::vector<Item> items;
  float cost = 0;
};

// The clause with each choice for the words that can be cut in two ways.
void add_variants(std::span<const Item> rest, Variant so_far, std::vector<Variant>& variants) {
  for (; !rest.empty(); rest = rest.subspan(1)) {
    const Item& item = rest.front();
    if (!item.otherwise.empty() && variants.size() + 1 < kMostVariants) {
      std::vector<Item> other = item.otherwise;
      for (Item& piece : other) {
        piece.is_carried = item.is_carried;
        if (other.size() == 1 && !item.mention->is_description && !item.mention->value) piece.instead_of = item.mention;
      }
      other.insert(other.end(), rest.begin() + 1, rest.end());
      Variant flipped{so_far.items,
                      so_far.cost + (item.mention->is_unknown() || item.mention->is_description ? 0 : cost::kAsWords)};
      Variant kept = std::move(so_far);
      kept.items.push_back({.span = item.span, .mention = item.mention, .is_carried = item.is_carried});
      // An unknown name is seldom what is meant, so its words come first.
      const bool words_first = item.mention->is_unknown() || item.mention->is_ordinal || item.mention->is_description;
      if (words_first) add_variants(other, flipped, variants);
      if (variants.size() < kMostVariants) add_variants(rest.subspan(1), std::move(kept), variants);
      if (!words_first && variants.size() < kMostVariants) add_variants(other, std::move(flipped), variants);
      return;
    }
    so_far.items.push_back(item);
  }
  variants.push_back(std::move(so_far));
}

// What else the clause names, to which a later "it" may refer.
std::vector<ReferentPtr> things_named(const Scene& scene, const std::vector<Item>& items, const ReferentPtr& subject) {
  std::vector<ReferentPtr> things;
  for (const Item& item : items) {
    if (!item.mention || item.mention->rows.empty() || item.is_optional || item.is_carried ||
        (subject && subject->name == item.mention))
      continue;
    const Table* table = item.mention->rows.front().table;
    if (!subject || table == nullptr || table != subject->table)
      things.push_back(referent_named(scene.vocabulary, item.mention, table));
  }
  return things;
}

// "The oldest is EL-106" is not about the callouts that merely refer to it.
bool ranks_by_a_guess(const Clause& clause, const Anchor& anchor, const Reading& reading, const Scene& scene) {
  const Table* table = anchor.referent.table;
  const Item& last = clause.item(last_of(clause.subject()));
  const auto names_another_table = [&](const Item& item) {
    return item.mention && !item.mention->rows.empty() &&
           std::ranges::count(item.mention->rows, table, &NamedRow::table) == 0;
  };
  return table != nullptr && !reading.claims.empty() && last.word && last.word->degree == Degree::kSuperlative &&
         clause.where(names_another_table) != 0 && row_noun(scene.vocabulary, *table, clause, clause.all(), false) == 0;
}

// A row that was named goes before one that is only inferred, unless it fits much worse.
void prefer_a_named_row(std::vector<Reading>& readings) {
  if (readings.empty() || !readings.front().subject || !readings.front().subject->is_inferred) return;
  const auto named = std::ranges::find_if(readings, [](const Reading& reading) {
    return !reading.claims.empty() && reading.subject && reading.subject->single && reading.subject->name;
  });
  if (named == readings.end() || named->cost > readings.front().cost + cost::kUnsaidWord) return;
  named->cost = readings.front().cost;
  std::rotate(readings.begin(), named, named + 1);
}

// "Total: $243" under the amounts that it adds up.
void read_total(const Scene& scene, const Clause& clause, std::vector<Reading>& readings) {
  const int figure = first_of(clause.mentions());
  const std::vector<Formula>& amounts = scene.discourse.amounts;
  const bool sums_up = clause.with(Tag::kTotal) != 0 ||
                       (clause.item(0).role() == Role::kPronoun && scene.discourse.gathered.size() != 1);
  if (std::popcount(clause.mentions()) != 1 || !sums_up || amounts.size() < 2 || scene.discourse.column == nullptr ||
      !clause.item(figure).mention->is_number())
    return;
  const Anchor anchor{.referent = {.table = scene.discourse.column->table}};
  Draft draft{&scene,  &clause,
              &anchor, bit(figure) | clause.with(Tag::kTotal) | (bit(0) & clause.with(Role::kPronoun)),
              0,       clause.with(Tag::kTotal) != 0 ? cost::kFromContext : cost::kByValueAlone};
  draft.columns.push_back(scene.discourse.column);
  Formula sum{.op = Op::kPlus, .args = amounts};
  readings.push_back(finish(
      draft,
      {claim_of(draft, formula(Op::kKnown, formula(Op::kIs, std::move(sum), literal_of(literal_at(draft, figure)))))}));
  readings.back().is_sum = true;
}

}  // namespace

bool Draft::stands_alone() const {
  const VerbGroup* verb = clause->verb();
  const auto leans = [](const Item& item) {
    return item.is_carried || item.role() == Role::kPronoun || item.role() == Role::kPluralPronoun;
  };
  const auto picks_rows = [](const Item& item) {
    return item.mention && (!item.mention->rows.empty() || !item.mention->value) && !item.is_optional;
  };
  return verb != nullptr && item(verb->begin).mark != ':' && !anchor->inherited && !scene->discourse.is_lost &&
         clause->where(leans) == 0 && clause->where(picks_rows) != 0;
}

std::vector<Reading> read_clause(const Scene& scene, const std::vector<Item>& items) {
  std::vector<Variant> variants;
  add_variants(items, {}, variants);
  std::vector<Reading> readings;
  float best = cost::kUnreadWord * kLongestClause;
  for (Variant& variant : variants) {
    if (std::ssize(variant.items) > kLongestClause || variant.cost > best + cost::kExcuse) continue;
    const Clause clause = analyse(std::move(variant.items));
    std::vector<Anchor> anchors = anchors_of(scene, clause);
    order_by(anchors, &Anchor::cost);
    read_total(scene, clause, readings);
    for (const Anchor& anchor : anchors) {
      if (variant.cost + anchor.cost > best + cost::kExcuseElsewhere) break;
      const Draft draft{&scene, &clause, &anchor, anchor.items, 0, variant.cost + anchor.cost};
      const std::size_t known = readings.size();
      read_statement(draft, readings);
      // Among the few rows in focus, anything would be the cheapest.
      for (const auto read : {read_count, read_quantified, read_superlative, read_comparison, read_change, read_share,
                              read_duration, read_rate}) {
        if (!anchor.referent.is_inferred) read(draft, readings);
      }
      for (Reading& reading : std::span(readings).subspan(known)) {
        reading.is_unsure = reading.is_unsure || ranks_by_a_guess(clause, anchor, reading, scene);
        if (reading.claims.empty()) reading.cost += scene.needs_a_fact ? cost::kNoFact : cost::kFromContext;
        best = std::min(best, reading.cost);
      }
    }
  }
  order_by(readings, &Reading::cost);
  prefer_a_named_row(readings);
  if (readings.empty()) {
    const Anchor nothing;
    const Clause clause =
        analyse({items.begin(), items.begin() + std::min<std::ptrdiff_t>(std::ssize(items), kLongestClause)});
    readings.push_back(finish({&scene, &clause, &nothing, 0, 0, cost::kUntoldWord}, {}));
    if (std::ssize(items) > kLongestClause)
      readings.back().unread.push_back({items[kLongestClause].span.begin, items.back().span.end});
  }
  const auto table_of = [](const Reading& reading) { return reading.subject ? reading.subject->table : nullptr; };
  std::erase_if(
      readings, [&, cheapest = readings.front().cost, table = table_of(readings.front())](const Reading& reading) {
        return reading.cost > cheapest + (table_of(reading) == table ? cost::kExcuse : cost::kExcuseElsewhere);
      });
  readings.resize(std::min(readings.size(), kMostReadings));
  readings.front().others = things_named(scene, items, readings.front().subject);
  return readings;
}

bool says_only_that_it_exists(const Reading& reading) {
  if (reading.claims.size() != 1) return false;
  const Formula& claim = reading.claims.front().formula;
  return claim.op == Op::kSome && claim.args.size() == 1 && claim.args.front().op == Op::kNamed;
}

std::pair<const Column*, TextSpan> asked_column(const Scene& scene, const std::vector<Item>& items,
                                                const Referent& about) {
  std::vector<Variant> variants;
  add_variants(items, {}, variants);
  if (std::ssize(variants.front().items) > kLongestClause) return {};
  const Clause clause = analyse(std::move(variants.front().items));
  const Anchor anchor{about};
  const Draft draft{&scene, &clause, &anchor};
  const Bits noun = about.table == nullptr ? 0 : row_noun(scene.vocabulary, *about.table, clause, clause.all(), false);
  std::vector<Measure> found = find_measures(draft, draft.unused_words() & ~noun, -1);
  std::erase_if(found, [](const Measure& each) { return each.items == 0 || each.column == nullptr; });
  if (found.empty()) found = find_measures(draft, draft.unused_words() & ~noun, -1, true);
  if (found.size() != 1 || found[0].items == 0 || found[0].cost >= cost::kUntoldWord) return {};
  return {found[0].column, clause.span_of(found[0].items)};
}

}  // namespace warrant::claims
