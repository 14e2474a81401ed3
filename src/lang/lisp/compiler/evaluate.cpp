#include "lang/lisp/compiler/evaluate.h"

#include <algorithm>

#include "lang/lisp/compiler/compiler.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/reader.h"

namespace warrant::lang::lisp {
namespace {

std::string_view head_name(Runtime& rt, Value form) {
  const Value head = is_seq(form) ? first(rt, form) : Value();
  return is(head, Type::kSymbol) ? short_name(head) : "";
}

bool has_call(Runtime& rt, Value form) {
  rt.check_native_stack();
  if (is_seq(form) || !is_collection(form)) return is_seq(form);
  for (const Value item : Items(rt, form)) {
    if (has_call(rt, item)) return true;
  }
  return false;
}

// Whether a check must run the form, because it only sets up names, functions or macros.
bool is_declaration(Runtime& rt, Value form) {
  constexpr auto kSetUp =
      std::to_array<std::string_view>({"in-ns", "require", "use", "refer", "refer-clojure*", "alias", "import*"});
  constexpr auto kInert = std::to_array<std::string_view>({"fn", "fn*", "quote", "make-class"});
  const std::string_view head = head_name(rt, form);
  if (head != "def") return std::ranges::find(kSetUp, head) != kSetUp.end();
  const Value value = nth(rt, form, static_cast<std::int64_t>(count(rt, form)) - 1);
  return !has_call(rt, value) || std::ranges::find(kInert, head_name(rt, value)) != kInert.end();
}

}  // namespace

Value evaluate(Runtime& rt, Value form, const Origin& origin) {
  rt.check_native_stack();
  const Origin here{origin.source, position_of(form).line != 0 ? position_of(form) : origin.position};
  for (Value before = kAbsent; !form.identical(before);) form = macroexpand_once(rt, before = form);
  // The parts of a top-level do are top-level forms, so one can define a macro for the next.
  if (is_seq(form) && is_symbol(first(rt, form), "do")) {
    Value result;
    for (const Value part : Items(rt, rest(rt, form))) result = evaluate(rt, part, here);
    return result;
  }
  const Value thunk = Compiler::compile_top_level(rt, form, here);
  if (!rt.checking) return rt.invoke(thunk);
  if (!is_declaration(rt, form)) return {};
  // A definition may need a value that the check did not compute, which is no fault of the program.
  machine::Outcome outcome = rt.run(thunk);
  if (!outcome && (head_name(rt, form) != "def" || !outcome.error().catchable())) rt.raise(std::move(outcome.error()));
  return {};
}

Value load_text(Runtime& rt, std::string_view text, const std::string& source) {
  const InNamespace restore(rt.namespaces, rt.namespaces.current());
  Reader reader(rt, text, {.positions = true, .file = source});
  Value result;
  for (Value form = reader.next(); !is_absent(form); form = reader.next())
    result = evaluate(rt, form, {source, reader.form_position()});
  return result;
}

Value macroexpand_once(Runtime& rt, Value form) { return Compiler::expand(rt, form, nullptr); }

bool is_special_symbol(Value symbol) { return is(symbol, Type::kSymbol) && Compiler::is_special(full_name(symbol)); }

void fail_to_compile(Runtime& rt, std::string_view type, const std::string& message, const Origin& origin,
                     Value symbol) {
  Value data = keyword_map(rt, {{"type", rt.keyword(fmt::format("compiler/{}", type))}});
  if (!symbol.is_nil()) data = assoc(rt, data, rt.keyword("symbol"), symbol);
  if (origin.position.line != 0) {
    data = into(rt, data,
                keyword_map(rt, {{"file", rt.string(origin.source)},
                                 {"line", Value::integer(origin.position.line)},
                                 {"column", Value::integer(origin.position.column)}}));
  }
  rt.raise(rt.exception("CompilerException", message, data));
}

}  // namespace warrant::lang::lisp
