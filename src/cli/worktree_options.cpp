#include "cli/worktree_options.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "base/clock.h"
#include "base/text.h"

namespace warrant::cli {
namespace {

Result<std::map<std::string, std::string>> variables_from(const Arguments& arguments, std::string_view key) {
  std::map<std::string, std::string> variables;
  for (const std::string& text : arguments.list(key)) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) return fail("--{} takes NAME=VALUE, not \"{}\"", key, text);
    variables[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return variables;
}

Result<std::vector<std::string>> capabilities_from(const std::vector<std::string>& lists) {
  constexpr std::array<std::string_view, 6> kOffered = {"Clock", "Declassify", "Env", "FS", "IO", "Rand"};
  std::vector<std::string> names;
  const std::string all = join(lists, ",");
  for (const std::string_view piece : split(all, ',')) {
    const std::string_view name = trim(piece);
    if (name.empty() || std::ranges::count(names, name) > 0) continue;
    if (std::ranges::count(kOffered, name) == 0)
      return fail("--run-caps cannot offer {}; choose from {}", name, join(kOffered, ", "));
    names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

Result<std::uint64_t> size_or(const Arguments& arguments, std::string_view key, std::uint64_t unit,
                              std::uint64_t fallback) {
  constexpr std::uint64_t kLargest = 1024 * 1024;
  const std::uint64_t count = WARRANT_TRY(arguments.count_or(key, fallback / unit));
  if (count == 0 || count > kLargest) return fail("--{} must be from 1 to {}", key, kLargest);
  return count * unit;
}

Result<tools::RunPolicy> run_policy_from(const Arguments& arguments) {
  tools::RunPolicy policy;
  if (arguments.has("run-caps")) policy.allowed_caps = WARRANT_TRY(capabilities_from(arguments.list("run-caps")));
  if (arguments.has("no-default-deny")) policy.deny_write.clear();
  for (const std::string& pattern : arguments.list("deny-write")) {
    if (trim(pattern).empty() || pattern.starts_with('!') || std::ranges::count(split(pattern, '/'), "..") > 0) {
      return fail("--deny-write takes a pattern from the worktree's root, such as deploy/ or *.pem, not \"{}\"",
                  pattern);
    }
    policy.deny_write.push_back(pattern);
  }
  policy.environment = WARRANT_TRY(variables_from(arguments, "run-env"));
  policy.timeout = WARRANT_TRY(duration_or(arguments, "run-timeout", policy.timeout));
  policy.memory_bytes = WARRANT_TRY(size_or(arguments, "run-memory", kMiB, policy.memory_bytes));
  policy.output_bytes = WARRANT_TRY(size_or(arguments, "run-output", kKiB, policy.output_bytes));
  policy.file_operations = WARRANT_TRY(arguments.count_or("run-file-operations", policy.file_operations));
  policy.allow_unguarded = arguments.has("allow-unguarded");
  return policy;
}

Result<tools::CommandPolicy> command_policy_from(const Arguments& arguments) {
  tools::CommandPolicy policy;
  for (const std::string& text : arguments.list("command")) {
    tools::NamedCommand command = WARRANT_TRY(tools::NamedCommand::parse(text));
    if (std::ranges::count(policy.named, command.name, &tools::NamedCommand::name) > 0)
      return fail("two commands are named {}", command.name);
    policy.named.push_back(std::move(command));
  }
  for (const std::string& text : arguments.list("command-read")) {
    std::error_code error;
    const Path path = std::filesystem::absolute(text, error).lexically_normal();
    if (!std::filesystem::exists(path, error)) return fail("--command-read: {} does not exist", text);
    if (path == path.root_path())
      return fail("--command-read / would show commands every file and socket; name the folders that they need");
    policy.readable.push_back(path);
  }
  policy.environment = WARRANT_TRY(variables_from(arguments, "command-env"));
  policy.timeout = WARRANT_TRY(duration_or(arguments, "command-timeout", policy.timeout));
  return policy;
}

}  // namespace

Result<std::chrono::milliseconds> duration_or(const Arguments& arguments, std::string_view key,
                                              std::chrono::milliseconds fallback) {
  const auto text = arguments.value(key);
  if (!text) return fallback;
  const auto duration = parse_duration(*text);
  if (!duration || duration->count() == 0 || *duration > std::chrono::weeks(1))
    return fail("--{} takes a duration from 1ms to 1w, such as 30s, not \"{}\"", key, *text);
  return *duration;
}

std::vector<Option> with_worktree_options(std::vector<Option> options) {
  options.insert(
      options.end(),
      {
          list_option("--deny-write", "PATTERN", "Also keep these paths read-only, written as in .gitignore"),
          flag_option("--no-default-deny", "Let agents change .github/, .claude/ and the like; .git stays read-only"),
          list_option("--run-caps", "LIST",
                      "What programs may use; IO,FS by default, and also Clock, Rand, Env, Declassify"),
          list_option("--run-env", "NAME=VALUE", "A variable for programs that have Env"),
          value_option("--run-timeout", "DURATION", "For each run, check, test or search; 8s by default"),
          value_option("--run-memory", "MIB", "For each run, check or test; 512 by default"),
          value_option("--run-output", "KIB", "What a run may print; 1024 by default"),
          value_option("--run-file-operations", "COUNT", "For each run; 1000 by default"),
          flag_option("--allow-unguarded", "Run programs even where the kernel has no seccomp to confine them"),
          value_option("--examples-dir", "DIR", "Offer these .ail files as examples, in place of those built in"),
          list_option("--command", "NAME=COMMAND",
                      "Offer a command as workspace-exec; {args} and {junit} are filled in"),
          list_option("--command-read", "PATH", "Let commands read this too, such as a toolchain outside /usr"),
          list_option("--command-env", "NAME=VALUE", "A variable for commands, such as PATH"),
          value_option("--command-timeout", "DURATION", "For each command; 10m by default"),
      });
  return options;
}

Result<tools::WorktreeOptions> read_worktree_options(const Arguments& arguments) {
  tools::WorktreeOptions options;
  options.run = WARRANT_TRY(run_policy_from(arguments));
  options.commands = WARRANT_TRY(command_policy_from(arguments));
  options.examples_folder = arguments.value_or("examples-dir", "");
  options.config_file = arguments.value_or("config", "");
  return options;
}

}  // namespace warrant::cli
