// A graph seen together with facts that are not in it yet: those being derived at load, or those
// that would follow from a supposed triple. The graph itself is only read.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "knowledge/fact.h"
#include "knowledge/graph/graph.h"

namespace warrant::knowledge {

using FactSet = boost::unordered_flat_set<FactId>;

class Overlay {
 public:
  static constexpr std::uint32_t kStated = 0xFFFFFFFF;  // In place of a rule.
  static constexpr std::uint32_t kSupposed = 0xFFFFFFFE;

  explicit Overlay(const Graph& graph) : graph_(graph) {}

  // The triple must be new. Its id follows those of the graph.
  FactId add(const Triple& triple, std::uint32_t rule, std::span<const FactId> premises);
  // Facts of the graph that each() passes over.
  void hide(FactSet facts) { hidden_ = std::move(facts); }
  // Ends the overlay's use when `graph` is its own.
  void copy_added_to(Graph& graph) const;

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] std::uint32_t added() const { return static_cast<std::uint32_t>(entries_.size()); }
  [[nodiscard]] FactId added_id(std::uint32_t place) const { return FactId{graph_.size() + place}; }
  [[nodiscard]] std::optional<FactId> find(const Triple& triple) const;
  [[nodiscard]] bool has(const Triple& pattern) const;
  [[nodiscard]] Triple triple(FactId id) const;
  [[nodiscard]] std::uint32_t rule(FactId id) const;
  [[nodiscard]] std::span<const FactId> premises(FactId id) const;

  // Calls `visit(id, triple)` until it returns false, and says whether it never did. `visit` may
  // add facts, which it may or may not then see.
  bool each(const Triple& pattern, const auto& visit) const {
    for (const FactId id : graph_.candidates(pattern)) {
      const Triple found = graph_.triple(id);
      if (!matches(pattern, found) || (!hidden_.empty() && hidden_.contains(id))) continue;
      if (!visit(id, found)) return false;
    }
    if (pattern.predicate != kAny) return entries_.empty() || each_added(pattern, visit);
    for (std::size_t i = 0, count = predicates_.size(); i < count; ++i) {
      if (!each_added({pattern.subject, predicates_[i], pattern.object}, visit)) return false;
    }
    return true;
  }

  // each() as a value, for graph/walk.h.
  [[nodiscard]] auto edges() const {
    return [this](const Triple& pattern, const auto& visit) { each(pattern, visit); };
  }

 private:
  static constexpr std::uint32_t kEnd = 0xFFFFFFFF;

  // Each is on three linked lists, which share its subject, its object or only its predicate.
  struct Entry {
    Triple triple;
    std::uint32_t rule;
    std::uint32_t premises_end;
    std::uint32_t next_from_subject;
    std::uint32_t next_to_object;
    std::uint32_t next_of_predicate;
  };

  struct TripleHash {
    std::size_t operator()(const Triple& triple) const {
      const std::uint64_t ends = std::uint64_t{index_of(triple.subject)} << 32U | index_of(triple.object);
      return ends + index_of(triple.predicate) * 0x9E3779B97F4A7C15ULL;
    }
  };

  bool each_added(const Triple& pattern, const auto& visit) const {
    const auto first = newest_.find(pattern);
    if (first == newest_.end()) return true;
    for (std::uint32_t place = first->second; place != kEnd;) {
      const Entry entry = entries_[place];
      if (!visit(added_id(place), entry.triple)) return false;
      if (pattern.subject == kAny) {
        place = pattern.object == kAny ? entry.next_of_predicate : entry.next_to_object;
      } else {
        place = pattern.object == kAny ? entry.next_from_subject : kEnd;
      }
    }
    return true;
  }

  const Graph& graph_;
  FactSet hidden_;
  Array<Entry> entries_;
  Array<FactId> premises_;
  std::vector<TermId> predicates_;
  // For each whole triple and each pattern with a predicate, the entry added last.
  boost::unordered_flat_map<Triple, std::uint32_t, TripleHash> newest_;
};

}  // namespace warrant::knowledge
