// warrant episode run
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "base/text.h"
#include "broker/credentials.h"
#include "broker/episodes.h"
#include "cli/claim_options.h"
#include "cli/command.h"
#include "cli/confined_client.h"
#include "cli/episode_options.h"
#include "cli/grant_options.h"
#include "cli/runtime_options.h"
#include "knowledge/live_knowledge.h"
#include "os/foreground.h"
#include "serve/api/routes.h"
#include "serve/gateway.h"
#include "tools/checkout/history.h"

namespace warrant::cli {
namespace {

// The token is revoked when the client ends. This bounds it if we are killed first.
constexpr std::chrono::seconds kRunTokenLife = std::chrono::weeks(1);

std::string variable_or_empty(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

// From here, so that no file of the worktree can stand in for it.
Result<Path> find_client(const std::string& program) {
  const std::string folders = contains(program, "/") ? "." : variable_or_empty("PATH");
  for (const std::string_view folder : split(folders, ':')) {
    std::error_code error;
    Path path = std::filesystem::absolute(Path(folder) / program, error);
    if (is_regular_file(path, error) && ::access(path.c_str(), X_OK) == 0) return path;
  }
  return fail("cannot find {}; install it, or give its path", program);
}

Result<broker::Episode> existing_or_new_episode(ledger::Ledger& ledger, const Arguments& arguments) {
  const tools::NewEpisode request = read_new_episode(arguments);
  if (!WARRANT_TRY(broker::find_episode(ledger, request.id))) return tools::create_episode(ledger, request);
  broker::Episode episode = WARRANT_TRY(broker::live_episode(ledger, request.id));
  for (const Option& option : new_episode_options()) {
    if (arguments.has(option.key()))
      print_notice(fmt::format("the episode exists, so --{} has no effect", option.key()));
  }
  return episode;
}

// Whoever names commands for this one agent means it to run them.
Result<std::vector<broker::Grant>> grants_for_a_run(Arguments arguments) {
  if (!arguments.has("grant") && !arguments.has("grant-all")) arguments.set("grant-all", {"unlimited"});
  std::vector<broker::Grant> grants = WARRANT_TRY(read_grants(arguments, true));
  const auto budget = arguments.value("grant-all");
  if (budget && arguments.has("command") && std::ranges::count(grants, "Workspace.Exec", &broker::Grant::effect) == 0)
    grants.push_back(WARRANT_TRY(broker::Grant::parse("Workspace.Exec=worktree:" + *budget)));
  return grants;
}

os::Program client_program(const ConfinedClient& client, const Path& path, const std::vector<std::string>& arguments,
                           const Path& worktree) {
  os::Program program{.argv = {path}, .directory = worktree, .environment = {{"PWD", worktree.native()}}};
  program.argv.insert(program.argv.end(), client.options.begin(), client.options.end());
  program.argv.insert(program.argv.end(), arguments.begin(), arguments.end());
  program.environment.insert(client.environment.begin(), client.environment.end());
  // The token must not travel through a proxy.
  std::vector<std::string> direct{variable_or_empty("NO_PROXY"), variable_or_empty("no_proxy"), "127.0.0.1"};
  std::erase(direct, "");
  for (const char* name : {"NO_PROXY", "no_proxy"})
    program.environment[name] = std::ranges::count(direct, "*") > 0 ? "*" : join(direct, ",");
  return program;
}

Result<os::Exit> serve_while_running(const tools::Runtime& runtime, serve::Listener listener,
                                     const os::Program& program) {
  // The terminal is the client's.
  const serve::EventLog log(serve::LogLevel::kError, serve::LogFormat::kText);
  serve::Gateway gateway(runtime.broker(), log);
  gateway.knowledge_is_stale = [&] { return runtime.knowledge()->is_stale(); };
  const serve::Site site = WARRANT_TRY(serve::Site::make(listener.address(), {}));
  const FileDescriptor stop(::eventfd(0, EFD_CLOEXEC));
  if (!stop) return fail_errno("cannot serve");
  std::signal(SIGPIPE, SIG_IGN);
  const std::jthread server(
      [&] { serve::serve_http(std::move(listener), serve::daemon_service(gateway, site), stop.get()); });
  Result<os::Exit> ended = os::run_in_foreground(program);
  ::eventfd_write(stop.get(), 1);
  return ended;
}

Result<int> run_episode_run(const Arguments& arguments) {
  const std::vector<std::string> words = arguments.list("client");
  const std::string name = Path(words[0]).filename();
  if (std::ranges::count(kConfinableClients, name) == 0) {
    return fail("the tools of {} cannot be switched off; name {}, or connect it with `warrant session mint`", words[0],
                join(kConfinableClients, " or "));
  }
  serve::Listener listener =
      WARRANT_TRY(serve::Listener::open(WARRANT_TRY(serve::ListenAddress::parse("127.0.0.1:0"))));
  const ConfinedClient client = ConfinedClient::of(name, listener.address().origin() + "/mcp");
  const std::vector<std::string> own(words.begin() + 1, words.end());
  WARRANT_TRY(client.check_arguments(own));
  const Path path = WARRANT_TRY(find_client(words[0]));
  const std::vector<broker::Grant> grants = WARRANT_TRY(grants_for_a_run(arguments));

  tools::RuntimeOptions options = WARRANT_TRY(read_runtime_options(arguments));
  warn_of_idle_policy(arguments, options, {.work = true});
  options.watch = true;
  options.warn = print_notice;
  const auto runtime = WARRANT_TRY(tools::Runtime::open(std::move(options)));
  ledger::Ledger& ledger = *runtime->ledger();
  const broker::Episode episode = WARRANT_TRY(existing_or_new_episode(ledger, arguments));
  const broker::Minted minted = WARRANT_TRY(broker::mint(
      ledger, {.episode = episode.id, .grants = grants, .ttl_seconds = kRunTokenLife.count(), .label = name}));
  print_notice(fmt::format("{} is confined to {}{}", client.title, episode.worktree.native(),
                           arguments.has("command") ? "" : "; to let it run your tests, pass --command test=COMMAND"));
  os::Program program = client_program(client, path, own, episode.worktree);
  program.environment["WORLD_SESSION"] = minted.token;
  // People leave these clients by pressing Ctrl-C again and again, which must not cost the revocation.
  std::signal(SIGINT, SIG_IGN);
  const Result<os::Exit> ended = serve_while_running(*runtime, std::move(listener), program);
  WARRANT_TRY(broker::revoke(ledger, minted.credential.caller.credential));
  std::signal(SIGINT, SIG_DFL);
  if (const auto diff = tools::diff_episode(ledger, episode.id, {.patch = tools::Patch::kNone})) {
    print_notice(
        fmt::format("{} changed; see `warrant episode diff {}`", count_of(diff->changes.size(), "file"), episode.id));
  }
  return WARRANT_TRY(ended).code;
}

const Registration kEpisodeRun([] {
  std::vector<Option> options = new_episode_options();
  options.insert(options.begin(), required(value_option("id", "ID", "The episode, which is made unless it exists")));
  options.insert(
      options.end(),
      {grant_option(),
       value_option("--grant-all", "CALLS", "Allow so many calls of each usual effect; unlimited without --grant"),
       required(list_option("client", "-- claude|codex", "The client, and its own arguments"))});
  return Command{.name = "episode run",
                 .summary = "Start Claude Code or Codex in a worktree, with its own file and shell tools off",
                 .example = "warrant episode run fix-cart --setup 'npm ci' --command 'test=npm test' -- claude",
                 .options = with_runtime_options(std::move(options)),
                 .run = run_episode_run,
                 .configurable = true};
});

}  // namespace
}  // namespace warrant::cli
