// The JSON-RPC 2.0 envelope, which MCP and A2A share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "base/json.h"

namespace warrant::serve {

inline constexpr int kParseError = -32700;
inline constexpr int kInvalidRequest = -32600;
inline constexpr int kMethodNotFound = -32601;
inline constexpr int kInvalidParams = -32602;
inline constexpr int kInternalError = -32603;

struct RpcError {
  int code = kInternalError;
  std::string message;
  Json data;  // Left out if null.
};

template <typename T>
using RpcResult = tl::expected<T, RpcError>;

[[nodiscard]] tl::unexpected<RpcError> rpc_error(int code, std::string message, Json data = nullptr);
// The store failed, so the call may or may not have been made.
[[nodiscard]] tl::unexpected<RpcError> host_failure(const Error& error);

struct RpcMessage {
  std::optional<Json> id;  // Absent in a notification, and in a client's response: neither is answered.
  std::string method;
  JsonObject params;
};

[[nodiscard]] RpcResult<Json> parse_rpc_text(std::string_view text);
[[nodiscard]] RpcResult<RpcMessage> read_rpc_message(Json message);

// The id under which to answer, even a message that is otherwise malformed; null if it has none.
[[nodiscard]] Json rpc_id_of(const Json& message);
[[nodiscard]] JsonObject rpc_response(Json id, RpcResult<JsonObject> outcome);

// Finds the id of a message that is too large, too deep or too damaged to parse, by leaving out all
// that is nested in it. An error without the id would leave its sender waiting until it times out.
class RpcIdFinder {
 public:
  RpcIdFinder& feed(std::string_view bytes);
  [[nodiscard]] Json id() const;

 private:
  std::string outline_;
  std::int64_t depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace warrant::serve
