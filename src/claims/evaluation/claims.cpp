#include <algorithm>
#include <utility>

#include "claims/catalog/life_cycles.h"
#include "claims/evaluation/comparison.h"
#include "claims/evaluation/run.h"

namespace warrant::claims::evaluation {
namespace {

constexpr std::size_t kCodesPerVisit = 16;  // Remembering a truth for each code must not cost more than it saves.

// One of a cell's several values is enough, and it fails only if they all do.
Match either(const Match& one, const Match& other) {
  if (one.truth == Truth::kTrue || other.truth == Truth::kFalse) return one;
  return one.truth == Truth::kAmbiguous && other.truth != Truth::kTrue ? one : other;
}

bool is_open(const Datum& value) { return value.column != nullptr && !value.column->is_closed(); }

// Whether the claim is true of one member alone, by saying which it is.
bool says_which(const Formula& claim) {
  if (claim.op != Op::kIs || claim.args[1].op != Op::kLiteral) return false;
  const Formula& subject = claim.args[0];
  const knowledge::Column* column = subject.op == Op::kCell && subject.args.empty() ? subject.column->source : nullptr;
  const std::optional<StatedValue>& value = claim.args[1].literal.value;
  return (subject.op == Op::kSelf || (column != nullptr && column->identifies)) &&
         (!value || value->bound == Bound::kExact);
}

}  // namespace

bool is_comparison(Op op) { return op >= Op::kIs && op <= Op::kAtLeast; }

Sides sides_of(Node& comparison) {
  std::vector<Node>& args = comparison.args;
  const bool swapped = args[0].op() == Op::kLiteral && args[1].op() != Op::kLiteral;
  const Op op = comparison.op();
  Bound bound = Bound::kExact;
  if (op == Op::kBelow || op == Op::kAbove) bound = (op == Op::kBelow) != swapped ? Bound::kBelow : Bound::kAbove;
  if (op == Op::kAtMost || op == Op::kAtLeast)
    bound = (op == Op::kAtMost) != swapped ? Bound::kAtMost : Bound::kAtLeast;
  return {args[swapped ? 1 : 0], args[swapped ? 0 : 1], bound};
}

Decision Run::decide(Node& node, Member current) {
  if (!node.varies) {
    if (!node.decision) node.decision = decide_anew(node, current);
    return *node.decision;
  }
  const bool by_cell = node.depends_on != nullptr && node.depends_on->relation->from_table;
  const ColumnArray* array = by_cell ? array_for(node, *node.depends_on) : nullptr;
  if (array != nullptr && node.by_code.empty() && node.visits * kCodesPerVisit >= array->terms().size())
    node.by_code.assign(array->terms().size(), Truth::kUnknown);
  const std::uint32_t code = node.by_code.empty() ? ColumnArray::kOther : array->code_of(current.thing);
  if (code >= node.by_code.size()) return decide_anew(node, current);
  if (is_decided(node.by_code[code])) return {node.by_code[code]};
  const Decision decision = decide_anew(node, current);
  node.by_code[code] = decision.truth;
  return decision;
}

Decision Run::decide_anew(Node& node, Member current) {
  if (!spend(1)) return {};
  switch (node.op()) {
    case Op::kFilled:
      return filled(node, current);
    case Op::kInState:
    case Op::kReached:
      return state(node, current);
    case Op::kIsA:
      return instance(node, current);
    case Op::kAnd:
    case Op::kOr:
      return connect(node, current);
    case Op::kNot:
      return deny(node, current);
    case Op::kKnown: {
      const Decision inner = decide(node.args[0], current);
      return inner.truth == Truth::kFalse ? undecided({Cause::kUndecided, current, &node}) : inner;
    }
    case Op::kEvery:
    case Op::kSome:
      return quantify(node, current);
    case Op::kThe:
      return the_one(node, current);
    default:
      WARRANT_CHECK(is_comparison(node.op()));
      return compare(node, current);
  }
}

std::optional<knowledge::Conflict> Run::refutation(TermId subject, TermId predicate, const Literal& literal) {
  if (literal.value) return spend(kRefutationSteps) ? knowledge_.refute({subject, predicate, kAny}) : std::nullopt;
  // False only if it is so whichever thing the name means.
  std::optional<knowledge::Conflict> conflict;
  for (const TermId object : literal.terms) {
    conflict = spend(kRefutationSteps) ? knowledge_.refute({subject, predicate, object}) : std::nullopt;
    if (!conflict) break;
  }
  return conflict;
}

Match Run::compare_with_literal(const Datum& value, const Literal& literal, Bound bound) {
  std::optional<StatedValue> bounded;
  if (bound != Bound::kExact) {
    if (!literal.value || literal.value->bound > Bound::kAbout) return {Truth::kUnknown, Cause::kUnlike};
    bounded = literal.value;
    bounded->bound = bound;
  }
  const StatedValue* stated = bounded ? &*bounded : literal.value ? &*literal.value : nullptr;
  spend(value.kind == Datum::Kind::kText ? 2 * kLookUpSteps : kValueSteps);
  Match match{Truth::kFalse};
  if (value.kind != Datum::Kind::kSeveral) {
    match = cells_.match(value, literal, stated);
  } else {
    const auto is_fact = [&](TermId term) { return knowledge_.find({value.row, value.column->relation->id, term}); };
    if (stated == nullptr && std::ranges::any_of(literal.terms, [&](TermId term) { return is_fact(term).has_value(); }))
      return {Truth::kTrue};
    const std::vector<Datum> values = each_of(value);
    for (const Datum& each : values) match = either(match, cells_.match(each, literal, stated));
    const auto differs = [&](const Datum& each) { return cells_.says_yes(each) != cells_.says_yes(values.front()); };
    if (literal.flag && std::ranges::any_of(values, differs)) return {};
  }
  if ((match.allowances & kAssumedUnit) != 0) assumed_unit_ = value.units.unit;
  if (match.truth != Truth::kFalse || value.column == nullptr || value.column->relation->from_table || literal.flag)
    return match;
  // In a graph another value rules this one out only through an axiom.
  if (value.column->relation->functional && (literal.value || literal.terms.empty())) return match;
  return refutation(value.row, value.column->relation->id, literal) ? match : Match{};
}

Match Run::compare_values(const Datum& left, const Datum& right, Bound bound) {
  const auto compare_two = [&](const Datum& one, const Datum& other) {
    spend(one.kind == Datum::Kind::kText || other.kind == Datum::Kind::kText ? 4 * kLookUpSteps : kValueSteps);
    return bound == Bound::kExact ? cells_.are_same(one, other)
                                  : match_values(cells_.spelled(one), cells_.spelled(other), bound);
  };
  if (left.kind != Datum::Kind::kSeveral && right.kind != Datum::Kind::kSeveral) {
    const Match match = compare_two(left, right);
    const bool could_be_both =
        bound == Bound::kExact && left.kind == Datum::Kind::kText && (is_open(left) || is_open(right));
    return match.truth == Truth::kFalse && could_be_both ? Match{} : match;
  }
  if (bound != Bound::kExact) return {Truth::kUnknown, Cause::kSeveralValues};
  Match match{is_open(left) || is_open(right) ? Truth::kUnknown : Truth::kFalse};
  const std::vector<Datum> others = each_of(right);
  for (const Datum& one : each_of(left)) {
    for (std::size_t i = 0; i < others.size() && !is_exhausted(); ++i)
      match = either(match, compare_two(one, others[i]));
  }
  return match;
}

Decision Run::compare(Node& node, Member current) {
  const auto [subject, object, bound] = sides_of(node);
  const Literal& literal = object.formula.literal;
  const bool is_literal = object.op() == Op::kLiteral;
  const bool is_by_name = is_literal && bound == Bound::kExact && !literal.flag && !literal.terms.empty();
  if (subject.op() == Op::kSelf && !current.is_group() && is_by_name && !knowledge_.is_literal(current.thing)) {
    if (std::ranges::count(literal.terms, current.thing) != 0) return {Truth::kTrue};
    // A row is not its namesake.
    const auto is_row = [&](TermId term) { return !knowledge_.tables_of(term).empty(); };
    if (std::ranges::any_of(literal.terms, is_row)) return {Truth::kFalse};
  }
  const Datum left = value(subject, current);
  if (!left.is_known()) {
    // With no value at all, an axiom may still rule one out.
    const Column* column =
        subject.op() == Op::kCell && left.doubt.cause == Cause::kEmptyCell && left.doubt.node == &subject
            ? subject.formula.column
            : nullptr;
    const bool is_refuted = column != nullptr && column->table == nullptr && is_by_name && !literal.value &&
                            refutation(left.doubt.member.thing, column->relation->id, literal);
    return is_refuted ? Decision{Truth::kFalse} : undecided(left.doubt);
  }
  Doubt doubt = left.kind == Datum::Kind::kSeveral ? Doubt() : left.doubt;
  bool is_presumed = doubt && left.spread == 0;
  Match match;
  if (is_literal) {
    match = compare_with_literal(left, literal, bound);
  } else {
    const Datum right = value(object, current);
    if (!right.is_known()) return undecided(right.doubt);
    match = compare_values(left, right, bound);
    if (right.doubt && right.kind != Datum::Kind::kSeveral) {
      doubt = right.doubt;
      is_presumed = is_presumed || right.spread == 0;
    }
  }
  if (match.truth == Truth::kFalse && is_presumed) return undecided(doubt);
  if (!is_decided(match.truth))
    return undecided(doubt && match.cause == Cause::kUndecided ? doubt : Doubt{match.cause, current, &node});
  allowances_ |= match.allowances;
  return {match.truth};
}

Decision Run::filled(Node& node, Member current) {
  const Datum cell = value(node.args[0], current);
  if (cell.is_known()) return {Truth::kTrue};
  const Column* column = node.args[0].formula.column;
  const bool is_empty = cell.doubt.cause == Cause::kEmptyCell && cell.doubt.node == node.args.data() &&
                        column->table != nullptr &&
                        std::ranges::binary_search(column->table->rows(), cell.doubt.member.thing);
  return is_empty ? Decision{Truth::kFalse} : undecided(cell.doubt);
}

Decision Run::state(Node& node, Member current) {
  const Datum cell = value(node.args[0], current);
  if (!cell.is_known()) return undecided(cell.doubt);
  const Literal& said = node.formula.args[1].literal;
  Match match{Truth::kFalse};
  for (const Datum& each : each_of(cell)) {
    spend(2 * kLookUpSteps);
    const bool is_same = std::ranges::count(said.terms, each.term) != 0;
    match =
        either(match, {is_same ? Truth::kTrue : in_state(cells_.display(each), said.text, node.op() == Op::kReached)});
  }
  const bool is_presumed = cell.doubt && cell.kind != Datum::Kind::kSeveral;
  if (match.truth == Truth::kTrue || (match.truth == Truth::kFalse && !is_open(cell) && !is_presumed))
    return {match.truth};
  return undecided({Cause::kUndecided, current, &node});
}

Decision Run::instance(Node& node, Member current) {
  const TermId type = knowledge::Knowledge::type_relation();
  const Literal kinds{.terms = node.formula.literal.terms};
  spend(kLookUpSteps);
  const auto is_of = [&](TermId kind) { return knowledge_.find({current.thing, type, kind}).has_value(); };
  if (current.thing != kAny && std::ranges::any_of(kinds.terms, is_of)) return {Truth::kTrue};
  if (current.thing != kAny && refutation(current.thing, type, kinds)) return {Truth::kFalse};
  return undecided({Cause::kUndecided, current, &node});
}

Decision Run::connect(Node& node, Member current) {
  const Truth decisive = truth_of(node.op() == Op::kOr);
  Decision whole{truth_of(node.op() == Op::kAnd)};
  for (Node& arg : node.args) {
    const Decision part = decide(arg, current);
    if (part.truth == decisive) return part;
    if (!is_decided(part.truth) && (is_decided(whole.truth) || part.truth > whole.truth)) whole = part;
  }
  return whole;
}

Decision Run::deny(Node& node, Member current) {
  Node& inner = node.args[0];
  const Decision decision = decide(inner, current);
  if (!is_decided(decision.truth)) return decision;
  // "It does not weigh 2300" may well mean grams.
  const std::optional<StatedValue>* said = inner.op() == Op::kIs ? &inner.formula.args[1].literal.value : nullptr;
  if (decision.truth == Truth::kFalse && said != nullptr && *said && !(*said)->is_date && (*said)->units.empty()) {
    const Units units = value(inner.args[0], current).units;
    if (units.unit != nullptr && !units.is_money() && !units.is_percent())
      return undecided({Cause::kUndecided, current, &inner});
  }
  return {truth_of(decision.truth == Truth::kFalse)};
}

// Whether the claim names a member that is known not to be in a top, whatever else there may be.
bool Run::is_ruled_out(Node& claim, const Set& members) {
  const auto fits = [&](Member member) { return spend(1) && decide(claim, member).truth == Truth::kTrue; };
  return says_which(claim.formula) && std::ranges::any_of(members.ruled_out, fits);
}

Decision Run::quantify(Node& node, Member current) {
  const SetPtr members = set(node.args[0], current);
  allowances_ |= kOverSet;
  const bool every = node.op() == Op::kEvery;
  const Truth decisive = truth_of(!every);
  Doubt doubt;
  for (const std::vector<Member>* some : {&members->sure, &members->maybe}) {
    for (const Member member : *some) {
      if (!spend(1)) return {};
      const Decision each = node.args.size() > 1 ? decide(node.args[1], member) : Decision{Truth::kTrue};
      if (each.truth == decisive && some == &members->sure) return each;
      if (!doubt && each.truth != truth_of(every)) doubt = is_decided(each.truth) ? members->doubt : each.doubt;
    }
  }
  const bool is_settled =
      members->unlisted == 0 || (!every && node.args.size() > 1 && is_ruled_out(node.args[1], *members));
  if (!doubt && !is_settled) doubt = members->doubt;
  if (!doubt && every && members->sure.empty() && !members->inhabited)
    doubt = members->doubt ? members->doubt : Doubt{Cause::kNoMembers, current, node.args.data()};
  return doubt ? undecided(doubt) : Decision{truth_of(every)};
}

Decision Run::the_one(Node& node, Member current) {
  const SetPtr members = set(node.args[0], current);
  if (members->sure.empty() && (!members->inhabited || members->maybe.empty()))
    return undecided(members->doubt ? members->doubt : Doubt{Cause::kNoMembers, current, node.args.data()});
  std::optional<Decision> agreed;
  for (const std::vector<Member>* some : {&members->sure, &members->maybe}) {
    for (const Member member : *some) {
      if (!spend(1)) return {};
      const Decision each = decide(node.args[1], member);
      if (!agreed) agreed = each;
      if (each.truth != agreed->truth)
        return undecided(some == &members->sure ? Doubt{Cause::kMembersDiffer, current, &node} : members->doubt);
    }
  }
  if (members->unlisted == 0 || !is_decided(agreed->truth)) return *agreed;
  // In a conversation, "the order" is one that a tool has shown.
  const Formula* drawn_from = node.formula.args.data();
  while (drawn_from->op == Op::kFilter) drawn_from = drawn_from->args.data();
  if (drawn_from->op == Op::kRows && drawn_from->table->source->is_supplied && !members->sure.empty()) return *agreed;
  // Among those that are not listed may be the one that is meant, and the true top.
  const bool stands = agreed->truth == Truth::kTrue ? !members->sure.empty() : is_ruled_out(node.args[1], *members);
  return stands ? *agreed : undecided(members->doubt);
}

}  // namespace warrant::claims::evaluation
