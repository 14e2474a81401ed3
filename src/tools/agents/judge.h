// Puts the agents' questions through the pipeline, and keeps them on the record for replay.
#pragma once

#include <memory>

#include "agents/options.h"
#include "base/json.h"
#include "broker/tool.h"
#include "tools/claims/grounds.h"

namespace warrant::reports {
class Examiner;
}

namespace warrant::tools {

// By the knowledge alone: the question's source, or else all of it.
Result<claims::Verdict> judge_question(const agents::Question& question, const claims::Verifier& verifier,
                                       std::optional<knowledge::Date> day = {});

// The judge of one tool call. All its verdicts rest on one version of the knowledge.
class CallJudge {
 public:
  CallJudge(broker::Call& call, const LiveGrounds& grounds, reports::Examiner& examiner)
      : call_(call), live_(grounds), examiner_(examiner) {}

  Result<claims::Verdict> judge(const agents::Question& question);
  // Attaches the questions, their verdicts and the knowledge to the call's entry.
  Status keep();

 private:
  broker::Call& call_;
  const LiveGrounds& live_;
  reports::Examiner& examiner_;
  std::shared_ptr<const Grounds> grounds_;
  JsonArray judged_;
};

// Judges again every claim that a recorded call of an agent tool judged.
Result<broker::Replayed> replay_questions(const ledger::Ledger& ledger, const ledger::Record& record);

}  // namespace warrant::tools
