#include "tools/worktree/text_edit.h"

#include <rapidcheck/gtest.h>

#include "base/text.h"
#include "support/results.h"

namespace warrant::tools {
namespace {

using test::error_of;
using test::must;
using testing::HasSubstr;

TEST(TextEdit, ChangesTheMatchedBytesAlone) {
  struct Case {
    const char* content;
    const char* old_text;
    const char* new_text;
    const char* expected;
  };
  for (const Case& edit : std::vector<Case>{
           {"a\nb\nc", "b", "x\ny", "a\nx\ny\nc"},
           {"a\r\nb\r\nc\r\n", "a\nb", "x\ny\nz", "x\r\ny\r\nz\r\nc\r\n"},
           {"a\r\nb\r\n", "a\r\nb", "x\ny", "x\ny\r\n"},
           {"a\r\nb", "b", "x\ny", "a\r\nx\r\ny"},
           {"a\r\nb\r\nc", "\nb", "", "a\r\nc"},
           {"a\r\nb\nc\r\n", "b", "x\ny", "a\r\nx\ny\nc\r\n"},
           {"\xEF\xBB\xBFone\n", "one", "two", "\xEF\xBB\xBFtwo\n"},
           {"caf\xE9 one", "one", "two", "caf\xE9 two"},
           {"cost", "cost", "$& \\1", "$& \\1"},
       }) {
    EXPECT_EQ(must(replace_once(edit.content, edit.old_text, edit.new_text)), edit.expected) << edit.content;
  }
}

TEST(TextEdit, RefusesWhatIsAmbiguousOrHarmful) {
  EXPECT_THAT(error_of(replace_once("aaaa", "aa", "")), HasSubstr("occurs 3 times"));
  EXPECT_THAT(error_of(replace_once("a\r\nb a\nb", "a\nb", "")), HasSubstr("occurs 2 times"));
  EXPECT_THAT(error_of(replace_once("", "a", "")), HasSubstr("not found"));
  EXPECT_THAT(error_of(replace_once("a", "", "b")), HasSubstr("is empty"));
  EXPECT_THAT(error_of(replace_once("caf\xE9 one", "one", "\u00E9")), HasSubstr("two encodings"));
  EXPECT_THAT(error_of(replace_once(std::string_view("a\0b\0", 4), "a", "xy")), HasSubstr("UTF-16"));
}

RC_GTEST_PROP(TextEdit, CountsAsTheObviousLoopDoes, ()) {
  const auto letters = rc::gen::element('a', 'b');
  const auto content = *rc::gen::container<std::string>(letters);
  const auto part = *rc::gen::container<std::string>(*rc::gen::inRange<std::size_t>(1, 6), letters);
  int count = 0;
  for (std::size_t i = 0; i < content.size(); ++i) count += content.compare(i, part.size(), part) == 0 ? 1 : 0;
  const std::string expected = count == 0   ? "not found"
                               : count == 1 ? "succeeded"
                                            : fmt::format("occurs {} times", count);
  RC_ASSERT(contains(error_of(replace_once(content, part, "x")), expected));
}

TEST(TextEdit, PagesKeepTheirLineBreaks) {
  EXPECT_EQ(page_of_lines("a\r\nb\nc", 1, 2).text, "a\r\nb\n");
  EXPECT_EQ(page_of_lines("a\r\nb\nc", 3, 2).text, "c");
  EXPECT_EQ(page_of_lines("a\nb\n", 3, 1).text, "");
  EXPECT_EQ(page_of_lines("a\nb\n", 1, 1).total_lines, 2);
  EXPECT_EQ(page_of_lines("", 1, 1).total_lines, 0);
}

}  // namespace
}  // namespace warrant::tools
