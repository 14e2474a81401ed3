// The part of scope.h that reads headings, questions and lead-ins.
#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "claims/documents/scope.h"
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
  // What we give you for nothing is for those whom the heading names.
  const auto is_free = [](const Term& term) { return term.amount && term.amount->is_free; };
  const auto is_party = [](const Term& term) { return term.in_subject && term.has(Trait::kWe, Trait::kYou); };
  if (std::ranges::any_of(statement.terms, is_free) && std::ranges::any_of(statement.terms, is_party) &&
      std::ranges::all_of(statement.terms, [](const Term& term) { return term.zone == Zone::kMain; }) &&
      !statement.negated && statement.family != Family::kPrice)
    return false;
  // A heading that is no thing, such as "Turnaround", seldom tells what a sentence is about.
  if (!is_concrete(heading) && names_a_thing(statement)) return true;
  return std::ranges::any_of(statement.terms, [](const Term& term) {
    const bool takes_part = term.slot == Slot::kSubject || term.slot == Slot::kAgent || term.slot == Slot::kPatient;
    return takes_part && (term.in_subject || !term.has(Trait::kMilestone, Trait::kContract, Trait::kKind)) &&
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
  if (term.link == Link::kMarked && term_for(term.marker).has(kCase)) return Weight::kCondition;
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
      ((term.word->agent || (term.is_plural() && word_for(term.word->base)->entry.person)) && term.word->entry.person &&
       !names_topic(term) && !term.has(kHeadline) && !term.is_verb) ||
      term.has(kPatron, kCase) || (term.word->entry.place && !term.word->entry.common))
    return Weight::kCondition;
  if (term.negated) return statement.has_subject && statement.negated ? Weight::kNone : Weight::kCondition;
  if ((names_topic(term) || term.has(kHeadline, kKind, kEmpty)) && !(term.is_past_form() && term.zone != Zone::kMain))
    return Weight::kNone;
  const bool is_name = !term.word->entry.common;
  if (is_name || term.zone != Zone::kMain || term.link == Link::kFor ||
      (term.is_past_form() && !term.is_verb && !term.is_head))
    return Weight::kCondition;
  if (term.is_verb || (is_question && term.word->entry.verb > term.word->entry.noun)) return Weight::kNone;
  return Weight::kDoubtful;
}

// Whether a word of a section's own heading is part of a name for what the section tells, and picks out no case:
// "The 120-night trial", "Monthly service fee", "Before your first lesson".
bool only_names_section(TermSpan heading, TermSpan words, std::size_t at, const Statement& statement) {
  using enum Trait;
  const Term& term = words[at];
  if (term.has(kWithdrawn) || term.negated || term.exclusive || term.is_person() || term.is_date() ||
      has_trait(heading, kIf))
    return false;
  const auto head = std::ranges::find_if(words.subspan(at), &Term::is_head);
  const bool names_variant = head == words.end() || head->has(kKind, kGeneric) || head->is_person();
  if (heading.size() > 1 && heading.front().has(kBefore) && heading[1].has(kYou, kPossessive))
    return !statement.has_money() && !has_trait(statement.terms, kBenefit) && statement.stance != Stance::kMay;
  if (term.amount)
    return term.amount->value.bound == Bound::kExact && !term.amount->value.could_be_year &&
           (heading.front().has(kDefinite) || (term.is_money() && term.bracketed)) &&
           (!names_variant || term.is_money());
  return term.has(kMinimum, kMaximum) || (term.has(kRate) && !names_variant && head->has(kPrice, kBenefit, kStake));
}

// "Who can drive", "On the road", "Using the van"
bool has_form_of_topic(TermSpan heading) {
  using enum Trait;
  if (heading.size() <= 2) return false;
  const Term& first = heading.front();
  if (first.has(kQuestion)) return !first.has(kIf);
  if (first.has(kPreposition, kMarked)) return heading[1].has(kDefinite);
  return first.is_word() && first.word->inflection == Inflection::kIng &&
         heading[1].has(kDefinite, kPossessive, kPreposition);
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

// "Local moves (under 50 miles)" names one case in two ways, of which either will do.
void join_gloss(Terms& required) {
  const auto is_bound = [](const Term& term) {
    return term.bracketed && term.amount && !term.is_date() && term.amount->value.bound != Bound::kExact;
  };
  if (std::ranges::none_of(required, is_bound) || std::ranges::all_of(required, &Term::bracketed) ||
      std::ranges::any_of(required, [](const Term& term) { return term.list >= 0; }))
    return;
  for (Term& term : required) std::tie(term.list, term.member) = std::pair(0, term.bracketed ? 1 : 0);
}

}  // namespace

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
  const bool is_a_topic = kind == Over::kHeading && !is_question && has_form_of_topic(heading);
  for (std::size_t at = 0; at < words.size(); ++at) {
    Term& term = words[at];
    if (is_a_topic) term.zone = Zone::kMain;
    if (is_question && term.zone == Zone::kIf && heading.front().has(kQuestion) && !heading.front().is_word())
      term.zone = Zone::kMain;
    Weight weight = weight_of(term, at == 0 ? Term() : words[at - 1], is_question, statement);
    // "What is not covered" only sorts the sentences below it.
    if (term.negated && !has_trait(heading, kNon) && heading.front().has(kQuestion, kGeneric) && statement.has_verb &&
        (statement.has_subject || statement.tense == Tense::kPresent))
      continue;
    if (heading.size() == 2 && heading.front().has(kPossessive) && weight == Weight::kDoubtful &&
        kind == Over::kHeading)
      weight = Weight::kNone;
    // What the whole page is about is no case apart.
    if (weight == Weight::kDoubtful && kind == Over::kHeading &&
        (term.is_pervasive || (is_a_topic && (term.is_theme || !is_concrete(term) || heading.front().has(kQuestion) ||
                                              has_own_subject || names_a_thing(statement)))))
      weight = Weight::kNone;
    if (kind == Over::kTitle) {
      const bool is_set_off = term.link == Link::kFor || term.link == Link::kMarked || term.exclusive;
      const bool counts = term.has(kWithdrawn)
                              ? is_plain_title || term.bracketed || term.is_head
                              : is_set_off || (is_plain_title && !term.amount && !term.has(kBoilerplate));
      if (!counts) weight = Weight::kNone;
      // Another page may be for others.
      read.has_doubtful = read.has_doubtful || (is_set_off && term.party == Party::kYou);
    }
    // "What if I lose it?" sets a condition, and so does "Can I borrow reference books?" for "They stay here."
    const bool is_supposed =
        term.zone == Zone::kIf && term.is_verb && !term.has(kLight, kGain, kRequire) && (supposes || !has_own_subject);
    const bool is_pointed_to =
        has_pronoun_subject && !term.is_head && !term.is_verb && term.zone == Zone::kMain && !term.has(kQuestion);
    // "Before your trial ends"
    const bool is_awaited = term.link == Link::kMarked && at + 1 == words.size() && at > 1 && term.has(kVerb) &&
                            term.word->inflection == Inflection::kS && !term.has(kPrice, kBenefit);
    if (kind != Over::kTitle && term.is_word() && (is_supposed || is_awaited || (is_pointed_to && !term.is_pervasive)))
      weight = Weight::kCondition;
    // Subheadings tell variants apart, and so does "Flex" in "Flex fares".
    const bool narrows =
        at + 1 < words.size() && words[at + 1].phrase == term.phrase && words[at + 1].has(kKind, kGeneric, kContract);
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
    // "Freshness", "Minimum order", "Our price promise"
    const bool is_quality =
        weight == Weight::kDoubtful && (kind == Over::kHeading || is_question) &&
        (!narrows || term.has(kMinimum, kMaximum, kBoilerplate)) &&
        ((is_abstract(term) && !term.is_plural() && term.word->entry.noun >= term.word->entry.adjective) ||
         term.has(kMinimum, kMaximum, kBoilerplate) || (heading.front().has(kPossessive) && !term.is_head));
    const bool is_named =
        is_quality || (kind == Over::kHeading && !is_question && only_names_section(heading, words, at, statement));
    if (is_named) weight = std::min(weight, Weight::kDoubtful);
    if (weight == Weight::kDoubtful && !is_named && (is_variant || !names_its_subject(statement, term)))
      weight = Weight::kCondition;
    read.has_doubtful = read.has_doubtful || weight == Weight::kDoubtful;
    if (weight == Weight::kCondition) {
      read.required.push_back(term);
    } else if (!term.amount && term.list >= 0 && statement.has_subject && !has_word(statement.terms, term)) {
      read.siblings.push_back(term);  // Under "Shipping and returns", "shipping" is not "return shipping".
    } else if (term.amount ||
               (term.is_word() && !term.negated &&
                (!asks_whether || !statement.has_subject || term.has(kGeneric) || !term.has(kBenefit)))) {
      read.topics.push_back(term);
    }
  }
  // "Probation lasts six months" is about the heading "After probation", and not under it.
  const auto is_its_subject = [&](const Term& term) {
    return term.is_word() && term.is_head && std::ranges::any_of(statement.terms, [&](const Term& own) {
             return own.in_subject && own.is_head && own.slot != Slot::kAdjunct && same_word(own, term);
           });
  };
  if (std::ranges::any_of(words, is_its_subject))
    std::erase_if(read.required, [](const Term& term) { return term.has(kPassing) && term.zone == Zone::kIf; });
  drop_open_lists(words, read.required);
  join_gloss(read.required);
  if (is_denial && read.required.empty()) read.required.push_back(term_of_class(kNot));
  return read;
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

std::optional<Terms> joined_with_heading(TermSpan heading, TermSpan item) {
  using enum Trait;
  if (heading.size() < 2 || heading.back().mark == '?' || item.empty() || item.back().mark == '.' || find_verb(item) ||
      std::ranges::count(item, ':', &Term::mark) != 0)
    return std::nullopt;
  const bool stands_for_item =
      heading.front().has(kGeneric) || (heading.front().has(kQuestion) && !heading[1].is_word());
  const TermSpan rest = heading.subspan(stands_for_item ? 1 : 0);
  Terms joined(item.begin(), item.end());
  if (stands_for_item && rest.front().has(kWe, kYou) && find_verb(rest)) {
    joined.insert(joined.begin(), rest.begin(), rest.end());
    return joined;
  }
  const bool is_participle = rest.size() == 2 && rest[0].has(kNot) && rest[1].is_past_form();
  if (is_participle) joined.push_back(term_of_class(kBe));
  append(joined, rest);
  return is_participle || (stands_for_item && rest.front().is_auxiliary()) ? std::optional(joined) : std::nullopt;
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
