#include "claims/evaluation/citations.h"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/formula/operations.h"
#include "claims/formula/value_text.h"
#include "knowledge/evidence.h"

namespace warrant::claims::evaluation {
namespace {

using knowledge::Derivation;

// A derivation larger than this cites its stated facts side by side, so that no reader overflows its stack.
constexpr std::size_t kMostNestedSteps = 24;

class Citer {
 public:
  Citer(Run& run, Part& part) : run_(run), knowledge_(run.knowledge()), part_(part) {}

  void claim(Node& node, Member member) {
    const Truth truth = run_.decide(node, member).truth;
    if (node.op() == Op::kAnd || node.op() == Op::kOr) {
      const bool needs_one = truth == truth_of(node.op() == Op::kOr);
      for (Node& arg : node.args) {
        if (needs_one && run_.decide(arg, member).truth != truth) continue;
        claim(arg, member);
        if (needs_one) break;
      }
    } else if (node.op() == Op::kNot || node.op() == Op::kKnown) {
      claim(node.args[0], member);
    } else if (node.op() == Op::kEvery || node.op() == Op::kSome || node.op() == Op::kThe) {
      quantified(node, member, truth);
    } else {
      atom(node, member, truth);
    }
  }

 private:
  [[nodiscard]] Evidence step_alone(const Derivation::Step& step) const {
    const knowledge::Triple& triple = step.triple;
    Evidence evidence{.source = std::string(step.origin.source),
                      .line = step.origin.line,
                      .section = std::string(step.origin.part),
                      .rule = step.assumed ? "the claim" : step.rule};
    if (triple.subject != kAny || triple.predicate != kAny) {
      evidence.triple = {knowledge_.display(triple.subject), knowledge_.display(triple.predicate),
                         knowledge_.display(triple.object)};
    }
    return evidence;
  }

  [[nodiscard]] Evidence with_premises(const Derivation& derivation, const Derivation::Step& step) const {
    Evidence evidence = step_alone(step);
    for (const std::uint32_t premise : step.premises) {
      if (!run_.columns().hides(derivation.steps[premise].triple))
        evidence.premises.push_back(with_premises(derivation, derivation.steps[premise]));
    }
    return evidence;
  }

  [[nodiscard]] Evidence evidence_from(const Derivation& derivation) const {
    if (derivation.steps.size() <= kMostNestedSteps) return with_premises(derivation, derivation.steps.back());
    Evidence evidence = step_alone(derivation.steps.back());
    for (const Derivation::Step& step : derivation.steps) {
      if (step.rule.empty() && !run_.columns().hides(step.triple)) evidence.premises.push_back(step_alone(step));
    }
    return evidence;
  }

  void note_dispute(const knowledge::Fact& fact) {
    const std::optional<knowledge::Conflict> dispute = part_.contested ? std::nullopt : knowledge_.contested(fact);
    if (!dispute) return;
    part_.contested = true;
    part_.notes.push_back("the knowledge disputes this itself, as " + describe_conflict(run_, *dispute));
  }

  void facts(const knowledge::Triple& pattern) {
    run_.spend(Run::kLookUpSteps);
    for (const knowledge::Fact& fact : knowledge_.match(pattern, kCitedRows)) {
      if (run_.columns().hides(fact)) continue;
      note_dispute(fact);
      if (quiet_ || cited_.size() == kCitedCells || std::ranges::count(cited_, knowledge::Triple(fact)) != 0) continue;
      cited_.push_back(fact);
      const std::optional<knowledge::Origin> origin = knowledge_.origin(fact);
      part_.evidence.push_back(origin ? step_alone({.triple = fact, .origin = *origin})
                                      : evidence_from(knowledge_.explain(fact)));
    }
  }

  // The first few are cited. Where the knowledge has conflicts, the rest are still searched for a disputed cell.
  void some_of(const std::vector<Member>& members, const auto& visit) {
    const bool was_quiet = quiet_;
    for (std::size_t i = 0; i < members.size() && !run_.is_exhausted(); ++i) {
      quiet_ = was_quiet || i >= kCitedRows || cited_.size() == kCitedCells;
      if (quiet_ && (knowledge_.conflict_count() == 0 || part_.contested)) break;
      visit(members[i]);
    }
    quiet_ = was_quiet;
    if (quiet_ || members.size() <= kCitedRows) return;
    std::string note =
        fmt::format("it rests on {} {}, of which only the first are cited", with_thousands({std::ssize(members), 0}),
                    members.front().is_group() ? "groups" : "rows");
    const bool has_room = part_.notes.size() < kCitedRows / 2;
    if (has_room && std::ranges::count(part_.notes, note) == 0) part_.notes.push_back(std::move(note));
  }

  void cell(const Column& column, Member member) {
    if (!member.is_group()) return facts({member.thing, column.relation->id, kAny});
    const Datum& key = run_.group(member).key;
    const auto linked = column.table != key.column->table && key.column->link != kAny
                            ? knowledge_.find({key.row, key.column->link, kAny})
                            : std::nullopt;
    facts({linked ? linked->object : key.row, column.relation->id, kAny});
  }

  // Why it is in the set.
  void membership(Node& set, Member member, Member current) {
    const Formula& formula = set.formula;
    if (set.op() == Op::kFilter || set.op() == Op::kTop || set.op() == Op::kBottom) {
      membership(set.args[0], member, current);
      set.op() == Op::kFilter ? claim(set.args[1], member) : value(set.args[1], member);
    } else if (set.op() == Op::kGroup) {
      cell(*formula.column, member);
    } else if (set.op() == Op::kInstances) {
      for (const TermId kind : formula.literal.terms)
        facts({member.thing, knowledge::Knowledge::type_relation(), kind});
    } else if (set.op() == Op::kJoin || set.op() == Op::kReferring) {
      link(set, member, current);
    }
  }

  void link(Node& set, Member member, Member current) {
    const Column& column = *set.formula.column;
    const bool forward = set.op() == Op::kJoin;
    const TermId relation = column.link != kAny ? column.link : column.relation->id;
    const SetPtr from =
        set.args.empty() ? std::make_shared<const Set>(Set{.sure = {current}}) : run_.set(set.args[0], current);
    const auto linked = std::ranges::find_if(from->sure, [&](Member other) {
      const auto [subject, object] = forward ? std::pair(other, member) : std::pair(member, other);
      return !other.is_group() && run_.spend(Run::kValueSteps) &&
             knowledge_.find({subject.thing, relation, object.thing});
    });
    if (linked == from->sure.end()) return;
    if (!set.args.empty()) membership(set.args[0], *linked, current);
    const auto [subject, object] = forward ? std::pair(*linked, member) : std::pair(member, *linked);
    facts({subject.thing, column.relation->id, relation == column.relation->id ? object.thing : kAny});
  }

  // A row that is merely counted is cited by the cell that names it.
  void presence(Node& set, Member member, Member current) {
    const std::size_t before = cited_.size();
    membership(set, member, current);
    if (quiet_ || cited_.size() != before || member.is_group()) return;
    const std::vector<const Table*> tables = run_.catalog().tables_of(member.thing);
    if (tables.empty()) return;
    const std::vector<Column>& columns = tables.front()->columns;
    auto shown = std::ranges::find_if(columns, [](const Column& each) {
      return !each.is_private && (each.source->identifies || each.source->names_row);
    });
    if (shown == columns.end()) shown = std::ranges::find(columns, false, &Column::is_private);
    if (shown != columns.end()) cell(*shown, member);
  }

  // Why a set is empty.
  void absence(Node& set, Member current) {
    if (set.op() != Op::kFilter) return;
    const SetPtr from = run_.set(set.args[0], current);
    some_of(from->sure, [&](Member member) { claim(set.args[1], member); });
  }

  void value(Node& node, Member current) {
    if (node.op() == Op::kCell && node.args.empty()) return cell(*node.formula.column, current);
    if (node.args.empty()) return;
    if (operation_of(node.op()).takes(0) != FormulaSort::kSet) {
      for (Node& arg : node.args) value(arg, current);
      return;
    }
    Node& set = node.args[0];
    const SetPtr members = run_.set(set, current);
    if (members->sure.empty()) return absence(set, current);
    if (node.op() == Op::kMin || node.op() == Op::kMax) {
      const Datum best = run_.value(node, current);
      if (best.column != nullptr) cell(*best.column, {best.row});
    } else if (node.op() == Op::kRank || node.op() == Op::kRankUp) {
      const auto meant = std::ranges::find_if(
          members->sure, [&](Member member) { return run_.decide(node.args[2], member).truth == Truth::kTrue; });
      if (meant != members->sure.end()) value(node.args[1], *meant);
    }
    some_of(members->sure, [&](Member member) {
      if (node.op() == Op::kCount) return presence(set, member, current);
      node.op() == Op::kCell ? cell(*node.formula.column, member) : value(node.args[1], member);
      if (node.op() == Op::kCell || quiet_) membership(set, member, current);
    });
  }

  void quantified(Node& node, Member current, Truth truth) {
    Node& set = node.args[0];
    const SetPtr members = run_.set(set, current);
    const std::vector<Member>& listed = members->sure.empty() ? members->maybe : members->sure;
    const auto visit = [&](Member member) {
      if (node.args.size() == 1) return presence(set, member, current);
      claim(node.args[1], member);
      membership(set, member, current);
    };
    if (listed.empty()) return absence(set, current);
    if (node.op() == Op::kThe || truth != truth_of(node.op() == Op::kSome)) return some_of(listed, visit);
    const auto deciding = std::ranges::find_if(listed, [&](Member member) {
      return node.args.size() == 1 || run_.decide(node.args[1], member).truth == truth;
    });
    if (deciding != listed.end()) visit(*deciding);
  }

  // Of a cell's several values, the one that fits.
  bool agreeing_value(Node& node, Member member) {
    const auto [subject, object, bound] = sides_of(node);
    const Literal& literal = object.formula.literal;
    const Datum cell = run_.value(subject, member);
    if (cell.kind != Datum::Kind::kSeveral || object.op() != Op::kLiteral || bound != Bound::kExact) return false;
    std::vector<TermId> terms = literal.terms;
    std::erase_if(terms, [&](TermId term) { return !knowledge_.find({cell.row, cell.column->relation->id, term}); });
    for (const Datum& each : terms.empty() ? run_.each_of(cell) : std::vector<Datum>()) {
      if (run_.cells().match(each, literal, literal.value ? &*literal.value : nullptr).truth == Truth::kTrue)
        terms.push_back(each.term);
    }
    if (terms.empty()) return false;
    facts({cell.row, cell.column->relation->id, terms.front()});
    if (subject.op() == Op::kCell && !subject.args.empty()) membership(subject.args[0], {cell.row}, member);
    return true;
  }

  void atom(Node& node, Member member, Truth truth) {
    if (const auto conflict = truth == Truth::kFalse ? conflict_behind(run_, node, member) : std::nullopt) {
      const Column* column = node.op() == Op::kIsA ? nullptr : sides_of(node).subject.formula.column;
      if (column != nullptr && column->relation->functional) value(sides_of(node).subject, member);
      if (!quiet_) part_.evidence.push_back(evidence_from(conflict->derivation));
      for (const knowledge::Fact& fact : conflict->facts) note_dispute(fact);
    } else if (node.op() == Op::kIsA) {
      for (const TermId kind : node.formula.literal.terms)
        facts({member.thing, knowledge::Knowledge::type_relation(), kind});
    } else if (node.op() != Op::kIs || truth != Truth::kTrue || !agreeing_value(node, member)) {
      for (Node& arg : node.args) value(arg, member);
    }
  }

  Run& run_;
  const knowledge::Knowledge& knowledge_;
  Part& part_;
  std::vector<knowledge::Triple> cited_;
  bool quiet_ = false;
};

}  // namespace

void cite(Run& run, Node& claim, Part& part) { Citer(run, part).claim(claim, {}); }

std::string describe_conflict(const Run& run, const knowledge::Conflict& conflict) {
  const auto is_hidden = [&](const knowledge::Fact& fact) { return run.columns().hides(fact); };
  return std::ranges::any_of(conflict.facts, is_hidden) ? conflict.reason
                                                        : knowledge::describe(run.knowledge(), conflict);
}

std::optional<Member> owner_of(Run& run, Node& cell, Member current) {
  if (cell.op() != Op::kCell) return std::nullopt;
  if (cell.args.empty()) return current;
  const SetPtr members = run.set(cell.args[0], current);
  return members->sure.size() == 1 ? std::optional(members->sure.front()) : std::nullopt;
}

std::optional<knowledge::Conflict> conflict_behind(Run& run, Node& claim, Member member) {
  if (claim.op() == Op::kIsA)
    return run.refutation(member.thing, knowledge::Knowledge::type_relation(), {.terms = claim.formula.literal.terms});
  if (claim.op() != Op::kIs) return std::nullopt;
  const auto [subject, object, bound] = sides_of(claim);
  const std::optional<Member> owner = owner_of(run, subject, member);
  const Literal& literal = object.formula.literal;
  if (!owner || owner->is_group() || object.op() != Op::kLiteral || literal.flag) return std::nullopt;
  const knowledge::Relation& relation = *subject.formula.column->relation;
  if (relation.from_table || (relation.functional && literal.value)) return std::nullopt;
  return run.refutation(owner->thing, relation.id, literal);
}

}  // namespace warrant::claims::evaluation
