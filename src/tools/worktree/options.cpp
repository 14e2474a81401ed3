#include "tools/worktree/options.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "base/text.h"

namespace warrant::tools {
namespace {

Result<std::vector<std::string>> command_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (const char c : text) {
    if (quote == 0 && is_space(c)) {
      in_word = false;
      continue;
    }
    if (quote == 0 && contains("|&;<>`", std::string_view(&c, 1))) {
      return fail("commands start without a shell, so \"{}\" would mean nothing; quote it, or name a script", c);
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) return fail("a quotation mark is not closed in: {}", text);
  return words;
}

}  // namespace

JsonObject RunPolicy::json() const {
  return {{"security_mode", "restricted"},
          {"allowed_caps", json_strings(allowed_caps)},
          {"fs_deny_write", json_strings(deny_write)},
          {"env", json_strings(std::views::keys(environment))},
          {"timeout_ms", timeout.count()},
          {"memory_bytes", memory_bytes},
          {"output_bytes", output_bytes},
          {"budgets", JsonObject{{"FS", file_operations}}},
          {"allow_unguarded", allow_unguarded}};
}

RunPolicy RunPolicy::from_json(const JsonObject& json) {
  const JsonObject* budgets = object_at(json, "budgets");
  RunPolicy policy;
  policy.allowed_caps = strings_at(json, "allowed_caps");
  policy.deny_write = strings_at(json, "fs_deny_write");
  policy.timeout = std::chrono::milliseconds(integer_at(json, "timeout_ms").value_or(0));
  policy.memory_bytes = integer_at(json, "memory_bytes").value_or(0);
  policy.output_bytes = integer_at(json, "output_bytes").value_or(0);
  policy.file_operations = budgets != nullptr ? integer_at(*budgets, "FS").value_or(0) : 0;
  // Whether to run without a guard is for the operator who replays to decide, not for a record.
  policy.allow_unguarded = false;
  return policy;
}

bool RunPolicy::allows(std::string_view capability) const { return std::ranges::count(allowed_caps, capability) > 0; }

Digest RunPolicy::digest() const { return sha256(to_canonical_json(json())); }

Result<NamedCommand> NamedCommand::parse(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::string_view name = trim(text.substr(0, equals));
  const auto is_name_character = [](char c) { return is_alnum(c) || c == '-' || c == '_'; };
  if (equals != std::string_view::npos && !name.empty() && std::ranges::all_of(name, is_name_character)) {
    std::vector<std::string> words = WARRANT_TRY(command_words(text.substr(equals + 1)));
    if (!words.empty() && words[0] != "{args}") return NamedCommand{std::string(name), std::move(words)};
  }
  return fail("\"{}\" is not NAME=COMMAND, such as \"test=pytest -q --junitxml={{junit}}\"", text);
}

}  // namespace warrant::tools
