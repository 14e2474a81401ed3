#include "lang/lisp/data/hash_map.h"

#include <algorithm>
#include <bit>

#include "lang/lisp/data/equality.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {
namespace {

constexpr std::size_t kMostArrayEntries = 8;
// Sixteen ways rather than the usual 32, because a slot is 16 bytes and each change copies a path.
constexpr unsigned kHashBitsPerLevel = 4;
constexpr unsigned kHashBits = 32;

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

// One insertion or removal.
class TrieEdit {
 public:
  TrieEdit(Runtime& rt, Value key, Edit edit) : rt_(rt), key_(key), hash_(hash(rt, key)), edit_(edit) {}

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

Value with_root(Runtime& rt, Value map, Value root, std::int64_t growth) {
  const auto& old = as<HashMap>(map);
  if (growth == 0 && root.identical(old.root)) return map;
  return rt.make<HashMap>(old.meta, root, Value::integer(old.count.as_int() + growth));
}

Value grow_into_trie(Runtime& rt, Value map, Edit edit) {
  Value trie = rt.make<HashMap>(map.slot(0), TrieEdit(rt, Value(), edit).empty_node(), Value::integer(0));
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
  const std::uint32_t key_hash = hash(rt, key);
  HashNode node{as<HashMap>(map).root};
  for (unsigned shift = 0; shift < kHashBits; shift += kHashBitsPerLevel) {
    const unsigned bit = bit_for(key_hash, shift);
    if ((node.child_bits() & bit) == 0) {
      if ((node.entry_bits() & bit) == 0) return nullptr;
      const Value* pair = &node.self.slot(node.entry_index(bit));
      return equal(rt, key, *pair) ? pair : nullptr;
    }
    node = {node.self.slot(node.child_index(bit))};
  }
  return find_pair(rt, node.pairs(), key);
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
  TrieEdit change(rt, key, edit);
  const Value root = change.insert({as<HashMap>(map).root}, 0, value);
  return with_root(rt, map, root, change.growth);
}

Value hash_map_dissoc(Runtime& rt, Value map, Value key, Edit edit) {
  if (is(map, Type::kArrayMap)) {
    const Value* pair = find_pair(rt, array_map_pairs(map), key);
    return pair == nullptr ? map : splice(rt, map, static_cast<std::size_t>(pair - map.slots().data()), 2, {});
  }
  TrieEdit change(rt, key, edit);
  const Value root = change.remove({as<HashMap>(map).root}, 0);
  return with_root(rt, map, root, change.growth);
}

Value hash_map_seq(Runtime& rt, Value map, MapPart part) {
  if (is(map, Type::kArrayMap)) return pairs_seq(rt, array_map_pairs(map), part, {});
  return seq(rt,
             visit_hash_nodes(rt, rt.heap().list({&as<HashMap>(map).root, 1}), Value::integer(static_cast<int>(part))));
}

}  // namespace warrant::lang::lisp
