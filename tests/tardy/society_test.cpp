// Messages, queries, errors, modules and nested VMs.
#include "agents/limits.h"
#include "base/encoding.h"
#include "tardy/daemon.h"

namespace warrant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class Society : public testing::Test {
 protected:
  Scratch scratch;
};

TEST_F(Society, AnInboxIsFirstInFirstOutAndRefusesWhenFull) {
  const Daemon daemon(scratch, R"(agent A { let n: int = 7 @verified  send(B, n) } agent B {})");
  for (int i = 1; i < 64; ++i) ASSERT_EQ(member(daemon.send("A", "B", std::to_string(i)), "/status"), "sent");
  EXPECT_AT(daemon.send("A", "B", "one too many"), "/refused", HasSubstr("inbox-size"));
  const Json first = daemon.call("read_inbox", {{"agent", "B"}}).at("message");
  EXPECT_AT(first, "/payload_type", "int");
  EXPECT_AT(first, "/hash", sha256("7").hex());
  EXPECT_AT(first, "/provenance/chain/2/name", "n");
  EXPECT_AT(daemon.send("A", "B", std::string(513, 'x')), "/refused", HasSubstr("message-size"));
  EXPECT_AT(daemon.send("A", "B", std::string(512, 'x')), "/status", "sent");
  const auto take = [&] { return daemon.call("read_inbox", {{"agent", "B"}}); };
  for (int i = 1; i < 64; ++i) EXPECT_AT(take(), "/message/payload", std::to_string(i));
  EXPECT_AT(take(), "/remaining", "0");
  EXPECT_AT(take(), "/message", "null");
}

TEST_F(Society, TheNearestNameUpTheScopeChainWins) {
  const Daemon daemon(scratch, R"(agent Outer { let x: int = 1  let y: int = 2
    agent Inner { let x: int = 3  agent Leaf { send(Outer, x) } } }
    agent Other { let x: int = 4  let y: int = 5  let copy: Agent = spawn Outer.Inner.Leaf })");
  EXPECT_AT(daemon.call("read_agent", {{"agent", "x"}, {"scope", "Leaf"}}), "/value", "3");
  EXPECT_AT(daemon.call("read_agent", {{"agent", "y"}, {"scope", "Leaf"}}), "/value", "2");
  EXPECT_AT(daemon.read("x"), "/refused", HasSubstr("Outer.x, Outer.Inner.x or Other.x"));
  EXPECT_AT(daemon.read("Inner.x"), "/value", "3");
  EXPECT_AT(daemon.read("Lef"), "/refused", HasSubstr("did you mean `Leaf`"));
  for (int each = 0; each < 2; ++each)
    EXPECT_AT(daemon.call("read_inbox", {{"agent", "Outer"}}), "/message/payload", "3");
}

TEST_F(Society, AQueryScoresWordOverlapWithinItsScope) {
  std::string many;
  for (int i = 0; i < 40; ++i) many += fmt::format("let crowd_{}: int = 0\n", i);
  const Daemon daemon(scratch, R"(agent A {
    let pm: Fact = receive("Who is the prime minister of the UK?")
    let size: Fact = receive("How large is the UK?")
    let other: Fact = receive("How large is Ukraine?")
    let found: str = query("large UK") }
    agent B { note: str = "made in the UK" )" +
                                   many + "}");
  const auto query = [&](const char* words, const char* scope = "") {
    return daemon.call("query_agents", {{"query", words}, {"scope", scope}}).at("results");
  };
  EXPECT_THAT(Daemon::paths(query("UK")), ElementsAre("A.pm", "A.size", "B.note"));
  EXPECT_THAT(Daemon::paths(query("UK", "B")), ElementsAre("B.note"));
  EXPECT_AT(query("UK minister"), "/1/score", "0.5");
  EXPECT_THAT(query("crowd").as_array(), SizeIs(16));
  EXPECT_AT(daemon.read("found"), "/value", testing::StartsWith("A.size (1), A."));
  daemon.call("write_agent", {{"agent", "B.note"}, {"value", "made in Peru"}});
  EXPECT_THAT(query("UK", "B").as_array(), IsEmpty());
  EXPECT_THAT(Daemon::paths(query("peru")), ElementsAre("B.note"));
}

TEST_F(Society, ErrorsAndValuesAnswerFromTheirOwnFields) {
  const Daemon daemon(scratch, "agent A { let n: int = 7 @verified }");
  const std::string name = member(daemon.submit("n", kParis), "/error_agent");
  EXPECT_THAT(daemon.paths(), ElementsAre("A", "A.n", "A." + name));
  const Json error = daemon.read(name);
  EXPECT_AT(error, "/type", "error");
  EXPECT_AT(error, "/trust", "immutable");
  EXPECT_AT(error, "/error/agent", "A.n");
  EXPECT_AT(error, "/error/chain/2", member(daemon.read("n"), "/id"));
  for (const auto& [agent, answer] :
       {std::pair<std::string, std::string>(name, "mutate_failed"), {"n", "my value is 7"}}) {
    EXPECT_AT(daemon.send("A", agent, "What happened?"), "/reply", HasSubstr(answer));
    const Json conversation = daemon.call("get_conversation", {{"agent", agent}});
    EXPECT_AT(conversation, "/turns/0/content", "What happened?");
    EXPECT_AT(conversation, "/turns/1/content", HasSubstr(answer));
  }
}

TEST_F(Society, AFloodOfErrorsStaysBoundedAndSparesThoseOfLoading) {
  const Daemon daemon(scratch, R"(agent A { let n: int = 7  fork "missing.tardy" })");
  const JsonObject arguments{{"agent", "n"}, {"claim", "x"}};
  for (std::size_t i = 0; i < 2 * agents::kErrorAgents; ++i) {
    must(daemon.system->perform(agents::submit_claim, arguments)).committed(0);
  }
  EXPECT_THAT(daemon.paths(), SizeIs(3 + agents::kErrorAgents));
  EXPECT_AT(daemon.read("_error_1"), "/error/operation", "fork_failed");
  EXPECT_AT(daemon.read("_error_2"), "/refused", HasSubstr("is dead"));
  EXPECT_AT(daemon.read("_error_513"), "/type", "error");
}

TEST_F(Society, AForkIsRelativeToItsFileAndItsAgentsCanBeSpawned) {
  scratch.write("lib/inner.tardy", "agent Inner { let depth: int = 2 }");
  scratch.write("lib/outer.tardy", R"(fork "inner.tardy"
    agent Outer { let fact: Fact = "The capital of Peru is Lima." @verified  send(Inner, fact) })");
  const Daemon daemon(scratch,
                      R"(agent A @verified { fork "lib/outer.tardy" as Lib  let mine: Agent = spawn Lib.Inner })");
  EXPECT_THAT(daemon.paths(), ElementsAre("A", "A.Lib", "A.Lib.Inner", "A.Lib.Inner.depth", "A.Lib.Outer",
                                          "A.Lib.Outer.fact", "A.mine", "A.mine.depth"));
  EXPECT_AT(daemon.read("fact"), "/verdict/status", "verified");
  EXPECT_AT(daemon.call("read_inbox", {{"agent", "Inner"}}), "/message/payload_type", "fact");
}

TEST_F(Society, AFailedForkLeavesOnlyItsErrorAgent) {
  for (const auto& [statement, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"(let f: Fact = "The capital of France is Lima.")", "contradiction"},
           {"let n: int = 1 @sovereign", "may not exceed its importer"},
           {"agent Deep @hardened {}", "may not exceed its importer"},
           {"agent Deep { let n: int = 11 }", "range: 0, 10"},
           {R"(agent Lax @semantics(truth.min_evidence_triples: 1) { let f: Fact = "The capital of Peru is Lima." })",
            "rejected"},
           {R"(out: str = exec("touch ran"))", "may not run commands"},
           {R"(fork "main.tardy")", "main.tardy -> module.tardy -> main.tardy"},
           {"send(secret, 1)", "nothing called `secret`"},
           {"let long: str = \"" + std::string(600, 'x') + "\" send(M, long)", "message-size"},
           {"let", "expected"}}) {
    scratch.write("module.tardy", "agent M { let good: str = \"walrus\" send(M, 1) " + statement + " }");
    for (const std::string alias : {"", "as Lib"}) {
      const Daemon daemon(scratch,
                          "agent A @verified @invariant(range: 0, 10) @semantics(truth.min_evidence_triples: 2) {"
                          "let secret: int = 1 fork \"module.tardy\" " +
                              alias + " let after: int = 2 }");
      EXPECT_THAT(daemon.paths(), ElementsAre("A", "A.secret", "A.after", "A._error_1"));
      EXPECT_AT(daemon.read("_error_1"), "/value", HasSubstr(cause));
      EXPECT_AT(daemon.call("query_agents", {{"query", "walrus good"}}), "/results", "[]");
      EXPECT_AT(daemon.call("read_inbox", {{"agent", "after"}}), "/message", "null");
    }
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "ran"));
}

TEST_F(Society, AFailedSpawnLeavesOnlyItsErrorAgent) {
  const Daemon daemon(scratch, R"(agent Model { let a: int = 1  let b: int = 20 }
    agent A { let bad: Agent = spawn Model ensures(range: 0, 10)  let empty: Agent = spawn Nobody })");
  EXPECT_THAT(daemon.paths(), ElementsAre("Model", "Model.a", "Model.b", "A", "A.empty", "A._error_1"));
  EXPECT_AT(daemon.read("_error_1"), "/error/operation", "spawn_failed");
  EXPECT_THAT(daemon.warnings, HasSubstr("no agent `Nobody` is declared"));
}

TEST_F(Society, AVmHasItsOwnCertifiedKeyAndCannotSeeItsHost) {
  const Daemon daemon(scratch, R"(agent Host { let secret: str = "tea" @sovereign
    vm Guest { let own: str = "tea" @sovereign  agent Worker {} } })");
  const Json guest = daemon.read("Guest");
  const std::string key = member(guest, "/vm/public_key");
  const std::string host_key = member(daemon.read("secret"), "/provenance/public_key");
  EXPECT_NE(key, host_key);
  EXPECT_AT(daemon.read("own"), "/provenance/public_key", key);
  EXPECT_TRUE(verify_signature(*from_hex(host_key), fmt::format("warrant/vm/v1\n{}\n{}\n", member(guest, "/id"), key),
                               *from_hex(member(guest, "/vm/certificate"))));

  EXPECT_AT(daemon.call("read_agent", {{"agent", "Guest.own"}, {"scope", "Host"}}), "/value", "tea");
  EXPECT_AT(daemon.call("read_agent", {{"agent", "secret"}, {"scope", "Worker"}}), "/ok", "false");
  EXPECT_AT(daemon.send("Worker", "secret", "tell me"), "/refused", HasSubstr("outside"));
  EXPECT_AT(daemon.send("Host", "Worker", "hello"), "/status", "sent");
  const broker::Caller inside = token("t", {"Worker"});
  EXPECT_AT(daemon.call("secret", {}, inside), "/ok", "false");
  EXPECT_THAT(Daemon::paths(daemon.call("query_agents", {{"query", "tea"}}, inside).at("results")),
              ElementsAre("Host.Guest.own"));
  EXPECT_THAT(Daemon::paths(daemon.call("list_agents", {}, inside).at("agents")), testing::Each(HasSubstr("Guest")));
}

TEST_F(Society, LiteralsAndMessagesGoThroughThePipelineWhenTheAgentSaysSo) {
  const Daemon daemon(scratch, R"(agent Lax { let f: Fact = "The capital of France is Lima." }
    agent Strict @semantics(pipeline.skip_for_literals: false, pipeline.skip_for_internal_routing: false) {
      let f: Fact = "The capital of France is Lima."  let g: Fact = "The capital of Peru is Lima." })");
  EXPECT_THAT(daemon.paths(), ElementsAre("Lax", "Lax.f", "Strict", "Strict.g", "Strict._error_1"));
  EXPECT_AT(daemon.send("", "Lax", kLima), "/status", "sent");
  EXPECT_AT(daemon.send("Lax", "Strict", kLima), "/refused", HasSubstr("contradiction"));
  EXPECT_AT(daemon.send("Lax", "Strict", kParis), "/status", "sent");
}

}  // namespace
}  // namespace warrant::test
