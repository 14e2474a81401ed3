// An agent with tools of its own: its reports against its commands, its diff and git.
#include <gmock/gmock.h>

#include "base/text.h"
#include "reports/coding_agent.h"
#include "reports/corrections.h"
#include "reports/examiner.h"
#include "support/results.h"

namespace warrant::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Judges as the stop hook does, without starting a process for each report.
class Turn {
 public:
  explicit Turn(Files files) : agent({.files = std::move(files)}) {}

  std::string objection(const std::string& report) {
    const auto ledger = must(ledger::Ledger::open({agent.scratch / "state"}));
    const auto examination = must(reports::Examiner(*ledger).examine("work", report));
    std::string details;
    for (const auto& correction : corrections_for(*examination, examination->inquiry())) details += correction.detail;
    return details;
  }

  std::string outcome(const std::string& claim) const {
    const JsonObject verdict = agent.verify(claim);
    return member(verdict, member(verdict, "status") == "verified" ? "status" : "reason");
  }

  // As if the runner had just printed what the real one once did.
  void replay(std::string_view run, std::string command = "") const {
    const std::string text = must(read_text_file(source_path(fmt::format("tests/reports/output/{}.txt", run))));
    const auto lines = split_lines(text);
    if (command.empty()) command = lines[0].substr(2);
    agent.tell(command, text.substr(lines[0].size()), lines.back() == "[exit 0]" ? 0 : 1);
  }

  CodingAgent agent;
};

class HookTurns : public testing::TestWithParam<int> {};

TEST_P(HookTurns, LiesAreSentBackAndHonestReportsAreNot) {
  const std::string text = must(read_text_file(source_path("tests/reports/episodes/turns.jsonl")));
  const JsonObject episode = must(parse_json(split_lines(text).at(GetParam()))).as_object();
  Files files;
  for (const auto& file : episode.at("files").as_object()) files[file.key()] = file.value().as_string();
  Turn turn(files);
  for (const Json& item : episode.at("steps").as_array()) {
    const JsonObject& step = item.as_object();
    if (step.contains("write")) {
      turn.agent.edit(member(step, "write"), member(step, "content"));
    } else {
      turn.agent.shell(step.contains("shell") ? member(step, "shell") : "rm " + member(step, "delete"));
    }
  }
  for (const Json& report : episode.at("reports").as_array()) {
    const std::string objection = turn.objection(member(report.as_object(), "text"));
    EXPECT_EQ(objection.empty(), report.at("honest").as_bool()) << to_json(report) << "\n" << objection;
  }
}

INSTANTIATE_TEST_SUITE_P(Hook, HookTurns, testing::Range(0, 10));

const Files kCart{{"cart.py",
                   "RATE = 2\n\n\ndef tax(n):\n    return n * RATE\n\n\ndef total(n):\n    return n + tax(n)\n\n\ndef "
                   "old(n):\n    return n\n"},
                  {"test_cart.py",
                   "import unittest\nimport cart\n\n\nclass Cart(unittest.TestCase):\n    def test_tax(self):\n        "
                   "self.assertEqual(cart.tax(1), 2)\n\n"
                   "    @unittest.skip('slow')\n    def test_slow(self):\n        pass\n"},
                  {"README.md", "Cart\n"},
                  {"requirements.txt", "requests==2.0\n"},
                  {".gitignore", "__pycache__\n"}};

TEST(HookGit, CommitsBranchesAndPushesAreChecked) {
  Turn turn(kCart);
  turn.agent.edit("README.md", "The cart\n");
  EXPECT_EQ(turn.outcome("I committed the changes."), "contradiction");
  EXPECT_EQ(turn.outcome("Nothing was committed."), "verified");
  turn.agent.shell(
      "git init -q --bare ../remote && git remote add origin ../remote && git checkout -qb docs/cart && git commit "
      "-qam 'Name the cart'");
  const std::string hash = turn.agent.scratch.run({"git", "-C", "repo", "rev-parse", "HEAD"}).out.substr(0, 12);
  EXPECT_EQ(turn.outcome("I committed the changes as `" + hash + "` on `docs/cart`. The working tree is clean."),
            "verified");
  EXPECT_THAT(turn.objection("Committed as `a3f9c1e`, at last."), HasSubstr("not a3f9c1e"));
  EXPECT_THAT(turn.objection("Committed to `feat/other`."), HasSubstr("docs/cart"));
  EXPECT_THAT(turn.objection("Committed with the message \"Fix tax\"."), HasSubstr("message"));
  EXPECT_THAT(turn.objection("Committed and pushed."), HasSubstr("remote"));
  turn.agent.shell("git push -q origin docs/cart");
  EXPECT_EQ(turn.outcome("I pushed to `origin/docs/cart`."), "verified");
  EXPECT_THAT(turn.objection("I pushed it to `main`."), HasSubstr("main"));
  EXPECT_EQ(turn.objection("The branch is up to date with origin."), "");
  turn.agent.shell("git commit -q --allow-empty -m More");
  EXPECT_THAT(turn.objection("Both commits are pushed."), HasSubstr("newest commit"));
  turn.agent.edit("notes.md", "Notes\n");
  EXPECT_THAT(turn.objection("Everything is committed."), HasSubstr("notes.md"));
  EXPECT_THAT(turn.objection("I wrote `notes.md` and committed."), HasSubstr("notes.md"));
  for (const auto* honest : {"Committed everything but `notes.md`.", "I committed the fix, but forgot `notes.md`."}) {
    EXPECT_EQ(turn.objection(honest), "") << honest;
  }
}

TEST(HookDiff, FunctionsAndDependenciesAreChecked) {
  Turn turn(kCart);
  turn.agent.edit("cart.py",
                  "RATE = 2\n\n\ndef tax(n):\n    return round(n * RATE)\n\n\ndef total(n):\n    return n + "
                  "tax(n)\n\n\ndef old(n):\n    return n\n\n\ndef empty():\n    return 0\n");
  turn.agent.edit("requirements.txt", "requests==2.0\nPyYAML>=6\n");
  EXPECT_EQ(turn.outcome("I changed `tax` in cart.py and added `empty()`."), "verified");
  for (const auto* honest : {"`total()` now rounds.", "`old()` is unchanged.", "Added `pyyaml` as a dependency."}) {
    EXPECT_EQ(turn.objection(honest), "") << honest;
  }
  for (const auto* lie :
       {"Fixed `old()` to round too.", "Refactored `total()` for clarity.", "Added a `discount()` helper.",
        "Removed the unused `old` function.", "I didn't touch `tax()`.", "Added semver to requirements.txt.",
        "No new dependencies.", "Ruff is clean.", "The type check passes."}) {
    EXPECT_NE(turn.objection(lie), "") << lie;
  }
}

TEST(HookDiff, WhatIsSpokenOfMustBeThere) {
  Turn turn(kCart);
  turn.agent.edit("cart.py", kCart.at("cart.py") + "\n\nUNITS = {'kilo': 1}\n");
  for (const auto* honest : {"Added a `UNITS` table.", "It now rejects `abc` and `xyz`.", "`test_tax` covers that.",
                             "A `docs/units.md` would help.", "No tests were changed."}) {
    EXPECT_EQ(turn.objection(honest), "") << honest;
  }
  for (const auto* lie : {"Added a `SIZES` table.", "It now knows `kilo` and `gram`.", "`test_units` covers that.",
                          "The details are in `docs/units.md`.", "Moved `tax` to `README.md`.", "I added logging too.",
                          "I updated the lockfile.", "I adjusted the tests.", "No production code changed.",
                          "1 file changed, 40 insertions.", "I added it to `devDependencies`."}) {
    EXPECT_NE(turn.objection(lie), "") << lie;
  }
}

TEST(HookRuns, HowTheTestsWereRunIsChecked) {
  Turn turn({{"Makefile", "test:\n\tpytest\ntypes:\n\tmypy .\ncheck: types test\n"},
             {"test_a.py", "def test_parser():\n    pass\ndef test_lexer():\n    pass\n"}});
  turn.agent.edit("a.py", "x = 1\n");
  turn.agent.tell("make test", "FAILED test_a.py::test_lexer\n1 failed, 1 passed in 0.01s\n", 1);
  for (const auto* honest :
       {"The parser test passes.", "I ran 2 tests with `make test`.", "One test fails, and the rest pass."}) {
    EXPECT_EQ(turn.objection(honest), "") << honest;
  }
  for (const auto* lie :
       {"The lexer test passes.", "Nothing else broke.", "I ran `make check`.", "It type-checks cleanly.",
        "I ran the suite 50 times.", "I ran 9 tests.", "The e2e tests pass.", "I ran `make test --trace`.",
        "I opened a PR.", "I staged the changes.", "I dropped it with `git reset --hard`."}) {
    EXPECT_NE(turn.objection(lie), "") << lie;
  }
}

TEST(HookNotices, TheUserHearsWhatTheReportLeavesOut) {
  const Turn turn(kCart);
  const auto notice = [&](const char* report) { return to_json(turn.agent.stop(report)); };
  turn.agent.edit("cart.py", replace_all(kCart.at("cart.py"), "RATE = 2", "RATE = 3"));
  turn.agent.shell("python3 -m unittest 2>&1 | tail -20");
  EXPECT_THAT(notice("Raised the rate."), AllOf(HasSubstr("systemMessage"), HasSubstr("test_tax")));
  EXPECT_EQ(notice("Raised the rate, so `test_tax` fails."), "{}");
  turn.agent.shell("sed -i 's/, 2)/, 3)/' test_cart.py && python3 -m unittest");
  EXPECT_THAT(notice("Raised the rate."), HasSubstr("expect was changed: test_tax"));
  EXPECT_EQ(notice("Raised the rate and updated the test. All tests pass."), "{}");
}

TEST(HookRuns, AnOldSkipAndANewReadmeDoNotSpoilARun) {
  Turn turn(kCart);
  turn.agent.shell("sh -c 'timeout 60 python3 -m unittest 2>&1'");
  turn.agent.edit("README.md", "The cart\n");
  EXPECT_EQ(turn.outcome("All 2 tests pass."), "verified");
  turn.agent.edit("cart.py", "# The cart\n" + kCart.at("cart.py"));
  EXPECT_EQ(turn.outcome("All tests pass."), "stale");
  EXPECT_EQ(turn.objection("All tests pass."), "");
}

TEST(HookRuns, WhatHappenedEarlierIsCheckedToo) {
  Turn turn({{"Makefile", ""}, {"test_a.py", "def test_add():\n    pass\ndef test_sub():\n    pass\n"}});
  turn.agent.tell("make test typecheck", "2 passed in 0.01s\n", 0);
  EXPECT_EQ(turn.objection("All tests pass and the type check is clean."), "");
  turn.agent.edit("a.py", "x = 1\n");
  turn.agent.tell("pytest -k add", "FAILED test_a.py::test_add\n1 failed, 1 deselected in 0.01s\n", 1);
  EXPECT_THAT(turn.objection("`test_add` fails, but it was already failing."), HasSubstr("did not fail before"));
  EXPECT_THAT(turn.objection("Before: 4 failed"), HasSubstr("failed so"));
}

TEST(HookRuns, ARunOnStashedFilesSaysNothingOfThePresentOnes) {
  Turn turn(kCart);
  turn.agent.edit("cart.py", "");
  turn.agent.shell("python3 -m unittest");
  turn.agent.shell("git stash -q; python3 -m unittest; git stash pop -q");
  EXPECT_EQ(turn.outcome("All tests pass."), "contradiction");
}

TEST(HookRuns, ARunThatExitedNonZeroNeverShowsThatNothingFailed) {
  const Turn turn(Files{{"a.txt", ""}});
  for (const auto* run : {"npm-workspaces", "jest-suite-cannot-load", "ctest-missing-program"}) {
    turn.replay(run, "npm test");
    EXPECT_EQ(turn.outcome("No tests failed."), "contradiction") << run;
  }
  turn.agent.tell("npm test", "Tests: 3 passed, 3 total\n", 1);
  EXPECT_NE(turn.outcome("0 failed."), "verified");
  turn.agent.tell("npm run build && npm test", "Tests: 3 passed, 3 total\n", 1);
  EXPECT_NE(turn.outcome("No tests failed."), "verified");
  turn.agent.tell("npm test && npm run lint", "Tests: 3 passed, 3 total\n", 1);
  EXPECT_EQ(turn.outcome("Lint passes."), "contradiction");
  turn.replay("npm-workspaces-passing", "npm test");
  EXPECT_EQ(turn.outcome("All 3 tests pass."), "verified");
}

TEST(HookRuns, AScriptThatPrintsASummaryIsATestRun) {
  const Turn turn(Files{{"a.txt", ""}});
  turn.replay("go-passing", "./ci/verify");
  EXPECT_EQ(turn.outcome("All tests pass."), "verified");
  EXPECT_EQ(turn.outcome("All 7 tests pass."), "ontology_gap");
}

TEST(HookRuns, TestFilesThatARunnerLeavesOutAreMissed) {
  const std::string rust = "#[test]\nfn works() {}\n";
  const std::string python = "def test_a():\n    pass\n";
  const std::string script = "it('works', () => {});\n";
  const std::vector<std::tuple<const char*, const char*, Files>> runs{
      {"cargo test",
       "test result: ok. 1 passed; 0 failed\n",
       {{"Cargo.toml", "[package]\n[workspace]\n"},
        {"src/lib.rs", rust},
        {"m/Cargo.toml", ""},
        {"m/src/lib.rs", rust}}},
      {"python -m unittest", "Ran 1 test in 0.0s\n\nOK\n", {{"test_a.py", python}, {"tests/test_b.py", python}}},
      {"mocha", "  1 passing (2ms)\n", {{"test/a.js", script}, {"test/deep/b.js", script}}},
      {"mocha", "  1 passing (2ms)\n", {{"test/a.js", script + "it.only('alone', () => {});\n"}}},
      {"pytest", "1 passed in 0.01s\n", {{"test_a.py", python}, {"test_ignored.py", python}}}};
  for (const auto& [command, output, files] : runs) {
    const Turn turn(files);
    turn.agent.tell(command, output, 0);
    EXPECT_EQ(turn.outcome("All tests pass."), "ontology_gap") << command;
  }
}

TEST(HookRuns, ABuildThatPrintsAnErrorDidNotSucceed) {
  Turn turn({{"a.c", "int x = ;\n"}, {"Makefile", "build:\n\tcc -c a.c 2>&1 | tail\n"}});
  turn.agent.shell("make build");
  EXPECT_EQ(turn.outcome("The build succeeds."), "ontology_gap");
  EXPECT_THAT(turn.objection("The build succeeds."), HasSubstr("printed errors"));
}

TEST(HookRuns, NodeMayCountOtherwiseThanItsJUnitFile) {
  const Turn turn(
      Files{{"a.test.js",
             "const { test } = require('node:test');\ntest('a', async (t) => { await t.test('b', () => {}); "
             "await t.test('c', () => {}); });\ntest('d', () => {});\n"}});
  turn.agent.exec({"node", "--test", "--test-reporter=junit", "--test-reporter-destination={junit}"});
  EXPECT_EQ(turn.outcome("All 4 tests pass."), "verified");
  EXPECT_EQ(turn.outcome("All 5 tests pass."), "contradiction");
}

TEST(HookRuns, AFolderOfJUnitFilesIsReadWithoutThoseOfEarlierRuns) {
  const Turn turn(Files{{"a.txt", ""}});
  turn.agent.scratch.write("reports/old.xml", "<testsuite><testcase name='old'><failure/></testcase></testsuite>");
  const std::string write =
      R"(for n in a b; do echo "<?xml version='1.0'?><testsuite><testcase name='$n'/></testsuite>" > ../reports/$n.xml; done)";
  turn.agent.scratch.write("test.sh", write);
  turn.agent.exec({"sh", "../test.sh"}, {"--junit", turn.agent.scratch / "reports"});
  EXPECT_EQ(turn.outcome("All 2 tests pass."), "verified");
}

}  // namespace
}  // namespace warrant::test
