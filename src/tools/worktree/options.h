// What the operator allows in every episode. No client can change any of it.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/file.h"
#include "base/json.h"
#include "base/limit.h"
#include "os/deny_list.h"

namespace warrant::tools {

// Bounds running, checking, proving, testing and searching alike.
struct RunPolicy {
  std::vector<std::string> allowed_caps = {"FS", "IO"};
  std::vector<std::string> deny_write = os::DenyList::default_patterns();
  std::map<std::string, std::string> environment;  // All that a program with Env can see.
  std::chrono::milliseconds timeout{8000};
  std::uint64_t memory_bytes = 512 * kMiB;
  std::uint64_t output_bytes = kMiB;
  std::uint64_t file_operations = 1000;
  bool allow_unguarded = false;

  // With the names of AILANG World's policy file, and without the environment's values.
  [[nodiscard]] JsonObject json() const;
  // The reverse of `json`, for a replay. The environment stays empty.
  static RunPolicy from_json(const JsonObject& json);
  [[nodiscard]] Digest digest() const;
  [[nodiscard]] bool allows(std::string_view capability) const;
};

// A command that agents may run as `workspace-exec`. The word "{args}" stands for the agent's own arguments, and
// "{junit}" anywhere in a word for the path of a JUnit file that the command is to write.
struct NamedCommand {
  std::string name;
  std::vector<std::string> words;

  // Reads NAME=COMMAND. Quotes group words; nothing else of a shell applies.
  static Result<NamedCommand> parse(std::string_view text);
};

struct CommandPolicy {
  std::vector<NamedCommand> named;
  std::vector<Path> readable;  // Besides the system's own folders, such as a toolchain in the user's home.
  std::map<std::string, std::string> environment;
  std::chrono::milliseconds timeout = std::chrono::minutes(10);
};

struct WorktreeOptions {
  RunPolicy run;
  CommandPolicy commands;
  Path examples_folder;  // Empty for the examples that are built in.
  Path config_file;      // Where these options came from, if from a file. No worktree may hold it.
};

}  // namespace warrant::tools
