#include "agents/operations/operation.h"

#include <algorithm>

#include "agents/limits.h"
#include "base/text.h"

namespace warrant::agents {

Operation::Operation(World& of, const Client& by, const JsonObject& arguments)
    : world(of), tree(of.tree), keeper(of), client(by), lock_(of.mutex), arguments_(arguments) {
  world.reads = &reads_;
  if (!client.acts_as || std::ranges::count(*client.acts_as, "*") > 0) return;
  roles_.emplace();
  for (const std::string& name : *client.acts_as) {
    const auto is_declared = [&](NodeId id) { return id < world.first_error(); };
    if (const Result<NodeId> role = tree.find(name, is_declared)) roles_->push_back(*role);
  }
}

std::string_view Operation::text(std::string_view name) const { return string_at(arguments_, name).value_or(""); }

bool Operation::may_see(NodeId id) const {
  return !roles_ || client.acts_as->empty() ||
         std::ranges::any_of(*roles_, [&](NodeId role) { return tree.sees(role, id); });
}

bool Operation::may_act_as(NodeId id) const {
  return !roles_ || std::ranges::any_of(*roles_, [&](NodeId role) { return tree.within(id, role); });
}

Status Operation::act_as(NodeId id) const {
  if (may_act_as(id)) return {};
  return refuse("this token may not act as `{}`; the operator names a token's agents with `session mint --agent`",
                tree.path(id));
}

Result<NodeId> Operation::find_anywhere(std::string_view name) const {
  if (roles_ && roles_->empty() && !client.acts_as->empty()) {
    return refuse("this token is for {}, but no one agent of the program is called that",
                  join_in_words(*client.acts_as));
  }
  Result<NodeId> found = tree.find(trim(name), [this](NodeId id) { return may_see(id); });
  if (found) return found;
  for (const auto& [departed, tombstone] : world.departed) {
    if (name.substr(name.rfind('.') + 1) != departed) continue;
    return refuse("`{}` is dead since {}: {}; the log still has its entry", departed,
                  format_timestamp(tombstone.died_at), tombstone.cause);
  }
  return refuse("{}", found.error().message);
}

Result<NodeId> Operation::scope() { return text("scope").empty() ? kRoot : find_anywhere(text("scope")); }

Result<NodeId> Operation::find(std::string_view name) {
  const NodeId from = WARRANT_TRY(scope());
  const NodeId id = from == kRoot ? WARRANT_TRY(find_anywhere(name)) : tree.resolve(from, trim(name));
  if (id == kNoNode) return refuse("no agent of that name is in scope from `{}`", tree.path(from));
  WARRANT_TRY(refresh(id));
  return id;
}

Status Operation::refresh(NodeId id) {
  return tree[id].type == Type::kError ? forget_erased(*tree[id].dossier->fault) : keeper.refresh(id);
}

Status Operation::forget_erased(Fault& fault) const {
  const auto is_erased = [&](ledger::Index entry) -> Result<bool> {
    const auto found = WARRANT_TRY(world.options.ledger->list({.from = entry, .before = entry + 1}));
    return !found.empty() && found.front().erased_by;
  };
  if (fault.entry && WARRANT_TRY(is_erased(*fault.entry))) {
    fault.message = "erased";
    fault.turns.clear();
  }
  for (auto& [entry, turn] : fault.turns) {
    if (WARRANT_TRY(is_erased(entry))) turn = {{"role", "erased"}, {"content", ""}};
  }
  return {};
}

Result<claims::Verdict> Operation::judge(const Question& question) {
  collect_repairs();
  world.reads = nullptr;
  lock_.unlock();
  Result<claims::Verdict> verdict = (client.judge ? client.judge : world.options.judge)(question);
  lock_.lock();
  world.reads = &reads_;
  if (!verdict) return refuse("{}", verdict.error().message);
  return verdict;
}

Status Operation::reground(NodeId id) {
  Node& node = tree[id];
  if (node.grounding() == nullptr || node.value.empty()) return {};
  const std::string knowledge = world.options.knowledge_version();
  const std::string source = world.question(node, "").source;
  // The record only grows, and belongs to the episode that made the claim.
  if (source == kRecordSource) return {};
  const Timestamp time = world.options.clock();
  const bool has_lapsed = time - node.grounding()->asked_at >= kRemoteWordLasts && world.options.is_remote(source);
  // A contested fact is asked about each time, since a remote source may only have been away.
  if (node.grounding()->knowledge == knowledge && !has_lapsed && !node.is_contested()) return {};

  const Question question = world.question(node, WARRANT_TRY(keeper.fetch(id)));
  const claims::Verdict verdict = WARRANT_TRY(judge(question));
  if (node.grounding() == nullptr || node.value.empty() || node.value.birth_hash() != sha256(question.claim)) {
    return reground(id);
  }
  if (verdict.verified() != node.grounding()->supported) {
    world.repairs.push_back({id, "reground",
                             verdict.verified()
                                 ? "it was contested"
                                 : fmt::format("it no longer verifies ({})", claims::name_of(verdict.reason)),
                             verdict.verified() ? "supported" : "contested"});
  }
  node.dossier->grounding = {knowledge, verdict.verified(), verdict_summary(verdict), time};
  return {};
}

Failure Operation::failed_read(NodeId id, const Error& error) {
  if (tree[id].state != State::kDead && error.code != kViolation) return fail(error);
  remarks_["status"] = error.code;
  remarks_["state"] = name_of(tree[id].state);
  if (tree[id].state == State::kDead) remarks_["tombstone"] = tree[id].dossier->tombstone->json();
  return fail_on(id, "read_failed", fmt::format("`{}` cannot be read: {}", tree.path(id), error.message));
}

Result<std::optional<std::string>> Operation::read(NodeId id) {
  const Node& node = tree[id];
  if (node.grounding() != nullptr) {
    // Healing comes first, since it calls for regrounding.
    if (const auto sound = keeper.fetch(id); !sound) return failed_read(id, sound.error());
    WARRANT_TRY(reground(id));
  }
  if (node.is_pending()) {
    const Status lawful = keeper.enforce(id, {node.type, node.declared_trust()});
    if (!lawful) return failed_read(id, lawful.error());
    return std::optional<std::string>();
  }
  const Result<std::string_view> value = keeper.read(id);
  if (!value) return failed_read(id, value.error());
  return std::optional(std::string(*value));
}

void Operation::put(std::string_view space, std::string key, JsonObject content,
                    std::optional<std::uint64_t> expected) {
  content["format"] = kRowFormat;
  put({std::string(space), std::move(key), to_json(content), expected, true});
}

void Operation::store(NodeId id, JsonObject content) {
  const Node& node = tree[id];
  content["program"] = world.version;
  content["credential"] = client.credential;
  put(node.is_slot() ? kSlotSpace : kValueSpace, world.key(id), std::move(content),
      node.dossier ? node.dossier->version : 0);
  put({.space = std::string(kChangeSpace), .key = world.options.program_id, .value = ""});
  // If the store is away just now, the next use of the agent catches up.
  then([id](World& later, ledger::Index /*entry*/) { std::ignore = Keeper(later).refresh(id); });
}

void Operation::blame(NodeId id, std::string_view operation, std::string_view message) {
  // An agent's own failures stay inside it, and so inside its VM.
  fault_ = {.name = world.next_error_name(),
            .operation = std::string(operation),
            .message = std::string(message),
            .agent = tree.path(id),
            .parent = tree[id].scope->node};
}

Failure Operation::fail_on(NodeId id, std::string_view operation, std::string_view message) {
  blame(id, operation, message);
  return refuse("{}", message);
}

void Operation::collect_repairs() {
  for (Repair& repair : std::exchange(world.repairs, {})) repairs_.push_back(std::move(repair));
}

void Operation::report_repairs() {
  for (const Repair& repair : repairs_) {
    Json& healed = remarks_.emplace("healed", JsonArray()).first->value();
    healed.get_array().push_back(JsonObject{{"agent", tree.path(repair.node)},
                                            {"action", repair.action},
                                            {"problem", repair.problem},
                                            {repair.action == "reground" ? "now" : "from", repair.source}});
  }
}

Result<Outcome> Operation::finish(Result<JsonObject> result) {
  if (!result && result.error().code != kRefused && result.error().code != kLimitExceeded) return fail(result.error());
  collect_repairs();
  if (world.options.ledger && !WARRANT_TRY(reads_.are_of_one_moment(*world.options.ledger))) {
    // They have been made, so the next request puts them on the record.
    world.repairs = std::move(repairs_);
    return fail_with(kOvertaken, "another call changed the agents meanwhile");
  }
  Outcome outcome;
  if (result) {
    outcome = {*std::move(result), std::move(writes_)};
  } else {
    outcome.reply = {{"ok", false}, {"refused", result.error().message}};
    actions_.clear();
  }
  report_repairs();
  for (auto& remark : remarks_) outcome.reply.emplace(remark.key(), std::move(remark.value()));
  outcome.reply.emplace("provenance", JsonObject{{"program", world.version}});
  if (fault_) {
    outcome.reply["error_agent"] = fault_->name;
    then([fault = *std::move(fault_)](World& later, ledger::Index entry) mutable {
      fault.entry = entry;
      later.spawn_error(std::move(fault));
    });
  }
  outcome.committed = [&later = world, actions = std::move(actions_)](ledger::Index entry) {
    const std::scoped_lock lock(later.mutex);
    for (const auto& action : actions) action(later, entry);
  };
  return outcome;
}

}  // namespace warrant::agents
