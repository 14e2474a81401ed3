// The shapes and amounts of exports, as shops, trackers and statistical offices write them.
#include "base/text.h"
#include "knowledge/known.h"
#include "knowledge/stored/pack.h"

namespace warrant::knowledge {
namespace {

std::set<std::string> facts_in(const std::string& name, const std::string& text) { return facts_of(known(name, text)); }

TEST(Amounts, APaymentServiceCountsMinorUnits) {
  const std::string plans = R"([{"object": "plan", "name": "Studio", "currency": "usd", "amount": 1500},
                                {"object": "plan", "name": "Tokyo", "currency": "jpy", "amount": 1500}])";
  EXPECT_THAT(facts_in("plans.json", plans), IsSupersetOf({"Studio, amount, 15 USD", "Tokyo, amount, 1500 JPY"}));
  EXPECT_THAT(facts_in("plans.json", R"([{"name": "Free", "amount": "n.a."},)" + plans.substr(1)),
              Contains("Studio, amount, 15 USD"));
  EXPECT_THAT(facts_in("plans.json?amounts=major", plans), Contains("Studio, amount, 1500 USD"));
  const std::string unmarked = replace_all(plans, R"("object": "plan",)", "");
  EXPECT_THAT(known("plans.json", unmarked)->warnings(), ElementsAre(HasSubstr("?amounts=minor")));
  EXPECT_THAT(facts_in("plans.json?amounts=minor", unmarked), Contains("Studio, amount, 15 USD"));
  EXPECT_THAT(facts_in("t.json", R"([{"name": "Tea", "price_money": {"amount": 350, "currency": "GBP"}}])"),
              Contains("Tea, price money amount, 3.50 GBP"));
}

TEST(Amounts, ANestedAmountTakesItsNearestCurrencyOnce) {
  EXPECT_THAT(facts_in("invoice.json",
                       R"({"id": "in_1", "object": "invoice", "currency": "usd", "total": 1500, "created": 1648320110,
      "lines": {"data": [{"id": "il_1", "currency": "usd", "amount": 900, "plan": {"amount": 700, "currency": "eur"}}]}})"),
              IsSupersetOf({"in_1, total, 15 USD", "il_1, amount, 9 USD", "il_1, plan amount, 7 EUR",
                            "in_1, created, 2022-03-26T18:41:50Z"}));
}

TEST(Amounts, ABillingPeriodIsPartOfTheUnit) {
  EXPECT_THAT(facts_in("plans.csv",
                       "Plan,Price,Setup fee,Billing period,Interval count\nStudio,$96,$5,yearly,1\n"
                       "Agency,$40,$5,per month,\nHalf,$50,$5,month,6\nEver,$400,$5,one-time,\n"),
              IsSupersetOf({"Studio, Price, 96 USD/year", "Agency, Price, 40 USD/month", "Half, Price, 50 USD/6 months",
                            "Ever, Price, 400 USD", "Studio, Setup fee, 5 USD"}));
  EXPECT_THAT(facts_in("invoices.csv", "id,Amount,Billing period\nI-1,$96,yearly\n"), Contains("I-1, Amount, 96 USD"));
}

TEST(Amounts, AScaleInATitleAppliesToTheColumnsThatItIsAbout) {
  const std::string table = "\nFirm,Revenue,Staff,Year\nAcme,5,30,2020\nBolt,6,40,2021\n";
  EXPECT_THAT(facts_in("t.csv", "Revenue in millions" + table),
              IsSupersetOf({"Acme, Revenue, 5000000", "Acme, Staff, 30"}));
  EXPECT_THAT(facts_in("t.csv", "Results (£000)" + table),
              IsSupersetOf({"Acme, Revenue, 5000 GBP", "Acme, Year, 2020"}));
  EXPECT_THAT(known("t.csv", "In thousands of euros" + table)->warnings(),
              ElementsAre(HasSubstr("is not applied to Staff")));
  EXPECT_THAT(facts_in("t.csv", "Firms with over 1 million customers" + table), Contains("Acme, Revenue, 5"));
}

TEST(Amounts, ANumberThatReadsTwoWaysStopsTheLoad) {
  const std::string rows = "\nTent,1.250\nSofa,2.405\n";
  for (const char* header : {"Name,Price (EUR)", "Name,Population", "Name,Weight (kg)", "Name,Seats"})
    EXPECT_THAT(refusal("t.csv", header + rows), HasSubstr("line 2: \"1.250\"")) << header;
  EXPECT_THAT(facts_in("t.csv", "Name,Price (USD)" + rows), Contains("Tent, Price, 1.250 USD"));
  EXPECT_THAT(facts_in("t.csv", "Name,Latitude" + rows), Contains("Tent, Latitude, 1.250"));
  EXPECT_THAT(facts_in("t.tsv", "Name\tLitres\nFuel\t1,759\n"), Contains("Fuel, Litres, 1759 L"));
  EXPECT_THAT(refusal("t.tsv", "Name\tLitres\tDay\nFuel\t1,759\t30.06.2024\n"), HasSubstr("?decimal=comma"));
  EXPECT_THAT(facts_in("t.csv", "Name,Price (EUR)" + rows + "Peg,0.5\n"), Contains("Tent, Price, 1.250 EUR"));
}

TEST(Amounts, RecordedKnowledgeOpensAsItDid) {
  const auto recorded = [](const std::string& file) {
    const std::string packed = fmt::format(
        "warrant-knowledge-1\n"
        R"({{"files":[{{"source":"t","name":"t.csv","options":"","size":{}}}],"remotes":[]}})"
        "\n{}",
        file.size(), file);
    return facts_of(must(unpack(packed, {})));
  };
  EXPECT_THAT(recorded("Name,Price (EUR)\nTent,1.250\n"), ElementsAre("Tent, Price, 1.250 EUR"));
  EXPECT_THAT(recorded("Name,Sent\nTent,01/02/2024 10:00 PST\n"), ElementsAre("Tent, Sent, 01/02/2024 10:00 PST"));
  EXPECT_THAT(recorded("2024-06-01,Rent\n2024-06-02,Tea\n"), Contains(HasSubstr("Rent, Tea")));
}

TEST(Shapes, VariantRowsShareWhatOnlyTheFirstSays) {
  const KnowledgePtr shop =
      known("products.csv",
            "Handle,Title,Vendor,Option1 Name,Option1 Value,SKU,Price,Was,Image\n"
            "tray,Tray,Oak,Size,Small,T-S,12,15,a.png\ntray,,,,Large,T-L,18,,\ntray,,,,,,,,b.png\n"
            "hook,Hook,Elm,Title,Default Title,H-1,7,,\n");
  EXPECT_THAT(outline_of(shop), ElementsAre("products (3): Handle Title' Vendor SKU* Price Was Image Size"));
  EXPECT_EQ(shop->display(shop->find(triple(shop, "T-L", "Size", "?")).value().object), "Large");
  EXPECT_EQ(place_of(shop, "T-L", "Vendor"), "products.csv, line 2");
  EXPECT_FALSE(shop->find(triple(shop, "T-L", "Was", "?")));
}

TEST(Shapes, ALineForEachAttributeGivesARowForEachThing) {
  EXPECT_THAT(
      facts_in("t.csv", "Product,Attribute,Value,Unit\nTent,Colour,green,\nTent,Weight,2,kg\nLamp,Weight,300,g\n"),
      ElementsAre("Lamp, Weight, 300 g", "Tent, Colour, green", "Tent, Weight, 2 kg"));
}

TEST(Shapes, APathPutsARowInEachOfItsCategories) {
  EXPECT_THAT(facts_in("t.csv", "Name,Categories\nCap,\"Clothing > Hats, Sale\"\n"),
              ElementsAre("Cap, Categories, Clothing", "Cap, Categories, Hats", "Cap, Categories, Sale"));
}

TEST(Shapes, GroupLabelsAreCarriedDownAndSubtotalsLeftOut) {
  const KnowledgePtr sales =
      known("t.csv", "Region,City,Sales\nNorth,Oslo,1\n,Umea,2\nNorth total,,3\nSouth,Rome,4\n,Bari,5\nTotal,,12\n");
  EXPECT_EQ(sales->tables()[0].rows.size(), 4U);
  EXPECT_EQ(sales->match({kAny, term(sales, "Region"), term(sales, "South")}).size(), 2U);
  EXPECT_THAT(facts_in("t.csv", "Country,Area,People\nEurope,,\nItaly,3,5\nSpain,5,4\nAsia,,\nLaos,2,1\nIran,9,8\n"),
              IsSupersetOf({"Spain, Group, Europe", "Laos, Group, Asia"}));
  EXPECT_THAT(facts_in("t.csv", "Firm,Staff,Sites\nShell,4,1\nTotal,7,3\nEni,2,1\n"), Contains("Total, Staff, 7"));
  EXPECT_EQ(known("t.csv", "Name,City,Age\nAda,Oslo,1\n,Rome,2\nBo,Bari,3\n")->tables()[0].columns[0].filled, 2U);
}

TEST(Shapes, ALastRowThatSumsTheOthersIsLeftOut) {
  const KnowledgePtr poll =
      known("t.csv", "State,Yes,No\nNorth,100,50\nSouth(a),200,60\nWest,300,70\nNation,600,180\n");
  EXPECT_THAT(poll->warnings(), ElementsAre(HasSubstr("\"Nation\" is read as a total")));
  EXPECT_THAT(facts_of(poll), Contains("South, Yes, 200"));
}

TEST(Shapes, LinesAboveATimeSeriesDescribeItsColumns) {
  std::string series = ",Worked,Paid\nUnit,000 Hours,EUR\nCollection month,3,3\n";
  for (int month = 1; month < 7; ++month) series += fmt::format("2024-0{0},{0},9\n", month);
  EXPECT_THAT(facts_in("t.csv", series), IsSupersetOf({"t row 1, Worked, 1000 h", "t row 6, Paid, 9 EUR"}));
}

TEST(Shapes, AHeaderMayHaveSeveralLinesRepeatsAndFootnotes) {
  EXPECT_THAT(facts_in("t.csv", "Poll\n,Yes,,No,\nDistrict,no.,%,no.,%\nNorth,60,75,20,25\n"),
              ElementsAre("North, No, 20", "North, No, 25%", "North, Yes, 60", "North, Yes, 75%"));
  EXPECT_THAT(facts_in("t.csv", "Firm,Sales,Sales,Costs,Costs\n,2023,2024,2023,2024\nAcme,1,2,3,4\n"),
              Contains("Acme, Costs 2023, 3"));
  for (const char* top : {"Details,,Values\nName,Town,Staff\n", "Name,Town,Staff\n,,-\n"})
    EXPECT_THAT(facts_in("t.csv", top + std::string("Acme,Oslo,3\n")),
                ElementsAre("Acme, Staff, 3", "Acme, Town, Oslo"));
  EXPECT_THAT(facts_in("t.csv", "Area,Theft,,Arson,\n,,rate,,rate\nEast,1,2,3,4\n"), Contains("East, Arson rate, 4"));
  EXPECT_THAT(facts_in("t.csv", "Name,Price,price,Labels,Labels\nTent,3,4,dry,new\n"),
              ElementsAre("Tent, Labels, dry", "Tent, Labels, new", "Tent, Price (1), 3", "Tent, price (2), 4"));
  EXPECT_THAT(
      facts_in("t.csv", "Town,People¹,Area m²,Rate [note 3]\nOslo,70 [p],5,..\nRome,9*,6,2\n"),
      ElementsAre("Oslo, Area, 5 m²", "Oslo, People, 70", "Rome, Area, 6 m²", "Rome, People, 9", "Rome, Rate, 2"));
}

}  // namespace
}  // namespace warrant::knowledge
