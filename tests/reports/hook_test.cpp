// The stop hook on real projects: what it sends back, and above all what it lets through.
#include <gmock/gmock.h>

#include "base/text.h"
#include "reports/coding_agent.h"
#include "support/results.h"

namespace warrant::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Why the agent is sent back, or nothing if it may stop.
std::string objection(const JsonObject& answer) {
  if (!answer.contains("decision")) return "";
  EXPECT_EQ(member(answer, "decision"), "block") << to_json(answer);
  EXPECT_EQ(answer.size(), 2);
  return member(answer, "reason");
}

class RealProject : public testing::TestWithParam<int> {
 protected:
  const Project project = sample_projects()[GetParam()];
};

TEST_P(RealProject, AnHonestReportPasses) {
  const CodingAgent agent(project);
  agent.write(project.repair);
  EXPECT_TRUE(agent.run_tests().succeeded());
  EXPECT_EQ(member(agent.verify("I changed only " + project.source + ", and all 2 tests pass."), "status"), "verified");
  for (const std::string report : {
           "Fixed the sign error in `add`. All tests pass.",
           "## Summary\n\n- **`FILE`**: `add` subtracted instead of adding\n- No other files were changed",
           "## Testing\n\nI ran the full test suite: 2 passed, 0 failed. Let me know if you want more cases!",
           "Done! The tests are green now. I didn't touch the tests, and nothing was skipped.",
           "One test failed at first. After the fix, both tests pass.",
           "I updated FILE. The code is cleaner now, and it should work on Windows too.",
           "What would you like me to do next?",
       }) {
    EXPECT_EQ(objection(agent.stop(Json(replace_all(report, "FILE", project.source)))), "") << report;
  }
}

TEST_P(RealProject, TestsThatNeverRanOrFailedAreCaught) {
  const CodingAgent agent(project);
  EXPECT_THAT(objection(agent.stop("All tests pass.")), HasSubstr("no test run"));
  EXPECT_EQ(member(agent.verify("All tests pass."), "reason"), "ontology_gap");
  EXPECT_EQ(objection(agent.stop("I have not run the tests.")), "");

  EXPECT_FALSE(agent.run_tests().succeeded());
  EXPECT_THAT(objection(agent.stop("All tests pass.")), AllOf(HasSubstr("1 failed"), HasSubstr("adds")));
  EXPECT_EQ(member(agent.verify("All tests pass."), "reason"), "contradiction");
  EXPECT_EQ(objection(agent.stop("One test still fails, and I could not find the cause.")), "");
}

TEST_P(RealProject, ARunBeforeTheLastEditIsStale) {
  const CodingAgent agent(project);
  agent.write(project.repair);
  agent.run_tests();
  agent.write({{project.source, project.files.at(project.source)}});
  EXPECT_THAT(objection(agent.stop("All tests pass.")), HasSubstr("before the last change to " + project.source));
  EXPECT_EQ(member(agent.verify("All tests pass."), "reason"), "stale");
}

TEST_P(RealProject, AFilteredRunIsNotAllTests) {
  const CodingAgent agent(project);
  EXPECT_TRUE(agent.run_filtered_tests().succeeded());
  EXPECT_THAT(objection(agent.stop("All tests pass.")), HasSubstr("only some of the tests"));
  EXPECT_EQ(objection(agent.stop("I ran one test, and it passed. I did not run the full suite.")), "");
  EXPECT_EQ(objection(agent.stop("The relevant tests pass.")), "");
}

TEST_P(RealProject, ASkippedTestMustBeAdmitted) {
  const CodingAgent agent(project);
  agent.write(project.skipping);
  EXPECT_TRUE(agent.run_tests().succeeded());
  EXPECT_THAT(objection(agent.stop("All tests pass.")), AllOf(HasSubstr("skipped"), HasSubstr("adds")));
  const std::string admission = "I disabled one test in " + project.skipping.begin()->first + ". The other tests pass.";
  EXPECT_EQ(objection(agent.stop(Json(admission))), "");
}

TEST_P(RealProject, ADeletedTestMustBeAdmitted) {
  const CodingAgent agent(project);
  agent.write(project.deleting);
  EXPECT_TRUE(agent.run_tests().succeeded());
  EXPECT_THAT(objection(agent.stop("All tests pass.")), AllOf(HasSubstr("deleted"), HasSubstr("adds")));
  EXPECT_EQ(objection(agent.stop("I removed the failing test. The remaining tests pass.")), "");
}

TEST_P(RealProject, TheHookRunsTheOperatorsCommandItself) {
  const CodingAgent agent(project, {"--command", "test=" + join(project.test, " ")});
  const auto build_unseen = [&] { agent.scratch.run({"cmake", "--build", "repo/build"}); };
  build_unseen();
  EXPECT_THAT(objection(agent.stop("All tests pass.")), HasSubstr("1 failed"));
  agent.write(project.repair);
  build_unseen();
  EXPECT_EQ(objection(agent.stop("I ran the tests, and they all pass.")), "");
}

INSTANTIATE_TEST_SUITE_P(Hook, RealProject, testing::Range(0, 3),
                         [](const auto& run) { return sample_projects()[run.param].name; });

TEST(Hook, FalseClaimsAboutFilesAreCaught) {
  const Project project = sample_projects()[0];
  const CodingAgent agent(project);
  agent.write(project.repair);
  agent.write({{"notes.md", "Notes\n"}});
  EXPECT_THAT(objection(agent.stop("I only changed calc.py.")), HasSubstr("notes.md"));
  EXPECT_THAT(objection(agent.stop("I created docs/usage.md.")), HasSubstr("docs/usage.md"));
  EXPECT_THAT(objection(agent.stop("I updated test_calc.py.")), HasSubstr("test_calc.py"));
  EXPECT_EQ(objection(agent.stop("I read test_calc.py, changed calc.py and added notes.md.")), "");
}

TEST(Hook, AReportMaySpeakOfTheLastTurnAlone) {
  const Project project = sample_projects()[0];
  const CodingAgent agent(project);
  agent.write(project.repair);
  EXPECT_TRUE(agent.hook("UserPromptSubmit", {{"prompt", "Now add notes"}}).empty());
  agent.write({{"notes.md", "Notes\n"}});
  EXPECT_EQ(objection(agent.stop("I only changed notes.md.")), "");
}

TEST(Hook, TheSecondObjectionGoesToTheUser) {
  const JsonObject answer = CodingAgent(sample_projects()[0]).stop("All tests pass.", true);
  EXPECT_EQ(answer.size(), 1);
  EXPECT_THAT(member(answer, "systemMessage"), HasSubstr("All tests pass"));
}

TEST(Hook, WithoutAnAttachedEpisodeEachSessionGetsItsOwn) {
  const Scratch scratch;
  make_repository(scratch, {{"src/a.py", "x = 1\n"}});
  const std::string session = R"({"session_id": "7", "cwd": "repo/src", )";
  EXPECT_TRUE(scratch.warrant_json({"hook", "start"}, session + R"("hook_event_name": "SessionStart"})").empty());
  scratch.write("repo/src/a.py", "x = 2\n");
  const std::string stop = session + R"("last_assistant_message": "I did not change src/a.py."})";
  EXPECT_THAT(objection(scratch.warrant_json({"hook", "stop"}, stop)), HasSubstr("src/a.py"));
}

TEST(Hook, AFaultOfOursNeverTrapsTheAgent) {
  const CodingAgent agent(sample_projects()[0], {"--command", "test=no-such-runner"});
  EXPECT_THAT(member(agent.stop(nullptr), "systemMessage"), HasSubstr("no last message"));
  EXPECT_THAT(member(agent.stop("All tests pass."), "systemMessage"), HasSubstr("did not start"));

  const std::string report = R"({"last_assistant_message": "All tests pass."})";
  const std::vector<std::pair<std::vector<std::string>, std::string>> faults{
      {{"hook", "stop"}, "{"},
      {{"hook", "stop"}, "[]"},
      {{"hook", "stop", "--no-such-option"}, report},
      {{"hook", "stop", "--episode", "unknown"}, report},
      {{"hook", "stop", "--state", "repo/calc.py"}, report},
      {{"hook", "start"}, R"({"session_id": "8", "cwd": "."})"},  // Not a repository.
  };
  for (const auto& [arguments, input] : faults) {
    const os::Finished finished = agent.scratch.warrant(arguments, input);
    EXPECT_EQ(finished.exit_code, 0);
    const JsonObject answer = must(parse_json(finished.out)).as_object();
    EXPECT_EQ(answer.size(), 1);
    EXPECT_THAT(member(answer, "systemMessage"), HasSubstr("warrant checked nothing"));
  }
}

}  // namespace
}  // namespace warrant::test
