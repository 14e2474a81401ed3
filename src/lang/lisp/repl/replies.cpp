#include "lang/lisp/repl/replies.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/json.h"
#include "lang/lisp/printer.h"
#include "lang/lisp/repl/edn.h"

namespace warrant::lang::lisp {
namespace {

using machine::Fault;
using machine::FaultKind;

constexpr Limit kResultSize{"result-size", 8 * kMiB, "bytes",
                            "if the sequence is infinite, use take; otherwise ask for a part of it"};

std::string_view type_name(Runtime& rt, Value value) {
  switch (type_of(value)) {
    case Type::kNil:
      return "nil";
    case Type::kBool:
      return "bool";
    case Type::kInt:
    case Type::kBigInt:
      return "int";
    case Type::kFloat:
      return "float";
    case Type::kRatio:
      return "ratio";
    case Type::kDecimal:
      return "decimal";
    case Type::kChar:
      return "char";
    case Type::kString:
      return "string";
    case Type::kKeyword:
      return "keyword";
    case Type::kSymbol:
      return "symbol";
    case Type::kList:
      return "list";
    case Type::kVector:
      return "vector";
    case Type::kSet:
      return "set";
    case Type::kRecord:
      return "record";
    case Type::kVar:
      return "var";
    case Type::kAtom:
      return "atom";
    case Type::kRegex:
      return "regex";
    case Type::kException:
      return "exception";
    case Type::kNamespace:
      return "namespace";
    case Type::kClass:
      return "class";
    default:
      break;
  }
  if (is_function(value) || rt.classes.is_instance(value, "MultiFn")) return "fn";
  if (is_map(value)) return "map";
  return is_seq(value) ? "seq" : "object";
}

Json encoded(Runtime& rt, Value value, Encoding encoding) {
  return encoding == Encoding::kEdn ? verbatim_edn(rt, value) : json_of(rt, value, Unfit::kPrint);
}

std::string_view type_of_exception(Runtime& rt, Value exception) {
  constexpr auto kTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"ReaderException", "reader/error"},
      {"ArityException", "runtime/arity"},
      {"ArithmeticException", "runtime/arithmetic"},
      {"ClassCastException", "runtime/type"},
      {"NullPointerException", "runtime/type"},
      {"IndexOutOfBoundsException", "runtime/index"},
      {"IllegalArgumentException", "runtime/argument"},
      {"AssertionError", "runtime/assertion"},
      {"IOException", "runtime/io"},
      {"StackOverflowError", "limit/depth"},
  });
  const auto* found =
      std::ranges::find_if(kTypes, [&](const auto& row) { return rt.classes.is_instance(exception, row.first); });
  return found == kTypes.end() ? "runtime/exception" : found->second;
}

std::string type_of_fault(const Fault& fault) {
  switch (fault.kind) {
    case FaultKind::kArity:
      return "runtime/arity";
    case FaultKind::kUnbound:
      return "runtime/unbound";
    case FaultKind::kInterrupted:
      return "runtime/interrupted";
    case FaultKind::kExit:
      return "runtime/exit";
    case FaultKind::kDepthLimit:
      return "limit/depth";
    default:
      break;
  }
  if (fault.catchable()) return "runtime/exception";
  return "limit/" + (fault.code.starts_with("max-") ? fault.code.substr(4) : fault.code);
}

void place(JsonObject& error, const Origin& where, const Origin& form) {
  if (where.position.line == 0) return;
  error["line"] = where.position.line;
  error["column"] = where.position.column;
  error.erase("file");
  if (where.source != form.source) error["file"] = where.source;
}

// The library's own frames, which have no source, are left out. So are the repeats of a recursion.
void add_trace(JsonObject& error, const Fault& fault, const Origin& form) {
  JsonArray trace;
  for (const machine::TraceEntry& entry : fault.trace) {
    if (entry.source.empty() || entry.function.empty()) continue;
    Json call = JsonObject{{"function", entry.function},
                           {"source", entry.source},
                           {"line", entry.position.line},
                           {"column", entry.position.column}};
    if (trace.empty() || trace.back() != call) trace.push_back(std::move(call));
  }
  if (!trace.empty()) error["trace"] = std::move(trace);
  const auto own = std::ranges::find(fault.trace, form.source, &machine::TraceEntry::source);
  place(error, own == fault.trace.end() ? form : Origin{own->source, own->position}, form);
}

void add_near_names(Runtime& rt, JsonObject& error, Value symbol) {
  std::vector<std::string> names = rt.namespaces.visible_names(rt.namespaces.current());
  const std::string_view qualifier = is_simple_symbol(symbol) ? "" : named(symbol).space.text();
  if (Namespace* space =
          qualifier.empty() ? nullptr : rt.namespaces.find_or_alias(rt.namespaces.current(), qualifier)) {
    names.clear();
    for (const auto& [name, var] : rt.namespaces.all_vars(*space)) {
      if (!var->is_private) names.push_back(fmt::format("{}/{}", qualifier, name));
    }
  }
  std::vector<std::string> near = near_names(full_name(symbol), names);
  // The right name, without its namespace.
  for (const std::string& name : names) {
    if (name.ends_with(fmt::format("/{}", full_name(symbol))) && !is_upper(name[0])) near.insert(near.begin(), name);
  }
  error["suggestions"] = json_strings(near);
}

// The reader and the compiler say in an exception's data where and what.
void add_source_details(Runtime& rt, JsonObject& error, Value data, const Origin& form) {
  const auto member = [&](std::string_view name) { return get(rt, data, rt.keyword(name)); };
  if (is(member("type"), Type::kKeyword)) error["type"] = fmt::format("compiler/{}", short_name(member("type")));
  if (member("line").is_int() && member("column").is_int()) {
    const Position position{static_cast<std::uint32_t>(member("line").bits()),
                            static_cast<std::uint32_t>(member("column").bits())};
    place(error, {is(member("file"), Type::kString) ? std::string(member("file").text()) : form.source, position},
          form);
  }
  if (member("incomplete").truthy()) error["incomplete"] = true;
  if (!is(member("symbol"), Type::kSymbol)) return;
  error["symbol"] = full_name(member("symbol"));
  if (string_at(error, "type") == "compiler/unknown-symbol") add_near_names(rt, error, member("symbol"));
}

std::string message_of(Runtime& rt, Value exception) {
  const Value message = as<Exception>(exception).message;
  return std::string(is(message, Type::kString) ? message.text() : rt.classes.of(exception).simple_name());
}

void add_exception(Runtime& rt, JsonObject& error, Value thrown, const Origin& form, Encoding encoding) {
  const auto& exception = as<Exception>(thrown);
  error["type"] = type_of_exception(rt, thrown);
  error["message"] = message_of(rt, thrown);
  if (rt.classes.is_instance(thrown, "CompilerException") || rt.classes.is_instance(thrown, "ReaderException")) {
    return add_source_details(rt, error, exception.data, form);
  }
  error["class"] = rt.classes.of(thrown).name;
  if (!exception.cause.is_nil()) error["cause"] = message_of(rt, exception.cause);
  if (exception.data.is_nil()) return;
  print(rt, exception.data, Style::kReadable, kResultSize);
  Json data = encoded(rt, exception.data, encoding);
  error["data"] = std::move(data);
}

}  // namespace

JsonObject result_json(Runtime& rt, Value value, Encoding encoding) {
  const std::string printed = print(rt, value, Style::kReadable, kResultSize);
  JsonObject result{{"type", type_name(rt, value)}};
  if (is(value, Type::kVar)) result["name"] = value.host<Var>().name;
  result.emplace("value", encoded(rt, value, encoding));
  result["printed"] = printed;
  return result;
}

JsonObject error_json(Runtime& rt, const Fault& fault, const Origin& form, Encoding encoding) {
  JsonObject error{{"type", type_of_fault(fault)}, {"message", fault.message}};
  if (string_at(error, "type")->starts_with("limit/")) error["limit"] = fault.code;
  if (fault.kind == FaultKind::kExit) error["exit"] = fault.value.as_int();
  add_trace(error, fault, form);
  if (!is(fault.value, Type::kException)) return error;
  // Data that cannot be printed, such as an infinite sequence, is left out.
  std::ignore = rt.protect([&] {
    add_exception(rt, error, fault.value, form, encoding);
    return Value();
  });
  return error;
}

}  // namespace warrant::lang::lisp
