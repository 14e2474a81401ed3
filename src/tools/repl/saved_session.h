// The steps of a saved Lisp session, as numbered rows of the state.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "ledger/ledger.h"

namespace warrant::tools {

class SavedSession {
 public:
  // `owner` is "name NAME" or "credential ID".
  explicit SavedSession(std::string_view owner) : prefix_(fmt::format("{}\n", owner)) {}

  // The row's text, which is empty if it has been erased; nothing past the last step.
  Result<std::optional<std::string>> read(const ledger::Ledger& ledger, std::size_t number) const;
  // Fails for a step that a later release wrote.
  static Result<JsonObject> decode(std::string_view row);

  [[nodiscard]] ledger::StateWrite addition(std::size_t number, JsonObject step) const;
  [[nodiscard]] std::vector<ledger::StateWrite> removals(std::size_t count) const;

 private:
  [[nodiscard]] std::string key(std::size_t number) const { return fmt::format("{}{:010}", prefix_, number); }

  std::string prefix_;
};

}  // namespace warrant::tools
