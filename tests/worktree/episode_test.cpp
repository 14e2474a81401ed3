#include <filesystem>
#include <map>
#include <thread>

#include "base/text.h"
#include "tools/checkout/snapshot.h"
#include "worktree/episode_fixture.h"

namespace warrant::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Episodes : public EpisodeTest {
 protected:
  // What a snapshot finds.
  std::vector<std::string> snapshot() {
    const tools::Snapshot taken = must(tools::take_snapshot(*ledger, "ep", "test"));
    return taken.changes == 0 ? std::vector<std::string>() : last_changes();
  }

  std::string complaint(const std::vector<std::string>& arguments) {
    const os::Finished finished = scratch.warrant(arguments);
    return finished.exit_code == 2 ? finished.err : "(no usage error)";
  }

  // Each file's kind and bytes.
  static std::map<Path, std::string> files_under(const Path& folder, bool with_git = false) {
    std::map<Path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      const Path name = entry.path().lexically_relative(folder);
      if (*name.begin() == ".git" && !with_git) continue;
      if (entry.is_symlink()) {
        files[name] = "link to " + fs::read_symlink(entry).native();
      } else if (entry.is_regular_file()) {
        files[name] =
            ((entry.status().permissions() & fs::perms::owner_exec) != fs::perms::none ? "program " : "file ") +
            must(read_file(entry));
      }
    }
    return files;
  }
};

TEST_F(Episodes, GoFromNewThroughDiffAndCommitToRemove) {
  scratch.write("repo/.git/hooks/pre-commit", "#!/bin/sh\nexit 1\n");
  fs::permissions(scratch / "repo/.git/hooks/pre-commit", fs::perms::owner_all);
  start_episode();
  EXPECT_EQ(root, scratch / "state/worktrees/ep");
  EXPECT_THAT(scratch.warrant({"episode", "list"}).out, HasSubstr(root.native()));
  call("ailang-write", {{"path", "new \"one\".txt"}, {"content", "new\n"}});
  put("README.md", "changed\n");
  put("data.bin", std::string_view("\0\xFF", 2));

  const std::string patch = scratch.warrant({"episode", "diff", "ep"}).out;
  EXPECT_THAT(patch, HasSubstr("-hello\n+changed\n"));
  git({"clone", "--quiet", "repo", "copy"}, ".");
  git({"apply", scratch.write("patch", patch)}, "copy");
  EXPECT_EQ(files_under(scratch / "copy"), files_under(root));

  EXPECT_THAT(complaint({"episode", "remove", "ep"}), HasSubstr("uncommitted changes"));
  EXPECT_EQ(scratch.warrant({"episode", "commit", "ep", "-m", "Do the work"}).exit_code, 0);
  EXPECT_EQ(scratch.warrant({"episode", "commit", "ep", "-m", "Again"}).exit_code, 1);
  EXPECT_EQ(scratch.warrant_json({"episode", "remove", "ep", "--json"}).at("branch"), "warrant/ep");
  EXPECT_FALSE(fs::exists(root));
  EXPECT_EQ(git({"log", "-1", "--format=%s", "warrant/ep"}), "Do the work\n");
  EXPECT_EQ(git({"status", "--porcelain"}), "");
  EXPECT_EQ(scratch.warrant({"episode", "diff", "ep"}).out, patch);
  EXPECT_EQ(scratch.warrant({"episode", "list"}).out, "");
}

TEST_F(Episodes, ForcedRemovalKeepsTheWorkOnTheRecordAndLeavesNoEmptyBranch) {
  start_episode();
  put("draft", "unsaved");
  EXPECT_EQ(scratch.warrant({"episode", "remove", "ep", "--force"}).exit_code, 0);
  EXPECT_EQ(git({"branch", "--list", "warrant/*"}), "");
  scratch.warrant({"episode", "rebuild", "ep", "--into", "again"});
  EXPECT_EQ(scratch.read("again/draft"), "unsaved");
}

TEST_F(Episodes, RemovalNamesWhatWouldBeLostForGood) {
  start_episode();
  put("build/report.csv", "figures");
  put("draft", "on the record");
  git({"init", "--quiet", root / "inner"});
  fs::resize_file(scratch.write((root / "huge").native(), ""), (32 * kMiB) + 1);
  EXPECT_THAT(complaint({"episode", "remove", "ep"}), HasSubstr("holds: build/, huge, inner/; "));
  EXPECT_THAT(complaint({"episode", "remove", "ep", "--force"}), HasSubstr("--discard"));
  EXPECT_EQ(get("build/report.csv"), "figures");
  EXPECT_EQ(scratch.warrant({"episode", "remove", "ep", "--discard"}).exit_code, 0);
  EXPECT_FALSE(fs::exists(root));
}

TEST_F(Episodes, WhatIsIgnoredIsSettledAtTheStart) {
  start_episode();
  put("cfg/.gitignore", "*\n");
  put("cfg/v.py", "v = 1\n");
  put(".gitignore", "hidden.py\n");
  put("hidden.py", "");
  put("secret.log", "");
  put(".pytest_cache/.gitignore", "*\n");
  EXPECT_THAT(snapshot(),
              ElementsAre("modified .gitignore", "created cfg/.gitignore", "created cfg/v.py", "created hidden.py"));
  EXPECT_THAT(scratch.warrant({"episode", "diff", "ep"}).out, HasSubstr("+v = 1"));
  EXPECT_EQ(scratch.warrant({"episode", "commit", "ep", "-m", "Work"}).exit_code, 0);
  EXPECT_EQ(git({"ls-tree", "-r", "--name-only", "warrant/ep"}),
            ".gitignore\nREADME.md\ncfg/.gitignore\ncfg/v.py\nhidden.py\n");
}

TEST_F(Episodes, NoChangeToAnIgnoredPathIsUnseen) {
  for (const char* path : {"repo/build/lib.py", "repo/build/same.py", "repo/build/old/gone.py", "repo/build/other.py"})
    scratch.write(path, "v = 1\n");
  attach_episode();
  const auto tree = [&] { return text_at(scratch.warrant_json({"episode", "snapshot", "ep", "--json"}), "tree"); };
  const std::string before = tree();
  call("ailang-edit", {{"path", "build/lib.py"}, {"old_text", "1"}, {"new_text", "2"}});
  EXPECT_NE(tree(), before);
  put("build/other.py", "v = 3\n");
  std::filesystem::remove(root / "build/old/gone.py");
  put("inner/a.py", "");
  git({"init", "-q"}, "repo/inner");
  const auto diff = scratch.warrant({"episode", "diff", "ep"});
  EXPECT_THAT(diff.out, HasSubstr("-v = 1\n+v = 2\n"));
  EXPECT_THAT(diff.err, HasSubstr("not shown: build/old/, build/other.py, inner/a.py\n"));
}

TEST_F(Episodes, ACommitNamesTheIgnoredFilesThatItLeavesOut) {
  start_episode();
  for (const char* path : {"a.py", "build/b.py"}) call("ailang-write", {{"path", path}, {"content", "x"}});
  EXPECT_THAT(scratch.warrant({"episode", "commit", "ep", "-m", "Work"}).err, HasSubstr("not committed: build/b.py"));
}

TEST_F(Episodes, TheRulesAtTheStartAreReadAsGitReadsThem) {
  scratch.write("repo/app/.gitignore", "# note\r\n*.tmp  \r\n!keep.log\n/top\ndeep/er\nout/\n\\#hash\n");
  scratch.write("repo/app/a[1]/.gitignore", "!*.tmp\nx\n");
  scratch.write("repo/app/env/lib/.gitignore", "*\n");
  scratch.write("repo/.git/info/exclude", "mine\n");
  scratch.write("home/.config/git/ignore", "*.swp\n");
  root = text_at(scratch.warrant_json({"episode", "attach", "ep", "--dir", "repo/app", "--json"}), "worktree");
  open_broker();
  for (const char* folder : {"", "sub/", "a[1]/", "a1/", "env/lib/"}) {
    for (const char* file : {"a.tmp", "a.log", "keep.log", "top", "deep/er", "out/f", "#hash", "x", "mine", "a.swp"})
      put(std::string(folder) + file, "");
  }
  std::vector<std::string> expected;
  const std::string listed = git({"ls-files", "--others", "--exclude-standard"}, "repo/app");
  for (const std::string_view path : split_lines(listed)) {
    if (!path.ends_with(".gitignore")) expected.push_back(fmt::format("created {}", path));
  }
  EXPECT_EQ(expected.size(), 14U);
  EXPECT_EQ(snapshot(), expected);
}

TEST_F(Episodes, TheSettingsOfAgentsEditorsAndShellsAreReadOnly) {
  start_episode();
  for (const char* path : {".codex/config.toml", ".mcp.json", ".cursor/hooks.json", ".gemini/settings.json",
                           "app/.vscode/tasks.json", "shop.code-workspace", ".envrc", ".husky/pre-commit"}) {
    EXPECT_THAT(refusal("ailang-write", {{"path", path}, {"content", "x"}}), HasSubstr("read-only")) << path;
  }
}

TEST_F(Episodes, ExportsArePrivateAlsoOverAnExistingFile) {
  start_episode();
  for (std::vector<std::string> command : {std::vector<std::string>{"report", "--html"}, {"receipt", "0", "--out"}}) {
    const Path file = scratch.write("export", "old");
    fs::permissions(file, fs::perms(0644));
    command.push_back(file);
    EXPECT_EQ(scratch.warrant(command).exit_code, 0);
    EXPECT_EQ(fs::status(file).permissions(), fs::perms(0600));
  }
}

TEST_F(Episodes, BadRequestsSayWhatToChange) {
  start_episode();
  scratch.write("plain/file", "");
  git({"init", "--quiet", "empty"}, ".");
  EXPECT_THAT(complaint({"episode", "new", "../x", "--repo", "repo"}), HasSubstr("letters"));
  EXPECT_THAT(complaint({"episode", "new", "ep", "--repo", "repo"}), HasSubstr("ep"));
  EXPECT_THAT(complaint({"episode", "new", "b", "--repo", "plain"}), HasSubstr("not a git repository"));
  EXPECT_THAT(complaint({"episode", "new", "b", "--repo", "empty"}), HasSubstr("no commit yet"));
  EXPECT_THAT(complaint({"episode", "new", "plain", "--repo", "repo", "--workspace-root", "."}),
              HasSubstr("already exists"));
  EXPECT_THAT(complaint({"episode", "attach", "b", "--dir", "plain"}), HasSubstr("not a git repository"));
  EXPECT_THAT(complaint({"episode", "attach", "b", "--dir", "repo/.git"}), HasSubstr("not a checkout"));
  EXPECT_THAT(complaint({"episode", "attach", "b", "--dir", "repo", "--state", "repo/state"}),
              HasSubstr("inside the worktree"));
  EXPECT_FALSE(fs::exists(scratch / "repo/state"));
  EXPECT_THAT(complaint({"episode", "diff", "nope"}), HasSubstr("nope"));
  EXPECT_THAT(complaint({"episode", "rebuild", "ep", "--into", "plain"}), HasSubstr("not empty"));
  EXPECT_THAT(complaint({"episode", "rebuild", "ep", "--into", "x", "--at", "0"}), HasSubstr("known from entry"));
  EXPECT_EQ(scratch.warrant({"episode", "attach", "b", "--dir", "empty"}).exit_code, 0);
}

TEST_F(Episodes, FilesCanBeRebuiltAsOfEveryEntry) {
  scratch.write("repo/.gitattributes", "*.bat text eol=crlf\n");
  scratch.write("repo/run.bat", "one\r\ntwo\r\n");
  fs::permissions(scratch.write("repo/tool.sh", "true\n"), fs::perms::owner_all);
  fs::create_symlink("README.md", scratch / "repo/link");
  commit_all();
  scratch.write("repo/README.md", "edited before the episode\n");
  scratch.write("repo/untracked \xFF", "odd name");
  attach_episode();

  std::map<ledger::Index, std::map<Path, std::string>> history;
  const auto remember = [&] { history[last_record().entry.index] = files_under(root); };
  remember();
  call("ailang-edit", {{"path", "link"}, {"old_text", "before"}, {"new_text", "during"}});
  remember();
  call("workspace-move", {{"from", "tool.sh"}, {"to", "bin/tool.sh"}});
  remember();
  call("workspace-delete", {{"path", "link"}});
  remember();
  put("untracked \xFF", "changed by another tool");
  fs::remove(root / "run.bat");
  EXPECT_THAT(snapshot(), ElementsAre("deleted run.bat", "modified untracked \uFFFD"));
  remember();

  for (const auto& [entry, files] : history) {
    const std::string at = std::to_string(entry);
    const os::Finished rebuilt = scratch.warrant({"episode", "rebuild", "ep", "--at", at, "--into", at});
    EXPECT_EQ(rebuilt.exit_code, 0) << rebuilt.err;
    EXPECT_EQ(files_under(scratch / at), files) << "at entry " << at;
  }
}

TEST_F(Episodes, AnAttachedCheckoutIsNeverTouched) {
  scratch.write("repo/staged", "1");
  git({"add", "staged"});
  scratch.write("repo/README.md", "dirty\n");
  auto before = files_under(scratch / "repo", true);
  attach_episode();
  put("new", "x");
  before["new"] = "file x";
  EXPECT_THAT(snapshot(), ElementsAre("created new"));
  EXPECT_EQ(scratch.warrant({"episode", "diff", "ep", "--names"}).out, "created   new\n");
  EXPECT_THAT(complaint({"episode", "commit", "ep", "-m", "x"}), HasSubstr("your own checkout"));
  EXPECT_EQ(scratch.warrant({"episode", "remove", "ep", "--force"}).exit_code, 0);
  EXPECT_EQ(files_under(scratch / "repo", true), before);
}

TEST_F(Episodes, SnapshotsSeeEachChangeOnceWhateverGitIsTold) {
  attach_episode();
  put("build/out", "x");
  put("debug.log", "x");
  EXPECT_THAT(snapshot(), IsEmpty());

  // Long enough for the stamp to be cached; then the same size and time, and git told to look away.
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_THAT(snapshot(), IsEmpty());
  git({"update-index", "--assume-unchanged", "README.md"});
  const auto time = fs::last_write_time(root / "README.md");
  scratch.run({"sh", "-c", "echo HELLO > repo/README.md"});
  fs::last_write_time(root / "README.md", time);
  EXPECT_THAT(snapshot(), ElementsAre("modified README.md"));
  EXPECT_EQ(attachment(last_record(), "old:README.md"), "hello\n");
  EXPECT_EQ(attachment(last_record(), "new:README.md"), "HELLO\n");

  call("ailang-write", {{"path", "by-tool"}, {"content", "x"}});
  call("ailang-write", {{"path", "ignored.log"}, {"content", "x"}});
  EXPECT_THAT(snapshot(), IsEmpty());
  put(".gitignore", "build/\n*.log\nby-tool\n");
  EXPECT_THAT(snapshot(), ElementsAre("modified .gitignore"));
  commit_all();
  EXPECT_THAT(snapshot(), IsEmpty());
}

TEST_F(Episodes, TheDigestOfALargeTreeFollowsItsFilesThroughTheCache) {
  for (int i = 0; i < 2100; ++i) scratch.write(fmt::format("repo/many/{:04}", i), "");
  commit_all();
  attach_episode();
  const auto tree = [&] { return text_at(scratch.warrant_json({"episode", "snapshot", "ep", "--json"}), "tree"); };
  const std::string first = tree();
  put("many/2099", "changed");
  const std::string second = tree();
  EXPECT_NE(second, first);
  EXPECT_THAT(last_changes(), ElementsAre("modified many/2099"));
  EXPECT_EQ(tree(), second);
  call("ailang-write", {{"path", "many/2099"}, {"content", ""}});
  EXPECT_EQ(tree(), first);
  EXPECT_EQ(tree(), first);
}

TEST_F(Episodes, TheCacheCanBeLostOrDamaged) {
  attach_episode();
  put("a", "1");
  snapshot();
  fs::resize_file(scratch / "state/trees/ep", 100);
  put("b", "2");
  EXPECT_THAT(snapshot(), ElementsAre("created b"));
  fs::remove(scratch / "state/trees/ep");
  EXPECT_THAT(snapshot(), IsEmpty());
}

TEST_F(Episodes, ASnapshotDoesNotReadThroughASymlink) {
  scratch.write("repo/conf/key", "ours");
  commit_all();
  attach_episode();
  scratch.write("outside/key", "secret");
  fs::remove_all(root / "conf");
  fs::create_symlink(scratch / "outside", root / "conf");
  EXPECT_THAT(snapshot(), ElementsAre("created conf", "deleted conf/key"));
  EXPECT_FALSE(must(ledger->find(sha256("secret"), std::nullopt)));
}

TEST_F(Episodes, SubmodulesAndSubfoldersAreCovered) {
  git({"clone", "--quiet", "repo", "library"}, ".");
  git({"-c", "protocol.file.allow=always", "submodule", "--quiet", "add", "../library", "app/vendor"});
  scratch.write("repo/app/main.py", "old\n");
  commit_all();
  root = text_at(scratch.warrant_json({"episode", "attach", "ep", "--dir", "repo/app", "--json"}), "worktree");
  open_broker();
  put("main.py", "new\n");
  put("vendor/README.md", "patched\n");
  scratch.write("repo/README.md", "outside the episode\n");
  EXPECT_THAT(snapshot(), ElementsAre("modified main.py", "modified vendor/README.md"));
  EXPECT_EQ(attachment(last_record(), "old:main.py"), "old\n");
  EXPECT_EQ(attachment(last_record(), "old:vendor/README.md"), "hello\n");
}

TEST_F(Episodes, AFileTooLargeToKeepIsStillSeenToChange) {
  attach_episode();
  fs::resize_file(scratch.write("repo/huge", ""), (32 * kMiB) + 1);
  EXPECT_THAT(snapshot(), ElementsAre("created huge"));
  EXPECT_EQ(last_record().invocation.facts.at("contents_omitted"), 1);
  const os::Finished rebuilt = scratch.warrant({"episode", "rebuild", "ep", "--into", "again"});
  EXPECT_EQ(rebuilt.exit_code, 1);
  EXPECT_THAT(rebuilt.err, HasSubstr("huge is left out"));
}

}  // namespace
}  // namespace warrant::test
