// Exact fractions, so that sums of money and their ratios round as they do on paper.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "knowledge/values/decimal.h"

namespace warrant::claims::evaluation {

// Two machine words until those overflow. Only a fraction whose terms both pass 1,024 bits, as a sum of very many
// ratios may, is cut to that precision.
class Rational {
 public:
  Rational() = default;
  explicit Rational(std::int64_t above, std::int64_t below = 1) : above_(above), below_(below) {}
  explicit Rational(const knowledge::Decimal& number);

  // The number that a table of units means by a double: 0.001 is a thousandth, and 0.5555... five ninths.
  static Rational meant_by(double number);

  [[nodiscard]] int sign() const { return above_ < 0 ? -1 : above_ > 0 ? 1 : 0; }
  [[nodiscard]] Rational magnitude() const { return sign() < 0 ? Rational() - *this : *this; }
  // To a multiple of 10^exponent, halves away from zero; or to fewer places, if it would have over 18 digits.
  [[nodiscard]] knowledge::Decimal rounded(int exponent) const;
  // With as few places as it needs. Nothing for a third.
  [[nodiscard]] std::optional<knowledge::Decimal> as_decimal() const;
  [[nodiscard]] std::optional<std::int64_t> as_integer() const;

  Rational& operator+=(const Rational& other) {
    std::int64_t sum = 0;
    if (below_ != other.below_ || big_ || other.big_ || __builtin_add_overflow(above_, other.above_, &sum))
      return *this = *this + other;
    above_ = sum;
    return *this;
  }
  friend Rational operator+(const Rational& left, const Rational& right);
  friend Rational operator-(const Rational& left, const Rational& right);
  friend Rational operator*(const Rational& left, const Rational& right);
  friend Rational operator/(const Rational& left, const Rational& right);  // `right` is not zero.

  // -1, 0 or 1.
  friend int order_of(const Rational& left, const Rational& right) {
    if (left.big_ || right.big_) return (left - right).sign();
    const Wide one = Wide{left.above_} * right.below_;
    const Wide other = Wide{right.above_} * left.below_;
    return one < other ? -1 : one > other ? 1 : 0;
  }
  friend bool operator==(const Rational& left, const Rational& right) { return order_of(left, right) == 0; }
  friend auto operator<=>(const Rational& left, const Rational& right) { return order_of(left, right) <=> 0; }

 private:
  using Wide = __int128;
  struct Big;

  static Rational from(Wide above, Wide below);
  static Rational from(const Big& big);
  [[nodiscard]] Big as_big() const;

  std::int64_t above_ = 0;  // With `big_`, only the sign.
  std::int64_t below_ = 1;  // Above zero. The two may share factors.
  std::shared_ptr<const Big> big_;
};

}  // namespace warrant::claims::evaluation
