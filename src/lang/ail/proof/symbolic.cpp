#include "lang/ail/proof/symbolic.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "lang/ail/limits.h"
#include "lang/ail/testing/samples.h"

namespace warrant::lang::ail {
namespace {

constexpr std::int64_t kLongestWrittenList = 1000;
constexpr std::int64_t kLongestList = std::int64_t{1} << 32;
// Stands for the fields that an open record type does not name.
constexpr const char* kOtherFields = "...";

thread_local std::uint64_t proof_depth = 0;

bool is_sequence(const Type& type) { return type.is(Primitive::kList) || type.is(Primitive::kArray); }

// The parts of a tuple or record type, by label.
std::map<std::string, Typed> labelled_parts(const Typed& type) {
  std::map<std::string, Typed> parts;
  if (type.type->kind == Type::Kind::kTuple) {
    for (Type* part : type.type->parts) parts.emplace(std::to_string(parts.size()), type.part(part));
  } else {
    for (const auto& [label, field] : record_fields(type.type).fields) parts.emplace(label, type.part(field));
  }
  return parts;
}

void bind_types(Type* generic, const Typed& actual, TypeBindings& bindings) {
  const ProofLevel level;
  generic = resolve(generic);
  if (generic->is_variable()) {
    bindings.emplace(generic, actual);
  } else if (generic->kind == Type::Kind::kRecord) {
    const RecordFields given = record_fields(actual.type);
    for (const auto& [label, field] : record_fields(generic).fields) {
      if (const auto same = given.fields.find(label); same != given.fields.end())
        bind_types(field, actual.part(same->second), bindings);
    }
  } else if (generic->parts.size() == actual.type->parts.size()) {
    for (std::size_t i = 0; i < generic->parts.size(); ++i)
      bind_types(generic->parts[i], actual.part(actual.type->parts[i]), bindings);
  }
}

}  // namespace

ProofLevel::ProofLevel() {
  if (proof_depth >= kProofDepth.value) throw Unencodable{kProofDepth.refuse().value().message};
  ++proof_depth;
}

ProofLevel::~ProofLevel() { --proof_depth; }

Sym Symbolic::part(Term index) const {
  const ProofLevel level;
  if (const auto known = parts.find(index.node); known != parts.end()) return known->second;
  const Sym made = make_part(index);
  return parts[index.node] = made;
}

Sym Symbolic::field(const std::string& label) const {
  const auto found = fields.find(label);
  if (found == fields.end()) throw Unencodable{"the fields of an open record are not all known"};
  return found->second;
}

Typed Typed::resolved() const {
  Typed view{resolve(type), bindings};
  if (!view.type->is_variable() || bindings == nullptr) return view;
  const auto found = bindings->find(view.type);
  return found == bindings->end() ? view : found->second;
}

const TypeBindings* Symbolics::instantiate(Type* generic, Typed actual) {
  TypeBindings& bindings = bindings_.emplace_back();
  bind_types(generic, actual.resolved(), bindings);
  return &bindings;
}

Sym Symbolics::add(Symbolic value) {
  if (values_.size() >= kProofSize.value) throw Unencodable{kProofSize.refuse().value().message};
  value.id = values_.size();
  return &values_.emplace_back(std::move(value));
}

Sym Symbolics::tuple(const Syms& parts) {
  Symbolic tuple{.kind = Symbolic::Kind::kRecord};
  for (const Sym part : parts) tuple.fields.emplace(std::to_string(tuple.fields.size()), part);
  return add(std::move(tuple));
}

Sym Symbolics::construct(const Constructor& constructor, const Syms& fields) {
  const Term tag = smt_.integer(static_cast<std::int64_t>(constructor.index));
  const Sym payload = tuple(fields);
  return add({.kind = Symbolic::Kind::kData,
              .term = tag,
              .make_part = [=](Term asked) { return asked.node == tag.node ? payload : nullptr; },
              .data = constructor.data});
}

Sym Symbolics::list(Term length, std::function<Sym(Term)> item) {
  return add({.kind = Symbolic::Kind::kList, .term = length, .make_part = std::move(item)});
}

Sym Symbolics::list_of(const Syms& items) {
  return list(smt_.integer(std::ssize(items)), [this, items](Term index) {
    if (const std::optional<std::int64_t> known = index.number())
      return *known >= 0 && *known < std::ssize(items) ? items[*known] : nullptr;
    Sym item = nullptr;
    for (std::int64_t i = std::ssize(items) - 1; i >= 0; --i) item = merge(equals(index, i), items[i], item);
    return item;
  });
}

Sym Symbolics::append(Sym first, Sym second) {
  return list(first->term + second->term, [=, this](Term index) {
    const Term in_first = index < first->term;
    return merge(in_first, in_first.is(false) ? nullptr : first->part(index),
                 in_first.is(true) ? nullptr : second->part(index - first->term));
  });
}

// It is kept among the list's parts, under a key that no index has, so that one tail is always the same value.
Sym Symbolics::drop(Term count, Sym whole) {
  Sym& rest = whole->parts[smt_.unknown("dropped", Sort::kBool, {&count, 1}).node];
  if (rest == nullptr) rest = list(whole->term - count, [=](Term index) { return whole->part(index + count); });
  return rest;
}

Sym Symbolics::merge(Term condition, Sym if_true, Sym if_false) {
  const ProofLevel level;
  if (if_true == if_false || if_false == nullptr || condition.is(true)) return if_true;
  if (if_true == nullptr || condition.is(false)) return if_false;
  if (if_true->kind >= Symbolic::Kind::kFunction) {
    return add({.kind = Symbolic::Kind::kChoice, .term = condition, .fields = {{"0", if_true}, {"1", if_false}}});
  }
  if (if_true->kind != if_false->kind || if_true->fields.size() != if_false->fields.size()) {
    throw Unencodable{"a type in it is not known; annotate its lambdas"};
  }
  Symbolic merged{.kind = if_true->kind, .data = if_true->data};
  if (merged.kind != Symbolic::Kind::kRecord) merged.term = choose(condition, if_true->term, if_false->term);
  for (const auto& [label, field] : if_true->fields)
    merged.fields.emplace(label, merge(condition, field, if_false->field(label)));
  if (if_true->make_part) {
    merged.make_part = [=, this](Term index) { return merge(condition, if_true->part(index), if_false->part(index)); };
  }
  return add(std::move(merged));
}

std::vector<Typed> Symbolics::fields_of(const Typed& data, const Constructor& constructor) {
  TypeBindings& arguments = bindings_.emplace_back();
  for (std::size_t i = 0; i < data.type->parts.size(); ++i)
    arguments.emplace(constructor.data->parameters[i], data.part(data.type->parts[i]));
  std::vector<Typed> fields;
  fields.reserve(constructor.fields.size());
  for (Type* field : constructor.fields) fields.push_back(Typed{field, &arguments}.resolved());
  return fields;
}

Sym Symbolics::unknown_scalar(const Type& type, const std::string& name, const std::vector<Term>& indices) {
  if (type.is(Primitive::kBool)) return scalar(smt_.unknown(name, Sort::kBool, indices));
  if (type.is(Primitive::kFloat)) return scalar(smt_.unknown(name, Sort::kReal, indices));
  if (type.is(Primitive::kString)) {
    const Term text = smt_.unknown(name, Sort::kString, indices);
    in_range_.push_back(length_of(text) <= kLongestList);
    return scalar(text);
  }
  if (type.is(Primitive::kInt)) {
    const Term number = smt_.unknown(name, Sort::kInt, indices);
    in_range_.push_back(fits_in_int(number));
    return scalar(number);
  }
  if ((type.classes & (kNum | kAppend)) != 0)
    throw Unencodable{"its operators work on more than one type; annotate the parameters"};
  // Every order that a program has can be embedded in the reals.
  return add({.kind = Symbolic::Kind::kOpaque,
              .term = smt_.unknown(name, (type.classes & kOrd) != 0 ? Sort::kReal : Sort::kInt, indices)});
}

Sym Symbolics::unknown(Typed type, const std::string& name, const std::vector<Term>& indices, Sym whole) {
  const ProofLevel level;
  type = type.resolved();
  const Type& shape = *type.type;
  if (shape.kind == Type::Kind::kFunction) {
    return add({.kind = Symbolic::Kind::kFunction,
                .call = [](const Syms&) -> Sym { throw Unencodable{"it calls a function that is passed in"}; }});
  }
  const bool is_product = shape.kind == Type::Kind::kTuple || shape.kind == Type::Kind::kRecord;
  if (!is_product && !is_sequence(shape) && !shape.is(Primitive::kNone)) return unknown_scalar(shape, name, indices);
  const Sym self = add({.kind = Symbolic::Kind::kRecord, .whole = whole});
  Symbolic& value = values_.back();
  if (is_product) {
    for (const auto& [label, part] : labelled_parts(type))
      value.fields.emplace(label, unknown(part, fmt::format("{}.{}", name, label), indices, self));
    if (shape.kind == Type::Kind::kRecord && record_fields(type.type).rest != nullptr) {
      value.fields.emplace(kOtherFields, unknown_scalar({}, name + kOtherFields, indices));
    }
    return self;
  }
  // Any number at all gives a valid length or tag, so nothing needs to be asserted about it.
  const Term raw = smt_.unknown(name + "#", Sort::kInt, indices);
  if (is_sequence(shape)) {
    value.kind = Symbolic::Kind::kList;
    value.term = choose(raw < 0, smt_.integer(0), raw);
    in_range_.push_back(raw <= kLongestList);
    short_lists_.push_back(raw <= kLongestWrittenList);
    value.make_part = [=, this](Term index) {
      std::vector<Term> inner = indices;
      inner.push_back(index);
      return unknown(type.part(type.type->parts[0]), name + "[]", inner, self);
    };
    return self;
  }
  // The solver leaves 0 in what it never looked at, and that must end a recursive value.
  const std::deque<Constructor>& constructors = shape.data->constructors;
  value.kind = Symbolic::Kind::kData;
  value.data = shape.data;
  value.term = choose(raw > 0 && raw <= std::ssize(constructors), raw - 1,
                      smt_.integer(static_cast<std::int64_t>(simplest_constructor(*shape.data).index)));
  value.make_part = [=, this, &constructors](Term tag) {
    const Constructor& constructor = constructors[*tag.number()];
    Syms fields;
    for (const Typed& field : fields_of(type, constructor)) {
      fields.push_back(unknown(field, fmt::format("{}.{}.{}", name, constructor.name, fields.size()), indices, self));
    }
    return tuple(fields);
  };
  return self;
}

Json Symbolics::to_json(Typed type, Sym value) {
  const ProofLevel level;
  type = type.resolved();
  const Type& shape = *type.type;
  if (shape.is(Primitive::kBytes)) return "";
  if (shape.is(Primitive::kMap)) return JsonArray();
  if (value->kind <= Symbolic::Kind::kOpaque) return smt_.value_of(value->term);
  if (value->kind >= Symbolic::Kind::kFunction) throw Unencodable{"a function cannot be written down as an input"};
  if (shape.kind == Type::Kind::kRecord) {
    JsonObject record;
    for (const auto& [label, part] : labelled_parts(type)) record[label] = to_json(part, value->field(label));
    return record;
  }
  JsonArray parts;
  if (shape.kind == Type::Kind::kTuple) {
    for (Type* part : shape.parts) parts.push_back(to_json(type.part(part), value->field(parts.size())));
    return parts;
  }
  const std::int64_t number = smt_.value_of(value->term).get_int64();
  if (is_sequence(shape)) {
    for (std::int64_t i = 0; i < std::min(number, kLongestWrittenList); ++i) {
      parts.push_back(to_json(type.part(shape.parts[0]), value->part(smt_.integer(i))));
    }
    return parts;
  }
  const Constructor& constructor = shape.data->constructors[number];
  for (const Typed& field : fields_of(type, constructor))
    parts.push_back(to_json(field, value->part(smt_.integer(number))->field(parts.size())));
  return constructor_json(constructor, std::move(parts));
}

}  // namespace warrant::lang::ail
