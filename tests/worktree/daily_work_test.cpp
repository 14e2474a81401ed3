// What an agent without a shell needs for everyday work, and the operator's set-up before it.
#include <filesystem>

#include "base/text.h"
#include "worktree/episode_fixture.h"

namespace warrant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

class DailyWork : public EpisodeTest {
 protected:
  JsonObject write(std::string_view path, std::string_view content) {
    return call("ailang-write", {{"path", path}, {"content", content}});
  }
  static std::vector<std::string> each(const JsonObject& result, std::string_view list, std::string_view key) {
    std::vector<std::string> texts;
    for (const Json& item : result.at(list).as_array()) texts.push_back(text_at(item.as_object(), key));
    return texts;
  }
  std::vector<std::string> changed() { return each(call("workspace-diff", {{"names_only", true}}), "files", "path"); }
  std::vector<std::string> listed(std::string_view glob) {
    return each(call("workspace-list", {{"glob", glob}}), "entries", "path");
  }
};

TEST_F(DailyWork, GlobsHaveChoices) {
  start_episode();
  for (const char* path : {"a.py", "src/b.ts", "src/c.tsx", "lib/d.js", "{e}.txt", "f,g.txt"}) put(path, "x\n");
  EXPECT_THAT(each(call("workspace-search", {{"query", "x"}, {"glob", "*.{py,ts}"}}), "matches", "path"),
              ElementsAre("a.py", "src/b.ts"));
  EXPECT_THAT(listed("{src,lib}/**/*.{js, ts{,x}}"), ElementsAre("lib/d.js", "src/b.ts", "src/c.tsx"));
  EXPECT_THAT(listed("{e}.*"), ElementsAre("{e}.txt"));
  EXPECT_THAT(listed(R"({f\,g,h}.txt)"), ElementsAre("f,g.txt"));
  EXPECT_THAT(listed("*.{py,ts"), IsEmpty());
  const std::string choices = "{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}";
  EXPECT_THAT(listed(choices), IsEmpty());
  EXPECT_THAT(refusal("workspace-list", {{"glob", "{x," + choices + "}"}}), HasSubstr("glob-alternatives"));
}

TEST_F(DailyWork, AMatchComesWithItsContext) {
  start_episode();
  put("a.txt", "hit\r\ntwo\r\n\r\nfour\r\nhit");
  EXPECT_EQ(to_json(call("workspace-search", {{"query", "hit"}, {"context", 2}}).at("matches")),
            R"([{"path":"a.txt","line":1,"text":"hit","before":[],"after":["two",""]},)"
            R"({"path":"a.txt","line":5,"text":"hit","before":["","four"],"after":[]}])");
  EXPECT_THAT(refusal("workspace-search", {{"query", "hit"}, {"context", 21}}), HasSubstr("20"));
}

TEST_F(DailyWork, AnEditReplacesEverywhereAndSaysWhenItChangesNothing) {
  start_episode();
  const auto replace = [&](std::string_view old_text, std::string_view new_text) {
    return call("ailang-edit", {{"path", "a"}, {"old_text", old_text}, {"new_text", new_text}, {"replace_all", true}});
  };
  put("a", "aaa\r\na\nb a");
  EXPECT_EQ(replace("a", "a\n").at("replacements"), 5);
  EXPECT_EQ(get("a"), "a\r\na\r\na\r\n\r\na\n\nb a\n");
  EXPECT_FALSE(replace("a\n", "").contains("changed"));
  EXPECT_EQ(get("a"), "\r\n\nb ");
  EXPECT_THAT(text_at(replace("c", "d"), "refused"), HasSubstr("not found"));
  EXPECT_EQ(replace("b", "b").at("changed"), false);
  EXPECT_THAT(text_at(call("ailang-edit", {{"path", "a"}, {"old_text", "b"}, {"new_text", "b"}}), "notice"),
              HasSubstr("nothing changed"));
  EXPECT_EQ(write("a", get("a")).at("changed"), false);
  put("a", std::string(1000, 'a'));
  EXPECT_THAT(text_at(replace("a", std::string(64 * kKiB, 'b')), "refused"), HasSubstr("worktree-file-size"));
}

TEST_F(DailyWork, ANameInAnotherUnicodeFormFindsTheFile) {
  start_episode();
  put("cafe\u0301/men\u00FC.txt", "old");
  const std::string other = "caf\u00E9/menu\u0308.txt";
  EXPECT_EQ(call("ailang-read", {{"path", other}}).at("content"), "old");
  write(other, "new");
  EXPECT_THAT(last_changes(), ElementsAre("modified cafe\u0301/men\u00FC.txt"));
  write("caf\u00E9/b.txt", "");
  EXPECT_FALSE(has("caf\u00E9"));
  EXPECT_THAT(refusal("workspace-move", {{"from", "README.md"}, {"to", other}}), HasSubstr("already exists"));
  EXPECT_EQ(listed("caf\u00E9/*.txt").size(), 2U);
  // Where both exist, each is itself.
  put("caf\u00E9/b.txt", "twin");
  EXPECT_EQ(call("ailang-read", {{"path", "caf\u00E9/b.txt"}}).at("content"), "twin");
}

TEST_F(DailyWork, TheDiffComesInPagesAndByPath) {
  start_episode();
  put("src/made.py", "one\n");
  write("src/made.py", "two\n");
  std::string many;
  for (int i = 0; i < 12'000; ++i) many += fmt::format("{}\n", i);
  write("many.txt", many);
  const JsonObject part = call("workspace-diff", {{"path", "./src/"}});
  EXPECT_THAT(each(part, "files", "change"), ElementsAre("created"));
  EXPECT_THAT(text_at(part, "diff"), testing::EndsWith("@@ -0,0 +1 @@\n+two\n"));
  const JsonObject first = call("workspace-diff", {});
  const JsonObject second = call("workspace-diff", {{"offset", first.at("next_offset")}});
  EXPECT_FALSE(second.contains("next_offset"));
  EXPECT_THAT(text_at(first, "diff") + text_at(second, "diff"),
              HasSubstr(replace_all(many, "\n", "\n+").substr(0, many.size() + 11'999)));
}

TEST_F(DailyWork, TheLogListsCommitsWithoutTheirContents) {
  scratch.write("repo/app/a b.py", "hunter2");
  scratch.write("repo/app/c.py", "");
  git({"add", "."});
  git({"commit", "-qm", "Add the app\n\nFor the shop."});
  git({"commit", "-q", "--allow-empty", "--allow-empty-message", "-m", ""});
  start_episode();
  const JsonObject page = call("workspace-log", {{"limit", 2}});
  EXPECT_THAT(each(page, "commits", "message"), ElementsAre("", "Add the app\n\nFor the shop."));
  EXPECT_THAT(strings_at(page.at("commits").at(1).as_object(), "files"), ElementsAre("app/a b.py", "app/c.py"));
  EXPECT_THAT(to_json(page), Not(HasSubstr("hunter2")));
  EXPECT_EQ(each(call("workspace-log", {{"offset", page.at("next_offset")}}), "commits", "commit").size(), 1U);
  EXPECT_EQ(each(call("workspace-log", {{"path", "app"}}), "commits", "commit").size(), 1U);
  EXPECT_THAT(each(call("workspace-log", {{"path", ":/"}}), "commits", "commit"), IsEmpty());
}

TEST_F(DailyWork, TheLogKeepsToAnAttachedFolderAndMayBeEmpty) {
  scratch.write("repo/app/a.py", "");
  scratch.write("repo/other.py", "");
  commit_all();
  scratch.warrant_json({"episode", "attach", "ep", "--dir", "repo/app", "--json"});
  open_broker();
  const JsonArray commits = call("workspace-log", {}).at("commits").as_array();
  ASSERT_EQ(commits.size(), 1U);
  EXPECT_THAT(strings_at(commits[0].as_object(), "files"), ElementsAre("a.py"));
  git({"checkout", "-q", "--orphan", "fresh"});
  EXPECT_THAT(each(call("workspace-log", {}), "commits", "commit"), IsEmpty());
}

TEST_F(DailyWork, ARevertBringsBackContentsModesAndLinks) {
  namespace fs = std::filesystem;
  fs::permissions(scratch.write("repo/run.sh", "true\n"), fs::perms::owner_exec, fs::perm_options::add);
  fs::create_symlink("README.md", scratch / "repo/link");
  commit_all();
  scratch.write("repo/README.md", "not committed\n");
  scratch.write("repo/build/lib.py", "ignored\n");
  attach_episode();
  for (const char* path : {"run.sh", "link", "build/lib.py"}) call("workspace-delete", {{"path", path}});
  write("run.sh/inside/new", "");
  write("README.md", "first\n");
  write("README.md", "second\n");
  const ledger::Index second = last_record().entry.index;
  call("workspace-revert", {{"path", "README.md"}, {"entry", second}});
  EXPECT_EQ(get("README.md"), "first\n");
  EXPECT_THAT(last_changes(), ElementsAre("modified README.md"));

  put(".github/ci.yml", "the operator's");
  const JsonObject result = call("workspace-revert", {{"path", "."}});
  EXPECT_THAT(strings_at(result, "reverted"),
              UnorderedElementsAre("README.md", "build/lib.py", "link", "run.sh", "run.sh/inside/new"));
  EXPECT_THAT(strings_at(result, "not_reverted"), ElementsAre(HasSubstr("read-only")));
  EXPECT_THAT(changed(), ElementsAre(".github/ci.yml"));
  EXPECT_EQ(get("link") + get("build/lib.py"), "not committed\nignored\n");
  EXPECT_THAT(text_at(call("workspace-revert", {{"path", "link"}}), "notice"), HasSubstr("nothing changed"));
  EXPECT_THAT(refusal("workspace-revert", {{"path", "never"}}), HasSubstr("no such file"));
  EXPECT_THAT(refusal("workspace-revert", {{"path", "."}, {"entry", 0}}), HasSubstr("has no entry 0"));
}

TEST_F(DailyWork, WhatTheSetUpMakesIsTheStart) {
  const auto failed = scratch.warrant({"episode", "new", "ep", "--repo", "repo", "--setup", "touch half; exit 3"});
  EXPECT_THAT(failed.err, HasSubstr("exited with 3, so no episode was made"));
  root = text_at(scratch.warrant_json({"episode", "new", "ep", "--repo", "repo", "--json", "--setup",
                                       "echo noise && mkdir build env", "--setup",
                                       R"(cp "$WARRANT_REPO/README.md" build; echo '*' > env/.gitignore)"}),
                 "worktree");
  EXPECT_TRUE(has("build/README.md"));
  const auto diff = scratch.warrant({"episode", "diff", "ep"});
  EXPECT_EQ(diff.out + diff.err, "");
  EXPECT_EQ(scratch.warrant({"episode", "remove", "ep"}).exit_code, 0);
  EXPECT_THAT(scratch.warrant({"episode", "new", "two", "--repo", "repo", "--setup", "touch lock"}).err,
              HasSubstr("will not show: lock"));
}

TEST_F(DailyWork, SubmodulesAreCheckedOutOnRequest) {
  git({"clone", "-q", ".", "../library"});
  scratch.write("home/.gitconfig", "[protocol \"file\"]\nallow = always\n");
  git({"-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "lib"});
  commit_all();
  EXPECT_THAT(scratch.warrant({"episode", "new", "bare", "--repo", "repo"}).err, HasSubstr("--submodules"));
  root =
      text_at(scratch.warrant_json({"episode", "new", "ep", "--repo", "repo", "--submodules", "--json"}), "worktree");
  open_broker();
  write("lib/README.md", "changed");
  EXPECT_THAT(each(call("workspace-diff", {}), "files", "change"), ElementsAre("modified"));
  EXPECT_THAT(scratch.warrant({"episode", "commit", "ep", "-m", "Work"}).err,
              HasSubstr("submodule lib are not committed"));
  call("workspace-revert", {{"path", "lib"}});
  EXPECT_EQ(scratch.warrant({"episode", "remove", "ep"}).exit_code, 0);
}

}  // namespace
}  // namespace warrant::test
