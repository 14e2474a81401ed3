// list_agents, read_agent and query_agents.
#include <algorithm>
#include <iterator>
#include <vector>

#include "agents/limits.h"
#include "agents/operations/describe.h"
#include "agents/operations/operations.h"

namespace warrant::agents {
namespace {

// Error agents are few and short-lived, so they are searched one by one. Their messages are left
// out, since those may have been erased.
void match_errors(const Operation& operation, NodeId scope, const Words& words, std::vector<Match>& best) {
  const Tree& tree = operation.tree;
  for (NodeId id = operation.world.first_error(); id < tree.end(); id = following(id)) {
    if (!tree.within(id, scope) || !operation.may_see(id)) continue;
    const Fault& fault = *tree[id].dossier->fault;
    Words shared;
    std::ranges::set_intersection(words, keywords_of(fault.name + ' ' + fault.operation), std::back_inserter(shared));
    if (!shared.empty()) rank(best, {id, shared.size()});
  }
}

std::vector<Match> match_declared(const Operation& operation, NodeId scope, const Words& words) {
  const World& world = operation.world;
  if (operation.may_see(scope)) return world.keywords.search(words, following(scope), world.tree[scope].end);
  std::vector<Match> best;
  for (const Vm& vm : world.vms) {
    if (vm.host == nullptr || !operation.may_see(vm.node) || operation.may_see(vm.host->node)) continue;
    for (const Match& match : world.keywords.search(words, vm.node, world.tree[vm.node].end)) rank(best, match);
  }
  return best;
}

// An erasure shows only in an agent's own row, so each match is held against the store.
Result<std::vector<Match>> current_matches(Operation& operation, NodeId scope, const Words& words) {
  WARRANT_TRY(operation.keeper.refresh_all());
  while (true) {
    std::vector<Match> matches = match_declared(operation, scope, words);
    bool changed = false;
    for (const Match& match : matches) {
      const Node& node = operation.tree[match.node];
      const auto version = [&] { return node.dossier ? node.dossier->version : 0; };
      const std::uint64_t before = version();
      if (before != 0) WARRANT_TRY(operation.refresh(match.node));
      changed = changed || version() != before;
    }
    if (!changed) return matches;
  }
}

}  // namespace

Result<JsonObject> list_agents(Operation& operation) {
  const Tree& tree = operation.tree;
  const NodeId scope = WARRANT_TRY(operation.scope());
  WARRANT_TRY(operation.keeper.refresh_all());
  const std::int64_t offset =
      std::min<std::int64_t>(integer_at(operation.arguments(), "offset").value_or(0), index_of(tree.end()));
  JsonArray agents;
  JsonObject reply;
  for (NodeId id = std::max(following(scope), NodeId{static_cast<std::uint32_t>(offset)}); id < tree.end();
       id = following(id)) {
    if (id >= tree[scope].end) id = std::max(id, operation.world.first_error());
    if (id == tree.end()) break;
    if (!tree.within(id, scope) || !operation.may_see(id)) continue;
    if (agents.size() == kListPage) {
      reply["next_offset"] = index_of(id);
      break;
    }
    if (tree[id].dossier && tree[id].dossier->version != 0) WARRANT_TRY(operation.refresh(id));
    agents.emplace_back(summary_of(operation.world, id));
  }
  operation.accept_mixed_reads();
  reply["agents"] = std::move(agents);
  return reply;
}

Result<JsonObject> read_agent(Operation& operation) {
  return full_read(operation, WARRANT_TRY(operation.find(operation.text("agent"))));
}

Result<JsonObject> query_agents(Operation& operation) {
  WARRANT_TRY(kQuerySize.check(operation.text("query").size()));
  const NodeId scope = WARRANT_TRY(operation.scope());
  const Words words = keywords_of(operation.text("query"));
  std::vector<Match> matches = WARRANT_TRY(current_matches(operation, scope, words));
  match_errors(operation, scope, words, matches);
  operation.accept_mixed_reads();
  JsonArray results;
  for (const Match& match : matches) {
    JsonObject result = summary_of(operation.world, match.node);
    result["score"] = static_cast<double>(match.shared) / static_cast<double>(words.size());
    results.emplace_back(std::move(result));
  }
  return JsonObject{{"results", std::move(results)}};
}

}  // namespace warrant::agents
