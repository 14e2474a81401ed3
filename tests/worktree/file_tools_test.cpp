#include <atomic>
#include <filesystem>
#include <thread>

#include "base/encoding.h"
#include "worktree/episode_fixture.h"

namespace warrant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class FileTools : public EpisodeTest {
 protected:
  FileTools() { start_episode(); }

  static std::vector<std::string> paths_in(const JsonObject& result, std::string_view list) {
    std::vector<std::string> paths;
    for (const Json& item : result.at(list).as_array()) paths.push_back(text_at(item.as_object(), "path"));
    return paths;
  }
};

TEST_F(FileTools, WritesAndEditsLeaveOldAndNewContentsOnTheRecord) {
  const std::string path = "new folder/\u65E5\u672C.ail";
  EXPECT_EQ(call("ailang-write", {{"path", path}, {"content", "one\r\ntwo\r\n"}}).at("ok"), true);
  EXPECT_THAT(last_changes(), ElementsAre("created " + path));
  call("ailang-edit", {{"path", "./" + path}, {"old_text", "one\ntwo"}, {"new_text", "1\n2"}});
  EXPECT_THAT(last_changes(), ElementsAre("modified " + path));
  EXPECT_EQ(attachment(last_record(), "old:" + path), "one\r\ntwo\r\n");
  EXPECT_EQ(attachment(last_record(), "new:" + path), "1\r\n2\r\n");
  EXPECT_EQ(text_at(call("ailang-read", {{"path", path}}), "content"), "1\r\n2\r\n");
  call("ailang-write", {{"path", path}, {"content", "1\r\n2\r\n"}});
  EXPECT_THAT(last_changes(), IsEmpty());
}

TEST_F(FileTools, RefusalsReadAsWorldsClientsExpect) {
  put("twice", "aaa");
  std::filesystem::create_symlink(scratch.write("outside", "secret"), root / "out");
  EXPECT_EQ(refusal("ailang-read", {{"path", "nope"}}), "read nope: openat nope: no such file or directory");
  EXPECT_EQ(refusal("ailang-read", {{"path", "out"}}),
            fmt::format(R"(read out: path "out" escapes sandbox "{}")", root.native()));
  EXPECT_EQ(refusal("ailang-write", {{"path", ".git/config"}, {"content", ""}}),
            "write .git/config: .git/ is read-only to the lane's tools");
  EXPECT_EQ(refusal("ailang-write", {{"path", ".GitHub/x"}, {"content", ""}}),
            "write .GitHub/x: matches fs_deny_write \".github/\" — read-only under this policy");
  EXPECT_EQ(refusal("ailang-edit", {{"path", "twice"}, {"old_text", "aa"}, {"new_text", ""}}),
            "edit twice: old_text occurs 2 times; include more context so it is unique");
  EXPECT_EQ(refusal("ailang-edit", {{"path", "twice"}, {"old_text", "b"}, {"new_text", ""}}),
            "edit twice: old_text not found — the file may have changed; read it again");
  EXPECT_EQ(last_record().invocation.status, "refused");
  EXPECT_THAT(last_changes(), IsEmpty());
}

TEST_F(FileTools, ABadPathCostsNothingAndARefusalByTheHandlerOneUnit) {
  caller = token({"Workspace.Read=worktree:1"});
  for (const char* path : {"", "/etc", "../x", "a/../b", "-rf"})
    EXPECT_THAT(refusal("ailang-read", {{"path", path}}), HasSubstr("must be relative and non-empty"));
  EXPECT_THAT(refusal("ailang-read", {{"path", "nope"}}), HasSubstr("no such file"));
  EXPECT_THAT(refusal("ailang-read", {{"path", "README.md"}}), HasSubstr("denied:budget"));
}

TEST_F(FileTools, EveryToolKeepsToTheWorktree) {
  scratch.write("outside/secret", "secret");
  std::filesystem::create_symlink(scratch / "outside", root / "out");
  std::filesystem::create_symlink(".git", root / "pointer");
  const std::string pointer = get(".git");
  for (const char* path : {"out/secret", "pointer/x", ".GIT/x", "sub/.git/config", ".claude/settings.json"}) {
    SCOPED_TRACE(path);
    const auto guarded =
        testing::AnyOf(HasSubstr("escapes sandbox"), HasSubstr("read-only"), HasSubstr("not a directory"));
    EXPECT_THAT(refusal("ailang-write", {{"path", path}, {"content", "x"}}), guarded);
    EXPECT_THAT(refusal("ailang-edit", {{"path", path}, {"old_text", "secret"}, {"new_text", "x"}}), guarded);
    EXPECT_THAT(refusal("workspace-move", {{"from", "README.md"}, {"to", path}}), guarded);
    EXPECT_THAT(refusal("workspace-move", {{"from", path}, {"to", "mine"}}), guarded);
    EXPECT_THAT(refusal("workspace-delete", {{"path", path}}), guarded);
  }
  EXPECT_THAT(refusal("ailang-write", {{"path", "pointer"}, {"content", "x"}}), HasSubstr("read-only"));
  EXPECT_THAT(refusal("workspace-list", {{"path", "out"}}), HasSubstr("escapes sandbox"));
  EXPECT_EQ(call("workspace-search", {{"query", "secret"}, {"include_ignored", true}}).at("count"), 0);
  EXPECT_EQ(scratch.read("outside/secret"), "secret");
  EXPECT_EQ(get(".git"), pointer);
}

TEST_F(FileTools, AWorktreeThatHoldsTheConfigurationIsNotServed) {
  options.config_file = root / "warrant.toml";
  open_broker();
  EXPECT_THAT(refusal("ailang-write", {{"path", "warrant.toml"}, {"content", "x"}}),
              HasSubstr("lies inside the worktree"));
  EXPECT_FALSE(has("warrant.toml"));
}

TEST_F(FileTools, LargeAndOddFilesAreReadInPagesOrRefused) {
  put("long", std::string(4 * kMiB, '\n'));
  EXPECT_EQ(text_at(call("ailang-read", {{"path", "long"}}), "content").size(), 4 * kMiB);
  put("long", std::string(4 * kMiB, '\n') + "x");
  EXPECT_THAT(refusal("ailang-read", {{"path", "long"}}), HasSubstr("offset and limit"));
  const JsonObject page = call("ailang-read", {{"path", "long"}, {"offset", 4 * 1024 * 1024}, {"limit", 9000}});
  EXPECT_EQ(page.at("content"), "\nx");
  EXPECT_EQ(page.at("limit"), 2000);
  EXPECT_EQ(page.at("total_lines"), (4 * kMiB) + 1);
  put("latin", "fine\ncaf\xE9\n");
  EXPECT_THAT(refusal("ailang-read", {{"path", "latin"}}), HasSubstr("line 2 is not UTF-8"));
}

TEST_F(FileTools, MovesAndDeletionsAreRecordedFileByFile) {
  put("a/one", "1");
  put("a/b/two", "2");
  EXPECT_THAT(refusal("workspace-move", {{"from", "a/one"}, {"to", "README.md"}}), HasSubstr("already exists"));
  call("workspace-move", {{"from", "a"}, {"to", "x/y"}});
  EXPECT_THAT(last_changes(), ElementsAre("deleted a/b/two", "deleted a/one", "created x/y/b/two", "created x/y/one"));
  EXPECT_EQ(last_record().invocation.facts.at("changes").at(3).at("moved_from"), "a/one");
  EXPECT_THAT(refusal("workspace-delete", {{"path", "x"}}), HasSubstr("set recursive"));
  call("workspace-delete", {{"path", "x"}, {"recursive", true}});
  EXPECT_THAT(last_changes(), ElementsAre("deleted x/y/b/two", "deleted x/y/one"));
  EXPECT_EQ(attachment(last_record(), "old:x/y/one"), "1");
  EXPECT_FALSE(has("x"));
}

TEST_F(FileTools, ListsInPagesAndLeavesOutWhatGitIgnores) {
  for (const char* path : {"src/a.ail", "src/deep/b.ail", "src/notes.txt", "build/c.ail"}) put(path, "");
  EXPECT_THAT(paths_in(call("workspace-list", {}), "entries"), ElementsAre(".gitignore", "README.md", "build", "src"));
  EXPECT_THAT(paths_in(call("workspace-list", {{"glob", "*.ail"}}), "entries"),
              ElementsAre("src/a.ail", "src/deep/b.ail"));
  const JsonObject page =
      call("workspace-list", {{"glob", "*.ail"}, {"include_ignored", true}, {"offset", 1}, {"limit", 1}});
  EXPECT_THAT(paths_in(page, "entries"), ElementsAre("src/a.ail"));
  EXPECT_EQ(page.at("next_offset"), 2);
}

TEST_F(FileTools, SearchesByTextAndByExpression) {
  put("a.txt",
      "\xEF\xBB\xBF"
      "f(x)\r\n\u00C9t\u00E9\r\n");
  put("build/b.txt", "f(x)");
  put("binary", std::string_view("f(x)\0", 5));
  put("wide.txt", std::string(5000, '.') + "needle" + std::string(5000, '.'));
  EXPECT_EQ(call("workspace-search", {{"query", "f(x)"}}).at("matches"),
            must(parse_json(R"j([{"path":"a.txt","line":1,"text":"f(x)"}])j")));
  EXPECT_THAT(paths_in(call("workspace-search", {{"query", "f(x)"}, {"path", "build"}}), "matches"),
              ElementsAre("build/b.txt"));
  EXPECT_EQ(call("workspace-search", {{"query", "^\u00E9t.$"}, {"regex", true}, {"ignore_case", true}}).at("count"), 1);
  EXPECT_THAT(to_json(call("workspace-search", {{"query", "needle"}})), HasSubstr("..needle.."));
  EXPECT_THAT(refusal("workspace-search", {{"query", "f("}, {"regex", true}}), HasSubstr("no regular expression"));
}

TEST_F(FileTools, AnExpressionThatBacktracksWithoutEndIsStopped) {
  options.run.timeout = std::chrono::milliseconds(200);
  open_broker();
  put("trap", std::string(200'000, 'a') + "!");
  EXPECT_THAT(refusal("workspace-search", {{"query", "(a|aa)+\\1$"}, {"regex", true}}), StartsWith("search .: the"));
}

TEST_F(FileTools, TheRecordShowsAnAgentItsOwnEpisodeOnly) {
  put("image", "\xFF\x01");
  const Json index = call("workspace-delete", {{"path", "image"}}).at("provenance").at("entry_index");
  const JsonObject entry = call("read_record", {{"entry", index}}).at("entry").as_object();
  EXPECT_EQ(entry.at("input").at("path"), "image");
  const Json ref = entry.at("facts").at("changes").at(0).at("before");
  EXPECT_EQ(text_at(call("read_record", {{"ref", ref}}).at("object").as_object(), "base64"), to_base64("\xFF\x01"));
  EXPECT_EQ(call("read_record", {{"from", index}, {"limit", 1}}).at("entries").at(0).at("tool"), "workspace-delete");

  scratch.warrant({"episode", "new", "other", "--repo", "repo"});
  caller = token({"Workspace.Read=worktree:9"}, "other");
  EXPECT_THAT(refusal("read_record", {{"entry", index}}), HasSubstr("has no entry"));
  EXPECT_THAT(refusal("read_record", {{"ref", ref}}), HasSubstr("has no object"));
  EXPECT_THAT(to_json(call("read_record", {})), testing::Not(HasSubstr("workspace-delete")));
}

TEST_F(FileTools, SixtyFourClientsSpendTheLastUnitOnce) {
  caller = token({"Workspace.Write=worktree:1"});
  std::atomic<int> written = 0;
  {
    std::vector<std::jthread> clients(64);
    for (int i = 0; i < 64; ++i) {
      clients[i] = std::jthread([&, i] {
        written +=
            call("ailang-write", {{"path", fmt::format("race/{}", i)}, {"content", "x"}}).at("ok") == true ? 1 : 0;
      });
    }
  }
  EXPECT_EQ(written, 1);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(root / "race"), {}), 1);
}

}  // namespace
}  // namespace warrant::test
