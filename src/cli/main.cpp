// Finds the subcommand, parses its arguments and turns its outcome into an exit code.
#include <algorithm>
#include <cstdio>
#include <span>

#include <CLI/CLI.hpp>

#include "base/embedded.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/config/config_file.h"
#include "os/sandbox.h"

namespace warrant::cli {
namespace {

using Words = std::span<const std::string>;

void print_command_list(std::FILE* stream, const std::vector<Command>& commands, std::string_view prefix) {
  fmt::print(stream, "Usage: warrant {}COMMAND [OPTIONS]\n\n", prefix);
  if (prefix.empty()) fmt::print(stream, "Checks what AI agents say, and confines and records what they do.\n\n");
  for (const Command& command : commands) {
    if (!command.name.starts_with(prefix)) continue;
    fmt::print(stream, "  {:<20}{}\n", command.name, command.summary);
  }
  fmt::print(stream, "\nRun `warrant COMMAND --help` for its options and an example.\n");
}

const Command* find_command(const std::vector<Command>& commands, Words words) {
  for (std::size_t length = std::min<std::size_t>(words.size(), 2); length > 0; --length) {
    const auto found = std::ranges::find(commands, join(words.first(length), " "), &Command::name);
    if (found != commands.end()) return &*found;
  }
  return nullptr;
}

int explain_commands(const std::vector<Command>& commands, Words words) {
  const auto is_in_group = [&](const Command& command) { return command.name.starts_with(words[0] + " "); };
  const bool grouped = !words.empty() && std::ranges::any_of(commands, is_in_group);
  const Words rest = words.subspan(grouped ? 1 : 0);
  const bool asked = !rest.empty() && (rest[0] == "--help" || rest[0] == "-h" || rest[0] == "help");
  if (asked || rest.empty()) {
    print_command_list(asked ? stdout : stderr, commands, grouped ? words[0] + " " : "");
    return asked ? kExitSuccess : kExitUsage;
  }
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.emplace_back(grouped ? command.name : split(command.name, ' ')[0]);
  const std::string typed = join(words.first(grouped ? 2 : 1), " ");
  const auto near = near_names(typed, names, 1);
  print_notice(fmt::format("unknown command \"{}\"; {}", typed,
                           near.empty() ? "see `warrant --help`" : fmt::format("did you mean \"{}\"?", near[0])));
  return kExitUsage;
}

CLI::Option* declare_option(CLI::App& app, const Option& option) {
  if (option.kind == Option::Kind::kFlag) return app.add_flag(option.names)->description(option.help);
  CLI::Option* declared = app.add_option(option.names)->description(option.help)->type_name(option.placeholder);
  if (option.kind == Option::Kind::kList) {
    declared->take_all();
    if (option.is_positional()) declared->expected(1, -1)->allow_extra_args();
  }
  if (!option.implied.empty()) declared->expected(0, 1)->default_str(option.implied);
  return declared->required(option.required);
}

// CLI11 takes a word such as "[a,b]" for a list and splits it. A NUL, which no argument can hold, stops that.
std::vector<std::string> shielded_and_reversed(Words words) {
  std::vector<std::string> shielded(words.rbegin(), words.rend());
  for (std::string& word : shielded) {
    if (word.starts_with('[') && word.ends_with(']')) word += '\0';
  }
  return shielded;
}

std::vector<std::string> unshielded(std::vector<std::string> words) {
  for (std::string& word : words) std::erase(word, '\0');
  return words;
}

Result<int> run_command(const Command& command, Words words) {
  CLI::App app(command.summary, "warrant " + command.name);
  app.footer("Example:\n  " + replace_all(command.example, "\n", "\n  "));
  std::vector<CLI::Option*> declared;
  declared.reserve(command.options.size());
  for (const Option& option : command.options) declared.push_back(declare_option(app, option));
  std::string config;
  if (command.configurable) {
    app.add_option("--config", config, "Take options from a TOML file")->type_name("FILE");
  }
  try {
    app.parse(shielded_and_reversed(words));
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app.help());
    return kExitSuccess;
  } catch (const CLI::ParseError& error) {
    return fail("{}; see `warrant {} --help`", error.what(), command.name);
  }

  std::erase(config, '\0');
  Arguments arguments;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const Option& option = command.options[i];
    const std::vector<std::string> values = unshielded(declared[i]->results());
    const bool switched_off = option.kind == Option::Kind::kFlag && !values.empty() && values.back() == "false";
    if (!values.empty() && !switched_off) arguments.set(option.key(), values);
  }
  if (!config.empty()) {
    arguments.set("config", {config});
    WARRANT_TRY(apply_config_file(config, command.options, arguments));
  }
  return command.run(arguments);
}

int dispatch(std::vector<std::string> words) {
  if (words.size() == 1 && (words[0] == "--version" || words[0] == "version")) {
    fmt::print("warrant {}\n", version());
    return kExitSuccess;
  }
  if (words.size() > 1 && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const std::vector<Command> commands = all_commands();
  const Command* command = find_command(commands, words);
  if (command == nullptr) return explain_commands(commands, words);
  const auto outcome = run_command(*command, Words(words).subspan(split(command->name, ' ').size()));
  if (outcome) return *outcome;
  if (command->on_failure) return command->on_failure(outcome.error());
  print_notice(outcome.error().message);
  return kExitUsage;
}

}  // namespace
}  // namespace warrant::cli

int main(int argc, char** argv) {
  warrant::os::become_sandbox_if_asked(argc, argv);
  namespace cli = warrant::cli;
  try {
    const int code = cli::dispatch({argv + 1, argv + argc});
    if (std::fflush(stdout) == 0) return code;
    cli::print_notice(warrant::fail_errno("cannot write the output").value().message);
  } catch (const std::exception& error) {
    cli::print_notice(error.what());
  }
  return cli::kExitUsage;
}
