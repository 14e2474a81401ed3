#include "serve/mcp/endpoint.h"

#include "base/text.h"
#include "serve/mcp/protocol.h"

namespace warrant::serve {
namespace {

bool is_host_failure(const Json& message) {
  const JsonObject* error = message.is_object() ? object_at(message.get_object(), "error") : nullptr;
  return error != nullptr && integer_at(*error, "code") == kInternalError;
}

// Clients written for AILANG World expect a stream whether or not they ask for one.
bool takes_stream(const HttpRequest& request) {
  const std::string accepted = to_lower(request.header("Accept").value_or(""));
  return contains(accepted, "text/event-stream") || !contains(accepted, "application/json");
}

}  // namespace

HttpResponse post_mcp(Gateway& gateway, const broker::Caller& caller, const HttpRequest& request) {
  auto message = parse_rpc_text(request.body);
  if (!message)
    return json_response(rpc_response(RpcIdFinder().feed(request.body).id(), tl::unexpected(message.error())), 400);
  const McpHeaders headers{.version = request.header("MCP-Protocol-Version"),
                           .method = request.header("Mcp-Method"),
                           .name = request.header("Mcp-Name"),
                           .idempotency_key = request.header("Idempotency-Key")};
  const McpAnswer answer = answer_mcp(gateway, caller, *std::move(message), &headers);
  if (answer.message.is_null()) return {.status = answer.http_status};
  if (answer.http_status == 200 && !is_host_failure(answer.message) && takes_stream(request)) {
    return {200, "text/event-stream", "event: message\ndata: " + to_json(answer.message) + "\n\n"};
  }
  return json_response(answer.message, answer.http_status);
}

}  // namespace warrant::serve
