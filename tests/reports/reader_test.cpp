#include <algorithm>
#include <map>
#include <random>
#include <set>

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

TEST(ReportReader, EveryRuleThatTheGrammarUsesIsDefined) {
  const Grammar& grammar = report_grammar();
  std::set<std::string_view> reached;
  const std::function<void(const Grammar::Node&)> visit = [&](const Grammar::Node& node) {
    if (node.kind == Grammar::Node::Kind::kRule && reached.insert(node.text).second) visit(grammar.rule(node.text));
    std::ranges::for_each(node.children, visit);
  };
  for (const char* name : {"grammar", "fragments", "moods"}) {
    for (const std::string_view line : split_lines(embedded(fmt::format("lib/reports/{}.txt", name)))) {
      if (!line.empty() && is_lower(line[0])) visit(grammar.rule(line.substr(0, line.find(':'))));
    }
  }
  EXPECT_TRUE(reached.contains("reference"));
}

// Appends the words of a random way through the grammar.
void say(const Grammar& grammar, const Grammar::Node& node, std::mt19937& random, std::string& words) {
  static const std::map<std::string_view, std::string_view> kSamples{
      {"path", "a.py"},      {"number", "2"},        {"name", "test_a"},   {"literal", "\"x\""},
      {"command", "`make`"}, {"digest", "sha256:0"}, {"duration", "0.1s"}, {"rest", "something else"},
      {"term", "more"},      {"shell", "`make`"},    {"symbol", "`f()`"},  {"hash", "a1b2c3d"},
      {"branch", "main"},    {"quoted", "\"x\""}};
  using enum Grammar::Node::Kind;
  if (node.kind == kWord || node.kind == kTerm) {
    words.append(node.kind == kWord ? node.text : kSamples.at(node.text)).append(" ");
  } else if (node.kind == kRule) {
    say(grammar, grammar.rule(node.text), random, words);
  } else if (node.kind == kChoice) {
    say(grammar, node.children[random() % node.children.size()], random, words);
  } else if (node.kind == kSequence) {
    for (const Grammar::Node& child : node.children) say(grammar, child, random, words);
  }
}

TEST(ReportReader, ReadsGeneratedSentencesOfEveryRule) {
  const Grammar& grammar = report_grammar();
  std::mt19937 random(1);
  for (const char* rule : {"file-claim", "trial-claim", "run-claim", "clause"}) {
    for (int i = 0; i < 300; ++i) {
      std::string sentence;
      say(grammar, grammar.rule(rule), random, sentence);
      EXPECT_NE(reading_of({sentence}), "") << sentence;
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
  for (const std::string sentence : {"I didn't change no files", "I changed a.py or b.py", "I did not only change a.py",
                                     "mypy passes with `make`"}) {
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
