#include <algorithm>
#include <array>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "lang/ail/library/library.h"
#include "lang/ail/types/checker.h"

namespace warrant::lang::ail {
namespace {

constexpr std::size_t kLocalsShownAtHole = 12;

bool is_whole_number(const Type& type) { return type.is(Primitive::kInt) || (type.classes & kLiteral) != 0; }

bool is_wrapper(const Type& type) {
  return type.kind == Type::Kind::kData && (type.data->name == "Option" || type.data->name == "Result");
}

std::string advice_for_mismatch(const Type& expected, const Type& actual) {
  if (expected.is(Primitive::kFloat) && is_whole_number(actual)) return "convert it with intToFloat from std/math";
  if (is_whole_number(expected) && actual.is(Primitive::kFloat)) {
    return "int and float never mix: use floatToInt here, or intToFloat on the other side (both in std/math)";
  }
  if (actual.kind == Type::Kind::kFunction && expected.kind == Type::Kind::kFunction) {
    return "match the parameters: `\\a b. ...` takes two at once, and `\\a. \\b. ...` one at a time";
  }
  if (actual.kind == Type::Kind::kFunction) return "call the function; one without parameters is called as f()";
  if (is_wrapper(actual) && !is_wrapper(expected)) return "take the value out with `match`, `?` or getOrElse";
  if (is_wrapper(expected) && !is_wrapper(actual))
    return expected.data->name == "Option" ? "wrap it in Some(...)" : "wrap it in Ok(...)";
  if (expected.is(Primitive::kString)) return "turn it into text with show(...) or \"${...}\"";
  if (expected.is_unit()) return "end the block with `()`, or change the declared result type";
  if (expected.kind == Type::Kind::kRigid || actual.kind == Type::Kind::kRigid) {
    return "the caller chooses what a type variable is; if only one type will do, write that type in the signature";
  }
  return "change the value, or the type that is declared for it";
}

// What other languages, or other libraries, call something.
std::string_view advice_for_unknown(std::string_view name) {
  constexpr auto kAdvice = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"_", "`_` stands for a value only as an argument in a pipe stage: xs |> map(f, _)"},
      {"result", "`result` names the returned value only in `ensures`"},
      {"return", "there is no `return`: the last expression of a block is its value"},
      {"null", "use None, of type Option"},
      {"True", "write `true`"},
      {"False", "write `false`"},
      {"len", "use length from std/list or std/string"},
      {"max", "use maxInt or maxFloat from std/math"},
      {"min", "use minInt or minFloat from std/math"},
      {"abs", "use absInt or absFloat from std/math"},
      {"str", "the type is `string`, and show(x) gives one"},
      {"char", "a character is a `string` of length one"},
      {"void", "write `()`"},
      {"double", "the type is `float`"},
  });
  const auto* found = std::ranges::find(kAdvice, name, &std::pair<std::string_view, std::string_view>::first);
  return found == kAdvice.end() ? "" : found->second;
}

}  // namespace

bool Checker::expect(Type* expected, Type* actual, Span span) {
  const std::optional<Mismatch> mismatch = solver_.unify(expected, actual, span);
  if (mismatch) report(*mismatch, expected, actual, span);
  return !mismatch;
}

void Checker::require(Type* type, Classes classes, Span span) {
  if (const std::optional<Mismatch> mismatch = solver_.constrain(type, classes)) report(*mismatch, type, type, span);
}

void Checker::report(const Mismatch& mismatch, Type* expected, Type* actual, Span span) {
  TypePrinter print;
  const std::string wanted = print(expected);
  const std::string both = fmt::format("expected {}, found {}", wanted, print(actual));
  switch (mismatch.kind) {
    case Mismatch::Kind::kClass:
      return report_class(mismatch, span);
    case Mismatch::Kind::kInfinite:
      return problems_.error("TC_OCCURS_001", span, both + ": a type cannot contain itself",
                             "look for an item used as its own list, or a function applied to itself");
    case Mismatch::Kind::kMissingField:
      return problems_.error("TC_REC_001", span, fmt::format("the field `{}` is missing: {}", mismatch.label, both),
                             "add the field, or correct its name");
    case Mismatch::Kind::kExtraField:
      return problems_.error("TC_REC_004", span,
                             fmt::format("the field `{}` is not expected: {}", mismatch.label, both),
                             "remove it, or open the record type with `...`");
    case Mismatch::Kind::kDifferent:
      break;
  }
  const Type& left = *resolve(mismatch.expected != nullptr ? mismatch.expected : expected);
  const Type& right = *resolve(mismatch.actual != nullptr ? mismatch.actual : actual);
  if (left.is(Primitive::kNone) && right.is(Primitive::kNone) && left.data->name == right.data->name) {
    return problems_.error("TC_NOMINAL_001", span,
                           fmt::format("expected the {} of {}, found that of {}", left.data->name,
                                       left.data->module->name, right.data->module->name),
                           "these are two types with one name: use one of them, or convert with `match`");
  }
  problems_.error("TC_TYPE_001", span, both, advice_for_mismatch(left, right));
}

void Checker::report_class(const Mismatch& mismatch, Span span) {
  const Type& type = *resolve(mismatch.actual);
  std::string lacks = "arithmetic";
  std::string fix = type.is(Primitive::kString) ? R"(join strings with "${a}${b}")" : "only int and float are numbers";
  if ((mismatch.wanted & kAppend) != 0) {
    lacks = "`++`";
    fix = "`++` joins two lists or two strings; put other values into a string with \"${...}\"";
  } else if (mismatch.wanted == kOrd) {
    lacks = "order";
    fix = "only int, float and string are ordered; compare the parts";
  } else if (mismatch.wanted == kEq) {
    lacks = "equality";
    fix = type.kind == Type::Kind::kData
              ? fmt::format("add `deriving (Eq)` to type {}, or use `match`", type.data->name)
              : "functions cannot be compared";
  }
  problems_.error("TC_CLASS_001", span, fmt::format("{} has no {}", TypePrinter()(mismatch.actual), lacks),
                  std::move(fix));
}

void Checker::report_arity(const Expr& call, Type* callee) {
  const Expr& named = *call.parts[0];
  const std::string name = named.kind == Expr::Kind::kName ? "`" + named.name.text + "`" : "this";
  const std::string type = TypePrinter()(callee);
  if (callee->kind != Type::Kind::kFunction) {
    return problems_.error("TC_CALL_001", named.span, fmt::format("{} is {}, not a function", name, type),
                           "remove the parentheses, or put what follows on a line of its own");
  }
  const std::size_t given = call.parts.size() - 1;
  const std::size_t wanted = callee->parameters().size();
  std::string fix = fmt::format("its type is {}", type);
  if (given < wanted) fix += "; to supply some arguments later, write a lambda";
  if (given > wanted && resolve(callee->parts.back())->kind == Type::Kind::kFunction) fix += ", so call it as f(a)(b)";
  problems_.error("TC_ARITY_001", call.span,
                  fmt::format("{} takes {}, not {}", name, count_of(wanted, "argument"), given), std::move(fix));
}

void Checker::report_effects(const Inclusion& inclusion, EffectSet missing) {
  std::string effects = describe_effects(missing);
  if (effects.empty()) effects = "the effects of a callback";
  const std::string allowed = describe_effects(inclusion.into->all());
  const std::string wider = describe_effects(inclusion.into->all() | missing);
  const Span span = inclusion.span == Span{} ? current_ : inclusion.span;
  const auto owner = row_owners_.find(inclusion.into);
  if (owner == row_owners_.end()) {
    return problems_.error(
        "EFF005", span,
        fmt::format("this function needs {}, but the type it is given allows only {{{}}}", effects, allowed),
        wider == allowed ? "give both function types the same row"
                         : fmt::format("write `! {{{}}}` on that function type", wider));
  }
  const bool has_row = owner->second.starts_with("function") || owner->second.ends_with("lambda");
  problems_.error("EFF001", span,
                  fmt::format("missing effects: {} is used here, but {} {}", effects, owner->second,
                              has_row ? "does not declare it" : "must be pure"),
                  has_row ? fmt::format("write `! {{{}}}` after its result type", wider)
                          : "move this into a function that declares it");
}

void Checker::report_hole(const Expr& hole, std::span<const Pattern* const> locals) {
  TypePrinter print;
  const std::string message = fmt::format("this hole needs a value of type {}", print(hole.type));
  std::vector<std::string> visible;
  for (const Pattern* local : locals.last(std::min(locals.size(), kLocalsShownAtHole))) {
    visible.push_back(fmt::format("{}: {}", local->name.text, print(local->type)));
  }
  problems_.error("TC_HOLE", hole.span, message, visible.empty() ? "fill it in" : "in scope: " + join(visible, ", "));
}

void Checker::report_unknown(std::string_view what, const Name& name, const std::vector<std::string>& candidates) {
  if (module_.incomplete || problems_.full()) return;
  std::vector<std::string> imports;
  for (const std::string& module : modules_exporting(name.text))
    imports.push_back(fmt::format("`import {} ({})`", module, name.text));
  const std::vector<std::string> near = near_names(name.text, candidates, 1);
  std::string fix(advice_for_unknown(name.text));
  if (!imports.empty() && name.qualifier.empty()) {
    fix = "add " + join_in_words(imports, "or");
  } else if (fix.empty()) {
    fix = near.empty() ? "define it, or import it" : fmt::format("did you mean `{}`?", near[0]);
  }
  std::string code = what == "type" ? "TC_NAME_002" : "TC_NAME_001";
  if (what == "constructor") code = "TC_MATCH_001";
  problems_.error(
      std::move(code), name.span,
      fmt::format("unknown {} `{}{}{}`", what, name.qualifier, name.qualifier.empty() ? "" : ".", name.text),
      std::move(fix));
}

}  // namespace warrant::lang::ail
