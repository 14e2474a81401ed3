// Rows that are worked out from others, and further habits of accounts and statistical offices. All figures are made
// up.
#include <random>

#include "base/text.h"
#include "knowledge/contents.h"
#include "knowledge/known.h"
#include "knowledge/stored/pack.h"

namespace warrant::knowledge {
namespace {

// The first cell of each row that was set apart.
std::set<std::string> totals_in(const KnowledgePtr& knowledge, std::size_t column = 0) {
  std::set<std::string> labels;
  for (const Table& table : knowledge->tables()) {
    for (const TermId row : table.totals_of < 0 ? std::span<const TermId>() : table.rows)
      labels.insert(knowledge->display(knowledge->find({row, table.columns[column].relation, kAny}).value().object));
  }
  return labels;
}

const std::string kStates = "Alden,1200311,1210422\nBrill,2304507,2315118\nCorve,905123,911236\nDunn,3107789,3120901\n";
const std::string kNation = "Norland,7517730,7557677\n";

TEST(Totals, ASumIsFoundBeforeOrAmongItsParts) {
  const std::string header = "Area,2022,2023\n";
  const KnowledgePtr first = known("t.csv", header + kNation + kStates);
  EXPECT_THAT(totals_in(first), ElementsAre("Norland"));
  EXPECT_EQ(first->tables()[0].rows.size(), 4U);
  EXPECT_THAT(facts_of(first), Contains("Norland, 2023, 7557677"));
  EXPECT_THAT(first->warnings(), ElementsAre(HasSubstr("line 2: \"Norland\" under Area")));
  EXPECT_THAT(totals_in(known("t.csv", header + replace_all(kStates, "Corve", kNation + "Corve"))),
              ElementsAre("Norland"));
  EXPECT_EQ(known("t.csv?totals=rows", header + kNation + kStates + "Total,1,2\n")->tables()[0].rows.size(), 6U);
}

TEST(Totals, RegionsAreFoundNestedOrListedApart) {
  const std::string east = "East,3504818,3525540\n";
  const std::string west = "West,4012912,4032137\n";
  const std::string top = "Area,2022,2023\n" + kNation + east;
  const std::vector<std::string> files{top + replace_all(kStates, "Corve", west + "Corve"), top + west + kStates};
  for (const std::string& file : files)
    EXPECT_THAT(totals_in(known("t.csv", file)), ElementsAre("East", "Norland", "West"));
}

TEST(Totals, ALongTableHasThemInEachPeriodAndDimension) {
  std::string table = "Year,Place,Sex,People\n2019,Norland,Both sexes,7000000\n";
  for (int year = 2020; year < 2023; ++year) {
    for (const auto& [place, people] :
         {std::pair{"Norland", 3'756'111}, {"Alden", 600'155}, {"Brill", 1'152'253}, {"Corve", 2'003'703}}) {
      table +=
          fmt::format("{0},{1},Both sexes,{2}\n{0},{1},Men,{3}\n{0},{1},Women,{3}\n", year, place, people * 2, people);
    }
  }
  const KnowledgePtr people = known("t.csv", table);
  EXPECT_EQ(people->tables()[0].rows.size(), 18U);
  EXPECT_EQ(people->tables()[0].columns[1].distinct, 3U);
  EXPECT_EQ(people->tables()[1].rows.size(), 19U);
}

TEST(Totals, AWholeNeedNotListAllItsParts) {
  std::string table = "County,Line,2023\n";
  for (const char* county : {"Ash", "Elm", "Oak"})
    table += fmt::format("{0},Total jobs,900\n{0},Farming,40\n{0},Mining,(D)\n{0},Retail,70\n", county);
  const KnowledgePtr jobs = known("t.csv", table);
  EXPECT_THAT(totals_in(jobs, 1), ElementsAre("Total jobs"));
  EXPECT_EQ(jobs->tables()[0].columns[2].filled, 6U);
  EXPECT_THAT(totals_in(known("t.csv", replace_all(replace_all(table, "Line", "Company"), "Total jobs", "Total"))),
              IsEmpty());
}

TEST(Totals, GroupsOfCountriesAreKnownByName) {
  std::string countries = "Country,People\nSouth Africa,60\nWestern Sahara,1\nEurope & Central Asia,900\n";
  for (int i = 0; i < 25; ++i) countries += fmt::format("Land {},{}\n", i, 7 + i);
  EXPECT_THAT(totals_in(known("t.csv", countries + "World,8000\nZed,3\n")),
              ElementsAre("Europe & Central Asia", "World"));
  EXPECT_THAT(totals_in(known("t.csv", countries)), IsEmpty());
}

TEST(Totals, AnAccountKeepsOnlyItsItemsAsRows) {
  const std::string table =
      "Account,2023,2024\nIncome,,\nShop,500,600\nWeb,300,0\nTotal Income,800,600\n"
      "Costs,,\nStaff,,\nWages,100,110\nPensions,20,25\nTotal Staff,120,135\n"
      "Premises,,\nRent,50,50\nPower,7,9\nTotal Premises,57,59\nTotal Costs,177,194\n"
      "Net Profit,623,406\n";
  const KnowledgePtr account = known("t.csv", table);
  EXPECT_EQ(account->tables()[0].rows.size(), 6U);
  EXPECT_THAT(totals_in(account),
              ElementsAre("Net Profit", "Total Costs", "Total Income", "Total Premises", "Total Staff"));
  EXPECT_THAT(facts_of(account), IsSupersetOf({"Total Costs, 2024, 194", "Rent, Group, Premises"}));

  // With a private column, it is stored as laid out.
  const LoadOptions options{.column_rules = {{.header = "2023", .is_private = true}}};
  Sources sources;
  ASSERT_TRUE(sources.add_from_memory("t.csv", table));
  const Packed packed = must(pack(*must(load_sources(sources, options))));
  EXPECT_THAT(packed.pieces, testing::Each(Not(HasSubstr("177"))));
  EXPECT_EQ(totals_in(must(unpack(packed))), totals_in(account));
}

TEST(Totals, SeveralBreakdownsOfOneWholeSettleNoSum) {
  const std::string total = "All total,30500,41700\n";
  const KnowledgePtr rides = known("t.csv", "Rides,2023,2024\nAdult,20000,30000\nChild,10500,11700\n" + total +
                                                "Bus,500,700\nRail,30000,41000\n" + total);
  EXPECT_FALSE(rides->tables()[0].complete);
  EXPECT_THAT(rides->warnings(), Contains(HasSubstr("line 7: this total came before")));
}

TEST(Totals, ALineOfChangeIsNoRowOfFigures) {
  const KnowledgePtr crime = known("t.csv",
                                   "Area,Year,Thefts\nEast,2022,200\n,2023,210\n,Percent change,5\n"
                                   "West,2022,100\n,2023,90\n,Percent change,-10\n");
  EXPECT_EQ(crime->tables()[0].rows.size(), 4U);
  EXPECT_THAT(crime->warnings(), ElementsAre(HasSubstr("line 4: \"Percent change\" is read as a comparison")));
  const KnowledgePtr sales =
      known("t.csv", "In thousands\nLine,2023,2024\nTents,10,12\nMilk 2%,30,33\nGrowth %,4,12.5\n");
  EXPECT_THAT(totals_in(sales), ElementsAre("Growth %"));
  EXPECT_THAT(facts_of(sales), IsSupersetOf({"Growth %, 2024, 12.5%", "Milk 2%, 2024, 33000"}));
}

TEST(Totals, ChanceMakesNone) {
  EXPECT_THAT(totals_in(known("t.csv", "Product,Price\nKit,44574.11\nTent,31050.05\nPack,8999.03\nStove,4525.03\n")),
              IsEmpty());
  EXPECT_THAT(totals_in(known("t.csv", "Land,Prize,Points\nA,86667,1411\nA,57501,913\nB,86667,1411\nC,57501,913\n")),
              IsEmpty());
  EXPECT_THAT(totals_in(known("t.csv", "Player,Prize\nAl,4300000\nBo,2600000\nCy,1400000\nDi,300000\nEd,7\n")),
              IsEmpty());
  std::mt19937 chance(1);  // NOLINT(*-msc32-c,*-msc51-cpp,*-random-generator-seed)
  for (const unsigned most : {5U, 100U, 100'000U}) {
    for (int round = 0; round < 20; ++round) {
      std::string table = "Town,Jobs,Homes\n";
      for (int row = 0; row < 4 + round; ++row) {
        const auto size = chance() % most;
        table += fmt::format("Town {},{},{}\n", row, size, (size * 2) + (chance() % 3));
      }
      EXPECT_THAT(totals_in(known("t.csv", table)), IsEmpty()) << table;
    }
  }
}

TEST(Statistics, DimensionsInOneColumnAreSplitAndFlagsDropped) {
  EXPECT_THAT(facts_of(known("t.tsv?key=geo", "unit,geo\\time\t2022 \t2023 \nNR,AA\t10 b\t: c\nNR,BB\t7 \t8 ep\n")),
              ElementsAre("AA, 2022, 10", "AA, unit, NR", "BB, 2022, 7", "BB, 2023, 8", "BB, unit, NR"));
}

TEST(Statistics, AColumnMayGiveTheScale) {
  EXPECT_THAT(
      facts_of(known("t.csv", "Name,UOM,UOM_ID,SCALAR_FACTOR,VALUE\nOre,kg,2,thousands,1.5\nTin,kg,2,units,7\n")),
      IsSupersetOf({"Ore, VALUE, 1500 kg", "Tin, VALUE, 7 kg", "Ore, UOM ID, 2"}));
}

TEST(Statistics, NotesMayFollowTheRowsWithoutAGap) {
  for (const char* note : {"______", "Source: the census", "© The office"}) {
    const KnowledgePtr areas = known("t.csv", fmt::format("Area,A,B\n.Alden,1,2\n.Brill,3,4\n{}\nMay 2020\n", note));
    EXPECT_THAT(facts_of(areas), ElementsAre("Alden, A, 1", "Alden, B, 2", "Brill, A, 3", "Brill, B, 4")) << note;
    EXPECT_EQ(areas->warnings().size(), 2U);
  }
}

TEST(Statistics, AColumnIsAlsoCalledWhatItsHeaderLeavesOut) {
  const auto labels = [](const std::string& name, const std::string& text) {
    const KnowledgePtr knowledge = known(name, text);
    return knowledge->relation(knowledge->tables()[0].columns.back().relation)->labels;
  };
  EXPECT_THAT(labels("gdp.csv", "Country,Year,Value\nAlden,2022,4\nAlden,2023,5\n"), ElementsAre("gdp", "Value"));
  EXPECT_THAT(labels("contracts.csv", "Name,Year,Value\nRoof,2022,4\n"), ElementsAre("Value"));
  EXPECT_THAT(labels("t.csv", "Name,Births (UN)\nAlden,4\n"), Contains("Births"));
  EXPECT_THAT(labels("t.csv", "Name,Births (forecast)\nAlden,4\n"), Not(Contains("Births")));
  EXPECT_THAT(labels("t.csv", "Name,31.12.2022,31.12.2023\nAlden,4,5\n"), Contains("2023"));
}

}  // namespace
}  // namespace warrant::knowledge
