// `check_claim`, `check_reply`, `lookup`, `describe_knowledge` and `compute`, which need knowledge but no program.
#pragma once

#include <functional>
#include <memory>

#include "broker/tool.h"
#include "claims/policy.h"
#include "tools/claims/grounds.h"
#include "tools/claims/judgement.h"

namespace warrant::tools {

// Sees each judgement before it is turned into JSON.
using JudgementListener = std::function<void(const Judgement&)>;

void add_claim_tools(broker::ToolTable& tools, const std::shared_ptr<LiveGrounds>& grounds,
                     const claims::Policy& policy, const JudgementListener& listener = {});

// Judges a recorded call of `check_claim`, `check_reply` or `compute` again.
Result<broker::Replayed> replay_judgement(const ledger::Ledger& ledger, const ledger::Record& record);

}  // namespace warrant::tools
