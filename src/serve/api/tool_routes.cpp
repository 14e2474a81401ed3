#include "serve/api/tool_routes.h"

#include "base/text.h"
#include "base/unicode.h"
#include "serve/session.h"

namespace warrant::serve {
namespace {

// Refusals, denials and rejected claims are answers, here as on every transport.
std::pair<int, std::string_view> status_and_class(broker::Ending ending) {
  switch (ending) {
    case broker::Ending::kOk:
    case broker::Ending::kRefused:
    case broker::Ending::kDenied:
      return {200, ""};
    case broker::Ending::kBadArguments:
      return {400, "BadRequest"};
    case broker::Ending::kUnknownTool:
      return {404, "NotFound"};
    case broker::Ending::kKeyInUse:
      return {409, "Conflict"};
    case broker::Ending::kFailed:
      return {500, "Internal"};
    case broker::Ending::kIndeterminate:
      return {500, "Indeterminate"};
  }
  panic("unknown ending");
}

}  // namespace

Result<HttpResponse> get_tools(const Visit& visit) {
  JsonArray tools;
  for (const broker::Tool* tool : visit.gateway.broker().visible_tools(visit.caller))
    tools.emplace_back(describe(*tool));
  return json_response(JsonObject{{"tools", std::move(tools)}});
}

Result<HttpResponse> post_tool(const Visit& visit) {
  broker::Request call{.tool = std::string(visit.name),
                       .transport = "http",
                       .idempotency_key = visit.request.header("Idempotency-Key").value_or(""),
                       .just_authenticated = true};
  if (!trim(visit.request.body).empty()) {
    auto arguments = parse_json(strip_byte_order_mark(visit.request.body));
    if (!arguments) return bad_request(arguments.error().message);
    if (!arguments->is_object()) return bad_request("the body must be a JSON object of the tool's arguments");
    call.arguments = std::move(arguments->get_object());
  }
  broker::Reply reply = WARRANT_TRY(visit.gateway.call(visit.caller, call));
  const auto [status, error_class] = status_and_class(reply.ending);
  if (reply.is_error()) {
    const std::string why = refusal_of(reply);
    reply.body["error"] = http_error(error_class, why);
  }
  return json_response(std::move(reply.body), status);
}

Result<HttpResponse> get_registry(const Visit& visit) {
  for (const broker::Tool* tool : visit.gateway.broker().visible_tools(visit.caller)) {
    if (tool->name != visit.name) continue;
    return json_response(JsonObject{{"name", tool->name}, {"head", broker::version_of(*tool).ref()}});
  }
  return not_found("the registry holds the tools that this token grants, by name");
}

Result<HttpResponse> get_session(const Visit& visit) {
  return json_response(WARRANT_TRY(describe_session(visit.gateway.ledger(), visit.caller)));
}

}  // namespace warrant::serve
