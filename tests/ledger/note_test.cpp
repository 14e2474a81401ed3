#include "ledger/proof/note.h"

#include "base/encoding.h"
#include "ledger/sample.h"
#include "ledger/store/keys.h"

namespace warrant::ledger {
namespace {

Signer note_signer(char seed, std::string name = "example.org/log") {
  const SigningKey secret = must(SigningKey::from_seed(std::string(kSeedSize, seed)));
  return {{std::move(name), secret.public_key()}, secret};
}

const Checkpoint kSomeTree{"example.org/log", 42, sha256("root")};

TEST(Note, HasTheC2spLayout) {
  const Signer signer = note_signer('a');
  const std::string text = "example.org/log\n42\n" + to_base64(sha256("root").view()) + "\n";
  const std::string id(sha256("example.org/log\n\x01" + signer.key.bytes).view().substr(0, 4));
  EXPECT_EQ(signer.note(kSomeTree.text()),
            text + "\n\xe2\x80\x94 example.org/log " + to_base64(id + signer.secret.sign(text)) + "\n");
  EXPECT_EQ(signer.key.text(), "example.org/log+" + to_hex(id) + "+" + to_base64("\x01" + signer.key.bytes));
  EXPECT_EQ(must(PublicKey::parse(signer.key.text())), signer.key);
}

TEST(Note, NoChangedByteVerifies) {
  const Signer signer = note_signer('a');
  const std::string note = signer.note(kSomeTree.text());
  EXPECT_EQ(must(Checkpoint::open(note, signer.key)).size, 42U);
  for (std::size_t at = 0; at < note.size(); ++at) {
    std::string changed = note;
    changed[at] ^= 1;
    EXPECT_FALSE(Checkpoint::open(changed, signer.key)) << at;
    EXPECT_FALSE(Checkpoint::open(note.substr(0, at), signer.key)) << at;
  }
}

TEST(Note, OtherSignaturesAreIgnoredAndProveNothing) {
  const std::string text = kSomeTree.text();
  const std::string witness = note_signer('w', "witness.example.org").note(text).substr(text.size() + 1);
  EXPECT_TRUE(Checkpoint::open(note_signer('a').note(text) + witness, note_signer('a').key));
  EXPECT_THAT(error_of(Checkpoint::open(note_signer('b').note(text), note_signer('a').key)),
              HasSubstr("not signed by the key"));
}

TEST(Note, OnlyCanonicalCheckpointsAreRead) {
  const Signer signer = note_signer('a');
  for (const char* size : {"042", "+42", "-1", "", "99999999999999999999"}) {
    EXPECT_FALSE(
        Checkpoint::open(signer.note(replace_all(kSomeTree.text(), "\n42\n", fmt::format("\n{}\n", size))), signer.key))
        << size;
  }
  EXPECT_TRUE(Checkpoint::open(signer.note(kSomeTree.text() + std::string(127 * kKiB, 'x') + "\n"), signer.key));
  EXPECT_THAT(
      error_of(Checkpoint::open(signer.note(kSomeTree.text() + std::string(128 * kKiB, 'x') + "\n"), signer.key)),
      HasSubstr("note-size"));
  EXPECT_FALSE(Handover::open(signer.note(kSomeTree.text()), signer.key));
}

}  // namespace
}  // namespace warrant::ledger
