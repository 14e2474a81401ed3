#include "lang/lisp/namespaces.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "lang/lisp/compiler/evaluate.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/reader.h"
#include "lang/lisp/runtime.h"
#include "lang/lisp/watches.h"

namespace warrant::lang::lisp {

void Namespaces::start() {
  current_ = &core("*ns*");
  Namespace& user = create("user");
  user.loaded = true;
  set_current(user);
}

Namespace* Namespaces::find(std::string_view name) {
  if (const auto found = spaces_.find(name); found != spaces_.end()) return found->second;
  const LibraryModule* module = find_library_module(name);
  if (module == nullptr) return nullptr;
  return module->name == name ? &create(name) : find(module->name);
}

Namespace* Namespaces::find_or_alias(Namespace& from, std::string_view name) {
  if (const auto alias = from.aliases.find(name); alias != from.aliases.end()) return find(alias->second);
  Namespace* found = find(name);
  return found != nullptr ? found : find(customary_alias(name));
}

Namespace& Namespaces::create(std::string_view name) {
  if (const auto found = spaces_.find(name); found != spaces_.end()) return *found->second;
  const Value value = rt_.heap().adopt(std::make_unique<Namespace>(), sizeof(Namespace), kind_of(Type::kNamespace));
  auto& space = value.host<Namespace>();
  space.self = value;
  space.name = name;
  space.module = find_library_module(name);
  space.loaded = space.module != nullptr;
  spaces_.emplace(name, &space);
  every_space_.push_back(value);
  return space;
}

void Namespaces::remove(std::string_view name) {
  const Namespace* space = find(name);
  if (space != nullptr && space->module == nullptr) spaces_.erase(space->name);
}

Var& Namespaces::new_var(Namespace& space, std::string_view name) {
  const Value value = rt_.heap().adopt(std::make_unique<Var>(), 2 * sizeof(Var), kind_of(Type::kVar));
  auto& var = value.host<Var>();
  var.self = value;
  var.space = space.name;
  var.name = name;
  var.global = rt_.add_global({});
  vars_.push_back(&var);
  space.vars.emplace(name, &var);
  return var;
}

Var* Namespaces::find_var(Namespace& space, std::string_view name) {
  if (const auto found = space.vars.find(name); found != space.vars.end()) return found->second;
  const LibraryEntry* entry = space.module == nullptr ? nullptr : space.module->find(name);
  if (entry == nullptr) return nullptr;
  Var& var = new_var(space, name);
  var.origin = entry;
  var.is_macro = entry->is_macro;
  var.is_private = entry->is_private;
  var.is_dynamic = name.size() > 1 && name.starts_with('*') && name != "*'";
  if (entry->builtin != nullptr) rt_.global(var.global) = Value::builtin(*entry->builtin);
  return &var;
}

Var& Namespaces::intern(Namespace& space, std::string_view name) {
  Var* found = find_var(space, name);
  if (found != nullptr) return *found;
  // Even if its definition then fails, later forms may mention it.
  rt_.touch();
  return new_var(space, name);
}

Var& Namespaces::core(std::string_view name) {
  Var* var = find_var(create(kCore), name);
  WARRANT_CHECK(var != nullptr);
  return *var;
}

Var* Namespaces::resolve(Namespace& from, Value symbol) {
  const std::string_view name = short_name(symbol);
  if (const Value qualifier = named(symbol).space; !qualifier.is_nil()) {
    Namespace* space = find_or_alias(from, qualifier.text());
    return space == nullptr ? nullptr : find_var(*space, name);
  }
  if (Var* own = find_var(from, name)) return own;
  if (const auto referred = from.referred.find(name); referred != from.referred.end()) return referred->second;
  if (from.excluded.contains(name)) return nullptr;
  for (const std::string_view module : kReferredModules) {
    Var* var = find_var(create(module), name);
    if (var != nullptr && (!var->is_private || from.module != nullptr)) return var;
  }
  // A record or type by its full name, such as user.Point.
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return nullptr;
  Namespace* home = find(name.substr(0, dot));
  if (home == nullptr) home = find(replace_all(name.substr(0, dot), "_", "-"));
  return home == nullptr || home->module != nullptr ? nullptr : find_var(*home, name.substr(dot + 1));
}

Namespace& Namespaces::current() {
  const Value space = rt_.global(current_->global);
  return is(space, Type::kNamespace) ? space.host<Namespace>() : create("user");
}

void Namespaces::set_current(Namespace& space) { rt_.global(current_->global) = space.self; }

std::vector<Namespace*> Namespaces::all() {
  for (const LibraryModule& module : library_modules()) create(module.name);
  std::vector<Namespace*> spaces;
  for (const auto& [name, space] : spaces_) spaces.push_back(space);
  return spaces;
}

const ByName<Var*>& Namespaces::all_vars(Namespace& space) {
  if (space.module != nullptr) {
    for (const auto& [name, entry] : space.module->entries) find_var(space, name);
  }
  return space.vars;
}

std::vector<std::string> Namespaces::visible_names(Namespace& from) {
  std::vector<std::string> names;
  const auto add = [&](Namespace* space, const std::string& prefix) {
    if (space == nullptr) return;
    for (const auto& [name, var] : all_vars(*space)) {
      if (space == &from ? is_bound(*var) : !var->is_private) names.push_back(prefix + name);
    }
  };
  add(&from, "");
  for (const auto& [name, var] : from.referred) names.push_back(name);
  for (const std::string_view module : kReferredModules) add(find(module), "");
  for (const auto& [alias, name] : from.aliases) add(find(name), alias + "/");
  for (Namespace* space : all()) {
    if (space != &from && space->name != kCore) add(space, space->name + "/");
  }
  return names;
}

void Namespaces::load(Var& var) {
  if (var.loading) rt_.throw_new("IllegalStateException", "{} is needed to compile itself", var.qualified_name());
  // Compiling the library is no change to the session, and happens even while checking.
  struct Restore {
    Runtime& rt;
    Var& var;
    bool changed = rt.changed;
    bool checking = std::exchange(rt.checking, false);
    std::uint16_t generation = std::exchange(rt.generation, 0);
    ~Restore() {
      var.loading = false;
      rt.changed = changed;
      rt.checking = checking;
      rt.generation = generation;
    }
  };
  const Restore restore{rt_, var};
  var.loading = true;
  const InNamespace home(*this, create(var.space));
  evaluate(rt_, Reader(rt_, var.origin->source).next(), {});
}

Value Namespaces::value(Var& var) {
  if (is_absent(rt_.global(var.global))) {
    if (var.origin == nullptr)
      rt_.fail(machine::FaultKind::kUnbound, fmt::format("#'{} is declared but has no value", var.qualified_name()));
    load(var);
  }
  return rt_.global(var.global);
}

bool Namespaces::is_bound(const Var& var) { return var.origin != nullptr || !is_absent(rt_.global(var.global)); }

// From the text of a library definition, which is quicker than compiling it.
Value Namespaces::declared_meta(Var& var) {
  const InNamespace home(*this, create(var.space));
  const ValueList parts = to_list(rt_, Reader(rt_, var.origin->source).next());
  const bool is_function = !is_symbol(parts[0], "def");
  const bool has_doc = parts.size() > 3 && is(parts[2], Type::kString);
  Value meta = assoc(rt_, meta_of(parts[1]), rt_.keyword("doc"), has_doc ? parts[2] : Value());
  if (!is_function) return meta;
  const Values arities = parts.span().subspan(has_doc ? 3 : 2);
  const bool single = is(arities[0], Type::kVector);
  ValueList arglists(rt_.heap());
  for (const Value arity : single ? arities.first(1) : arities) arglists.push_back(single ? arity : first(rt_, arity));
  return assoc(rt_, meta, rt_.keyword("arglists"), make_list(rt_, arglists.span()));
}

Value Namespaces::meta(Var& var) {
  Value meta = var.origin != nullptr && var.origin->builtin == nullptr ? declared_meta(var) : var.meta;
  const auto put = [&](std::string_view key, Value item) { meta = assoc(rt_, meta, rt_.keyword(key), item); };
  if (var.origin != nullptr && var.origin->builtin != nullptr) {
    put("arglists", Reader(rt_, fmt::format("({})", var.origin->builtin->type)).next());
    put("doc", rt_.string(var.origin->builtin->doc));
  }
  if (var.is_macro) put("macro", Value::boolean(true));
  if (var.is_private) put("private", Value::boolean(true));
  put("name", rt_.symbol(var.name));
  put("ns", create(var.space).self);
  return meta;
}

void Namespaces::set_meta(Var& var, Value meta) {
  const auto flag = [&](std::string_view key) { return get(rt_, meta, rt_.keyword(key)).truthy(); };
  static_cast<VarState&>(var) = {meta,          flag("macro"), flag("dynamic"), flag("private"),
                                 flag("class"), var.validator, var.watches};
  rt_.touch();
}

Value& Namespaces::root_place(Var& var) {
  for (std::vector<Binding>& frame : frames_) {
    const auto binding = std::ranges::find(frame, &var, &Binding::var);
    if (binding != frame.end()) return binding->outer;
  }
  return rt_.global(var.global);
}

Value Namespaces::root(Var& var) {
  if (var.origin != nullptr) value(var);
  const Value found = root_place(var);
  return found.is(machine::Kind::kUnbound) ? Value() : found;
}

void Namespaces::set_root(Var& var, Value value) {
  validate(rt_, var.validator, value);
  const Value old = var.watches.is_nil() ? Value() : root(var);
  rt_.touch();
  root_place(var) = value;
  notify_watches(rt_, var.watches, var.self, old, value);
}

void Namespaces::push_bindings(Value map) {
  for (const Value entry : Items(rt_, map)) {
    auto& var = expect(rt_, nth(rt_, entry, 0), Type::kVar, "a var").host<Var>();
    if (var.origin != nullptr) value(var);
    validate(rt_, var.validator, nth(rt_, entry, 1));
  }
  const std::size_t frame = frames_.size();
  frames_.emplace_back();
  for (const Value entry : Items(rt_, map)) {
    auto& var = nth(rt_, entry, 0).host<Var>();
    frames_[frame].push_back({&var, std::exchange(rt_.global(var.global), nth(rt_, entry, 1))});
  }
}

void Namespaces::pop_bindings() {
  if (frames_.empty()) rt_.throw_new("IllegalStateException", "Pop without matching push");
  for (const Binding& binding : frames_.back()) rt_.global(binding.var->global) = binding.outer;
  frames_.pop_back();
}

Value Namespaces::bindings() {
  Value map = make_map(rt_, {});
  for (const std::vector<Binding>& frame : frames_) {
    for (const Binding& binding : frame) map = assoc(rt_, map, binding.var->self, rt_.global(binding.var->global));
  }
  return map;
}

bool Namespaces::has_binding(const Var& var) const {
  return std::ranges::any_of(
      frames_, [&](const auto& frame) { return std::ranges::find(frame, &var, &Binding::var) != frame.end(); });
}

void Namespaces::save() {
  saved_.emplace();
  saved_->spaces = spaces_;
  for (const auto& [name, space] : spaces_) {
    if (space->module != nullptr) continue;
    saved_->states.emplace_back(space, *space);
    for (const auto& [var_name, var] : space->vars)
      saved_->vars.emplace_back(var, SavedVar{*var, rt_.global(var->global)});
  }
}

void Namespaces::restore() {
  std::erase_if(spaces_, [](const auto& entry) { return entry.second->module == nullptr; });
  spaces_.merge(saved_->spaces);
  for (auto& [space, state] : saved_->states) static_cast<NamespaceState&>(*space) = std::move(state);
  for (const auto& [var, saved] : saved_->vars) {
    static_cast<VarState&>(*var) = saved.state;
    rt_.global(var->global) = saved.value;
  }
  saved_.reset();
}

void Namespaces::trace(machine::Tracer& tracer) const {
  for (const Value space : every_space_) tracer.mark(space);
  for (const Var* var : vars_) tracer.mark(var->self);
  for (const std::vector<Binding>& frame : frames_) {
    for (const Binding& binding : frame) tracer.mark(binding.outer);
  }
  if (!saved_) return;
  for (const auto& [var, saved] : saved_->vars) {
    saved.state.mark(tracer);
    tracer.mark(saved.value);
  }
}

}  // namespace warrant::lang::lisp
