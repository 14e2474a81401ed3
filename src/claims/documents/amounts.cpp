#include "claims/documents/amounts.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "claims/documents/vocabulary.h"

namespace warrant::claims::prose {
namespace {

constexpr double kSameNumber = 1e-9;
// "A month" is neither 30 days nor another number, and 20 kg is roughly 44 lb.
constexpr double kNearNumber = 0.08;
constexpr double kRoughNumber = 0.3;  // "About two weeks" may be 12 days.
constexpr int kHalfDay = 12 * 3600;

Agreement compare_dates(const Amount& claimed, const Amount& stated) {
  const StatedValue& ours = claimed.value;
  const StatedValue& theirs = stated.value;
  if (ours.month_first != theirs.month_first) return Agreement::kApart;
  bool differs = false;
  bool says_more = false;
  bool shares = false;
  const auto compare = [&](int mine, int other, int unstated) {
    says_more = says_more || (mine != unstated && other == unstated);
    if (mine == unstated || other == unstated) return;
    shares = true;
    differs = differs || mine != other;
  };
  const int day = ours.half_day || theirs.half_day ? kHalfDay : 2 * kHalfDay;
  compare(ours.date.second % day, theirs.date.second % day, -1);
  compare(ours.date.day, theirs.date.day, 0);
  compare(ours.date.month, theirs.date.month, 0);
  compare(ours.date.year, theirs.date.year, 0);
  compare(ours.weekday, theirs.weekday, -1);
  differs = differs || ours.upper_date != theirs.upper_date;
  const bool says_less =
      (ours.date.day == 0 && theirs.date.day != 0) || (ours.date.second < 0 && theirs.date.second >= 0);
  if (!shares || says_more || says_less) return Agreement::kApart;

  const bool is_clock = theirs.date.second >= 0;
  const auto side = [&](const Amount& amount) {
    return is_clock && amount.value.bound == Bound::kBelow ? std::pair(Side::kBy, Bound::kExact)
                                                           : std::pair(amount.side, amount.value.bound);
  };
  if (side(claimed) == side(stated)) {
    // To be closed on Sundays is not to be open on Saturdays.
    const bool is_one_of_many = theirs.weekday >= 0 && theirs.date == knowledge::Date() && stated.side == Side::kPoint;
    return !differs ? Agreement::kSame : is_one_of_many ? Agreement::kApart : Agreement::kOther;
  }
  // A Wednesday is not at odds with "from Monday".
  if (differs && theirs.weekday >= 0 && theirs.date == knowledge::Date()) return Agreement::kApart;
  if (side(claimed).second != Bound::kExact || side(stated).second != Bound::kExact) return Agreement::kApart;
  // "Check-in is at 3" and "from 3"; "by Friday" and "until Friday".
  const auto [low, high] = std::minmax({side(claimed).first, side(stated).first});
  const bool is_loose = (low == Side::kPoint && high != Side::kUntil) || (low == Side::kUntil && high == Side::kBy);
  if (!is_loose) return Agreement::kApart;
  return !differs ? Agreement::kSame : low == Side::kUntil || !is_clock ? Agreement::kOther : Agreement::kApart;
}

// What to multiply the claimed number by to have it in the stated unit.
std::optional<double> conversion(const StatedValue& claimed, const StatedValue& stated) {
  // An age may go without its unit.
  static const knowledge::Unit* const kYears = knowledge::find_unit("yr");
  const auto is_bare = [](const StatedValue& value) {
    return value.units.empty() || (value.units.front() == kYears && value.bound != Bound::kExact);
  };
  if (claimed.units.empty() || stated.units.empty())
    return is_bare(claimed) && is_bare(stated) ? std::optional(1.0) : std::nullopt;
  if (std::ranges::find_first_of(claimed.units, stated.units) != claimed.units.end()) return 1;
  const knowledge::Unit& from = *claimed.units.front();
  const knowledge::Unit& to = *stated.units.front();
  return from.offset == 0 && to.offset == 0 ? knowledge::convert(1, from, to) : std::nullopt;
}

bool bounds_agree(const Amount& claimed, const Amount& stated) {
  const auto bound = [](const Amount& amount, const Amount& other) {
    const bool is_least = amount.demanded && amount.value.bound == Bound::kExact &&
                          (other.value.bound == Bound::kAtLeast || other.last_call);
    return is_least ? Bound::kAtLeast : amount.value.bound;
  };
  const Bound ours = bound(claimed, stated);
  const Bound theirs = bound(stated, claimed);
  if (claimed.ahead || stated.ahead) {
    if (claimed.within != stated.within) return false;
    if (claimed.last_call || stated.last_call)
      return (claimed.last_call || ours == Bound::kAtLeast) && (stated.last_call || theirs == Bound::kAtLeast);
    return ours == theirs;
  }
  if (ours == theirs || (ours == Bound::kAbout && theirs == Bound::kExact)) return true;
  // "Up to 5 days" is "within 5 days", and not "5 days".
  return (ours == Bound::kAtMost && theirs == Bound::kExact && (stated.within || stated.is_allowance)) ||
         (theirs == Bound::kAtMost && ours == Bound::kExact && claimed.within);
}

}  // namespace

Agreement compare_amounts(const Amount& claimed, const Amount& stated) {
  const StatedValue& ours = claimed.value;
  const StatedValue& theirs = stated.value;
  if (ours.is_date || theirs.is_date)
    return ours.is_date == theirs.is_date ? compare_dates(claimed, stated) : Agreement::kApart;
  if (claimed.is_ordinal != stated.is_ordinal) return Agreement::kApart;
  if (claimed.is_free || stated.is_free) {
    const auto is_price = [](const Amount& amount) { return amount.is_money() && amount.value.bound == Bound::kExact; };
    if (!is_price(claimed) || !is_price(stated)) return Agreement::kApart;
    return ours.number == theirs.number ? Agreement::kSame : Agreement::kOther;
  }
  const std::optional<double> factor = conversion(ours, theirs);
  if (!factor) return Agreement::kApart;
  const double number = ours.number.to_double() * *factor;
  if (!bounds_agree(claimed, stated)) {
    const bool is_limit = ours.bound == Bound::kAtMost || (ours.bound == Bound::kExact && claimed.within);
    if (theirs.bound == Bound::kBetween && is_limit && stated.is_duration() && !stated.ahead &&
        number == theirs.upper.to_double())
      return Agreement::kSame;
    // "In 2 days", where the source gives 5 to 7.
    const bool is_outside =
        theirs.bound == Bound::kBetween && ours.bound == Bound::kExact &&
        (number < theirs.number.to_double() || (number > theirs.upper.to_double() && !claimed.within));
    return is_outside ? Agreement::kOther : Agreement::kApart;
  }
  const auto gap = [](double a, double b) { return a == b ? 0 : std::abs(a - b) / std::max(std::abs(a), std::abs(b)); };
  const double widest =
      std::max(gap(number, theirs.number.to_double()), gap(ours.upper.to_double() * *factor, theirs.upper.to_double()));
  if (*factor == 1 ? ours.number == theirs.number && ours.upper == theirs.upper : widest < kSameNumber)
    return Agreement::kSame;
  if (ours.bound == Bound::kAbout && theirs.bound != Bound::kAbout && widest < kRoughNumber) return Agreement::kApart;
  return (*factor != 1 || theirs.bound == Bound::kAbout) && widest < kNearNumber ? Agreement::kApart
                                                                                 : Agreement::kOther;
}

bool falls_within(const Amount& instance, const Amount& rule) {
  const StatedValue& ours = instance.value;
  const StatedValue& theirs = rule.value;
  if (ours.is_date || theirs.is_date || instance.is_free || rule.is_free || instance.is_ordinal || rule.is_ordinal ||
      instance.ahead != rule.ahead || instance.within || instance.last_call || ours.bound != Bound::kExact)
    return false;
  const std::optional<double> factor = conversion(ours, theirs);
  if (!factor) return false;
  const double number = ours.number.to_double() * *factor;
  const double edge = theirs.number.to_double();
  // A month is not so many days that a figure near the edge could be placed.
  if (*factor != 1 && std::abs(number - edge) < kNearNumber * edge) return false;
  switch (rule.last_call ? Bound::kAtLeast : theirs.bound) {
    case Bound::kBelow:
      return number < edge;
    case Bound::kAtMost:
      return number <= edge;
    case Bound::kAbove:
      return number > edge;
    case Bound::kAtLeast:
      return number >= edge;
    case Bound::kBetween:
      return number >= edge && number <= theirs.upper.to_double();
    default:
      return false;
  }
}

bool is_narrower(const Amount& one, const Amount& other) {
  const Bound bound = one.value.bound;
  if (one.value.ceiling || other.value.ceiling || bound == Bound::kExact || bound == Bound::kAbout ||
      bound == Bound::kBetween)
    return false;
  Amount edge = one;
  edge.value.bound = Bound::kExact;
  return falls_within(edge, other);
}

bool names_days(const Term& term) {
  if (!term.amount) return term.has(Trait::kDays) && term.is_head;
  return term.is_date() && term.amount->value.weekday >= 0 && term.amount->value.date == knowledge::Date();
}

Days days_of(TermSpan terms) {
  static const Days kWorkingDays(0b0011111);
  Days days;
  int from = -1;
  for (const Term& term : terms) {
    if (!names_days(term)) continue;
    if (term.negated || term.zone == Zone::kUnless || term.link == Link::kMarked ||
        (term.in_subject && term.slot != Slot::kAdjunct))
      return {};
    if (!term.amount) {
      days |= same_word(term, term_of_class(Trait::kDays)) ? kWorkingDays : ~kWorkingDays;
      continue;
    }
    const int day = term.amount->value.weekday;
    const Side side = term.amount->side;
    if (term.amount->value.bound != Bound::kExact || side == Side::kBy || (side == Side::kUntil) != (from >= 0))
      return {};
    days.set(static_cast<std::size_t>(day));
    for (int each = from; each >= 0 && each != day; each = (each + 1) % static_cast<int>(days.size()))
      days.set(static_cast<std::size_t>(each));
    from = side == Side::kFrom ? day : -1;
  }
  return from < 0 ? days : Days();
}

bool is_same_figure(const Amount& claimed, const Amount& stated) {
  const auto bare = [](const Amount& amount) {
    Amount figure{.value = amount.value, .is_free = amount.is_free, .is_ordinal = amount.is_ordinal};
    if (figure.value.bound != Bound::kBetween) figure.value.bound = Bound::kExact;
    return figure;
  };
  return compare_amounts(bare(claimed), bare(stated)) == Agreement::kSame;
}

}  // namespace warrant::claims::prose
