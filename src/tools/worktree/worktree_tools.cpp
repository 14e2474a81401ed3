#include "tools/worktree/worktree_tools.h"

#include <filesystem>
#include <utility>

#include "os/protected_paths.h"
#include "tools/checkout/checkout.h"
#include "tools/worktree/workbench.h"

namespace warrant::tools {

Status add_worktree_tools(broker::ToolTable& table, const std::shared_ptr<ledger::Ledger>& ledger,
                          WorktreeOptions options) {
  std::error_code none;
  for (const auto& note : std::filesystem::directory_iterator(guard_notes(ledger->location().folder), none)) {
    if (!note.path().filename().native().starts_with('.')) WARRANT_TRY(os::finish_abandoned_guard(note));
  }
  const auto bench = std::make_shared<const Workbench>(std::move(options));
  add_file_tools(table, bench);
  WARRANT_TRY(add_ail_tools(table, bench));
  add_search_tools(table, bench);
  add_history_tools(table, bench, ledger);
  add_record_tool(table);
  add_command_tool(table, bench, ledger);
  return {};
}

}  // namespace warrant::tools
