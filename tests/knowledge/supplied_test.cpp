#include "knowledge/supplied/supplied.h"

#include <algorithm>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "knowledge/load.h"
#include "knowledge/names.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::knowledge {
namespace {

// "HEADER=VALUE@FILE" for each cell of the row with this name.
std::vector<std::string> cited_cells(const KnowledgePtr& known, std::string_view name) {
  std::vector<std::string> cells;
  for (const TermId row : known->named(name_key(name))) {
    for (const Table* table : known->tables_of(row)) {
      for (const Column& column : table->columns) {
        for (const Fact& fact : known->match({row, column.relation, kAny}))
          cells.push_back(
              fmt::format("{}={}@{}", column.header, known->display(fact.object), known->origin(fact)->source));
      }
    }
  }
  return cells;
}

const Table& table_titled(const KnowledgePtr& known, std::string_view title) {
  return known->tables()[std::ranges::find(known->tables(), title, &Table::title) - known->tables().begin()];
}

const MemoryFile kOperatorsOrders{
    "orders.csv", "order_id,customer,fulfilment_status,Total (USD)\nA-1001,Ada,pending,50\nA-1002,Ben,pending,70\n"};

TEST(Supplied, ARowOverridesTheOperatorsAndEachCellCitesItsOwnFile) {
  const KnowledgePtr base = test::must(load_from_memory({kOperatorsOrders}));
  const KnowledgePtr known = test::must(with_supplied(
      base, {{.name = "order.1.json", .bytes = R"({"id":"A-1001","state":"shipped","total":55})", .is_partial = true}},
      ""));
  EXPECT_THAT(cited_cells(known, "A-1001"),
              testing::ElementsAre("order_id=A-1001@orders.csv", "customer=Ada@orders.csv",
                                   "Total (USD)=55 USD@order.1.json", "state=shipped@order.1.json"));
  EXPECT_EQ(cited_cells(known, "A-1002"), cited_cells(base, "A-1002"));
  ASSERT_EQ(known->tables().size(), 1);
  EXPECT_EQ(known->tables()[0].rows.size(), 2);
  EXPECT_TRUE(known->tables()[0].complete);
  EXPECT_EQ(known->conflict_count(), 0);
  EXPECT_THAT(cited_cells(base, "A-1001"), testing::Contains("fulfilment_status=pending@orders.csv"));
}

TEST(Supplied, AChangeLeavesOnlyTheIdentityOfTheOperatorsRow) {
  const KnowledgePtr base = test::must(load_from_memory({kOperatorsOrders}));
  const KnowledgePtr known = test::must(
      with_supplied(base, {{.name = "order.1.json", .bytes = R"({"order_id":"A-1001"})", .after_change = true}}, ""));
  EXPECT_THAT(cited_cells(known, "A-1001"), testing::ElementsAre("order_id=A-1001@orders.csv"));
}

TEST(Supplied, ANewRowShowsThatTheFileIsBehindAndTheSameNameReplacesIt) {
  const KnowledgePtr base = test::must(load_from_memory({kOperatorsOrders}));
  const KnowledgePtr grown = test::must(
      with_supplied(base, {{.name = "order.1.json", .bytes = R"({"order_id":"A-1003"})", .is_partial = true}}, ""));
  EXPECT_EQ(grown->tables()[0].rows.size(), 3);
  EXPECT_FALSE(grown->tables()[0].complete);
  const KnowledgePtr replaced = test::must(with_supplied(base, {{"orders.csv", "order_id,customer\nA-1009,Cy\n"}}, ""));
  EXPECT_THAT(cited_cells(replaced, "A-1001"), testing::IsEmpty());
}

TEST(Supplied, AScaleInTheOperatorsTitleIsNotAppliedToSuppliedRows) {
  const KnowledgePtr base = test::must(
      load_from_memory({{"stores.csv", "Revenue in thousands\n\nstore_id,revenue,staff\nS-100,5,2\nS-200,6,3\n"}}));
  const KnowledgePtr known =
      test::must(with_supplied(base, {{"store.1.json", R"({"store_id":"S-100","revenue":7000})"}}, ""));
  EXPECT_THAT(cited_cells(base, "S-100"), testing::Contains("revenue=5000@stores.csv"));
  EXPECT_THAT(cited_cells(known, "S-100"), testing::AllOf(testing::Contains("revenue=7000@store.1.json"),
                                                          testing::Not(testing::Contains("revenue=5000@stores.csv"))));
}

TEST(Supplied, NestedRowsAreReplacedWithTheirParent) {
  const KnowledgePtr base = test::must(load_from_memory(
      {{"orders.json",
        R"([{"id":"A-1001","items":[{"name":"Tent","qty":1},{"name":"Mug","qty":2}]},{"id":"A-1002","items":[{"name":"Lamp","qty":3}]}])"}}));
  const KnowledgePtr known = test::must(with_supplied(
      base,
      {{.name = "order.1.json", .bytes = R"({"id":"A-1001","items":[{"name":"Stove","qty":4}]})", .is_partial = true}},
      ""));
  EXPECT_EQ(table_titled(known, "items").rows.size(), 2);
  EXPECT_TRUE(table_titled(known, "items").complete);
  EXPECT_THAT(cited_cells(known, "Stove"), testing::Contains("order=A-1001@order.1.json"));
  EXPECT_THAT(cited_cells(known, "Lamp"), testing::Contains("order=A-1002@orders.json"));
}

TEST(Supplied, OneOrderIsNotAllOrdersButHasAllItsItems) {
  const KnowledgePtr known = test::must(with_supplied(
      test::must(load({})),
      {{.name = "order.1.json", .bytes = R"({"id":"A-1","items":[{"name":"Stove"}]})", .is_partial = true}}, ""));
  EXPECT_FALSE(table_titled(known, "order").complete);
  EXPECT_FALSE(table_titled(known, "items").complete);
  EXPECT_TRUE(table_titled(known, "items").columns.back().lists_all);
}

TEST(Supplied, ALargeDocumentKeepsItsSentencesAndShortTables) {
  const std::string page = "# Returns\nRefunds take five days.\n\n| Plan | Fee |\n|---|---|\n| Gold | 9 |\n\n";
  const KnowledgePtr base = test::must(load_from_memory({{"policy.md", page + std::string(300'000, ' ')}}));
  const KnowledgePtr known = test::must(with_supplied(base, {{"order.1.json", R"({"id":7})"}}, ""));
  EXPECT_EQ(known->find_quote("Refunds take five days.").value().origin.source, "policy.md");
  EXPECT_THAT(cited_cells(known, "Gold"), testing::Contains("Fee=9@policy.md"));
  EXPECT_TRUE(known->tables()[0].complete);
  EXPECT_THAT(with_supplied(base, {{"a.pdf", "%PDF"}}, "").error().message, testing::HasSubstr("only files of text"));
}

TEST(Supplied, OfALargeFileOnlyWhatIsMentionedIsCopied) {
  std::string rows = "sku,name,Revenue (EUR thousands),launched,stock,fee_cents,currency,notes\n";
  std::string graph = "@prefix : <http://e/> .\n";
  for (int i = 0; i < 300; ++i) {
    rows += fmt::format("K-{0},Kettle {0},{0}.5,2020-03-01,9,250,JPY,{1}\n", i, i < 100 ? "" : std::string(1400, 'x'));
    graph += fmt::format(":Plant{0} :output {0} . # {1}\n", i, std::string(900, 'x'));
  }
  const test::Scratch scratch;
  const KnowledgePtr base = test::must(load({scratch.write("products.csv", rows), scratch.write("plants.ttl", graph)}));
  std::ignore = scratch.write("products.csv", "");
  const KnowledgePtr known =
      test::must(with_supplied(base, {{"product.1.json", R"({"sku":"K-11","stock":0})"}}, "Is Kettle 12 from Plant7?"));
  EXPECT_EQ(cited_cells(known, "Kettle 12"), cited_cells(base, "Kettle 12"));
  EXPECT_THAT(cited_cells(known, "Kettle 11"), testing::AllOf(testing::Contains("stock=0@product.1.json"),
                                                              testing::Not(testing::Contains("stock=9@products.csv"))));
  EXPECT_THAT(cited_cells(known, "Kettle 13"), testing::IsEmpty());
  EXPECT_FALSE(known->tables()[0].complete);
  const std::vector<Fact> facts = known->match({known->find_iri("http://e/Plant7").value(), kAny, kAny});
  EXPECT_EQ(known->display(facts.at(0).object), "7");
  EXPECT_EQ(known->origin(facts.at(0))->line, 9);
}

}  // namespace
}  // namespace warrant::knowledge
