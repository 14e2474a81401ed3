// The sandboxed child in which an agent's AILANG files are parsed, checked, proved, tested and run.
//
//   task       members                                    result
//   check      paths, prove, goal_ms, total_ms            reports[{check, ai_check, text}]
//   test       paths, allow_skips, relax_modules, test_ms reports[{test, text, cases, complete}]
//   format     path                                       text, changed
//   interface  path, compact                              text
//   entry      path                                       {function, effects} or {error_kind, message, text}
//   run        path, args_json                            exit_code, and limit if the machine met one
//
// A result may instead be {unreadable}, which says why a file could not be loaded, or {errors}, rendered as text.
#pragma once

#include "os/sandbox.h"

namespace warrant::tools::ailang {

const os::SandboxJob& plain_worker();
// The same with libzip loaded, and then with the prover too. Each takes longer to start.
const os::SandboxJob& archiving_worker();
const os::SandboxJob& proving_worker();

}  // namespace warrant::tools::ailang
