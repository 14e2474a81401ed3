// `ailang-check`: types, effects and contracts.
#include <utility>

#include "tools/ailang/ailang_tools.h"
#include "tools/ailang/inspection.h"

namespace warrant::tools::ailang {
namespace {

// World's clients look for the position inside the message.
JsonArray with_positions(JsonArray diagnostics) {
  for (Json& item : diagnostics) {
    JsonObject& diagnostic = item.as_object();
    diagnostic["message"] =
        fmt::format("{}:{}:{}: {}", text_of(diagnostic, "file"), integer_at(diagnostic, "line").value_or(1),
                    integer_at(diagnostic, "column").value_or(1), text_of(diagnostic, "message"));
  }
  return diagnostics;
}

Result<JsonObject> check_in_worktree(Kit& kit, broker::Call& call) {
  const os::ConfinedFolder folder = WARRANT_TRY(kit.bench->open(call));
  const Result<Findings> findings = Inspection(kit, call, folder).check(call.text("path"), kit.policy().timeout);
  if (!findings && !findings.error().code.empty()) return fail(findings.error());
  if (!findings) return file_refusal("check", call.text("path"), findings.error());
  const JsonArray errors = with_positions(gather(findings->reports, "check", "errors"));
  return JsonObject{{"ok", true},
                    {"passed", findings->passed},
                    {"error_count", errors.size()},
                    {"errors", errors},
                    {"warnings", with_positions(gather(findings->reports, "check", "warnings"))},
                    {"contracts", gather(findings->reports, "check", "contracts")}};
}

}  // namespace

broker::Tool check_tool(const SharedKit& kit) {
  broker::Tool tool = worktree_tool(
      "ailang-check", "Check a program", "Ailang.Check",
      "Checks the types and effects of an .ail file and tries to prove its contracts, without running it.",
      {{"path", "string", "A file, or a folder for all the .ail files beneath it", true}},
      {{"ok", "boolean", "The check ran"},
       {"passed", "boolean", "It found no error"},
       {"error_count", "integer"},
       {"errors", "array", "Each has code, message, file, line, column and often a fix"},
       {"warnings", "array"},
       {"contracts", "array", "Each has function and status: proved, counterexample or unknown"}});
  tool.finish = true;
  tool.handle = [kit](broker::Call& call) { return check_in_worktree(*kit, call); };
  return tool;
}

}  // namespace warrant::tools::ailang
