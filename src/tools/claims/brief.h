// The answers of the claim tools in a few lines, for a model to read and act on.
#pragma once

#include <string>

#include "base/json.h"

namespace warrant::tools {

std::string brief_verdict(const JsonObject& verdict);
std::string brief_reply(const JsonObject& reply);
std::string brief_computation(const JsonObject& computed);
std::string brief_lookup(const JsonObject& found);
std::string brief_description(const JsonObject& described);

}  // namespace warrant::tools
