// The Merkle tree of RFC 9162, section 2.1. Checking a proof needs no storage.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/result.h"

namespace warrant::ledger {

Digest leaf_hash(std::string_view data);
Digest node_hash(const Digest& left, const Digest& right);

// The roots of the complete subtrees that cover all leaves: enough to append and to give the root.
class Frontier {
 public:
  // The inverse of `peaks`.
  static std::optional<Frontier> restore(std::uint64_t size, std::string_view peaks);

  // Returns the inner nodes that this leaf completes, lowest first, as one run of bytes.
  std::string append(const Digest& leaf);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] Digest root() const;
  [[nodiscard]] std::string peaks() const;

 private:
  std::uint64_t size_ = 0;
  std::vector<Digest> peaks_;
};

// Gives the root of the complete subtree of 2^level leaves that ends with leaf `last`.
using NodeSource = std::function<Result<Digest>(unsigned level, std::uint64_t last)>;
using Proof = std::vector<Digest>;

// These need index < size and 0 < old_size <= size.
Result<Proof> prove_inclusion(std::uint64_t index, std::uint64_t size, const NodeSource& nodes);
Result<Proof> prove_consistency(std::uint64_t old_size, std::uint64_t size, const NodeSource& nodes);

[[nodiscard]] bool verify_inclusion(const Digest& leaf, std::uint64_t index, std::uint64_t size,
                                    std::span<const Digest> proof, const Digest& root);
[[nodiscard]] bool verify_consistency(std::uint64_t old_size, const Digest& old_root, std::uint64_t size,
                                      const Digest& root, std::span<const Digest> proof);

}  // namespace warrant::ledger
