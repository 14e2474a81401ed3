#include "agents/system.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <stop_token>
#include <utility>

#include "agents/limits.h"
#include "agents/loading/loader.h"
#include "agents/operations/describe.h"
#include "agents/operations/operation.h"
#include "base/text.h"

namespace warrant::agents {
namespace {

// Background work gives up the mutex this often, so that requests do not wait for it.
constexpr std::uint32_t kAgentsAtOnce = 256;

using Visitor = std::function<void(const JsonObject&, std::size_t)>;

Status walk_below(Operation& operation, NodeId parent, std::size_t depth, const std::multimap<NodeId, NodeId>& errors,
                  const Visitor& visit) {
  Status status;
  const auto step = [&](NodeId id) -> Status {
    const Node& node = operation.tree[id];
    JsonObject agent = summary_of(operation.world, id);
    agent["name"] = node.name;
    if (node.type == Type::kError) agent["value"] = node.dossier->fault->message;
    if (!node.value.empty()) agent["value"] = native_value(node.type, WARRANT_TRY(operation.keeper.fetch(id)));
    if (node.grounding() != nullptr) agent["verdict"] = node.grounding()->verdict;
    if (node.scope->vm->node == id) agent["vm"] = true;
    visit(agent, depth);
    return node.type == Type::kAgent ? walk_below(operation, id, depth + 1, errors, visit) : Status();
  };
  operation.tree.for_each_child(parent, [&](NodeId id) {
    if (status) status = step(id);
  });
  for (auto [error, end] = errors.equal_range(parent); status && error != end; ++error) status = step(error->second);
  return status;
}

}  // namespace

Result<std::unique_ptr<System>> System::load(lang::tardy::Program program, Options options) {
  WARRANT_CHECK(!has_errors(program.diagnostics));
  auto system = std::make_unique<System>(std::make_unique<World>(std::move(program), std::move(options)));
  WARRANT_TRY(Loader(system->world()).load());
  WARRANT_TRY(system->restore());
  return system;
}

System::System(std::unique_ptr<World> world) : world_(std::move(world)) {}
System::~System() = default;

// Brings back what earlier runs froze, and says what has changed since.
Status System::restore() {
  const std::string prefix = world_->key(kRoot);
  const std::vector<ledger::StateRow> frozen = WARRANT_TRY(world_->rows(kSlotSpace, prefix));
  WARRANT_TRY(Keeper(*world_).refresh_all());
  std::size_t other_program = 0;
  std::size_t other_knowledge = 0;
  const std::string knowledge = world_->options.knowledge_version();
  for (const ledger::StateRow& row : frozen) {
    if (row.erased) continue;
    const std::string path = row.key.substr(prefix.size());
    const NodeId id = world_->tree.resolve(kRoot, path);
    if (id == kNoNode || !world_->tree[id].is_slot()) {
      world_->options.warn(
          fmt::format("the program no longer has the slot {}; its frozen fact stays in the state, and in log entry {}",
                      path, row.entry));
      continue;
    }
    const JsonObject& stored = world_->tree[id].open_dossier().stored;
    other_program += string_at(stored, "program") != world_->version ? 1 : 0;
    other_knowledge += string_at(stored, "knowledge") != knowledge ? 1 : 0;
  }
  for (const auto& [what, count] : {std::pair("program", other_program), std::pair("knowledge", other_knowledge)}) {
    if (count == 0) continue;
    world_->options.warn(fmt::format("the {} has changed since {} frozen; nothing is lost, and each is checked again",
                                     what, count_of(count, "fact was", "facts were")));
  }
  if (other_program + other_knowledge > 0) reground();
  return {};
}

Result<Outcome> System::perform(Request request, const JsonObject& arguments, const Client& client) {
  Operation operation(*world_, client, arguments);
  return operation.finish(request(operation));
}

const std::string& System::version() const { return world_->version; }

std::vector<std::string> System::failures() const {
  const std::scoped_lock lock(world_->mutex);
  std::vector<std::string> lines;
  const std::size_t kept = std::min(world_->load_failures, kErrorAgents);
  for (NodeId id = world_->first_error(); lines.size() < kept; id = following(id)) {
    const Fault& fault = *world_->tree[id].dossier->fault;
    lines.push_back(fmt::format("{} [{}]", fault.message, fault.operation));
  }
  if (kept < world_->load_failures) lines.push_back(count_of(world_->load_failures - kept, "more failure"));
  return lines;
}

std::vector<std::string> System::values(std::size_t at_most) const {
  const std::scoped_lock lock(world_->mutex);
  std::vector<std::string> paths;
  for (NodeId id = kRoot; id < world_->first_error(); id = following(id)) {
    if (world_->tree[id].binding == nullptr) continue;
    if (paths.size() == at_most) return {};
    paths.push_back(world_->tree.path(id));
  }
  return paths;
}

Status System::walk(const Visitor& visit) {
  const Client nobody;
  const JsonObject no_arguments;
  Operation operation(*world_, nobody, no_arguments);
  std::multimap<NodeId, NodeId> errors;
  for (NodeId id = world_->first_error(); id < world_->tree.end(); id = following(id)) {
    errors.emplace(world_->tree[id].parent, id);
  }
  return walk_below(operation, kRoot, 0, errors, visit);
}

void System::maintain(const std::function<void(Operation&)>& work) {
  const Result<Outcome> outcome = [&] {
    const Client nobody;
    const JsonObject no_arguments;
    Operation operation(*world_, nobody, no_arguments);
    work(operation);
    operation.accept_mixed_reads();
    return operation.finish(JsonObject());
  }();
  const JsonArray* healed = array_at(outcome->reply, "healed");
  if (healed == nullptr) return;
  for (const Json& repair : *healed) {
    const auto field = [&](std::string_view name) { return string_at(repair.get_object(), name).value_or(""); };
    world_->options.warn(fmt::format("{} is {}: {}", field("agent"), field("now").empty() ? "repaired" : field("now"),
                                     field("problem")));
  }
  if (!world_->options.ledger) return;
  ledger::Draft draft = ledger::Draft::of("heal", {}, {{"ok", true}, {"healed", *healed}});
  draft.written_by = "runtime:agents";
  draft.invocation.program = world_->version;
  if (const auto entry = world_->options.ledger->append(draft); !entry) {
    world_->options.warn("that could not be recorded: " + entry.error().message);
  }
}

void System::reground() {
  bool more = true;
  for (NodeId id = kRoot; more;) {
    maintain([&](Operation& operation) {
      for (std::uint32_t n = 0; n < kAgentsAtOnce && id < world_->first_error(); ++n, id = following(id)) {
        if (operation.tree[id].grounding() == nullptr) continue;
        Status status = operation.refresh(id);
        if (status) status = operation.reground(id);
        if (!status) world_->options.warn(fmt::format("{}: {}", operation.tree.path(id), status.error().message));
      }
      more = id < world_->first_error();
    });
  }
}

void System::collect() {
  const Timestamp time = world_->options.clock();
  bool more = true;
  for (NodeId id = kRoot; more;) {
    maintain([&](Operation& operation) {
      for (std::uint32_t n = 0; n < kAgentsAtOnce && id < world_->first_error(); ++n, id = following(id)) {
        if (operation.tree[id].scope->next_sweep > time) continue;
        if (const Status aged = operation.keeper.age(id, time); !aged) {
          world_->options.warn(fmt::format("{}: {}", operation.tree.path(id), aged.error().message));
        }
      }
      more = id < world_->first_error();
    });
  }
  const std::scoped_lock lock(world_->mutex);
  for (Scope& scope : world_->scopes) {
    if (scope.next_sweep <= time) scope.next_sweep = time + scope.semantics->gc_interval;
  }
}

void System::start_collector() {
  std::chrono::milliseconds interval = world_->program.defaults.gc_interval;
  for (const lang::tardy::Semantics& each : world_->semantics) interval = std::min(interval, each.gc_interval);
  collector_ = std::jthread([this, interval](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock waiting(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(waiting, stop, interval, [&] { return stop.stop_requested(); })) collect();
  });
}

}  // namespace warrant::agents
