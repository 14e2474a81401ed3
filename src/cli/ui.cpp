// warrant ui and warrant report: the operator's page, served or as one file.
#include <unistd.h>

#include <cstdio>

#include "base/file.h"
#include "cli/claim_options.h"
#include "cli/command.h"
#include "cli/record_options.h"
#include "cli/state_options.h"
#include "serve/http/server.h"
#include "serve/stop_signal.h"
#include "serve/ui/console.h"
#include "serve/ui/page.h"

namespace warrant::cli {
namespace {

// Null without -k.
Result<std::unique_ptr<serve::Trials>> open_trials(const Arguments& arguments) {
  const tools::RuntimeOptions options = WARRANT_TRY(read_claim_options(arguments));
  if (options.knowledge.empty()) {
    if (arguments.has("phrasings") || arguments.has("we") || arguments.has("policy"))
      return fail("--phrasings, --we and --policy are for trying replies, which needs -k");
    return nullptr;
  }
  warn_of_idle_policy(arguments, options, {});
  auto trials = std::make_unique<serve::Trials>(
      serve::TrialOptions{.knowledge = options.knowledge,
                          .phrasing_files = arguments.list("phrasings"),
                          .read_phrasings = [&arguments] { return read_phrasings(arguments); },
                          .policy = options.policy});
  const claims::Verifier verifier = WARRANT_TRY(trials->verifier());
  for (const std::string& warning : verifier.knowledge()->warnings()) options.warn(warning);
  return trials;
}

Result<int> run_ui(const Arguments& arguments) {
  const auto address = WARRANT_TRY(serve::ListenAddress::parse(arguments.value_or("http", "0")));
  if (!address.is_loopback()) {
    return fail(
        "the page shows every episode, so it listens on loopback only; from elsewhere, forward its port with `ssh -L`");
  }
  const auto trials = WARRANT_TRY(open_trials(arguments));
  // Trying things is where a new user starts, before anything has been recorded.
  if (trials) WARRANT_TRY(open_ledger(arguments, ledger::Access::kCreate));
  const auto ledger = WARRANT_TRY(open_recovered(arguments));
  serve::Listener listener = WARRANT_TRY(serve::Listener::open(address));
  serve::Console console(*ledger, WARRANT_TRY(serve::Site::make(listener.address(), {})), trials.get());
  const int stop = WARRANT_TRY(serve::watch_stop_signals());

  const std::string link = listener.address().origin() + console.sign_in_path();
  if (arguments.has("json")) {
    print_json(JsonObject{{"url", link}});
  } else {
    print_notice("this link signs one browser in, once; stop with Ctrl-C");
    fmt::print("{}\n", link);
  }
  std::fflush(stdout);
  serve::serve_http(std::move(listener),
                    {.answer = [&](const serve::HttpRequest& request) { return console.answer(request); }}, stop);
  return kExitSuccess;
}

Result<int> run_html_report(const Arguments& arguments) {
  const std::string target = arguments.value_or("html", "-");
  if (target == "-" && ::isatty(STDOUT_FILENO) != 0)
    return fail("name a file for the report: warrant report --html FILE");
  const auto ledger = WARRANT_TRY(open_recovered(arguments));
  const serve::HtmlReport report = WARRANT_TRY(serve::html_report(*ledger, arguments.value("episode")));
  // It holds the content of the record, so it starts out as private as the state is.
  WARRANT_TRY(target == "-" ? write_all(STDOUT_FILENO, report.html) : write_file(target, report.html, 0600));
  if (report.intact) return kExitSuccess;
  print_notice("the log does not pass its audit, and the report says so; run `warrant audit`");
  return kExitNegative;
}

const Registration kUi([] {
  return Command{.name = "ui",
                 .summary = "Browse and search the record, see what could not be verified, and try replies",
                 .example = "warrant ui\nwarrant ui -k products.csv --phrasings dictionary.txt",
                 .options = with_state_options(with_claim_options(
                     {value_option("--http", "HOST:PORT", "Where to listen; a free port of 127.0.0.1 by default"),
                      json_option()})),
                 .run = run_ui};
});

const Registration kHtmlReport([] {
  return Command{.name = "report",
                 .summary = "Write the page of `warrant ui` as one HTML file that needs no server",
                 .example = "warrant report --episode fix-42 --html fix-42.html",
                 .options = with_state_options(
                     {implying(value_option("--html", "[FILE]", "Where to write it; standard output by default"), "-"),
                      value_option("--episode", "ID", "Hold this episode and nothing else")}),
                 .run = run_html_report};
});

}  // namespace
}  // namespace warrant::cli
