// What a clause says was run, and how that went.
#pragma once

#include <vector>

#include "reports/reading/meaning.h"

namespace warrant::reports {

About about_of(Kind kind);
bool is_command(const Mention& mention);
// "It", "3", "all of them".
bool is_anonymous(const Mention& mention);

class TrialReader {
 public:
  explicit TrialReader(Meaning& meaning) : meaning_(meaning), clause_(meaning.clause) {}

  void run();

 private:
  // trials.cpp
  void read_outcome();
  void qualify_failure(Statement& statement);
  void read_skipping();
  void read_checking();
  void read_running();
  void read_checked_files();
  void read_mending();

  // trials_subjects.cpp
  std::vector<Statement*> of(Mention& mention, Act act);
  bool describe(Mention& mention, Statement& statement);
  void describe_tests(Mention& mention, Statement& statement);
  static void take_count(const Mention& mention, Statement& statement);
  std::vector<Statement*> of_pronoun(Mention& mention, Act act);
  std::vector<Statement*> of_last(const Mention& mention, Act act);
  void add_scope(Statement& statement);
  static bool is_whole_place(const Mention& place);
  std::vector<Statement*> of_all(Mentions& mentions, Act act);
  void take_files(Statement& statement);

  // trials_results.cpp
  void read_results();
  void read_tick();
  bool read_result(Mention& result, Mentions& owners);
  bool read_errors(Mention& errors, Mentions& owners, bool is_none);
  void read_instruments();
  void read_figures();

  Meaning& meaning_;
  Clause& clause_;
  bool is_in_topic_ = false;
};

}  // namespace warrant::reports
