#include "claims/documents/references.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>

#include "claims/documents/vocabulary.h"

namespace warrant::claims::prose {
namespace {

bool names_thing(TermSpan terms) {
  return std::ranges::any_of(terms, [](const Term& term) { return term.is_word() && term.party == Party::kNone; });
}

// Up to the first word that starts another phrase.
TermSpan leading_nouns(TermSpan terms) {
  const auto ends = [](const Term& term) {
    return !term.is_word() && !term.has(Trait::kDeterminer, Trait::kUniversal, Trait::kNon);
  };
  return {terms.begin(), std::ranges::find_if(terms, ends)};
}

bool agrees(TermSpan nouns, const Term& pronoun) {
  const TermSpan head = leading_nouns(nouns);
  const bool is_plural =
      (!head.empty() && head.back().is_plural()) || (head.size() < nouns.size() && nouns[head.size()].has(Trait::kAnd));
  return !nouns.empty() && is_plural == pronoun.is_plural();
}

// Empty unless just one of the subject and the object fits.
TermSpan antecedent(const Statement& previous, const Term& pronoun) {
  const TermSpan terms = previous.clause.main;
  const std::optional<VerbGroup> verb = find_verb(terms);
  if (!verb) return {};
  const TermSpan subject = terms.first(verb->begin);
  // "There is a $20 fee"
  if (has_trait(subject, Trait::kThere) && !verb->negated) {
    const TermSpan rest = terms.subspan(verb->end);
    const auto first = std::ranges::find_if(rest, &Term::is_word);
    const TermSpan nouns = first - rest.begin() <= 2 ? leading_nouns({first, rest.end()}) : TermSpan();
    return !has_trait({rest.begin(), first}, Trait::kNo) && agrees(nouns, pronoun) ? nouns : TermSpan();
  }
  const TermSpan object = verb->copula || verb->passive ? TermSpan() : leading_nouns(terms.subspan(verb->end));
  const bool is_subject =
      !has_trait(subject, Trait::kNo) && std::ranges::any_of(subject, &Term::is_word) && agrees(subject, pronoun);
  const bool is_object = names_thing(object) && agrees(object, pronoun);
  return is_subject == is_object ? TermSpan() : is_subject ? subject : object;
}

void inherit_conditions(const Statement& previous, Clause& clause) {
  clause.attached.insert(clause.attached.end(), previous.clause.attached.begin(), previous.clause.attached.end());
  const Terms& main = previous.clause.main;
  const auto condition = std::ranges::find_if(main, [](const Term& term) { return term.has(Trait::kIf); });
  if (condition != main.end()) clause.attached.emplace_back(condition, main.end());
  // "Not unless we cancel. In that case"
  const auto exception = std::ranges::find_if(main, [](const Term& term) { return term.has(Trait::kUnless); });
  if (exception != main.end() && has_trait(clause.main, Trait::kThen))
    clause.attached.emplace_back(exception, main.end()).front() = term_of_class(Trait::kIf);
}

// The words of "the late fee", for "this fee".
Terms phrase_headed_by(const Statement& previous, const Term& noun) {
  Terms words;
  for (const Term& head : previous.terms) {
    if (!head.is_head || head.is_verb || head.has(Trait::kGeneric, Trait::kWindow) || !same_word(head, noun)) continue;
    const auto is_extended = [&](const Term& term) { return term.in_subject && term.slot == Slot::kAdjunct; };
    if (head.list >= 0 || (head.in_subject && std::ranges::any_of(previous.terms, is_extended))) return {};
    for (const Term& term : previous.terms) {
      if (term.phrase != head.phrase) continue;
      if (term.negated) return {};
      if (term.is_word()) words.push_back(term);
    }
    break;
  }
  return words;
}

// "It costs $5 to park."
bool is_empty_subject(TermSpan terms, std::size_t at) {
  if (at != 0 || terms[0].is_plural()) return false;
  for (std::size_t later = 2; later < terms.size(); ++later) {
    if (terms[later - 1].has(Trait::kTo) && is_inner_verb(terms, later)) return true;
  }
  return false;
}

// It names several things, and none that the statement before has named.
bool has_subject_of_its_own(const Clause& clause, const Statement& previous) {
  // "We give no refunds on services" says for itself where it holds.
  const auto names_case = [&](const Term& link, const Term& noun) {
    return link.has(Trait::kFor, Trait::kPreposition) && noun.is_word() && noun.is_plural() &&
           !has_word(previous.terms, noun);
  };
  if (has_trait(clause.main, Trait::kNot) && std::ranges::adjacent_find(clause.main, names_case) != clause.main.end())
    return true;
  const auto is_thing = [](const Term& term) {
    return term.is_word() && term.party == Party::kNone &&
           !term.has(Trait::kVerb, Trait::kGain, Trait::kBenefit, Trait::kPrice, Trait::kGeneric, Trait::kTopic,
                     Trait::kMeans, Trait::kManner, Trait::kRate);
  };
  return !has_trait(clause.main, Trait::kPronoun) && !has_trait(clause.main, Trait::kDefinite) &&
         !has_trait(clause.main, Trait::kBenefit) &&
         std::ranges::count_if(clause.main, is_thing) > (has_trait(clause.main, Trait::kNot) ? 0 : 1) &&
         std::ranges::none_of(clause.main,
                              [&](const Term& term) { return is_thing(term) && has_word(previous.terms, term); });
}

void resolve(Clause& clause, const Statement* previous) {
  using enum Trait;
  Terms resolved;
  bool inherits = has_trait(clause.main, kContinuing);
  // "If it is damaged, tell us. We will replace it."
  const auto is_condition = [](const Terms& terms) { return !terms.empty() && terms.front().has(kIf); };
  const bool follows_condition = previous != nullptr && std::ranges::any_of(previous->clause.attached, is_condition);
  inherits = inherits || (follows_condition && !has_trait(clause.main, kIf) &&
                          !(has_trait(clause.main, kUnless) && has_trait(clause.main, kNot)) && !clause.main.empty() &&
                          (has_trait(clause.main, kWill) ||
                           (clause.main.front().party != Party::kNone && !has_subject_of_its_own(clause, *previous))));
  bool has_noun = std::ranges::any_of(clause.attached, [](const Terms& terms) { return names_thing(terms); });
  const std::optional<VerbGroup> verb = find_verb(clause.main);
  for (std::size_t at = 0; at < clause.main.size(); ++at) {
    Term term = clause.main[at];
    if (term.has(kPronoun) && !has_noun && !is_empty_subject(clause.main, at)) {
      const TermSpan nouns = previous != nullptr ? antecedent(*previous, term) : TermSpan();
      inherits = inherits || (!nouns.empty() && at == 0);
      append(resolved, nouns);
      has_noun = true;
      if (!nouns.empty()) continue;
      // "It is $20 for a copy."
      if (at == 0 && !term.is_plural() && clause.main.size() > 4 && clause.main[2].is_money() &&
          std::ranges::any_of(clause.main, [](const Term& each) { return each.has(kFor) && !each.has(kPer); }))
        continue;
      term.set(kGeneric);  // It stays as a word.
    } else if (term.has(kPointer) && previous != nullptr && at + 1 < clause.main.size() &&
               (at == 0 || !clause.main[at - 1].is_word())) {
      if (const Terms nouns = phrase_headed_by(*previous, clause.main[at + 1]); !nouns.empty()) {
        append(resolved, nouns);
        inherits = true;
        ++at;
        continue;
      }
    }
    has_noun = has_noun || (names_thing({&term, 1}) && (!verb || at < verb->begin || at >= verb->end));
    resolved.push_back(std::move(term));
  }
  clause.main = std::move(resolved);
  if (inherits && previous != nullptr && clause.attached.empty()) inherit_conditions(*previous, clause);
}

// "Refund requested; not approved"
void borrow_subject(Clause& clause, const Statement& previous) {
  const std::optional<VerbGroup> own = find_verb(clause.main);
  const std::optional<VerbGroup> other = find_verb(previous.clause.main);
  if (!own || !other || own->begin != 0 || own->tense != Tense::kOpen || own->end < clause.main.size()) return;
  clause.main.insert(clause.main.begin(), previous.clause.main.begin(),
                     previous.clause.main.begin() + static_cast<std::ptrdiff_t>(other->begin));
}

// "Talks are recorded; workshops are not."
void borrow_predicate(Clause& clause, const Statement& previous) {
  const Terms& main = clause.main;
  const std::optional<VerbGroup> other = find_verb(previous.clause.main);
  if (main.size() < 3 || !main.back().has(Trait::kNot) || !main[main.size() - 2].is_auxiliary() || !other ||
      other->negated)
    return;
  append(clause.main, TermSpan(previous.clause.main).subspan(other->head.value_or(other->end)));
}

// The stretch of time that "after that" follows: "within 5 days of signing", "for the first 60 days", "until 1 May".
Terms time_limit_of(const Statement& previous) {
  using enum Trait;
  const Terms& main = previous.clause.main;
  const auto is_time = [](const Term& term) { return term.is_duration() || term.is_date(); };
  const auto time = std::ranges::find_if(main, is_time);
  if (std::ranges::count_if(main, is_time) != 1 || time->amount->ahead || previous.negated) return {};
  const bool is_first =
      time - main.begin() > 1 && ((time - 1)->has(kFor) || ((time - 1)->is_word() && (time - 2)->has(kDefinite)));
  if (!time->amount->within && time->amount->side != Side::kUntil && time->amount->side != Side::kBy && !is_first)
    return {};
  Terms limit{*time};
  change_amount(limit.front(), [](Amount& amount) { amount.within = false, amount.side = Side::kPoint; });
  limit.front().written.clear();  // It is not in this sentence, to be a correction.
  return limit;
}

// "Free on orders over $50; otherwise it is $5" is for orders up to $50.
void resolve_otherwise(Clause& clause, const Statement& previous) {
  using enum Trait;
  const Terms& main = previous.clause.main;
  const auto is_bounded = [](const Term& term) {
    return term.amount && !term.is_date() &&
           (term.amount->value.bound == Bound::kAbove || term.amount->value.bound == Bound::kAtLeast);
  };
  const std::optional<VerbGroup> verb = find_verb(main);
  if (clause.main.size() < 2 || !clause.main.front().has(kOtherwise) || !verb || !previous.clause.attached.empty() ||
      !is_bounded(main.back()) || has_trait(main, kIf))
    return;
  const TermSpan rest = TermSpan(main).subspan(verb->end);
  if (std::ranges::count_if(rest, &Term::is_preposition) != 1) return;
  Terms& rule = clause.attached.emplace_back(std::ranges::find_if(rest, &Term::is_preposition), rest.end());
  change_amount(rule.back(), [](Amount& amount) {
    amount.value.bound = amount.value.bound == Bound::kAbove ? Bound::kAtMost : Bound::kBelow;
  });
  rule.back().written.clear();
  Terms own(trimmed(TermSpan(clause.main).subspan(1)).begin(), trimmed(TermSpan(clause.main).subspan(1)).end());
  if (!own.empty() && own.front().has(kPronoun)) {
    own.erase(own.begin());
    own.insert(own.begin(), main.begin(), main.begin() + static_cast<std::ptrdiff_t>(verb->begin));
  }
  clause.main = std::move(own);
}

// "Free if you have a socket; otherwise it costs $60", and "Return it by May, or we charge $55".
void resolve_other_case(Clause& clause, const Statement& previous) {
  using enum Trait;
  if (clause.main.size() < 2 || !clause.main.front().has(kOtherwise) || previous.negated) return;
  const Terms& main = previous.clause.main;
  const auto is_if = [](const Terms& terms) { return !terms.empty() && terms.front().has(kIf); };
  const auto condition = std::ranges::find_if(main, [](const Term& term) { return term.has(kIf); });
  const bool is_demand =
      previous.stance == Stance::kMust || previous.stance == Stance::kOrder || previous.stance == Stance::kShould;
  Terms exception{term_of_class(kUnless)};
  std::vector<Terms> attached;
  if (is_demand) {
    std::ranges::copy_if(main, std::back_inserter(exception),
                         [](const Term& term) { return !term.has(kPlease, kMust, kNeed, kShould); });
    attached = previous.clause.attached;
  } else if (condition != main.end() && previous.clause.attached.empty()) {
    exception.insert(exception.end(), condition + 1, main.end());
  } else if (condition == main.end() && previous.clause.attached.size() == 1 && is_if(previous.clause.attached[0])) {
    append(exception, TermSpan(previous.clause.attached[0]).subspan(1));
  } else {
    return;
  }
  for (Term& term : exception)
    term.written = term.amount ? "" : term.written;  // No figure of this sentence to correct.
  const TermSpan own = trimmed(TermSpan(clause.main).subspan(1));
  Terms rest(own.begin(), own.end());
  if (const std::optional<VerbGroup> verb = find_verb(main);
      verb && !is_demand && !rest.empty() && rest[0].has(kPronoun)) {
    rest.erase(rest.begin());
    rest.insert(rest.begin(), main.begin(), main.begin() + static_cast<std::ptrdiff_t>(verb->begin));
  }
  clause.main = std::move(rest);
  clause.attached = std::move(attached);
  clause.attached.push_back(std::move(exception));
}

void resolve_time(Clause& clause, const Statement& previous) {
  using enum Trait;
  const Terms limit = time_limit_of(previous);
  if (limit.empty()) return;
  const auto replace = [&](Terms& terms) {
    for (std::size_t at = 1; at < terms.size(); ++at) {
      if (terms[at - 1].has(kAfter) && terms[at].has(kPointer) &&
          (at + 1 == terms.size() || at == 1 || !terms[at + 1].is_word()) && terms[at].has(kRelative))
        terms[at] = limit.front();
    }
  };
  replace(clause.main);
  for (Terms& attached : clause.attached) replace(attached);
  // "Free for the first 60 days, then $2 a day"
  const auto then = std::ranges::find_if(clause.main, [](const Term& term) { return term.has(kThen); });
  if (then != clause.main.end() && then + 1 != clause.main.end() && (then + 1)->is_money()) {
    clause.main.erase(then);
    clause.attached.push_back({term_of_class(kAfter), limit.front()});
  }
}

// "A non-refundable fee of $50 is due" says two things: that it is due, and that it is not refundable.
std::optional<Clause> take_quality(Clause& clause) {
  using enum Trait;
  Terms& main = clause.main;
  const auto denial =
      std::ranges::adjacent_find(main, [](const Term& a, const Term& b) { return a.has(kNon) && b.has(kAble); });
  if (denial == main.end() || has_trait(main, kNot) || has_trait(main, kIf) || has_trait(main, kUnless))
    return std::nullopt;
  const auto end = std::find_if_not(denial + 2, main.end(), std::mem_fn(&Term::is_content));
  const auto head =
      std::find_if(std::make_reverse_iterator(end), std::make_reverse_iterator(denial + 2), [](const Term& term) {
        return term.has(kPrice, kStake);
      }).base();
  if (head == denial + 2) return std::nullopt;
  const std::optional<VerbGroup> verb = find_verb(main);
  Clause quality{.attached = clause.attached, .span = clause.span};
  std::erase_if(quality.attached, [](const Terms& terms) { return terms.empty() || terms.front().has(kTo); });
  std::copy_if(denial + 2, head, std::back_inserter(quality.main), std::mem_fn(&Term::is_word));
  append(quality.main, Terms{term_of_class(kBe), term_of_class(kNot), *(denial + 1)});
  // It is the fee of whatever the sentence is about.
  const bool is_subject = verb && head - main.begin() <= static_cast<std::ptrdiff_t>(verb->begin);
  const auto owner = std::find_if(head, main.end(), [](const Term& term) { return term.has(kFor); });
  if (owner != main.end()) quality.attached.emplace_back(owner, main.end());
  if (verb && !is_subject && verb->begin > 0)
    quality.attached.emplace_back(main.begin(), main.begin() + static_cast<std::ptrdiff_t>(verb->begin));
  main.erase(denial, denial + 2);
  return quality;
}

}  // namespace

std::vector<Statement> statements_of(TermSpan sentence, const Statement* previous) {
  if (sentence.size() > 2 && sentence[0].has(Trait::kYes, Trait::kNo) && sentence[1].mark != 0)
    sentence = sentence.subspan(2);
  std::vector<Statement> statements;
  for (Clause& clause : clauses_of(sentence)) {
    if (!statements.empty()) borrow_subject(clause, statements.back());
    const Statement* const before = statements.empty() ? previous : &statements.back();
    if (before != nullptr) {
      borrow_predicate(clause, *before);
      resolve_time(clause, *before);
      resolve_otherwise(clause, *before);
      resolve_other_case(clause, *before);
    }
    resolve(clause, before);
    std::optional<Clause> quality = take_quality(clause);
    statements.push_back(statement_of(std::move(clause)));
    if (quality) statements.insert(statements.end() - 1, statement_of(std::move(*quality)));
  }
  return statements;
}

}  // namespace warrant::claims::prose
