#include "ledger/proof/merkle.h"

#include <algorithm>
#include <bit>

namespace warrant::ledger {
namespace {

// Where a tree of more than one leaf splits.
std::uint64_t left_size(std::uint64_t leaves) { return std::bit_floor(leaves - 1); }

Result<Digest> subtree_root(std::uint64_t begin, std::uint64_t end, const NodeSource& nodes) {
  if (std::has_single_bit(end - begin)) return nodes(std::countr_zero(end - begin), end - 1);
  const std::uint64_t middle = begin + left_size(end - begin);
  const Digest left = WARRANT_TRY(subtree_root(begin, middle, nodes));
  return node_hash(left, WARRANT_TRY(subtree_root(middle, end, nodes)));
}

// A range of leaves that narrows from the root down, collecting the sibling at each step.
struct Descent {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  Proof siblings;

  Status toward(std::uint64_t leaf, const NodeSource& nodes) {
    const std::uint64_t middle = begin + left_size(end - begin);
    const bool left = leaf < middle;
    siblings.push_back(WARRANT_TRY(left ? subtree_root(middle, end, nodes) : subtree_root(begin, middle, nodes)));
    (left ? end : begin) = middle;
    return {};
  }

  [[nodiscard]] Proof bottom_up() const { return {siblings.rbegin(), siblings.rend()}; }
};

// A node's position within its level, and that of the level's last node, on the way up.
struct Ascent {
  std::uint64_t node = 0;
  std::uint64_t last = 0;

  void rise() {
    node >>= 1U;
    last >>= 1U;
  }

  // Moves past the next sibling, and says whether that lay on the left.
  bool step() {
    const bool left = node % 2 == 1 || node == last;
    while (left && node % 2 == 0 && node != 0) rise();
    rise();
    return left;
  }
};

}  // namespace

Digest leaf_hash(std::string_view data) { return Sha256().update({"\0", 1}).update(data).finish(); }

Digest node_hash(const Digest& left, const Digest& right) {
  return Sha256().update("\1").update(left.view()).update(right.view()).finish();
}

std::optional<Frontier> Frontier::restore(std::uint64_t size, std::string_view peaks) {
  if (peaks.size() != sizeof(Digest) * std::popcount(size)) return std::nullopt;
  Frontier frontier;
  frontier.size_ = size;
  for (; !peaks.empty(); peaks.remove_prefix(sizeof(Digest))) {
    frontier.peaks_.push_back(*Digest::from_bytes(peaks.substr(0, sizeof(Digest))));
  }
  return frontier;
}

std::string Frontier::append(const Digest& leaf) {
  std::string completed;
  Digest node = leaf;
  for (int merges = std::countr_one(size_++); merges > 0; --merges) {
    node = node_hash(peaks_.back(), node);
    peaks_.pop_back();
    completed += node.view();
  }
  peaks_.push_back(node);
  return completed;
}

Digest Frontier::root() const {
  if (peaks_.empty()) return sha256("");
  Digest node = peaks_.back();
  for (auto peak = peaks_.rbegin() + 1; peak != peaks_.rend(); ++peak) node = node_hash(*peak, node);
  return node;
}

std::string Frontier::peaks() const {
  std::string bytes;
  for (const Digest& peak : peaks_) bytes += peak.view();
  return bytes;
}

Result<Proof> prove_inclusion(std::uint64_t index, std::uint64_t size, const NodeSource& nodes) {
  WARRANT_CHECK(index < size);
  Descent descent{.end = size};
  while (descent.end - descent.begin > 1) WARRANT_TRY(descent.toward(index, nodes));
  return descent.bottom_up();
}

Result<Proof> prove_consistency(std::uint64_t old_size, std::uint64_t size, const NodeSource& nodes) {
  WARRANT_CHECK(old_size > 0 && old_size <= size);
  Descent descent{.end = size};
  while (descent.end != old_size) WARRANT_TRY(descent.toward(old_size - 1, nodes));
  // The verifier already has this node if it is the whole of the old tree.
  if (descent.begin != 0) descent.siblings.push_back(WARRANT_TRY(subtree_root(descent.begin, descent.end, nodes)));
  return descent.bottom_up();
}

bool verify_inclusion(const Digest& leaf, std::uint64_t index, std::uint64_t size, std::span<const Digest> proof,
                      const Digest& root) {
  if (index >= size) return false;
  Ascent ascent{index, size - 1};
  Digest node = leaf;
  for (const Digest& sibling : proof) {
    if (ascent.last == 0) return false;
    node = ascent.step() ? node_hash(sibling, node) : node_hash(node, sibling);
  }
  return ascent.last == 0 && node == root;
}

bool verify_consistency(std::uint64_t old_size, const Digest& old_root, std::uint64_t size, const Digest& root,
                        std::span<const Digest> proof) {
  if (old_size == 0 || old_size > size) return false;
  if (old_size == size) return proof.empty() && old_root == root;
  if (proof.empty()) return false;
  Digest old_node = old_root;
  if (!std::has_single_bit(old_size)) {
    old_node = proof.front();
    proof = proof.subspan(1);
  }
  Ascent ascent{old_size - 1, size - 1};
  while (ascent.node % 2 == 1) ascent.rise();
  Digest node = old_node;
  for (const Digest& sibling : proof) {
    if (ascent.last == 0) return false;
    if (ascent.step()) {
      old_node = node_hash(sibling, old_node);
      node = node_hash(sibling, node);
    } else {
      node = node_hash(node, sibling);
    }
  }
  return ascent.last == 0 && old_node == old_root && node == root;
}

}  // namespace warrant::ledger
