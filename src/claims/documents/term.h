// A word, amount or mark of a policy's sentence, and the place that it takes in a statement.
#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "claims/english/word.h"
#include "claims/formula/stated_value.h"
#include "claims/verdict.h"

namespace warrant::claims::prose {

// The classes of lib/english/policies/classes.txt and headings.txt, which say what each means.
// clang-format off
enum class Trait : std::uint8_t {
  kDeterminer, kDefinite, kPointer, kUniversal, kWe, kYou, kAsker, kPronoun, kPlural, kThere, kBe, kHave, kDo, kWill,
  kPast, kNonfinite, kCan, kMight, kMust, kNeed, kShould, kPlease, kNot, kNo, kNon, kAnd, kOr, kBut, kIf, kUnless,
  kRelative, kYes, kOnly, kContinuing, kFiller, kAside, kPreposition, kOf, kTo, kFrom, kBy, kFor, kPer, kWith, kWithin,
  kUntil, kBefore, kAfter, kMarked, kPlus, kAtMost, kAtLeast, kMoreThan, kLessThan,
  // A word that has none of the above is content.
  kQuestion, kPresent, kFree, kRate, kParticiple,
  // These hold for every form of a word.
  kWeekday, kLight, kGain, kInclude, kPrice, kPay, kAllow, kRequire, kEither, kWindow, kAble, kRoutine, kNotice, kVerb,
  kGeneric, kBenefit, kMeans, kManner, kPerson, kRestricting, kExcepting, kSection, kGoverning, kFollowing, kCalendar,
  kRemark, kGiving, kMilestone, kVenue, kContract, kKind, kMinimum, kBusiness, kMaximum, kFrame, kReckoning, kPatron,
  kIntent, kWarning, kExacting, kDays, kPayable, kThen, kColourless, kParticle, kGreeting, kWithout, kOtherwise, kMild,
  kAcquiring, kAnybody, kProviso, kSupplementary, kSurcharge, kOrdering, kPossessive, kServing, kHeadcount, kSupposing,
  kTelling, kBilling, kEmpty, kSlight, kVague, kUsing, kAct, kStaff, kStake, kSanction, kCents, kPence, kTaking, kHanding, kNight, kPassing, kAged, kCase, kHinging, kAsking, kBoilerplate, kHeadline, kTopic, kRestrictive, kPlace, kSeason, kWithdrawn,
  kCount,
};
// clang-format on
using Traits = std::bitset<static_cast<std::size_t>(Trait::kCount)>;

// Which end of a stretch of time a date gives.
enum class Side : std::uint8_t { kPoint, kFrom, kUntil, kBy };

struct Amount {
  StatedValue value;
  bool is_free = false;  // "free", which is no money in any currency.
  bool is_ordinal = false;
  Side side = Side::kPoint;
  bool within = false;        // A time by which something is done.
  bool ahead = false;         // A time before something.
  bool last_call = false;     // "until a day before", which is both "up to" and "at least".
  bool is_allowance = false;  // Less would do as well: "you may bring two".
  bool demanded = false;      // More would do as well: "give 30 days' notice".

  [[nodiscard]] bool is_money() const;
  [[nodiscard]] bool is_duration() const;
};

enum class Zone : std::uint8_t { kMain, kIf, kUnless, kAside };

// A subject is an agent or a patient only where the verb shows which.
enum class Slot : std::uint8_t { kSubject, kAgent, kPatient, kVerb, kComplement, kAdjunct };

enum class Link : std::uint8_t { kNone, kPlace, kFor, kPer, kWith, kTo, kFrom, kBy, kMarked };

enum class Party : std::uint8_t { kNone, kWe, kYou };

struct Term {
  std::string key;  // In lower case, after rewriting. Empty for a mark or an amount.
  WordPtr word;
  std::shared_ptr<const Amount> amount;
  char mark = 0;
  Traits traits;
  std::vector<int> synonym_sets;
  std::vector<int> near_sets;
  TextSpan span;
  std::string written;
  bool is_name = false;     // It has a capital that the start of the sentence does not explain.
  bool hyphenated = false;  // To the word before it.
  bool bracketed = false;
  bool is_theme = false;       // The page is about it.
  bool is_pervasive = false;   // Most of the page is.
  bool on_page = false;        // The page has this word somewhere, in some form.
  Party party = Party::kNone;  // Of "we" and "you", and of nouns that mean them on this page.

  // Its place in a statement.
  Zone zone = Zone::kMain;
  Slot slot = Slot::kAdjunct;
  Link link = Link::kNone;
  std::string marker;  // The word of a marked link.
  int phrase = 0;
  int list = -1;  // With `member`, its place among things that are joined by "and" or "or".
  int member = 0;
  int governor = -1;          // Of a time: the inner verb or subject that it is said of, if not the main verb.
  Party doer = Party::kNone;  // Of a verb.
  bool is_head = false;
  bool is_verb = false;
  bool in_subject = false;
  bool fronted = false;
  bool negated = false;
  bool definite = false;
  bool universal = false;
  bool exclusive = false;    // What "only" is about.
  bool anchor = false;       // What a time is counted from: "30 days of delivery".
  bool alternative = false;  // Its list is joined by "or".

  [[nodiscard]] bool has(Trait trait) const { return traits.test(static_cast<std::size_t>(trait)); }
  template <typename... More>
  [[nodiscard]] bool has(Trait trait, More... more) const {
    return has(trait) || has(more...);
  }
  void set(Trait trait, bool on = true) { traits.set(static_cast<std::size_t>(trait), on); }

  // A word that is no grammar.
  [[nodiscard]] bool is_word() const;
  [[nodiscard]] bool is_content() const { return amount || is_word(); }
  [[nodiscard]] bool is_preposition() const;
  [[nodiscard]] bool is_auxiliary() const;
  [[nodiscard]] bool is_person() const { return has(Trait::kWe, Trait::kYou, Trait::kPerson) || party != Party::kNone; }
  [[nodiscard]] bool is_plural() const { return has(Trait::kPlural) || (is_word() && word->plural); }
  [[nodiscard]] bool is_past_form() const;
  [[nodiscard]] bool is_duration() const { return amount && amount->is_duration(); }
  [[nodiscard]] bool is_money() const { return amount && amount->is_money(); }
  [[nodiscard]] bool is_date() const { return amount && amount->value.is_date; }
};
using Terms = std::vector<Term>;
using TermSpan = std::span<const Term>;

// Whether two words may stand for each other: forms, derivations or listed synonyms.
bool same_word(const Term& a, const Term& b);
// Whether they may in some of their senses.
bool are_near(const Term& a, const Term& b);
// By "not" or by "unless", but not by both.
inline bool is_denied(const Term& term) { return term.negated != (term.zone == Zone::kUnless); }
bool has_word(TermSpan terms, const Term& word);
bool has_trait(TermSpan terms, Trait trait);
// The words as they were written, for a message.
std::string written(TermSpan terms);

template <typename Change>
void change_amount(Term& term, Change change) {
  Amount amount = *term.amount;
  change(amount);
  term.amount = std::make_shared<const Amount>(amount);
}

inline void append(Terms& to, TermSpan more) { to.insert(to.end(), more.begin(), more.end()); }

}  // namespace warrant::claims::prose
