// What programs write above, between and below their rows, and how they spell figures. All figures are made up.
#include "base/text.h"
#include "knowledge/contents.h"
#include "knowledge/known.h"
#include "knowledge/limits.h"
#include "knowledge/stored/pack.h"

namespace warrant::knowledge {
namespace {

std::set<std::string> facts_from(const std::string& text, const std::string& name = "t.csv") {
  return facts_of(known(name, text));
}

std::vector<std::string> outline_from(const std::string& text, const std::string& name = "t.csv") {
  return outline_of(known(name, text));
}

const std::string kItems = "Item,Count,Price\nTent,3,310\nLamp,4,49\nPeg,90,1\n";

TEST(Layouts, LinesAboutTheReportMayStandAboveTheHeader) {
  std::string comments;
  for (int i = 0; i < 70; ++i) comments += "# About it; and, more\n";
  for (const std::string& top : {std::string("Report,Stock by item\nShop,North\n"), std::string("Account,1234,5\n\n"),
                                 std::string("One\nTwo\nThree\nFour\nFive\nSix\nSeven\nEight\nNine\nTen\nA\nB\nC\n"),
                                 std::string("Account,1234\nFrom,2024-01-01\nTo,2024-02-01\n\n"), comments})
    EXPECT_THAT(outline_from(top + kItems), ElementsAre("t (3): Item' Count Price")) << top;
}

TEST(Layouts, AHeaderMayBeACommentOrCountUpwards) {
  EXPECT_THAT(outline_from("# Readings\n# year,mean\n2020,4.5\n2021,4.7\n"), ElementsAre("t (2): year mean"));
  EXPECT_THAT(outline_from("# of beds,Ward\n3,East\n4,West\n"), ElementsAre("t (2): # of beds Ward"));
  EXPECT_THAT(facts_from("Area,0,1,2,3,4\nAlden,9,8,7,6,7\nBrill,1,2,1,2,1\n"), Contains("Alden, 3, 6"));
  EXPECT_THAT(refusal("t.csv", "13/02/2024,Rent,$900\n14/02/2024,Tea,$4\n"), HasSubstr("a table needs a header"));
}

TEST(Layouts, NotesOfSeveralCellsAreNoRows) {
  for (const char* notes : {"\nFootnotes:\n1,Revised.\n2,Rounded.\n", "\nSymbol legend:,,\n..,not available,\n",
                            "Source:,The shop\n", "\n(3 rows affected)\n", "\nPrinted by,Ann\nPages,1\n"}) {
    const KnowledgePtr items = known("t.csv", kItems + notes);
    EXPECT_THAT(outline_of(items), ElementsAre("t (3): Item' Count Price")) << notes;
    EXPECT_THAT(items->warnings(), Contains(HasSubstr("is read as a note"))) << notes;
  }
  EXPECT_THAT(facts_from(kItems + "\nStove,2,\n"), Contains("Stove, Count, 2"));
  EXPECT_THAT(facts_from("Item,Note,Count\nTent,\"a\nb\",3\nLamp,,\n"), Contains("Tent, Count, 3"));
  EXPECT_EQ(known("t.csv", "Item,Note,Count\nTent,\"a\nb\",3\nLamp,,\n")->tables()[0].rows.size(), 2U);
}

TEST(Layouts, AFurtherTableIsReadUnderItsOwnHeader) {
  const KnowledgePtr both = known("t.csv", kItems + "\nVisits\nDay,Guests\n2024-06-01,7\n2024-06-02,9\n");
  EXPECT_THAT(outline_of(both), ElementsAre("t (3): Item' Count Price", "Visits (2): Day Guests"));
  EXPECT_THAT(both->warnings(), ElementsAre(HasSubstr("line 6: another table begins here")));
  EXPECT_THAT(outline_from(kItems + "\nItem,Sold,Returned\nStove,1,0\nCup,5,2\n"),
              ElementsAre("t (3): Item' Count Price", "t 2 (2): Item' Sold Returned"));
  std::string many = kItems;
  for (std::uint64_t i = 0; i < kTableCount.value; ++i) many += fmt::format("\nItem,Size {}x\nCup,5\n", i);
  EXPECT_THAT(refusal("t.csv", many), HasSubstr("stacked-tables"));
}

TEST(Layouts, ATitleAboveTheSameHeaderNamesAGroup) {
  EXPECT_THAT(facts_from("North\n" + kItems + "\nSouth\nItem,Count,Price\nStove,2,80\n"),
              IsSupersetOf({"Peg, Group, North", "Stove, Group, South"}));
  EXPECT_THAT(outline_from("Stock\n" + kItems + "\nStock\nItem,Count,Price\nStove,2,80\n"),
              ElementsAre("t (4): Item' Count Price"));
}

TEST(Layouts, ALineThatDescribesTheColumnsIsNoRow) {
  for (const char* line : {"#item+name,#item+count,#value", "-----,-----,-----", "20s,5n,8n",
                           R"("{""Id"":""a""}","{""Id"":""b""}","{""Id"":""c""}")"}) {
    EXPECT_THAT(outline_from(replace_all(kItems, "Tent", fmt::format("{}\nTent", line))),
                ElementsAre("t (3): Item' Count Price"))
        << line;
  }
  EXPECT_THAT(facts_from("GEO_ID,NAME,B01_1E,B01_2E\nArea id,Area name,All homes,Empty homes\n"
                         "04US01,Alden,50,4\n04US02,Brill,70,9\n"),
              Contains("Brill, Empty homes, 9"));
  EXPECT_THAT(facts_from("Site,Depth,Heat\nname,m,°C\nAlden,5,4\nBrill,7,9\n"), Contains("Brill, Depth, 7 m"));
  EXPECT_THAT(facts_from("Plan,Seats,Price\nFirm,Unlimited,Custom\nTeam,5,20\nSolo,1,8\n"),
              Contains("Firm, Price, Custom"));
}

TEST(Layouts, AnOddRowIsStillARow) {
  std::string features = "Feature,Basic,Pro,Max\nSupport,Email,Chat,Phone\n";
  for (int i = 0; i < 9; ++i) features += fmt::format("Limit {0},{0},2{0},7{0}\n", i);
  for (const std::string& table :
       {features, std::string("Name,Team,Role,Age,City,Desk\nAnn,A,Dev,30,Oslo,1\n\nCy,B,,,,\n"),
        std::string("Question,Answer\nReturns?,Yes\n\nI want to know where my order is now.,Use the link\n"),
        std::string("Date,Name,Score\n1990,Ann,3\n1991-05,Bo,4\n1992-06,Cy,5\n1993-07,Di,9\n")}) {
    const KnowledgePtr knowledge = known("t.csv", table);
    EXPECT_EQ(knowledge->tables()[0].rows.size() + 1, split_lines(replace_all(table, "\n\n", "\n")).size()) << table;
    EXPECT_THAT(knowledge->warnings(), IsEmpty()) << table;
  }
}

TEST(Layouts, RowsMayAllEndAtTheirLastFilledCell) {
  const KnowledgePtr items = known("t.csv", "Item,Count,Note\nTent,3,dry\nLamp,4\nPeg,90\nCup,2\n");
  EXPECT_THAT(facts_of(items), Contains("Peg, Count, 90"));
  EXPECT_THAT(items->warnings(), ElementsAre(HasSubstr("line 3: this and 2 other rows have too few fields")));
  EXPECT_THAT(refusal("t.csv", "Item,Count,Note\nTent,3,dry\nLamp,4\nPeg,90\nCup,wet\n"), HasSubstr("line 3"));
}

TEST(Layouts, LinesInAnyLanguageMayDescribeASeries) {
  std::string series = "Libellé;Indice\nidBank;0105\nMise à jour;05/04/2023\n";
  for (int month = 1; month < 7; ++month) series += fmt::format("2024-0{0};{0}.5\n", month);
  EXPECT_THAT(outline_from(series), ElementsAre("t (6): Period Indice"));
}

TEST(Layouts, TextWithTabsIsATableHoweverManyNotesFollow) {
  std::string text = replace_all(kItems, ",", "\t") + "Cup\t1\t2\n---\n";
  for (int i = 0; i < 9; ++i) text += "Year: all\n";
  EXPECT_THAT(outline_from(text, "t.txt"), ElementsAre("t (4): Item' Count Price"));
}

TEST(Wholes, TheBalancesOfAStatementAreNoEntries) {
  const KnowledgePtr statement = known("t.csv",
                                       ",Day,Kind,Amount,Opening,Closing\n,,,,10,\n,2024-06-01,in,5,,\n"
                                       ",2024-06-02,out,-2,,\n,2024-06-03,in,1,,\n,,,,,14\nSavings,,,,,\n");
  EXPECT_EQ(statement->tables()[0].rows.size(), 3U);
  EXPECT_THAT(facts_of(statement), Contains("t totals row 2, Closing, 14"));
}

TEST(Wholes, AFewSumsAreFoundAmongSeriesByTheMonth) {
  std::string table = "Fuel,Unit,Oct-23,Nov-23,Dec-23,Jan-24,Feb-24,Mar-24\n";
  const auto add = [&](std::string_view name, int first, int step) {
    table += fmt::format("{},thousand MWh", name);
    for (int month = 0; month < 6; ++month) table += fmt::format(",{}", first + (month * step));
    table += '\n';
  };
  for (int i = 1; i < 5; ++i) add(fmt::format("Fuel {}", i), 20'011 * i * i, 7 * i);
  add("Biomass", 4402, 24);
  add("Wood", 3191, 11);
  add("Waste", 1211, 13);
  const KnowledgePtr fuels = known("t.csv", table);
  EXPECT_THAT(fuels->warnings(), ElementsAre(HasSubstr("\"Biomass\" under Fuel")));
  EXPECT_THAT(facts_of(fuels), Contains("Wood, 2024-01, 3224000 MWh"));
}

TEST(Spellings, ARatePerMillionHasNoScale) {
  EXPECT_THAT(facts_from("Name,cases_per_million,Deaths per 100 000,Births (per thousand)\nA,5,6,7\n"),
              ElementsAre("A, Births (per thousand), 7", "A, Deaths per 100 000, 6", "A, cases per million, 5"));
}

TEST(Spellings, AScaleMayStandBesideAnyUnit) {
  EXPECT_THAT(facts_from("Name,Oil (thousand barrels),Ore (1000 t),Cost ($000s),GDP (current US$)\nA,5,6,7,8\n"),
              ElementsAre("A, Cost, 7000 USD", "A, GDP, 8 USD", "A, Oil (barrels), 5000", "A, Ore, 6000 t"));
  EXPECT_THAT(facts_from("Name,Unit,2022,2023\nSales,Million euro,5,6\nShare,%,7,8\nCases,per thousand,1,2\n"),
              IsSupersetOf({"Sales, 2023, 6000000 EUR", "Share, 2022, 7%", "Cases, 2022, 1"}));
  EXPECT_THAT(facts_from("Name,Data_value,UNITS,MAGNITUDE\nSales,1.5,Dollars,6\n"),
              Contains("Sales, Data value, 1500000 USD"));
}

TEST(Spellings, TheLabelOfARowMayGiveItsUnit) {
  EXPECT_THAT(
      facts_from("Area,,Year,Series,Value\n4,Alden,2022,People (millions),1.5\n4,Alden,2022,Young (% of all),20\n"),
      IsSupersetOf({"t row 1, Value, 1500000", "t row 2, Value, 20%", "t row 2, Area, Alden"}));
  EXPECT_THAT(facts_from("Cód.,Town,2022,2023\n101,Erie (PA),5,6\n102,Growth (Per Cent),2,20\n103,Kent,7,9\n"),
              IsSupersetOf({"Erie (PA), 2023, 6", "Growth (Per Cent), 2023, 20%"}));
}

TEST(Layouts, AKeyMayComeSecondAndAHeaderInBrackets) {
  EXPECT_THAT(facts_from("Summary,Issue key,Issue id,Issue type,Custom field (Points)\nA,T-1,7,Bug,3\nA,T-2,8,Bug,5\n"),
              Contains("T-2, Points, 5"));
}

TEST(Layouts, TheLinesOfAnOrderAreItsItems) {
  const std::string table =
      "Order,Status,Currency,Total,Day,Item name,Item price\n#1001,paid,EUR,30,2024-06-01,Tent,20\n"
      "#1001,,,,2024-06-01,Lamp,10\n#1002,open,EUR,5,2024-06-02,Peg,5\n";
  const KnowledgePtr orders = known("orders.csv", table);
  EXPECT_THAT(outline_of(orders),
              ElementsAre(testing::StartsWith("orders (2):"), testing::StartsWith("line items (3):")));
  EXPECT_THAT(facts_of(orders),
              IsSupersetOf({"order #1001, Total, 30 EUR", "Lamp, Item price, 10 EUR", "Lamp, order, order #1001"}));
  EXPECT_EQ(known("orders.csv", replace_all(table, "Order,", "Customer,"))->tables().size(), 1U);

  Sources sources;
  ASSERT_TRUE(sources.add_from_memory("orders.csv", table));
  const LoadOptions options{.column_rules = {{.table = "orders", .header = "Item name", .is_private = true}}};
  const KnowledgePtr guarded = must(load_sources(sources, options));
  const Packed packed = must(pack(*guarded));
  EXPECT_THAT(packed.pieces, testing::Each(Not(HasSubstr("Lamp"))));
  EXPECT_EQ(facts_of(must(unpack(packed))), facts_of(guarded));
}

TEST(Spellings, APaddedWeekIsANumberAndACountTakesNoUnit) {
  EXPECT_THAT(facts_from("Name,Nth week,No. obs,Unit\nA,0024,300,Percent\n"),
              IsSupersetOf({"A, Nth week, 24", "A, No. obs, 300"}));
}

TEST(Wholes, OneMeasureAmongOthersMayBeCalledTotal) {
  std::string table = "Land,Topic,2023\n";
  for (const char* land : {"Alden", "Brill", "Corve"})
    table += fmt::format("{0},Total investment,21\n{0},Prices,130\n{0},Debt,64\n", land);
  EXPECT_THAT(known("t.csv", table)->warnings(), IsEmpty());
  EXPECT_EQ(known("t.csv", replace_all(table, "Total investment", "Total - all"))->tables()[0].rows.size(), 6U);
}

TEST(Wholes, ATitleThatBeginsWithAllIsNone) {
  std::string table = "Title,Copies\n";
  for (int i = 0; i < 60; ++i) table += fmt::format("Book {},{}\n", i, 1 + (i % 2));
  EXPECT_THAT(known("t.csv", table + "All Aboard,3\nZoo,1\n")->warnings(), IsEmpty());
}

TEST(Spellings, SignsMagnitudesAndGuards) {
  EXPECT_THAT(facts_from("Name,Sum\nA,$(12.50)\nB,$3.25-\nC,+ $5\nD,$ -6\n"),
              ElementsAre("A, Sum, -12.50 USD", "B, Sum, -3.25 USD", "C, Sum, 5 USD", "D, Sum, -6 USD"));
  EXPECT_THAT(facts_from("Name,Vol.,Seat,Zip\nA,1.2K,12B,\"=\"\"00123\"\"\"\nB,3M,4K,'00456\n"),
              IsSupersetOf({"A, Vol., 1200", "B, Vol., 3000000", "B, Seat, 4K", "A, Zip, 00123", "B, Zip, 00456"}));
}

TEST(Spellings, AFigureMayBeFlaggedOrWithheld) {
  EXPECT_THAT(facts_from("Name,Rain\nA,1.5\nB,2.5p\nC,x\nD,***\nE,-999\nF,suppressed\nG,7 r\n"),
              ElementsAre("A, Rain, 1.5", "B, Rain, 2.5", "G, Rain, 7"));
  EXPECT_THAT(facts_from("Name,Balance,Height\nA,-999,-999\nB,5,-700\n"),
              IsSupersetOf({"A, Balance, -999", "A, Height, -999"}));
}

TEST(Spellings, PeriodsAndMoments) {
  for (const char* month : {"2024M06", "2024MM06", "202406", "2024.06", "Jun-24"})
    EXPECT_THAT(facts_from(fmt::format("Name,Month\nA,{}\n", month)), ElementsAre("A, Month, 2024-06")) << month;
  EXPECT_THAT(facts_from("Name,2019 [YR2019],Y2020\nA,1,2\n"), ElementsAre("A, 2019, 1", "A, 2020, 2"));
  EXPECT_THAT(facts_from("Name,Sent\nA,\"Jun 3, 2024 4:05:06 PM PDT\"\nB,Mon Jun 03 16:05:06 +0000 2024\n"),
              ElementsAre("A, Sent, 2024-06-03T16:05:06-07:00", "B, Sent, 2024-06-03T16:05:06Z"));
  EXPECT_THAT(facts_from("Date,Sales\n9/1/2023,1\n10/1/2023,2\n11/1/2023,3\n12/1/2023,4\n1/1/2024,5\n2/1/2024,6\n"),
              Contains("t row 6, Date, 2024-02-01"));
}

TEST(Wholes, ATotalNeedsNoLabelOrNoSum) {
  for (const std::string& table :
       {kItems + ",97,\n", replace_all(kItems, "Tent", ",97,120\nTent"), kItems + "Total: all shops,500,EUR\n",
        kItems + "Insgesamt,97,\n", std::string("Area,Rate\nTotal,4.5\nAlden,4.1\nBrill,5.2\nCorve,3.9\n"),
        std::string("State,Rate\nOhio,4.1\nUnited States,4.5\nTexas,5.2\nUtah,3.9\n"),
        std::string("Period,Sales\n2023,9\n2023 Q1,2\n2023 Q2,3\n2023 Q3,4\n")}) {
    const KnowledgePtr knowledge = known("t.csv", table);
    EXPECT_EQ(knowledge->tables()[0].rows.size(), 3U) << table;
    EXPECT_EQ(knowledge->warnings().size(), 1U) << table;
  }
  EXPECT_THAT(outline_from("Name,Place,Age\nAnn,USA,30\nBo,Ohio,41\nCy,Texas,52\nDi,Utah,63\n"),
              ElementsAre("t (4): Name' Place Age"));
}

TEST(Wholes, ASmallSumIsATotalUnderACountrysNameAndElseInDoubt) {
  const std::string table = "Area,People\nSpain,47.3\nAlden,36.5\nBrill,5.5\nCorve,3.4\nDunn,1.9\n";
  EXPECT_THAT(outline_from(table), ElementsAre("t (4): Area' People", "t totals (1+): Area' People"));
  const KnowledgePtr doubtful = known("t.csv", replace_all(table, "Spain", "Norland"));
  EXPECT_THAT(outline_of(doubtful), ElementsAre("t (5+): Area' People"));
  EXPECT_THAT(doubtful->warnings(), ElementsAre(HasSubstr("line 2: \"Norland\" may be the total")));
}

TEST(Records, ATableMayComeByColumnsOrAfterItsEnvelope) {
  EXPECT_THAT(
      outline_from(R"({"site": "Alden", "daily": {"day": [1, 2, 3, 4, 5], "rain": [0, 2, 0, 1, 7]}})", "t.json"),
      Contains("daily (5): day* rain site^t"));
  EXPECT_THAT(facts_from(R"({"name": {"0": "Tent", "1": "Lamp"}, "price": {"0": 310, "1": 49}})", "t.json"),
              ElementsAre("Lamp, price, 49", "Tent, price, 310"));
  EXPECT_THAT(outline_from(R"([{"page": 1, "pages": 2, "total": 3}, [{"name": "A", "n": 1}, {"name": "B", "n": 2}]])",
                           "t.json"),
              ElementsAre("t (2+): name' n"));
}

TEST(Records, JsonStatGivesARowForEachFigure) {
  const std::string dataset = R"({"class": "dataset", "id": ["area", "time"], "value": [1, 2, 3, null], "dimension": {
      "area": {"label": "Area", "category": {"index": {"b": 1, "a": 0}, "label": {"a": "Alden", "b": "Brill"}}},
      "time": {"label": "Year", "category": {"index": ["2022", "2023"]}}}})";
  EXPECT_THAT(facts_from(dataset, "jobs.json"),
              IsSupersetOf({"jobs row 3, Area, Brill", "jobs row 3, Year, 2022", "jobs row 3, Value, 3"}));
  EXPECT_THAT(refusal("t.json", replace_all(dataset, "null", "4, 5")), HasSubstr("more values than its dimensions"));
}

}  // namespace
}  // namespace warrant::knowledge
