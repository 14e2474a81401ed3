#include "agents/protection/dump.h"

#include <cstddef>
#include <optional>

namespace warrant::agents {
namespace {

constexpr std::string_view kDumpMagic = "TARDYDAT";
constexpr char kDumpVersion = 1;
constexpr std::size_t kLengthSize = 4;

void append_field(std::string& bytes, std::string_view field) {
  for (std::size_t i = 0; i < kLengthSize; ++i) bytes += static_cast<char>(field.size() >> (8 * i));
  bytes += field;
}

Result<std::string> take_field(std::string_view& bytes) {
  if (bytes.size() < kLengthSize) return fail("it is cut short");
  std::size_t size = 0;
  for (std::size_t i = 0; i < kLengthSize; ++i) size |= std::size_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  bytes.remove_prefix(kLengthSize);
  if (bytes.size() < size) return fail("it is cut short");
  std::string field(bytes.substr(0, size));
  bytes.remove_prefix(size);
  return field;
}

}  // namespace

std::string encode_dump(const Dump& dump, const SigningKey& key) {
  std::string bytes = std::string(kDumpMagic) + kDumpVersion;
  append_field(bytes, dump.agent_id);
  append_field(bytes, dump.birth_hash.view());
  append_field(bytes, dump.value);
  append_field(bytes, dump.provenance);
  return bytes + key.sign(bytes);
}

Result<Dump> decode_dump(std::string_view bytes, std::string_view public_key) {
  if (bytes.size() <= kDumpMagic.size() || !bytes.starts_with(kDumpMagic)) return fail("it is not a dump");
  if (bytes[kDumpMagic.size()] != kDumpVersion) return fail("its format is not version {:d}", int{kDumpVersion});
  std::string_view rest = bytes.substr(kDumpMagic.size() + 1);
  Dump dump;
  dump.agent_id = WARRANT_TRY(take_field(rest));
  const std::optional<Digest> hash = Digest::from_bytes(WARRANT_TRY(take_field(rest)));
  dump.value = WARRANT_TRY(take_field(rest));
  dump.provenance = WARRANT_TRY(take_field(rest));
  if (hash != sha256(dump.value)) return fail("its value does not match its hash");
  if (!verify_signature(public_key, bytes.substr(0, bytes.size() - rest.size()), rest)) {
    return fail("its signature does not check");
  }
  dump.birth_hash = *hash;
  return dump;
}

}  // namespace warrant::agents
