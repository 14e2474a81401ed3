// Finds the column that a clause speaks of without giving its value: "the cheapest", "more storage", "revenue rose".
#include <algorithm>
#include <bit>

#include "base/text.h"
#include "claims/reading/cues.h"
#include "claims/reading/draft.h"

namespace warrant::claims {
namespace {

class MeasureFinder {
 public:
  MeasureFinder(const Draft& draft, Bits allowed, int adjective)
      : draft_(draft), allowed_(allowed), at_(adjective), adjective_(draft.item(adjective).word.get()) {
    // In "less expensive" the second word says which scale, and the first which way.
    const Item& next = draft.item(adjective + 1);
    if (adjective_ != nullptr && adjective_->has(Tag::kVague) && next.is_content_word() &&
        next.word->degree == Degree::kPlain && next.word->entry.adjective + next.word->entry.adverb > 0 &&
        (next.has(Tag::kMore) || next.has(Tag::kLess) || next.word->entry.noun == 0) && !next.word->is_participle()) {
      turn_ = adjective_->has(Tag::kLess) ? -1 : 1;
      adjective_ = next.word.get();
      scale_ = bit(adjective + 1);
    }
  }

  std::vector<Measure> run(bool any_kind) && {
    const auto consider = [&](const Column& column) {
      const bool is_ordered = column.kind == ColumnKind::kNumber || column.is_dated();
      if (!column.is_private && (any_kind || is_ordered)) try_column(column);
    };
    if (const Table* table = draft_.table()) {
      std::ranges::for_each(table->columns, consider);
      std::ranges::for_each(draft_.vocabulary().of(*table).measures, consider);
      try_rows(*table);
    }
    const Catalog& catalog = draft_.vocabulary().catalog();
    for (const TermId term : draft_.anchor->referent.terms) {
      for (const TermId relation : catalog.knowledge().relations_from(term)) {
        if (const Column* predicate = catalog.predicate(relation)) consider(*predicate);
      }
    }
    order_by(found_, worth);
    if (!found_.empty())
      std::erase_if(found_,
                    [best = worth(found_.front())](const Measure& each) { return worth(each) > best + cost::kTie; });
    return std::move(found_);
  }

 private:
  static float worth(const Measure& measure) {
    return measure.cost - (3 * cost::kByUnitAlone * static_cast<float>(std::popcount(measure.items)));
  }

  [[nodiscard]] bool is_listed(std::span<const WordPtr> adjectives) const {
    return adjective_ != nullptr && std::ranges::any_of(adjectives, [&](const WordPtr& word) {
             return likeness(*word, *adjective_) >= Likeness::kDerived;
           });
  }

  [[nodiscard]] int plain_direction(const Column* column) const {
    if (adjective_ == nullptr) return 0;
    const int direction = adjective_->has(Tag::kLess) || adjective_->has(Tag::kBefore) ? -1 : 1;
    return column != nullptr && column->traits.has(Trait::kRank) && adjective_->degree != Degree::kPlain &&
                   !adjective_->has(Tag::kAfter)
               ? -direction
               : direction;
  }

  // "The oldest account" started first, and so did whoever "has been a member the longest".
  [[nodiscard]] int direction_in_age(const Column& column) const {
    if (adjective_ == nullptr || column.role != ColumnRole::kStart || column.table == nullptr) return 0;
    const VerbGroup* verb = draft_.clause->verb();
    if (adjective_->base == "long")
      return verb != nullptr && verb->copula && draft_.item(verb->begin).role() == Role::kHave ? -1 : 0;
    const std::vector<const Concept*> entries = concepts_named("any start");
    const auto lists_it = [&](const std::vector<std::string_view>& words) {
      return std::ranges::count(words, adjective_->base) != 0;
    };
    return lists_it(entries.front()->more)                                                       ? 1
           : lists_it(entries.front()->less) && !draft_.vocabulary().of(*column.table).of_people ? -1
                                                                                                 : 0;
  }

  void try_column(const Column& column) {
    const ColumnWords& words = draft_.vocabulary().of(column);
    int own = is_listed(words.more) ? 1 : is_listed(words.less) ? -1 : 0;
    if (own == 0) own = direction_in_age(column);
    const int direction = turn_ * (own != 0 ? own : plain_direction(&column));
    const bool is_dated = column.is_dated();
    const bool of_time = adjective_ != nullptr && (adjective_->has(Tag::kBefore) || adjective_->has(Tag::kAfter));
    if (of_time && !is_dated && !column.traits.has(Trait::kPeriod) &&
        (!column.dimension.empty() || (adjective_->role == Role::kPreposition && column.traits.has(Trait::kCount))))
      return;
    // "Cheaper" is never about the weight, whatever else the clause says.
    if (adjective_ != nullptr && own == 0 && !adjective_->has(Tag::kVague) && !of_time &&
        (adjective_->has(Tag::kMore) || adjective_->has(Tag::kLess)) && !is_dated)
      return;
    if (adjective_ != nullptr && is_dated && own == 0 && !of_time) return;
    // "The largest order" is not the one with the highest number.
    if (adjective_ != nullptr && column.table != nullptr &&
        (column.role == ColumnRole::kKey || column.traits.has(Trait::kId) ||
         (column.role == ColumnRole::kCategory && column.period.empty() && column.kind == ColumnKind::kNumber) ||
         (column.role == ColumnRole::kName && column.kind == ColumnKind::kNumber &&
          !column.traits.has(Trait::kPeriod) && !column.traits.has(Trait::kRank))))
      return;
    // A large order has a large total, but a large room is not one whose bookings have.
    const bool speaks_of_its_rows =
        column.table == nullptr || draft_.anchor->referent.name ||
        row_noun(draft_.vocabulary(), *column.table, *draft_.clause, draft_.clause->all(), false) != 0;
    if (own != 0 && adjective_->has(Tag::kVague) && column.traits.has(Trait::kMoney) && !speaks_of_its_rows &&
        !draft_.vocabulary().of(*column.table).of_facts)
      own = 0;
    std::optional<Measure> best;
    const auto offer = [&](const Cue& cue) {
      const Measure measure{&column, cue.items | scale_, cue.cost, direction};
      if (!best || worth(measure) < worth(*best)) best = measure;
    };
    for (const Wording& wording : words.wordings) {
      if (wording.form == Wording::Form::kBare || wording.polarity != 0) continue;
      const std::optional<Cue> cue = find_cue(draft_, wording, allowed_ & ~scale_, allowed_ & ~scale_, at_);
      if (cue && !counts_a_level(column, *cue) && !names_something_else(column, wording, *cue)) offer(*cue);
    }
    const bool was_given = &column == draft_.scene->discourse.column && column.role == ColumnRole::kMeasure;
    const bool is_the_date =
        is_dated && of_time && (column.traits.has(Trait::kMain) || column.role == ColumnRole::kPeriod);
    if (own != 0 || was_given || is_the_date) {
      Cue cue = find_modifiers(draft_, words, allowed_, at_);
      cue.cost = was_given && own == 0
                     ? cost::kByValueAlone
                     : cue.cost + (column.traits.has(Trait::kMain) ? cost::kFromContext : cost::kBareWording) +
                           (adjective_ != nullptr && adjective_->has(Tag::kVague) ? cost::kUnsaidWord : 0);
      if (was_given) cue.cost -= 2 * cost::kTie;
      offer(cue);
    }
    if (best && is_dated && !of_time && best->items == 0) best->cost += cost::kByValueAlone;
    if (best && column.traits.has(Trait::kBuying)) best->cost += cost::kExcuse + cost::kTie;
    if (best) found_.push_back(*best);
  }

  // "The most claims" counts rows and is no amount claimed, and "covers" are no seats where a column has them.
  [[nodiscard]] bool names_something_else(const Column& column, const Wording& wording, const Cue& cue) const {
    const Word& said = *draft_.item(cue.head).word;
    if (column.table == nullptr || draft_.clause->position(cue.head).place == Place::kVerb) return false;
    return (!wording.is_own && column.role == ColumnRole::kMeasure && heads_another(draft_, column, said)) ||
           (said.plural && !contains(column.senses.front().words + " ", said.key + " ") &&
            row_noun(draft_.vocabulary(), *column.table, *draft_.clause, bit(cue.head), false) != 0);
  }

  // "The most ratings" is not the highest rating.
  [[nodiscard]] bool counts_a_level(const Column& column, const Cue& cue) const {
    const Word& noun = *draft_.item(cue.head).word;
    return cue.head == at_ + 1 && adjective_ != nullptr && adjective_->entry.adjective > 0 &&
           adjective_->base == adjective_->key && noun.plural && noun.has(Tag::kPosition) &&
           !column.traits.has(Trait::kCount);
  }

  // "the most orders"
  void try_rows(const Table& table) {
    if (adjective_ != nullptr && adjective_->has(Tag::kFrequent))
      return found_.push_back({nullptr, scale_, cost::kByValueAlone, turn_});
    // "Has three accounts, more than any other"
    if (&table == draft_.scene->discourse.counted && adjective_ != nullptr && adjective_->has(Tag::kVague) &&
        adjective_->base == adjective_->key && last_of(draft_.clause->phrase_of(at_)) == at_)
      return found_.push_back({nullptr, 0, cost::kUnsaidWord, plain_direction(nullptr)});
    const Bits noun =
        row_noun(draft_.vocabulary(), table, *draft_.clause,
                 allowed_ & (at_ < 0 ? draft_.clause->subject() : draft_.clause->phrase_of(at_)), at_ >= 0);
    if (noun != 0 && draft_.item(last_of(noun)).word->plural &&
        (adjective_ == nullptr || (adjective_->has(Tag::kVague) && adjective_->base == adjective_->key)))
      found_.push_back({nullptr, noun, cost::kBareWording, plain_direction(nullptr)});
  }

  const Draft& draft_;
  Bits allowed_;
  int at_;
  const Word* adjective_;
  Bits scale_ = 0;
  int turn_ = 1;
  std::vector<Measure> found_;
};

}  // namespace

std::vector<Measure> find_measures(const Draft& draft, Bits allowed, int adjective, bool any_kind) {
  return MeasureFinder(draft, allowed, adjective).run(any_kind);
}

void take(Draft& draft, const Measure& measure) {
  draft.used |= measure.items;
  draft.cost += measure.cost;
  if (measure.column != nullptr) draft.columns.push_back(measure.column);
  if (measure.items != 0 && (measure.column == nullptr || measure.column->role == ColumnRole::kMeasure))
    draft.has_named_measure = true;
  if (measure.cost >= cost::kUntoldWord)
    draft.doubt = "The data has \"" + measure.column->name + "\", which says more than these words do.";
}

}  // namespace warrant::claims
