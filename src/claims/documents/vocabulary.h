// The words of policies, as lib/english/policies/ lists them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "claims/documents/term.h"

namespace warrant::claims::prose {

// A word with its classes and synonyms.
Term term_for(std::string_view key);
// The first word that is listed in a class.
Term term_of_class(Trait trait);

// "Booking", "cancellation": a noun that is made from a verb by one of the listed endings.
bool is_noun_of_action(const Term& term);

// "Insured", for "uninsured".
std::optional<Term> denied_by_prefix(const Term& term);

// Whether its first sense is something that can be touched, or an occasion that one may attend.
bool is_concrete(const Term& term);
// Whether it is a quality, a measure or an idea: "freshness", "minimum".
bool is_abstract(const Term& term);

// Puts the common form in the place of each phrase that phrases.txt lists.
Terms with_phrases_rewritten(TermSpan terms);

// The nouns that mean "you" on a page with these words in its title.
std::span<const std::string_view> readers_of(TermSpan title);

}  // namespace warrant::claims::prose
