#include "tools/repl/saved_session.h"

#include <utility>

namespace warrant::tools {
namespace {

constexpr const char* kSessionSpace = "repl-session";
constexpr std::int64_t kSessionFormat = 1;

}  // namespace

Result<std::optional<std::string>> SavedSession::read(const ledger::Ledger& ledger, std::size_t number) const {
  std::optional<ledger::StateRow> row = WARRANT_TRY(ledger.get(kSessionSpace, key(number)));
  return row ? std::optional(std::move(row->value)) : std::nullopt;
}

Result<JsonObject> SavedSession::decode(std::string_view row) {
  if (row.empty()) return JsonObject();
  Json step = WARRANT_TRY(parse_json(row));
  if (!step.is_object() || integer_at(step.get_object(), "format") != kSessionFormat) {
    return fail("the session was saved by a later release of warrant; use that release, or another session");
  }
  return std::move(step.get_object());
}

ledger::StateWrite SavedSession::addition(std::size_t number, JsonObject step) const {
  step["format"] = kSessionFormat;
  return {.space = kSessionSpace, .key = key(number), .value = to_json(step)};
}

std::vector<ledger::StateWrite> SavedSession::removals(std::size_t count) const {
  std::vector<ledger::StateWrite> writes;
  writes.reserve(count);
  for (std::size_t number = 0; number < count; ++number) writes.push_back({.space = kSessionSpace, .key = key(number)});
  return writes;
}

}  // namespace warrant::tools
