#include "base/digest.h"

// The EVP interface loads providers at start-up and allocates for each digest; these calls do neither.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "base/encoding.h"

namespace warrant {
namespace {

constexpr std::string_view kRefPrefix = "sha256:";

}  // namespace

std::string Digest::hex() const { return to_hex(view()); }

std::string Digest::ref() const { return std::string(kRefPrefix) + hex(); }

std::optional<Digest> Digest::from_bytes(std::string_view raw) {
  Digest digest;
  if (raw.size() != digest.bytes.size()) return std::nullopt;
  std::memcpy(digest.bytes.data(), raw.data(), raw.size());
  return digest;
}

std::optional<Digest> Digest::from_hex(std::string_view hex) {
  const auto raw = warrant::from_hex(hex);
  return raw ? from_bytes(*raw) : std::nullopt;
}

std::optional<Digest> Digest::from_ref(std::string_view ref) {
  return ref.starts_with(kRefPrefix) ? from_hex(ref.substr(kRefPrefix.size())) : std::nullopt;
}

Sha256::Sha256() {
  static_assert(sizeof context_ >= sizeof(SHA256_CTX));
  SHA256_Init(reinterpret_cast<SHA256_CTX*>(context_.data()));
}

Sha256& Sha256::update(std::string_view bytes) {
  SHA256_Update(reinterpret_cast<SHA256_CTX*>(context_.data()), bytes.data(), bytes.size());
  return *this;
}

Digest Sha256::finish() {
  Digest digest;
  SHA256_Final(digest.bytes.data(), reinterpret_cast<SHA256_CTX*>(context_.data()));
  return digest;
}

Digest sha256(std::string_view bytes) { return Sha256().update(bytes).finish(); }

}  // namespace warrant
