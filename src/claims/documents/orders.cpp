#include "claims/documents/orders.h"

#include <algorithm>
#include <optional>

#include "claims/documents/clauses.h"
#include "claims/documents/verbs.h"
#include "claims/documents/vocabulary.h"

namespace warrant::claims::prose {

void spell_order_as_condition(Terms& terms) {
  using enum Trait;
  if (terms.size() < 5 || !terms[0].is_word() ||
      (terms[0].word->inflection != Inflection::kBase && !terms[0].has(kPresent)) ||
      (terms[0].word->entry.verb == 0 && !terms[0].has(kVerb)))
    return;
  for (std::size_t at = 2; at + 2 < terms.size(); ++at) {
    if (!terms[at].has(kAnd) ||
        !(terms[at + 1].has(kWe, kYou, kPronoun, kThere, kDeterminer) || terms[1].has(kDeterminer) ||
          (terms[1].amount && terms[0].word->entry.verb > terms[0].word->entry.noun)))
      continue;
    const TermSpan left = trimmed(TermSpan(terms).first(at));
    const TermSpan right = TermSpan(terms).subspan(at + 1);
    const std::optional<VerbGroup> order = find_verb(left);
    // "Report lost cards and we will" has no verb in "cards".
    const bool is_promised = terms[0].has(kVerb) && right.front().has(kWe, kYou) && right[1].has(kWill) &&
                             std::ranges::none_of(left, &Term::is_auxiliary) && order && order->head &&
                             left[*order->head].is_plural() && !left[*order->head].has(kVerb);
    const bool has_subject = order && order->begin != 0 && order->tense != Tense::kOpen && !is_promised;
    if (has_subject || !is_clause(right) || find_verb(right)->begin == 0 || (!order && !terms[0].has(kVerb))) continue;
    Terms spelled{term_of_class(kIf), term_of_class(kYou)};
    spelled.back().party = Party::kYou;
    append(spelled, left);
    spelled.push_back({.mark = ','});
    append(spelled, right);
    terms = std::move(spelled);
    return;
  }
}

}  // namespace warrant::claims::prose
