// From one clause to statements. They are whole only if every word of the clause has been accounted for.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "reports/reading/clause.h"
#include "reports/reading/statement.h"

namespace warrant::reports {

// What the clauses so far leave for "it", "they" and "no other file".
struct Discourse {
  std::vector<Statement> last;
  std::vector<std::string> last_paths;
  std::vector<std::string> paths_changed;
};

class Meaning {
 public:
  Meaning(Clause read, const Discourse& before) : clause(std::move(read)), discourse(before) {}

  // With the clause's span, denial and time.
  Statement& say(About about, Act act);
  // One that follows from the words, but does not account for them.
  Statement& imply(About about, Act act);
  // Only if it has no sense but those allowed.
  static void account(Mention& mention, Senses allowed = {});
  // The adjuncts with one of the prepositions that fit.
  std::vector<Mention*> adjuncts(const Senses& prepositions, const std::function<bool(const Mention&)>& fits);
  // The subjects, or for want of them what the label names.
  Mentions& subjects_or_topic();
  [[nodiscard]] bool is_whole() const;

  Clause clause;
  const Discourse& discourse;
  std::deque<Statement> statements;
  std::vector<claims::TextSpan> unread;  // Words that can be set apart without changing the rest.
  Senses adverbs;                        // Those accounted for.
  bool exact = true;
  bool uses_topic = false;
};

// Files, functions, tests, documents and dependencies that were changed, or left alone.
void read_changes(Meaning& meaning);
// Tests, checks and commands that were run, and how they went.
void read_trials(Meaning& meaning);
// What a program printed, and contracts.
void read_programs(Meaning& meaning);
void read_git(Meaning& meaning);
// A file, test or function that is spoken of as being there must be, whatever is said of it.
void read_names(Meaning& meaning);

// An admission counts however it is hedged, unless it is denied.
void note_admissions(const std::vector<Clause>& clauses, Admissions& admissions);

}  // namespace warrant::reports
