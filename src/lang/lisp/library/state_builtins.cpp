// Atoms, volatiles, vars and namespaces.
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/watches.h"

namespace warrant::lang::lisp {
namespace {

Atom& atom_of(Runtime& rt, Value value) { return as<Atom>(expect(rt, value, Type::kAtom, "an atom")); }
Var& var_of(Runtime& rt, Value value) { return expect(rt, value, Type::kVar, "a var").host<Var>(); }

Value expect_map(Runtime& rt, Value value) {
  if (!is_map(value)) rt.throw_cast(value, "a map");
  return value;
}

Value& validator_of(Runtime& rt, Value reference) {
  if (is(reference, Type::kVar)) return reference.host<Var>().validator;
  return as<Atom>(expect(rt, reference, Type::kAtom, "an atom or a var")).validator;
}

Value& watches_of(Runtime& rt, Value reference) {
  if (!is(reference, Type::kVar)) return as<Atom>(expect(rt, reference, Type::kAtom, "an atom or a var")).watches;
  rt.namespaces.root(reference.host<Var>());  // Compiling a library definition later would look like a change.
  return reference.host<Var>().watches;
}

// with-redefs binds where Clojure sets the root, so the watches are told by hand. `change` pushes or pops the bindings.
template <typename Change>
Value redefine(Runtime& rt, Value replacements, const Change& change) {
  const ValueList vars = to_list(rt, map_seq(rt, expect_map(rt, replacements), MapPart::kKey));
  ValueList before(rt.heap());
  const auto watched_value = [&](Var& var) {
    return var.watches.is_nil() || !rt.namespaces.is_bound(var) ? Value() : rt.namespaces.value(var);
  };
  for (const Value var : vars) before.push_back(watched_value(var_of(rt, var)));
  change();
  for (std::size_t i = 0; i < vars.size(); ++i) {
    Var& var = var_of(rt, vars[i]);
    notify_watches(rt, var.watches, var.self, before[i], watched_value(var));
  }
  return {};
}

Value reset(Runtime& rt, Value reference, Value value) {
  Atom& atom = atom_of(rt, reference);
  validate(rt, atom.validator, value);
  const Value old = std::exchange(atom.value, value);
  rt.touch(reference);
  if (!atom.watches.is_nil()) notify_watches(rt, atom.watches, reference, old, value);
  return value;
}

Value dereference(Runtime& rt, Args a) {
  switch (type_of(a[0])) {
    case Type::kAtom:
      return as<Atom>(a[0]).value;
    case Type::kVolatile:
      return as<Volatile>(a[0]).value;
    case Type::kReduced:
      return as<Reduced>(a[0]).value;
    case Type::kVar:
      return rt.namespaces.value(a[0].host<Var>());
    default:
      break;
  }
  const Value method = rt.classes.own_method(a[0], "deref");
  if (method.is_nil()) rt.throw_cast(a[0], "an atom, var, delay, promise or future");
  return rt.call(method, a);
}

constexpr std::array kStateBuiltins{
    native("atom", "[x & options]", "A mutable reference to x. Options: :validator and :meta.",
           [](Runtime& rt, Args a) {
             const Value options = a.size() == 1 ? Value() : make_map(rt, a.subspan(1));
             const auto option = [&](std::string_view name) {
               return options.is_nil() ? options : get(rt, options, rt.keyword(name));
             };
             validate(rt, option("validator"), a[0]);
             return rt.stamped(rt.make<Atom>(option("meta"), a[0], option("validator"), Value()));
           }),
    native("deref", "[ref] [ref timeout-ms timeout-value]", "The current value of a reference; also written @ref.",
           [](Runtime& rt, Args a) { return dereference(rt, a); }),
    native("reset!", "[atom value]", "Sets the atom, and gives the value.",
           [](Runtime& rt, Args a) { return reset(rt, a[0], a[1]); }),
    native("swap!", "[atom f & args]", "Sets the atom to (f its-value args...), and gives that.",
           [](Runtime& rt, Args a) {
             const Value function = std::exchange(a[1], atom_of(rt, a[0]).value);
             return reset(rt, a[0], rt.call(function, a.subspan(1)));
           }),
    native("get-validator", "[ref]", "The validator of an atom or a var, or nil.",
           [](Runtime& rt, Args a) { return validator_of(rt, a[0]); }),
    native("set-validator!", "[ref f]", "Makes an atom or a var refuse any value for which f is false.",
           [](Runtime& rt, Args a) {
             validate(rt, a[1], is(a[0], Type::kVar) ? rt.namespaces.root(var_of(rt, a[0])) : atom_of(rt, a[0]).value);
             validator_of(rt, a[0]) = a[1];
             rt.touch();
             return Value();
           }),
    native("add-watch", "[ref key f]", "Calls (f key ref old new) after each change of an atom, or of a var's root.",
           [](Runtime& rt, Args a) {
             watches_of(rt, a[0]) = assoc(rt, watches_of(rt, a[0]), a[1], a[2]);
             rt.touch();
             return a[0];
           }),
    native("remove-watch", "[ref key]", "Removes the watch that was added under key.",
           [](Runtime& rt, Args a) {
             watches_of(rt, a[0]) = without(rt, watches_of(rt, a[0]), a[1]);
             rt.touch();
             return a[0];
           }),
    native("reset-meta!", "[ref m]", "Replaces the metadata of a var or an atom.",
           [](Runtime& rt, Args a) {
             if (is(a[0], Type::kVar)) {
               rt.namespaces.set_meta(var_of(rt, a[0]), a[1]);
               return a[1];
             }
             rt.touch();
             return atom_of(rt, a[0]).meta = a[1];
           }),
    native("volatile!", "[x]", "A mutable box without validators or watches.",
           [](Runtime& rt, Args a) { return rt.stamped(rt.make<Volatile>(a[0])); }),
    native("vreset!", "[box value]", "Sets a volatile, and gives the value.",
           [](Runtime& rt, Args a) {
             rt.touch(expect(rt, a[0], Type::kVolatile, "a volatile"));
             return as<Volatile>(a[0]).value = a[1];
           }),

    native("set-binding!", "[var value]", "",
           [](Runtime& rt, Args a) {
             const Var& var = var_of(rt, a[0]);
             validate(rt, var.validator, a[1]);
             // A REPL binds the settings of clojure.core for the whole session.
             if (var.origin != nullptr && var.is_dynamic) {
               rt.touch();
             } else if (!rt.namespaces.has_binding(var)) {
               rt.throw_new("IllegalStateException", "Can't change/establish root binding of: {} with set", var.name);
             }
             return rt.global(var.global) = a[1];
           }),
    native("root-value", "[var]", "", [](Runtime& rt, Args a) { return rt.namespaces.root(var_of(rt, a[0])); }),
    native("set-root!", "[var value]", "",
           [](Runtime& rt, Args a) {
             rt.namespaces.set_root(var_of(rt, a[0]), a[1]);
             return a[1];
           }),
    native("bound?", "[& vars]", "Whether all the vars have values.",
           [](Runtime& rt, Args a) {
             return truth(std::ranges::all_of(a, [&](Value var) { return rt.namespaces.is_bound(var_of(rt, var)); }));
           }),
    native("push-thread-bindings", "[bindings]",
           "Binds dynamic vars from a map until pop-thread-bindings. Prefer binding.",
           [](Runtime& rt, Args a) {
             for (const Value key : Items(rt, map_seq(rt, expect_map(rt, a[0]), MapPart::kKey))) {
               const Var& var = var_of(rt, key);
               if (!var.is_dynamic)
                 rt.throw_new("IllegalStateException", "Can't dynamically bind non-dynamic var: {}",
                              var.qualified_name());
             }
             rt.namespaces.push_bindings(a[0]);
             return Value();
           }),
    native("push-redefinitions", "[bindings]", "",
           [](Runtime& rt, Args a) { return redefine(rt, a[0], [&] { rt.namespaces.push_bindings(a[0]); }); }),
    native("pop-redefinitions", "[bindings]", "",
           [](Runtime& rt, Args a) { return redefine(rt, a[0], [&] { rt.namespaces.pop_bindings(); }); }),
    native("pop-thread-bindings", "[]", "Undoes the last push-thread-bindings.",
           [](Runtime& rt, Args) {
             rt.namespaces.pop_bindings();
             return Value();
           }),
    native("get-thread-bindings", "[]", "A map from each bound dynamic var to its value.",
           [](Runtime& rt, Args) { return rt.namespaces.bindings(); }),
};

std::string_view symbol_text(Runtime& rt, Value symbol) {
  return full_name(expect(rt, symbol, Type::kSymbol, "a symbol"));
}

Namespace& namespace_of(Runtime& rt, Value value) {
  if (is(value, Type::kNamespace)) return value.host<Namespace>();
  Namespace* space = rt.namespaces.find(symbol_text(rt, value));
  if (space == nullptr) rt.throw_new("Exception", "No namespace: {} found", full_name(value));
  return *space;
}

Value vars_by_symbol(Runtime& rt, const ByName<Var*>& vars) {
  Value map = make_map(rt, {});
  for (const auto& [name, var] : vars) {
    if (!var->is_class) map = assoc(rt, map, rt.symbol(name), var->self);
  }
  return map;
}

// The same, for a builtin that is about to change the namespace.
Namespace& changing(Runtime& rt, Value value) {
  rt.touch();
  return namespace_of(rt, value);
}

constexpr std::array kNamespaceBuiltins{
    native("in-ns", "[name]", "Makes the namespace current, creating it if need be.",
           [](Runtime& rt, Args a) {
             Namespace& space = rt.namespaces.create(symbol_text(rt, a[0]));
             rt.namespaces.set_current(space);
             space.loaded = true;
             rt.touch();
             return space.self;
           }),
    native("create-ns", "[name]", "The namespace of that name, created if need be.",
           [](Runtime& rt, Args a) { return changing(rt, rt.namespaces.create(symbol_text(rt, a[0])).self).self; }),
    native("find-ns", "[name]", "The namespace of that name, or nil.",
           [](Runtime& rt, Args a) {
             const Namespace* space = rt.namespaces.find(symbol_text(rt, a[0]));
             return space == nullptr ? Value() : space->self;
           }),
    native("remove-ns", "[name]", "Forgets a namespace.",
           [](Runtime& rt, Args a) {
             rt.namespaces.remove(symbol_text(rt, a[0]));
             rt.touch();
             return Value();
           }),
    native("the-ns", "[ns]", "The namespace, given it or its name.",
           [](Runtime& rt, Args a) { return namespace_of(rt, a[0]).self; }),
    native("ns-name", "[ns]", "The namespace's name, as a symbol.",
           [](Runtime& rt, Args a) { return rt.symbol(namespace_of(rt, a[0]).name); }),
    native("all-ns", "[]", "Every namespace.",
           [](Runtime& rt, Args) {
             ValueList spaces(rt.heap());
             for (const Namespace* space : rt.namespaces.all()) spaces.push_back(space->self);
             return make_list(rt, spaces.span());
           }),
    native("ns-loaded?", "[ns] [ns loaded]", "",
           [](Runtime& rt, Args a) {
             Namespace& space = namespace_of(rt, a[0]);
             if (a.size() == 2) space.loaded = a[1].truthy();
             return truth(space.loaded);
           }),
    native("why-unsupported", "[name]", "",
           [](Runtime& rt, Args a) {
             const std::optional<std::string> reason = why_unsupported(rt, expect(rt, a[0], Type::kSymbol, "a symbol"));
             return reason ? rt.string(*reason) : Value();
           }),
    native("library-ns?", "[ns]", "",
           [](Runtime& rt, Args a) { return truth(namespace_of(rt, a[0]).module != nullptr); }),
    native("ns-interns", "[ns]", "A map from symbols to the namespace's own vars.",
           [](Runtime& rt, Args a) { return vars_by_symbol(rt, rt.namespaces.all_vars(namespace_of(rt, a[0]))); }),
    native("ns-referred", "[ns]", "",
           [](Runtime& rt, Args a) { return vars_by_symbol(rt, namespace_of(rt, a[0]).referred); }),
    native("private-var?", "[var]", "", [](Runtime& rt, Args a) { return truth(var_of(rt, a[0]).is_private); }),
    native("library-source", "[var]", "",
           [](Runtime& rt, Args a) {
             const LibraryEntry* origin = var_of(rt, a[0]).origin;
             return origin == nullptr || origin->builtin != nullptr
                        ? Value()
                        : rt.string(origin->source.substr(0, origin->source.find("\n\n")));
           }),
    native("ns-aliases", "[ns]", "A map from the namespace's aliases to namespaces.",
           [](Runtime& rt, Args a) {
             Value map = make_map(rt, {});
             for (const auto& [alias, name] : ByName<std::string>(namespace_of(rt, a[0]).aliases))
               map = assoc(rt, map, rt.symbol(alias), rt.namespaces.create(name).self);
             return map;
           }),
    native("ns-resolve", "[ns sym]", "The var or class that the symbol names in the namespace, or nil.",
           [](Runtime& rt, Args a) {
             Var* var = rt.namespaces.resolve(namespace_of(rt, a[0]), expect(rt, a[1], Type::kSymbol, "a symbol"));
             if (var != nullptr) return var->is_class ? rt.namespaces.value(*var) : var->self;
             const Class* type = rt.classes.find(full_name(a[1]));
             return type == nullptr ? Value() : type->self;
           }),
    native("intern", "[ns name] [ns name value]",
           "Finds or makes a var in the namespace, and sets it if given a value.",
           [](Runtime& rt, Args a) {
             Var& var = rt.namespaces.intern(changing(rt, a[0]), symbol_text(rt, a[1]));
             if (a.size() == 3) rt.namespaces.set_root(var, a[2]);
             if (!meta_of(a[1]).is_nil()) rt.namespaces.set_meta(var, meta_of(a[1]));
             return var.self;
           }),
    native("ns-unmap", "[ns name]", "Removes a name from the namespace.",
           [](Runtime& rt, Args a) {
             const std::string name(symbol_text(rt, a[1]));
             changing(rt, a[0]).vars.erase(name);
             changing(rt, a[0]).referred.erase(name);
             return Value();
           }),
    native("alias", "[alias ns]", "Lets the current namespace use a short name for another.",
           [](Runtime& rt, Args a) {
             rt.namespaces.current().aliases[std::string(symbol_text(rt, a[0]))] = changing(rt, a[1]).name;
             return Value();
           }),
    native("ns-unalias", "[ns alias]", "Removes an alias.",
           [](Runtime& rt, Args a) {
             changing(rt, a[0]).aliases.erase(std::string(symbol_text(rt, a[1])));
             return Value();
           }),
    native("refer-var", "[name ns var-name]", "",
           [](Runtime& rt, Args a) {
             Var* var = rt.namespaces.find_var(changing(rt, a[1]), symbol_text(rt, a[2]));
             if (var == nullptr || var->is_private)
               rt.throw_new("IllegalStateException", "{} does not exist or is not public", full_name(a[2]));
             rt.namespaces.current().referred[std::string(symbol_text(rt, a[0]))] = var;
             return Value();
           }),
    native("exclude-from-core", "[name]", "",
           [](Runtime& rt, Args a) {
             changing(rt, rt.namespaces.current().self).excluded.emplace(symbol_text(rt, a[0]));
             return Value();
           }),
};

}  // namespace

BuiltinTable state_builtins() { return kStateBuiltins; }
BuiltinTable namespace_builtins() { return kNamespaceBuiltins; }

}  // namespace warrant::lang::lisp
