// `warrant repl`
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "base/text.h"
#include "cli/claim_options.h"
#include "cli/command.h"
#include "cli/lisp/limit_options.h"
#include "cli/replay.h"
#include "cli/runtime_options.h"
#include "serve/repl/conversation.h"
#include "serve/repl/lines.h"
#include "tools/repl/local_repl.h"
#include "tools/repl/replay.h"

namespace warrant::cli {
namespace {

Result<tools::LocalReplOptions> read_repl_options(const Arguments& arguments) {
  tools::LocalReplOptions options;
  options.runtime = WARRANT_TRY(read_runtime_options(arguments));
  warn_of_idle_policy(arguments, options.runtime, {.work = true});
  std::error_code error;
  options.folder = std::filesystem::current_path(error);
  if (error) return fail("cannot find the current folder: {}", error.message());
  options.episode = arguments.value_or("episode", "");
  const char* token = std::getenv("WORLD_SESSION");
  options.token = trim(token != nullptr ? token : "");
  options.name = arguments.value_or("session", "");
  if (arguments.has("session") && options.name.empty()) return fail("--session needs a name");
  if (arguments.has("edn")) options.session.encoding = lang::lisp::Encoding::kEdn;
  return options;
}

Result<int> run_repl(const Arguments& arguments) {
  if (arguments.has("json") && arguments.has("edn")) return fail("give --json or --edn, not both");
  const bool for_people = !arguments.has("json") && !arguments.has("edn");
  tools::LocalReplOptions options = WARRANT_TRY(read_repl_options(arguments));
  // Someone at a terminal has Ctrl-C instead.
  if (for_people && ::isatty(STDIN_FILENO) != 0) options.session.limits.time = {};
  options.session.limits = WARRANT_TRY(read_machine_limits(arguments, options.session.limits));
  if (for_people) serve::prepare_for_conversation(options.session);
  const auto repl = WARRANT_TRY(tools::LocalRepl::open(options));
  if (for_people) {
    serve::converse(repl->session(), options.runtime.state.folder / "repl-history");
  } else {
    WARRANT_TRY(serve::serve_repl_lines(repl->session(), options.session.encoding, STDIN_FILENO, STDOUT_FILENO));
  }
  return kExitSuccess;
}

const Registration kRepl([] {
  return Command{.name = "repl",
                 .summary = "Evaluate Clojure, with files, git and the rest of warrant at hand",
                 .example = R"x(echo '{"op":"eval","form":"(* 6 7)"}' | warrant repl --json)x",
                 .options = with_runtime_options(with_machine_limits(
                     {flag_option("--json", "Take and give one JSON object a line"),
                      flag_option("--edn", "Take and give one EDN map a line"),
                      value_option("--session", "NAME", "Keep the definitions under this name, and start from them"),
                      value_option("--episode", "ID", "Work in this episode's worktree instead of the current folder"),
                      value_option("--program", "FILE", "Load a .tardy program")})),
                 .run = run_repl,
                 .configurable = true};
});

const ReplayRegistration kEvaluationReplay({"repl-eval"}, tools::replay_evaluation);

}  // namespace
}  // namespace warrant::cli
