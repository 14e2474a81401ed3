#include <algorithm>
#include <iterator>
#include <string>
#include <unordered_map>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/unicode.h"
#include "claims/evaluation/run.h"

namespace warrant::claims::evaluation {
namespace {

void sort_members(std::vector<Member>& members) {
  if (!std::ranges::is_sorted(members)) std::ranges::sort(members);
  members.erase(std::unique(members.begin(), members.end()), members.end());
}

std::vector<Member> as_members(std::span<const TermId> things) {
  std::vector<Member> members(things.size());
  std::ranges::transform(things, members.begin(), [](TermId thing) { return Member{thing}; });
  return members;
}

bool is_row_of(const Table* table, TermId thing) {
  return table == nullptr || std::ranges::binary_search(table->rows(), thing);
}

// The "cell is literal" that every member of a filter must satisfy, if it opens with one.
const Formula* leading_equality(const Formula& claim) {
  if (claim.op == Op::kAnd) return leading_equality(claim.args.front());
  const bool fits = claim.op == Op::kIs && claim.args[0].op == Op::kCell && claim.args[0].args.empty() &&
                    claim.args[1].op == Op::kLiteral;
  return fits ? &claim : nullptr;
}

}  // namespace

SetPtr Run::set(Node& node, Member current) {
  if (node.op() == Op::kMembers) return rows_in(current);
  if (node.set) return node.set;
  SetPtr made = std::make_shared<const Set>(spend(kLookUpSteps) ? set_anew(node, current) : Set());
  if (!node.varies) node.set = made;
  return made;
}

SetPtr Run::rows_in(Member member) {
  if (member.is_group()) return group(member).members;
  return std::make_shared<const Set>(Set{.sure = {member}});
}

Set Run::set_anew(Node& node, Member current) {
  Set made;
  switch (node.op()) {
    case Op::kRows:
      if (spend(node.formula.table->rows().size() / 4)) made.sure = as_members(node.formula.table->rows());
      if (!node.formula.table->source->complete) made.admit_unlisted(kUnbounded, {Cause::kOpenSet, current, &node});
      return made;
    case Op::kInstances:
      for (const TermId kind : node.formula.literal.terms) {
        for (const knowledge::Fact& fact : knowledge_.match({kAny, knowledge::Knowledge::type_relation(), kind}))
          made.sure.push_back({knowledge_.representative(fact.subject)});
      }
      spend(made.sure.size() * kValueSteps);
      sort_members(made.sure);
      made.admit_unlisted(kUnbounded,
                          {node.formula.literal.terms.empty() ? Cause::kNoSuchName : Cause::kOpenSet, current, &node});
      return made;
    case Op::kNamed:
      return named(node);
    case Op::kFilter:
      return filter(node, current);
    case Op::kGroup:
      return grouped(node, current);
    case Op::kTop:
    case Op::kBottom:
      return top(node, current);
    default:
      WARRANT_CHECK(node.op() == Op::kJoin || node.op() == Op::kReferring);
      return follow(node, current);
  }
}

Set Run::named(Node& node) {
  Set made;
  for (const TermId thing : node.formula.literal.terms) {
    if (is_row_of(node.formula.table, thing)) made.sure.push_back({thing});
  }
  // A name is the text of a cell as well as its row.
  const auto is_text = [&](Member member) { return knowledge_.is_literal(member.thing); };
  if (!std::ranges::all_of(made.sure, is_text)) std::erase_if(made.sure, is_text);
  sort_members(made.sure);
  if (made.sure.empty()) made.admit_unlisted(kUnbounded, {Cause::kNoSuchName, {}, &node});
  return made;
}

// The rows of a large table that the index of a column does not rule out.
std::optional<Set> Run::candidates(Node& filter) {
  const Formula* equality = leading_equality(filter.formula.args[1]);
  const Table* table = filter.args[0].op() == Op::kRows ? filter.formula.args[0].table : nullptr;
  if (table == nullptr || equality == nullptr || equality->args[0].column->table != table) return std::nullopt;
  const ColumnArray* array = array_for(filter, *equality->args[0].column, table->rows().size());
  const auto rows = array == nullptr ? std::nullopt : array->rows_that_may_be(equality->args[1].literal);
  if (!rows) return std::nullopt;
  Set some{.sure = as_members(*rows)};
  if (!table->source->complete) some.admit_unlisted(kUnbounded, {Cause::kOpenSet, {}, filter.args.data()});
  return some;
}

Set Run::filter(Node& node, Member current) {
  std::optional<Set> indexed = candidates(node);
  const SetPtr from = indexed ? std::make_shared<const Set>(std::move(*indexed)) : set(node.args[0], current);
  Set kept;
  for (const std::vector<Member>* members : {&from->sure, &from->maybe}) {
    const bool are_sure = members == &from->sure;
    for (const Member member : *members) {
      if (!spend(1)) return kept;
      const Decision decision = decide(node.args[1], member);
      if (decision.truth == Truth::kFalse) continue;
      const bool is_sure = are_sure && decision.truth == Truth::kTrue;
      (is_sure ? kept.sure : kept.maybe).push_back(member);
      if (!is_sure && !kept.doubt) kept.doubt = are_sure ? decision.doubt : from->doubt;
    }
  }
  // No other page of results has a row with the same identifier.
  const Formula* equality = leading_equality(node.formula.args[1]);
  const knowledge::Column* key = equality == nullptr ? nullptr : equality->args[0].column->source;
  const bool is_found = key != nullptr && key->identifies && !kept.sure.empty() &&
                        equality->args[0].column->role == ColumnRole::kKey &&
                        (!equality->args[1].literal.value || equality->args[1].literal.value->bound == Bound::kExact);
  if (!is_found) kept.admit_unlisted(from->unlisted, from->doubt);
  return kept;
}

Set Run::follow(Node& node, Member current) {
  const Column& column = *node.formula.column;
  const bool forward = node.op() == Op::kJoin;
  const TermId link = column.link != kAny ? column.link : column.relation->id;
  const SetPtr from =
      node.args.empty() ? std::make_shared<const Set>(Set{.sure = {current}}) : set(node.args[0], current);
  Set reached;
  const auto step = [&](TermId thing, std::vector<Member>& found) {
    const std::vector<knowledge::Fact> facts =
        knowledge_.match(forward ? knowledge::Triple{thing, link, kAny} : knowledge::Triple{kAny, link, thing});
    spend(kLookUpSteps + facts.size());
    const std::size_t before = found.size();
    for (const knowledge::Fact& fact : facts) {
      const TermId other = forward ? fact.object : fact.subject;
      if (is_row_of(forward ? column.refers_to : column.table, other))
        found.push_back({column.table == nullptr ? knowledge_.representative(other) : other});
    }
    if (!forward || found.size() != before) return;
    const bool is_empty = knowledge_.match({thing, column.relation->id, kAny}, 1).empty();
    reached.admit_unlisted(1, {is_empty ? Cause::kEmptyCell : Cause::kDangling, {thing}, &node});
  };
  for (const auto& [members, found] :
       {std::pair(&from->sure, &reached.sure), std::pair(&from->maybe, &reached.maybe)}) {
    for (const Member member : *members) {
      if (is_exhausted()) return reached;
      if (!member.is_group()) {
        step(member.thing, *found);
      } else if (const Datum& key = group(member).key; !forward) {
        const auto linked =
            key.column->link == kAny ? std::nullopt : knowledge_.find({key.row, key.column->link, kAny});
        step(linked ? linked->object : key.term, *found);
      } else {
        for (const Member row : group(member).members->sure) step(row.thing, *found);
        if (key.column != &column)
          reached.admit_unlisted(group(member).members->unlisted, group(member).members->doubt);
      }
    }
  }
  sort_members(reached.sure);
  sort_members(reached.maybe);
  std::erase_if(reached.maybe, [&](Member member) { return std::ranges::binary_search(reached.sure, member); });
  if (!reached.maybe.empty() && !reached.doubt) reached.doubt = from->doubt;
  if (from->unlisted != 0) reached.admit_unlisted(kUnbounded, from->doubt);
  const bool is_closed = forward
                             ? column.is_closed()
                             : column.table != nullptr && (column.table->source->complete || column.source->lists_all);
  if (!is_closed) reached.admit_unlisted(kUnbounded, {Cause::kOpenSet, current, &node});
  return reached;
}

Set Run::grouped(Node& node, Member current) {
  const Column& column = *node.formula.column;
  const SetPtr from = set(node.args[0], current);
  const ColumnArray* array = array_for(node, column, from->sure.size());
  std::vector<Member> made;
  boost::unordered_flat_map<TermId, Set*> by_term;
  std::unordered_map<std::string, Set*> by_value;  // 4.5 and 4.50 are one group, as are "North" and "north".
  const auto spelling_of = [&](Datum key) {
    if (key.kind != Datum::Kind::kNumber) return fold_case(cells_.display(key));
    key.term = kAny;
    return cells_.display(key);
  };
  const auto group_for = [&](TermId row, TermId term) -> Set& {
    Set*& members = by_term[term];
    if (members != nullptr) return *members;
    spend(4 * kLookUpSteps);
    Datum key = cells_.read(&column, row, term);
    const bool is_thing = key.kind == Datum::Kind::kText && !knowledge_.is_literal(term);
    Set*& same = by_value[is_thing ? std::to_string(static_cast<std::uint32_t>(term)) : "=" + spelling_of(key)];
    if (same == nullptr) {
      made.push_back({.group = static_cast<std::uint32_t>(groups_.size())});
      same = groups_.emplace_back(Group{std::move(key), std::make_shared<Set>()}).members.get();
    }
    return *(members = same);
  };
  Set groups;
  groups.admit_unlisted(from->unlisted, from->doubt);
  if (!column.is_closed()) groups.admit_unlisted(kUnbounded, {Cause::kOpenSet, current, &node});
  for (const auto list : {&Set::sure, &Set::maybe}) {
    for (const Member member : (*from).*list) {
      if (!spend(2)) return groups;
      const std::uint32_t code = array == nullptr ? ColumnArray::kOther : array->code_of(member.thing);
      if (code < ColumnArray::kOther) {
        (group_for(member.thing, array->terms()[code]).*list).push_back(member);
        continue;
      }
      const Datum cell = cell_of(node, member);
      // A row with an empty cell could belong to any group, or to one of its own.
      if (!cell.is_known()) groups.admit_unlisted(1, cell.doubt);
      for (const Datum& each : each_of(cell)) (group_for(each.row, each.term).*list).push_back(member);
    }
  }
  for (const Member each : made) {
    Set& members = *groups_[each.group].members;
    if (!members.maybe.empty()) members.doubt = from->doubt;
    members.admit_unlisted(groups.unlisted, groups.doubt);
    (members.sure.empty() ? groups.maybe : groups.sure).push_back(each);
  }
  if (!groups.maybe.empty() && !groups.doubt) groups.doubt = from->doubt;
  return groups;
}

}  // namespace warrant::claims::evaluation
