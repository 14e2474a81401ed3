// Predicates, metadata, exceptions, and what records, types and protocols are made from.
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/hash_map.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/printer.h"

namespace warrant::lang::lisp {
namespace {

template <Type Wanted>
constexpr machine::Builtin type_test(std::string_view name, std::string_view doc) {
  return native(name, "[x]", doc, [](Runtime&, Args a) { return truth(is(a[0], Wanted)); });
}

template <bool (*Test)(Value)>
constexpr machine::Builtin value_test(std::string_view name, std::string_view doc) {
  return native(name, "[x]", doc, [](Runtime&, Args a) { return truth(Test(a[0])); });
}

Class& class_argument(Runtime& rt, Value value) {
  return value.is_nil() ? rt.classes.of(value) : expect(rt, value, Type::kClass, "a class").host<Class>();
}

// A protocol is a map, and a class that implements it has a method under its :key.
bool is_instance_of(Runtime& rt, Value type, Value value) {
  if (is_map(type)) return !rt.classes.method(value, get(rt, type, rt.keyword("key"))).is_nil();
  return !value.is_nil() && rt.classes.of(value).descends_from(expect(rt, type, Type::kClass, "a class").host<Class>());
}

Value make_class(Runtime& rt, Value name, Value parents, Value fields) {
  std::vector<const Class*> builtin_parents;
  for (const Value parent : Items(rt, parents)) {
    if (is(parent, Type::kClass) && rt.classes.find(parent.host<Class>().name) == &parent.host<Class>())
      builtin_parents.push_back(&parent.host<Class>());
  }
  Class& made = rt.classes.define(std::string(text_of(rt, name)), builtin_parents);
  made.fields = expect(rt, fields, Type::kVector, "a vector");
  return made.self;
}

Value construct_exception(Runtime& rt, const Class& type, Values arguments) {
  Value message;
  Value data;
  Value cause;
  for (const Value argument : arguments) {
    if (!argument.is_nil()) (is(argument, Type::kException) ? cause : (is_map(argument) ? data : message)) = argument;
  }
  if (const Value source = message.is_nil() && arguments.size() == 1 ? cause : message; !source.is_nil()) {
    std::string text;
    append_text(rt, source, text);
    message = rt.string(text);
  }
  return rt.make<Exception>(type.self, message, data, cause);
}

Value construct(Runtime& rt, const Class& type, Args arguments) {
  if (type.fields.is_nil()) {
    if (type.descends_from(rt.classes.builtin("Throwable"))) return construct_exception(rt, type, arguments);
    Var* constructor =
        rt.namespaces.find_var(*rt.namespaces.find("warrant.java"), fmt::format("new-{}", type.simple_name()));
    if (constructor == nullptr)
      rt.throw_new("UnsupportedOperationException", "The constructor of {} is not supported", type.name);
    return rt.call(rt.namespaces.value(*constructor), arguments);
  }
  if (arguments.size() != count(rt, type.fields))
    rt.throw_new("ArityException", "Wrong number of args ({}) passed to: {}", arguments.size(), type.name);
  if (!type.descends_from(rt.classes.builtin("IRecord")))
    return rt.make<Instance>(Value(), type.self, rt.heap().slots(machine::Kind::kArray, arguments), Value());
  ValueList pairs(rt.heap());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    pairs.push_back(as<Vector>(type.fields).at(i));
    pairs.push_back(arguments[i]);
  }
  return rt.make<Record>(Value(), type.self, make_array_map(rt, pairs.span()));
}

Value& instance_field(Runtime& rt, Value instance, std::int64_t index) {
  const Value fields = as<Instance>(expect(rt, instance, Type::kInstance, "an instance of a deftype")).fields;
  nth(rt, fields, index);
  return fields.slot(static_cast<std::size_t>(index));
}

// (.member object ...): a field, a method of a record or type, or a Java method that lib/lisp mimics.
Value call_member(Runtime& rt, Args a) {
  const Value object = a[0];
  const Value member = expect(rt, a[1], Type::kKeyword, "a keyword");
  if (object.is_nil()) rt.throw_new("NullPointerException", "Cannot call .{} on nil", full_name(member));
  const Args arguments = a.subspan(1);
  arguments[0] = object;
  std::int64_t index = 0;
  for (const Value field : Items(rt, rt.classes.of(object).fields)) {
    if (field.identical(member) && arguments.size() == 1)
      return is(object, Type::kRecord) ? get(rt, object, field) : instance_field(rt, object, index);
    ++index;
  }
  if (const Value method = rt.classes.own_method(object, full_name(member)); !method.is_nil())
    return rt.call(method, arguments);
  Var* method = rt.namespaces.find_var(*rt.namespaces.find("warrant.java"), fmt::format("-{}", full_name(member)));
  if (method == nullptr)
    rt.throw_new("IllegalArgumentException", "The method or field .{} is not supported on {}", full_name(member),
                 rt.classes.of(object).name);
  return rt.call(rt.namespaces.value(*method), arguments);
}

Value protocol_method(Runtime& rt, Value receiver, Value key, Value protocol) {
  const Value method = rt.classes.method(receiver, expect(rt, key, Type::kKeyword, "a keyword"));
  if (!method.is_nil()) return method;
  if (const Value by_meta = get(rt, meta_of(receiver), rt.symbol(full_name(key))); !by_meta.is_nil()) return by_meta;
  if (!rt.classes.method(receiver, rt.keyword(text_of(rt, protocol))).is_nil() &&
      (is(receiver, Type::kRecord) || is(receiver, Type::kInstance))) {
    rt.throw_new("AbstractMethodError", "{} does not define the method {} of {}", rt.classes.of(receiver).name,
                 short_name(key), protocol.text());
  }
  rt.throw_new("IllegalArgumentException", "No implementation of method: :{} of protocol: #'{} found for class: {}",
               short_name(key), text_of(rt, protocol), rt.classes.of(receiver).name);
}

template <Value Exception::* Part>
constexpr machine::Builtin exception_part(std::string_view name, std::string_view doc) {
  return native(name, "[e]", doc,
                [](Runtime&, Args a) { return is(a[0], Type::kException) ? as<Exception>(a[0]).*Part : Value(); });
}

constexpr std::array kObjectBuiltins{
    type_test<Type::kNil>("nil?", "Whether x is nil."),
    type_test<Type::kBool>("boolean?", "Whether x is true or false."),
    type_test<Type::kInt>("int?", "Whether x is a long."),
    type_test<Type::kFloat>("float?", "Whether x is a floating-point number."),
    type_test<Type::kFloat>("double?", "Whether x is a double."),
    type_test<Type::kRatio>("ratio?", "Whether x is a ratio."),
    type_test<Type::kDecimal>("decimal?", "Whether x is an exact decimal."),
    type_test<Type::kChar>("char?", "Whether x is a character."),
    type_test<Type::kString>("string?", "Whether x is a string."),
    type_test<Type::kKeyword>("keyword?", "Whether x is a keyword."),
    type_test<Type::kSymbol>("symbol?", "Whether x is a symbol."),
    type_test<Type::kList>("list?", "Whether x is a list; other sequences are not."),
    type_test<Type::kVector>("vector?", "Whether x is a vector."),
    type_test<Type::kSet>("set?", "Whether x is a set."),
    type_test<Type::kRecord>("record?", "Whether x is a record."),
    type_test<Type::kVar>("var?", "Whether x is a var."),
    type_test<Type::kClass>("class?", "Whether x is a class."),
    type_test<Type::kReduced>("reduced?", "Whether x came from reduced."),
    type_test<Type::kVolatile>("volatile?", "Whether x is a volatile."),
    value_test<is_number>("number?", "Whether x is a number."),
    value_test<is_integer>("integer?", "Whether x is a long or a big integer."),
    value_test<is_seq>("seq?", "Whether x is a sequence."),
    value_test<is_map>("map?", "Whether x is a map or a record."),
    value_test<is_map_entry>("map-entry?", "Whether x is a map entry."),
    value_test<is_function>("fn?", "Whether x is a function; keywords and collections are not."),
    native("sequential?", "[x]", "Whether x is an ordered collection.",
           [](Runtime& rt, Args a) { return truth(is_sequential(rt, a[0])); }),
    native("seqable?", "[x]", "Whether seq works on x.",
           [](Runtime& rt, Args a) { return truth(is_seqable(rt, a[0])); }),
    native("not", "[x]", "Whether x is nil or false.", [](Runtime&, Args a) { return truth(!a[0].truthy()); }),
    native("some?", "[x]", "Whether x is not nil.", [](Runtime&, Args a) { return truth(!a[0].is_nil()); }),
    native("identity", "[x]", "x.", [](Runtime&, Args a) { return a[0]; }),
    native("identical?", "[x y]", "Whether x and y are the same object.",
           [](Runtime&, Args a) { return truth(a[0].identical(a[1])); }),

    native("meta", "[x]", "The metadata of x, or nil.",
           [](Runtime& rt, Args a) {
             return is(a[0], Type::kVar) ? rt.namespaces.meta(a[0].host<Var>()) : meta_of(a[0]);
           }),
    native("with-meta", "[x m]", "An equal value with the map m as its metadata.",
           [](Runtime& rt, Args a) { return with_meta(rt, a[0], a[1]); }),
    exception_part<&Exception::message>("ex-message", "The exception's message, or nil."),
    exception_part<&Exception::data>("ex-data", "The map given to ex-info, or nil."),
    exception_part<&Exception::cause>("ex-cause", "The exception's cause, or nil."),

    native("class", "[x]", "The class of x.",
           [](Runtime& rt, Args a) { return a[0].is_nil() ? Value() : rt.classes.of(a[0]).self; }),
    native("instance?", "[class x]", "Whether x is of the class or one derived from it.",
           [](Runtime& rt, Args a) { return truth(is_instance_of(rt, a[0], a[1])); }),
    native("supers", "[class]", "The set of classes that the class derives from, or nil.",
           [](Runtime& rt, Args a) {
             Value ancestors;
             for (const Class* each : std::span(class_argument(rt, a[0]).lineage).subspan(1))
               ancestors = conj(rt, ancestors, each->self);
             return ancestors.is_nil() ? ancestors : into(rt, make_set(rt, {}), ancestors);
           }),
    native("make-class", "[name parents fields]", "",
           [](Runtime& rt, Args a) { return make_class(rt, a[0], a[1], a[2]); }),
    native("class-fields", "[class]", "", [](Runtime& rt, Args a) { return class_argument(rt, a[0]).fields; }),
    native("class-methods", "[class] [class more]", "",
           [](Runtime& rt, Args a) {
             Class& type = class_argument(rt, a[0]);
             if (a.size() == 2) {
               type.methods = into(rt, type.methods.is_nil() ? make_map(rt, {}) : type.methods, a[1]);
               rt.touch();
             }
             return type.methods;
           }),
    native("construct", "[class & args]", "",
           [](Runtime& rt, Args a) { return construct(rt, class_argument(rt, a[0]), a.subspan(1)); }),
    native("reify*", "[class methods]", "",
           [](Runtime& rt, Args a) {
             return rt.make<Instance>(Value(), class_argument(rt, a[0]).self,
                                      rt.heap().nil_slots(machine::Kind::kArray, 0), a[1]);
           }),
    native("instance-field", "[instance index] [instance index value]", "",
           [](Runtime& rt, Args a) {
             Value& field = instance_field(rt, a[0], long_of(rt, a[1]));
             if (a.size() == 3) rt.touch();
             return a.size() == 3 ? field = a[2] : field;
           }),
    native("call-member", "[object member & args]", "", [](Runtime& rt, Args a) { return call_member(rt, a); }),
    native("protocol-method", "[receiver key protocol]", "",
           [](Runtime& rt, Args a) { return protocol_method(rt, a[0], a[1], a[2]); }),
};

}  // namespace

BuiltinTable object_builtins() { return kObjectBuiltins; }

}  // namespace warrant::lang::lisp
