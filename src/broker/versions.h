// The objects that an entry's `transitionFn` and `interpreter` name. They follow from the binary, so no store holds
// them.
#pragma once

#include <optional>
#include <vector>

#include "base/digest.h"
#include "broker/tool.h"
#include "ledger/object.h"

namespace warrant::broker {

// The tool's name, effect and schemas, and this release.
[[nodiscard]] ledger::Object version_object(const Tool& tool);

// This release, or the version of one of `tools`, which belong to `table`.
[[nodiscard]] std::optional<ledger::Object> find_version(const ToolTable& table, const std::vector<const Tool*>& tools,
                                                         const Digest& hash);

}  // namespace warrant::broker
