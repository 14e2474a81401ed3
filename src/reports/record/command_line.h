// What a recorded command was for, and whether it ran everything, judged from its words alone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warrant::reports {

// Flags, since `tsc` both builds and checks types.
using Purposes = std::uint8_t;
inline constexpr Purposes kForTests = 1;
inline constexpr Purposes kForTypes = 2;
inline constexpr Purposes kForBuild = 4;
inline constexpr Purposes kForLint = 8;
inline constexpr Purposes kForProgram = 16;

struct CommandLine {
  std::string tool;  // Without launchers: "pytest" for `uv run python -m pytest`, "cargo test" for `cargo test`.
  Purposes purposes = 0;
  std::vector<std::string> operands;  // Files and folders that it was pointed at.
  // Every other argument that is not known to be harmless. It may have left something out.
  std::vector<std::string> narrowing;
  std::vector<std::string_view> extensions;  // The files that the tool handles; empty for any.

  std::vector<std::string> words;  // All of them, from the tool's name on.
  bool is_plumbing = false;        // `cd`, `tail`, `git`: it neither tests, checks nor runs the project.
  bool edits = false;              // `sed -i`, `git stash`
  bool may_run_others = false;     // A script or a target, which could hold any command.

  [[nodiscard]] bool has_flag(std::string_view list) const;
  [[nodiscard]] bool same_work_as(const CommandLine& other) const;
};

CommandLine understand_command(std::vector<std::string> argv);
// The step that matters most in a command as a report quotes it.
CommandLine understand_quoted(std::string_view line);

// From a script's or a configured command's name, such as "test" or "typecheck".
Purposes purposes_named(std::string_view name);

}  // namespace warrant::reports
