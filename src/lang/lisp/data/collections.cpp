#include "lang/lisp/data/collections.h"

#include <cmath>

#include "base/unicode.h"
#include "lang/lisp/data/hash_map.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/data/sorted_map.h"
#include "lang/lisp/printer.h"
#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {
namespace {

// Lets a deftype take part by implementing one of Clojure's interfaces.
template <typename... Arguments>
Value by_method(Runtime& rt, Value receiver, std::string_view method, std::string_view operation,
                Arguments... arguments) {
  const Value function = rt.classes.own_method(receiver, method);
  if (function.is_nil()) {
    const bool unsupported = operation == "count" || operation == "nth";
    rt.throw_new(unsupported ? "UnsupportedOperationException"
                             : (operation == "contains?" ? "IllegalArgumentException" : "ClassCastException"),
                 "{} not supported on {}", operation, describe(rt, receiver));
  }
  return rt.invoke(function, receiver, arguments...);
}

bool is_indexed(Value value) { return is(value, Type::kVector) || is(value, Type::kString) || is(value, Type::kArray); }

// A string or an array takes any number for an index, and rounds it towards zero.
Value item_at_key(Runtime& rt, Value indexed, Value key, Value fallback) {
  if (!key.is_int()) {
    if (!(is(indexed, Type::kVector) ? is_integer(key) : is_number(key)) || std::abs(double_of(rt, key)) >= 0x1p62)
      return fallback;
    key = Value::integer(long_of(rt, key));
  }
  return key.bits() < count(rt, indexed) ? nth(rt, indexed, key.as_int()) : fallback;
}

Value with_map(Runtime& rt, Value wrapper, Value map) {
  if (is(wrapper, Type::kRecord)) return rt.make<Record>(as<Record>(wrapper).meta, as<Record>(wrapper).type, map);
  return map.identical(as<Set>(wrapper).map) ? wrapper : rt.make<Set>(as<Set>(wrapper).meta, map);
}

Value conj_onto_map(Runtime& rt, Value map, Value item, Edit edit) {
  if (is(item, Type::kVector)) {
    if (as<Vector>(item).count() != 2)
      rt.throw_new("IllegalArgumentException", "Vector arg to map conj must be a pair");
    return assoc(rt, map, as<Vector>(item).at(0), as<Vector>(item).at(1), edit);
  }
  for (const Value entry : Items(rt, item)) {
    if (!is_map_entry(entry)) rt.throw_cast(entry, "a map entry");
    map = conj_onto_map(rt, map, entry, edit);
  }
  return map;
}

Value assoc_index(Runtime& rt, Value vector, Value key, Value value, Edit edit) {
  if (!is_integer(key)) rt.throw_new("IllegalArgumentException", "Key must be integer");
  const auto index = static_cast<std::size_t>(long_of(rt, key));
  const std::size_t size = as<Vector>(vector).count();
  if (index > size)
    rt.throw_new("IndexOutOfBoundsException", "Index {} out of bounds for length {}", long_of(rt, key), size);
  return index == size ? conj(rt, vector, value, edit) : vector_assoc(rt, vector, index, value, edit);
}

Value nth_of_seq(Runtime& rt, Value sequence, std::size_t index) {
  if (is(sequence, Type::kRange)) {
    const auto& range = as<Range>(sequence);
    return index < range.count.bits() ? Value(machine::Kind::kInt, range.start.bits() + (index * range.step.bits()))
                                      : kAbsent;
  }
  for (const Value item : Items(rt, release(sequence))) {
    if (index-- == 0) return item;
  }
  return kAbsent;
}

}  // namespace

Value make_map(Runtime& rt, Values pairs) {
  if (pairs.size() % 2 != 0)
    rt.throw_new("IllegalArgumentException", "No value supplied for key: {}", describe(rt, pairs.back()));
  Value map = make_array_map(rt, {});
  const auto edit = static_cast<Edit>(++rt.edits);
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    map = hash_map_assoc(rt, map, pairs[i], pairs[i + 1], edit);
    rt.poll();
  }
  return map;
}

Value make_set(Runtime& rt, Values items) {
  return into(rt, rt.make<Set>(Value(), make_array_map(rt, {})), array_seq(rt, items));
}

Value keyword_map(Runtime& rt, std::initializer_list<std::pair<std::string_view, Value>> entries) {
  ValueList pairs(rt.heap());
  for (const auto& [name, value] : entries) {
    pairs.push_back(rt.keyword(name));
    pairs.push_back(value);
  }
  return make_array_map(rt, pairs.span());
}

std::size_t byte_offset(Value string, std::size_t index) {
  const std::string_view text = string.text();
  if (as<machine::String>(string).length() == text.size()) return std::min(index, text.size());
  std::size_t offset = 0;
  for (; index > 0 && offset < text.size(); --index) next_code_point(text, offset);
  return offset;
}

Value transient_content(Runtime& rt, Value transient) {
  const auto& opened = as<Transient>(expect(rt, transient, Type::kTransient, "a transient"));
  if (opened.edit.is_nil()) rt.throw_new("IllegalAccessError", "Transient used after persistent! call");
  return opened.collection;
}

std::size_t count(Runtime& rt, Value collection) {
  switch (type_of(collection)) {
    case Type::kNil:
      return 0;
    case Type::kVector:
      return as<Vector>(collection).count();
    case Type::kString:
      return as<machine::String>(collection).length();
    case Type::kStringBuilder:
      return count_code_points(collection.host<StringBuilder>().text);
    case Type::kArray:
      return collection.slots().size();
    case Type::kList:
      return as<List>(collection).count.bits();
    case Type::kArrayMap:
      return array_map_pairs(collection).size() / 2;
    case Type::kHashMap:
      return as<HashMap>(collection).count.bits();
    case Type::kSortedMap:
      return as<SortedMap>(collection).count.bits();
    case Type::kSet:
      return count(rt, as<Set>(collection).map);
    case Type::kRecord:
      return count(rt, as<Record>(collection).map);
    case Type::kTransient:
      return count(rt, transient_content(rt, collection));
    default:
      break;
  }
  if (is(collection, Type::kRange) && collection.as<Object>()->tag != kOneByOne)
    return as<Range>(collection).count.bits();
  if (!is_seq(collection) && (!is_seqable(rt, collection) || !rt.classes.own_method(collection, "count").is_nil())) {
    return static_cast<std::size_t>(long_of(rt, by_method(rt, collection, "count", "count")));
  }
  std::size_t total = 0;
  for ([[maybe_unused]] const Value item : Items(rt, release(collection))) ++total;
  return total;
}

const Value* map_find(Runtime& rt, Value map, Value key) {
  if (is(map, Type::kRecord)) map = as<Record>(map).map;
  return is(map, Type::kSortedMap) ? sorted_map_find(rt, map, key) : hash_map_find(rt, map, key);
}

Value map_seq(Runtime& rt, Value map, MapPart part) {
  if (is(map, Type::kRecord)) map = as<Record>(map).map;
  return is(map, Type::kSortedMap) ? sorted_map_seq(rt, map, part) : hash_map_seq(rt, map, part);
}

Value get(Runtime& rt, Value collection, Value key, Value fallback) {
  if (is_map(collection)) {
    const Value* pair = map_find(rt, collection, key);
    return pair == nullptr ? fallback : pair[1];
  }
  if (is(collection, Type::kSet)) return get(rt, as<Set>(collection).map, key, fallback);
  if (is_indexed(collection)) return item_at_key(rt, collection, key, fallback);
  if (is(collection, Type::kTransient)) return get(rt, transient_content(rt, collection), key, fallback);
  if (is(collection, Type::kTagged) && is_keyword(key, "tag")) return as<Tagged>(collection).name;
  if (is(collection, Type::kTagged) && is_keyword(key, "form")) return as<Tagged>(collection).form;
  const Value method = rt.classes.own_method(collection, "valAt");
  if (method.is_nil()) return fallback;
  return fallback.is_nil() ? rt.invoke(method, collection, key) : rt.invoke(method, collection, key, fallback);
}

bool contains(Runtime& rt, Value collection, Value key) {
  if (collection.is_nil()) return false;
  if (is_map(collection) || is(collection, Type::kSet) || is(collection, Type::kVector) ||
      is(collection, Type::kTransient) || (is_indexed(collection) && is_number(key))) {
    return !is_absent(get(rt, collection, key, kAbsent));
  }
  return by_method(rt, collection, "containsKey", "contains?", key).truthy();
}

Value nth(Runtime& rt, Value collection, std::int64_t index, Value fallback) {
  const auto position = static_cast<std::size_t>(index);
  if (is(collection, Type::kVector)) {
    if (position < as<Vector>(collection).count()) return as<Vector>(collection).at(position);
  } else if (is(collection, Type::kArray)) {
    if (position < collection.slots().size()) return collection.slot(position);
  } else if (is(collection, Type::kString)) {
    std::size_t offset = byte_offset(collection, position);
    if (offset < collection.text().size()) return Value::character(next_code_point(collection.text(), offset));
  } else if (collection.is_nil()) {
    return is_absent(fallback) ? Value() : fallback;
  } else if (is(collection, Type::kTransient)) {
    return nth(rt, transient_content(rt, collection), index, fallback);
  } else if (is_sequential(rt, collection)) {
    if (const Value item = index < 0 ? kAbsent : nth_of_seq(rt, release(collection), position); !is_absent(item))
      return item;
    if (is_absent(fallback)) rt.throw_new("IndexOutOfBoundsException", "Index {} out of bounds", index);
  } else {
    return is_absent(fallback) ? by_method(rt, collection, "nth", "nth", Value::integer(index))
                               : by_method(rt, collection, "nth", "nth", Value::integer(index), fallback);
  }
  if (!is_absent(fallback)) return fallback;
  rt.throw_new(is(collection, Type::kString)
                   ? "StringIndexOutOfBoundsException"
                   : (is(collection, Type::kArray) ? "ArrayIndexOutOfBoundsException" : "IndexOutOfBoundsException"),
               "Index {} out of bounds for length {}", index, count(rt, collection));
}

Value conj(Runtime& rt, Value collection, Value item, Edit edit) {
  switch (type_of(collection)) {
    case Type::kNil:
      return list_of(rt, item);
    case Type::kList:
      return rt.make<List>(meta_of(collection), item, collection, from_size(as<List>(collection).count.bits() + 1));
    case Type::kVector:
      if (edit == Edit::kNone) return vector_conj(rt, collection, item);
      vector_push(rt, collection, item, edit);
      return collection;
    case Type::kSet: {
      const Value map = as<Set>(collection).map;
      return map_find(rt, map, item) != nullptr ? collection
                                                : with_map(rt, collection, assoc(rt, map, item, item, edit));
    }
    default:
      break;
  }
  if (is_map(collection)) return conj_onto_map(rt, collection, item, edit);
  return is_seq(collection) ? cons(rt, item, collection) : by_method(rt, collection, "cons", "conj", item);
}

Value assoc(Runtime& rt, Value collection, Value key, Value value, Edit edit) {
  switch (type_of(collection)) {
    case Type::kNil:
      return make_array_map(rt, std::array{key, value});
    case Type::kArrayMap:
    case Type::kHashMap:
      return hash_map_assoc(rt, collection, key, value, edit);
    case Type::kSortedMap:
      return sorted_map_assoc(rt, collection, key, value);
    case Type::kVector:
      return assoc_index(rt, collection, key, value, edit);
    case Type::kRecord:
      return with_map(rt, collection, assoc(rt, as<Record>(collection).map, key, value));
    default:
      return by_method(rt, collection, "assoc", "assoc", key, value);
  }
}

Value without(Runtime& rt, Value collection, Value key, Edit edit) {
  switch (type_of(collection)) {
    case Type::kNil:
      return {};
    case Type::kArrayMap:
    case Type::kHashMap:
      return hash_map_dissoc(rt, collection, key, edit);
    case Type::kSortedMap:
      return sorted_map_dissoc(rt, collection, key);
    case Type::kSet:
      return with_map(rt, collection, without(rt, as<Set>(collection).map, key, edit));
    case Type::kRecord: {
      const auto& record = as<Record>(collection);
      const Value map = without(rt, record.map, key);
      // Without one of its fields it is no longer a record.
      for (const Value field : Items(rt, record.type.host<Class>().fields)) {
        if (field.identical(key)) return with_meta(rt, map, record.meta);
      }
      return with_map(rt, collection, map);
    }
    default:
      return by_method(rt, collection, "without", "dissoc", key);
  }
}

Value into(Runtime& rt, Value collection, Value items) {
  const bool is_vector = is(collection, Type::kVector);
  const Edit edit = is_collection(collection) ? static_cast<Edit>(++rt.edits) : Edit::kNone;
  if (is_vector) collection = editable_vector(rt, collection);
  for (const Value item : Items(rt, release(items))) collection = conj(rt, collection, item, edit);
  return is_vector ? subvector(rt, collection, 0, as<Vector>(collection).count()) : collection;
}

Value empty(Runtime& rt, Value collection) {
  const Value meta = meta_of(collection);
  switch (type_of(collection)) {
    case Type::kVector:
      return subvector(rt, collection, 0, 0);
    case Type::kArrayMap:
    case Type::kHashMap:
      return make_array_map(rt, {}, meta);
    case Type::kSortedMap:
      return rt.make<SortedMap>(meta, as<SortedMap>(collection).comparator, Value(), Value::integer(0));
    case Type::kSet:
      return rt.make<Set>(meta, empty(rt, as<Set>(collection).map));
    case Type::kRecord:
      rt.throw_new("UnsupportedOperationException", "Can't create empty: {}", rt.classes.of(collection).name);
    default:
      break;
  }
  if (is_seq(collection)) return with_meta(rt, rt.empty_list, meta);
  const Value method = rt.classes.own_method(collection, "empty");
  return method.is_nil() ? Value() : rt.invoke(method, collection);
}

Value with_meta(Runtime& rt, Value value, Value meta) {
  if (!meta.is_nil() && !is_map(meta)) rt.throw_cast(meta, "a map");
  if (is(value, Type::kClosure) || is(value, Type::kBuiltin)) return rt.make<MetaFn>(meta, value);
  if (!has_meta_slot(value) || is(value, Type::kAtom)) rt.throw_cast(value, "a collection, symbol or function");
  // Both must share one realisation.
  if (is(value, Type::kLazy)) return rt.make<Lazy>(meta, Value(), value, Value());
  if (is(value, Type::kHashMap)) share_hash_map(rt, value);
  const Value copy = shallow_copy(rt.heap(), value);
  copy.slot(0) = meta;
  return copy;
}

}  // namespace warrant::lang::lisp
