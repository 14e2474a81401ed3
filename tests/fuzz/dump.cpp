// The dump of an idle value.
#include "agents/protection/dump.h"

#include "fuzz/fuzz.h"

namespace warrant::fuzz {

void try_input(std::string_view input) {
  static const SigningKey key = must(SigningKey::from_seed(std::string(kSeedSize, 'k')));
  const auto accepted_only_as_written = [](const std::string& bytes) {
    const auto dump = agents::decode_dump(bytes, key.public_key());
    WARRANT_CHECK(!dump || agents::encode_dump(*dump, key) == bytes);
  };
  // As it is; with a signature, which no fuzzer could guess; and as the value in a sound dump.
  accepted_only_as_written(std::string(input));
  accepted_only_as_written(std::string(input) + key.sign(input));
  const std::string sound = agents::encode_dump({"id", sha256(input), std::string(input), "{}"}, key);
  WARRANT_CHECK(must(agents::decode_dump(sound, key.public_key())).value == input);
}

}  // namespace warrant::fuzz
