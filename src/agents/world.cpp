#include "agents/world.h"

#include <utility>

#include "agents/limits.h"
#include "base/unicode.h"

namespace warrant::agents {

World::World(lang::tardy::Program compiled, Options given)
    : program(std::move(compiled)),
      options(std::move(given)),
      version(program.version().ref()),
      started(options.clock()),
      tree(options.program_id) {}

Result<std::optional<ledger::StateRow>> World::row(std::string_view space, std::string_view key) const {
  if (!options.ledger) return std::optional<ledger::StateRow>();
  auto found = options.ledger->get(space, key);
  if (found && reads != nullptr) reads->note(space, key, *found);
  return found;
}

Result<std::vector<ledger::StateRow>> World::rows(std::string_view space, std::string_view prefix) const {
  if (!options.ledger) return std::vector<ledger::StateRow>();
  auto found = options.ledger->rows(space, prefix);
  if (found && reads != nullptr) reads->note(space, prefix, *found);
  return found;
}

void World::for_each_law(const Node& node, const std::function<void(Constitution&)>& visit) {
  for (Constitution* law : node.scope->laws) visit(*law);
  if (!node.binding->ensures.empty()) visit(constitutions.at(&node.binding->ensures));
}

bool World::needs_grounding(const Node& node) {
  bool needed = node.binding->grounded;
  for_each_law(node, [&](const Constitution& law) { needed = needed || law.demands_grounding(); });
  return needed && is_text(node.type);
}

Question World::question(const Node& node, std::string_view claim) const {
  Question asked{.claim = std::string(claim), .prompt = node.prompt(), .policy = node.scope->semantics->policy};
  if (node.binding != nullptr && !node.binding->source.empty()) {
    asked.source = options.sources.at({node.scope->declaration->file, node.binding->source});
  }
  return asked;
}

std::string World::next_error_name() {
  while (true) {
    std::string name = fmt::format("_error_{}", ++error_names_);
    if (!tree.has_name(name)) return name;
  }
}

void World::spawn_error(Fault fault) {
  if (fault.entry && fault.message.size() > kErrorMessageSize) {
    fault.message =
        fmt::format("{}... (log entry {} has the rest)", utf8_prefix(fault.message, kErrorMessageSize), *fault.entry);
  }
  fault.at = options.clock();
  const bool passing = fault.entry.has_value();
  Node node{.parent = fault.parent, .type = Type::kError, .idle_since = fault.at, .scope = tree[fault.parent].scope};
  node.open_dossier().fault = std::make_unique<Fault>(std::move(fault));
  node.name = node.dossier->fault->name;
  if (!passing || passing_errors_.size() < kErrorAgents) {
    const NodeId id = tree.add(std::move(node));
    if (passing) passing_errors_.push_back(id);
    return;
  }
  const NodeId oldest = passing_errors_.front();
  passing_errors_.pop_front();
  const Digest hash = sha256(tree[oldest].dossier->fault->message);
  departed.emplace_back(tree[oldest].name, Tombstone{hash, hash, node.idle_since, "newer errors took its place"});
  if (departed.size() > kErrorAgents) departed.pop_front();
  tree.replace(oldest, std::move(node));
  passing_errors_.push_back(oldest);
}

Result<JsonObject> parse_row(const ledger::StateRow& row) {
  Result<Json> parsed = parse_json(row.value);
  if (!parsed || !parsed->is_object() || integer_at(parsed->get_object(), "format") != kRowFormat) {
    return fail("the state holds an agent's data in a format that this release of warrant does not read; upgrade it");
  }
  return std::move(parsed->get_object());
}

JsonObject verdict_summary(const claims::Verdict& verdict) {
  JsonObject summary = claims::to_json(verdict);
  for (const char* member : {"parts", "layers"}) summary.erase(member);
  JsonArray evidence;
  for (const claims::Part& part : verdict.parts) {
    for (const claims::Evidence& each : part.evidence) evidence.emplace_back(claims::to_json(each));
  }
  summary["evidence"] = std::move(evidence);
  return summary;
}

std::string objection(const claims::Verdict& verdict) {
  return fmt::format("{}: {}", claims::name_of(verdict.reason), verdict.detail);
}

}  // namespace warrant::agents
