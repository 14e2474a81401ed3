#include "lang/ail/types/type.h"

#include <algorithm>
#include <utility>

namespace warrant::lang::ail {
namespace {

// Shared parts can make a type's spelling exponentially longer than the program.
constexpr std::size_t kLongestSpelling = 600;

}  // namespace

RecordFields record_fields(Type* record) {
  RecordFields all{{}, resolve(record)};
  while (all.rest != nullptr && all.rest->kind == Type::Kind::kRecord) {
    for (std::size_t i = 0; i < all.rest->parts.size(); ++i)
      all.fields.emplace((*all.rest->labels)[i], all.rest->parts[i]);
    all.rest = all.rest->rest == nullptr ? nullptr : resolve(all.rest->rest);
  }
  return all;
}

const Constructor* record_wrapper(const Type& type) {
  if (type.kind != Type::Kind::kData || type.data->constructors.size() != 1) return nullptr;
  const Constructor& only = type.data->constructors.front();
  return only.fields.size() == 1 && resolve(only.fields[0])->kind == Type::Kind::kRecord ? &only : nullptr;
}

TypeView TypeView::resolved() const {
  TypeView view{resolve(type), owner};
  while (view.type->is_variable() && view.owner != nullptr) {
    const std::vector<Type*>& parameters = view.owner->type->data->parameters;
    const auto found = std::ranges::find(parameters, view.type);
    if (found == parameters.end()) break;
    view = {resolve(view.owner->type->parts[static_cast<std::size_t>(found - parameters.begin())]), view.owner->owner};
  }
  return view;
}

std::string TypePrinter::operator()(Type* type) {
  print(type);
  if (out_.size() > kLongestSpelling) out_ += "...";
  return std::exchange(out_, {});
}

void TypePrinter::print(Type* type) {
  if (out_.size() > kLongestSpelling) return;
  type = resolve(type);
  switch (type->kind) {
    case Type::Kind::kVariable:
      if ((type->classes & kLiteral) != 0) {
        out_ += "int";
      } else {
        out_ += names_.try_emplace(type, "t" + std::to_string(names_.size() + 1)).first->second;
      }
      break;
    case Type::Kind::kRigid:
      out_ += type->name;
      break;
    case Type::Kind::kData:
      if (!type->is(Primitive::kList)) out_ += type->data->name;
      if (type->parts.empty()) break;
      out_ += '[';
      print_all(type->parts);
      out_ += ']';
      break;
    case Type::Kind::kTuple:
      out_ += '(';
      print_all(type->parts);
      out_ += ')';
      break;
    case Type::Kind::kRecord:
      print_record(type);
      break;
    case Type::Kind::kFunction:
      print_function(*type);
      break;
  }
}

void TypePrinter::print_all(std::span<Type* const> types) {
  for (std::size_t i = 0; i < types.size() && out_.size() <= kLongestSpelling; ++i) {
    if (i > 0) out_ += ", ";
    print(types[i]);
  }
}

void TypePrinter::print_record(Type* record) {
  const RecordFields all = record_fields(record);
  std::string_view gap;
  out_ += '{';
  for (const auto& [label, type] : all.fields) {
    if (out_.size() > kLongestSpelling) break;
    out_.append(std::exchange(gap, ", ")).append(label).append(": ");
    print(type);
  }
  if (all.rest != nullptr) out_.append(gap).append("...");
  out_ += '}';
}

void TypePrinter::print_function(const Type& function) {
  out_ += '(';
  if (function.parts.size() > 2 || !resolve(function.parts[0])->is_unit()) print_all(function.parameters());
  out_ += ") -> ";
  const std::string effects = describe_effects(function.effects->all());
  const bool ambiguous = !effects.empty() && resolve(function.parts.back())->kind == Type::Kind::kFunction;
  if (ambiguous) out_ += '(';
  print(function.parts.back());
  if (ambiguous) out_ += ')';
  if (!effects.empty()) out_.append(" ! {").append(effects).append("}");
}

}  // namespace warrant::lang::ail
