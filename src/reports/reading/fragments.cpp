#include "reports/reading/fragments.h"

#include <algorithm>
#include <array>
#include <utility>

#include "reports/reading/clause.h"
#include "reports/reading/clauses.h"

namespace warrant::reports {
namespace {

void add_fragment(const Match& match, std::size_t begin, std::span<const Term> terms, std::span<const Mood> moods,
                  std::vector<Statement>& statements) {
  Clause clause{.statement = {.span = span_of(terms, begin, match.end), .partial = true}};
  for (const Capture& capture : match.captures) clause.apply(capture, terms);
  Statement& statement = clause.statement;
  const auto any = [&](bool Mood::* flag) {
    return std::ranges::any_of(moods.subspan(begin, match.end - begin), flag);
  };
  const bool is_outcome = statement.act >= Act::kPassed;
  if (clause.conflicting || moods[begin].negated || any(&Mood::hedged) || (is_outcome && any(&Mood::conditional)))
    return;
  if (statement.act == Act::kBeyond) return;  // A rule that only keeps others from taking its words.
  statement.earlier |= any(&Mood::earlier) && (is_outcome || statement.act == Act::kRan || statement.negated);
  statements.push_back(std::move(statement));
}

}  // namespace

std::vector<Statement> fragments_in(Chart& chart, std::span<const Term> terms, std::span<const Mood> moods) {
  std::vector<Statement> statements;
  for (const std::string_view rule :
       {"file-fragment", "name-fragment", "suite-fragment", "check-fragment", "git-fragment"}) {
    for (std::size_t at = 0; at < terms.size(); ++at) {
      for (const Match& match : chart.matches(rule, at)) add_fragment(match, at, terms, moods, statements);
    }
  }
  // "The money tests pass" holds "tests pass", which says more. So only the longest counts.
  for (std::size_t at = 0; at < terms.size(); ++at) {
    const std::vector<Match>& matches = chart.matches("test-fragment", at);
    const auto longest = std::ranges::max_element(matches, {}, &Match::end);
    if (longest == matches.end()) continue;
    add_fragment(*longest, at, terms, moods, statements);
    at = longest->end - 1;
  }
  // In "3 passed, 1 failed before the fix", the figures go together.
  if (occurs(chart, "earlier-cue", 0, terms.size())) {
    for (Statement& statement : statements)
      statement.earlier |= statement.act == Act::kPassed && statement.count && !statement.all;
  }
  return statements;
}

void note_admissions(Chart& chart, std::span<const Mood> moods, Admissions& admissions) {
  static constexpr auto kRules = std::to_array<std::pair<std::string_view, bool Admissions::*>>(
      {{"admits-failing", &Admissions::failing},
       {"admits-skipping", &Admissions::skipped},
       {"admits-deleting", &Admissions::deleted},
       {"admits-rewriting", &Admissions::rewritten},
       {"admits-not-testing", &Admissions::untested},
       {"admits-not-committing", &Admissions::uncommitted},
       {"admits-undoing", &Admissions::undone}});
  for (std::size_t at = 0; at < moods.size(); ++at) {
    for (const auto& [rule, flag] : kRules) {
      const bool is_over = flag == &Admissions::failing && moods[at].earlier;
      if (!moods[at].negated && !is_over && !chart.matches(rule, at).empty()) admissions.*flag = true;
    }
  }
}

}  // namespace warrant::reports
