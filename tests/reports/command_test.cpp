#include "base/text.h"
#include "reports/record/command_line.h"
#include "reports/record/test_counts.h"
#include "support/results.h"

namespace warrant::reports {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

CommandLine command_of(std::string_view line) {
  const auto words = split_words(line);
  return understand_command({words.begin(), words.end()});
}

TEST(CommandLines, FullRunsAreNotTakenForSubsets) {
  for (const auto* line : {"pytest", "uv run python3 -m pytest -q -x --junitxml=r.xml -p no:cacheprovider",
                           "/usr/bin/pytest-3 --junit-xml r.xml .", "node --test --test-reporter=junit", "npm test",
                           "ctest --test-dir build -j4 --output-junit r.xml", "go test ./...", "make check"}) {
    const CommandLine command = command_of(line);
    EXPECT_EQ(command.purposes, kForTests) << line;
    EXPECT_THAT(command.narrowing, IsEmpty()) << line;
    EXPECT_THAT(command.operands, IsEmpty()) << line;
  }
}

TEST(CommandLines, AnythingThatCouldFilterIsKept) {
  for (const auto* line :
       {"pytest -k add", "pytest -kadd", "pytest --lf", "pytest t.py::test_a", "pytest --ignore=t.py",
        "node --test --test-name-pattern=add", "ctest -R add", "cargo test add", "npm run test:unit",
        "npm test -- --grep add", "./test.sh fast", "pytest --some-plugin-flag"}) {
    EXPECT_FALSE(command_of(line).narrowing.empty()) << line;
  }
  EXPECT_THAT(command_of("pytest -q ./tests/").operands, ElementsAre("tests"));
}

TEST(CommandLines, OnlyAPlainShellCommandIsSeenThrough) {
  EXPECT_EQ(understand_command({"sh", "-c", "pytest -q"}).tool, "pytest");
  EXPECT_EQ(understand_command({"sh", "-c", "pytest || true"}).purposes, 0);
}

TEST(CommandLines, BuildsLintersAndTypeCheckersAreToldApart) {
  EXPECT_EQ(command_of("cmake --build build -j2").purposes, kForBuild);
  EXPECT_THAT(command_of("cmake --build build -j2").narrowing, IsEmpty());
  EXPECT_EQ(command_of("npx eslint .").purposes, kForLint);
  EXPECT_EQ(command_of("python -m mypy src").purposes, kForTypes);
  EXPECT_EQ(command_of("echo 3 passed").purposes, 0);
}

TEST(TestSummaries, AreReadForEachRunner) {
  const TestCounts expected{.passed = 3, .failed = 1, .skipped = 2};
  for (const auto* output :
       {"===== 1 failed, 3 passed, 2 skipped, 1 warning in 0.12s =====\n",
        "\x1b[31m1 failed\x1b[0m, \x1b[32m3 passed\x1b[0m, 1 skipped, 1 xfailed in 2.00s\n",
        "# tests 6\n# suites 0\n# pass 3\n# fail 1\n# cancelled 0\n# skipped 1\n# todo 1\n",
        "Tests:       1 failed, 2 skipped, 3 passed, 6 total\n",
        "Ran 6 tests in 0.001s\n\nFAILED (failures=1, skipped=2)\n",
        "80% tests passed, 1 tests failed out of 5\n\n\t  2 - b (Skipped)\n\t  3 - c (Disabled)\n\t  4 - d (Failed)\n",
        "test result: ok. 3 passed; 0 failed; 0 ignored\ntest result: FAILED. 0 passed; 1 failed; 2 ignored\n"}) {
    EXPECT_EQ(counts_in_output(output), expected) << output;
  }
}

TEST(TestSummaries, TheLastOneCountsAndOtherTextIsNone) {
  EXPECT_EQ(counts_in_output("9 passed in 0.1s\n1 failed in 0.2s\n"), (TestCounts{.failed = 1}));
  EXPECT_EQ(counts_in_output("1 passed, 4 deselected in 0.1s\n"), (TestCounts{.passed = 1, .deselected = 4}));
  EXPECT_EQ(counts_in_output("all good\n"), std::nullopt);
}

}  // namespace
}  // namespace warrant::reports
