#include "lang/ail/runtime/collections.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "lang/ail/runtime/runtime.h"

namespace warrant::lang::ail {
namespace {

// A store is these counters and then the cells: one for each item of an array, two for each bucket of a map.
constexpr Kind kStoreKind = Kind::kArray;
constexpr std::size_t kDebt = 0;      // Links made and followed since the store was copied.
constexpr std::size_t kOccupied = 1;  // At least as many as the buckets that are not empty.
constexpr std::size_t kFirstCell = 2;
constexpr std::size_t kDebtAllowance = 32;

// A version is a link (to the store, or to another version), a place and a size, and the cells saved from that place.
constexpr std::size_t kLink = 0;
constexpr std::size_t kPlaceAndSize = 1;
constexpr std::size_t kSaved = 2;

constexpr std::size_t kSmallestMap = 4;
constexpr Value kEmptyBucket = Value::unbound();
constexpr Value kVacatedBucket = {Kind::kUnbound, 1};

std::size_t size_of(Value version) { return version.slot(kPlaceAndSize).bits() >> 32U; }
std::size_t place_of(Value version) { return version.slot(kPlaceAndSize).bits() & UINT32_MAX; }
Value place_and_size(std::size_t place, std::size_t size) { return {Kind::kInt, (size << 32U) | place}; }
std::span<Value> cells_of(Value store) { return store.slots().subspan(kFirstCell); }

std::size_t add_to(Value& counter, std::size_t amount) {
  counter = count_value(counter.bits() + amount);
  return counter.bits();
}

Value make_store(Machine& machine, std::size_t cells, Value fill) {
  machine.heap().require_room(std::min(cells, SIZE_MAX / 32) * sizeof(Value));
  machine.poll(static_cast<std::int64_t>(cells / 2));
  const Value store = Value::object(kStoreKind, machine.heap().blank_slots(kFirstCell + cells));
  store.slot(kDebt) = store.slot(kOccupied) = Value::integer(0);
  std::ranges::fill(cells_of(store), fill);
  return store;
}

Value copy_store(Machine& machine, Value store) {
  machine.poll(static_cast<std::int64_t>(store.slots().size() / 2));
  const Value copy = machine.heap().slots(kStoreKind, store.slots());
  copy.slot(kDebt) = Value::integer(0);
  return copy;
}

Value make_version(Machine& machine, Kind kind, Value store, std::size_t size) {
  const std::array<Value, kSaved + 2> slots = {store, place_and_size(0, size)};
  return machine.heap().slots(kind, {slots.data(), kSaved + (kind == kMapKind ? 2 : 1)});
}

[[gnu::noinline]] Value take_over_store(Machine& machine, Value version) {
  ValueList path(machine.heap());
  Value holder = version;
  for (; !holder.slot(kLink).is(kStoreKind); holder = holder.slot(kLink)) path.push_back(holder);
  machine.poll(static_cast<std::int64_t>(path.size()));
  Value store = holder.slot(kLink);
  const bool copies = add_to(store.slot(kDebt), path.size()) > store.slots().size() + kDebtAllowance;
  if (copies) {
    store.slot(kDebt) = Value::integer(0);
    store = copy_store(machine, store);
  }
  for (; !path.empty(); path.pop_back()) {
    const Value older = path.back();
    const std::span<Value> saved = older.slots().subspan(kSaved);
    const std::span<Value> cells = cells_of(store).subspan(place_of(older), saved.size());
    if (!copies) {
      std::ranges::copy(cells, &holder.slot(kSaved));
      holder.slot(kPlaceAndSize) = place_and_size(place_of(older), size_of(holder));
      holder.slot(kLink) = older;
      holder = older;
    }
    std::ranges::copy(saved, cells.begin());
  }
  version.slot(kLink) = store;
  return store;
}

// A store that holds this version's contents, until another version is used.
Value store_of(Machine& machine, Value version) {
  const Value link = version.slot(kLink);
  return link.is(kStoreKind) ? link : take_over_store(machine, version);
}

// A version like `holder`, which must hold its store, but with `cells` at `place`.
template <std::size_t kWidth>
Value changed(Machine& machine, Value holder, std::size_t place, const std::array<Value, kWidth>& cells,
              std::size_t size) {
  Value store = holder.slot(kLink);
  const bool copies = add_to(store.slot(kDebt), 1) > store.slots().size() + kDebtAllowance;
  if (copies) {
    store.slot(kDebt) = Value::integer(0);
    store = copy_store(machine, store);
  }
  const Value next = make_version(machine, holder.kind(), store, size);
  Value* const target = &cells_of(store)[place];
  if (!copies) {
    holder.slot(kLink) = next;
    holder.slot(kPlaceAndSize) = place_and_size(place, size_of(holder));
    std::copy_n(target, kWidth, &holder.slot(kSaved));
  }
  std::ranges::copy(cells, target);
  return next;
}

std::uint64_t mix_hash(std::uint64_t seed, std::uint64_t bits) {
  const std::uint64_t product = (std::rotl(seed, 23) ^ bits) * 0x9E3779B97F4A7C15U;
  return product ^ (product >> 32U);
}

std::uint64_t hash_other_key(Machine& machine, Value key);

// A number is its own hash, so that neighbours lie in neighbouring buckets and seldom collide.
std::uint64_t hash_key(Machine& machine, Value key) {
  return key.kind() <= Kind::kInt ? key.bits() : hash_other_key(machine, key);
}

[[gnu::noinline]] std::uint64_t hash_other_key(Machine& machine, Value key) {
  if (key.is_float()) return mix_hash(0, mix_hash(0, key.as_float() == 0 ? 0 : std::rotr(key.bits(), 32)));
  if (key.is(Kind::kString) || key.is(Kind::kBytes)) {
    std::uint32_t& cached = key.as<machine::String>()->hash;
    if (cached == 0) cached = static_cast<std::uint32_t>(std::hash<std::string_view>{}(key.text()));
    return cached;
  }
  machine.check_native_stack();
  std::uint64_t hash = 1;
  const auto add = [&](Value part) {
    machine.poll();
    hash = mix_hash(hash, mix_hash(0, hash_key(machine, part)));
  };
  if (key.is(Kind::kRecord)) {
    hash += key.as<machine::Object>()->tag;
    std::ranges::for_each(key.slots(), add);
  } else if (key.is(Kind::kList)) {
    for_each_item(machine, key, add);
  } else if (key.is(kArrayKind)) {
    std::ranges::for_each(array_items(machine, key), add);
  } else {
    fault(machine, "a key cannot hold a function, a map or a set");
  }
  return hash;
}

struct Probe {
  std::size_t place;  // Of the key, or else where it would go.
  bool found;
};

// Keys that collide part ways at once, so a run of neighbours slows no search. It is an odd number of buckets, and so
// reaches them all.
std::size_t stride_for(std::uint64_t hash) { return 2 * (mix_hash(0, mix_hash(0, hash)) | 1U); }

[[gnu::always_inline]] inline bool is_same_key(Machine& machine, Value key, Value other) {
  if (key.kind() <= Kind::kInt) return key.bits() == other.bits();
  if (!key.is(Kind::kString) || !other.is(Kind::kString)) return Runtime::of(machine).equal(machine, key, other);
  return key.as<machine::String>()->hash == other.as<machine::String>()->hash && key.text() == other.text();
}

[[gnu::always_inline]] inline Probe probe(Machine& machine, std::span<const Value> cells, Value key,
                                          std::uint64_t hash) {
  const std::size_t mask = cells.size() - 1;
  std::size_t vacated = SIZE_MAX;
  for (std::size_t place = (hash * 2) & mask;; place = (place + stride_for(hash)) & mask) {
    const Value other = cells[place];
    if (other.identical(kEmptyBucket)) return {vacated == SIZE_MAX ? place : vacated, false};
    if (other.is(Kind::kUnbound)) {
      vacated = vacated == SIZE_MAX ? place : vacated;
    } else if (is_same_key(machine, key, other)) {
      return {place, true};
    }
    machine.poll();
  }
}

// The same entries in a store of their own, at most a third full.
Value rehashed(Machine& machine, Value map) {
  const std::size_t size = size_of(map);
  const Value store = make_store(machine, 2 * std::bit_ceil(std::max(kSmallestMap, 2 * (size + 1))), kEmptyBucket);
  const std::span<Value> cells = cells_of(store);
  const std::span<const Value> old = cells_of(store_of(machine, map));
  for (std::size_t from = 0; from < old.size(); from += 2) {
    if (old[from].is(Kind::kUnbound)) continue;
    const std::uint64_t hash = hash_key(machine, old[from]);
    std::size_t place = (hash * 2) & (cells.size() - 1);
    for (; !cells[place].identical(kEmptyBucket); place = (place + stride_for(hash)) & (cells.size() - 1))
      machine.poll();
    std::copy_n(&old[from], 2, &cells[place]);
  }
  store.slot(kOccupied) = count_value(size);
  return make_version(machine, kMapKind, store, size);
}

}  // namespace

Value make_array(Machine& machine, std::size_t size, Value fill) {
  return make_version(machine, kArrayKind, make_store(machine, size, fill), size);
}

Value make_array(Machine& machine, std::span<const Value> items) {
  const Value array = make_array(machine, items.size(), Value());
  std::ranges::copy(items, cells_of(array.slot(kLink)).begin());
  return array;
}

std::size_t array_size(Value array) { return size_of(array); }

Value array_get(Machine& machine, Value array, std::size_t index) { return cells_of(store_of(machine, array))[index]; }

Value array_set(Machine& machine, Value array, std::size_t index, Value item) {
  store_of(machine, array);
  return changed(machine, array, index, std::array{item}, size_of(array));
}

Value array_append(Machine& machine, Value array, Value item) {
  const std::size_t size = size_of(array);
  const std::span<const Value> cells = cells_of(store_of(machine, array));
  if (size < cells.size()) return changed(machine, array, size, std::array{item}, size + 1);
  const Value store = make_store(machine, (2 * size) + 1, Value());
  *std::ranges::copy(cells, cells_of(store).begin()).out = item;
  return make_version(machine, kArrayKind, store, size + 1);
}

ValueList array_items(Machine& machine, Value array) {
  machine.poll(static_cast<std::int64_t>(size_of(array)));
  ValueList items(machine.heap());
  for (const Value item : cells_of(store_of(machine, array)).first(size_of(array))) items.push_back(item);
  return items;
}

Value make_map(Machine& machine) {
  return make_version(machine, kMapKind, make_store(machine, 2 * kSmallestMap, kEmptyBucket), 0);
}

std::size_t map_size(Value map) { return size_of(map); }

std::optional<Value> map_find(Machine& machine, Value map, Value key) {
  const std::uint64_t hash = hash_key(machine, key);
  const std::span<const Value> cells = cells_of(store_of(machine, map));
  const Probe at = probe(machine, cells, key, hash);
  return at.found ? std::optional(cells[at.place + 1]) : std::nullopt;
}

Value map_insert(Machine& machine, Value map, Value key, Value item) {
  const std::uint64_t hash = hash_key(machine, key);
  const Value store = store_of(machine, map);
  const std::span<const Value> cells = cells_of(store);
  const Probe at = probe(machine, cells, key, hash);
  // The count is not wound back with the cells, so it errs only towards rehashing early.
  if (cells[at.place].identical(kEmptyBucket) && add_to(store.slot(kOccupied), 1) * 8 > cells.size() * 3) {
    return map_insert(machine, rehashed(machine, map), key, item);
  }
  return changed(machine, map, at.place, std::array{key, item}, size_of(map) + (at.found ? 0 : 1));
}

Value map_remove(Machine& machine, Value map, Value key) {
  const std::uint64_t hash = hash_key(machine, key);
  const Probe at = probe(machine, cells_of(store_of(machine, map)), key, hash);
  return at.found ? changed(machine, map, at.place, std::array{kVacatedBucket, Value()}, size_of(map) - 1) : map;
}

ValueList map_entries(Machine& machine, Value map) {
  const std::span<const Value> cells = cells_of(store_of(machine, map));
  machine.poll(static_cast<std::int64_t>(cells.size() / 2));
  ValueList entries(machine.heap());
  for (std::size_t place = 0; place < cells.size(); place += 2) {
    if (!cells[place].is(Kind::kUnbound))
      entries.push_back(make(machine, Known::kPair, {cells[place], cells[place + 1]}));
  }
  return entries;
}

}  // namespace warrant::lang::ail
