// One cell as a value, and against the words of a claim.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claims/evaluation/datum.h"
#include "claims/formula/formula.h"

namespace warrant::claims::evaluation {

// The values that one text holds: "English; German", "505, 575". None if it is one value.
std::vector<std::string_view> items_of(std::string_view text, const Column* column);

// The parts of a text that may or may not be a list: "Portland, OR", "Sales/Support". None if it has no such marks.
std::vector<std::string_view> pieces_of(std::string_view text);

class CellReader {
 public:
  CellReader(const knowledge::Knowledge& knowledge, const knowledge::Unit* currency)
      : knowledge_(knowledge), currency_(currency) {}

  // `column` is null for a thing itself.
  [[nodiscard]] Datum read(const Column* column, TermId row, TermId term) const;
  // The number or date that a text spells. Any other value stays as it is.
  [[nodiscard]] Datum spelled(Datum value) const;
  [[nodiscard]] std::optional<bool> says_yes(const Datum& value) const;

  // One value against a literal, whose number or date is taken as `stated`. False says only that this value is another.
  [[nodiscard]] Match match(const Datum& value, const Literal& literal, const StatedValue* stated) const;
  [[nodiscard]] Match are_same(const Datum& left, const Datum& right) const;

  // For people: "310 USD", "Northpeak".
  [[nodiscard]] std::string display(const Datum& value) const;

 private:
  [[nodiscard]] Units units_in(const Column* column, std::string_view written) const;
  [[nodiscard]] Datum from_text(const Datum& cell, const StatedValue& spelled) const;
  [[nodiscard]] Match match_spelled(const Datum& cell, std::string_view text, const StatedValue& stated) const;
  [[nodiscard]] Match match_text(const Datum& cell, const Literal& literal, const StatedValue* stated) const;
  [[nodiscard]] TermId linked_row(const Datum& cell) const;
  [[nodiscard]] bool is_named(const Datum& cell, const Literal& literal) const;

  const knowledge::Knowledge& knowledge_;
  const knowledge::Unit* currency_;
};

}  // namespace warrant::claims::evaluation
