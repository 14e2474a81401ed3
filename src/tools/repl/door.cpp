#include "tools/repl/door.h"

#include <utility>

#include "base/text.h"

namespace warrant::tools {
namespace {

// The body of a reply that is neither a refusal nor a failure.
Result<JsonObject> call_from_lisp(broker::Broker& broker, const broker::Caller& caller, std::string_view name,
                                  JsonObject arguments) {
  broker::Reply reply = WARRANT_TRY(
      broker.call(caller, {.tool = std::string(name), .arguments = std::move(arguments), .transport = "repl"}));
  if (reply.ending == broker::Ending::kOk) return std::move(reply.body);
  const std::string_view why = string_at(reply.body, "refused").value_or("it failed");
  if (const auto denial = string_at(reply.body, "denial")) return fail_with(replace_all(*denial, ":", "/"), "{}", why);
  if (reply.ending == broker::Ending::kBadArguments) return fail_with("tool/bad-arguments", "{}: {}", name, why);
  if (reply.ending == broker::Ending::kUnknownTool) {
    return fail_with("denied/effect-name", "{} does not exist or has not been granted to this session", name);
  }
  return fail_with(string_at(reply.body, "type").value_or(reply.is_error() ? "tool/failed" : "tool/refused"), "{}",
                   why);
}

Json list_tools_for_lisp(const broker::Broker& broker, const broker::Caller& caller) {
  JsonArray tools;
  for (const broker::Tool* tool : broker.visible_tools(caller)) {
    if (tool->name == kReplEvalTool) continue;
    tools.emplace_back(
        JsonObject{{"name", tool->name}, {"description", tool->description}, {"input_schema", tool->input_schema}});
  }
  return tools;
}

}  // namespace

ReplDoor::ReplDoor(std::shared_ptr<ledger::Ledger> ledger, const ReplPlace& place,
                   std::function<broker::Broker&()> product)
    : operations_(std::move(ledger), repl_operations(place), {}), product_(std::move(product)) {}

Result<Json> ReplDoor::perform(const broker::Caller& caller, std::string_view operation, const Json& arguments) {
  if (!arguments.is_object()) return fail("{} takes a map of arguments", operation);
  if (operation == "input/line")
    return fail_with("tool/refused", "a REPL has no standard input to read; use with-in-str or file/read");
  if (operation == "tool/list") return list_tools_for_lisp(product_(), caller);
  if (operation == "tool/call") return call_tool(caller, arguments.get_object());
  JsonObject body = WARRANT_TRY(call_from_lisp(operations_, caller, operation, arguments.get_object()));
  return std::move(body["value"]);
}

Result<Json> ReplDoor::call_tool(const broker::Caller& caller, const JsonObject& request) {
  const auto name = string_at(request, "name");
  const JsonObject* arguments = object_at(request, "arguments");
  if (!name || arguments == nullptr)
    return fail_with("tool/bad-arguments", "tool/call takes a name and a map of arguments");
  if (name == kReplEvalTool) return fail_with("tool/refused", "{} cannot be called from Lisp; use eval", kReplEvalTool);
  JsonObject body = WARRANT_TRY(call_from_lisp(product_(), caller, *name, *arguments));
  body.erase("world");
  return Json(std::move(body));
}

}  // namespace warrant::tools
