#include "lang/ail/types/solver.h"

#include <algorithm>
#include <utility>

#include "lang/ail/limits.h"

namespace warrant::lang::ail {
namespace {

// Follows bound variables, shortening the path for the next time.
Type* find_root(Type* type) {
  Type* root = resolve(type);
  while (type != root) type = std::exchange(type->bound, root);
  return root;
}

bool belongs_to(const Type& type, Classes one_class) {
  const bool is_number = type.is(Primitive::kInt) || type.is(Primitive::kFloat);
  switch (one_class) {
    case kEq:
      return type.kind == Type::Kind::kData ? type.data->has_equality : type.kind != Type::Kind::kFunction;
    case kOrd:
      return is_number || type.is(Primitive::kString);
    case kAppend:
      return type.is(Primitive::kString) || type.is(Primitive::kList);
    default:
      return is_number;
  }
}

}  // namespace

// One level of a recursion over types, charged against the limits.
class Solver::Step {
 public:
  explicit Step(Solver& solver) : solver_(solver) {
    if (++solver.work_ > kTypeWork.value) throw TypesTooLarge{&kTypeWork};
    if (solver.depth_ >= kTypeDepth.value + kUnwrittenLevels) throw TypesTooLarge{&kTypeDepth};
    ++solver.depth_;
  }
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step() { --solver_.depth_; }

 private:
  Solver& solver_;
};

struct Solver::Copy {
  Substitution& types;
  bool whole_signature;
  std::map<EffectSet, EffectRow*> row_variables{};
};

Solver::Solver() {
  constexpr std::array<std::pair<std::string_view, int>, 9> kNamesAndArities = {{{"", 0},
                                                                                 {"int", 0},
                                                                                 {"float", 0},
                                                                                 {"bool", 0},
                                                                                 {"string", 0},
                                                                                 {"bytes", 0},
                                                                                 {"List", 1},
                                                                                 {"Array", 1},
                                                                                 {"Map", 2}}};
  for (std::size_t i = 0; i < primitives_.size(); ++i) {
    DataType& type = primitives_[i];
    type.name = kNamesAndArities[i].first;
    type.primitive = static_cast<Primitive>(i);
    type.has_equality = true;
    for (int n = 0; n < kNamesAndArities[i].second; ++n) type.parameters.push_back(rigid("a"));
    simple_.push_back(data(type));
  }
}

Type* Solver::make(Type type) {
  size_ += 1 + (type.parts.size() / 8);
  if (size_ > kTypeSize.value) throw TypesTooLarge{&kTypeSize};
  return &types_.emplace_back(std::move(type));
}

Type* Solver::variable(Classes classes) { return make({.classes = classes, .level = level_}); }

Type* Solver::rigid(std::string_view name) { return make({.kind = Type::Kind::kRigid, .name = name}); }

Type* Solver::data(const DataType& named, std::vector<Type*> arguments) {
  return make({.kind = Type::Kind::kData, .data = &named, .parts = std::move(arguments)});
}

Type* Solver::tuple(std::vector<Type*> parts) { return make({.kind = Type::Kind::kTuple, .parts = std::move(parts)}); }

Type* Solver::record(const std::map<std::string_view, Type*>& fields, Type* rest) {
  Labels labels;
  std::vector<Type*> parts;
  for (const auto& [label, type] : fields) {
    labels.emplace_back(label);
    parts.push_back(type);
  }
  work_ += fields.size();
  const Labels* shared = &*labels_.insert(std::move(labels)).first;
  return make({.kind = Type::Kind::kRecord, .parts = std::move(parts), .labels = shared, .rest = rest});
}

Type* Solver::function(std::vector<Type*> parts, EffectRow* effects) {
  return make({.kind = Type::Kind::kFunction, .parts = std::move(parts), .effects = effects});
}

EffectRow* Solver::open_row() { return &rows_.emplace_back(); }

EffectRow* Solver::fixed_row(EffectSet effects) { return &rows_.emplace_back(EffectRow{effects, true}); }

void Solver::walk(Type* type, const std::function<void(Type&)>& visit) {
  const Step step(*this);
  type = find_root(type);
  visit(*type);
  for (Type* part : type->parts) walk(part, visit);
  if (type->rest != nullptr) walk(type->rest, visit);
}

std::optional<Mismatch> Solver::constrain(Type* type, Classes classes) {
  if (classes == 0) return std::nullopt;
  const Step step(*this);
  type = find_root(type);
  if (type->is_variable()) {
    const Classes all = type->classes | classes;
    if ((all & kNum) != 0 && (all & kAppend) != 0) return Mismatch{Mismatch::Kind::kClass, nullptr, type, classes};
    if (type->kind == Type::Kind::kRigid && (all & kLiteral) != 0) return Mismatch{};
    type->classes = all;
    return std::nullopt;
  }
  for (const Classes one_class : {kLiteral, kNum, kAppend, kOrd, kEq}) {
    if ((classes & one_class) == 0 || belongs_to(*type, one_class)) continue;
    return one_class == kLiteral ? Mismatch{} : Mismatch{Mismatch::Kind::kClass, nullptr, type, one_class};
  }
  for (Type* part : type->parts) {
    if (auto mismatch = constrain(part, classes & kEq)) return mismatch;
  }
  return type->rest == nullptr ? std::nullopt : constrain(type->rest, classes & kEq);
}

std::optional<Mismatch> Solver::bind(Type* unknown, Type* type) {
  bool occurs = false;
  walk(type, [&](Type& part) {
    occurs = occurs || &part == unknown;
    if (part.kind == Type::Kind::kVariable) part.level = std::min(part.level, unknown->level);
  });
  if (occurs) return Mismatch{Mismatch::Kind::kInfinite, unknown, type};
  if (auto mismatch = constrain(type, unknown->classes)) return mismatch;
  unknown->bound = type;
  return std::nullopt;
}

std::optional<Mismatch> Solver::unify(Type* expected, Type* actual, Span span) {
  span_ = span;
  return unify(expected, actual, Variance::kSame);
}

std::optional<Mismatch> Solver::unify(Type* expected, Type* actual, Variance variance) {
  const Step step(*this);
  expected = find_root(expected);
  actual = find_root(actual);
  if (expected == actual) return std::nullopt;
  if (actual->kind == Type::Kind::kVariable) return bind(actual, expected);
  if (expected->kind == Type::Kind::kVariable) return bind(expected, actual);
  if (expected->kind == Type::Kind::kRecord && actual->kind == Type::Kind::kRecord) {
    return unify_records(expected, actual, variance);
  }
  if (expected->kind != actual->kind || expected->kind == Type::Kind::kRigid || expected->data != actual->data ||
      expected->parts.size() != actual->parts.size()) {
    return Mismatch{Mismatch::Kind::kDifferent, expected, actual};
  }
  return unify_parts(expected, actual, variance);
}

// Variance matters only to effect rows: it says which way they must be included.
std::optional<Mismatch> Solver::unify_parts(Type* expected, Type* actual, Variance variance) {
  const bool is_function = expected->kind == Type::Kind::kFunction;
  if (is_function && variance != Variance::kOpposite) include(actual->effects, expected->effects, span_);
  if (is_function && variance != Variance::kSame) include(expected->effects, actual->effects, span_);
  for (std::size_t i = 0; i < expected->parts.size(); ++i) {
    Variance inner = variance;
    if (expected->is(Primitive::kNone)) {
      inner = Variance::kBoth;
    } else if (is_function && i + 1 < expected->parts.size() && variance != Variance::kBoth) {
      inner = variance == Variance::kSame ? Variance::kOpposite : Variance::kSame;
    }
    if (auto mismatch = unify(expected->parts[i], actual->parts[i], inner)) return mismatch;
  }
  return std::nullopt;
}

std::optional<Mismatch> Solver::unify_records(Type* expected, Type* actual, Variance variance) {
  if (expected->labels == actual->labels && expected->rest == nullptr && actual->rest == nullptr) {
    return unify_parts(expected, actual, variance);
  }
  RecordFields wanted = record_fields(expected);
  RecordFields given = record_fields(actual);
  work_ += wanted.fields.size() + given.fields.size();
  std::vector<std::pair<Type*, Type*>> shared;
  std::erase_if(wanted.fields, [&](const auto& field) {
    const auto same = given.fields.extract(field.first);
    if (same) shared.emplace_back(field.second, same.mapped());
    return !same.empty();
  });
  const auto can_grow = [&](const Type* rest) {
    return rest != nullptr && rest->kind == Type::Kind::kVariable && wanted.rest != given.rest;
  };
  if (!wanted.fields.empty() && !can_grow(given.rest)) {
    return Mismatch{Mismatch::Kind::kMissingField, expected, actual, 0, wanted.fields.begin()->first};
  }
  if (!given.fields.empty() && !can_grow(wanted.rest)) {
    return Mismatch{Mismatch::Kind::kExtraField, expected, actual, 0, given.fields.begin()->first};
  }
  if (wanted.rest != given.rest) {
    if (!can_grow(wanted.rest) && !can_grow(given.rest)) return Mismatch{Mismatch::Kind::kDifferent, expected, actual};
    // Each side that can grow takes the other's fields, and then both end alike.
    Type* end = can_grow(wanted.rest) ? given.rest : wanted.rest;
    if (can_grow(wanted.rest) && can_grow(given.rest)) end = variable();
    for (const auto& [rest, extra] : {std::pair{wanted.rest, &given.fields}, std::pair{given.rest, &wanted.fields}}) {
      if (!can_grow(rest)) continue;
      Type* more = extra->empty() && end != nullptr ? end : record(*extra, end);
      if (auto mismatch = unify(rest, more, variance)) return mismatch;
    }
  }
  for (const auto& [wanted_field, given_field] : shared) {
    if (auto mismatch = unify(wanted_field, given_field, variance)) return mismatch;
  }
  return std::nullopt;
}

void Solver::generalize(Type* type, bool settle_literals) {
  walk(type, [&](Type& part) {
    if (part.kind != Type::Kind::kVariable || part.level <= level_) return;
    if ((part.classes & kLiteral) == 0) {
      part.level = Type::kGeneric;
    } else if (settle_literals) {
      part.bound = primitive(Primitive::kInt);
    } else {
      part.level = level_;
    }
  });
}

Type* Solver::instantiate_local(Type* type) {
  Substitution substitution;
  Copy state{substitution, false};
  return copy(type, state);
}

Type* Solver::instantiate(Type* type, Substitution& substitution) {
  Copy state{substitution, true};
  return copy(type, state);
}

Type* Solver::copy(Type* type, Copy& state) {
  const Step step(*this);
  type = find_root(type);
  if (type->is_variable()) {
    if (type->kind == Type::Kind::kRigid ? !state.whole_signature : type->level != Type::kGeneric) return type;
    Type*& fresh = state.types[type];
    if (fresh == nullptr) fresh = variable(type->classes);
    return fresh;
  }
  Type copied = *type;
  for (Type*& part : copied.parts) part = copy(part, state);
  if (copied.rest != nullptr) copied.rest = copy(copied.rest, state);
  if (copied.effects != nullptr && state.whole_signature) copied.effects = copy_row(copied.effects, state);
  const bool same = copied.parts == type->parts && copied.rest == type->rest && copied.effects == type->effects;
  return same ? type : make(std::move(copied));
}

EffectRow* Solver::copy_row(EffectRow* row, Copy& state) {
  const auto instance_of = [&](EffectSet row_variable) {
    EffectRow*& instance = state.row_variables[row_variable];
    if (instance == nullptr) instance = open_row();
    return instance;
  };
  if (!row->fixed) {
    // A recursive call, made before the row is known. It may turn out to hold the effects of the callbacks.
    EffectRow* copied = open_row();
    include(row, copied, {});
    include(instance_of(kCallbackEffects), copied, {});
    return copied;
  }
  if ((row->own & kRowVariables) == 0) return row;
  EffectRow* copied = fixed_row(row->own & ~kRowVariables);
  for (EffectSet bit = kCallbackEffects; bit != 0; bit <<= 1U) {
    if ((row->own & bit) != 0) copied->tails.push_back(instance_of(bit));
  }
  return copied;
}

void Solver::begin_group() {
  first_type_of_group_ = types_.size();
  first_row_of_group_ = rows_.size();
  inclusions_.clear();
  work_ = 0;
  level_ = 0;
}

bool Solver::widen(const Inclusion& inclusion) {
  const Step step(*this);
  EffectRow* into = inclusion.into;
  const EffectSet missing = inclusion.from->all() & ~into->all();
  if (missing == 0 || (into->fixed && into->tails.empty())) return false;
  (into->fixed ? into->tails.back() : into)->own |= missing;
  return true;
}

void Solver::finish_group(const std::function<void(const Inclusion&, EffectSet)>& report) {
  for (std::size_t i = first_type_of_group_; i < types_.size(); ++i) {
    Type& type = types_[i];
    if (type.bound == nullptr && (type.classes & kLiteral) != 0) type.bound = primitive(Primitive::kInt);
  }
  for (bool grew = true; grew;) {
    grew = false;
    for (const Inclusion& inclusion : inclusions_) grew = widen(inclusion) || grew;
  }
  for (const Inclusion& inclusion : inclusions_) {
    if (const EffectSet missing = inclusion.from->all() & ~inclusion.into->all(); missing != 0)
      report(inclusion, missing);
  }
  for (std::size_t i = first_row_of_group_; i < rows_.size(); ++i) rows_[i] = {rows_[i].all(), true};
}

}  // namespace warrant::lang::ail
