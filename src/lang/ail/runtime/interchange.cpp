#include "lang/ail/runtime/interchange.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/encoding.h"
#include "base/text.h"
#include "base/unicode.h"
#include "lang/ail/runtime/collections.h"
#include "lang/ail/runtime/runtime.h"
#include "lang/ail/runtime/show.h"
#include "lang/ail/types/module.h"

namespace warrant::lang::ail {
namespace {

constexpr std::size_t kJsonBytesPerValue = 64;

class JsonReader {
 public:
  explicit JsonReader(Machine& machine) : machine_(machine), runtime_(Runtime::of(machine)) {}

  Result<Value> read(const TypeView& view, const Json& json, const std::string& where) {
    machine_.check_native_stack();
    const Type& type = *view.type;
    if (is_standard_type(type, "Json")) return json_value(machine_, json);
    if (type.is(Primitive::kNone)) return read_constructor(view, json, where);
    if (type.kind == Type::Kind::kRecord && json.is_object()) return read_record(view, json.get_object(), where);
    if (type.is_unit() && (json.is_null() || json == JsonArray())) return Value();
    if (json.is_array()) return read_sequence(view, json.get_array(), where);
    if (const std::optional<Value> scalar = read_scalar(type, json)) return *scalar;
    return misfit(view, json, where);
  }

 private:
  static Failure misfit(const TypeView& view, const Json& json, const std::string& where) {
    return fail("{} must be {}, not {}", where, TypePrinter()(view.type), utf8_prefix(to_json(json), 80));
  }

  std::optional<Value> read_scalar(const Type& type, const Json& json) {
    const auto allows = [&](Primitive primitive, Classes lacking) {
      return type.is(primitive) || (type.is_variable() && (type.classes & lacking) == 0);
    };
    if (json.is_int64() && allows(Primitive::kInt, kAppend)) return Value::integer(json.get_int64());
    if (json.is_number() && allows(Primitive::kFloat, kAppend)) return Value::real(json.to_number<double>());
    if (json.is_bool() && allows(Primitive::kBool, kAppend | kNum | kOrd)) return Value::boolean(json.get_bool());
    if (!json.is_string()) return std::nullopt;
    if (allows(Primitive::kString, kNum)) return machine_.heap().string(repair_utf8(json.get_string()));
    const std::optional<std::string> bytes = type.is(Primitive::kBytes) ? from_base64(json.get_string()) : std::nullopt;
    return bytes ? std::optional(machine_.heap().string(*bytes, Kind::kBytes)) : std::nullopt;
  }

  Result<Value> read_sequence(const TypeView& view, const JsonArray& array, const std::string& where) {
    const Type& type = *view.type;
    if (type.is(Primitive::kMap)) return read_map(view, array, where);
    const bool is_tuple = type.kind == Type::Kind::kTuple && type.parts.size() == array.size();
    if (!is_tuple && !type.is(Primitive::kList) && !type.is(Primitive::kArray)) return misfit(view, array, where);
    ValueList items(machine_.heap());
    for (std::size_t i = 0; i < array.size(); ++i) {
      items.push_back(
          WARRANT_TRY(read(view.part(type.parts[is_tuple ? i : 0]), array[i], fmt::format("{}[{}]", where, i))));
    }
    if (is_tuple) return machine_.record(runtime_.tuple_shape(items.size()), items.span());
    return type.is(Primitive::kList) ? machine_.heap().list(items.span()) : make_array(machine_, items.span());
  }

  Result<Value> read_map(const TypeView& view, const JsonArray& pairs, const std::string& where) {
    Value map = make_map(machine_);
    for (const Json& pair : pairs) {
      if (!pair.is_array() || pair.get_array().size() != 2)
        return fail("{} must be an array of [key, value] pairs", where);
      const Value key = WARRANT_TRY(read(view.part(view.type->parts[0]), pair.at(0), "a key of " + where));
      const Value item = WARRANT_TRY(read(view.part(view.type->parts[1]), pair.at(1), "a value of " + where));
      map = map_insert(machine_, map, key, item);
    }
    return map;
  }

  Result<Value> read_record(const TypeView& view, const JsonObject& object, const std::string& where) {
    const RecordFields all = record_fields(view.type);
    for (const auto& member : object) {
      if (all.rest == nullptr && !all.fields.contains(member.key()))
        return fail("{} has no field `{}`", where, std::string_view(member.key()));
    }
    std::vector<std::string> labels;
    ValueList fields(machine_.heap());
    for (const auto& [label, type] : all.fields) {
      const Json* member = object.if_contains(label);
      const TypeView field = view.part(type);
      if (member == nullptr && !is_standard_type(*field.type, "Option"))
        return fail("{} lacks the field `{}`", where, label);
      labels.emplace_back(label);
      fields.push_back(
          WARRANT_TRY(read(field, member == nullptr ? Json() : *member, fmt::format("{}.{}", where, label))));
    }
    return machine_.record(runtime_.record_shape(labels), fields.span());
  }

  Result<Value> read_constructor(const TypeView& view, const Json& json, const std::string& where) {
    const DataType& data = *view.type->data;
    const bool is_option = is_standard_type(*view.type, "Option");
    const JsonObject* object = json.if_object();
    std::string_view tag = json.is_string() && !is_option ? std::string_view(json.get_string()) : "";
    if (object != nullptr) tag = string_at(*object, "tag").value_or("");
    const auto constructor = std::ranges::find(data.constructors, tag, &Constructor::name);
    if (constructor == data.constructors.end()) {
      if (!is_option) return misfit(view, json, where);
      if (json.is_null()) return none(machine_);
      return some(machine_, WARRANT_TRY(read(view.part(view.type->parts[0]), json, where)));
    }
    const JsonArray* given = object == nullptr ? nullptr : array_at(*object, "fields");
    if ((given == nullptr ? 0 : given->size()) != constructor->fields.size()) {
      return fail(R"({} must be {{"tag": "{}", "fields": [...]}} with {})", where, tag,
                  count_of(constructor->fields.size(), "field"));
    }
    ValueList fields(machine_.heap());
    for (std::size_t i = 0; given != nullptr && i < given->size(); ++i) {
      fields.push_back(
          WARRANT_TRY(read(view.field(constructor->fields[i]), (*given)[i], fmt::format("{}.fields[{}]", where, i))));
    }
    return machine_.record(runtime_.constructor_shape(data.module->name, tag, fields.size()), fields.span());
  }

  Machine& machine_;
  Runtime& runtime_;
};

class JsonWriter {
 public:
  explicit JsonWriter(Machine& machine) : machine_(machine) {}

  Json write(Value value, std::size_t depth) {
    if (depth > kJsonDepth.value) fault(machine_, kJsonDepth.refuse().value().message, "LIMIT");
    const bool is_text = value.is(Kind::kString) || value.is(Kind::kBytes);
    bytes_ += kJsonBytesPerValue + (is_text ? value.text().size() : 0);
    machine_.heap().require_room(bytes_);
    switch (value.kind()) {
      case Kind::kNil:
        return nullptr;
      case Kind::kBool:
        return value.truthy();
      case Kind::kInt:
        return value.as_int();
      case Kind::kFloat:
        return value.as_float();
      case Kind::kString:
        return Json(value.text());
      case Kind::kBytes:
        return Json(to_base64(value.text()));
      case Kind::kList: {
        JsonArray items;
        for_each_item(machine_, value, [&](Value item) { items.push_back(write(item, depth + 1)); });
        return items;
      }
      case Kind::kRecord:
        return write_record(value, depth);
      default:
        break;
    }
    if (value.is(kArrayKind)) return write_all(array_items(machine_, value).span(), depth);
    if (value.is(kMapKind)) return write_all(sorted_entries(machine_, value).span(), depth);
    fault(machine_, "a function has no JSON form");
  }

 private:
  JsonArray write_all(std::span<const Value> values, std::size_t depth) {
    JsonArray items;
    for (const Value value : values) items.push_back(write(value, depth + 1));
    return items;
  }

  Json write_record(Value record, std::size_t depth) {
    if (has_shape(record, Known::kNone) || has_shape(record, Known::kJNull)) return nullptr;
    JsonObject object;
    if (has_shape(record, Known::kJObject)) {
      for_each_item(machine_, record.slot(0),
                    [&](Value member) { object[member.slot(0).text()] = write(member.slot(1), depth + 1); });
      return object;
    }
    const auto known =
        static_cast<Known>(std::min<int>(record.as<machine::Object>()->tag, static_cast<int>(Known::kPair)));
    if (known == Known::kSome || (known > Known::kJNull && known < Known::kJObject))
      return write(record.slot(0), depth + 1);
    const machine::Shape& shape = machine_.shape_of(record);
    if (shape.size == 0) return Json(shape.name);
    JsonArray fields = write_all(record.slots(), depth);
    if (!shape.name.empty()) return JsonObject{{"tag", shape.name}, {"fields", std::move(fields)}};
    if (shape.field_names.empty()) return fields;
    for (std::size_t i = 0; i < fields.size(); ++i) object[shape.field_names[i]] = std::move(fields[i]);
    return object;
  }

  Machine& machine_;
  std::size_t bytes_ = 0;
};

// Whole numbers have no fraction, and only the very large and the very small have an exponent.
std::string encode_json_number(double number) {
  if (!std::isfinite(number)) return "null";
  if (number != 0 && (std::abs(number) < 1e-6 || std::abs(number) >= 1e21)) return fmt::format("{}", number);
  const std::string text = show_float(number);
  return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

void encode_json_into(Machine& machine, Value value, std::string& out) {
  machine.check_native_stack();
  const auto write = [&](std::string_view text) {
    charge_bytes(machine, text.size());
    append_checked(machine, out, text);
  };
  if (has_shape(value, Known::kJNull)) return write("null");
  const Value content = value.slot(0);
  if (content.is_float()) return write(encode_json_number(content.as_float()));
  if (content.is(Kind::kString)) return write(to_json(Json(content.text())));
  if (!content.is(Kind::kList)) return write(show(machine, content));
  const bool is_object = has_shape(value, Known::kJObject);
  std::string_view gap;
  write(is_object ? "{" : "[");
  for_each_item(machine, content, [&](Value item) {
    write(std::exchange(gap, ","));
    if (is_object) write(to_json(Json(item.slot(0).text())) + ":");
    encode_json_into(machine, is_object ? item.slot(1) : item, out);
  });
  write(is_object ? "}" : "]");
}

}  // namespace

bool is_standard_type(const Type& type, std::string_view name) {
  return type.is(Primitive::kNone) && type.data->module->standard && type.data->name == name;
}

std::string parameter_name(const Function& function, std::size_t index) {
  const Pattern& pattern = *function.parameters[index].pattern;
  return pattern.kind == Pattern::Kind::kBind ? pattern.name.text : fmt::format("argument {}", index + 1);
}

Result<ValueList> arguments_from_json(Machine& machine, const Function& function, std::span<const Json> arguments) {
  ValueList values(machine.heap());
  if (arguments.empty()) values.push_back(Value());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const TypeView type = TypeView{function.parameters[i].pattern->type}.resolved();
    values.push_back(WARRANT_TRY(JsonReader(machine).read(type, arguments[i], parameter_name(function, i))));
  }
  return values;
}

Json value_to_json(Machine& machine, Value value) { return JsonWriter(machine).write(value, 0); }

Value json_value(Machine& machine, const Json& json) {
  machine.check_native_stack();
  if (json.is_null()) return make(machine, Known::kJNull);
  if (json.is_bool()) return make(machine, Known::kJBool, {Value::boolean(json.get_bool())});
  if (json.is_int64()) return make(machine, Known::kJInt, {Value::integer(json.get_int64())});
  if (json.is_number()) return make(machine, Known::kJNumber, {Value::real(json.to_number<double>())});
  if (json.is_string()) return make(machine, Known::kJString, {machine.heap().string(repair_utf8(json.get_string()))});
  ListBuilder items(machine);
  if (json.is_array()) {
    for (const Json& item : json.get_array()) items.add(json_value(machine, item));
    return make(machine, Known::kJArray, {items.list()});
  }
  for (const auto& member : json.get_object()) {
    const Value content = json_value(machine, member.value());
    items.add(make(machine, Known::kMember, {machine.heap().string(repair_utf8(member.key())), content}));
  }
  return make(machine, Known::kJObject, {items.list()});
}

std::string encode_json_value(Machine& machine, Value value) {
  std::string out;
  encode_json_into(machine, value, out);
  return out;
}

}  // namespace warrant::lang::ail
