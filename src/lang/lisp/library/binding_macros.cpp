// The macros that the rest of the library is written with, and destructuring.
#include "lang/lisp/compiler/evaluate.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/printer.h"

namespace warrant::lang::lisp {
namespace {

template <typename... Forms>
Value core_call(Runtime& rt, std::string_view name, Forms... forms) {
  return list_of(rt, rt.symbol(fmt::format("{}/{}", kCore, name)), forms...);
}

Value quoted(Runtime& rt, Value form) { return list_of(rt, rt.symbol("quote"), form); }

// Turns bindings with patterns into bindings of plain symbols.
class Destructurer {
 public:
  explicit Destructurer(Runtime& rt) : rt_(rt), bindings_(rt.heap()) {}

  void bind(Value pattern, Value value) {
    rt_.check_native_stack();
    if (is(pattern, Type::kSymbol)) {
      bindings_.push_back(pattern);
      bindings_.push_back(value);
    } else if (is(pattern, Type::kVector)) {
      bind_sequence(to_list(rt_, pattern).span(), named_value("vec__", value));
    } else if (is_map(pattern)) {
      bind_map(pattern, named_value("map__", core_call(rt_, "destructuring-map", value)));
    } else {
      fail_to_compile(rt_, "syntax", "Unsupported binding form: " + describe(rt_, pattern));
    }
  }

  Value named_value(std::string_view prefix, Value value) {
    const Value name = rt_.gensym(prefix);
    bind(name, value);
    return name;
  }

  Value result() { return make_vector(rt_, bindings_.span()); }

 private:
  void bind_sequence(Values patterns, Value whole) {
    const bool has_rest = std::ranges::any_of(patterns, [](Value each) { return is_symbol(each, "&"); });
    const Value remaining = has_rest ? named_value("seq__", core_call(rt_, "seq", whole)) : Value();
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      if (is_symbol(patterns[i], "&") || is_keyword(patterns[i], "as")) {
        if (i + 1 == patterns.size()) fail_to_compile(rt_, "syntax", "& and :as must be followed by a binding form");
        bind(patterns[i + 1], is_keyword(patterns[i], "as") ? whole : remaining);
        ++i;
      } else if (has_rest) {
        const Value item = named_value("first__", core_call(rt_, "first", remaining));
        bind(remaining, core_call(rt_, "next", remaining));
        bind(patterns[i], item);
      } else {
        bind(patterns[i], core_call(rt_, "nth", whole, from_size(i), Value()));
      }
    }
  }

  void bind_map(Value pattern, Value map) {
    const Value defaults = get(rt_, pattern, rt_.keyword("or"));
    const auto bind_key = [&](Value target, Value key) {
      const bool has_default = is(target, Type::kSymbol) && contains(rt_, defaults, target);
      bind(target,
           has_default ? core_call(rt_, "get", map, key, get(rt_, defaults, target)) : core_call(rt_, "get", map, key));
    };
    if (const Value whole = get(rt_, pattern, rt_.keyword("as")); !whole.is_nil()) bind(whole, map);
    for (const Value entry : Items(rt_, pattern)) {
      if (!is(first(rt_, entry), Type::kKeyword)) bind_key(first(rt_, entry), nth(rt_, entry, 1));
    }
    for (const Value entry : Items(rt_, pattern)) {
      const Value directive = first(rt_, entry);
      if (!is(directive, Type::kKeyword) || is_keyword(directive, "as") || is_keyword(directive, "or")) continue;
      for (const Value name : Items(rt_, nth(rt_, entry, 1))) {
        const Value key = key_for(directive, name);
        bind_key(rt_.symbol(short_name(name)), key);
      }
    }
  }

  // The key that a name under :keys, :strs or :syms stands for.
  Value key_for(Value directive, Value name) {
    if (is(name, Type::kSymbol) || is(name, Type::kKeyword)) {
      const Value space = named(directive).space;
      const std::string key =
          space.is_nil() ? std::string(full_name(name)) : fmt::format("{}/{}", space.text(), short_name(name));
      if (short_name(directive) == "keys") return rt_.keyword(key);
      if (short_name(directive) == "strs") return rt_.string(key);
      if (short_name(directive) == "syms") return quoted(rt_, rt_.symbol(key));
    }
    fail_to_compile(rt_, "syntax",
                    fmt::format("Unsupported binding: {} under :{}", describe(rt_, name), full_name(directive)));
  }

  Runtime& rt_;
  ValueList bindings_;
};

ValueList checked_bindings(Runtime& rt, Value bindings, std::string_view macro) {
  if (!is(bindings, Type::kVector) || count(rt, bindings) % 2 != 0) {
    fail_to_compile(rt, "syntax",
                    fmt::format("{} requires a vector with an even number of forms for its bindings", macro));
  }
  return to_list(rt, bindings);
}

Value let_form(Runtime& rt, Value bindings, Value body) {
  return cons(rt, rt.symbol("let*"), cons(rt, bindings, body));
}

Value expand_let(Runtime& rt, Value bindings, Values body) {
  const ValueList pairs = checked_bindings(rt, bindings, "let");
  Destructurer plain(rt);
  for (std::size_t i = 0; i < pairs.size(); i += 2) plain.bind(pairs[i], pairs[i + 1]);
  return let_form(rt, plain.result(), make_list(rt, body));
}

// Patterns are taken apart once before the loop, for later bindings to see, and again on each turn.
Value expand_loop(Runtime& rt, Value bindings, Values body) {
  const ValueList pairs = checked_bindings(rt, bindings, "loop");
  Destructurer before(rt);
  Destructurer each_turn(rt);
  ValueList variables(rt.heap());
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    const bool plain = is(pairs[i], Type::kSymbol);
    const Value variable = plain ? pairs[i] : before.named_value("loop__", pairs[i + 1]);
    before.bind(pairs[i], plain ? pairs[i + 1] : variable);
    if (!plain) each_turn.bind(pairs[i], variable);
    variables.push_back(variable);
    variables.push_back(variable);
  }
  if (count(rt, each_turn.result()) == 0) return cons(rt, rt.symbol("loop*"), cons(rt, bindings, make_list(rt, body)));
  const Value loop = list_of(rt, rt.symbol("loop*"), make_vector(rt, variables.span()),
                             let_form(rt, each_turn.result(), make_list(rt, body)));
  return let_form(rt, before.result(), list_of(rt, loop));
}

Value with_conditions(Runtime& rt, Value conditions, Value body) {
  const auto asserts = [&](std::string_view key) {
    Value forms = make_vector(rt, {});
    for (const Value test : Items(rt, get(rt, conditions, rt.keyword(key))))
      forms = conj(rt, forms, core_call(rt, "assert", test));
    return forms;
  };
  if (const Value after = asserts("post"); count(rt, after) > 0) {
    const Value result = rt.symbol("%");
    body = list_of(rt, let_form(rt, make_vector(rt, std::array{result, cons(rt, rt.symbol("do"), body)}),
                                conj(rt, after, result)));
  }
  return into(rt, asserts("pre"), body);
}

Value expand_arity(Runtime& rt, Value arity) {
  Value body = rest(rt, arity);
  if (count(rt, body) > 1 && is_map(first(rt, body))) body = with_conditions(rt, first(rt, body), rest(rt, body));
  const ValueList parameters = to_list(rt, first(rt, arity));
  Destructurer patterns(rt);
  for (Value& parameter : parameters) {
    if (is(parameter, Type::kSymbol)) continue;
    const Value pattern = std::exchange(parameter, rt.gensym("p__"));
    patterns.bind(pattern, parameter);
  }
  if (count(rt, patterns.result()) > 0) body = list_of(rt, let_form(rt, patterns.result(), body));
  return cons(rt, make_vector(rt, parameters.span()), body);
}

// Both ([x] body) and (([x] body) ([x y] body)) as a list of arities.
ValueList arities_of(Runtime& rt, Values forms) {
  const bool single = !forms.empty() && is(forms[0], Type::kVector);
  const ValueList arities = to_list(rt, single ? list_of(rt, make_list(rt, forms)) : make_list(rt, forms));
  if (arities.empty() || !std::ranges::all_of(arities, [&](Value arity) {
        return is_seq(arity) && is(first(rt, arity), Type::kVector);
      })) {
    fail_to_compile(rt, "syntax", "A function needs a vector of parameters");
  }
  return arities;
}

Value expand_fn(Runtime& rt, Values forms) {
  const bool has_name = !forms.empty() && is(forms[0], Type::kSymbol);
  const ValueList arities = arities_of(rt, forms.subspan(has_name ? 1 : 0));
  for (Value& arity : arities) arity = expand_arity(rt, arity);
  const Value tail = make_list(rt, arities.span());
  return cons(rt, rt.symbol("fn*"), has_name ? cons(rt, forms[0], tail) : tail);
}

// `flag` is "macro", "private" or nothing.
Value expand_defn(Runtime& rt, Value name, Values forms, std::string_view flag) {
  if (!is(name, Type::kSymbol))
    fail_to_compile(rt, "syntax", "A definition's name must be a symbol, but is " + describe(rt, name));
  Value meta = into(rt, make_map(rt, {}), meta_of(name));
  if (!flag.empty()) meta = assoc(rt, meta, rt.keyword(flag), truth(true));
  if (!forms.empty() && is(forms[0], Type::kString)) {
    meta = assoc(rt, meta, rt.keyword("doc"), forms[0]);
    forms = forms.subspan(1);
  }
  if (!forms.empty() && is_map(forms[0])) {
    meta = into(rt, meta, forms[0]);
    forms = forms.subspan(1);
  }
  const ValueList arities = arities_of(rt, forms);
  ValueList arglists(rt.heap());
  for (Value& arity : arities) {
    arglists.push_back(first(rt, arity));
    if (flag != "macro") continue;
    arity = cons(rt, into(rt, make_vector(rt, std::array{rt.symbol("&form"), rt.symbol("&env")}), first(rt, arity)),
                 rest(rt, arity));
  }
  if (!contains(rt, meta, rt.keyword("arglists")))
    meta = assoc(rt, meta, rt.keyword("arglists"), quoted(rt, make_list(rt, arglists.span())));
  return list_of(rt, rt.symbol("def"), with_meta(rt, name, meta),
                 cons(rt, rt.symbol("clojure.core/fn"), make_list(rt, arities.span())));
}

// A macro is called with the form and the environment before its arguments.
template <typename Body>
constexpr machine::Builtin macro(std::string_view name, std::string_view arglists, std::string_view doc,
                                 Body /*body*/) {
  machine::Builtin row = native(name, arglists, doc, [](Runtime& rt, Args a) { return Body{}(rt, a.subspan(2)); });
  row.least_args += 2;
  return row;
}

constexpr std::array kBindingMacros{
    macro("let", "[bindings & body]", "Evaluates body with the names, or destructuring patterns, bound in order.",
          [](Runtime& rt, Args a) { return expand_let(rt, a[0], a.subspan(1)); }),
    macro("loop", "[bindings & body]", "Like let, and a target for recur.",
          [](Runtime& rt, Args a) { return expand_loop(rt, a[0], a.subspan(1)); }),
    macro("fn", "[& name-and-arities]", "A function: (fn name? [params] body) or (fn name? ([params] body) ...).",
          [](Runtime& rt, Args a) { return expand_fn(rt, a); }),
    macro("defn", "[name & doc-and-arities]",
          "Defines a function: (defn name doc? attributes? [params] conditions? body).",
          [](Runtime& rt, Args a) { return expand_defn(rt, a[0], a.subspan(1), ""); }),
    macro("defn-", "[name & doc-and-arities]", "Like defn, for a function private to its namespace.",
          [](Runtime& rt, Args a) { return expand_defn(rt, a[0], a.subspan(1), "private"); }),
    macro("defmacro", "[name & doc-and-arities]",
          "Like defn, for a function from forms to a form that the compiler calls.",
          [](Runtime& rt, Args a) { return expand_defn(rt, a[0], a.subspan(1), "macro"); }),
};

}  // namespace

BuiltinTable binding_macros() { return kBindingMacros; }

}  // namespace warrant::lang::lisp
