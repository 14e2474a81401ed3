// From a `.tardy` file to its running agents, for the daemon, `warrant run` and the REPL alike:
// read_program, prepare_program, start_program.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "agents/options.h"
#include "agents/system.h"
#include "base/file.h"
#include "lang/tardy/program.h"
#include "tools/agents/options.h"
#include "tools/claims/grounds.h"

namespace warrant::tools {

using Warn = std::function<void(std::string_view)>;

// `policy` is what `@semantics` overrides. A failure shows every error with its source line.
Result<lang::tardy::Program> read_program(const Path& path, const claims::Policy& policy);

struct PreparedProgram {
  lang::tardy::Program program;
  agents::SourceNames sources;
};

// Loads the knowledge beside the program that its `grounded_in` name, and warns of what is missing.
Result<PreparedProgram> prepare_program(lang::tardy::Program program, knowledge::LiveKnowledge& knowledge,
                                        const Warn& warn);

struct ProgramSetting {
  std::shared_ptr<LiveGrounds> grounds;
  std::shared_ptr<ledger::Ledger> ledger;  // Without one, nothing is restored and the agents can only be read.
  ProgramOptions options;
  Warn warn = [](std::string_view) {};
  Clock clock = now;
};

Result<std::shared_ptr<agents::System>> start_program(PreparedProgram prepared, const ProgramSetting& setting);

}  // namespace warrant::tools
