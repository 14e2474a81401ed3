// Whether a program may start: the effects that it declares against those that the operator allows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "tools/worktree/options.h"

namespace warrant::tools::ailang {

// Why the `stdin`, `argv` or `caps` of a call will not do, if that is so.
std::optional<std::string> run_objection(const JsonObject& arguments, const RunPolicy& policy);

// The call's `caps`, or else the operator's. A call with `argv` also gets Env, which is how a program reads it.
std::vector<std::string> capabilities_for(const JsonObject& arguments, const RunPolicy& policy);

// The `decision` of a run, from the result of the worker's task "entry".
JsonObject decide(const JsonObject& entry, const std::vector<std::string>& allowed);
// Of a run that was not admitted.
int exit_code_of(const JsonObject& decision);

}  // namespace warrant::tools::ailang
