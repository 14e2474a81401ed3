// A reading in the making: which rows a clause is about, and what its words have been bound to so far.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "claims/reading/reading.h"

namespace warrant::claims {

struct Anchor {
  Referent referent;
  int at = -1;     // The item that names it or stands for it, if one does.
  Bits items = 0;  // All that went into finding it.
  float cost = 0;
  bool inherited = false;    // It comes from earlier text.
  bool is_gathered = false;  // "They" are the things that were named last, which may not be all of them.
};

struct Draft {
  const Scene* scene = nullptr;
  const Clause* clause = nullptr;
  const Anchor* anchor = nullptr;
  Bits used = 0;
  Bits other_side = 0;  // Of a comparison or an exception, where a column or a name may come a second time.
  float cost = 0;
  double confidence = 1;
  std::vector<Condition> conditions;
  std::vector<const Column*> columns;  // Those that were spoken of without a value.
  std::vector<std::string> notes;
  std::string doubt;
  bool is_unsure = false;
  bool may_be_no_cell = false;  // Its value may be a part of the cell, or worked out from it.
  std::vector<const Column*> named;
  std::vector<std::pair<Formula, Formula>> widenings;  // A test for rows, and the same with those that may count too.
  std::optional<Op> aggregate;                         // The sum or mean that its words ask for.
  bool is_over_all = false;        // It speaks of all the rows that fit at once: "across the five weeks".
  bool has_named_measure = false;  // One of `columns` is an amount that the words call by name.
  bool is_wide = false;            // It has a state that is said of several others.

  [[nodiscard]] const Table* table() const { return anchor->referent.table; }
  [[nodiscard]] const Vocabulary& vocabulary() const { return scene->vocabulary; }
  [[nodiscard]] const Item& item(int at) const { return clause->item(at); }
  // It is a whole clause that leans on no other for its row, its verb or its measure.
  [[nodiscard]] bool stands_alone() const;
  [[nodiscard]] Bits unused(Bits set) const { return set & ~used; }
  [[nodiscard]] Bits unused(Tag tag) const { return unused(clause->with(tag)); }
  [[nodiscard]] Bits unused(Role role) const { return unused(clause->with(role)); }
  [[nodiscard]] Bits unused_words() const {
    return unused(clause->where([](const Item& each) { return each.is_content_word() && !each.mention; }));
  }
};

// anchors.cpp: the rows that a clause may be about.
std::vector<Anchor> anchors_of(const Scene& scene, const Clause& clause);
// focus.cpp: adds the rows that earlier text points to, for each table that is among the anchors.
void add_focus(const Scene& scene, const Clause& clause, int pronoun, std::vector<Anchor>& anchors);
// The items among `allowed` that say what a row of the table is, or 0.
Bits row_noun(const Vocabulary& vocabulary, const Table& table, const Clause& clause, Bits allowed, bool or_wider);
// Whether the noun at `at`, which no header has, may be the word for all of the table's rows: "wine" for its products.
enum class NounFit : std::uint8_t { kNone, kPossible, kLikely };
NounFit is_a_class_noun(const Draft& draft, int at);
// Takes the noun that ends the phrase at `at`, if it may be that word.
bool take_class_noun(Draft& draft, int at);
ReferentPtr referent_named(const Vocabulary& vocabulary, const MentionPtr& name, const Table* table);

// Whether the name or number only repeats the table's title: "the 2005 season".
bool is_in_the_title(const Draft& draft, int at);

// binding.cpp: the best ways to give each name and value that is not yet used a column.
std::vector<Draft> bind_values(const Draft& draft);

// A column, or the number of rows, as the words of a clause call it.
struct Measure {
  const Column* column = nullptr;  // Null for the number of rows.
  Bits items = 0;
  float cost = 0;
  int direction = 0;  // 1 if the adjective points to higher values, and -1 if to lower ones.
};
// The best for the words among `allowed`, with those that tie. `adjective` is the place of "cheaper" or "most", or -1.
std::vector<Measure> find_measures(const Draft& draft, Bits allowed, int adjective, bool any_kind = false);
void take(Draft& draft, const Measure& measure);

// predicates.cpp: conditions that have no value: "is delayed", "has parking", "is a city", "exceeded his quota".
void bind_predicates(Draft& draft);
// Whether some row of the table has this word as its status.
bool is_a_status(const Draft& draft, const Word& word);

// notes.cpp: takes the items as a quotation of one of the row's cells, if some cell has them all.
bool bind_note(Draft& draft, Bits unread);

// lives.cpp: what the verb and its tense take for granted about the row's life.
std::vector<Condition> life_conditions(const Draft& draft);
std::optional<Formula> is_alive(const Draft& draft);

// leftovers.cpp: accounts for the words that add nothing, and names the rest.
Reading finish(Draft draft, std::vector<Claim> claims);

// sets.cpp
Formula all_of(std::vector<Formula> tests);
Formula flag_test(const Column& column, bool yes);
// The test, or else an empty cell, which gives no reason to doubt.
Formula unless_empty(const Column* column, Formula test);
Formula test_of(const Condition& condition);
Formula joint_test(std::span<const Condition> conditions);
// The tests of these conditions, with each negated verb's denied together.
std::vector<Condition> with_negations(Draft& draft, std::vector<Condition> conditions);
Formula set_of(const Formula& base, std::span<const Condition> conditions);
// Without the rows that have no value in the column, where that means that there is none.
Formula those_with(const Column* column, Formula set);
bool are_alike(const Formula& one, const Formula& other);
Formula widened(Formula claim, const Draft& draft);
// The conditions that earlier text gave the anchor, up to the first that this clause says anew.
std::vector<Condition> inherited_conditions(const Draft& draft);
std::vector<Condition> conditions_among(const Draft& draft, Bits set);
bool is_additive(const Column& column, const Draft& draft);
// The sum, mean, median, least or greatest that unused words ask for.
std::optional<Op> take_aggregate(Draft& draft);
// The measure over a set: its one cell, or `aggregate` of its cells.
Formula value_over(const Column* column, const Formula& set, std::optional<Op> aggregate);
Formula value_of_row(const Column& column);
Literal literal_at(const Draft& draft, int at);
Claim claim_of(const Draft& draft, Formula formula);

// Each construction adds the readings that it has for a clause and an anchor.
void read_statement(const Draft& draft, std::vector<Reading>& readings);
void read_count(const Draft& draft, std::vector<Reading>& readings);
void read_quantified(const Draft& draft, std::vector<Reading>& readings);
void read_superlative(const Draft& draft, std::vector<Reading>& readings);
void read_comparison(const Draft& draft, std::vector<Reading>& readings);
void read_change(const Draft& draft, std::vector<Reading>& readings);
void read_rate(const Draft& draft, std::vector<Reading>& readings);
void read_duration(const Draft& draft, std::vector<Reading>& readings);
void read_share(const Draft& draft, std::vector<Reading>& readings);

}  // namespace warrant::claims
