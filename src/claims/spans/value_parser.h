// Takes one value off a run of tokens. Only the value_reader*.cpp files include this.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "claims/spans/value_reader.h"

namespace warrant::claims::values {

using knowledge::Date;

using knowledge::Decimal;

struct BoundWords {
  std::array<std::string_view, 3> words;
  Bound bound;
  bool for_dates = false;
};

inline int index_of(std::span<const std::string_view> list, std::string_view word) {
  const auto found = std::ranges::find(list, word);
  return found == list.end() ? -1 : static_cast<int>(found - list.begin());
}

// Each `read_` method either consumes what it recognises or leaves the position as it was.
class ValueReader {
 public:
  ValueReader(std::span<const Token> tokens, std::size_t at, bool ranges)
      : tokens_(tokens), start_(at), at_(at), ranges_(ranges) {}

  std::optional<ValueMatch> run();

 private:
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    static const Token kEnd;
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : kEnd;
  }
  bool take_if(bool wanted) {
    at_ += wanted ? 1 : 0;
    return wanted;
  }
  bool take(std::string_view word) { return take_if(peek().is(word)); }
  bool take(char mark) { return take_if(peek().is_mark(mark)); }
  std::nullopt_t back_to(std::size_t position) {
    at_ = position;
    return std::nullopt;
  }

  // value_reader.cpp
  std::optional<StatedValue> read_bounded();
  static void make_date(StatedValue& value);
  const BoundWords* read_bound_words();
  std::optional<StatedValue> read_span();
  std::optional<StatedValue> read_between();
  static std::optional<StatedValue> range(const StatedValue& low, const StatedValue& high);
  std::optional<StatedValue> read_part();
  std::optional<StatedValue> read_multiple();
  std::optional<StatedValue> read_plain();

  // value_reader_amounts.cpp
  std::optional<StatedValue> read_amount();
  void read_rating_scale();
  void read_remainder(StatedValue& value);
  std::optional<Decimal> read_fraction();
  bool read_minus();
  std::span<const knowledge::Unit* const> read_currency();
  std::optional<Decimal> read_figures();
  std::optional<int> read_below_hundred();
  std::optional<int> read_below_thousand();
  std::optional<Decimal> read_article();
  std::optional<Decimal> read_number_words();
  void read_scale(StatedValue& value);
  std::span<const knowledge::Unit* const> read_unit();
  [[nodiscard]] bool may_be_in_unit(std::size_t ahead) const;

  // value_reader_dates.cpp
  StatedValue with_last_month(const StatedValue& first);
  StatedValue with_zone(StatedValue value);
  std::optional<StatedValue> read_date();
  bool read_figure_date(StatedValue& value);
  int read_date_figures(std::size_t fewest, std::size_t most);
  [[nodiscard]] bool is_a_verb_next() const;
  [[nodiscard]] bool names_a_month(std::size_t at) const;
  bool read_spelled_date(Date& date);
  std::optional<int> read_time();

  std::span<const Token> tokens_;
  std::size_t start_;
  std::size_t at_;
  bool ranges_;
  ValueMatch::Form form_ = ValueMatch::Form::kPlain;
  bool half_day_ = false;  // Of the last time that was read.
};

}  // namespace warrant::claims::values
