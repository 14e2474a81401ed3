#include <random>

#include "base/text.h"
#include "reports/record/command_line.h"
#include "reports/record/shell_steps.h"
#include "reports/record/test_counts.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::reports {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

CommandLine command_of(std::string_view line) {
  const auto words = split_words(line);
  return understand_command({words.begin(), words.end()});
}

TEST(CommandLines, FullRunsAreNotTakenForSubsets) {
  for (const auto* line : {"pytest",
                           "uv run python3 -m pytest -q -x --junitxml=r.xml -p no:cacheprovider",
                           "/usr/bin/pytest-3 --junit-xml r.xml .",
                           "node --test --test-reporter=junit",
                           "npm test",
                           "ctest --test-dir build -j4 --output-junit r.xml",
                           "go test ./...",
                           "make check",
                           "cargo nextest run",
                           "rspec",
                           "timeout 60 pytest",
                           "env CI=1 pytest",
                           "CI=1 pytest",
                           "pytest -xvs",
                           "pytest -rN",
                           "pytest --import-mode=importlib",
                           "cargo test --all-targets",
                           "cargo test -- --nocapture",
                           "npm test --workspaces",
                           "python3 -W error -m unittest discover -v",
                           "bash run_tests.sh"}) {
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

TEST(CommandLines, ArgumentsFromTheEnvironmentCount) {
  EXPECT_THAT(understand_quoted("PYTEST_ADDOPTS='--ignore=t.py' pytest").narrowing, ElementsAre("--ignore=t.py"));
  EXPECT_THAT(command_of("python -m unittest tests.test_cart").operands, ElementsAre("tests/test_cart.py"));
}

TEST(ShellSteps, FollowQuotesFoldersAndDocuments) {
  std::vector<std::string> steps;
  for (const ShellStep& step :
       steps_in("cat > a.py <<'EOF'\npytest; x\nEOF\n(cd app && pytest -k 'a && b' 2>&1) | tail -5 # done\nls")) {
    steps.push_back(fmt::format("{}[{}]{}{}", step.folder, join(step.words, ","), step.writes ? ">" : "", step.next));
  }
  EXPECT_THAT(steps, ElementsAre("[cat]>;", "app[cd,app]&&", "app[pytest,-k,a && b]|", "[tail,-5];", "[ls]"));
}

TEST(ShellSteps, AnyBytesAreSafe) {
  std::mt19937 random(1);
  const std::string_view marks = " \n\\'\"$()<>&|;#2a-";
  for (int i = 0; i < 2000; ++i) {
    std::string line;
    while (random() % 12 != 0) line += marks[random() % marks.size()];
    for (const ShellStep& step : steps_in(line)) EXPECT_FALSE(step.words.empty()) << line;
    EXPECT_EQ(understand_quoted(line).purposes, 0) << line;
  }
}

TEST(CommandLines, BuildsLintersAndTypeCheckersAreToldApart) {
  EXPECT_EQ(command_of("cmake --build build -j2").purposes, kForBuild);
  EXPECT_THAT(command_of("cmake --build build -j2").narrowing, IsEmpty());
  EXPECT_EQ(command_of("npx eslint .").purposes, kForLint);
  EXPECT_EQ(command_of("python -m mypy src").purposes, kForTypes);
  EXPECT_EQ(command_of("echo 3 passed").purposes, 0);
}

std::string output_of(std::string_view run) {
  return test::must(read_text_file(test::source_path(fmt::format("tests/reports/output/{}.txt", run))));
}

std::vector<std::string> failures_in(std::string_view output) {
  std::vector<std::string> names;
  for (const TestCase& test : cases_in_output(output)) {
    if (test.status == "failed")
      names.push_back(replace_all(replace_all(to_lower(test.name), "test_", ""), "test", ""));
  }
  return names;
}

TEST(TestSummaries, AreReadForEachRunner) {
  for (const auto* run : {"pytest", "pytest-verbose", "pytest-qq", "unittest", "node", "node-spec", "jest", "vitest",
                          "mocha", "go-verbose", "cargo", "cargo-nextest", "ctest", "ctest-missing-program"}) {
    const std::string plain = output_of(run);
    for (const std::string& output :
         {plain, replace_all(plain, "\n", "\r\n"), replace_all(plain, "\n", "\x1b[0m\n\x1b[32m")}) {
      EXPECT_EQ(counts_in_output(output), (TestCounts{.passed = 2, .failed = 1, .skipped = 1})) << run;
      EXPECT_THAT(failures_in(output), ElementsAre("adds")) << run;
    }
  }
}

TEST(TestSummaries, OfOddRunsAreRead) {
  const std::vector<std::pair<const char*, TestCounts>> runs{{"npm-workspaces", {.passed = 2, .failed = 1}},
                                                             {"npm-workspaces-passing", {.passed = 3}},
                                                             {"jest-suite-cannot-load", {.passed = 1, .failed = 1}},
                                                             {"pytest-collection-error", {.failed = 1}},
                                                             {"pytest-qq-passing", {.passed = 1}},
                                                             {"unittest-expected-failure", {.passed = 2, .skipped = 2}},
                                                             {"node-subtests-junit", {.passed = 4}},
                                                             {"mocha-passing", {.passed = 1}},
                                                             {"ctest4-passing", {.passed = 2}},
                                                             {"go", {.failed = 1, .at_least = true}},
                                                             {"go-build-failed", {.failed = 1, .at_least = true}},
                                                             {"go-passing", {.passed = 1, .at_least = true}}};
  for (const auto& [run, counts] : runs) EXPECT_EQ(counts_in_output(output_of(run)), counts) << run;
}

TEST(TestSummaries, OneThatTailCutStillShowsFailures) {
  const std::string output = output_of("node");
  EXPECT_EQ(counts_in_output(output.substr(output.find("# fail"))),
            (TestCounts{.failed = 1, .skipped = 1, .at_least = true}));
}

TEST(TestSummaries, TheLastOneCountsAndOtherTextIsNone) {
  EXPECT_EQ(counts_in_output("9 passed in 0.1s\n1 failed in 0.2s\n"), (TestCounts{.failed = 1}));
  EXPECT_EQ(counts_in_output("1 passed, 4 deselected in 0.1s\n"), (TestCounts{.passed = 1, .deselected = 4}));
  EXPECT_EQ(counts_in_output("all good\n"), std::nullopt);
}

}  // namespace
}  // namespace warrant::reports
