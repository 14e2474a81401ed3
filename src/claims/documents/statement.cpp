#include "claims/documents/statement.h"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/format.h>

#include "claims/documents/phrases.h"
#include "claims/documents/vocabulary.h"

namespace warrant::claims::prose {
namespace {

// "You have 30 days to return it" is "You can return it within 30 days". Returns whether it was so.
bool spell_deadline(Terms& terms) {
  using enum Trait;
  const std::optional<VerbGroup> verb = find_verb(terms);
  if (!verb || verb->copula || verb->negated || verb->end >= terms.size()) return false;
  if (verb->head && !terms[*verb->head].has(kGain)) return false;
  const Term& time = terms[verb->end];
  if (!time.is_duration() && !(time.is_date() && time.amount->side == Side::kUntil)) return false;
  for (std::size_t at = verb->end + 2; at < terms.size(); ++at) {
    if (!terms[at - 1].has(kTo) || !terms[at].is_word() || terms[at].word->entry.verb == 0) continue;
    const TermSpan all = terms;
    const auto rest = std::ranges::find_if(
        all.subspan(at), [](const Term& term) { return term.has(kIf, kUnless, kAfter) || term.mark == ','; });
    Terms spelled(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(verb->begin));
    spelled.push_back(term_of_class(kCan));
    append(spelled, {all.subspan(at).begin(), rest});
    if (time.is_duration()) spelled.push_back(term_of_class(kWithin));
    append(spelled, all.first(at - 1).subspan(verb->end));
    if (time.is_duration())
      change_amount(spelled[spelled.size() - (at - 1 - verb->end)], [](Amount& amount) { amount.within = true; });
    append(spelled, {rest, all.end()});
    terms = std::move(spelled);
    return true;
  }
  return false;
}

void mark_roles(Statement& statement, const VerbGroup& verb) {
  Terms& terms = statement.terms;
  const bool has_object = std::ranges::any_of(terms, [](const Term& term) {
    return term.slot == Slot::kPatient && !term.amount && term.is_head && !term.has(Trait::kManner, Trait::kMeans);
  });
  Party doer = verb.begin == 0 && (statement.stance == Stance::kOrder || statement.stance == Stance::kShould)
                   ? Party::kYou
                   : Party::kNone;
  for (Term& term : terms) {
    if (term.zone != Zone::kMain) continue;
    if (term.slot == Slot::kSubject && !verb.copula) {
      const bool is_agent = has_object || (term.is_person() && verb.tense != Tense::kOpen);
      term.slot = verb.passive ? Slot::kPatient : is_agent ? Slot::kAgent : Slot::kSubject;
    } else if (term.link == Link::kBy && !term.in_subject && !term.amount && !term.has(Trait::kMeans) &&
               (verb.passive || verb.tense == Tense::kOpen)) {
      term.slot = Slot::kAgent;
      term.link = Link::kNone;
    }
    if (term.slot == Slot::kAgent && term.party != Party::kNone) doer = term.party;
  }
  for (Term& term : terms) {
    if (term.slot == Slot::kVerb) term.doer = doer;
  }
}

// Takes out a main verb that says little, and notes what it does say.
void take_light_verb(Statement& statement, bool passive) {
  using enum Trait;
  const auto verb =
      std::ranges::find_if(statement.terms, [](const Term& term) { return term.slot == Slot::kVerb && term.is_verb; });
  if (verb == statement.terms.end() || verb->list >= 0) return;
  const bool is_paid_for =
      std::ranges::any_of(statement.terms, [](const Term& term) { return term.is_money() || term.has(kPrice); });
  const bool is_spared =
      statement.negated && !passive && statement.stance != Stance::kMay && verb->has(kPay) &&
      verb->doer != Party::kWe &&
      std::ranges::none_of(statement.terms, [](const Term& term) { return term.slot == Slot::kPatient; });
  const bool pays_a_price = verb->has(kPay) && (is_paid_for || is_spared || verb->doer == Party::kYou) &&
                            verb->doer != Party::kWe &&
                            (!passive || verb->doer == Party::kYou || statement.stance == Stance::kMust);
  const bool exacts_a_fee =
      verb->has(kExacting) && verb->doer != Party::kYou &&
      std::ranges::any_of(
          statement.terms,
          [](const Term& term) { return term.has(kPrice) && term.is_head && term.slot == Slot::kPatient; }) &&
      std::ranges::any_of(statement.terms, [](const Term& term) { return term.amount && term.slot == Slot::kPatient; });
  if ((pays_a_price || exacts_a_fee || (verb->has(kBilling) && statement.has_money())) &&
      (is_spared || !has_trait(statement.terms, kBenefit))) {
    statement.family = Family::kPrice;
    verb->set(kLight);
    return;
  }
  if (!verb->has(kLight, kGain, kInclude, kPrice, kAllow, kRequire)) return;
  statement.family = verb->has(kGain)      ? Family::kGain
                     : verb->has(kInclude) ? Family::kInclude
                     : verb->has(kPrice)   ? Family::kPrice
                                           : Family::kNone;
  verb->set(kLight);
}

// "There is no fee", "We do not charge" and "You do not pay the $10 fee" say that it is free.
void spell_free(Statement& statement) {
  const auto is_price = [&](const Term& term) {
    if (term.slot == Slot::kVerb && statement.family == Family::kPrice) return true;
    return term.has(Trait::kPrice) && term.zone == Zone::kMain && term.link == Link::kNone &&
           (term.is_head || term.is_verb);
  };
  // Not "We do not charge more than $5".
  const auto is_other_money = [&](const Term& term) {
    return term.is_money() && term.zone == Zone::kMain && term.slot != Slot::kAdjunct &&
           (term.is_head || term.amount->is_free || term.amount->value.bound != Bound::kExact);
  };
  const auto price = std::ranges::find_if(statement.terms, is_price);
  if (!statement.negated || price == statement.terms.end() || std::ranges::any_of(statement.terms, is_other_money) ||
      statement.main_verb() != nullptr || statement.family == Family::kInclude ||
      (statement.stance != Stance::kPlain && statement.family != Family::kPrice) ||
      (statement.stance == Stance::kMay && !price->has(Trait::kPay)))
    return;
  const bool denies_price =
      price->is_verb || price->slot != Slot::kSubject ||
      !std::ranges::any_of(statement.terms, [](const Term& term) { return term.slot == Slot::kComplement; });
  // "You cannot pay in cash" is about the means.
  const bool has_fee = std::ranges::any_of(statement.terms, [](const Term& term) { return term.has(Trait::kPrice); });
  const bool pays_for = std::ranges::any_of(statement.terms, [](const Term& term) { return term.link == Link::kFor; });
  if (!denies_price || (!has_fee && (!pays_for || statement.stance == Stance::kMay))) return;
  statement.negated = false;
  statement.stance = Stance::kPlain;
  Term free = *price;
  free.amount = std::make_shared<const Amount>(Amount{.is_free = true});
  free.traits.reset();
  free.is_verb = false;
  free.slot = Slot::kComplement;
  free.phrase = statement.terms.back().phrase + 1;
  statement.terms.push_back(std::move(free));
}

// "The minimum order is $100" says that orders must be at least that.
void spell_limit(Statement& statement) {
  using enum Trait;
  Terms& terms = statement.terms;
  const auto is_figure = [](const Term& term) { return term.amount && term.zone == Zone::kMain && !term.is_date(); };
  const auto limit = std::ranges::find_if(terms, [](const Term& term) {
    return term.has(kMinimum, kMaximum) && term.zone == Zone::kMain && !term.is_verb && !term.negated &&
           term.link == Link::kNone;
  });
  const auto figure = std::ranges::find_if(terms, is_figure);
  if (limit == terms.end() || statement.negated || std::ranges::count_if(terms, is_figure) != 1 ||
      figure->amount->value.bound != Bound::kExact ||
      (figure->link != Link::kNone && figure->phrase != limit->phrase) ||
      (figure->in_subject && figure->phrase != limit->phrase))
    return;
  change_amount(*figure,
                [&](Amount& amount) { amount.value.bound = limit->has(kMinimum) ? Bound::kAtLeast : Bound::kAtMost; });
  if (limit->is_head && limit != terms.begin() && (limit - 1)->phrase == limit->phrase) (limit - 1)->is_head = true;
  terms.erase(limit);
  if (statement.stance == Stance::kPlain) statement.stance = Stance::kDeadline;
}

// "We never seat more than 12" gives a limit, and "You may not travel without an adult" a duty.
void spell_double_denial(Statement& statement) {
  Terms& terms = statement.terms;
  if (!statement.negated || statement.stance == Stance::kMust || statement.stance == Stance::kMight ||
      statement.family != Family::kNone)
    return;
  const auto excess = std::ranges::find_if(terms, [&](const Term& term) {
    return term.amount && !term.is_date() && term.amount->value.bound == Bound::kAbove && term.zone == Zone::kMain &&
           !term.in_subject && term.link == Link::kNone && &term != terms.data() && (&term - 1)->slot == Slot::kVerb;
  });
  const auto lack = std::ranges::find_if(terms, [](const Term& term) {
    return term.has(Trait::kWithout) && term.zone == Zone::kMain && !term.in_subject;
  });
  if (excess != terms.end()) {
    change_amount(*excess, [](Amount& amount) { amount.value.bound = Bound::kAtMost; });
    statement.stance = Stance::kDeadline;
    statement.negated = false;
  } else if (lack != terms.end() && statement.stance == Stance::kMay && lack + 1 != terms.end() &&
             (lack + 1)->is_person()) {
    for (Term& term : terms) {
      if (term.marker == lack->key) term.link = Link::kWith, term.marker.clear();
    }
    terms.erase(lack);
    statement.stance = Stance::kMust;
    statement.negated = false;
  }
}

// "Not unless", "not until" and "not without" are "only if".
void spell_proviso(Statement& statement) {
  Terms& terms = statement.terms;
  const auto proviso = std::ranges::find_if(terms, [&](const Term& term) {
    const bool waits = term.has(Trait::kBefore) && &term != &terms.back() &&
                       (&term + 1)->has(Trait::kWe, Trait::kYou) && statement.stance == Stance::kPlain &&
                       !has_trait(statement.terms, Trait::kPrice);
    return (term.has(Trait::kProviso) || waits) && term.zone == Zone::kMain && !term.in_subject;
  });
  const bool has_exception = std::ranges::any_of(terms, [](const Term& term) { return term.zone == Zone::kUnless; });
  if (!statement.negated || (proviso != terms.end()) == has_exception ||
      std::ranges::any_of(terms, [](const Term& term) { return term.exclusive || term.zone == Zone::kIf; }))
    return;
  const bool is_fronted = proviso != terms.end() && proviso->fronted;
  for (auto term = terms.begin(); term != terms.end(); ++term) {
    if (has_exception ? term->zone != Zone::kUnless : term <= proviso || term->fronted != is_fronted) continue;
    if (term->link == Link::kMarked && !has_exception) term->link = Link::kNone, term->marker.clear();
    term->zone = Zone::kIf;
    term->exclusive = true;
  }
  if (proviso != terms.end()) terms.erase(proviso);
  statement.negated = false;
  if (statement.stance == Stance::kPlain || statement.stance == Stance::kMay) statement.stance = Stance::kEither;
}

// "Without insurance" is "with no insurance".
void spell_lack(Statement& statement) {
  Terms& terms = statement.terms;
  const auto lack = std::ranges::find_if(terms, [](const Term& term) { return term.has(Trait::kWithout); });
  if (lack == terms.end() || lack + 1 == terms.end() || (lack + 1)->marker != lack->key) return;
  for (Term& term : terms) {
    if (term.marker != lack->key) continue;
    term.link = Link::kWith;
    term.marker.clear();
    term.negated = !term.negated;
  }
  terms.erase(lack);
}

// "Cash is the only method that we accept" is about cash alone.
void spell_cleft(Statement& statement) {
  Terms& terms = statement.terms;
  const auto focus = std::ranges::find_if(terms, &Term::exclusive);
  if (focus == terms.end() || focus->slot != Slot::kComplement || !focus->definite || !statement.has_subject ||
      statement.negated)
    return;
  for (Term& term : terms) {
    term.exclusive = term.in_subject;
    if (term.zone == Zone::kIf && !term.fronted) term.zone = Zone::kMain;
    if (term.has(Trait::kAllow)) term.set(Trait::kLight);
  }
  if (statement.stance == Stance::kPlain) statement.stance = Stance::kEither;
}

// Who is asked for 30 days' notice or a score of 60 may give more.
void mark_demands(Statement& statement) {
  const bool demands = !statement.negated && (statement.stance == Stance::kMust || statement.stance == Stance::kOrder ||
                                              statement.stance == Stance::kShould);
  for (Term& term : statement.terms) {
    if (!term.amount || term.is_money() || term.is_date() || term.amount->within || term.negated) continue;
    // Who may bring two may bring up to two.
    if (statement.stance == Stance::kMay && !statement.negated && term.slot == Slot::kPatient &&
        term.zone == Zone::kMain && term.amount->value.units.empty() && !term.is_head)
      change_amount(term, [](Amount& amount) { amount.is_allowance = true; });
    const bool is_notice = term.amount->ahead || std::ranges::any_of(statement.terms, [&](const Term& each) {
                             return each.phrase == term.phrase && each.has(Trait::kWarning);
                           });
    const bool is_needed = demands && term.zone == Zone::kMain && !term.in_subject && term.link == Link::kNone &&
                           statement.main_verb() == nullptr;
    if (is_needed || (is_notice && (demands || statement.stance == Stance::kDeadline || term.zone == Zone::kIf ||
                                    term.link == Link::kWith)))
      change_amount(term, [](Amount& amount) { amount.demanded = true; });
  }
}

void mark_times(Statement& statement) {
  using enum Trait;
  Terms& terms = statement.terms;
  const bool has_window = std::ranges::any_of(
      terms, [](const Term& term) { return term.has(kWindow) && term.is_head && term.link == Link::kNone; });
  const bool gives_notice = has_trait(terms, kNotice);
  for (std::size_t at = 0; at < terms.size(); ++at) {
    Term& term = terms[at];
    if (!term.is_duration() && !term.is_date()) continue;
    if (has_window && statement.stance == Stance::kPlain && statement.main_verb() == nullptr)
      statement.stance = Stance::kDeadline;
    change_amount(term, [&](Amount& amount) {
      amount.last_call = amount.last_call || (amount.ahead && gives_notice && amount.value.ceiling);
    });
    for (std::size_t before = at; before-- > 0;) {
      const Term& other = terms[before];
      if (other.zone != term.zone || other.fronted != term.fronted || other.in_subject != term.in_subject ||
          other.slot == Slot::kVerb)
        break;
      const bool heads_subject =
          other.in_subject && other.slot != Slot::kAdjunct && other.is_head && other.party == Party::kNone;
      if (other.anchor || other.phrase == term.phrase || (other.is_verb && other.has(kLight)) ||
          (!other.is_verb && !heads_subject))
        continue;
      term.governor = static_cast<int>(before);
      break;
    }
  }
}

}  // namespace

const Term* Statement::main_verb() const {
  const auto found =
      std::ranges::find_if(terms, [](const Term& term) { return term.slot == Slot::kVerb && term.is_verb; });
  return found == terms.end() || (found->has(Trait::kLight) && found->list < 0) ? nullptr : &*found;
}

bool Statement::has_money() const { return std::ranges::any_of(terms, &Term::is_money); }

Statement statement_of(Clause clause) {
  Statement statement{.clause = std::move(clause)};
  Terms main = statement.clause.main;
  const bool is_deadline = spell_deadline(main);
  const std::optional<VerbGroup> verb = find_verb(main);
  add_phrases(main, verb, false, statement);
  for (const Terms& attached : statement.clause.attached) add_phrases(attached, std::nullopt, true, statement);
  if (verb) {
    statement.stance = is_deadline ? Stance::kDeadline : verb->stance;
    statement.tense = verb->tense;
    statement.negated = statement.negated != verb->negated;
    statement.has_verb = true;
    statement.is_offer =
        std::ranges::any_of(TermSpan(main).first(verb->end).subspan(verb->begin),
                            [](const Term& term) { return term.key == term_of_class(Trait::kCan).key; });
    statement.is_request = has_trait(main, Trait::kPlease);
    statement.has_subject = verb->begin > 0;
    mark_roles(statement, *verb);
    take_light_verb(statement, verb->passive);
  }
  if (statement.family == Family::kNone && statement.main_verb() == nullptr && statement.has_money() &&
      has_trait(statement.terms, Trait::kPrice))
    statement.family = Family::kPrice;
  spell_free(statement);
  spell_limit(statement);
  spell_double_denial(statement);
  spell_proviso(statement);
  spell_lack(statement);
  spell_cleft(statement);
  mark_demands(statement);
  mark_times(statement);
  return statement;
}

bool is_included(const Statement& statement) {
  return statement.family == Family::kInclude && !statement.negated && statement.stance == Stance::kPlain &&
         std::ranges::none_of(statement.terms, [](const Term& term) { return term.amount && !term.is_duration(); }) &&
         std::ranges::any_of(statement.terms, [](const Term& term) {
           return term.slot == Slot::kVerb && same_word(term, term_of_class(Trait::kInclude));
         });
}

bool limits_the_case(const Term& figure, const Statement& statement) {
  if (figure.zone == Zone::kIf) return true;
  if (figure.zone != Zone::kMain) return false;
  const auto is_beside = [&](Trait trait) {
    return std::ranges::any_of(statement.terms,
                               [&](const Term& term) { return term.phrase == figure.phrase && term.has(trait); });
  };
  if (is_beside(Trait::kPrice) || is_beside(Trait::kBenefit) || is_beside(Trait::kStake)) return false;
  return figure.in_subject || figure.fronted ||
         (figure.slot == Slot::kAdjunct && !figure.is_duration() && statement.stance != Stance::kMust &&
          (figure.link == Link::kFor || figure.link == Link::kPlace) && &figure != statement.terms.data() &&
          std::ranges::any_of(statement.terms, [&](const Term& term) {
            return term.is_word() && term.phrase >= figure.phrase - 1 && term.phrase <= figure.phrase &&
                   term.link == figure.link;
          }));
}

bool leans(const Statement& statement) {
  return std::ranges::any_of(statement.terms,
                             [](const Term& term) { return term.has(Trait::kPointer, Trait::kPronoun); });
}

Terms phrases_of(TermSpan terms) {
  Statement statement;
  add_phrases(trimmed(terms), std::nullopt, true, statement);
  spell_lack(statement);
  return std::move(statement.terms);
}

std::string to_string(const Statement& statement) {
  static constexpr auto kStances =
      std::to_array({"plain", "may", "might", "must", "should", "order", "either", "deadline"});
  static constexpr auto kSlots = std::to_array({"subject", "agent", "patient", "verb", "complement", "adjunct"});
  static constexpr auto kZones = std::to_array({"", "if ", "unless ", "aside "});
  std::string text = fmt::format("{}{}{}:", kStances.at(static_cast<std::size_t>(statement.stance)),
                                 statement.negated ? " not" : "", statement.tense == Tense::kPresent ? "" : " past");
  for (auto term = statement.terms.begin(); term != statement.terms.end(); ++term) {
    if (term == statement.terms.begin() || std::prev(term)->phrase != term->phrase) {
      text += fmt::format(" {}[{}{}",
                          term->list < 0      ? ""
                          : term->alternative ? "|"
                                              : "&",
                          kZones.at(static_cast<std::size_t>(term->zone)),
                          term->anchor ? "anchor" : kSlots.at(static_cast<std::size_t>(term->slot)));
    }
    text += fmt::format(" {}{}{}", term->exclusive ? "only-" : "", term->negated ? "not-" : "",
                        term->amount ? "<" + term->written + ">" : term->key);
    if (std::next(term) == statement.terms.end() || std::next(term)->phrase != term->phrase) text += ']';
  }
  return text;
}

}  // namespace warrant::claims::prose
