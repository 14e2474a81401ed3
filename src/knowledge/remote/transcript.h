// What was asked of remote sources and what came back, byte for byte.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace warrant::knowledge {

struct Exchange {
  std::string source;  // The address, without any password.
  std::string request;
  std::string answer;   // As received, also when it was nonsense.
  std::string failure;  // Why no whole answer came, or empty.
};

// A live verdict adds to it. Knowledge from unpack() asks nobody, and takes its answers from here.
using Transcript = std::vector<Exchange>;

// As one object for the record, and back.
std::string pack_transcript(const Transcript& transcript);
Result<Transcript> unpack_transcript(std::string_view packed);

}  // namespace warrant::knowledge
