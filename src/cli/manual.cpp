// warrant manual and warrant completions, both made from the table of commands.
#include <map>

#include "base/embedded.h"
#include "base/text.h"
#include "cli/command.h"

namespace warrant::cli {
namespace {

std::vector<Command> listed_commands() {
  std::vector<Command> commands = all_commands();
  for (Command& command : commands) {
    if (command.configurable) command.options.push_back(config_option());
  }
  return commands;
}

// A line that starts with a dot or an apostrophe would be a request.
std::string roff(std::string_view text) {
  const std::string escaped = replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
  return "\\&" + replace_all(escaped, "\n", "\n\\&");
}

Result<int> print_manual(const Arguments& /*arguments*/) {
  fmt::print(
      ".TH WARRANT 1 \"\" \"warrant {}\"\n.SH NAME\nwarrant \\- check what AI agents say, and confine and record what "
      "they do\n.SH SYNOPSIS\n.B warrant\n.I command\n.RI [ options ]\n.SH COMMANDS\n",
      version());
  for (const Command& command : listed_commands()) {
    fmt::print(".SS warrant {}\n{}.\n", command.name, roff(command.summary));
    for (const Option& option : command.options) {
      const std::string names = option.is_positional() ? "" : replace_all(option.names, ",", ", ") + " ";
      fmt::print(".TP\n\\fB{}\\fI{}\\fR\n{}\n", roff(names), roff(option.placeholder), roff(option.help));
    }
    fmt::print(".PP\n.EX\n{}\n.EE\n", roff(command.example));
  }
  fmt::print(
      ".SH EXIT STATUS\n0 for success, 1 for a negative answer, 2 for bad usage or unreadable input.\n.SH ENVIRONMENT\n"
      ".TP\n.B WARRANT_STATE\nThe state folder; by default $XDG_STATE_HOME/warrant.\n"
      ".TP\n.B WORLD_SESSION\nThe token of a client on standard input and output.\n"
      ".SH SEE ALSO\n.I /usr/share/doc/warrant/\n");
  return kExitSuccess;
}

// For each start of a command line, such as "" or "episode" or "episode new", the words that may come next.
std::map<std::string, std::vector<std::string>> next_words() {
  std::map<std::string, std::vector<std::string>> next;
  for (const Command& command : listed_commands()) {
    const auto words = split(command.name, ' ');
    if (next[""].empty() || next[""].back() != words[0]) next[""].emplace_back(words[0]);
    if (words.size() > 1) next[std::string(words[0])].emplace_back(words[1]);
    next[command.name].emplace_back("--help");
    for (const Option& option : command.options) {
      if (!option.is_positional()) next[command.name].push_back("--" + option.key());
    }
  }
  return next;
}

std::string bash_completions() {
  const auto next = next_words();
  std::string cases;
  // Backwards, so that "episode new" is tried before "episode".
  for (auto entry = next.rbegin(); entry != next.rend(); ++entry) {
    const auto& [start, words] = *entry;
    cases += fmt::format("    '{} '{}) words='{}' ;;\n", start, start.empty() ? "" : "*", join(words, " "));
  }
  return fmt::format(R"(_warrant() {{
  local words current=${{COMP_WORDS[COMP_CWORD]}}
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  # Where only options would fit, leave a word without a dash to file names.
  [[ $words == --* && $current != -* ]] && words=
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _warrant warrant
)",
                     cases);
}

std::string fish_completions() {
  std::string script;
  for (const auto& [start, words] : next_words()) {
    std::vector<std::string> conditions;
    for (const auto word : split_words(start))
      conditions.push_back(fmt::format("__fish_seen_subcommand_from {}", word));
    const std::string condition = start.empty() ? "__fish_use_subcommand" : join(conditions, "; and ");
    for (const std::string& word : words) {
      script += fmt::format("complete -c warrant -n '{}' {}\n", condition,
                            word.starts_with("--") ? "-l " + word.substr(2) : "-f -a " + word);
    }
  }
  return script;
}

std::string zsh_completions() {
  const auto next = next_words();
  std::string cases;
  for (auto entry = next.rbegin(); entry != next.rend(); ++entry) {
    const auto& [start, words] = *entry;
    cases += fmt::format("  '{} '{}) compadd -- {}{} ;;\n", start, start.empty() ? "" : "*", join(words, " "),
                         words[0].starts_with("--") ? "; _files" : "");
  }
  return fmt::format("#compdef warrant\ncase \"${{words[2,CURRENT-1]}} \" in\n{}esac\n", cases);
}

Result<int> print_completions(const Arguments& arguments) {
  const std::map<std::string, std::string (*)()> shells{
      {"bash", bash_completions}, {"fish", fish_completions}, {"zsh", zsh_completions}};
  const auto shell = shells.find(arguments.value_or("shell", ""));
  if (shell == shells.end()) return fail("the shell must be bash, fish or zsh");
  fmt::print("{}", shell->second());
  return kExitSuccess;
}

const Registration kManual([] {
  return Command{
      .name = "manual", .summary = "Print the man page", .example = "warrant manual | man -l -", .run = print_manual};
});

const Registration kCompletions([] {
  return Command{.name = "completions",
                 .summary = "Print completions for a shell",
                 .example = "source <(warrant completions bash)",
                 .options = {required(value_option("shell", "bash|fish|zsh", "The shell"))},
                 .run = print_completions};
});

}  // namespace
}  // namespace warrant::cli
