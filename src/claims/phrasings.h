// What an operator teaches the verifier about their own domain's English, in a phrasings file:
//
//   Price: goes for, Y buys X
//   we: Northpeak
//   courtesy: happy camping
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace warrant::claims {

struct Phrasings {
  struct Wording {
    std::string relation;
    std::string phrase;
  };

  std::vector<Wording> wordings;
  std::vector<std::string> courtesies;
  std::string speaker;  // Whom "we" and "our" mean.
  std::string text;     // All lines read so far, from which parse() gives the same again.

  // Adds the lines of one file. An error names `file`, the line and the cause.
  Result<void> parse(std::string_view lines, std::string_view file);
};

Result<Phrasings> load_phrasings(const std::vector<std::filesystem::path>& files);

}  // namespace warrant::claims
