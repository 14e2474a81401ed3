#include "serve/json_rpc.h"

#include <algorithm>
#include <utility>

#include "base/unicode.h"

namespace warrant::serve {

tl::unexpected<RpcError> rpc_error(int code, std::string message, Json data) {
  return tl::unexpected(RpcError{.code = code, .message = std::move(message), .data = std::move(data)});
}

tl::unexpected<RpcError> host_failure(const Error& error) {
  return rpc_error(kInternalError, "host callback failed: " + error.message);
}

RpcResult<Json> parse_rpc_text(std::string_view text) {
  auto parsed = parse_json(strip_byte_order_mark(text));
  if (!parsed) return rpc_error(kParseError, std::move(parsed.error().message));
  return *std::move(parsed);
}

RpcResult<RpcMessage> read_rpc_message(Json message) {
  const Json id = rpc_id_of(message);
  JsonObject* members = message.if_object();
  if (members == nullptr) return rpc_error(kInvalidRequest, "a JSON-RPC message must be an object");
  if (string_at(*members, "jsonrpc") != "2.0") return rpc_error(kInvalidRequest, R"("jsonrpc" must be "2.0")");
  const auto method = string_at(*members, "method");
  if (!method) {
    if (members->contains("result") || members->contains("error")) return RpcMessage{};
    return rpc_error(kInvalidRequest, R"("method" must be a string)");
  }
  RpcMessage read{.method = std::string(*method)};
  if (members->contains("id")) {
    if (id.is_null()) return rpc_error(kInvalidRequest, R"("id" must be a string or an integer)");
    read.id.emplace(id);
  }
  Json* params = members->if_contains("params");
  if (params != nullptr && params->is_object()) {
    read.params = std::move(params->get_object());
  } else if (params != nullptr && !params->is_null() && read.id) {
    return rpc_error(kInvalidParams, R"("params" must be an object)");
  }
  return read;
}

Json rpc_id_of(const Json& message) {
  const Json* id = message.is_object() ? message.get_object().if_contains("id") : nullptr;
  if (id == nullptr || !(id->is_string() || id->is_int64() || id->is_uint64())) return nullptr;
  return *id;
}

JsonObject rpc_response(Json id, RpcResult<JsonObject> outcome) {
  JsonObject response{{"jsonrpc", "2.0"}, {"id", std::move(id)}};
  if (outcome) {
    response["result"] = *std::move(outcome);
    return response;
  }
  RpcError& error = outcome.error();
  JsonObject details{{"code", error.code}, {"message", error.message}};
  if (!error.data.is_null()) details["data"] = std::move(error.data);
  response["error"] = std::move(details);
  return response;
}

RpcIdFinder& RpcIdFinder::feed(std::string_view bytes) {
  constexpr std::size_t kLongestOutline = 4 * kKiB;
  for (const char c : bytes) {
    const std::int64_t outer = depth_;
    if (in_string_) {
      in_string_ = escaped_ || c != '"';
      escaped_ = !escaped_ && c == '\\';
    } else {
      in_string_ = c == '"';
      depth_ += static_cast<int>(c == '{' || c == '[') - static_cast<int>(c == '}' || c == ']');
    }
    if (std::min(outer, depth_) <= 1 && outline_.size() < kLongestOutline) outline_ += c;
  }
  return *this;
}

Json RpcIdFinder::id() const {
  const auto message = parse_rpc_text(outline_);
  return message ? rpc_id_of(*message) : Json();
}

}  // namespace warrant::serve
