// `warrant knowledge serve`: the ontology socket, answered from the operator's files.
#include <cstdio>

#include <fmt/core.h>

#include "claims/dictionary/dictionary.h"
#include "cli/claim_options.h"
#include "cli/command.h"
#include "knowledge/live_knowledge.h"
#include "serve/ontology/socket_server.h"
#include "serve/stop_signal.h"

namespace warrant::cli {
namespace {

Result<int> serve_knowledge(const Arguments& arguments) {
  const claims::Phrasings phrasings = WARRANT_TRY(read_phrasings(arguments));
  const std::shared_ptr<knowledge::LiveKnowledge> live = WARRANT_TRY(knowledge::LiveKnowledge::open(
      arguments.list("knowledge"), claims::with_dictionary(knowledge::default_load_options(), phrasings, true)));
  WARRANT_TRY(claims::check_dictionary(live->current(), phrasings));
  if (live->current()->has_remote_sources()) return fail("this serves files and folders; ask a remote source directly");
  for (const std::string& warning : live->current()->warnings()) print_notice(warning);
  live->on_reload([](const Result<knowledge::KnowledgePtr>& loaded) {
    print_notice(loaded ? "loaded the changed knowledge"
                        : "requests are refused until the change can be loaded: " + loaded.error().message);
  });
  live->watch();
  const int stop = WARRANT_TRY(serve::watch_stop_signals());
  const std::string path = arguments.value_or("socket", "");
  serve::OntologyServer server(WARRANT_TRY(knowledge::LineSocket::listen(path)), path, *live);
  fmt::print(stderr, "listening on unix:{}\n", path);
  server.run(stop);
  return kExitSuccess;
}

const Registration kKnowledgeServe([] {
  return Command{
      .name = "knowledge serve",
      .summary = "Answer the ontology protocol on a Unix socket",
      .example = "warrant knowledge serve --socket /tmp/shop.sock -k products.csv",
      .options = {required(value_option("--socket", "PATH", "Where to listen")),
                  required(list_option("-k,--knowledge", "[NAME=]SOURCE", "A file or a folder")), phrasings_option()},
      .run = serve_knowledge};
});

}  // namespace
}  // namespace warrant::cli
