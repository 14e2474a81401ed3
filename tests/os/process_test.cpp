#include "os/process.h"

#include <sys/wait.h>

#include "support/results.h"

namespace warrant::os {
namespace {

TEST(Processes, ExchangeMoreThanAPipeHolds) {
  const std::string text(3 * kMiB, 'x');
  EXPECT_EQ(test::must(run({.argv = {"cat"}}, {.input = text})).out, text);
}

TEST(Processes, GetTheirArgumentsWithoutAShell) {
  EXPECT_EQ(test::must(run({.argv = {"printf", "%s", "$HOME; *"}})).out, "$HOME; *");
}

TEST(Processes, EndAtTheTimeoutEvenWhileFlooding) {
  const Finished finished =
      test::must(run({.argv = {"yes"}}, {.timeout = std::chrono::milliseconds(300), .output_limit = 2}));
  EXPECT_TRUE(finished.timed_out);
  EXPECT_LE(finished.out.size(), 2U);
  EXPECT_FALSE(finished.succeeded());
}

TEST(Processes, ThatEndedInTimeAreNotBlamedForASlowParent) {
  RunOptions options{.timeout = std::chrono::milliseconds(0)};
  options.on_start = [](pid_t pid) {
    siginfo_t ended{};
    ::waitid(P_PID, pid, &ended, WEXITED | WNOWAIT);
  };
  const Finished finished = test::must(run({.argv = {"echo", "done"}}, options));
  EXPECT_TRUE(finished.succeeded());
  EXPECT_EQ(finished.out, "done\n");
}

TEST(Processes, ThatCannotStartAreNamed) {
  EXPECT_THAT(test::error_of(run({.argv = {"no-such-program"}})), testing::HasSubstr("cannot run no-such-program"));
}

}  // namespace
}  // namespace warrant::os
