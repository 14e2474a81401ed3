// The one door, on each store: how calls end, what they cost and what they leave.
#include <atomic>
#include <future>
#include <thread>

#include "base/interruption.h"
#include "broker/desk.h"
#include "broker/limits.h"
#include "broker/recovery.h"
#include "ledger/erase.h"
#include "support/each_store.h"

namespace warrant::broker {
namespace {

class Door : public test::EachStore {
 protected:
  // Each stands for another process.
  [[nodiscard]] std::unique_ptr<Broker> start(std::vector<Tool> more = {}) const {
    ToolTable tools = desk_tools(outbox);
    for (Tool& tool : more) tools.add(std::move(tool));
    return must(Broker::open(open(), std::move(tools), {.program = "sha256:p", .policy = {{"min_confidence", 0.9}}}));
  }

  [[nodiscard]] std::vector<std::string> visible_to(const Caller& caller) const {
    std::vector<std::string> names;
    for (const Tool* tool : broker->visible_tools(caller)) names.push_back(tool->name);
    return names;
  }

  [[nodiscard]] ledger::Record record_of(const Reply& reply) const { return must(log.read(reply.entry)).value(); }
  [[nodiscard]] ledger::Effect effect_of(const Reply& reply) const { return must(log.effects(record_of(reply))).at(0); }

  void TearDown() override {
    EXPECT_TRUE(must(ledger::audit(log)).ok());
    EXPECT_EQ(must(count_open_intents(log)), 0U);
  }

  Path outbox = scratch / "outbox";
  std::unique_ptr<Broker> broker = start();
  ledger::Ledger& log = broker->ledger();
};
WARRANT_ON_EACH_STORE(Door);

TEST_P(Door, EveryEndingCommitsOneEntryThatTheReplyNames) {
  struct Case {
    Request request;
    Ending ending;
    std::string status;
    std::int64_t cost;
    std::string refused;
  };
  const std::string longest(kLabelSize.value, 'r');
  const std::vector<Case> cases{
      {saying("echo", "hello"), Ending::kOk, "ok", 1, ""},
      {saying("echo", "refuse"), Ending::kRefused, "refused", 1, "as asked"},
      {saying("echo", "fail"), Ending::kFailed, "failed", 1, "the Echo effect ended failed: as asked"},
      {saying("echo", "throw"), Ending::kFailed, "failed", 1, "the Echo effect ended failed: as asked"},
      {saying("echo", ""), Ending::kRefused, "refused", 0, "say something"},
      {{"echo", {}}, Ending::kBadArguments, "refused", 0, R"(missing required argument "text")"},
      {{"echo", {{"text", 1}}}, Ending::kBadArguments, "refused", 0, R"(argument "text" must be a string)"},
      {{"echo", {{"txt", ""}}},
       Ending::kBadArguments,
       "refused",
       0,
       R"(unknown argument "txt"; echo admits only: text, reference)"},
      {{"echo", {{"text", "a"}, {"reference", longest}}}, Ending::kOk, "ok", 1, ""},
      {{"echo", {{"text", "a"}, {"reference", longest + "r"}}}, Ending::kBadArguments, "refused", 0, "label-size"},
      {{.tool = "echo", .arguments = {{"text", "a"}}, .tool_version = "sha256:0"},
       Ending::kRefused,
       "refused",
       0,
       "pinned"},
      {saying("post", "a"), Ending::kDenied, "denied", 0, "denied:budget"},
      {saying("shell", "a"), Ending::kUnknownTool, "refused", 0, R"(unknown tool "shell")"},
      {saying(std::string("a\0\xff", 3), "a"), Ending::kUnknownTool, "refused", 0, "unknown tool"}};
  const Caller caller = granted(log, {"Echo=worktree:100", "Post=worktree:0"});
  for (const Case& each : cases) {
    SCOPED_TRACE(each.request.tool + to_json(each.request.arguments));
    const std::uint64_t size = must(log.head()).size;
    const std::int64_t before = spent(log, caller);
    Reply reply = must(broker->call(caller, each.request));
    const ledger::Record record = record_of(reply);
    EXPECT_EQ(reply.ending, each.ending);
    EXPECT_THAT(std::string(string_at(reply.body, "refused").value_or("")), HasSubstr(each.refused));
    EXPECT_EQ(std::pair(reply.entry, must(log.head()).size), std::pair(size, size + 1));
    EXPECT_EQ(record.invocation.status, each.status);
    EXPECT_EQ(spent(log, caller) - before, each.cost);
    EXPECT_EQ(string_at(reply.body["provenance"].as_object(), "entry_hash"), record.entry.hash.ref());
    reply.body.erase("provenance");
    EXPECT_EQ(sha256(to_canonical_json(reply.body)), record.output.hash);
    EXPECT_EQ(must(log.json(record.input)), each.request.arguments);
  }
  EXPECT_THAT(lines_of(outbox), IsEmpty());
}

TEST_P(Door, TheRecordSaysWhoCalledUnderWhatAndWhatItCost) {
  const Caller caller = granted(log, {"Post=worktree:5"});
  const Timestamp before = now();
  const Reply reply = must(broker->call(caller, {"post", {{"text", "a"}, {"reference", "T-7"}}, "a2a", "task-1"}));
  const ledger::Record record = record_of(reply);
  const ledger::Invocation& call = record.invocation;
  EXPECT_EQ(std::tie(call.id, call.credential, call.program, call.reference),
            std::tuple("a2a:e:task-1", caller.credential, "sha256:p", "T-7"));
  EXPECT_EQ(number_at(call.policy, "min_confidence"), 0.9);
  EXPECT_GE(call.time, before);
  EXPECT_EQ(record.entry.written_by, "coordinator:a2a");
  EXPECT_EQ(std::pair(effect_of(reply).budget_before, effect_of(reply).budget_after), std::pair(5L, 4L));
  const JsonObject effect{{"id", "e1"}, {"status", "ok"}, {"record", record.effects.at(0).ref()}};
  EXPECT_EQ(reply.body.at("world"), (JsonObject{{"effects", JsonArray{effect}}, {"plan", record.plan.ref()}}));
  EXPECT_EQ(record_of(must(broker->call(caller, {"post", {{"reference", "T-7"}, {"text", "a"}}}))).plan.hash,
            record.plan.hash);
}

TEST_P(Door, ACallerSeesAndReachesExactlyWhatIsGranted) {
  EXPECT_THAT(visible_to(Caller::anonymous()), ElementsAre("echo"));
  EXPECT_THAT(visible_to(Caller::the_operator()), ElementsAre("echo", "mail"));
  EXPECT_THAT(visible_to(granted(log, {"Post=worktree:0"})), ElementsAre("mail", "post"));
  EXPECT_THAT(visible_to(must(mint(log, {.grants = {{"Post", "worktree", 1}}})).credential.caller),
              ElementsAre("mail"));

  const Caller caller = granted(log, {"Post=Worktree:9"});
  EXPECT_THAT(visible_to(caller), IsEmpty());
  for (const auto& [tool, denial] : {std::pair("post", "denied:scope"), {"echo", "denied:effect-name"}}) {
    const Reply reply = must(broker->call(caller, saying(tool, "a")));
    EXPECT_EQ(reply.ending, Ending::kUnknownTool);
    EXPECT_EQ(effect_of(reply).denial, denial);
  }
  EXPECT_THAT(lines_of(outbox), IsEmpty());
}

TEST_P(Door, ATokenEndsWithItsExpiryItsRevocationOrItsEpisode) {
  using enum Authentication::Status;
  const auto other = open();
  const Minted first = mint_for_episode(log, {"Post=worktree:9"});
  const Minted second = mint_for_episode(log, {"Post=worktree:9"});
  const auto denial = [&](const Caller& caller) {
    return effect_of(must(broker->call(caller, saying("post", "a")))).denial;
  };
  EXPECT_EQ(must(authenticate(log, first.token)).status, kValid);
  EXPECT_EQ(must(authenticate(log, first.credential.caller.credential)).status, kUnknown);
  EXPECT_EQ(must(authenticate(log, "secret")).status, kMalformed);
  EXPECT_EQ(must(ledger::erase(log, {.text = first.token, .dry_run = true})).entries.size(), 0U);

  Caller late = first.credential.caller;
  late.expires = now();
  EXPECT_EQ(denial(late), "denied:expired");
  EXPECT_THAT(error_of(revoke(*other, first.token)), HasSubstr("unknown credential"));
  must(revoke(*other, first.credential.caller.credential.substr(0, 12)));
  EXPECT_EQ(must(authenticate(log, first.token)).status, kUnknown);
  EXPECT_EQ(denial(first.credential.caller), "denied:revoked");
  EXPECT_THAT(visible_to(first.credential.caller), IsEmpty());
  must(remove_episode(*other, "e"));
  EXPECT_EQ(denial(second.credential.caller), "denied:revoked");
  EXPECT_THAT(lines_of(outbox), IsEmpty());
}

TEST_P(Door, SpendOutlivesRestartsNewTokensAndErasure) {
  for (const char* text : {"a", "b"}) must(broker->call(granted(log, {"Post=worktree:2"}), saying("post", text)));
  must(ledger::erase(log, {.filter = {.episode = "e"}, .reason = "asked"}));
  const auto restarted = start();
  EXPECT_EQ(must(restarted->call(granted(log, {"Post=worktree:2"}), saying("post", "c"))).ending, Ending::kDenied);
  EXPECT_EQ(must(restarted->call(granted(log, {"Post=worktree:3"}), saying("post", "d"))).ending, Ending::kOk);
  EXPECT_THAT(lines_of(outbox), ElementsAre("a", "b", "d"));
}

TEST_P(Door, OfSixtyFourCallersInTwoProcessesOneGetsTheLastUnit) {
  const auto other = start();
  std::int64_t posted = 0;
  for (const std::string tool : {"echo", "mail", "post"}) {
    posted += tool == "echo" ? 0 : 1;
    const Caller caller = granted(log, {"Echo=worktree:1", fmt::format("Post=worktree:{}", posted)});
    std::atomic<int> served = 0;
    std::vector<std::jthread> clients;
    clients.reserve(64);
    for (int client = 0; client < 64; ++client) {
      clients.emplace_back([&, door = client % 2 == 0 ? broker.get() : other.get()] {
        served += must(door->call(caller, saying(tool, tool))).ending == Ending::kOk ? 1 : 0;
      });
    }
    clients.clear();
    EXPECT_EQ(served, 1) << tool;
    EXPECT_EQ(must(log.count({.tool = tool, .status = "denied"})), 63U) << tool;
  }
  EXPECT_THAT(lines_of(outbox), ElementsAre("mail", "post"));
}

TEST_P(Door, ARetryGetsTheStoredReplyAndDoesNothing) {
  const Caller caller = granted(log, {"Post=worktree:1"});
  const Reply first = must(broker->call(caller, saying("post", "a", "k")));
  const Reply again = must(start()->call(granted(log, {"Post=worktree:1"}), saying("post", "a", "k")));
  EXPECT_TRUE(again.repeated);
  EXPECT_EQ(again.body, first.body);
  EXPECT_EQ(must(broker->call(caller, saying("post", "b", "k"))).ending, Ending::kKeyInUse);
  EXPECT_FALSE(must(broker->stored_reply(Caller::anonymous(), "k")));
  must(ledger::erase(log, {.entries = {first.entry}, .reason = "asked"}));
  EXPECT_THAT(to_json(must(broker->call(caller, saying("post", "a", "k"))).body), HasSubstr("since been erased"));
  EXPECT_THAT(lines_of(outbox), ElementsAre("a"));
}

TEST_P(Door, ARunningCallIsNeitherRepeatedNorTakenForDead) {
  std::promise<void> started;
  std::promise<void> released;
  Tool slow = text_tool("slow", "Post", [&](Call&) {
    started.set_value();
    released.get_future().wait();
    return JsonObject();
  });
  slow.reach = Reach::kOutside;
  const Caller caller = granted(log, {"Post=worktree:5"});
  auto running =
      std::async(std::launch::async, [&] { return must(start({slow})->call(caller, saying("slow", "a", "k"))); });
  started.get_future().wait();
  EXPECT_EQ(spent(log, caller), 1);
  EXPECT_EQ(must(start({slow})->call(caller, saying("slow", "a", "k"))).ending, Ending::kKeyInUse);
  released.set_value();
  EXPECT_EQ(running.get().ending, Ending::kOk);
  EXPECT_EQ(must(log.count({.status = "indeterminate"})), 0U);
}

TEST_P(Door, AHandlerThatLosesARaceRunsAgainAndPaysOnce) {
  const Tool count = text_tool("count", "Echo", [](Call& call) -> Result<JsonObject> {
    const auto row = WARRANT_TRY(call.ledger().get("counter", "n")).value_or(ledger::StateRow());
    call.put({"counter", "n", row.value + ".", row.version});
    return JsonObject();
  });
  const Caller caller = granted(log, {"Echo=worktree:unlimited"});
  const auto counter = start({count});
  std::vector<std::jthread> clients(16);
  for (auto& client : clients) client = std::jthread([&] { must(counter->call(caller, saying("count", "a"))); });
  clients.clear();
  EXPECT_EQ(must(log.get("counter", "n"))->value.size(), 16U);
  EXPECT_EQ(spent(log, caller), 16);
  EXPECT_EQ(must(log.count({.tool = "count"})), 16U);
}

TEST_P(Door, AnInnerEffectSpendsItsOwnGrant) {
  const Tool program = text_tool("program", "Echo", [](Call& call) -> Result<JsonObject> {
    for (const char* effect : {"Post", "Post", "Net"}) call.record(WARRANT_TRY(call.spend(effect)));
    return JsonObject();
  });
  const Reply reply =
      must(start({program})->call(granted(log, {"Echo=worktree:1", "Post=worktree:1"}), saying("program", "a")));
  std::vector<std::string> denials;
  for (const ledger::Effect& effect : must(log.effects(record_of(reply)))) denials.push_back(effect.denial);
  EXPECT_THAT(denials, ElementsAre("", "", "denied:budget", "denied:effect-name"));
}

TEST(Grants, AreReadAsWorldWritesThem) {
  const Grant grant = must(Grant::parse("Net=host:8080:50"));
  EXPECT_EQ(std::tie(grant.effect, grant.scope, grant.budget), std::tuple("Net", "host:8080", 50));
  for (const char* text :
       {"", "Net", "=a:1", "Net=a", "Net=:1", "Net=a:", "Net=a:-1", "Net=a:1.5", "Net=a:99999999999999999999"}) {
    EXPECT_FALSE(Grant::parse(text)) << text;
  }
}

TEST(BrokerLimits, AnAnswerThatIsTooLargeIsNeitherGivenNorStored) {
  const test::Scratch scratch;
  ToolTable tools;
  tools.add(text_tool("talk", "Talk", [](Call&) { return JsonObject{{"said", std::string(kAnswerSize.value, 'x')}}; }));
  Broker door(must(ledger::Ledger::open({scratch / "state"})), std::move(tools), {});
  const Reply reply = must(door.call(Caller::the_operator(), saying("talk", "go on")));
  EXPECT_THAT(to_json(reply.body), HasSubstr("answer-size"));
  EXPECT_LT(std::filesystem::file_size(scratch / "state/record.db-wal"), kMiB);
}

TEST(BrokerLimits, ACallThatAStopInterruptedCanBeSentAgainUnderItsKey) {
  const test::Scratch scratch;
  bool is_long = true;
  ToolTable tools;
  tools.add(text_tool("think", "Think", [&](Call&) -> Result<JsonObject> {
    for (; is_long; std::this_thread::sleep_for(std::chrono::milliseconds(10))) WARRANT_TRY(InterruptionScope::check());
    return JsonObject{{"ok", true}};
  }));
  Broker door(must(ledger::Ledger::open({scratch / "state"})), std::move(tools), {});
  const auto call = [&] { return must(door.call(Caller::the_operator(), saying("think", "hard", "key"))); };
  {
    const InterruptionScope scope({.client_has_left = [] { return true; }, .daemon_is_stopping = [] { return true; }});
    EXPECT_THAT(to_json(call().body), HasSubstr("stop-wait"));
  }
  is_long = false;
  EXPECT_EQ(call().ending, Ending::kOk);
}

}  // namespace
}  // namespace warrant::broker
