// A sentence as names, values, words and marks. Where the words can be cut in two ways, both are kept.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "claims/catalog/vocabulary.h"
#include "claims/english/tokens.h"
#include "claims/formula/stated_value.h"
#include "claims/spans/name_finder.h"

namespace warrant::claims {

// A value as it stands in a column.
struct Holding {
  const Column* column = nullptr;
  TermId term = kAny;
};

// A row of a table, or with no table a thing of a graph.
struct NamedRow {
  const Table* table = nullptr;
  TermId term = kAny;
};

// Words that stand for a thing or a value. "2014" can be both, and an unknown name is neither.
struct Mention {
  std::string text;
  std::vector<Candidate> candidates;
  std::vector<NamedRow> rows;
  std::vector<Holding> holdings;
  std::optional<StatedValue> value;
  std::vector<StatedValue> months;  // Of a quarter or a run of months, any one of which will do.
  bool is_relative = false;         // "Next Friday" is not the same day for everyone.
  bool is_description = false;      // It has only some words of a cell: "the water pump job".
  bool is_reason = false;           // It has the words of some notes: "because of a gale warning".
  bool is_in_words = false;         // "Doubled" cannot be mended by putting a figure in its place.
  bool is_ordinal = false;
  bool is_plural = false;

  [[nodiscard]] bool is_number() const { return value && !value->is_date; }
  [[nodiscard]] bool is_unknown() const { return !value && candidates.empty(); }
};
using MentionPtr = std::shared_ptr<const Mention>;

struct Referent;

struct Item {
  TextSpan span;
  WordPtr word;
  MentionPtr mention;
  char mark = 0;                // One of , ; : ( ) ? and ' for a possessive; '*' for a symbol that means nothing to us.
  std::vector<Item> otherwise;  // The same words as something else.
  std::shared_ptr<const Referent> referent;  // What a pronoun, or a subject that is left out, stands for.
  MentionPtr instead_of;                     // The value that this word could have been read as.
  bool is_carried = false;                   // It was said earlier, and is repeated to make a clause whole.
  bool is_joined = false;                    // A hyphen ties it to the name before it: "Leeds-based".
  bool is_optional = false;                  // The "you" that a clause may have no use for.

  [[nodiscard]] Role role() const { return word ? word->role : Role::kContent; }
  [[nodiscard]] bool is_content_word() const { return word && word->is_content(); }
  [[nodiscard]] bool has(Tag tag) const { return word && word->has(tag); }
  [[nodiscard]] bool is_percentage() const {
    return mention && mention->is_number() && !mention->value->units.empty() &&
           mention->value->units.front()->dimension == "ratio";
  }
  [[nodiscard]] bool word_is(Preposition sense) const { return word && word->preposition == sense; }
};

std::vector<Item> items_of(std::span<const Token> tokens, const Vocabulary& vocabulary, const knowledge::Date& now);

// The whole text as one name or value, which may be unknown.
MentionPtr mention_of(std::string_view text, const Vocabulary& vocabulary);

}  // namespace warrant::claims
