// The operator's choices about a `.tardy` program.
#pragma once

#include <string>

namespace warrant::tools {

struct ProgramOptions {
  std::string id;  // What its slots are stored under; by default its canonical path.
  bool allow_exec = false;
};

}  // namespace warrant::tools
