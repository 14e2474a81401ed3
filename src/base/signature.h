// Ed25519. Keys, seeds and signatures are raw bytes.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/result.h"

namespace warrant {

inline constexpr std::size_t kSeedSize = 32;
inline constexpr std::size_t kPublicKeySize = 32;
inline constexpr std::size_t kSignatureSize = 64;

class SigningKey {
 public:
  static SigningKey generate();
  static Result<SigningKey> from_seed(std::string_view seed);

  SigningKey(const SigningKey&) = default;
  SigningKey& operator=(const SigningKey&) = default;
  ~SigningKey();

  [[nodiscard]] std::string sign(std::string_view message) const;
  [[nodiscard]] std::string public_key() const;
  // The secret. It belongs in a file that only its owner can read, and nowhere else.
  [[nodiscard]] std::string seed() const;

 private:
  SigningKey() = default;

  std::array<unsigned char, kSeedSize + kPublicKeySize> secret_{};
};

// False, too, for a key or signature of the wrong size.
[[nodiscard]] bool verify_signature(std::string_view public_key, std::string_view message, std::string_view signature);

}  // namespace warrant
