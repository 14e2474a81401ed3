// Finds what a clause says of a row without giving a value. Only the predicates*.cpp files include this.
#pragma once

#include <optional>
#include <span>

#include "claims/reading/cues.h"
#include "claims/reading/draft.h"

namespace warrant::claims::predicates {

class PredicateFinder {
 public:
  explicit PredicateFinder(Draft& draft) : draft_(draft), clause_(*draft.clause) {}

  void run();

 private:
  struct Found {
    Condition condition;
    float cost = 0;
  };

  // predicates.cpp
  void offer(Condition condition, float price);
  void accept();
  [[nodiscard]] bool is_said_of_the_row(Bits words) const;
  bool take_denial(Bits& words) const;
  void try_graph();
  void doubt_circumstances();
  [[nodiscard]] bool is_the_only_date(const Column& date, const Condition& state) const;
  void add_sex();

  // predicates_states.cpp
  [[nodiscard]] Bits find_run(std::span<const WordPtr> words, Bits allowed) const;
  void try_state(const StateWords& state);
  std::optional<Formula> surely(const StateWords& state, bool reached);
  [[nodiscard]] bool stands_alone(const StateWords& state) const;
  void try_latest(const Column& column);
  void try_turn();
  void try_overdue(const Column& column);
  void try_event(const Column& column, const Cue& cue);

  // predicates_flags.cpp
  void try_nobody(const Column& column);
  void try_flag(const Column& column);
  void try_interval(const Column& column);
  void try_prefixed(const Column& column, const ColumnWords& own, Bits words);
  void try_flag(const Column& column, const Wording& wording, Cue cue, bool denied);

  Draft& draft_;
  const Clause& clause_;
  Bits settled_ = 0;
  Bits wide_ = 0;
  std::optional<Found> best_;
};

}  // namespace warrant::claims::predicates
