#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/hash_map.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/data/sorted_map.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/printer.h"

namespace warrant::lang::lisp {
namespace {

Value optional_argument(Args a, std::size_t index) { return index < a.size() ? a[index] : Value(); }

Value assoc_pairs(Runtime& rt, Value collection, Values pairs, Edit edit = Edit::kNone) {
  if (pairs.size() % 2 != 0) rt.throw_new("IllegalArgumentException", "Expected a value after each key");
  for (std::size_t i = 0; i < pairs.size(); i += 2) collection = assoc(rt, collection, pairs[i], pairs[i + 1], edit);
  return collection;
}

Value remove_keys(Runtime& rt, Value collection, Values keys, Edit edit = Edit::kNone) {
  for (const Value key : keys) collection = without(rt, collection, key, edit);
  return collection;
}

Value not_a_set(Runtime& rt, Value collection) {
  if (is(collection, Type::kSet)) rt.throw_cast(collection, "a map");
  return collection;
}

Value find_entry(Runtime& rt, Value collection, Value key) {
  if (is(collection, Type::kTransient)) collection = transient_content(rt, collection);
  if (is_map(collection)) {
    const Value* pair = map_find(rt, collection, key);
    return pair == nullptr ? Value() : make_entry(rt, pair[0], pair[1]);
  }
  if (is(collection, Type::kSet) || is(collection, Type::kString) || is(collection, Type::kArray))
    rt.throw_new("IllegalArgumentException", "find not supported on {}", describe(rt, collection));
  return contains(rt, collection, key) ? make_entry(rt, key, get(rt, collection, key)) : Value();
}

Value ordered_map(Runtime& rt, Values pairs) {
  const Value lookup = make_map(rt, pairs);
  Value seen = make_set(rt, {});
  ValueList distinct(rt.heap());
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    if (contains(rt, seen, pairs[i])) continue;
    seen = conj(rt, seen, pairs[i]);
    distinct.push_back(pairs[i]);
    distinct.push_back(get(rt, lookup, pairs[i]));
  }
  return make_array_map(rt, distinct.span());
}

Value empty_sorted_map(Runtime& rt, Value comparator) {
  return rt.make<SortedMap>(Value(), comparator, Value(), Value::integer(0));
}
Value sorted_map_of(Runtime& rt, Value sorted) {
  return expect(rt, is(sorted, Type::kSet) ? as<Set>(sorted).map : sorted, Type::kSortedMap, "a sorted collection");
}

Value part_of_entries(Runtime& rt, Value entries, MapPart part) {
  if (is_map(entries)) return map_seq(rt, entries, part);
  const ValueList items = to_list(rt, entries);
  for (Value& item : items) {
    if (!is_map_entry(item)) rt.throw_cast(item, "a map entry");
    item = as<Vector>(item).at(static_cast<std::size_t>(part));
  }
  return array_seq(rt, items.span());
}

Value entry_part(Runtime& rt, Value entry, std::size_t index) {
  if (!is_map_entry(entry)) rt.throw_cast(entry, "a map entry");
  return as<Vector>(entry).at(index);
}

Value call_stack_method(Runtime& rt, Value stack, std::string_view name) {
  const Value method = rt.classes.own_method(stack, name);
  if (method.is_nil()) rt.throw_cast(stack, "a vector, list or queue");
  return rt.invoke(method, stack);
}

Value peek(Runtime& rt, Value stack) {
  if (is(stack, Type::kVector)) return nth(rt, stack, static_cast<std::int64_t>(count(rt, stack)) - 1, {});
  return stack.is_nil() || is(stack, Type::kList) ? first(rt, stack) : call_stack_method(rt, stack, "peek");
}

Value pop(Runtime& rt, Value stack) {
  if (stack.is_nil()) return {};
  if (!is(stack, Type::kVector) && !is(stack, Type::kList)) return call_stack_method(rt, stack, "pop");
  if (count(rt, stack) == 0)
    rt.throw_new("IllegalStateException", "Can't pop empty {}", is(stack, Type::kList) ? "list" : "vector");
  return is(stack, Type::kList) ? rest(rt, stack) : subvector(rt, stack, 0, count(rt, stack) - 1);
}

Transient& open_transient(Runtime& rt, Value transient) {
  transient_content(rt, transient);
  rt.touch(transient);
  return as<Transient>(transient);
}

// Replaces a transient's collection by what `change` makes of it.
template <typename Change>
Value edit_transient(Runtime& rt, Value transient, const Change& change) {
  Transient& opened = open_transient(rt, transient);
  opened.collection = change(opened.collection, static_cast<Edit>(opened.edit.bits()));
  return transient;
}

Value make_transient(Runtime& rt, Value collection) {
  const Value map = is(collection, Type::kSet) ? as<Set>(collection).map : collection;
  if (!is(map, Type::kVector) && !is(map, Type::kArrayMap) && !is(map, Type::kHashMap))
    rt.throw_cast(collection, "a vector, hash map or hash set");
  return rt.stamped(rt.make<Transient>(is(collection, Type::kVector) ? editable_vector(rt, collection) : collection,
                                       Value::integer(++rt.edits)));
}

Value& array_slot(Runtime& rt, Value array, Value index) {
  if (is(array, Type::kArray) && index.is_int() && index.bits() < array.slots().size()) return array.slot(index.bits());
  nth(rt, expect(rt, array, Type::kArray, "an array"), long_of(rt, index));
  return array.slot(static_cast<std::size_t>(long_of(rt, index)));
}

constexpr std::array kCollectionBuiltins{
    native("list", "[& items]", "A list of the items.", [](Runtime& rt, Args a) { return make_list(rt, a); }),
    native("vector", "[& items]", "A vector of the items.", [](Runtime& rt, Args a) { return make_vector(rt, a); }),
    native("vec", "[coll]", "A vector of the items of coll.",
           [](Runtime& rt, Args a) { return into(rt, make_vector(rt, {}), release(a[0])); }),
    native("hash-map", "[& keyvals]", "A map of the keys and values.",
           [](Runtime& rt, Args a) { return make_map(rt, a); }),
    native("array-map", "[& keyvals]", "A map that keeps the order of the keys given.",
           [](Runtime& rt, Args a) { return ordered_map(rt, a); }),
    native("hash-set", "[& keys]", "A set of the keys.", [](Runtime& rt, Args a) { return make_set(rt, a); }),
    native("set", "[coll]", "A set of the items of coll.",
           [](Runtime& rt, Args a) {
             return is(a[0], Type::kSet) ? with_meta(rt, a[0], {}) : into(rt, make_set(rt, {}), release(a[0]));
           }),
    native("sorted-map", "[& keyvals]", "A map ordered by key.",
           [](Runtime& rt, Args a) { return assoc_pairs(rt, empty_sorted_map(rt, {}), a); }),
    native("sorted-map-by", "[comparator & keyvals]", "A map ordered by the comparator.",
           [](Runtime& rt, Args a) { return assoc_pairs(rt, empty_sorted_map(rt, a[0]), a.subspan(1)); }),
    native("sorted-set", "[& keys]", "An ordered set.",
           [](Runtime& rt, Args a) {
             return into(rt, rt.make<Set>(Value(), empty_sorted_map(rt, {})), array_seq(rt, a));
           }),
    native("sorted-set-by", "[comparator & keys]", "A set ordered by the comparator.",
           [](Runtime& rt, Args a) {
             return into(rt, rt.make<Set>(Value(), empty_sorted_map(rt, a[0])), array_seq(rt, a.subspan(1)));
           }),
    native("sorted-seq", "[sorted ascending] [sorted ascending from]", "",
           [](Runtime& rt, Args a) {
             return sorted_map_seq(rt, sorted_map_of(rt, a[0]), is(a[0], Type::kSet) ? MapPart::kKey : MapPart::kEntry,
                                   a[1].truthy(), a.size() == 3 ? a[2] : kAbsent);
           }),
    native("sorted-comparator", "[sorted]", "",
           [](Runtime& rt, Args a) { return as<SortedMap>(sorted_map_of(rt, a[0])).comparator; }),
    native("map-entry", "[key value]", "", [](Runtime& rt, Args a) { return make_entry(rt, a[0], a[1]); }),

    native("count", "[coll]", "The number of items in coll.",
           [](Runtime& rt, Args a) { return from_size(count(rt, release(a[0]))); }),
    native("empty", "[coll]", "An empty collection of the same kind, or nil.",
           [](Runtime& rt, Args a) { return empty(rt, a[0]); }),
    native("empty?", "[coll]", "Whether coll has no items.",
           [](Runtime& rt, Args a) {
             return truth(is_between(a[0], Type::kVector, Type::kRecord) || is(a[0], Type::kTransient)
                              ? count(rt, a[0]) == 0
                              : seq(rt, a[0]).is_nil());
           }),
    native("get", "[map key] [map key not-found]", "The value at key, else not-found or nil.",
           [](Runtime& rt, Args a) { return get(rt, a[0], a[1], optional_argument(a, 2)); }),
    native("get-in", "[m ks] [m ks not-found]", "The value at a path of keys, else not-found or nil.",
           [](Runtime& rt, Args a) {
             for (const Value key : Items(rt, a[1])) {
               if (is(a[0], Type::kInstance)) {
                 a[0] = get(rt, a[0], key);
               } else if (a[0] = get(rt, a[0], key, kAbsent); is_absent(a[0])) {
                 return optional_argument(a, 2);
               }
             }
             return a[0];
           }),
    native("nth", "[coll index] [coll index not-found]",
           "The item at index. Throws when there is none, unless given not-found.",
           [](Runtime& rt, Args a) {
             const std::int64_t index = long_of(rt, a[1]);
             return nth(rt, release(a[0]), index, a.size() == 3 ? a[2] : kAbsent);
           }),
    native("contains?", "[coll key]",
           "Whether key is present: a key of a map, a member of a set, an index of a vector.",
           [](Runtime& rt, Args a) { return truth(contains(rt, a[0], a[1])); }),
    native("find", "[map key]", "The entry for key, or nil.",
           [](Runtime& rt, Args a) { return find_entry(rt, a[0], a[1]); }),
    native("keys", "[map]", "A sequence of the keys.",
           [](Runtime& rt, Args a) { return part_of_entries(rt, a[0], MapPart::kKey); }),
    native("vals", "[map]", "A sequence of the values.",
           [](Runtime& rt, Args a) { return part_of_entries(rt, a[0], MapPart::kValue); }),
    native("key", "[entry]", "The key of a map entry.", [](Runtime& rt, Args a) { return entry_part(rt, a[0], 0); }),
    native("val", "[entry]", "The value of a map entry.", [](Runtime& rt, Args a) { return entry_part(rt, a[0], 1); }),
    native("conj", "[] [coll & xs]",
           "coll with xs added where it adds them best: the end of a vector, the front of a list.",
           [](Runtime& rt, Args a) {
             if (a.empty()) return make_vector(rt, {});
             for (const Value item : a.subspan(1)) a[0] = conj(rt, a[0], item);
             return a[0];
           }),
    native("assoc", "[map key value & keyvals]", "map, or a vector, with each key set to its value.",
           [](Runtime& rt, Args a) { return assoc_pairs(rt, a[0], a.subspan(1)); }),
    native("dissoc", "[map & keys]", "map without the keys.",
           [](Runtime& rt, Args a) { return remove_keys(rt, not_a_set(rt, a[0]), a.subspan(1)); }),
    native("disj", "[set & keys]", "set without the keys.",
           [](Runtime& rt, Args a) {
             return a[0].is_nil() ? a[0] : remove_keys(rt, expect(rt, a[0], Type::kSet, "a set"), a.subspan(1));
           }),
    native("into*", "[to from]", "", [](Runtime& rt, Args a) { return into(rt, a[0], release(a[1])); }),
    native("peek", "[coll]", "The last item of a vector, or the first of a list or queue.",
           [](Runtime& rt, Args a) { return peek(rt, a[0]); }),
    native("pop", "[coll]", "coll without the item that peek gives.",
           [](Runtime& rt, Args a) { return pop(rt, a[0]); }),
    native("subvec", "[v start] [v start end]", "The items of v from start up to end, sharing its storage.",
           [](Runtime& rt, Args a) {
             const auto size = static_cast<std::int64_t>(count(rt, expect(rt, a[0], Type::kVector, "a vector")));
             const std::int64_t start = long_of(rt, a[1]);
             const std::int64_t end = a.size() == 3 ? long_of(rt, a[2]) : size;
             if (start < 0 || start > end || end > size)
               rt.throw_new("IndexOutOfBoundsException", "Range {} to {} out of bounds for length {}", start, end,
                            size);
             return subvector(rt, a[0], static_cast<std::size_t>(start), static_cast<std::size_t>(end));
           }),
    native("destructuring-map", "[x]", "",
           [](Runtime& rt, Args a) {
             if (!is_seq(a[0])) return a[0];
             const ValueList items = to_list(rt, a[0]);
             if (items.size() == 1) return items[0];
             const Value map = make_map(rt, items.span().first(items.size() - (items.size() % 2)));
             return items.size() % 2 == 0 ? map : conj(rt, map, items.back());
           }),

    native("transient", "[coll]", "A version of coll that the ! functions change in place.",
           [](Runtime& rt, Args a) { return make_transient(rt, a[0]); }),
    native("persistent!", "[coll]", "The value of a transient, which cannot be used afterwards.",
           [](Runtime& rt, Args a) {
             Transient& transient = open_transient(rt, a[0]);
             transient.edit = {};
             const Value made = transient.collection;
             return is(made, Type::kVector) ? subvector(rt, made, 0, count(rt, made)) : made;
           }),
    native("conj!", "[] [coll] [coll x]", "conj for a transient.",
           [](Runtime& rt, Args a) {
             if (a.size() < 2) return a.empty() ? make_transient(rt, make_vector(rt, {})) : a[0];
             return edit_transient(rt, a[0],
                                   [&](Value collection, Edit edit) { return conj(rt, collection, a[1], edit); });
           }),
    native("assoc!", "[coll key value & keyvals]", "assoc for a transient. A last key without a value is set to nil.",
           [](Runtime& rt, Args a) {
             return edit_transient(rt, a[0], [&](Value collection, Edit edit) {
               for (std::size_t i = 1; i < a.size(); i += 2)
                 collection = assoc(rt, collection, a[i], optional_argument(a, i + 1), edit);
               return collection;
             });
           }),
    native("dissoc!", "[map & keys]", "dissoc for a transient.",
           [](Runtime& rt, Args a) {
             return edit_transient(rt, a[0], [&](Value collection, Edit edit) {
               return remove_keys(rt, not_a_set(rt, collection), a.subspan(1), edit);
             });
           }),
    native("disj!", "[set & keys]", "disj for a transient.",
           [](Runtime& rt, Args a) {
             if (a.size() == 1) return a[0];
             return edit_transient(rt, a[0], [&](Value collection, Edit edit) {
               return remove_keys(rt, expect(rt, collection, Type::kSet, "a set"), a.subspan(1), edit);
             });
           }),
    native("pop!", "[coll]", "pop for a transient vector.",
           [](Runtime& rt, Args a) {
             return edit_transient(rt, a[0], [&](Value vector, Edit) { return editable_vector(rt, pop(rt, vector)); });
           }),

    native("filled-array", "[size x]", "",
           [](Runtime& rt, Args a) {
             if (long_of(rt, a[0]) < 0) rt.throw_new("IllegalArgumentException", "An array's size cannot be negative");
             const Value array =
                 rt.heap().nil_slots(machine::Kind::kArray, static_cast<std::size_t>(long_of(rt, a[0])));
             std::ranges::fill(array.slots(), a[1]);
             return rt.stamped(array);
           }),
    native("to-array", "[coll]", "A new mutable array of the items.",
           [](Runtime& rt, Args a) {
             return rt.stamped(rt.heap().slots(machine::Kind::kArray, to_list(rt, a[0]).span()));
           }),
    native("alength", "[array]", "The length of an array.",
           [](Runtime& rt, Args a) { return from_size(expect(rt, a[0], Type::kArray, "an array").slots().size()); }),
    native("aget", "[array index & indexes]", "The item of an array, or of nested arrays.",
           [](Runtime& rt, Args a) {
             for (const Value index : a.subspan(1)) a[0] = array_slot(rt, a[0], index);
             return a[0];
           }),
    native("aset", "[array index value & more]", "Sets an item of an array, or of nested arrays, to the last argument.",
           [](Runtime& rt, Args a) {
             for (const Value index : a.subspan(1, a.size() - 3)) a[0] = array_slot(rt, a[0], index);
             array_slot(rt, a[0], a[a.size() - 2]) = a.back();
             rt.touch(a[0]);
             return a.back();
           }),
};

}  // namespace

BuiltinTable collection_builtins() { return kCollectionBuiltins; }

}  // namespace warrant::lang::lisp
