#include "claims/documents/clauses.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>

#include "claims/documents/orders.h"
#include "claims/documents/verbs.h"
#include "claims/documents/vocabulary.h"

namespace warrant::claims::prose {
namespace {

Terms copy_of(TermSpan terms) { return {terms.begin(), terms.end()}; }

bool is_joint(const Term& term) {
  return !term.bracketed && (term.mark == ',' || term.mark == '-' || term.has(Trait::kAnd, Trait::kBut));
}

bool opens_condition(const Term& term) { return !term.bracketed && term.has(Trait::kIf, Trait::kUnless); }

std::size_t index_where(TermSpan terms, std::size_t from, auto wanted) {
  while (from < terms.size() && !wanted(terms[from])) ++from;
  return from;
}

bool are_alike(const Term& a, const Term& b) {
  return a.amount && b.amount && a.is_money() == b.is_money() && a.is_duration() == b.is_duration() &&
         a.is_date() == b.is_date();
}

// Moves "If it rains," and "For members," from the start of `terms` to `attached`.
TermSpan take_fronted(TermSpan terms, std::vector<Terms>& attached) {
  using enum Trait;
  while (!terms.empty()) {
    const Term& first = terms[terms.front().has(kOnly) && terms.size() > 1 ? 1 : 0];
    if (!opens_condition(first) && !first.is_preposition() &&
        !(first.is_date() &&
          (first.amount->value.bound != Bound::kExact || (first.amount->side != Side::kPoint && is_clause(terms)))))
      break;
    const auto is_comma = [](const Term& term) { return term.mark == ',' && !term.bracketed; };
    std::size_t cut = index_where(terms, 0, is_comma);
    for (std::size_t comma = cut; comma + 1 < terms.size(); comma = index_where(terms, comma + 1, is_comma)) {
      const TermSpan piece = terms.first(index_where(terms, comma + 1, is_comma)).subspan(comma + 1);
      if (piece.empty() || piece.front().has(kAnd, kOr) || !(find_verb(piece) || piece.front().is_preposition()))
        continue;
      cut = comma;
      break;
    }
    if (cut == terms.size()) {
      // With no comma, the main clause starts at its subject: "After that a fee applies".
      const std::size_t skip =
          opens_condition(first) && find_verb(terms.subspan(1)) ? find_verb(terms.subspan(1))->end + 1 : 2;
      for (cut = skip; cut < terms.size(); ++cut) {
        const bool may_start = terms[cut].has(kWe, kYou, kThere, kPronoun, kContinuing) ||
                               (terms[cut].has(kDeterminer) && terms[cut - 1].has(kPointer));
        if (may_start && !terms[cut - 1].is_preposition() && is_clause(terms.subspan(cut))) break;
      }
    }
    if (cut + 1 >= terms.size()) break;
    attached.push_back(copy_of(terms.first(cut)));
    terms = trimmed(terms.subspan(cut));
  }
  return terms;
}

// "Leave bags in the cloakroom, which costs $1": the nouns just before, or else whatever "it" would be.
void put_antecedent(Terms& relative, TermSpan before) {
  const auto edge = std::find_if_not(before.rbegin(), before.rend(), std::mem_fn(&Term::is_word));
  relative.front().traits = term_of_class(Trait::kPronoun).traits;
  if (edge == before.rbegin() || edge == before.rend() || !edge->has(Trait::kDeterminer) ||
      (edge + 1 != before.rend() && (edge + 1)->has(Trait::kOf, Trait::kFor)))
    return;
  relative.erase(relative.begin());
  relative.insert(relative.begin(), edge.base() - 1, before.end());
}

// Splits one stretch between semicolons.
class ClauseSplitter {
 public:
  ClauseSplitter(std::vector<Terms> attached, std::vector<Clause>& clauses)
      : attached_(std::move(attached)), clauses_(clauses), sharing_(clauses.size()) {}

  void split(Terms terms, bool contrasts) {
    for (Terms prefix; !terms.empty();) {
      if (prefix.empty()) terms = copy_of(take_fronted(terms, attached_));
      const std::size_t own = prefix.size();
      terms.insert(terms.begin(), prefix.begin(), prefix.end());
      Cut cut = find_cut(terms, own);
      const TermSpan main = TermSpan(terms).first(cut.end);
      if (main.size() > own) add({copy_of(main), attached_, {main[own].span.begin, main.back().span.end}, contrasts});
      // "A is free, and B is free if C" says nothing of A.
      if (cut.end < terms.size() && cut.prefix.empty() && terms[cut.end].mark != 0) sharing_ = clauses_.size();
      // Nor does "$49, or free if C".
      if (cut.next < terms.size() && terms[cut.next].amount) sharing_ = clauses_.size();
      contrasts = has_trait(TermSpan(terms).first(cut.next).subspan(cut.end), Trait::kBut);
      prefix = std::move(cut.prefix);
      Terms rest = copy_of(TermSpan(terms).subspan(cut.next));
      if (!rest.empty() && rest.front().has(Trait::kRelative) && !rest.front().has(Trait::kPointer)) {
        put_antecedent(rest, main);
        contrasts = true;
      }
      rest.insert(std::ranges::find_if_not(rest, &Term::is_word), cut.verb.begin(), cut.verb.end());
      terms = std::move(rest);
    }
  }

 private:
  struct Cut {
    std::size_t end = 0;   // Of this clause.
    std::size_t next = 0;  // Where the next one's own words start.
    Terms prefix;          // What it takes from this one,
    TermSpan verb;         // and the verb that goes after its own subject.
  };

  // A condition at the end may be meant for the clauses before it too.
  void add(Clause clause) {
    const std::optional<VerbGroup> verb = find_verb(clause.main);
    const std::size_t condition = index_where(clause.main, verb ? verb->end : 0, opens_condition);
    if (condition < clause.main.size() && !clause.contrasts) {
      for (std::size_t at = sharing_; at < clauses_.size(); ++at) {
        if (std::ranges::none_of(clauses_[at].main, opens_condition))
          clauses_[at].attached.push_back(copy_of(TermSpan(clause.main).subspan(condition)));
      }
    }
    clauses_.push_back(std::move(clause));
  }

  static Cut find_cut(TermSpan terms, std::size_t own) {
    bool in_condition = false;
    for (std::size_t at = std::max<std::size_t>(own, 1); at < terms.size(); ++at) {
      in_condition = in_condition || opens_condition(terms[at]) ||
                     (terms[at].has(Trait::kWe, Trait::kYou) && terms[at - 1].has(Trait::kMarked));
      // "$45 each, or $400 for ten"
      const bool offers_price =
          terms[at].mark == ',' && at + 2 < terms.size() && terms[at + 1].has(Trait::kOr) && terms[at + 2].is_money();
      if (auto prefix = in_condition ? std::nullopt : words_of_ban(terms.first(at), terms.subspan(at)))
        return {at, at + 1, std::move(*prefix), {}};
      if (!is_joint(terms[at])) continue;
      if (auto prefix = in_condition ? std::nullopt : words_of_choice(terms.first(at), terms.subspan(at)))
        return {at, at + 2, std::move(*prefix), {}};
      const std::size_t next =
          offers_price ? at + 2 : index_where(terms, at, [](const Term& term) { return !is_joint(term); });
      const TermSpan joint = terms.subspan(at, next - at);
      const bool is_firm =
          has_trait(joint, Trait::kBut) || joint.front().mark == '-' || (joint.front().mark == ',' && joint.size() > 1);
      // "if it is unused, undamaged, and has its tags" goes on with the condition.
      const auto is_price = [&](const Term& term) {
        return are_alike(term, terms[next]) && !term.is_date() && term.amount->value.bound == Bound::kExact &&
               !term.amount->value.units.empty() && !term.is_duration();
      };
      const bool has_own_price = next < terms.size() && is_price(terms[next]) &&
                                 index_where(terms, 0, is_price) < index_where(terms, 0, opens_condition);
      const bool goes_on =
          in_condition && !has_own_price && !has_trait(joint, Trait::kBut) &&
          (!is_firm || std::ranges::count(terms.first(at).subspan(index_where(terms, 0, opens_condition) % at), ',',
                                          &Term::mark) != 0);
      if (next < terms.size() && !goes_on) {
        const std::size_t end = is_firm ? terms.size() : index_where(terms, next, is_joint);
        if (const TermSpan verb = gapped_verb(terms.first(at), terms.first(end).subspan(next));
            !verb.empty() && !in_condition && has_trait(joint, Trait::kAnd))
          return {at, next, {}, verb};
        if (auto prefix =
                shared_words(terms.first(at), joint, terms.first(end).subspan(next), in_condition && !has_own_price))
          return {at, next, std::move(*prefix), {}};
      }
      at = next - 1;
    }
    return {terms.size(), terms.size(), {}, {}};
  }

  // "You may bring your own, or buy ours for $5" allows each.
  static std::optional<Terms> words_of_choice(TermSpan left, TermSpan rest) {
    using enum Trait;
    if (rest.size() < 4 || rest[0].mark != ',' || !rest[1].has(kOr) || !rest[2].is_word() ||
        rest[2].word->entry.verb == 0 || !rest[3].has(kDeterminer, kPronoun))
      return std::nullopt;
    const std::optional<VerbGroup> verb = find_verb(left);
    if (!verb || !verb->head || verb->stance != Stance::kMay || verb->negated || verb->passive) return std::nullopt;
    return copy_of(left.first(*verb->head));
  }

  // "You may not tow a trailer or take the van abroad" forbids each.
  static std::optional<Terms> words_of_ban(TermSpan left, TermSpan rest) {
    using enum Trait;
    if (rest.size() < 3 || !rest[0].has(kOr) || !rest[1].is_word() || rest[1].word->entry.verb == 0 ||
        rest[1].word->inflection != Inflection::kBase ||
        !(rest[2].has(kDeterminer, kPronoun, kUniversal) ||
          (rest[2].is_word() && rest[1].word->entry.verb > rest[1].word->entry.noun + 1)))
      return std::nullopt;
    const std::optional<VerbGroup> verb = find_verb(left);
    if (!verb || !verb->head || !verb->negated || verb->passive || verb->end == left.size()) return std::nullopt;
    return copy_of(left.first(*verb->head));
  }

  // "Books are lent for three weeks and films for one week", "Dogs cost $60 and cats $30"
  static TermSpan gapped_verb(TermSpan left, TermSpan right) {
    const std::optional<VerbGroup> verb = find_verb(left);
    const std::size_t subject = index_where(right, 0, [](const Term& term) { return !term.is_word(); });
    if (!verb || verb->begin == 0 || subject == 0 || subject == right.size() || right.front().has(Trait::kVerb) ||
        right.front().is_past_form())
      return {};
    const std::size_t link = right[subject].is_preposition() ? 1 : 0;
    if (verb->end + link >= left.size() || subject + link >= right.size() ||
        (link == 1 && left[verb->end].key != right[subject].key))
      return {};
    const bool is_noun =
        right[subject - 1].word->entry.noun > 0 &&
        (right[subject - 1].is_plural() || right[subject - 1].word->entry.noun >= right[subject - 1].word->entry.verb);
    return is_noun && are_alike(left[verb->end + link], right[subject + link])
               ? left.first(verb->end).subspan(verb->begin)
               : TermSpan();
  }

  // What `right` needs of `left` to stand alone, or nothing if the two are one clause.
  static std::optional<Terms> shared_words(TermSpan left, TermSpan joint, TermSpan right, bool in_condition) {
    using enum Trait;
    const bool is_but = has_trait(joint, kBut);
    const std::optional<VerbGroup> verb = find_verb(left);
    const bool has_amount = std::ranges::any_of(left, [](const Term& term) { return term.amount != nullptr; });
    if (verb && joint.back().mark == ',' && !in_condition && right.size() > 2 && right.front().has(kRelative) &&
        !right.front().has(kPointer) && verb->tense != Tense::kOpen && (right[1].is_auxiliary() || right[1].has(kVerb)))
      return Terms();  // "a fee, which is waived for students"
    if (auto shared = in_condition ? std::nullopt : supplement_words(left, verb, joint, right)) return shared;
    if (right.front().has(kOnly, kRelative, kAside) || (!verb && !has_amount && !is_but)) return std::nullopt;
    if (right.front().has(kContinuing) && right.size() > 1 && !has_trait(joint, kAnd) && !is_clause(right.subspan(1)))
      return std::nullopt;
    if (opens_condition(right.front()) || right.front().is_preposition()) {
      std::vector<Terms> fronted;
      const TermSpan rest = take_fronted(right, fronted);
      if (joint.back().mark == 0 && !fronted.empty() && is_clause(rest)) return Terms();
      return in_condition || opens_condition(right.front()) ? std::nullopt : parallel_words(left, verb, right);
    }
    if (right.front().has(kNot) && right.size() > 1 && verb && !verb->negated && !right[1].is_past_form())
      return denied_words(left, *verb, right.subspan(1));
    if (verb) {
      if (auto subject = shared_subject(left, *verb, joint, right))
        return in_condition && !is_but ? std::nullopt : subject;
    }
    // "We accept cards and bank transfers"
    if (verb && joint.front().mark == 0 && !is_but && right.size() == 2 && std::ranges::all_of(right, &Term::is_word) &&
        right[1].is_plural() && !right[0].is_plural() && left.back().is_plural())
      return std::nullopt;
    if (const auto own = find_verb(right);
        own && own->begin > 0 && is_clause(right) && (verb || joint.front().mark != 0 || is_but))
      return verb && verb->tense == Tense::kOpen && verb->begin > 0 && !is_but && joint.front().mark == 0
                 ? std::nullopt
                 : std::optional(Terms());
    return in_condition ? std::nullopt : parallel_words(left, verb, right);
  }

  // What follows a comma and says a thing of its own: "free for 60 days, then $2 a day", "$300, payable by March 1".
  static std::optional<Terms> supplement_words(TermSpan left, const std::optional<VerbGroup>& verb, TermSpan joint,
                                               TermSpan right) {
    using enum Trait;
    // "open Monday to Friday from 9 to 6 and Saturday from 9 to 1"
    const auto is_day = [](const Term& term) {
      return (term.is_date() && term.amount->value.weekday >= 0) || term.has(kDays);
    };
    const auto is_clock = [](const Term& term) { return term.is_date() && term.amount->value.date.second >= 0; };
    const std::size_t day = index_where(left, 0, is_day);
    if (day < index_where(left, 0, is_clock) && std::ranges::any_of(left, is_clock) && right.size() > 1 &&
        is_day(right[right.front().is_preposition() ? 1 : 0]))
      return copy_of(left.first(day > 0 && left[day - 1].is_preposition() ? day - 1 : day));
    if (!verb || verb->negated || verb->begin == 0 || joint.front().mark != ',' || right.size() < 2)
      return std::nullopt;
    const bool has_price = std::ranges::any_of(left.subspan(verb->end), &Term::is_money);
    if (has_price && right[0].has(kContinuing) && right[1].is_money() && !has_trait(left, kIf) &&
        std::ranges::count_if(left, &Term::is_duration) == 1)
      return copy_of(left.first(verb->end));
    if (has_price && joint.size() == 1 && right[0].has(kPayable)) {
      Terms shared = copy_of(left.first(verb->begin));
      shared.push_back(term_of_class(kBe));
      return shared;
    }
    return std::nullopt;
  }

  // "Transcripts cost $12 and are sent by post", "must be noted on the receipt and claimed in a week"
  static std::optional<Terms> shared_subject(TermSpan left, const VerbGroup& verb, TermSpan joint, TermSpan right) {
    using enum Trait;
    const std::size_t start = index_where(right, 0, [](const Term& term) { return !term.has(kContinuing, kNot); });
    if (start == right.size()) return std::nullopt;
    const Term& first = right[start];
    const TermSpan subject = left.first(verb.begin);
    // "must be 17 and hold a licence"
    const bool has_modal = left[verb.begin].has(kMust, kNeed, kShould) && !verb.negated && !has_trait(joint, kBut);
    if (has_modal && verb.copula && first.word && first.word->inflection == Inflection::kBase &&
        right.size() > start + 1 &&
        (first.has(kHave) || (first.is_word() && first.word->entry.verb > 0 && right[start + 1].has(kDeterminer))))
      return copy_of(left.first(verb.begin + 1));
    if (first.is_auxiliary() && !first.has(kNonfinite))
      return verb.tense == Tense::kOpen && verb.begin > 0 && !has_trait(joint, kBut) && subject.size() > 3
                 ? std::nullopt
                 : std::optional(copy_of(subject));
    const bool is_but = has_trait(joint, kBut);
    // "and return shipping is free"
    const std::size_t after_nouns = index_where(
        right, start, [](const Term& term) { return !term.is_word() && !term.has(kWith, kOf, kFor, kNon); });
    if (after_nouns < right.size() && right[after_nouns].is_auxiliary()) return std::nullopt;
    if (!first.is_word() || (verb.end == left.size() && !is_but) ||
        (start + 1 == right.size() && !is_but && !first.is_past_form()))
      return std::nullopt;
    if (joint.back().mark != 0 && !(first.has(kVerb) && first.word->inflection == Inflection::kS && !first.has(kPrice)))
      return std::nullopt;
    // "You can buy snacks and drinks"
    const auto is_many = [](const Term& term) { return term.has(kWe, kYou) || (term.is_word() && term.is_plural()); };
    if (first.word->inflection == Inflection::kS && !subject.empty() && is_many(subject.back()) &&
        std::ranges::none_of(subject, &Term::is_preposition))
      return std::nullopt;
    const TermSpan alone = right.subspan(start);
    const bool takes_more =
        alone.size() > 1 && (alone[1].is_preposition() || alone[1].amount || alone[1].has(kDeterminer));
    const int verbishness =
        first.word->entry.verb - first.word->entry.noun + (first.has(kVerb) ? 3 : 0) +
        (alone.size() > 1 && (alone[1].has(kDeterminer) || (alone[1].amount && !first.is_plural())) ? 3 : 0);
    const bool is_participle = first.is_past_form() || first.has(kAble);
    if (is_participle ? !(takes_more || is_but) || !(verb.passive || verb.tense == Tense::kOpen) : verbishness < 1)
      return std::nullopt;
    const bool is_finite = !is_participle && (first.word->inflection == Inflection::kS || verb.head == verb.begin ||
                                              verb.passive || verb.copula);
    if (is_finite)
      return verb.negated && !is_but && first.word->inflection != Inflection::kS ? std::nullopt
                                                                                 : std::optional(copy_of(subject));
    if (verb.negated && !is_but) return std::nullopt;  // Whether "not" goes with both cannot be told.
    Terms shared = copy_of(left.first(verb.head.value_or(verb.end)));
    if (verb.negated)
      shared.erase(std::remove_if(shared.begin() + static_cast<std::ptrdiff_t>(verb.begin), shared.end(),
                                  [](const Term& term) { return term.has(kNot, kNon); }),
                   shared.end());
    return shared;
  }

  // "Covers parts but not labour" says two things. "Any item, but not tents" makes an exception, and says one.
  static std::optional<Terms> denied_words(TermSpan left, const VerbGroup& verb, TermSpan denied) {
    using enum Trait;
    std::size_t start = verb.passive && verb.end == left.size() ? verb.head.value_or(verb.end) : verb.end;
    if (denied.front().is_preposition()) {
      start = index_where(left, verb.end, [&](const Term& term) { return term.key == denied.front().key; });
    }
    const TermSpan replaced = left.subspan(start);
    const auto is_wide = [&](const Term& term) {
      return term.has(kGeneric, kUniversal) || (term.is_word() && has_word(denied, term)) ||
             (term.is_preposition() && &term != replaced.data());
    };
    if (replaced.empty() || denied.front().has(kIf) || std::ranges::any_of(replaced, is_wide)) return std::nullopt;
    return copy_of(left.first(start));
  }

  // "$24 per adult and $12 per child"
  static std::optional<Terms> parallel_words(TermSpan left, const std::optional<VerbGroup>& verb, TermSpan right) {
    const std::size_t theirs = index_where(right, 0, [](const Term& term) { return term.amount != nullptr; });
    if (theirs == right.size() || right.size() == 1) return std::nullopt;
    const std::size_t ours =
        index_where(left, verb ? verb->end : 0, [&](const Term& term) { return are_alike(term, right[theirs]); });
    if (ours == left.size() || (ours + 1 == left.size() && !right[theirs].is_money())) return std::nullopt;
    if (theirs == 0 || (theirs == 1 && right.front().is_preposition())) {
      const bool repeats_link = theirs == 1 && ours > 0 && left[ours - 1].key == right.front().key;
      const bool has_own_condition = std::ranges::any_of(
          right.subspan(theirs + 1), [](const Term& term) { return term.is_preposition() || opens_condition(term); });
      if ((theirs == 1 && !repeats_link) || !has_own_condition) return std::nullopt;
      return copy_of(left.first(ours - theirs));
    }
    // "rent shoes for $5 and a harness for $3"
    const bool repeats_link =
        ours > 0 && right[theirs - 1].is_preposition() && left[ours - 1].key == right[theirs - 1].key;
    if (repeats_link && verb && verb->head && !verb->passive && !verb->negated && ours > verb->end + 1 &&
        !right.front().is_preposition() && !find_verb(right))
      return copy_of(left.first(verb->end));
    return std::nullopt;
  }

  std::vector<Terms> attached_;
  std::vector<Clause>& clauses_;
  std::size_t sharing_;
};

// "Members: shipping is free" has a label, and "Holiday: 24 days" a subject.
TermSpan take_label(Terms& terms, std::vector<Terms>& attached) {
  const std::size_t colon = index_where(terms, 0, [](const Term& term) { return term.mark == ':' && !term.bracketed; });
  if (colon + 1 >= terms.size()) return terms;
  const TermSpan left = TermSpan(terms).first(colon);
  const TermSpan right = TermSpan(terms).subspan(colon + 1);
  const std::optional<VerbGroup> verb = find_verb(right.first(index_where(right, 0, is_joint)));
  if (left.empty()) return right;
  if (verb && (verb->tense != Tense::kOpen || verb->negated) && verb->begin > 0) {
    attached.push_back(copy_of(left));
    return right;
  }
  // "Cancel within a day: half is refunded"
  if (const auto order = find_verb(left);
      order && order->stance == Stance::kOrder && order->end < left.size() && !left[order->end].is_word()) {
    append(attached.emplace_back(1, term_of_class(Trait::kIf)), left);
    return right;
  }
  if ((left.size() > 1 && is_clause(left) && !(right.size() == 1 && find_verb(left)->begin == 0)) ||
      (verb && right.front().is_auxiliary())) {
    terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(colon));
  } else {
    terms[colon] = term_of_class(Trait::kBe);
    terms[colon].span = terms[colon + 1].span;
  }
  return terms;
}

}  // namespace

TermSpan trimmed(TermSpan terms) {
  while (!terms.empty() && (terms.front().mark != 0 || terms.front().has(Trait::kAnd, Trait::kBut)))
    terms = terms.subspan(1);
  while (!terms.empty() && (terms.back().mark != 0 || terms.back().has(Trait::kBut)))
    terms = terms.first(terms.size() - 1);
  return terms;
}

std::vector<Clause> clauses_of(TermSpan sentence) {
  std::vector<Clause> clauses;
  std::vector<Terms> attached;
  while (!sentence.empty()) {
    const std::size_t end = index_where(
        sentence, 0, [](const Term& term) { return !term.bracketed && (term.mark == ';' || term.mark == '.'); });
    const bool contrasts = sentence.front().has(Trait::kBut);
    Terms stretch = copy_of(trimmed(sentence.first(end)));
    sentence = sentence.subspan(std::min(end + 1, sentence.size()));
    std::vector<Terms> own;
    spell_order_as_condition(stretch);
    const TermSpan rest = take_fronted(take_label(stretch, attached), own);
    // What stands before the first stretch holds for the next, unless that has its own.
    if (!own.empty() && !clauses.empty()) attached.clear();
    attached.insert(attached.end(), own.begin(), own.end());
    Terms main = copy_of(rest);
    if (!own.empty()) spell_order_as_condition(main);
    ClauseSplitter(attached, clauses).split(std::move(main), contrasts);
  }
  return clauses;
}

}  // namespace warrant::claims::prose
