// Real memory and real dump files are damaged, and the agents heal. Also constitutions and the lifecycle.
#include <chrono>

#include "base/encoding.h"
#include "base/text.h"
#include "support/memory.h"
#include "tardy/daemon.h"

namespace warrant::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using namespace std::chrono_literals;

constexpr std::string_view kLevels = R"tardy(agent Vault {
  free: str = "free"
  let plain: str = "plain"
  let checked: str = "checked" @verified
  let voted: str = "voted" @hardened
  let sworn: str = "sworn" @sovereign
  let fact: Fact = receive("Say something") @sovereign
  once: str = exec("echo once")
  freeze once @sovereign
})tardy";

class Protection : public testing::Test {
 protected:
  void damage(std::string_view name, std::size_t copies) const {
    for (std::size_t i = 0; i < copies; ++i) flip_a_bit(daemon.node(name).value.copy(i));
  }
  [[nodiscard]] Path dump_of(std::string_view name) const {
    return scratch / "state/dumps" / (daemon.system->world().tree.uuid(daemon.id(name)) + ".tardy.dat");
  }
  // The value is right, the repair is on the record, and it lasts.
  void expect_healed(const Json& read, std::string_view value, std::string_view source) const {
    EXPECT_AT(read, "/value", std::string(value));
    EXPECT_AT(read, "/healed/0/from", std::string(source));
    const auto record =
        must(daemon.ledger->read(read.at_pointer("/provenance/entry_index").to_number<ledger::Index>()));
    EXPECT_TRUE(must(daemon.ledger->json(record->output)).contains("healed"));
    EXPECT_AT(daemon.heal(member(read, "/path"), "reverify"), "/healed", "(absent)");
  }

  Scratch scratch;
  Daemon daemon{scratch, kLevels};
};

TEST_F(Protection, AFullReadGivesTheStrengthOfEachLevel) {
  for (const auto& [name, strength] :
       {std::pair("free", "hypothetical"), std::pair("plain", "attested"), std::pair("checked", "evidenced"),
        std::pair("voted", "proven"), std::pair("sworn", "axiomatic")}) {
    const Json read = daemon.read(name);
    EXPECT_AT(read, "/value", name);
    EXPECT_AT(read, "/strength", strength);
    EXPECT_AT(read, "/status", "ok");
    EXPECT_AT(read, "/state", "live");
  }
  const Json sworn = daemon.read("sworn");
  EXPECT_TRUE(verify_signature(*from_hex(member(sworn, "/provenance/public_key")),
                               fmt::format("warrant/value/v1\n{}\n{}\n", member(sworn, "/id"), sha256("sworn").hex()),
                               *from_hex(member(sworn, "/provenance/signature"))));
}

TEST_F(Protection, ValuesBelowVerifiedAreCheckedOnDemandAndByTheCollector) {
  *const_cast<char*>(daemon.node("free").value.copy(0).data()) = 'x';
  expect_healed(daemon.heal("free", "reverify"), "free", "program");
  damage("plain", 1);
  daemon.idle(30s);
  EXPECT_EQ(must(daemon.ledger->count({.tool = "heal"})), 1U);
  damage("plain", 1);
  expect_healed(daemon.read("plain"), "plain", "program");
}

TEST_F(Protection, AnyNumberOfDamagedCopiesIsRepaired) {
  daemon.claim("fact", kParis);
  for (const std::string name : {"checked", "voted", "sworn", "fact"}) {
    const std::size_t replicas = daemon.node(name).value.copies();
    for (std::size_t bad = 1; bad <= replicas; ++bad) {
      damage(name, bad);
      const char* origin = name == "fact" ? "ledger" : "program";
      expect_healed(daemon.read(name), name == "fact" ? kParis : name, bad < replicas ? "replicas" : origin);
    }
  }
}

TEST_F(Protection, ADamagedSealIsRepairedFromWhereTheValueCameFrom) {
  flip_a_bit(daemon.node("voted").value.seal());
  expect_healed(daemon.read("voted"), "voted", "program");
  flip_a_bit(daemon.node("sworn").value.signature());
  expect_healed(daemon.heal("sworn", "reverify"), "sworn", "program");
}

TEST_F(Protection, AReadFailsOnlyWhenNothingSoundIsLeft) {
  damage("once", 4);
  expect_healed(daemon.read("once"), "once", "replicas");
  damage("once", 5);
  const Json failed = daemon.read("once");
  EXPECT_AT(failed, "/status", "hash_mismatch");
  EXPECT_AT(failed, "/value", "(absent)");
  EXPECT_AT(failed, "/tombstone/birth_hash", sha256("once").hex());
  EXPECT_AT(daemon.read(member(failed, "/error_agent")), "/error/operation", "read_failed");
}

TEST_F(Protection, IdleValuesGoStaticAndComeBackAsTemp) {
  daemon.idle(29s);
  EXPECT_EQ(daemon.node("voted").state, agents::State::kLive);
  daemon.idle(1s);
  EXPECT_EQ(daemon.node("voted").value.copies(), 1U);
  EXPECT_EQ(daemon.node("sworn").state, agents::State::kLive);
  EXPECT_AT(daemon.call("list_agents"), "/agents/4/state", "static");
  EXPECT_AT(daemon.read("voted"), "/state", "temp");
  EXPECT_EQ(daemon.node("voted").value.copies(), 3U);
  daemon.idle(1s);
  daemon.idle(60s);
  EXPECT_EQ(daemon.node("voted").state, agents::State::kStatic);
  EXPECT_AT(daemon.heal("voted", "promote"), "/state", "live");
}

TEST_F(Protection, AnIdleSovereignValueComesBackFromItsDump) {
  daemon.idle(300s);
  EXPECT_EQ(daemon.node("once").value.copies(), 0U);
  EXPECT_THAT(must(read_file(dump_of("once"))), HasSubstr(R"("agent":"Vault.once")"));
  const Json read = daemon.read("once");
  EXPECT_AT(read, "/value", "once");
  EXPECT_AT(read, "/state", "temp");
  EXPECT_AT(read, "/healed", "(absent)");
  damage("once", 5);
  expect_healed(daemon.read("once"), "once", "dump");
}

TEST_F(Protection, ADamagedSwappedOrMissingDumpIsFound) {
  daemon.claim("fact", kParis);
  daemon.idle(300s);
  const std::string sound = must(read_file(dump_of("once")));
  must(write_file(dump_of("fact"), replace_all(must(read_file(dump_of("fact"))), "Paris", "Lyons")));
  must(write_file(dump_of("sworn"), sound));
  std::filesystem::remove(dump_of("once"));
  expect_healed(daemon.read("fact"), kParis, "ledger");
  expect_healed(daemon.read("sworn"), "sworn", "program");
  EXPECT_AT(daemon.read("once"), "/state", "dead");
  must(write_file(dump_of("once"), sound));
  expect_healed(daemon.heal("once", "respawn"), "once", "dump");
}

TEST_F(Protection, ErasedContentIsNeitherRestoredNorDumped) {
  daemon.claim("fact", kParis);
  daemon.idle(300s);
  const std::string dump = must(read_file(dump_of("fact")));
  daemon.erase("Paris");
  scratch.write("state/dumps/" + dump_of("fact").filename().string(), dump);
  EXPECT_THAT(to_json(daemon.heal("fact", "respawn")), Not(HasSubstr("Paris")));
  EXPECT_AT(daemon.read("fact"), "/status", "erased");
  EXPECT_FALSE(std::filesystem::exists(dump_of("fact")));

  daemon.claim("fact", kEuro);
  daemon.erase("euro");
  daemon.idle(1s);
  daemon.idle(300s);
  EXPECT_FALSE(std::filesystem::exists(dump_of("fact")));
}

TEST_F(Protection, OnlyAMutableValueCanBeKilledAndItRespawnsAsItWasBorn) {
  EXPECT_AT(daemon.call("kill_agent", {{"agent", "plain"}}), "/refused", HasSubstr("immutable"));
  daemon.call("write_agent", {{"agent", "free"}, {"value", "changed"}});
  EXPECT_AT(Daemon(scratch, kLevels).read("free"), "/value", "changed");
  daemon.call("kill_agent", {{"agent", "free"}});
  const Json dead = daemon.read("free");
  EXPECT_AT(dead, "/state", "dead");
  EXPECT_AT(dead, "/tombstone/birth_hash", sha256("free").hex());
  EXPECT_AT(dead, "/tombstone/final_hash", sha256("changed").hex());
  EXPECT_AT(daemon.heal("free", "respawn"), "/healed/0/from", "tombstone");
  EXPECT_AT(daemon.read("free"), "/value", "free");
}

TEST(Constitution, EveryKindOfInvariantGuardsMutation) {
  const Scratch scratch;
  scratch.write("rules.ail", "module rules\nexport func even(n: int) -> bool { n % 2 == 0 }\n");
  const Daemon daemon(scratch, R"(agent A @invariant(range: 0, 10) {
    invariant { non_empty, custom: rules.even }
    n: int = 2
    word: str = "a"
    fact: Fact = "The capital of Peru is Lima." ensures(grounded, type_check: str)
  })");
  const auto write = [&](const char* agent, Json value) {
    return daemon.call("write_agent", {{"agent", agent}, {"value", std::move(value)}});
  };
  EXPECT_AT(write("n", 12), "/refused", HasSubstr("`range: 0, 10`"));
  EXPECT_AT(write("n", 3), "/refused", HasSubstr("`custom: rules.even`"));
  EXPECT_AT(write("n", "two"), "/refused", HasSubstr("type int"));
  EXPECT_AT(write("word", " "), "/refused", HasSubstr("`non_empty`"));
  EXPECT_AT(write("fact", kLima), "/refused", HasSubstr("contradiction"));
  EXPECT_AT(daemon.read("n"), "/value", "2");
  write("n", 10);
  write("fact", kParis);
  EXPECT_AT(daemon.read("n"), "/value", "10");
  EXPECT_AT(daemon.read("fact"), "/value", kParis);

  scratch.write("countries.csv", "Country,Capital\nFrance,Lyon\n");
  must(daemon.knowledge->refresh());
  EXPECT_AT(daemon.read("fact"), "/refused", HasSubstr("`grounded`"));
}

TEST(Constitution, TamperingWithAnyByteIsFoundBeforeItCanCount) {
  const Scratch scratch;
  const Daemon daemon(scratch, "agent A @invariant(range: 0, 10, non_empty) { n: int = 2 }");
  const agents::Constitution& law = *daemon.node("n").scope->laws.front();
  const std::string hashes = member(daemon.read("A"), "/constitutions");
  for (std::size_t at = 0; at < law.engraving().size(); at += 3) {
    flip_a_bit(law.engraving().substr(at));
    const Json reply = at % 2 == 0 ? daemon.read("n") : daemon.call("write_agent", {{"agent", "n"}, {"value", 11}});
    EXPECT_AT(reply, "/healed/0/problem", HasSubstr("tampered"));
    EXPECT_AT(reply, "/value", at % 2 == 0 ? "2" : "(absent)");
  }
  EXPECT_AT(daemon.read("A"), "/constitutions", hashes);
}

TEST(Semantics, ImmutabilityAndLifecycleKeysApplyToTheAgentAndItsChildren) {
  const Scratch scratch;
  Daemon daemon(scratch, R"(agent A @semantics(
      immutability.hardened_replica_count: 7, immutability.sovereign_replica_count: 9,
      immutability.sovereign_quorum_ratio: 0.85, lifecycle.demotion_idle_ms: 10, lifecycle.temp_ttl_ms: 50,
      lifecycle.sovereign_dump_idle_ms: 20, lifecycle.gc_interval_ms: 5) {
    agent Child { let h: int = 1 @hardened  let s: int = 1 @sovereign }
    agent Slow @semantics(lifecycle.gc_interval_ms: 5000) { let rare: int = 1 }
    vm Apart { let usual: int = 1 @hardened }
  })");
  EXPECT_AT(daemon.read("h"), "/replicas", R"({"count":7,"quorum":4})");
  EXPECT_AT(daemon.read("s"), "/replicas", R"({"count":9,"quorum":8})");
  EXPECT_AT(daemon.read("usual"), "/replicas", R"({"count":3,"quorum":2})");
  const auto states = [&] {
    std::string letters;
    for (const char* name : {"h", "s", "rare", "usual"}) letters += name_of(daemon.node(name).state).front();
    return letters;
  };
  daemon.idle(10ms);
  EXPECT_EQ(states(), "slll");
  daemon.idle(10ms);
  daemon.read("h");
  daemon.idle(5ms);
  daemon.idle(45ms);
  EXPECT_EQ(states(), "tsll");
  daemon.idle(5s);
  EXPECT_EQ(states(), "sssl");
}

}  // namespace
}  // namespace warrant::test
