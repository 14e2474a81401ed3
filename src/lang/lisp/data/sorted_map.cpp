#include "lang/lisp/data/sorted_map.h"

#include <algorithm>

#include "lang/lisp/data/equality.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/data/vector.h"
#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {
namespace {

// The tag is the height.
struct TreeNode : Object {
  static constexpr Type kType = Type::kNode;
  Value key, value, left, right;

  [[nodiscard]] Value child(bool on_right) const { return on_right ? right : left; }
};

int height(Value node) { return node.is_nil() ? 0 : node.as<Object>()->tag; }

// A node with the entry of `entry`, `near` on the given side and `far` on the other.
Value tree_node(Runtime& rt, const TreeNode& entry, bool on_right, Value near, Value far) {
  const Value node = rt.make<TreeNode>(entry.key, entry.value, on_right ? far : near, on_right ? near : far);
  node.as<Object>()->tag = static_cast<std::uint16_t>(std::max(height(near), height(far)) + 1);
  return node;
}

Value balanced(Runtime& rt, const TreeNode& entry, bool side, Value near, Value far) {
  if (height(far) > height(near) + 1) return balanced(rt, entry, !side, far, near);
  if (height(near) <= height(far) + 1) return tree_node(rt, entry, side, near, far);
  const auto& heavy = as<TreeNode>(near);
  const Value outer = heavy.child(side);
  const Value inner = heavy.child(!side);
  if (height(outer) >= height(inner)) return tree_node(rt, heavy, side, outer, tree_node(rt, entry, side, inner, far));
  const auto& pivot = as<TreeNode>(inner);
  return tree_node(rt, pivot, side, tree_node(rt, heavy, side, outer, pivot.child(side)),
                   tree_node(rt, entry, side, pivot.child(!side), far));
}

Value without_least(Runtime& rt, Value node, const TreeNode*& least) {
  const auto& at = as<TreeNode>(node);
  if (!at.left.is_nil()) return balanced(rt, at, false, without_least(rt, at.left, least), at.right);
  least = &at;
  return at.right;
}

// Sets the key to `value`, or removes it if that is absent.
struct TreeEdit {
  Runtime& rt;
  Value comparator, key, value;
  std::int64_t growth = 0;

  Value apply(Value node) {
    if (node.is_nil()) {
      if (is_absent(value)) return node;
      growth = 1;
      return tree_node(rt, {{}, key, value, {}, {}}, false, {}, {});
    }
    const auto& at = as<TreeNode>(node);
    if (const int order = compare_with(rt, comparator, key, at.key); order != 0) {
      return balanced(rt, at, order > 0, apply(at.child(order > 0)), at.child(order < 0));
    }
    if (!is_absent(value)) return tree_node(rt, {{}, at.key, value, {}, {}}, false, at.left, at.right);
    growth = -1;
    if (at.right.is_nil()) return at.left;
    const TreeNode* successor = nullptr;
    const Value right = without_least(rt, at.right, successor);
    return balanced(rt, *successor, true, right, at.left);
  }
};

Value visit_tree(Runtime& rt, Value path, Value manner);
constexpr machine::Builtin kTreeStep =
    lazy_step([](Runtime& rt, Value path, Value manner) { return visit_tree(rt, path, manner); });

// `path` is a machine list of the nodes whose entries are still to come. `manner` is twice the
// part, plus one when ascending.
Value visit_tree(Runtime& rt, Value path, Value manner) {
  if (path.as_list() == nullptr) return {};
  const bool ascending = manner.bits() % 2 == 1;
  const auto part = static_cast<MapPart>(manner.bits() / 2);
  const auto& at = as<TreeNode>(path.as_list()->head());
  const machine::Cons* later = path.as_list()->tail;
  for (Value node = at.child(ascending); !node.is_nil(); node = as<TreeNode>(node).child(!ascending))
    later = rt.heap().cons(node, later);
  const Value item =
      part == MapPart::kEntry ? make_entry(rt, at.key, at.value) : (part == MapPart::kKey ? at.key : at.value);
  return rt.make<Cons>(Value(), item, make_lazy(rt, kTreeStep, Value::list(later), manner));
}

}  // namespace

const Value* sorted_map_find(Runtime& rt, Value map, Value key) {
  for (Value node = as<SortedMap>(map).root; !node.is_nil();) {
    const int order = compare_with(rt, as<SortedMap>(map).comparator, key, as<TreeNode>(node).key);
    if (order == 0) return node.slots().data();
    node = as<TreeNode>(node).child(order > 0);
  }
  return nullptr;
}

Value sorted_map_assoc(Runtime& rt, Value map, Value key, Value value) {
  const auto& old = as<SortedMap>(map);
  TreeEdit change{rt, old.comparator, key, value};
  const Value root = change.apply(old.root);
  return rt.make<SortedMap>(old.meta, old.comparator, root, Value::integer(old.count.as_int() + change.growth));
}

Value sorted_map_dissoc(Runtime& rt, Value map, Value key) { return sorted_map_assoc(rt, map, key, kAbsent); }

Value sorted_map_seq(Runtime& rt, Value map, MapPart part, bool ascending, Value from) {
  const machine::Cons* path = nullptr;
  for (Value node = as<SortedMap>(map).root; !node.is_nil();) {
    const int order =
        is_absent(from) ? 0 : compare_with(rt, as<SortedMap>(map).comparator, from, as<TreeNode>(node).key);
    const bool included = ascending ? order <= 0 : order >= 0;
    if (included) path = rt.heap().cons(node, path);
    node = as<TreeNode>(node).child(included != ascending);
  }
  return visit_tree(rt, Value::list(path), Value::integer((2 * static_cast<int>(part)) + (ascending ? 1 : 0)));
}

}  // namespace warrant::lang::lisp
