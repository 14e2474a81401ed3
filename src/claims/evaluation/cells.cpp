#include "claims/evaluation/cells.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/evaluation/amounts.h"
#include "claims/evaluation/comparison.h"
#include "claims/formula/templates.h"
#include "claims/formula/value_text.h"
#include "knowledge/names.h"

namespace warrant::claims::evaluation {
namespace {

using knowledge::name_key;

constexpr std::size_t kLongestResembling = 200;

std::string figures_of(std::string_view text) {
  std::string figures;
  std::ranges::copy_if(text, std::back_inserter(figures), is_digit);
  return figures;
}

// Whether a name that the knowledge lacks could be another spelling of `known`.
bool resembles(std::string_view said, std::string_view known) {
  const std::string key = name_key(said);
  const std::string other = name_key(known);
  // Gate B14 is no misspelling of B12, though "Boeing 737" may be a 737-800.
  if (!figures_of(key).empty() && !figures_of(other).empty() && figures_of(key) != figures_of(other))
    return contains(" " + other + " ", " " + key + " ") || contains(" " + key + " ", " " + other + " ");
  const std::string mine = replace_all(key, " ", "");
  const std::string joined = replace_all(other, " ", "");
  std::string initials;
  for (const std::string_view word : split_words(other)) initials += word.front();
  const auto is_said = [&](std::string_view word) { return word.size() > 3 && contains(mine, word); };
  return contains(mine, joined) || contains(joined, mine) || mine == initials ||
         std::ranges::any_of(split_words(other), is_said) ||
         (mine.size() + joined.size() < kLongestResembling && edit_distance(mine, joined) <= 2);
}

// A key has no signs, but the grade A- is not A.
bool signs_agree(std::string_view one, std::string_view other) {
  return (one.ends_with('-') || one.ends_with("−")) == (other.ends_with('-') || other.ends_with("−"));
}

bool is_same_text(std::string_view one, std::string_view other) {
  if (one == other) return !one.empty();
  const std::string key = name_key(one);
  return !key.empty() && key == name_key(other) && signs_agree(one, other);
}

// Figures that were kept as text because each counts: version 1.10 is not 1.1, nor 02134 the code 2134.
bool figures_may_mislead(const Datum& cell, std::string_view text, const StatedValue& known,
                         const StatedValue& stated) {
  const bool measures = cell.column != nullptr && (cell.column->role == ColumnRole::kMeasure ||
                                                   !cell.column->unit.empty() || !cell.column->dimension.empty());
  if (measures || known.is_date || stated.is_date || !known.units.empty() || !stated.units.empty()) return false;
  if (text.size() > 1 && text[0] == '0' && is_digit(text[1])) return known.number == stated.number;
  const auto whole = [](const knowledge::Decimal& number) {
    return std::string(split(number.to_string(), '.').front());
  };
  return known.number.exponent < 0 && stated.number.exponent < 0 && known.number.exponent != stated.number.exponent &&
         !known.number.is_integer() && whole(known.number) == whole(stated.number);
}

StatedValue end_of(StatedValue range, bool upper) {
  range.bound = Bound::kExact;
  if (upper) std::tie(range.number, range.date) = std::tie(range.upper, range.upper_date);
  return range;
}

// "10-20 days" is that very range, and is within a bound if all of it is.
Match match_range(const Datum& low, const Datum& high, const StatedValue& stated) {
  const Match from = match_stated(low, stated);
  const Match to = match_stated(high, stated);
  if (!is_decided(from.truth) || !is_decided(to.truth)) return is_decided(from.truth) ? to : from;
  if (stated.bound == Bound::kBetween) {
    const bool is_same = match_stated(low, end_of(stated, false)).truth == Truth::kTrue &&
                         match_stated(high, end_of(stated, true)).truth == Truth::kTrue;
    if (is_same) return from;
    return {from.truth == Truth::kTrue && to.truth == Truth::kTrue ? Truth::kUnknown : Truth::kFalse};
  }
  if (stated.bound != Bound::kExact && stated.bound != Bound::kAbout) return from.truth == to.truth ? from : Match{};
  StatedValue above = stated;
  above.bound = Bound::kAbove;
  const Truth low_above = match_stated(low, above).truth;
  const bool is_outside = from.truth == Truth::kFalse && to.truth == Truth::kFalse && is_decided(low_above) &&
                          low_above == match_stated(high, above).truth;
  return is_outside ? from : Match{};
}

}  // namespace

std::vector<std::string_view> items_of(std::string_view text, const Column* column) {
  const std::size_t comma = text.find(", ");
  const std::string_view name = column == nullptr ? std::string_view() : column->relation->name;
  const bool by_commas = comma != std::string_view::npos && !name.ends_with("ss") &&
                         (std::ranges::none_of(text, is_alpha) || name.ends_with('s') ||
                          is_lower(text.at(std::min(comma + 2, text.size() - 1))));
  if (!by_commas && !contains(text, ";")) return {};
  std::vector<std::string_view> items = split(text, contains(text, ";") ? ';' : ',');
  std::ranges::transform(items, items.begin(), trim);
  return items;
}

std::vector<std::string_view> pieces_of(std::string_view text) {
  std::vector<std::string_view> pieces;
  for (std::size_t cut = 0; (cut = text.find_first_of(",/|")) != std::string_view::npos; text.remove_prefix(cut + 1))
    pieces.push_back(trim(text.substr(0, cut)));
  if (!pieces.empty()) pieces.push_back(trim(text));
  return pieces;
}

Units CellReader::units_in(const Column* column, std::string_view written) const {
  // A header's "(seats)" or "(net)" gives way to a unit that the operator states.
  const bool is_headers = column != nullptr && written == column->relation->unit;
  if (column != nullptr && (written.empty() || (is_headers && !column->unit.empty()))) written = column->unit;
  Units units = written.empty() ? Units{} : units_spelled(written);
  if (units.unit != nullptr || column == nullptr) return units;
  if (column->dimension == "money") {
    // "Price per month" has its period and no currency.
    const bool is_rate = written.starts_with('/');
    return is_rate ? units_spelled(fmt::format("{}{}", currency_->symbol, written))
                   : Units{.unit = written.empty() ? currency_ : nullptr, .other = units.other};
  }
  units.unstated = column;
  return units;
}

Datum CellReader::read(const Column* column, TermId row, TermId term) const {
  using Kind = knowledge::Value::Kind;
  const knowledge::Value value = knowledge_.value(term);
  Datum cell{.kind = Datum::Kind::kText, .term = term, .row = row, .column = column};
  if (value.kind == Kind::kNumber) {
    cell.kind = Datum::Kind::kNumber;
    cell.number = Rational(
        knowledge::Decimal{value.number.digits, value.number.exponent + (column == nullptr ? 0 : column->exponent)});
    cell.units = units_in(column, value.unit_text);
  } else if (value.kind == Kind::kDate) {
    cell.kind = Datum::Kind::kDate;
    cell.date = value.date;
  } else if (value.kind == Kind::kBoolean) {
    cell.kind = Datum::Kind::kFlag;
    cell.flag = value.truth;
  }
  return cell;
}

Datum CellReader::from_text(const Datum& cell, const StatedValue& spelled) const {
  Datum value = datum_of(spelled);
  std::tie(value.term, value.row, value.column) = std::tie(cell.term, cell.row, cell.column);
  if (spelled.is_date) return value;
  if (spelled.units.empty()) value.units = units_in(cell.column, {});
  if (std::ranges::count(spelled.units, currency_) != 0) value.units.unit = currency_;
  if (cell.column != nullptr) value.number = value.number * Rational(knowledge::Decimal{1, cell.column->exponent});
  return value;
}

Datum CellReader::spelled(Datum value) const {
  if (value.kind != Datum::Kind::kText || value.term == kAny) return value;
  const std::optional<StatedValue> read = read_stated(knowledge_.display(value.term));
  return read && read->bound == Bound::kExact && !read->month_first ? from_text(value, *read) : value;
}

std::optional<bool> CellReader::says_yes(const Datum& value) const {
  if (value.kind == Datum::Kind::kFlag) return value.flag;
  if (const Datum amount = spelled(value); amount.kind == Datum::Kind::kNumber) {
    const bool is_open = amount.number.sign() < 0 || (amount.number.sign() == 0 && amount.spread != 0);
    return is_open ? std::nullopt : std::optional(amount.number.sign() > 0);
  }
  if (value.term == kAny) return std::nullopt;
  const std::string text = knowledge_.display(value.term);
  return place_among("nothing", text) ? false : knowledge::parse_boolean(text);
}

TermId CellReader::linked_row(const Datum& cell) const {
  const Column* column = cell.column;
  if (column == nullptr || column->link == kAny || column->link == column->relation->id) return kAny;
  const std::vector<knowledge::Fact> links = knowledge_.match({cell.row, column->link, kAny}, 2);
  return links.size() == 1 ? links.front().object : kAny;
}

bool CellReader::is_named(const Datum& cell, const Literal& literal) const {
  if (literal.terms.empty()) return false;
  const auto is_meant = [&](TermId term) { return std::ranges::count(literal.terms, term) != 0; };
  if (is_meant(cell.term) || is_meant(knowledge_.representative(cell.term))) return true;
  const Column* column = cell.column;
  if (column == nullptr || column->link == kAny || column->link == column->relation->id) return false;
  return std::ranges::any_of(knowledge_.match({cell.row, column->link, kAny}), is_meant, &knowledge::Fact::object);
}

Match CellReader::match_spelled(const Datum& cell, std::string_view text, const StatedValue& stated) const {
  const std::optional<StatedValue> known = read_stated(text);
  if (!known || known->month_first) return {Truth::kUnknown, Cause::kUnlike};
  if (known->bound == Bound::kBetween)
    return match_range(from_text(cell, end_of(*known, false)), from_text(cell, end_of(*known, true)), stated);
  // A cell such as "under 5" is its words and no number.
  if (known->bound != Bound::kExact)
    return {write_stated(*known) == write_stated(stated) ? Truth::kTrue : Truth::kUnknown};
  if (figures_may_mislead(cell, text, *known, stated)) return {};
  return match_stated(from_text(cell, *known), stated);
}

Match CellReader::match_text(const Datum& cell, const Literal& literal, const StatedValue* stated) const {
  const std::string text = knowledge_.display(cell.term);
  const bool is_exact = stated == nullptr || stated->bound == Bound::kExact;
  if (is_exact && text == literal.text) return {Truth::kTrue};
  if (stated != nullptr) {
    const Match match = match_spelled(cell, text, *stated);
    if (match.cause != Cause::kUnlike) return match;
  }
  if (is_exact && (is_same_text(text, literal.text) || (is_named(cell, literal) && signs_agree(text, literal.text))))
    return {Truth::kTrue};
  const std::vector<std::string_view> items = items_of(text, cell.column);
  bool all_differ = !items.empty();
  for (const std::string_view item : items) {
    const Truth truth = stated != nullptr ? match_spelled(cell, item, *stated).truth : Truth::kUnknown;
    if (truth == Truth::kTrue || (is_exact && !is_decided(truth) && is_same_text(item, literal.text)))
      return {Truth::kTrue, Cause::kUndecided, kListed};
    all_differ = all_differ && truth == Truth::kFalse;
  }
  const auto is_said = [&](std::string_view piece) { return is_same_text(piece, literal.text); };
  if (std::ranges::any_of(pieces_of(text), is_said)) return {};
  if (stated != nullptr) {
    // "Free" is not known to be other than $5, but "Closed" is not the "Monday" that other rows have.
    const auto is_in_column = [&](TermId term) {
      return cell.column == nullptr || !knowledge_.match({kAny, cell.column->relation->id, term}, 1).empty();
    };
    return {all_differ || (is_exact && std::ranges::any_of(literal.terms, is_in_column)) ? Truth::kFalse
                                                                                         : Truth::kUnknown};
  }
  if (!literal.terms.empty()) return {Truth::kFalse};
  const auto is_alike = [&](std::string_view known) { return resembles(literal.text, known); };
  const TermId linked = linked_row(cell);
  const bool alike = is_alike(text) || std::ranges::any_of(items, is_alike) ||
                     (linked != kAny && std::ranges::any_of(knowledge_.names(linked), is_alike));
  return {alike ? Truth::kUnknown : Truth::kFalse};
}

Match CellReader::match(const Datum& value, const Literal& literal, const StatedValue* stated) const {
  if (literal.flag || value.kind == Datum::Kind::kFlag) {
    const std::optional<bool> said = literal.flag ? literal.flag : knowledge::parse_boolean(literal.text);
    const std::optional<bool> yes = says_yes(value);
    return said && yes ? Match{truth_of(*said == *yes)} : Match{};
  }
  if (value.kind == Datum::Kind::kText)
    return value.term == kAny ? Match{Truth::kUnknown, Cause::kUnlike} : match_text(value, literal, stated);
  if (stated != nullptr) return match_stated(value, *stated);
  if (value.term == kAny) return {Truth::kUnknown, Cause::kUnlike};
  if (is_named(value, literal) || knowledge_.display(value.term) == literal.text) return {Truth::kTrue};
  // An identifier that leads to another row than the one that is named.
  const auto is_row = [&](TermId term) { return !knowledge_.is_literal(term); };
  return {linked_row(value) != kAny && std::ranges::any_of(literal.terms, is_row) ? Truth::kFalse : Truth::kUnknown};
}

Match CellReader::are_same(const Datum& left, const Datum& right) const {
  using Kind = Datum::Kind;
  if (left.kind == Kind::kFlag && right.kind == Kind::kFlag) return {truth_of(left.flag == right.flag)};
  const auto thing_of = [&](const Datum& cell) {
    const TermId linked = linked_row(cell);
    return linked != kAny ? linked : cell.term;
  };
  if (left.kind != Kind::kText && right.kind != Kind::kText) return match_values(left, right, Bound::kExact);
  if (left.term == kAny || right.term == kAny) return match_values(spelled(left), spelled(right), Bound::kExact);
  if (left.term == right.term || thing_of(left) == thing_of(right)) return {Truth::kTrue};
  // Two rows may share a name, and a thing of a graph may have two.
  const auto is_row = [&](const Datum& cell) { return !knowledge_.tables_of(thing_of(cell)).empty(); };
  if (is_row(left) && is_row(right)) return {Truth::kFalse};
  const std::string one = knowledge_.display(left.term);
  const std::string other = knowledge_.display(right.term);
  if (is_same_text(one, other)) return {Truth::kTrue};
  const Match as_values = match_values(spelled(left), spelled(right), Bound::kExact);
  if (is_decided(as_values.truth)) return as_values;
  const bool are_lists = !items_of(one, left.column).empty() || !items_of(other, right.column).empty();
  return {are_lists || left.kind != right.kind ? Truth::kUnknown : Truth::kFalse};
}

std::string CellReader::display(const Datum& value) const {
  if (value.kind == Datum::Kind::kFlag) return std::string(formula_words("flags")[value.flag ? 1 : 0]);
  if (value.kind == Datum::Kind::kDate && value.term == kAny)
    return write_stated(
        {.is_date = true, .date = value.date, .weekday = value.weekday, .days_later = value.days_later});
  const bool is_as_stored = value.term != kAny && (value.kind != Datum::Kind::kNumber || value.column == nullptr ||
                                                   (value.column->exponent == 0 && value.units.unit == nullptr));
  if (is_as_stored) return knowledge_.display(value.term);
  if (value.kind != Datum::Kind::kNumber) return {};
  const knowledge::Decimal number = for_people(value);
  std::string text = value.term == kAny ? with_thousands(number) : number.to_string();
  if (value.units.is_percent()) return text + (value.relative ? " percentage points" : "%");
  if (value.units.unit != nullptr) text += fmt::format(" {}", value.units.unit->symbol);
  if (value.units.per == nullptr) return text;
  std::string_view per = value.units.per->symbol;
  if (per.size() > 3 && per.ends_with('s')) per.remove_suffix(1);
  return fmt::format("{}/{}", text, per);
}

}  // namespace warrant::claims::evaluation
