// The verdicts in a call's result, as the operator's page shows and counts them.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace warrant::serve {

// Why one sentence was not verified. Findings with the same first three members have one cause.
struct Finding {
  std::string kind;   // A part's status, or the verdict's reason if every part holds.
  std::string about;  // The column, or else what the verdict says.
  std::string teach;  // The line of the dictionary that would settle it.
  std::string sentence;
};

[[nodiscard]] bool is_verdict(const JsonObject& output);
// The claim among a call's arguments, whether it came as text, triples or a formula.
[[nodiscard]] std::string claim_in_words(const JsonObject& input);
// `{text, offset, verdict}` for the one claim that a call judged, or for each sentence of a report or reply. Spans
// count from `offset`, which is null if they do not point into `text`.
[[nodiscard]] JsonArray claim_cards(const JsonObject& input, const JsonObject& output);
[[nodiscard]] std::vector<Finding> findings_in(const JsonObject& input, const JsonObject& output);

}  // namespace warrant::serve
