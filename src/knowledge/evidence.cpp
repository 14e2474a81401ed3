#include "knowledge/evidence.h"

#include <vector>

#include "base/text.h"

namespace warrant::knowledge {

std::string describe(const Knowledge& knowledge, const Triple& triple) {
  return fmt::format("{}, {}, {}", knowledge.display(triple.subject), knowledge.display(triple.predicate),
                     knowledge.display(triple.object));
}

std::string describe(const Origin& origin) {
  std::string place(origin.source);
  if (!origin.part.empty()) place += fmt::format(" ({})", origin.part);
  return origin.line == 0 ? place : fmt::format("{}, line {}", place, origin.line);
}

std::string describe(const Knowledge& knowledge, const Conflict& conflict) {
  constexpr std::size_t kCited = 6;
  std::vector<std::string> facts;
  for (const Fact& fact : conflict.facts) {
    if (facts.size() == kCited) {
      facts.push_back(fmt::format("{} more", conflict.facts.size() - kCited));
      break;
    }
    facts.push_back(
        fmt::format("\"{}\" ({})", describe(knowledge, fact), describe(knowledge.origin(fact).value_or(Origin{}))));
  }
  return fmt::format("{}: {}", conflict.reason, join_in_words(facts));
}

}  // namespace warrant::knowledge
