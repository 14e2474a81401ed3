#include "knowledge/graph/graph.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace warrant::knowledge {
namespace {

// One stable pass of a radix sort whose digit is a whole term. Leaves in `starts` where each
// term's run begins.
Array<FactId> sorted_by(TermId Triple::* part, const Array<FactId>& ids, const Array<Triple>& triples,
                        std::uint32_t term_count, Array<std::uint32_t>& starts) {
  starts = {};
  starts = Array<std::uint32_t>(std::size_t{term_count} + 2, 0);
  const std::span<std::uint32_t> next = starts.writable();
  // In a large graph each step would miss the cache three times, so what it needs is fetched ahead.
  constexpr std::size_t kAhead = 12;
  const auto term_at = [&](std::size_t place) { return index_of(triples[index_of(ids[place])].*part); };
  const auto each_term = [&](const auto& visit) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (i + (3 * kAhead) < ids.size()) {
        __builtin_prefetch(&triples[index_of(ids[i + (3 * kAhead)])]);
        __builtin_prefetch(&next[term_at(i + (2 * kAhead)) + 1]);
      }
      visit(i, term_at(i));
    }
  };
  each_term([&](std::size_t /*place*/, std::uint32_t term) { ++next[term + 2]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  Array<FactId> sorted(ids.size(), FactId{});
  const std::span<FactId> places = sorted.writable();
  each_term([&](std::size_t place, std::uint32_t term) {
    if (place + kAhead < ids.size()) __builtin_prefetch(&places[next[term_at(place + kAhead) + 1]], 1);
    places[next[term + 1]++] = ids[place];
  });
  return sorted;
}

std::span<const FactId> run_of(TermId term, const Array<FactId>& ids, const Array<std::uint32_t>& starts) {
  if (std::size_t{index_of(term)} + 1 >= starts.size()) return {};
  return ids.slice(starts[index_of(term)], starts[index_of(term) + 1]);
}

}  // namespace

void Graph::state(const Triple& triple, std::uint32_t line) {
  const std::uint32_t place = size() % kLineBlockSize;
  if (place == 0) line_blocks_.push_back({0, static_cast<std::uint32_t>(lines_.size())});
  if (lines_.empty() || lines_[lines_.size() - 1] != line) {
    line_blocks_.writable().back().starts |= 1U << place;
    lines_.push_back(line);
  }
  triples_.push_back(triple);
}

std::uint32_t Graph::line(FactId stated) const {
  const LineBlock& block = line_blocks_[index_of(stated) / kLineBlockSize];
  const std::uint32_t so_far = block.starts << (kLineBlockSize - 1 - index_of(stated) % kLineBlockSize);
  return lines_[block.before + static_cast<std::uint32_t>(std::popcount(so_far)) - 1];
}

void Graph::derive(const Triple& triple, std::uint32_t rule, std::span<const FactId> premises) {
  triples_.push_back(triple);
  rules_.push_back(rule);
  premises_.append(premises);
  premise_starts_.push_back(static_cast<std::uint32_t>(premises_.size()));
}

void Graph::build_index() {
  by_subject_ = {};
  by_object_ = {};
  by_predicate_ = {};
  Array<FactId> ids;
  for (std::uint32_t id = 0; id < size(); ++id) ids.push_back(FactId{id});
  const std::uint32_t count = terms.size();
  ids = sorted_by(&Triple::subject, ids, triples_, count, subject_starts_);

  // A subject's facts are few and usually lie together, so sorting each run beats two more passes.
  const std::span<FactId> all = ids.writable();
  const std::span<std::uint32_t> starts = subject_starts_.writable();
  std::uint32_t kept = 0;
  for (std::uint32_t term = 0; term < count; ++term) {
    const std::span<FactId> run = all.subspan(starts[term], starts[term + 1] - starts[term]);
    std::ranges::sort(run, [&](FactId a, FactId b) {
      const auto order = triple(a) <=> triple(b);
      return std::is_eq(order) ? a < b : std::is_lt(order);
    });
    starts[term] = kept;
    for (const FactId id : run) {
      if (kept == starts[term] || triple(all[kept - 1]) != triple(id)) all[kept++] = id;
    }
  }
  starts[count] = starts[count + 1] = kept;
  ids.truncate(kept);

  by_subject_ = std::move(ids);
  by_predicate_ = sorted_by(&Triple::predicate, by_subject_, triples_, count, object_starts_);
  by_object_ = sorted_by(&Triple::object, by_predicate_, triples_, count, object_starts_);
}

std::uint32_t Graph::rule(FactId derived) const { return rules_[index_of(derived) - (size() - derived_size())]; }

std::span<const FactId> Graph::premises(FactId id) const {
  if (is_stated(id)) return {};
  const std::size_t place = index_of(id) - (size() - derived_size());
  return premises_.slice(premise_starts_[place], premise_starts_[place + 1]);
}

std::span<const FactId> Graph::candidates(const Triple& pattern) const {
  const auto [subject, predicate, object] = pattern;
  if (subject == kAny && object == kAny) return narrow(by_predicate_, &Triple::predicate, predicate);
  if (subject == kAny) {
    return narrow(run_of(object, by_object_, object_starts_), &Triple::predicate, predicate);
  }
  const std::span<const FactId> from = run_of(subject, by_subject_, subject_starts_);
  if (predicate != kAny) {
    return narrow(narrow(from, &Triple::predicate, predicate), &Triple::object, object);
  }
  if (object == kAny) return from;
  const std::span<const FactId> to = run_of(object, by_object_, object_starts_);
  return from.size() <= to.size() ? from : to;
}

std::optional<FactId> Graph::find(const Triple& triple) const {
  for (const FactId id : candidates(triple)) {
    if (matches(triple, this->triple(id))) return id;
  }
  return std::nullopt;
}

std::vector<TermId> Graph::predicates(const Triple& pattern) const {
  std::vector<TermId> found;
  for (std::span<const FactId> rest = candidates(pattern); !rest.empty();) {
    found.push_back(triple(rest.front()).predicate);
    rest = rest.subspan(narrow(rest, &Triple::predicate, found.back()).size());
  }
  return found;
}

std::span<const FactId> Graph::narrow(std::span<const FactId> ids, TermId Triple::* part, TermId term) const {
  if (term == kAny) return ids;
  const FactId* const end = ids.data() + ids.size();
  const FactId* const first = std::partition_point(ids.data(), end, [&](FactId id) { return triple(id).*part < term; });
  return {first, std::partition_point(first, end, [&](FactId id) { return triple(id).*part == term; })};
}

}  // namespace warrant::knowledge
