// The plain clause: a row, or the rows that fit a description, and what is said of them.
#include <algorithm>
#include <array>
#include <utility>

#include "claims/confidence.h"
#include "claims/reading/draft.h"
#include "claims/reading/statement_reader.h"

namespace warrant::claims {
namespace statements {

Reading StatementReader::run() && {
  bind_predicates(draft_);
  if (referent_.name && !referent_.name->candidates.empty())
    draft_.confidence = anchor_.inherited ? confidence::kListed : referent_.name->candidates.front().confidence;
  guards_ = life_conditions(draft_);
  const bool is_denied = clause_.verb() != nullptr && clause_.verb()->negated;
  if (is_denied)
    append(draft_.conditions, clause_.with(Tag::kNoLonger) != 0 ||
                                      std::ranges::count(draft_.conditions, Kind::kValue, &Condition::kind) == 0
                                  ? Conditions()
                                  : guards_);
  if (is_denied) guards_.clear();
  take_no_longer();
  said_ = with_negations(draft_, draft_.conditions);
  const std::vector<std::string> candidates = rival_names();
  // "Those were $5 and $3" does not say what.
  const bool only_points = clause_.item(last_of(clause_.subject())).role() == Role::kDefinite;
  draft_.may_be_no_cell = draft_.may_be_no_cell || only_points;
  draft_.is_unsure = draft_.is_unsure || only_points || referent_.is_inferred || may_mean_other_rows();
  if (referent_.single) {
    say_of_one();
  } else if (draft_.table() != nullptr) {
    say_of_some();
  } else if (!said_.empty()) {
    claims_.push_back(
        claim_of(draft_, formula(is_plural() ? Op::kEvery : Op::kThe, referent_.base, joint_test(said_))));
  }
  add_listing();
  doubt_the_question();
  Reading reading = finish(draft_, std::move(claims_));
  reading.candidates = candidates;
  reading.is_sum = is_sum_;
  reading.subject = subject();
  const Referent& rows = *reading.subject;
  for (const Condition& each : draft_.conditions) {
    if (each.kind != Kind::kMeasure || !each.column->traits.has(Trait::kMoney) || each.column->computed) continue;
    reading.amounts.push_back(value_over(each.column, set_of(rows.base, rows.single ? Conditions() : rows.conditions),
                                         is_sum_ ? std::optional(Op::kSum) : std::nullopt));
  }
  return reading;
}

bool StatementReader::is_label() const {
  return clause_.verb() != nullptr && clause_.item(clause_.verb()->begin).mark == ':';
}

Bits StatementReader::subject_noun() const {
  return draft_.table() == nullptr ? 0
                                   : row_noun(draft_.vocabulary(), *draft_.table(), clause_, clause_.subject(), false);
}

bool StatementReader::is_plural() const {
  const Item& head = clause_.item(anchor_.at >= 0 ? anchor_.at : last_of(subject_noun()));
  return head.role() == Role::kPluralPronoun ? referent_.several
         : head.mention                      ? head.mention->is_plural
                                             : head.word && head.word->plural;
}

// Each of these leans on earlier words in a way that a true sentence may not have meant.
bool StatementReader::may_mean_other_rows() const {
  const Role pronoun = clause_.item(anchor_.at).role();
  const auto is_another_name = [](const Condition& each) { return each.kind == Kind::kName; };
  const auto is_an_amount_as_yes = [](const Condition& each) {
    return each.kind == Kind::kState && each.column != nullptr && each.column->traits.has(Trait::kMoney);
  };
  const auto is_of_a_parent = [&](const Condition& each) {
    return each.column != nullptr && (each.column->refers_to != nullptr || each.column->table != draft_.table());
  };
  const bool has_amount = std::ranges::count(said_, Kind::kMeasure, &Condition::kind) != 0;
  return anchor_.is_gathered ||
         ((bits(0, 2) & clause_.with(Role::kPluralPronoun)) != 0 && referent_.name && !referent_.several) ||
         (pronoun == Role::kPronoun && has_amount &&
          (draft_.scene->discourse.amounts.size() > 1 || clause_.with(Tag::kTotal) != 0) &&
          draft_.scene->discourse.gathered.size() != 1) ||
         (clause_.item(anchor_.at).is_carried &&
          (clause_.verb() == nullptr || clause_.item(clause_.verb()->begin).is_carried) && draft_.table() != nullptr &&
          std::ranges::any_of(said_, is_another_name)) ||
         (std::ranges::any_of(said_, is_an_amount_as_yes) && !among(clause_.subject(), anchor_.at) && !is_label() &&
          referent_.single) ||
         (draft_.table() != nullptr && !referent_.name && subject_noun() == 0 && !draft_.columns.empty() &&
          std::ranges::all_of(said_, is_of_a_parent));
}

// "No longer works here" is about the row's life, where it has one.
void StatementReader::take_no_longer() {
  const Bits words = clause_.with(Tag::kNoLonger);
  if (words == 0 || std::ranges::count(draft_.conditions, Kind::kState, &Condition::kind) != 0) return;
  std::optional<Formula> alive = is_alive(draft_);
  if (!alive) {
    draft_.doubt = "The data does not say what used to be so.";
    return;
  }
  for (Condition& condition : draft_.conditions) {
    guards_.push_back(condition);
    guards_.back().loose = true;
  }
  draft_.conditions = {
      {.kind = Kind::kState, .at = last_of(words), .items = words, .test = std::move(*alive), .loose = false}};
}

// Names that are merely alike, such as two surnames, leave the claimant to say which is meant.
std::vector<std::string> StatementReader::rival_names() const {
  const knowledge::Knowledge& knowledge = draft_.vocabulary().knowledge();
  const Item& item = clause_.item(anchor_.at);
  const bool is_unsure = (referent_.several && item.role() != Role::kPluralPronoun && !item.referent) ||
                         (referent_.has_companion && (item.has(Tag::kMale) || item.has(Tag::kFemale)) && !item.mention);
  if (!is_unsure && (referent_.single || !referent_.name || is_plural() ||
                     referent_.name->candidates.front().confidence == confidence::kExact))
    return {};
  std::vector<std::string> names;
  names.reserve(referent_.terms.size());
  for (const TermId term : referent_.terms) names.push_back(knowledge.display(term));
  std::ranges::sort(names);
  const auto stem = [](const std::string& name) { return name.substr(0, name.find(" (")); };
  const bool is_one_name = !names.empty() && stem(names.front()) == stem(names.back());
  const bool is_described =
      std::ranges::any_of(said_, [&](const Condition& each) { return among(clause_.subject(), each.at); });
  return is_unsure || (!is_one_name && !is_described && !referent_.several) ? names : std::vector<std::string>();
}

void StatementReader::say_of_one() {
  // The account's plan is not what a clause is about that names a plan and gives one of its figures.
  const auto names_another = [&](const Condition& each) {
    return each.column != nullptr && each.column->refers_to != nullptr;
  };
  draft_.is_unsure = draft_.is_unsure ||
                     (referent_.base.op == Op::kRows && said_.size() > 1 && std::ranges::any_of(said_, names_another));
  const Formula row = set_of(referent_.base, referent_.base.op == Op::kNamed || referent_.base.op == Op::kRows
                                                 ? Conditions()
                                                 : inherited_conditions(draft_));
  if (const Bits floor = draft_.unused(Tag::kFloor); floor != 0 && !said_.empty()) draft_.used |= floor;
  int begin = 0;
  for (const Condition& condition : said_) {
    const int end =
        &condition == &said_.back()
            ? clause_.size()
            : last_of(clause_.phrase_of(std::max(condition.at, last_of(condition.items & ~clause_.subject())))) + 1;
    Conditions parts{condition};
    if (&condition == &said_.back()) append(parts, guards_);
    Claim claim = claim_of(draft_, formula(Op::kThe, row, joint_test(parts)));
    claim.confidence = std::min(draft_.confidence, condition.confidence);
    if (const TextSpan own = clause_.span_of(bits(std::min(begin, condition.at), end)); own.end != 0) claim.span = own;
    claim.incidental = condition.kind == Kind::kName && !is_fragment() && !anchor_.inherited;
    claims_.push_back(std::move(claim));
    begin = end;
  }
  if (said_.empty()) say_it_exists();
}

// A name by itself, as a list has them.
void StatementReader::say_it_exists() {
  const bool is_named_here =
      clause_.item(anchor_.at).mention && !anchor_.inherited && !clause_.item(anchor_.at).is_optional;
  const VerbGroup* verb = clause_.verb();
  if (!is_named_here || (verb != nullptr && verb->negated)) return;
  // "He still works here"
  const bool says_it_lives = !guards_.empty() && clause_.with(Tag::kStill) != 0;
  if (verb != nullptr && !verb->copula && !clause_.presents && !says_it_lives) return;
  // "That would be Mirela" answers a question, which her mere being there does not settle.
  if (clause_.item(0).role() == Role::kPronoun && draft_.table() != nullptr && draft_.table()->rows().size() > 1)
    draft_.doubt = kOnlyAName;
  // Under an appointment, "Provider: Dr. Sarr" gives its provider.
  const auto refers_here = [&](const ReferentPtr& earlier) {
    return earlier && earlier->single && earlier->table != nullptr && earlier->table != draft_.table() &&
           draft_.table() != nullptr &&
           std::ranges::count(earlier->table->columns, draft_.table(), &Column::refers_to) != 0;
  };
  if (is_label() && std::ranges::any_of(draft_.scene->discourse.referents, refers_here)) {
    draft_.doubt = kOnlyAName;
    draft_.cost += cost::kNoFact;
  }
  // "Tomato is one of the ingredients" says it of some dish.
  const auto is_definite = [](const Item& item) {
    return item.role() == Role::kDefinite || (item.word && item.word->key == "one-of-the");
  };
  if (verb != nullptr && !is_fragment() &&
      (clause_.where(is_definite) & bits(verb->end, clause_.size()) & ~clause_.phrase_of(anchor_.at)) != 0)
    draft_.doubt = kOnlyAName;
  // "We have the Mule" says that it can be had, which being listed does not show where stock is kept.
  const auto is_stock = [](const Column& column) {
    const std::vector<const Concept*>& own = column.senses.front().entries;
    return std::ranges::any_of(
        std::array{"in stock", "available", "quantity on hand", "stock"},
        [&](std::string_view name) { return std::ranges::find_first_of(own, concepts_named(name)) != own.end(); });
  };
  if (clause_.presents && draft_.table() != nullptr && std::ranges::any_of(draft_.table()->columns, is_stock))
    draft_.doubt = "The data has that name, but the words do not say whether it is in stock.";
  claims_.push_back(claim_of(draft_, says_it_lives ? formula(Op::kThe, referent_.base, joint_test(guards_))
                                                   : formula(Op::kSome, referent_.base)));
  claims_.back().incidental = !is_fragment() && !says_it_lives;
}

// An item of a list is also said to be what its lead-in says.
void StatementReader::add_listing() {
  const ReferentPtr& listing = draft_.scene->discourse.listing;
  if (!listing || anchor_.inherited || listing->conditions.empty() || claims_.empty() || is_sum_) return;
  // Being there is not what the lead-in says of it.
  const bool is_bare = clause_.verb() == nullptr && said_.size() + (referent_.name ? 1 : 0) == 1;
  if (listing->table != draft_.table() && is_bare && draft_.doubt.empty()) draft_.doubt = kOnlyAName;
  if (listing->table != draft_.table() || (!referent_.name && !is_bare)) return;
  const Formula rows = set_of(referent_.base, referent_.name ? Conditions() : said_);
  claims_.push_back(claim_of(draft_, formula(Op::kKnown, formula(Op::kSome, rows, joint_test(listing->conditions)))));
}

void StatementReader::doubt_the_question() {
  const bool leans_on_it = anchor_.inherited && std::ranges::any_of(draft_.conditions, [](const Condition& each) {
                             return each.kind == Kind::kMeasure && each.column->traits.has(Trait::kMoney) &&
                                    each.column->traits.has(Trait::kMain);
                           });
  if (leans_on_it && draft_.scene->discourse.asks_something_else && draft_.doubt.empty())
    draft_.doubt = "The question asks about something that the data does not have.";
}

ReferentPtr StatementReader::subject() const {
  Referent next = referent_;
  next.conditions = draft_.table() == nullptr ? Conditions() : inherited_conditions(draft_);
  next.introduced = introduces_ || (referent_.introduced && anchor_.inherited);
  for (const Condition& each : said_) {
    if (!referent_.single && (!each.loose || leads_in_) && each.kind != Kind::kMeasure &&
        (each.kind != Kind::kState || among(clause_.subject(), each.at) || is_fragment() || leads_in_))
      next.conditions.push_back(each);
    next.has_companion = next.has_companion || (each.column != nullptr && each.column->refers_to == draft_.table() &&
                                                draft_.table() != nullptr);
  }
  return std::make_shared<const Referent>(std::move(next));
}

}  // namespace statements

void read_statement(const Draft& draft, std::vector<Reading>& readings) {
  bool has_tried_notes = false;
  for (Draft& bound : bind_values(draft)) {
    readings.push_back(statements::StatementReader(bound).run());
    const Bits unread = readings.back().unread_items;
    if (unread != 0 && !std::exchange(has_tried_notes, true) && bind_note(bound, unread))
      readings.push_back(statements::StatementReader(std::move(bound)).run());
  }
}

}  // namespace warrant::claims
