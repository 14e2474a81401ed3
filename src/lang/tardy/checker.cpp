#include "lang/tardy/checker.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <variant>

#include "base/text.h"
#include "lang/tardy/limits.h"
#include "lang/tardy/names.h"

namespace warrant::lang::tardy {
namespace {

constexpr std::string_view kOnlyConsensus = "ProofWeight";

class Checker {
 public:
  Checker(File& file, Unit unit, const Semantics& defaults, Report& report)
      : unit_(unit), defaults_(defaults), report_(report), names_(file, report) {}

  void agent(Agent& scope, const Semantics& inherited) {
    const Semantics semantics = settings(scope, scope.is_vm ? defaults_ : inherited);
    rules(scope.rules);
    for (Statement& statement : scope.body) {
      if (report_.full()) return;
      if (auto* child = std::get_if<std::unique_ptr<Agent>>(&statement)) agent(**child, semantics);
      if (auto* declared = std::get_if<Binding>(&statement)) binding(scope, *declared);
      if (const auto* frozen = std::get_if<Freeze>(&statement)) freeze(scope, *frozen);
      if (const auto* sent = std::get_if<Send>(&statement)) send(scope, *sent);
      if (const auto* task = std::get_if<Coordinate>(&statement)) coordinate(scope, *task);
    }
  }

 private:
  Semantics settings(const Agent& scope, Semantics semantics) {
    std::set<Text> seen;
    Text pipeline_key;
    for (const Setting& setting : scope.settings) {
      if (std::ranges::find(semantics_keys(), setting.key) == semantics_keys().end()) {
        report_.error("unknown_setting", setting.key, fmt::format("there is no setting `{}`", setting.key),
                      suggest_key(setting.key));
      } else if (!seen.insert(setting.key).second) {
        report_.error("duplicate_setting", setting.key, fmt::format("`{}` is set twice", setting.key));
      } else if (const Status status = semantics.apply(setting); !status) {
        report_.error("impossible_setting", setting.value.text, status.error().message);
      } else if (const auto why = claims::why_meaningless(setting.key)) {
        report_.warning("meaningless_setting", setting.key, fmt::format("`{}` has no effect: {}", setting.key, *why));
      }
      if (setting.key == "pipeline.min_passing_layers" ||
          (pipeline_key.empty() && setting.key.starts_with("pipeline.layer_"))) {
        pipeline_key = setting.key;
      }
    }
    if (!pipeline_key.empty() && semantics.policy.min_passing_layers > semantics.policy.layers_on()) {
      report_.error("impossible_setting", pipeline_key,
                    fmt::format("{} layers must pass, but only {} are on, so no claim could be verified",
                                semantics.policy.min_passing_layers, semantics.policy.layers_on()),
                    "lower pipeline.min_passing_layers, or turn on more of the pipeline.layer_ switches");
    }
    return semantics;
  }

  static std::string suggest_key(Text key) {
    const auto last_part = [](Text name) { return name.substr(name.rfind('.') + 1); };
    for (const std::string& known : semantics_keys()) {
      if (last_part(known) == last_part(key)) return fmt::format("did you mean `{}`?", known);
    }
    return did_you_mean(key, semantics_keys());
  }

  void rules(const std::vector<Rule>& declared) {
    if (declared.size() > kInvariantCount.value) {
      report_.within(kInvariantCount, declared.size(), declared[kInvariantCount.value].text);
    }
    for (const Rule& rule : declared) {
      if (rule.kind == Rule::Kind::kRange && rule.low > rule.high) {
        report_.error("empty_range", rule.text, "no number lies in this range", "put the lower bound first");
      }
    }
  }

  void binding(const Agent& scope, Binding& declared) {
    if (const auto* value = std::get_if<Literal>(&declared.value)) literal(declared, *value);
    if (const auto* value = std::get_if<Call>(&declared.value)) call(declared, *value);
    if (auto* value = std::get_if<Spawn>(&declared.value)) spawn(scope, declared, *value);
    if (const auto* value = std::get_if<std::unique_ptr<Coordinate>>(&declared.value)) {
      expect_text(declared, "coordinate");
      coordinate(scope, **value);
    }
    if (declared.grounded && (!is_text(declared.type) || declared.calls(Call::Kind::kQuery))) {
      report_.error("not_a_claim", declared.name,
                    fmt::format("`{}` holds no claim, so it cannot be grounded", declared.name),
                    "remove grounded_in, or declare a Fact");
    }
    rules(declared.ensures);
    for (const Rule& rule : declared.ensures) {
      if (declared.type == Type::kAgent || suits(rule.kind, declared.type)) continue;
      report_.error("unsuitable_rule", rule.text,
                    fmt::format("this rule says nothing about a value of type {}", spelling(declared.type)),
                    "for a rule over the whole agent, write invariant(...)");
    }
  }

  void mismatch(const Binding& declared, std::string_view what, std::string_view fitting) {
    report_.error("type_mismatch", declared.expression,
                  fmt::format("`{}` is declared as {}, but this is {}", declared.name, spelling(declared.type), what),
                  fmt::format("declare it as {}", fitting));
  }

  void expect_text(const Binding& declared, std::string_view function) {
    if (!is_text(declared.type)) mismatch(declared, fmt::format("the text that {} yields", function), "Fact or str");
  }

  void literal(const Binding& declared, const Literal& value) {
    const bool fits = value.type == declared.type || (value.type == Type::kInt && declared.type == Type::kFloat) ||
                      (value.type == Type::kStr && declared.type == Type::kFact);
    if (!fits) {
      mismatch(declared, fmt::format("{} {}", value.type == Type::kInt ? "an" : "a", spelling(value.type)),
               spelling(value.type));
    } else if (value.type != Type::kStr) {
      representable(value, declared.type);
    }
  }

  bool representable(const Literal& value, Type type) {
    if (canonical_value(value, type)) return true;
    report_.error("number_out_of_range", value.text, "this number does not fit in 64 bits");
    return false;
  }

  void call(const Binding& declared, const Call& value) {
    if (value.kind == Call::Kind::kReceive) {
      expect_text(declared, "receive");
    } else if (value.kind == Call::Kind::kQuery) {
      if (declared.type != Type::kStr) mismatch(declared, "the text that query yields", "str");
    } else if (unit_ == Unit::kModule) {
      report_.error("exec_in_module", declared.expression, "a forked module may not run commands",
                    "move the exec into the main program");
    } else {
      expect_text(declared, "exec");
      if (declared.annotation && !declared.grounded) {
        report_.warning("ungrounded_exec", declared.name,
                        "a command's output stays at trust `mutable` unless it is grounded",
                        "add grounded_in(...), or vouch for it yourself with `freeze`");
      }
    }
  }

  void spawn(const Agent& scope, const Binding& declared, Spawn& value) {
    if (declared.type != Type::kAgent) mismatch(declared, "an agent", "Agent");
    const Meaning meaning = names_.resolve(scope, value.name);
    value.declaration = meaning.agent;
    value.forked = meaning.kind == Meaning::Kind::kForked || meaning.kind == Meaning::Kind::kUndecided;
    if (meaning.kind == Meaning::Kind::kOutside) {
      outside(value.name);
    } else if (meaning.kind == Meaning::Kind::kUnknown || meaning.binding == &declared) {
      report_.warning("empty_spawn", value.name,
                      fmt::format("no agent `{}` is declared, so this one is empty", value.name),
                      names_.suggest(scope, value.name));
    } else if (meaning.kind == Meaning::Kind::kValue) {
      report_.error("not_an_agent", value.name,
                    fmt::format("`{}` is a binding, not an `agent` declaration", value.name));
    }
  }

  void outside(Text name) {
    report_.error("outside_vm", name, fmt::format("`{}` is outside this VM, which cannot see its host", name),
                  "declare it inside the VM");
  }

  Meaning lookup(const Agent& scope, Text name) {
    const Meaning meaning = names_.resolve(scope, name);
    if (meaning.kind == Meaning::Kind::kOutside) outside(name);
    if (meaning.kind == Meaning::Kind::kUnknown && !report_.full()) {
      report_.error("unknown_name", name, fmt::format("nothing called `{}` is in scope", name),
                    names_.suggest(scope, name));
    }
    return meaning;
  }

  void freeze(const Agent& scope, const Freeze& statement) {
    const Meaning meaning = lookup(scope, statement.name);
    if (meaning.kind != Meaning::Kind::kValue && meaning.kind != Meaning::Kind::kAgent &&
        meaning.kind != Meaning::Kind::kForked && statement.name.find('.') == Text::npos) {
      return;
    }
    Binding* target = names_.own(scope, statement.name).binding;
    if (target == nullptr || target->type == Type::kAgent) {
      report_.error("cannot_freeze", statement.name, "an agent can freeze only its own values");
    } else if (target->trust() != Trust::kMutable) {
      report_.error("cannot_freeze", statement.name, fmt::format("`{}` is already immutable", statement.name),
                    "only a value declared without `let` or a trust level can be frozen, and only once");
    } else {
      target->frozen = statement.trust;
    }
  }

  void send(const Agent& scope, const Send& statement) {
    lookup(scope, statement.target);
    if (statement.literal) {
      if (!representable(*statement.literal, statement.literal->type)) return;
      report_.within(kPayloadSize, canonical_value(*statement.literal, statement.literal->type).value_or("").size(),
                     statement.payload);
      return;
    }
    const Binding* payload = lookup(scope, statement.payload).binding;
    if (payload != nullptr && payload->is_slot()) {
      report_.error("pending_payload", statement.payload,
                    fmt::format("`{}` is a slot, and is still empty when the program starts", statement.payload));
    }
  }

  void coordinate(const Agent& scope, const Coordinate& task) {
    if (task.members.size() < 2)
      report_.error("too_few_members", task.keyword, "coordinate needs at least two members");
    report_.within(kMemberCount, task.members.size(), task.keyword);
    if (!task.task.empty()) report_.within(kPayloadSize, unquote(task.task).size(), task.task);
    std::set<Text> seen;
    for (const Text member : task.members) {
      lookup(scope, member);
      if (!seen.insert(member).second)
        report_.error("duplicate_member", member, fmt::format("`{}` is listed twice", member));
    }
    if (!task.method.empty() && task.method != kOnlyConsensus) {
      report_.error("unknown_consensus", task.method, fmt::format("there is no consensus method `{}`", task.method),
                    fmt::format("the only one is {}", kOnlyConsensus));
    }
  }

  Unit unit_;
  const Semantics& defaults_;
  Report& report_;
  Names names_;
};

// Counts the agents that a program would make, since a few spawns can describe billions, or no end.
class Census {
 public:
  explicit Census(Report& report) : report_(report) {}

  std::uint64_t count(const Agent& agent, Text where, std::size_t depth) {
    if (const auto known = sizes_.find(&agent); known != sizes_.end()) {
      if (known->second != kCounting) return known->second;
      report_.error("spawn_cycle", where, fmt::format("`{}` would contain itself without end", where));
      return 0;
    }
    if (!report_.within(kNestingDepth, depth, where)) return 0;
    sizes_[&agent] = kCounting;
    std::uint64_t total = 0;
    for (const Statement& statement : agent.body) {
      total += count(statement, depth + 1);
      if (total <= kAgentCount.value) continue;
      if (!exceeded_)
        report_.within(kAgentCount, total, declared_name(statement).empty() ? where : declared_name(statement));
      exceeded_ = true;
      break;
    }
    return sizes_[&agent] = total;
  }

 private:
  static constexpr std::uint64_t kCounting = ~std::uint64_t{0};

  std::uint64_t count(const Statement& statement, std::size_t depth) {
    if (const auto* child = std::get_if<std::unique_ptr<Agent>>(&statement))
      return 1 + count(**child, (*child)->name, depth);
    if (const auto* fork = std::get_if<Fork>(&statement))
      return fork->module == nullptr ? 1 : 1 + fork->module->agent_count;
    const auto* binding = std::get_if<Binding>(&statement);
    if (binding == nullptr) return std::holds_alternative<Coordinate>(statement) ? 1 : 0;
    const auto* spawn = std::get_if<Spawn>(&binding->value);
    return spawn == nullptr || spawn->declaration == nullptr ? 1 : 1 + count(*spawn->declaration, spawn->name, depth);
  }

  Report& report_;
  std::unordered_map<const Agent*, std::uint64_t> sizes_;
  bool exceeded_ = false;
};

}  // namespace

void check(File& file, Unit unit, const Semantics& defaults, Report& report) {
  Checker(file, unit, defaults, report).agent(file.top, defaults);
  file.agent_count = Census(report).count(file.top, Text(file.source.text()).substr(0, 0), 0);
}

}  // namespace warrant::lang::tardy
