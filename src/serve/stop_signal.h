// Turns SIGTERM and SIGINT into something that poll can wait for.
#pragma once

#include "base/result.h"

namespace warrant::serve {

// A descriptor that becomes readable, and stays so, once either signal has come. A second signal of
// the same kind ends the process at once. Call this once.
Result<int> watch_stop_signals();

}  // namespace warrant::serve
