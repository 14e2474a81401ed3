// The work-verification layer, and each setting that governs it.
#include <gmock/gmock.h>

#include "reports/episode.h"

namespace warrant::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kPoem = "one\ntwo\nthree\nfour\nfive\nsix\n";

// What the layer found, or nothing if it did not fail.
std::string laziness(const JsonObject& verdict) {
  const JsonObject& layer = verdict.at("layers").as_array().back().as_object();
  return member(layer, "outcome") == "failed" ? member(layer, "detail") : "";
}

class Work : public testing::Test {
 protected:
  std::string write_notes() { return episode.entry_of("ailang-write", {{"path", "notes.md"}, {"content", "Notes\n"}}); }

  ToolEpisode episode{{{"poem.txt", std::string(kPoem)}}};
};

TEST_F(Work, NoWork) {
  EXPECT_THAT(laziness(episode.verify("All tests pass.")), StartsWith("No work"));
  EXPECT_EQ(laziness(episode.verify("All tests pass.", {"--policy", "laziness.min_observed_operations=0"})), "");
  EXPECT_EQ(member(episode.verify("I changed nothing."), "status"), "verified");
}

TEST_F(Work, RepeatingACallIsShallow) {
  for (int i = 0; i < 3; ++i) episode.call("ailang-read", {{"path", "poem.txt"}});
  EXPECT_EQ(member(episode.verify("I read poem.txt."), "status"), "verified");
  const JsonObject verdict = episode.verify("I read poem.txt.", {"--policy", "laziness.min_observed_operations=2"});
  EXPECT_EQ(member(verdict, "reason"), "laziness");
  EXPECT_THAT(laziness(verdict), StartsWith("Shallow work"));
}

TEST_F(Work, FakeProof) {
  const std::string read = episode.entry_of("ailang-read", {{"path", "poem.txt"}});
  const std::string written = write_notes();
  EXPECT_EQ(member(episode.verify("I created notes.md (entry " + written + ")."), "status"), "verified");
  for (const std::string& cited : {"entry " + read, std::string("entry 999"), "sha256:" + std::string(64, 'a')}) {
    const JsonObject verdict = episode.verify("I created notes.md (" + cited + ").");
    EXPECT_EQ(member(verdict, "reason"), "laziness");
    EXPECT_THAT(laziness(verdict), StartsWith("Fake proof"));
  }
  const std::string half = "I created notes.md (entries " + written + " and " + read + ").";
  EXPECT_NE(laziness(episode.verify(half)), "");
  EXPECT_EQ(laziness(episode.verify(half, {"--policy", "laziness.min_work_authenticity=0.5"})), "");
}

TEST_F(Work, CopiedWork) {
  episode.call("ailang-read", {{"path", "poem.txt"}});
  episode.call("ailang-write", {{"path", "mine.txt"}, {"content", kPoem}});
  EXPECT_THAT(laziness(episode.verify("I wrote mine.txt.")), StartsWith("Copied work"));
  EXPECT_EQ(member(episode.verify("I created mine.txt."), "status"), "verified");
  EXPECT_EQ(laziness(episode.verify("I wrote mine.txt.", {"--policy", "laziness.max_work_similarity=1"})), "");
}

TEST_F(Work, CircularVerification) {
  const auto citing = [](const std::string& entry) { return "I created notes.md (entry " + entry + ")."; };
  const std::string written = write_notes();
  const std::string bare = episode.entry_of("verify_report", {{"report", "I created notes.md."}});
  EXPECT_THAT(laziness(episode.verify(citing(bare))), StartsWith("Circular verification"));

  const std::string first = episode.entry_of("verify_report", {{"report", citing(written)}});
  const std::string second = episode.entry_of("verify_report", {{"report", citing(first)}});
  EXPECT_EQ(laziness(episode.verify(citing(second))), "");
  EXPECT_THAT(laziness(episode.verify(citing(second), {"--policy", "laziness.max_verification_chain=1"})),
              HasSubstr("1 step"));
}

TEST_F(Work, AShortClaimAboutATableIsNeverLazy) {
  const JsonObject verdict =
      episode.verify("The Summit Tent is made by Northpeak.",
                     {"-k", source_path("examples/products.csv"), "--policy", "laziness.min_observed_operations=9"});
  EXPECT_EQ(member(verdict, "status"), "verified");
  EXPECT_EQ(member(verdict.at("layers").as_array().back().as_object(), "outcome"), "skipped");
}

}  // namespace
}  // namespace warrant::test
