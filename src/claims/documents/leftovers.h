// Which words may stand on one side of an alignment alone.
#pragma once

#include <algorithm>

#include "claims/documents/alignment.h"

namespace warrant::claims::prose {

// Words from around a source sentence that a claim may bring into it.
struct Surroundings {
  Terms conditions;      // Of its headings and of the sentences that limit it.
  Terms topics;          // The other words of its headings.
  Terms siblings;        // Those that share a heading with another: "Refunds and exchanges".
  Terms previous;        // The sentence before it, for what "the fee" is.
  Terms nearby;          // What that one and the rest of its own sentence affirm things of.
  bool is_note = false;  // A cell, in which "Refund issued" tells what happened.
};

class Leftovers {
 public:
  Leftovers(const Alignment& alignment, const Surroundings& around)
      : alignment_(alignment), claim_(alignment.claim), source_(alignment.source), around_(around) {}

  // Of the claim's words: one that says nothing new, and one that speaks of some of what the source covers.
  [[nodiscard]] bool may_add(const Term& term) const;
  [[nodiscard]] bool narrows(const Term& term) const;

  // Of the source's.
  [[nodiscard]] bool may_drop(const Term& term) const;
  [[nodiscard]] bool drops_only(const Term& term) const;
  [[nodiscard]] bool distributes(const Term& member) const;

  // Of either's, where the wording is free.
  [[nodiscard]] bool is_empty(const Term& term, const Statement& own, const Statement& other) const;

  [[nodiscard]] bool is_paired(const Term& term) const { return alignment_.twin(term) != nullptr; }
  [[nodiscard]] bool any_paired(const Statement& statement, auto wanted) const {
    return std::ranges::any_of(statement.terms, [&](const Term& term) { return is_paired(term) && wanted(term); });
  }
  [[nodiscard]] bool phrase_is_paired(const Statement& statement, int phrase) const {
    return any_paired(statement, [&](const Term& term) { return term.phrase == phrase; });
  }
  // It is a member of a list, and nothing in that member is paired.
  [[nodiscard]] bool is_lone_member(const Term& term, const Statement& own) const {
    return term.list >= 0 && !phrase_is_paired(own, term.phrase);
  }

 private:
  [[nodiscard]] bool is_idle(const Term& term, const Statement& own, const Statement& other) const;
  [[nodiscard]] bool is_said_by_price(const Term& term, const Statement& own, const Statement& other) const;
  [[nodiscard]] bool drops_member(const Term& term) const;
  [[nodiscard]] bool is_detail(const Term& term) const;
  [[nodiscard]] bool only_gives_notice(const Term& term, const Statement& own, const Statement& other) const;
  [[nodiscard]] bool is_said_by_figure(const Term& term, const Statement& own, const Statement& other) const;
  [[nodiscard]] bool is_a_mere_sequence(const Term& after, const Statement& own) const;
  [[nodiscard]] bool only_describes(const Term& term) const;
  [[nodiscard]] bool names_the_fee(const Term& term) const;

  const Alignment& alignment_;
  const Statement& claim_;
  const Statement& source_;
  const Surroundings& around_;
};

}  // namespace warrant::claims::prose
