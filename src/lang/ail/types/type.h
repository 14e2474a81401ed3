// Types as the checker represents them. Once checking ends they are only read.
#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/ail/types/effects.h"

namespace warrant::lang::ail {

struct DataType;
struct Module;
struct Type;
struct TypeDeclaration;

struct Constructor {
  std::string name;
  const DataType* data = nullptr;
  std::size_t index = 0;
  std::vector<Type*> fields{};  // In terms of the data type's parameters.
};

enum class Primitive : std::uint8_t { kNone, kInt, kFloat, kBool, kString, kBytes, kList, kArray, kMap };

// What a type's name stands for: a primitive, a set of constructors, or an alias.
struct DataType {
  std::string name;
  Primitive primitive = Primitive::kNone;
  const Module* module = nullptr;
  const TypeDeclaration* declaration = nullptr;
  std::vector<Type*> parameters{};
  std::deque<Constructor> constructors{};
  bool has_equality = false;
};

// The built-in classes, as bits of a constraint on a type variable.
using Classes = std::uint8_t;
inline constexpr Classes kEq = 1;
inline constexpr Classes kOrd = 2;
inline constexpr Classes kNum = 4;
inline constexpr Classes kAppend = 8;
// The type of a whole-number literal. It is never generalised, so the literal has one representation.
inline constexpr Classes kLiteral = 16;

using Labels = std::vector<std::string>;

struct Type {
  enum class Kind : std::uint8_t {
    kVariable,
    kRigid,     // A variable that a signature names: it stands for any type, and so equals only itself.
    kData,      // data[parts...]
    kTuple,     // (parts...); unit when there are none
    kRecord,    // {labels: parts... | rest}, sorted by label; closed when there is no rest
    kFunction,  // (parts...) -> parts.back() ! effects
  };
  static constexpr int kGeneric = std::numeric_limits<int>::max();

  Kind kind = Kind::kVariable;
  Classes classes = 0;
  int level = 0;          // How many `let`s deep the variable was made, or kGeneric.
  Type* bound = nullptr;  // What a variable has turned out to be.
  std::string_view name{};
  const DataType* data = nullptr;
  std::vector<Type*> parts{};
  const Labels* labels = nullptr;
  Type* rest = nullptr;
  EffectRow* effects = nullptr;

  [[nodiscard]] bool is(Primitive primitive) const { return kind == Kind::kData && data->primitive == primitive; }
  [[nodiscard]] bool is_unit() const { return kind == Kind::kTuple && parts.empty(); }
  [[nodiscard]] bool is_variable() const { return kind == Kind::kVariable || kind == Kind::kRigid; }
  [[nodiscard]] std::span<Type* const> parameters() const { return {parts.data(), parts.size() - 1}; }
};

// Looks through bound variables.
inline Type* resolve(Type* type) {
  while (type->bound != nullptr) type = type->bound;
  return type;
}

// A record type with its chain of rests followed.
struct RecordFields {
  std::map<std::string_view, Type*> fields;
  Type* rest = nullptr;
};

RecordFields record_fields(Type* record);

// The constructor through which `.field` reaches a record, if `type` has only such a one.
const Constructor* record_wrapper(const Type& type);

// A type inside a constructor's fields, with the type whose arguments its variables stand for.
struct TypeView {
  Type* type = nullptr;
  const TypeView* owner = nullptr;

  // Looks through bound variables and the owner's parameters.
  [[nodiscard]] TypeView resolved() const;
  // `part` occurs in this type.
  [[nodiscard]] TypeView part(Type* inner) const { return TypeView{inner, owner}.resolved(); }
  // `inner` is a field of one of this data type's constructors. The result points at `*this`.
  [[nodiscard]] TypeView field(Type* inner) const { return TypeView{inner, this}.resolved(); }
};

// Spells types as a program would, naming variables alike in all that it prints.
class TypePrinter {
 public:
  std::string operator()(Type* type);

 private:
  void print(Type* type);
  void print_all(std::span<Type* const> types);
  void print_record(Type* record);
  void print_function(const Type& function);

  std::string out_;
  std::map<const Type*, std::string> names_;
};

}  // namespace warrant::lang::ail
