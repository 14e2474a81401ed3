// Counts, superlatives, "all", "none" and "only": statements about the rows of a table or the members of a class.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "claims/linking/cover.h"
#include "claims/matching/measures.h"

namespace warrant::claims {

struct Quantifier {
  enum class Kind : std::uint8_t { kCount, kAll, kNone, kOnly, kExtreme };

  Kind kind = Kind::kCount;
  NodeId variable = kNothing;
  const knowledge::Table* table = nullptr;  // What the variable ranges over: a table, or else a class.
  TermId of_class = kAny;
  std::vector<Statement> conditions;  // Those that the set's own name makes: "gas giants".
  MentionPtr count;                   // kCount
  std::size_t size = 0;               // kAll: how many "the" or "both" says that there are.
  Measure measure;                    // kExtreme
  Referent holder;                    // kOnly and kExtreme: the thing that is said to be the one, if any.
  bool negated = false;
};

// Turns the phrase that names a set into a variable, whose links are then conditions on each member. The tree must
// have its names resolved.
std::optional<Quantifier> take_quantifier(const Domain& domain, Tree& tree, std::span<const Item> items);

// `links` are those of the variable. The part has no text or span.
Judged judge_quantifier(const Domain& domain, const Tree& tree, const Quantifier& quantifier,
                        std::span<const Link> links);

}  // namespace warrant::claims
