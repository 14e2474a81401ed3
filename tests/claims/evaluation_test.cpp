// What formulas come to. Each check() gives the endings that hold, that fail, that are unknown and that are ambiguous.
#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "claims/evaluation/rational.h"
#include "formula_fixture.h"

namespace warrant::claims {
namespace {

TEST(Evaluation, APriceIsExactAndAMeasureMayBeRounded) {
  const FormulaFixture& shop = shop_fixture();
  shop.check("The price of Cobalt Kettle is",
             {"$34.50", "34.5", "34.5 USD", "under $35", "about $35", "just under $35", "between $30 and $40"},
             {"$34", "$35", "over $34.50", "about $50", "between $35 and $40"},
             {"34.5 EUR", "34.5 kg", "up to $40", "just under $60", "about $40"});
  shop.check("The price of Nimbus Blender is", {"$1.2 thousand"}, {"$1.4 thousand", "$1,250"}, {"$1 thousand"});
  shop.check("The weight of Summit Tent is", {"2.34 kg", "2.3 kg", "2,340 g", "5.2 lb", "5 pounds"},
             {"2 kg", "2.4 kg", "6 lb"}, {"5.1 lb", "2.34 m", "not 2,340"});
  shop.check("The weight of Café Press is", {"not given"}, {"given"}, {"1 kg", "not 1 kg"});
}

TEST(Evaluation, AUnitThatNobodyStatedDecidesNothing) {
  shop_fixture().check("The depth of Summit Tent is", {"40", "over 39"}, {"41"}, {"40 cm", "41 cm", "$40", "40%"});
  const Part part = shop_fixture().part("The depth of Summit Tent is 40 cm.");
  EXPECT_EQ(part.teach, "column Depth: unit cm");
  EXPECT_THAT(part.detail, testing::HasSubstr("`Depth (cm)`"));
}

TEST(Evaluation, TextsMatchByNameOrItem) {
  const FormulaFixture& shop = shop_fixture();
  shop.check("The category of Summit Tent is", {"Outdoor", "\"outdoor\"", "not Kitchen"}, {"Kitchen", "\"Garden\""},
             {"\"Outdoors\""});
  shop.check("The languages of Summit Tent is", {"English", "French"}, {"German"});
  shop.check("The gate of Summit Tent is", {"B12"}, {"B14", "\"B13\""});
  shop.check("The grade of Summit Tent is", {"\"A-\""}, {"\"A\""});
  shop.check("The in stock of Summit Tent is", {"no", "not yes"}, {"yes"});
  shop.check("The status of \"order 1001\"", {"stands at cancelled"}, {"stands at shipped"});
  shop.check("The price of \"Alpine Stove\" is", {}, {}, {"$5", "not $5"});
}

TEST(Evaluation, APieceOfATextIsNeitherItNorAnother) {
  const FormulaFixture offices({{"offices.csv", "office,city\nWest,\"Portland, OR\"\nEast,Portland\nSouth,Austin\n"}});
  offices.check("The city of West is", {"\"Portland, OR\""}, {"Austin"}, {"Portland"});
}

TEST(Evaluation, TextsThatSpellValuesCompareAsThose) {
  const FormulaFixture spelled({{"lines.csv", R"(line,leaves,arrives,days,lead,stops,version
Red,06:00:00,01:00:00+1,Mon; Wed,10-20 days,"505, 575",1.10
Blue,21:30:00,23:15:00,Friday,soon,none,2.0.1
)"}});
  spelled.check("The leaves of Red is", {"6 am", "06:00", "before 7 am"}, {"6 pm", "06:30", "after 7 am"});
  spelled.check("The leaves of Blue is", {"9:30 pm"}, {"9:30 am"}, {"9:30"});
  spelled.check("The arrives of Red is", {"1 am", "01:00+1"}, {"2 am", "01:00+2"}, {"before 6 am"});
  spelled.check("The arrives of Red minus the leaves of Red is", {"19 h", "1,140 min"}, {"5 h"});
  spelled.check("The days of Red is", {"Monday", "Wednesday"}, {"Tuesday"});
  spelled.check("The lead of Red is", {"between 10 days and 20 days", "under 3 weeks"},
                {"between 10 days and 15 days", "30 days"}, {"15 days", "under 15 days"});
  spelled.check("The stops of Red is", {"575"}, {"576"});
  spelled.check("The version of Red is", {"1.10"}, {"1.11"}, {"1.1", "under 1.9"});
}

TEST(Evaluation, DatesCompareOnTheFieldsThatAreStated) {
  const FormulaFixture& shop = shop_fixture();
  shop.check("The released of Summit Tent is",
             {"2022-04-01", "2022", "April 2022", "April 1", "Friday", "before 2023", "earlier than today"},
             {"2022-04-02", "2021", "May", "Monday", "after 2022", "later than today"},
             {"before June", "2022-04-01T09:00"}, {"01/04/2022"});
  shop.check("For \"order 1002\", the delivered minus the placed is", {"14 days", "2 weeks"}, {"15 days", "3 weeks"});
  shop.check("For \"order 1003\", the delivered minus the placed is", {"2 years", "35 months", "over 2 years"},
             {"4 years", "1 year", "34 months"}, {"3 years"});
  shop.check("For \"order 1002\", the placed plus", {"1 month is 2026-02-28", "30 days is 2026-03-02"},
             {"1 month is 2026-03-03"}, {"3 business days is 2026-02-04"});
}

TEST(Evaluation, TimeZonesAreConverted) {
  const FormulaFixture calls(
      {{"calls.csv", "call,starts\nKickoff,2026-03-01T23:30:00+02:00\nReview,2026-03-02T08:00:00Z\n"}});
  calls.check("The starts of Kickoff is", {"21:30 UTC", "23:30", "2026-03-02T06:30 UTC+09:00"}, {"23:30 UTC"});
  calls.check("The starts of Review minus the starts of Kickoff is", {"10.5 h"}, {"8.5 h"});
}

TEST(Evaluation, ComputedValuesHoldToThePlacesWritten) {
  const FormulaFixture& shop = shop_fixture();
  const std::string first = "the sum of the revenue across sales where the quarter is Q1";
  const std::string last = "the sum of the revenue across sales where the quarter is Q4";
  shop.check(first + " is", {"$1,585,000", "$1.585 million", "$1.6 million"}, {"$1,585,100", "$1.7 million"},
             {"$1.5 million", "$1,600,000"});
  shop.check(fmt::format("the percentage change from {} to {} is", first, last), {"8.8%", "8.83%", "9%", "about 9%"},
             {"8.5%", "10%", "-8.8%"}, {"8.9%", "8%"});
  shop.check(fmt::format("({}) divided by {} is", last, first), {"1.09", "109%"}, {"1.2"}, {"1"});
  shop.check("The sum of the total across orders is", {"$120.29", "$120"}, {"$120.92", "$121"});
  shop.check("The average of the revenue across sales where the region is North is", {"$471,633.50", "$472,000"},
             {"$480,000"}, {"$470,000", "$471,000"});
  shop.check("The median of the price across products is", {"$172.25"}, {"$310"});
  shop.check("The sum of the total across orders divided by the number of orders is", {"$40.10"}, {"$42"},
             {"40.10 EUR"});
  shop.check("The maximum of the margin across sales minus the minimum of the margin across sales is", {"5%", "5"},
             {"6%"});
  shop.check("The price of Cobalt Kettle as a percentage of the price of Summit Tent is", {"11%"}, {"12%"}, {"0.11"});
  shop.check("The price of Summit Tent times", {"3 is $930", "10% is $31"}, {"3 is $950"});
  shop.check("The price of Summit Tent", {}, {}, {"divided by 0 is 1", "plus the weight of Summit Tent is 312.34"});
}

TEST(Evaluation, AnEmptyCellLeavesAggregatesOpen) {
  const FormulaFixture& shop = shop_fixture();
  shop.check("The number of products where the weight is over 1 kg is", {"at least 2", "under 4"}, {"1", "4"},
             {"2", "3"});
  shop.check("The sum of the weight across products is", {}, {}, {"10.04 kg", "1 kg"});
  shop.check("The maximum of the weight across products is", {"over 6 kg"}, {"2.34 kg"}, {"6.8 kg"});
  shop.check("For the highest by the weight among products, it is", {}, {"Summit Tent"},
             {"Nimbus Blender", "Café Press"});
  shop.check("For each of products, the weight is", {}, {"over 1 kg"}, {"under 10 kg"});
  shop.check("The sum of the price across products where the price is over $5,000 is", {}, {}, {"$0"});
  shop.check("For each of products where the price is over $5,000,", {}, {}, {"the in stock is yes"});
}

TEST(Evaluation, TopsAndRanksKnowTies) {
  const FormulaFixture& shop = shop_fixture();
  shop.check("For the highest by the price among products, it is", {"Nimbus Blender"}, {"Summit Tent"});
  shop.check("For the lowest by the price among products, it is", {}, {"Summit Tent"}, {}, {"Cobalt Kettle"});
  shop.check("The number of the top 2 by the price among products is", {"2"}, {"3"});
  shop.check("The rank from the highest by the price among products, of the one where it is",
             {"Summit Tent is 2", "Café Press is at least 3"}, {"Summit Tent is 1", "Café Press is 2"}, {},
             {"Café Press is 3"});
  shop.check("For the highest by the sum of the revenue across its rows among sales grouped by region, it is",
             {"South"}, {"North"});
}

TEST(Evaluation, ReferencesAreFollowedBothWays) {
  const FormulaFixture& shop = shop_fixture();
  shop.check("The number of orders whose customer id refers to", {"Maren Okafor is 2", "Ada Lind is 0"},
             {"Maren Okafor is 3"}, {"\"Nobody Else\" is 0"});
  shop.check("The city of what the customer id of \"order 1003\" refers to is", {"Madrid"}, {"Oslo"});
  shop.check("The customer id of \"order 1003\" is", {"Jon Berg", "C2"}, {"Maren Okafor"});
  shop.check("For the highest by the number of its rows among orders grouped by customer id,",
             {"it is Maren Okafor", "the city is Oslo"}, {"it is Jon Berg"});
  shop.check("For customers where the city is Oslo, the number of orders whose customer id refers to it is",
             {"under 3"}, {"5"}, {}, {"2"});
}

TEST(Evaluation, APageOfResultsCanOnlyRefute) {
  const FormulaFixture page(
      {{"items.json", R"({"has_more": true, "data": [{"name": "Lamp", "size": 3}, {"name": "Desk", "size": 9}]})"}});
  const std::string rows = page.verifier.catalog().tables().back().name;
  ASSERT_FALSE(page.verifier.catalog().tables().back().source->complete);
  page.check(fmt::format("The number of `{}` is", rows), {"at least 2"}, {"1"}, {"2", "3"});
  page.check(fmt::format("For each of `{}`, the size is", rows), {}, {"under 5"}, {"under 10"});
  page.check(fmt::format("For the highest by the size among `{}`, it is", rows), {}, {"Lamp"}, {"Desk", "\"Sofa\""});
  page.check(fmt::format("The sum of the size across `{}` is", rows), {}, {}, {"12", "13"});
  page.check("The size of Lamp is", {"3"}, {"4"});
}

TEST(Evaluation, AmountsForDifferentPeriodsConvertOrAreUnknown) {
  const FormulaFixture plans({{"plans.csv", "plan,price\nBasic,$10/month\nPro,$100/year\nTrial,$1/day\n"}});
  plans.check("The price of Basic is", {"$10", "more than the price of Pro"}, {"$11", "less than the price of Pro"},
              {"less than the price of Trial", "120 USD/year"});
  plans.check("For the highest by the price among plans where it is not Trial, it is", {"Basic"}, {"Pro"});
}

TEST(Evaluation, AGraphIsFalseOnlyByItsAxioms) {
  const FormulaFixture world({{"world.ttl", R"(@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
:capital a owl:FunctionalProperty . :City owl:disjointWith :Country .
:France a :Country ; :capital :Paris ; :borders :Spain, :Italy ; :population 68000000 .
:Spain a :Country ; :capital :Madrid . :Italy a :Country . :Peru a :Country . :Paris a :City . :Madrid a :City .
)"}});
  world.check("The capital of France is", {"Paris"}, {"Madrid", "\"Gotham\""});
  world.check("The borders of France is", {"Spain", "Italy"}, {}, {"Peru", "not Peru"});
  world.check("The population of France is", {"68 million"}, {}, {"5"});
  world.check("For Paris, it is an instance of", {"City"}, {"Country"}, {"\"Port\""});
  world.check("The number of instances of Country is", {"at least 4"}, {"3"}, {"4"});
  world.check("For each of instances of Country,", {}, {"the capital is Paris"}, {"it is an instance of Country"});
  EXPECT_FALSE(world.part("For Paris, it is an instance of Country.").evidence.at(0).rule.empty());
}

TEST(Evaluation, FractionsStayExactPastTwoWords) {
  using evaluation::Rational;
  const Rational huge(knowledge::Decimal{123, 40});
  const Rational tiny(knowledge::Decimal{1, -30});
  EXPECT_TRUE((huge + tiny) - huge == tiny);
  EXPECT_TRUE(huge + tiny > huge);
  EXPECT_EQ((Rational(-2) / Rational(3)).rounded(-2).to_string(), "-0.67");
  EXPECT_FALSE((Rational(1) / Rational(3)).as_decimal());
  EXPECT_TRUE(Rational::meant_by(0.55555555555555556) == Rational(5, 9));
}

TEST(Evaluation, UnitsConvertInALongTableToo) {
  std::string csv = "item,net (kg),packing (g),discount (%),price (USD)\n";
  for (int i = 0; i < 100; ++i) csv += fmt::format("part {},{},500,10,{}\n", i, i % 2 == 0 ? "1.5" : "2", i + 1);
  const FormulaFixture large({{"items.csv", csv}});
  large.check("The sum of the net plus the packing across items is", {"225 kg"}, {"50,175 kg"});
  large.check("The sum of the price times the discount across items is", {"$505"}, {"$50,500"});
  large.check("The sum of the price times 2 across items is", {"$10,100"}, {"$10,101"});
}

TEST(Evaluation, WorkIsLimitedAndNotRepeated) {
  std::string csv = "item,size\n";
  for (int i = 0; i < 3000; ++i) csv += fmt::format("part {},{}\n", i, i + 2);
  const FormulaFixture large({{"items.csv", csv}});
  const Formula claim = large.read("For each of items, the size is over 1.");
  Circumstances circumstances;
  EXPECT_EQ(test::must(large.verifier.evaluator().judge(claim, circumstances)).part.status, PartStatus::kGrounded);
  const std::uint64_t steps = circumstances.steps;
  EXPECT_EQ(test::must(large.verifier.evaluator().judge(claim, circumstances)).part.status, PartStatus::kGrounded);
  EXPECT_EQ(circumstances.steps, steps);

  Circumstances enough{.steps = kFormulaSteps.value - steps};
  EXPECT_TRUE(large.verifier.evaluator().judge(claim, enough));
  Circumstances short_of{.steps = kFormulaSteps.value - (steps / 2)};
  EXPECT_THAT(test::error_of(large.verifier.evaluator().judge(claim, short_of)), testing::HasSubstr("formula-steps"));
}

}  // namespace
}  // namespace warrant::claims
