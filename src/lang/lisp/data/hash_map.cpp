#include "lang/lisp/data/hash_map.h"

#include <algorithm>
#include <bit>

#include "lang/lisp/data/equality.h"
#include "lang/lisp/data/map_index.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {
namespace {

constexpr std::size_t kMostArrayEntries = 8;
// Sixteen ways rather than the usual 32, because a slot is 16 bytes and each change copies a path.
constexpr unsigned kHashBitsPerLevel = 4;
constexpr unsigned kHashBits = 32;
// A map gets an index after this many reads, and one for every four of its entries.
constexpr std::uint64_t kReadsBeforeIndex = 256;

constexpr std::size_t count_bits(unsigned bits) {
  bits -= (bits >> 1U) & 0x5555U;
  bits = (bits & 0x3333U) + ((bits >> 2U) & 0x3333U);
  bits = (bits + (bits >> 4U)) & 0x0F0FU;
  return (bits + (bits >> 8U)) & 0x1FU;
}

// A header, then keys and values in turn, then children. Below the last level, only keys and values.
struct HashNode {
  Value self;

  [[nodiscard]] unsigned entry_bits() const { return self.slot(0).bits() & 0xFFFFU; }
  [[nodiscard]] unsigned child_bits() const { return (self.slot(0).bits() >> 16U) & 0xFFFFU; }
  [[nodiscard]] bool owned_by(Edit edit) const {
    return edit != Edit::kNone && self.slot(0).bits() >> 32U == static_cast<std::uint64_t>(edit);
  }
  [[nodiscard]] std::size_t children_start() const { return self.slots().size() - count_bits(child_bits()); }
  [[nodiscard]] std::size_t entry_index(unsigned bit) const { return 1 + (2 * count_bits(entry_bits() & (bit - 1))); }
  [[nodiscard]] std::size_t child_index(unsigned bit) const {
    return self.slots().size() - count_bits(child_bits() & ~(bit - 1));
  }
  [[nodiscard]] std::span<Value> pairs() const { return self.slots().subspan(1, children_start() - 1); }
};

unsigned bit_for(std::uint32_t hash, unsigned shift) { return 1U << ((hash >> shift) & 0xFU); }

Value* find_pair(Runtime& rt, std::span<Value> pairs, Value key) {
  const bool by_identity = is(key, Type::kKeyword);
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    if (by_identity ? key.identical(pairs[i]) : equal(rt, key, pairs[i])) return &pairs[i];
  }
  return nullptr;
}

// A copy of `object` with `removed` slots at `index` replaced by `added`.
Value splice(Runtime& rt, Value object, std::size_t index, std::size_t removed, Values added) {
  const Values old = object.slots();
  machine::Slots* made = rt.heap().blank_slots(old.size() - removed + added.size());
  Value* end = std::copy_n(old.data(), index, made->data());
  for (const Value& item : added) (end++)->assign(item);
  std::ranges::copy(old.subspan(index + removed), end);
  return Value::object(object.kind(), made);
}

// One insertion, replacement or removal.
class TrieEdit {
 public:
  TrieEdit(Runtime& rt, Value key, std::uint32_t key_hash, Edit edit)
      : rt_(rt), key_(key), hash_(key_hash), edit_(edit) {}

  Value empty_node() { return rt_.heap().slots(kind_of(Type::kNode), std::array{header(0, 0)}); }

  Value insert(HashNode node, unsigned shift, Value value) {
    if (shift >= kHashBits) {
      if (const Value* pair = find_pair(rt_, node.pairs(), key_)) return replace(node, index_of(node, pair) + 1, value);
      growth = 1;
      return splice(rt_, node.self, 1, 0, std::array{key_, value});
    }
    const unsigned bit = bit_for(hash_, shift);
    if ((node.child_bits() & bit) != 0) {
      const std::size_t index = node.child_index(bit);
      return replace(node, index, insert({node.self.slot(index)}, shift + kHashBitsPerLevel, value));
    }
    const std::size_t index = node.entry_index(bit);
    if ((node.entry_bits() & bit) == 0) {
      growth = 1;
      return with_header(splice(rt_, node.self, index, 0, std::array{key_, value}), node.entry_bits() | bit,
                         node.child_bits());
    }
    if (equal(rt_, key_, node.self.slot(index))) return replace(node, index + 1, value);
    // Both entries move down into a new child.
    const unsigned below = shift + kHashBitsPerLevel;
    const Value other = node.self.slot(index);
    const Value single = rt_.heap().slots(
        kind_of(Type::kNode), std::array{header(below < kHashBits ? bit_for(hash(rt_, other), below) : 0, 0), other,
                                         node.self.slot(index + 1)});
    const Value child = insert({single}, below, value);
    const Value made = splice(rt_, node.self, index, 2, {&child, 1});
    Value* slots = made.slots().data();
    std::rotate(slots + index, slots + index + 1, slots + node.child_index(bit) - 1);
    return with_header(made, node.entry_bits() ^ bit, node.child_bits() | bit);
  }

  // The key must be the very one that the trie holds, so none of the program's code runs.
  Value overwrite(HashNode node, unsigned shift, Value value) {
    if (shift >= kHashBits) {
      std::size_t index = 1;
      while (!node.self.slot(index).identical(key_)) index += 2;
      return replace(node, index + 1, value);
    }
    const unsigned bit = bit_for(hash_, shift);
    if ((node.child_bits() & bit) == 0) return replace(node, node.entry_index(bit) + 1, value);
    const std::size_t index = node.child_index(bit);
    return replace(node, index, overwrite({node.self.slot(index)}, shift + kHashBitsPerLevel, value));
  }

  Value remove(HashNode node, unsigned shift) {
    if (shift >= kHashBits) {
      const Value* pair = find_pair(rt_, node.pairs(), key_);
      if (pair == nullptr) return node.self;
      growth = -1;
      return splice(rt_, node.self, index_of(node, pair), 2, {});
    }
    const unsigned bit = bit_for(hash_, shift);
    if ((node.child_bits() & bit) != 0) {
      const std::size_t index = node.child_index(bit);
      const Value child = remove({node.self.slot(index)}, shift + kHashBitsPerLevel);
      if (child.slots().size() > 1) return replace(node, index, child);
      return with_header(splice(rt_, node.self, index, 1, {}), node.entry_bits(), node.child_bits() ^ bit);
    }
    if ((node.entry_bits() & bit) == 0 || !equal(rt_, key_, node.self.slot(node.entry_index(bit)))) return node.self;
    growth = -1;
    return with_header(splice(rt_, node.self, node.entry_index(bit), 2, {}), node.entry_bits() ^ bit,
                       node.child_bits());
  }

  std::int64_t growth = 0;

 private:
  static std::size_t index_of(HashNode node, const Value* slot) {
    return static_cast<std::size_t>(slot - node.self.slots().data());
  }

  [[nodiscard]] Value header(unsigned entries, unsigned children) const {
    return {machine::Kind::kInt, (static_cast<std::uint64_t>(edit_) << 32U) | (children << 16U) | entries};
  }

  [[nodiscard]] Value with_header(Value node, unsigned entries, unsigned children) const {
    node.slot(0) = header(entries, children);
    return node;
  }

  Value replace(HashNode node, std::size_t index, Value value) {
    if (node.self.slot(index).identical(value)) return node.self;
    const Value made = node.owned_by(edit_)
                           ? node.self
                           : with_header(splice(rt_, node.self, 0, 0, {}), node.entry_bits(), node.child_bits());
    made.slot(index) = value;
    return made;
  }

  Runtime& rt_;
  Value key_;
  std::uint32_t hash_;
  Edit edit_;
};

struct TrieEntry {
  HashNode node;
  Value* pair = nullptr;
};

[[gnu::always_inline]] inline TrieEntry find_in_trie(Runtime& rt, HashNode node, Value key, std::uint32_t key_hash) {
  for (unsigned shift = 0; shift < kHashBits; shift += kHashBitsPerLevel) {
    const unsigned bit = bit_for(key_hash, shift);
    if ((node.child_bits() & bit) == 0) {
      if ((node.entry_bits() & bit) == 0) return {};
      Value* pair = &node.self.slot(node.entry_index(bit));
      const bool same =
          is(key, Type::kString) && is(*pair, Type::kString) ? key.text() == pair->text() : equal(rt, key, *pair);
      return {node, same ? pair : nullptr};
    }
    node = {node.self.slot(node.child_index(bit))};
  }
  return {node, find_pair(rt, node.pairs(), key)};
}

Value make_hash_map(Runtime& rt, Value meta, Value root, std::int64_t count, std::uint64_t lineage = 0) {
  return rt.make<HashMap>(meta, root, Value::integer(count), Value(machine::Kind::kInt, lineage), Value(),
                          Value::integer(0));
}

void stand_alone(HashMap& map, Value root) {
  map.root = root;
  map.lineage = map.reads_or_value = Value::integer(0);
  map.index_or_key = Value();
}

bool is_outdated(Value map) { return is(as<HashMap>(map).root, Type::kHashMap); }

// Undoes the replacements since, from the newest, by copying as they would have.
[[gnu::noinline]] void restore_trie(Runtime& rt, Value map) {
  ValueList outdated(rt.heap());
  for (; is_outdated(map); map = as<HashMap>(map).root) outdated.push_back(map);
  as<HashMap>(map).lineage = Value::integer(0);
  for (; !outdated.empty(); outdated.pop_back()) {
    auto& older = as<HashMap>(outdated.back());
    TrieEdit undo(rt, older.index_or_key, static_cast<std::uint32_t>(older.lineage.bits()), Edit::kNone);
    stand_alone(older, undo.overwrite({as<HashMap>(older.root).root}, 0, older.reads_or_value));
    rt.poll();
  }
}

HashMap& with_trie(Runtime& rt, Value map) {
  if (is_outdated(map)) [[unlikely]]
    restore_trie(rt, map);
  return as<HashMap>(map);
}

HashNode shared_root(Runtime& rt, Value map) {
  HashMap& whole = with_trie(rt, map);
  whole.lineage = Value::integer(0);
  return {whole.root};
}

// `entry` is in the trie of `map`. Its value is no object, so outdated maps keep nothing large alive.
Value replace_in_lineage(Runtime& rt, Value map, TrieEntry entry, std::uint32_t key_hash, Value value) {
  auto& old = as<HashMap>(map);
  const Value key = entry.pair[0];
  const auto edit = static_cast<Edit>(old.lineage.bits());
  // A lineage ends in time, or one old map would keep all later ones alive.
  if (edit == Edit::kNone || old.lineage.bits() >> 32U > old.count.bits()) {
    const std::uint32_t fresh = ++rt.edits;
    const Value root = TrieEdit(rt, key, key_hash, static_cast<Edit>(fresh)).overwrite(shared_root(rt, map), 0, value);
    return make_hash_map(rt, old.meta, root, old.count.as_int(), fresh);
  }
  // Whatever may run out of memory comes before the first change.
  const Value next = make_hash_map(rt, old.meta, old.root, old.count.as_int(), old.lineage.bits() + (1ULL << 32U));
  const Value before = entry.pair[1];
  if (entry.node.owned_by(edit)) {
    entry.pair[1].assign(value);
  } else {
    TrieEdit(rt, key, key_hash, edit).overwrite({old.root}, 0, value);
  }
  old.root.assign(next);
  old.lineage = Value::integer(key_hash);
  old.index_or_key.assign(key);
  old.reads_or_value.assign(before);
  return next;
}

// Returns false at a key that an index does not take.
bool add_to_index(Runtime& rt, HashNode node, const MapIndex& index) {
  const std::span<const Value> pairs = node.pairs();
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    if (!MapIndex::takes(pairs[i])) return false;
    std::copy_n(&pairs[i], 2, &index.place_of(rt, pairs[i]));
  }
  return std::ranges::all_of(node.self.slots().subspan(node.children_start()),
                             [&](Value child) { return add_to_index(rt, {child}, index); });
}

[[gnu::noinline]] void try_indexing(Runtime& rt, HashMap& map) {
  const Value bytes = MapIndex::make(rt, map.count.bits());
  if (!bytes.is_nil() && add_to_index(rt, {map.root}, MapIndex(bytes))) map.index_or_key = bytes;
}

[[gnu::noinline]] const Value* find_without_index(Runtime& rt, Value map, Value key) {
  const std::uint32_t key_hash = hash(rt, key);
  HashMap& whole = with_trie(rt, map);
  if (MapIndex::takes(key)) {
    whole.reads_or_value = Value::integer(whole.reads_or_value.as_int() + 1);
    if (whole.reads_or_value.bits() == kReadsBeforeIndex + (whole.count.bits() / 4)) try_indexing(rt, whole);
  }
  return find_in_trie(rt, {whole.root}, key, key_hash).pair;
}

Value with_root(Runtime& rt, Value map, Value root, std::int64_t growth, Edit edit) {
  auto& old = as<HashMap>(map);
  if (growth != 0 || !root.identical(old.root)) return make_hash_map(rt, old.meta, root, old.count.as_int() + growth);
  // A transient may have changed it in place, which an index would not show.
  if (edit != Edit::kNone) stand_alone(old, root);
  return map;
}

Value grow_into_trie(Runtime& rt, Value map, Edit edit) {
  Value trie = make_hash_map(rt, map.slot(0), TrieEdit(rt, Value(), 0, edit).empty_node(), 0);
  const Values pairs = array_map_pairs(map);
  for (std::size_t i = 0; i < pairs.size(); i += 2) trie = hash_map_assoc(rt, trie, pairs[i], pairs[i + 1], edit);
  return trie;
}

Value pairs_seq(Runtime& rt, Values pairs, MapPart part, Value rest) {
  if (pairs.empty()) return rest;
  const Value items = rt.heap().nil_slots(machine::Kind::kArray, pairs.size() / 2);
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    items.slot(i / 2) =
        part == MapPart::kEntry ? make_entry(rt, pairs[i], pairs[i + 1]) : pairs[i + static_cast<std::size_t>(part)];
  }
  return make_chunk(rt, items, 0, pairs.size() / 2, rest, kOneByOne);
}

Value visit_hash_nodes(Runtime& rt, Value pending, Value part);
constexpr machine::Builtin kHashStep =
    lazy_step([](Runtime& rt, Value pending, Value part) { return visit_hash_nodes(rt, pending, part); });

// `pending` is a machine list of the nodes still to visit.
Value visit_hash_nodes(Runtime& rt, Value pending, Value part) {
  const HashNode node{pending.as_list()->head()};
  const Value later = rt.heap().list(node.self.slots().subspan(node.children_start()), pending.as_list()->tail);
  return pairs_seq(rt, node.pairs(), static_cast<MapPart>(part.bits()),
                   later.as_list() == nullptr ? Value() : make_lazy(rt, kHashStep, later, part));
}

}  // namespace

Value make_array_map(Runtime& rt, Values pairs, Value meta) {
  machine::Slots* map = rt.heap().blank_slots(pairs.size() + 1);
  map->data()[0] = meta;
  for (std::size_t i = 0; i < pairs.size(); ++i) map->data()[i + 1].assign(pairs[i]);
  return Value::object(kind_of(Type::kArrayMap), map);
}

const Value* hash_map_find(Runtime& rt, Value map, Value key) {
  if (is(map, Type::kArrayMap)) return find_pair(rt, array_map_pairs(map), key);
  const auto& whole = as<HashMap>(map);
  if (whole.index_or_key.is_nil() || is_outdated(map) || !MapIndex::takes(key)) return find_without_index(rt, map, key);
  const Value& place = MapIndex(whole.index_or_key).place_of(rt, key);
  return is_absent(place) ? nullptr : &place;
}

Value hash_map_assoc(Runtime& rt, Value map, Value key, Value value, Edit edit) {
  if (is(map, Type::kArrayMap)) {
    if (const Value* pair = find_pair(rt, array_map_pairs(map), key)) {
      return pair[1].identical(value)
                 ? map
                 : splice(rt, map, static_cast<std::size_t>(pair - map.slots().data()) + 1, 1, {&value, 1});
    }
    if (array_map_pairs(map).size() < 2 * kMostArrayEntries)
      return splice(rt, map, map.slots().size(), 0, std::array{key, value});
    map = grow_into_trie(rt, map, edit);
  }
  const std::uint32_t key_hash = hash(rt, key);
  if (edit == Edit::kNone && !value.is_object()) {
    const Value searched = with_trie(rt, map).root;
    const TrieEntry entry = find_in_trie(rt, {searched}, key, key_hash);
    // Comparing keys may have run the program's code, and that may have outdated the map.
    if (entry.pair != nullptr && !entry.pair[1].is_object() && searched.identical(as<HashMap>(map).root))
      return entry.pair[1].identical(value) ? map : replace_in_lineage(rt, map, entry, key_hash, value);
  }
  TrieEdit change(rt, key, key_hash, edit);
  const Value root = change.insert(shared_root(rt, map), 0, value);
  return with_root(rt, map, root, change.growth, edit);
}

Value hash_map_dissoc(Runtime& rt, Value map, Value key, Edit edit) {
  if (is(map, Type::kArrayMap)) {
    const Value* pair = find_pair(rt, array_map_pairs(map), key);
    return pair == nullptr ? map : splice(rt, map, static_cast<std::size_t>(pair - map.slots().data()), 2, {});
  }
  TrieEdit change(rt, key, hash(rt, key), edit);
  const Value root = change.remove(shared_root(rt, map), 0);
  return with_root(rt, map, root, change.growth, edit);
}

void share_hash_map(Runtime& rt, Value map) { shared_root(rt, map); }

Value hash_map_seq(Runtime& rt, Value map, MapPart part) {
  if (is(map, Type::kArrayMap)) return pairs_seq(rt, array_map_pairs(map), part, {});
  const Value root = shared_root(rt, map).self;
  return seq(rt, visit_hash_nodes(rt, rt.heap().list({&root, 1}), Value::integer(static_cast<int>(part))));
}

}  // namespace warrant::lang::lisp
