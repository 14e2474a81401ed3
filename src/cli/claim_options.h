// The options that say how claims are judged: the knowledge, the phrasings and the policy.
#pragma once

#include <vector>

#include "base/result.h"
#include "cli/command.h"
#include "tools/runtime.h"

namespace warrant::cli {

// `options`, then --knowledge, --phrasings, --we and --policy.
std::vector<Option> with_claim_options(std::vector<Option> options);

// --phrasings alone, for the commands that judge nothing but must heed the dictionary.
Option phrasings_option();
Result<claims::Phrasings> read_phrasings(const Arguments& arguments);

// Fills in `knowledge`, `phrasings` and `policy`, and sends warnings to standard error.
Result<tools::RuntimeOptions> read_claim_options(const Arguments& arguments);

// What a command has for the policy to act on.
struct PolicyReach {
  bool work = false;    // The record of an episode.
  bool agents = false;  // A .tardy program.
};

// Warns of each --policy that is out of that reach.
void warn_of_idle_policy(const Arguments& arguments, const tools::RuntimeOptions& options, PolicyReach reach);

}  // namespace warrant::cli
