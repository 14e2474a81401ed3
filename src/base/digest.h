// SHA-256.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace warrant {

struct Digest {
  std::array<std::uint8_t, 32> bytes{};

  [[nodiscard]] std::string_view view() const { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
  [[nodiscard]] std::string hex() const;
  // "sha256:" and the hex digits: how the record names an object.
  [[nodiscard]] std::string ref() const;

  static std::optional<Digest> from_bytes(std::string_view raw);
  static std::optional<Digest> from_hex(std::string_view hex);
  static std::optional<Digest> from_ref(std::string_view ref);

  bool operator==(const Digest&) const = default;
  std::strong_ordering operator<=>(const Digest&) const = default;
};

class Sha256 {
 public:
  Sha256();
  Sha256& update(std::string_view bytes);
  [[nodiscard]] Digest finish();

 private:
  alignas(8) std::array<std::byte, 112> context_;  // OpenSSL's, kept opaque so that its headers stay out of ours.
};

Digest sha256(std::string_view bytes);

}  // namespace warrant

template <>
struct std::hash<warrant::Digest> {
  std::size_t operator()(const warrant::Digest& digest) const noexcept {
    std::size_t prefix = 0;
    std::memcpy(&prefix, digest.bytes.data(), sizeof prefix);
    return prefix;
  }
};
