#include "knowledge/graph/name_index.h"

#include <algorithm>
#include <array>
#include <tuple>

#include <boost/sort/spreadsort/integer_sort.hpp>

#include "knowledge/graph/hash.h"
#include "knowledge/graph/literals.h"
#include "knowledge/graph/vocabulary.h"
#include "knowledge/names.h"

namespace warrant::knowledge {
namespace {

constexpr auto kLabelIris = std::to_array<std::string_view>({
    "http://www.w3.org/2004/02/skos/core#prefLabel",
    "http://www.w3.org/2000/01/rdf-schema#label",
    "http://schema.org/name",
    "https://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
    "http://purl.org/dc/terms/title",
    "http://purl.org/dc/elements/1.1/title",
    "http://www.w3.org/2004/02/skos/core#altLabel",
    "http://schema.org/alternateName",
    "https://schema.org/alternateName",
    "http://www.w3.org/2004/02/skos/core#hiddenLabel",
});

// Longer text is prose, which a claim does not use as a name.
constexpr std::size_t kLongestLiteralName = 300;

bool is_foreign(const Terms& terms, TermId label) {
  if (terms.kind(label) != TermKind::kTagged) return false;
  const std::string_view language = terms.text(terms.qualifier(label));
  return language != "en" && !language.starts_with("en-");
}

std::uint64_t posting(std::string_view text, TermId term) { return stable_hash(text) << 32U | index_of(term); }

void sort_pairs(Array<std::uint64_t>& pairs) {
  boost::sort::spreadsort::integer_sort(pairs.writable().begin(), pairs.writable().end());
}

struct FilterBits {
  std::size_t byte;
  std::uint8_t mask;
};

FilterBits filter_bits(std::string_view key, std::size_t filter_size) {
  const std::uint64_t hash = stable_hash(key);
  return {(hash >> 6U) % filter_size, static_cast<std::uint8_t>(1U << (hash & 7U) | 1U << (hash >> 3U & 7U))};
}

// A label is its subject's name and no thing of its own, and a number or date is read as such.
bool deserves_name(const Graph& graph, TermId term) {
  const Terms& terms = graph.terms;
  if (terms.kind(term) < TermKind::kIri || terms.is_vocabulary(term)) return false;
  if (terms.kind(term) == TermKind::kNumbered) return true;
  if (!terms.is_literal(term)) return graph.has({term, kAny, kAny}) || graph.has({kAny, kAny, term});
  if (terms.kind(term) == TermKind::kQuantity || terms.text(term).size() > kLongestLiteralName) {
    return false;
  }
  const bool is_typed = terms.kind(term) == TermKind::kLiteral && terms.qualifier(term) != kAny;
  if (is_typed && value_of(terms, term).kind != Value::Kind::kText) return false;
  return std::ranges::any_of(graph.candidates({kAny, kAny, term}),
                             [&](FactId id) { return !terms.is_vocabulary(graph.triple(id).predicate); });
}

}  // namespace

std::span<const std::string_view> label_iris() { return kLabelIris; }

std::vector<TermId> label_relations(const Terms& terms) {
  std::vector<TermId> found;
  for (const std::string_view iri : kLabelIris) {
    if (const auto term = terms.find_iri(iri)) found.push_back(*term);
  }
  return found;
}

std::vector<std::string> names_of(const Graph& graph, std::span<const TermId> labels, TermId term) {
  const Terms& terms = graph.terms;
  if (terms.is_literal(term)) return {std::string(terms.text(term))};
  // Sorted by the text too, so that the order of the facts does not choose the name.
  std::vector<std::tuple<bool, std::size_t, std::string_view>> ranked;
  for (std::size_t rank = 0; rank < labels.size(); ++rank) {
    for (const FactId id : graph.candidates({term, labels[rank], kAny})) {
      const TermId label = graph.triple(id).object;
      if (!terms.is_literal(label) || terms.text(label).empty()) continue;
      ranked.emplace_back(is_foreign(terms, label), rank, terms.text(label));
    }
  }
  std::ranges::sort(ranked);

  std::vector<std::string> names;
  const auto add = [&](std::string_view name) {
    if (!name.empty() && std::ranges::find(names, name) == names.end()) names.emplace_back(name);
  };
  const std::string_view own = terms.text(term);
  const TermKind kind = terms.kind(term);
  const auto add_iri_words = [&] {
    if (kind == TermKind::kIri) add(identifier_words(own.substr(0, own.find_last_not_of('/') + 1)));
  };
  if (kind == TermKind::kNamed || kind == TermKind::kNumbered || kind == TermKind::kColumn) add(own);
  if (kind == TermKind::kNumbered) add(own.substr(own.rfind(' ') + 1));
  for (const auto& [foreign, rank, text] : ranked) {
    const bool is_alternative = labels[rank] == "skos:altLabel"_term || labels[rank] == "skos:hiddenLabel"_term;
    if (names.empty() && is_alternative) add_iri_words();
    add(text);
  }
  add_iri_words();
  // YouTube is also written as one word.
  if (kind == TermKind::kIri && own.find_first_of("_%/") == std::string_view::npos) add(own);
  return names;
}

NameIndex::NameIndex(const Graph& graph, std::span<const TermId> relations) : beginnings_(graph.terms.size(), 0) {
  const std::vector<TermId> labels = label_relations(graph.terms);
  Array<std::uint64_t> keys;
  Array<std::uint64_t> words;
  for (std::uint32_t index = 0; index < graph.terms.size(); ++index) {
    const TermId term{index};
    if (!deserves_name(graph, term) || std::ranges::binary_search(relations, term)) continue;
    for (const std::string& name : names_of(graph, labels, term)) {
      const std::string spelled = name_key(name);
      const std::string_view key = spelled;
      if (key.empty()) continue;
      keys.push_back(posting(key, term));
      if (key.find(' ') == std::string_view::npos) continue;
      for (std::size_t start = 0; start < key.size();) {
        const std::size_t end = std::min(key.find(' ', start), key.size());
        // A million orders need not be found by "order".
        if (graph.terms.kind(term) != TermKind::kNumbered || name != graph.terms.text(term))
          words.push_back(posting(key.substr(start, end - start), term));
        start = end + 1;
        if (end == key.size()) break;
        const FilterBits bits = filter_bits(key.substr(0, end), beginnings_.size());
        beginnings_.writable()[bits.byte] |= bits.mask;
      }
    }
  }
  keys_ = Postings::from(std::move(keys));
  // A name of one word is found among the keys, unless longer names share that word.
  sort_pairs(words);
  for (std::size_t i = 0, key = 0, count = words.size(); i < count; ++i) {
    const auto hash = static_cast<std::uint32_t>(words[i] >> 32U);
    for (; key < keys_.hashes.size() && keys_.hashes[key] <= hash; ++key) {
      if (keys_.hashes[key] == hash) words.push_back(std::uint64_t{hash} << 32U | index_of(keys_.terms[key]));
    }
  }
  words_ = Postings::from(std::move(words));
}

std::span<const TermId> NameIndex::with_key(std::string_view key) const { return keys_.find(key); }

std::span<const TermId> NameIndex::with_word(std::string_view word) const {
  const std::span<const TermId> found = words_.find(word);
  return found.empty() ? keys_.find(word) : found;
}

bool NameIndex::may_begin(std::string_view key) const {
  const FilterBits bits = filter_bits(key, beginnings_.size());
  return (beginnings_[bits.byte] & bits.mask) == bits.mask;
}

NameIndex::Postings NameIndex::Postings::from(Array<std::uint64_t> pairs) {
  // Taken from the end, so that the pairs shrink as the postings grow.
  constexpr std::size_t kShrinkEvery = 1 << 16;
  sort_pairs(pairs);
  std::ranges::reverse(pairs.writable());
  Postings postings;
  for (std::size_t left = pairs.size(); left > 0; --left) {
    if (left % kShrinkEvery == 0) pairs.truncate(left);
    const std::uint64_t pair = pairs[left - 1];
    if (left > 1 && pair == pairs[left - 2]) continue;
    postings.hashes.push_back(static_cast<std::uint32_t>(pair >> 32U));
    postings.terms.push_back(static_cast<TermId>(pair));
  }
  return postings;
}

std::span<const TermId> NameIndex::Postings::find(std::string_view text) const {
  const auto [first, last] =
      std::equal_range(hashes.begin(), hashes.end(), static_cast<std::uint32_t>(stable_hash(text)));
  return terms.slice(static_cast<std::size_t>(first - hashes.begin()), static_cast<std::size_t>(last - hashes.begin()));
}

}  // namespace warrant::knowledge
