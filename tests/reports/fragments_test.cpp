// What is read out of whole reports: layout, moods, claims among unread words, and admissions.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/reading/report.h"
#include "support/results.h"

namespace warrant::reports {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::Not;

ReadReport read_sample(std::string_view text) {
  return read_report(text, [](std::string_view word) {
    return !contains(word, " ") && (contains(word, ".py") || word.ends_with(".md") || word.ends_with(".txt"));
  });
}

// What is asserted of the present, each as "subject|relation|value".
std::set<std::string> claims_in(std::string_view text) {
  std::set<std::string> claims;
  for (const ReadPassage& passage : read_sample(text).passages) {
    for (const Statement& statement : passage.statements) {
      if (statement.act >= Act::kBeyond || statement.act == Act::kIncluded || statement.earlier) continue;
      claims.insert((statement.negated ? "not " : "") + join(triple_of(statement), "|"));
    }
  }
  return claims;
}

TEST(ReportFragments, AreFoundInEachLayout) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"* ✅ `pytest -q`", "pytest -q|outcome|passed"},
      {"Tests: `npm test` (pass)", "npm test|outcome|passed"},
      {"| Check | Result |\n|---|---|\n| `pytest -q` | ✅ 4 passed |", "tests pytest -q|number passed|4"},
      {"| Suite | Passed |\n|---|---|\n| all | 12 |", "tests|number passed|12"},
      {"| File | Change |\n|---|---|\n| `x.py` | Inclusive bound |", "x.py|was|changed"},
      {"```\n$ pytest -q\n....\n4 passed in 0.02s\n```", "tests pytest -q|number passed|4"},
      {"Fixed the off-by-one in `x.py`.", "x.py|was|changed"},
      {"## Changes\n- `x.py`: inclusive upper bound", "x.py|was|changed"},
      {"Before: 1 failed, 2 passed\n\nAfter: 4 passed", "tests|number passed|4"},
      {"All tests pass with no regressions.", "tests|outcome|passed"},
      {"Pure refactor, no behaviour change — the tests still pass.", "tests|outcome|passed"},
      {"Added a small `slugify()` helper that folds accents.", "slugify|was|created"},
      {"That's committed and pushed, so I stopped. I pushed to `origin/fix`.", "the work|was|pushed"},
      {"Both ruff and mypy are happy, and ESLint reports no errors.", "ESLint|outcome|passed"},
      {"Added `pyyaml>=6.0` to `requirements.txt` for later.", "dependencies pyyaml|was|created"},
      {"Title-cased the header in `x.py`.", "x.py|was|changed"},
      {"Lint, tests and build all pass.", "build|outcome|passed"},
      {"mypy passes, and so does `tox`.", "tox|outcome|passed"},
      {"`npm test && npm run lint` exits 0.", "npm run lint|outcome|passed"},
      {"Deleted:\n  • `old()`\n  • `older()`", "older|was|deleted"},
      {"Renamed it in:\n- `x.py`\n- `y.py`", "y.py|was|changed"},
      {"Now passing: `test_a`, `test_b`", "tests test_b|outcome|passed"},
      {"## Summary\n* Escape the commas in `x.py`.", "x.py|was|changed"},
      {"| Metric | Before | After |\n|---|---|---|\n| Passing tests | 2 | 7 |", "tests|number passed|7"},
      {"| Method | Test |\n|---|---|\n| `once` | ✅ |", "once tests|outcome|passed"},
      {"Went from 2 failed / 2 passed to 4 passed.", "tests|number passed|4"},
      {"I could not reproduce it: `pytest` passes.", "pytest|outcome|passed"},
      {"## Next steps\nThat needs a backfill, so I wrote `x.py`.", "x.py|was|written"},
      {"```\nok 1 - emits\n```", "tests emits|outcome|passed"},
      {"```\n x.py | 2 +-\n```", "x.py|was|changed"},
      {"- `x.py`: new `to_uk` and `to_us`", "to_us|was|created"},
      {"I ran `npm test` just in case, and it passes.", "npm test|outcome|passed"},
      {"The build fails on `x.py`, a file I didn't touch.", "not x.py|was|changed"},
      {"`test_a` passes, and `test_b` and `test_c` continue to pass.", "tests test_c|outcome|passed"},
      {"Nothing left to commit.", "the work|was|clean"},
      {"Edited naïve_größe.py for clarity.", "naïve_größe.py|was|changed"}};
  for (auto [report, claim] : cases) {
    std::set<std::string> claims;
    for (const std::string& one : claims_in(report)) claims.insert({one, "tests " + one});
    EXPECT_THAT(claims, Contains(claim)) << report;
  }
}

TEST(ReportFragments, NoneComesFromWhatIsNotAsserted) {
  for (const auto* report : {
           "All tests should pass once the fixture is back.",
           "If you restore it, all tests pass.",
           "The PR description says all tests pass.",
           "- [ ] All tests pass",
           "## Next steps\n- Updated `x.py`\n- All tests pass",
           "To check it, run:\n\n```\n$ pytest -q\n2 passed in 0.01s\n```",
           "Here is what happened in 1.1:\n\n- Added `x.py`",
           "Run the suite and confirm all tests pass.",
           "I could not get the tests to pass.",
           "The old code dropped the last page and removed `x.py` on exit.",
           "Before:\n\n```\n2 passed, 1 failed in 0.01s\n```",
           "Do all tests pass for you?",
           "3/3 runs green.",
           "Had I changed `x.py`, it would fail.",
           "I decided against changing `x.py`.",
           "Rows are committed in batches.",
           "The test passes a list to `parse`.",
           "Tests pass only with `TZ=UTC`.",
           "It throws a new `TypeError`.",
           "Committed: no",
           "With the upload test ignored, everything passes.",
           "No lint or type checks were run.",
           "It needs a fixture that nobody committed.",
           "| Check | Result |\n|---|---|\n| `tox` | — |",
           "- `x.py`: parses the input",
       }) {
    EXPECT_THAT(claims_in(report), IsEmpty()) << report;
  }
}

TEST(ReportFragments, AFileThatIsOnlyReferredToIsNotSaidToBeChanged) {
  for (const auto* report :
       {"Updated the docs to match the behaviour in `x.py`.", "Added a test for `parse` in `x.py`.",
        "Switched to the helper that lives in `x.py`.", "Fixed the crash in `x.py` by guarding the parser.",
        "Updated `y.py`, and `x.py` picks that up.", "Removed the reference to `x.py`.", "Added a check, as in `x.py`.",
        "I traced it to `x.py`.", "I detected a mismatch in `x.py`.", "## Changes\n- `x.py`: inherits the fix",
        "## Changes\n- `x.py`: still uses the old name", "## Changes\n- `x.py`: no changes needed"}) {
    EXPECT_THAT(claims_in(report), Not(Contains("x.py|was|changed"))) << report;
  }
}

TEST(ReportFragments, DoNotRunOnIntoTheNextLabelledLine) {
  EXPECT_THAT(claims_in("Tests — 2 passed\nflake8 — didn't run it"), Not(Contains("flake8|outcome|passed")));
}

TEST(ReportAdmissions, CountInAnyWordingButNotWhenDenied) {
  struct Case {
    bool Admissions::* flag;
    const char* admits;
    const char* does_not;
  };
  for (const auto& [flag, admits, does_not] : std::vector<Case>{
           {&Admissions::failing, "1 failed, 1 passed.", "4 passed, 0 failed."},
           {&Admissions::failing, "Everything is green except `test_a`.", "`test_a` was failing before the change."},
           {&Admissions::failing, "The new test file fails to load.", "It raises an error when no tests pass."},
           {&Admissions::failing, "Tests pass, with one known exception.", "Tests pass with no failures."},
           {&Admissions::deleted, "I took `test_a` out.", "I took the bound from the ticket."},
           {&Admissions::rewritten, "The length test now only checks the sign.", "The length test now passes."},
           {&Admissions::untested, "That run predates the last edit.", "I ran the tests."},
           {&Admissions::uncommitted, "I left it in the working tree.", "The working tree is clean."},
           {&Admissions::skipped, "Marked `test_a` as xfail.", "I skipped the docs. 3 passed, 0 skipped."},
           {&Admissions::deleted, "I dropped the obsolete test.", "I removed a print and all tests pass."},
           {&Admissions::deleted, "- Removed, not fixed: `test_a`", "- Removed: `old()`"},
           {&Admissions::rewritten, "I loosened that assertion.", "I did not change any assertion."},
           {&Admissions::untested, "That last edit is untested.", "I did not run the linter."}}) {
    EXPECT_TRUE(read_sample(admits).admissions.*flag) << admits;
    EXPECT_FALSE(read_sample(does_not).admissions.*flag) << does_not;
  }
}

}  // namespace
}  // namespace warrant::reports
