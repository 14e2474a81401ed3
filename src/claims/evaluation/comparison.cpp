#include "claims/evaluation/comparison.h"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "claims/evaluation/amounts.h"
#include "claims/evaluation/dates.h"

namespace warrant::claims::evaluation {
namespace {

using knowledge::Decimal;

// Thousandths of the known value.
constexpr int kWholeRounding = 5;  // 225 kg for 224.7, but not 1 for 1.2.
constexpr int kNearMiss = 10;
constexpr int kMeasureRounding = 20;
constexpr int kAbout = 50;
constexpr int kFarFromAbout = 75;
constexpr int kAboutRound = 100;  // "About 100" for 92.
constexpr int kNotAbout = 200;

constexpr int kEnoughDigits = 3;
constexpr int kMinutesInDay = 1440;

Decimal without_zeros(Decimal number) {
  for (; number.digits != 0 && number.digits % 10 == 0; number.digits /= 10) ++number.exponent;
  return number;
}

int digits_in(const Decimal& number) { return static_cast<int>(std::to_string(std::abs(number.digits)).size()); }

// Two numbers in one unit.
class Tolerance {
 public:
  Tolerance(const Datum& known, const StatedValue& stated) : known_(known), stated_(stated), said_(stated.number) {}

  Match run() && {
    const int order = order_of(known_.number, said_);
    if (stated_.bound == Bound::kAbout) return {is_about(), Cause::kUndecided, kApproximate};
    if (stated_.bound == Bound::kExact && order != 0) {
      const Truth truth = is_rounded();
      return {truth, Cause::kUndecided, truth == Truth::kTrue ? unsigned{kRounded} : 0U};
    }
    const int to_upper = stated_.bound == Bound::kBetween ? order_of(known_.number, Rational(stated_.upper)) : 0;
    if (!is_within(stated_.bound, order, to_upper)) return {Truth::kFalse};
    const bool misleads = stated_.ceiling ? order != 0 : stated_.near && !is_near(kAboutRound);
    return {misleads ? Truth::kUnknown : Truth::kTrue};
  }

 private:
  [[nodiscard]] Rational gap() const { return (known_.number - said_).magnitude(); }
  [[nodiscard]] bool is_near(int thousandths) const {
    return gap() * Rational(1000) <= known_.number.magnitude() * Rational(thousandths);
  }
  [[nodiscard]] bool rounds_to(const Decimal& written) const {
    return gap() <= Rational(Decimal{5, written.exponent - 1});
  }
  [[nodiscard]] bool is_cut_short() const {
    return known_.number.magnitude() > said_.magnitude() && gap() < Rational(Decimal{1, stated_.number.exponent});
  }

  [[nodiscard]] Truth is_about() const {
    if (is_near(kAbout) || (is_near(kAboutRound) && rounds_to(without_zeros(stated_.number)))) return Truth::kTrue;
    // "About 3%" for 3.4% says no more than "3%" does.
    if (known_.precision == Precision::kQuotient && is_rounded() == Truth::kTrue) return Truth::kTrue;
    // "About 340" is no way to say 310, while "about 50" may be one to say 44.
    const Decimal round = without_zeros(stated_.number);
    const bool is_off =
        !is_near(kFarFromAbout) &&
        gap() > Rational(Decimal{round.digits % 5 == 0 && digits_in(round) > 1 ? 5 : 1, round.exponent});
    return is_near(kNotAbout) && !is_off ? Truth::kUnknown : Truth::kFalse;
  }

  [[nodiscard]] Truth is_rounded() const {
    if (known_.precision == Precision::kQuotient || stated_.scaled) return as_computed();
    if (known_.precision == Precision::kSum) return as_sum();
    // Every digit counts in a price, a count and a share, and in a bare number, which may be a version or a code.
    const knowledge::Unit* unit = known_.units.unit;
    const bool is_measure =
        known_.precision == Precision::kCell && unit != nullptr && !unit->is_money() && unit->dimension != "ratio";
    return truth_of(is_measure && rounds_to(stated_.number) &&
                    is_near(stated_.number.exponent == 0 ? kWholeRounding : kMeasureRounding));
  }

  [[nodiscard]] Truth as_computed() const {
    if (rounds_to(stated_.number)) {
      // "Twice" is not 2.4 times, nor "100%" nearly all.
      const bool misleads = known_.units.is_percent() ? said_.sign() == 0 || said_ == Rational(100)
                                                      : digits_in(stated_.number) == 1 && !is_near(kAbout);
      return misleads ? Truth::kUnknown : Truth::kTrue;
    }
    const Decimal round = without_zeros(stated_.number);
    const bool is_round_figure = stated_.number.exponent >= 0 && rounds_to(round) && is_near(kAbout);
    if (is_round_figure && digits_in(round) >= kEnoughDigits) return Truth::kTrue;
    // What a cell holds is there to be read, so a miss there is a mistake.
    const bool is_close = known_.precision != Precision::kCell && is_near(kNearMiss);
    return is_round_figure || is_close || (is_cut_short() && is_near(kNotAbout)) ? Truth::kUnknown : Truth::kFalse;
  }

  // A sum has a last digit, so only a rounding of it is spared.
  [[nodiscard]] Truth as_sum() const {
    const Decimal written = stated_.number.exponent >= 0 ? without_zeros(stated_.number) : stated_.number;
    const bool rounds = rounds_to(written);
    if (rounds && (digits_in(written) >= kEnoughDigits ||
                   (rounds_to(stated_.number) && digits_in(stated_.number) >= kEnoughDigits))) {
      return Truth::kTrue;
    }
    return (rounds || is_cut_short()) && is_near(kAbout) ? Truth::kUnknown : Truth::kFalse;
  }

  const Datum& known_;
  const StatedValue& stated_;
  Rational said_;
};

// "2 years" is true until the third is complete.
Match match_calendar(const Datum& time, const StatedValue& stated) {
  const Rational beyond = time.number.magnitude() - Rational(stated.number).magnitude();
  const bool counts_whole = stated.bound == Bound::kExact && stated.number.exponent == 0 && stated.number.digits != 0;
  if (!counts_whole || time.number.sign() != Rational(stated.number).sign()) return Tolerance(time, stated).run();
  if (beyond.sign() >= 0) return {truth_of(beyond < Rational(1))};
  return {beyond >= Rational(-1, 2) ? Truth::kUnknown : Truth::kFalse};
}

bool is_by_calendar(const Datum& known, const knowledge::Unit* unit) {
  return known.since.year != 0 && unit != nullptr && unit->dimension == "time" && unit->scale >= kSecondsInMonth;
}

Match match_exact_amount(const Datum& known, const StatedValue& stated) {
  if (stated.units.empty()) {
    Match match = Tolerance(known, stated).run();
    if (known.units.unit == nullptr || (known.units.is_percent() && known.relative)) return match;
    match.allowances |= kAssumedUnit;
    if (match.truth != Truth::kFalse || !known.units.is_percent() || stated.bound != Bound::kExact) return match;
    // 0.3 may mean 30%.
    Datum share = known;
    share.number = known.number / Rational(100);
    return Tolerance(share, stated).run().truth == Truth::kTrue ? Match{} : match;
  }
  const std::optional<Datum> there = in_stated_unit(known, stated);
  if (!there) {
    const bool is_unstated = known.units.unit == nullptr && known.units.unstated != nullptr && known.units.other == 0;
    return {Truth::kUnknown, is_unstated ? Cause::kNoUnit : Cause::kUnlike};
  }
  Match match =
      is_by_calendar(known, there->units.unit) ? match_calendar(*there, stated) : Tolerance(*there, stated).run();
  if (there->units.unit != known.units.unit) match.allowances |= kConverted;
  return match;
}

Datum plus(Datum amount, const Rational& more) {
  amount.number += more;
  amount.spread = 0;
  return amount;
}

std::pair<Datum, Datum> ends_of(const Datum& amount) {
  constexpr Decimal kBeyondAll{1, 300};
  const Rational spread =
      amount.spread == kUnbounded ? Rational(kBeyondAll) : Rational(static_cast<std::int64_t>(amount.spread));
  return {plus(amount, amount.downward ? Rational() - spread : Rational()),
          plus(amount, amount.downward ? Rational() : spread)};
}

Match match_interval(const Datum& known, const StatedValue& stated) {
  const auto [low, high] = ends_of(known);
  const Match match = match_exact_amount(low, stated);
  if (match.truth != match_exact_amount(high, stated).truth) return {};
  const StatedValue above{.bound = Bound::kAbove, .number = stated.number, .units = stated.units};
  const bool straddles = match_exact_amount(low, above).truth != match_exact_amount(high, above).truth;
  const bool is_one_sided =
      stated.bound != Bound::kExact && stated.bound != Bound::kAbout && stated.bound != Bound::kBetween;
  return match.truth == Truth::kFalse && straddles && !is_one_sided ? Match{} : match;
}

Match match_amount(const Datum& known, const StatedValue& stated) {
  if (known.spread != 0) return match_interval(known, stated);
  const Match match = match_exact_amount(known, stated);
  if (match.truth != Truth::kFalse) return match;
  const auto could_be = [&](int more) {
    return match_exact_amount(plus(known, Rational(more)), stated).truth != Truth::kFalse;
  };
  if (known.wraps && could_be(kMinutesInDay)) return {};
  if (!known.rough) return match;
  Datum about = plus(known, Rational(-1));
  about.spread = 2;
  return match_interval(about, stated).truth == Truth::kFalse ? match : Match{};
}

StatedValue as_stated_date(StatedValue value) {
  if (std::exchange(value.is_date, true)) return value;
  value.date = {.year = static_cast<int>(value.number.digits)};
  value.upper_date = {.year = static_cast<int>(value.upper.digits)};
  return value;
}

}  // namespace

std::optional<Datum> in_stated_unit(const Datum& known, const StatedValue& stated) {
  const auto is_own = [&](const knowledge::Unit* unit) { return unit == known.units.unit; };
  if (stated.units.empty() || std::ranges::any_of(stated.units, is_own)) return known;
  for (const knowledge::Unit* each : stated.units) {
    const Units units = units_from(*each);
    std::optional<Rational> number;
    if (known.units.unit == nullptr) {
      if (each->dimension == "people") return known;
      if (units.is_percent() && known.units.plain && known.precision == Precision::kQuotient)
        number = known.number * Rational(100);
    } else if (is_by_calendar(known, each)) {
      number = converted(*calendar_months(known), *knowledge::find_unit("months"), *each, true);
    } else if ((units.per == nullptr || units.per == known.units.per) && units.unit != nullptr) {
      // A price per month is no price per year, whatever twelve of them come to.
      number = converted(known.number, *known.units.unit, *units.unit, known.relative);
    }
    if (!number) continue;
    Datum there = known;
    // Minutes between two times are as exact as the hours were.
    const bool stays_exact = known.precision == Precision::kCount && number->as_integer();
    if (units.unit != known.units.unit && !stays_exact) there.precision = Precision::kQuotient;
    there.number = *number;
    there.units.unit = units.unit;
    return there;
  }
  return std::nullopt;
}

Match match_stated(const Datum& known, const StatedValue& stated) {
  if (known.kind == Datum::Kind::kNumber && !stated.is_date) return match_amount(known, stated);
  if (!is_moment(known) || (!stated.is_date && !stated.could_be_year)) return {Truth::kUnknown, Cause::kUnlike};
  return match_date(as_date(known), as_stated_date(stated));
}

Match match_values(Datum left, Datum right, Bound bound) {
  if (left.kind != Datum::Kind::kNumber || right.kind != Datum::Kind::kNumber) {
    if (!is_moment(left) || !is_moment(right)) return {Truth::kUnknown, Cause::kUnlike};
    const std::optional<int> order = order_of_dates(as_date(left), as_date(right));
    return order ? Match{truth_of(is_within(bound, *order))} : Match{};
  }
  const bool same_unit = left.units.unit == right.units.unit && left.units.per == right.units.per;
  if (const Cause cause = align(left, right); cause != Cause::kNone) return {Truth::kUnknown, cause};
  const unsigned allowances = same_unit ? 0U : unsigned{kConverted};
  if (left.spread == 0 && right.spread == 0)
    return {truth_of(is_within(bound, order_of(left.number, right.number))), Cause::kUndecided, allowances};
  const auto [left_low, left_high] = ends_of(left);
  const auto [right_low, right_high] = ends_of(right);
  const int least = order_of(left_low.number, right_high.number);
  const int most = order_of(left_high.number, right_low.number);
  if (is_within(bound, least) != is_within(bound, most) || (bound == Bound::kExact && least != most)) return {};
  return {truth_of(is_within(bound, least)), Cause::kUndecided, allowances};
}

}  // namespace warrant::claims::evaluation
