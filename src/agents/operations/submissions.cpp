#include "agents/operations/submissions.h"

#include <algorithm>
#include <utility>

#include "agents/operations/conversation.h"
#include "agents/operations/describe.h"
#include "base/text.h"

namespace warrant::agents {
namespace {

Status freeze(Operation& operation, NodeId slot, const Decision& decision, JsonObject& provenance) {
  const Node& node = operation.tree[slot];
  const Trust trust = node.declared_trust();
  if (const Status lawful = operation.keeper.enforce(slot, {node.type, trust, decision.claim, true}); !lawful) {
    return operation.fail_on(slot, "mutate_failed", lawful.error().message);
  }
  JsonObject content{{"trust", wire_name(trust)},
                     {"birth_hash", sha256(decision.claim).hex()},
                     {"created_at", format_timestamp(operation.world.options.clock())},
                     {"knowledge", decision.knowledge}};
  for (const auto& member : content) provenance[member.key()] = member.value();
  provenance["strength"] = strength_of(trust);
  content["value"] = decision.claim;
  content["prompt"] = node.prompt();
  content["verdict"] = verdict_summary(decision.verdict);
  if (!decision.consensus.empty()) {
    content["consensus"] = JsonObject{{"method", decision.consensus.at("method")},
                                      {"agreeing", decision.consensus.at("agreeing")},
                                      {"share", decision.consensus.at("share")}};
  }
  operation.store(slot, std::move(content));
  return {};
}

}  // namespace

std::string submission_key(const World& world, NodeId slot, std::string_view voice) {
  return fmt::format("{}\n{}", world.key(slot), voice);
}

Result<std::vector<Submission>> submissions_to(Operation& operation, NodeId slot) {
  const std::string prefix = submission_key(operation.world, slot, "");
  std::vector<ledger::StateRow> rows = WARRANT_TRY(operation.world.rows(kClaimSpace, prefix));
  std::ranges::sort(rows, {}, &ledger::StateRow::entry);
  std::vector<Submission> waiting;
  for (const ledger::StateRow& row : rows) {
    if (row.erased) continue;
    const JsonObject content = WARRANT_TRY(parse_row(row));
    waiting.push_back({row.key.substr(prefix.size()), std::string(string_at(content, "credential").value_or("")),
                       std::string(string_at(content, "claim").value_or("")), row.version});
  }
  return waiting;
}

void withdraw(Operation& operation, NodeId slot, const Submission& submission) {
  operation.put({.space = std::string(kClaimSpace),
                 .key = submission_key(operation.world, slot, submission.voice),
                 .expected = submission.version});
}

std::map<std::string, double> proven_facts(const claims::Verdict& verdict) {
  std::map<std::string, double> facts;
  for (const claims::Part& part : verdict.parts) {
    if (part.evidence.empty()) continue;
    const std::string fact = part.triple == claims::TextTriple{} ? part.text : join(part.triple, "\n");
    double& confidence = facts[(part.negated ? "-" : "+") + fact];
    confidence = std::max(confidence, part.confidence);
  }
  return facts;
}

bool have_same_facts(const claims::Verdict& a, const claims::Verdict& b) {
  const auto key = &std::pair<const std::string, double>::first;
  return std::ranges::equal(proven_facts(a), proven_facts(b), {}, key, key);
}

Result<JsonObject> decide(Operation& operation, NodeId slot, Decision decision,
                          const std::vector<Submission>& waiting) {
  const Node& node = operation.tree[slot];
  if (!node.is_pending()) return refuse("`{}` has just been frozen by another call", operation.tree.path(slot));
  claims::Verdict& verdict = decision.verdict;
  const auto voices = static_cast<std::int64_t>(decision.credentials);
  const std::int64_t missing = verdict.verified() ? node.scope->semantics->policy.min_consensus_agents - voices : 0;
  if (missing > 0) {
    verdict.status = claims::Status::kPending;
    verdict.detail =
        fmt::format("The claim holds, but the slot needs {}: other credentials must submit the same facts.",
                    count_of(missing, "more voice"));
  }

  JsonObject provenance = provenance_of(operation.world, slot);
  if (verdict.verified()) {
    WARRANT_TRY(freeze(operation, slot, decision, provenance));
    for (const Submission& submission : waiting) withdraw(operation, slot, submission);
  } else if (verdict.status == claims::Status::kRejected) {
    operation.blame(slot, "verify_failed", fmt::format("the claim was rejected as {}", objection(verdict)));
  }
  WARRANT_TRY(converse(operation, slot, {{"agent", fmt::format("{}: {}", name_of(verdict.status), verdict.detail)}}));

  JsonObject reply = claims::to_json(verdict);
  reply["agent"] = operation.tree.handle(slot);
  if (!decision.claim.empty()) reply["claim"] = decision.claim;
  if (missing > 0) reply["missing_voices"] = missing;
  if (!decision.consensus.empty()) reply["consensus"] = std::move(decision.consensus);
  reply["provenance"] = std::move(provenance);
  return reply;
}

}  // namespace warrant::agents
