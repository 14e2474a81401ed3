#include "claims/evaluation/amounts.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/evaluation/dates.h"
#include "claims/formula/templates.h"

namespace warrant::claims::evaluation {
namespace {

using knowledge::Unit;

constexpr Unit kQuarter{"quarters", "time", 3 * kSecondsInMonth};
constexpr std::int64_t kSmallestShown = 1000;  // Four significant digits.

Datum because(Cause cause) { return unknown({cause}); }

bool is_free(const Units& units) { return units == Units{}; }

// A month is no fixed number of days, nor a working day of hours.
std::optional<Rational> per_ratio(const Unit* from, const Unit* to) {
  if (from == to) return Rational(1);
  if (from == nullptr || to == nullptr) return std::nullopt;
  const auto family = [](const Unit* unit) {
    return unit->dimension != "time" ? 0 : unit->scale >= kSecondsInMonth ? 3 : unit->scale >= kSecondsInDay ? 2 : 1;
  };
  return family(from) == family(to) ? converted(Rational(1), *to, *from, true) : std::nullopt;
}

// "$" is whichever dollar it meets, and "pounds" weight or money.
void settle_unit(Datum& literal, const Units& other) {
  if (literal.stated == nullptr || other.unit == nullptr) return;
  for (const Unit* unit : literal.stated->units) {
    if (unit == other.unit || (unit->dimension == other.unit->dimension && !unit->is_money()))
      literal.units = units_from(*unit);
  }
}

Precision sum_precision(const Datum& left, const Datum& right) {
  return std::max({left.precision, right.precision, left.units.plain ? Precision::kCount : Precision::kSum});
}

Datum amount(Rational number, const Units& units, Precision precision) {
  return {.kind = Datum::Kind::kNumber, .precision = precision, .number = std::move(number), .units = units};
}

Datum add(Datum& left, Datum& right, bool subtracts) {
  if (const Cause cause = align(left, right); cause != Cause::kNone) return because(cause);
  Datum sum = amount(subtracts ? left.number - right.number : left.number + right.number, left.units,
                     sum_precision(left, right));
  sum.relative = subtracts ? left.relative == right.relative : left.relative && right.relative;
  return sum;
}

Datum multiply(const Datum& left, const Datum& right) {
  const auto rank = [](const Units& units) {
    if (units.unit != nullptr) return units.is_percent() ? 3 : units.per != nullptr ? 5 : 4;
    return units.unstated != nullptr ? 2 : units.plain ? 1 : 0;
  };
  const auto& [main, factor] = rank(left.units) >= rank(right.units) ? std::tie(left, right) : std::tie(right, left);
  Datum product = amount(main.number * factor.number, main.units, sum_precision(main, factor));
  const bool of_number = main.units.is_percent() && factor.units.unit == nullptr && !is_free(factor.units);
  if (factor.units.is_percent() || of_number) {
    return amount(product.number / Rational(100), of_number ? factor.units : main.units, Precision::kQuotient);
  }
  if (factor.units.unit == nullptr) return product;
  // A rate, times so much of what it is for.
  const std::optional<Rational> ratio =
      factor.units.per == nullptr ? per_ratio(main.units.per, factor.units.unit) : std::nullopt;
  if (!ratio) return because(Cause::kUnlike);
  product.number = product.number * *ratio;
  product.units.per = nullptr;
  return product;
}

Datum divide(Datum& left, Datum& right) {
  if (right.number.sign() == 0) return because(Cause::kByZero);
  Units units = left.units;
  if (right.units.unit == nullptr) {
    if (units.unit == nullptr && (units.plain || right.units.unstated != nullptr)) units = {.plain = true};
  } else if (align(left, right) == Cause::kNone) {
    units = {.plain = true};
  } else if (right.units.is_percent()) {
    right.number = right.number / Rational(100);
  } else if (units.per != nullptr || right.units.per != nullptr || (units.is_money() && right.units.is_money())) {
    return because(Cause::kUnlike);
  } else if (units.unit != nullptr) {
    units = units_spelled(fmt::format("{}/{}", units.unit->symbol, right.units.unit->symbol));
  }
  return amount(left.number / right.number, units, Precision::kQuotient);
}

Datum percentage(Datum& left, Datum& right, bool is_change) {
  if (const Cause cause = align(left, right); cause != Cause::kNone) return because(cause);
  const Rational base = is_change ? left.number.magnitude() : right.number;
  if (base.sign() == 0) return because(Cause::kByZero);
  return amount((is_change ? right.number - left.number : left.number) * Rational(100) / base, units_spelled("%"),
                Precision::kQuotient);
}

}  // namespace

Units units_from(const Unit& unit) {
  return contains(unit.symbol, "/") ? units_spelled(unit.symbol) : Units{.unit = &unit};
}

Units units_spelled(std::string_view text) {
  const Unit* whole = knowledge::find_unit(text);
  if (whole != nullptr) text = whole->symbol;
  const std::size_t slash = text.find('/');
  // A speed converts as it stands. The table of units gives any other rate a dimension of its own.
  const auto is_physical = [&](std::string_view below) { return whole->dimension.ends_with(below); };
  if (whole != nullptr &&
      (slash == std::string_view::npos || std::ranges::any_of(std::array{"/time", "/volume", "/area"}, is_physical))) {
    return {.unit = whole};
  }
  const Unit* top = slash == std::string_view::npos ? nullptr : knowledge::find_unit(trim(text.substr(0, slash)));
  const std::string_view rest = top == nullptr ? text : trim(text.substr(slash + 1));
  const Unit* per = top == nullptr ? nullptr : place_among("quarter", rest) ? &kQuarter : knowledge::find_unit(rest);
  return {.unit = top, .per = per, .other = per != nullptr ? 0 : std::hash<std::string>{}(to_lower(rest))};
}

Datum datum_of(const StatedValue& stated) {
  Datum datum{.kind = stated.is_date ? Datum::Kind::kDate : Datum::Kind::kNumber,
              .weekday = stated.weekday,
              .days_later = stated.days_later,
              .number = Rational(stated.number),
              .units = stated.units.empty() ? Units{} : units_from(*stated.units.front()),
              .date = stated.date};
  if (stated.zone) datum.date.zone = *stated.zone;
  return datum;
}

std::optional<Rational> converted(const Rational& number, const Unit& from, const Unit& to, bool relative) {
  if (from.symbol == to.symbol) return number;
  if (from.dimension != to.dimension || from.is_money()) return std::nullopt;
  Rational base = number * Rational::meant_by(from.scale);
  if (!relative && from.offset != to.offset) base += Rational::meant_by(from.offset) - Rational::meant_by(to.offset);
  return base / Rational::meant_by(to.scale);
}

Cause align(Datum& left, Datum& right) {
  if (left.units == right.units) return Cause::kNone;
  settle_unit(left, right.units);
  settle_unit(right, left.units);
  if (is_free(left.units)) left.units = right.units;
  if (is_free(right.units)) right.units = left.units;
  if (left.units.unit == nullptr && right.units.unit == nullptr) {
    const bool differ = left.units.other != 0 && right.units.other != 0 && left.units.other != right.units.other;
    if (left.units.plain) left.units = right.units;
    return differ ? Cause::kUnlike : Cause::kNone;
  }
  if (left.units.unit == nullptr || right.units.unit == nullptr) {
    auto [bare, other] = left.units.unit == nullptr ? std::tie(left, right) : std::tie(right, left);
    if (!bare.units.plain || bare.precision != Precision::kQuotient || !other.units.is_percent())
      return bare.units.unstated != nullptr && bare.units.other == 0 ? Cause::kNoUnit : Cause::kUnlike;
    bare.number = bare.number * Rational(100);
    bare.units = other.units;
    return Cause::kNone;
  }
  // The claim's own "$5" is for the same period as what it is added to.
  for (const auto& [literal, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    if (literal->stated != nullptr && literal->units.per == nullptr)
      std::tie(literal->units.per, literal->units.other) = std::tie(other->units.per, other->units.other);
  }
  const std::optional<Rational> number = converted(right.number, *right.units.unit, *left.units.unit, right.relative);
  const std::optional<Rational> ratio = per_ratio(right.units.per, left.units.per);
  if (!number || !ratio || left.units.other != right.units.other) return Cause::kUnlike;
  if (right.units != left.units) right.precision = Precision::kQuotient;
  right.number = *number * *ratio;
  right.units = left.units;
  return Cause::kNone;
}

Datum calculate(Op op, Datum left, Datum right) {
  using Kind = Datum::Kind;
  if (op == Op::kDifference && is_moment(left) && is_moment(right) &&
      (left.kind == Kind::kDate || right.kind == Kind::kDate || (holds_years(left) && holds_years(right)))) {
    return time_between(as_date(right), as_date(left));
  }
  if (op == Op::kPlus && right.kind == Kind::kDate) std::swap(left, right);
  const bool moves = left.kind == Kind::kDate ||
                     (is_moment(left) && right.units.unit != nullptr && right.units.unit->dimension == "time");
  if (moves && right.kind == Kind::kNumber && (op == Op::kPlus || op == Op::kDifference)) {
    if (op == Op::kDifference) right.number = Rational() - right.number;
    return moved(as_date(left), right);
  }
  if (left.kind != Kind::kNumber || right.kind != Kind::kNumber) return because(Cause::kUnlike);
  if (op == Op::kPlus || op == Op::kDifference) return add(left, right, op == Op::kDifference);
  if (op == Op::kProduct) return multiply(left, right);
  return op == Op::kRatio ? divide(left, right) : percentage(left, right, op == Op::kChange);
}

knowledge::Decimal for_people(const Datum& amount) {
  constexpr int kCents = -2;
  constexpr int kMostPlaces = 300;
  std::optional<knowledge::Decimal> exact = amount.number.as_decimal();
  knowledge::Decimal near = amount.number.rounded(kCents);
  for (int places = 3; std::abs(near.digits) < kSmallestShown && amount.number.sign() != 0 && places < kMostPlaces;)
    near = amount.number.rounded(-places++);
  if (!exact || (amount.precision == Precision::kQuotient && exact->exponent < near.exponent)) return near;
  return amount.units.is_money() && exact->exponent == -1 ? amount.number.rounded(kCents) : *exact;
}

}  // namespace warrant::claims::evaluation
