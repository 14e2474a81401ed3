#include "serve/a2a/endpoint.h"

#include <algorithm>
#include <array>

#include "base/clock.h"
#include "base/text.h"
#include "serve/a2a/card.h"
#include "serve/a2a/task.h"
#include "serve/json_rpc.h"

namespace warrant::serve {
namespace {

struct A2aProblem {
  int code;
  std::string_view reason;
};
constexpr A2aProblem kTaskNotFound{-32001, "TASK_NOT_FOUND"};
constexpr A2aProblem kNotCancelable{-32002, "TASK_NOT_CANCELABLE"};
constexpr A2aProblem kNoPushNotifications{-32003, "PUSH_NOTIFICATION_NOT_SUPPORTED"};
constexpr A2aProblem kUnsupportedOperation{-32004, "UNSUPPORTED_OPERATION"};
constexpr A2aProblem kUnsupportedContent{-32005, "CONTENT_TYPE_NOT_SUPPORTED"};
constexpr A2aProblem kUnsupportedVersion{-32009, "VERSION_NOT_SUPPORTED"};

constexpr std::array<std::string_view, 5> kStreamingMethods{"SendStreamingMessage", "SubscribeToTask", "message/stream",
                                                            "tasks/resubscribe", "tasks/sendSubscribe"};
// In the order of their numbers.
constexpr std::array<std::string_view, 9> kTaskStates{
    "TASK_STATE_UNSPECIFIED",    "TASK_STATE_SUBMITTED", "TASK_STATE_WORKING",
    "TASK_STATE_COMPLETED",      "TASK_STATE_FAILED",    "TASK_STATE_CANCELED",
    "TASK_STATE_INPUT_REQUIRED", "TASK_STATE_REJECTED",  "TASK_STATE_AUTH_REQUIRED"};
constexpr std::size_t kLongestTaskId = 128;
constexpr std::int64_t kUsualPageSize = 50;
constexpr std::int64_t kLargestPageSize = 100;

A2aVersion version_of_method(std::string_view method) {
  if (method == "tasks/send") return A2aVersion::k01;
  return contains(method, "/") ? A2aVersion::k03 : A2aVersion::k10;
}

bool is_known_version(std::string_view version) {
  const auto numbers = split(version, '.');
  if (numbers.size() < 2) return version.empty();
  return numbers[0] == "1" ? numbers[1] == "0" : numbers[0] == "0" && numbers[1] >= "1" && numbers[1] <= "3";
}

bool is_world_task_id(std::string_view id) {
  return std::ranges::all_of(id, [](char c) { return is_alnum(c) || c == '.' || c == '_' || c == '-'; });
}

// A task's id and its entry.
using TaskKey = std::pair<std::string, ledger::Index>;

// One request and its answer.
class A2aExchange {
 public:
  A2aExchange(Gateway& gateway, const broker::Caller& caller, const RpcMessage& request)
      : gateway_(gateway),
        caller_(caller),
        method_(request.method),
        params_(request.params),
        version_(version_of_method(method_)) {}

  RpcResult<JsonObject> answer(std::string_view asked_version, const std::string& base_url) {
    if (!is_known_version(asked_version)) {
      return problem(kUnsupportedVersion, fmt::format("A2A {} is not supported; use 1.0 or 0.3", asked_version));
    }
    if (method_ == "SendMessage" || method_ == "message/send" || method_ == "tasks/send") return send();
    if (method_ == "GetTask" || method_ == "tasks/get") {
      return find(string_at(params_, "id")).map([this](const A2aTask& task) { return task_to_json(task, version_); });
    }
    if (method_ == "CancelTask" || method_ == "tasks/cancel")
      return refuse_if_found(string_at(params_, "id"), kNotCancelable);
    if (method_ == "ListTasks") return list();
    if (std::ranges::find(kStreamingMethods, method_) != kStreamingMethods.end()) {
      return problem(kUnsupportedOperation, "streaming is not supported; a send returns the finished task");
    }
    if (contains(to_lower(method_), "pushnotification"))
      return problem(kNoPushNotifications, "push notifications are not supported");
    if (method_ == "GetExtendedAgentCard" || method_ == "agent/getAuthenticatedExtendedCard") {
      return agent_card(gateway_.broker().visible_tools(caller_), base_url);
    }
    return rpc_error(kMethodNotFound, fmt::format("method not found: {}", method_));
  }

 private:
  [[nodiscard]] tl::unexpected<RpcError> problem(const A2aProblem& kind, std::string message) const {
    if (version_ != A2aVersion::k10) return rpc_error(kind.code, std::move(message));
    JsonArray details;
    details.emplace_back(JsonObject{{"@type", "type.googleapis.com/google.rpc.ErrorInfo"},
                                    {"reason", kind.reason},
                                    {"domain", "a2a-protocol.org"}});
    return rpc_error(kind.code, std::move(message), std::move(details));
  }

  // The context is kept as the call's reference, so `warrant log --reference` finds a conversation.
  [[nodiscard]] A2aTask task_of(std::string id, broker::Reply reply, std::string_view reference, Timestamp time) const {
    std::string context(reference);
    if (context.empty()) context = caller_.episode.empty() ? id : caller_.episode;
    return {std::move(id), std::move(context), time, std::move(reply)};
  }

  [[nodiscard]] RpcResult<A2aTask> find(std::optional<std::string_view> id) const {
    if (!id) return rpc_error(kInvalidParams, R"("id" must be a string that names a task)");
    auto reply = gateway_.broker().stored_reply(caller_, *id);
    if (!reply) return host_failure(reply.error());
    if (!*reply) return problem(kTaskNotFound, fmt::format("task \"{}\" not found", *id));
    const auto record = gateway_.ledger().read((*reply)->entry);
    if (!record) return host_failure(record.error());
    const ledger::Invocation& invocation = record->value().invocation;
    return task_of(std::string(*id), **std::move(reply), invocation.reference, invocation.time);
  }

  [[nodiscard]] tl::unexpected<RpcError> refuse_if_found(std::optional<std::string_view> id,
                                                         const A2aProblem& kind) const {
    const auto task = find(id);
    if (!task) return tl::unexpected(task.error());
    return problem(kind, fmt::format("task \"{}\" has already ended", task->id));
  }

  [[nodiscard]] std::string_view metadata(const JsonObject& message, std::string_view name) const {
    for (const JsonObject* holder : {&params_, &message}) {
      const JsonObject* members = object_at(*holder, "metadata");
      if (const auto value = members != nullptr ? string_at(*members, name) : std::nullopt) return *value;
    }
    return {};
  }

  [[nodiscard]] RpcResult<std::string> read_task_id(const JsonObject& message) const {
    const bool world = version_ == A2aVersion::k01;
    const std::string_view id = (world ? string_at(params_, "id") : string_at(message, "messageId")).value_or("");
    if (!id.empty() && id.size() <= kLongestTaskId && (!world || is_world_task_id(id))) return std::string(id);
    return rpc_error(kInvalidParams, world ? "params.id must be 1 to 128 of A-Z, a-z, 0-9, '.', '_' and '-'"
                                           : "message.messageId must be a string of 1 to 128 bytes");
  }

  [[nodiscard]] RpcResult<broker::Request> read_call(const JsonObject& message) const {
    auto id = read_task_id(message);
    if (!id) return tl::unexpected(id.error());
    broker::Request call{.tool = std::string(metadata(message, "skill_id")),
                         .transport = "a2a",
                         .idempotency_key = *std::move(id),
                         .reference = std::string(string_at(message, "contextId").value_or("")),
                         .tool_version = std::string(metadata(message, "transition_fn")),
                         .just_authenticated = true};
    const JsonArray* parts = array_at(message, "parts");
    const JsonObject* part = parts != nullptr && parts->size() == 1 ? parts->front().if_object() : nullptr;
    if (part == nullptr) return rpc_error(kInvalidParams, "message.parts must hold one data part with the arguments");
    if (const JsonObject* arguments = object_at(*part, "data")) {
      if (call.tool.empty()) return rpc_error(kInvalidParams, "metadata.skill_id must name a skill of the agent card");
      call.arguments = *arguments;
      return call;
    }
    const auto text = string_at(*part, "text");
    if (!text || (!call.tool.empty() && call.tool != "check_claim")) {
      return problem(kUnsupportedContent,
                     "send the arguments as a data part that holds an object; text is for check_claim");
    }
    call.tool = "check_claim";
    call.arguments["claim"] = *text;
    return call;
  }

  RpcResult<JsonObject> send() {
    const JsonObject* message = object_at(params_, "message");
    if (message == nullptr) return rpc_error(kInvalidParams, R"("message" must be an object)");
    if (const auto earlier = string_at(*message, "taskId"); earlier && !earlier->empty()) {
      return refuse_if_found(earlier, kUnsupportedOperation);
    }
    const auto call = read_call(*message);
    if (!call) return tl::unexpected(call.error());
    auto reply = gateway_.call(caller_, *call);
    if (!reply) return host_failure(reply.error());
    if (reply->ending == broker::Ending::kUnknownTool) return rpc_error(kInvalidParams, "not authorized");
    if (reply->ending == broker::Ending::kKeyInUse)
      return rpc_error(kInvalidParams, "task id already used in this session");

    // Read back, so that a send, its retry and a later get all give the very same task.
    auto task = find(call->idempotency_key);
    if (!task) task = task_of(call->idempotency_key, *std::move(reply), call->reference, now());
    JsonObject shown = task_to_json(*task, version_);
    if (version_ != A2aVersion::k10) return shown;
    return JsonObject{{"task", std::move(shown)}};
  }

  struct TaskFilter {
    std::string_view context;
    std::string_view state;
    std::optional<Timestamp> since;

    [[nodiscard]] bool is_empty() const { return context.empty() && state.empty() && !since; }
    [[nodiscard]] bool admits(const A2aTask& task) const {
      return (context.empty() || task.context == context) &&
             (state.empty() || state_of(task, A2aVersion::k10) == state) && task.time >= since;
    }
  };

  // Empty for any state. The JSON form of an enum is its name or its number.
  [[nodiscard]] RpcResult<std::string_view> wanted_state() const {
    const Json* status = params_.if_contains("status");
    if (status == nullptr || status->is_null()) return std::string_view();
    for (std::size_t number = 0; number < kTaskStates.size(); ++number) {
      if (*status == number || string_at(params_, "status") == kTaskStates[number])
        return number == 0 ? std::string_view() : kTaskStates[number];
    }
    return rpc_error(kInvalidParams, "status must be a task state, such as TASK_STATE_COMPLETED");
  }

  // Newest first.
  [[nodiscard]] RpcResult<std::vector<TaskKey>> matching_keys() const {
    const auto state = wanted_state();
    if (!state) return tl::unexpected(state.error());
    TaskFilter filter{string_at(params_, "contextId").value_or(""), *state};
    if (const auto after = string_at(params_, "statusTimestampAfter")) {
      filter.since = parse_timestamp(*after);
      if (!filter.since)
        return rpc_error(kInvalidParams, "statusTimestampAfter must be a time such as 2026-03-01T09:30:00Z");
    }
    auto keys = gateway_.broker().stored_keys(caller_);
    if (!keys) return host_failure(keys.error());
    std::ranges::sort(*keys, std::greater{}, &TaskKey::second);
    if (filter.is_empty()) return *std::move(keys);
    std::vector<TaskKey> matching;
    for (TaskKey& key : *keys) {
      const auto task = find(key.first);
      if (!task && task.error().code == kInternalError) return tl::unexpected(task.error());
      if (task && filter.admits(*task)) matching.push_back(std::move(key));
    }
    return matching;
  }

  // A page token is the entry at which the page starts.
  [[nodiscard]] RpcResult<JsonObject> list() const {
    const std::int64_t size = integer_at(params_, "pageSize").value_or(kUsualPageSize);
    if (size < 1 || size > kLargestPageSize) return rpc_error(kInvalidParams, "pageSize must be from 1 to 100");
    const std::string_view token = string_at(params_, "pageToken").value_or("");
    const auto start = token.empty() ? std::optional(INT64_MAX) : parse_integer(token);
    if (!start || *start < 0) return rpc_error(kInvalidParams, "pageToken must be one that an earlier page gave");
    const auto keys = matching_keys();
    if (!keys) return tl::unexpected(keys.error());

    auto key = std::ranges::find_if(*keys, [&](const auto& each) { return std::cmp_less_equal(each.second, *start); });
    JsonArray tasks;
    for (; key != keys->end() && std::ssize(tasks) < size; ++key) {
      const auto task = find(key->first);
      if (!task && task.error().code == kInternalError) return tl::unexpected(task.error());
      if (!task) continue;
      JsonObject shown = task_to_json(*task, version_);
      if (bool_at(params_, "includeArtifacts") != true) shown.erase("artifacts");
      tasks.emplace_back(std::move(shown));
    }
    return JsonObject{{"tasks", std::move(tasks)},
                      {"nextPageToken", key != keys->end() ? std::to_string(key->second) : std::string()},
                      {"pageSize", size},
                      {"totalSize", keys->size()}};
  }

  Gateway& gateway_;
  const broker::Caller& caller_;
  const std::string& method_;
  const JsonObject& params_;
  A2aVersion version_;
};

}  // namespace

HttpResponse post_a2a(Gateway& gateway, const broker::Caller& caller, const HttpRequest& request,
                      const std::string& base_url) {
  auto parsed = parse_rpc_text(request.body);
  const Json id = parsed ? rpc_id_of(*parsed) : RpcIdFinder().feed(request.body).id();
  const auto message = std::move(parsed).and_then(read_rpc_message);
  if (!message) return json_response(rpc_response(id, tl::unexpected(message.error())), 400);
  if (!message->id) {
    return json_response(rpc_response(id, rpc_error(kInvalidRequest, R"(an A2A request needs an "id")")), 400);
  }
  const std::string version = request.header("A2A-Version").value_or(request.parameter("A2A-Version").value_or(""));
  return json_response(rpc_response(id, A2aExchange(gateway, caller, *message).answer(version, base_url)));
}

JsonObject a2a_token_error(const HttpRequest& request, broker::Authentication::Status status) {
  const auto message = parse_rpc_text(request.body).and_then(read_rpc_message);
  // World's clients read -32001 as a bad token. To all others it means that a task was not found.
  const bool world = message && version_of_method(message->method) == A2aVersion::k01 &&
                     status != broker::Authentication::Status::kMalformed;
  return rpc_response(message ? message->id.value_or(nullptr) : Json(),
                      rpc_error(world ? kTaskNotFound.code : kInvalidRequest, std::string(explain(status).message)));
}

}  // namespace warrant::serve
