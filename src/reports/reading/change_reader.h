// What a clause says was changed, or left alone.
#pragma once

#include <vector>

#include "reports/reading/meaning.h"

namespace warrant::reports {

bool is_a_file(const Mention& mention);
bool is_manifest(const Mention& mention);
bool is_prose(const Mention& mention);
bool is_list_of_dependencies(const Mention& mention);
Act act_of(Deed deed);

class ChangeReader {
 public:
  explicit ChangeReader(Meaning& meaning) : meaning_(meaning), clause_(meaning.clause) {}

  void run();
  void names();

 private:
  // changes.cpp
  void turn_noun_into_verb();
  [[nodiscard]] bool is_asserted();
  void read_theme(Mention& theme);
  Statement& deny(About about, Act act);
  [[nodiscard]] bool is_flat_denial() const;
  void read_file(Mention& theme, bool is_pronoun);
  void read_move(Statement& statement);
  void read_some_files(Mention& theme);

  // changes_code.cpp
  void read_symbol(Mention& theme);
  void read_tests(Mention& theme);
  void read_new_tests(Mention& theme, bool is_object);
  [[nodiscard]] bool mentions_test_file() const;
  [[nodiscard]] bool is_dependency(const Mention& theme);
  void read_dependency(const Mention& theme);

  // changes_places.cpp
  [[nodiscard]] bool is_governed(const Mention& place) const;
  [[nodiscard]] bool names_use() const;
  [[nodiscard]] bool mends_symptom() const;
  void read_places();
  void read_detail(const Adjunct& adjunct);
  void set_rest_apart();

  // changes_implied.cpp
  void read_novelties();
  void read_behaviour();
  void read_state_of_file(const Mention& file, bool is_news);
  void read_state_of_symbol(const Mention& symbol, bool is_news);
  [[nodiscard]] bool is_gaining() const;
  void read_gains();
  void read_means();
  void read_remains();
  void read_names();
  void read_listed_file();

  Meaning& meaning_;
  Clause& clause_;
  Deed deed_ = Deed::kNone;
  Statement* listed_ = nullptr;  // That of the files named so far.
};

}  // namespace warrant::reports
