// Classes, as far as Clojure code sees them: in catch clauses, instance?, multimethods and protocols.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

struct Class final : machine::HostObject {
  void trace(machine::Tracer& tracer) const override;
  [[nodiscard]] bool descends_from(const Class& other) const;
  [[nodiscard]] std::string_view simple_name() const { return std::string_view(name).substr(name.rfind('.') + 1); }

  Value self;
  std::string name;
  std::vector<const Class*> lineage;  // itself first and Object last
  // From a keyword to a function. A protocol's methods are qualified by its namespace.
  Value methods;
  Value fields;  // a vector of keywords, for records and types
};

class Classes {
 public:
  explicit Classes(Runtime& rt) : rt_(rt) {}

  // A built-in class by its full or simple name, or null.
  Class* find(std::string_view name);
  Class& builtin(std::string_view name);
  // `parents` are built-in classes.
  Class& define(std::string name, const std::vector<const Class*>& parents);
  // For nil, a class that exists only to be extended by protocols.
  Class& of(Value value);
  bool is_instance(Value value, std::string_view class_name) { return of(value).descends_from(builtin(class_name)); }

  // The function, or nil.
  Value method(Value receiver, Value key);
  // The same for a method that only records and types can have, such as toString.
  Value own_method(Value receiver, std::string_view name);

  void trace(machine::Tracer& tracer) const;

 private:
  Runtime& rt_;
  std::map<std::string_view, Class*> builtins_;  // made on first use
  std::array<Class*, static_cast<std::size_t>(Type::kStringBuilder) + 1> by_type_{};
};

}  // namespace warrant::lang::lisp
