// A Lisp session in a sandboxed child. Every message is one JSON object:
//
//   to the child                        from the child
//   {limits: {time, memory}}, first
//   {restore: step}                     {reply: {}}, or with `warning`
//   {request: ...}                      any number of {operation, arguments}, then {reply, step, kept, cleared}
//   {request: ..., as: step}            the same, but with the step's answers in place of operations
//   {ok} or {error, code}, after each operation
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "os/sandbox.h"
#include "tools/worktree/options.h"

namespace warrant::tools {

// The request for the child, from the arguments of `repl-eval`.
JsonObject lisp_request(JsonObject arguments);
// The result of `repl-eval`, from the child's last message.
JsonObject tool_result_of(JsonObject ending);
// What the sandbox saw, in the same shape. Any other error stays one.
Result<JsonObject> lost_worker_result(const Error& error);

class LispWorker {
 public:
  // Without one, every operation fails.
  using Outside = std::function<Result<Json>(std::string_view operation, const Json& arguments)>;

  static Result<LispWorker> start(const RunPolicy& policy);
  // Gives the child's last message. After a failure, which has one of the sandbox's codes, the child is gone.
  Result<JsonObject> exchange(const JsonObject& message, const Outside& outside = {});
  // Gives a warning, or an empty text if all went well.
  Result<std::string> restore(const JsonObject& step);

 private:
  LispWorker(os::Sandbox child, std::chrono::milliseconds patience) : child_(std::move(child)), patience_(patience) {}

  os::Sandbox child_;
  std::chrono::milliseconds patience_;
};

}  // namespace warrant::tools
