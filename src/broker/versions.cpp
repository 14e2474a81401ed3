#include "broker/versions.h"

#include "base/embedded.h"
#include "ledger/proof/encoding.h"

namespace warrant::broker {

ledger::Object version_object(const Tool& tool) {
  const JsonObject described{{"name", tool.name},
                             {"effect", tool.effect},
                             {"input", tool.input_schema},
                             {"output", tool.output_schema},
                             {"release", version()}};
  return ledger::Object::of("warrant/tool/v1", to_canonical_json(described));
}

std::optional<ledger::Object> find_version(const ToolTable& table, const std::vector<const Tool*>& tools,
                                           const Digest& hash) {
  if (hash == ledger::this_release().hash) return ledger::this_release();
  for (const Tool* tool : tools) {
    if (table.version(*tool) == hash) return version_object(*tool);
  }
  return std::nullopt;
}

}  // namespace warrant::broker
