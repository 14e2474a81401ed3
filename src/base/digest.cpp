#include "base/digest.h"

// The EVP interface loads providers at start-up and allocates for each digest; these calls do neither.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <algorithm>

#include <openssl/sha.h>

namespace warrant {
namespace {

constexpr std::string_view kRefPrefix = "sha256:";
constexpr std::string_view kDigestDigits = "0123456789abcdef";

// Digests are no secrets, so they are spared libsodium's constant-time hex, which costs more than making them.
constexpr std::uint8_t kNotHex = 16;
constexpr auto kHexValues = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(kNotHex);
  for (std::uint8_t value = 0; value < kNotHex; ++value) {
    values[kDigestDigits[value]] = values["0123456789ABCDEF"[value]] = value;
  }
  return values;
}();

std::string digits_after(std::string_view prefix, const Digest& digest) {
  std::array<char, kRefPrefix.size() + (2 * sizeof digest.bytes)> text{};
  char* next = std::ranges::copy(prefix, text.data()).out;
  for (const std::uint8_t byte : digest.bytes) {
    *next++ = kDigestDigits[byte / 16U];
    *next++ = kDigestDigits[byte % 16U];
  }
  return {text.data(), next};
}

}  // namespace

std::string Digest::hex() const { return digits_after("", *this); }

std::string Digest::ref() const { return digits_after(kRefPrefix, *this); }

std::optional<Digest> Digest::from_bytes(std::string_view raw) {
  Digest digest;
  if (raw.size() != digest.bytes.size()) return std::nullopt;
  std::memcpy(digest.bytes.data(), raw.data(), raw.size());
  return digest;
}

std::optional<Digest> Digest::from_hex(std::string_view hex) {
  Digest digest;
  if (hex.size() != 2 * digest.bytes.size()) return std::nullopt;
  unsigned seen = 0;
  for (std::size_t i = 0; i < digest.bytes.size(); ++i) {
    const unsigned high = kHexValues[static_cast<unsigned char>(hex[2 * i])];
    const unsigned low = kHexValues[static_cast<unsigned char>(hex[(2 * i) + 1])];
    seen |= high | low;
    digest.bytes[i] = static_cast<std::uint8_t>((high << 4U) | low);
  }
  return seen < kNotHex ? std::optional(digest) : std::nullopt;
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
