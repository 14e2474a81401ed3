#include <algorithm>
#include <utility>

#include "claims/evaluation/amounts.h"
#include "claims/evaluation/run.h"
#include "claims/formula/operations.h"

namespace warrant::claims::evaluation {
namespace {

constexpr std::size_t kMostValues = 10'000;  // Of one cell, or of one thing for one predicate.
constexpr std::size_t kFewRows = 64;
constexpr std::size_t kRowsPerLookUp = 256;  // Reading so many into an array costs about as much as looking one up.

const knowledge::Unit* currency_for(const Catalog& catalog, const Circumstances& circumstances) {
  if (circumstances.currency != nullptr) return circumstances.currency;
  static const knowledge::Unit* const kDollar = knowledge::find_unit("USD");
  return catalog.currency() != nullptr ? catalog.currency() : kDollar;
}

}  // namespace

Node::Node(const Formula& source) : formula(source), varies(uses_member(source)) {
  bool by_one_cell = !varies || (source.op == Op::kCell && source.column->table != nullptr);
  if (varies) depends_on = source.column;
  args.reserve(source.args.size());
  for (std::size_t i = 0; i < source.args.size(); ++i) {
    const Node& arg = args.emplace_back(source.args[i]);
    if (!arg.varies || operation_of(source.op).is_for_each(i)) continue;
    by_one_cell = by_one_cell && arg.depends_on != nullptr && (!varies || depends_on == arg.depends_on);
    varies = true;
    depends_on = arg.depends_on;
  }
  if (!by_one_cell) depends_on = nullptr;
}

Run::Run(const Catalog& catalog, const ColumnStore& columns, Circumstances& circumstances)
    : catalog_(catalog),
      knowledge_(catalog.knowledge()),
      columns_(columns),
      circumstances_(circumstances),
      cells_(knowledge_, currency_for(catalog, circumstances)) {}

// Null until the node has looked up enough cells to make the array worth its while.
const ColumnArray* Run::array_for(Node& node, const Column& column, std::size_t visits) {
  node.visits += visits;
  if (node.array != nullptr || column.table == nullptr || node.visits < kFewRows) return node.array;
  const std::size_t rows = column.table->rows().size();
  if (rows != 0 && node.visits * kRowsPerLookUp >= rows) node.array = &columns_.array(column);
  return node.array;
}

Datum Run::value(Node& node, Member current) {
  spend(kValueSteps);
  if (node.varies) return value_anew(node, current);
  if (!node.datum) node.datum = std::make_unique<Datum>(value_anew(node, current));
  return *node.datum;
}

Datum Run::value_anew(Node& node, Member current) {
  switch (node.op()) {
    case Op::kLiteral: {
      const Literal& literal = node.formula.literal;
      if (literal.flag) return {.kind = Datum::Kind::kFlag, .flag = *literal.flag};
      if (!literal.value) return {.kind = Datum::Kind::kText, .term = literal.terms.empty() ? kAny : literal.terms[0]};
      if (literal.value->month_first) return unknown({Cause::kDayOrMonth, current, &node});
      if (literal.value->bound != Bound::kExact) return unknown({Cause::kUnlike, current, &node});
      Datum stated = datum_of(*literal.value);
      stated.stated = &*literal.value;
      return stated;
    }
    case Op::kCell:
      return node.args.empty() ? cell_of(node, current) : agreed_cell(node, *set(node.args[0], current), current);
    case Op::kSelf:
      return current.is_group() ? group(current).key : cells_.read(nullptr, current.thing, current.thing);
    case Op::kNow:
      return {.kind = Datum::Kind::kDate, .date = circumstances_.now};
    case Op::kCount:
    case Op::kSum:
    case Op::kMean:
    case Op::kMedian:
    case Op::kMin:
    case Op::kMax:
      return aggregate(node, current);
    case Op::kRank:
    case Op::kRankUp:
      return rank(node, current);
    default:
      WARRANT_CHECK(operation_of(node.op()).gives == FormulaSort::kValue);
      return arithmetic(node, current);
  }
}

Datum Run::cell_of(Node& node, Member member) {
  const Column& column = *node.formula.column;
  if (member.is_group()) {
    const Datum& key = group(member).key;
    if (key.column == &column) return key;
    const bool is_linked = column.table != key.column->table && column.table == key.column->refers_to;
    const auto linked = is_linked ? knowledge_.find({key.row, key.column->link, kAny}) : std::nullopt;
    return linked ? cell_of(node, {linked->object}) : agreed_cell(node, *group(member).members, member);
  }
  const ColumnArray* array = array_for(node, column);
  const std::uint32_t code = array == nullptr ? ColumnArray::kOther : array->code_of(member.thing);
  if (code == ColumnArray::kEmpty) return unknown({Cause::kEmptyCell, member, &node});
  if (code == ColumnArray::kOther) {
    spend(kLookUpSteps);
    const std::vector<knowledge::Fact> facts = knowledge_.match({member.thing, column.relation->id, kAny}, 2);
    if (facts.empty() || columns_.hides(facts.front())) return unknown({Cause::kEmptyCell, member, &node});
    if (facts.size() == 1) return cells_.read(&column, member.thing, facts.front().object);
    return {.kind = Datum::Kind::kSeveral,
            .row = member.thing,
            .column = &column,
            .doubt = {Cause::kSeveralValues, member, &node}};
  }
  const TermId term = array->terms()[code];
  if (!array->dates().empty())
    return {
        .kind = Datum::Kind::kDate, .date = array->dates()[code], .term = term, .row = member.thing, .column = &column};
  if (array->numbers().empty() || !node.varies) return cells_.read(&column, member.thing, term);
  if (!node.datum) node.datum = std::make_unique<Datum>(cells_.read(&column, member.thing, term));
  Datum cell = *node.datum;
  cell.number = array->numbers()[code];
  cell.term = term;
  cell.row = member.thing;
  return cell;
}

std::vector<Datum> Run::each_of(const Datum& value) {
  if (value.kind != Datum::Kind::kSeveral) return value.is_known() ? std::vector{value} : std::vector<Datum>();
  std::vector<Datum> values;
  for (const knowledge::Fact& fact : knowledge_.match({value.row, value.column->relation->id, kAny}, kMostValues))
    values.push_back(cells_.read(value.column, value.row, fact.object));
  spend(values.size() * kLookUpSteps);
  return values;
}

Datum Run::agreed_cell(Node& node, const Set& members, Member current) {
  const Doubt none{Cause::kNoMembers, current, node.args.empty() ? &node : node.args.data()};
  if (members.sure.empty()) return unknown(members.doubt ? members.doubt : none);
  const Datum first = cell_of(node, members.sure.front());
  for (const std::vector<Member>* some : {&members.sure, &members.maybe}) {
    for (const Member member : *some) {
      if (member == members.sure.front()) continue;
      if (!spend(kLookUpSteps)) return {};
      const Datum other = cell_of(node, member);
      const bool agree = first.is_known() && other.is_known()
                             ? first.kind != Datum::Kind::kSeveral && other.kind != Datum::Kind::kSeveral &&
                                   cells_.are_same(first, other).truth == Truth::kTrue
                             : first.doubt.cause == other.doubt.cause;
      if (!agree) return unknown(some == &members.sure ? Doubt{Cause::kMembersDiffer, current, &node} : members.doubt);
    }
  }
  // It stands for "the one that is meant", and another may be: a comparison with it can hold, but not fail.
  Datum agreed = first;
  if (members.unlisted != 0 && agreed.is_known()) agreed.doubt = members.doubt;
  return agreed;
}

// One exact number or date, or else unknown.
Datum Run::operand(Node& node, Member current) {
  Datum given = value(node, current);
  if (given.kind == Datum::Kind::kText) {
    spend(2 * kLookUpSteps);
    given = cells_.spelled(std::move(given));
  }
  if (given.doubt) return unknown(given.doubt);
  const bool is_measure = given.kind == Datum::Kind::kNumber || given.kind == Datum::Kind::kDate;
  return is_measure ? given : unknown({Cause::kUnlike, current, &node});
}

Datum Run::arithmetic(Node& node, Member current) {
  Datum result = operand(node.args[0], current);
  if (node.op() == Op::kAbsolute && result.is_known()) {
    if (result.kind != Datum::Kind::kNumber) return unknown({Cause::kUnlike, current, &node});
    if (result.number.sign() < 0) result.term = kAny;
    result.number = result.number.magnitude();
  }
  for (std::size_t i = 1; i < node.args.size() && result.is_known(); ++i) {
    Datum next = operand(node.args[i], current);
    if (!next.is_known()) return next;
    spend(2 * kValueSteps);
    result = calculate(node.op(), std::move(result), std::move(next));
    if (!result.is_known()) result.doubt = {result.doubt.cause, current, &node};
  }
  return result;
}

}  // namespace warrant::claims::evaluation
