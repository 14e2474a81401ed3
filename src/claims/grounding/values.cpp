#include "claims/grounding/values.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/english/tokens.h"

namespace warrant::claims {
namespace {

using knowledge::Date;
using knowledge::Decimal;
using knowledge::Unit;

// Shares of the known value.
constexpr double kNoise = 1e-9;
constexpr double kWholeRounding = 0.005;  // 225 for 224.7, but not 1 for 1.2.
constexpr double kRounding = 0.02;
constexpr double kAbout = 0.05;
constexpr double kAboutRound = 0.10;  // "About 100" for 92.
constexpr double kNotAbout = 0.20;

constexpr std::size_t kLongestValueText = 12;  // In tokens.

Truth truth_of(bool holds) { return holds ? Truth::kTrue : Truth::kFalse; }

bool is_year(const StatedValue& value) { return !value.is_date && value.could_be_year; }

StatedValue as_date(StatedValue value) {
  if (value.is_date) return value;
  value.is_date = true;
  value.date = {.year = static_cast<int>(value.number.to_double())};
  value.upper_date = {.year = static_cast<int>(value.upper.to_double())};
  return value;
}

int weekday_of(const StatedValue& value) {
  namespace chrono = std::chrono;
  const Date& date = value.date;
  if (value.weekday >= 0 || date.year == 0 || date.day == 0) return value.weekday;
  const chrono::sys_days day = chrono::year(date.year) / date.month / date.day;
  return static_cast<int>(chrono::weekday(day).iso_encoding()) - 1;
}

// Compares the fields that `stated` has. Nothing when `known` lacks one that would decide.
std::optional<int> order_of_dates(const Date& known, const Date& stated) {
  const auto fields = {std::pair(known.year, stated.year), std::pair(known.month, stated.month),
                       std::pair(known.day, stated.day), std::pair(known.second + 1, stated.second + 1)};
  for (const auto& [have, said] : fields) {
    if (said == 0) continue;
    if (have == 0) return std::nullopt;
    if (have != said) return have < said ? -1 : 1;
  }
  return 0;
}

Truth within(Bound bound, int to_lower, int to_upper) {
  switch (bound) {
    case Bound::kBelow:
      return truth_of(to_lower < 0);
    case Bound::kAtMost:
      return truth_of(to_lower <= 0);
    case Bound::kAbove:
      return truth_of(to_lower > 0);
    case Bound::kAtLeast:
      return truth_of(to_lower >= 0);
    case Bound::kBetween:
      return truth_of(to_lower >= 0 && to_upper <= 0);
    default:
      return truth_of(to_lower == 0);
  }
}

Truth date_truth(const StatedValue& stated, const Date& date, const StatedValue& known) {
  const std::optional<int> lower = order_of_dates(known.date, date);
  const std::optional<int> upper = stated.bound == Bound::kBetween ? order_of_dates(known.date, stated.upper_date) : 0;
  // "Before June" does not say of which year.
  const bool floats = stated.bound != Bound::kExact && date.year == 0 && date.second < 0;
  if (!lower || !upper || floats || (stated.weekday >= 0 && weekday_of(known) < 0)) return Truth::kUnknown;
  if (stated.weekday >= 0 && stated.weekday != weekday_of(known)) return Truth::kFalse;
  const Truth truth = within(stated.bound, *lower, *upper);
  return stated.bound == Bound::kAbout && truth == Truth::kFalse ? Truth::kUnknown : truth;
}

Agreement compare_dates(const StatedValue& stated, const StatedValue& known) {
  Agreement agreement{date_truth(stated, stated.date, known), confidence::kExact};
  agreement.comparable = agreement.truth != Truth::kUnknown || (stated.date.year != 0 && known.date.year != 0);
  constexpr int kHalfDay = 12 * 3600;
  if (stated.half_day && agreement.truth == Truth::kFalse && known.date.second == stated.date.second + kHalfDay) {
    agreement.truth = Truth::kUnknown;
    agreement.note = "the time does not say that it is after noon";
  }
  if (stated.month_first && date_truth(stated, *stated.month_first, known) != agreement.truth) {
    agreement.truth = Truth::kAmbiguous;
    agreement.note = "the day and the month could be either way round";
  }
  return agreement;
}

// Half of the last place that was written, or of the last that is not zero.
double half_step(Decimal number, bool significant) {
  for (; significant && number.digits != 0 && number.digits % 10 == 0; number.digits /= 10) ++number.exponent;
  return std::pow(10.0, number.exponent) / 2;
}

class NumberComparison {
 public:
  NumberComparison(const StatedValue& stated, const StatedValue& known)
      : stated_(stated), known_(known), amount_(known.number.to_double()) {}

  Agreement run(const RelationSense& sense) && {
    if (!align_units(sense)) return std::move(agreement_);
    agreement_.comparable = true;
    if (stated_.bound == Bound::kAbout) {
      agreement_.truth = is_about();
    } else if (stated_.bound == Bound::kExact && order(stated_.number) != 0) {
      agreement_.truth = is_rounded();
    } else {
      agreement_.truth = within(stated_.bound, order(stated_.number), order(stated_.upper));
      const bool misleads = stated_.ceiling ? order(stated_.number) != 0 : stated_.near && !is_within(kAboutRound);
      if (misleads && agreement_.truth == Truth::kTrue) agreement_.truth = Truth::kUnknown;
    }
    // Nothing says that the known number counts the same thing: 10 users are not 50 GB.
    if (agreement_.truth == Truth::kFalse && known_.units.empty() && !stated_.units.empty() &&
        sense.dimension.empty()) {
      agreement_.truth = Truth::kUnknown;
    }
    return std::move(agreement_);
  }

 private:
  void assume(double sureness, std::string note) {
    agreement_.confidence = std::min(agreement_.confidence, sureness);
    agreement_.note = std::move(note);
  }

  bool align_units(const RelationSense& sense) {
    if (stated_.units.empty() && !known_.units.empty()) {
      agreement_.assumed_unit = true;
      assume(confidence::kAssumed, fmt::format("the number is taken to be in {}", known_.units.front()->symbol));
    }
    if (stated_.units.empty()) return true;
    if (known_.units.empty()) {
      agreement_.assumed_unit = true;
      assume(confidence::kAssumed, "the knowledge gives no unit, so the number is compared as written");
      return sense.unit.empty() && std::ranges::any_of(stated_.units, [&](const Unit* unit) {
               return sense.dimension.empty() || unit->dimension == sense.dimension ||
                      (sense.dimension == "speed" && unit->dimension == "length/time");
             });
    }
    const Unit& own = *known_.units.front();
    money_ = own.is_money();
    if (std::ranges::count(stated_.units, &own) != 0) return true;
    for (const Unit* unit : stated_.units) {
      if (const std::optional<double> converted = knowledge::convert(amount_, own, *unit)) {
        amount_ = *converted;
        converted_ = true;
        agreement_.confidence = confidence::kDerivedWord;
        return true;
      }
    }
    agreement_.note = fmt::format("{} cannot be converted to {}", stated_.units.front()->symbol, own.symbol);
    return false;
  }

  [[nodiscard]] double gap() const { return std::abs(amount_ - stated_.number.to_double()); }
  [[nodiscard]] bool is_within(double share) const { return gap() <= (share + kNoise) * std::abs(amount_); }

  [[nodiscard]] int order(const Decimal& said) const {
    if (!converted_) return known_.number < said ? -1 : known_.number == said ? 0 : 1;
    const double difference = amount_ - said.to_double();
    return std::abs(difference) <= kNoise * std::abs(amount_) ? 0 : difference < 0 ? -1 : 1;
  }

  Truth is_about() {
    agreement_.confidence = std::min(agreement_.confidence, confidence::kShortName);
    if (is_within(kAbout) || (is_within(kAboutRound) && gap() <= half_step(stated_.number, true))) return Truth::kTrue;
    return is_within(kNotAbout) ? Truth::kUnknown : Truth::kFalse;
  }

  // A measure may be rounded to the places that are written. A price may not.
  Truth is_rounded() {
    const bool rounds = gap() <= half_step(stated_.number, false) * (1 + kNoise);
    const bool priced = money_ || (!stated_.units.empty() && stated_.units.front()->is_money() && known_.units.empty());
    // Nor may a share: 99.95% is not 100%.
    const bool share = !known_.units.empty() && known_.units.front()->dimension == "ratio";
    if (!rounds || share || (priced && !stated_.scaled) || !is_within(kNotAbout)) return Truth::kFalse;
    // Without a unit it may be a version or a code, of which every digit counts.
    const bool measured = !known_.units.empty();
    const bool coarse = stated_.number.exponent == 0 && !converted_;
    if ((!measured && !stated_.scaled) || !is_within(stated_.scaled ? kAbout : coarse ? kWholeRounding : kRounding)) {
      return converted_ || stated_.scaled ? Truth::kUnknown : Truth::kFalse;
    }
    assume(confidence::kShortName, "the number is rounded");
    return Truth::kTrue;
  }

  const StatedValue& stated_;
  const StatedValue& known_;
  double amount_;  // The known number in the stated unit.
  bool converted_ = false;
  bool money_ = false;
  Agreement agreement_{.confidence = confidence::kExact};
};

// Figures that were kept as text because each of them counts: version 1.10 is not 1.1, nor 02134 the code 2134.
bool is_code(std::string_view text, const RelationSense& sense) {
  if (text.size() < 2 || text.find_first_not_of("0123456789.") != std::string_view::npos) return false;
  const bool padded = text[0] == '0' && is_digit(text[1]);
  return std::ranges::count(text, '.') < 2 && (padded || (sense.relation->from_table && contains(text, ".")));
}

std::optional<StatedValue> value_in_text(std::string_view text) {
  const std::vector<Token> tokens = tokenise(text, {0, text.size()}, kLongestValueText);
  if (tokens.empty() || tokens.size() > kLongestValueText) return std::nullopt;
  const std::optional<ValueMatch> read = read_value(tokens, 0);
  if (!read || read->length != tokens.size() || read->value.bound != Bound::kExact || read->value.month_first)
    return std::nullopt;
  return read->value;
}

}  // namespace

std::optional<StatedValue> known_value(const knowledge::Knowledge& knowledge, knowledge::TermId term,
                                       const RelationSense& sense) {
  using Kind = knowledge::Value::Kind;
  const knowledge::Value value = knowledge.value(term);
  if (value.kind == Kind::kDate) return StatedValue{.is_date = true, .date = value.date};
  if (value.kind == Kind::kBoolean) return std::nullopt;
  if (value.kind != Kind::kNumber) {
    const std::string text = knowledge.display(term);
    return is_code(text, sense) ? std::nullopt : value_in_text(text);
  }
  StatedValue known{.number = value.number};
  const std::string& unit =
      value.unit_text.empty() || value.unit_text == sense.unit + sense.period ? sense.unit : value.unit_text;
  if (!unit.empty()) known.units = knowledge::units_named(unit);
  known.could_be_year =
      unit.empty() && value.number.exponent == 0 && value.number.digits >= 1000 && value.number.digits <= 2999;
  return known;
}

Agreement compare(const StatedValue& stated, const StatedValue& known, const RelationSense& sense) {
  if (!stated.is_date && !known.is_date) return NumberComparison(stated, known).run(sense);
  if ((!stated.is_date && !is_year(stated)) || (!known.is_date && !is_year(known))) return {};
  return compare_dates(as_date(stated), as_date(known));
}

bool is_same_range(const StatedValue& stated, std::string_view text, const RelationSense& sense) {
  if (stated.bound != Bound::kBetween) return false;
  StatedValue low = stated;
  low.bound = Bound::kExact;
  StatedValue high = low;
  std::tie(high.number, high.date) = std::tie(stated.upper, stated.upper_date);
  for (const std::string_view dash : {" - ", "–", " to ", "-"}) {
    const std::size_t cut = text.find(dash);
    if (cut == std::string_view::npos) continue;
    std::optional<StatedValue> first = value_in_text(text.substr(0, cut));
    std::optional<StatedValue> last = value_in_text(text.substr(cut + dash.size()));
    if (!first || !last) continue;
    if (last->units.empty()) last->units = first->units.empty() ? knowledge::units_named(sense.unit) : first->units;
    if (first->units.empty()) first->units = last->units;
    return compare(low, *first, sense).truth == Truth::kTrue && compare(high, *last, sense).truth == Truth::kTrue;
  }
  return false;
}

std::optional<int> order_of(const StatedValue& left, const StatedValue& right) {
  if (left.is_date != right.is_date || left.units.empty() != right.units.empty()) return std::nullopt;
  if (left.is_date) {
    const std::optional<int> order = order_of_dates(left.date, right.date);
    const std::optional<int> back = order_of_dates(right.date, left.date);
    return left.weekday < 0 && order && back ? order : std::nullopt;
  }
  if (left.units.empty() || left.units.front() == right.units.front())
    return left.number < right.number ? -1 : left.number == right.number ? 0 : 1;
  const std::optional<double> converted =
      knowledge::convert(left.number.to_double(), *left.units.front(), *right.units.front());
  if (!converted) return std::nullopt;
  const double difference = *converted - right.number.to_double();
  return std::abs(difference) <= kNoise * std::abs(*converted) ? 0 : difference < 0 ? -1 : 1;
}

}  // namespace warrant::claims
