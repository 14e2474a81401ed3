#include "lang/lisp/repl/tape.h"

#include <chrono>
#include <utility>

#include "base/clock.h"

namespace warrant::lang::lisp {

Result<Json> Tape::perform(std::string_view effect, std::string_view operation, const Json& arguments) {
  if (playing_) return next_answer(operation);
  Result<Json> answer = ask(effect, operation, arguments);
  if (keeps_ && answer) answers_.emplace_back(JsonObject{{"operation", operation}, {"ok", *answer}});
  if (keeps_ && !answer) {
    answers_.emplace_back(
        JsonObject{{"operation", operation}, {"error", answer.error().message}, {"code", answer.error().code}});
  }
  return answer;
}

Result<Json> Tape::ask(std::string_view effect, std::string_view operation, const Json& arguments) {
  if (operation == "clock/now") return Json(now().time_since_epoch().count());
  if (operation == "clock/nanos")
    return Json(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
  return outside_.perform(effect, operation, arguments);
}

Result<Json> Tape::next_answer(std::string_view operation) {
  const JsonObject* answer = played_ < answers_.size() ? answers_[played_].if_object() : nullptr;
  if (answer == nullptr || string_at(*answer, "operation") != operation)
    return fail("the saved session holds no answer for {}", operation);
  ++played_;
  if (const Json* value = answer->if_contains("ok")) return *value;
  return fail_with(string_at(*answer, "code").value_or(""), "{}", string_at(*answer, "error").value_or(""));
}

void Tape::play(JsonArray answers) {
  answers_ = std::move(answers);
  playing_ = true;
  played_ = 0;
}

JsonArray Tape::take() {
  playing_ = false;
  return std::exchange(answers_, {});
}

}  // namespace warrant::lang::lisp
