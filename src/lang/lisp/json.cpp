#include "lang/lisp/json.h"

#include <cmath>

#include "base/unicode.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/printer.h"

namespace warrant::lang::lisp {
namespace {

// Leaves room for the reply around a value within what JSON readers commonly accept.
constexpr Limit kJsonNesting{"json-nesting", 100, "levels", "flatten the value"};

class JsonWriter {
 public:
  JsonWriter(Runtime& rt, Unfit unfit) : rt_(rt), unfit_(unfit) {}

  Json convert(Value value, std::size_t depth) {
    rt_.heap().require_room(bytes_ += sizeof(Json) + (is(value, Type::kString) ? value.text().size() : 0));
    switch (type_of(value)) {
      case Type::kNil:
        return nullptr;
      case Type::kBool:
        return value.truthy();
      case Type::kInt:
        return value.as_int();
      case Type::kString:
      case Type::kKeyword:
      case Type::kSymbol:
      case Type::kChar:
      case Type::kTagged:
        return Json(text(value));
      default:
        break;
    }
    if (is_number(value)) return number(value);
    if (!is_collection(value) && !is(value, Type::kArray)) return stand_in(value);
    if (depth >= kJsonNesting.value) {
      if (unfit_ == Unfit::kThrow) rt_.refuse(kJsonNesting);
      return stand_in(value);
    }
    if (is_map(value)) {
      JsonObject object;
      for (const Value entry : Items(rt_, value))
        object[text(first(rt_, entry))] = convert(nth(rt_, entry, 1), depth + 1);
      return object;
    }
    JsonArray array;
    for (const Value item : Items(rt_, value)) array.push_back(convert(item, depth + 1));
    return array;
  }

 private:
  std::string text(Value value) {
    if (is(value, Type::kKeyword)) return std::string(full_name(value));
    std::string result = value.is_nil() ? "nil" : "";
    append_text(rt_, value, result);
    return result;
  }

  Json number(Value value) {
    if (is(value, Type::kBigInt)) {
      const bool fits = std::is_lteq(compare_numbers(rt_, value, Value::integer(INT64_MAX))) &&
                        std::is_gteq(compare_numbers(rt_, value, Value::integer(INT64_MIN)));
      return fits ? Json(long_of(rt_, value)) : Json(number_text(value));
    }
    const double approximation = double_of(rt_, value);
    return std::isfinite(approximation) ? Json(approximation) : stand_in(value);
  }

  Json stand_in(Value value) {
    if (unfit_ == Unfit::kThrow) rt_.throw_new("IllegalArgumentException", "JSON cannot hold {}", describe(rt_, value));
    return Json(print(rt_, value));
  }

  Runtime& rt_;
  Unfit unfit_;
  std::size_t bytes_ = 0;
};

Value valid_string(Runtime& rt, std::string_view text) {
  return is_valid_utf8(text) ? rt.string(text) : rt.string(repair_utf8(text));
}

}  // namespace

Json json_of(Runtime& rt, Value value, Unfit unfit) { return JsonWriter(rt, unfit).convert(value, 0); }

Value from_json(Runtime& rt, const Json& json, Value key) {
  rt.check_native_stack();
  rt.poll();
  if (json.is_string()) return valid_string(rt, json.get_string());
  if (json.is_bool()) return Value::boolean(json.get_bool());
  if (json.is_int64()) return Value::integer(json.get_int64());
  if (json.is_uint64()) return *parse_number(rt, std::to_string(json.get_uint64()));
  if (json.is_double()) return Value::real(json.get_double());
  if (json.is_null()) return {};
  ValueList items(rt.heap());
  if (json.is_array()) {
    for (const Json& item : json.get_array()) items.push_back(from_json(rt, item, key));
    return make_vector(rt, items.span());
  }
  for (const auto& member : json.get_object()) {
    const Value name = valid_string(rt, member.key());
    items.push_back(key.is_nil() ? name : rt.invoke(key, name));
    items.push_back(from_json(rt, member.value(), key));
  }
  return make_map(rt, items.span());
}

}  // namespace warrant::lang::lisp
