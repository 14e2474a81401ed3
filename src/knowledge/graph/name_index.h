// What terms are called, and the way back from a name or a word to its terms.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "knowledge/fact.h"
#include "knowledge/graph/array.h"
#include "knowledge/graph/graph.h"

namespace warrant::knowledge {

// The IRIs of the relations that give names, the most preferred first.
std::span<const std::string_view> label_iris();

// Those of them that `terms` has.
std::vector<TermId> label_relations(const Terms& terms);

// The preferred name first: an English or untagged label, another label, the IRI's local name.
std::vector<std::string> names_of(const Graph& graph, std::span<const TermId> labels, TermId term);

// Holds hashes of the names, not the names, so what it returns are candidates.
class NameIndex {
 public:
  NameIndex() = default;
  // `relations` are sorted, and get no entry.
  NameIndex(const Graph& graph, std::span<const TermId> relations);

  [[nodiscard]] std::span<const TermId> with_key(std::string_view key) const;
  [[nodiscard]] std::span<const TermId> with_word(std::string_view word) const;
  [[nodiscard]] bool may_begin(std::string_view key) const;

  void each_array(auto&& visit) { visit(keys_.hashes, keys_.terms, words_.hashes, words_.terms, beginnings_); }

 private:
  // Pairs of a hash and a term, sorted.
  struct Postings {
    Array<std::uint32_t> hashes;
    Array<TermId> terms;

    static Postings from(Array<std::uint64_t> pairs);
    [[nodiscard]] std::span<const TermId> find(std::string_view text) const;
  };

  Postings keys_;
  Postings words_;
  Array<std::uint8_t> beginnings_;  // A Bloom filter of every name's leading words.
};

}  // namespace warrant::knowledge
