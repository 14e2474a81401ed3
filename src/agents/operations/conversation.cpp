// An agent's last turns are a ring of rows behind a counter. An error agent lives in memory alone,
// and so does its conversation.
#include "agents/operations/conversation.h"

#include <algorithm>
#include <utility>

#include "agents/limits.h"
#include "agents/operations/describe.h"
#include "agents/operations/operations.h"
#include "base/text.h"

namespace warrant::agents {
namespace {

constexpr std::string_view kConversationSpace = "conversation";

struct TurnCount {
  std::uint64_t turns = 0;
  std::uint64_t version = 0;
};

Result<TurnCount> count_turns(const World& world, NodeId id) {
  const auto row = WARRANT_TRY(world.row(kConversationSpace, world.key(id)));
  return row ? TurnCount{static_cast<std::uint64_t>(parse_integer(row->value).value_or(0)), row->version} : TurnCount();
}

std::string turn_key(const World& world, NodeId id, std::uint64_t number) {
  return fmt::format("{}\n{}", world.key(id), number % kConversationTurns);
}

JsonObject turn_json(const World& world, const Turn& turn) {
  JsonObject json{{"role", turn.role}, {"content", turn.content}, {"at", format_timestamp(world.options.clock())}};
  if (!turn.from.empty()) json["from"] = turn.from;
  return json;
}

void converse_with_error(Operation& operation, NodeId id, const Turn& turn) {
  operation.then([id, name = std::string(operation.tree[id].name), json = turn_json(operation.world, turn)](
                     World& world, ledger::Index entry) {
    if (world.tree[id].name != name) return;
    auto& turns = world.tree[id].dossier->fault->turns;
    turns.emplace_back(entry, json);
    if (turns.size() > kConversationTurns) turns.pop_front();
  });
}

}  // namespace

Status converse(Operation& operation, NodeId id, const std::vector<Turn>& turns) {
  const World& world = operation.world;
  if (world.tree[id].type == Type::kError) {
    for (const Turn& turn : turns) converse_with_error(operation, id, turn);
    return {};
  }
  TurnCount count = WARRANT_TRY(count_turns(world, id));
  for (const Turn& turn : turns) {
    operation.put(kConversationSpace, turn_key(world, id, count.turns++), turn_json(world, turn));
  }
  operation.put({std::string(kConversationSpace), world.key(id), std::to_string(count.turns), count.version});
  return {};
}

Result<JsonObject> get_conversation(Operation& operation) {
  const World& world = operation.world;
  const NodeId id = WARRANT_TRY(operation.find(operation.text("agent")));
  const Node& node = world.tree[id];
  // What is said to an agent with children is its mail.
  if (node.type == Type::kAgent) WARRANT_TRY(operation.act_as(id));
  JsonArray turns;
  std::uint64_t earlier = 0;
  if (node.type == Type::kError) {
    for (const auto& [entry, turn] : node.dossier->fault->turns) turns.emplace_back(turn);
  } else {
    const std::uint64_t total = WARRANT_TRY(count_turns(world, id)).turns;
    earlier = total - std::min<std::uint64_t>(total, kConversationTurns);
    const std::vector<ledger::StateRow> ring = WARRANT_TRY(world.rows(kConversationSpace, world.key(id) + '\n'));
    for (std::uint64_t number = earlier; number < total; ++number) {
      const auto row = std::ranges::find(ring, turn_key(world, id, number), &ledger::StateRow::key);
      JsonObject turn{{"role", "erased"}, {"content", ""}};
      if (row != ring.end() && !row->erased) turn = WARRANT_TRY(parse_row(*row));
      turn.erase("format");
      turns.emplace_back(std::move(turn));
    }
  }
  JsonObject reply{
      {"agent", world.tree.handle(id)}, {"turns", std::move(turns)}, {"provenance", provenance_of(world, id)}};
  if (earlier > 0) reply["earlier_turns"] = earlier;
  return reply;
}

}  // namespace warrant::agents
