// file/*, and reading the source that require, load-file and ail/call need.
#include <utility>

#include "base/unicode.h"
#include "tools/repl/operations.h"

namespace warrant::tools {
namespace {

constexpr Member kLispPath{"path", "string", "", true};
constexpr Member kLispText{"text", "string", "", true};

// An absolute path is as good as a relative one if it stays within the folder.
std::string path_within(const os::ConfinedFolder& folder, std::string_view path) {
  const Path relative = Path(path).lexically_relative(folder.root());
  return path.starts_with('/') && !relative.empty() && *relative.begin() != ".." ? relative.string()
                                                                                 : std::string(path);
}

Failure file_failure(std::string_view path, const Error& error) {
  const std::string_view type = error.code == os::kNotFound    ? kFileNotFound
                                : error.code == os::kEscapes   ? "file/outside"
                                : error.code == os::kProtected ? "file/protected"
                                                               : "file/failed";
  if (type == kFileNotFound) return fail_with(type, "{}: no such file or folder", path);
  return fail_with(type, "{}: {}", path, error.message);
}

Result<Json> read_exact_text(const os::ConfinedFolder& folder, const std::string& path) {
  std::string bytes = WARRANT_TRY(folder.read(path));
  if (!is_valid_utf8(bytes) || bytes.find('\0') != std::string::npos)
    bytes = WARRANT_TRY(decode_text(std::move(bytes)));
  return Json(bytes);
}

Result<Json> list_names(const os::ConfinedFolder& folder, const std::string& path) {
  JsonArray names;
  for (const os::FileInfo& entry : WARRANT_TRY(folder.list(path))) names.emplace_back(repair_utf8(entry.name()));
  return Json(std::move(names));
}

Status change_files(std::string_view operation, const std::string& path, const JsonObject& arguments,
                    const os::ConfinedFolder& folder, ChangeRecorder* recorder) {
  const auto done = [](const auto& outcome) { return outcome ? Status() : fail(outcome.error()); };
  if (operation == "file/delete") {
    std::vector<os::FileChange> removed;
    return recorder != nullptr ? recorder->remove(path, false) : folder.remove(path, false, removed);
  }
  if (operation == "file/move") {
    const std::string to = path_within(folder, string_at(arguments, "to").value_or(""));
    return recorder != nullptr ? recorder->move(path, to) : done(folder.move(path, to));
  }
  const auto text = string_at(arguments, "text");
  if (!text) return fail("the text must be a string");
  const auto make_bytes = [&](const std::optional<os::FileContent>& old) -> Result<std::string> {
    return (old && operation == "file/append" ? old->bytes : "") + std::string(*text);
  };
  return recorder != nullptr ? recorder->write(path, make_bytes) : done(folder.rewrite(path, make_bytes));
}

Result<Json> file_answer(std::string_view operation, const std::string& path, const JsonObject& arguments,
                         const os::ConfinedFolder& folder, ChangeRecorder* recorder) {
  if (operation == "file/read") return read_exact_text(folder, path);
  if (operation == "file/ls") return list_names(folder, path);
  if (operation == "file/exists?") return Json(folder.stat(path).has_value());
  WARRANT_TRY(change_files(operation, path, arguments, folder, recorder));
  return Json(true);
}

void note_read(broker::Call& call, const os::ConfinedFolder& folder, std::string_view path) {
  if (const auto info = folder.stat(path_within(folder, path)))
    call.note("reads", JsonArray{Json(repair_utf8(info->path))});
}

Result<std::string> read_source(broker::Call& call, const os::ConfinedFolder& folder, const std::string& path) {
  Result<std::string> text = folder.read(path_within(folder, path));
  if (text) text = decode_text(*std::move(text));
  if (!text) return file_failure(path, text.error());
  note_read(call, folder, path);
  return text;
}

broker::Tool reading_operation(const ReplPlace& place, std::string_view name) {
  return repl_operation(place, name, kWorkspaceRead, {kLispPath}, [=](broker::Call& call) -> Result<Json> {
    const os::ConfinedFolder folder = WARRANT_TRY(place.open(call));
    Result<Json> answer = perform_on_files(name, call.arguments(), folder, nullptr);
    if (answer && name == "file/read") note_read(call, folder, call.text("path"));
    return answer;
  });
}

broker::Tool changing_operation(const ReplPlace& place, std::string_view name,
                                std::initializer_list<Member> arguments) {
  broker::Tool tool = repl_operation(place, name, kWorkspaceWrite, arguments, [=](broker::Call& call) -> Result<Json> {
    os::ConfinedFolder folder = WARRANT_TRY(place.open(call));
    ChangeRecorder recorder(call, folder, ChangeRecorder::Operations::kOne);
    Result<Json> answer = perform_on_files(name, call.arguments(), folder, &recorder);
    recorder.finish();
    if (recorder.store_failure()) return fail("{}", recorder.store_failure()->message);
    return answer;
  });
  tool.reach = broker::Reach::kAnnounced;
  return tool;
}

broker::Tool source_operation(const ReplPlace& place, std::string_view name, std::string_view effect) {
  return repl_operation(place, name, effect, {kLispPath}, [=](broker::Call& call) -> Result<Json> {
    const os::ConfinedFolder folder = WARRANT_TRY(place.open(call));
    const std::string text = WARRANT_TRY(read_source(call, folder, std::string(call.text("path"))));
    return Json(text);
  });
}

}  // namespace

Result<Json> perform_on_files(std::string_view operation, const JsonObject& arguments, const os::ConfinedFolder& folder,
                              ChangeRecorder* recorder) {
  const auto path = string_at(arguments, "path");
  if (!path) return fail_with("file/failed", "the path must be a string");
  Result<Json> answer = file_answer(operation, path_within(folder, *path), arguments, folder, recorder);
  if (!answer) return file_failure(*path, answer.error());
  return answer;
}

Result<Json> find_lisp_source(std::string_view stem, const std::vector<Path>& roots,
                              const std::function<Result<std::string>(const Path&)>& read) {
  for (const Path& root : roots) {
    for (const std::string_view extension : {".clj", ".cljc"}) {
      const Path path = root / fmt::format("{}{}", stem, extension);
      const Result<std::string> text = read(path);
      if (text) return Json(JsonObject{{"path", path.string()}, {"text", *text}});
      if (text.error().code != kFileNotFound) return fail(text.error());
    }
  }
  return fail_with(kFileNotFound,
                   "Could not locate {}.clj in this folder, src or test; (all-ns) lists what is built in", stem);
}

void add_file_operations(broker::ToolTable& table, const ReplPlace& place) {
  for (const std::string_view name : {"file/read", "file/ls", "file/exists?"})
    table.add(reading_operation(place, name));
  table.add(changing_operation(place, "file/write", {kLispPath, kLispText}));
  table.add(changing_operation(place, "file/append", {kLispPath, kLispText}));
  table.add(changing_operation(place, "file/delete", {kLispPath}));
  table.add(changing_operation(place, "file/move", {kLispPath, {"to", "string", "", true}}));
  table.add(source_operation(place, "source/read", kWorkspaceRead));
  broker::Tool modules = source_operation(place, "ail/read", "Ailang.Run");
  modules.plan = [](const JsonObject& arguments) -> std::optional<std::string> {
    if (string_at(arguments, "path")->ends_with(".ail")) return std::nullopt;
    return "the file's name must end in .ail";
  };
  table.add(std::move(modules));
  table.add(repl_operation(place, "source/find", kWorkspaceRead, {{"stem", "string", "", true}},
                           [=](broker::Call& call) -> Result<Json> {
                             const os::ConfinedFolder folder = WARRANT_TRY(place.open(call));
                             return find_lisp_source(call.text("stem"), {"", "src", "test"},
                                                     [&](const Path& path) { return read_source(call, folder, path); });
                           }));
}

}  // namespace warrant::tools
