// Holds a call's arguments against its tool's input schema.
#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "broker/tool.h"

namespace warrant::broker {

// The first thing that does not fit, worded for the caller.
std::optional<std::string> misfit(const Tool& tool, const JsonObject& arguments);

}  // namespace warrant::broker
