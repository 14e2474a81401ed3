// A real repository, an episode on it, and the worktree tools behind a real broker, all in one scratch folder.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "broker/broker.h"
#include "support/results.h"
#include "support/scratch.h"
#include "tools/worktree/options.h"

namespace warrant::test {

class EpisodeTest : public testing::Test {
 protected:
  // The repository is "repo", with one commit that holds README.md and a .gitignore for build/ and *.log.
  EpisodeTest();

  // Each starts the episode "ep", and opens the broker with `options`.
  void start_episode();
  void attach_episode();
  void open_broker();

  // What it printed. A failure ends the test.
  std::string git(std::vector<std::string> arguments, std::string_view folder = "repo") const;
  void commit_all() const;
  // A caller with exactly these grants, such as "Workspace.Read=worktree:5".
  broker::Caller token(const std::vector<std::string>& grants, std::string episode = "ep") const;

  // As the operator, unless `caller` is set.
  JsonObject call(std::string tool, JsonObject arguments);
  // The reason for a refusal, to be matched.
  std::string refusal(std::string tool, JsonObject arguments);

  void put(std::string_view path, std::string_view content) const { scratch.write((root / path).native(), content); }
  [[nodiscard]] std::string get(std::string_view path) const { return must(read_file(root / path)); }
  [[nodiscard]] bool has(std::string_view path) const;

  [[nodiscard]] ledger::Record last_record() const;
  [[nodiscard]] JsonObject last_fact(std::string_view name) const;
  [[nodiscard]] std::string attachment(const ledger::Record& record, std::string_view name) const;
  // Such as "created a.txt".
  [[nodiscard]] static std::vector<std::string> changes_of(const JsonObject& facts);
  [[nodiscard]] std::vector<std::string> last_changes() const { return changes_of(last_record().invocation.facts); }

  Scratch scratch;
  tools::WorktreeOptions options;
  Path root;
  std::shared_ptr<ledger::Ledger> ledger;
  std::unique_ptr<broker::Broker> door;
  broker::Caller caller = broker::Caller::the_operator("ep");
};

inline std::string text_at(const JsonObject& object, std::string_view key) {
  return std::string(string_at(object, key).value_or("(absent from " + to_json(object) + ")"));
}

}  // namespace warrant::test
