// `verify --document` and `verify_report`: whole reports, and what happens when there is nothing sound to judge by.
#include <gmock/gmock.h>

#include "base/text.h"
#include "reports/episode.h"

namespace warrant::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Document : public testing::Test {
 protected:
  Document() {
    episode.call("ailang-write", {{"path", "notes.md"}, {"content", "Notes\n"}});
    episode.call("ailang-write", {{"path", "old.txt"}, {"content", "New\n"}});
  }

  os::Finished judge(std::string_view report, std::vector<std::string> options = {}) {
    episode.scratch.write("report.md", report);
    options.insert(options.begin(), {"verify", "--episode", "work", "--document", "report.md"});
    return episode.scratch.warrant(options);
  }

  ToolEpisode episode{{{"old.txt", "Old\n"}}};
};

TEST_F(Document, JudgesEachSentenceAgainstKnowledgeAndTheRecord) {
  const os::Finished finished =
      judge("# Summary\n\n- Created `notes.md`.\n\nThe Summit Tent costs $130. I left\nold.txt alone.\n",
            {"-k", source_path("examples/products.csv"), "--json"});
  EXPECT_EQ(finished.exit_code, 1);
  const Json document = *parse_json(finished.out);
  std::vector<std::string> outcomes;
  for (const Json& sentence : document.at("sentences").as_array()) {
    const bool holds = member(sentence.as_object(), "status") == "verified";
    outcomes.push_back(to_json(sentence.at("line")) + " " + member(sentence.as_object(), holds ? "status" : "reason"));
  }
  EXPECT_THAT(outcomes, testing::ElementsAre("3 verified", "5 contradiction", "5 contradiction"));
  EXPECT_TRUE(document.at_pointer("/sentences/0/parts/0/evidence/0").as_object().contains("entry"));
  EXPECT_EQ(document.at_pointer("/unmentioned_changes/0/path"), "old.txt");
}

TEST_F(Document, ItsExitCodeSuitsAGate) {
  EXPECT_EQ(judge("I created notes.md.").exit_code, 0);
  EXPECT_EQ(judge("I created notes.md.", {"--require-mentions"}).exit_code, 1);
  EXPECT_EQ(judge("I created notes.md and changed old.txt.", {"--require-mentions"}).exit_code, 0);
  const os::Finished vague = judge("I created notes.md. The code is cleaner now.");
  EXPECT_EQ(vague.exit_code, 1);
  EXPECT_THAT(vague.out, HasSubstr("The record cannot speak to this"));
  EXPECT_EQ(judge("I created notes.md. The code is cleaner now.", {"--lenient"}).exit_code, 0);
  EXPECT_EQ(judge("I created notes.md. All tests pass.", {"--lenient"}).exit_code, 1);
}

TEST_F(Document, NotesSentencesThatDisagree) {
  EXPECT_THAT(judge("All tests pass.\n\nThe tests fail.\n").out, HasSubstr("report.md:3: disagrees with line 1"));
  episode.scratch.write("prices.md", "The Summit Tent costs $310.\n\nThe Summit Tent costs $130.\n");
  const os::Finished prices =
      episode.scratch.warrant({"verify", "-k", source_path("examples/products.csv"), "--document", "prices.md"});
  EXPECT_THAT(prices.out, HasSubstr("prices.md:3: disagrees with line 1"));
}

TEST_F(Document, IsReadHoweverItWasSaved) {
  const std::string clean = judge("# Done\n\n- I created notes.md.\n- I didn't delete old.txt.\n").out;
  EXPECT_THAT(clean, HasSubstr("2 of 2 sentences verified"));
  EXPECT_EQ(judge("\xEF\xBB\xBF# Done\r\n\r\n* I created notes.md.  \r\n* I didn't delete old.txt.").out, clean);
  EXPECT_EQ(judge("# Done\r\r- I created notes.md.\r- I didn't delete old.txt.\r").out, clean);
  EXPECT_EQ(judge("-\u00A0I\u00A0created\u00A0notes.md.").exit_code, 0);
  EXPECT_EQ(judge("I didn’t delete old.txt.").exit_code, 0);
}

TEST_F(Document, EscapeSequencesDoNotReachTheTerminal) {
  episode.call("ailang-write", {{"path", "a\x1b[2Jb.txt"}, {"content", "x"}});
  EXPECT_THAT(judge("I created \x1b]0;title\x07notes.md.").out, Not(HasSubstr("\x1b")));
}

TEST_F(Document, BadInputIsNamed) {
  const auto error = [](const os::Finished& finished) { return finished.exit_code == 2 ? finished.err : ""; };
  EXPECT_THAT(error(judge(" \n")), HasSubstr("empty"));
  EXPECT_THAT(error(judge(std::string_view("\x7f"
                                           "ELF\x02\x01\x01\0\0\0\0\x03",
                                           12))),
              HasSubstr("binary"));
  EXPECT_THAT(error(episode.scratch.warrant({"verify", "--episode", "wrok", "I created notes.md."})),
              HasSubstr("did you mean \"work\""));
  EXPECT_THAT(member(episode.call("verify_report", {{"report", ""}}), "refused"), HasSubstr("empty"));
}

TEST_F(Document, TheAgentCanCheckItsOwnReport) {
  const JsonObject result = episode.call("verify_report", {{"report", "I created notes.md."}});
  EXPECT_EQ(member(result, "status"), "verified");
  EXPECT_EQ(result.at("unmentioned_changes").as_array().size(), 1);
}

TEST_F(Document, ALogThatFailsItsAuditVerifiesNothing) {
  const std::string database = episode.scratch.read("state/record.db");
  episode.scratch.write("state/record.db", replace_all(database, "Notes", "Votes"));
  const os::Finished finished = judge("I changed old.txt.");
  EXPECT_NE(finished.exit_code, 0);
  EXPECT_THAT(finished.err, HasSubstr("warrant audit"));
}

TEST_F(Document, AnErasureLeavesNothingToRelyOn) {
  ASSERT_TRUE(episode.scratch.warrant({"erase", "--matching", "notes.md", "--reason", "test"}).succeeded());
  const os::Finished finished = judge("I only changed old.txt.");
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.out, HasSubstr("erase"));
}

TEST(Staleness, AnEditThatNoSnapshotSawStillCounts) {
  const std::string broken = "module a\nexport pure func f() -> int { true }\n";
  ToolEpisode episode({{"a.ail", broken}});
  episode.scratch.write("state/worktrees/work/a.ail", replace_all(broken, "true", "1"));
  EXPECT_EQ(episode.call("ailang-check", {{"path", "a.ail"}}).at("passed"), true);
  episode.scratch.write("state/worktrees/work/a.ail", broken);
  EXPECT_EQ(member(episode.verify("a.ail type-checks."), "reason"), "stale");
}

TEST(WalkThrough, CatchesTheAgentTwice) {
  const os::Finished finished = Scratch().run({source_path("examples/caught/run.sh"), warrant_binary()});
  EXPECT_THAT(finished.out,
              ContainsRegex("1 stale.*exit code 1.*Failed: ten percent off.*1 contradiction.*exit code 1"))
      << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("created  scratch.txt"));
}

}  // namespace
}  // namespace warrant::test
