#include "tools/agents/agent_tools.h"

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "base/text.h"
#include "broker/limits.h"

namespace warrant::tools {
namespace {

// More would crowd the other tools out of a model's context.
constexpr std::size_t kValuesAsTools = 32;
constexpr std::size_t kLongestToolName = 48;

constexpr std::string_view kReadEffect = "Agents.Read";
constexpr std::string_view kSubmitEffect = "Agents.Submit";
constexpr std::string_view kMessageEffect = "Agents.Message";

constexpr std::string_view kReadOutput = R"({
  "value": {"description": "As native JSON. A pending slot shows its latest claim, which is not verified"},
  "type": {"type": "string"},
  "status": {"type": "string", "description": "ok, pending, contested or erased; or why the read failed"},
  "state": {"type": "string", "description": "live, static, temp or dead"},
  "trust": {"type": "string", "description": "mutable, immutable, verified, hardened or sovereign"},
  "strength": {"type": "string"},
  "verdict": {"type": "object", "description": "The last word of the knowledge on it, with the evidence"},
  "error": {"type": "object", "description": "Of an error agent: message, operation, agent and chain"},
  "healed": {"type": "array", "description": "What this call repaired"}})";

struct AgentTool {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  agents::Request request;
  std::string_view effect;
  broker::Annotations annotations;
  std::string_view required;  // The arguments, with spaces between them.
  std::string_view optional;
  std::string_view output;
};

constexpr broker::Annotations kChanges{.read_only = false, .idempotent = false};
constexpr broker::Annotations kOverwrites{.read_only = false, .destructive = true};

constexpr auto kAgentTools = std::to_array<AgentTool>({
    {"list_agents",
     "List the agents",
     "List the agents of the operator's program: its values, its errors, and the pending slots, whose `prompt` is a "
     "question for you to answer with submit_claim.",
     agents::list_agents,
     kReadEffect,
     {},
     "",
     "scope offset",
     R"({"agents": {"type": "array", "description": "Each with name, path, id, type, trust, state, pending and prompt"},
         "next_offset": {"type": "integer", "description": "Present when there are more"}})"},
    {"read_agent",
     "Read an agent",
     "Read an agent's value, with its trust, strength, state and provenance.",
     agents::read_agent,
     kReadEffect,
     {},
     "agent",
     "scope",
     kReadOutput},
    {"query_agents",
     "Search the agents",
     "Find up to 16 agents whose name, prompt or value shares words with the query.",
     agents::query_agents,
     kReadEffect,
     {},
     "query",
     "scope",
     R"({"results": {"type": "array", "description": "Best first. `score` is the share of the query's words"}})"},
    {"submit_claim",
     "Submit a claim",
     "Answer a pending slot's prompt in whole sentences, then call verify_claim. A new claim replaces your earlier "
     "one.",
     agents::submit_claim,
     kSubmitEffect,
     {.read_only = false},
     "agent claim",
     "member",
     R"({"status": {"type": "string", "enum": ["pending"]}, "agent": {"type": "string"}})"},
    {"verify_claim", "Verify a slot's claim",
     "Check the claim that waits in a slot against the operator's data. If it is verified, the slot freezes for good "
     "at "
     "its declared trust. If it is rejected, `detail` says what to change, and the slot takes another claim.",
     agents::verify_claim, kSubmitEffect, kChanges, "agent", "",
     R"({"status": {"type": "string", "enum": ["verified", "rejected", "pending"]},
         "reason": {"type": "string", "description": "Such as contradiction, ontology_gap or off_topic"},
         "failed_at": {"type": "string", "description": "The first layer that failed"},
         "strength": {"type": "integer", "description": "From 0, refuted, to 5, proven"},
         "confidence": {"type": "number"},
         "detail": {"type": "string"},
         "parts": {"type": "array", "description": "Each part of the claim, with its status and evidence"},
         "missing_voices": {"type": "integer", "description": "How many more credentials must submit the same facts"},
         "consensus": {"type": "object", "description": "Of a coordinate: the outcome and each member's answer"}})"},
    {"write_agent", "Change a mutable value", "Change a mutable value, if its invariants allow the new one.",
     agents::write_agent, kSubmitEffect, kOverwrites, "agent value", "",
     R"({"status": {"type": "string", "enum": ["written"]}, "agent": {"type": "string"}, "value": {}})"},
    {"kill_agent", "Kill a mutable value", "End a mutable value, leaving a tombstone from which it can be respawned.",
     agents::kill_agent, kSubmitEffect, kOverwrites, "agent", "",
     R"({"status": {"type": "string", "enum": ["dead"]}, "agent": {"type": "string"}})"},
    {"heal_agent",
     "Heal a value",
     "Have the runtime repair or recheck a value now, and read it.",
     agents::heal_agent,
     kSubmitEffect,
     {.read_only = false},
     "agent action",
     "",
     kReadOutput},
    {"send_message", "Send a message",
     "Put a message into an agent's inbox. A value or an error agent also answers at once, from its own fields.",
     agents::send_message, kMessageEffect, kChanges, "agent_to payload", "agent_from",
     R"({"status": {"type": "string", "enum": ["sent"]}, "message": {"type": "object"},
         "reply": {"type": "string", "description": "The answer of a value or an error agent"}})"},
    {"read_inbox", "Take a message", "Take the oldest message out of an agent's inbox.", agents::read_inbox,
     kMessageEffect, kChanges, "agent", "",
     R"({"message": {"description": "from, to, payload_type, payload, hash, sent_at and provenance; null if there is none"},
         "remaining": {"type": "integer"}})"},
    {"get_conversation",
     "Read a conversation",
     "List what has been said to an agent, and what it answered.",
     agents::get_conversation,
     kReadEffect,
     {},
     "agent",
     "",
     R"({"turns": {"type": "array", "description": "Oldest first, each with role, content and at"},
         "earlier_turns": {"type": "integer", "description": "How many older ones are on the log only"}})"},
});

JsonObject arguments_schema(std::string_view required, std::string_view optional) {
  static const JsonObject kArguments = parse_json(R"({
    "agent": {"type": "string", "description": "A name, or a dotted path such as Researcher.origin"},
    "scope": {"type": "string", "description": "The agent from which to look; by default the whole program"},
    "offset": {"type": "integer", "minimum": 0, "description": "The next_offset of an earlier answer"},
    "query": {"type": "string", "description": "A few keywords"},
    "claim": {"type": "string", "description": "One or more sentences of English"},
    "member": {"type": "string", "description": "For the slot of a coordinate: the member whose answer this is"},
    "value": {"type": ["string", "number", "boolean"], "description": "Of the declared type"},
    "action": {"type": "string", "enum": ["respawn", "reverify", "promote", "reground"], "description":
      "Bring back a dead value; check its copies and its claim; make an idle one live; or ask the knowledge again"},
    "agent_from": {"type": "string", "description": "The agent that you act as; leave it out to speak as yourself"},
    "agent_to": {"type": "string", "description": "The recipient"},
    "payload": {"type": "string", "description": "Up to 512 bytes"},
    "reference": {"type": "string", "description": "A label of your own for the record, such as a ticket number"}})")
                                           .value()
                                           .as_object();
  JsonObject properties;
  for (const std::string_view names : {required, optional, std::string_view("reference")}) {
    for (const std::string_view name : split_words(names)) properties[name] = kArguments.at(name);
  }
  return {{"type", "object"},
          {"properties", std::move(properties)},
          {"required", json_strings(split_words(required))},
          {"additionalProperties", false}};
}

broker::Tool describe_tool(const AgentTool& tool) {
  JsonObject output = parse_json(tool.output).value().as_object();
  output["error_agent"] = JsonObject{{"type", "string"}, {"description", "The error agent that a failure left"}};
  return {.name = std::string(tool.name),
          .title = std::string(tool.title),
          .description = std::string(tool.description),
          .input_schema = arguments_schema(tool.required, tool.optional),
          .output_schema = {{"properties", std::move(output)}},
          .annotations = tool.annotations,
          .effect = std::string(tool.effect),
          .open = true};
}

// Joins a call of the broker to a request of the agents.
struct Conduit {
  std::shared_ptr<agents::System> system;
  std::shared_ptr<LiveGrounds> grounds;
  std::shared_ptr<reports::Examiner> examiner;

  Result<JsonObject> pass(broker::Call& call, agents::Request request, const JsonObject& arguments) const {
    for (std::uint64_t tries = 0; tries < broker::kCallAttempts.value; ++tries) {
      Result<JsonObject> reply = attempt(call, request, arguments);
      if (reply || reply.error().code != agents::kOvertaken) return reply;
    }
    return broker::refusal(broker::kCallAttempts.refuse().value().message);
  }

  Result<JsonObject> attempt(broker::Call& call, agents::Request request, const JsonObject& arguments) const {
    CallJudge judge(call, *grounds, *examiner);
    agents::Client client{.credential = call.caller().credential,
                          .judge = [&judge](const agents::Question& question) { return judge.judge(question); }};
    if (call.caller().kind == broker::Caller::Kind::kToken) client.acts_as = call.caller().agents;
    agents::Outcome outcome = WARRANT_TRY(system->perform(request, arguments, client));
    WARRANT_TRY(judge.keep());
    for (ledger::StateWrite& write : outcome.writes) call.put(std::move(write));
    call.after_commit(
        [committed = std::move(outcome.committed)](const ledger::Entry& entry) { committed(entry.index); });
    return std::move(outcome.reply);
  }
};

void add_value_tools(broker::ToolTable& tools, const Conduit& conduit) {
  const std::vector<std::string> paths = conduit.system->values(kValuesAsTools);
  const auto own_name = [](const std::string& path) { return path.substr(path.rfind('.') + 1); };
  std::map<std::string, int> namesakes;
  for (const std::string& path : paths) ++namesakes[own_name(path)];
  for (const std::string& path : paths) {
    std::string name = own_name(path);
    // Several hosts take no dot in a tool's name.
    if (namesakes[name] > 1 || tools.find(name) != nullptr) name = replace_all(path, ".", "-");
    if (name.size() > kLongestToolName || tools.find(name) != nullptr) continue;
    const std::string description = fmt::format("Read {}, with its trust and provenance.", path);
    broker::Tool tool =
        describe_tool({name, path, description, agents::read_agent, kReadEffect, {}, "", "", kReadOutput});
    tool.from_program = true;
    tool.handle = [conduit, arguments = JsonObject{{"agent", path}}](broker::Call& call) {
      return conduit.pass(call, agents::read_agent, arguments);
    };
    tools.add(std::move(tool));
  }
}

}  // namespace

void add_agent_tools(broker::ToolTable& tools, const std::shared_ptr<agents::System>& system,
                     const std::shared_ptr<LiveGrounds>& grounds, const std::shared_ptr<reports::Examiner>& examiner) {
  const Conduit conduit{system, grounds, examiner};
  for (const AgentTool& each : kAgentTools) {
    broker::Tool tool = describe_tool(each);
    tool.handle = [conduit, request = each.request](broker::Call& call) {
      return conduit.pass(call, request, call.arguments());
    };
    tools.add(std::move(tool));
  }
  add_value_tools(tools, conduit);
}

}  // namespace warrant::tools
