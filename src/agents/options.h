// What a running program needs from its surroundings.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/clock.h"
#include "base/file.h"
#include "base/result.h"
#include "base/signature.h"
#include "claims/policy.h"
#include "claims/verdict.h"
#include "lang/tardy/syntax.h"
#include "ledger/ledger.h"

namespace warrant::agents {

// `grounded_in(ledger)`: the record of the caller's episode.
inline constexpr std::string_view kRecordSource = "ledger";

struct Question {
  std::string claim;
  std::string prompt;
  std::string source;  // empty for all of the knowledge
  claims::Policy policy;
};

// Runs the pipeline. It is called on many threads at once.
using Judge = std::function<Result<claims::Verdict>(const Question&)>;

// The knowledge source that each `grounded_in` of each file stands for.
using SourceNames = std::map<std::pair<const lang::tardy::File*, std::string_view>, std::string>;

struct Options {
  std::string program_id;
  // Holds frozen facts, written values and messages. Without one the agents can only be read.
  std::shared_ptr<ledger::Ledger> ledger;
  SigningKey root_key = SigningKey::generate();
  bool allow_exec = false;

  SourceNames sources;
  Judge judge;  // for the program's own values
  std::function<std::string()> knowledge_version;
  // Whether a Question's source takes in another server, whose changes the version does not show.
  std::function<bool(std::string_view source)> is_remote = [](std::string_view) { return false; };

  Clock clock = now;
  std::function<void(std::string_view)> warn = [](std::string_view) {};
};

}  // namespace warrant::agents
