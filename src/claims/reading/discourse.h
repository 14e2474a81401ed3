// What a text has been about so far, from which a later clause takes what it leaves out.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "claims/formula/formula.h"
#include "claims/reading/clause.h"
#include "claims/spans/clues.h"

namespace warrant::claims {

// One thing that a clause says of a row.
struct Condition {
  enum class Kind : std::uint8_t {
    kName,     // It is the row of that name.
    kValue,    // A text, a date or a code.
    kMeasure,  // An amount.
    kState,    // A status, a yes or no, or a class.
  };

  Kind kind = Kind::kValue;
  int at = -1;     // Its chief item in the clause.
  Bits items = 0;  // All that it accounts for.
  const Column* column = nullptr;
  Formula test;
  std::optional<Formula> choice;  // In place of `test` where it chooses rows, and leaves none in doubt.
  Literal literal;
  bool loose = false;  // The words may mean another column, so it cannot be called false.
  double confidence = 1;
};

// The rows or the thing that a clause is about.
struct Referent {
  const Table* table = nullptr;  // Null in a graph.
  Formula base;
  std::vector<Condition> conditions;  // They narrow `base`.
  MentionPtr name;
  std::vector<TermId> terms;   // What the name means.
  bool single = false;         // It is one row for sure.
  bool introduced = false;     // "There is a bus ...": any that fits will do.
  bool several = false;        // More than one thing was named, so "it" is none of them.
  bool has_companion = false;  // Another of its kind was named beside it, so "she" could be either.
  bool is_inferred = false;    // Nothing named it, but the clues of the conversation point to it.
};
using ReferentPtr = std::shared_ptr<const Referent>;

struct Discourse {
  std::vector<ReferentPtr> referents;  // The latest first. A null one is something that the knowledge lacks.
  std::vector<ReferentPtr> gathered;   // The rows of one table that were last named one after another.
  const Column* column = nullptr;      // What was last asked for or given.
  std::vector<WordPtr> words;          // Of the question, heading or lead-in, which may complete a column's name.
  ReferentPtr listing;                 // What a lead-in says of each item of its list.
  const Table* counted = nullptr;      // Whose rows the last clause counted.
  const Column* listed = nullptr;      // The measure that a lead-in speaks of.
  std::vector<Formula> amounts;        // Those listed since the last total.
  MentionPtr you;
  CluePtr yours;
  std::shared_ptr<const std::vector<Item>> question;  // One that a name can answer, until the reply has said more.
  std::vector<std::shared_ptr<const std::vector<CluePtr>>> clues;  // Of each of the last clauses, the latest last.
  bool has_lost_its_lead_in = false;  // What the list in hand is about was not all understood.
  bool lists_something_else = false;  // Its lead-in sets it apart from what the data has: "the new booking".
  bool is_lost = false;               // The last clause was not understood, so what follows may lean on it.
  bool has_two_of_a_kind = false;     // The last sentence named two rows of one table.
  bool asks_something_else = false;   // The question was for an amount that the knowledge does not have.

  void remember(ReferentPtr referent);
  void remember_clues(const Catalog& catalog, std::span<const Item> items);
  // One for each mention, since finding its rows is costly.
  [[nodiscard]] CluePtr clue_for(const Catalog& catalog, const Item& item) const;

  std::shared_ptr<std::unordered_map<const Mention*, CluePtr>> known_clues =
      std::make_shared<std::unordered_map<const Mention*, CluePtr>>();
};

}  // namespace warrant::claims
