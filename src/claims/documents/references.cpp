#include "claims/documents/references.h"

#include <algorithm>
#include <optional>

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

void resolve(Clause& clause, const Statement* previous) {
  using enum Trait;
  Terms resolved;
  bool inherits = has_trait(clause.main, kContinuing);
  // "If it is damaged, tell us. We will replace it."
  const auto is_condition = [](const Terms& terms) { return !terms.empty() && terms.front().has(kIf); };
  const bool follows_condition = previous != nullptr && std::ranges::any_of(previous->clause.attached, is_condition);
  inherits = inherits || (follows_condition && !has_trait(clause.main, kIf) && !clause.main.empty() &&
                          (clause.main.front().party != Party::kNone || has_trait(clause.main, kWill)));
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

}  // namespace

std::vector<Statement> statements_of(TermSpan sentence, const Statement* previous) {
  if (sentence.size() > 2 && sentence[0].has(Trait::kYes, Trait::kNo) && sentence[1].mark != 0)
    sentence = sentence.subspan(2);
  std::vector<Statement> statements;
  for (Clause& clause : clauses_of(sentence)) {
    if (!statements.empty()) borrow_subject(clause, statements.back());
    resolve(clause, statements.empty() ? previous : &statements.back());
    statements.push_back(statement_of(std::move(clause)));
  }
  return statements;
}

}  // namespace warrant::claims::prose
