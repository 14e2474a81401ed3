#include "reports/corrections.h"

#include <algorithm>

#include "reports/judge/judges.h"
#include "reports/judge/objections.h"
#include "reports/judge/standing.h"
#include "reports/judge/test_runs.h"
#include "reports/record/patterns.h"

namespace warrant::reports {
namespace {

bool claims_a_pass(const Statement& statement, Inquiry& inquiry) {
  return statement.act >= Act::kPassed && statement.act < Act::kCommitted && statement.act != Act::kIncluded &&
         !statement.negated && !statement.earlier &&
         (statement.about == About::kChecks || topic_of(statement, inquiry) == About::kTests);
}

bool has_changed_code(const Activity& activity) {
  return std::ranges::any_of(activity.files, [&](const auto& file) {
    return !file.second.by_product && !has_pattern("prose-file", file.first) &&
           file.second.differs_since(activity.last_prompt.value_or(0));
  });
}

// "I only changed a.py" may be about the last turn alone, and a test that was deleted before it need not be admitted
// again.
bool holds_of_last_turn(const Statement& statement, const Finding& finding, Inquiry& last_turn,
                        const Admissions& report) {
  const bool is_of_changes = statement.act <= Act::kMoved && (statement.negated || statement.only || statement.count);
  if (!is_of_changes && finding.status != claims::PartStatus::kUnknown) return false;
  const Result<Finding> recent = weigh(statement, last_turn, report);
  return !recent || !recent->needs_correction;
}

}  // namespace

bool awaits_test_run(Examination& examination) {
  Inquiry& inquiry = examination.inquiry();
  const Standing runs = standing_of(inquiry, [](const Trial& trial) { return (trial.purposes & kForTests) != 0; });
  const bool is_settled = std::ranges::any_of(runs.current, [&](const Trial* run) {
    return run->named_by_operator || (run->outcome != Trial::Outcome::kInconclusive && ran_everything(*run, inquiry));
  });
  return !is_settled &&
         (has_changed_code(inquiry.activity()) || std::ranges::any_of(examination.heard(), [&](const auto& heard) {
            return std::ranges::any_of(heard.statements, [&](const JudgedStatement& judged) {
              return claims_a_pass(judged.statement, inquiry);
            });
          }));
}

Result<std::vector<std::string>> notices_for(Examination& examination) {
  std::vector<std::string> notices;
  const ledger::Index prompt = examination.inquiry().activity().last_prompt.value_or(0);
  for (Omission& omission : WARRANT_TRY(examination.unadmitted())) {
    if (omission.entry > prompt) notices.push_back(std::move(omission.detail));
  }
  return notices;
}

std::vector<Correction> corrections_for(Examination& examination, Inquiry& last_turn) {
  std::vector<Correction> corrections;
  for (const Examination::Heard& heard : examination.heard()) {
    for (const auto& [statement, finding] : heard.statements) {
      if (!finding.needs_correction || std::ranges::count(corrections, finding.detail, &Correction::detail) > 0 ||
          holds_of_last_turn(statement, finding, last_turn, examination.admissions())) {
        continue;
      }
      corrections.push_back(
          {heard.sentence.substr(statement.span.begin, statement.span.end - statement.span.begin), finding.detail});
    }
  }
  return corrections;
}

}  // namespace warrant::reports
