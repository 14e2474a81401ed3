#include "knowledge/graph/literals.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "base/text.h"
#include "knowledge/graph/vocabulary.h"

namespace warrant::knowledge {
namespace {

enum class Family : std::uint8_t { kOther, kString, kTagged, kInteger, kReal, kBoolean, kDate };

Family family_of_datatype(const Terms& terms, TermId datatype) {
  static constexpr std::array<std::string_view, 8> kIntegers = {
      "int", "long", "short", "byte", "unsignedInt", "unsignedLong", "unsignedShort", "unsignedByte"};
  if (!terms.is_vocabulary(datatype)) return Family::kOther;
  const std::string_view name = terms.text(datatype);
  if (name.ends_with("nteger") || std::ranges::count(kIntegers, name) != 0) return Family::kInteger;
  if (name == "decimal" || name == "double" || name == "float") return Family::kReal;
  if (name.starts_with("date") || name.starts_with("gYear")) return Family::kDate;
  if (name == "boolean") return Family::kBoolean;
  if (name == "string") return Family::kString;
  return name == "langString" ? Family::kTagged : Family::kOther;
}

Family family_of_literal(const Terms& terms, TermId term) {
  if (terms.kind(term) == TermKind::kTagged) return Family::kTagged;
  if (terms.kind(term) != TermKind::kLiteral) return Family::kOther;
  const TermId datatype = terms.qualifier(term);
  return datatype == kAny ? Family::kString : family_of_datatype(terms, datatype);
}

bool spells_number(std::string_view text, Family family) {
  if (text.starts_with('+') || text.starts_with('-')) text.remove_prefix(1);
  if (family == Family::kInteger) return !text.empty() && std::ranges::all_of(text, is_digit);
  double number = 0;
  const char* const end = text.data() + text.size();
  return !text.empty() && std::from_chars(text.data(), text.data() + text.size(), number).ptr == end;
}

// XSD's own spellings: a year may be negative or stand alone, and a zone may follow.
std::optional<Date> xsd_date(std::string_view text) {
  const bool before_common_era = text.starts_with('-');
  if (before_common_era) text.remove_prefix(1);
  if (text.find('T') == std::string_view::npos) {
    if (text.ends_with('Z')) text.remove_suffix(1);
    if (text.size() > 6 && text[text.size() - 3] == ':') text.remove_suffix(6);
  }
  std::optional<Date> date;
  if (!text.empty() && text.size() <= 4 && std::ranges::all_of(text, is_digit)) {
    std::from_chars(text.data(), text.data() + text.size(), date.emplace().year);
  } else if (date = parse_date(text, DateOrder::kDayFirst); date != parse_date(text, DateOrder::kMonthFirst)) {
    return std::nullopt;
  }
  if (date && before_common_era) date->year = -date->year;
  return date;
}

void set_number(Value& value, std::optional<Decimal> number, std::string_view unit) {
  if (!number) return;
  value.kind = Value::Kind::kNumber;
  value.number = *number;
  value.unit = find_unit(unit);
  value.unit_text = value.unit != nullptr ? value.unit->symbol : unit;
}

void set_date(Value& value, std::optional<Date> date) {
  if (!date) return;
  value.kind = Value::Kind::kDate;
  value.date = *date;
}

void read_string(Value& value) {
  const std::string_view text = value.text;
  if (std::ranges::none_of(text, is_digit)) return;
  const std::optional<Date> date = parse_date(text, DateOrder::kDayFirst);
  if (date == parse_date(text, DateOrder::kMonthFirst)) set_date(value, date);
  const bool is_code = text.size() > 1 && text[0] == '0' && is_digit(text[1]);
  if (date || is_code || text.starts_with('(')) return;
  if (const auto quantity = parse_quantity(text)) set_number(value, quantity->number, quantity->unit);
}

}  // namespace

Value value_of(const Terms& terms, TermId term) {
  Value value;
  if (!terms.is_literal(term)) return value;
  value.kind = Value::Kind::kText;
  value.text = terms.text(term);
  const std::string_view text = trim(value.text);
  const std::string_view qualifier = terms.text(terms.qualifier(term));
  switch (family_of_literal(terms, term)) {
    case Family::kInteger:
    case Family::kReal:
      set_number(value, Decimal::parse(text), {});
      break;
    case Family::kDate:
      set_date(value, xsd_date(text));
      break;
    case Family::kBoolean:
      if (!is_ill_typed(terms, term)) value.kind = Value::Kind::kBoolean;
      value.truth = text == "true" || text == "1";
      break;
    case Family::kString:
    case Family::kTagged:
      read_string(value);
      break;
    case Family::kOther:
      // A datatype may be a unit, as in "2.3"^^dt:kilogram.
      if (terms.kind(term) == TermKind::kQuantity || find_unit(qualifier) != nullptr) {
        set_number(value, Decimal::parse(text), qualifier);
      }
  }
  return value;
}

bool is_ill_typed(const Terms& terms, TermId term) {
  const Family family = family_of_literal(terms, term);
  if (family < Family::kInteger) return false;
  const std::string_view text = trim(terms.text(term));
  if (family == Family::kDate) return std::ranges::none_of(text, is_digit);
  if (family == Family::kBoolean) {
    return text != "true" && text != "false" && text != "1" && text != "0";
  }
  return !spells_number(text, family);
}

bool is_outside_datatype(const Terms& terms, TermId term, TermId datatype) {
  const Family wanted = family_of_datatype(terms, datatype);
  const Family found = family_of_literal(terms, term);
  if (wanted == Family::kOther || found == Family::kOther || wanted == found) return false;
  if (wanted == Family::kInteger && found == Family::kReal) {
    return !value_of(terms, term).number.is_integer();
  }
  return wanted != Family::kReal || found != Family::kInteger;
}

}  // namespace warrant::knowledge
