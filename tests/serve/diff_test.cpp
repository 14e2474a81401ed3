#include "serve/ui/diff.h"

#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/text.h"
#include "support/scratch.h"

namespace warrant::serve {
namespace {

std::string text_of_lines(const std::vector<int>& lines, bool final_newline = true) {
  std::string text;
  for (const int line : lines) text += fmt::format("{}\n", line);
  if (!final_newline && !text.empty()) text.pop_back();
  return text;
}

std::size_t longest_common_subsequence(const std::vector<int>& a, const std::vector<int>& b) {
  std::vector table(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      table[i + 1][j + 1] = a[i] == b[j] ? table[i][j] + 1 : std::max(table[i][j + 1], table[i + 1][j]);
    }
  }
  return table.back().back();
}

std::string applied_by_git(const std::string& before, const TextDiff& diff) {
  const test::Scratch scratch;
  scratch.write("file", before);
  scratch.run({"git", "apply", "--unidiff-zero"}, "--- a/file\n+++ b/file\n" + diff.hunks);
  return scratch.read("file");
}

std::vector<int> some_lines() { return *rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 5)); }

TEST(Diff, KeepsThreeLinesAroundEachChange) {
  const TextDiff diff = diff_lines("a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\n", "A\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk");
  EXPECT_EQ(diff.hunks,
            "@@ -1,4 +1,4 @@\n-a\n+A\n b\n c\n d\n@@ -8,4 +8,4 @@\n h\n i\n j\n-k\n+k\n\\ No newline at end of file\n");
  EXPECT_EQ(diff_lines("", "a\n").hunks, "@@ -0,0 +1,1 @@\n+a\n");
  EXPECT_EQ(diff_lines("same\n", "same\n").hunks, "");
}

RC_GTEST_PROP(Diff, IsTheShortest, ()) {
  const auto before = some_lines();
  const auto after = some_lines();
  const TextDiff diff = diff_lines(text_of_lines(before), text_of_lines(after));
  const std::size_t common = longest_common_subsequence(before, after);
  RC_ASSERT(diff.removed == before.size() - common);
  RC_ASSERT(diff.added == after.size() - common);
}

RC_GTEST_PROP(Diff, AppliesWithGit, (bool old_newline, bool new_newline)) {
  const std::string before = text_of_lines(some_lines(), old_newline);
  const std::string after = text_of_lines(some_lines(), new_newline);
  RC_ASSERT(applied_by_git(before, diff_lines(before, after)) == after);
}

TEST(Diff, StaysCorrectWhenTooMuchDiffersToSearch) {
  std::vector<int> lines(3000);
  std::ranges::generate(lines, [next = 0]() mutable { return next++; });
  const std::string before = text_of_lines(lines);
  std::ranges::reverse(lines);
  const std::string after = text_of_lines(lines);
  EXPECT_EQ(applied_by_git(before, diff_lines(before, after)), after);
}

}  // namespace
}  // namespace warrant::serve
