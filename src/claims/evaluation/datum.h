// The values that formulas take, and the reasons for which one may be unknown.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "claims/catalog/catalog.h"
#include "claims/evaluation/rational.h"
#include "claims/formula/stated_value.h"
#include "claims/formula/truth.h"

namespace warrant::claims::evaluation {

struct Node;

// A row or a thing, or else one of the run's groups.
struct Member {
  static constexpr std::uint32_t kNoGroup = std::numeric_limits<std::uint32_t>::max();

  TermId thing = kAny;
  std::uint32_t group = kNoGroup;

  [[nodiscard]] bool is_group() const { return group != kNoGroup; }
  friend auto operator<=>(const Member&, const Member&) = default;
};

enum class Cause : std::uint8_t {
  kNone,
  kEmptyCell,
  kNoSuchName,
  kNoMembers,
  kOpenSet,   // A page of results, or a graph.
  kDangling,  // A cell refers to a row that is not there.
  kMembersDiffer,
  kSeveralValues,
  kTie,
  kNoUnit,
  kUnlike,  // Values that cannot be added or compared.
  kByZero,
  kUndecided,  // The values are known, and neither confirm the claim nor rule it out.
  kDayOrMonth,
};

// Why something is unknown: what went wrong, in which part of the formula, and for which member.
struct Doubt {
  Cause cause = Cause::kNone;
  Member member;
  Node* node = nullptr;

  explicit operator bool() const { return cause != Cause::kNone; }
  [[nodiscard]] Truth truth() const {
    const bool mendable = cause == Cause::kMembersDiffer || cause == Cause::kTie || cause == Cause::kDayOrMonth;
    return mendable ? Truth::kAmbiguous : Truth::kUnknown;
  }
};

// With no member set, it is a number of the claim's own, which takes the unit of what it meets.
struct Units {
  const knowledge::Unit* unit = nullptr;
  const knowledge::Unit* per = nullptr;  // The month of "USD/month".
  std::size_t other = 0;                 // A hash of words that the table of units lacks: "seats".
  const Column* unstated = nullptr;      // The column whose unit nobody stated.
  bool plain = false;                    // A count, or a ratio of like things.

  [[nodiscard]] bool is_percent() const { return unit != nullptr && unit->symbol == "%"; }
  [[nodiscard]] bool is_money() const { return unit != nullptr && unit->is_money(); }
  friend bool operator==(const Units&, const Units&) = default;
};

// How a number came about, which says how it may be rounded.
enum class Precision : std::uint8_t { kCell, kCount, kSum, kQuotient };

inline constexpr std::uint64_t kUnbounded = std::numeric_limits<std::uint64_t>::max();

struct Datum {
  enum class Kind : std::uint8_t { kUnknown, kNumber, kDate, kText, kFlag, kSeveral };

  Kind kind = Kind::kUnknown;
  Precision precision = Precision::kCell;
  bool flag = false;
  bool relative = false;  // A difference: points rather than percent, degrees without their zero.
  bool rough = false;     // Between dates that are not known to the day, and so perhaps out by one.
  bool wraps = false;     // From one time of day to an earlier one, which may be on the next day.
  bool downward = false;  // `spread` lies below the number.
  int weekday = -1;
  int days_later = 0;

  Rational number;
  Units units;
  std::uint64_t spread = 0;  // It may be so much higher, for the reason in `doubt`.
  knowledge::Date date;
  knowledge::Date since;  // With `date`, the two days that a time lies between.

  TermId term = kAny;                   // Of a cell, or the thing itself.
  TermId row = kAny;                    // Whose cell it is.
  const Column* column = nullptr;       // Likewise.
  const StatedValue* stated = nullptr;  // Of a literal.
  Doubt doubt;

  [[nodiscard]] bool is_known() const { return kind != Kind::kUnknown; }
};

inline Datum unknown(const Doubt& doubt) { return {.doubt = doubt}; }

// What was allowed in order to decide, which lowers the confidence.
enum Allowance : std::uint8_t {
  kOverSet = 1,
  kConverted = 2,
  kListed = 4,
  kRounded = 8,
  kApproximate = 16,
  kAssumedUnit = 32,
  kAssumedZone = 64,
};

struct Match {
  Truth truth = Truth::kUnknown;
  Cause cause = Cause::kUndecided;  // Unless it is true or false.
  unsigned allowances = 0;
};

inline Truth truth_of(bool holds) { return holds ? Truth::kTrue : Truth::kFalse; }
inline bool is_decided(Truth truth) { return truth == Truth::kTrue || truth == Truth::kFalse; }

// Whether a value that stands so to the stated number, and to the upper end of a range, is within the bound.
inline bool is_within(Bound bound, int to_lower, int to_upper = 0) {
  switch (bound) {
    case Bound::kBelow:
      return to_lower < 0;
    case Bound::kAtMost:
      return to_lower <= 0;
    case Bound::kAbove:
      return to_lower > 0;
    case Bound::kAtLeast:
      return to_lower >= 0;
    case Bound::kBetween:
      return to_lower >= 0 && to_upper <= 0;
    default:
      return to_lower == 0;
  }
}

}  // namespace warrant::claims::evaluation
