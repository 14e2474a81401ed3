// Makes types, and solves the equations between them and the inclusions between their effect rows.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/limit.h"
#include "lang/ail/types/type.h"

namespace warrant::lang::ail {

// Thrown when types outgrow a limit. The checker reports it at the definition in hand.
struct TypesTooLarge {
  const Limit* limit;
};

struct Mismatch {
  enum class Kind : std::uint8_t { kDifferent, kInfinite, kClass, kMissingField, kExtraField };
  Kind kind = Kind::kDifferent;
  Type* expected = nullptr;  // The innermost parts that clash. For kClass, `actual` lacks the class.
  Type* actual = nullptr;
  Classes wanted = 0;
  std::string_view label{};
};

// The effects of `from` are among those of `into`.
struct Inclusion {
  EffectRow* from;
  EffectRow* into;
  Span span;
};

class Solver {
 public:
  using Substitution = std::map<const Type*, Type*>;

  Solver();

  Type* variable(Classes classes = 0);
  Type* rigid(std::string_view name);
  Type* data(const DataType& named, std::vector<Type*> arguments = {});
  Type* primitive(Primitive which) { return simple_[static_cast<std::size_t>(which)]; }
  Type* container(Primitive which, Type* item) { return data(primitive_type(which), {item}); }
  Type* tuple(std::vector<Type*> parts = {});
  Type* record(const std::map<std::string_view, Type*>& fields, Type* rest);
  // `parts` ends with the result.
  Type* function(std::vector<Type*> parts, EffectRow* effects);
  EffectRow* open_row();
  EffectRow* fixed_row(EffectSet effects);
  [[nodiscard]] const DataType& primitive_type(Primitive which) const {
    return primitives_[static_cast<std::size_t>(which)];
  }

  // A value of type `actual` is used where `expected` is wanted.
  std::optional<Mismatch> unify(Type* expected, Type* actual, Span span);
  std::optional<Mismatch> constrain(Type* type, Classes classes);
  void include(EffectRow* from, EffectRow* into, Span span) { inclusions_.push_back({from, into, span}); }

  // Variables made between these two may be generalised.
  void enter_binding() { ++level_; }
  void leave_binding() { --level_; }
  // With `settle_literals`, a literal's type that nothing outside the binding can decide becomes int.
  void generalize(Type* type, bool settle_literals);
  // A copy of a local variable's type, with fresh variables for the generic ones.
  Type* instantiate_local(Type* type);
  // The same for a definition or constructor, whose rigid variables and row variables are replaced too.
  Type* instantiate(Type* type, Substitution& substitution);
  // Calls `visit` with every part of `type`.
  void walk(Type* type, const std::function<void(Type&)>& visit);

  // Starts on a group of definitions, with a fresh allowance of work.
  void begin_group();
  // Settles the group's literals and rows. `report` gets each inclusion that a fixed row cannot meet.
  void finish_group(const std::function<void(const Inclusion&, EffectSet missing)>& report);

 private:
  enum class Variance : std::uint8_t { kSame, kOpposite, kBoth };
  struct Copy;
  class Step;

  Type* make(Type type);
  std::optional<Mismatch> unify(Type* expected, Type* actual, Variance variance);
  std::optional<Mismatch> unify_parts(Type* expected, Type* actual, Variance variance);
  std::optional<Mismatch> unify_records(Type* expected, Type* actual, Variance variance);
  std::optional<Mismatch> bind(Type* unknown, Type* type);
  Type* copy(Type* type, Copy& state);
  EffectRow* copy_row(EffectRow* row, Copy& state);
  bool widen(const Inclusion& inclusion);

  std::array<DataType, static_cast<std::size_t>(Primitive::kMap) + 1> primitives_;
  std::vector<Type*> simple_;
  std::deque<Type> types_;
  std::deque<EffectRow> rows_;
  std::set<Labels> labels_;
  std::vector<Inclusion> inclusions_;
  std::size_t first_type_of_group_ = 0;
  std::size_t first_row_of_group_ = 0;
  Span span_;
  int level_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t work_ = 0;
  std::uint64_t depth_ = 0;
};

}  // namespace warrant::lang::ail
