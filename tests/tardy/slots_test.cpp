// Slots, coordination, and what the store keeps of them.
#include <unistd.h>

#include <array>
#include <csignal>
#include <functional>
#include <optional>
#include <thread>

#include "agents/limits.h"
#include "agents/operations/submissions.h"
#include "support/each_store.h"
#include "tardy/daemon.h"
#include "tools/agents/judge.h"

namespace warrant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr std::string_view kAtlas = R"(agent Atlas {
  let capital: Fact = receive("What is the capital of France?") grounded_in(countries) @hardened
  let open: Fact = receive("Say something")
})";

class Slots : public testing::Test {
 protected:
  Scratch scratch;
};

TEST_F(Slots, ARejectedSlotTakesAnotherClaimAndFreezesAtItsDeclaredTrust) {
  const Daemon daemon(scratch, kAtlas);
  EXPECT_AT(daemon.read("capital"), "/provenance/reason", "What is the capital of France?");
  EXPECT_AT(daemon.verify("capital"), "/refused", HasSubstr("submit_claim"));
  EXPECT_AT(daemon.submit("capital", kLima), "/status", "pending");
  EXPECT_AT(daemon.read("capital"), "/provenance/trust", "mutable");
  const Json rejected = daemon.verify("capital");
  EXPECT_AT(rejected, "/reason", "contradiction");
  EXPECT_AT(rejected, "/failed_at", "grounding");
  EXPECT_AT(daemon.read("capital"), "/value", "");

  EXPECT_AT(daemon.claim("capital", "The capital of Japan is Tokyo."), "/reason", "off_topic");
  EXPECT_AT(daemon.claim("capital", kParis), "/provenance/trust", "hardened");
  EXPECT_AT(daemon.submit("capital", kLima), "/refused", HasSubstr("frozen"));
  EXPECT_AT(daemon.call("write_agent", {{"agent", "capital"}, {"value", kLima}}), "/ok", "false");
  const Json fact = daemon.call("capital");
  EXPECT_AT(fact, "/value", kParis);
  EXPECT_AT(fact, "/provenance/strength", "proven");
  EXPECT_AT(fact, "/provenance/birth_hash", sha256(kParis).hex());
  EXPECT_AT(fact, "/verdict/evidence/0/source", "countries.csv");
}

TEST_F(Slots, GroundedInMeansOneSource) {
  scratch.write("tents.csv", "Tent,Maker\nSummit,Northpeak\n");
  const Daemon daemon(scratch, R"(agent A {
    let tent: Fact = receive("Say something") grounded_in(tents)
    let lost: Fact = receive("Say something") grounded_in(nowhere)
    let work: Fact = receive("Say something") grounded_in(ledger)
    let any: Fact = receive("Say something")
  })");
  EXPECT_THAT(daemon.warnings, HasSubstr("no knowledge is called `nowhere`"));
  EXPECT_AT(daemon.claim("tent", kParis), "/status", "rejected");
  EXPECT_AT(daemon.claim("tent", "The maker of Summit is Northpeak."), "/status", "verified");
  EXPECT_AT(daemon.claim("lost", kParis), "/reason", "ontology_gap");
  EXPECT_AT(daemon.claim("work", kParis), "/detail", HasSubstr("episode"));
  EXPECT_AT(daemon.claim("any", "The maker of Summit is Northpeak."), "/status", "verified");
}

TEST_F(Slots, EachCredentialWithTheSameFactsIsOneVoice) {
  const Daemon daemon(scratch, R"(agent A @semantics(truth.min_consensus_agents: 3) {
    agent Inner { let s: Fact = receive("Say something") } })");
  EXPECT_AT(daemon.claim("s", kParis, token("a")), "/missing_voices", "2");
  EXPECT_AT(daemon.claim("s", kParis, token("a")), "/missing_voices", "2");
  EXPECT_AT(daemon.claim("s", kEuro, token("b")), "/missing_voices", "2");
  EXPECT_AT(daemon.claim("s", "France's capital is Paris.", token("c")), "/missing_voices", "1");
  EXPECT_AT(daemon.read("s"), "/pending", "true");
  EXPECT_AT(daemon.claim("s", kParis, token("b")), "/status", "verified");
}

TEST_F(Slots, ATokenActsOnlyAsTheAgentsThatItNames) {
  const Daemon daemon(scratch, R"(agent A { let a: Fact = receive("Say something") n: int = 1 }
                                  agent B { let b: Fact = receive("Say something") })");
  const auto refused = HasSubstr("may not act as");
  EXPECT_AT(daemon.submit("b", kParis, token("t", {"A"})), "/refused", refused);
  EXPECT_AT(daemon.submit("a", kParis, token("t", {"A"})), "/status", "pending");
  EXPECT_AT(daemon.verify("a", token("u", {"B"})), "/refused", refused);
  EXPECT_AT(daemon.send("B", "A", "hi", token("t", {"A"})), "/refused", refused);
  EXPECT_AT(daemon.send("A", "B", "hi", token("t")), "/refused", refused);
  EXPECT_AT(daemon.send("A", "B", "hi", token("t", {"A"})), "/status", "sent");
  for (const char* tool : {"read_inbox", "get_conversation"}) {
    EXPECT_AT(daemon.call(tool, {{"agent", "B"}}, token("t", {"A"})), "/refused", refused);
  }
  EXPECT_AT(daemon.call("write_agent", {{"agent", "n"}, {"value", 2}}, token("t")), "/refused", refused);
  EXPECT_AT(daemon.call("read_inbox", {{"agent", "B"}}, token("t", {"*"})), "/message/payload", "hi");
}

TEST_F(Slots, AVerdictReplaysAfterTheKnowledgeHasChanged) {
  const Daemon daemon(scratch, kAtlas);
  const auto entry = daemon.claim("capital", kParis).at_pointer("/provenance/entry_index").to_number<ledger::Index>();
  scratch.write("countries.csv", "Country,Capital\nFrance,Lyon\n");
  const broker::Replayed replayed = must(tools::replay_questions(*daemon.ledger, *must(daemon.ledger->read(entry))));
  EXPECT_TRUE(replayed.same) << replayed.detail;
  EXPECT_AT(replayed.output, "/status", "verified");
  EXPECT_THAT(replayed.detail, HasSubstr("countries.csv has changed"));
}

TEST_F(Slots, AFactIsContestedWhileTheKnowledgeDoesNotSupportIt) {
  const Daemon daemon(scratch, kAtlas);
  daemon.claim("capital", kParis);
  scratch.write("countries.csv", "Country,Capital\nFrance,Lyon\nTexas,Paris\n");
  must(daemon.knowledge->refresh());
  daemon.system->reground();
  EXPECT_THAT(daemon.warnings, HasSubstr("Atlas.capital is contested"));
  EXPECT_EQ(must(daemon.ledger->count({.tool = "heal"})), 1U);
  const Json contested = daemon.read("capital");
  EXPECT_AT(contested, "/value", kParis);
  EXPECT_AT(contested, "/provenance/strength", "contested");
  EXPECT_AT(contested, "/verdict/detail", HasSubstr("Lyon"));

  scratch.write("countries.csv", kCountries);
  must(daemon.knowledge->refresh());
  const Json supported = daemon.read("capital");
  EXPECT_AT(supported, "/status", "ok");
  EXPECT_AT(supported, "/healed/0/action", "reground");
}

class RemoteSlots : public Slots {
 protected:
  // Starts the other server anew, with this table.
  void serve(std::string_view countries) {
    stop();
    scratch.write("far.csv", countries);
    server.emplace(must(os::Child::start(
        scratch.program({warrant_binary(), "knowledge", "serve", "--socket", "kb.sock", "-k", "far.csv"}))));
    for (char said = 0; said != '\n';) ASSERT_EQ(::read(server->errors.get(), &said, 1), 1);
  }
  void stop() {
    if (!server) return;
    server->send_signal(SIGTERM);
    server->wait();
    server.reset();
  }

  std::optional<os::Child> server;
  Daemon daemon{scratch,
                R"(agent A { let s: Fact = receive("What is the capital of France?") grounded_in(far) })",
                {},
                {fmt::format("far=unix:{}?timeout=2m", (scratch / "kb.sock").string())}};
};

TEST_F(RemoteSlots, FreezeOnlyWhatTheServerSupportsAndFollowItsChanges) {
  EXPECT_AT(daemon.claim("s", kParis), "/detail", HasSubstr("unavailable"));
  serve(kCountries);
  EXPECT_AT(daemon.claim("s", kLima), "/reason", "contradiction");
  EXPECT_AT(daemon.claim("s", "The capital of Peru is Lima."), "/reason", "off_topic");
  const Json frozen = daemon.claim("s", kParis);
  EXPECT_AT(frozen, "/status", "verified");

  serve("Country,Capital\nFrance,Lyon\nTexas,Paris\n");
  EXPECT_AT(daemon.read("s"), "/status", "ok");
  daemon.time += agents::kRemoteWordLasts;
  EXPECT_AT(daemon.read("s"), "/verdict/detail", HasSubstr("Lyon"));
  stop();
  EXPECT_AT(daemon.read("s"), "/status", "contested");
  const auto entry = frozen.at_pointer("/provenance/entry_index").to_number<ledger::Index>();
  EXPECT_TRUE(must(tools::replay_questions(*daemon.ledger, *must(daemon.ledger->read(entry)))).same);
  serve(kCountries);
  EXPECT_AT(daemon.read("s"), "/status", "ok");
}

TEST_F(Slots, AChangedProgramLosesNothing) {
  Daemon(scratch, kAtlas).claim("capital", kParis);
  EXPECT_THAT(Daemon(scratch, "agent Atlas { capital: int = 1 }").warnings, HasSubstr("no longer has the slot"));
  const Daemon other(scratch,
                     R"(agent Atlas { let capital: Fact = receive("What is the capital of Peru?") @sovereign })");
  EXPECT_THAT(other.warnings, HasSubstr("the program has changed"));
  const Json fact = other.read("capital");
  EXPECT_AT(fact, "/value", kParis);
  EXPECT_AT(fact, "/trust", "hardened");
  EXPECT_AT(fact, "/status", "contested");
  EXPECT_AT(fact, "/provenance/changed_since/0", "program");
  EXPECT_THAT(Daemon(scratch, kAtlas).warnings, IsEmpty());
}

using SharedState = EachStore;
WARRANT_ON_EACH_STORE(SharedState);

TEST_P(SharedState, ClaimsFactsAndMessagesComeBackAfterARestart) {
  Json before;
  {
    const Daemon first(scratch, kAtlas, location);
    first.claim("capital", kParis);
    first.submit("open", kEuro);
    first.send("", "Atlas", "hello");
    before = first.read("capital");
  }
  const Daemon second(scratch, kAtlas, location);
  const Json after = second.read("capital");
  for (const char* same : {"/value", "/id", "/trust", "/verdict", "/provenance/created_at", "/provenance/created_by",
                           "/provenance/birth_hash", "/provenance/stored_in_entry"}) {
    EXPECT_AT(after, same, member(before, same));
  }
  EXPECT_AT(second.verify("open"), "/claim", kEuro);
  EXPECT_AT(second.call("read_inbox", {{"agent", "Atlas"}}), "/message/payload", "hello");
}

TEST_P(SharedState, OfTwoDaemonsThatRaceOneFreezesEachSlot) {
  constexpr int kSlots = 12;
  std::string program = "agent A {\n";
  for (int i = 0; i < kSlots; ++i) program += fmt::format("let s{}: Fact = receive(\"Say something\")\n", i);
  const std::array<Daemon, 2> daemons{Daemon(scratch, program + "}", location),
                                      Daemon(scratch, program + "}", location)};
  for (int i = 0; i < kSlots; ++i) {
    const std::string slot = fmt::format("s{}", i);
    daemons[0].submit(slot, kParis, token("a"));
    daemons[1].submit(slot, kEuro, token("b"));
    std::array<Json, 2> verdicts;
    std::thread rival([&] { verdicts[1] = daemons[1].verify(slot, token("b")); });
    verdicts[0] = daemons[0].verify(slot, token("a"));
    rival.join();
    const std::size_t winner = member(verdicts[0], "/status") == "verified" ? 0 : 1;
    EXPECT_AT(verdicts.at(1 - winner), "/refused", HasSubstr("frozen"));
    for (const Daemon& daemon : daemons) EXPECT_AT(daemon.read(slot), "/value", member(verdicts.at(winner), "/claim"));
  }
}

TEST_P(SharedState, ARequestIsOvertakenByACommitBetweenTwoOfItsReads) {
  const Daemon first(scratch, kAtlas, location);
  const Daemon second(scratch, kAtlas, location);
  const auto read_around = [&](const std::function<void()>& rival) {
    const agents::Client client;
    const JsonObject arguments;
    agents::Operation operation(first.system->world(), client, arguments);
    const agents::NodeId slot = must(operation.find("open"));
    rival();
    must(agents::submissions_to(operation, slot));
    const Result<agents::Outcome> outcome = operation.finish(JsonObject());
    return outcome ? "answered" : std::string(outcome.error().code);
  };
  EXPECT_EQ(read_around([&] { second.claim("capital", kParis); }), "answered");
  EXPECT_EQ(read_around([&] { second.claim("open", kEuro); }), agents::kOvertaken);
  EXPECT_EQ(read_around([&] { second.erase("euro"); }), agents::kOvertaken);
}

TEST_P(SharedState, AVerdictIsDroppedIfItsClaimGoesWhileItIsJudged) {
  const Daemon first(scratch, kAtlas, location);
  const Daemon second(scratch, kAtlas, location);
  for (const auto& rival : std::array<std::function<void()>, 3>{
           [&] { second.submit("open", kLima); }, [&] { second.erase("euro"); }, [&] { second.verify("open"); }}) {
    first.submit("open", kEuro);
    const agents::Client client{.judge = [&](const agents::Question& question) {
      rival();
      return first.system->world().options.judge(question);
    }};
    const auto outcome = first.system->perform(agents::verify_claim, {{"agent", "open"}}, client);
    EXPECT_EQ(outcome ? "answered" : std::string(outcome.error().code), agents::kOvertaken);
  }
  EXPECT_AT(first.verify("open"), "/refused", HasSubstr("frozen"));
}

TEST_P(SharedState, AnotherDaemonSeesAFactAndThenItsErasure) {
  const Daemon first(scratch, kAtlas, location);
  const Daemon second(scratch, kAtlas, location);
  const auto found = [&] { return Daemon::paths(second.call("query_agents", {{"query", "euro"}}).at("results")); };
  first.claim("open", kEuro);
  first.send("", "Atlas", "pay in euro");
  const std::string error = member(second.claim("capital", "The capital of France is the euro."), "/error_agent");
  EXPECT_THAT(found(), ElementsAre("Atlas.open"));

  first.erase("euro");
  EXPECT_THAT(found(), IsEmpty());
  EXPECT_AT(second.read("open"), "/status", "erased");
  for (const Json& reply :
       {second.read("open"), second.read(error), second.call("get_conversation", {{"agent", "open"}}),
        second.call("read_inbox", {{"agent", "Atlas"}})}) {
    EXPECT_THAT(to_json(reply), Not(HasSubstr("euro")));
  }
  EXPECT_AT(second.claim("open", kParis), "/status", "verified");
  EXPECT_AT(first.read("open"), "/value", kParis);
}

class Panel : public Slots {
 protected:
  static std::string program(std::string_view settings = "") {
    return fmt::format(R"(agent Panel @semantics({}) {{ agent a {{}} agent b {{}} agent c {{}} agent d {{}}
      let answer: Fact = coordinate [a, b, c, d] on("Tell me about France") consensus(ProofWeight) @verified }})",
                       settings);
  }
};

TEST_F(Panel, TheTaskIsPostedAndEvidenceOutweighsNumbers) {
  const Daemon daemon(scratch, program());
  EXPECT_AT(daemon.call("read_inbox", {{"agent", "d"}}), "/message/payload", "Tell me about France");
  EXPECT_AT(daemon.submit("answer", kParis), "/refused", HasSubstr("as `member`"));
  EXPECT_AT(daemon.submit("a", kParis, token("t", {"b"})), "/refused", HasSubstr("may not act as"));
  daemon.submit("answer", kLima, token("t", {"a"}));
  daemon.call("submit_claim", {{"agent", "answer"}, {"member", "b"}, {"claim", kLima}});
  EXPECT_AT(daemon.verify("answer"), "/consensus/outcome", "too_few");
  daemon.submit("c", kLima);
  EXPECT_AT(daemon.verify("answer"), "/status", "rejected");
  daemon.submit("d", kParis);
  EXPECT_AT(daemon.verify("answer"), "/status", "verified");
  const Json fact = daemon.read("answer");
  EXPECT_AT(fact, "/value", kParis);
  EXPECT_AT(fact, "/provenance/consensus/agreeing", R"(["d"])");
}

TEST_F(Panel, ATieIsContestedAndRepeatingAFactDoesNotBreakIt) {
  const Daemon daemon(scratch, program());
  daemon.submit("a", kParis);
  daemon.submit("b", fmt::format("{0} {0} {0}", kEuro));
  daemon.submit("c", kLima);
  const Json tie = daemon.verify("answer");
  EXPECT_AT(tie, "/status", "pending");
  EXPECT_AT(tie, "/consensus/outcome", "contested");
  daemon.submit("c", "France's capital is Paris.");
  EXPECT_AT(daemon.verify("answer"), "/consensus/agreeing", R"(["a","c"])");
}

TEST_F(Panel, TheWinnerNeedsItsShareOfTheEvidence) {
  const Daemon daemon(scratch, program("truth.min_agreement_ratio: 0.9"));
  for (const char* name : {"a", "b", "c"}) daemon.submit(name, kParis);
  daemon.submit("d", kEuro);
  EXPECT_AT(daemon.verify("answer"), "/detail", HasSubstr("min_agreement_ratio"));
}

TEST_F(Panel, MembersMayBeSlotsAndTheStatementKeepsItsResult) {
  const Daemon daemon(scratch, R"(agent Team { invariant(trust_min: @hardened)
    let one: Fact = receive("Say something") @hardened
    agent Two { let says: Fact = receive("Say something") }
    coordinate {one, Two} on("What is the capital of France?") })");
  daemon.claim("one", kParis);
  EXPECT_AT(daemon.submit("says", kParis, token("t")), "/refused", HasSubstr("may not act as"));
  daemon.submit("says", kParis);
  EXPECT_AT(daemon.verify("coordination"), "/provenance/trust", "hardened");
}

}  // namespace
}  // namespace warrant::test
