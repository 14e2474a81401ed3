// A repository in which the test plays a coding agent's client, and calls the hooks as that would.
#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "ledger/ledger.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::test {

class HookedRepository : public testing::Test {
 protected:
  // "repo" holds calc.py, and a test that passes as long as its `value` is 1.
  void SetUp() override;

  void sh(const std::string& command) const;
  // Runs warrant in the repository.
  os::Finished in_repository(std::vector<std::string> arguments) const;

  JsonObject hook(const std::string& name, const std::string& event, JsonObject input) const;
  JsonObject start(const std::string& source = "startup") const;
  // Really runs it, between the events that Claude Code sends.
  void run(const std::string& command) const;
  void edit(const std::string& path, const std::string& content) const;
  JsonObject stop(const std::string& report, JsonObject input = {}) const;
  // Why the agent is sent back, or nothing if it may stop and the user hears nothing either.
  std::string objection_to(const std::string& report) const;

  struct Recorded {
    JsonObject exec;
    JsonObject facts;
    std::string episode;
    std::string out;
    ledger::Index entry = 0;
  };
  [[nodiscard]] std::vector<Recorded> commands() const;

  Scratch scratch;
  std::string session = "one";
  std::string folder = "repo";  // The agent's.
  std::vector<std::string> options;
};

inline constexpr const char* kRunTests = "python3 -m unittest";

}  // namespace warrant::test
