#include "lang/lisp/compiler/compiler.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/hash_map.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/reader.h"

namespace warrant::lang::lisp {
namespace {

constexpr machine::Builtin kBuildKeywordMap = internal([](Runtime& rt, Args a) { return make_array_map(rt, a); });

constexpr machine::Builtin kBuildMap = internal([](Runtime& rt, Args a) {
  const Value map = make_map(rt, a);
  if (count(rt, map) != a.size() / 2) rt.throw_new("IllegalArgumentException", "Duplicate key in a map literal");
  return map;
});

constexpr machine::Builtin kBuildSet = internal([](Runtime& rt, Args a) {
  const Value set = make_set(rt, a);
  if (count(rt, set) != a.size()) rt.throw_new("IllegalArgumentException", "Duplicate key in a set literal");
  return set;
});

constexpr machine::Builtin kLookUpKeyword =
    internal([](Runtime& rt, Args a) { return get(rt, a[1], a[0], a.size() == 3 ? a[2] : Value()); });

// (.method object ...), (Class. ...), (new Class ...) and (. object method ...) as ordinary calls.
Value expand_interop(Runtime& rt, Value form, std::string_view head) {
  const auto call = [&](std::string_view function, Value first_argument, Value others) {
    return cons(rt, rt.symbol(fmt::format("{}/{}", kCore, function)), cons(rt, first_argument, others));
  };
  const Value arguments = rest(rt, form);
  if (head == "new") return call("construct", first(rt, arguments), rest(rt, arguments));
  if (head != "." && head.ends_with('.'))
    return call("construct", rt.symbol(head.substr(0, head.size() - 1)), arguments);
  if (seq(rt, arguments).is_nil()) fail_to_compile(rt, "syntax", fmt::format("{} needs an object", head));
  const Value object = first(rt, arguments);
  if (head != ".")
    return call("call-member", object,
                cons(rt, rt.keyword(head.substr(head.starts_with(".-") ? 2 : 1)), rest(rt, arguments)));
  const Value message = is_seq(nth(rt, arguments, 1, {})) ? nth(rt, arguments, 1) : rest(rt, arguments);
  if (!is(first(rt, message), Type::kSymbol)) fail_to_compile(rt, "syntax", "(. object member) needs a member's name");
  const std::string_view member = short_name(first(rt, message));
  if (is_simple_symbol(object) && find_library_module(full_name(object)) != nullptr &&
      is_class_name(full_name(object))) {
    return cons(rt, rt.symbol(fmt::format("{}/{}", full_name(object), member)), rest(rt, message));
  }
  return cons(rt, rt.symbol(fmt::format(".{}", member)), cons(rt, object, rest(rt, message)));
}

}  // namespace

Compiler::Compiler(Runtime& rt, Shared& shared, const Origin& origin, std::string name, int parameters, bool variadic)
    : rt_(rt), shared_(shared), origin_(origin), code_(rt, std::move(name), origin.source, parameters, variadic) {
  code_.at(origin.position);
}

Value Compiler::compile_top_level(Runtime& rt, Value form, const Origin& origin) {
  Shared shared;
  Compiler compiler(rt, shared, origin, "", 0, false);
  compiler.compile(form, {compiler.temporary(), true});
  return rt.heap().closure(compiler.finish());
}

const machine::Function& Compiler::finish() {
  const Result<const machine::Function*> function = code_.finish(static_cast<int>(shared_.captures.size()));
  if (!function) fail(function.error().message);
  return **function;
}

void Compiler::fail(const std::string& message) { fail_to_compile(rt_, "syntax", message, origin_); }

Value Compiler::expand(Runtime& rt, Value form, Compiler* scope) {
  const Value head = is_seq(form) ? first(rt, form) : Value();
  if (!is(head, Type::kSymbol) || (scope != nullptr && scope->is_lexical(head))) return form;
  const std::string_view name = full_name(head);
  rt.poll();
  if (name == "new" || (is_simple_symbol(head) && name != ".." && (name.starts_with('.') || name.ends_with('.'))))
    return expand_interop(rt, form, name);
  Var* var = is_special(name) ? nullptr : rt.namespaces.resolve(rt.namespaces.current(), head);
  if (var == nullptr || !var->is_macro) return form;
  ValueList arguments(rt.heap());
  arguments.push_back(form);
  arguments.push_back(scope != nullptr && var->origin == nullptr ? scope->environment() : Value());
  for (const Value argument : Items(rt, rest(rt, form))) arguments.push_back(argument);
  const Value macro = rt.namespaces.value(*var);
  if (!accepts(macro, arguments.size())) {
    fail_to_compile(rt, "syntax",
                    fmt::format("Wrong number of args ({}) passed to: {}", arguments.size() - 2, var->qualified_name()),
                    scope != nullptr ? scope->origin_ : Origin{}, head);
  }
  if (scope == nullptr) return rt.call(macro, arguments.span());
  machine::Outcome expansion = rt.protect([&] { return rt.call(macro, arguments.span()); });
  if (expansion) return *expansion;
  // The form is where to look, more than the inside of the macro.
  machine::Fault& fault = expansion.error();
  fault.trace.insert(fault.trace.begin(), {"", scope->origin_.source, scope->origin_.position});
  rt.raise(std::move(fault));
}

Value Compiler::environment() {
  Value names;
  for (const Compiler* each = this; each != nullptr; each = each->shared_.outer) {
    for (const Local& local : each->locals_) names = assoc(rt_, names, rt_.symbol(local.name), rt_.symbol(local.name));
  }
  return names;
}

void Compiler::move_to(Position position) {
  if (position.line != 0) code_.at(origin_.position = position);
}

void Compiler::compile(Value form, Target target) {
  rt_.check_native_stack();
  const Scope scope(*this);
  const Position outer = origin_.position;
  move_to(position_of(form));
  if (is(form, Type::kSymbol)) {
    compile_symbol(form, target);
  } else if (is_constant(form)) {
    deliver_constant(is_seq(form) ? rt_.empty_list : form, target);
  } else if (!is_seq(form)) {
    compile_collection(form, target);
  } else if (const Value expanded = expand(rt_, form, this); !expanded.identical(form)) {
    compile(expanded, target);
  } else {
    compile_call(form, target);
  }
  move_to(outer);
}

bool Compiler::is_constant(Value form) {
  rt_.check_native_stack();
  if (is(form, Type::kSymbol)) return false;
  if (!is_collection(form) || is(form, Type::kRecord)) return true;
  if (is_seq(form)) return seq(rt_, form).is_nil();
  for (const Value item : Items(rt_, form)) {
    if (!is_constant(item)) return false;
  }
  return is_constant(meta_of(form));
}

void Compiler::compile_body(Values forms, Target target) {
  if (forms.empty()) return deliver_constant({}, target);
  for (const Value form : forms.first(forms.size() - 1)) {
    const Scope scope(*this);
    compile(form, {temporary()});
  }
  compile(forms.back(), target);
}

void Compiler::deliver(int reg, Target target) {
  if (target.returns) {
    code_.emit(Op::kReturn, reg);
  } else if (reg != target.reg) {
    code_.emit(Op::kMove, target.reg, reg);
  }
}

void Compiler::deliver_constant(Value value, Target target) {
  code_.load(target.reg, value);
  deliver(target.reg, target);
}

// A register that holds the form's value: a local's own, or a new temporary.
int Compiler::operand(Value form) {
  const Local* local = is_simple_symbol(form) ? find_local(full_name(form)) : nullptr;
  if (local != nullptr && local->field < 0) return local->reg;
  const int reg = temporary();
  compile(form, {reg});
  return reg;
}

const Compiler::Local* Compiler::find_local(std::string_view name) const {
  const auto found =
      std::find_if(locals_.rbegin(), locals_.rend(), [&](const Local& local) { return local.name == name; });
  return found == locals_.rend() ? nullptr : &*found;
}

bool Compiler::is_lexical(Value symbol) const {
  if (!is_simple_symbol(symbol)) return false;
  for (const Compiler* each = this; each != nullptr; each = each->shared_.outer) {
    if (each->find_local(full_name(symbol)) != nullptr || each->shared_.self_name == full_name(symbol)) return true;
  }
  return false;
}

int Compiler::field_of(std::string_view name) const {
  if (const Local* local = find_local(name)) return local->field;
  return shared_.outer == nullptr || shared_.self_name == name ? -1 : shared_.outer->field_of(name);
}

int Compiler::lexical_register(std::string_view name, int scratch) {
  if (const Local* local = find_local(name)) return local->reg;
  if (shared_.self_name == name) {
    code_.emit(Op::kLoadSelf, scratch);
    return scratch;
  }
  const auto index = std::ranges::find(shared_.captures, name, &Local::name) - shared_.captures.begin();
  if (index == std::ssize(shared_.captures)) shared_.captures.push_back({std::string(name)});
  code_.emit(Op::kGetCapture, scratch, 0, static_cast<int>(index));
  return scratch;
}

Var* Compiler::global_named(Value form) {
  return is(form, Type::kSymbol) && !is_lexical(form) ? rt_.namespaces.resolve(rt_.namespaces.current(), form)
                                                      : nullptr;
}

Var& Compiler::resolve(Value symbol) {
  Var* var = rt_.namespaces.resolve(rt_.namespaces.current(), symbol);
  if (var != nullptr) return *var;
  move_to(position_of(symbol));
  if (const std::optional<std::string> reason = why_unsupported(rt_, symbol))
    fail_to_compile(rt_, "unsupported", *reason, origin_, symbol);
  fail_to_compile(rt_, "unknown-symbol", fmt::format("Unknown symbol: {}", full_name(symbol)), origin_, symbol);
}

void Compiler::compile_symbol(Value symbol, Target target) {
  if (is_lexical(symbol)) {
    const int field = field_of(full_name(symbol));
    if (field < 0) return deliver(lexical_register(full_name(symbol), target.reg), target);
    const int base = temporary();
    deliver(lexical_register(full_name(symbol), base + 1), {base + 1});
    code_.load(base + 2, Value::integer(field));
    code_.call_builtin(base, 2, core_builtin("instance-field"));
    return deliver(base, target);
  }
  if (const Class* type = global_named(symbol) == nullptr ? rt_.classes.find(full_name(symbol)) : nullptr)
    return deliver_constant(type->self, target);
  const Var& var = resolve(symbol);
  if (var.is_macro)
    fail_to_compile(rt_, "syntax", fmt::format("Can't take value of a macro: #'{}", var.qualified_name()), origin_,
                    symbol);
  // The library's macros expand into calls of its private helpers.
  if (var.is_private && var.origin == nullptr && var.space != rt_.namespaces.current().name) {
    fail_to_compile(rt_, "private", fmt::format("#'{} is not public", var.qualified_name()), origin_, symbol);
  }
  code_.emit(Op::kGetGlobal, target.reg, 0, var.global);
  deliver(target.reg, target);
}

void Compiler::compile_collection(Value collection, Target target) {
  if (const Value meta = meta_of(collection); !meta.is_nil()) {
    return call_builtin(core_builtin("with-meta"), std::array{with_meta(rt_, collection, {}), meta}, target);
  }
  if (!is_map(collection))
    return call_builtin(is(collection, Type::kSet) ? kBuildSet : core_builtin("vector"),
                        to_list(rt_, collection).span(), target);
  ValueList parts(rt_.heap());
  bool only_keywords = is(collection, Type::kArrayMap);
  for (const Value entry : Items(rt_, collection)) {
    only_keywords = only_keywords && is(first(rt_, entry), Type::kKeyword);
    for (const Value part : Items(rt_, entry)) parts.push_back(part);
  }
  call_builtin(only_keywords ? kBuildKeywordMap : kBuildMap, parts.span(), target);
}

// The target itself where nothing above it is in use, which saves a move.
int Compiler::call_base(Target target) {
  const bool is_free = target.reg == top_ - 1 && (locals_.empty() || locals_.back().reg < target.reg);
  return is_free ? target.reg : temporary();
}

void Compiler::call_builtin(const machine::Builtin& builtin, Values arguments, Target target) {
  const int base = call_base(target);
  for (const Value argument : arguments) compile(argument, {temporary()});
  code_.call_builtin(base, static_cast<int>(arguments.size()), builtin);
  deliver(base, target);
}

void Compiler::compile_call(Value form, Target target) {
  const ValueList items = to_list(rt_, form);
  const Value head = items[0];
  const Values arguments = items.span().subspan(1);
  if (compile_special(head, arguments, target) || compile_intrinsic(form, target)) return;
  if (is(head, Type::kKeyword) && (arguments.size() == 1 || arguments.size() == 2))
    return call_builtin(kLookUpKeyword, items.span(), target);
  const Var* var = global_named(head);
  const bool by_global = var != nullptr && !var->is_private;
  // (Long/MAX_VALUE) is the field, as in Clojure.
  if (by_global && arguments.empty() && is_class_name(var->space) && is_upper(var->name[0]))
    return compile(head, target);
  const int base = call_base(target);
  if (!by_global) compile(head, {base});
  for (const Value argument : arguments) compile(argument, {temporary()});
  code_.emit(by_global ? Op::kCallGlobal : Op::kCall, base, static_cast<int>(arguments.size()),
             by_global ? var->global : 0);
  deliver(base, target);
}

}  // namespace warrant::lang::lisp
