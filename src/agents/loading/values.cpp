// How the loader makes values, and sends the program's own messages.
#include <algorithm>
#include <memory>
#include <utility>
#include <variant>

#include "agents/limits.h"
#include "agents/loading/loader.h"
#include "base/text.h"
#include "base/unicode.h"
#include "lang/tardy/limits.h"
#include "os/process.h"

namespace warrant::agents {

namespace tardy = lang::tardy;

Status Loader::value(const Frame& frame, const Binding& binding) {
  WARRANT_TRY(constitution(binding.ensures));
  std::optional<std::string> text;
  if (!binding.is_slot()) text = WARRANT_TRY(evaluate(frame, binding));
  Node made{.name = binding.name, .type = binding.type, .binding = &binding, .scope = tree_[frame.parent].scope};
  const Trust trust = made.declared_trust();
  value_bytes_ +=
      (text ? text->size() : binding.expression.size()) * Protection::of(trust, *made.scope->semantics).replicas;
  WARRANT_TRY(kValueMemory.check(value_bytes_));
  const NodeId id = WARRANT_TRY(add(frame, std::move(made), trust));
  Node& node = tree_[id];
  node.end = following(id);
  if (node.coordination() != nullptr) errands_.push_back({frame.parent, nullptr, id});
  if (text && is_text(node.type)) WARRANT_TRY(ground(frame, id, *text));
  WARRANT_TRY(keeper_.enforce(id, {node.type, trust, text, node.grounding() != nullptr}));
  return text ? keeper_.hold(id, *text, trust) : Status();
}

// `coordinate` as a statement keeps its result in a slot called `coordination`.
Status Loader::implied_slot(const Frame& frame, const tardy::Coordinate& task) {
  std::string& name = world_.implied_names.emplace_back();
  do {
    const std::size_t number = ++implied_slots_[frame.parent];
    name = number == 1 ? "coordination" : fmt::format("coordination_{}", number);
  } while (declares(*frame.declaration, name));
  Trust trust = std::min(Trust::kVerified, frame.import ? frame.import->ceiling : Trust::kSovereign);
  for (const Constitution* law : tree_[frame.parent].scope->laws) trust = std::max(trust, law->least_trust());
  return value(frame,
               world_.implied_bindings.emplace_back(Binding{.name = name,
                                                            .type = Type::kFact,
                                                            .constant = true,
                                                            .annotation = trust,
                                                            .value = std::make_unique<tardy::Coordinate>(task)}));
}

Result<std::string> Loader::evaluate(const Frame& frame, const Binding& binding) {
  if (const auto* literal = std::get_if<tardy::Literal>(&binding.value)) {
    std::string text = canonical_value(*literal, binding.type).value_or("");
    WARRANT_TRY(kValueSize.check(text.size()));
    return text;
  }
  const auto& call = std::get<tardy::Call>(binding.value);
  if (call.kind == tardy::Call::Kind::kQuery) {
    WARRANT_TRY(kQuerySize.check(call.argument.size()));
    return query(frame, tardy::unquote(call.argument));
  }
  Result<std::string> output = execute(frame, tardy::unquote(call.argument));
  if (!output) return fail_with("exec_failed", "{}", output.error().message);
  return output;
}

Result<std::string> Loader::execute(const Frame& frame, const std::string& command) const {
  if (!world_.options.allow_exec) return fail("exec runs a shell command, so it needs the operator's --allow-exec");
  const os::Program shell{.argv = {"sh", "-c", command}, .directory = beside(*frame.declaration->file, ".")};
  os::Finished run = WARRANT_TRY(
      os::run(shell, {.timeout = std::chrono::seconds(kExecTime.value), .output_limit = kValueSize.value + 1}));
  if (run.timed_out) return kExecTime.refuse();
  if (!run.succeeded()) {
    return fail("the command exited with {}{}{}", run.exit_code, trim(run.err).empty() ? "" : ": ",
                repair_utf8(utf8_prefix(trim(run.err), kErrorMessageSize)));
  }
  WARRANT_TRY(kValueSize.check(run.out.size()));
  if (!is_valid_utf8(run.out)) return fail("the command's output is not UTF-8 text");
  for (const char ending : {'\n', '\r'}) {
    if (run.out.ends_with(ending)) run.out.pop_back();
  }
  return std::move(run.out);
}

// Searches the agents loaded so far, in the nearest scope that has any match.
std::string Loader::query(const Frame& frame, const std::string& text) const {
  const Words words = keywords_of(text);
  const NodeId floor = frame.import ? frame.import->first : kRoot;
  std::vector<Match> matches;
  for (NodeId scope = frame.parent;; scope = tree_[scope].parent) {
    matches = world_.keywords.search(words, std::max(following(scope), floor), tree_.end());
    if (!matches.empty() || scope < floor || scope == tree_[scope].scope->vm->node) break;
  }
  std::vector<std::string> found;
  found.reserve(matches.size());
  for (const Match& match : matches) {
    const double score = static_cast<double>(match.shared) / static_cast<double>(words.size());
    found.push_back(fmt::format("{} ({:.2g})", tree_.path(match.node), score));
  }
  return join(found, ", ");
}

Status Loader::ground(const Frame& frame, NodeId id, std::string_view text) {
  Node& node = tree_[id];
  const bool skips =
      node.scope->semantics->skip_for_literals && (!frame.import || frame.import->semantics->skip_for_literals);
  const bool is_foreign_fact = node.type == Type::kFact && frame.declaration->file != &world_.program.main();
  const bool is_literal = std::holds_alternative<tardy::Literal>(node.binding->value);
  if (!world_.needs_grounding(node) && !is_foreign_fact && (skips || !is_literal)) return {};

  const std::string knowledge = world_.options.knowledge_version();
  Question question = world_.question(node, text);
  Result<claims::Verdict> verdict = world_.options.judge(question);
  // A module's own settings can raise the bar, but not lower its importer's.
  if (verdict && verdict->verified() && frame.import && frame.import->semantics != node.scope->semantics) {
    question.policy = frame.import->semantics->policy;
    verdict = world_.options.judge(question);
  }
  if (!verdict) return fail_with("verify_failed", "{}", verdict.error().message);
  if (!verdict->verified()) return fail_with("verify_failed", "it was rejected as {}", objection(*verdict));
  node.open_dossier().grounding = {knowledge, true, verdict_summary(*verdict), world_.options.clock()};
  return {};
}

Status Loader::run_errand(const Errand& errand) {
  if (errand.send != nullptr) {
    const Status sent = deliver(errand.from, *errand.send);
    return sent ? sent : located("send_failed", errand.send->target, sent.error());
  }
  const Status posted = post_task(errand.task);
  return posted ? posted : located("coordinate_failed", tree_[errand.task].coordination()->keyword, posted.error());
}

Status Loader::check_delivery(NodeId to, const Message& message) {
  WARRANT_TRY(tardy::kPayloadSize.check(message.payload.size()));
  const auto inbox = world_.opening_messages.find(to);
  const Status room = kInboxSize.check(inbox == world_.opening_messages.end() ? 1 : inbox->second.size() + 1);
  if (!room) return fail("the inbox of `{}` is full: {}", tree_.path(to), room.error().message);
  return {};
}

Status Loader::deliver(NodeId from, const tardy::Send& send) {
  const NodeId to = WARRANT_TRY(lookup(from, send.target));
  Message message{.from = from, .origin = from, .sent_at = world_.started};
  if (send.literal) {
    message.payload_type = send.literal->type;
    message.payload = canonical_value(*send.literal, send.literal->type).value_or("");
  } else {
    message.origin = WARRANT_TRY(lookup(from, send.payload));
    const Node& origin = tree_[message.origin];
    if (origin.is_slot()) return fail("`{}` is a slot, and is still empty", send.payload);
    message.payload_type = origin.type;
    message.payload = tree_.path(message.origin);
    if (origin.binding != nullptr) message.payload = WARRANT_TRY(keeper_.read(message.origin));
  }
  WARRANT_TRY(check_delivery(to, message));
  for (const NodeId party : {from, to}) {
    const tardy::Semantics& semantics = *tree_[party].scope->semantics;
    if (semantics.skip_for_internal_routing || !is_text(message.payload_type)) continue;
    const claims::Verdict verdict =
        WARRANT_TRY(world_.options.judge({.claim = message.payload, .policy = semantics.policy}));
    if (!verdict.verified()) return fail("the message was rejected as {}", objection(verdict));
  }
  message.hash = sha256(message.payload);
  world_.opening_messages[to].push_back(std::move(message));
  return {};
}

Status Loader::post_task(NodeId slot) {
  const std::string task = tree_[slot].prompt();
  const Message message{slot, slot, Type::kStr, task, sha256(task), world_.started};
  std::vector<NodeId> members;
  for (const std::string_view name : tree_[slot].coordination()->members) {
    const NodeId member = WARRANT_TRY(lookup(tree_[slot].parent, name));
    if (member == slot) return fail("`{}` cannot be its own member", name);
    if (std::ranges::count(members, member) > 0) return fail("`{}` is listed twice", tree_.path(member));
    WARRANT_TRY(check_delivery(member, message));
    members.push_back(member);
  }
  for (const NodeId member : members) {
    world_.opening_messages[member].push_back(message);
    world_.tasks.emplace(member, slot);
  }
  tree_[slot].open_dossier().members = std::move(members);
  return {};
}

}  // namespace warrant::agents
