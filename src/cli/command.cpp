#include "cli/command.h"

#include <algorithm>
#include <cstdio>

#include "base/terminal.h"
#include "base/text.h"

namespace warrant::cli {
namespace {

std::vector<Command (*)()>& registered_commands() {
  static std::vector<Command (*)()> commands;
  return commands;
}

}  // namespace

std::string Option::key() const {
  const std::string_view last = split(names, ',').back();
  return std::string(last.substr(last.find_first_not_of('-')));
}

Option flag_option(std::string names, std::string help) {
  return {std::move(names), Option::Kind::kFlag, {}, std::move(help)};
}

Option value_option(std::string names, std::string placeholder, std::string help) {
  return {std::move(names), Option::Kind::kValue, std::move(placeholder), std::move(help)};
}

Option list_option(std::string names, std::string placeholder, std::string help) {
  return {std::move(names), Option::Kind::kList, std::move(placeholder), std::move(help)};
}

Option required(Option option) {
  option.required = true;
  return option;
}

Option implying(Option option, std::string value) {
  option.implied = std::move(value);
  return option;
}

Option json_option() { return flag_option("--json", "Print the result as JSON"); }

Option config_option() { return value_option("--config", "FILE", "Take options from a TOML file"); }

std::optional<std::string> Arguments::value(std::string_view key) const {
  const auto found = values_.find(key);
  if (found == values_.end() || found->second.empty()) return std::nullopt;
  return found->second.back();
}

std::string Arguments::value_or(std::string_view key, std::string_view fallback) const {
  return value(key).value_or(std::string(fallback));
}

std::vector<std::string> Arguments::list(std::string_view key) const {
  const auto found = values_.find(key);
  return found != values_.end() ? found->second : std::vector<std::string>();
}

Result<std::uint64_t> Arguments::count_or(std::string_view key, std::uint64_t fallback) const {
  const auto text = value(key);
  if (!text) return fallback;
  const auto number = parse_integer(trim(*text));
  if (!number || *number < 0) return fail("{} must be a whole number, zero or more, not \"{}\"", key, *text);
  return static_cast<std::uint64_t>(*number);
}

Registration::Registration(Command (*describe)()) noexcept { registered_commands().push_back(describe); }

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const auto describe : registered_commands()) commands.push_back(describe());
  std::ranges::sort(commands, {}, &Command::name);
  return commands;
}

void print_json(const Json& value) { fmt::print("{}\n", to_json(value)); }

void print_notice(std::string_view message) {
  fmt::print(stderr, "warrant: {}\n", terminal_safe(message, LineBreaks::kKeep));
}

}  // namespace warrant::cli
