// What the knowledge is about, without what it says: tables, columns and what each means.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "claims/english/concepts.h"
#include "claims/phrasings.h"
#include "knowledge/knowledge.h"

namespace warrant::claims {

using knowledge::kAny;
using knowledge::TermId;

enum class ColumnKind : std::uint8_t { kText, kNumber, kDate, kTime, kFlag };

enum class ColumnRole : std::uint8_t {
  kKey,
  kName,
  kMeasure,
  kCategory,
  kFlag,
  kStatus,
  kPeriod,  // The year, quarter or month that a row's measures are for.
  kStart,
  kEnd,
  kDate,
  kText,
};

// What an empty cell of a column stands for.
enum class Gaps : std::uint8_t {
  kUnknown,
  kLikelyNone,  // Many are empty, so it is something that a row may lack: a battery, a dietary need.
  kNone,        // There is nobody, or the row's status leaves no room for a value.
};

struct Table;
struct Formula;

// One way to take a header apart: "avg_ship_fee" is the entry "shipping fee" with the word "average".
struct HeaderSense {
  std::string written;    // Its words as they stand, without the unit.
  std::string words;      // With abbreviations spelled out.
  std::string modifiers;  // Those that the entries do not account for.
  std::vector<const Concept*> entries;
  std::vector<std::string> spellings;  // What else its terse words may stand for.
};

// A column of one table, or a predicate of a graph.
struct Column {
  std::string name;              // As formulas spell it: the header as written, or the predicate's label.
  const Table* table = nullptr;  // Null in a graph.
  const knowledge::Relation* relation = nullptr;
  const knowledge::Column* source = nullptr;  // Null in a graph.
  ColumnKind kind = ColumnKind::kText;
  ColumnRole role = ColumnRole::kCategory;

  std::string unit;            // Of numbers that carry none themselves. Empty where nobody stated one.
  std::string_view dimension;  // What its name says that it measures: "money", "mass". Money needs no stated unit.
  std::string_view period;     // "week", "month" or "year", where each value is one.
  int exponent = 0;            // The operator's scale: -2 where the numbers are cents.
  bool holds_codes = false;    // Its texts are a few capitals each: "DTW".
  bool has_times = false;      // Its dates have times of day.
  Gaps gaps = Gaps::kUnknown;
  bool is_private = false;  // It supports no claim and appears in no answer.

  const Table* refers_to = nullptr;  // The table whose rows its cells name.
  TermId link = kAny;                // The relation that leads to those rows.

  Traits traits;                            // What the lexicon knows of columns so named.
  std::vector<HeaderSense> senses;          // One for each of its labels.
  std::shared_ptr<const Formula> computed;  // A measure such as a margin, which has no relation and no cells.
  const Phrasings::ColumnNote* note = nullptr;

  [[nodiscard]] bool is_dated() const { return kind == ColumnKind::kDate || kind == ColumnKind::kTime; }
  // A filled cell is the whole truth, so another value is a contradiction.
  [[nodiscard]] bool is_closed() const { return relation->from_table || relation->functional; }
};

struct Table {
  std::string name;  // As formulas spell it. No two tables share one.
  const knowledge::Table* source = nullptr;
  std::vector<Column> columns;

  [[nodiscard]] std::span<const TermId> rows() const { return source->rows; }
  [[nodiscard]] const Column* column_with(ColumnRole role) const;
  // The date for which a row is, rather than that on which it was made: its chief, only or starting one. May be null.
  [[nodiscard]] const Column* own_date() const;
  [[nodiscard]] const Column* column_named(std::string_view wanted) const;
};

// Immutable, and safe to share among threads.
class Catalog {
 public:
  Catalog(knowledge::KnowledgePtr knowledge, Phrasings phrasings);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;
  ~Catalog();

  [[nodiscard]] const knowledge::Knowledge& knowledge() const { return *knowledge_; }
  [[nodiscard]] const knowledge::KnowledgePtr& shared_knowledge() const { return knowledge_; }
  [[nodiscard]] const Phrasings& phrasings() const { return phrasings_; }

  [[nodiscard]] const std::deque<Table>& tables() const { return tables_; }
  [[nodiscard]] const Table* table_named(std::string_view name) const;
  [[nodiscard]] std::vector<const Table*> tables_of(TermId row) const;
  // The relations that are no table's: those of graphs, rules and remote sources.
  [[nodiscard]] const std::deque<Column>& predicates() const { return predicates_; }
  [[nodiscard]] const Column* predicate(TermId relation) const;

  // The one currency that the knowledge uses, or null if it has none or several.
  [[nodiscard]] const knowledge::Unit* currency() const { return currency_; }
  // Some of the texts that a column holds, each once.
  [[nodiscard]] std::vector<std::string> sample_of(const Column& column, std::size_t rows) const;

 private:
  void add_table(const knowledge::Table& source);

  knowledge::KnowledgePtr knowledge_;
  Phrasings phrasings_;
  std::deque<Table> tables_;
  std::deque<Column> predicates_;
  std::unordered_map<TermId, const Column*> predicate_index_;
  const knowledge::Unit* currency_ = nullptr;
};

}  // namespace warrant::claims
