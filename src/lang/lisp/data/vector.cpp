#include "lang/lisp/data/vector.h"

#include <algorithm>

#include "lang/lisp/data/seq.h"
#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {
namespace {

constexpr std::size_t kWidth = Vector::kWidth;

constexpr Value window_of(std::size_t start, std::size_t stop) { return from_size((start << 32U) | stop); }

Value vector_with_tail(Runtime& rt, const Vector& like, Value window, Values tail, std::size_t room) {
  machine::Slots* object = rt.heap().blank_slots(Vector::kFixedSlots + room, static_cast<std::uint16_t>(like.shift()));
  const Value made = Value::object(kind_of(Type::kVector), object);
  auto& vector = as<Vector>(made);
  vector.meta = like.meta;
  vector.root = like.root;
  vector.window = window;
  for (std::size_t i = 0; i < tail.size(); ++i) vector.tail()[i].assign(tail[i]);
  std::fill(vector.tail() + tail.size(), vector.tail() + room, Value());
  return made;
}

Values tail_of(Vector& vector) { return {vector.tail(), vector.stop() - vector.tail_start()}; }

// A node's last slot holds the stamp of its owner.
Value trie_node(Runtime& rt, Values items, Edit edit) {
  machine::Slots* node = rt.heap().blank_slots(kWidth + 1);
  std::fill(std::ranges::copy(items, node->data()).out, node->data() + kWidth, Value());
  node->data()[kWidth] = Value::integer(static_cast<std::int64_t>(edit));
  return Value::object(kind_of(Type::kNode), node);
}

Value owned_trie_node(Runtime& rt, Value node, Edit edit) {
  if (node.is_nil()) return trie_node(rt, {}, edit);
  if (edit != Edit::kNone && node.slot(kWidth).bits() == static_cast<std::uint64_t>(edit)) return node;
  return trie_node(rt, node.slots().first(kWidth), edit);
}

// Copies the path to the slot for `position` on the given level.
Value& owned_slot(Runtime& rt, Vector& vector, std::size_t position, unsigned level, Edit edit) {
  Value* slot = &vector.root;
  for (unsigned at = vector.shift() + 5; at > level; at -= 5) {
    *slot = owned_trie_node(rt, *slot, edit);
    slot = &slot->slot((position >> (at - 5)) % kWidth);
  }
  return *slot;
}

void push_leaf(Runtime& rt, Vector& vector, std::size_t position, Values items, Edit edit) {
  if (position >> (vector.shift() + 5) != 0) {
    vector.root = trie_node(rt, {&vector.root, 1}, edit);
    vector.tag += 5;
  }
  owned_slot(rt, vector, position, 5, edit) = trie_node(rt, items, edit);
}

constexpr machine::Builtin kVectorStep =
    lazy_step([](Runtime& rt, Value vector, Value from) { return vector_seq(rt, vector, from.bits()); });

}  // namespace

Value make_vector(Runtime& rt, Values items) {
  const std::size_t in_trie = items.empty() ? 0 : (items.size() - 1) & ~(kWidth - 1);
  const Value made =
      vector_with_tail(rt, Vector{}, window_of(0, items.size()), items.subspan(in_trie), items.size() - in_trie);
  if (in_trie == 0) return made;
  const auto edit = static_cast<Edit>(++rt.edits);
  for (std::size_t at = 0; at < in_trie; at += kWidth)
    push_leaf(rt, as<Vector>(made), at, items.subspan(at, kWidth), edit);
  return made;
}

Value make_entry(Runtime& rt, Value key, Value value) {
  return rt.heap().slots(kind_of(Type::kVector), std::array{Value(), Value(), window_of(0, 2), key, value},
                         Vector::kIsEntry);
}

Value vector_conj(Runtime& rt, Value vector, Value item) {
  auto& old = as<Vector>(vector);
  const Value window = window_of(old.start(), old.stop() + 1);
  const Values tail = tail_of(old);
  if (tail.size() < kWidth) {
    const Value made = vector_with_tail(rt, old, window, tail, tail.size() + 1);
    as<Vector>(made).tail()[tail.size()] = item;
    return made;
  }
  const Value made = vector_with_tail(rt, old, window, {&item, 1}, 1);
  push_leaf(rt, as<Vector>(made), old.tail_start(), tail, Edit::kNone);
  return made;
}

Value vector_assoc(Runtime& rt, Value vector, std::size_t index, Value item, Edit edit) {
  const Value made = edit == Edit::kNone ? shallow_copy(rt.heap(), vector) : vector;
  auto& changed = as<Vector>(made);
  changed.tag &= Vector::kShiftMask;
  const std::size_t position = changed.start() + index;
  (position >= changed.tail_start() ? changed.tail()[position % kWidth] : owned_slot(rt, changed, position, 0, edit)) =
      item;
  return made;
}

Value subvector(Runtime& rt, Value vector, std::size_t begin, std::size_t end) {
  auto& old = as<Vector>(vector);
  if (begin == end) {
    const Value empty = make_vector(rt, {});
    as<Vector>(empty).meta = old.meta;
    return empty;
  }
  const std::size_t last = old.start() + end - 1;
  const Values tail(last >= old.tail_start() ? old.tail() : old.leaf(last).slots().data(), (last % kWidth) + 1);
  return vector_with_tail(rt, old, window_of(old.start() + begin, last + 1), tail, tail.size());
}

Value vector_seq(Runtime& rt, Value vector, std::size_t from) {
  const auto& items = as<Vector>(vector);
  if (from >= items.count()) return {};
  const std::size_t position = items.start() + from;
  const std::size_t offset = position % kWidth;
  if (position >= items.tail_start()) {
    return make_chunk(rt, vector, Vector::kFixedSlots + offset, Vector::kFixedSlots + items.stop() - items.tail_start(),
                      {});
  }
  return make_chunk(rt, items.leaf(position), offset, kWidth,
                    make_lazy(rt, kVectorStep, vector, from_size(from + kWidth - offset)));
}

Value editable_vector(Runtime& rt, Value vector) {
  auto& old = as<Vector>(vector);
  return vector_with_tail(rt, old, old.window, tail_of(old), kWidth);
}

void vector_push(Runtime& rt, Value editable, Value item, Edit edit) {
  auto& vector = as<Vector>(editable);
  if (tail_of(vector).size() == kWidth) push_leaf(rt, vector, vector.tail_start(), tail_of(vector), edit);
  vector.tail()[vector.stop() % kWidth] = item;
  vector.window = window_of(vector.start(), vector.stop() + 1);
}

}  // namespace warrant::lang::lisp
