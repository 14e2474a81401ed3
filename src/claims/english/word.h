// What is known about a word before its sentence is read: its role, its forms and its relatives.
#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "claims/english/dictionary.h"

namespace warrant::claims {

// The classes of lib/english/words.txt. kContent is every word that is not grammar.
enum class Role : std::uint8_t {
  kContent,
  kDefinite,
  kIndefinite,
  kEvery,
  kBoth,
  kNone,
  kOnly,
  kPronoun,
  kPluralPronoun,
  kPossessive,
  kSpeaker,
  kSpeakers,
  kListener,
  kListeners,
  kThere,
  kBe,
  kHave,
  kDo,
  kModal,
  kNot,
  kAnd,
  kOr,
  kJoiner,
  kRelative,
  kWhose,
  kWhere,
  kRespectively,
  kPreposition,
};

// kMarked has a meaning that a wording must spell out: "before", "without".
enum class Preposition : std::uint8_t { kNone, kIn, kAmong, kOf, kTo, kFrom, kFor, kWith, kBy, kAs, kThan, kMarked };

// The smaller classes, which words.txt explains.
enum class Tag : std::uint8_t {
  kFiller,
  kOpener,
  kHedge,
  kCondition,
  kQuestion,
  kNaming,
  kPlaceNoun,
  kLight,
  kFinding,
  kDroppable,
  kQualifier,
  kHead,
  kNegative,
  kGeneric,
  kDistinctive,
  kTitle,
  kMore,
  kLess,
  kVague,
  kAnything,
  kPeriodic,
  kAbility,
  kEvent,
  kInception,
  kPosition,
  kIntransitive,
  kPraise,
  kPromise,
  kLeadIn,
  kSpeech,
  kMale,
  kFemale,
  kTotal,
  kMean,
  kMedian,
  kFloor,
  kRise,
  kFall,
  kShare,
  kSame,
  kExceed,
  kMiss,
  kTimes,
  kExcept,
  kStill,
  kNoLonger,
  kNever,
  kFuture,
  kExpected,
  kPoints,
  kFree,
  kDifference,
  kEach,
  kFormer,
  kLatter,
  kOrdinal,
  kYes,
  kBefore,
  kAfter,
  kTarget,
  kSeveral,
  kPast,
  kUntrue,
  kYield,
  kHandling,
  kPlain,
  kFirm,
  kRecord,
  kParty,
  kStaff,
  kFrequent,
  kCause,
  kSpan,
  kOverdue,
  kParticle,
  kTenure,
  kPrevious,
  kWholly,
  kWorking,
  kComing,
  kProposed,
  kChoosing,
  kOneSpeaker,
  kWish,
  kReferral,
};
using Tags = std::bitset<128>;

enum class Inflection : std::uint8_t { kBase, kS, kPast, kIng };
enum class Degree : std::uint8_t { kPlain, kComparative, kSuperlative };

struct Word {
  std::string key;   // As knowledge::name_key() spells it.
  std::string base;  // Its singular, or else its infinitive or plain degree.
  Role role = Role::kContent;
  Preposition preposition = Preposition::kNone;
  Inflection inflection = Inflection::kBase;
  Degree degree = Degree::kPlain;
  bool plural = false;
  bool agent = false;  // As a noun, it names who does something: "publisher", "coach".
  Tags tags;
  DictionaryEntry entry;  // Merged over all that it can be a form of.

  std::vector<std::string> lemmas;
  std::vector<std::string_view> kin;
  std::vector<int> synonym_sets;

  // Hashes of the above, which show at a glance that most pairs of words are unrelated.
  using Signature = std::bitset<512>;
  std::uint64_t lemma_bits = 0;
  Signature own;        // Lemmas, synonym sets and first senses.
  Signature relatives;  // Those and its kin.

  [[nodiscard]] bool has(Tag tag) const { return tags[static_cast<std::size_t>(tag)]; }
  [[nodiscard]] bool is_content() const { return role == Role::kContent; }
  [[nodiscard]] bool is_english() const { return entry.common || role != Role::kContent || tags.any(); }
  [[nodiscard]] bool is_participle() const { return inflection == Inflection::kPast || inflection == Inflection::kIng; }
};
using WordPtr = std::shared_ptr<const Word>;

WordPtr word_for(std::string_view key);
// The words of a name or phrase.
std::vector<WordPtr> words_of(std::string_view text);
// The likeliest sense of an abbreviation, and any other word as it is.
std::vector<WordPtr> spelled_out(const WordPtr& word);
// The words of a phrase, with idioms read as they are in a sentence: "per month" is "monthly".
std::vector<WordPtr> phrase_words(std::string_view text);
// "Norwegian", but not "Norway".
bool names_nationality(std::string_view text);

// From the loosest to the closest.
enum class Likeness : std::uint8_t { kNone, kSynonym, kDerived, kSame };

bool same_lemma(const Word& a, const Word& b);
// `as_verbs` says whether both are used as verbs; WordNet's synonyms differ by part of speech.
Likeness likeness(const Word& a, const Word& b, bool as_verbs = false);
// Whether what has the senses `above` is a `noun`: a city is a place.
bool is_kind_of(std::string_view above, const Word& noun);

}  // namespace warrant::claims
