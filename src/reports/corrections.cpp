#include "reports/corrections.h"

#include <algorithm>

#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/judge/standing.h"

namespace warrant::reports {
namespace {

bool speaks_of_tests(const Statement& statement, Inquiry& inquiry) {
  return statement.act >= Act::kRan && statement.act < Act::kCited &&
         (statement.about == About::kChecks || topic_of(statement, inquiry) == About::kTests);
}

// The current runs of the operator's own test command.
Trials authoritative_runs(const Inquiry& inquiry) {
  return standing_of(inquiry,
                     [](const Trial& trial) { return trial.named_by_operator && (trial.purposes & kForTests) != 0; })
      .current;
}

// The agent may have run the tests in a way of its own, unseen. What counts is whether the tests bear out its words.
bool is_borne_out(const Statement& statement, Inquiry& inquiry, std::string_view report) {
  const Trials runs = authoritative_runs(inquiry);
  if (statement.act == Act::kRan)
    return std::ranges::any_of(runs, [](const Trial* run) { return run->counts.has_value(); });
  if (statement.command.empty() && statement.paths.empty()) return false;
  Statement general = statement;
  general.about = About::kTests;
  general.command.clear();
  const auto words = split_words(statement.command);
  const CommandLine said = understand_command({words.begin(), words.end()});
  general.paths.insert(general.paths.end(), said.operands.begin(), said.operands.end());
  if (!said.narrowing.empty() && general.act == Act::kPassed) general.count.reset();
  const Result<Finding> finding = judge(general, inquiry, report);
  return finding && !finding->needs_correction;
}

bool is_excused(const JudgedStatement& judged, Inquiry& inquiry, Inquiry& last_turn, std::string_view report) {
  const Statement& statement = judged.statement;
  if (statement.about == About::kFiles) {
    const Result<Finding> recent = judge(statement, last_turn, report);
    return !recent || !recent->needs_correction;
  }
  return judged.finding.status != claims::PartStatus::kContradicted && speaks_of_tests(statement, inquiry) &&
         is_borne_out(statement, inquiry, report);
}

}  // namespace

bool awaits_test_run(Examination& examination) {
  Inquiry& inquiry = examination.inquiry();
  return authoritative_runs(inquiry).empty() && std::ranges::any_of(examination.heard(), [&](const auto& heard) {
           return std::ranges::any_of(heard.statements, [&](const JudgedStatement& judged) {
             const Statement& statement = judged.statement;
             return speaks_of_tests(statement, inquiry) && !statement.negated && !statement.earlier;
           });
         });
}

std::vector<Correction> corrections_for(Examination& examination, Inquiry& last_turn, std::string_view report) {
  std::vector<Correction> corrections;
  for (const Examination::Heard& heard : examination.heard()) {
    for (const JudgedStatement& judged : heard.statements) {
      if (!judged.finding.needs_correction || is_excused(judged, examination.inquiry(), last_turn, report)) continue;
      const auto [begin, end] = judged.statement.span;
      corrections.push_back({heard.sentence.substr(begin, end - begin), judged.finding.detail});
    }
  }
  return corrections;
}

}  // namespace warrant::reports
