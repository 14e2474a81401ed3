// submit_claim and verify_claim.
#include <algorithm>
#include <utility>

#include "agents/limits.h"
#include "agents/operations/conversation.h"
#include "agents/operations/describe.h"
#include "agents/operations/operations.h"
#include "agents/operations/submissions.h"
#include "base/text.h"
#include "base/unicode.h"

namespace warrant::agents {
namespace {

struct Target {
  NodeId slot;
  NodeId member = kNoNode;
};

// The slot that the argument `agent` means: itself, or the one open task of which it is a member.
Result<Target> target_of(Operation& operation, std::string_view failed_operation) {
  const Tree& tree = operation.tree;
  const NodeId id = WARRANT_TRY(operation.find(operation.text("agent")));
  if (tree[id].is_pending()) return Target{id};
  std::vector<NodeId> open;
  for (auto [task, end] = operation.world.tasks.equal_range(id); task != end && !tree[id].is_slot(); ++task) {
    WARRANT_TRY(operation.refresh(task->second));
    if (tree[task->second].is_pending()) open.push_back(task->second);
  }
  if (open.size() == 1) return Target{open.front(), id};
  if (!open.empty()) {
    return refuse("`{}` has several open tasks; give one, such as `{}`, as `agent`, and this one as `member`",
                  tree.path(id), tree.path(open.front()));
  }
  const std::string why =
      tree[id].is_slot()
          ? fmt::format("`{}` is frozen at the trust {} and cannot be changed", tree.path(id),
                        wire_name(tree[id].trust()))
          : fmt::format("`{}` is {} and takes no claim; {}", tree.path(id),
                        tree[id].is_mutable() ? "not a slot" : "immutable",
                        tree[id].is_mutable() ? "write_agent changes it" : "list_agents shows the pending slots");
  return failed_operation.empty() ? refuse("{}", why) : operation.fail_on(id, failed_operation, why);
}

// A token that names no agent may fill slots, but for those that give a member's answer.
Status may_fill(const Operation& operation, NodeId slot) {
  const auto& tasks = operation.world.tasks;
  const bool is_answer = tasks.contains(slot) || tasks.contains(operation.tree[slot].parent);
  const bool names_none = operation.client.acts_as && operation.client.acts_as->empty();
  return names_none && !is_answer ? Status() : operation.act_as(slot);
}

Result<NodeId> answering_member(Operation& operation, const Target& target) {
  const Tree& tree = operation.tree;
  if (target.member != kNoNode) return target.member;
  const std::string_view wanted = trim(operation.text("member"));
  std::vector<NodeId> fitting;
  std::vector<std::string> names;
  for (const NodeId member : operation.tree[target.slot].open_dossier().members) {
    names.push_back(tree.handle(member));
    const bool is_named = ("." + tree.path(member)).ends_with(fmt::format(".{}", wanted));
    if (wanted.empty() ? operation.may_act_as(member) : is_named) fitting.push_back(member);
  }
  if (fitting.size() == 1) return fitting.front();
  if (names.empty())
    return refuse("the task of `{}` could not be posted; an error agent says why", tree.path(target.slot));
  return refuse("`{}` takes its members' answers; give {} as `member`", tree.path(target.slot),
                join_in_words(names, "or"));
}

// Counts the credentials that submitted the facts of `own`, as far as the slot needs them.
std::size_t seconders(Operation& operation, NodeId slot, const std::vector<Submission>& waiting, const Submission& own,
                      const claims::Verdict& verdict) {
  const std::int64_t wanted = operation.tree[slot].scope->semantics->policy.min_consensus_agents - 1;
  std::size_t count = 0;
  for (const Submission& other : waiting) {
    if (std::cmp_greater_equal(count, wanted)) break;
    if (&other == &own) continue;
    const auto theirs = operation.judge(operation.world.question(operation.tree[slot], other.claim));
    if (theirs && theirs->verified() && have_same_facts(*theirs, verdict)) ++count;
  }
  return count;
}

}  // namespace

Result<JsonObject> submit_claim(Operation& operation) {
  const Target target = WARRANT_TRY(target_of(operation, "mutate_failed"));
  const Node& slot = operation.tree[target.slot];
  std::string voice = operation.client.credential;
  JsonObject reply{{"status", "pending"}, {"agent", operation.tree.handle(target.slot)}};
  if (slot.coordination() != nullptr) {
    const NodeId member = WARRANT_TRY(answering_member(operation, target));
    WARRANT_TRY(operation.act_as(member));
    voice = operation.tree.path(member);
    reply["member"] = operation.tree.handle(member);
  } else {
    if (!operation.text("member").empty()) return refuse("only a `coordinate` has members");
    WARRANT_TRY(may_fill(operation, target.slot));
  }

  const std::string_view claim = operation.text("claim");
  WARRANT_TRY(kValueSize.check(claim.size()));
  if (!is_valid_utf8(claim)) return refuse("the claim is not UTF-8 text");
  const Status lawful = operation.keeper.enforce(target.slot, {slot.type, slot.declared_trust(), claim, true});
  if (!lawful) return operation.fail_on(target.slot, "mutate_failed", lawful.error().message);
  if (trim(claim).empty()) return refuse("the claim is empty");
  const std::vector<Submission> waiting = WARRANT_TRY(submissions_to(operation, target.slot));
  WARRANT_TRY(kOpenClaims.check(waiting.size() + 1 - std::ranges::count(waiting, voice, &Submission::voice)));

  // Removing the row of an empty slot changes nothing, but fails if it has been frozen meanwhile.
  operation.put({.space = std::string(kSlotSpace),
                 .key = operation.world.key(target.slot),
                 .expected = slot.dossier ? slot.dossier->version : 0});
  operation.put(kClaimSpace, submission_key(operation.world, target.slot, voice),
                {{"claim", claim}, {"credential", operation.client.credential}});
  WARRANT_TRY(converse(operation, target.slot, {{"user", std::string(claim), slot.coordination() ? voice : ""}}));
  reply["provenance"] = provenance_of(operation.world, target.slot);
  return reply;
}

Result<JsonObject> verify_claim(Operation& operation) {
  const NodeId slot = WARRANT_TRY(target_of(operation, "")).slot;
  const Node& node = operation.tree[slot];
  const std::vector<Submission> waiting = WARRANT_TRY(submissions_to(operation, slot));
  if (node.coordination() != nullptr)
    return decide(operation, slot, WARRANT_TRY(gather(operation, slot, waiting)), waiting);

  WARRANT_TRY(may_fill(operation, slot));
  if (waiting.empty()) return refuse("no claim waits in `{}`; call submit_claim first", operation.tree.path(slot));
  const auto mine = std::ranges::find(waiting, operation.client.credential, &Submission::voice);
  const Submission& own = mine == waiting.end() ? waiting.back() : *mine;
  Decision decision{.claim = own.claim, .knowledge = operation.world.options.knowledge_version()};
  decision.verdict = WARRANT_TRY(operation.judge(operation.world.question(node, own.claim)));
  if (decision.verdict.verified()) {
    decision.credentials += seconders(operation, slot, waiting, own, decision.verdict);
  } else {
    withdraw(operation, slot, own);
  }
  return decide(operation, slot, std::move(decision), waiting);
}

}  // namespace warrant::agents
