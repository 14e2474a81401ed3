// Who did what to which things: one verb, or none, with the mentions around it.
#pragma once

#include <span>
#include <vector>

#include "reports/reading/phrases.h"

namespace warrant::reports {

struct Adjunct {
  Senses preposition;
  Mention mention;
  std::size_t begin = 0;
};

struct Clause {
  claims::TextSpan span;
  Senses link;    // What joins it to the words before. A preposition, in "without touching it".
  Senses senses;  // Of its auxiliaries, adverbs and signs.
  Verb verb;
  Mentions subjects;
  Mentions objects;
  std::vector<Adjunct> adjuncts;
  Mentions topic;  // What its label names: the `pytest` of "`pytest`: 3 passed".
  std::vector<Clause> asides;

  bool by_agent = false;
  bool past = false;
  bool negated = false;
  bool hedged = false;
  bool conditional = false;  // That bears on an outcome, but not on an edit.
  bool earlier = false;
  bool is_label = false;   // It only names what the next one is about.
  bool is_listed = false;  // It stands in a list of changes.
  bool is_check = false;   // Or of what was run.
  bool is_aside = false;
  bool has_lead = false;
  bool follows_change = false;  // It is an aside to a deed of the agent's, or goes on from what is so "now".
  bool is_implied = false;      // Its verb is that of a heading or a label.
  bool is_retracted = false;    // What follows it says "no" or "not yet".

  [[nodiscard]] bool has(Sense sense) const { return senses.has(sense); }
  [[nodiscard]] bool has_verb() const { return verb.deed != Deed::kNone; }
  [[nodiscard]] bool is_spoken() const { return !subjects.empty() && subjects[0].kind == Kind::kSpeaker; }
  [[nodiscard]] bool is_figure() const { return !subjects.empty() && subjects[0].count; }
  [[nodiscard]] bool is_coordinated() const {
    return !link.empty() && link.within({Sense::kComma, Sense::kAnd, Sense::kOr});
  }
  [[nodiscard]] bool is_subordinate() const {
    return link.has_any({Sense::kRelative, Sense::kPreposition, Sense::kReason, Sense::kCondition});
  }
  [[nodiscard]] bool follows_label() const {
    return link.has_any({Sense::kColon, Sense::kDash, Sense::kArrow, Sense::kCell, Sense::kOpen});
  }
  // What the verb is done to, or said of.
  [[nodiscard]] const Mentions& themes() const { return by_agent || subjects.empty() ? objects : subjects; }
  [[nodiscard]] Mentions& themes() { return by_agent || subjects.empty() ? objects : subjects; }
  [[nodiscard]] const Mention* last_mention() const;
  // All but the topic.
  [[nodiscard]] std::vector<const Mention*> mentions() const;
};

// What a heading, or a line that leads in, says of the lines below it.
struct Setting {
  bool planned = false;   // Next steps, advice, an example. An item with a tick is asserted all the same.
  bool reported = false;  // Somebody else's work or words.
  bool earlier = false;
  bool lists_changes = false;
  bool lists_checks = false;
  bool sums_up = false;      // "Add a guard" says what was done, as in a commit's message.
  std::vector<Clause> lead;  // Its last clause, if it has one.
};

// Cuts at each link and at each further verb.
std::vector<Clause> pieces_of(std::span<const Phrase> phrases);
// Joins lists, and gives each piece what it takes from those around it: a subject, a verb, a denial, a hedge, a time.
std::vector<Clause> clauses_of(std::vector<Clause> pieces, const Setting& setting);

}  // namespace warrant::reports
