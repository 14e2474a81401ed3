#include "claims/conversation/messages.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "base/text.h"

namespace warrant::claims {
namespace {

using Spellings = std::initializer_list<std::string_view>;

const Json* first_member(const JsonObject& object, Spellings keys) {
  for (const std::string_view key : keys) {
    if (const Json* member = object.if_contains(key); member != nullptr && !member->is_null()) return member;
  }
  return nullptr;
}

std::string first_text(const JsonObject& object, Spellings keys) {
  const Json* member = first_member(object, keys);
  if (member == nullptr) return {};
  return member->is_string() ? std::string(member->get_string()) : warrant::to_json(*member);
}

bool has_type(const JsonObject& object, Spellings types) {
  return std::ranges::count(types, string_at(object, "type").value_or("")) != 0;
}

bool is_text_block(const JsonObject& block) {
  return has_type(block, {"text", "input_text", "output_text"}) && string_at(block, "text");
}

// A list of rows may have a `type` too, so each kind of block must also have its own member.
bool is_content_block(const Json& value) {
  if (!value.is_object()) return false;
  const JsonObject& block = value.get_object();
  return is_text_block(block) || (has_type(block, {"resource"}) && object_at(block, "resource") != nullptr) ||
         (has_type(block, {"search_result"}) && array_at(block, "content") != nullptr) ||
         (has_type(block, {"document", "image"}) && object_at(block, "source") != nullptr) ||
         (has_type(block, {"image", "audio"}) && block.contains("mimeType")) ||
         has_type(block, {"resource_link", "image_url", "input_image", "input_file", "tool_reference"});
}

bool is_block_list(const Json& value) {
  return value.is_array() && !value.get_array().empty() && std::ranges::all_of(value.get_array(), is_content_block);
}

bool is_mcp_result(const JsonObject& object) {
  const JsonArray* content = array_at(object, "content");
  return first_member(object, {"structuredContent", "structured_content"}) != nullptr ||
         (content != nullptr && (is_block_list(object.at("content")) || object.contains("isError")));
}

void add_block_texts(const JsonArray& blocks, std::vector<std::string>& texts) {
  for (const Json& each : blocks) {
    if (!is_content_block(each)) continue;
    const JsonObject& block = each.get_object();
    const JsonObject* resource = object_at(block, "resource");
    const JsonObject* source = object_at(block, "source");
    if (is_text_block(block)) texts.push_back(first_text(block, {"text"}));
    if (resource != nullptr && string_at(*resource, "text")) texts.push_back(first_text(*resource, {"text"}));
    if (source != nullptr && has_type(*source, {"text"})) texts.push_back(first_text(*source, {"data"}));
    if (const JsonArray* inner = array_at(block, "content")) add_block_texts(*inner, texts);
  }
}

bool is_marked_failed(const JsonObject& object) {
  const std::string_view status = string_at(object, "status").value_or("completed");
  return bool_at(object, "is_error") == true || bool_at(object, "isError") == true ||
         first_member(object, {"error"}) != nullptr || (status != "completed" && status != "success");
}

void read_tool_result(const Json& result, ToolCall& call) {
  if (!unwrap_tool_result(result, call)) call.texts.push_back(warrant::to_json(result));
}

class MessageReader {
 public:
  Result<void> read(const JsonObject& item) {
    if (read_tool_item(item)) return {};
    const std::string role = first_text(item, {"role"});
    if (role == "tool" || role == "function" || (role.empty() && is_mcp_result(item))) {
      answer(item, first_text(item, {"tool_call_id"}));
    } else if (role == "user" || role == "assistant") {
      return read_turn(item, role == "user");
    } else if (role.empty() && !item.contains("type")) {
      return fail(R"(it has neither "role" nor "type")");
    } else if (!role.empty() && role != "system" && role != "developer") {
      return fail(R"(its role is none of "user", "assistant", "tool", "function", "system" and "developer")");
    }
    return {};
  }

  Conversation conversation;

 private:
  Result<void> read_turn(const JsonObject& message, bool from_user) {
    const Json* content = first_member(message, {"content"});
    if (content == nullptr && from_user) return fail(R"(it has no "content")");
    std::vector<std::string> said;
    const auto read_block = [&](const Json& block) {
      if (block.is_string()) said.emplace_back(block.get_string());
      if (!block.is_object() || read_tool_item(block.get_object())) return;
      if (is_text_block(block.get_object())) said.push_back(first_text(block.get_object(), {"text"}));
    };
    if (content != nullptr && content->is_array()) {
      std::ranges::for_each(content->get_array(), read_block);
    } else if (content != nullptr) {
      read_block(*content);
    }
    const std::string text = join(said, "\n\n");
    if (!trim(text).empty()) conversation.turns.push_back({from_user, std::string(trim(text))});
    if (const JsonObject* function = object_at(message, "function_call")) ask(*function, "");
    const JsonArray* calls = array_at(message, "tool_calls");
    if (calls == nullptr) return {};
    for (const Json& each : *calls) {
      if (!each.is_object()) return fail(R"(each of its "tool_calls" must be an object)");
      const Json* inner = first_member(each.get_object(), {"function", "custom"});
      ask((inner != nullptr && inner->is_object() ? *inner : each).get_object(), first_text(each.get_object(), {"id"}));
    }
    return {};
  }

  // False for what is neither a call nor a result.
  bool read_tool_item(const JsonObject& item) {
    if (has_type(item, {"function_call", "custom_tool_call", "tool_use", "mcp_tool_use"})) {
      ask(item, first_text(item, {"call_id", "id"}));
    } else if (has_type(item, {"function_call_output", "custom_tool_call_output", "tool_result", "mcp_tool_result"})) {
      answer(item, first_text(item, {"call_id", "tool_use_id", "toolUseId"}));
    } else if (has_type(item, {"mcp_call"})) {
      ask(item, first_text(item, {"id"}));
      if (first_member(item, {"output", "error"}) != nullptr) answer(item, first_text(item, {"id"}));
    } else if (const JsonObject* params = object_at(item, "params");
               params != nullptr && string_at(item, "method") == "tools/call") {
      ask(*params, first_text(item, {"id"}));
    } else if (item.contains("jsonrpc")) {
      // Answers to other methods have no call that waits.
      const std::string id = first_text(item, {"id"});
      if (!item.contains("method") && waiting_.contains(id)) answer(item, id);
    } else {
      return false;
    }
    return true;
  }

  void ask(const JsonObject& request, const std::string& id) {
    ToolCall call{.tool = first_text(request, {"name"})};
    if (const Json* given = first_member(request, {"arguments", "input", "args"})) {
      Json arguments = given->is_string() ? parse_json(given->get_string()).value_or(Json()) : *given;
      if (arguments.is_object()) call.arguments = std::move(arguments.get_object());
    }
    // Some servers give every call the same id, and the oldest form gives none.
    std::vector<std::size_t>& queue = waiting_[id.empty() ? call.tool : id];
    if (answered_since_asked_) queue.clear();
    answered_since_asked_ = false;
    queue.push_back(conversation.calls.size());
    conversation.calls.push_back(std::move(call));
  }

  void answer(const JsonObject& reply, const std::string& id) {
    const std::string key = id.empty() ? first_text(reply, {"name"}) : id;
    if (waiting_[key].empty()) ask(reply, key);
    std::vector<std::size_t>& queue = waiting_[key];
    ToolCall& call = conversation.calls[queue.front()];
    queue.erase(queue.begin());
    answered_since_asked_ = true;
    call.state = is_marked_failed(reply) ? ToolCall::State::kFailed : ToolCall::State::kAnswered;
    const Json* result =
        first_member(reply, {"structuredContent", "structured_content", "content", "output", "result"});
    if (result != nullptr) read_tool_result(*result, call);
  }

  std::unordered_map<std::string, std::vector<std::size_t>> waiting_;
  bool answered_since_asked_ = false;
};

}  // namespace

bool unwrap_tool_result(const Json& result, ToolCall& call) {
  if (result.is_string()) {
    call.texts.emplace_back(result.get_string());
  } else if (is_block_list(result)) {
    add_block_texts(result.get_array(), call.texts);
  } else if (result.is_object() && is_mcp_result(result.get_object())) {
    if (is_marked_failed(result.get_object())) call.state = ToolCall::State::kFailed;
    read_tool_result(*first_member(result.get_object(), {"structuredContent", "structured_content", "content"}), call);
  } else {
    return false;
  }
  return true;
}

Result<Conversation> read_messages(const Json& messages) {
  const Json* list = messages.is_object() ? first_member(messages.get_object(), {"messages", "input"}) : &messages;
  if (list == nullptr || !list->is_array())
    return fail("{}", R"("messages" must be a list of messages, such as [{"role": "user", "content": "Hi"}])");
  MessageReader reader;
  std::size_t number = 0;
  for (const Json& item : list->get_array()) {
    ++number;
    const Result<void> read = item.is_object() ? reader.read(item.get_object()) : fail("it is not an object");
    if (!read) return fail("message {} cannot be read: {}", number, read.error().message);
    WARRANT_TRY(kToolCalls.check(reader.conversation.calls.size()));
  }
  return std::move(reader.conversation);
}

}  // namespace warrant::claims
