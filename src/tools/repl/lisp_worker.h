// A Lisp session in a sandboxed child. Every message is one JSON object:
//
//   to the child                        from the child
//   {limits: {time, memory}}, first
//   {restore: step}                     {reply: {}}, or with `warning`
//   {request: ...}                      any number of {operation, arguments}, then {reply, steps, cleared}
//   {ok} or {error, code}, after each operation
#pragma once

#include <chrono>
#include <functional>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "os/sandbox.h"
#include "tools/worktree/options.h"

namespace warrant::tools {

class LispWorker {
 public:
  using Outside = std::function<Result<Json>(std::string_view operation, const Json& arguments)>;

  static Result<LispWorker> start(const RunPolicy& policy);
  // Gives the child's last message. After a failure, which has one of the sandbox's codes, the child is gone.
  Result<JsonObject> exchange(const JsonObject& message, const Outside& outside);

 private:
  LispWorker(os::Sandbox child, std::chrono::milliseconds patience) : child_(std::move(child)), patience_(patience) {}

  os::Sandbox child_;
  std::chrono::milliseconds patience_;
};

}  // namespace warrant::tools
