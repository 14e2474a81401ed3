// Holds the real read against the outcomes that the Coq model computed, and tests what stands beside it.
#include <csignal>
#include <random>
#include <set>

#include "agents/limits.h"
#include "agents/protection/dump.h"
#include "agents/protection/vault.h"
#include "agents/tree/keywords.h"
#include "base/text.h"
#include "support/memory.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::agents {
namespace {

using test::must;
using test::overwrite;

std::string value_for(char letter) { return std::string("the value ") + letter; }

char letter_of(const Reading& reading) {
  return reading.soundness == Soundness::kOk ? reading.value.back() : " HNS"[static_cast<int>(reading.soundness)];
}

TEST(Model, TheRealReadHasEveryOutcomeOfTheCoqModel) {
  const SigningKey key = SigningKey::generate();
  const Signatory signatory{&key, "agent"};
  Vault vault;
  const std::string table = must(read_file(test::source_path("proofs/cases.txt")));
  const std::vector<std::string_view> rows = split_lines(table);
  ASSERT_EQ(rows.size(), 957U);
  for (const std::string_view row : rows) {
    const std::vector<std::string_view> cells = split_words(row);
    const Protection protection{Trust::kSovereign, static_cast<std::uint8_t>(cells[0].size()),
                                static_cast<std::uint8_t>(*parse_integer(cells[1]))};
    for (const std::size_t seal : {0, 1, 2}) {
      Sealed sealed = must(vault.seal(value_for('a'), protection, signatory));
      for (std::size_t i = 0; i < sealed.copies(); ++i) overwrite(sealed.copy(i), value_for(cells[0][i]));
      if (seal == 1) overwrite(sealed.seal(), sha256(value_for('b')).view());
      if (seal == 2) test::flip_a_bit(sealed.signature());
      const std::string outcomes{letter_of(sealed.read()), letter_of(sealed.audit(signatory)),
                                 sealed.salvage(signatory).value_or("-").back()};
      EXPECT_EQ(outcomes, cells[2 + seal]) << row;
      vault.discard(sealed);
    }
  }
}

TEST(Vault, AStrayWriteFaultsFromLetUp) {
  const SigningKey key = SigningKey::generate();
  Vault vault;
  const auto write_to = [](std::string_view bytes) { *const_cast<volatile char*>(bytes.data()) = 'x'; };
  for (const Trust trust : {Trust::kImmutable, Trust::kVerified, Trust::kHardened, Trust::kSovereign}) {
    const Sealed sealed = must(vault.seal("value", Protection::of(trust, {}), {&key, "agent"}));
    EXPECT_EXIT((std::signal(SIGSEGV, SIG_DFL), write_to(sealed.copy(sealed.copies() - 1))),
                testing::KilledBySignal(SIGSEGV), "");
  }
  const Sealed writable = must(vault.seal("value", {}, {}));
  write_to(writable.copy(0));
  EXPECT_EQ(writable.read().value, "xalue");
}

TEST(Vault, ASignatureHoldsForOneAgentAndOneKey) {
  const SigningKey key = SigningKey::generate();
  const SigningKey other = SigningKey::generate();
  Vault vault;
  const Sealed sealed = must(vault.seal("value", Protection::of(Trust::kSovereign, {}), {&key, "a"}));
  EXPECT_EQ(sealed.audit({&key, "a"}).soundness, Soundness::kOk);
  EXPECT_EQ(sealed.audit({&key, "b"}).soundness, Soundness::kInvalidSignature);
  EXPECT_EQ(sealed.audit({&other, "a"}).soundness, Soundness::kInvalidSignature);
}

TEST(Dump, AnyChangedMissingOrAddedByteIsFound) {
  const SigningKey key = SigningKey::generate();
  const std::string bytes = encode_dump({"id", sha256("value"), "value", R"({"reason":"x"})"}, key);
  EXPECT_EQ(must(decode_dump(bytes, key.public_key())).provenance, R"({"reason":"x"})");
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 0x40;
    EXPECT_FALSE(decode_dump(changed, key.public_key())) << at;
    EXPECT_FALSE(decode_dump(bytes.substr(0, at), key.public_key())) << at;
  }
  EXPECT_FALSE(decode_dump(bytes + "x", key.public_key()));
  EXPECT_FALSE(decode_dump(bytes, SigningKey::generate().public_key()));
}

TEST(Keywords, SpellingsOfOneWordMeet) {
  EXPECT_EQ(keywords_of("the UK's Cities"), keywords_of("uk city"));
  EXPECT_EQ(keywords_of("first_aired"), keywords_of("First aired?"));
  EXPECT_THAT(keywords_of("firstAired"), testing::IsSupersetOf(keywords_of("first aired")));
  EXPECT_NE(keywords_of("UK"), keywords_of("Ukraine"));
}

TEST(Keywords, TheSearchScoresAsAScanWould) {
  std::mt19937 random(1);
  const auto some_words = [&] {
    std::set<std::uint64_t> words;
    for (auto n = random() % 5; n-- > 0;) words.insert(random() % (1 + random() % 40));
    return Words(words.begin(), words.end());
  };
  Keywords index;
  std::vector<Words> held(300);
  for (int round = 0; round < 1500; ++round) {
    const std::uint32_t id = random() % held.size();
    index.remove(NodeId{id}, held[id]);
    held[id] = index.add(NodeId{id}, some_words());

    const Words query = some_words();
    const std::uint32_t first = random() % 100;
    const std::uint32_t end = first + random() % 200;
    const auto shared = [&](std::uint32_t of) -> std::size_t {
      return std::ranges::count_if(query,
                                   [&](std::uint64_t word) { return std::ranges::binary_search(held[of], word); });
    };
    std::vector<std::size_t> expected;
    for (std::uint32_t each = first; each < end; ++each) {
      if (shared(each) > 0) expected.push_back(shared(each));
    }
    std::ranges::sort(expected, std::greater());
    expected.resize(std::min(expected.size(), kQueryResults));
    std::vector<std::size_t> found;
    for (const Match& match : index.search(query, NodeId{first}, NodeId{end})) {
      ASSERT_EQ(match.shared, shared(index_of(match.node)));
      found.push_back(match.shared);
    }
    ASSERT_EQ(found, expected);
  }
}

}  // namespace
}  // namespace warrant::agents
