// A program behind a broker, as `warrant serve` has it, but with a clock that the test turns.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "agents/system.h"
#include "agents/world.h"
#include "broker/broker.h"
#include "knowledge/live_knowledge.h"
#include "ledger/erase.h"
#include "support/results.h"
#include "support/scratch.h"
#include "tools/agents/agent_tools.h"
#include "tools/agents/program.h"
#include "tools/reports/report_tools.h"

namespace warrant::test {

inline constexpr std::string_view kCountries =
    "Country,Capital,Currency\nFrance,Paris,euro\nJapan,Tokyo,yen\nPeru,Lima,sol\nKenya,Nairobi,shilling\n";
inline constexpr const char* kParis = "The capital of France is Paris.";
inline constexpr const char* kEuro = "The currency of France is the euro.";
inline constexpr const char* kLima = "The capital of France is Lima.";

class Daemon {
 public:
  // The program is main.tardy, and countries.csv and `sources` are given as with -k.
  Daemon(const Scratch& scratch, std::string_view program, const ledger::Location& location = {},
         std::vector<std::string> sources = {}) {
    if (!std::filesystem::exists(scratch / "countries.csv")) scratch.write("countries.csv", kCountries);
    sources.push_back(scratch / "countries.csv");
    knowledge = must(knowledge::LiveKnowledge::open(std::move(sources)));
    ledger = must(ledger::Ledger::open(location.folder.empty() ? ledger::Location{scratch / "state"} : location));
    const tools::ProgramSetting setting{std::make_shared<tools::LiveGrounds>(knowledge, claims::Phrasings()),
                                        ledger,
                                        {.allow_exec = true},
                                        [this](std::string_view text) { warnings.append(text).append("\n"); },
                                        [this] { return time; }};
    lang::tardy::Program compiled = must(tools::read_program(scratch.write("main.tardy", program), {}));
    system = must(
        tools::start_program(must(tools::prepare_program(std::move(compiled), *knowledge, setting.warn)), setting));
    broker::ToolTable table;
    tools::add_agent_tools(table, system, setting.grounds, tools::make_examiner(ledger));
    broker = must(broker::Broker::open(ledger, std::move(table)));
  }

  Json call(std::string tool, JsonObject arguments = {}, const broker::Caller& caller = {}) const {
    const broker::Reply reply = must(broker->call(caller, {std::move(tool), std::move(arguments)}));
    EXPECT_FALSE(reply.is_error()) << to_json(reply.body);
    return reply.body;
  }
  Json read(std::string_view agent) const { return call("read_agent", {{"agent", agent}}); }
  Json submit(std::string_view agent, std::string_view claim, const broker::Caller& caller = {}) const {
    return call("submit_claim", {{"agent", agent}, {"claim", claim}}, caller);
  }
  Json verify(std::string_view agent, const broker::Caller& caller = {}) const {
    return call("verify_claim", {{"agent", agent}}, caller);
  }
  Json claim(std::string_view agent, std::string_view text, const broker::Caller& caller = {}) const {
    submit(agent, text, caller);
    return verify(agent, caller);
  }
  Json send(std::string_view from, std::string_view to, std::string_view payload,
            const broker::Caller& caller = {}) const {
    return call("send_message", {{"agent_from", from}, {"agent_to", to}, {"payload", payload}}, caller);
  }
  Json heal(std::string_view agent, std::string_view action) const {
    return call("heal_agent", {{"agent", agent}, {"action", action}});
  }

  // The path of each agent in a reply's list.
  static std::vector<std::string> paths(const Json& list) {
    std::vector<std::string> found;
    for (const Json& agent : list.as_array()) found.emplace_back(agent.at("path").as_string());
    return found;
  }
  [[nodiscard]] std::vector<std::string> paths() const { return paths(call("list_agents").at("agents")); }

  [[nodiscard]] agents::NodeId id(std::string_view name) const {
    return must(system->world().tree.find(name, [](agents::NodeId) { return true; }));
  }
  [[nodiscard]] agents::Node& node(std::string_view name) const { return system->world().tree[id(name)]; }

  // The collector notes what has been used, the time passes, and it looks again.
  void idle(std::chrono::milliseconds span) {
    system->collect();
    time += span;
    system->collect();
  }
  void erase(std::string text) const { must(ledger::erase(*ledger, {.text = std::move(text), .reason = "asked for"})); }

  Timestamp time = now();
  std::string warnings;
  std::shared_ptr<knowledge::LiveKnowledge> knowledge;
  std::shared_ptr<ledger::Ledger> ledger;
  std::shared_ptr<agents::System> system;
  std::unique_ptr<broker::Broker> broker;
};

inline broker::Caller token(std::string credential, std::vector<std::string> agents = {}) {
  broker::Caller caller{
      .kind = broker::Caller::Kind::kToken, .credential = std::move(credential), .agents = std::move(agents)};
  for (const char* effect : {"Agents.Read", "Agents.Submit", "Agents.Message"}) {
    caller.grants.push_back({effect, "program", broker::kUnlimited});
  }
  return caller;
}

// The member at a JSON pointer, as text; a string without its quotes.
inline std::string member(const Json& json, std::string_view pointer) {
  boost::json::error_code error;
  const Json* found = json.find_pointer(pointer, error);
  if (found == nullptr) return "(absent)";
  return found->is_string() ? std::string(found->get_string()) : to_json(*found);
}

}  // namespace warrant::test

#define EXPECT_AT(json, pointer, ...)                                                               \
  do {                                                                                              \
    const ::warrant::Json& whole = (json);                                                          \
    EXPECT_THAT(::warrant::test::member(whole, pointer), __VA_ARGS__) << ::warrant::to_json(whole); \
  } while (false)
