#include "ledger/proof/merkle.h"

#include <rapidcheck.h>

#include "support/results.h"

namespace warrant::ledger {
namespace {

using test::must;
using Leaves = std::span<const std::string>;

// The definitions of RFC 9162, sections 2.1.1, 2.1.3.1 and 2.1.4.1, as they are written.
std::size_t rfc_k(std::size_t n) {
  std::size_t k = 1;
  while (2 * k < n) k *= 2;
  return k;
}

Digest rfc_mth(Leaves d) {
  if (d.empty()) return sha256("");
  if (d.size() == 1) return sha256('\x00' + d[0]);
  const std::size_t k = rfc_k(d.size());
  return sha256('\x01' + std::string(rfc_mth(d.first(k)).view()) + std::string(rfc_mth(d.subspan(k)).view()));
}

Proof followed_by(Proof proof, const Digest& last) {
  proof.push_back(last);
  return proof;
}

Proof rfc_path(std::size_t m, Leaves d) {
  if (d.size() == 1) return {};
  const std::size_t k = rfc_k(d.size());
  return m < k ? followed_by(rfc_path(m, d.first(k)), rfc_mth(d.subspan(k)))
               : followed_by(rfc_path(m - k, d.subspan(k)), rfc_mth(d.first(k)));
}

Proof rfc_subproof(std::size_t m, Leaves d, bool b) {
  if (m == d.size()) return b ? Proof() : Proof{rfc_mth(d)};
  const std::size_t k = rfc_k(d.size());
  return m <= k ? followed_by(rfc_subproof(m, d.first(k), b), rfc_mth(d.subspan(k)))
                : followed_by(rfc_subproof(m - k, d.subspan(k), false), rfc_mth(d.first(k)));
}

// Keeps what the store keeps: each leaf, and the nodes that it completed.
struct StoredTree {
  explicit StoredTree(Leaves leaves) {
    for (const std::string& leaf : leaves) {
      const Digest hash = leaf_hash(leaf);
      frontier = Frontier::restore(frontier.size(), frontier.peaks()).value();
      nodes.push_back(std::string(hash.view()) + frontier.append(hash));
    }
  }

  [[nodiscard]] NodeSource source() const {
    return [this](unsigned level, std::uint64_t last) {
      return Digest::from_bytes(nodes.at(last).substr(32 * level, 32)).value();
    };
  }

  Frontier frontier;
  std::vector<std::string> nodes;
};

std::vector<Proof> spoiled_proofs(const Proof& proof) {
  std::vector<Proof> spoiled{followed_by(proof, sha256("extra"))};
  for (std::size_t i = 0; i < proof.size(); ++i) {
    spoiled.emplace_back(proof)[i].bytes[i] ^= 1U;
    Proof& shorter = spoiled.emplace_back(proof);
    shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return spoiled;
}

TEST(Merkle, RootIsTheRfcs) {
  EXPECT_TRUE(rc::check([](const std::vector<std::string>& leaves) {
    RC_ASSERT(StoredTree(leaves).frontier.root() == rfc_mth(leaves));
  }));
}

TEST(Merkle, ProofsAreTheRfcsAndNothingElseVerifies) {
  EXPECT_TRUE(rc::check([] {
    const auto leaves = *rc::gen::nonEmpty<std::vector<std::string>>();
    const std::size_t size = leaves.size();
    const auto at = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, size));
    const StoredTree tree(leaves);
    const Digest root = rfc_mth(leaves);
    const Digest leaf = leaf_hash(leaves[at]);
    const Digest old_root = rfc_mth(Leaves(leaves).first(at + 1));

    const Proof path = must(prove_inclusion(at, size, tree.source()));
    RC_ASSERT(path == rfc_path(at, leaves));
    RC_ASSERT(verify_inclusion(leaf, at, size, path, root));
    RC_ASSERT(!verify_inclusion(leaf_hash(leaves[at] + "x"), at, size, path, root));
    RC_ASSERT(!verify_inclusion(leaf, size, size, path, root));
    for (const Proof& bad : spoiled_proofs(path)) RC_ASSERT(!verify_inclusion(leaf, at, size, bad, root));

    const Proof growth = must(prove_consistency(at + 1, size, tree.source()));
    RC_ASSERT(growth == rfc_subproof(at + 1, leaves, true));
    RC_ASSERT(verify_consistency(at + 1, old_root, size, root, growth));
    RC_ASSERT(!verify_consistency(at + 1, sha256("other"), size, root, growth));
    RC_ASSERT(!verify_consistency(at + 1, old_root, size, sha256("other"), growth));
    for (const Proof& bad : spoiled_proofs(growth)) RC_ASSERT(!verify_consistency(at + 1, old_root, size, root, bad));
  }));
}

TEST(Merkle, EveryProofOfEverySmallTreeFitsOnlyItsOwnPlace) {
  std::vector<std::string> leaves;
  for (std::size_t size = 1; size <= 20; ++size) {
    leaves.push_back(std::to_string(size));
    const StoredTree tree(leaves);
    for (std::size_t at = 0; at < size; ++at) {
      const Proof path = must(prove_inclusion(at, size, tree.source()));
      EXPECT_EQ(must(prove_consistency(at + 1, size, tree.source())), rfc_subproof(at + 1, leaves, true));
      for (std::size_t claimed = 0; claimed < size; ++claimed) {
        EXPECT_EQ(verify_inclusion(leaf_hash(leaves[at]), claimed, size, path, tree.frontier.root()), claimed == at);
      }
    }
  }
}

}  // namespace
}  // namespace warrant::ledger
