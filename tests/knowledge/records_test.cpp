// JSON as APIs return it, and YAML and XML of the same shapes.
#include "knowledge/known.h"

namespace warrant::knowledge {
namespace {

TEST(Records, AnObjectsOwnFieldsAreARowAndItsListsPointBack) {
  const KnowledgePtr order = known("order.json", R"({"ok": true, "order_id": "A-7", "total": 85, "currency": "EUR",
      "items": [{"name": "Lamp", "price": 40, "quantity": 2}]})");
  EXPECT_THAT(outline_of(order),
              ElementsAre("order (1): order_id* total currency", "items (1): name' price quantity order^order"));
  EXPECT_THAT(facts_of(order),
              IsSupersetOf({"A-7, total, 85 EUR", "Lamp, price, 40 EUR", "Lamp, quantity, 2", "Lamp, order, A-7"}));
}

TEST(Records, AnEnvelopeIsNoRowAndTellsWhetherMoreFollow) {
  for (const std::string more : {R"("has_more": true)", R"("next": "/p2")", R"("total": 9)", R"("page": 2)",
                                 R"("meta": {"page": 1, "total_pages": 3})", R"("done": false)"}) {
    EXPECT_THAT(outline_of(known("invoices.json", "{" + more + R"(, "data": [{"id": "I-1"}]})")),
                ElementsAre("invoices (1+): id*"))
        << more;
  }
  EXPECT_THAT(outline_of(known("invoices.json", R"({"count": 1, "next": null, "data": {"items": [{"id": "I-1"}]}})")),
              ElementsAre("invoices (1): id*"));
}

TEST(Records, AnEmptyResultIsACompleteTable) {
  for (const char* text : {"[]", R"({"results": []})", R"({"ok": true, "flights": []})"})
    EXPECT_THAT(outline_of(known("flights.json", text)), ElementsAre("flights (0):")) << text;
}

TEST(Records, TheLegsOfOneOptionStayTogether) {
  const KnowledgePtr trips = known("flights.json", R"([[{"flight_number": "Q1"}, {"flight_number": "Q2"}],
      [{"flight_number": "Q1"}, {"flight_number": "Q3"}]])");
  EXPECT_THAT(outline_of(trips), ElementsAre("options (2):", "flights (4): flight_number* option^options"));
  EXPECT_THAT(facts_of(trips), IsSupersetOf({"Q2, option, options row 1", "Q3, option, options row 2"}));
}

TEST(Records, MapsByIdAreTablesAndNamedValuesColumns) {
  const KnowledgePtr user = known("user.json", R"({"name": {"first": "Mia", "last": "Li"}, "home": {"city": "Oslo"},
      "cards": {"card_1": {"brand": "Visa"}, "card_2": {"brand": "Amex"}},
      "attributes": [{"name": "Tier", "value": "gold"}, {"name": "Height", "value": "170", "unit": "cm"}], "vip": "True"})");
  EXPECT_THAT(facts_of(user), IsSupersetOf({"Mia Li, home city, Oslo", "card_2, brand, Amex", "card_2, user, Mia Li",
                                            "Mia Li, Tier, gold", "Mia Li, Height, 170 cm", "Mia Li, vip, yes"}));
}

TEST(Records, FilesOfOneKindAreOneTableAndEachCellCitesItsFile) {
  const KnowledgePtr trips =
      known({{"reservation.1.json", R"({"id": "R1", "flights": [{"flight_number": "Q1", "price": 1}]})"},
             {"reservation.2.json", R"({"id": "R2", "flights": [{"flight_number": "Q2", "price": 2}]})"},
             {"flights.json", R"([{"flight_number": "Q1", "price": 9}])"}});
  EXPECT_THAT(outline_of(trips), ElementsAre("reservation (2): id*",
                                             "reservation flights (2): flight_number* price reservation^reservation",
                                             "flights (1): flight_number* price"));
  EXPECT_THAT(facts_of(trips), Contains("Q2, reservation, R2"));
  EXPECT_EQ(place_of(trips, "Q2", "price"), "reservation.2.json (flights), line 1");
  EXPECT_EQ(trips->conflict_count(), 0U);
}

TEST(Records, PagesThatAddUpToTheTotalAreComplete) {
  EXPECT_THAT(outline_of(known({{"users_1.json", R"({"total": 2, "has_more": true, "data": [{"id": 1}]})"},
                                {"users_2.json", R"({"total": 2, "has_more": false, "data": [{"id": 2}]})"}})),
              ElementsAre("users (2): id*"));
}

TEST(Records, YamlIsReadAsJsonIs) {
  const KnowledgePtr plans = known("plans.yaml",
                                   "plans:\n  - &base\n    name: Basic\n    price_eur: 1.250\n    country: NO\n"
                                   "  - <<: *base\n    name: Pro\n    country: SE\n    note: ~\n");
  EXPECT_THAT(facts_of(plans),
              ElementsAre("Basic, country, NO", "Basic, price, 1.25 EUR", "Pro, country, SE", "Pro, price, 1.25 EUR"));
  EXPECT_EQ(place_of(plans, "Pro", "country"), "plans.yaml (plans), line 8");
  EXPECT_THAT(refusal("t.yaml", "a: 1\nb: [2\n"), HasSubstr("t.yaml: line 3: this is not YAML"));
  EXPECT_THAT(refusal("t.yaml", "a: 1\na: 2\n"), HasSubstr("line 2: \"a\" is given twice"));
}

TEST(Records, YamlAliasesMeetALimit) {
  std::string text = "a0: &a0 " + std::string(10'000, 'x') + "\n";
  for (int i = 1; i < 30; ++i) text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(refusal("t.yaml", text), HasSubstr("over the inflation limit"));
}

TEST(Records, AnXmlFeedIsATable) {
  const KnowledgePtr feed = known("feed.xml", R"(<rss version="2.0" xmlns:g="urn:g"><channel><title>Shop</title>
      <item><g:id>L1</g:id><title>Lamp</title><g:price>80.00 USD</g:price><param name="Colour">red</param>
        <param name="Size">S</param></item>
      <item><g:id>T2</g:id><title>Tent &amp; pegs</title><weight unit="kg">2</weight></item></channel></rss>)");
  EXPECT_THAT(facts_of(feed), IsSupersetOf({"Lamp, price, 80 USD", "Lamp, Colour, red", "Tent & pegs, weight, 2 kg"}));
  EXPECT_EQ(place_of(feed, "T2", "weight"), "feed.xml (item), line 4");
  EXPECT_THAT(outline_of(known("books.xml", "<books><book id='b1'><title>Emma</title></book></books>")),
              ElementsAre("books (1): id* title'"));
  EXPECT_THAT(refusal("t.xml", "<a>\n<b></a>"), HasSubstr("t.xml: line 2: this is not XML"));
  EXPECT_THAT(refusal("t.xml", "<!DOCTYPE a [<!ENTITY e 'x'>]><a><b>&e;</b></a>"), HasSubstr("never expanded"));
}

}  // namespace
}  // namespace warrant::knowledge
