// Arrays and maps. To a program they are immutable, yet reading or changing the latest one takes constant time.
//
// All the versions of a collection share one store of cells, which holds the contents of one of them. Every other
// version is a link towards that one and the cells in which it differs. Using such a version first makes it the holder,
// by turning the links around (Baker, "Shallow binding makes functional arrays fast", 1991). Once links have cost as
// much as a copy, a copy is made instead. So a program that keeps two versions in use gets two stores, and one that
// keeps an old version does not keep its whole history.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "machine/heap.h"
#include "machine/machine.h"
#include "machine/value.h"

namespace warrant::lang::ail {

inline constexpr machine::Kind kArrayKind = machine::Kind::kFirstLanguageKind;
inline constexpr auto kMapKind = static_cast<machine::Kind>(static_cast<int>(kArrayKind) + 1);

machine::Value make_array(machine::Machine& machine, std::size_t size, machine::Value fill);
machine::Value make_array(machine::Machine& machine, std::span<const machine::Value> items);
std::size_t array_size(machine::Value array);
// The index must be in range.
machine::Value array_get(machine::Machine& machine, machine::Value array, std::size_t index);
machine::Value array_set(machine::Machine& machine, machine::Value array, std::size_t index, machine::Value item);
machine::Value array_append(machine::Machine& machine, machine::Value array, machine::Value item);
machine::ValueList array_items(machine::Machine& machine, machine::Value array);

// A key that holds a function or a map is a fault.
machine::Value make_map(machine::Machine& machine);
std::size_t map_size(machine::Value map);
std::optional<machine::Value> map_find(machine::Machine& machine, machine::Value map, machine::Value key);
machine::Value map_insert(machine::Machine& machine, machine::Value map, machine::Value key, machine::Value item);
machine::Value map_remove(machine::Machine& machine, machine::Value map, machine::Value key);
// Pairs of key and value, in no particular order.
machine::ValueList map_entries(machine::Machine& machine, machine::Value map);

}  // namespace warrant::lang::ail
