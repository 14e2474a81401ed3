#include "knowledge/reasoner/overlay.h"

#include <utility>

namespace warrant::knowledge {

FactId Overlay::add(const Triple& triple, std::uint32_t rule, std::span<const FactId> premises) {
  const std::uint32_t place = added();
  const auto link = [&](const Triple& pattern) {
    return std::exchange(newest_.try_emplace(pattern, kEnd).first->second, place);
  };
  premises_.append(premises);
  link(triple);
  entries_.push_back({.triple = triple,
                      .rule = rule,
                      .premises_end = static_cast<std::uint32_t>(premises_.size()),
                      .next_from_subject = link({triple.subject, triple.predicate, kAny}),
                      .next_to_object = link({kAny, triple.predicate, triple.object}),
                      .next_of_predicate = link({kAny, triple.predicate, kAny})});
  if (entries_[place].next_of_predicate == kEnd) predicates_.push_back(triple.predicate);
  return added_id(place);
}

void Overlay::copy_added_to(Graph& graph) const {
  std::uint32_t premises_start = 0;
  for (const Entry& entry : entries_) {
    graph.derive(entry.triple, entry.rule, premises_.slice(premises_start, entry.premises_end));
    premises_start = entry.premises_end;
  }
}

std::optional<FactId> Overlay::find(const Triple& triple) const {
  const auto found = newest_.find(triple);
  return found == newest_.end() ? graph_.find(triple) : added_id(found->second);
}

bool Overlay::has(const Triple& pattern) const {
  return !each(pattern, [](FactId, const Triple&) { return false; });
}

Triple Overlay::triple(FactId id) const {
  if (index_of(id) < graph_.size()) return graph_.triple(id);
  return entries_[index_of(id) - graph_.size()].triple;
}

std::uint32_t Overlay::rule(FactId id) const {
  if (index_of(id) < graph_.size()) return graph_.is_stated(id) ? kStated : graph_.rule(id);
  return entries_[index_of(id) - graph_.size()].rule;
}

std::span<const FactId> Overlay::premises(FactId id) const {
  if (index_of(id) < graph_.size()) return graph_.premises(id);
  const std::uint32_t place = index_of(id) - graph_.size();
  return premises_.slice(place == 0 ? 0 : entries_[place - 1].premises_end, entries_[place].premises_end);
}

}  // namespace warrant::knowledge
