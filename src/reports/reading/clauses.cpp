#include "reports/reading/clauses.h"

#include <algorithm>
#include <limits>

namespace warrant::reports {
namespace {

// A word in no clause costs more than one that a clause leaves unread, and either more than an extra segment.
constexpr std::size_t kSegmentCost = 1;
constexpr std::size_t kRestCost = 4;
constexpr std::size_t kUnreadCost = 6;

// The cheapest way to read on from some term.
struct Route {
  std::size_t cost = std::numeric_limits<std::size_t>::max();
  Stretch first;
  std::size_t next = 0;
  bool contrast_follows = false;
};

class Segmenter {
 public:
  Segmenter(Chart& chart, std::size_t count) : chart_(chart), count_(count), routes_(count + 1) {}

  std::vector<Stretch> run() {
    routes_[count_].cost = 0;
    const std::vector<bool> starts = clause_starts();
    for (std::size_t begin = count_; begin-- > 0;) {
      if (starts[begin]) explore(begin);
    }
    std::vector<Stretch> segments;
    bool contrast = false;
    for (std::size_t at = 0; at < count_; at = routes_[at].next) {
      segments.push_back(routes_[at].first);
      segments.back().after_contrast = std::exchange(contrast, routes_[at].contrast_follows);
    }
    return segments;
  }

 private:
  std::vector<bool> clause_starts() {
    std::vector<bool> starts(count_ + 1);
    starts[0] = true;
    for (std::size_t at = 1; at < count_; ++at) {
      for (const std::string_view rule : {"connector", "contrast"}) {
        for (const Match& link : chart_.matches(rule, at)) starts[link.end] = true;
      }
    }
    return starts;
  }

  void explore(std::size_t begin) {
    for (const Match& clause : chart_.matches("clause", begin)) {
      consider({Stretch::Kind::kClause, begin, clause}, clause.unread * kRestCost);
    }
    for (const Match& filler : chart_.matches("filler", begin)) consider({Stretch::Kind::kFiller, begin, filler}, 0);
    for (std::size_t end = begin + 1; end <= count_; ++end) {
      consider({Stretch::Kind::kUnread, begin, {.end = end}}, (end - begin + 1) * kUnreadCost);
    }
  }

  void consider(const Stretch& first, std::size_t cost) {
    const auto link = [&](std::size_t next, bool contrast) {
      const std::size_t total = cost + kSegmentCost + routes_[next].cost;
      if (total < routes_[first.begin].cost) routes_[first.begin] = {total, first, next, contrast};
    };
    if (first.match.end == count_) link(count_, false);
    for (const Match& connector : chart_.matches("connector", first.match.end)) link(connector.end, false);
    for (const Match& contrast : chart_.matches("contrast", first.match.end)) link(contrast.end, true);
  }

  Chart& chart_;
  std::size_t count_;
  std::vector<Route> routes_;
};

}  // namespace

std::vector<Stretch> segment(Chart& chart, std::size_t term_count) { return Segmenter(chart, term_count).run(); }

bool occurs(Chart& chart, std::string_view rule, std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < end; ++at) {
    if (!chart.matches(rule, at).empty()) return true;
  }
  return false;
}

bool is_qualified(Chart& chart, std::span<const Term> terms, std::span<const Stretch> segments) {
  return std::ranges::any_of(segments, [&](const Stretch& part) {
    const std::size_t end = part.match.end;
    const bool is_last = &part == &segments.back();
    if (part.kind == Stretch::Kind::kUnread) {
      const bool is_heading = !is_last && terms[end].word == ":";
      return part.after_contrast || is_heading || occurs(chart, "qualifier", part.begin, end);
    }
    // "I changed a.py to check that x holds and all tests pass": the last clause may belong to the purpose.
    return !is_last && std::ranges::any_of(part.match.captures, [&](const Capture& capture) {
      return capture.key == "rest" && occurs(chart, "qualifier", capture.begin, capture.end);
    });
  });
}

}  // namespace warrant::reports
