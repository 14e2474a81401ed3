// Following a transitive relation at query time. The closure of a chain of n facts has n²/2, so it
// is stored only when another rule needs it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "knowledge/fact.h"

namespace warrant::knowledge {

// In both functions `each_edge(pattern, visit)` calls `visit(id, triple)` for the matching facts
// until that returns false.

// The facts along a path from `goal.subject` to `goal.object`, or none. Searches from both ends
// and widens the smaller side, so that it is as quick down a tree as up.
std::vector<FactId> find_path(const Triple& goal, const auto& each_edge) {
  struct Link {
    FactId fact;
    TermId towards_start;
  };
  struct Side {
    boost::unordered_flat_map<TermId, Link> reached;
    std::vector<TermId> queue;
    std::size_t next = 0;

    void trace(TermId from, std::vector<FactId>& path) const {
      for (Link link = reached.at(from); link.fact != kWalked; link = reached.at(link.towards_start)) {
        path.push_back(link.fact);
      }
    }
  };
  Side forward{{{goal.subject, {kWalked, kAny}}}, {goal.subject}};
  Side backward{{{goal.object, {kWalked, kAny}}}, {goal.object}};
  std::vector<FactId> path;
  while (path.empty() && forward.next < forward.queue.size() && backward.next < backward.queue.size()) {
    const bool ahead = forward.queue.size() <= backward.queue.size();
    Side& side = ahead ? forward : backward;
    const Side& other = ahead ? backward : forward;
    const TermId here = side.queue[side.next++];
    const Triple pattern{ahead ? here : kAny, goal.predicate, ahead ? kAny : here};
    each_edge(pattern, [&](FactId id, const Triple& edge) {
      const TermId there = ahead ? edge.object : edge.subject;
      if (!other.reached.contains(there)) {
        if (side.reached.emplace(there, Link{id, here}).second) side.queue.push_back(there);
        return true;
      }
      forward.trace(edge.subject, path);
      std::ranges::reverse(path);
      path.push_back(id);
      backward.trace(edge.object, path);
      return false;
    });
  }
  return path;
}

// Calls `visit(triple)` for all that two or more steps from the pattern's one bound end reach and
// a single step does not, nearest first, until it returns false.
void walk_beyond(const Triple& pattern, const auto& each_edge, const auto& visit) {
  const bool ahead = pattern.subject != kAny;
  const auto towards = [&](TermId here) { return Triple{ahead ? here : kAny, pattern.predicate, ahead ? kAny : here}; };
  std::vector<TermId> queue{ahead ? pattern.subject : pattern.object};
  boost::unordered_flat_set<TermId> reached;
  bool going = true;
  for (std::size_t next = 0; going && next < queue.size(); ++next) {
    each_edge(towards(queue[next]), [&](FactId, const Triple& edge) {
      const TermId there = ahead ? edge.object : edge.subject;
      if (!reached.insert(there).second) return true;
      queue.push_back(there);
      if (next == 0) return true;
      going = visit(Triple{ahead ? pattern.subject : there, pattern.predicate, ahead ? there : pattern.object});
      return going;
    });
  }
}

}  // namespace warrant::knowledge
