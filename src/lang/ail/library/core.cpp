// The prelude, and what generated code calls.
#include <array>
#include <charconv>
#include <optional>
#include <string>

#include "lang/ail/library/library.h"
#include "lang/ail/runtime/runtime.h"
#include "lang/ail/runtime/show.h"

namespace warrant::lang::ail {
namespace {

Value show_value(Machine& m, Args a) {
  if (a[0].is(Kind::kString)) return a[0];
  if (!a[0].is_int()) return make_string(m, show(m, a[0]));
  std::array<char, 24> digits{};
  return m.heap().string({digits.data(), std::to_chars(digits.begin(), digits.end(), a[0].as_int()).ptr});
}

Value raise_error(Machine& m, Args a) { fault(m, std::string(a[1].text()), std::string(a[0].text())); }

constexpr std::array kCoreBuiltins = {
    builtin("std/prelude", "show", "(value: a) -> string",
            "The text of any value. A string is unchanged, but quoted inside another value.", show_value),
    builtin("std/prelude", "unreachable", "(why: string) -> a",
            "Fits any type, and stops the program if it is reached.",
            [](Machine& m, Args a) -> Value {
              fault(m, "unreachable code was reached: " + std::string(a[0].text()), "RT010");
            }),
    builtin("std/internal/runtime", "fail", "(code: string, message: string) -> a", "Stops the program.", raise_error),
    builtin("std/internal/runtime", "same", "(x: a, y: a) -> bool", "Equality, also for types that do not derive it.",
            [](Machine& m, Args a) { return Value::boolean(Runtime::of(m).equal(m, a[0], a[1])); }),
    builtin("std/internal/runtime", "_openBudget", "(effect: string, limit: int) -> ()", "A negative limit is none.",
            [](Machine& m, Args a) {
              Runtime::of(m).open_budget(a[0].text(), a[1].as_int() < 0 ? std::nullopt : std::optional(a[1].as_int()));
              return Value();
            }),
    builtin("std/internal/runtime", "_closeBudget", "(effect: string, minimum: int) -> ()",
            "Ends the innermost budget.",
            [](Machine& m, Args a) {
              Runtime::of(m).close_budget(a[0].text(), a[1].as_int());
              return Value();
            }),
};

}  // namespace

std::span<const machine::Builtin> core_builtins() { return kCoreBuiltins; }

}  // namespace warrant::lang::ail
