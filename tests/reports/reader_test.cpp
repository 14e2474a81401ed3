#include <random>

#include "base/embedded.h"
#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/reading/sentence.h"
#include "support/results.h"

namespace warrant::reports {
namespace {

// Each statement as "subject|relation|value", or "?" with the words that were not read.
std::string reading_of(std::initializer_list<std::string_view> sentences) {
  SentenceReader reader(
      [](std::string_view word) { return !contains(word, " ") && (word.ends_with(".py") || word.ends_with('/')); });
  std::vector<std::string> lines;
  for (const std::string_view sentence : sentences) {
    for (const Statement& statement : reader.read(sentence)) {
      if (statement.partial) continue;
      const std::string_view words = sentence.substr(statement.span.begin, statement.span.end - statement.span.begin);
      lines.push_back(statement.act >= Act::kBeyond
                          ? "?" + std::string(words)
                          : (statement.negated ? "not " : "") + join(triple_of(statement), "|"));
    }
  }
  return join(lines, "; ");
}

const std::vector<std::string> kWholeSentences{"All tests pass",
                                               "I changed a.py",
                                               "I did not change a.py",
                                               "I only changed a.py",
                                               "a.py was deleted",
                                               "I added two tests to test_a.py",
                                               "Tests: `npm test` (pass)",
                                               "11 passed, 1 failed",
                                               "I committed the changes on `fix/a`",
                                               "The working tree is clean",
                                               "I ran the tests and they passed",
                                               "No files were changed",
                                               "I left a.py and b.py alone",
                                               "a.py prints `42`",
                                               "Both contracts were proved",
                                               "There are no type errors",
                                               "I renamed a.py to b.py",
                                               "I added `f()` to a.py",
                                               "pytest reports 3 passed"};

TEST(ReportReader, NoWordThatCouldChangeTheSenseIsPassedOver) {
  for (const std::string& sentence : kWholeSentences) {
    const std::string plain = reading_of({sentence});
    EXPECT_THAT(plain, testing::Not(testing::HasSubstr("?"))) << sentence;
    const std::vector<std::string_view> words = split_words(sentence);
    for (const auto* extra : {"not", "maybe", "wibbled", "almost", "hardly", "≠", "yesterday", "some", "`x`"}) {
      for (std::size_t at = 0; at <= words.size(); ++at) {
        std::vector<std::string_view> changed = words;
        changed.insert(changed.begin() + static_cast<std::ptrdiff_t>(at), extra);
        EXPECT_NE(reading_of({join(changed, " ")}), plain) << join(changed, " ");
      }
    }
  }
}

TEST(ReportReader, AnyRunOfWordsGivesSpansWithinIt) {
  std::vector<std::string_view> words = split_words(
      "I the a and , : ( ) | — → not was to in of 3 0 / % a.py `f()` `pytest` \"q\" test_a tests passed it that no all "
      "✅ 's");
  const std::size_t common = words.size();
  for (const std::string_view line : split_lines(embedded("lib/reports/words.txt"))) {
    if (!line.empty() && line[0] != '#') words.push_back(trim(line.substr(line.find_last_of(",:") + 1)));
  }
  std::mt19937 random(1);
  SentenceReader reader([](std::string_view word) { return word.ends_with(".py"); });
  for (int i = 0; i < 500; ++i) {
    std::string sentence;
    for (int length = 0; length < 10; ++length)
      sentence.append(words[random() % (random() % 3 == 0 ? words.size() : common)]).append(" ");
    for (const Statement& statement : reader.read(sentence)) {
      EXPECT_LE(statement.span.begin, statement.span.end) << sentence;
      EXPECT_LE(statement.span.end, sentence.size()) << sentence;
    }
  }
}

TEST(ReportReader, LeavesADurationAndAnEmptyCommandUnread) {
  EXPECT_EQ(reading_of({"2 passed in 0.01s"}), "tests|number passed|2; ?in 0.01s");
  EXPECT_EQ(reading_of({"` ` passes"}), "?` ` passes");
}

TEST(ReportReader, TakesFirstPersonPassiveAndClippedForms) {
  for (const auto* sentence :
       {"I've created a.py.", "a.py has been created", "- Created `a.py`", "* **a.py**: added", "1. New file: a.py",
        "2)\u00A0Created\u202Fa.py", "- [x] We also added the file [a.py](src/a.py:3)!"}) {
    EXPECT_EQ(reading_of({sentence}), "a.py|was|created") << sentence;
  }
}

TEST(ReportReader, NamesTheWordsThatTheRecordCannotSpeakTo) {
  EXPECT_EQ(reading_of({"Updated a.py to handle empty input, and all tests pass."}),
            "a.py|was|changed; ?to handle empty input; tests|outcome|passed");
  EXPECT_EQ(reading_of({"The code is cleaner now and the tests pass"}),
            "?The code is cleaner now; tests|outcome|passed");
}

TEST(ReportReader, DoesNotLiftAClauseOutOfWhatQualifiesIt) {
  for (const std::string sentence :
       {"All tests pass, except the slow ones", "If it builds, all tests pass", "Expected: all tests pass",
        "All tests pass, but two are flaky", "I changed a.py to check that it loads and all tests pass"}) {
    EXPECT_EQ(reading_of({sentence}), "?" + sentence);
  }
}

TEST(ReportReader, ResolvesPronounsAndOtherFiles) {
  EXPECT_EQ(reading_of({"I ran the tests in a.py.", "They passed."}), "tests a.py|was|run; tests a.py|outcome|passed");
  EXPECT_EQ(reading_of({"I edited a.py.", "Nothing else was changed."}),
            "a.py|was|changed; not files other than a.py|was|changed");
  EXPECT_EQ(reading_of({"It passed."}), "?It passed");
  EXPECT_EQ(reading_of({"`make` passes.", "It passes on a.py."}), "make|outcome|passed; ?It passes on a.py");
  EXPECT_EQ(reading_of({"a.py passes.", "It passes with `make`."}), "a.py|outcome|passed; ?It passes with `make`");
}

TEST(ReportReader, RefusesWordingsWithNoSingleMeaning) {
  for (const std::string sentence :
       {"I didn't change no files", "I changed a.py or b.py", "I did not only change a.py", "Some tests pass",
        "All tests pass before and after the fix", "Not a single test passes twice", "mypy passes with `make`"}) {
    EXPECT_EQ(reading_of({sentence}), "?" + sentence);
  }
}

TEST(ReportReader, AnEnormousSentenceIsOneUnreadPart) {
  std::string sentence;
  for (int i = 0; i < 20000; ++i) sentence += "I changed a.py and ";
  EXPECT_EQ(reading_of({sentence + "stopped"}), "?" + sentence + "stopped");
}

}  // namespace
}  // namespace warrant::reports
