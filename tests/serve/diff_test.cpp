#include "serve/ui/diff.h"

#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/text.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::serve {
namespace {

std::string text_of_lines(const std::vector<int>& lines, bool final_newline = true) {
  std::string text;
  for (const int line : lines) text += fmt::format("{}\n", line);
  if (!final_newline && !text.empty()) text.pop_back();
  return text;
}

TextDiff must_diff(std::string_view before, std::string_view after) { return test::must(diff_lines(before, after)); }

std::string applied_by_git(const std::string& before, const TextDiff& diff) {
  const test::Scratch scratch;
  scratch.write("file", before);
  scratch.run({"git", "apply", "--unidiff-zero"}, "--- a/file\n+++ b/file\n" + diff.hunks);
  return scratch.read("file");
}

std::vector<int> some_lines() { return *rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 5)); }

TEST(Diff, KeepsThreeLinesAroundEachChange) {
  const TextDiff diff = must_diff("a\nb\nc\nd\ne\nf\n7\nh\ni\nj\nk\n", "A\nb\nc\nd\ne\nf\n7\nh\ni\nj\nk");
  EXPECT_EQ(
      diff.hunks,
      "@@ -1,4 +1,4 @@\n-a\n+A\n b\n c\n d\n@@ -8,4 +8,4 @@ f\n h\n i\n j\n-k\n+k\n\\ No newline at end of file\n");
  EXPECT_EQ(must_diff("1\n2\n3\n4\n5\n6\n", "1\n2\n3\n4\nV\n6\n").hunks, "@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n+V\n 6\n");
  EXPECT_EQ(must_diff("", "a\n").hunks, "@@ -0,0 +1,1 @@\n+a\n");
  EXPECT_EQ(must_diff("same\n", "same\n").hunks, "");
}

TEST(Diff, CountsOnlyTheLinesThatChanged) {
  std::vector<int> lines(3000);
  std::ranges::generate(lines, [next = 0]() mutable { return next++; });
  const std::string before = text_of_lines(lines);
  for (std::size_t at = 0; at < lines.size(); at += 5) lines[at] += 10'000;
  const TextDiff diff = must_diff(before, text_of_lines(lines));
  EXPECT_EQ(diff.added, 600U);
  EXPECT_EQ(diff.removed, 600U);
}

RC_GTEST_PROP(Diff, AppliesWithGit, (bool old_newline, bool new_newline)) {
  const std::string before = text_of_lines(some_lines(), old_newline);
  const std::string after = text_of_lines(some_lines(), new_newline);
  RC_ASSERT(applied_by_git(before, must_diff(before, after)) == after);
}

TEST(Diff, StaysCorrectWhenEveryLineMoves) {
  std::vector<int> lines(3000);
  std::ranges::generate(lines, [next = 0]() mutable { return next++; });
  const std::string before = text_of_lines(lines);
  std::ranges::reverse(lines);
  const std::string after = text_of_lines(lines);
  EXPECT_EQ(applied_by_git(before, must_diff(before, after)), after);
}

}  // namespace
}  // namespace warrant::serve
