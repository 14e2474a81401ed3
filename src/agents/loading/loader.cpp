#include "agents/loading/loader.h"

#include <memory>
#include <utility>
#include <variant>

#include "agents/limits.h"
#include "base/encoding.h"
#include "lang/tardy/limits.h"

namespace warrant::agents {

namespace tardy = lang::tardy;

std::string vm_statement(std::string_view vm_id, std::string_view public_key) {
  return fmt::format("warrant/vm/v1\n{}\n{}\n", vm_id, to_hex(public_key));
}

Status Loader::load() {
  const Agent& top = world_.program.main().top;
  tree_.reserve(top.file->agent_count);
  Scope& root = world_.scopes.emplace_back(Scope{.trust = Trust::kSovereign,
                                                 .declaration = &top,
                                                 .semantics = &world_.program.defaults,
                                                 .vm = &world_.vms.emplace_back(Vm{.key = world_.options.root_key})});
  tree_.add({.name = world_.implied_names.emplace_back(Path(top.file->source.name()).filename()), .scope = &root});
  WARRANT_TRY(body({.declaration = &top}));
  tree_[kRoot].end = tree_.end();
  for (const Errand& errand : errands_) {
    if (const Status done = run_errand(errand); !done) note_failure(errand.from, "", done.error());
  }
  for (Fault& fault : faults_) {
    fault.name = world_.next_error_name();
    world_.spawn_error(std::move(fault));
  }
  return {};
}

Failure Loader::located(std::string_view operation, std::string_view where, const Error& error) const {
  const tardy::File* file = world_.program.file_of(where);
  if (file == nullptr) return fail_with(operation, "{}", error.message);
  return fail_with(operation, "{}:{}: {}", file->source.name(), file->source.position(file->span(where).begin).line,
                   error.message);
}

void Loader::note_failure(NodeId parent, std::string_view name, const Error& error) {
  if (++world_.load_failures > kErrorAgents) return;
  faults_.push_back({.operation = error.code,
                     .message = error.message,
                     .agent = name.empty() ? tree_.path(parent) : tree_.path(parent, name),
                     .parent = parent});
}

Status Loader::body(const Frame& frame) {
  for (const tardy::Statement& each : frame.declaration->body) {
    const NodeId mark = tree_.end();
    const std::size_t errands = errands_.size();
    Status status = statement(frame, each);
    if (status) continue;
    if (frame.all_or_nothing) return status;
    errands_.resize(errands);
    roll_back(mark);
    note_failure(frame.parent, declared_name(each), status.error());
  }
  return {};
}

Status Loader::statement(const Frame& frame, const tardy::Statement& statement) {
  const auto blame = [&](const Status& status, std::string_view operation, std::string_view where) -> Status {
    return status ? status : located(operation, where, status.error());
  };
  WARRANT_TRY(blame(kLoadSteps.check(++steps_), "spawn_failed", frame.declaration->name));
  if (const auto* binding = std::get_if<Binding>(&statement)) {
    const Status status = binding->type == Type::kAgent ? spawn(frame, *binding) : value(frame, *binding);
    if (status) return {};
    const bool own = binding->type != Type::kAgent && status.error().code.ends_with("_failed");
    return located(own ? status.error().code : "spawn_failed", binding->name,
                   {fmt::format("`{}`: {}", binding->name, status.error().message)});
  }
  if (const auto* child = std::get_if<std::unique_ptr<Agent>>(&statement)) {
    Status status = agent(frame, (*child)->name, **child, (*child)->trust.value_or(Trust::kImmutable));
    if (status) homes_.try_emplace(child->get(), frame.parent);
    // A failure inside its body has been located already.
    if (status || status.error().code.ends_with("_failed")) return status;
    return located("spawn_failed", (*child)->name, {fmt::format("`{}`: {}", (*child)->name, status.error().message)});
  }
  if (const auto* module = std::get_if<tardy::Fork>(&statement)) {
    return blame(fork(frame, *module), "fork_failed", module->path);
  }
  if (const auto* task = std::get_if<tardy::Coordinate>(&statement)) {
    return blame(implied_slot(frame, *task), "coordinate_failed", task->keyword);
  }
  if (const auto* send = std::get_if<tardy::Send>(&statement)) errands_.push_back({frame.parent, send, kNoNode});
  return {};
}

Result<NodeId> Loader::add(const Frame& frame, Node node, Trust trust) {
  WARRANT_TRY(tardy::kAgentCount.check(index_of(tree_.end())));
  if (frame.import && trust > frame.import->ceiling) {
    return fail("it is {}, but a module may not exceed its importer, which is {}", wire_name(trust),
                wire_name(frame.import->ceiling));
  }
  if (tree_.child(frame.parent, node.name) != kNoNode) return fail("the name `{}` is taken", node.name);
  node.parent = frame.parent;
  node.idle_since = world_.started;
  const NodeId id = tree_.add(std::move(node));
  keeper_.index(id);
  return id;
}

Status Loader::agent(const Frame& frame, std::string_view name, const Agent& declaration, Trust trust,
                     Constitution* ensures) {
  WARRANT_TRY(tardy::kNestingDepth.check(frame.depth + 1));
  const NodeId id = WARRANT_TRY(add(frame, {.name = name}, trust));
  Scope& scope = world_.scopes.emplace_back(Scope{.node = id, .trust = trust, .declaration = &declaration});
  tree_[id].scope = &scope;
  Frame inner = frame;
  inner.parent = id;
  inner.declaration = &declaration;
  ++inner.depth;
  if (ensures != nullptr) inner.imposed.push_back(ensures);
  WARRANT_TRY(furnish(scope, inner));
  WARRANT_TRY(body(inner));
  tree_[id].end = tree_.end();
  return {};
}

Status Loader::furnish(Scope& scope, const Frame& frame) {
  const Agent& declaration = *scope.declaration;
  const Scope& outer = *tree_[tree_[scope.node].parent].scope;
  scope.vm = outer.vm;
  scope.semantics = outer.semantics;
  if (declaration.is_vm) {
    // Derived from the host's key, so that it is the same after a restart and tells nothing of that key.
    const std::string id = tree_.uuid(scope.node);
    const Digest seed = Sha256().update("warrant/vm-key/v1\n").update(outer.vm->key.seed()).update(id).finish();
    const SigningKey key = WARRANT_TRY(SigningKey::from_seed(seed.view()));
    scope.vm =
        &world_.vms.emplace_back(Vm{scope.node, outer.vm, key, outer.vm->key.sign(vm_statement(id, key.public_key()))});
    scope.semantics = frame.import ? frame.import->semantics : &world_.program.defaults;
  }
  if (!declaration.settings.empty()) {
    tardy::Semantics& own = world_.semantics.emplace_back(*scope.semantics);
    for (const tardy::Setting& setting : declaration.settings) WARRANT_TRY(own.apply(setting));
    scope.semantics = &own;
  }
  scope.laws = frame.imposed;
  if (Constitution* own = WARRANT_TRY(constitution(declaration.rules))) scope.laws.push_back(own);
  return {};
}

Result<Constitution*> Loader::constitution(const std::vector<tardy::Rule>& rules) {
  if (rules.empty()) return nullptr;
  if (const auto known = world_.constitutions.find(&rules); known != world_.constitutions.end()) return &known->second;
  const Constitution enacted = WARRANT_TRY(Constitution::enact(rules, world_.program, world_.vault));
  return &world_.constitutions.emplace(&rules, enacted).first->second;
}

Status Loader::spawn(const Frame& frame, const Binding& binding) {
  const auto& wanted = std::get<tardy::Spawn>(binding.value);
  const Agent* declaration = wanted.declaration;
  if (wanted.forked) {
    const Result<NodeId> model = lookup(frame.parent, wanted.name);
    if (!model || tree_[*model].type != Type::kAgent) {
      return fail("no fork above this line has brought an agent `{}`", wanted.name);
    }
    declaration = tree_[*model].scope->declaration;
  }
  static const Agent kEmpty;
  if (declaration == nullptr) declaration = &kEmpty;
  Frame whole = frame;
  whole.all_or_nothing = true;
  const Trust trust = binding.annotation.value_or(declaration->trust.value_or(Trust::kImmutable));
  Constitution* ensures = WARRANT_TRY(constitution(binding.ensures));
  return agent(whole, binding.name, *declaration, trust, ensures);
}

bool Loader::declares(const Agent& declaration, std::string_view name) {
  const auto [names, is_new] = declared_names_.try_emplace(&declaration);
  if (is_new) {
    for (const tardy::Statement& each : declaration.body) names->second.insert(declared_name(each));
  }
  return names->second.contains(name);
}

Status Loader::check_exports(const Frame& frame, const tardy::File& module) {
  for (const std::string_view name : module.exports) {
    if (!declares(*frame.declaration, name)) continue;
    return fail("the name `{}` is taken; import the module under a name of its own, with `as`", name);
  }
  return {};
}

Status Loader::fork(const Frame& frame, const tardy::Fork& fork) {
  if (fork.module == nullptr) return fail("{}", world_.program.fork_failures.at(fork.path.data()));
  const Scope& importer = *tree_[frame.parent].scope;
  Frame inner = frame;
  inner.imposed = importer.laws;
  inner.import = {importer.trust, frame.import ? frame.import->semantics : importer.semantics, tree_.end()};
  inner.all_or_nothing = true;
  const std::size_t earlier_errands = errands_.size();
  if (fork.alias.empty()) {
    WARRANT_TRY(check_exports(frame, *fork.module));
    inner.declaration = &fork.module->top;
    WARRANT_TRY(body(inner));
  } else {
    WARRANT_TRY(agent(inner, fork.alias, fork.module->top, importer.trust));
  }
  for (std::size_t i = earlier_errands; i < errands_.size(); ++i) WARRANT_TRY(run_errand(errands_[i]));
  errands_.resize(earlier_errands);
  return {};
}

void Loader::roll_back(NodeId mark) {
  while (tree_.end() > mark) {
    const NodeId last{index_of(tree_.end()) - 1};
    if (tree_[last].type == Type::kAgent && tree_[last].scope != nullptr) {
      const auto home = homes_.find(tree_[last].scope->declaration);
      if (home != homes_.end() && home->second == tree_[last].parent) homes_.erase(home);
    }
    implied_slots_.erase(last);
    keeper_.forget(last);
    tree_.remove_last();
  }
  while (world_.scopes.back().node >= mark) world_.scopes.pop_back();
  while (world_.vms.back().node >= mark) world_.vms.pop_back();
  world_.opening_messages.erase(world_.opening_messages.lower_bound(mark), world_.opening_messages.end());
  world_.tasks.erase(world_.tasks.lower_bound(mark), world_.tasks.end());
}

// Beyond its own body, an instance uses the names of the place where it was declared.
Result<NodeId> Loader::lookup(NodeId scope, std::string_view name) const {
  const std::string_view first = name.substr(0, name.find('.'));
  NodeId found = kNoNode;
  for (NodeId at = scope; found == kNoNode;) {
    if (tree_.child(at, first) != kNoNode) {
      found = tree_.resolve(at, name);
      break;
    }
    if (at == tree_[at].scope->vm->node) break;
    const auto home = homes_.find(tree_[at].scope->declaration);
    at = home != homes_.end() && home->second < at ? home->second : tree_[at].parent;
  }
  if (found == kNoNode || !tree_.sees(scope, found)) return fail("nothing called `{}` has been loaded in scope", name);
  return found;
}

}  // namespace warrant::agents
