#include "lang/tardy/names.h"

#include <cstddef>
#include <memory>
#include <variant>
#include <vector>

#include "base/text.h"

namespace warrant::lang::tardy {
namespace {

// A suggestion compares against every name, so in a generated program it is not worth its time.
constexpr std::size_t kMostCandidates = 10'000;

Meaning meaning_of(Statement& statement) {
  if (auto* binding = std::get_if<Binding>(&statement)) return {.kind = Meaning::Kind::kValue, .binding = binding};
  if (auto* agent = std::get_if<std::unique_ptr<Agent>>(&statement)) {
    return {.kind = Meaning::Kind::kAgent, .agent = agent->get()};
  }
  return {.kind = Meaning::Kind::kForked};
}

}  // namespace

Names::Names(File& file, Report& report) { collect(file.top, nullptr, report); }

void Names::collect(Agent& agent, const Agent* parent, Report& report) {
  Table& table = tables_[&agent];
  table.parent = parent;
  table.names.reserve(agent.body.size());
  for (Statement& statement : agent.body) {
    const Text name = declared_name(statement);
    if (!name.empty() && !table.names.try_emplace(name, meaning_of(statement)).second && !report.full()) {
      report.error("duplicate_name", name, fmt::format("`{}` is already declared here", name), "rename one of them");
    }
    if (auto* child = std::get_if<std::unique_ptr<Agent>>(&statement)) collect(**child, &agent, report);
  }
  for (const Statement& statement : agent.body) {
    const auto* fork = std::get_if<Fork>(&statement);
    if (fork != nullptr && fork->alias.empty()) import(table, *fork, report);
  }
  for (const Text name : agent.unparsed) table.names.try_emplace(name, Meaning{.kind = Meaning::Kind::kUndecided});
}

void Names::import(Table& table, const Fork& fork, Report& report) {
  if (fork.module == nullptr) {
    table.incomplete = true;
    return;
  }
  for (const Text name : fork.module->exports) {
    if (table.names.try_emplace(name, Meaning{.kind = Meaning::Kind::kForked}).second) continue;
    report.warning("name_taken", fork.path, fmt::format("this fork will fail: the name `{}` is taken", name),
                   "import the module under a name of its own, with `as`");
  }
}

Meaning Names::own(const Agent& scope, Text name) const {
  const Table& table = tables_.at(&scope);
  if (const auto found = table.names.find(name); found != table.names.end()) return found->second;
  return {.kind = table.incomplete ? Meaning::Kind::kUndecided : Meaning::Kind::kUnknown};
}

Meaning Names::resolve(const Agent& scope, Text path) const {
  const std::vector<Text> parts = split(path, '.');
  Meaning meaning;
  bool outside = false;
  for (const Agent* agent = &scope; agent != nullptr; agent = tables_.at(agent).parent) {
    meaning = own(*agent, parts.front());
    if (meaning.kind != Meaning::Kind::kUnknown) break;
    outside = outside || agent->is_vm;
  }
  if (meaning.kind == Meaning::Kind::kUnknown || meaning.kind == Meaning::Kind::kUndecided) return meaning;
  if (outside) return {.kind = Meaning::Kind::kOutside};
  for (std::size_t i = 1; i < parts.size(); ++i) {
    if (meaning.kind == Meaning::Kind::kAgent) {
      meaning = own(*meaning.agent, parts[i]);
    } else if (meaning.kind == Meaning::Kind::kValue && meaning.binding->type != Type::kAgent) {
      return {};
    } else if (meaning.kind != Meaning::Kind::kUnknown) {
      return {.kind = Meaning::Kind::kUndecided};
    }
  }
  return meaning;
}

std::string Names::suggest(const Agent& scope, Text path) const {
  std::vector<std::string> candidates;
  const auto offer = [&](const Agent& agent, Text prefix) {
    for (const auto& [name, meaning] : tables_.at(&agent).names) {
      if (candidates.size() == kMostCandidates) return;
      candidates.push_back(fmt::format("{}{}", prefix, name));
    }
  };
  const std::size_t dot = path.rfind('.');
  if (dot != Text::npos) {
    const Meaning owner = resolve(scope, path.substr(0, dot));
    if (owner.agent == nullptr) return suggest(scope, path.substr(0, path.find('.')));
    offer(*owner.agent, path.substr(0, dot + 1));
  } else {
    for (const Agent* agent = &scope; agent != nullptr; agent = agent->is_vm ? nullptr : tables_.at(agent).parent) {
      offer(*agent, "");
    }
  }
  return did_you_mean(path, candidates);
}

}  // namespace warrant::lang::tardy
