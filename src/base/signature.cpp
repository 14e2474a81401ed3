#include "base/signature.h"

#include <sodium.h>

#include "base/random.h"

namespace warrant {
namespace {

// libsodium's Ed25519 neither dispatches on the processor nor draws random bytes, so it needs no sodium_init().
const unsigned char* sodium_bytes(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

}  // namespace

SigningKey SigningKey::generate() { return *from_seed(random_bytes(kSeedSize)); }

Result<SigningKey> SigningKey::from_seed(std::string_view seed) {
  if (seed.size() != kSeedSize) return fail("an Ed25519 seed has {} bytes, not {}", kSeedSize, seed.size());
  SigningKey key;
  std::array<unsigned char, kPublicKeySize> public_half{};
  crypto_sign_seed_keypair(public_half.data(), key.secret_.data(), sodium_bytes(seed));
  return key;
}

SigningKey::~SigningKey() { sodium_memzero(secret_.data(), secret_.size()); }

std::string SigningKey::sign(std::string_view message) const {
  std::string signature(kSignatureSize, '\0');
  crypto_sign_detached(reinterpret_cast<unsigned char*>(signature.data()), nullptr, sodium_bytes(message),
                       message.size(), secret_.data());
  return signature;
}

std::string SigningKey::public_key() const { return {secret_.begin() + kSeedSize, secret_.end()}; }

std::string SigningKey::seed() const { return {secret_.begin(), secret_.begin() + kSeedSize}; }

bool verify_signature(std::string_view public_key, std::string_view message, std::string_view signature) {
  return public_key.size() == kPublicKeySize && signature.size() == kSignatureSize &&
         crypto_sign_verify_detached(sodium_bytes(signature), sodium_bytes(message), message.size(),
                                     sodium_bytes(public_key)) == 0;
}

}  // namespace warrant
