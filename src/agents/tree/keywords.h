// The inverted index behind `query`. The agents below one parent have consecutive ids, so each
// parent's index is a stretch of these lists.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "agents/tree/node.h"

namespace warrant::agents {

// Hashes of words, sorted and without repeats.
using Words = std::vector<std::uint64_t>;

// Leaves out case, accents, a plural's s and the commonest words, and parts names such as firstAired.
Words keywords_of(std::string_view text);

struct Match {
  NodeId node;
  std::size_t shared = 0;  // how many of the query's words it has
};

class Keywords {
 public:
  // Returns the words that the agent did not have yet.
  Words add(NodeId id, Words words);
  void remove(NodeId id, const Words& words);

  // The best matches among the ids from `first` up to `end`, best first.
  [[nodiscard]] std::vector<Match> search(const Words& words, NodeId first, NodeId end) const;

 private:
  // Most words belong to one agent, whose id then stands in place of a list.
  static constexpr std::uint32_t kListBit = 0x80000000;

  [[nodiscard]] std::span<const NodeId> holders(std::uint64_t word) const;

  boost::unordered_flat_map<std::uint64_t, NodeId> entries_;
  std::vector<std::vector<NodeId>> lists_;
};

// Puts `match` in its place among the best, if it has one.
void rank(std::vector<Match>& best, Match match);

}  // namespace warrant::agents
