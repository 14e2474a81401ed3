#include "claims/evaluation/rational.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

#include <boost/multiprecision/cpp_int.hpp>
#include <fmt/format.h>

namespace warrant::claims::evaluation {
namespace {

using BigInteger =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

constexpr std::size_t kMostBits = 1024;
constexpr int kMostDigits = 18;
constexpr std::int64_t kLargestWord = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t kPastMostDigits = 1'000'000'000'000'000'000;

std::int64_t power_of_ten(int exponent) {
  std::int64_t power = 1;
  for (; exponent > 0; --exponent) power *= 10;
  return power;
}

BigInteger big_power_of_ten(int exponent) {
  BigInteger power = 1;
  for (; exponent > 0; --exponent) power *= 10;
  return power;
}

}  // namespace

struct Rational::Big {
  BigInteger above;
  BigInteger below;
};

Rational::Big Rational::as_big() const { return big_ ? *big_ : Big{above_, below_}; }

Rational Rational::from(const Big& big) {
  if (big.above == 0) return {};
  const int sign = big.above.sign() * big.below.sign();
  BigInteger above = abs(big.above);
  BigInteger below = abs(big.below);
  if (const std::size_t bits = std::min(msb(above), msb(below)); bits > kMostBits) {
    above >>= bits - kMostBits;
    below >>= bits - kMostBits;
  } else if (bits < kMostBits / 2) {
    const BigInteger common = gcd(above, below);
    above /= common;
    below /= common;
  }
  if (above <= kLargestWord && below <= kLargestWord)
    return Rational(sign * above.convert_to<std::int64_t>(), below.convert_to<std::int64_t>());
  Rational made(sign);
  made.big_ = std::make_shared<const Big>(Big{above * sign, std::move(below)});
  return made;
}

Rational Rational::from(Wide above, Wide below) {
  if (below < 0) std::tie(above, below) = std::pair(-above, -below);
  if (above > kLargestWord || above < -kLargestWord || below > kLargestWord) return from(Big{above, below});
  return Rational(static_cast<std::int64_t>(above), static_cast<std::int64_t>(below));
}

Rational::Rational(const knowledge::Decimal& number) {
  const int places = std::abs(number.exponent);
  if (places > kMostDigits) {
    const BigInteger power = big_power_of_ten(places);
    *this = from(number.exponent < 0 ? Big{number.digits, power} : Big{power * number.digits, 1});
  } else if (number.exponent <= 0) {
    above_ = number.digits;
    below_ = power_of_ten(places);
  } else {
    *this = from(Wide{number.digits} * power_of_ten(places), 1);
  }
}

Rational Rational::meant_by(double number) {
  constexpr double kNoise = 1e-15;
  for (const int parts : {1, 9}) {
    const auto decimal = knowledge::Decimal::parse(fmt::format("{:.14g}", number * parts));
    if (decimal && std::abs((decimal->to_double() / parts) - number) <= kNoise * std::abs(number))
      return Rational(*decimal) / Rational(parts);
  }
  return Rational(knowledge::Decimal::parse(fmt::format("{}", number)).value_or(knowledge::Decimal{1, 0}));
}

knowledge::Decimal Rational::rounded(int exponent) const {
  const Rational scaled = magnitude() * Rational(knowledge::Decimal{1, -exponent}) + Rational(1, 2);
  if (!scaled.big_ && scaled.above_ / scaled.below_ < kPastMostDigits)
    return {sign() * (scaled.above_ / scaled.below_), exponent};
  const Big big = scaled.as_big();
  const BigInteger whole = big.above / big.below;
  if (whole < kPastMostDigits) return {sign() * whole.convert_to<std::int64_t>(), exponent};
  return rounded(exponent + static_cast<int>(whole.str().size()) - kMostDigits);
}

std::optional<knowledge::Decimal> Rational::as_decimal() const {
  for (int places = 0; places <= kMostDigits; ++places) {
    const knowledge::Decimal near = rounded(-places);
    if (Rational(near) == *this) return near;
    if (near.exponent != -places) break;
  }
  return std::nullopt;
}

std::optional<std::int64_t> Rational::as_integer() const {
  return big_ || above_ % below_ != 0 ? std::nullopt : std::optional(above_ / below_);
}

Rational operator+(const Rational& left, const Rational& right) {
  using Wide = Rational::Wide;
  if (left.big_ || right.big_) {
    const Rational::Big one = left.as_big();
    const Rational::Big other = right.as_big();
    return Rational::from({(one.above * other.below) + (other.above * one.below), one.below * other.below});
  }
  // Decimals of different lengths share the longer one's denominator.
  const auto& [coarse, fine] = left.below_ < right.below_ ? std::tie(left, right) : std::tie(right, left);
  if (fine.below_ % coarse.below_ == 0)
    return Rational::from((Wide{coarse.above_} * (fine.below_ / coarse.below_)) + fine.above_, fine.below_);
  return Rational::from((Wide{left.above_} * right.below_) + (Wide{right.above_} * left.below_),
                        Wide{left.below_} * right.below_);
}

Rational operator-(const Rational& left, const Rational& right) { return left + (right * Rational(-1)); }

Rational operator*(const Rational& left, const Rational& right) {
  using Wide = Rational::Wide;
  if (!left.big_ && !right.big_)
    return Rational::from(Wide{left.above_} * right.above_, Wide{left.below_} * right.below_);
  const Rational::Big one = left.as_big();
  const Rational::Big other = right.as_big();
  return Rational::from({one.above * other.above, one.below * other.below});
}

Rational operator/(const Rational& left, const Rational& right) {
  if (!right.big_) return left * Rational::from(right.below_, right.above_);
  return left * Rational::from({right.big_->below, right.big_->above});
}

}  // namespace warrant::claims::evaluation
