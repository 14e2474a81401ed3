// The little syntax that a clause needs: its verbs, its phrases, and on which side of a verb each thing stands.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "claims/spans/items.h"

namespace warrant::claims {

// A set of a clause's items, by their places.
using Bits = std::uint64_t;
inline constexpr int kLongestClause = 62;

constexpr Bits bit(int at) { return at < 0 ? 0 : Bits{1} << static_cast<unsigned>(at); }
constexpr Bits bits(int begin, int end) { return end <= begin ? 0 : bit(end) - bit(begin); }
constexpr bool among(Bits set, int at) { return (set & bit(at)) != 0; }
constexpr int first_of(Bits set) { return set == 0 ? -1 : std::countr_zero(set); }
constexpr int last_of(Bits set) { return static_cast<int>(std::bit_width(set)) - 1; }

enum class Tense : std::uint8_t { kPresent, kPast, kFuture };

struct VerbGroup {
  int begin = 0;
  int end = 0;
  int head = -1;                  // The verb with a meaning of its own. None in "is", "has" and a label's colon.
  Tense tense = Tense::kPresent;  // The perfect counts as past.
  bool copula = false;
  bool have = false;
  bool passive = false;
  bool negated = false;
  bool finite = true;
};

enum class Place : std::uint8_t { kLoose, kSubject, kVerb, kComplement, kObject };

struct Position {
  int phrase = 0;
  int group = -1;        // The verb group that governs it.
  int preposition = -1;  // The one that opens its phrase.
  Place place = Place::kLoose;
  bool is_owner = false;  // Its phrase ends in "'s".
};

inline const Item kNoItem;
inline constexpr Position kNoPosition{.phrase = -1};

struct Clause {
  std::vector<Item> items;
  std::vector<Position> positions;
  std::vector<VerbGroup> groups;
  int main = -1;
  bool presents = false;  // "There is ..."

  [[nodiscard]] int size() const { return static_cast<int>(items.size()); }
  // Both give an empty one for a place outside the clause.
  [[nodiscard]] const Item& item(int at) const {
    return static_cast<std::size_t>(at) < items.size() ? items[static_cast<std::size_t>(at)] : kNoItem;
  }
  [[nodiscard]] const Position& position(int at) const {
    return static_cast<std::size_t>(at) < positions.size() ? positions[static_cast<std::size_t>(at)] : kNoPosition;
  }
  [[nodiscard]] const VerbGroup* verb() const { return group(main); }
  [[nodiscard]] const VerbGroup* group(int number) const;
  [[nodiscard]] Preposition preposition_of(int at) const;
  [[nodiscard]] Bits phrase_of(int at) const;
  [[nodiscard]] Bits all() const { return bits(0, size()); }
  [[nodiscard]] Bits subject() const { return main < 0 || presents ? 0 : bits(0, verb()->begin); }
  [[nodiscard]] Bits where(const auto& test) const {
    Bits found = 0;
    for (int at = 0; at < size(); ++at) found |= test(item(at)) ? bit(at) : 0;
    return found;
  }
  [[nodiscard]] Bits with(Tag tag) const {
    return where([&](const Item& each) { return each.has(tag); });
  }
  [[nodiscard]] Bits with(Role role) const {
    return where([&](const Item& each) { return each.word && each.role() == role; });
  }
  [[nodiscard]] Bits mentions() const {
    return where([](const Item& each) { return each.mention != nullptr; });
  }
  [[nodiscard]] TextSpan span_of(Bits set) const;
};

// There must be at most kLongestClause items. With `subject_left_out`, a verb may come first.
Clause analyse(std::vector<Item> items, bool subject_left_out = false);

// Sorts a short list by a key, and keeps equals in their order.
void order_by(auto& list, const auto& key) {
  for (auto next = list.begin(); next != list.end(); ++next)
    std::rotate(std::ranges::upper_bound(list.begin(), next, std::invoke(key, *next), {}, key), next, next + 1);
}

// Calls `visit` with each place in the set.
void each_of(Bits set, const auto& visit) {
  for (; set != 0; set &= set - 1) visit(first_of(set));
}

}  // namespace warrant::claims
