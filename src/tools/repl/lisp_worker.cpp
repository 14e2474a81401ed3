#include "tools/repl/lisp_worker.h"

#include <utility>

#include "broker/tool.h"
#include "lang/ail/ail.h"
#include "lang/lisp/repl/protocol.h"

namespace warrant::tools {
namespace {

// The machine's own limits come first, since they leave the child alive. The sandbox's stand behind them.
constexpr std::chrono::seconds kLispGrace(2);
constexpr std::uint64_t kLispHeapShare = 3;
// An evaluation that changed nothing is worth no more room on the record than this.
constexpr std::size_t kLargestPassedStep = 8 * kMiB;

JsonObject receive_from_parent(os::ParentChannel& parent) { return parse_json(parent.receive()).value().as_object(); }

class ParentEffects final : public machine::Effects {
 public:
  explicit ParentEffects(os::ParentChannel& parent) : parent_(parent) {}

  Result<Json> perform(std::string_view /*effect*/, std::string_view operation, const Json& arguments) override {
    const std::string request = to_json(JsonObject{{"operation", operation}, {"arguments", arguments}});
    WARRANT_TRY(os::kSandboxMessageBytes.check(request.size()));
    parent_.send(request);
    JsonObject answer = receive_from_parent(parent_);
    if (Json* value = answer.if_contains("ok")) return std::move(*value);
    return fail_with(*string_at(answer, "code"), "{}", *string_at(answer, "error"));
  }

 private:
  os::ParentChannel& parent_;
};

void serve_lisp_session(os::ParentChannel& parent) {
  const JsonObject limits = receive_from_parent(parent).at("limits").as_object();
  JsonObject ending;
  lang::lisp::SessionOptions options;
  options.limits.time = std::chrono::milliseconds(*integer_at(limits, "time"));
  options.limits.memory = static_cast<std::size_t>(*integer_at(limits, "memory"));
  options.journal.add = [&](const JsonObject& step) -> Status {
    ending["step"] = step;
    ending["kept"] = true;
    return {};
  };
  options.journal.pass_over = [&](JsonObject step) {
    if (to_json(step).size() <= kLargestPassedStep) ending["step"] = std::move(step);
  };
  options.journal.clear = [&]() -> Status {
    ending["cleared"] = true;
    return {};
  };
  ParentEffects outside(parent);
  lang::lisp::Session session(outside, options);
  for (;;) {
    const JsonObject message = receive_from_parent(parent);
    JsonObject reply;
    if (const JsonObject* step = object_at(message, "restore")) {
      if (const Status restored = session.restore(*step); !restored) reply["warning"] = restored.error().message;
    } else {
      if (const JsonObject* recorded = object_at(message, "as")) session.rewind(*recorded);
      reply = lang::lisp::answer(session, message.at("request"));
    }
    ending["reply"] = std::move(reply);
    parent.send(to_json(std::exchange(ending, {})));
  }
}

const os::SandboxJob kLispJob("lisp", serve_lisp_session, lang::ail::preload_for_running);

}  // namespace

JsonObject lisp_request(JsonObject arguments) {
  arguments.emplace("op", "eval");
  return arguments;
}

JsonObject tool_result_of(JsonObject ending) {
  JsonObject result = std::move(ending["reply"].as_object());
  // Only the broker may say that a call was refused or denied, or where it stands in the record.
  for (const std::string_view reserved : {"refused", "denial", "world", "provenance"}) result.erase(reserved);
  result["ok"] = string_at(result, "status") == "ok";
  return result;
}

Result<JsonObject> lost_worker_result(const Error& error) {
  if (error.code != os::kSandboxTimeout && error.code != os::kSandboxMemory && error.code != os::kSandboxCrashed) {
    if (error.code == os::kSandboxUnavailable) return broker::refusal(error.message);
    return fail(error);
  }
  const std::string_view type = error.code == os::kSandboxTimeout  ? "limit/time"
                                : error.code == os::kSandboxMemory ? "limit/memory"
                                                                   : "runtime/crashed";
  return JsonObject{
      {"ok", false},
      {"status", "error"},
      {"error", JsonObject{{"type", type}, {"message", error.message + "; the earlier definitions are kept"}}}};
}

Result<std::string> LispWorker::restore(const JsonObject& step) {
  const JsonObject ending = WARRANT_TRY(exchange({{"restore", step}}));
  return std::string(string_at(*object_at(ending, "reply"), "warning").value_or(""));
}

Result<LispWorker> LispWorker::start(const RunPolicy& policy) {
  LispWorker worker(WARRANT_TRY(os::Sandbox::start(kLispJob, {policy.memory_bytes, policy.allow_unguarded})),
                    policy.timeout + kLispGrace);
  const JsonObject limits{{"time", policy.timeout.count()}, {"memory", policy.memory_bytes / kLispHeapShare}};
  WARRANT_TRY(
      worker.child_.send(to_json(JsonObject{{"limits", limits}}), std::chrono::steady_clock::now() + worker.patience_));
  return worker;
}

Result<JsonObject> LispWorker::exchange(const JsonObject& message, const Outside& outside) {
  auto deadline = std::chrono::steady_clock::now() + patience_;
  for (std::string outgoing = to_json(message);;) {
    WARRANT_TRY(child_.send(outgoing, deadline));
    Result<Json> incoming = parse_json(WARRANT_TRY(child_.receive(deadline)));
    JsonObject* received = incoming ? incoming->if_object() : nullptr;
    if (received != nullptr && object_at(*received, "reply") != nullptr) return std::move(*received);
    const auto operation = received != nullptr ? string_at(*received, "operation") : std::nullopt;
    if (!operation || !received->contains("arguments"))
      return fail_with(os::kSandboxCrashed, "the evaluator sent a malformed message");

    const auto asked = std::chrono::steady_clock::now();
    Result<Json> answer = fail("the record holds no answer for {}", *operation);
    if (outside) answer = outside(*operation, received->at("arguments"));
    if (answer) outgoing = to_json(JsonObject{{"ok", *answer}});
    if (answer && outgoing.size() > os::kSandboxMessageBytes.value) answer = os::kSandboxMessageBytes.refuse();
    if (!answer) outgoing = to_json(JsonObject{{"error", answer.error().message}, {"code", answer.error().code}});
    deadline += std::chrono::steady_clock::now() - asked;
  }
}

}  // namespace warrant::tools
