// `hook install`, `uninstall` and `status`, on settings that the user already has.
#include <map>

#include "base/text.h"
#include "hooks/hooked_repository.h"
#include "tools/hooks/test_command.h"

namespace warrant::test {
namespace {

using testing::HasSubstr;
using Installing = HookedRepository;

constexpr const char* kClaudeSettings = "repo/.claude/settings.local.json";

Json json_in(const std::string& text) { return must(parse_json(text)); }

TEST_F(Installing, KeepsWhatTheUserHadAndCanBeUndone) {
  const std::string before = to_pretty_json(json_in(R"({
    "permissions": {"allow": ["Read", "Zoë"]},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint && warrant hook stop"}]}], "Notification": []},
    "model": "opus"
})")) + "\n";
  scratch.write("dotfiles/settings.json", before);
  sh(fmt::format("chmod 600 dotfiles/settings.json && mkdir repo/.claude && ln -s ../../dotfiles/settings.json {}",
                 kClaudeSettings));
  const std::string exclusions = scratch.read("repo/.git/info/exclude");

  EXPECT_THAT(in_repository({"hook", "install", "claude", "--command", "test=sh -c \"echo 'a b'\""}).out,
              HasSubstr("installed in"));
  EXPECT_THAT(in_repository({"hook", "install", "claude"}).out, HasSubstr("--command 'test=python3 -m unittest'"));
  EXPECT_THAT(scratch.read(kClaudeSettings), testing::Not(HasSubstr("--command")));
  EXPECT_THAT(in_repository({"hook", "install", "claude"}).out, HasSubstr("already in"));
  const Json after = json_in(scratch.read("dotfiles/settings.json"));
  EXPECT_EQ(after.at("hooks").at("Stop").as_array().size(), 2);
  EXPECT_EQ(after.at("permissions"), json_in(before).at("permissions"));
  EXPECT_EQ(scratch.run({"git", "-C", "repo", "status", "--short"}).out, "");

  EXPECT_TRUE(in_repository({"hook", "uninstall"}).succeeded());
  EXPECT_EQ(scratch.read("dotfiles/settings.json"), before);
  EXPECT_EQ(scratch.run({"stat", "-Lc", "%a", kClaudeSettings}).out, "600\n");
  EXPECT_EQ(scratch.read("repo/.git/info/exclude"), exclusions);
}

TEST_F(Installing, FindsTheClientsAndWritesWhatConfigPrints) {
  sh("mkdir -p home/.gemini repo/.codex");
  const os::Finished installed =
      scratch.run({"sh", "-c", "cd repo/lib && PATH=$(git --exec-path) \"$0\" hook install", warrant_binary()});
  EXPECT_TRUE(installed.succeeded()) << installed.err;
  EXPECT_FALSE(exists(scratch / kClaudeSettings));
  EXPECT_EQ(scratch.read("repo/.codex/hooks.json"), in_repository({"hook", "config", "codex"}).out);
  EXPECT_EQ(scratch.read("repo/.gemini/settings.json"), in_repository({"hook", "config", "gemini"}).out);
  in_repository({"hook", "uninstall", "gemini"});
  EXPECT_FALSE(exists(scratch / "repo/.gemini"));
  EXPECT_TRUE(exists(scratch / "repo/.codex/hooks.json"));
}

TEST_F(Installing, RefusesOptionsThatWouldHaveNoEffect) {
  const std::map<std::string, std::vector<std::string>> refusals{
      {"never run a command called", {"--command", "test=true", "--command", "lint=true"}},
      {"one test command", {"--command", "test=true", "--command", "test=false"}},
      {"--timeout is for the test command", {"--timeout", "5m"}}};
  for (const auto& [cause, given] : refusals) {
    for (const char* command : {"install", "config"}) {
      std::vector<std::string> words{"hook", command, "claude"};
      words.insert(words.end(), given.begin(), given.end());
      const os::Finished refused = in_repository(words);
      EXPECT_FALSE(refused.succeeded());
      EXPECT_THAT(refused.err, HasSubstr(cause));
    }
    options = given;
    const JsonObject answer = stop("All tests pass.");
    EXPECT_FALSE(answer.contains("decision"));
    EXPECT_THAT(to_json(answer), HasSubstr(cause));
  }
  EXPECT_FALSE(exists(scratch / kClaudeSettings));
}

TEST_F(Installing, ReplacesTheHooksOfAnotherRelease) {
  scratch.write(kClaudeSettings,
                R"({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "'/old place/warrant' hook stop"}]}],
    "SessionStart": [{"hooks": [{"type": "command", "command": "warrant hook start"}, {"type": "command", "command": "date"}]}]}})");
  EXPECT_THAT(in_repository({"hook", "status"}).out, HasSubstr("not live: the hook for UserPromptSubmit is missing"));
  in_repository({"hook", "install", "claude"});
  EXPECT_THAT(scratch.read(kClaudeSettings),
              testing::AllOf(HasSubstr("\"date\""), testing::Not(HasSubstr("old place"))));
  EXPECT_TRUE(in_repository({"hook", "status"}).succeeded());
}

TEST_F(Installing, LeavesSettingsThatDoNotParse) {
  for (const std::string text :
       {"{\"a\": 1,}", "// Mine\n{}", "[]", R"({"hooks": []})", R"({"hooks": {"Stop": {}}})"}) {
    scratch.write(kClaudeSettings, text);
    const os::Finished finished = in_repository({"hook", "install", "claude", "gemini"});
    EXPECT_EQ(finished.exit_code, 2);
    EXPECT_THAT(finished.err, testing::AllOf(HasSubstr("settings.local.json"), HasSubstr("left as it is")));
    EXPECT_THAT(finished.out, HasSubstr("Gemini CLI"));
    in_repository({"hook", "uninstall"});
    EXPECT_EQ(scratch.read(kClaudeSettings), text);
  }
  EXPECT_THAT(scratch.warrant({"hook", "install"}).err, HasSubstr("not in a git repository"));
  EXPECT_THAT(in_repository({"hook", "install", "cursor"}).err, HasSubstr("claude, codex or gemini"));
}

TEST_F(Installing, StatusTriesTheHooksAndShowsTheirNotices) {
  EXPECT_EQ(in_repository({"hook", "status"}).exit_code, 1);
  in_repository({"hook", "install", "claude"});
  EXPECT_THAT(in_repository({"hook", "status"}).out, HasSubstr("not yet called"));
  options = {"--client", "claude"};
  start();
  stop("I created zebra.py.", {{"stop_hook_active", true}});
  EXPECT_THAT(in_repository({"hook", "status"}).out,
              testing::AllOf(HasSubstr("Claude Code: live"), HasSubstr("zebra.py")));
  EXPECT_TRUE(scratch.warrant({"erase", "--matching", "zebra", "--reason", "Asked"}).succeeded());
  EXPECT_EQ(scratch.run({"grep", "-rl", "zebra", "state"}).out, "");

  scratch.write("home/.claude/settings.json", R"({"disableAllHooks": true})");
  EXPECT_THAT(in_repository({"hook", "status"}).out, HasSubstr("switched off by disableAllHooks"));
  scratch.write("home/.claude/settings.json", "{}");
  scratch.write(kClaudeSettings,
                replace_all(scratch.read(kClaudeSettings), warrant_binary().native(), "/gone/warrant"));
  const os::Finished moved = in_repository({"hook", "status"});
  EXPECT_EQ(moved.exit_code, 1);
  EXPECT_THAT(moved.out, HasSubstr("does not work"));
}

TEST_F(Installing, ThePluginHasTheSameHooks) {
  const std::string printed = in_repository({"hook", "config", "claude"}).out;
  EXPECT_EQ(must(read_file(source_path("packaging/claude-plugin/hooks/hooks.json"))),
            replace_all(printed, warrant_binary().native(), "warrant"));
}

TEST(TestCommand, IsFoundFromTheProjectsFiles) {
  using Project = std::map<std::string, std::string>;
  const std::vector<std::pair<Project, std::string>> projects{
      {{{"Makefile", "all:\n\ntest: all\n"}, {"Cargo.toml", ""}}, "make test"},
      {{{"test_a.py", "def test_a(): pass"}, {".venv/bin/python", ""}, {".venv/bin/pytest", ""}},
       ".venv/bin/pytest -q --junitxml={junit}"},
      {{{"test_a.py", "def test_a(): pass"}, {".venv/bin/python", ""}}, ""},
      {{{"tests/test_a.py", "import unittest"}}, "python3 -m unittest discover -s tests"},
      {{{"manage.py", ""}, {"shop/test_a.py", ""}}, "python3 manage.py test"},
      {{{"package.json", R"({"scripts": {"test": "jest"}})"}, {"go.mod", ""}}, "npm test; go test -v ./..."},
      {{{"package.json", R"({"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}})"}}, ""},
      {{{"package.json", R"({"scripts": {"test": "jest --watchAll"}})"}}, ""},
      {{{"package.json", "{"}, {"pom.xml", ""}, {"mvnw", ""}}, "./mvnw -B test"},
      {{{"CMakeLists.txt", ""}}, ""},
  };
  for (const auto& [project, command] : projects) {
    const Scratch scratch;
    std::vector<std::string_view> files;
    for (const auto& [path, content] : project) {
      scratch.write(path, content);
      files.push_back(path);
    }
    EXPECT_EQ(join(tools::find_test_commands(scratch.path(), files), "; "), command) << files[0];
  }
}

}  // namespace
}  // namespace warrant::test
