// "The cheapest kettle", "the second-largest region by revenue", "the highest price is $310".
#include <algorithm>
#include <utility>

#include "claims/confidence.h"
#include "claims/reading/draft.h"

namespace warrant::claims {
namespace {

class SuperlativeReader {
 public:
  SuperlativeReader(Draft draft, int word, int ordinal)
      : draft_(std::move(draft)), clause_(*draft_.clause), anchor_(*draft_.anchor), word_(word), ordinal_(ordinal) {}

  std::optional<Reading> run(const Measure& measure) && {
    take(draft_, measure);
    bind_predicates(draft_);
    draft_.confidence = confidence::kDerivedWord;
    measure_ = measure;
    sort_conditions();
    take_aggregate_word();
    if (anchor_.referent.name && !anchor_.inherited)
      take_class_noun(draft_, clause_.item(word_).word->degree == Degree::kComparative ? clause_.size() - 1 : word_);
    // "Hers was the largest" leaves the scale to what was said before.
    draft_.is_unsure =
        draft_.is_unsure ||
        (measure.items == 0 && clause_.item(word_).has(Tag::kVague) && measure.column != nullptr &&
         !measure.column->traits.has(Trait::kMain) &&
         (last_of(clause_.phrase_of(word_)) == word_ || measure.column == draft_.scene->discourse.column));
    draft_.is_unsure =
        draft_.is_unsure || (measure.column != nullptr && draft_.scene->discourse.counted != nullptr &&
                             (measure.items & ~clause_.where([](const Item& item) { return item.is_carried; })) == 0);
    // With no noun, it is the first among those of earlier text.
    const Bits after = clause_.phrase_of(word_) & bits(word_ + 1, clause_.size());
    draft_.is_unsure =
        draft_.is_unsure || (among(clause_.subject(), word_) && !draft_.scene->discourse.referents.empty() &&
                             (after & clause_.where([](const Item& item) {
                               return item.mention || (item.word && item.word->entry.noun > 0 &&
                                                       !item.has(Tag::kMore) && !item.has(Tag::kLess));
                             })) == 0);
    // "The minimum payment is $35" gives an amount, and picks no row by another measure.
    draft_.is_unsure =
        draft_.is_unsure || std::ranges::count(winner_, Condition::Kind::kMeasure, &Condition::kind) != 0;
    std::optional<Formula> claim = claim_of_rows();
    if (!claim) return std::nullopt;
    const VerbGroup* verb = clause_.verb();
    if (verb != nullptr && verb->negated) {
      draft_.used |= bits(verb->begin, verb->end) & clause_.with(Role::kNot);
      claim = formula(Op::kNot, std::move(*claim));
    }
    // "of any channel", "among all plans"
    draft_.used |= clause_.with(Role::kEvery) & bits(word_, clause_.size());
    claims_.insert(claims_.begin(), claim_of(draft_, std::move(*claim)));
    Reading reading = finish(draft_, std::move(claims_));
    reading.column = measure.column;
    reading.subject = std::make_shared<const Referent>(anchor_.referent.name ? anchor_.referent : next_);
    return reading;
  }

 private:
  // What stands on the superlative's side of the verb says among which rows; the other side says which one it is.
  void sort_conditions() {
    const Bits own_side = clause_.verb() == nullptr         ? clause_.all()
                          : among(clause_.subject(), word_) ? clause_.subject()
                                                            : clause_.all() & ~clause_.subject();
    // In "Tower's sales were highest in May" it is May that wins, among Tower's months.
    const bool says_where = clause_.verb() != nullptr && clause_.verb()->copula && word_ == clause_.verb()->end &&
                            (measure_.items & clause_.subject()) != 0 &&
                            clause_.item(word_ + 1).role() == Role::kPreposition && !anchor_.referent.name;
    for (const Condition& each : draft_.conditions) {
      const bool is_fronted = among(clause_.subject(), each.at) && clause_.position(each.at).preposition >= 0 &&
                              each.column != nullptr &&
                              (each.column->role == ColumnRole::kPeriod || each.column->kind == ColumnKind::kDate);
      if (each.kind == Condition::Kind::kMeasure && each.column == measure_.column) {
        amounts_.push_back(each);
      } else if (says_where) {
        (among(clause_.subject(), each.at) || !winner_.empty() ? scope_ : winner_).push_back(each);
      } else {
        (each.kind != Condition::Kind::kName && (among(own_side, each.at) || is_fronted) ? scope_ : winner_)
            .push_back(each);
      }
    }
    if (anchor_.referent.name)
      winner_.push_back({.kind = Condition::Kind::kName,
                         .test = formula(Op::kIs, formula(Op::kSelf), literal_of(anchor_.referent.base.literal))});
    if (anchor_.inherited && !anchor_.referent.name)
      std::ranges::copy(inherited_conditions(draft_), std::back_inserter(anchor_.at >= 0 ? winner_ : scope_));
  }

  void take_aggregate_word() {
    aggregate_ = take_aggregate(draft_);
    // "the largest region"
    for (const Measure& noun : find_measures(draft_, draft_.unused_words(), -1, true)) {
      if (noun.column == nullptr || noun.items == 0 || noun.column->role == ColumnRole::kMeasure ||
          noun.cost >= cost::kUntoldWord)
        continue;
      if (std::ranges::count(winner_, noun.column, &Condition::column) != 0) return take(draft_, noun);
    }
  }

  std::optional<Formula> claim_of_rows() {
    const Column* column = measure_.column;
    const Formula set =
        those_with(column, set_of(anchor_.referent.name ? rows_of(*draft_.table()) : anchor_.referent.base, scope_));
    const bool is_highest = measure_.direction > 0;
    if (winner_.empty()) {
      if (column == nullptr || ordinal_ >= 0) return std::nullopt;
      next_ = {.table = draft_.table(),
               .base = formula(is_highest ? Op::kTop : Op::kBottom, set, value_of_row(*column))};
      if (amounts_.empty()) return clause_.verb() == nullptr ? std::optional(formula(Op::kSome, set)) : std::nullopt;
      return formula(Op::kIs, value_over(column, set, is_highest ? Op::kMax : Op::kMin),
                     literal_of(amounts_.front().literal));
    }
    // A category wins by the sum of its rows, and a row by its cell.
    const Condition& first = winner_.front();
    const bool is_category =
        winner_.size() == 1 && first.kind == Condition::Kind::kValue && first.column->table == draft_.table();
    const bool names_a_row =
        row_noun(draft_.vocabulary(), *draft_.table(), clause_, draft_.unused(clause_.phrase_of(word_)), false) != 0;
    const bool grouped =
        is_category && (column == nullptr || aggregate_ || (is_additive(*column, draft_) && !names_a_row));
    if (column == nullptr && !grouped) return std::nullopt;
    // Where it has a row of its own, that is the likelier meaning.
    if (is_category && first.column->refers_to != nullptr &&
        (measure_.items == 0 || !clause_.item(word_).has(Tag::kVague)))
      draft_.is_unsure = true;
    // The dearest service is that of the price list, and not the dearest that was booked.
    const auto is_elsewhere = [&](const NamedRow& row) { return row.table != nullptr && row.table != draft_.table(); };
    if (is_category && !names_a_row && column != nullptr && !grouped && clause_.item(first.at).mention &&
        std::ranges::any_of(clause_.item(first.at).mention->rows, is_elsewhere))
      draft_.doubt = "The data has a table of these, which does not say which is first.";
    const Formula members = grouped ? formula(Op::kGroup, first.column, those_with(first.column, set)) : set;
    const Formula value =
        grouped ? value_over(column, formula(Op::kMembers), aggregate_.value_or(Op::kSum)) : value_of_row(*column);
    const Formula is_it = joint_test(winner_);
    for (const Condition& amount : amounts_)
      claims_.push_back(claim_of(draft_, formula(Op::kThe, formula(Op::kFilter, members, is_it),
                                                 formula(Op::kIs, value, literal_of(amount.literal)))));
    next_ = {.table = draft_.table(), .base = anchor_.referent.base, .conditions = scope_};
    next_.conditions.insert(next_.conditions.end(), winner_.begin(), winner_.end());
    if (ordinal_ >= 0)
      return formula(
          Op::kIs, formula(is_highest ? Op::kRank : Op::kRankUp, members, value, is_it),
          literal_of({.text = clause_.item(ordinal_).mention->text, .value = clause_.item(ordinal_).mention->value}));
    Formula top = formula(Op::kThe, formula(is_highest ? Op::kTop : Op::kBottom, members, value), is_it);
    if (!grouped || column == nullptr || aggregate_ || draft_.vocabulary().of(*draft_.table()).of_facts) return top;
    // "Ada had the highest total" may mean one of her orders as well as all of them.
    const Formula by_row =
        formula(Op::kThe, formula(is_highest ? Op::kTop : Op::kBottom, set, value_of_row(*column)), is_it);
    return formula(Op::kOr, top, formula(Op::kAnd, by_row, formula(Op::kKnown, top)));
  }

  Draft draft_;
  const Clause& clause_;
  const Anchor& anchor_;
  int word_;
  int ordinal_;
  Measure measure_;
  std::optional<Op> aggregate_;
  std::vector<Condition> scope_;
  std::vector<Condition> winner_;
  std::vector<Condition> amounts_;
  std::vector<Claim> claims_;
  Referent next_;
};

}  // namespace

void read_superlative(const Draft& start, std::vector<Reading>& readings) {
  const Clause& clause = *start.clause;
  // "More than any other" is the most.
  const Bits any_other = clause.where([](const Item& item) { return item.word && item.word->key == "all-other"; });
  const Degree degree =
      clause.item(first_of(any_other) - 1).word_is(Preposition::kThan) ? Degree::kComparative : Degree::kSuperlative;
  const int word = first_of(start.unused(
      clause.where([&](const Item& item) { return item.word && !item.mention && item.word->degree == degree; })));
  if (word < 0 || start.table() == nullptr) return;
  // "The top three" and "the ten best" are lists, and no amounts.
  const auto is_a_size = [](const Item& item) {
    return item.mention && item.mention->is_number() && !item.mention->is_ordinal && item.mention->value->units.empty();
  };
  if (is_a_size(clause.item(word - 1)) || is_a_size(clause.item(word + 1))) return;
  // "In the latest month" says when, and ranks nothing.
  if ((clause.item(word).has(Tag::kAfter) || clause.item(word).has(Tag::kBefore)) &&
      clause.preposition_of(word) == Preposition::kIn)
    return;
  // "Most products" is no superlative.
  if (word == 0 && clause.item(1).word && clause.item(1).word->plural) return;
  const int ordinal = clause.item(word - 1).mention && clause.item(word - 1).mention->is_ordinal ? word - 1 : -1;
  Draft draft = start;
  draft.used |=
      bit(word) | bit(ordinal) | any_other | (degree == Degree::kComparative ? bit(first_of(any_other) - 1) : 0);
  for (const Measure& measure : find_measures(draft, draft.unused_words(), word)) {
    // The measure's words stay free, since an amount may be given with them too.
    Scene scene = *draft.scene;
    Discourse discourse = scene.discourse;
    discourse.column = measure.column;
    const Scene knowing{scene.vocabulary, discourse, scene.text, scene.needs_a_fact};
    Draft with_measure = draft;
    with_measure.scene = &knowing;
    with_measure.used |= measure.items;
    // "Has the most orders, with four"
    const int last = clause.size() - 1;
    const bool gives_the_count =
        measure.column == nullptr && clause.item(last).mention && clause.item(last).mention->is_number() &&
        clause.item(last).mention->value->units.empty() && clause.item(last - 1).word_is(Preposition::kWith);
    if (gives_the_count) {
      with_measure.used |= bit(last);
      with_measure.conditions.push_back(
          {.kind = Condition::Kind::kMeasure, .at = last, .items = bit(last), .literal = literal_at(draft, last)});
    }
    for (Draft& bound : bind_values(with_measure)) {
      bound.scene = draft.scene;
      if (auto reading = SuperlativeReader(std::move(bound), word, ordinal).run(measure))
        readings.push_back(std::move(*reading));
    }
  }
}

}  // namespace warrant::claims
