#include "knowledge/evidence.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include "base/text.h"

namespace warrant::knowledge {
namespace {

constexpr std::size_t kCited = 6;

}  // namespace

std::string describe(const Knowledge& knowledge, const Triple& triple) {
  return fmt::format("{}, {}, {}", knowledge.display(triple.subject), knowledge.display(triple.predicate),
                     knowledge.display(triple.object));
}

std::string describe(const Origin& origin) {
  std::string place(origin.source);
  if (!origin.part.empty()) place += fmt::format(" ({})", origin.part);
  return origin.line == 0 ? place : fmt::format("{}, line {}", place, origin.line);
}

std::string source_of(const Knowledge& knowledge, const Fact& fact) {
  if (const std::optional<Origin> origin = knowledge.origin(fact)) return describe(*origin);
  const Derivation derivation = knowledge.explain(fact);
  std::set<std::tuple<std::string_view, std::uint32_t, std::string_view>> origins;
  for (const Derivation::Step& step : derivation.steps) {
    if (step.rule.empty()) origins.emplace(step.origin.source, step.origin.line, step.origin.part);
  }
  std::vector<std::string> places;
  for (const auto& [source, line, part] : origins) {
    if (places.size() < kCited) places.push_back(describe(Origin{source, line, part}));
  }
  if (origins.size() > kCited) places.push_back(fmt::format("{} more", origins.size() - kCited));
  return fmt::format("by {} from {}", derivation.steps.back().rule, join(places, "; "));
}

std::string describe(const Knowledge& knowledge, const Conflict& conflict) {
  std::vector<std::string> facts;
  for (const Fact& fact : conflict.facts) {
    if (facts.size() == kCited) {
      facts.push_back(fmt::format("{} more", conflict.facts.size() - kCited));
      break;
    }
    facts.push_back(
        fmt::format("\"{}\" ({})", describe(knowledge, fact), describe(knowledge.origin(fact).value_or(Origin{}))));
  }
  if (facts.empty()) return conflict.reason;
  return fmt::format("{}: {}", conflict.reason, join_in_words(facts));
}

}  // namespace warrant::knowledge
