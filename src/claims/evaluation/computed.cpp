// What a formula comes to, together with a claim that says so.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "claims/evaluation/amounts.h"
#include "claims/evaluation/details.h"
#include "claims/evaluation/judge.h"
#include "claims/evaluation/run.h"
#include "claims/formula/formula_json.h"
#include "claims/formula/value_text.h"

namespace warrant::claims {
namespace evaluation {
namespace {

constexpr std::size_t kMostShown = 50;  // Members of a set, or values of a cell.
constexpr int kFinerPlaces = 6;

struct Answer {
  Json value;
  std::string unit;
  std::vector<Formula> claims;  // The first that holds is given.
  std::vector<std::string> notes;
};

// The likeliest first: a rounding can mislead, as 100.00% does.
std::vector<Literal> literals_for(const Run& run, const Datum& value) {
  const auto spelled = [&](const StatedValue& stated) {
    return literal_from_text(run.catalog(), write_stated(stated));
  };
  if (value.kind == Datum::Kind::kFlag) return {{.flag = value.flag}};
  if (value.kind == Datum::Kind::kText) {
    if (value.term == kAny) return {};
    return {{.text = run.cells().display(value), .terms = {value.term}}};
  }
  if (value.kind == Datum::Kind::kDate) {
    const bool has_zone = value.date.zone != knowledge::Date::kNoZone && value.date.second >= 0;
    return {spelled({.is_date = true,
                     .date = value.date,
                     .weekday = value.weekday,
                     .zone = has_zone ? std::optional(value.date.zone) : std::nullopt,
                     .days_later = value.days_later})};
  }
  StatedValue stated{.number = for_people(value), .could_be_year = value.term != kAny && value.units.unit == nullptr};
  if (value.units.unit != nullptr) stated.units = knowledge::units_named(value.units.unit->symbol).first(1);
  StatedValue finer = stated;
  finer.number = value.number.rounded(stated.number.exponent - kFinerPlaces);
  StatedValue about = stated;
  about.bound = Bound::kAbout;
  return {spelled(stated), spelled(finer), spelled(about)};
}

Json json_of(const Run& run, const Datum& value) {
  if (value.kind == Datum::Kind::kFlag) return value.flag;
  if (value.kind != Datum::Kind::kNumber) return Json(run.cells().display(value));
  const std::optional<std::int64_t> whole = value.number.as_integer();
  return whole ? Json(*whole) : Json(for_people(value).to_double());
}

Answer answer_with_value(Run& run, const Formula& asked, const Datum& value) {
  Answer answer;
  if (value.kind == Datum::Kind::kSeveral) {
    JsonArray values;
    Formula all{.op = Op::kAnd};
    for (const Datum& each : run.each_of(value)) {
      if (values.size() == kMostShown) break;
      values.push_back(json_of(run, each));
      all.args.push_back(formula(Op::kIs, asked, literal_of(literals_for(run, each).at(0))));
    }
    if (values.size() == kMostShown) answer.notes.push_back(fmt::format("at most {} values are given", kMostShown));
    answer.value = std::move(values);
    answer.claims.push_back(std::move(all));
    return answer;
  }
  const Op comparison = value.spread == 0 ? Op::kIs : value.downward ? Op::kAtMost : Op::kAtLeast;
  for (Literal& literal : literals_for(run, value))
    answer.claims.push_back(formula(comparison, asked, literal_of(std::move(literal))));
  if (value.spread == 0) answer.value = json_of(run, value);
  if (value.kind == Datum::Kind::kNumber && value.units.unit != nullptr) {
    const std::string one = run.cells().display({.kind = value.kind, .relative = value.relative, .units = value.units});
    answer.unit = trim(std::string_view(one).substr(1));
  }
  return answer;
}

Answer answer_with_members(Run& run, const Formula& asked, const Set& members) {
  Answer answer;
  JsonArray names;
  for (const Member member : std::span(members.sure).first(std::min(members.sure.size(), kMostShown)))
    names.emplace_back(name_of(run, member));
  if (names.size() < members.sure.size())
    answer.notes.push_back(fmt::format("the first {} of {} are given", names.size(), members.sure.size()));
  if (members.is_certain() || !names.empty()) answer.value = std::move(names);
  if (members.sure.size() == 1 && members.is_certain()) {
    const Member only = members.sure.front();
    const Datum self = only.is_group() ? run.group(only).key : run.cells().read(nullptr, only.thing, only.thing);
    answer.claims.push_back(
        formula(Op::kThe, asked, formula(Op::kIs, formula(Op::kSelf), literal_of(literals_for(run, self).at(0)))));
  }
  answer.claims.push_back(formula(members.is_certain() ? Op::kIs : Op::kAtLeast, formula(Op::kCount, asked),
                                  literal_of(literal_from_text(run.catalog(), std::to_string(members.sure.size())))));
  return answer;
}

}  // namespace
}  // namespace evaluation

Result<Computed> Evaluator::compute(const Formula& asked, Circumstances& circumstances) const {
  const FormulaSort sort = operation_of(asked.op).gives;
  if (!is_well_formed(asked, sort)) return fail("the formula lacks an argument, or has one of the wrong sort");
  if (any_within(asked, [](const Formula& each) { return each.column != nullptr && each.column->is_private; }))
    return fail("the knowledge has no such column");
  evaluation::Node root(asked);
  evaluation::Run run(*catalog_, *columns_, circumstances);
  evaluation::Answer answer;
  evaluation::Doubt doubt;
  if (sort == FormulaSort::kSet) {
    const evaluation::SetPtr members = run.set(root, {});
    answer = evaluation::answer_with_members(run, asked, *members);
    doubt = members->doubt;
  } else if (sort == FormulaSort::kValue) {
    const evaluation::Datum value = run.value(root, {});
    if (value.is_known()) answer = evaluation::answer_with_value(run, asked, value);
    if (value.kind != evaluation::Datum::Kind::kSeveral) doubt = value.doubt;
  } else if (const evaluation::Decision decision = run.decide(root, {}); evaluation::is_decided(decision.truth)) {
    answer.value = decision.truth == Truth::kTrue;
    answer.claims.push_back(decision.truth == Truth::kTrue ? asked : formula(Op::kNot, asked));
  } else {
    doubt = decision.doubt;
  }
  WARRANT_TRY(kFormulaSteps.check(circumstances.steps));

  Computed computed{std::move(answer.value), std::move(answer.unit)};
  for (const Formula& claim : answer.claims) {
    Part part = WARRANT_TRY(judge(claim, circumstances)).part;
    if (part.status != PartStatus::kGrounded) continue;
    computed.part = std::move(part);
    break;
  }
  computed.part.notes.insert(computed.part.notes.end(), answer.notes.begin(), answer.notes.end());
  if (doubt || computed.value.is_null()) evaluation::explain(run, doubt, computed.part);
  WARRANT_TRY(kFormulaSteps.check(circumstances.steps));
  return computed;
}

}  // namespace warrant::claims
