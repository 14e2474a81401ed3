#include "lang/lisp/printer.h"

#include <cmath>

#include "base/clock.h"
#include "base/unicode.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/equality.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "machine/regex.h"

namespace warrant::lang::lisp {
namespace {

std::string instant_text(Value milliseconds) {
  return format_timestamp(Timestamp(std::chrono::milliseconds(milliseconds.as_int())));
}
bool is_instant(const Tagged& tagged) { return is_symbol(tagged.name, "inst") && tagged.form.is_int(); }

std::string_view function_name(Value function) {
  while (is(function, Type::kMetaFn)) function = as<MetaFn>(function).function;
  return is(function, Type::kBuiltin) ? function.as<const machine::Builtin>()->name
                                      : as<machine::Closure>(function).function->name;
}

class Printer {
 public:
  Printer(Runtime& rt, Style style, const Limit& limit)
      : rt_(rt), readable_(style == Style::kReadable), limit_(limit) {}

  void print(Value value) {
    rt_.check_native_stack();
    if ((is(value, Type::kRecord) || is(value, Type::kInstance)) && print_by_method(value)) return;
    if (!meta_of(value).is_nil() && !is(value, Type::kAtom) && setting("*print-meta*").truthy()) {
      text += '^';
      print(meta_of(value));
      text += ' ';
    }
    if (is_collection(value)) {
      print_collection(value);
    } else if (is_number(value)) {
      print_number(value);
    } else {
      print_scalar(value);
    }
    if (text.size() > limit_.value) rt_.refuse(limit_);
  }

  std::string text;

 private:
  // A setting that nothing has used yet still has its default, which is nil.
  Value setting(std::string_view name) {
    const Value value = rt_.global(rt_.namespaces.core(name).global);
    return is_absent(value) ? Value() : value;
  }

  bool print_by_method(Value value) {
    if (setting("print-method").is_nil()) return false;
    const Value custom = rt_.invoke(rt_.namespaces.value(rt_.namespaces.core("printed-by-method")), value);
    if (is(custom, Type::kString)) text += custom.text();
    return is(custom, Type::kString);
  }

  void print_number(Value number) {
    if (number.is_float() && !std::isfinite(number.as_float())) {
      text += std::isnan(number.as_float()) ? "##NaN" : (number.as_float() > 0 ? "##Inf" : "##-Inf");
      return;
    }
    text += number_text(number);
    if (is(number, Type::kBigInt) && number.as<Object>()->tag != kWithoutSuffix) text += 'N';
    if (is(number, Type::kDecimal)) text += 'M';
  }

  void print_character(char32_t code) {
    if (readable_) text += '\\';
    const auto* named = std::ranges::find(kCharacterNames, code, &std::pair<std::string_view, char32_t>::second);
    if (readable_ && named != kCharacterNames.end()) {
      text += named->first;
    } else {
      append_utf8(text, code);
    }
  }

  void print_tagged(const Tagged& tagged) {
    text += fmt::format("#{} ", full_name(tagged.name));
    if (is_instant(tagged)) {
      std::string time = instant_text(tagged.form);
      text += quote_string(time.replace(time.size() - 1, 1, "-00:00"));
    } else if (is(tagged.form, Type::kString)) {
      text += quote_string(tagged.form.text());
    } else {
      print(tagged.form);
    }
  }

  void print_reference(Value reference, Value content) {
    text += fmt::format("#object[{} ", rt_.classes.of(reference).name);
    print(content);
    text += ']';
  }

  void print_exception(const Exception& exception) {
    Value map =
        keyword_map(rt_, {{"type", rt_.symbol(exception.type.host<Class>().name)}, {"message", exception.message}});
    if (!exception.data.is_nil()) map = assoc(rt_, map, rt_.keyword("data"), exception.data);
    if (!exception.cause.is_nil()) map = assoc(rt_, map, rt_.keyword("cause"), exception.cause);
    text += "#error ";
    print(map);
  }

  void print_instance(Value instance) {
    if (is_sequential(rt_, instance) && is_seqable(rt_, instance)) {
      print_items(rt_.classes.is_instance(instance, "PersistentQueue") ? "#queue [" : "(", instance,
                  rt_.classes.is_instance(instance, "PersistentQueue") ? ']' : ')');
    } else if (const Value method = rt_.classes.own_method(instance, "toString"); !method.is_nil()) {
      print_reference(instance, rt_.invoke(method, instance));
    } else {
      text += fmt::format("#object[{}]", rt_.classes.of(instance).name);
    }
  }

  void print_scalar(Value value) {
    switch (type_of(value)) {
      case Type::kNil:
        text += "nil";
        break;
      case Type::kBool:
        text += value.truthy() ? "true" : "false";
        break;
      case Type::kChar:
        print_character(value.as_char());
        break;
      case Type::kString:
        text += readable_ ? quote_string(value.text()) : value.text();
        break;
      case Type::kKeyword:
        text.append(":").append(full_name(value));
        break;
      case Type::kSymbol:
        text += full_name(value);
        break;
      case Type::kRegex:
        text += fmt::format("#\"{}\"", value.host<machine::Regex>().pattern());
        break;
      case Type::kVar:
        text += "#'" + value.host<Var>().qualified_name();
        break;
      case Type::kClass:
        text += value.host<Class>().name;
        break;
      case Type::kNamespace:
        text += fmt::format("#namespace[{}]", value.host<Namespace>().name);
        break;
      case Type::kBuiltin:
      case Type::kClosure:
      case Type::kMetaFn:
        text += fmt::format("#function[{}]", function_name(value));
        break;
      case Type::kAtom:
        print_reference(value, as<Atom>(value).value);
        break;
      case Type::kVolatile:
      case Type::kReduced:
        print_reference(value, value.slot(0));
        break;
      case Type::kArray:
        print_reference(value, make_vector(rt_, value.slots()));
        break;
      case Type::kStringBuilder:
        print_reference(value, rt_.string(value.host<StringBuilder>().text));
        break;
      case Type::kTagged:
        print_tagged(as<Tagged>(value));
        break;
      case Type::kException:
        print_exception(as<Exception>(value));
        break;
      default:
        print_instance(value);
    }
  }

  void print_collection(Value collection) {
    if (is(collection, Type::kRecord)) {
      text += "#" + rt_.classes.of(collection).name;
      print_items("{", fields_first(collection), '}');
    } else if (is_map(collection)) {
      print_map(collection);
    } else {
      print_items(is_seq(collection) ? "(" : (is(collection, Type::kSet) ? "#{" : "["), collection,
                  is_seq(collection) ? ')' : (is(collection, Type::kSet) ? '}' : ']'));
    }
  }

  Value fields_first(Value record) {
    Value others = as<Record>(record).map;
    Value entries = make_vector(rt_, {});
    for (const Value field : Items(rt_, rt_.classes.of(record).fields)) {
      entries = conj(rt_, entries, make_entry(rt_, field, get(rt_, others, field)));
      others = without(rt_, others, field);
    }
    return into(rt_, entries, others);
  }

  // The namespace that qualifies every key, or nil.
  Value shared_namespace(Value map) {
    Value shared;
    for (const Value key : Items(rt_, map_seq(rt_, map, MapPart::kKey))) {
      if ((!is(key, Type::kKeyword) && !is(key, Type::kSymbol)) || named(key).space.is_nil()) return {};
      if (!shared.is_nil() && !equal(rt_, shared, named(key).space)) return {};
      shared = named(key).space;
    }
    return shared;
  }

  void print_map(Value map) {
    const Value space = setting("*print-namespace-maps*").truthy() ? shared_namespace(map) : Value();
    if (space.is_nil()) return print_items("{", map, '}');
    Value entries = make_vector(rt_, {});
    for (const Value entry : Items(rt_, map)) {
      const Value key = first(rt_, entry);
      entries =
          conj(rt_, entries,
               make_entry(rt_, is(key, Type::kKeyword) ? rt_.keyword(short_name(key)) : rt_.symbol(short_name(key)),
                          nth(rt_, entry, 1)));
    }
    text.append("#:").append(space.text());
    print_items("{", entries, '}');
  }

  void print_items(std::string_view opener, Value items, char closer) {
    if (level_ == 0) {
      most_items_ = setting("*print-length*");
      most_levels_ = setting("*print-level*");
    }
    if (most_levels_.is_int() && level_ >= most_levels_.as_int()) {
      text += '#';
      return;
    }
    const bool entries = opener == "{";
    text += opener;
    ++level_;
    std::int64_t printed = 0;
    for (const Value item : Items(rt_, items)) {
      if (printed > 0) text += entries ? ", " : " ";
      if (most_items_.is_int() && printed >= most_items_.as_int()) {
        text += "...";
        break;
      }
      ++printed;
      print(entries ? first(rt_, item) : item);
      if (!entries) continue;
      text += ' ';
      print(nth(rt_, item, 1));
    }
    --level_;
    text += closer;
  }

  Runtime& rt_;
  bool readable_;
  const Limit& limit_;
  Value most_items_;
  Value most_levels_;
  std::int64_t level_ = 0;
};

}  // namespace

std::string quote_string(std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\n\t\r\b\f";
  constexpr std::string_view kLetters = "\"\\ntrbf";
  std::string quoted = "\"";
  for (const char c : text) {
    const std::size_t found = c < ' ' || c == '"' || c == '\\' ? kEscaped.find(c) : std::string_view::npos;
    if (found != std::string_view::npos) quoted += '\\';
    quoted += found == std::string_view::npos ? c : kLetters[found];
  }
  return quoted += '"';
}

std::string print(Runtime& rt, Value value, Style style, const Limit& limit) {
  Printer printer(rt, style, limit);
  printer.print(value);
  return std::move(printer.text);
}

void append_text(Runtime& rt, Value value, std::string& text) {
  if (is(value, Type::kString)) {
    text += value.text();
  } else if (is_number(value)) {
    text += number_text(value);
  } else if (is(value, Type::kChar)) {
    append_utf8(text, value.as_char());
  } else if (is(value, Type::kStringBuilder)) {
    text += value.host<StringBuilder>().text;
  } else if (is(value, Type::kRegex)) {
    text += value.host<machine::Regex>().pattern();
  } else if (is(value, Type::kNamespace)) {
    text += value.host<Namespace>().name;
  } else if (is(value, Type::kClass)) {
    text += "class " + value.host<Class>().name;
  } else if (is(value, Type::kTagged) && is_instant(as<Tagged>(value))) {
    text += instant_text(as<Tagged>(value).form);
  } else if (is(value, Type::kTagged) && is(as<Tagged>(value).form, Type::kString)) {
    text += as<Tagged>(value).form.text();
  } else if (is(value, Type::kException)) {
    const auto& exception = as<Exception>(value);
    text += exception.type.host<Class>().name;
    if (is(exception.message, Type::kString)) text.append(": ").append(exception.message.text());
    if (!exception.data.is_nil()) text += " " + print(rt, exception.data);
  } else if (const Value method = rt.classes.own_method(value, "toString"); !method.is_nil()) {
    text += text_of(rt, rt.invoke(method, value));
  } else if (!value.is_nil()) {
    text += print(rt, value);
  }
  rt.heap().require_room(text.size());
}

std::string describe(Runtime& rt, Value value) {
  constexpr std::size_t kLongest = 60;
  if (is(value, Type::kString) && value.text().size() > kLongest)
    return quote_string(utf8_prefix(value.text(), kLongest)) + "...";
  const bool is_small = !value.is_object() || is(value, Type::kString) || is(value, Type::kKeyword) ||
                        is(value, Type::kSymbol) || is_function(value);
  return is_small ? print(rt, value) : fmt::format("a {}", rt.classes.of(value).simple_name());
}

}  // namespace warrant::lang::lisp
