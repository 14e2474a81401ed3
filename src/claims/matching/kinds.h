// Whether a noun fits a thing: "the tent", "a city", "the club X".
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "claims/matching/domain.h"

namespace warrant::claims {

enum class Kinship : std::uint8_t {
  kNone,
  kImplied,  // By a relation that the thing has, or by WordNet.
  kNamed,    // By its class, its table or its own name.
};

// `is_head`: the word is the noun itself, not one that describes it.
Kinship kinship(const Domain& domain, TermId thing, const Word& word, bool is_head = true);

// Whether the knowledge or WordNet holds that the thing is something else.
bool rules_out(const Domain& domain, TermId thing, const Word& noun);

// Whether the thing's name goes on to give this one, as "Dothan, Alabama" does for "Alabama" or "AL".
bool is_its_qualifier(const Domain& domain, TermId thing, const Mention& mention);

// The class that these words name, in the singular or the plural.
std::optional<TermId> class_named(const Domain& domain, std::span<const Word* const> words);

// What a pronoun can go by: "he" is no place, and "there" is no person.
enum class Sort : std::uint8_t { kUnknown, kPerson, kPlace };
Sort sort_of(const Domain& domain, TermId thing);
// Whether two things share a class or a table.
bool are_alike(const Domain& domain, TermId one, TermId other);

}  // namespace warrant::claims
