#include "serve/ui/insights.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <vector>

namespace warrant::serve {
namespace {

constexpr std::size_t kShownCauses = 200;
constexpr std::size_t kExamplesOfACause = 3;
constexpr std::chrono::milliseconds kQuarterOfAnHour = std::chrono::minutes(15);

struct Cause {
  const Finding* first = nullptr;
  std::uint64_t count = 0;
  std::vector<std::pair<ledger::Index, std::string_view>> examples;  // The newest that differ.

  void add(ledger::Index entry, const Finding& finding) {
    if (count++ == 0) first = &finding;
    const auto is_same = [&](const auto& example) { return example.second == finding.sentence; };
    if (examples.size() < kExamplesOfACause && std::ranges::none_of(examples, is_same))
      examples.emplace_back(entry, finding.sentence);
  }

  [[nodiscard]] JsonObject json() const {
    JsonArray shown;
    for (const auto& [entry, text] : examples) shown.emplace_back(JsonObject{{"entry", entry}, {"text", text}});
    return {{"kind", first->kind},
            {"about", first->about},
            {"teach", first->teach},
            {"count", count},
            {"examples", std::move(shown)}};
  }
};

}  // namespace

JsonObject insights_of(std::span<const EntrySummary> entries, const std::string& episode, Timestamp since) {
  std::map<std::int64_t, std::map<std::string_view, std::uint64_t>> quarters;
  std::map<std::array<std::string_view, 3>, Cause> causes;
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (entry->time < since || (!episode.empty() && entry->episode != episode)) continue;
    if (!entry->decision.empty()) ++quarters[entry->time.time_since_epoch() / kQuarterOfAnHour][entry->decision];
    for (const Finding& finding : entry->findings)
      causes[{finding.kind, finding.about, finding.teach}].add(entry->index, finding);
  }

  JsonArray replies;
  for (const auto& [quarter, decisions] : quarters) {
    JsonObject counts{{"time", quarter * kQuarterOfAnHour.count()}};
    for (const auto& [decision, count] : decisions) counts[decision] = count;
    replies.emplace_back(std::move(counts));
  }
  std::vector<const Cause*> ranked;
  ranked.reserve(causes.size());
  for (const auto& each : causes) ranked.push_back(&each.second);
  // Among equals, those that a line would settle come first, and then the most recent.
  std::ranges::sort(ranked, std::greater{}, [](const Cause* cause) {
    return std::tuple(cause->count, !cause->first->teach.empty(), cause->examples[0].first, cause->first);
  });
  JsonArray shown;
  for (const Cause* cause : std::span(ranked).first(std::min(ranked.size(), kShownCauses)))
    shown.emplace_back(cause->json());
  const std::size_t more = ranked.size() - shown.size();
  return {{"replies", std::move(replies)}, {"causes", std::move(shown)}, {"more_causes", more}};
}

}  // namespace warrant::serve
