// Reading, writing, editing, moving and deleting files.
#include <algorithm>
#include <functional>
#include <utility>

#include "base/limit.h"
#include "base/unicode.h"
#include "tools/worktree/change_recorder.h"
#include "tools/worktree/text_edit.h"
#include "tools/worktree/workbench.h"

namespace warrant::tools {
namespace {

constexpr Limit kReadSize{"read-size", 4 * kMiB, "bytes", "read fewer lines at a time, with offset and limit"};
constexpr std::int64_t kLinesInAPage = 2000;
constexpr Member kPathArgument{"path", "string", "Relative to the worktree", true};
constexpr Member kOkMember{"ok", "boolean"};
constexpr Member kReleaseMember{"tool", "string"};
constexpr Member kPolicyMember{"policy_digest", "string"};

Result<JsonObject> read_text(broker::Call& call, const os::ConfinedFolder& folder) {
  const os::FileInfo info = WARRANT_TRY(folder.stat(call.text("path")));
  const os::FileContent file = WARRANT_TRY(folder.content_of(info));
  JsonObject result{{"ok", true}};
  std::string_view text = file.bytes;
  const auto offset = integer_at(call.arguments(), "offset");
  const auto limit = integer_at(call.arguments(), "limit");
  if (offset || limit) {
    const std::int64_t count = std::min(limit.value_or(kLinesInAPage), kLinesInAPage);
    const LinePage page = page_of_lines(text, offset.value_or(1), count);
    text = page.text;
    result["offset"] = offset.value_or(1);
    result["limit"] = count;
    result["total_lines"] = page.total_lines;
  }
  WARRANT_TRY(kReadSize.check(text.size()));
  if (const auto bad = find_invalid_utf8(text)) {
    const auto line = offset.value_or(1) + std::ranges::count(text.substr(0, *bad), '\n');
    return fail(
        "line {} is not UTF-8 text; read other lines with offset and limit, or ask the operator to convert the file",
        line);
  }
  result["content"] = text;
  call.note("reads", JsonArray{Json(repair_utf8(info.path))});
  return result;
}

broker::Tool read_tool(const SharedWorkbench& bench) {
  broker::Tool tool = worktree_tool("ailang-read", "Read a file", kWorkspaceRead,
                                    "Reads a text file of the worktree, whole or a page of lines at a time.",
                                    {kPathArgument,
                                     {"offset", "integer", "The first line to read, from 1"},
                                     {"limit", "integer", "How many lines; at most 2000 are given"}},
                                    {kOkMember,
                                     {"content", "string"},
                                     {"offset", "integer"},
                                     {"limit", "integer"},
                                     {"total_lines", "integer"},
                                     kReleaseMember,
                                     kPolicyMember});
  argument_schema(tool, "offset")["minimum"] = 1;
  argument_schema(tool, "limit")["minimum"] = 1;
  tool.handle = [bench](broker::Call& call) -> Result<JsonObject> {
    auto result = read_text(call, WARRANT_TRY(bench->open(call)));
    return bench->stamped(result ? std::move(*result) : file_refusal("read", call.text("path"), result.error()));
  };
  return tool;
}

// May add to the result.
using FileOperation = std::function<Status(const broker::Call&, ChangeRecorder&, JsonObject&)>;

// `subject` is the argument that a refusal names after the verb.
broker::Tool changing_tool(const SharedWorkbench& bench, broker::Tool tool, std::string_view verb,
                           std::string_view subject, FileOperation operation) {
  tool.annotations = {.read_only = false, .destructive = true, .idempotent = verb == "write"};
  tool.reach = broker::Reach::kAnnounced;
  tool.handle = [=, operation = std::move(operation)](broker::Call& call) -> Result<JsonObject> {
    os::ConfinedFolder folder = WARRANT_TRY(bench->open(call));
    ChangeRecorder recorder(call, folder, ChangeRecorder::Operations::kOne);
    JsonObject result{{"ok", true}};
    const Status outcome = operation(call, recorder, result);
    recorder.finish();
    if (recorder.store_failure()) return fail(*recorder.store_failure());
    return bench->stamped(outcome ? std::move(result) : file_refusal(verb, call.text(subject), outcome.error()));
  };
  return tool;
}

void tell_if_unchanged(const std::optional<os::FileContent>& old, std::string_view bytes, JsonObject& result) {
  if (!old || old->bytes != bytes) return;
  result["changed"] = false;
  result["notice"] = "nothing changed: the file already had exactly this text";
}

Status write_whole_file(const broker::Call& call, ChangeRecorder& files, JsonObject& result) {
  return files.write(call.text("path"), [&](const std::optional<os::FileContent>& old) -> Result<std::string> {
    tell_if_unchanged(old, call.text("content"), result);
    return std::string(call.text("content"));
  });
}

Status edit_text(const broker::Call& call, ChangeRecorder& files, JsonObject& result) {
  return files.write(call.text("path"), [&](const std::optional<os::FileContent>& old) -> Result<std::string> {
    if (!old) return fail("openat {}: no such file or directory", call.text("path"));
    Replaced edited;
    if (bool_at(call.arguments(), "replace_all") == true) {
      edited = WARRANT_TRY(
          replace_everywhere(old->bytes, call.text("old_text"), call.text("new_text"), os::kConfinedFileBytes));
      result["replacements"] = edited.places;
    } else {
      edited.content = WARRANT_TRY(replace_once(old->bytes, call.text("old_text"), call.text("new_text")));
    }
    tell_if_unchanged(old, edited.content, result);
    return std::move(edited.content);
  });
}

Status move_path(const broker::Call& call, ChangeRecorder& files, JsonObject& /*result*/) {
  return files.move(call.text("from"), call.text("to"));
}

Status delete_path(const broker::Call& call, ChangeRecorder& files, JsonObject& /*result*/) {
  return files.remove(call.text("path"), bool_at(call.arguments(), "recursive").value_or(false));
}

}  // namespace

void add_file_tools(broker::ToolTable& table, const SharedWorkbench& bench) {
  const std::initializer_list<Member> result = {kOkMember, kReleaseMember, kPolicyMember};
  const std::initializer_list<Member> written = {kOkMember,
                                                 {"changed", "boolean", "Present, and false, if the file is as it was"},
                                                 {"notice", "string"},
                                                 {"replacements", "integer", "With replace_all: in how many places"},
                                                 kReleaseMember,
                                                 kPolicyMember};
  table.add(read_tool(bench));
  table.add(changing_tool(bench,
                          worktree_tool("ailang-write", "Write a file", kWorkspaceWrite,
                                        "Creates a file, with any missing folders, or replaces all of it.",
                                        {kPathArgument, {"content", "string", "The whole new text", true}}, written),
                          "write", "path", write_whole_file));
  table.add(changing_tool(
      bench,
      worktree_tool("ailang-edit", "Edit a file", kWorkspaceWrite,
                    "Replaces one passage of a file, or each place where it occurs. Read the file first.",
                    {kPathArgument,
                     {"old_text", "string", "Must occur in exactly one place, unless replace_all is set", true},
                     {"new_text", "string", "What takes its place", true},
                     {"replace_all", "boolean", "Replace every place"}},
                    written),
      "edit", "path", edit_text));
  table.add(changing_tool(
      bench,
      worktree_tool(
          "workspace-move", "Move a file", kWorkspaceWrite,
          "Moves or renames a file or folder. It never replaces what is there.",
          {{"from", "string", "Relative to the worktree", true}, {"to", "string", "The whole new path", true}}, result),
      "move", "from", move_path));
  table.add(changing_tool(
      bench,
      worktree_tool("workspace-delete", "Delete a file", kWorkspaceWrite, "Deletes a file, a symlink or a folder.",
                    {kPathArgument, {"recursive", "boolean", "Also delete what a folder holds"}}, result),
      "delete", "path", delete_path));
}

}  // namespace warrant::tools
