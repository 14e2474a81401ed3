// Each file of pages/ is a model-labelled page and claims about it, one a line:
//   +  verifies    -  is contradicted    ?  is neither    !  does not verify    ~  is true, and is not contradicted
// "EARLIER >> CLAIM" gives the text before the claim or, for a table, the row whose cells are meant.
#include "claims/documents/passages.h"

#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/file.h"
#include "base/text.h"
#include "claims/documents/references.h"
#include "claims/documents/terms.h"
#include "claims/verifier.h"
#include "knowledge/load.h"
#include "knowledge/names.h"
#include "knowledge/readers/sentences.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::claims {
namespace {

using test::must;
using testing::HasSubstr;

struct Page {
  Page(const std::string& name, const std::string& text)
      : known(must(knowledge::load_from_memory({{name, text}}))), passages(known) {}

  [[nodiscard]] std::optional<Part> judge(std::string_view claim, std::string_view earlier = {}) const {
    return passages.judge(claim, {0, claim.size()}, earlier);
  }

  [[nodiscard]] char label_of(std::string_view claim, std::string_view earlier) const {
    char label = '+';
    for (const std::string_view sentence : knowledge::split_sentences(claim)) {
      const auto begin = static_cast<std::size_t>(sentence.data() - claim.data());
      const TextSpan span{begin, begin + sentence.size()};
      const TextSpan row{claim.find(earlier), claim.find(earlier) + earlier.size()};
      const std::optional<Part> part =
          known->has_quotes()
              ? passages.judge(claim, span, fmt::format("{}\n{}", earlier, claim.substr(0, begin)))
              : passages.judge_cells(known->named(knowledge::name_key(earlier)).at(0), claim, span, row);
      if (part && part->status == PartStatus::kContradicted) return '-';
      if (!part || part->status != PartStatus::kGrounded) label = '?';
    }
    return label;
  }

  knowledge::KnowledgePtr known;
  Passages passages;
};

std::vector<std::string> labelled_pages() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(test::source_path("tests/claims/documents/pages")))
    names.push_back(entry.path().stem());
  std::ranges::sort(names);
  return names;
}

class LabelledPage : public testing::TestWithParam<std::string> {};

TEST_P(LabelledPage, EveryClaimIsJudgedAsLabelled) {
  const std::string file = must(read_file(test::source_path("tests/claims/documents/pages") / (GetParam() + ".txt")));
  const std::size_t start = file.find('\n') + 1;
  const std::size_t claims = file.find("=== claims\n");
  const Page page(file.substr(4, start - 5), file.substr(start, claims - start));
  const std::vector<std::string_view> lines = split_lines(std::string_view(file).substr(claims));
  ASSERT_GT(lines.size(), 1U);
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const std::size_t mark = line.find(" >> ");
    const char label = mark == std::string_view::npos ? page.label_of(line.substr(2), {})
                                                      : page.label_of(line.substr(mark + 4), line.substr(2, mark - 2));
    const std::string_view allowed = line[0] == '!' ? "-?" : line[0] == '~' ? "+?" : line.substr(0, 1);
    EXPECT_TRUE(contains(allowed, {&label, 1})) << line << " was judged " << label;
  }
}

INSTANTIATE_TEST_SUITE_P(Passages, LabelledPage, testing::ValuesIn(labelled_pages()),
                         [](const auto& each) { return each.param; });

const std::string kTerms =
    "# Terms\n\nYou can return an item within 30 days if it is unused. Refunds take five days.\n"
    "Shipping is tracked. It is insured.\n\n## Members\n\nWrapping is free.\n";

TEST(Passages, ASupportedClaimCitesItsSentence) {
  const Page page("terms.md", kTerms);
  const Part part = page.judge("Unused items can be returned within 30 days.").value();
  EXPECT_EQ(part.status, PartStatus::kGrounded);
  ASSERT_EQ(part.evidence.size(), 1U);
  EXPECT_EQ(part.evidence[0].triple[2], "You can return an item within 30 days if it is unused.");
  EXPECT_EQ(part.evidence[0].line, 3U);
  EXPECT_EQ(part.evidence[0].section, "Terms");
  EXPECT_GT(page.judge("Refunds take five days.").value().confidence, part.confidence);
}

TEST(Passages, AContradictionQuotesTheSourceAndMendsTheNumber) {
  const Page page("terms.md", kTerms);
  const Part part = page.judge("Unused items can be returned within 45 days.").value();
  EXPECT_EQ(part.status, PartStatus::kContradicted);
  EXPECT_THAT(part.detail, HasSubstr("\"You can return an item within 30 days if it is unused.\""));
  EXPECT_EQ(part.correction.value().text, "30");
  EXPECT_EQ(part.correction.value().span.begin, 36U);
  EXPECT_EQ(part.correction.value().span.end, 38U);
  EXPECT_EQ(page.judge("Refunds take 9 days.").value().correction.value().text, "five days");
}

TEST(Passages, ADroppedConditionIsNamed) {
  const Page page("terms.md", kTerms);
  EXPECT_THAT(page.judge("You can return an item within 30 days.").value().detail, HasSubstr("leaves out \"unused\""));
  EXPECT_THAT(page.judge("Wrapping is free.").value().detail, HasSubstr("only under \"Members\""));
  EXPECT_FALSE(page.judge("The moon is made of cheese."));
}

TEST(Passages, APronounMeansWhatStandsBeforeIt) {
  const Page page("terms.md", kTerms);
  EXPECT_EQ(page.label_of("It is insured.", "Shipping is tracked."), '+');
  EXPECT_EQ(page.label_of("Shipping is insured.", ""), '+');
  EXPECT_EQ(page.label_of("It is insured.", "Wrapping is free."), '?');
  EXPECT_EQ(page.label_of("It is insured.", ""), '?');
}

TEST(Passages, ASentenceIsReadAsStatements) {
  const std::vector<prose::Statement> read =
      prose::statements_of(prose::terms_of("For members, bags can't be stored and tea costs $2.", {}), nullptr);
  ASSERT_EQ(read.size(), 2U);
  EXPECT_EQ(to_string(read[0]), "may not: [patient bags] [verb stored] [adjunct members]");
  EXPECT_EQ(to_string(read[1]), "plain: [subject tea] [verb costs] [patient <$2>] [adjunct members]");
}

TEST(Passages, ASentencesFigureIsNotHeldAgainstAnUnrelatedTable) {
  const Verifier verifier(must(knowledge::load_from_memory(
      {{"terms.md",
        "# Terms\n\n## Plans\n\n| Plan | Monthly price |\n|---|---|\n| Everyday | £26 |\n| Gig | £47 |\n\n## Visits\n\n"
        "Missed appointments are charged at £40.\n"}})));
  EXPECT_TRUE(must(verifier.verify("If you miss your appointment, there's a £40 charge.")).verified());
  EXPECT_NE(must(verifier.verify("If you sleep through your appointment, there's a £40 charge.")).reason,
            Reason::kContradiction);
  EXPECT_EQ(must(verifier.verify("The Gig plan is £40 a month.")).reason, Reason::kContradiction);
}

TEST(Passages, ThreadsShareOneIndex) {
  const Page page("terms.md", kTerms);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] { EXPECT_EQ(page.label_of("Refunds take 5 days.", ""), '+'); });
}

// Whatever the words, a sentence supports itself or is left alone, and nothing crashes.
TEST(Passages, JumbledWordsNeverContradictThemselves) {
  const std::vector<std::string_view> words = split_words(
      "you we it they this that can must not no only if unless and or but , ; : ( ) - the any of to for within before "
      "is are have return returned items fee free $5 30 days 3pm Monday members except yes cannot which unused non");
  std::uint32_t seed = 1;
  const auto next = [&] { return (seed = (seed * 1664525U) + 1013904223U) >> 16U; };
  for (int round = 0; round < 100; ++round) {
    std::string sentence = "Tents";
    for (std::uint32_t count = 2 + (next() % 10); count > 0; --count)
      sentence += fmt::format(" {}", words[next() % words.size()]);
    sentence += " apply.";
    EXPECT_NE(Page("terms.txt", sentence).label_of(sentence, ""), '-') << sentence;
  }
}

}  // namespace
}  // namespace warrant::claims
