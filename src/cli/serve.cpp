// warrant serve
#include <unistd.h>

#include <cstdlib>

#include "base/text.h"
#include "cli/claim_options.h"
#include "cli/command.h"
#include "cli/runtime_options.h"
#include "knowledge/live_knowledge.h"
#include "os/process_usage.h"
#include "serve/api/routes.h"
#include "serve/gateway.h"
#include "serve/mcp/stdio.h"
#include "serve/stop_signal.h"

namespace warrant::cli {
namespace {

struct HttpDoor {
  serve::Listener listener;
  serve::Site site;
};

Result<HttpDoor> open_http_door(const Arguments& arguments) {
  const auto address = WARRANT_TRY(serve::ListenAddress::parse(arguments.value_or("http", "")));
  if (!address.is_loopback() && !arguments.has("allow-remote")) {
    return fail(
        "{} is not a loopback address, and warrant speaks plain HTTP, so tokens would cross the network unprotected; "
        "listen on 127.0.0.1 behind a TLS proxy, or pass --allow-remote",
        address.host);
  }
  serve::Listener listener = WARRANT_TRY(serve::Listener::open(address));
  serve::Site site = WARRANT_TRY(serve::Site::make(listener.address(), arguments.list("public-url")));
  return HttpDoor{std::move(listener), std::move(site)};
}

void serve_on_http(serve::Gateway& gateway, HttpDoor door, int stop) {
  const serve::ListenAddress address = door.listener.address();
  gateway.log().write(serve::LogLevel::kInfo, "listening", "listening on " + address.origin());
  if (!address.is_loopback()) {
    gateway.log().write(serve::LogLevel::kWarning, "exposed",
                        "other machines can reach this address, and it has no TLS");
  }
  serve::serve_http(std::move(door.listener), serve::daemon_service(gateway, door.site), stop);
  gateway.log().write(serve::LogLevel::kInfo, "stopped", "stopped");
}

Status serve_on_stdio(serve::Gateway& gateway, int stop) {
  if (::isatty(STDIN_FILENO) != 0) {
    print_notice("reading MCP messages from this terminal; an agent's host should start this command, or pass --http");
  }
  const char* token = std::getenv("WORLD_SESSION");
  return serve::serve_stdio(gateway, std::string(trim(token != nullptr ? token : "")),
                            {STDIN_FILENO, STDOUT_FILENO, stop});
}

void warn_of_idle_options(const Arguments& arguments, const tools::RuntimeOptions& options) {
  warn_of_idle_policy(arguments, options, {.work = true, .agents = arguments.has("program")});
  for (const char* option : {"program-id", "allow-exec"}) {
    if (arguments.has(option) && !arguments.has("program"))
      options.warn(fmt::format("--{} has no effect without a .tardy program", option));
  }
  for (const char* option : {"allow-remote", "public-url"}) {
    if (arguments.has(option) && !arguments.has("http"))
      options.warn(fmt::format("--{} has no effect without --http", option));
  }
}

Result<int> run_serve(const Arguments& arguments) {
  os::share_heap_arenas();
  const serve::LogLevel level = WARRANT_TRY(serve::parse_log_level(arguments.value_or("log-level", "info")));
  const serve::LogFormat format = WARRANT_TRY(serve::parse_log_format(arguments.value_or("log-format", "text")));
  const serve::EventLog log(level, format);
  tools::RuntimeOptions options = WARRANT_TRY(read_runtime_options(arguments));
  options.watch = true;
  options.warn = [&log](std::string_view message) { log.write(serve::LogLevel::kWarning, "warning", message); };
  options.inform = [&log](std::string_view message) { log.write(serve::LogLevel::kInfo, "notice", message); };
  warn_of_idle_options(arguments, options);

  // A port that is taken is found out before the knowledge is loaded, which can take a while.
  std::optional<HttpDoor> door;
  if (arguments.has("http")) door = WARRANT_TRY(open_http_door(arguments));
  const auto runtime = WARRANT_TRY(tools::Runtime::open(std::move(options)));
  serve::Gateway gateway(runtime->broker(), log);
  gateway.knowledge_is_stale = [&] { return runtime->knowledge()->is_stale(); };
  const int stop = WARRANT_TRY(serve::watch_stop_signals());
  if (door) {
    serve_on_http(gateway, *std::move(door), stop);
  } else {
    WARRANT_TRY(serve_on_stdio(gateway, stop));
  }
  return kExitSuccess;
}

const Registration kServe([] {
  return Command{
      .name = "serve",
      .summary = "Offer the tools to agents: MCP on stdio, or MCP, A2A and plain JSON over HTTP",
      .example = "warrant serve -k products.csv\nwarrant serve examples/receive.tardy --http 127.0.0.1:7644",
      .options = with_runtime_options({
          value_option("program", "FILE.tardy", "The agents and slots to serve"),
          value_option("--program-id", "ID", "What the program's slots are stored under; by default its path"),
          allow_exec_option(),
          implying(value_option("--http", "[HOST:PORT]",
                                "Serve HTTP, by default on 127.0.0.1:7644; port 0 picks a free one"),
                   "127.0.0.1:7644"),
          flag_option("--allow-remote", "Let --http listen beyond loopback"),
          list_option("--public-url", "URL", "A URL under which clients reach the daemon, such as its TLS proxy's"),
          value_option("--log-level", "LEVEL", "debug (a line for each call), info (the default), warning or error"),
          value_option("--log-format", "FORMAT", "text (the default) or json"),
      }),
      .run = run_serve,
      .configurable = true};
});

}  // namespace
}  // namespace warrant::cli
