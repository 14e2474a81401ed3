// git/*. Each sees only what lies under the session's folder, and never the state. Hooks do not run.
#include <algorithm>
#include <chrono>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "broker/episodes.h"
#include "os/git.h"
#include "tools/checkout/checkout.h"
#include "tools/repl/operations.h"

namespace warrant::tools {
namespace {

using GitWords = std::vector<std::string>;

constexpr std::string_view kGitFailed = "git/failed";
constexpr std::chrono::minutes kGitPatience(5);

// As git would show the file once it had been added.
std::string new_file_diff(const std::string& path, const os::FileContent& file) {
  const std::string_view mode = file.kind == os::FileKind::kSymlink      ? "120000"
                                : file.kind == os::FileKind::kExecutable ? "100755"
                                                                         : "100644";
  std::string diff = fmt::format("diff --git a/{0} b/{0}\nnew file mode {1}\n", path, mode);
  if (file.bytes.empty()) return diff;
  if (file.bytes.find('\0') != std::string::npos)
    return diff + fmt::format("Binary files /dev/null and b/{} differ\n", path);
  std::vector<std::string_view> lines = split(file.bytes, '\n');
  if (lines.back().empty()) lines.pop_back();
  diff += fmt::format("--- /dev/null\n+++ b/{}\n@@ -0,0 +1{} @@\n", path,
                      lines.size() == 1 ? "" : fmt::format(",{}", lines.size()));
  for (const std::string_view line : lines) diff.append("+").append(line).append("\n");
  return file.bytes.ends_with('\n') ? diff : diff + "\\ No newline at end of file\n";
}

class LispRepository {
 public:
  LispRepository(const ReplPlace& place, broker::Call& call) : place_(place), call_(call) {}

  Result<Json> status() {
    WARRANT_TRY(git({"rev-parse", "--is-inside-work-tree"}));
    const GitWords modified = WARRANT_TRY(names({"diff", "--name-only", "--relative", "--no-renames", "-z"}));
    const GitWords staged = WARRANT_TRY(names({"diff", "--cached", "--name-only", "--relative", "--no-renames", "-z"}));
    const GitWords untracked = WARRANT_TRY(new_files());
    return Json(JsonObject{{"branch", trim(git({"symbolic-ref", "--short", "HEAD"}).value_or("HEAD"))},
                           {"modified", json_strings(modified)},
                           {"untracked", json_strings(untracked)},
                           {"staged", json_strings(staged)},
                           {"clean", modified.empty() && staged.empty() && untracked.empty()}});
  }

  Result<Json> diff() {
    WARRANT_TRY(git({"rev-parse", "--is-inside-work-tree"}));
    const std::string base =
        has("HEAD") ? "HEAD" : std::string(trim(WARRANT_TRY(git({"hash-object", "-t", "tree", "/dev/null"}))));
    std::string text = WARRANT_TRY(on_paths({"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--relative",
                                             "--src-prefix=a/", "--dst-prefix=b/", base}));
    const os::ConfinedFolder folder = WARRANT_TRY(place_.open(call_));
    for (const os::FileInfo& file : files_among(folder, WARRANT_TRY(new_files()))) {
      const Result<os::FileContent> content = folder.content_of(file);
      text += content ? new_file_diff(file.path, *content)
                      : fmt::format("diff --git a/{0} b/{0}\nnew file, not shown: {1}\n", file.path,
                                    content.error().message);
      if (const Status size = os::kConfinedFileBytes.check(text.size()); !size)
        return fail_with(kGitFailed, "the diff is too large; give git/diff some paths");
    }
    return Json(repair_utf8(text));
  }

  Result<Json> log() {
    WARRANT_TRY(git({"rev-parse", "--is-inside-work-tree"}));
    if (!has("HEAD")) return Json(JsonArray());
    const std::string count = fmt::format("--max-count={}", *integer_at(call_.arguments(), "count"));
    const std::string text =
        repair_utf8(WARRANT_TRY(git({"log", "--no-color", "--no-show-signature", "--format=%h %s", count})));
    return Json(json_strings(split_lines(text)));
  }

  Result<Json> commit() {
    if (trim(call_.text("message")).empty()) return fail_with(kGitFailed, "a commit needs a message");
    WARRANT_TRY(on_paths({"add", "--all"}));
    GitWords words{"commit", "--quiet", "--file=-"};
    if (!strings_at(call_.arguments(), "paths").empty()) words = WARRANT_TRY(with_paths(words));
    WARRANT_TRY(as_user(words, call_.text("message")));
    const std::string sha(trim(WARRANT_TRY(git({"rev-parse", "HEAD"}))));
    call_.note("commit", Json(sha));
    return Json(JsonObject{{"sha", sha}, {"success", true}});
  }

  Result<Json> push() {
    GitWords words{"push"};
    if (!has("@{upstream}")) {
      const std::string listed = WARRANT_TRY(git({"remote"}));
      const std::vector<std::string_view> remotes = split_lines(listed);
      if (remotes.empty()) return fail_with(kGitFailed, "the repository has no remote to push to");
      words = {"push", "--set-upstream", "--",
               std::string(std::ranges::count(remotes, "origin") > 0 ? "origin" : remotes[0]), "HEAD"};
    }
    const std::string output = WARRANT_TRY(as_user(words, {}));
    return Json(JsonObject{{"success", true}, {"output", output}});
  }

 private:
  Result<std::string> git(const GitWords& words) {
    Result<std::string> output =
        place_.in_episode()
            ? Checkout::of(WARRANT_TRY(broker::live_episode(call_.ledger(), call_.caller().episode))).git(words)
            : os::git_output(place_.own_folder, words, {.timeout = kGitPatience});
    if (!output) return fail_with(kGitFailed, "{}", repair_utf8(output.error().message));
    return output;
  }

  // Gives all that git said, on either stream.
  Result<std::string> as_user(const GitWords& words, std::string_view input) {
    const Result<os::Finished> finished =
        os::run_git(place_.own_folder, words, {.input = input, .timeout = kGitPatience});
    if (!finished) return fail_with(kGitFailed, "{}", finished.error().message);
    std::string said = repair_utf8(trim(finished->err + finished->out));
    if (!finished->succeeded()) return fail_with(kGitFailed, "{}", said);
    return said;
  }

  bool has(const std::string& revision) { return git({"rev-parse", "--verify", "--quiet", revision}).has_value(); }

  Result<GitWords> with_paths(GitWords words) {
    const GitWords paths = strings_at(call_.arguments(), "paths");
    words.emplace_back("--");
    for (const std::string& path : paths) {
      if (const auto objection = path_objection({{"path", path}}, {"path"}))
        return fail_with(kGitFailed, "{}", *objection);
      words.push_back(":(literal)" + path);
    }
    if (paths.empty()) words.emplace_back(".");
    // Git refuses to be told about a path that it ignores anyway.
    const std::string state = place_.state_within(call_);
    if (!state.empty() && !git({"check-ignore", "--quiet", "--", state})) words.push_back(":(exclude,literal)" + state);
    return words;
  }

  Result<std::string> on_paths(GitWords words) { return git(WARRANT_TRY(with_paths(std::move(words)))); }

  Result<GitWords> names(GitWords words) {
    const std::string listed = WARRANT_TRY(on_paths(std::move(words)));
    GitWords found;
    for (const std::string_view name : split(listed, '\0')) {
      if (!name.empty() && (found.empty() || found.back() != name)) found.emplace_back(name);
    }
    return found;
  }

  Result<GitWords> new_files() { return names({"ls-files", "--others", "--exclude-standard", "-z"}); }

  static std::vector<os::FileInfo> files_among(const os::ConfinedFolder& folder, const GitWords& paths) {
    const std::vector<os::FileStamp> stamps = folder.stamps({paths.begin(), paths.end()});
    std::vector<os::FileInfo> files;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (os::FileInfo file{paths[i], stamps[i].kind, stamps[i].size}; file.has_content())
        files.push_back(std::move(file));
    }
    return files;
  }

  const ReplPlace& place_;
  broker::Call& call_;
};

broker::Tool git_operation(const ReplPlace& place, std::string_view name, std::string_view effect,
                           std::initializer_list<Member> arguments, Result<Json> (LispRepository::*perform)()) {
  return repl_operation(place, name, effect, arguments,
                        [=](broker::Call& call) { return (LispRepository(place, call).*perform)(); });
}

}  // namespace

void add_git_operations(broker::ToolTable& table, const ReplPlace& place) {
  constexpr Member kPaths{"paths", "strings"};
  table.add(git_operation(place, "git/status", kWorkspaceRead, {}, &LispRepository::status));
  table.add(git_operation(place, "git/diff", kWorkspaceRead, {kPaths}, &LispRepository::diff));
  broker::Tool log =
      git_operation(place, "git/log", kWorkspaceRead, {{"count", "integer", "", true}}, &LispRepository::log);
  argument_schema(log, "count")["minimum"] = 0;
  argument_schema(log, "count")["maximum"] = INT32_MAX;
  table.add(std::move(log));
  table.add(
      for_the_user_only(place, git_operation(place, "git/commit", "Git.Commit",
                                             {{"message", "string", "", true}, kPaths}, &LispRepository::commit)));
  table.add(for_the_user_only(place, git_operation(place, "git/push", "Git.Push", {}, &LispRepository::push)));
}

}  // namespace warrant::tools
