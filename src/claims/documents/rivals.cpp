#include "claims/documents/rivals.h"

#include <algorithm>

#include "claims/documents/amounts.h"

namespace warrant::claims::prose {
namespace {

// Whether the passage has every word and amount of the claim, in whatever order.
bool has_everything(const Finding& finding) {
  const Passage& passage = *finding.passage;
  return std::ranges::all_of(finding.claimed->terms, [&](const Term& term) {
    if (!term.amount) {
      return !term.is_word() || term.has(Trait::kLight, Trait::kGeneric, Trait::kPrice) || term.party != Party::kNone ||
             has_word(passage.statement.terms, term) || has_word(passage.around.topics, term) ||
             has_word(passage.around.conditions, term);
    }
    return std::ranges::any_of(passage.statement.terms, [&](const Term& each) {
      return each.amount && compare_amounts(*term.amount, *each.amount) == Agreement::kSame;
    });
  });
}

bool has_figures(const Finding& finding, std::span<const Pair> changes) {
  return std::ranges::all_of(changes, [&](const Pair& change) {
    return std::ranges::any_of(finding.passage->statement.terms, [&](const Term& term) {
      return term.amount && is_same_figure(*change.claimed->amount, *term.amount);
    });
  });
}

// Whether the words of the claim point to `other` as much as to the passage that has another figure.
bool competes(const Finding& other, const Finding& conflict) {
  const auto knows = [](const Finding& finding, const Term& word) {
    const Passage& passage = *finding.passage;
    return has_word(passage.statement.terms, word) || has_word(passage.around.topics, word) ||
           has_word(passage.around.conditions, word);
  };
  // "One year saves 20% on storage; three years save 40%."
  const auto is_left_unsaid = [&](const Term& word) {
    return has_word(other.passage->around.nearby, word) &&
           std::ranges::none_of(conflict.passage->statement.terms, [&](const Term& term) {
             return same_word(term, word) && (term.in_subject || term.is_verb || term.zone != Zone::kMain);
           });
  };
  int ours = 0;
  int theirs = 0;
  for (const Term& word : conflict.claimed->terms) {
    if (!word.is_word() || word.party != Party::kNone || word.has(Trait::kLight, Trait::kFrame, Trait::kPrice))
      continue;
    ours += knows(conflict, word) && !knows(other, word) && !is_left_unsaid(word) ? 1 : 0;
    theirs += knows(other, word) && !knows(conflict, word) ? 1 : 0;
  }
  if (!has_figures(other, conflict.comparison.changes)) return ours < theirs;
  return ours <= 2 * theirs || conflict.comparison.changes.size() > 1;
}

// Whether `other` may make an exception of the case that the claim has narrowed its support to.
bool may_except(const Finding& other, const Finding& support) {
  const Passage& passage = *other.passage;
  // Another tier may take in the figure that the claim applies the rule to.
  const auto is_in_its_tier = [&](const Term& figure) {
    return figure.amount && std::ranges::any_of(passage.statement.terms, [&](const Term& each) {
             return each.amount && falls_within(*figure.amount, *each.amount);
           });
  };
  if (other.source->sentence.headings == support.source->sentence.headings || !other.comparison.words.empty()) {
    if (std::ranges::any_of(support.comparison.added, is_in_its_tier) &&
        other.comparison.kind != Comparison::Kind::kSupports)
      return true;
  }
  // What a free rewording fits may be a sibling of the sentence that it fits better, and conflicts with.
  if (support.comparison.is_loose && other.is(Comparison::Kind::kConflicts) &&
      other.comparison.shared >= support.comparison.shared)
    return true;
  const auto is_free = [](const Statement& statement) {
    return std::ranges::any_of(statement.terms, [](const Term& term) { return term.amount && term.amount->is_free; });
  };
  const bool differs =
      passage.statement.negated != support.claimed->negated || other.comparison.has_other_figure ||
      (is_free(passage.statement) && !is_free(*support.claimed) && support.claimed->family == Family::kPrice);
  if (!differs && !has_trait(passage.statement.terms, Trait::kExcepting)) return false;
  // A ban on one thing has no exception in a sentence that does not name that thing, nor has a special case in the
  // general rule.
  const auto is_unnamed = [&](const Term* word) {
    return !word->is_verb && !word->is_theme && !has_word(passage.statement.terms, *word) &&
           !has_word(support.comparison.added, *word);
  };
  const auto is_special = [](const Statement& statement) {
    return std::ranges::any_of(statement.terms, [](const Term& term) { return term.zone == Zone::kIf; });
  };
  if (!has_trait(passage.statement.terms, Trait::kExcepting) &&
      (support.claimed->negated ||
       (is_special(support.passage->statement) && !is_special(passage.statement) && !passage.statement.negated)) &&
      std::ranges::any_of(support.comparison.words, is_unnamed))
    return false;
  return std::ranges::any_of(support.comparison.added, [&](const Term& word) {
    if (has_word(passage.statement.terms, word) || has_word(passage.around.conditions, word))
      return other.comparison.words.size() > 1 || !differs ||
             (other.comparison.has_other_figure && !word.is_theme && !has_word(support.passage->around.nearby, word));
    return !word.on_page && !other.comparison.words.empty() && passage.statement.negated != support.claimed->negated;
  });
}

}  // namespace

void drop_contested(std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    const bool is_contested = std::ranges::any_of(findings, [&](const Finding& other) {
      if (&other == &finding) return false;
      if (finding.comparison.kind == Comparison::Kind::kSupports ||
          finding.comparison.kind == Comparison::Kind::kPartial)
        return may_except(other, finding);
      return finding.comparison.kind == Comparison::Kind::kConflicts && !finding.comparison.changes.empty() &&
             (finding.comparison.is_loose || !finding.comparison.added.empty() ||
              finding.comparison.changes.size() > 1) &&
             competes(other, finding);
    });
    if (is_contested) finding.comparison.kind = Comparison::Kind::kUnrelated;
  }
}

const Finding* conflict_in(std::span<const Finding> findings) {
  // The figure may be the heading's: "The 120-night trial".
  const auto is_its_headings = [](const Finding& finding) {
    return std::ranges::any_of(finding.comparison.changes, [&](const Pair& change) {
      return std::ranges::any_of(finding.passage->around.topics, [&](const Term& term) {
        return term.amount && is_same_figure(*change.claimed->amount, *term.amount);
      });
    });
  };
  const auto conflict = std::ranges::find_if(
      findings, [&](const Finding& each) { return each.is(Comparison::Kind::kConflicts) && !is_its_headings(each); });
  if (conflict == findings.end()) return nullptr;
  const bool may_be_meant = std::ranges::any_of(findings, [&](const Finding& other) {
    const bool is_aside = other.unmet != nullptr && other.unmet->kind == Condition::Kind::kHeading &&
                          !conflict->passage->has_doubtful_heading && !conflict->passage->conditions.empty();
    // A fee that the next words waive for some is neither always due nor never.
    if (other.source->sentence.paragraph == conflict->source->sentence.paragraph &&
        other.passage != conflict->passage && !conflict->comparison.changes.empty() &&
        conflict->comparison.changes[0].claimed->amount->is_free && has_figures(other, conflict->comparison.changes) &&
        std::ranges::any_of(other.passage->statement.terms, [](const Term& term) { return term.zone == Zone::kIf; }) &&
        leans(other.passage->statement))
      return true;
    return other.passage != conflict->passage && !is_aside &&
           other.passage->statement.negated == other.claimed->negated && has_everything(other) &&
           (!conflict->comparison.changes.empty() || other.comparison.kind != Comparison::Kind::kUnrelated);
  });
  return may_be_meant ? nullptr : &*conflict;
}

std::vector<const Finding*> joint_support(std::span<const Finding> findings) {
  // One run of words, and none that could trade places with a word of the other statement.
  const auto is_separable = [](const Finding& finding) {
    const std::vector<const Term*>& rest = finding.comparison.unexplained;
    return finding.is(Comparison::Kind::kPartial) && finding.comparison.shared >= 2 &&
           std::ranges::none_of(rest,
                                [&](const Term* term) {
                                  const auto is_like_it = [&](const Term& other) {
                                    return other.amount && std::ranges::count(rest, &other) == 0 &&
                                           compare_amounts(*term->amount, *other.amount) != Agreement::kApart &&
                                           other.in_subject == term->in_subject && !other.amount->is_free &&
                                           !term->amount->is_free;
                                  };
                                  return (term->in_subject && term->is_head) || term->zone != Zone::kMain ||
                                         term->alternative ||
                                         (term->amount && std::ranges::any_of(finding.claimed->terms, is_like_it));
                                }) &&
           rest.back() - rest.front() <= std::ssize(rest) + 1;
  };
  for (const Finding& one : findings) {
    for (const Finding& other : is_separable(one) ? findings : std::span<const Finding>()) {
      const bool are_beside =
          one.source->sentence.headings == other.source->sentence.headings &&
          one.source->voice == other.source->voice &&
          (one.source->sentence.paragraph == other.source->sentence.paragraph ||
           std::ranges::find_first_of(one.comparison.words, other.comparison.words) != one.comparison.words.end());
      // A neighbour that only mentions a thing does not make the statement hold for it.
      const auto lacks_a_fact = [](const Finding& each) {
        return std::ranges::any_of(each.comparison.unexplained, [](const Term* term) {
          return term->amount || (!term->in_subject && term->slot != Slot::kAdjunct);
        });
      };
      const bool is_filled =
          (!one.comparison.is_loose && !other.comparison.is_loose) || (lacks_a_fact(one) && lacks_a_fact(other));
      if (are_beside && is_filled && !one.comparison.is_aside && is_separable(other) &&
          std::ranges::find_first_of(one.comparison.unexplained, other.comparison.unexplained) ==
              one.comparison.unexplained.end())
        return {&one, &other};
    }
  }
  return {};
}

}  // namespace warrant::claims::prose
