// How tables bear on one another: which columns refer to rows, and which tables describe the same things.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

struct Reference {
  std::uint32_t sheet = 0;
  std::vector<std::uint32_t> rows;  // For each value of the column, the one row that it names, or kAbsent.
};

class RowFinder {
 public:
  explicit RowFinder(std::span<const Sheet> sheets);

  // Only on good evidence: CA is a country in one table and a state in the next.
  std::optional<Reference> reference(std::uint32_t sheet, std::uint32_t column);
  // For each row of `sheet`, the row of `other` that is the same thing, or kAbsent. Empty for unrelated tables.
  std::vector<std::uint32_t> same_rows(std::uint32_t sheet, std::uint32_t other);

 private:
  using Key = std::vector<std::uint32_t>;

  struct KeyIndex {
    TextPool names;
    std::vector<std::uint32_t> rows;  // kAbsent for a name that several rows have.
    bool is_unique = true;
  };

  struct Matches {
    std::size_t values = 0;
    std::size_t telling = 0;  // Those that are too long to match by chance.
    bool has_own_row = false;
  };

  enum class Evidence : std::uint8_t { kNone, kValues, kRole, kHeader, kDeclared };

  const KeyIndex& index(std::uint32_t sheet, const Key& key);
  Evidence evidence(std::uint32_t sheet, std::uint32_t column, std::uint32_t target, const Key& key,
                    std::size_t& matched);
  Matches matches(std::uint32_t sheet, std::uint32_t column, std::uint32_t target, const Key& key, bool needs_most);
  std::vector<std::uint32_t> rows_by(std::uint32_t sheet, const Key& key, std::uint32_t other, const Key& other_key);

  std::span<const Sheet> sheets_;
  std::map<std::pair<std::uint32_t, Key>, KeyIndex> indexes_;
};

}  // namespace warrant::knowledge
