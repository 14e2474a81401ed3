// Reads the plain clause. Only the statements*.cpp files include this.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "claims/reading/draft.h"

namespace warrant::claims::statements {

using Kind = Condition::Kind;

using Conditions = std::vector<Condition>;

inline void append(Conditions& list, const Conditions& more) { list.insert(list.end(), more.begin(), more.end()); }

class StatementReader {
 public:
  explicit StatementReader(Draft draft)
      : draft_(std::move(draft)), clause_(*draft_.clause), anchor_(*draft_.anchor), referent_(anchor_.referent) {}

  Reading run() &&;

 private:
  [[nodiscard]] bool is_fragment() const { return clause_.verb() == nullptr || clause_.presents || is_label(); }

  // statements.cpp
  [[nodiscard]] bool is_label() const;
  [[nodiscard]] Bits subject_noun() const;
  [[nodiscard]] bool is_plural() const;
  [[nodiscard]] bool may_mean_other_rows() const;
  void take_no_longer();
  [[nodiscard]] std::vector<std::string> rival_names() const;
  void say_of_one();
  void say_it_exists();
  void add_listing();
  void doubt_the_question();
  [[nodiscard]] ReferentPtr subject() const;

  // statements_sets.cpp
  void say_of_some();
  [[nodiscard]] bool is_the_subject(const Condition& amount) const;
  [[nodiscard]] bool says_only_its_subject() const;
  [[nodiscard]] bool is_indefinite() const;
  [[nodiscard]] bool is_somebody_elses() const;
  void say_some_do();
  bool say_of_sums(Conditions describing, const Conditions& measures, const Conditions& others);
  Formula mean_by_period(const Column* column, const Formula& set, Formula plain);

  Draft draft_;
  const Clause& clause_;
  const Anchor& anchor_;
  const Referent& referent_;
  Conditions said_;
  Conditions guards_;
  std::vector<Claim> claims_;
  bool is_sum_ = false;
  bool leads_in_ = false;
  bool introduces_ = false;
};

}  // namespace warrant::claims::statements
