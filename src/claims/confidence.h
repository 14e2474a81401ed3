// How sure each way of matching is. A part's confidence is the lowest of those that went into it.
#pragma once

namespace warrant::claims::confidence {

inline constexpr double kExact = 0.99;        // The knowledge's own name, word or value.
inline constexpr double kDerivedWord = 0.97;  // "manufactures" for "manufacturer"; a converted unit.
inline constexpr double kListed = 0.95;       // A synonym, a phrase of the lexicon, a pronoun, a name less its suffix.
inline constexpr double kShortName = 0.92;    // "Herschel" for "William Herschel"; a rounded number.
inline constexpr double kAssumed = 0.90;      // A bare preposition, an assumed unit or kind, a distant attachment.

}  // namespace warrant::claims::confidence
