// Printing, reading, evaluating, JSON, and the one builtin that reaches outside.
#include <chrono>
#include <thread>

#include "base/unicode.h"
#include "lang/lisp/compiler/evaluate.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/json.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/printer.h"
#include "lang/lisp/reader.h"

namespace warrant::lang::lisp {
namespace {

std::string print_all(Runtime& rt, Values values, Style style) {
  if (style == Style::kReadable && !rt.namespaces.value(rt.namespaces.core("*print-readably*")).truthy())
    style = Style::kPlain;
  std::string text;
  for (const Value& value : values) {
    if (&value != values.data()) text += ' ';
    text += print(rt, value, style);
    rt.heap().require_room(text.size());
  }
  return text;
}

Value write_all(Runtime& rt, Values values, Style style, std::string_view ending) {
  rt.write(print_all(rt, values, style).append(ending));
  return {};
}

// Takes the options :eof, :readers and :default.
Value read_first(Runtime& rt, Value options, Value text, bool edn) {
  const Value form = Reader(rt, text_of(rt, text),
                            {.edn = edn,
                             .tag_readers = get(rt, options, rt.keyword("readers")),
                             .default_reader = get(rt, options, rt.keyword("default"))})
                         .next();
  if (!is_absent(form)) return form;
  if (!contains(rt, options, rt.keyword("eof"))) rt.throw_new("ReaderException", "EOF while reading");
  return get(rt, options, rt.keyword("eof"));
}

// The index after the first form; nil if the text ends before that does.
Value end_of_form(Runtime& rt, std::string_view text) {
  Reader reader(rt, text, {.lenient = true});
  machine::Outcome form = rt.protect([&] { return reader.next(); });
  if (form) return is_absent(*form) ? Value() : from_size(count_code_points({text.begin(), reader.form_text().end()}));
  const Value thrown = form.error().value;
  if (!is(thrown, Type::kException) || !get(rt, as<Exception>(thrown).data, rt.keyword("incomplete")).truthy())
    rt.raise(std::move(form.error()));
  return {};
}

// Gives {:ok answer}, or {:error message :type kind}.
Value perform_effect(Runtime& rt, std::string_view operation, Value arguments) {
  const Result<Json> answer = rt.perform(operation, json_of(rt, arguments));
  if (answer) return keyword_map(rt, {{"ok", from_json(rt, *answer, Value::builtin(core_builtin("keyword")))}});
  return keyword_map(rt, {{"error", from_json(rt, Json(answer.error().message))},
                          {"type", rt.keyword(answer.error().code.empty() ? "effect/failed" : answer.error().code)}});
}

Value sleep_for(Runtime& rt, std::int64_t milliseconds) {
  constexpr std::int64_t kSlice = 20;
  for (; milliseconds > 0 && !rt.replaying; milliseconds -= kSlice) {
    std::this_thread::sleep_for(std::chrono::milliseconds(std::min(milliseconds, kSlice)));
    rt.meter().pause();
    rt.poll();
  }
  return {};
}

constexpr std::array kTextBuiltins{
    native("pr", "[& xs]", "Prints the xs so that they can be read back.",
           [](Runtime& rt, Args a) { return write_all(rt, a, Style::kReadable, ""); }),
    native("prn", "[& xs]", "pr, then a line break.",
           [](Runtime& rt, Args a) { return write_all(rt, a, Style::kReadable, "\n"); }),
    native("print", "[& xs]", "Prints the xs for people, without quotes.",
           [](Runtime& rt, Args a) { return write_all(rt, a, Style::kPlain, ""); }),
    native("println", "[& xs]", "print, then a line break.",
           [](Runtime& rt, Args a) { return write_all(rt, a, Style::kPlain, "\n"); }),
    native("pr-str", "[& xs]", "What pr would print.",
           [](Runtime& rt, Args a) { return rt.string(print_all(rt, a, Style::kReadable)); }),
    native("print-str", "[& xs]", "What print would print.",
           [](Runtime& rt, Args a) { return rt.string(print_all(rt, a, Style::kPlain)); }),
    native("string-builder", "[]", "",
           [](Runtime& rt, Args) {
             return rt.stamped(rt.heap().adopt(std::make_unique<StringBuilder>(), sizeof(StringBuilder),
                                               kind_of(Type::kStringBuilder)));
           }),
    native("builder-append", "[builder text] [builder text replace]", "",
           [](Runtime& rt, Args a) {
             std::string& text = expect(rt, a[0], Type::kStringBuilder, "a StringBuilder").host<StringBuilder>().text;
             rt.heap().grow(a[0], text_of(rt, a[1]).size());
             if (a.size() == 3) text.clear();
             text += a[1].text();
             rt.touch(a[0]);
             return a[0];
           }),

    native("read-string", "[s] [options s]", "The first form in the string.",
           [](Runtime& rt, Args a) { return read_first(rt, a.size() == 2 ? a[0] : Value(), a.back(), false); }),
    native("clojure.edn/read-string", "[s] [options s]",
           "The first value in a string of EDN. Options: :eof, :readers and :default.",
           [](Runtime& rt, Args a) {
             return a.back().is_nil()
                        ? Value()
                        : read_first(rt, a.size() == 2 ? a[0] : keyword_map(rt, {{"eof", Value()}}), a.back(), true);
           }),
    native("end-of-form", "[s]", "", [](Runtime& rt, Args a) { return end_of_form(rt, text_of(rt, a[0])); }),
    native("tagged-literal", "[tag form]", "The data of a tagged literal.",
           [](Runtime& rt, Args a) { return rt.make<Tagged>(expect(rt, a[0], Type::kSymbol, "a symbol"), a[1]); }),
    native("form-line", "[form]", "",
           [](Runtime&, Args a) {
             return position_of(a[0]).line == 0 ? Value() : Value::integer(position_of(a[0]).line);
           }),
    native("placed-like", "[model form]", "",
           [](Runtime& rt, Args a) {
             if (!has_meta_slot(a[0]) || !is_seq(a[1])) return a[1];
             const Value list = shallow_copy(rt.heap(), make_list(rt, to_list(rt, a[1]).span()));
             list.slot(0) = a[0].slot(0);
             return list;
           }),
    native("eval", "[form]", "Compiles and runs the form.", [](Runtime& rt, Args a) { return evaluate(rt, a[0], {}); }),
    native("load-string", "[s] [s source-name]", "Evaluates each form in the string, and gives the last value.",
           [](Runtime& rt, Args a) {
             return load_text(rt, text_of(rt, a[0]), std::string(a.size() == 2 ? text_of(rt, a[1]) : "string"));
           }),
    native("macroexpand-1", "[form]", "The expansion of a macro call; any other form as it is.",
           [](Runtime& rt, Args a) { return macroexpand_once(rt, a[0]); }),
    native("special-symbol?", "[x]", "Whether x names a special form.",
           [](Runtime&, Args a) { return truth(is_special_symbol(a[0])); }),

    native("json/parse*", "[s key-fn]", "",
           [](Runtime& rt, Args a) {
             const Result<Json> json = parse_json(text_of(rt, a[0]));
             if (!json) rt.throw_new("IllegalArgumentException", "JSON error: {}", json.error().message);
             return from_json(rt, *json, a[1]);
           }),
    native("json/write*", "[x pretty]", "",
           [](Runtime& rt, Args a) {
             return rt.string(a[1].truthy() ? to_pretty_json(json_of(rt, a[0])) : to_json(json_of(rt, a[0])));
           }),
    native("perform", "[operation arguments]", "",
           [](Runtime& rt, Args a) { return perform_effect(rt, text_of(rt, a[0]), a[1]); }),
    native("Thread/sleep", "[milliseconds]", "Waits. The wait counts against the time limit.",
           [](Runtime& rt, Args a) { return sleep_for(rt, long_of(rt, a[0])); }),
    native("System/exit", "[status]",
           "Ends a program that was started with warrant run. In a REPL it ends only the evaluation.",
           [](Runtime& rt, Args a) -> Value {
             rt.raise(machine::Fault{machine::FaultKind::kExit,
                                     "exit",
                                     "System/exit ends only the evaluation here; the quit op ends the session",
                                     expect(rt, a[0], Type::kInt, "an integer"),
                                     {}});
           }),
};

}  // namespace

BuiltinTable text_builtins() { return kTextBuiltins; }

}  // namespace warrant::lang::lisp
