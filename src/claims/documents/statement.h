// What one clause says: its content, each word in its place, with negation, obligation and conditions.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "claims/documents/clauses.h"
#include "claims/documents/term.h"
#include "claims/documents/verbs.h"

namespace warrant::claims::prose {

// What a verb that says little does say.
enum class Family : std::uint8_t { kNone, kGain, kInclude, kPrice };

struct Statement {
  Terms terms;  // Without the grammar that the members below and their own have taken up.
  Stance stance = Stance::kPlain;
  Tense tense = Tense::kPresent;
  Family family = Family::kNone;
  bool negated = false;
  bool has_subject = false;
  bool has_verb = false;
  bool has_loose_only = false;  // It stands at the verb, and may be about anything after it.
  bool is_offer = false;        // It has "can", and not "may".
  bool is_request = false;      // It has "please".
  bool has_pronoun = false;     // In the main clause, for a thing that a condition names.
  Terms asked;                  // Of a claim: the question that it answers, and the subject that it goes on about.
  Clause clause;                // As it was read, with pronouns replaced.

  [[nodiscard]] const Term* main_verb() const;  // Null where it says little.
  [[nodiscard]] bool has_money() const;
};

Statement statement_of(Clause clause);
// "Fuel is included", with no word of what it is included in, or with the price as that.
bool is_included(const Statement& statement);
// Whether a figure says to which cases the statement applies, rather than what holds of them.
bool limits_the_case(const Term& figure, const Statement& statement);
// Whether it has a word that points back.
bool leans(const Statement& statement);
// Words that are no clause, such as a heading, with their phrases, lists and conditions marked.
Terms phrases_of(TermSpan terms);

// "may, not: items/patient return/verb within [30 days]/adjunct", for tests and debugging.
std::string to_string(const Statement& statement);

}  // namespace warrant::claims::prose
