// Vars, namespaces and dynamic bindings.
//
// The standard library is indexed by name once for the process, and a definition is compiled only
// when a program first needs its value. That is what keeps start-up within milliseconds.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

struct LibraryEntry;
struct LibraryModule;

struct VarState {
  Value meta;
  bool is_macro = false;
  bool is_dynamic = false;
  bool is_private = false;
  bool is_class = false;  // names a record or type, so listings leave it out
  Value validator{};
  Value watches{};

  void mark(machine::Tracer& tracer) const {
    for (const Value value : {meta, validator, watches}) tracer.mark(value);
  }
};

// Its value is one of the machine's globals.
struct Var final : machine::HostObject, VarState {
  void trace(machine::Tracer& tracer) const override { mark(tracer); }
  [[nodiscard]] std::string qualified_name() const { return space + "/" + name; }

  Value self;
  std::string space;
  std::string name;
  int global = 0;
  const LibraryEntry* origin = nullptr;  // null for a program's own
  bool loading = false;
};

template <typename T>
using ByName = std::map<std::string, T, std::less<>>;

struct NamespaceState {
  ByName<Var*> vars;
  ByName<Var*> referred;
  ByName<std::string> aliases;
  std::set<std::string, std::less<>> excluded;  // from clojure.core
  bool loaded = false;                          // require need not look for its file
};

struct Namespace final : machine::HostObject, NamespaceState {
  Value self;
  std::string name;
  const LibraryModule* module = nullptr;
};

inline constexpr std::string_view kCore = "clojure.core";

class Namespaces {
 public:
  explicit Namespaces(Runtime& rt) : rt_(rt) {}
  void start();

  // These give null for what does not exist.
  Namespace* find(std::string_view name);
  Namespace* find_or_alias(Namespace& from, std::string_view name);
  Var* find_var(Namespace& space, std::string_view name);
  Var* resolve(Namespace& from, Value symbol);

  Namespace& create(std::string_view name);
  void remove(std::string_view name);
  Var& intern(Namespace& space, std::string_view name);
  Var& core(std::string_view name);
  Namespace& current();
  void set_current(Namespace& space);
  // Every namespace that could be found, library ones included.
  std::vector<Namespace*> all();
  // Every var of the namespace, whether or not anything has used it yet.
  const ByName<Var*>& all_vars(Namespace& space);
  std::vector<std::string> visible_names(Namespace& from);

  // Compiles a library definition if need be.
  Value value(Var& var);
  Value meta(Var& var);
  bool is_bound(const Var& var);
  Var& var_of_global(int global) { return *vars_.at(static_cast<std::size_t>(global)); }
  void set_meta(Var& var, Value meta);
  // The value beneath any bindings; nil if there is none.
  Value root(Var& var);
  // Asks the validator first, and tells the watches afterwards.
  void set_root(Var& var, Value value);

  // A binding swaps the value into the global, so reading a dynamic var costs nothing extra.
  void push_bindings(Value map);
  void pop_bindings();
  Value bindings();
  [[nodiscard]] bool has_binding(const Var& var) const;
  [[nodiscard]] std::size_t binding_depth() const { return frames_.size(); }

  // What programs have defined, to be put back after a check. One at a time.
  void save();
  void restore();

  void trace(machine::Tracer& tracer) const;

 private:
  struct Binding {
    Var* var;
    Value outer;
  };
  struct SavedVar {
    VarState state;
    Value value;
  };
  struct Saved {
    ByName<Namespace*> spaces;
    std::vector<std::pair<Namespace*, NamespaceState>> states;
    std::vector<std::pair<Var*, SavedVar>> vars;
  };

  Var& new_var(Namespace& space, std::string_view name);
  void load(Var& var);
  Value& root_place(Var& var);
  Value declared_meta(Var& var);

  Runtime& rt_;
  ByName<Namespace*> spaces_;
  std::vector<Value> every_space_;  // removed ones too, since vars and code may still name them
  std::vector<Var*> vars_;          // by global
  Var* current_ = nullptr;
  std::vector<std::vector<Binding>> frames_;
  std::optional<Saved> saved_;
};

// Evaluates in another namespace for as long as it lives.
class InNamespace {
 public:
  InNamespace(Namespaces& namespaces, Namespace& space) : namespaces_(namespaces), outer_(namespaces.current()) {
    namespaces.set_current(space);
  }
  InNamespace(const InNamespace&) = delete;
  InNamespace& operator=(const InNamespace&) = delete;
  ~InNamespace() { namespaces_.set_current(outer_); }

 private:
  Namespaces& namespaces_;
  Namespace& outer_;
};

}  // namespace warrant::lang::lisp
