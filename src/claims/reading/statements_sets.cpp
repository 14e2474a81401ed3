// A plain clause about rows that no name picks: the one that fits, any that does, or their sum.
#include <algorithm>
#include <utility>

#include "claims/reading/statement_reader.h"

namespace warrant::claims::statements {

void StatementReader::say_of_some() {
  // Without a word for its row, an amount may be about some other table's.
  draft_.is_unsure = draft_.is_unsure || (referent_.base.op == Op::kReferring &&
                                          std::ranges::count(said_, Kind::kValue, &Condition::kind) == 0);
  Conditions describing;
  Conditions measures;
  Conditions others;
  for (const Condition& each : said_) {
    const bool describes = among(clause_.subject(), each.at) && clause_.item(each.at - 1).mark != '(' &&
                           (each.kind != Kind::kMeasure || (!referent_.name && !is_the_subject(each)));
    (describes || each.kind == Kind::kName ? describing
     : each.kind == Kind::kMeasure         ? measures
                                           : others)
        .push_back(each);
  }
  if (measures.empty() && others.empty() && describing.size() > (referent_.name || anchor_.inherited ? 0U : 1U) &&
      !is_fragment() && !says_only_its_subject()) {
    others.push_back(describing.back());
    describing.pop_back();
  }
  // A campaign has its own figure for what it raised, which its gifts need not add up to.
  const auto has_own_figures = [&](const Condition& each) {
    return each.column != nullptr && each.column->refers_to != nullptr && each.column->refers_to != draft_.table() &&
           std::ranges::any_of(each.column->refers_to->columns, [&](const Column& other) {
             return other.role == ColumnRole::kMeasure && other.traits.has(Trait::kMain) &&
                    other.dimension == measures.front().column->dimension;
           });
  };
  // A clause that stands alone is excused only if the figure is really there.
  const bool may_be_elsewhere = !measures.empty() && subject_noun() == 0 && !draft_.stands_alone();
  draft_.is_unsure = draft_.is_unsure || (measures.size() > 1 && !referent_.name && !is_fragment()) ||
                     (may_be_elsewhere && std::ranges::any_of(said_, has_own_figures));
  if (subject_noun() == 0 && !draft_.vocabulary().of(*draft_.table()).of_facts) draft_.named.clear();
  if (!measures.empty() && say_of_sums(describing, measures, others)) return;
  // A team's figure is that of all its members, or of none.
  draft_.is_unsure = draft_.is_unsure || (may_be_elsewhere && !referent_.name && !anchor_.inherited && !is_fragment() &&
                                          is_additive(*measures.front().column, draft_));
  // With "total" about, the amount may be that of several rows after all.
  draft_.is_unsure =
      draft_.is_unsure || (!measures.empty() && !referent_.name && !is_label() && clause_.with(Tag::kTotal) != 0 &&
                           (anchor_.inherited || subject_noun() == 0 || is_plural()));
  // A thing that has a row of its own elsewhere is likelier meant than the rows here that refer to it.
  const auto is_a_reference = [](const Condition& each) {
    return each.column != nullptr && each.column->refers_to != nullptr;
  };
  draft_.is_unsure =
      draft_.is_unsure || (may_be_elsewhere && (std::ranges::any_of(said_, is_a_reference) ||
                                                std::ranges::any_of(referent_.conditions, is_a_reference)));
  if (said_.empty()) return referent_.name ? say_it_exists() : void();
  const bool has_state = std::ranges::count(others, Kind::kState, &Condition::kind) != 0;
  const bool are_namesakes = referent_.name && draft_.vocabulary().of(*draft_.table()).of_people;
  // "These vegan items are available:" is said of those that follow.
  leads_in_ = !draft_.scene->needs_a_fact && !referent_.name && is_plural() && measures.empty();
  if (is_indefinite() || leads_in_ ||
      (referent_.name && !referent_.several && measures.empty() && !has_state && !are_namesakes && !is_plural()))
    return say_some_do();
  if (!measures.empty()) append(describing, std::exchange(others, {}));
  append(others, measures);
  if (others.empty()) return say_some_do();
  append(others, guards_);
  const Op op = is_plural() ? Op::kEvery : Op::kThe;
  // Nothing says which row it is.
  draft_.is_unsure = draft_.is_unsure || (op == Op::kThe && describing.empty() && referent_.base.op == Op::kRows &&
                                          referent_.conditions.empty());
  // "The leases bring in $16,760" may be said of each or of all.
  if (op == Op::kEvery && !referent_.name && measures.size() == 1 && measures[0].column->traits.has(Trait::kMoney) &&
      clause_.with(Tag::kEach) == 0) {
    const Formula set = set_of(referent_.base, describing);
    const Formula sum =
        formula(Op::kIs, value_over(measures[0].column, set, Op::kSum), literal_of(measures[0].literal));
    return claims_.push_back(
        claim_of(draft_, formula(Op::kOr, formula(Op::kEvery, set, measures[0].test),
                                 measures[0].literal.value->bound == Bound::kExact
                                     ? sum
                                     : formula(Op::kKnown, formula(Op::kEvery, set, measures[0].test)))));
  }
  Conditions narrowing = inherited_conditions(draft_);
  const bool is_narrowed = !narrowing.empty();
  append(narrowing, describing);
  const Formula test = joint_test(others);
  const Formula narrow = formula(op, set_of(referent_.base, narrowing), test);
  if (referent_.name) {
    claims_.push_back(claim_of(draft_, formula(op, set_of(referent_.base, describing), test)));
    if (is_narrowed) claims_.back().narrowed = narrow;
  } else {
    claims_.push_back(claim_of(draft_, narrow));
  }
  if (referent_.introduced) claims_.back().narrowed = formula(Op::kSome, set_of(referent_.base, narrowing), test);
}

// "17 hours were recorded" gives an amount, while "the 17-hour entry" picks a row.
bool StatementReader::is_the_subject(const Condition& amount) const {
  return subject_noun() == 0 && clause_.position(amount.at).preposition < 0 &&
         amount.at == first_of(clause_.phrase_of(amount.at)) && amount.at == 0 && clause_.verb() != nullptr &&
         clause_.verb()->passive;
}

// "The flight to Rome is" says nothing more than that there is one.
bool StatementReader::says_only_its_subject() const {
  return clause_.verb()->copula && draft_.unused_words() == 0 && clause_.verb()->end == clause_.size();
}

// Whether any row that fits will do: "there is a bus ...", "Maren ordered the knife", "ORD to DEN on May 14".
bool StatementReader::is_indefinite() const {
  if (referent_.name || anchor_.at >= 0) return false;
  if (clause_.presents) return true;
  const Bits noun = subject_noun();
  const Bits own =
      clause_.subject() & clause_.mentions() & ~clause_.where([](const Item& item) { return item.is_optional; });
  if (is_fragment())
    return std::ranges::count(said_, Kind::kValue, &Condition::kind) > (anchor_.inherited && is_label() ? 1 : 0) ||
           (own != 0 && noun == 0 && std::ranges::count(said_, Kind::kMeasure, &Condition::kind) == 0);
  if (noun != 0) return (clause_.phrase_of(last_of(noun)) & clause_.with(Role::kIndefinite)) != 0;
  const Bits indefinite = clause_.with(Role::kIndefinite) & ~clause_.subject();
  const bool has_one = indefinite != 0 && row_noun(draft_.vocabulary(), *draft_.table(), clause_,
                                                   clause_.phrase_of(first_of(indefinite)), true) != 0;
  const bool is_owned =
      clause_.position(first_of(own)).is_owner || clause_.preposition_of(first_of(own)) == Preposition::kOf;
  const bool of_a_value = own != 0 && !is_owned && std::ranges::count(said_, Kind::kMeasure, &Condition::kind) == 0;
  return (has_one && (own != 0 || !is_somebody_elses())) || of_a_value ||
         (own == 0 && !anchor_.inherited && said_.size() > 1 && !is_somebody_elses());
}

// "You have an order" needs to know who you are, in a table of many people's orders.
bool StatementReader::is_somebody_elses() const {
  const bool is_yours = (clause_.with(Role::kListener) | clause_.with(Role::kListeners)) != 0;
  return is_yours && std::ranges::any_of(draft_.table()->columns, [](const Column& column) {
           return column.traits.has(Trait::kPerson) && column.source->distinct > 1;
         });
}

void StatementReader::say_some_do() {
  introduces_ = !referent_.name;
  // Under a row's name, "In stock: yes" is that row's.
  const std::vector<ReferentPtr>& earlier = draft_.scene->discourse.referents;
  if (is_label() && said_.size() == 1 && !referent_.name && !earlier.empty() && earlier.front() &&
      earlier.front()->single)
    draft_.cost += cost::kExcuseElsewhere;
  // That no row refers to a thing is seldom what its bare name claims.
  draft_.is_unsure =
      draft_.is_unsure ||
      (said_.size() == 1 && said_[0].column != nullptr && said_[0].column->refers_to != nullptr &&
       (is_fragment() || row_noun(draft_.vocabulary(), *draft_.table(), clause_, clause_.all(), false) == 0));
  draft_.is_unsure = draft_.is_unsure || draft_.is_wide;
  // A date by itself, after a comma, is not said to be that of any row.
  draft_.is_unsure =
      draft_.is_unsure || (clause_.size() == 1 && clause_.item(0).mention && clause_.item(0).mention->value);
  // Nor is it that some row has a value which only another table holds.
  draft_.is_unsure = draft_.is_unsure || (referent_.base.op == Op::kReferring && !draft_.columns.empty());
  const VerbGroup* verb = clause_.verb();
  // "Workshops will be recorded" says more than that there are workshops.
  const Bits rest = clause_.all() & ~clause_.subject();
  if (!is_fragment() && !referent_.name && !verb->have &&
      std::ranges::none_of(said_, [&](const Condition& each) { return (each.items & rest) != 0; }) &&
      (verb->passive || verb->tense == Tense::kFuture) &&
      row_noun(draft_.vocabulary(), *draft_.table(), clause_, rest, true) == 0)
    draft_.doubt = "The data has such rows, but the words do not say what is so of them.";
  const bool denied = verb != nullptr && verb->negated && !referent_.name;
  Conditions all = denied ? draft_.conditions : said_;
  append(all, guards_);
  Conditions describing;
  if (anchor_.inherited && clause_.item(anchor_.at).referent) describing = inherited_conditions(draft_);
  Formula some = formula(Op::kSome, set_of(referent_.base, describing), joint_test(all));
  if (denied)
    some = formula(
        Op::kAnd,
        formula(Op::kKnown, formula(Op::kSome, set_of(referent_.base, conditions_among(draft_, clause_.subject())))),
        formula(Op::kNot, std::move(some)));
  claims_.push_back(claim_of(draft_, std::move(some)));
}

bool StatementReader::say_of_sums(Conditions describing, const Conditions& measures, const Conditions& others) {
  const bool is_plain =
      (clause_.item(anchor_.at).role() != Role::kPronoun || draft_.vocabulary().of(*draft_.table()).of_facts);
  if (clause_.presents && subject_noun() == 0 && (clause_.with(Role::kIndefinite) != 0)) return false;
  Draft trial = draft_;
  std::optional<Op> op = take_aggregate(trial);
  const bool add_up =
      clause_.verb() != nullptr && clause_.item(clause_.verb()->head).has(Tag::kTotal) &&
      (clause_.phrase_of(0) & clause_.where([](const Item& item) { return item.word && item.word->plural; })) != 0;
  if (!op && (draft_.is_over_all || add_up)) op = Op::kSum;
  const Bits noun = row_noun(draft_.vocabulary(), *draft_.table(), clause_, draft_.unused(clause_.all()), false);
  const bool is_one_row = noun != 0 && !clause_.item(last_of(noun)).word->plural &&
                          clause_.item(last_of(noun) - 1).word &&
                          !clause_.item(last_of(noun) - 1).word_is(Preposition::kMarked);
  const bool additive =
      std::ranges::all_of(measures, [&](const Condition& each) { return is_additive(*each.column, draft_); });
  const bool of_facts = draft_.vocabulary().of(*draft_.table()).of_facts;
  const bool is_implied = !op && additive && !is_one_row && is_plain &&
                          (!referent_.name || (is_plural() && clause_.with(Tag::kTotal) != 0)) &&
                          (of_facts || referent_.name ||
                           (!is_fragment() && !referent_.introduced &&
                            (!describing.empty() || noun != 0 || is_the_subject(measures.front()))));
  const bool names_several =
      row_noun(draft_.vocabulary(), *draft_.table(), clause_,
               clause_.subject() & clause_.where([](const Item& item) { return item.word && item.word->plural; }),
               true) != 0;
  if (op == Op::kSum && (is_one_row || (!additive && !is_plural() && noun == 0 && !of_facts && !names_several))) {
    draft_.used = trial.used;
    draft_.doubt =
        additive || std::ranges::none_of(measures,
                                         [](const Condition& each) { return each.column->traits.has(Trait::kRate); })
            ? draft_.doubt
            : "The data gives a rate, and no total.";
    return false;
  }
  if (!op && !is_implied) return false;
  draft_.used = trial.used;
  draft_.cost += is_implied && !of_facts ? cost::kUnsaidWord : 0;
  is_sum_ = true;
  draft_.aggregate = op;
  // "The minimum payment" is a thing of its own, and no least of some other amount.
  draft_.is_unsure =
      draft_.is_unsure || ((op == Op::kMin || op == Op::kMax) && (draft_.used & clause_.with(Tag::kFloor)) == 0 &&
                           std::ranges::count(draft_.named, measures.front().column) == 0);
  draft_.is_unsure = draft_.is_unsure || draft_.is_wide;
  if (of_facts && clause_.verb() != nullptr && clause_.verb()->tense == Tense::kFuture)
    draft_.doubt = "The data does not say what will be.";
  append(describing, others);
  Conditions all = inherited_conditions(draft_);
  append(all, describing);
  Formula set = set_of(referent_.base, all);
  // The whole table's figure is seldom meant in the middle of talk about a part of it.
  draft_.is_unsure = draft_.is_unsure || (all.empty() && !op && referent_.base.op == Op::kRows &&
                                          !draft_.scene->discourse.referents.empty());
  // A mean in passing is of rows that earlier words chose, which may not be all that were understood.
  draft_.is_unsure = draft_.is_unsure || (op == Op::kMean && is_fragment() && !is_label());
  const bool has_periods = of_facts && draft_.table()->column_with(ColumnRole::kPeriod) != nullptr;
  for (const Condition& measure : measures) {
    Formula value = value_over(measure.column, set, op.value_or(Op::kSum));
    if (op == Op::kMean) value = mean_by_period(measure.column, set, std::move(value));
    const Formula test = formula(Op::kIs, std::move(value), literal_of(measure.literal));
    // Without "in total", the amount of one of several rows is no lie.
    claims_.push_back(claim_of(draft_, test));
    if (is_implied && !has_periods)
      claims_.back().formula =
          formula(Op::kOr, test, formula(Op::kAnd, formula(Op::kSome, set, measure.test), formula(Op::kKnown, test)));
    if (measure.loose) claims_.back().formula = formula(Op::kKnown, std::move(claims_.back().formula));
  }
  return true;
}

// "Average monthly revenue" is a mean of each month's sum.
Formula StatementReader::mean_by_period(const Column* column, const Formula& set, Formula plain) {
  const auto follows_per = [&](int at) { return clause_.item(at - 1).word && clause_.item(at - 1).word->key == "per"; };
  Bits words = draft_.unused(Tag::kPeriodic);
  each_of(draft_.unused_words(),
          [&](int at) { words |= follows_per(at) ? clause_.phrase_of(at) & draft_.unused_words() : 0; });
  for (const Measure& by : find_measures(draft_, words, -1, true)) {
    if (by.column == nullptr || by.items == 0 || by.column->role == ColumnRole::kMeasure ||
        by.column->role == ColumnRole::kName)
      continue;
    take(draft_, by);
    // Those who gave to a campaign may be more than the rows that are listed.
    draft_.is_unsure = draft_.is_unsure || by.column->period.empty();
    return formula(Op::kMean, formula(Op::kGroup, by.column, set), value_over(column, formula(Op::kMembers), Op::kSum));
  }
  return plain;
}

}  // namespace warrant::claims::statements
