#include <algorithm>
#include <memory>

#include "lang/lisp/compiler/compiler.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/printer.h"

namespace warrant::lang::lisp {
namespace {

// Takes a var, its metadata and perhaps its value.
constexpr machine::Builtin kDefine = internal([](Runtime& rt, Args a) {
  auto& var = a[0].host<Var>();
  if (a.size() == 3) rt.namespaces.set_root(var, a[2]);
  if (a.size() == 3 || !rt.namespaces.is_bound(var)) rt.namespaces.set_meta(var, a[1]);
  return a[0];
});

constexpr machine::Builtin kRequireThrowable = internal([](Runtime& rt, Args a) {
  return expect(rt, a[0], Type::kException, "an exception, such as (ex-info \"message\" {})");
});

bool is_clause(Runtime& rt, Value form, std::string_view name) {
  return is_seq(form) && is_symbol(first(rt, form), name);
}

}  // namespace

struct Compiler::SpecialForm {
  std::string_view name;
  std::size_t least;
  std::size_t most;
  void (Compiler::*compile)(Values, Target);
};

const Compiler::SpecialForm* Compiler::find_special(std::string_view name) {
  static constexpr auto kForms = std::to_array<SpecialForm>({
      {"def", 1, 3, &Compiler::compile_def},
      {"if", 2, 3, &Compiler::compile_if},
      {"do", 0, SIZE_MAX, &Compiler::compile_body},
      {"quote", 1, 1, &Compiler::compile_quote},
      {"var", 1, 1, &Compiler::compile_var},
      {"let*", 1, SIZE_MAX, &Compiler::compile_let},
      {"loop*", 1, SIZE_MAX, &Compiler::compile_loop},
      {"letfn*", 1, SIZE_MAX, &Compiler::compile_letfn},
      {"recur", 0, SIZE_MAX, &Compiler::compile_recur},
      {"fn*", 1, SIZE_MAX, &Compiler::compile_fn},
      {"throw", 1, 1, &Compiler::compile_throw},
      {"try", 0, SIZE_MAX, &Compiler::compile_try},
      {"set!", 2, 2, &Compiler::compile_set},
  });
  const auto* found = std::ranges::find(kForms, name, &SpecialForm::name);
  return found == kForms.end() ? nullptr : found;
}

bool Compiler::is_special(std::string_view name) {
  return find_special(name) != nullptr || name == "&" || name == "catch" || name == "finally" || name == "new" ||
         name == ".";
}

bool Compiler::compile_special(Value head, Values arguments, Target target) {
  const SpecialForm* form = is(head, Type::kSymbol) ? find_special(full_name(head)) : nullptr;
  if (form == nullptr) return false;
  if (arguments.size() < form->least || arguments.size() > form->most) {
    fail(fmt::format("Too {} arguments to {}", arguments.size() < form->least ? "few" : "many", form->name));
  }
  (this->*form->compile)(arguments, target);
  return true;
}

void Compiler::compile_def(Values arguments, Target target) {
  const Value name = arguments[0];
  Namespace& space = rt_.namespaces.current();
  if (!is(name, Type::kSymbol)) fail("First argument to def must be a symbol");
  if (!is_simple_symbol(name) && named(name).space.text() != space.name)
    fail(fmt::format("Can't def {} from the namespace {}", full_name(name), space.name));
  if (arguments.size() == 3 && !is(arguments[1], Type::kString)) fail("Too many arguments to def");
  const auto quoted = [&](Value form) { return list_of(rt_, rt_.symbol("quote"), form); };
  Value meta = meta_of(name);
  if (arguments.size() == 3) meta = assoc(rt_, meta, rt_.keyword("doc"), arguments[1]);
  if (const Value tag = get(rt_, meta, rt_.keyword("tag"));
      is(tag, Type::kSymbol) && rt_.classes.find(full_name(tag)) == nullptr) {
    meta = assoc(rt_, meta, rt_.keyword("tag"), quoted(tag));
  }
  Var& var = rt_.namespaces.intern(space, short_name(name));
  var.is_macro = var.is_macro && get(rt_, meta, rt_.keyword("macro")).truthy();
  defining_ = var.qualified_name();
  const std::array parts{var.self, meta, arguments.back()};
  call_builtin(kDefine, std::span(parts).first(arguments.size() == 1 ? 2 : 3), target);
  defining_.clear();
}

void Compiler::compile_if(Values arguments, Target target) {
  const Value otherwise = arguments.size() == 3 ? arguments[2] : Value();
  if (is(arguments[0], Type::kKeyword)) return compile(arguments[1], target);
  const Label second = code_.label();
  const Label done = code_.label();
  branch(arguments[0], false, second);
  compile(arguments[1], target);
  if (!target.returns) code_.jump(done);
  code_.bind(second);
  compile(otherwise, target);
  if (!target.returns) code_.bind(done);
}

void Compiler::compile_quote(Values arguments, Target target) { deliver_constant(arguments[0], target); }

void Compiler::compile_var(Values arguments, Target target) {
  if (!is(arguments[0], Type::kSymbol)) fail("var needs a symbol");
  deliver_constant(resolve(arguments[0]).self, target);
}

void Compiler::declare(Value symbol, int reg) {
  if (!is(symbol, Type::kSymbol)) fail("Bad binding form, expected a symbol, but got " + describe(rt_, symbol));
  if (!is_simple_symbol(symbol)) fail(fmt::format("Can't let qualified name: {}", full_name(symbol)));
  const Value field = meta_of(symbol).is_nil() ? Value() : get(rt_, meta_of(symbol), rt_.keyword("clojure.core/field"));
  locals_.push_back({std::string(full_name(symbol)), reg, field.is_int() ? static_cast<int>(field.as_int()) : -1});
}

ValueList Compiler::binding_pairs(Value bindings) {
  if (!is(bindings, Type::kVector) || count(rt_, bindings) % 2 != 0)
    fail("Bindings must be a vector with an even number of forms");
  return to_list(rt_, bindings);
}

void Compiler::bind_in_order(Value bindings) {
  const ValueList pairs = binding_pairs(bindings);
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    const int reg = temporary();
    compile(pairs[i + 1], {reg});
    declare(pairs[i], reg);
  }
}

void Compiler::compile_let(Values arguments, Target target) {
  bind_in_order(arguments[0]);
  compile_body(arguments.subspan(1), target);
}

void Compiler::compile_loop(Values arguments, Target target) {
  const auto outer_locals = std::ssize(locals_);
  bind_in_order(arguments[0]);
  const Loop loop{code_.label(), {locals_.begin() + outer_locals, locals_.end()}};
  const Loop* const outer = std::exchange(loop_, &loop);
  code_.bind(loop.start);
  compile_body(arguments.subspan(1), {target.reg, target.returns, true});
  loop_ = outer;
}

// Whether the form is made of constants, names and function calls only, and does not mention `name`.
bool Compiler::is_plain_without(Value form, std::string_view name) {
  rt_.check_native_stack();
  if (is(form, Type::kSymbol)) {
    const Var* var = global_named(form);
    return full_name(form) != name && (var != nullptr ? !var->is_macro : is_lexical(form)) &&
           !is_special(full_name(form));
  }
  if (!is_collection(form)) return true;
  for (const Value item : Items(rt_, form)) {
    if (!is_plain_without(item, name)) return false;
  }
  return meta_of(form).is_nil();
}

// A new value goes straight into its variable when no later argument can read the old one.
void Compiler::compile_recur(Values arguments, Target target) {
  if (!target.in_tail) fail("Can only recur from tail position");
  const std::vector<Local>& variables = loop_->variables;
  if (arguments.size() != variables.size()) {
    fail(fmt::format("Mismatched argument count to recur, expected: {} args, got: {}", variables.size(),
                     arguments.size()));
  }
  std::vector<std::pair<int, int>> moves;
  std::vector<std::size_t> counters;  // such as (inc i), which can as well wait until the end
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Value argument = arguments[i];
    const Local& variable = variables[i];
    const Local* visible = find_local(variable.name);
    const auto is_itself = [&](Value form) { return is_symbol(form, variable.name) && visible->reg == variable.reg; };
    const auto is_free_of = [&](Value form) { return is_plain_without(form, variable.name); };
    if (is_itself(argument)) continue;
    if (find_intrinsic(argument) != nullptr && count(rt_, argument) == 2 && is_itself(nth(rt_, argument, 1))) {
      counters.push_back(i);
    } else if (is_plain_without(argument, "") && std::ranges::all_of(arguments.subspan(i + 1), is_free_of)) {
      compile(argument, {variable.reg});
    } else {
      moves.emplace_back(variable.reg, temporary());
      compile(argument, {moves.back().second});
    }
  }
  for (const std::size_t i : counters) compile(arguments[i], {variables[i].reg});
  for (const auto& [variable, value] : moves) code_.emit(Op::kMove, variable, value);
  code_.jump(loop_->start);
}

std::vector<Compiler::Local> Compiler::emit_closure(Values arguments, int destination) {
  Shared shared{this, {}, {}};
  if (is(arguments[0], Type::kSymbol)) {
    shared.self_name = full_name(arguments[0]);
    arguments = arguments.subspan(1);
  }
  const std::string name =
      !defining_.empty() ? std::exchange(defining_, {}) : (shared.self_name.empty() ? "fn" : shared.self_name);
  const Value single = !arguments.empty() && is(arguments[0], Type::kVector) ? make_list(rt_, arguments) : Value();
  if (!single.is_nil()) arguments = {&single, 1};
  if (arguments.empty()) fail("A function needs a vector of parameters");

  std::vector<std::unique_ptr<Compiler>> arities;
  std::vector<int> counts;  // -1 for a variadic arity
  for (const Value arity : arguments) {
    if (!is_seq(arity) || !is(first(rt_, arity), Type::kVector)) fail("A function needs a vector of parameters");
    const ValueList parameters = to_list(rt_, first(rt_, arity));
    const auto fixed = static_cast<int>(
        std::ranges::find_if(parameters, [](Value each) { return is_symbol(each, "&"); }) - parameters.begin());
    const bool variadic = fixed < std::ssize(parameters);
    if (variadic && fixed + 2 != std::ssize(parameters)) fail("& must be followed by exactly one parameter");
    if (std::ranges::count(counts, variadic ? -1 : fixed) > 0) fail("Can't have 2 overloads with the same arity");
    counts.push_back(variadic ? -1 : fixed);
    Compiler& inner = *arities.emplace_back(new Compiler(rt_, shared, origin_, name, fixed, variadic));
    for (const Value parameter : parameters) {
      if (!is_symbol(parameter, "&")) inner.declare(parameter, inner.temporary());
    }
    const Loop loop{inner.code_.label(), inner.locals_};
    inner.loop_ = &loop;
    inner.code_.bind(loop.start);
    inner.compile_body(to_list(rt_, rest(rt_, arity)).span(), {inner.temporary(), true, true});
    inner.loop_ = nullptr;
  }
  // Only now are all the captures known.
  const machine::Function* function = nullptr;
  for (auto inner = arities.rbegin(); inner != arities.rend(); ++inner) {
    if (function != nullptr) (*inner)->code_.overload(*function);
    function = &(*inner)->finish();
  }
  const Scope scope(*this);
  const int first_capture = top_;
  for (const Local& capture : shared.captures) {
    const int reg = temporary();
    deliver(lexical_register(capture.name, reg), {reg});
  }
  code_.closure(destination, *function, first_capture);
  return shared.captures;
}

void Compiler::compile_fn(Values arguments, Target target) {
  emit_closure(arguments, target.reg);
  deliver(target.reg, target);
}

// The closures are made first, and then given each other.
void Compiler::compile_letfn(Values arguments, Target target) {
  const ValueList pairs = binding_pairs(arguments[0]);
  const int first_register = top_;
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    declare(pairs[i], temporary());
    code_.load(locals_.back().reg, {});
  }
  std::vector<std::vector<Local>> captures;
  for (std::size_t i = 1; i < pairs.size(); i += 2) {
    const Value form = expand(rt_, pairs[i], this);
    if (!is_clause(rt_, form, "fn*") || count(rt_, form) < 2) fail("letfn* binds only functions");
    captures.push_back(emit_closure(to_list(rt_, rest(rt_, form)).span(), first_register + static_cast<int>(i / 2)));
  }
  for (std::size_t closure = 0; closure < captures.size(); ++closure) {
    for (std::size_t i = 0; i < captures[closure].size(); ++i) {
      const Local* local = find_local(captures[closure][i].name);
      if (local != nullptr && local->reg >= first_register) {
        code_.emit(Op::kSetCapture, first_register + static_cast<int>(closure), local->reg, static_cast<int>(i));
      }
    }
  }
  compile_body(arguments.subspan(1), target);
}

void Compiler::compile_throw(Values arguments, Target /*target*/) {
  const int exception = temporary();
  call_builtin(kRequireThrowable, arguments, {exception});
  code_.emit(Op::kThrow, exception);
}

void Compiler::compile_catches(Values body, Values catches, int result) {
  if (catches.empty()) return compile_body(body, {result});
  const Label begin = code_.label();
  const Label caught = code_.label();
  const Label done = code_.label();
  code_.bind(begin);
  compile_body(body, {result});
  code_.jump(done);
  code_.bind(caught);
  const Scope scope(*this);
  const int exception = temporary();
  code_.handler(begin, caught, caught, exception);
  for (const Value clause : catches) {
    const ValueList parts = to_list(rt_, clause);
    if (!is_clause(rt_, clause, "catch") || parts.size() < 3)
      fail("Only (catch Class name ...) and a last finally may follow a catch");
    const Scope clause_scope(*this);
    const Label next_clause = code_.label();
    const int test = temporary();
    compile(is_keyword(parts[1], "default") ? rt_.classes.builtin("Throwable").self : parts[1], {temporary()});
    code_.emit(Op::kMove, temporary(), exception);
    code_.call_builtin(test, 2, core_builtin("instance?"));
    code_.branch(Op::kJumpIfFalse, test, 0, next_clause);
    declare(parts[2], exception);
    compile_body(parts.span().subspan(3), {result});
    code_.jump(done);
    code_.bind(next_clause);
  }
  code_.emit(Op::kThrow, exception);
  code_.bind(done);
}

void Compiler::compile_try(Values arguments, Target target) {
  const bool has_finally = !arguments.empty() && is_clause(rt_, arguments.back(), "finally");
  const Values guarded = arguments.first(arguments.size() - (has_finally ? 1 : 0));
  const auto body = static_cast<std::size_t>(
      std::ranges::find_if(guarded, [&](Value form) { return is_clause(rt_, form, "catch"); }) - guarded.begin());
  const int result = temporary();
  const Label begin = code_.label();
  code_.bind(begin);
  compile_catches(guarded.first(body), guarded.subspan(body), result);
  if (has_finally) {
    const int failed = temporary();
    const Label caught = code_.label();
    const Label clean_up = code_.label();
    const Label done = code_.label();
    code_.load(failed, Value::boolean(false));
    code_.jump(clean_up);
    code_.bind(caught);
    code_.handler(begin, caught, caught, result);
    code_.load(failed, Value::boolean(true));
    code_.bind(clean_up);
    compile_body(to_list(rt_, rest(rt_, arguments.back())).span(), {temporary()});
    code_.branch(Op::kJumpIfFalse, failed, 0, done);
    code_.emit(Op::kThrow, result);
    code_.bind(done);
  }
  deliver(result, target);
}

void Compiler::compile_set(Values arguments, Target target) {
  const Value place = arguments[0];
  if (is(place, Type::kSymbol) && !is_lexical(place))
    return call_builtin(core_builtin("set-binding!"), std::array{resolve(place).self, arguments[1]}, target);
  const int field = is(place, Type::kSymbol) ? field_of(full_name(place)) : -1;
  if (field < 0) fail("set! changes only a bound dynamic var or a mutable field of a deftype");
  const int base = temporary();
  const int instance = temporary();
  deliver(lexical_register(full_name(place), instance), {instance});
  code_.load(temporary(), Value::integer(field));
  compile(arguments[1], {temporary()});
  code_.call_builtin(base, 3, core_builtin("instance-field"));
  deliver(base, target);
}

}  // namespace warrant::lang::lisp
