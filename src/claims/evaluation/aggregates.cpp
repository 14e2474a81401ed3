// What ranges over a value for each member: sums and the like, tops and ranks.
#include <algorithm>
#include <utility>

#include "claims/evaluation/amounts.h"
#include "claims/evaluation/dates.h"
#include "claims/evaluation/row_arithmetic.h"
#include "claims/evaluation/run.h"

namespace warrant::claims::evaluation {
namespace {

// Past this a fraction no longer fits two words, and adding to it takes far longer.
constexpr std::uint64_t kQuotientSteps = 100;
constexpr std::size_t kFewMembers = 4;

std::uint64_t plus_unlisted(std::size_t listed, const Set& members) {
  return members.unlisted == kUnbounded ? kUnbounded : listed + members.unlisted;
}

Datum counted(std::size_t least, std::uint64_t spread, const Doubt& why) {
  return {.kind = Datum::Kind::kNumber,
          .precision = Precision::kCount,
          .number = Rational(static_cast<std::int64_t>(least)),
          .units = {.plain = true},
          .spread = spread,
          .doubt = spread == 0 ? Doubt() : why};
}

}  // namespace

// Fetches the arrays of the current row's cells, if there are rows enough.
void Run::expect_visits(Node& each, std::size_t visits) {
  if (each.op() == Op::kCell && each.args.empty()) array_for(each, *each.formula.column, visits);
  if (each.op() != Op::kPlus && each.op() != Op::kDifference && each.op() != Op::kProduct) return;
  for (Node& arg : each.args) expect_visits(arg, visits);
}

void Run::measure(Node& each, std::span<const Member> members, Measured& measured, const auto& visit) {
  expect_visits(each, members.size());
  Datum& first = measured.first;
  std::optional<RowArithmetic> quick;
  bool is_tried = members.size() < kFewMembers;
  for (const Member member : members) {
    if (!spend(1)) return;
    if (const Rational* number = quick ? quick->value_for(member.thing) : nullptr) {
      visit(member, *number);
      continue;
    }
    Datum own = operand(each, member);
    if (own.is_known() && !first.is_known()) first = own;
    if (own.kind == Datum::Kind::kNumber && !member.is_group() && !std::exchange(is_tried, true) &&
        own.units == first.units)
      quick = RowArithmetic::of(*this, each, member);
    Cause cause = own.kind == first.kind ? Cause::kNone : Cause::kUnlike;
    if (own.kind == Datum::Kind::kDate) {
      const std::optional<std::int64_t> place = place_in_time(own, first);
      own.number = Rational(place.value_or(0));
      if (!place) cause = Cause::kUnlike;
    } else if (own.is_known() && cause == Cause::kNone) {
      if (own.units != first.units || own.precision == Precision::kQuotient) spend(kQuotientSteps);
      cause = align(first, own);
      first.precision = std::max(first.precision, own.precision);
      first.rough = first.rough || own.rough;
      if (own.wraps) cause = Cause::kUnlike;
    }
    if (own.is_known() && cause == Cause::kNone) {
      visit(member, own.number);
      continue;
    }
    measured.unknown.push_back(member);
    if (!measured.doubt) measured.doubt = own.is_known() ? Doubt{cause, member, &each} : own.doubt;
  }
}

Datum Run::aggregate(Node& node, Member current) {
  const SetPtr members = set(node.args[0], current);
  allowances_ |= kOverSet;
  if (node.op() == Op::kCount)
    return counted(members->sure.size(), plus_unlisted(members->maybe.size(), *members), members->doubt);
  if (members->sure.empty())
    return unknown(members->doubt ? members->doubt : Doubt{Cause::kNoMembers, current, node.args.data()});
  if (node.op() == Op::kMin || node.op() == Op::kMax) return extreme(node, *members, current);
  if (!members->is_certain()) return unknown(members->doubt);

  Measured measured;
  Rational total;
  std::vector<Rational> all;
  const bool is_median = node.op() == Op::kMedian;
  measure(node.args[1], members->sure, measured, [&](Member /*member*/, const Rational& number) {
    if (is_median) return all.push_back(number);
    total += number;
  });
  if (measured.doubt || is_exhausted()) return unknown(measured.doubt);
  const Datum& first = measured.first;
  if (first.kind != Datum::Kind::kNumber) return unknown({Cause::kUnlike, current, &node});
  Datum result{.kind = Datum::Kind::kNumber,
               .precision = Precision::kQuotient,
               .relative = first.relative,
               .units = first.units};
  if (is_median) {
    spend(all.size() * kValueSteps);
    const auto upper = all.begin() + (std::ssize(all) / 2);
    std::nth_element(all.begin(), upper, all.end());
    result.number = all.size() % 2 == 1 ? *upper : (*upper + *std::max_element(all.begin(), upper)) / Rational(2);
  } else if (node.op() == Op::kMean) {
    result.number = total / Rational(std::ssize(members->sure));
  } else {
    result.number = total;
    result.precision = std::max(first.precision, first.units.plain ? Precision::kCount : Precision::kSum);
  }
  return result;
}

Datum Run::extreme(Node& node, const Set& members, Member current) {
  const int better = node.op() == Op::kMax ? 1 : -1;
  Measured measured;
  std::optional<std::pair<Rational, Member>> best;
  measure(node.args[1], members.sure, measured, [&](Member member, const Rational& number) {
    if (!best || order_of(number, best->first) == better) best.emplace(number, member);
  });
  // What may not belong matters only if it would win.
  Doubt doubt = members.unlisted != 0 ? members.doubt : Doubt();
  measure(node.args[1], members.maybe, measured, [&](Member /*member*/, const Rational& number) {
    if (!best || order_of(number, best->first) == better) doubt = members.doubt;
  });
  if (measured.doubt) doubt = measured.doubt;
  if (!best) return unknown(doubt ? doubt : Doubt{Cause::kNoMembers, current, node.args.data()});
  Datum result = operand(node.args[1], best->second);
  if (!doubt) return result;
  if (result.kind != Datum::Kind::kNumber) return unknown(doubt);
  result.spread = kUnbounded;
  result.downward = better < 0;
  result.doubt = doubt;
  return result;
}

Set Run::top(Node& node, Member current) {
  const SetPtr from = set(node.args[0], current);
  allowances_ |= kOverSet;
  Set best{.inhabited = !from->sure.empty()};
  std::int64_t places = 1;
  if (node.args.size() > 2) {
    const Datum wanted = operand(node.args[2], current);
    places = wanted.kind == Datum::Kind::kNumber ? wanted.number.as_integer().value_or(0) : 0;
    if (places < 1) return {.unlisted = kUnbounded, .doubt = {Cause::kUnlike, current, &node.args[2]}};
  }
  const int better = node.op() == Op::kTop ? 1 : -1;
  const auto is_better = [&](const auto& one, const auto& other) { return order_of(one.first, other.first) == better; };

  // Those that are still in the running: fewer than `places` sure members are known to be ahead of them.
  Measured measured;
  Ranked running;
  std::optional<Rational> last;
  std::size_t room = 2 * static_cast<std::size_t>(std::min(places, std::ssize(from->sure)));
  const auto is_behind = [&](const Rational& number) { return last && order_of(*last, number) == better; };
  const auto drop = [&](Member member) {
    if (from->unlisted != 0) best.ruled_out.push_back(member);
  };
  const auto cut = [&] {
    if (std::ssize(running) < places) return;
    spend(running.size() * kValueSteps);
    std::nth_element(running.begin(), running.begin() + (places - 1), running.end(), is_better);
    last = running[static_cast<std::size_t>(places - 1)].first;
    std::erase_if(running, [&](const auto& each) { return is_behind(each.first) && (drop(each.second), true); });
    room = 2 * running.size();
  };
  measure(node.args[1], from->sure, measured, [&](Member member, const Rational& number) {
    if (is_behind(number)) return drop(member);
    running.emplace_back(number, member);
    if (running.size() > room) cut();
  });
  cut();
  Ranked rivals;
  measure(node.args[1], from->maybe, measured, [&](Member member, const Rational& number) {
    if (!is_behind(number)) rivals.emplace_back(number, member);
  });

  const auto in_order = [&](const auto& one, const auto& other) {
    return one.first == other.first ? one.second < other.second : is_better(one, other);
  };
  if (!std::ranges::is_sorted(running, in_order)) std::ranges::sort(running, in_order);
  std::ranges::sort(rivals, is_better);
  const std::uint64_t unseen = plus_unlisted(measured.unknown.size(), *from);
  for (const auto& each : running) {
    const auto ahead = (std::lower_bound(running.begin(), running.end(), each, is_better) - running.begin()) +
                       (std::lower_bound(rivals.begin(), rivals.end(), each, is_better) - rivals.begin());
    const bool is_sure = ahead < places && unseen < static_cast<std::uint64_t>(places - ahead);
    (is_sure ? best.sure : best.maybe).push_back(each.second);
  }
  for (const auto& each : rivals) best.maybe.push_back(each.second);
  best.maybe.insert(best.maybe.end(), measured.unknown.begin(), measured.unknown.end());
  best.unlisted = from->unlisted;
  if (!best.is_certain()) best.doubt = measured.doubt ? measured.doubt : from->doubt;
  return best;
}

Datum Run::rank(Node& node, Member current) {
  const SetPtr members = set(node.args[0], current);
  allowances_ |= kOverSet;
  std::vector<Member> meant;
  for (const Member member : members->sure) {
    if (!spend(1)) return {};
    const Decision fits = decide(node.args[2], member);
    if (fits.truth == Truth::kTrue) meant.push_back(member);
  }
  if (meant.size() != 1) return unknown({meant.empty() ? Cause::kNoMembers : Cause::kMembersDiffer, current, &node});

  Measured measured;
  Rational own;
  measure(node.args[1], meant, measured, [&](Member /*member*/, const Rational& number) { own = number; });
  if (measured.doubt) return unknown(measured.doubt);
  const int better = node.op() == Op::kRank ? 1 : -1;
  std::size_t ahead = 0;
  std::size_t tied = 0;
  std::size_t rivals = 0;
  Member level;
  measure(node.args[1], members->sure, measured, [&](Member member, const Rational& number) {
    const int order = order_of(number, own);
    if (order == better) ++ahead;
    if (order == 0 && member != meant.front() && tied++ == 0) level = member;
  });
  measure(node.args[1], members->maybe, measured, [&](Member /*member*/, const Rational& number) {
    if (order_of(number, own) != -better) ++rivals;
  });
  const Doubt why = measured.doubt                          ? measured.doubt
                    : rivals != 0 || members->unlisted != 0 ? members->doubt
                                                            : Doubt{Cause::kTie, level, &node};
  return counted(ahead + 1, plus_unlisted(tied + rivals + measured.unknown.size(), *members), why);
}

}  // namespace warrant::claims::evaluation
