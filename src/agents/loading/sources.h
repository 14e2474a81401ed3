// What each `grounded_in(NAME)` means: the operator's source of that name, or else the knowledge
// files called NAME.* beside the program.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "agents/options.h"
#include "lang/tardy/program.h"

namespace warrant::agents {

struct SourcePlan {
  SourceNames names;
  std::vector<std::string> specs;  // NAME=FILE, to be loaded with the operator's own
  std::vector<std::string> warnings;
};

// `given` are the names of the operator's sources.
SourcePlan plan_sources(const lang::tardy::Program& program, const std::set<std::string>& given);

}  // namespace warrant::agents
