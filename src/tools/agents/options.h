// The operator's choices about a `.tardy` program.
#pragma once

#include <functional>
#include <string>

#include "base/result.h"
#include "broker/tool.h"
#include "claims/verifier.h"

namespace warrant::tools {

// Gives the witness and the work check that speak for the record of the caller's episode.
using RecordHook = std::function<Result<claims::VerifyOptions>(broker::Call&, const claims::Policy&)>;

struct ProgramOptions {
  std::string id;  // What its slots are stored under; by default its canonical path.
  bool allow_exec = false;
  RecordHook record;  // For slots that are `grounded_in(ledger)`.
};

}  // namespace warrant::tools
