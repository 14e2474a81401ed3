#include "tools/runtime.h"

#include <utility>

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

Result<std::unique_ptr<Runtime>> Runtime::open(RuntimeOptions options) {
  std::unique_ptr<Runtime> runtime(new Runtime(std::move(options)));
  WARRANT_TRY(runtime->start());
  return runtime;
}

Runtime::~Runtime() = default;

Status Runtime::start() {
  ledger_ = WARRANT_TRY(ledger::Ledger::open(options_.state));
  broker::ToolTable tools = WARRANT_TRY(gather_tools());
  broker::Settings settings{.policy = changed_settings(options_.policy)};
  broker_ = WARRANT_TRY(broker::Broker::open(ledger_, std::move(tools), std::move(settings)));
  return {};
}

Result<broker::ToolTable> Runtime::gather_tools() {
  broker::ToolTable tools;
  if (options_.extend) options_.extend(tools);
  return tools;
}

}  // namespace warrant::tools
