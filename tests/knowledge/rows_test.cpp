// What a row is, what names it, and what it refers to.
#include "knowledge/known.h"

namespace warrant::knowledge {
namespace {

std::string outline_of_file(const std::string& name, const std::string& text) {
  return outline_of(known(name, text)).at(0);
}

TEST(Rows, EqualRowsStayApartAndInOrder) {
  const KnowledgePtr sales = known("sales.csv", "Quarter,Region,Revenue\nQ1,North,5\nQ1,North,5\nQ2,South,7\n");
  const Table& table = sales->tables()[0];
  ASSERT_EQ(table.rows.size(), 3U);
  EXPECT_EQ(sales->display(table.rows[2]), "sales row 3");
  EXPECT_THAT(sales->named("sales row 3"), IsEmpty());
  EXPECT_THAT(things_named(sales, "North"), IsEmpty());
  EXPECT_EQ(sales->match({kAny, table.columns[1].relation, term(sales, "North")}).size(), 2U);
  EXPECT_EQ(table.columns[1].distinct, 2U);
}

TEST(Rows, OnlyARowsOwnNameOrIdNamesIt) {
  for (const auto& [name, text, outline] : std::vector<std::array<std::string, 3>>{
           {"orders.csv", "order_no,customer_name\n#501,Ada\n#502,Bo\n", "orders (2): order_no* customer_name"},
           {"orders.csv", "customer_name,total\nAda,1\nBo,2\n", "orders (2): customer_name total"},
           {"appointments.csv", "appt_id,patient_name\nA-1,Ada\nA-2,Bo\n", "appointments (2): appt_id* patient_name"},
           {"shipments.csv", "SHPMT_NO,CUST\nH-1,Ada\nH-2,Bo\n", "shipments (2): SHPMT_NO* CUST"},
           {"reservations.csv", "confNo,guest_id\nS-1,G-1\nS-2,G-2\n", "reservations (2): confNo* guest_id"},
           {"room_types.csv", "RM_CD,RM_DESC,BED\nSGL,Snug,Twin\nDBL,Wide,King\n",
            "room_types (2): RM_CD* RM_DESC' BED"},
           {"purchase_orders.csv", "po,supplier\nPO-1,Acme\nPO-2,Bolt\n", "purchase_orders (2): po* supplier"},
           {"staff.csv", "first_name,last_name,title\nAda,Byron,CEO\n", "staff (1): first_name' last_name' title"},
           {"flights.csv", "flight_number,date\nQX1,2026-01-01\nQX1,2026-01-02\n", "flights (2): flight_number* date"},
           {"league.csv", "position,team,points\n1,Owls,9\n2,Rams,6\n", "league (2): position team' points"},
           {"Jira.csv", "Issue Type,Issue key,Summary\nBug,S-1,Slow\nBug,S-2,Wrong\n",
            "Jira (2): Issue Type Issue key* Summary'"}}) {
    EXPECT_EQ(outline_of_file(name, text), outline);
  }
}

TEST(Rows, VariantsShareAName) {
  const KnowledgePtr shop = known("products.csv", "sku,product_name,colour\nK-1,Kettle,black\nK-2,Kettle,white\n");
  EXPECT_EQ(things_named(shop, "Kettle").size(), 2U);
  EXPECT_THAT(things_named(shop, "K-2"), ElementsAre(shop->tables()[0].rows[1]));
  EXPECT_EQ(shop->conflict_count(), 0U);
}

TEST(Rows, AListOfPairsIsOpen) {
  const KnowledgePtr staff = known("t.csv", "Person,Speaks\nAda,French\nAda,German\nBo,Thai\nBo,Lao\n");
  EXPECT_FALSE(staff->relation(term(staff, "Speaks"))->from_table);
}

TEST(Rows, TwoTablesShareARowOnlyByAKeyThatIsUniqueInBoth) {
  const MemoryFile products{"products.csv", "Product,Price\nTent,310\nLamp,49\n"};
  EXPECT_EQ(things_named(known({products, {"stock.csv", "Product,Left\nTent,3\n"}}), "Tent").size(), 1U);
  EXPECT_THAT(outline_of(known({products, {"sales.csv", "Product,Price\nTent,290\n"}})),
              Contains("sales (1): Product>products Price"));
  const KnowledgePtr years = known({{"revenue_2023.csv", "Region,Total\nNorth,1\nSouth,2\n"},
                                    {"revenue_2024.csv", "Region,Total\nNorth,3\nSouth,4\n"}});
  EXPECT_EQ(years->conflict_count(), 0U);
  const KnowledgePtr orders = known({{"orders.csv", "order_id,status\n1001,paid\n1002,paid\n"},
                                     {"shipments.csv", "order_id,status\n1001,lost\n1002,sent\n"}});
  EXPECT_THAT(outline_of(orders), Contains("shipments (2): order_id>orders status"));
  EXPECT_EQ(orders->conflict_count(), 0U);
}

TEST(References, AHeaderOrLongValuesAreEvidence) {
  EXPECT_THAT(
      outline_of(known(
          {{"products.csv", "sku,name\nK1,Kettle\nG2,Grinder\n"},
           {"health_plans.csv", "plan_name,cost\nGold,1\nTin,2\n"},
           {"room_types.csv", "RM_CD,BED\nSGL,Twin\nDBL,King\n"},
           {"orders.csv", "id,item_sku,health_plan,roomType,gift\n1,K1,Tin,DBL,Kettle\n2,X9,Tin,DBL,Grinder\n"}})),
      Contains("orders (2): id* item_sku>products health_plan>health_plans roomType>room_types gift>products"));
}

TEST(References, ShortCodesAndCountsThatCoincideAreNone) {
  EXPECT_THAT(outline_of(known({{"states.csv", "State,Code\nCalifornia,CA\nDelaware,DE\n"},
                                {"orders.csv", "id,total\n1,5\n2,6\n"},
                                {"customers.csv", "Name,Country,orders\nAda,CA,1\nBen,DE,2\n"}})),
              Contains("customers (2): Name' Country orders"));
  EXPECT_EQ(outline_of_file("countries.csv", "Country,Code,Continent\nNamibia,NA,AF\nCanada,CA,NA\n"),
            "countries (2): Country' Code* Continent");
}

TEST(References, ARuleFollowsThemAndStillSeesOtherCells) {
  const KnowledgePtr shop =
      known({{"products.csv", "Product,Maker\nTent,Northpeak\nLamp,Ferrum\n"},
             {"makers.csv", "Maker,Country\nNorthpeak,Norway\n"},
             {"shop.rules", "shipsFrom(P, C) :- maker(P, M), country(M, C).\ncountry(\"Ferrum\", \"Peru\").\n"}});
  EXPECT_THAT(facts_of(shop), IsSupersetOf({"Tent, ships From, Norway", "Lamp, ships From, Peru"}));
}

TEST(Cells, TerseHeadersGiveTheirUnit) {
  EXPECT_THAT(
      facts_of(
          known("t.csv",
                "Name,SqFt,WGT_KG,duration_min,price_min,uptime_pct,fee_cents,Currency\nA,900,4,30,7,99,5900,EUR\n")),
      IsSupersetOf({"A, Sq Ft, 900 ft²", "A, WGT, 4 kg", "A, duration, 30 min", "A, uptime, 99%", "A, fee, 59 EUR"}));
}

TEST(Cells, AZoneIsKeptAndATimeOfDayIsText) {
  EXPECT_THAT(
      facts_of(known(
          "t.csv",
          "Name,At,From,Month\nA,2026-03-01T09:00:00-05:00,01:00:00+1,2026-07\nB,2026-03-01 00:00Z,9:30,2026-08\n")),
      IsSupersetOf({"A, At, 2026-03-01T09:00:00-05:00", "B, At, 2026-03-01T00:00:00Z", "A, From, 01:00:00+1",
                    "A, Month, 2026-07"}));
  const auto date = [](const char* text) { return parse_date(text, DateOrder::kDayFirst).value(); };
  EXPECT_TRUE(date("2026-03-01T23:00-0500").contains(date("2026-03-02T04:00Z")));
  EXPECT_FALSE(date("2026-03-01T23:00-0500").contains(date("2026-03-01T23:00Z")));
}

}  // namespace
}  // namespace warrant::knowledge
