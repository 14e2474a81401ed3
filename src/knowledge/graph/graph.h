// Terms and facts in flat arrays, with the three orders that answer any pattern.
#pragma once

#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "knowledge/fact.h"
#include "knowledge/graph/array.h"
#include "knowledge/graph/runs.h"
#include "knowledge/graph/terms.h"

namespace warrant::knowledge {

constexpr bool matches(const Triple& pattern, const Triple& triple) {
  return (pattern.subject == kAny || pattern.subject == triple.subject) &&
         (pattern.predicate == kAny || pattern.predicate == triple.predicate) &&
         (pattern.object == kAny || pattern.object == triple.object);
}

// The fact at each place of an order. With no `ids`, it is the order in which the facts were added.
struct FactOrder {
  const FactId* ids = nullptr;

  FactId operator()(std::uint32_t place) const { return ids == nullptr ? FactId{place} : ids[place]; }
};
using FactRun = std::ranges::transform_view<std::ranges::iota_view<std::uint32_t, std::uint32_t>, FactOrder>;

// Stated facts come first, in the order of their files, and derived facts after their premises.
class Graph {
 public:
  Terms terms;

  void state(const Triple& triple, std::uint32_t line);
  void derive(const Triple& triple, std::uint32_t rule, std::span<const FactId> premises);
  // Makes the facts so far visible to queries. Of equal triples only the first is.
  void build_index();

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(tails_.size()); }
  [[nodiscard]] std::size_t distinct_size() const { return by_predicate_.size(); }
  [[nodiscard]] std::size_t derived_size() const { return rules_.size(); }
  [[nodiscard]] Triple triple(FactId id) const {
    const Tail& tail = tails_[index_of(id)];
    return {subjects_[index_of(id)], tail.predicate, tail.object};
  }
  [[nodiscard]] bool is_stated(FactId id) const { return index_of(id) < size() - derived_size(); }
  [[nodiscard]] std::uint32_t line(FactId stated) const { return lines_[index_of(stated)]; }
  [[nodiscard]] std::uint32_t rule(FactId derived) const;
  [[nodiscard]] std::span<const FactId> premises(FactId id) const;

  // Exactly the facts that match, except for {subject, kAny, object}, which the caller must filter.
  [[nodiscard]] FactRun candidates(const Triple& pattern) const;
  [[nodiscard]] std::optional<FactId> find(const Triple& triple) const;
  [[nodiscard]] bool has(const Triple& pattern) const { return slice_for(pattern).size() != 0; }
  // The distinct predicates of a pattern that binds only its subject, only its object, or nothing.
  [[nodiscard]] std::vector<TermId> predicates(const Triple& pattern) const;

  void each_array(auto&& visit) {
    terms.each_array(visit);
    subjects_.each_array(visit);
    lines_.each_array(visit);
    visit(tails_, rules_, premise_starts_, premises_, by_subject_, subject_starts_, by_object_, object_starts_,
          by_predicate_);
  }

 private:
  struct Tail {
    TermId predicate;
    TermId object;

    friend auto operator<=>(const Tail&, const Tail&) = default;
  };

  // Some places of an order.
  struct Slice {
    FactOrder order;
    std::uint32_t first = 0;
    std::uint32_t last = 0;

    [[nodiscard]] std::uint32_t size() const { return last - first; }
  };

  void append(const Triple& triple);
  bool index_subjects_in_place();
  void sort_by_subject();
  Array<FactId> sorted_by(TermId Tail::* part, Slice facts, Array<std::uint32_t>& starts) const;
  [[nodiscard]] Slice slice_for(const Triple& pattern) const;
  [[nodiscard]] static Slice run_of(TermId term, const Array<FactId>& ids, const Array<std::uint32_t>& starts);
  [[nodiscard]] Slice narrow(Slice facts, TermId Tail::* part, TermId term) const;

  Runs<TermId> subjects_;
  Array<Tail> tails_;
  Runs<std::uint32_t> lines_;   // Of the stated facts.
  Array<std::uint32_t> rules_;  // One per derived fact.
  Array<std::uint32_t> premise_starts_{1, 0};
  Array<FactId> premises_;

  Array<FactId> by_subject_;  // By subject, predicate, object. Empty if the facts came so, as those of a table do.
  Array<std::uint32_t> subject_starts_;
  Array<FactId> by_object_;  // By object, predicate, subject.
  Array<std::uint32_t> object_starts_;
  Array<FactId> by_predicate_;  // By predicate, subject, object.
};

}  // namespace warrant::knowledge
