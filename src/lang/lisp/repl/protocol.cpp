#include "lang/lisp/repl/protocol.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/embedded.h"
#include "base/text.h"

namespace warrant::lang::lisp {
namespace {

constexpr std::string_view kEvalTool = "cljnim/eval";

struct Field {
  std::string_view name;
  std::string_view type;
  std::string_view description;
};

constexpr auto kFields = std::to_array<Field>({
    {"form", "string", "Source text; of several forms, the last gives the result"},
    {"forms", "array", "Source texts, evaluated in order"},
    {"ns", "string", "A namespace; in a request, it holds for that request only"},
    {"mode", "string", "eval (the default), compile (the same) or check (compile without running)"},
    {"result", "object", "type, value and printed; name for a var"},
    {"error", "object", "type, message, and where known form, line, column, symbol, suggestions, data and trace"},
    {"out", "string", "What the code printed, if anything"},
    {"meta", "object", "ms, ns and form"},
    {"results", "array", "For each form, an object shaped like the reply to eval"},
    {"failed", "integer", "How many of the forms failed"},
    {"defs", "array", "The names of the namespace's vars"},
    {"namespaces", "array", "The session's own namespaces"},
    {"cleared", "boolean", "Always true"},
    {"bye", "boolean", "Always true"},
    {"ops", "array", "For each op: its name, doc, and the schemas of its request and reply"},
    {"version", "string", "The release of warrant"},
});

struct Operation {
  std::string_view name;
  std::string_view doc;
  std::string_view required;  // These three list names of kFields.
  std::string_view optional;
  std::string_view reply;
  Result<JsonObject> (*perform)(Session&, const JsonObject& request);
};

std::span<const Operation> operations();

Result<std::string> namespace_in(const JsonObject& request) {
  const Json* space = request.if_contains("ns");
  if (space == nullptr || space->is_null()) return std::string();
  const std::string_view name = space->is_string() ? std::string_view(space->get_string()) : "";
  const auto is_awkward = [](char c) { return is_space(c) || c == 0 || warrant::contains("/\"();[]{}", {&c, 1}); };
  if (name.empty() || std::ranges::any_of(name, is_awkward))
    return fail(R"("ns" must be a namespace's name, such as "user")");
  return std::string(name);
}

Result<bool> only_checks(const JsonObject& request) {
  const Json* mode = request.if_contains("mode");
  if (mode == nullptr || mode->is_null() || *mode == "eval" || *mode == "compile") return false;
  if (*mode == "check") return true;
  return fail(R"("mode" must be "eval", "compile" or "check")");
}

Result<JsonObject> eval(Session& session, const JsonObject& request) {
  const auto form = request.contains("form") ? string_at(request, "form") : string_at(request, "code");
  if (!form) return fail(R"x(eval needs "form", a string of source text such as "(+ 1 2)")x");
  Evaluation evaluation{.source = std::string(*form)};
  evaluation.space = WARRANT_TRY(namespace_in(request));
  evaluation.check = WARRANT_TRY(only_checks(request));
  return session.evaluate(evaluation);
}

Result<JsonObject> eval_batch(Session& session, const JsonObject& request) {
  const JsonArray* forms = array_at(request, "forms");
  if (forms == nullptr) return fail(R"(eval-batch needs "forms", an array of source texts)");
  const std::string space = WARRANT_TRY(namespace_in(request));
  const bool check = WARRANT_TRY(only_checks(request));
  std::optional<Checking> checking;
  if (check) checking.emplace(session.runtime());
  const std::string outer = session.current_namespace();
  if (!space.empty()) session.enter_namespace(space);
  JsonArray results;
  for (const Json& form : *forms) {
    results.emplace_back(form.is_string()
                             ? session.evaluate({.source = std::string(form.get_string())})
                             : protocol_error(session, "invalid-request", "each form must be a string of source text"));
  }
  if (!space.empty()) session.enter_namespace(outer);
  const auto failed = std::ranges::count_if(results, [](const Json& result) { return result.at("status") != "ok"; });
  return JsonObject{{"status", "ok"}, {"results", std::move(results)}, {"failed", failed}};
}

Result<JsonObject> get_defs(Session& session, const JsonObject& request) {
  const std::string space = WARRANT_TRY(namespace_in(request));
  return JsonObject{{"status", "ok"},
                    {"defs", json_strings(session.definitions(space))},
                    {"ns", space.empty() ? session.current_namespace() : space},
                    {"namespaces", json_strings(session.namespaces())}};
}

Result<JsonObject> clear(Session& session, const JsonObject& /*request*/) {
  if (const Status cleared = session.clear(); !cleared)
    return protocol_error(session, "not-saved", cleared.error().message);
  return JsonObject{{"status", "ok"}, {"cleared", true}};
}

Result<JsonObject> quit(Session& /*session*/, const JsonObject& /*request*/) {
  return JsonObject{{"status", "ok"}, {"bye", true}};
}

JsonObject schema_of(JsonObject properties, std::string_view names, JsonArray required) {
  for (const std::string_view name : split_words(names)) {
    const Field& field = *std::ranges::find(kFields, name, &Field::name);
    properties[name] = JsonObject{{"type", field.type}, {"description", field.description}};
  }
  properties["request-id"] = JsonObject{{"description", "Any value; the reply repeats it"}};
  return {{"type", "object"}, {"properties", std::move(properties)}, {"required", std::move(required)}};
}

Result<JsonObject> describe_operations(Session& /*session*/, const JsonObject& /*request*/) {
  JsonArray described;
  for (const Operation& operation : operations()) {
    const std::string required = fmt::format("op {}", operation.required);
    const JsonObject op{{"op", JsonObject{{"const", operation.name}}}};
    const JsonObject status{{"status", JsonObject{{"enum", json_strings(split_words("ok error"))}}}};
    described.emplace_back(
        JsonObject{{"name", operation.name},
                   {"doc", operation.doc},
                   {"request", schema_of(op, fmt::format("{} {}", operation.required, operation.optional),
                                         json_strings(split_words(required)))},
                   {"reply", schema_of(status, operation.reply, json_strings(split_words("status")))}});
  }
  return JsonObject{{"status", "ok"}, {"ops", std::move(described)}, {"version", version()}};
}

std::span<const Operation> operations() {
  static constexpr auto kOperations = std::to_array<Operation>({
      {"eval", "Evaluates source text. (apropos \"text\") and (doc name) say what it can call.", "form", "ns mode",
       "result error out meta", eval},
      {"eval-batch", "Evaluates each form in order, going on after one that fails.", "forms", "ns mode",
       "results failed", eval_batch},
      {"get-defs", "Lists what has been defined.", "", "ns", "defs ns namespaces", get_defs},
      {"clear", "Forgets every definition.", "", "", "cleared", clear},
      {"describe", "Lists the ops with their schemas.", "", "", "ops version", describe_operations},
      {"quit", "Ends the session.", "", "", "bye", quit},
  });
  return kOperations;
}

JsonObject unknown_operation(const Session& session, std::string_view name) {
  std::vector<std::string> names;
  for (const Operation& operation : operations()) names.emplace_back(operation.name);
  JsonObject reply =
      protocol_error(session, "unknown-op", fmt::format("Unknown op: {}; the ops are {}", name, join_in_words(names)));
  JsonObject& error = reply["error"].get_object();
  error["op"] = name;
  error["suggestions"] = json_strings(near_names(name, names));
  return reply;
}

Result<JsonObject> call_tool(Session& session, const JsonObject& request) {
  if (string_at(request, "tool") != kEvalTool) {
    return protocol_error(
        session, "unknown-tool",
        fmt::format("Unknown tool: {}; the only one is \"{}\"", to_json(request.at("tool")), kEvalTool));
  }
  const std::string_view key = request.contains("arguments") ? "arguments" : "args";
  if (const JsonObject* arguments = object_at(request, key)) return eval(session, *arguments);
  // Some frameworks send the arguments as a string of JSON.
  const Result<Json> parsed = parse_json(string_at(request, key).value_or(""));
  if (!parsed || !parsed->is_object()) return fail(R"(a tool call needs "arguments", an object with "code")");
  return eval(session, parsed->get_object());
}

Result<JsonObject> dispatch(Session& session, const JsonObject& request) {
  if (!request.contains("op") && request.contains("tool")) return call_tool(session, request);
  const auto name = string_at(request, "op");
  if (!name) return fail(R"(a request needs "op", a string such as "eval" or "describe")");
  const auto operation = std::ranges::find(operations(), *name, &Operation::name);
  if (operation == operations().end()) return unknown_operation(session, *name);
  return operation->perform(session, request);
}

}  // namespace

JsonObject answer(Session& session, const Json& request) {
  if (!request.is_object())
    return protocol_error(session, "invalid-request", R"(a request must be an object, such as {"op":"describe"})");
  Result<JsonObject> outcome = dispatch(session, request.get_object());
  JsonObject body = outcome ? *std::move(outcome) : protocol_error(session, "invalid-request", outcome.error().message);
  const Json* id = request.get_object().if_contains("request-id");
  if (id == nullptr) return body;
  JsonObject reply{{"status", body["status"]}, {"request-id", *id}};
  for (auto& member : body) reply[member.key()] = std::move(member.value());
  return reply;
}

JsonObject protocol_error(const Session& session, std::string_view kind, std::string_view message) {
  return {{"status", "error"},
          {"error", JsonObject{{"type", fmt::format("protocol/{}", kind)}, {"message", message}}},
          {"meta", JsonObject{{"ms", 0.0}, {"ns", session.current_namespace()}}}};
}

}  // namespace warrant::lang::lisp
