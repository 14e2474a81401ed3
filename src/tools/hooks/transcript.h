// What a client leaves out of its events and writes only to its transcript, a file of JSON lines.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "base/json.h"

namespace warrant::tools {

// Codex's `CommandExecution` item for the event's call, with its exit code and all of its output.
std::optional<JsonObject> codex_execution(const JsonObject& event, std::chrono::milliseconds patience);

// Whether this is `codex exec`, which shows the user nothing that a hook says.
bool is_codex_exec(const JsonObject& event);

// Gemini CLI's event runs all that was said in the turn together, plans and abandoned reports included.
std::string last_message(const JsonObject& event);

}  // namespace warrant::tools
