// A conversation in any of the forms that model APIs use, reduced to what was said and which tools were called.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/limit.h"
#include "base/result.h"

namespace warrant::claims {

inline constexpr Limit kToolCalls{"tool-calls", 2000, "calls", "leave out the oldest messages"};

struct Turn {
  bool from_user = false;
  std::string text;
};

struct ToolCall {
  enum class State : std::uint8_t { kUnanswered, kFailed, kAnswered };

  std::string tool;
  JsonObject arguments;
  State state = State::kUnanswered;  // By the message's own marks. The result may yet say that it failed.
  std::vector<std::string> texts;    // The result, in its blocks.
};

struct Conversation {
  std::vector<Turn> turns;
  std::vector<ToolCall> calls;  // In the order in which they were made.
};

// Takes OpenAI's chat messages and response items, Anthropic's messages and MCP's results, in a list or in the body
// of a request. Fails, naming the message, for anything that is none of these.
Result<Conversation> read_messages(const Json& messages);

// Takes `result` as the answer to `call` if it only wraps one: a string, content blocks or MCP's CallToolResult.
bool unwrap_tool_result(const Json& result, ToolCall& call);

}  // namespace warrant::claims
