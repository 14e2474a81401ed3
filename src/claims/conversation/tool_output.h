// What a tool gave back: data, text, a failure or nothing of use.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.h"
#include "claims/conversation/messages.h"
#include "claims/conversation/tool_words.h"

namespace warrant::claims {

struct ToolOutput {
  enum class Kind : std::uint8_t { kFailure, kNothing, kUnreadable, kJson, kText };

  Kind kind = Kind::kNothing;
  Json value;        // Of kJson, without its envelope. A word or a number alone counts too.
  std::string text;  // Of kText.
};

ToolOutput output_of(const ToolCall& call, const ToolName& name);

// "csv" or "md", for text that has no file name to go by.
std::string_view extension_for(std::string_view text);

}  // namespace warrant::claims
