#include "tools/runtime.h"

#include <optional>
#include <utility>

#include "claims/dictionary/dictionary.h"
#include "knowledge/live_knowledge.h"
#include "knowledge/load.h"
#include "tools/agents/agent_tools.h"
#include "tools/agents/program.h"
#include "tools/repl/eval_tool.h"
#include "tools/reports/report_tools.h"
#include "tools/worktree/worktree_tools.h"

namespace warrant::tools {
namespace {

// Every invocation record holds this, so it is kept to what the operator changed.
JsonObject changed_settings(const claims::Policy& policy) {
  const JsonObject usual = claims::to_json(claims::Policy());
  JsonObject changed;
  for (const auto& setting : claims::to_json(policy)) {
    if (usual.at(setting.key()) != setting.value()) changed[setting.key()] = setting.value();
  }
  return changed;
}

}  // namespace

void report_reload(const Result<knowledge::KnowledgePtr>& loaded, const RuntimeOptions& options) {
  if (!loaded) return options.warn("what rests on the changed knowledge is stale: " + loaded.error().message);
  options.inform("loaded the changed knowledge");
  for (const std::string& warning : (*loaded)->warnings()) options.warn(warning);
}

Result<std::unique_ptr<Runtime>> Runtime::open(RuntimeOptions options) {
  std::unique_ptr<Runtime> runtime(new Runtime(std::move(options)));
  WARRANT_TRY(runtime->start());
  return runtime;
}

Runtime::~Runtime() {
  if (knowledge_) knowledge_->stop_watching();
}

Status Runtime::start() {
  // The knowledge and the program come first, so that a mistake in them leaves no new state behind.
  knowledge_ = WARRANT_TRY(knowledge::LiveKnowledge::open(
      options_.knowledge,
      claims::with_dictionary(knowledge::default_load_options(), options_.phrasings, !options_.knowledge.empty())));
  WARRANT_TRY(claims::check_dictionary(knowledge_->current(), options_.phrasings));
  std::optional<PreparedProgram> program;
  if (!options_.program.empty()) {
    lang::tardy::Program compiled = WARRANT_TRY(read_program(options_.program, options_.policy));
    program = WARRANT_TRY(prepare_program(std::move(compiled), *knowledge_, options_.warn));
  }
  pass_on_warnings(*knowledge_->current());
  grounds_ = std::make_shared<LiveGrounds>(knowledge_, options_.phrasings);
  ledger_ = WARRANT_TRY(ledger::Ledger::open(options_.state));
  examiner_ = make_examiner(ledger_);
  if (program) {
    agents_ =
        WARRANT_TRY(start_program(*std::move(program), {grounds_, ledger_, options_.program_options, options_.warn}));
    for (const std::string& failure : agents_->failures()) options_.warn(failure);
    agents_->start_collector();
  }
  broker::ToolTable tools = WARRANT_TRY(gather_tools());
  broker::Settings settings{.program = agents_ ? agents_->version() : "", .policy = changed_settings(options_.policy)};
  broker_ = WARRANT_TRY(broker::Broker::open(ledger_, std::move(tools), std::move(settings)));
  if (options_.watch) watch_knowledge();
  return {};
}

Result<broker::ToolTable> Runtime::gather_tools() {
  broker::ToolTable tools;
  add_claim_tools(tools, grounds_, options_.policy, options_.on_judgement);
  add_report_tools(tools, examiner_, grounds_, options_.policy, options_.on_report);
  WARRANT_TRY(add_worktree_tools(tools, ledger_, options_.worktree));
  add_repl_tool(tools, ledger_, options_.worktree, [this]() -> broker::Broker& { return *broker_; });
  if (agents_) add_agent_tools(tools, agents_, grounds_, examiner_);
  if (options_.extend) options_.extend(tools);
  return tools;
}

void Runtime::pass_on_warnings(const knowledge::Knowledge& loaded) const {
  for (const std::string& warning : loaded.warnings()) options_.warn(warning);
}

void Runtime::watch_knowledge() {
  knowledge_->on_reload([this](const Result<knowledge::KnowledgePtr>& loaded) {
    report_reload(loaded, options_);
    if (agents_) agents_->reground();
  });
  knowledge_->watch();
}

}  // namespace warrant::tools
