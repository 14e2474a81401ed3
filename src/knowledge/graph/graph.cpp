#include "knowledge/graph/graph.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace warrant::knowledge {

void Graph::append(const Triple& triple) {
  subjects_.add(size(), triple.subject);
  tails_.push_back({triple.predicate, triple.object});
}

void Graph::state(const Triple& triple, std::uint32_t line) {
  lines_.add(size(), line);
  append(triple);
}

void Graph::derive(const Triple& triple, std::uint32_t rule, std::span<const FactId> premises) {
  append(triple);
  rules_.push_back(rule);
  premises_.append(premises);
  premise_starts_.push_back(static_cast<std::uint32_t>(premises_.size()));
}

// One stable pass of a radix sort whose digit is a whole term. Leaves in `starts` where each term's run begins.
Array<FactId> Graph::sorted_by(TermId Tail::* part, Slice facts, Array<std::uint32_t>& starts) const {
  starts = {};
  starts = Array<std::uint32_t>(std::size_t{terms.size()} + 2, 0);
  const std::span<std::uint32_t> next = starts.writable();
  // In a large graph each step would miss the cache three times, so what it needs is fetched ahead.
  constexpr std::uint32_t kAhead = 12;
  const auto term_at = [&](FactOrder order, std::uint32_t place) {
    return index_of(tails_[index_of(order(place))].*part);
  };
  const auto each_term = [&](FactOrder order, const auto& visit) {
    for (std::uint32_t i = 0; i < facts.last; ++i) {
      if (i + (3 * kAhead) < facts.last) {
        __builtin_prefetch(&tails_[index_of(order(i + (3 * kAhead)))]);
        __builtin_prefetch(&next[term_at(order, i + (2 * kAhead)) + 1]);
      }
      visit(i, term_at(order, i));
    }
  };
  // Counting needs no order, unless that leaves facts out.
  each_term(facts.last == size() ? FactOrder{} : facts.order,
            [&](std::uint32_t /*place*/, std::uint32_t term) { ++next[term + 2]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  Array<FactId> sorted(facts.last, FactId{});
  const std::span<FactId> places = sorted.writable();
  each_term(facts.order, [&](std::uint32_t place, std::uint32_t term) {
    if (place + kAhead < facts.last) __builtin_prefetch(&places[next[term_at(facts.order, place + kAhead) + 1]], 1);
    places[next[term + 1]++] = facts.order(place);
  });
  return sorted;
}

// Fails if the facts are not in order already, or one repeats.
bool Graph::index_subjects_in_place() {
  subject_starts_ = {};
  for (std::uint32_t id = 0; id < size(); ++id) {
    const std::size_t subjects = std::size_t{index_of(subjects_[id])} + 1;
    if (subjects < subject_starts_.size() || (subjects == subject_starts_.size() && tails_[id] <= tails_[id - 1]))
      return false;
    while (subject_starts_.size() < subjects) subject_starts_.push_back(id);
  }
  subject_starts_.push_back(size());
  return true;
}

void Graph::sort_by_subject() {
  const std::uint32_t count = terms.size();
  subject_starts_ = {};
  subject_starts_ = Array<std::uint32_t>(std::size_t{count} + 2, 0);
  const std::span<std::uint32_t> starts = subject_starts_.writable();
  for (std::uint32_t id = 0; id < size(); ++id) ++starts[index_of(subjects_[id]) + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  by_subject_ = Array<FactId>(size(), FactId{});
  const std::span<FactId> all = by_subject_.writable();
  for (std::uint32_t id = 0; id < size(); ++id) all[starts[index_of(subjects_[id]) + 1]++] = FactId{id};

  // A subject's facts are few and usually lie together, so sorting each run beats two more passes.
  const auto tail = [&](FactId id) -> const Tail& { return tails_[index_of(id)]; };
  std::uint32_t kept = 0;
  for (std::uint32_t term = 0; term < count; ++term) {
    const std::span<FactId> run = all.subspan(starts[term], starts[term + 1] - starts[term]);
    std::ranges::sort(run, [&](FactId a, FactId b) { return std::tie(tail(a), a) < std::tie(tail(b), b); });
    starts[term] = kept;
    for (const FactId id : run) {
      if (kept == starts[term] || tail(all[kept - 1]) != tail(id)) all[kept++] = id;
    }
  }
  starts[count] = starts[count + 1] = kept;
  by_subject_.truncate(kept);
}

void Graph::build_index() {
  by_subject_ = {};
  by_object_ = {};
  by_predicate_ = {};
  if (!index_subjects_in_place()) sort_by_subject();
  const std::uint32_t kept = subject_starts_[subject_starts_.size() - 1];
  by_predicate_ = sorted_by(&Tail::predicate, {{by_subject_.data()}, 0, kept}, object_starts_);
  by_object_ = sorted_by(&Tail::object, {{by_predicate_.data()}, 0, kept}, object_starts_);
}

std::uint32_t Graph::rule(FactId derived) const { return rules_[index_of(derived) - (size() - derived_size())]; }

std::span<const FactId> Graph::premises(FactId id) const {
  if (is_stated(id)) return {};
  const std::size_t place = index_of(id) - (size() - derived_size());
  return premises_.slice(premise_starts_[place], premise_starts_[place + 1]);
}

Graph::Slice Graph::run_of(TermId term, const Array<FactId>& ids, const Array<std::uint32_t>& starts) {
  if (std::size_t{index_of(term)} + 1 >= starts.size()) return {};
  return {{ids.empty() ? nullptr : ids.data()}, starts[index_of(term)], starts[index_of(term) + 1]};
}

Graph::Slice Graph::slice_for(const Triple& pattern) const {
  const auto [subject, predicate, object] = pattern;
  if (subject == kAny && object == kAny)
    return narrow({{by_predicate_.data()}, 0, static_cast<std::uint32_t>(distinct_size())}, &Tail::predicate,
                  predicate);
  if (subject == kAny) return narrow(run_of(object, by_object_, object_starts_), &Tail::predicate, predicate);
  const Slice from = run_of(subject, by_subject_, subject_starts_);
  if (predicate != kAny) return narrow(narrow(from, &Tail::predicate, predicate), &Tail::object, object);
  if (object == kAny) return from;
  const Slice to = run_of(object, by_object_, object_starts_);
  return from.size() <= to.size() ? from : to;
}

FactRun Graph::candidates(const Triple& pattern) const {
  const Slice facts = slice_for(pattern);
  return {std::views::iota(facts.first, facts.last), facts.order};
}

std::optional<FactId> Graph::find(const Triple& triple) const {
  for (const FactId id : candidates(triple)) {
    if (matches(triple, this->triple(id))) return id;
  }
  return std::nullopt;
}

std::vector<TermId> Graph::predicates(const Triple& pattern) const {
  std::vector<TermId> found;
  for (Slice rest = slice_for(pattern); rest.size() != 0;) {
    found.push_back(tails_[index_of(rest.order(rest.first))].predicate);
    rest.first = narrow(rest, &Tail::predicate, found.back()).last;
  }
  return found;
}

Graph::Slice Graph::narrow(Slice facts, TermId Tail::* part, TermId term) const {
  if (term == kAny) return facts;
  const auto end_of = [&](std::uint32_t from, const auto& comes_first) {
    const auto places = std::views::iota(from, facts.last);
    const auto end = std::ranges::partition_point(
        places, [&](std::uint32_t place) { return comes_first(tails_[index_of(facts.order(place))].*part); });
    return from + static_cast<std::uint32_t>(end - places.begin());
  };
  const std::uint32_t first = end_of(facts.first, [&](TermId each) { return each < term; });
  return {facts.order, first, end_of(first, [&](TermId each) { return each == term; })};
}

}  // namespace warrant::knowledge
