#include "claims/matching/term_match.h"

#include <string_view>
#include <tuple>
#include <utility>

#include "claims/confidence.h"

namespace warrant::claims {

namespace {

bool is_opposite(const Word& said, const Word& named) {
  const auto prefixed = [&](std::string_view prefix) {
    return said.key.starts_with(prefix) && said.key.substr(prefix.size()) == named.key;
  };
  return prefixed("un") || prefixed("non") ||
         (prefixed("in") && said.entry.adjective > 0 && named.key.size() > 5 && named.key != "flammable" &&
          named.key != "valuable");
}

}  // namespace

bool TermMatch::run(bool may_oppose) {
  fit.wording = &wording_;
  fit.confidence = wording_.confidence;
  fit.weight = wording_.guessed ? -4 : wording_.confidence == confidence::kExact ? 2 : 0;
  // The head first, since most wordings fail on it.
  if (wording_.form != Wording::Form::kBare) {
    head = take(wording_.terms[wording_.head], may_oppose);
    if (head == nullptr) return false;
  }
  for (std::size_t i = 0; i < wording_.terms.size(); ++i) {
    const Wording::Term& term = wording_.terms[i];
    if ((head != nullptr && i == wording_.head) || take(term, false) != nullptr) continue;
    if (!term.optional && !is_understood(term)) return false;
    fit.confidence = std::min(fit.confidence, confidence::kDerivedWord);
    --fit.weight;
  }
  fit.terms = fit.slots.size();
  return true;
}

// Whether another wording of the relation has the word.
bool TermMatch::is_echo(const Word& word) const {
  return std::ranges::any_of(sense_.wordings, [&](const Wording& other) {
    const bool is_converse = other.form == Wording::Form::kNoun && wording_.form == Wording::Form::kNoun &&
                             other.inverse != wording_.inverse;
    return other.form != Wording::Form::kBare && !is_converse && same_lemma(*other.terms[other.head].word, word);
  });
}

// After "a screen of 6 inches", "its resolution" is the screen resolution.
bool TermMatch::is_understood(const Wording::Term& term) {
  if (!is_asked_ && (head == nullptr || !is_among(*term.word, in_mind_))) return false;
  fit.loose = true;
  fit.confidence = std::min(fit.confidence, confidence::kAssumed);
  return true;
}

const Slot* TermMatch::take(const Wording::Term& term, bool may_oppose) {
  const Slot* best = nullptr;
  Likeness closest = Likeness::kNone;
  for (const Slot& slot : slots_) {
    if (has(slot)) continue;
    const bool as_verbs = slot.word->is_participle() || term.word->is_participle();
    Likeness found = likeness(*slot.word, *term.word, as_verbs);
    if (found == Likeness::kNone && may_oppose && is_opposite(*slot.word, *term.word)) {
      fit.opposed = true;
      found = Likeness::kSame;
    }
    if (found > closest) std::tie(best, closest) = std::pair(&slot, found);
    if (closest == Likeness::kSame) break;
  }
  if (best == nullptr) return nullptr;
  if (closest != Likeness::kSame) {
    fit.confidence =
        std::min(fit.confidence, closest == Likeness::kDerived ? confidence::kDerivedWord : confidence::kListed);
  }
  fit.weight += closest == Likeness::kSame ? 10 : 7;
  fit.slots.push_back(best);
  return best;
}

}  // namespace warrant::claims
