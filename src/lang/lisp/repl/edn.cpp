#include "lang/lisp/repl/edn.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/json.h"
#include "lang/lisp/printer.h"
#include "lang/lisp/reader.h"

namespace warrant::lang::lisp {
namespace {

constexpr std::string_view kVerbatim = "$edn";

// (keyword "a b") prints as something that reads back differently.
bool is_readable_name(std::string_view name) {
  const auto is_awkward = [](char c) {
    return is_space(c) || c == 0 || warrant::contains("\",;@^`~()[]{}\\", {&c, 1});
  };
  return !name.empty() && std::ranges::none_of(name, is_awkward);
}

void append_edn(Runtime& rt, Value value, std::string& text) {
  rt.check_native_stack();
  if (!is_collection(value)) {
    const bool is_name = is(value, Type::kKeyword) || is(value, Type::kSymbol);
    const bool fits = is_name ? is_readable_name(full_name(value))
                              : (!value.is_object() && !is_function(value)) || is_number(value) ||
                                    is(value, Type::kString) || is(value, Type::kTagged);
    text += fits ? print(rt, value) : quote_string(print(rt, value));
    return rt.heap().require_room(text.size());
  }
  const std::string_view brackets = is_map(value) ? "{}" : is(value, Type::kSet) ? "#{}" : is_seq(value) ? "()" : "[]";
  text += brackets.substr(0, brackets.size() - 1);
  std::string_view gap;
  for (const Value item : Items(rt, value)) {
    text += std::exchange(gap, is_map(value) ? ", " : " ");
    append_edn(rt, is_map(value) ? first(rt, item) : item, text);
    if (is_map(value)) append_edn(rt, nth(rt, item, 1), text += ' ');
  }
  text += brackets.back();
}

Json source_text(Runtime& rt, Value form) {
  return Json(is(form, Type::kString) ? std::string(form.text()) : print(rt, form));
}

Json request_json(Runtime& rt, Value request) {
  Json json = json_of(rt, request, Unfit::kPrint);
  if (!is_map(request)) return json;
  for (const Value entry : Items(rt, request)) {
    const Json key = json_of(rt, first(rt, entry), Unfit::kPrint);
    const Value value = nth(rt, entry, 1);
    if (key == "request-id") json.get_object()["request-id"] = verbatim_edn(rt, value);
    if (key == "form" && is_seq(value)) json.get_object()["form"] = source_text(rt, value);
  }
  return json;
}

}  // namespace

Json verbatim_edn(Runtime& rt, Value value) {
  std::string text;
  append_edn(rt, value, text);
  return JsonObject{{kVerbatim, text}};
}

std::string to_edn(const Json& message) {
  if (message.is_null()) return "nil";
  if (message.is_string()) return quote_string(repair_utf8(message.get_string()));
  if (message.is_double()) return number_text(Value::real(message.get_double()));
  if (!message.is_structured()) return to_json(message);
  std::vector<std::string> parts;
  if (message.is_array()) {
    for (const Json& item : message.get_array()) parts.push_back(to_edn(item));
    return "[" + join(parts, " ") + "]";
  }
  if (const auto verbatim = string_at(message.get_object(), kVerbatim)) return std::string(*verbatim);
  for (const auto& member : message.get_object())
    parts.push_back(fmt::format(":{} {}", std::string_view(member.key()), to_edn(member.value())));
  return "{" + join(parts, ", ") + "}";
}

Result<Json> read_edn_request(Runtime& rt, std::string_view text) {
  if (!is_valid_utf8(text)) return fail("the line is not UTF-8");
  Json request;
  const machine::Outcome outcome = rt.protect([&] {
    Reader reader(rt, text, {.edn = true});
    const Value form = reader.next();
    if (is_absent(form) || !is_absent(reader.next()))
      rt.throw_new("ReaderException", "a line must hold exactly one map");
    request = request_json(rt, form);
    return Value();
  });
  if (outcome) return request;
  const machine::Fault& fault = outcome.error();
  return fail("{}", is(fault.value, Type::kException) ? as<Exception>(fault.value).message.text() : fault.message);
}

}  // namespace warrant::lang::lisp
