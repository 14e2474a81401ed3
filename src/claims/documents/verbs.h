// Finds the verb of a clause, and what its auxiliaries say.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "claims/documents/term.h"

namespace warrant::claims::prose {

// kEither may be said with "can" or without, and kDeadline also with "must". kOrder is an imperative.
enum class Stance : std::uint8_t { kPlain, kMay, kMight, kMust, kShould, kOrder, kEither, kDeadline };

// kOpen is a bare past form, which in a note tells what happened and in a policy what is done: "Refund issued".
enum class Tense : std::uint8_t { kPresent, kPast, kOpen };

struct VerbGroup {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::optional<std::size_t> head;  // Nothing for "be" and "have".
  Stance stance = Stance::kPlain;
  Tense tense = Tense::kPresent;
  bool negated = false;
  bool passive = false;
  bool copula = false;
};

// The main verb, passing over relative clauses and conditions.
std::optional<VerbGroup> find_verb(TermSpan terms);

bool is_clause(TermSpan terms);

// Whether the word at `at` is the verb of a condition, an infinitive or a participle that follows its noun.
bool is_inner_verb(TermSpan terms, std::size_t at);

}  // namespace warrant::claims::prose
