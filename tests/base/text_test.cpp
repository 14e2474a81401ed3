#include "base/text.h"

#include <rapidcheck.h>

#include "base/clock.h"
#include "base/encoding.h"
#include "base/spacing.h"
#include "base/terminal.h"
#include "base/unicode.h"
#include "support/results.h"

namespace warrant {
namespace {

using namespace std::string_literals;
using test::error_of;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Text, SplitsLinesWithEitherEnding) {
  EXPECT_THAT(split_lines("a\r\n\nb\n"), ElementsAre("a", "", "b"));
  EXPECT_THAT(split_lines(""), IsEmpty());
}

TEST(Text, SuggestsOnlyNamesThatAreNear) {
  EXPECT_THAT(near_names("vreify", {"verify", "serve", "audit"}), ElementsAre("verify"));
  EXPECT_THAT(near_names("x", {"y"}), IsEmpty());
}

TEST(Unicode, DecodesTextAsPeopleSaveIt) {
  EXPECT_EQ(must(decode_text("\xEF\xBB\xBFé")), "é");
  EXPECT_EQ(must(decode_text("\xFF\xFE\xE9\x00\x3D\xD8\x00\xDE"s)), "é😀");
  EXPECT_EQ(must(decode_text("\x00o\x00k"s)), "ok");
  EXPECT_EQ(must(decode_text("\x80\xE9", LegacyText::kReadAsWindows1252)), "€é");
}

TEST(Unicode, NamesTheLineOfWhatIsNotText) {
  EXPECT_THAT(error_of(decode_text("a\n\xE9")), HasSubstr("line 2: the text is not valid UTF-8"));
  EXPECT_THAT(error_of(decode_text("abc\ndef\0ghi"s)), HasSubstr("line 2: a NUL byte"));
  EXPECT_THAT(error_of(decode_text("\xFF\xFE\x3D\xD8"s)), HasSubstr("UTF-16"));
}

TEST(Spacing, KnowsOtherSpacesAndLineEnds) {
  for (const std::string space : {" ", "\t", "\u00A0", "\u2009", "\u202F", "\u3000"}) {
    EXPECT_EQ(leading_space_size(space + " a"), space.size());
  }
  for (const char* text : {"", "a ", "\u00E0", "\xA0"}) EXPECT_EQ(leading_space_size(text), 0U);
  EXPECT_EQ(with_line_feeds("a\rb\r\nc\r\r"), "a\nb\r\nc\n\n");
}

TEST(Terminal, NoBytesCanSteerIt) {
  EXPECT_EQ(terminal_safe("a\x1b[2J\r\n"), "a\\x1b[2J\\x0d\\n");
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    const std::string safe = terminal_safe(bytes);
    RC_ASSERT(is_valid_utf8(safe));
    RC_ASSERT(safe.find_first_of("\x1b\r\n\b") == std::string::npos);
  }));
}

TEST(Encoding, RoundTripsAndRefusesOtherSpellings) {
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    RC_ASSERT(from_hex(to_hex(bytes)) == bytes);
    RC_ASSERT(from_base64(to_base64(bytes)) == bytes);
  }));
  EXPECT_EQ(from_hex("abc"), std::nullopt);
  EXPECT_EQ(from_base64("YR=="), std::nullopt);
}

TEST(Clock, ReadsTimestampsAndDurations) {
  EXPECT_EQ(format_timestamp(*parse_timestamp("2024-02-29T23:30:00.25-01:00")), "2024-03-01T00:30:00.250Z");
  EXPECT_EQ(format_timestamp(*parse_timestamp("2024-02-29")), "2024-02-29T00:00:00.000Z");
  EXPECT_EQ(parse_timestamp("2023-02-29"), std::nullopt);
  EXPECT_EQ(parse_duration("2h"), std::chrono::hours(2));
  EXPECT_EQ(parse_duration("99999999999999w"), std::nullopt);
}

}  // namespace
}  // namespace warrant
