#include <string>
#include <string_view>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "claims/dictionary/notation.h"
#include "support/results.h"

namespace warrant::claims {
namespace {

using test::must;

Phrasings dictionary_of(std::string_view lines) {
  Phrasings phrasings;
  must(phrasings.parse(lines, "d.txt"));
  return phrasings;
}

std::string mistake_in(std::string_view lines) {
  const Result<void> parsed = Phrasings().parse(lines, "d.txt");
  return parsed ? "" : parsed.error().message;
}

TEST(Dictionary, AColumnLineSaysSeveralThings) {
  const auto note = dictionary_of(
                        "# Rates\nColumn rates.BAR_WKDY: means weeknight rate; unit euros; scale 0.01; "
                        "role Measure; refers to \"room types\"; private;")
                        .columns.at(0);
  EXPECT_EQ(note.table, "rates");
  EXPECT_EQ(note.header, "BAR_WKDY");
  EXPECT_EQ(note.meaning, "weeknight rate");
  EXPECT_EQ(note.unit, "EUR");
  EXPECT_EQ(note.exponent, -2);
  EXPECT_EQ(note.role, "measure");
  EXPECT_EQ(note.refers_to, "room types");
  EXPECT_TRUE(note.is_private);
  EXPECT_EQ(note.place, "d.txt:2");
  EXPECT_EQ(dictionary_of("column sales: scale 1,000").columns.at(0).exponent, 3);
}

TEST(Dictionary, AnyHeaderCanBeNamed) {
  for (const std::string header : {"No.", "a.b", "Time: start", "Size 5\"", "Avg. price", "Größe", "a; b"}) {
    const auto note = dictionary_of("column t." + dictionary_spelling(header) + ": private").columns.at(0);
    EXPECT_EQ(note.table + "/" + note.header, "t/" + header);
  }
  EXPECT_EQ(dictionary_of("column Avg. price: private").columns.at(0).header, "Avg. price");
  const auto note = dictionary_of("value “Order status” on hold: waiting").columns.at(0);
  EXPECT_EQ(note.header, "Order status");
  EXPECT_THAT(note.codes, testing::ElementsAre(testing::Pair("on hold", "waiting")));
}

TEST(Dictionary, WordingsStayWordings) {
  const Phrasings phrasings = dictionary_of("value date: settles on\n\"column width\": is wide\nmeasure: gauges");
  ASSERT_EQ(phrasings.wordings.size(), 3);
  EXPECT_EQ(phrasings.wordings[1].relation, "column width");
  EXPECT_TRUE(phrasings.columns.empty());
}

TEST(Dictionary, AMeasureNamesColumns) {
  EXPECT_EQ(dictionary_of("measure net margin: (revenue - cogs) / revenue").measures.at(0).name, "net margin");
  EXPECT_THAT(must(names_in_expression(R"x((list price - "Cost (net)") * 1.2)x")),
              testing::ElementsAre("list price", "Cost (net)"));
}

TEST(Dictionary, AMistakeNamesItsLine) {
  for (const auto& [line, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"column cost: privat", "`privat` is none of"},
           {"column cost private", "expected `column cost private:`"},
           {"column cost: means buying cost, private", "put `;` before `private`"},
           {"column cost: unit", "is none of"},
           {"column cost: unit doubloons", "no unit `doubloons`"},
           {"column cost: role money", "no role `money`"},
           {"column cost: scale 60", "no power of ten"},
           {"column \"cost: private", "not closed"},
           {"column fee: unit EUR", "d.txt:1 says otherwise"},
           {"measure m: (a - b", "incomplete"},
           {"measure m: a * / b", "`/` is out of place"},
           {"measure m: 3", "names no column"},
           {"table orders: private", "expected `table NAME: supplied`"}}) {
    EXPECT_THAT(mistake_in("column fee: unit USD\n" + line),
                testing::AllOf(testing::StartsWith("d.txt:2: "), testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace warrant::claims
