#include "lang/ail/proof/hazards.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace warrant::lang::ail {

bool is_partial_builtin(const Global& global) {
  constexpr auto kPartial = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"std/prelude", "unreachable"},
      {"std/internal/runtime", "fail"},
      {"std/array", "make"},
      {"std/array", "get"},
      {"std/array", "set"},
      {"std/string", "charAt"},
      {"std/string", "charCode"},
      {"std/string", "formatFloat"},
      {"std/bytes", "fromInts"},
      {"std/math", "sqrt"},
      {"std/math", "log"},
      {"std/math", "log10"},
      {"std/math", "log2"},
      {"std/xml", "_scan"},  // It calls a function that may fail.
      {"std/regex", "isMatch"},
      {"std/regex", "_matches"},
      {"std/regex", "replaceAll"},
  });
  return std::ranges::any_of(kPartial,
                             [&](const auto& entry) { return global.is_standard(entry.first, entry.second); });
}

Reach::Reach(const Expr& code) {
  add(code);
  follow_names();
}

Reach::Reach(const Definition& function) {
  add(function);
  follow_names();
}

void Reach::add(const Definition& definition) {
  add(definition.function != nullptr ? *definition.function->body : *definition.statement.value);
  for (const Expr* condition : definition.preconditions) add(*condition);
  for (const Expr* condition : definition.postconditions) add(*condition);
}

void Reach::add(const Expr& expr) {
  if (expr.global != nullptr && seen_.insert(expr.global).second) globals_.push_back(expr.global);
  if (expr.kind == Expr::Kind::kBinary && (expr.op == Operator::kDivide || expr.op == Operator::kRemainder)) {
    const Expr& divisor = *expr.parts[1];
    may_fail_ = may_fail_ || divisor.kind > Expr::Kind::kFloat || (divisor.integer == 0 && divisor.real == 0);
  }
  for_each_child(expr, [this](const Expr& child) { add(child); });
}

void Reach::follow_names() {
  // The list grows meanwhile.
  for (std::size_t next = 0; next < globals_.size(); ++next) {
    const Global& global = *globals_[next];
    may_fail_ = may_fail_ || is_partial_builtin(global) || !global.definition->preconditions.empty();
    add(*global.definition);
  }
}

}  // namespace warrant::lang::ail
