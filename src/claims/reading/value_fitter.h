// Tries each column for one value. Only the fitting*.cpp files include this.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "claims/reading/fitting.h"

namespace warrant::claims::fitting {

inline bool any_unit(const StatedValue& value, const auto& test) { return std::ranges::any_of(value.units, test); }

class ValueFitter {
 public:
  ValueFitter(const Draft& draft, int at, Bits values)
      : draft_(draft),
        clause_(*draft.clause),
        at_(at),
        mention_(*clause_.item(at).mention),
        others_(values & ~bit(at)) {
    find_reach();
  }

  std::vector<Fit> run() &&;

 private:
  [[nodiscard]] const Position& position() const { return clause_.position(at_); }
  [[nodiscard]] bool is_figure(int at) const { return clause_.item(at).mention->value.has_value(); }

  // fitting.cpp
  void find_reach();
  [[nodiscard]] bool is_held_by(const Column& column) const;
  void try_table(const Table& table);
  [[nodiscard]] bool allows_second_name() const;
  void try_predicates();
  void try_column(const Column& column, const Column* via);
  void join_open_predicates();

  // fitting_words.cpp
  bool turns_it(const Wording& wording, const Cue& cue);
  [[nodiscard]] bool takes_anothers_words(const Column& column, const Wording& wording, const Cue& cue) const;
  [[nodiscard]] bool sets_a_limit(const Word& word) const;
  [[nodiscard]] bool are_of_a_kind(const Column& one, const Column& other) const;
  [[nodiscard]] bool may_be_its_value(const Column& column, const Wording& wording, const Cue& cue, bool held) const;
  [[nodiscard]] bool makes_sense(const Column& column, const Cue& cue) const;

  // fitting_alone.cpp
  void try_description(const Column& column, const Column* via, bool held);
  [[nodiscard]] static bool is_the_lesser_amount(const Column& column);
  [[nodiscard]] bool may_stand_bare(const Column& column, bool held) const;
  [[nodiscard]] bool has_its_dimension(const Column& column) const;
  [[nodiscard]] std::optional<Fit> by_itself(const Column& column, const ColumnWords& words, bool held) const;
  [[nodiscard]] bool is_where_they_work(const Column& column) const;
  [[nodiscard]] bool is_misplaced(const Column& column, const ColumnWords& words) const;
  [[nodiscard]] bool is_no_kind(const Column& column) const;

  const Draft& draft_;
  const Clause& clause_;
  int at_;
  const Mention& mention_;
  Bits others_;
  Bits reach_ = 0;
  Bits anywhere_ = 0;
  Bits turned_ = 0;
  std::vector<Fit> fits_;
};

}  // namespace warrant::claims::fitting
