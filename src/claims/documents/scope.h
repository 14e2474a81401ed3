// Conditions that stand outside a sentence: in its headings, its lead-in, or a sentence that limits it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "claims/documents/statement.h"

namespace warrant::claims::prose {

struct Condition {
  // Where a claim may state it, apart from the statement itself: in a heading or question before it, in the sentences
  // after it, or in the statement before it.
  enum class Kind : std::uint8_t { kHeading, kLimit, kSequel };

  Kind kind = Kind::kHeading;
  std::string place;  // For a message: "under the heading "Members"".
  Terms words;        // What a claim has to say. Of a list, one member is enough.

  bool is_faint = false;  // A section's heading, with no word that plainly sets cases apart.

  [[nodiscard]] bool is_met(TermSpan claimed) const;
};

enum class Over : std::uint8_t { kTitle, kHeading, kSubheading, kLeadIn };

struct HeadingWords {
  Terms required;
  Terms topics;
  Terms siblings;             // Topics of a list, of which the statement may be about another.
  bool has_doubtful = false;  // A word that may be a condition was taken for a topic.
};

// How the words that stand over a statement bear on it.
HeadingWords read_heading(TermSpan heading, Over kind, const Statement& statement);

// kClause is in the same sentence, kNext follows it in its paragraph, and kParagraph comes later in that.
enum class Reach : std::uint8_t { kClause, kNext, kParagraph, kNextParagraph, kSection };

// What `other` demands of `statement`, if it limits it: "This does not apply to tents."
// Within kSection it has to speak of the text itself: "These terms apply to members only."
std::optional<Terms> limit_set_by(TermSpan other, bool contrasts, Reach reach, const Statement& statement);

// What the statement before demands of one that tells its outcome: "Holds that are not collected are cancelled, and a
// fee is charged."
Terms occasion_of(const Statement& statement, const Statement& before, bool in_one_sentence);

// The question as a statement by the one who answers: "Can I cancel?" gives "you can cancel". Empty for a question
// that takes no yes or no.
Terms answered_question(TermSpan question, bool denied);

// An item of a list with the words that introduce it, as one sentence. Nothing if the item stands by itself.
std::optional<Terms> joined_with_lead_in(TermSpan lead_in, TermSpan item);
// The same under "What is not covered" or "Items we cannot take".
std::optional<Terms> joined_with_heading(TermSpan heading, TermSpan item);
// Whether the items after these words are conditions or exceptions, of which one alone says too little.
bool lists_conditions(TermSpan lead_in);

}  // namespace warrant::claims::prose
