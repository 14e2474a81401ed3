// Compares an amount that is claimed with one that a source states.
#pragma once

#include <bitset>
#include <cstdint>

#include "claims/documents/term.h"

namespace warrant::claims::prose {

// kOther is the same kind of amount, bounded the same way, with another number. kApart decides nothing.
enum class Agreement : std::uint8_t { kApart, kOther, kSame };

Agreement compare_amounts(const Amount& claimed, const Amount& stated);
// Whether an exact figure is one of those that a bounded one covers: 30 lb of "up to 40 lb".
bool falls_within(const Amount& instance, const Amount& rule);
// Of two that are bounded the same way: "over $100" covers less than "over $75". "Up to" names a limit, and is neither.
bool is_narrower(const Amount& one, const Amount& other);
// The number and its unit alone, however they are bounded.
bool is_same_figure(const Amount& claimed, const Amount& stated);

// Days of the week, from Monday.
using Days = std::bitset<7>;
// "Tuesday", "through Saturday", "weekdays"
bool names_days(const Term& term);
// None where a day is denied, excepted or a deadline.
Days days_of(TermSpan terms);

}  // namespace warrant::claims::prose
