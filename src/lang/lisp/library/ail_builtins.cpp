// Calls of pure .ail functions. They run on a machine of their own, and values cross as JSON.
#include "lang/ail/ail.h"
#include "lang/lisp/json.h"
#include "lang/lisp/library/library.h"

namespace warrant::lang::lisp {
namespace {

template <typename T>
T or_throw(Runtime& rt, Result<T> result) {
  if (!result) rt.throw_new("RuntimeException", "{}", result.error().message);
  return *std::move(result);
}

ail::Program load_ail_program(Runtime& rt, Value path) {
  const ail::Loader loader = [&](const std::string& file) -> Result<std::string> {
    const Json text = WARRANT_TRY(rt.perform("ail/read", JsonObject{{"path", file}}));
    return std::string(text.as_string());
  };
  return or_throw(rt, ail::Program::load(std::string(text_of(rt, path)), loader, {.relax_modules = true}));
}

Value keywordized(Runtime& rt, const Json& json) {
  return from_json(rt, json, Value::builtin(core_builtin("keyword")));
}

Value call_ail(Runtime& rt, Args a) {
  const std::string name(is(a[1], Type::kKeyword) || is(a[1], Type::kSymbol) ? full_name(a[1]) : text_of(rt, a[1]));
  std::vector<Json> arguments;
  for (const Value argument : a.subspan(2)) arguments.push_back(json_of(rt, argument));
  const machine::Limits& own = rt.limits();
  const ail::RunLimits limits{.steps = own.steps, .depth = own.depth, .memory_bytes = own.memory / 2, .time = own.time};
  Result<Json> result = load_ail_program(rt, a[0]).call(name, arguments, limits);
  // That may have used up this evaluation's time.
  rt.meter().pause();
  rt.poll();
  return keywordized(rt, or_throw(rt, std::move(result)));
}

constexpr std::array kAilBuiltins{
    native("ail/call", "[path name & args]",
           "Calls a pure function of an .ail file, checking its contracts. Maps stand for records, vectors for lists "
           "and tuples, and nil for None.",
           [](Runtime& rt, Args a) { return call_ail(rt, a); }),
    native("ail/exports", "[path]",
           "What an .ail file exports: a map of its :module and its :symbols, each with a :name and a :type.",
           [](Runtime& rt, Args a) {
             return keywordized(rt, or_throw(rt, load_ail_program(rt, a[0]).interface()).json());
           }),
};

}  // namespace

BuiltinTable ail_builtins() { return kAilBuiltins; }

}  // namespace warrant::lang::lisp
