#include "claims/dictionary/dictionary.h"

#include <string>
#include <string_view>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "claims/dictionary/notation.h"
#include "knowledge/live_knowledge.h"
#include "knowledge/supplied/supplied.h"
#include "support/results.h"
#include "support/scratch.h"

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

TEST(Dictionary, OneNoteSaysAllAboutAColumn) {
  const auto notes = dictionary_of("value STS O: open\ncolumn rooms.STS: role status\nvalue STS C: closed").columns;
  ASSERT_EQ(notes.size(), 2);
  EXPECT_EQ(notes[0].role, "status");
  EXPECT_EQ(notes[0].codes.size(), 2);
  EXPECT_EQ(notes[1].role, "");
}

class DescribedKnowledge : public testing::Test {
 protected:
  Result<knowledge::KnowledgePtr> load(std::string_view lines) const {
    return load_described(files, dictionary_of(lines));
  }

  test::Scratch scratch;
  std::vector<std::string> files{
      scratch.write("orders.csv", "order_id,who,XQZ,weight,Cost (USD),STS\nA-1,7,1,2,4171,OP\nA-2,8,1,3,5923,CL\n"),
      scratch.write("customers.csv", "id,name\n7,Ada\n8,Ben\n")};
};

TEST_F(DescribedKnowledge, WhatDoesNotExistIsReportedWithItsLine) {
  for (const auto& [line, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"column wieght: unit kg", "did you mean `weight`?"},
           {"column order.weight: unit kg", "did you mean `orders`?"},
           {"column customers.weight: unit kg", "customers has no column"},
           {"column cots: private", "which is to be private"},
           {"column who: refers to people", "no table `people`"},
           {"column STS: refers to customers", "no cell of `STS`"},
           {"column STS: unit kg", "holds no numbers"},
           {"column cost: unit EUR", "is in USD"},
           {"value status OP: open", "no column `status`"},
           {"measure m: weight / size", "no column `size`"},
           {"measure m: weight / cost\ncolumn cost: private", "would give away"}}) {
    const auto loaded = load("# Ours\n" + line);
    EXPECT_THAT(loaded ? "" : loaded.error().message,
                testing::AllOf(testing::StartsWith("d.txt:2: "), testing::HasSubstr(cause)));
  }
  EXPECT_TRUE(load("table quote: supplied\ncolumn quote.fee: private\ncolumn quote.kg: unit kg"));
}

TEST_F(DescribedKnowledge, AJoinGivesTheColumnALink) {
  EXPECT_EQ(must(load(""))->tables()[0].columns[1].refers_to, -1);
  const knowledge::KnowledgePtr known = must(load("column orders.who: refers to customers"));
  const knowledge::Table& orders = known->tables()[0];
  EXPECT_EQ(known->display(known->find({orders.rows[1], orders.columns[1].link, kAny}).value().object), "Ben");
}

std::string all_facts_of(const knowledge::KnowledgePtr& known) {
  std::string facts;
  for (const knowledge::Relation& relation : known->relations()) {
    facts += relation.name;
    for (const knowledge::Fact& fact : known->match({kAny, relation.id, kAny}))
      facts += " " + known->display(fact.object);
  }
  return facts;
}

TEST_F(DescribedKnowledge, APrivateColumnIsNeverLoaded) {
  const auto tells = testing::ContainsRegex("[Cc]ost|4171|6007");
  EXPECT_THAT(all_facts_of(must(load(""))), tells);
  const knowledge::KnowledgePtr known = must(load("column cost: private"));
  EXPECT_NE(known->version(), must(load(""))->version());
  for (const knowledge::KnowledgePtr& each :
       {known, must(known->only("orders")),
        must(with_supplied(known, {{"quote.json", R"({"id":1,"cost":6007})"}}, ""))}) {
    EXPECT_THAT(all_facts_of(each), testing::Not(tells));
  }
  EXPECT_TRUE(known->only("customers"));
}

TEST_F(DescribedKnowledge, APrivateColumnThatIsRenamedIsNotServed) {
  const auto live =
      must(knowledge::LiveKnowledge::open(files, with_dictionary({}, dictionary_of("column cost: private"), true)));
  std::ignore = scratch.write("orders.csv", "order_id,buying price\nA-1,4171\n");
  EXPECT_FALSE(live->refresh());
  EXPECT_THAT(all_facts_of(live->current()), testing::Not(testing::HasSubstr("4171")));
}

TEST_F(DescribedKnowledge, ADraftAsksWhatItCannotKnowAndItsGuessesLoad) {
  const std::string draft = draft_dictionary(must(load("")), {});
  EXPECT_EQ(dictionary_of(draft).text, "");
  EXPECT_THAT(draft, testing::HasSubstr("What does `xqz` stand for?"));
  EXPECT_THAT(draft, testing::HasSubstr("# value orders.STS OP:"));
  const std::string confirmed = replace_all(draft, "\n# column ", "\ncolumn ");
  EXPECT_EQ(dictionary_of(confirmed).columns.size(), 8);
  must(load(confirmed));
}

}  // namespace
}  // namespace warrant::claims
