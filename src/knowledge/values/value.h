// The typed value of a literal or a table cell.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "knowledge/values/date.h"
#include "knowledge/values/decimal.h"
#include "knowledge/values/units.h"

namespace warrant::knowledge {

// A number and the unit written beside it.
struct Quantity {
  Decimal number;
  std::string unit;  // The symbol of a known unit, else the words as written, else empty.
};

struct Value {
  enum class Kind : std::uint8_t { kThing, kText, kNumber, kDate, kBoolean };

  Kind kind = Kind::kThing;
  std::string_view text;       // As stored, for every kind but kThing. Lives with the knowledge.
  Decimal number;              // kNumber
  const Unit* unit = nullptr;  // kNumber: null when there is no unit or the table lacks it.
  std::string unit_text;       // kNumber: the symbol, or an unknown unit ("seats"), or empty.
  Date date;                   // kDate
  bool truth = false;          // kBoolean
};

// Reads "310", "$1,249.00", "2.3 kg", "12 %", "(45.00)" or "1533.0 (metres)". A unit must be a
// known one unless it stands in brackets, so that "221 Baker Street" stays text.
std::optional<Quantity> parse_quantity(std::string_view text, DecimalMark mark = DecimalMark::kPoint);

// Reads yes, no, true, false, y, n and tick marks, in any case.
std::optional<bool> parse_boolean(std::string_view text);

// Whether two literals cannot both be the one value of something. 900 g does not differ from
// 0.9 kg, nor 1963 from 1963-11-23.
bool values_differ(const Value& left, const Value& right);

// For people: "310 USD", "2024-06-30", "yes".
std::string to_string(const Value& value);

}  // namespace warrant::knowledge
