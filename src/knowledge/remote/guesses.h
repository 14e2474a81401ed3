// The triples that a text may be stating, spelled for a server that can only be asked yes or no.
// Those that it confirms become a small graph, against which the text is then read in full.
#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "knowledge/remote/fetch.h"

namespace warrant::knowledge {

struct Guess {
  std::string subject;
  std::string predicate;
  std::string object;

  friend auto operator<=>(const Guess&, const Guess&) = default;
};

inline constexpr std::string_view kGuessedType = "type";

// Sorted. No term holds a space, a quote or an angle bracket.
Result<std::vector<Guess>> guess_triples(const Question& question);

// What a predicate means where its own name does not say: "created at" for locationCreated.
std::vector<std::string> wordings_of(std::string_view predicate);

}  // namespace warrant::knowledge
