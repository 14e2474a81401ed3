// The builtins of std/list, std/array and std/map. Functions that take a callback are written in AILANG.
#include "lang/ail/runtime/collections.h"

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "lang/ail/library/library.h"
#include "lang/ail/runtime/runtime.h"
#include "lang/ail/runtime/show.h"

namespace warrant::lang::ail {
namespace {

Value reverse_list(Machine& m, Args a) {
  const machine::Cons* reversed = nullptr;
  for_each_item(m, a[0], [&](Value item) { reversed = m.heap().cons(item, reversed); });
  return Value::list(reversed);
}

Value reverse_in_place(Machine& /*m*/, Args a) {
  const machine::Cons* reversed = nullptr;
  for (Value rest = a[0]; rest.as_list() != nullptr;) {
    auto* cell = rest.as<machine::Cons>();
    rest = Value::list(std::exchange(cell->tail, reversed));
    reversed = cell;
  }
  return Value::list(reversed);
}

Value list_range(Machine& m, Args a) {
  const machine::Cons* list = nullptr;
  for (std::int64_t n = a[1].as_int(); n > a[0].as_int(); --n) {
    list = m.heap().cons(Value::integer(n - 1), list);
    m.poll();
  }
  return Value::list(list);
}

Value list_take(Machine& m, Args a) {
  ListBuilder taken(m);
  const machine::Cons* cell = a[1].as_list();
  for (std::int64_t n = a[0].as_int(); n > 0 && cell != nullptr; --n, cell = cell->tail) taken.add(cell->head());
  return taken.list();
}

std::size_t checked_index(Machine& m, Value array, Value index) {
  if (index.bits() >= array_size(array)) {
    fault(m, fmt::format("index {} is out of bounds for an array of length {}", index.as_int(), array_size(array)),
          "RT003");
  }
  return index.bits();
}

Value array_from_list(Machine& m, Args a) {
  ValueList items(m.heap());
  for_each_item(m, a[0], [&](Value item) { items.push_back(item); });
  return make_array(m, items.span());
}

Value filled_array(Machine& m, Args a) {
  if (a[0].as_int() < 0) fault(m, fmt::format("an array cannot have {} items", a[0].as_int()));
  return make_array(m, a[0].bits(), a[1]);
}

constexpr std::array kCollectionBuiltins = {
    builtin("std/list", "length", "(xs: [a]) -> int", "The number of items.",
            [](Machine& m, Args a) { return count_value(list_length(m, a[0])); }),
    builtin("std/list", "reverse", "(xs: [a]) -> [a]", "The items from last to first.", reverse_list),
    builtin("std/list", "_finish", "(accumulated: [a]) -> [a]",
            "Reverses a list that nothing else refers to, in place.", reverse_in_place),
    builtin("std/list", "range", "(start: int, end: int) -> [int]", "The numbers from start up to, but without, end.",
            list_range),
    builtin("std/list", "take", "(n: int, xs: [a]) -> [a]", "The first n items, or all if there are fewer.", list_take),
    builtin("std/list", "drop", "(n: int, xs: [a]) -> [a]", "All but the first n items.",
            [](Machine& m, Args a) {
              return a[0].as_int() <= 0 ? a[1] : Value::list(Runtime::of(m).caches().list_cell(m, a[1], a[0].bits()));
            }),
    builtin("std/list", "nth", "(xs: [a], index: int) -> Option[a]", "The item at an index that counts from 0.",
            [](Machine& m, Args a) {
              const machine::Cons* cell = Runtime::of(m).caches().list_cell(m, a[0], a[1].bits());
              return cell == nullptr ? none(m) : some(m, cell->head());
            }),

    builtin("std/array", "make", "(size: int, item: a) -> Array[a]", "An array that holds one item size times.",
            filled_array),
    builtin("std/array", "fromList", "(xs: [a]) -> Array[a]", "The items of a list, as an array.", array_from_list),
    builtin("std/array", "toList", "(array: Array[a]) -> [a]", "The items of an array, as a list.",
            [](Machine& m, Args a) { return m.heap().list(array_items(m, a[0]).span()); }),
    builtin("std/array", "length", "(array: Array[a]) -> int", "The number of items.",
            [](Machine&, Args a) { return count_value(array_size(a[0])); }),
    builtin("std/array", "get", "(array: Array[a], index: int) -> a",
            "The item at an index. Out of bounds is an error.",
            [](Machine& m, Args a) { return array_get(m, a[0], checked_index(m, a[0], a[1])); }),
    builtin("std/array", "set", "(array: Array[a], index: int, item: a) -> Array[a]",
            "An array with one item replaced. Out of bounds is an error.",
            [](Machine& m, Args a) { return array_set(m, a[0], checked_index(m, a[0], a[1]), a[2]); }),
    builtin("std/array", "append", "(array: Array[a], item: a) -> Array[a]", "An array with one more item at the end.",
            [](Machine& m, Args a) { return array_append(m, a[0], a[1]); }),

    builtin("std/map", "empty", "() -> Map[k, v]", "A map without entries.",
            [](Machine& m, Args) { return make_map(m); }),
    builtin("std/map", "size", "(m: Map[k, v]) -> int", "The number of entries.",
            [](Machine&, Args a) { return count_value(map_size(a[0])); }),
    builtin("std/map", "insert", "(m: Map[k, v], key: k, value: v) -> Map[k, v]",
            "A map in which the key has this value.",
            [](Machine& m, Args a) { return map_insert(m, a[0], a[1], a[2]); }),
    builtin("std/map", "remove", "(m: Map[k, v], key: k) -> Map[k, v]", "A map without the key.",
            [](Machine& m, Args a) { return map_remove(m, a[0], a[1]); }),
    builtin("std/map", "member", "(m: Map[k, v], key: k) -> bool", "Whether the key has a value.",
            [](Machine& m, Args a) { return Value::boolean(map_find(m, a[0], a[1]).has_value()); }),
    builtin("std/map", "lookup", "(m: Map[k, v], key: k) -> Option[v]", "The value of a key.",
            [](Machine& m, Args a) {
              const std::optional<Value> found = map_find(m, a[0], a[1]);
              return found ? some(m, *found) : none(m);
            }),
    builtin("std/map", "lookupOr", "(m: Map[k, v], key: k, default: v) -> v",
            "The value of a key, or else the default.",
            [](Machine& m, Args a) { return map_find(m, a[0], a[1]).value_or(a[2]); }),
    builtin("std/map", "toList", "(m: Map[k, v]) -> [(k, v)]",
            "The entries, ordered by the text of their keys, so that 10 comes before 2.",
            [](Machine& m, Args a) { return m.heap().list(sorted_entries(m, a[0]).span()); }),
};

}  // namespace

std::span<const machine::Builtin> collection_builtins() { return kCollectionBuiltins; }

}  // namespace warrant::lang::ail
