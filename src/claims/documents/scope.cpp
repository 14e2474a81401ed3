#include "claims/documents/scope.h"

#include <algorithm>

#include "base/text.h"
#include "claims/documents/amounts.h"
#include "claims/documents/vocabulary.h"

namespace warrant::claims::prose {
namespace {

// "Booking" and "cancellation" name what is done, and not to whom or what.
bool names_topic(const Term& term) {
  using enum Trait;
  if (!term.is_word() || term.has(kRestrictive, kWithdrawn) || term.is_person()) return false;
  if (term.has(kTopic, kRemark, kGeneric, kLight, kGain, kInclude, kPrice, kPay, kAllow, kRequire, kWindow, kSection,
               kQuestion, kBenefit, kRoutine, kNotice, kMeans, kVerb))
    return true;
  return is_noun_of_action(term);
}

bool names_a_thing(const Statement& statement) {
  return std::ranges::any_of(statement.terms, [](const Term& term) {
    return term.is_word() && !term.is_verb && term.party == Party::kNone && !names_topic(term) && !term.is_theme &&
           !term.anchor &&
           !term.has(Trait::kRestrictive, Trait::kRate, Trait::kManner, Trait::kFrame, Trait::kKind,
                     Trait::kMilestone) &&
           term.word->entry.noun > term.word->entry.adjective;
  });
}

// Whether it says by itself what it is about, as "Helmets must be worn" does and "A fee applies" does not.
bool names_its_subject(const Statement& statement, const Term& heading) {
  // A heading that is no thing, such as "Turnaround", seldom tells what a sentence is about.
  if (!is_concrete(heading) && names_a_thing(statement)) return true;
  return std::ranges::any_of(statement.terms, [](const Term& term) {
    const bool is_party = term.slot == Slot::kSubject || term.slot == Slot::kAgent || term.slot == Slot::kPatient;
    return is_party && (term.in_subject || !term.has(Trait::kMilestone, Trait::kContract, Trait::kKind)) &&
           term.zone == Zone::kMain && term.is_word() && term.party == Party::kNone && !names_topic(term) &&
           !term.has(Trait::kRestrictive, Trait::kRate, Trait::kManner) &&
           term.word->entry.noun >= term.word->entry.adjective;
  });
}

enum class Weight : std::uint8_t { kNone, kDoubtful, kCondition };

Weight weight_of(const Term& term, const Term& before, bool is_question, const Statement& statement) {
  using enum Trait;
  const auto any = [&](auto wanted) { return std::ranges::any_of(statement.terms, wanted); };
  const bool is_dated = any([](const Term& each) { return each.is_date() && each.amount->value.date.year != 0; });
  if (term.amount) {
    const StatedValue& value = term.amount->value;
    if (value.could_be_year && term.link != Link::kMarked && is_dated) return Weight::kNone;
    // Not the number of a section.
    const bool counts = term.amount->is_free || value.is_date || value.could_be_year || !value.units.empty() ||
                        value.bound != Bound::kExact || term.link != Link::kNone || before.has(kRestrictive) ||
                        (before.is_word() && before.phrase == term.phrase && !before.has(kSection) &&
                         (before.is_head || !term.is_head));
    // Nor the day of "Last updated 3 March".
    const bool is_stamp = before.has(kTopic) && before.is_past_form() && value.bound == Bound::kExact &&
                          term.amount->side != Side::kUntil;
    return counts && !is_stamp ? Weight::kCondition : Weight::kNone;
  }
  if (!term.is_word()) return term.has(kUntil) ? Weight::kCondition : Weight::kNone;
  if (term.key.size() == 1 || !is_alnum(term.key.front()))
    return before.has(kRestrictive) ? Weight::kCondition : Weight::kNone;
  if (term.party != Party::kNone && !term.negated && !term.exclusive) return Weight::kNone;
  if (term.definite && (term.has(kBusiness) || (term.is_theme && term.marker == term_of_class(kBefore).key)))
    return Weight::kNone;
  if ((is_question && term.has(kQuestion)) || (term.universal && term.has(kKind, kGeneric))) return Weight::kNone;
  if (term.has(kSeason) && is_dated) return Weight::kNone;
  if (term.has(kPlace) && any([](const Term& each) { return each.is_name; })) return Weight::kNone;
  if (term.has(kKind) && term.is_head && before.phrase == term.phrase && before.is_word() && !names_topic(before))
    return Weight::kNone;
  if (term.has(kWithdrawn, kRestrictive) || term.is_person() || term.exclusive ||
      (term.word->agent && term.word->entry.person && !names_topic(term) && !term.is_verb) || term.has(kPatron))
    return Weight::kCondition;
  if (term.negated) return statement.has_subject && statement.negated ? Weight::kNone : Weight::kCondition;
  if (names_topic(term) && !(term.is_past_form() && term.zone != Zone::kMain)) return Weight::kNone;
  const bool is_name = !term.word->entry.common;
  if (is_name || term.zone != Zone::kMain || term.link == Link::kFor ||
      (term.is_past_form() && !term.is_verb && !term.is_head))
    return Weight::kCondition;
  if (term.is_verb || (is_question && term.word->entry.verb > term.word->entry.noun)) return Weight::kNone;
  return Weight::kDoubtful;
}

// A list that has a member without conditions sets none: "Returns and damaged items".
void drop_open_lists(TermSpan heading, Terms& required) {
  for (const Term& term : heading) {
    const auto in_member = [&](const Term& each) { return each.list == term.list && each.member == term.member; };
    if (term.list >= 0 && std::ranges::none_of(required, in_member))
      std::erase_if(required, [&](const Term& each) {
        return each.list == term.list && !each.amount && !each.has(Trait::kWithdrawn);
      });
  }
}

bool speaks_of_text(TermSpan subject) {
  return std::ranges::any_of(subject, [](const Term& term) { return term.has(Trait::kSection); });
}

// Whether a subject is the reader, or something that the statement has named.
bool is_about(TermSpan subject, const Statement& statement) {
  return std::ranges::all_of(subject, [&](const Term& term) {
    return !term.is_content() || term.party != Party::kNone || term.has(Trait::kGeneric, Trait::kSection) ||
           has_word(statement.terms, term);
  });
}

// "That is for members.", "Not in winter.", "Vans are not covered by this.", "Offer valid until May."
bool comments_on_previous(TermSpan other, const std::optional<VerbGroup>& verb) {
  using enum Trait;
  if (other.size() > 1 && other[0].has(kSection) && other[1].has(kGoverning, kOnly, kNot)) return true;
  if (!verb) return other.front().has(kNot, kOnly, kIf);
  if (verb->begin != 1 || !other.front().has(kPointer)) return verb->negated && other.back().has(kPointer);
  const bool is_narrowed = verb->end < other.size() && (other[verb->end].is_preposition() || other[verb->end].has(kIf));
  return verb->negated || has_trait(other, kOnly) || (verb->copula && is_narrowed);
}

// "We will lend you a phone", which the next sentence may call by any name.
bool is_promise(const Statement& statement) {
  return !statement.negated && statement.stance != Stance::kMust && statement.family != Family::kPrice &&
         std::ranges::any_of(statement.terms,
                             [](const Term& term) { return term.in_subject && term.has(Trait::kWe, Trait::kYou); });
}

// A demand right after a grant gives its terms: "You can return items. Items must be unused."
bool sets_terms(TermSpan other, const VerbGroup& verb, const Statement& statement) {
  using enum Trait;
  const bool is_free =
      std::ranges::any_of(statement.terms, [](const Term& term) { return term.amount && term.amount->is_free; });
  const bool grants = statement.stance == Stance::kMay || statement.stance == Stance::kEither ||
                      statement.stance == Stance::kDeadline ||
                      (statement.stance == Stance::kPlain && (is_free || statement.family == Family::kGain));
  const bool is_minimum = verb.head && other[*verb.head].has(kGoverning) &&
                          std::ranges::any_of(other.first(verb.begin), [](const Term& term) {
                            return term.has(kMinimum) || (term.amount && term.amount->value.bound == Bound::kAtLeast);
                          });
  if (!grants || statement.negated || verb.negated || (verb.stance != Stance::kMust && !is_minimum)) return false;
  const bool is_required = is_minimum || (verb.head && verb.passive && other[*verb.head].has(kRequire));
  // "To take part, they must pass a test."
  const TermSpan subject = other.first(verb.begin);
  if (other.front().has(kTo) || has_trait(other, kBefore) || (!subject.empty() && subject.back().has(kPronoun)))
    return true;
  if (!is_required) return is_about(subject, statement);
  const TermSpan purpose = other.subspan(verb.end);
  return std::ranges::none_of(purpose, &Term::is_word) || is_about(purpose, statement);
}

}  // namespace

bool Condition::is_met(TermSpan claimed) const {
  const auto is_said = [&](const Term& word) {
    return std::ranges::any_of(claimed, [&](const Term& term) {
      const bool same = word.amount ? term.amount && compare_amounts(*term.amount, *word.amount) == Agreement::kSame
                                    : same_word(term, word);
      return same && term.negated == word.negated && (term.zone == Zone::kUnless) == (word.zone == Zone::kUnless);
    });
  };
  const auto member_is_said = [&](const Term& one) {
    return std::ranges::all_of(
        words, [&](const Term& each) { return each.list != one.list || each.member != one.member || is_said(each); });
  };
  return std::ranges::all_of(words, [&](const Term& word) {
    if (word.list < 0) return is_said(word);
    return std::ranges::any_of(words,
                               [&](const Term& other) { return other.list == word.list && member_is_said(other); });
  });
}

HeadingWords read_heading(TermSpan heading, Over kind, const Statement& statement) {
  using enum Trait;
  HeadingWords read;
  const bool is_question = !heading.empty() && heading.back().mark == '?';
  Terms words = phrases_of(heading);
  // A title may be the name of the business, so only what is plainly a condition counts.
  const auto is_known = [](const Term& term) {
    return !term.is_word() || names_topic(term) || term.has(kRestrictive, kWithdrawn) || term.is_person();
  };
  const bool is_plain_title = std::ranges::all_of(words, is_known) &&
                              std::ranges::none_of(words, [](const Term& term) { return term.party == Party::kWe; });
  const bool supposes =
      std::ranges::any_of(heading, [](const Term& term) { return term.has(kIf) && !term.has(kQuestion); });
  const bool has_own_subject = std::ranges::any_of(statement.terms, [](const Term& term) {
    return term.in_subject && term.is_word() && term.party == Party::kNone && !term.has(kPrice, kBenefit);
  });
  const bool has_pronoun_subject =
      std::ranges::any_of(statement.terms, [](const Term& term) { return term.in_subject && term.has(kPronoun); });
  const bool asks_whether = is_question && heading.front().is_auxiliary();
  const bool is_denial = !is_question && has_trait(heading, kNot) && !statement.negated &&
                         (kind == Over::kLeadIn || !statement.has_subject);
  for (std::size_t at = 0; at < words.size(); ++at) {
    Term& term = words[at];
    if (is_question && term.zone == Zone::kIf && heading.front().has(kQuestion) && !heading.front().is_word())
      term.zone = Zone::kMain;
    Weight weight = weight_of(term, at == 0 ? Term() : words[at - 1], is_question, statement);
    // "What is not covered" only sorts the sentences below it.
    if (term.negated && !has_trait(heading, kNon) && heading.front().has(kQuestion) && statement.has_subject) continue;
    if (heading.size() == 2 && heading.front().has(kPossessive) && weight == Weight::kDoubtful &&
        kind == Over::kHeading)
      weight = Weight::kNone;
    if (kind == Over::kTitle) {
      const bool is_set_off = term.link == Link::kFor || term.link == Link::kMarked || term.exclusive;
      const bool counts = term.has(kWithdrawn) ? is_plain_title || term.bracketed || term.is_head
                                               : is_set_off || (is_plain_title && !term.amount);
      if (!counts) weight = Weight::kNone;
    }
    // "What if I lose it?" sets a condition, and so does "Can I borrow reference books?" for "They stay here."
    const bool is_supposed =
        term.zone == Zone::kIf && term.is_verb && !term.has(kLight, kGain, kRequire) && (supposes || !has_own_subject);
    const bool is_pointed_to =
        has_pronoun_subject && !term.is_head && !term.is_verb && term.zone == Zone::kMain && !term.has(kQuestion);
    if (kind != Over::kTitle && term.is_word() && (is_supposed || is_pointed_to)) weight = Weight::kCondition;
    // Subheadings tell variants apart, and so does "Flex" in "Flex fares".
    const bool narrows =
        at + 1 < words.size() && words[at + 1].phrase == term.phrase && words[at + 1].has(kKind, kGeneric);
    const bool is_variant = kind == Over::kLeadIn || narrows || (kind == Over::kSubheading && !is_question);
    // "Patients without insurance", "Returning customers"
    const bool follows_person = std::ranges::any_of(TermSpan(words).first(at), &Term::is_person);
    const bool precedes_person = at + 1 < words.size() && words[at + 1].phrase == term.phrase &&
                                 words[at + 1].is_person() && words[at + 1].is_head && words[at + 1].is_plural();
    if (term.is_word() && !is_question && (kind != Over::kTitle || follows_person) && term.party == Party::kNone &&
        ((term.link == Link::kWith && (follows_person || term.negated)) || precedes_person))
      weight = Weight::kCondition;
    // "Nightly rates"
    if (term.has(kRate) && at + 1 < words.size() && words[at + 1].has(kPrice, kFrame) && kind == Over::kHeading &&
        names_a_thing(statement))
      weight = Weight::kNone;
    if (weight == Weight::kDoubtful && (is_variant || !names_its_subject(statement, term))) weight = Weight::kCondition;
    read.has_doubtful = read.has_doubtful || weight == Weight::kDoubtful;
    if (weight == Weight::kCondition) {
      read.required.push_back(term);
    } else if (term.list >= 0 && statement.has_subject && !has_word(statement.terms, term)) {
      continue;  // Under "Shipping and returns", "shipping" is not "return shipping".
    } else if (term.is_word() && !term.negated &&
               (!asks_whether || !statement.has_subject || term.has(kGeneric) || !term.has(kBenefit))) {
      read.topics.push_back(term);
    }
  }
  drop_open_lists(words, read.required);
  if (is_denial && read.required.empty()) read.required.push_back(term_of_class(kNot));
  return read;
}

std::optional<Terms> limit_set_by(TermSpan other, bool contrasts, Reach reach, const Statement& statement) {
  using enum Trait;
  contrasts = contrasts || (!other.empty() && other.front().has(kBut));
  other = trimmed(other);
  if (other.empty()) return std::nullopt;
  const std::optional<VerbGroup> verb = find_verb(other);
  const TermSpan subject = verb ? other.first(verb->begin) : other.first(1);
  const bool governs = verb && verb->head ? other[*verb->head].has(kGoverning) : has_trait(other, kGoverning);
  const bool is_denied = verb ? verb->negated : other.front().has(kNot);
  const bool excepts = has_trait(other, kExcepting) || has_trait(other, kWithdrawn);
  const bool restricts = has_trait(other, kRestricting);
  const bool is_about_text = speaks_of_text(subject) && (subject.size() <= 4 || has_trait(subject, kFollowing));
  const bool is_about_this = is_about_text || (subject.size() == 1 && subject.front().has(kPointer));
  if (reach == Reach::kSection && (!is_about_text || !(has_trait(subject, kPointer) || has_trait(subject, kFollowing))))
    return std::nullopt;

  const bool is_elliptic = (subject.empty() && governs) || other.front().has(kUnless) ||
                           (!verb && (other.front().has(kOnly, kIf, kExcepting) || other.back().has(kOnly) || governs));
  const bool states_purpose = other.size() > 2 && other.front().has(kTo) && has_trait(other.first(3), kGoverning);
  const bool points_back =
      contrasts || is_about_this || is_elliptic || states_purpose || other.front().has(kPointer, kPronoun);
  const bool is_general = std::ranges::any_of(statement.terms, &Term::universal);
  const bool repeats_verb = statement.main_verb() != nullptr ? has_word(other, *statement.main_verb()) : governs;
  const bool opposes = is_denied != statement.negated && (contrasts || is_general) && repeats_verb;
  const bool is_near = reach == Reach::kNext || reach == Reach::kNextParagraph;
  const bool is_limit =
      opposes || (is_near && comments_on_previous(other, verb)) || (is_near && contrasts) ||
      (is_near && governs && has_trait(other, kOnly) &&
       (other.front().has(kOnly) || is_about(subject, statement) ||
        (reach == Reach::kNext && is_promise(statement)))) ||
      (contrasts && governs) ||
      (reach == Reach::kNext && governs && is_denied && verb && is_about(other.subspan(verb->end), {})) ||
      (reach == Reach::kNext && verb && sets_terms(other, *verb, statement)) || has_trait(other, kExcepting) ||
      (points_back && (restricts || (governs && is_denied))) ||
      ((is_about_this || is_elliptic) && (governs || excepts));
  if (!is_limit) return std::nullopt;

  const bool is_exception = is_denied || has_trait(other, kExcepting) || other.front().has(kUnless);
  Terms words;
  for (Term term : phrases_of(other)) {
    const bool is_framing =
        term.has(kGoverning, kRestricting, kSection, kExcepting, kLight, kGain, kGeneric, kAllow, kMinimum) ||
        term.party != Party::kNone;
    if (!term.is_content() || (is_framing && !term.has(kWithdrawn)) || has_word(statement.terms, term)) continue;
    if (is_exception) term.zone = Zone::kUnless, term.negated = false;
    if (is_exception || !term.alternative) term.list = -1;
    words.push_back(std::move(term));
  }
  // Beside words that say what is asked, these go without saying: "show a receipt", "move 40 miles from the gym".
  const auto is_unsaid = [](const Term& term) {
    return !term.negated && (term.has(kBusiness, kOrdering) || (term.has(kColourless, kRoutine) && term.is_verb));
  };
  if (std::ranges::any_of(words, [&](const Term& term) { return !is_unsaid(term) && !term.has(kManner, kMeans); }))
    std::erase_if(words, is_unsaid);
  if (words.empty() && is_exception) words.emplace_back(term_of_class(kWithdrawn)).zone = Zone::kUnless;
  return words.empty() ? std::nullopt : std::optional(words);
}

Terms occasion_of(const Statement& statement, const Statement& before, bool in_one_sentence) {
  using enum Trait;
  const auto is_vague = [](const Term& term) {
    return !term.is_word() || term.party != Party::kNone || term.has(kLight, kGeneric, kPrice, kRate) ||
           (term.has(kColourless) && term.is_verb && term.zone == Zone::kIf && !term.is_past_form());
  };
  const bool is_bare_fee = statement.family == Family::kPrice && std::ranges::all_of(statement.terms, is_vague);
  const bool has_new_subject = std::ranges::none_of(statement.terms, [&](const Term& term) {
    return term.in_subject && !is_vague(term) && !term.has(kBenefit) && term.is_head;
  });
  Terms words;
  if (leans(statement) || !(is_bare_fee || (in_one_sentence && has_new_subject))) return words;
  for (const Term& term : before.terms) {
    const bool narrows =
        term.zone == Zone::kIf || (term.in_subject && (is_bare_fee || term.slot == Slot::kAdjunct || !term.is_head));
    if ((narrows || (is_bare_fee && term.slot == Slot::kVerb && !before.negated)) && (term.amount || !is_vague(term)))
      words.push_back(term);
  }
  return words;
}

Terms answered_question(TermSpan question, bool denied) {
  using enum Trait;
  question = trimmed(question);
  if (question.size() < 3 || !question.front().is_auxiliary()) return {};
  Terms rest(question.begin() + 1, question.end());
  for (Term& term : rest) {
    if (term.has(kAsker, kWe, kYou)) {
      const bool is_answerer = term.has(kYou);
      term = term_of_class(is_answerer ? kWe : kYou);
      term.party = is_answerer ? Party::kWe : Party::kYou;
    }
  }
  // The subject is a pronoun, or runs up to the word that completes the auxiliary.
  auto end = rest.begin() + 1;
  if (!rest.front().has(kWe, kYou, kThere, kPronoun)) {
    const auto completes = [&](const Term& term) {
      if (question.front().has(kBe))
        return term.amount || term.is_past_form() || term.has(kAble, kAllow, kRequire, kEither);
      return term.has(kBe, kHave) || (term.is_word() && term.word->inflection == Inflection::kBase &&
                                      term.word->entry.verb >= term.word->entry.noun && term.word->entry.verb > 0);
    };
    end = std::find_if(end, rest.end(), completes);
    if (end == rest.end()) return {};
  }
  Terms statement(rest.begin(), end);
  statement.push_back(question.front());
  if (denied) statement.push_back(term_of_class(kNot));
  statement.insert(statement.end(), end, rest.end());
  return statement;
}

std::optional<Terms> joined_with_lead_in(TermSpan lead_in, TermSpan item) {
  using enum Trait;
  lead_in = trimmed(lead_in);
  item = trimmed(item);
  const std::optional<VerbGroup> own = find_verb(item);
  if (lead_in.empty() || (own && own->begin > 0 && own->tense != Tense::kOpen) ||
      std::ranges::count(item, ':', &Term::mark) != 0)
    return std::nullopt;
  if (!find_verb(lead_in)) return std::nullopt;
  const auto following = std::ranges::find_if(lead_in, [](const Term& term) { return term.has(kFollowing); });
  Terms joined(lead_in.begin(), following);
  append(joined, item);
  if (following == lead_in.end()) return joined;
  // "The following items" and "the following payment methods" stand for the item.
  const std::optional<VerbGroup> verb = find_verb(lead_in);
  auto rest = following + 1;
  while (rest != lead_in.end() && rest->is_word() && names_topic(*rest) &&
         rest != lead_in.begin() + static_cast<std::ptrdiff_t>(verb->begin))
    ++rest;
  joined.insert(joined.end(), rest, lead_in.end());
  return joined;
}

bool lists_conditions(TermSpan lead_in) {
  lead_in = trimmed(lead_in);
  if (lead_in.empty()) return false;
  const auto marker =
      std::ranges::find_if(lead_in, [](const Term& term) { return term.has(Trait::kIf, Trait::kUnless); });
  const TermSpan tail(marker, lead_in.end());
  return !tail.empty() && std::ranges::count(tail, ',', &Term::mark) == 0 &&
         (marker != lead_in.begin() || has_trait(tail, Trait::kFollowing));
}

}  // namespace warrant::claims::prose
