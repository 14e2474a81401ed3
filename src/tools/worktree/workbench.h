// What the worktree tools have in common.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "broker/tool.h"
#include "os/confined_folder.h"
#include "tools/worktree/options.h"

namespace warrant::tools {

inline constexpr std::string_view kWorkspaceRead = "Workspace.Read";
inline constexpr std::string_view kWorkspaceWrite = "Workspace.Write";
inline constexpr std::string_view kWorktreeScope = "worktree";

class Workbench {
 public:
  explicit Workbench(WorktreeOptions options);

  [[nodiscard]] const WorktreeOptions& options() const { return options_; }
  [[nodiscard]] const std::string& policy_digest() const { return policy_digest_; }

  // The worktree of the caller's episode. Fails if it holds the state or the operator's configuration.
  Result<os::ConfinedFolder> open(const broker::Call& call) const;
  // Adds `tool` and `policy_digest`, which say under what rules a result came about.
  [[nodiscard]] JsonObject stamped(JsonObject result) const;

 private:
  WorktreeOptions options_;
  os::DenyList deny_;
  std::string policy_digest_;
  std::string release_;
};

using SharedWorkbench = std::shared_ptr<const Workbench>;

// One member of a tool's arguments or result.
struct Member {
  std::string_view name;
  std::string_view type;  // A JSON Schema type, or "strings" for an array of them.
  std::string_view description{};
  bool required = false;
};

// A tool that is confined to an episode and charged to `effect`.
broker::Tool worktree_tool(std::string_view name, std::string_view title, std::string_view effect,
                           std::string_view description, std::initializer_list<Member> arguments,
                           std::initializer_list<Member> result);
// The schema of one argument, for adding to it.
JsonObject& argument_schema(broker::Tool& tool, std::string_view name);

// Why one of the named arguments is no path inside a worktree, if that is so.
std::optional<std::string> path_objection(const JsonObject& arguments, std::initializer_list<std::string_view> names);
// "VERB PATH: MESSAGE" as a refusal.
JsonObject file_refusal(std::string_view verb, std::string_view path, const Error& error);

void add_file_tools(broker::ToolTable& table, const SharedWorkbench& bench);
void add_search_tools(broker::ToolTable& table, const SharedWorkbench& bench);
Status add_ail_tools(broker::ToolTable& table, const SharedWorkbench& bench);
void add_history_tools(broker::ToolTable& table, const SharedWorkbench& bench,
                       const std::shared_ptr<ledger::Ledger>& ledger);
void add_record_tool(broker::ToolTable& table);
// Adds nothing unless the operator has named a command.
void add_command_tool(broker::ToolTable& table, const SharedWorkbench& bench,
                      const std::shared_ptr<ledger::Ledger>& ledger);

}  // namespace warrant::tools
