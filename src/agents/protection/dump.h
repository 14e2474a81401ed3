// The file `<uuid>.tardy.dat`, to which an idle sovereign value goes. docs/formats.md gives its bytes.
#pragma once

#include <string>
#include <string_view>

#include "base/digest.h"
#include "base/result.h"
#include "base/signature.h"

namespace warrant::agents {

struct Dump {
  std::string agent_id;
  Digest birth_hash;
  std::string value;
  std::string provenance;  // JSON
};

std::string encode_dump(const Dump& dump, const SigningKey& key);
// Fails unless every byte is as the holder of the key wrote it.
Result<Dump> decode_dump(std::string_view bytes, std::string_view public_key);

}  // namespace warrant::agents
