#include "tools/checkout/exec.h"

#include <csignal>
#include <filesystem>

#include "os/bubblewrap.h"
#include "tools/checkout/test_results.h"
#include "worktree/episode_fixture.h"

namespace warrant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kOnePass = R"(<testsuite tests="1"><testcase name="a"/></testsuite>)";
constexpr std::string_view kPythonTests =
    "import pytest\ndef test_ok(): pass\ndef test_bad(): assert 0\n@pytest.mark.skip\ndef test_later(): pass\n";

JsonObject counts(int passed, int failed, int skipped, bool complete = true) {
  return {{"complete", complete}, {"passed", passed}, {"failed", failed}, {"skipped", skipped}};
}

class Exec : public EpisodeTest {
 protected:
  Exec() { attach_episode(); }

  os::Finished exec(std::vector<std::string> flags, const std::vector<std::string>& command,
                    std::string_view input = {}) {
    flags.insert(flags.begin(), {"exec", "--episode", "ep"});
    flags.emplace_back("--");
    flags.insert(flags.end(), command.begin(), command.end());
    return scratch.warrant(flags, input);
  }
};

TEST_F(Exec, PassesStreamsAndExitCodeThroughAndRecordsTheTrees) {
  put("before", "edited before the run");
  const os::Finished finished =
      exec({}, {"sh", "-c", "cat; echo \"$1\" >&2; echo x > made; exit 3", "sh", "--json $HOME"}, "input\n");
  EXPECT_EQ(finished.exit_code, 3);
  EXPECT_EQ(finished.out, "input\n");
  EXPECT_EQ(finished.err, "--json $HOME\n");
  const JsonObject fact = last_fact("exec");
  EXPECT_EQ(fact.at("ending"), "exited");
  EXPECT_NE(fact.at("tree_before"), fact.at("tree_after"));
  EXPECT_EQ(attachment(last_record(), "stdout"), "input\n");
  EXPECT_THAT(last_changes(), ElementsAre("created made"));
  EXPECT_THAT(changes_of(must(ledger->read(fact.at("started_after").as_int64()))->invocation.facts),
              ElementsAre("created before"));
  exec({}, {"true"});
  EXPECT_EQ(last_fact("exec").at("tree_before"), fact.at("tree_after"));
}

TEST_F(Exec, EveryWordReachesTheCommandAsItWasTyped) {
  EXPECT_EQ(exec({}, {"printf", "<%s>", "[a,b]", "[]", "", "--", "--help", "++", "%%", "{}"}).out,
            "<[a,b]><[]><><--><--help><++><%%><{}>");
}

TEST_F(Exec, ReadsWhatRealRunnersWrite) {
  put("test_a.py", kPythonTests);
  exec({"--junit", "build/py.xml"}, {"/usr/bin/python3", "-m", "pytest", "--junitxml=build/py.xml"});
  EXPECT_EQ(last_fact("tests"), counts(1, 1, 1));
  EXPECT_THAT(attachment(last_record(), "cases"), HasSubstr(R"("name":"test_bad","suite":"test_a")"));

  put("a.test.mjs",
      "import {describe, it} from 'node:test';\nit('top', () => {});\ndescribe('s', () => {\n it('ok', () => {}); "
      "it('bad', () => { throw 1; }); it.skip('later'); it.todo('todo', () => { throw 1; });\n});\n");
  exec({"--junit", "build/node.xml"},
       {"node", "--test", "--test-reporter=junit", "--test-reporter-destination=build/node.xml", "a.test.mjs"});
  EXPECT_EQ(last_fact("tests"), counts(2, 1, 2));

  put("build/CTestTestfile.cmake",
      "add_test(ok true)\nadd_test(bad false)\nadd_test(later true)\nset_tests_properties(later PROPERTIES DISABLED "
      "TRUE)\n");
  exec({"--junit", "build/ctest.xml"}, {"ctest", "--test-dir", "build", "--output-junit", "ctest.xml"});
  EXPECT_EQ(last_fact("tests"), counts(1, 1, 1));
}

TEST_F(Exec, AMissingStaleOrBrokenJunitFileGivesNoResults) {
  const auto status_after = [&](const std::vector<std::string>& command) {
    const os::Finished finished = exec({"--junit", "build/junit.xml"}, command);
    EXPECT_EQ(finished.exit_code, 0);
    EXPECT_THAT(finished.err, HasSubstr("no test results are recorded"));
    EXPECT_FALSE(last_record().invocation.facts.contains("tests"));
    return text_at(last_fact("exec"), "junit");
  };
  EXPECT_EQ(status_after({"true"}), "missing");
  put("build/junit.xml", kOnePass);
  EXPECT_EQ(status_after({"true"}), "stale");
  put("build/old.xml", kOnePass);
  scratch.run({"touch", "-d", "yesterday", root / "build/old.xml"});
  EXPECT_EQ(status_after({"mv", "build/old.xml", "build/junit.xml"}), "stale");
  EXPECT_EQ(status_after({"sh", "-c", "echo '<testsuite><testcase/>' > build/junit.xml"}), "invalid");
}

TEST_F(Exec, AHangAFloodAndAMissingProgramEachEndClearly) {
  put("build/pass.xml", kOnePass);
  const os::Finished hung = exec({"--timeout", "1s", "--junit", "build/junit.xml"},
                                 {"sh", "-c", "cp build/pass.xml build/junit.xml; sleep 600"});
  EXPECT_EQ(hung.exit_code, 124);
  EXPECT_THAT(hung.err, HasSubstr("timeout"));
  EXPECT_NE(last_record().invocation.facts["tests"], counts(1, 0, 0));

  EXPECT_EQ(exec({}, {"no-such-program"}).exit_code, 127);
  EXPECT_EQ(last_fact("exec").at("ending"), "not_started");

  const auto ending_after = [&](std::uint64_t bytes) {
    return must(tools::exec_recorded(ledger, "ep", {.command = {"head", "-c", std::to_string(bytes), "/dev/zero"}}))
        .ending;
  };
  EXPECT_EQ(ending_after(tools::kCommandOutput.value), "exited");
  EXPECT_EQ(last_fact("exec").at("output_cut"), true);
  EXPECT_EQ(ending_after(tools::kCommandOutput.value + 1), "flood");
}

TEST_F(Exec, AnInterruptReachesTheCommandAndIsRecorded) {
  pid_t warrant = 0;
  os::RunOptions watching;
  watching.on_start = [&](pid_t pid) { warrant = pid; };
  watching.on_output = [&](os::Stream, std::string_view) { ::kill(warrant, SIGTERM); };
  const auto program =
      scratch.program({warrant_binary(), "exec", "--episode", "ep", "--", "sh", "-c", "echo started; exec sleep 600"});
  EXPECT_EQ(must(os::run(program, watching)).exit_code, 128 + SIGTERM);
  EXPECT_EQ(last_fact("exec").at("ending"), "signal");
}

TEST(OutputEnds, KeepsTheStartAndTheEnd) {
  tools::OutputEnds ends(8);
  ends.add("01234567");
  EXPECT_EQ(ends.text(), "01234567");
  ends.add("89abcdefghijklmnopqrstuvwxyz");
  EXPECT_EQ(ends.text(), "01\n[28 bytes left out]\nuvwxyz");
}

TEST(Junit, StatedTotalsCanOnlyMakeTheResultWorse) {
  const auto summary = [](std::string_view xml) { return must(tools::parse_junit(xml)).summary(); };
  EXPECT_EQ(summary(R"(<testsuite tests="9"><testcase name="a"/></testsuite>)"), counts(1, 0, 0, false));
  EXPECT_EQ(summary(R"(<testsuites><testsuite errors="1"><testcase name="a"/></testsuite></testsuites>)"),
            counts(1, 1, 0));
  EXPECT_EQ(summary(R"(<testsuite failures="0"><testcase name="a"><error/></testcase></testsuite>)"), counts(0, 1, 0));
  EXPECT_EQ(summary(R"(<testsuite><testcase name="a" status="notrun"/></testsuite>)"), counts(0, 0, 1));
  EXPECT_EQ(summary("\xEF\xBB\xBF\r\n<?xml version=\"1.0\"?>\r\n<testsuites/>"), counts(0, 0, 0));
  EXPECT_THAT(error_of(tools::parse_junit("<html/>")), HasSubstr("its root is <html>"));
  EXPECT_THAT(error_of(tools::parse_junit("")), HasSubstr("line 1"));
}

TEST(Junit, NestingIsLimited) {
  std::string xml = "<testsuite/>";
  for (int depth = 1; depth < 64; ++depth) xml = fmt::format("<testsuite>{}</testsuite>", xml);
  EXPECT_TRUE(tools::parse_junit(xml));
  EXPECT_THAT(error_of(tools::parse_junit("<testsuite>" + xml + "</testsuite>")), HasSubstr("junit-depth"));
}

TEST(NamedCommands, AreSplitWithoutAShell) {
  EXPECT_THAT(must(tools::NamedCommand::parse(R"(test=pytest -k 'a or b' "" $HOME)")).words,
              ElementsAre("pytest", "-k", "a or b", "", "$HOME"));
  EXPECT_THAT(error_of(tools::NamedCommand::parse("all=make && make test")), HasSubstr("without a shell"));
  EXPECT_THAT(error_of(tools::NamedCommand::parse("pytest --x=1")), HasSubstr("NAME=COMMAND"));
  EXPECT_THAT(error_of(tools::NamedCommand::parse("any={args}")), HasSubstr("NAME=COMMAND"));
}

class WorkspaceExec : public EpisodeTest {
 protected:
  void SetUp() override {
    if (const Status usable = os::check_bubblewrap(); !usable) GTEST_SKIP() << usable.error().message;
    for (const char* text : {"script=sh -c {args}", "test=python3 -B -m pytest -p no:cacheprovider --junitxml={junit}",
                             "absent=no-such-program", "link=sh -c 'ln -s \"$1\" \"$0\"' {junit} {args}"}) {
      options.commands.named.push_back(must(tools::NamedCommand::parse(text)));
    }
    scratch.write("repo/.github/ci.yml", "ci");
    scratch.write("repo/pkg/.gitattributes", "");
    scratch.write("repo/settings/agent.json", "{}");
    std::filesystem::create_symlink("settings", scratch / "repo/.claude");
    commit_all();
    start_episode();
  }

  JsonObject script(std::string_view text) {
    return call("workspace-exec", {{"command", "script"}, {"args", JsonArray{Json(text)}}});
  }
};

TEST_F(WorkspaceExec, RunsANamedCommandAndRecordsItsTests) {
  put("test_a.py", kPythonTests);
  const JsonObject result = call("workspace-exec", {{"command", "test"}});
  EXPECT_EQ(result.at("exit_code"), 1) << to_json(result);
  EXPECT_EQ(result.at("tests"), counts(1, 1, 1));
  EXPECT_EQ(last_fact("exec").at("name"), "test");
  EXPECT_EQ(last_fact("exec").at("tree_before"), last_fact("exec").at("tree_after"));
  EXPECT_EQ(script("echo x > made").at("ok"), true);
  EXPECT_THAT(last_changes(), ElementsAre("created made"));
  EXPECT_EQ(call("workspace-exec", {{"command", "absent"}}).at("ending"), "not_started");
}

TEST_F(WorkspaceExec, OffersOnlyWhatTheOperatorNamed) {
  EXPECT_THAT(refusal("workspace-exec", {{"command", "sh"}}), HasSubstr("is not offered"));
  EXPECT_THAT(refusal("workspace-exec", {{"command", "test"}, {"args", JsonArray{"-k", "ok"}}}),
              HasSubstr("takes no args"));
  EXPECT_EQ(script(std::string(64 * kKiB, ' ')).at("ok"), true);
  EXPECT_THAT(text_at(script(std::string((64 * kKiB) + 1, ' ')), "refused"), HasSubstr("command-args"));
  options.commands.named.clear();
  open_broker();
  EXPECT_THAT(refusal("workspace-exec", {{"command", "test"}}), HasSubstr("unknown tool"));
}

TEST_F(WorkspaceExec, SeesNoOtherFileVariableOrNetwork) {
  const std::string secret = scratch.write("secret.xml", kOnePass);
  EXPECT_EQ(script("cat " + secret).at("ok"), false);
  EXPECT_EQ(script("ls ../..").at("stdout"), "worktrees\n");
  EXPECT_EQ(script("env | cut -d= -f1 | sort | xargs").at("stdout"), "HOME LANG PATH PWD\n");
  EXPECT_EQ(script("tail -n +3 /proc/net/dev | cut -d: -f1 | xargs").at("stdout"), "lo\n");
  EXPECT_EQ(script("test -w /usr || test -w / || test -w /proc/sys/kernel/hostname").at("ok"), false);
  EXPECT_EQ(call("workspace-exec", {{"command", "link"}, {"args", JsonArray{Json(secret)}}}).at("junit"), "invalid");

  options.commands.readable = {scratch.path()};
  open_broker();
  EXPECT_EQ(script("cat " + secret).at("ok"), true);
  EXPECT_EQ(script("echo x > " + secret).at("ok"), false);
  EXPECT_EQ(script("ls ../..").at("stdout"), "worktrees\n");
}

TEST_F(WorkspaceExec, LeavesProtectedPathsAsTheyWere) {
  for (const char* attempt : {"echo x > .git", "rm .git", "echo x > .github/ci.yml", "mv .github other", "mv pkg other",
                              "ln .github/ci.yml twin", "echo x > .claude/agent.json"}) {
    EXPECT_EQ(script(attempt).at("ok"), false) << attempt;
    EXPECT_THAT(last_changes(), IsEmpty()) << attempt;
  }
  for (const char* attempt : {"mkdir -p sub/.git; echo x > sub/.git/config; chmod 0 sub/.git sub",
                              "echo x > .GITMODULES", "ln -s pkg .pi", "rm .claude", "rm .claude; mkdir .claude"}) {
    EXPECT_THAT(to_json(script(attempt).at("notices")), HasSubstr("was undone")) << attempt;
    EXPECT_THAT(last_changes(), IsEmpty()) << attempt;
  }
  EXPECT_FALSE(has("sub/.git"));
}

TEST_F(WorkspaceExec, NothingOutlivesTheCommand) {
  options.commands.timeout = std::chrono::seconds(1);
  open_broker();
  EXPECT_EQ(script("setsid sh -c 'while :; do : > .gitmodules; done' & sleep 600").at("ending"), "timeout");
  EXPECT_FALSE(has(".gitmodules"));
}

TEST_F(Exec, WithoutBubblewrapCommandsAreRefused) {
  std::filesystem::create_directory(scratch / "bin");
  const std::string token = text_at(
      scratch.warrant_json({"session", "mint", "--episode", "ep", "--grant", "Workspace.Exec=worktree:1", "--json"}),
      "token");
  scratch.write("warrant.toml", "command = [\"mark=/usr/bin/touch ran\"]\n");
  os::Program daemon = scratch.program({warrant_binary(), "serve", "--config", "warrant.toml"});
  daemon.environment["PATH"] = scratch / "bin";
  daemon.environment["WORLD_SESSION"] = token;
  const std::string request =
      R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"workspace-exec","arguments":{"command":"mark"}}})"
      "\n";
  EXPECT_THAT(must(os::run(daemon, {.input = request})).out, HasSubstr("must install the package bubblewrap"));
  EXPECT_FALSE(has("ran"));
}

}  // namespace
}  // namespace warrant::test
