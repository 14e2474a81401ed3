#include "claims/evaluation/details.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/evaluation/citations.h"
#include "claims/formula/operations.h"
#include "claims/formula/plain_words.h"
#include "claims/formula/templates.h"
#include "claims/formula/value_text.h"

namespace warrant::claims::evaluation {
namespace {

constexpr std::size_t kMostReasons = 3;
constexpr std::size_t kMostCandidates = 10;

std::string capitalised(std::string text) {
  if (!text.empty()) text.front() = to_upper(text.front());
  return text;
}

class Explainer {
 public:
  Explainer(Run& run, Part& part) : run_(run), part_(part) {}

  [[nodiscard]] const Atom& first_false() const { return first_false_; }

  // `negated`: it was claimed not to hold.
  void claim(Node& node, Member member, bool negated) {
    const Decision decision = run_.decide(node, member);
    if (!is_decided(decision.truth)) return doubt(decision.doubt);
    switch (node.op()) {
      case Op::kNot:
        return claim(node.args[0], member, !negated);
      case Op::kKnown:
        return claim(node.args[0], member, negated);
      case Op::kAnd:
      case Op::kOr:
        for (Node& arg : node.args) {
          if (reasons_ < kMostReasons && run_.decide(arg, member).truth == decision.truth) claim(arg, member, negated);
        }
        return;
      case Op::kEvery:
      case Op::kSome:
      case Op::kThe:
        return quantified(node, member, negated, decision.truth);
      default:
        if (first_false_.node == nullptr) first_false_ = {&node, member, negated};
        say(atom(node, member, decision.truth));
    }
  }

  void doubt(const Doubt& why) {
    if (why.node == nullptr) return say("The knowledge does not say.");
    Node& node = *why.node;
    const Column* column = node.formula.column;
    switch (why.cause) {
      case Cause::kEmptyCell:
        return say(fmt::format("{} is not known.", capitalised(cell(*column, why.member))));
      case Cause::kNoSuchName:
        return say(
            node.formula.table == nullptr
                ? fmt::format("The knowledge has nothing called \"{}\".", node.formula.literal.text)
                : fmt::format("Nothing in {} is called \"{}\".", node.formula.table->name, node.formula.literal.text));
      case Cause::kNoMembers:
        return say(no_members(node, why.member));
      case Cause::kOpenSet:
        return say(open_set(node, why.member));
      case Cause::kDangling:
        return say(fmt::format("{} refers to a row that the knowledge lacks.", capitalised(cell(*column, why.member))));
      case Cause::kMembersDiffer:
        return say(several_fit(node, why.member));
      case Cause::kSeveralValues:
        return say(fmt::format("{}, where one value is needed.",
                               is_comparison(node.op()) ? both_sides(node, why.member) : stands(node, why.member)));
      case Cause::kTie:
        part_.candidates = {name_of(run_, why.member)};
        return say(fmt::format("That place is shared with {}.", name_of(run_, why.member)));
      case Cause::kNoUnit:
        return say(no_unit(node, why.member));
      case Cause::kByZero:
        return say(fmt::format("{} would divide by zero.", capitalised(subject(node, why.member))));
      case Cause::kDayOrMonth:
        return say(day_or_month(node.op() == Op::kLiteral ? node : sides_of(node).object));
      default:
        if (node.op() == Op::kKnown) return claim(node.args[0], why.member, false);
        say(unsettled(node, why));
    }
  }

 private:
  void say(const std::string& sentence) {
    if (contains(part_.detail, sentence)) return;
    part_.detail += (reasons_++ == 0 ? "" : " ") + sentence;
  }

  [[nodiscard]] std::string words(const Node& node, Member member) const {
    MemberScope scope{.has_member = true};
    if (member.is_group()) scope.tables = {run_.group(member).key.column->table};
    if (member.thing != kAny) scope.tables = run_.catalog().tables_of(member.thing);
    std::erase(scope.tables, nullptr);
    return plain_words(run_.catalog(), node.formula, scope);
  }

  [[nodiscard]] std::string for_member(const Node& node, Member member) const {
    return node.varies ? fmt::format("for {}, ", name_of(run_, member)) : "";
  }

  // "the price of Summit Tent", or for a name that is no noun, `for Uranus, "Discovered by"`.
  [[nodiscard]] std::string cell(const Column& column, Member owner) const {
    const std::string& name = column.relation->name;
    const std::vector<std::string_view> each = split_words(name);
    const bool is_noun = column.kind != ColumnKind::kFlag && !each.empty() && !place_among("no noun", each.back()) &&
                         !each.back().ends_with(formula_words("no noun ending").front());
    if (!is_noun) return fmt::format("for {}, \"{}\"", name_of(run_, owner), name);
    return fmt::format("the {} of {}", spoken_name(column), name_of(run_, owner));
  }

  std::string subject(Node& node, Member member) {
    if (const std::optional<Member> owner = owner_of(run_, node, member)) return cell(*node.formula.column, *owner);
    return for_member(node, member) + words(node, member);
  }

  std::string shown(const Datum& value) {
    if (value.spread == kUnbounded)
      return fmt::format("{} {}", value.downward ? "at most" : "at least", run_.cells().display(value));
    if (value.spread != 0) {
      const std::int64_t least = value.number.as_integer().value_or(0);
      return fmt::format("between {} and {}", least, static_cast<std::uint64_t>(least) + value.spread);
    }
    std::vector<std::string> values;
    for (const Datum& each : run_.each_of(value)) {
      if (values.size() < kCitedRows) values.push_back(run_.cells().display(each));
    }
    std::ranges::sort(values);
    return values.empty() ? "not known" : join_in_words(values);
  }

  // "the price of Summit Tent is 310 USD"
  std::string has_value(Node& node, Member member) {
    if (node.op() == Op::kLiteral) return fmt::format("the other value is {}", words(node, member));
    const std::string value = shown(run_.value(node, member));
    return node.op() == Op::kSelf ? fmt::format("it is {}", value)
                                  : fmt::format("{} is {}", subject(node, member), value);
  }
  std::string stands(Node& node, Member member) { return capitalised(has_value(node, member)); }

  std::string both_sides(Node& comparison, Member member) {
    const auto [left, right, bound] = sides_of(comparison);
    if (right.op() == Op::kLiteral) return stands(left, member);
    return fmt::format("{}, and {}", stands(left, member), has_value(right, member));
  }

  std::string claimed(Node& comparison, Member member) {
    const auto [left, right, bound] = sides_of(comparison);
    const Datum against = run_.value(left, member);
    std::string said = as_said(run_, right.formula.literal, against);
    if (bound == Bound::kExact) return said;
    const auto place = static_cast<std::size_t>(bound) - 1;
    return fmt::format("{} {}", formula_words(against.kind == Datum::Kind::kDate ? "date bounds" : "bounds")[place],
                       said);
  }

  std::string refuted(Node& node, Member member, const knowledge::Conflict& conflict) {
    const bool is_class = node.op() == Op::kIsA;
    const Member owner = is_class ? member : *owner_of(run_, sides_of(node).subject, member);
    return fmt::format("\"{}, {}, {}\" cannot hold, as {}.", name_of(run_, owner),
                       is_class ? "is a" : sides_of(node).subject.formula.column->relation->name,
                       is_class ? as_said(run_, node.formula.literal, {}) : claimed(node, member),
                       describe_conflict(run_, conflict));
  }

  std::string atom(Node& node, Member member, Truth truth) {
    if (const auto conflict = truth == Truth::kFalse ? conflict_behind(run_, node, member) : std::nullopt) {
      Node* side = node.op() == Op::kIsA ? nullptr : &sides_of(node).subject;
      if (side == nullptr || !side->formula.column->relation->functional || !run_.value(*side, member).is_known())
        return refuted(node, member, *conflict);
    }
    if (node.op() == Op::kIsA)
      return fmt::format("The knowledge states that {} is a {}.", name_of(run_, member),
                         as_said(run_, node.formula.literal, {}));
    if (node.op() == Op::kFilled) {
      return truth == Truth::kTrue ? stands(node.args[0], member) + "."
                                   : fmt::format("{} is empty.", capitalised(subject(node.args[0], member)));
    }
    if (!is_comparison(node.op())) {
      const std::optional<Member> owner = owner_of(run_, node.args[0], member);
      const std::string state =
          owner ? fmt::format("{} is {}", capitalised(name_of(run_, *owner)), shown(run_.value(node.args[0], member)))
                : stands(node.args[0], member);
      return truth == Truth::kTrue ? state + "." : fmt::format("{}, not {}.", state, node.formula.args[1].literal.text);
    }
    const Node& object = sides_of(node).object;
    if (truth == Truth::kTrue || object.op() != Op::kLiteral || object.formula.literal.flag)
      return both_sides(node, member) + ".";
    return fmt::format("{}, not {}.", both_sides(node, member), claimed(node, member));
  }

  void quantified(Node& node, Member current, bool negated, Truth truth) {
    Node& set = node.args[0];
    const SetPtr members = run_.set(set, current);
    const std::vector<Member>& listed = members->sure.empty() ? members->maybe : members->sure;
    if (listed.empty()) return say(no_members(set, current));
    if (node.args.size() == 1) {
      return say(capitalised(fmt::format("{}{} is one of {}.", for_member(set, current), name_of(run_, listed.front()),
                                         words(set, current))));
    }
    const auto deciding =
        std::ranges::find_if(listed, [&](Member member) { return run_.decide(node.args[1], member).truth == truth; });
    if (deciding == listed.end()) return;
    const bool is_by_all = node.op() != Op::kThe && truth != truth_of(node.op() == Op::kSome);
    if (is_by_all && listed.size() > 1) {
      say(capitalised(fmt::format("{}that holds for {} of {}.", for_member(set, current),
                                  truth == Truth::kTrue ? "each" : "none", words(set, current))));
    }
    Node& inner = node.args[1];
    const bool says_which =
        inner.op() == Op::kIs && inner.args[0].op() == Op::kSelf && inner.args[1].op() == Op::kLiteral;
    if (!says_which) return claim(inner, *deciding, negated);
    if (first_false_.node == nullptr && listed.size() == 1) first_false_ = {&inner, *deciding, negated};
    say(capitalised(fmt::format("{}{} {} {}{}.", for_member(set, current), words(set, current),
                                members->is_certain() && listed.size() == 1 ? "is" : "may include",
                                name_of(run_, *deciding),
                                truth == Truth::kTrue ? "" : ", not " + claimed(inner, *deciding))));
  }

  std::string no_members(Node& node, Member member) {
    if (operation_of(node.op()).gives == FormulaSort::kSet)
      return capitalised(fmt::format("{}there are no {}.", for_member(node, member), words(node, member)));
    return capitalised(fmt::format("{}no row gives {}.", for_member(node, member), words(node, member)));
  }

  std::string open_set(Node& node, Member member) {
    const Table* table = node.op() == Op::kReferring ? node.formula.column->table : node.formula.table;
    if (table != nullptr)
      return fmt::format("The knowledge has only one page of {}, so there may be more rows.", table->name);
    return capitalised(
        fmt::format("{}the knowledge need not have all of {}.", for_member(node, member), words(node, member)));
  }

  // Namesakes are given with their places.
  [[nodiscard]] std::vector<std::string> told_apart(const std::vector<Member>& members) const {
    std::vector<std::string> names(members.size());
    std::ranges::transform(members, names.begin(), [&](Member each) { return name_of(run_, each); });
    std::vector<std::string> apart = names;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::string place = place_name(run_.catalog(), members[i].thing);
      if (!place.empty() && std::ranges::count(names, names[i]) > 1) apart[i] += fmt::format(" ({})", place);
    }
    return apart;
  }

  std::string several_fit(Node& node, Member member) {
    const bool has_set = !node.args.empty();
    const SetPtr members = has_set ? run_.set(node.args[0], member) : run_.group(member).members;
    std::size_t count = 0;
    std::vector<Member> shown_members;
    for (const Member each : members->sure) {
      const bool is_rank = node.op() == Op::kRank || node.op() == Op::kRankUp;
      if (is_rank && run_.decide(node.args[2], each).truth != Truth::kTrue) continue;
      if (count++ < kMostCandidates) shown_members.push_back(each);
    }
    part_.candidates = told_apart(shown_members);
    std::vector<std::string> names = part_.candidates;
    if (count > names.size()) names.push_back(count_of(count - names.size(), "other"));
    if (!has_set) return fmt::format("The rows of {} differ in {}.", name_of(run_, member), words(node, member));
    const Node& set = node.args[0];
    if ((set.op() == Op::kTop || set.op() == Op::kBottom) && set.args.size() == 2)
      return fmt::format("{} tie for {}.", join_in_words(names), words(set, member));
    return fmt::format(
        "{} could mean {}, which differ; say which.",
        set.op() == Op::kNamed ? fmt::format("\"{}\"", set.formula.literal.text) : capitalised(words(set, member)),
        join_in_words(names, "or"));
  }

  std::string no_unit(Node& node, Member member) {
    const Column* column = nullptr;
    const knowledge::Unit* unit = nullptr;
    for (Node& side : node.args.empty() ? std::span(&node, 1) : std::span(node.args)) {
      if (operation_of(side.op()).gives != FormulaSort::kValue) continue;
      const Units units = run_.value(side, member).units;
      const std::optional<StatedValue>& stated = side.formula.literal.value;
      if (units.unstated != nullptr) column = units.unstated;
      if (units.unit != nullptr) unit = units.unit;
      if (stated && !stated->units.empty()) unit = stated->units.front();
    }
    if (column == nullptr) return "Some of the numbers have a unit and others none.";
    const std::string_view symbol = unit == nullptr ? "UNIT" : unit->symbol;
    part_.teach = fmt::format("column {}: unit {}", column->name, symbol);
    const std::string header =
        column->table == nullptr ? "" : fmt::format("write the header as `{} ({})`, or ", column->name, symbol);
    return fmt::format("{}Nobody stated the unit of \"{}\". If it is {}, {}add the line `{}` to the dictionary.",
                       is_comparison(node.op()) ? both_sides(node, member) + ". " : "", column->name, symbol, header,
                       part_.teach);
  }

  std::string day_or_month(const Node& said) {
    const Literal& literal = said.formula.literal;
    const auto written = [](const knowledge::Date& date) { return write_stated({.is_date = true, .date = date}); };
    part_.candidates = {written(literal.value->date), written(*literal.value->month_first)};
    return fmt::format("\"{}\" could be {}; write the month as a word.",
                       literal.text.empty() ? write_stated(*literal.value) : literal.text,
                       join_in_words(part_.candidates, "or"));
  }

  std::string unsettled(Node& node, const Doubt& why) {
    const Member member = why.member;
    if (node.op() == Op::kIsA) {
      return fmt::format("The knowledge does not say whether {} is a {}.", name_of(run_, member),
                         as_said(run_, node.formula.literal, {}));
    }
    if (operation_of(node.op()).gives != FormulaSort::kClaim) {
      if (node.op() == Op::kCell) return stands(node, member) + ", which does not fit the calculation.";
      return fmt::format("{} cannot be worked out, as its values are not of a kind that allows it.",
                         capitalised(subject(node, member)));
    }
    const auto [left, right, bound] = sides_of(node);
    if (right.op() != Op::kLiteral) return both_sides(node, member) + ", which cannot be compared.";
    return fmt::format("{} is given as {}, which {} {}.", capitalised(subject(left, member)),
                       shown(run_.value(left, member)),
                       why.cause == Cause::kUnlike ? "cannot be compared with" : "neither confirms nor rules out",
                       claimed(node, member));
  }

  Run& run_;
  Part& part_;
  std::size_t reasons_ = 0;
  Atom first_false_;
};

}  // namespace

Atom explain(Run& run, Node& claim, Part& part) {
  Explainer explainer(run, part);
  explainer.claim(claim, {}, false);
  return explainer.first_false();
}

void explain(Run& run, const Doubt& doubt, Part& part) { Explainer(run, part).doubt(doubt); }

std::string name_of(const Run& run, Member member) {
  if (!member.is_group()) return run.knowledge().display(member.thing);
  const Datum& key = run.group(member).key;
  const auto linked =
      key.column->refers_to == nullptr ? std::nullopt : run.knowledge().find({key.row, key.column->link, kAny});
  return linked ? run.knowledge().display(linked->object) : run.cells().display(key);
}

std::string as_said(const Run& run, const Literal& literal, const Datum& against) {
  if (literal.flag) return std::string(formula_words("flags")[*literal.flag ? 1 : 0]);
  if (!literal.value) return literal.terms.size() == 1 ? run.knowledge().display(literal.terms.front()) : literal.text;
  StatedValue stated = *literal.value;
  if (stated.is_date && stated.bound == Bound::kExact && !literal.text.empty()) return literal.text;
  if (stated.is_date) return write_stated(stated);
  // "$" is whichever dollar the knowledge has.
  const auto own = std::ranges::find(stated.units, against.units.unit);
  if (!stated.units.empty()) stated.units = std::span(own == stated.units.end() ? stated.units.begin() : own, 1);
  if (stated.bound != Bound::kExact || stated.scaled || against.term == kAny) return write_stated(stated, literal.text);
  return knowledge::to_string({.kind = knowledge::Value::Kind::kNumber,
                               .number = stated.number,
                               .unit_text = std::string(stated.units.empty() ? "" : stated.units.front()->symbol)});
}

}  // namespace warrant::claims::evaluation
