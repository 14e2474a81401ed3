// Offers `warrant replay` for the runs of agents' programs.
#include "cli/replay.h"
#include "tools/worktree/worktree_tools.h"

namespace warrant::cli {
namespace {

const ReplayRegistration kRunReplay({"ailang-run"}, tools::replay_run);

}  // namespace
}  // namespace warrant::cli
