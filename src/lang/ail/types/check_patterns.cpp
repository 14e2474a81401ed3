#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "lang/ail/types/checker.h"
#include "lang/ail/types/coverage.h"

namespace warrant::lang::ail {
namespace {

// Coverage means nothing for a pattern whose constructor is unknown.
bool is_resolved(const Pattern* pattern) {
  return (pattern->kind != Pattern::Kind::kConstructor || pattern->constructor != nullptr) &&
         std::ranges::all_of(pattern->parts, is_resolved);
}

}  // namespace

void Checker::check_match(Expr& expr, Type* expected) {
  Type* subject = infer(*expr.parts[0]);
  bool well_formed = true;
  for (Arm& arm : expr.arms) {
    const std::size_t outer = locals_.size();
    const std::size_t reports = problems_.report_count();
    check_pattern(*arm.pattern, subject);
    well_formed = well_formed && problems_.report_count() == reports && is_resolved(arm.pattern);
    bind_variables(*arm.pattern, outer);
    if (arm.guard != nullptr) check(*arm.guard, solver_.primitive(Primitive::kBool));
    check(*arm.body, expected);
    leave_scope(outer);
  }
  if (!well_formed) return;
  const Span head{expr.span.begin, expr.parts[0]->span.end};
  const Coverage coverage = find_coverage(expr.arms, problems_, head);
  if (!coverage.missing.empty()) {
    const bool guarded = std::ranges::any_of(expr.arms, [](const Arm& arm) { return arm.guard != nullptr; });
    problems_.error("TC_MATCH_002", head,
                    fmt::format("non-exhaustive match on {}: no arm matches {}", TypePrinter()(subject),
                                join_in_words(coverage.missing, "or")),
                    fmt::format("add an arm `{} => ...`{}", coverage.missing[0],
                                guarded ? "; an arm with a guard covers nothing" : ""));
  }
  for (const std::size_t index : coverage.unreachable) {
    problems_.warning("TC_MATCH_003", expr.arms[index].pattern->span, "earlier arms match all that this one does",
                      "remove it, or move it up");
  }
}

void Checker::check_irrefutable(Pattern& pattern, Type* subject) {
  const std::size_t reports = problems_.report_count();
  check_pattern(pattern, subject);
  if (pattern.kind == Pattern::Kind::kBind || problems_.report_count() != reports || !is_resolved(&pattern)) return;
  const Arm only{.pattern = &pattern};
  const Coverage coverage = find_coverage({&only, 1}, problems_, pattern.span);
  if (coverage.missing.empty()) return;
  problems_.error("TC_MATCH_004", pattern.span, fmt::format("this pattern does not match {}", coverage.missing[0]),
                  "use `match`, with an arm for each case");
}

void Checker::check_pattern(Pattern& pattern, Type* subject) {
  pattern.type = subject;
  if (pattern.kind == Pattern::Kind::kAny || pattern.kind == Pattern::Kind::kBind) return;
  if (pattern.kind == Pattern::Kind::kLiteral) return check(*pattern.literal, subject);
  if (pattern.kind == Pattern::Kind::kConstructor) return check_constructor_pattern(pattern, subject);
  std::vector<Type*> parts(pattern.parts.size());
  Type* shape = nullptr;
  if (pattern.kind == Pattern::Kind::kList) {
    shape = solver_.container(Primitive::kList, solver_.variable());
    std::ranges::fill(parts, shape->parts[0]);
    if (pattern.open) parts.back() = shape;
  } else {
    std::ranges::generate(parts, [this] { return solver_.variable(); });
  }
  if (pattern.kind == Pattern::Kind::kTuple) shape = solver_.tuple(parts);
  if (pattern.kind == Pattern::Kind::kRecord) {
    labels_are_distinct(pattern.labels);
    std::map<std::string_view, Type*> fields;
    for (std::size_t i = 0; i < parts.size(); ++i) fields.emplace(pattern.labels[i].text, parts[i]);
    shape = solver_.record(fields, pattern.open ? solver_.variable() : nullptr);
  }
  if (const std::optional<Mismatch> mismatch = solver_.unify(shape, subject, pattern.span)) {
    if (mismatch->kind == Mismatch::Kind::kExtraField) {
      problems_.error("TC_REC_004", pattern.span,
                      fmt::format("this pattern leaves out the field `{}`", mismatch->label),
                      "name every field, or end the pattern with `...`");
    } else if (mismatch->kind == Mismatch::Kind::kMissingField) {
      report(*mismatch, shape, subject, pattern.span);
    } else {
      report(*mismatch, subject, shape, pattern.span);
    }
  }
  for (std::size_t i = 0; i < parts.size(); ++i) check_pattern(*pattern.parts[i], parts[i]);
}

void Checker::check_constructor_pattern(Pattern& pattern, Type* subject) {
  pattern.constructor = look_up(module_, &Scope::constructors, pattern.name);
  std::vector<Type*> fields;
  if (pattern.constructor == nullptr) {
    report_unknown("constructor", pattern.name, candidates(&Scope::constructors, pattern.name));
  } else {
    Type* type = type_of_constructor(*pattern.constructor);
    if (type->kind == Type::Kind::kFunction) {
      fields.assign(type->parts.begin(), type->parts.end() - 1);
      type = type->parts.back();
    }
    expect(subject, type, pattern.span);
    if (fields.size() != pattern.parts.size()) {
      const std::string blanks = join(std::vector<std::string>(fields.size(), "_"), ", ");
      problems_.error(
          "TC_MATCH_006", pattern.span,
          fmt::format("`{}` has {}, not {}", pattern.name.text, count_of(fields.size(), "field"), pattern.parts.size()),
          fmt::format("write {}{}", pattern.name.text, fields.empty() ? "" : "(" + blanks + ")"));
    }
  }
  for (std::size_t i = 0; i < pattern.parts.size(); ++i) {
    check_pattern(*pattern.parts[i], i < fields.size() ? fields[i] : solver_.variable());
  }
}

void Checker::bind_parameters(Function& function, const Type& type) {
  const std::size_t first = locals_.size();
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    check_irrefutable(*function.parameters[i].pattern, type.parts[i]);
    bind_variables(*function.parameters[i].pattern, first);
  }
}

// The variables from `first_sibling` on belong to the same pattern or parameter list.
void Checker::bind_variables(const Pattern& pattern, std::size_t first_sibling) {
  for (const Pattern* part : pattern.parts) bind_variables(*part, first_sibling);
  if (pattern.kind != Pattern::Kind::kBind) return;
  std::vector<std::size_t>& places = local_places_[pattern.name.text];
  if (!places.empty() && places.back() >= first_sibling) {
    problems_.error("TC_MATCH_005", pattern.span, fmt::format("`{}` is bound twice", pattern.name.text),
                    "use two names; to compare them, add a guard");
  }
  places.push_back(locals_.size());
  locals_.push_back(&pattern);
}

void Checker::leave_scope(std::size_t size) {
  for (; locals_.size() > size; locals_.pop_back()) {
    const auto places = local_places_.find(locals_.back()->name.text);
    places->second.pop_back();
    if (places->second.empty()) local_places_.erase(places);
  }
}

}  // namespace warrant::lang::ail
