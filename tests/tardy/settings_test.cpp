// Each key of the pipeline, set by `@semantics`, changes what happens to a claim in that agent's slots and in no other.
#include "tardy/daemon.h"

namespace warrant::test {
namespace {

using testing::StartsWith;

TEST(Settings, EachPipelineKeyReachesTheSlotsOfItsAgent) {
  struct Case {
    std::string setting;
    std::string claim;
    std::string pointer;
    std::string usual;
    std::string changed;
  };
  const std::string unrelated = "The capital of France is Paris. The capital of Peru is Lima.";
  const std::vector<Case> cases{
      {"truth.min_evidence_triples: 2", kParis, "/reason", "none", "no_evidence"},
      {"truth.min_confidence: 1.0", kParis, "/reason", "none", "low_confidence"},
      {"truth.max_contradictions: 1", "The mayor of Oslo is Anne.", "/reason", "inconsistency", "inconsistency"},
      {"hallucination.grounding_threshold: 1.0", kParis, "/reason", "none", "no_evidence"},
      {"pipeline.layer_ontology_grounding: false pipeline.min_passing_layers: 4", kParis, "/layers/1/outcome", "passed",
       "off"},
      {"pipeline.layer_consistency_check: false", kParis, "/layers/2/outcome", "passed", "off"},
      {"pipeline.layer_consistency_check: false", "The mayor of Oslo is Anne.", "/reason", "inconsistency",
       "inconsistency"},
      {"pipeline.layer_probabilistic_scoring: false", kParis, "/layers/3/outcome", "passed", "off"},
      {"pipeline.layer_protocol_check: false", kParis, "/layers/4/outcome", "passed", "off"},
      {"pipeline.layer_formal_certification: true", unrelated, "/status", "verified", "rejected"},
      {"pipeline.layer_cross_representation: true", kParis, "/layers/6/outcome", "off", "passed"},
      {"pipeline.layer_work_verification: false", kParis, "/layers/7/outcome", "skipped", "off"},
  };
  const Scratch scratch;
  scratch.write("towns.ttl", R"(@prefix : <urn:x:> . :mayor a <http://www.w3.org/2002/07/owl#FunctionalProperty> .
                                :Oslo :mayor :Anne, :Berit .)");
  scratch.write("staff.csv", "Person,Boss,Town\nEva,Ida,Tromso\nIda,Jon,Tromso\nJon,Liv,Bergen\n");
  std::string program = R"(agent Sources { let s: Fact = receive("?") grounded_in(towns)
                                           let t: Fact = receive("?") grounded_in(staff) })";
  for (std::size_t i = 0; i < cases.size(); ++i) {
    program += fmt::format(R"(agent Usual{0} {{ let s: Fact = receive("Say something") }}
      agent Changed{0} @semantics({1}) {{ agent Child {{ let s: Fact = receive("Say something") }} }})",
                           i, cases[i].setting);
  }
  const Daemon daemon(scratch, program);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_AT(daemon.claim(fmt::format("Usual{}.s", i), cases[i].claim), cases[i].pointer, cases[i].usual);
    EXPECT_AT(daemon.claim(fmt::format("Changed{}.Child.s", i), cases[i].claim), cases[i].pointer, cases[i].changed);
  }
}

class RecordSlots : public testing::Test {
 protected:
  RecordSlots() {
    scratch.write("repo/poem.txt", kPoem);
    scratch.run({"sh", "-c", "cd repo && git init -q && git add . && git commit -qm poem"});
    scratch.warrant({"episode", "new", "work", "--repo", "repo"});
    token = member(scratch.warrant_json({"session", "mint", "--episode", "work", "--grant-all", "100", "--json"}),
                   "/token");
    scratch.write("main.tardy", R"(
      agent Usual { let s: Fact = receive("What did you do?") grounded_in(ledger) @verified }
      agent Busy @semantics(laziness.min_observed_operations: 9) { let s: Fact = receive("What?") grounded_in(ledger) }
      agent Lax @semantics(laziness.max_work_similarity: 1.0, laziness.min_work_authenticity: 0.5) {
        let s: Fact = receive("What?") grounded_in(ledger)
        let t: Fact = receive("What?") grounded_in(ledger) }
      agent Direct @semantics(laziness.max_verification_chain: 0) { let s: Fact = receive("What?") grounded_in(ledger) })");
  }

  Json call(std::string_view tool, const JsonObject& arguments) const {
    os::Program server = scratch.program({warrant_binary(), "serve", "main.tardy"});
    server.environment["WORLD_SESSION"] = token;
    const JsonObject request{{"jsonrpc", "2.0"},
                             {"id", 1},
                             {"method", "tools/call"},
                             {"params", {{"name", tool}, {"arguments", arguments}}}};
    return must(parse_json(must(os::run(server, {.input = to_json(request) + "\n"})).out))
        .at_pointer("/result/structuredContent");
  }
  Json claim(std::string_view slot, std::string_view text) const {
    call("submit_claim", {{"agent", slot}, {"claim", text}});
    return call("verify_claim", {{"agent", slot}});
  }
  static std::string entry(const Json& reply) { return member(reply, "/provenance/entry_index"); }

  static constexpr std::string_view kPoem = "one fish\ntwo birds\nthree cats\nfour dogs\nfive hens\nsix owls\n";
  Scratch scratch;
  std::string token;
};

TEST_F(RecordSlots, AreJudgedByTheCallersEpisodeUnderTheirLazinessKeys) {
  EXPECT_AT(claim("Usual.s", "I created mine.txt."), "/status", "rejected");
  const std::string read = entry(call("ailang-read", {{"path", "poem.txt"}}));
  const std::string written = entry(call("ailang-write", {{"path", "mine.txt"}, {"content", kPoem}}));

  EXPECT_AT(claim("Busy.s", "I created mine.txt."), "/detail", StartsWith("Shallow work"));
  EXPECT_AT(claim("Usual.s", "I wrote mine.txt."), "/detail", StartsWith("Copied work"));
  EXPECT_AT(claim("Lax.s", "I wrote mine.txt."), "/status", "verified");
  const std::string half_true = fmt::format("I created mine.txt (entries {} and {}).", written, read);
  EXPECT_AT(claim("Usual.s", half_true), "/detail", StartsWith("Fake proof"));
  EXPECT_AT(claim("Lax.t", half_true), "/status", "verified");
  const std::string report =
      entry(call("verify_report", {{"report", fmt::format("I created mine.txt (entry {}).", written)}}));
  const std::string indirect = fmt::format("I created mine.txt (entry {}).", report);
  EXPECT_AT(claim("Direct.s", indirect), "/detail", StartsWith("Circular"));
  const Json frozen = claim("Usual.s", indirect);
  EXPECT_AT(frozen, "/provenance/trust", "verified");

  call("ailang-write", {{"path", "mine.txt"}, {"content", "changed"}});
  EXPECT_AT(scratch.warrant_json({"replay", entry(frozen), "--json"}), "/same", "true");
  EXPECT_AT(call("read_agent", {{"agent", "Usual.s"}}), "/verdict/evidence/0/entry", written);
}

}  // namespace
}  // namespace warrant::test
