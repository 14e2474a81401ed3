// Reads one sentence by its grammar, and judges all that it says.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "claims/english/tokens.h"
#include "claims/grounding/statement.h"
#include "claims/linking/links.h"
#include "claims/linking/referents.h"

namespace warrant::claims {

struct SentenceReading {
  std::vector<Judged> parts;
  std::vector<Item> items;
  std::vector<Topic> topics;  // What later pronouns may mean.
  std::vector<Topic> group;
  std::vector<WordPtr> nouns;

  [[nodiscard]] bool has(PartStatus status) const;
  [[nodiscard]] bool holds() const;
};

// The spans of the tokens and items refer to `text`.
SentenceReading read_sentence(const Domain& domain, std::string_view text, std::span<const Token> tokens,
                              const Discourse& discourse);

struct ClauseOptions {
  bool follows_chains = false;  // "X's manager" stands for whoever that is.
  Search search = Search::kWide;
};

// One reading, of items that are already made.
SentenceReading read_clauses(const Domain& domain, std::string_view text, Clauses clauses, const Discourse& discourse,
                             ClauseOptions options = {});

}  // namespace warrant::claims
