// The answers that an evaluation got from outside. Played back, they let a saved session be
// rebuilt without doing anything twice.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/json.h"
#include "machine/effects.h"

namespace warrant::lang::lisp {

class Tape final : public machine::Effects {
 public:
  // Unless `keeps`, nothing is recorded. The clock is read here, and all else is left to `outside`.
  Tape(machine::Effects& outside, bool keeps) : outside_(outside), keeps_(keeps) {}

  Result<Json> perform(std::string_view effect, std::string_view operation, const Json& arguments) override;

  // Until the next `take`, requests are answered from `answers` and reach nothing.
  void play(JsonArray answers);
  [[nodiscard]] bool is_playing() const { return playing_; }
  // Gives what has been recorded, and starts afresh.
  JsonArray take();

 private:
  Result<Json> ask(std::string_view effect, std::string_view operation, const Json& arguments);
  Result<Json> next_answer(std::string_view operation);

  machine::Effects& outside_;
  bool keeps_;
  bool playing_ = false;
  JsonArray answers_;
  std::size_t played_ = 0;
};

}  // namespace warrant::lang::lisp
