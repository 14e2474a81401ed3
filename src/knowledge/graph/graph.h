// Terms and facts in flat arrays, with the three orders that answer any pattern.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "knowledge/fact.h"
#include "knowledge/graph/array.h"
#include "knowledge/graph/terms.h"

namespace warrant::knowledge {

constexpr bool matches(const Triple& pattern, const Triple& triple) {
  return (pattern.subject == kAny || pattern.subject == triple.subject) &&
         (pattern.predicate == kAny || pattern.predicate == triple.predicate) &&
         (pattern.object == kAny || pattern.object == triple.object);
}

// Stated facts come first, in the order of their files, and derived facts after their premises.
class Graph {
 public:
  Terms terms;

  void state(const Triple& triple, std::uint32_t line);
  void derive(const Triple& triple, std::uint32_t rule, std::span<const FactId> premises);
  // Makes the facts so far visible to queries. Of equal triples only the first is.
  void build_index();

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(triples_.size()); }
  [[nodiscard]] std::size_t distinct_size() const { return by_predicate_.size(); }
  [[nodiscard]] std::size_t derived_size() const { return rules_.size(); }
  [[nodiscard]] const Triple& triple(FactId id) const { return triples_[index_of(id)]; }
  [[nodiscard]] bool is_stated(FactId id) const { return index_of(id) < size() - derived_size(); }
  [[nodiscard]] std::uint32_t line(FactId stated) const;
  [[nodiscard]] std::uint32_t rule(FactId derived) const;
  [[nodiscard]] std::span<const FactId> premises(FactId id) const;

  // Exactly the facts that match, except for {subject, kAny, object}, which the caller must filter.
  [[nodiscard]] std::span<const FactId> candidates(const Triple& pattern) const;
  [[nodiscard]] std::optional<FactId> find(const Triple& triple) const;
  [[nodiscard]] bool has(const Triple& pattern) const { return !candidates(pattern).empty(); }
  // The distinct predicates of a pattern that binds only its subject, only its object, or nothing.
  [[nodiscard]] std::vector<TermId> predicates(const Triple& pattern) const;

  void each_array(auto&& visit) {
    terms.each_array(visit);
    visit(triples_, lines_, line_blocks_, rules_, premise_starts_, premises_, by_subject_, subject_starts_, by_object_,
          object_starts_, by_predicate_);
  }

 private:
  // For 32 facts: which of them start a run, and how many runs start before them.
  struct LineBlock {
    std::uint32_t starts;
    std::uint32_t before;
  };
  static constexpr std::uint32_t kLineBlockSize = 32;

  [[nodiscard]] std::span<const FactId> narrow(std::span<const FactId> ids, TermId Triple::* part, TermId term) const;

  Array<Triple> triples_;
  Array<std::uint32_t> lines_;  // One for each run of stated facts with the same line, such as a row's.
  Array<LineBlock> line_blocks_;
  Array<std::uint32_t> rules_;  // One per derived fact.
  Array<std::uint32_t> premise_starts_{1, 0};
  Array<FactId> premises_;

  Array<FactId> by_subject_;  // Sorted by subject, predicate, object.
  Array<std::uint32_t> subject_starts_;
  Array<FactId> by_object_;  // By object, predicate, subject.
  Array<std::uint32_t> object_starts_;
  Array<FactId> by_predicate_;  // By predicate, subject, object.
};

}  // namespace warrant::knowledge
