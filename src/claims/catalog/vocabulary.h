// The words of one catalog: how its columns are worded and its rows are called. Each is worked out on first use.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "claims/catalog/catalog.h"
#include "claims/catalog/life_cycles.h"
#include "claims/catalog/wordings.h"

namespace warrant::claims {

struct StateWords {
  const Column* column = nullptr;
  State state;
  std::vector<WordPtr> words;
};

struct TableWords {
  std::vector<std::vector<WordPtr>> nouns;  // What a row is.
  std::vector<WordPtr> wider;               // What it may also be called: "person", "item".
  std::vector<WordPtr> made;                // Verbs that are true of every row.
  std::vector<WordPtr> done;                // Verbs that are true of a row that was carried out.
  std::vector<WordPtr> title;
  std::vector<StateWords> states;
  std::deque<Column> measures;           // Those that can be computed from its columns.
  std::deque<Column> borrowed;           // The measures of the rows to which its own refer.
  std::vector<std::string_view> senses;  // Of WordNet, which many of its rows are a kind of: wine, for a Malbec.
  bool has_customers = false;            // A column says whose each row is.
  bool of_people = false;
  bool of_facts = false;  // Its rows have no names: they are figures by period and category.
};

// Safe to share among threads.
class Vocabulary {
 public:
  explicit Vocabulary(std::shared_ptr<const Catalog> catalog) : catalog_(std::move(catalog)) {}

  [[nodiscard]] const Catalog& catalog() const { return *catalog_; }
  [[nodiscard]] const knowledge::Knowledge& knowledge() const { return catalog_->knowledge(); }
  [[nodiscard]] const ColumnWords& of(const Column& column) const;
  [[nodiscard]] const TableWords& of(const Table& table) const;
  // Whether some header or table has the word.
  [[nodiscard]] bool has_word(const Word& word) const;
  // Whether the documents use the noun often enough for it to be what the business deals in.
  [[nodiscard]] bool is_a_trade_word(const Word& noun) const;

 private:
  std::shared_ptr<const Catalog> catalog_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<const Column*, ColumnWords> columns_;
  mutable std::unordered_map<const Table*, TableWords> tables_;
  mutable std::once_flag prose_once_;
  mutable std::unordered_map<std::string, int> prose_;
  mutable std::once_flag words_once_;
  mutable std::vector<std::string> words_;  // Sorted.
};

}  // namespace warrant::claims
