// The registry through which a family of tools offers `warrant replay` for its entries.
#pragma once

#include <string>
#include <vector>

#include "broker/tool.h"

namespace warrant::cli {

// Define one at namespace scope: `const ReplayRegistration kRuns({"ailang-run"}, replay_run);`
struct ReplayRegistration {
  ReplayRegistration(const std::vector<std::string>& tools, const broker::Replayer& replayer);
};

}  // namespace warrant::cli
