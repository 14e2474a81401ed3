// What Lisp can ask of the outside, as tools. They have a table of their own, so that clients
// are not offered them twice, and pass through a broker like any other.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "broker/tool.h"
#include "os/confined_folder.h"
#include "tools/worktree/change_recorder.h"
#include "tools/worktree/workbench.h"

namespace warrant::tools {

// Either a folder of the user's own, or the worktree of the caller's episode.
struct ReplPlace {
  Path own_folder;
  SharedWorkbench bench;
  // Only in the user's own folder.
  std::function<Status(const std::string& source)> load_knowledge;
  std::function<Status(const Path& program)> load_program;

  [[nodiscard]] bool in_episode() const { return own_folder.empty(); }
  Result<os::ConfinedFolder> open(const broker::Call& call) const;
  // Where the state lies within the user's folder; empty if it lies elsewhere.
  [[nodiscard]] std::string state_within(const broker::Call& call) const;
};

// Each gives {ok: true, value}, or a refusal that may have a `type` such as "file/not-found".
broker::ToolTable repl_operations(const ReplPlace& place);

// The rest is for the files of this folder.

// An error without a code is a failure of the call; one with a code is a refusal of that type.
using ReplHandler = std::function<Result<Json>(broker::Call&)>;
broker::Tool repl_operation(const ReplPlace& place, std::string_view name, std::string_view effect,
                            std::initializer_list<Member> arguments, ReplHandler handler);
// Inside an episode the tool only refuses.
broker::Tool for_the_user_only(const ReplPlace& place, broker::Tool tool);

void add_file_operations(broker::ToolTable& table, const ReplPlace& place);
void add_git_operations(broker::ToolTable& table, const ReplPlace& place);

// One of file/read, write, append, ls, exists?, delete and move. Without a recorder it leaves no record.
Result<Json> perform_on_files(std::string_view operation, const JsonObject& arguments, const os::ConfinedFolder& folder,
                              ChangeRecorder* recorder);
// {path, text} of the first of STEM.clj and STEM.cljc that `read` finds under one of the roots.
Result<Json> find_lisp_source(std::string_view stem, const std::vector<Path>& roots,
                              const std::function<Result<std::string>(const Path&)>& read);

inline constexpr std::string_view kFileNotFound = "file/not-found";

}  // namespace warrant::tools
