// Tables as people save them.
#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/known.h"

namespace warrant::knowledge {
namespace {

const std::string kClean =
    "Product,Manufacturer,Price (USD),Weight (kg),Release date,In stock\n"
    "Café Press,Møller & Søn,22.50,0.45,2019-05-20,yes\n"
    "Nimbus Blender,Ferrum Home,1249.00,6.8,2024-06-30,yes\n"
    "Summit Tent,Northpeak,310.00,2.3,2022-04-01,no\n";

std::set<std::string> folded_facts(const std::string& name, const std::string& bytes) {
  std::set<std::string> facts;
  for (const std::string& fact : facts_of(known(name, bytes))) facts.insert(fold_case(fact));
  return facts;
}

std::string edited(std::string text, std::initializer_list<std::pair<std::string_view, std::string_view>> edits) {
  for (const auto& [from, to] : edits) text = replace_all(text, from, to);
  return text;
}

// Each character as its code point, in `width` bytes with the low one first.
std::string in_code_units(std::string_view text, int width) {
  std::string bytes;
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t point = next_code_point(text, offset);
    for (int i = 0; i < width; ++i) bytes += static_cast<char>(point >> (8 * i));
  }
  return bytes;
}

TEST(Tables, ARowIsAThingAndEachFactKnowsItsLine) {
  const KnowledgePtr shop = known("products.csv", kClean);
  EXPECT_THAT(facts_of(shop), IsSupersetOf({"Summit Tent, Price, 310 USD", "Summit Tent, Manufacturer, Northpeak",
                                            "Summit Tent, Weight, 2.3 kg", "Summit Tent, Release date, 2022-04-01",
                                            "Summit Tent, In stock, no", "Café Press, Price, 22.50 USD"}));
  EXPECT_EQ(place_of(shop, "Summit Tent", "Price"), "products.csv, line 4");
  EXPECT_EQ(term(shop, "cafe press"), term(shop, "Café Press"));
  EXPECT_TRUE(shop->find(triple(shop, "Summit Tent", "a", "product")));
}

TEST(Tables, EveryWayOfSavingGivesTheSameFacts) {
  const std::string semicolons = edited(kClean, {{",", ";"}});
  const std::vector<std::pair<std::string, std::string>> saved = {
      {"byte-order mark", "\xEF\xBB\xBF" + kClean},
      {"CRLF", edited(kClean, {{"\n", "\r\n"}})},
      {"CR", edited(kClean, {{"\n", "\r"}})},
      {"no final line break", kClean.substr(0, kClean.size() - 1)},
      {"UTF-16", "\xFF\xFE" + in_code_units(kClean, 2)},
      {"UTF-16 without a mark", in_code_units(kClean, 2)},
      {"Windows-1252", in_code_units(kClean, 1)},
      {"tabs", edited(kClean, {{",", "\t"}})},
      {"semicolons", semicolons},
      {"Excel's hint", "sep=;\n" + semicolons},
      {"decimal commas", edited(semicolons, {{".", ","}})},
      {"decimal commas and thousands", edited(semicolons, {{".", ","}, {"1249", "1.249"}})},
      {"thousands", edited(kClean, {{"1249.00", "\"1,249.00\""}})},
      {"spaced thousands", edited(kClean, {{"1249.00", "1\u00A0249.00"}})},
      {"currency signs", edited(kClean, {{"22.50", "$22.50"}, {"310.00", "$310.00"}})},
      {"quotes", "\"" + edited(kClean.substr(0, kClean.size() - 1), {{",", "\",\""}, {"\n", "\"\n\""}}) + "\"\n"},
      {"stray spaces", edited(kClean, {{",", " ,  "}, {"\n", " \n"}, {"Summit Tent", "Summit  Tent"}})},
      {"titles", "Price list 2024\nExported by the shop,,,,,\n\n" + kClean},
      {"empty rows", edited(kClean, {{"yes\n", "yes\n\n,,,,,\n"}})},
      {"empty last column", edited(kClean, {{"\n", ",\n"}})},
      {"capitals", to_upper(kClean)},
      {"small letters", to_lower(kClean)},
      {"day first",
       edited(kClean, {{"2019-05-20", "20/05/2019"}, {"2024-06-30", "30/06/2024"}, {"2022-04-01", "01/04/2022"}})},
      {"month first",
       edited(kClean, {{"2019-05-20", "5/20/2019"}, {"2024-06-30", "6/30/2024"}, {"2022-04-01", "4/1/2022"}})},
      {"month names",
       edited(kClean,
              {{"2019-05-20", "20 May 2019"}, {"2024-06-30", "\"June 30th, 2024\""}, {"2022-04-01", "01-Apr-22"}})},
      {"midnight", edited(kClean, {{"2022-04-01", "2022-04-01 00:00:00"}})},
      {"day numbers", edited(kClean, {{"2019-05-20", "43605"}, {"2024-06-30", "45473"}, {"2022-04-01", "44652"}})},
      {"dates without marks", edited(kClean, {{"-", ""}})},
      {"full-width characters", edited(kClean, {{"(USD)", "（USD）"}, {"310", "３１０"}})},
      {"a line of units", edited(kClean, {{" (kg)", ""}, {"In stock\n", "In stock\n,-,$,[kg],,\n"}})},
      {"true and false", edited(kClean, {{",yes", ",TRUE"}, {",no", ",FALSE"}})},
      {"a total", kClean + "Total,,1581.50,9.55,,\n"},
  };
  const std::set<std::string> expected = folded_facts("products.csv", kClean);
  ASSERT_EQ(expected.size(), 15U);
  for (const auto& [how, bytes] : saved) EXPECT_EQ(folded_facts("products.csv", bytes), expected) << how;
  EXPECT_EQ(folded_facts("products.txt", edited(kClean, {{",", "\t"}})), expected);
}

TEST(Tables, LinesCountTitlesAndBreaksInsideFields) {
  const KnowledgePtr shop = known("t.csv", "Stock\n\nName,Note,Count\nTent,\"two\nlines\",3\nLamp,plain,4\n");
  EXPECT_EQ(place_of(shop, "Lamp", "Count"), "t.csv, line 6");
}

TEST(Tables, WhatIsAmbiguousNamesTheOptionThatSettlesIt) {
  const std::string dates = "Name,Due\nRent,01/02/2024\nTax,03/04/2024\n";
  EXPECT_THAT(refusal("bills.csv", dates), testing::AllOf(HasSubstr("bills.csv: line 2"), HasSubstr("?dates=dmy")));
  EXPECT_THAT(facts_of(known("bills.csv?dates=dmy", dates)), Contains("Rent, Due, 2024-02-01"));
  EXPECT_THAT(facts_of(known("bills.csv?dates=mdy", dates)), Contains("Rent, Due, 2024-01-02"));

  const std::string numbers = "Name;Amount\nRent;1.250\nTax;2.400\n";
  EXPECT_THAT(refusal("bills.csv", numbers), HasSubstr("?decimal=comma"));
  EXPECT_THAT(facts_of(known("bills.csv?decimal=comma", numbers)), Contains("Rent, Amount, 1250"));
  EXPECT_THAT(facts_of(known("bills.csv?decimal=point", numbers)), Contains("Rent, Amount, 1.250"));
}

TEST(Tables, AMalformedFileNamesItsLineAndCause) {
  EXPECT_THAT(refusal("t.csv", ""), HasSubstr("t.csv: line 1: the file is empty"));
  EXPECT_THAT(refusal("t.csv", "Name,Price\n"), HasSubstr("t.csv: line 1: the file is empty"));
  EXPECT_THAT(refusal("t.csv", "Name,Price\nTent,3\nLamp,4,5\n"), HasSubstr("t.csv: line 3: the row has 3 fields"));
  EXPECT_THAT(refusal("t.csv", "Name,Size,Price\nTent,L,3\nLamp,4\n"),
              HasSubstr("t.csv: line 3: the row has 2 fields"));
  EXPECT_THAT(refusal("t.csv", "Name,Price\nTent,3\n\"Lamp,4\n"),
              HasSubstr("t.csv: line 3: a quoted field is never closed"));
  EXPECT_THAT(refusal("t.csv", "Tent,310\nLamp,49\n"), HasSubstr("a table needs a header"));
  EXPECT_THAT(refusal("t.csv", std::string("Name,Price\nTe\0\0\1nt,3\n", 21)), HasSubstr("t.csv: line 2"));
  EXPECT_THAT(refusal("t.csv?colour=red", kClean), HasSubstr("unknown option"));
  EXPECT_THAT(refusal("t.png", kClean), HasSubstr("unknown format"));
}

TEST(Tables, AColumnOfUnitsGivesEachNumberItsOwn) {
  EXPECT_THAT(facts_of(known("t.csv",
                             "Product,Price,Currency,Stock,Weight,Unit\nTent,310,EUR,4,3,kg\n"
                             "Lamp,$5,CAD,9,500,g\nPeg,1,,7,12,pack\n")),
              IsSupersetOf({"Tent, Price, 310 EUR", "Lamp, Price, 5 CAD", "Peg, Price, 1", "Tent, Stock, 4",
                            "Tent, Weight, 3 kg", "Lamp, Weight, 500 g", "Peg, Weight, 12 pack"}));
  EXPECT_THAT(facts_of(known("t.json", R"([{"name": "Tent", "price": {"amount": 3.125, "currency": "EUR"}}])")),
              Contains("Tent, price amount, 3.125 EUR"));
  EXPECT_THAT(facts_of(known("t.csv", "Country,Population,Currency\nFrance,68,EUR\n")),
              Contains("France, Population, 68"));
  EXPECT_THAT(facts_of(known("t.csv", "Firm,Revenue (millions),Currency\nAcme,5,EUR\nBolt,6,GBP\n")),
              Contains("Bolt, Revenue, 6000000 GBP"));
  EXPECT_THAT(facts_of(known("t.csv", "Fruit,Price,Unit\nPlum,3,kg\n")), Contains("Plum, Price, 3"));
  EXPECT_THAT(facts_of(known("t.csv", "Tenant,Age,Unit\nAnn,30,A\nBob,40,B\n")), Contains("Ann, Age, 30"));
}

TEST(Tables, AHeaderOfTwoLinesNamesEachColumnByBoth) {
  EXPECT_THAT(
      facts_of(known("t.csv", "Region,Sales,,Costs,\n,2023,2024,2023,2024\nNorth,10,20,30,40\n")),
      ElementsAre("North, Costs 2023, 30", "North, Costs 2024, 40", "North, Sales 2023, 10", "North, Sales 2024, 20"));
}

TEST(Tables, ASecondTableIsNotReadUnderTheHeadersOfTheFirst) {
  EXPECT_THAT(refusal("t.csv", "Product,Price\nTent,1\n\nCity,Population\nOslo,7\n"),
              HasSubstr("line 4: \"City\" seems to head another table"));
  EXPECT_THAT(facts_of(known("t.csv", "Product,Price\nTent,1\n\nStove,TBD\nLamp,7\n")), Contains("Lamp, Price, 7"));
}

TEST(Tables, AYearOfBirthInTwoDigitsIsInThePast) {
  EXPECT_THAT(facts_of(known("t.csv", "Name,Born,Expires\nAnn,13/2/55,13/2/55\nBob,1/2/05,1/2/05\n")),
              IsSupersetOf({"Ann, Born, 1955-02-13", "Ann, Expires, 2055-02-13", "Bob, Born, 2005-02-01"}));
}

TEST(Tables, AYearOfTwoDigitsThatNoHeaderPlacesStopsTheLoad) {
  EXPECT_THAT(facts_of(known("t.csv", "Name,Hired,Date\nAnn,13/2/65,13/2/99\nBob,1/2/05,1/2/31\n")),
              IsSupersetOf({"Ann, Hired, 1965-02-13", "Ann, Date, 1999-02-13", "Bob, Date, 2031-02-01"}));
  for (const char* table : {"Name,Date\nAnn,13/2/55\n", "Name,Born\nAnn,13/2/28\n", "Name,Matures\nBond,13/2/70\n"})
    EXPECT_THAT(refusal("t.csv", table), testing::AllOf(HasSubstr("line 2: \"13/2/"), HasSubstr("?years="))) << table;
  EXPECT_THAT(facts_of(known("t.csv?years=1920", "Name,Born,Admitted\nAnn,13/2/28,13/2/24\n")),
              ElementsAre("Ann, Admitted, 2024-02-13", "Ann, Born, 1928-02-13"));
  EXPECT_THAT(facts_of(known("t.csv?years=1900", "Name,Date\nAnn,13/2/12\n")), ElementsAre("Ann, Date, 1912-02-13"));
  EXPECT_THAT(refusal("t.csv?years=30", "Name,Date\nAnn,13/2/12\n"), HasSubstr("such as 1930"));
}

TEST(Tables, ADateInTheTitleGivesTheOrderOfDayAndMonth) {
  EXPECT_THAT(facts_of(known("t.csv", "As of 12/21/2020\n\nName,Paid\nAnn,12/10/2020\nBob,1/2/2020\n")),
              Contains("Ann, Paid, 2020-12-10"));
}

TEST(Tables, ALineThatIsNoRowIsReported) {
  EXPECT_THAT(known("products.csv", kClean + "Total,,1581.50,9.55,,\n")->warnings(),
              ElementsAre(HasSubstr("products.csv: line 5: \"Total\" is read as a total")));
}

TEST(Tables, AFilledCellIsTheWholeTruthAndAnEmptyOneUnknown) {
  const KnowledgePtr shop = known("t.csv", "Product,Maker\nTent,Northpeak\nLamp,\nKettle,N/A\nStove,Ferrum\n");
  EXPECT_EQ(shop->refute(triple(shop, "Tent", "Maker", "Ferrum")).value().rule, "table-cell");
  EXPECT_FALSE(shop->refute(triple(shop, "Lamp", "Maker", "Ferrum")));
  EXPECT_FALSE(shop->refute(triple(shop, "Kettle", "Maker", "Ferrum")));
}

TEST(Tables, CodesKeepTheirZerosAndIdentifiersNameTheirRow) {
  const KnowledgePtr shop = known("stores.csv", "Store,SKU,Postcode\nHarbour,ST-2,02134\nHill,ST-3,10001\n");
  EXPECT_THAT(facts_of(shop), Contains("Harbour, Postcode, 02134"));
  EXPECT_THAT(shop->named("st 2"), Contains(term(shop, "Harbour")));
}

TEST(Tables, APartNumberNamesAnItemButNotARepair) {
  const KnowledgePtr stock = known("stock.csv", "Item,Part number,Cost\nO-ring,OR-7,2\nBolt,HB-8,1\n");
  EXPECT_THAT(stock->named("or 7"), Contains(term(stock, "O-ring")));
  const KnowledgePtr repairs = known("repairs.csv", "Repair,Part number,Cost\nLeak,OR-7,90\nRattle,HB-8,40\n");
  EXPECT_THAT(repairs->named("or 7"), Not(Contains(term(repairs, "Leak"))));
}

TEST(Tables, AListUnderAPluralHeaderIsSplitAndProseIsNot) {
  EXPECT_THAT(
      facts_of(
          known("staff.csv",
                "Name,Languages,Offices,Notes\nAda,\"English, German\",\"Austin, Texas; Oslo\",Free; unless abroad\n")),
      ElementsAre("Ada, Languages, English", "Ada, Languages, German", "Ada, Notes, Free; unless abroad",
                  "Ada, Offices, Austin, Texas", "Ada, Offices, Oslo"));
}

TEST(Tables, RowsReferToRowsOfAnotherTable) {
  const KnowledgePtr shop =
      known({{"orders.csv", "Order ID,Customer ID,Product\n1001,7,Summit Tent\n1002,8,Café Press\n"},
             {"customers.csv", "ID,Name,City\n7,Ada Byron,London\n8,Bo Chen,Oslo\n"},
             {"products.csv", kClean}});
  EXPECT_TRUE(shop->find(triple(shop, "order 1001", "customer", "Ada Byron")));
  const Fact ordered = shop->find({term(shop, "order 1001"), shop->tables()[0].columns[2].link, kAny}).value();
  EXPECT_TRUE(shop->find({ordered.object, term(shop, "Price"), kAny}));
}

TEST(Tables, AManagersIdRefersToItsOwnTableUnlessItMayComeFromAnother) {
  const std::string staff = "Employee ID,Name,Manager ID,Department ID\n1,Ann Lee,,2\n2,Bob Ray,1,\n3,Cy Young,1,1\n";
  const std::set<std::string> facts = facts_of(known("staff.csv", staff));
  EXPECT_THAT(facts, Contains("Bob Ray, manager, Ann Lee"));
  EXPECT_THAT(facts, Not(Contains(HasSubstr("department, "))));
  EXPECT_THAT(facts_of(known({{"staff.csv", staff}, {"managers.csv", "ID,Name\n1,Di Fox\n2,Ed Hay\n"}})),
              Contains("Bob Ray, manager, Di Fox"));
  for (const char* rows : {"1,Harbour,2\n2,Hill,1\n", "1,Harbour,\n2,Hill,1\n3,Mall,9\n"}) {
    EXPECT_THAT(facts_of(known("stores.csv", std::string("Store ID,Name,Manager ID\n") + rows)),
                Not(Contains(HasSubstr("manager, "))));
  }
}

TEST(Tables, NamesakesInUnrelatedTablesStayApart) {
  const KnowledgePtr both = known({{"staff.csv", "Employee,Age\nJordan,31\nAda,40\nBo,22\n"},
                                   {"countries.csv", "Country,Capital\nJordan,Amman\nPeru,Lima\nChad,N'Djamena\n"}});
  EXPECT_EQ(things_named(both, "Jordan").size(), 2U);
}

TEST(Tables, TwoFilesThatDisagreeAreReportedWithBothLines) {
  const KnowledgePtr both =
      known({{"old.csv", "Product,Price,Colour\nTent,310,green\n"}, {"new.csv", "Product,Price\nLamp,49\nTent,290\n"}});
  EXPECT_THAT(both->warnings(),
              ElementsAre(testing::AllOf(HasSubstr("old.csv, line 2"), HasSubstr("new.csv, line 3"))));
  EXPECT_TRUE(both->contested(both->find(triple(both, "Tent", "Price", "?")).value()));
  EXPECT_FALSE(both->contested(both->find(triple(both, "Tent", "Colour", "?")).value()));
}

TEST(Tables, JsonInItsUsualShapes) {
  const std::set<std::string> expected = {"Lamp, price, 49.99 USD", "Tent, price, 310 USD"};
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"t.json", R"([{"name": "Tent", "price_usd": 310}, {"name": "Lamp", "price_usd": 49.99, "colour": null}])"},
           {"t.json", R"({"products": [{"name": "Tent", "priceUsd": 310}, {"name": "Lamp", "priceUsd": "49.99"}]})"},
           {"t.json", R"([["name", "price [USD]"], ["Tent", 310], ["Lamp", 49.99]])"},
           {"t.json", R"({"Tent": {"price_usd": 310}, "Lamp": {"price_usd": 49.99}})"},
           {"t.jsonl", "{\"name\": \"Tent\", \"price_usd\": 310}\r\n\n{\"name\": \"Lamp\", \"price_usd\": 49.99}"}}) {
    EXPECT_THAT(facts_of(known(name, text)), IsSupersetOf(expected)) << text;
  }
  const KnowledgePtr nested =
      known("t.json", "[{\"name\": \"Tent\",\n\"tags\": [\"dry\", \"light\"],\n\"size\": {\"width\": 2}}]");
  EXPECT_THAT(facts_of(nested), ElementsAre("Tent, size width, 2", "Tent, tags, dry", "Tent, tags, light"));
  EXPECT_EQ(place_of(nested, "Tent", "size width"), "t.json, line 3");
  EXPECT_EQ(nested->conflict_count(), 0U);
  EXPECT_THAT(refusal("t.jsonl", "{\"name\": \"Tent\"}\n{\"name\": \n"), HasSubstr("t.jsonl: line 2"));
  EXPECT_THAT(refusal("t.json", R"([{"name": "Tent", "price": 1, "price": 2}])"), HasSubstr("the same key twice"));
}

const std::string kPolicy =
    "# Returns\n\nYou can return an item within **30 days**,\nif it is unused. Refunds take five days.\n\n"
    "## Members\n\nFor members:\n\n- Shipping is free.\n\n~~Gift cards can be returned.~~\n\n"
    "```\nCode is never a promise.\n```\n\n| Plan | Price (USD) |\n|---|--:|\n| Basic | 5 |\n| Pro | 12 |\n";

TEST(Documents, ASentenceIsFoundWholeWithItsLineAndHeading) {
  const KnowledgePtr policy = known("policy.md", kPolicy);
  EXPECT_EQ(describe(policy->find_quote("You can return an item within 30 days, if it is unused").value().origin),
            "policy.md (Returns), line 3");
  EXPECT_EQ(describe(policy->find_quote("“Refunds take five days.”").value().origin), "policy.md (Returns), line 4");
  EXPECT_TRUE(policy->find_quote("For members: Shipping is free."));
  EXPECT_EQ(place_of(policy, "Pro", "Price"), "policy.md (Members), line 21");
}

TEST(Documents, AHardSpaceIsASpace) {
  const KnowledgePtr policy = known("policy.md", "Refunds\u00A0take\u00A05\u202Fdays.\u00A0Shipping is free.\n");
  EXPECT_TRUE(policy->find_quote("Refunds take 5 days."));
  EXPECT_TRUE(policy->find_quote("Shipping\u00A0is free."));
}

TEST(Documents, NothingLessThanTheSentenceIsFound) {
  const KnowledgePtr policy = known("policy.md", kPolicy);
  for (const char* text : {"You can return an item within 30 days.", "Refunds take 5 days.", "Shipping is free.",
                           "Gift cards can be returned.", "Code is never a promise.", "Refunds take five days?"}) {
    EXPECT_FALSE(policy->find_quote(text)) << text;
  }
}

}  // namespace
}  // namespace warrant::knowledge
