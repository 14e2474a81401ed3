#include "claims/decision/figures.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iterator>

#include "claims/spans/value_reader.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kTokensRead = 2000;
constexpr std::size_t kFiguresInTwoSteps = 7;  // With more, almost any number follows.
constexpr double kRoughly = 0.04;
constexpr double kPercent = 100;
constexpr double kSmallCount = 12;

bool is_a_share(const StatedValue& value) { return !value.units.empty() && value.units.front()->dimension == "ratio"; }

using Sort = Figure::Sort;

// What two figures may be made into.
std::vector<Figure> results_of(Figure a, Figure b) {
  const double x = a.amount;
  const double y = b.amount;
  if (y == 0 || x == 0 || (a.sort == Sort::kShare && b.sort != Sort::kShare)) return {};
  if (b.sort == Sort::kShare && a.sort != Sort::kShare)
    return {{x * y / kPercent, a.sort}, {x * (1 + (y / kPercent)), a.sort}, {x * (1 - (y / kPercent)), a.sort}};
  if (a.sort == Sort::kMoney && b.sort == Sort::kPlain) return {{x * y, a.sort}, {x / y, a.sort}};
  if (a.sort != b.sort) return {};
  std::vector<Figure> results{{x + y, a.sort}, {x - y, a.sort}, {x / y, Sort::kPlain}};
  if (a.sort == Sort::kPlain) results.push_back({x * y, a.sort});
  if (a.sort != Sort::kShare)
    results.insert(results.end(), {{kPercent * x / y, Sort::kShare}, {kPercent * (x - y) / y, Sort::kShare}});
  return results;
}

bool is_it(Figure figure, const StatedValue& stated) {
  // A number may be money without its sign.
  const bool suits = figure.sort == figure_of(stated).sort || (stated.units.empty() && figure.sort == Sort::kMoney);
  return suits && figure.amount != 0 && comes_to(figure.amount, stated);
}

}  // namespace

std::vector<StatedValue> values_in(std::string_view text) {
  const std::vector<Token> tokens = tokenise(text, {0, text.size()}, kTokensRead);
  std::vector<StatedValue> values;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::optional<ValueMatch> match = read_value(tokens, at);
    if (!match) continue;
    values.push_back(match->value);
    if (match->value.bound == Bound::kBetween) {
      values.push_back(match->value);
      values.back().number = match->value.upper;
      values.back().date = match->value.upper_date;
    }
    at += match->length - 1;
  }
  return values;
}

bool comes_to(double amount, const StatedValue& stated) {
  const double wanted = std::abs(stated.number.to_double());
  const double slack =
      std::max(std::pow(10.0, stated.number.exponent) * 0.501, stated.bound == Bound::kAbout ? wanted * kRoughly : 0);
  return std::abs(std::abs(amount) - wanted) <= slack ||
         (is_a_share(stated) && std::abs(amount) <= 1 && std::abs((std::abs(amount) * kPercent) - wanted) <= slack);
}

bool is_the_same(const StatedValue& known, const StatedValue& stated) {
  if (known.is_date != stated.is_date) return false;
  if (known.is_date) {
    constexpr int kHalfDay = 12 * 60 * 60;
    const auto agree = [](int one, int other) { return one == 0 || other == 0 || one == other; };
    const bool has_days = known.date.month != 0 && stated.date.month != 0;
    const bool has_times = known.date.second >= 0 && stated.date.second >= 0;
    return (has_days || has_times) && agree(known.date.year, stated.date.year) &&
           agree(known.date.month, stated.date.month) && agree(known.date.day, stated.date.day) &&
           (!has_times || stated.zone || known.date.second % kHalfDay == stated.date.second % kHalfDay);
  }
  const double amount = known.number.to_double();
  const auto share_a_dimension = [](const knowledge::Unit* one, const knowledge::Unit* other) {
    return one->dimension == other->dimension;
  };
  if (!known.units.empty() && !stated.units.empty() &&
      std::ranges::find_first_of(known.units, stated.units, share_a_dimension) == known.units.end())
    return false;
  if (comes_to(amount, stated)) return true;
  const std::optional<double> converted = known.units.empty() || stated.units.empty()
                                              ? std::nullopt
                                              : knowledge::convert(amount, *known.units.front(), *stated.units.front());
  return converted && comes_to(*converted, stated);
}

bool is_a_small_count(const StatedValue& value) {
  return !value.is_date && value.units.empty() && value.number.to_double() <= kSmallCount;
}

Figure figure_of(const StatedValue& value) {
  const bool is_money = std::ranges::any_of(value.units, &knowledge::Unit::is_money);
  return {std::abs(value.number.to_double()), is_a_share(value) ? Sort::kShare
                                              : is_money        ? Sort::kMoney
                                                                : Sort::kPlain};
}

bool is_one_step_from(std::span<const Figure> some, std::span<const Figure> others, const StatedValue& stated) {
  const auto gives_it = [&](Figure a, Figure b) {
    return std::ranges::any_of(results_of(a, b), [&](Figure result) { return is_it(result, stated); });
  };
  return std::ranges::any_of(some, [&](const Figure& a) {
    return std::ranges::any_of(others, [&](const Figure& b) { return &a != &b && (gives_it(a, b) || gives_it(b, a)); });
  });
}

bool follows_from(std::span<const Figure> figures, const StatedValue& stated) {
  if (is_one_step_from(figures, figures, stated)) return true;
  for (std::size_t first = 0; first < figures.size(); ++first) {
    Figure sum = figures[first];
    for (const Figure next : figures.subspan(first + 1)) {
      sum.amount += next.sort == sum.sort ? next.amount : 0;
      if (next.sort == sum.sort && is_it(sum, stated)) return true;
    }
  }
  if (figures.size() > kFiguresInTwoSteps || is_a_share(stated)) return false;
  for (const Figure& a : figures) {
    for (const Figure& b : figures) {
      std::vector<Figure> rest;
      std::ranges::copy_if(figures, std::back_inserter(rest), [&](const Figure& c) { return &c != &a && &c != &b; });
      std::vector<Figure> halfway = &a == &b ? std::vector<Figure>() : results_of(a, b);
      std::erase_if(halfway, [&](Figure each) { return each.sort != a.sort; });
      if (is_one_step_from(halfway, rest, stated)) return true;
    }
  }
  return false;
}

int days_between(knowledge::Date from, knowledge::Date to, int this_year) {
  const auto day_of = [](const knowledge::Date& date) {
    return std::chrono::sys_days(std::chrono::year(date.year) / date.month / date.day);
  };
  const bool has_years = from.year != 0 && to.year != 0;
  if (!has_years) from.year = to.year = std::max({from.year, to.year, this_year});
  const auto days = static_cast<int>((day_of(to) - day_of(from)).count());
  constexpr int kYear = 365;
  return has_years || std::abs(days) <= kYear / 2 ? days : days - (days > 0 ? kYear : -kYear);
}

}  // namespace warrant::claims
