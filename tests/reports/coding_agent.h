// Plays a coding agent that has its own editing tools, with the hooks called as its client would call them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/projects.h"

namespace warrant::test {

class CodingAgent {
 public:
  // Attaches the project as the episode "work". `hook_options` go to `warrant hook config`.
  explicit CodingAgent(Project project, std::vector<std::string> hook_options = {});

  void write(const Files& files) const;
  // With the agent's own tools, which the hooks see.
  void edit(const std::string& path, const std::string& content) const;
  void shell(const std::string& command) const;
  // Reports a command to the hooks without running it, for a runner that need not be installed.
  void tell(const std::string& command, const std::string& output, int exit_code) const;
  // Through `warrant exec`.
  os::Finished exec(std::vector<std::string> command, std::vector<std::string> options = {}) const;
  os::Finished run_tests() const;
  os::Finished run_filtered_tests() const;

  // Runs the command that the printed configuration gives for the event, and returns its answer.
  JsonObject hook(const std::string& event, JsonObject input) const;
  JsonObject stop(const Json& message, bool is_retry = false) const;
  [[nodiscard]] JsonObject verify(const std::string& claim) const;

  Scratch scratch;

 private:
  void build() const;
  void around(const std::string& command, const std::function<os::Finished()>& run) const;

  Project project_;
  JsonObject configuration_;
};

}  // namespace warrant::test
