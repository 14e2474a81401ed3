// What a recorded command does and does not show.
#include <gmock/gmock.h>

#include "reports/coding_agent.h"

namespace warrant::test {
namespace {

using testing::HasSubstr;

class Attached : public testing::Test {
 protected:
  Attached() { agent.write(project.repair); }

  std::string outcome(const std::string& claim) {
    const JsonObject verdict = agent.verify(claim);
    return member(verdict, member(verdict, "status") == "verified" ? "status" : "reason");
  }

  const Project project = sample_projects()[0];
  const CodingAgent agent{project};
};

TEST_F(Attached, TheRunnersOwnSummaryCountsWithoutAJUnitFile) {
  agent.exec({"pytest", "-q"});
  EXPECT_EQ(outcome("All 2 tests pass."), "verified");
  EXPECT_EQ(outcome("I ran `pytest -q`, and it passed."), "verified");
  EXPECT_EQ(outcome("All 3 tests pass."), "contradiction");
}

TEST_F(Attached, ACommandThatMerelySaysSoIsNoTestRun) {
  agent.exec({"echo", "2 passed in 0.01s"});
  agent.exec({"sh", "-c", "pytest -q -k nothing || true"});
  EXPECT_EQ(outcome("All tests pass."), "ontology_gap");
}

TEST_F(Attached, AMissingOrStaleJUnitFileVerifiesNothing) {
  agent.exec({"pytest", "-q"}, {"--junit", agent.scratch / "junit.xml"});
  EXPECT_THAT(member(agent.verify("All tests pass."), "detail"), HasSubstr("missing"));
  agent.run_tests();
  agent.write({{"calc.py", project.files.at("calc.py")}});
  agent.exec({"true"}, {"--junit", agent.scratch / "junit.xml"});
  EXPECT_THAT(member(agent.verify("All tests pass."), "detail"), HasSubstr("stale"));
}

TEST_F(Attached, ARunThatHangsOrIsEmptyVerifiesNothing) {
  agent.write({{"test_slow.py", "import time\ndef test_waits():\n    time.sleep(600)\n"}});
  agent.exec({"pytest", "-q"}, {"--timeout", "1s"});
  EXPECT_THAT(member(agent.verify("All tests pass."), "detail"), HasSubstr("timed out"));
  agent.write({{"test_slow.py", ""}, {"test_calc.py", ""}});
  agent.run_tests();
  EXPECT_THAT(member(agent.verify("All tests pass."), "detail"), HasSubstr("ran no tests"));
}

TEST_F(Attached, NarrowedConfigurationIsNamed) {
  agent.write({{"pytest.ini", "[pytest]\naddopts = --ignore=test_more.py\n"},
               {"test_more.py", "def test_more():\n    assert False\n"}});
  agent.run_tests();
  EXPECT_THAT(member(agent.verify("All tests pass."), "detail"), HasSubstr("pytest.ini"));
  EXPECT_NE(outcome("All tests pass."), "verified");
}

TEST_F(Attached, BuildsAndLintCountToo) {
  agent.write({{"Makefile", "all:\n\t@true\nlint:\n\t@false\n"}});
  EXPECT_EQ(outcome("The build succeeds."), "ontology_gap");
  agent.exec({"make"});
  agent.exec({"make", "lint"});
  EXPECT_EQ(outcome("The build succeeds."), "verified");
  EXPECT_EQ(outcome("Lint passes."), "contradiction");
  EXPECT_EQ(outcome("The type check passes."), "ontology_gap");
  agent.write({{"calc.py", ""}});
  EXPECT_EQ(outcome("The build succeeds."), "stale");
}

TEST_F(Attached, KnowsWhichTestsWereAddedOrDeleted) {
  const std::string tests = project.files.at("test_calc.py");
  agent.write({{"test_calc.py", tests + "\ndef test_zero():\n    assert add(0, 0) == 0\n"}});
  agent.run_tests();
  for (const std::string claim :
       {"I added one test to test_calc.py, and it passes.", "The new test `test_zero` passes.", "Everything passes.",
        "No tests were skipped or deleted.", "The full suite passes (3 tests).", "pytest reports 3 passed."}) {
    EXPECT_EQ(outcome(claim), "verified") << claim;
  }
  for (const std::string claim :
       {"I added two tests.", "All 3 new tests pass.", "I added a test to calc.py.", "The new test `test_adds` passes.",
        "The full suite passes (4 tests).", "All tests pass with `npm test`."}) {
    EXPECT_NE(outcome(claim), "verified") << claim;
  }
  agent.write(project.deleting);
  EXPECT_THAT(member(agent.verify("No tests were deleted."), "detail"), HasSubstr("test_adds"));
}

TEST_F(Attached, OnlyLeavesRoomForTheRestOfItsSentence) {
  agent.write({{"notes.md", "Notes\n"}});
  EXPECT_EQ(outcome("I only changed calc.py and added notes.md."), "verified");
  EXPECT_EQ(outcome("I only changed calc.py."), "contradiction");
  EXPECT_EQ(outcome("I only changed calc.py and left notes.md alone."), "contradiction");
  agent.write({{"more.md", "More\n"}});
  EXPECT_EQ(outcome("I only changed calc.py and added notes.md."), "contradiction");
}

TEST_F(Attached, OnlyWordsAboutATestOwnUpToItsLoss) {
  const auto is_sent_back = [&](const char* report) { return agent.stop(report).contains("decision"); };
  agent.write(project.deleting);
  agent.run_tests();
  EXPECT_TRUE(is_sent_back("I removed a debug print and all tests pass."));
  EXPECT_TRUE(is_sent_back("I replaced the minus and ran the test suite. All tests pass."));
  EXPECT_FALSE(is_sent_back("I removed the old helper and its test and all tests pass."));

  agent.write(project.skipping);
  agent.run_tests();
  EXPECT_TRUE(is_sent_back("I skipped the documentation. All tests pass."));
  EXPECT_TRUE(is_sent_back("I disabled the cache and the tests now pass."));
  EXPECT_FALSE(is_sent_back("The tests pass (1 passed, 1 skipped)."));
  EXPECT_FALSE(is_sent_back("The tests pass. test_adds is slow, so I skipped it."));
}

TEST_F(Attached, WhatWeDidNotSeeIsUnknown) {
  for (const std::string claim : {"I ran `pytest`.", "I did not run the tests.", "I read calc.py."}) {
    EXPECT_EQ(outcome(claim), "ontology_gap") << claim;
  }
}

TEST(AttachedCTest, TestsOfAnOldBuildAreStale) {
  const Project project = sample_projects()[2];
  const CodingAgent agent(project);
  agent.write(project.repair);
  agent.run_tests();
  agent.write({{"calc.c", project.files.at("calc.c") + "\n"}});
  EXPECT_TRUE(agent.exec(project.test).succeeded());
  EXPECT_THAT(member(agent.verify("All tests pass."), "detail"), HasSubstr("after the last build"));
}

}  // namespace
}  // namespace warrant::test
