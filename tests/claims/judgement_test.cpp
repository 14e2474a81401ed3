// What a part says beside its status, and the queries that are built on it.
#include <memory>
#include <string>
#include <string_view>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "claims/formula/operations.h"
#include "claims/queries.h"
#include "formula_fixture.h"

namespace warrant::claims {
namespace {

using test::error_of;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;

std::string detail_in_shop(std::string_view claim) { return shop_fixture().part(claim).detail; }

// The correction for a claim that ends in `said`.
std::string correction_in_shop(std::string_view opening, std::string_view said) {
  Formula claim = shop_fixture().read(std::string(opening) + " 0");
  Formula* last = &claim;
  while (last->op != Op::kLiteral) last = &last->args.back();
  last->literal = literal_from_text(shop_fixture().verifier.catalog(), said);
  last->literal.span = {7, 7 + said.size()};
  const std::optional<Excerpt> correction = shop_fixture().judge(claim).part.correction;
  EXPECT_TRUE(!correction || correction->span.begin == 7);
  return correction ? correction->text : "(none)";
}

TEST(Judgement, OneFactHasItsTripleAndItsCell) {
  const auto [wrong, about] = shop_fixture().judge(shop_fixture().read("For Summit Tent, the price is $130."));
  EXPECT_EQ(wrong.detail, "The price of Summit Tent is 310 USD, not 130 USD.");
  EXPECT_THAT(wrong.triple, ElementsAre("Summit Tent", "Price", "130 USD"));
  EXPECT_EQ(shop_fixture().verifier.knowledge()->display(about.subject), "Summit Tent");
  ASSERT_EQ(wrong.evidence.size(), 1);
  EXPECT_EQ(wrong.evidence[0].line, 2);

  const Part denied =
      shop_fixture().part("For Summit Tent, the released is earlier than today and the category is not Kitchen.");
  EXPECT_THAT(denied.triple, ElementsAre("Summit Tent", "Category", "Kitchen"));
  EXPECT_TRUE(denied.negated);
  const Part flag = shop_fixture().part("For Summit Tent, the in stock is not yes.");
  EXPECT_THAT(flag.triple, ElementsAre("Summit Tent", "In stock", "no"));
  EXPECT_FALSE(flag.negated);
  EXPECT_EQ(shop_fixture().part("The number of products is 4.").triple, TextTriple{});
}

TEST(Judgement, ConfidenceFollowsWhatWasAllowed) {
  for (const auto& [said, sureness] : {std::pair("2.34 kg", 0.99), {"2,340 g", 0.97}, {"2.3 kg", 0.92}, {"2.34", 0.90}})
    EXPECT_DOUBLE_EQ(shop_fixture().part(std::string("The weight of Summit Tent is ") + said).confidence, sureness);
}

TEST(Judgement, DetailsSayWhy) {
  EXPECT_EQ(detail_in_shop("The sum of the revenue across sales where the quarter is Q1 is $1,700,000."),
            "The sum of the revenue across sales where the quarter is Q1 is 1,585,000 USD, not 1,700,000 USD.");
  EXPECT_EQ(detail_in_shop("The sum of the weight across products is 5 kg."), "The weight of Café Press is not known.");
  EXPECT_EQ(detail_in_shop("For \"order 1001\", it is known that the status does not stand at cancelled."),
            "Order 1001 is cancelled.");
  EXPECT_EQ(detail_in_shop("For \"order 1001\", the delivered is given."), "For order 1001, \"delivered\" is empty.");
  EXPECT_EQ(detail_in_shop("For each of products, the price is under $1,000."),
            "The price of Nimbus Blender is 1249 USD, not under 1,000 USD.");
  EXPECT_EQ(detail_in_shop("For the highest by the price among products, it is Summit Tent."),
            "The highest by the price among products is Nimbus Blender, not Summit Tent.");
  EXPECT_EQ(detail_in_shop("For \"Alpine Stove\", the price is $5."),
            "The knowledge has nothing called \"Alpine Stove\".");
  EXPECT_THAT(shop_fixture().part("For the lowest by the price among products, it is Café Press.").candidates,
              ElementsAre("Cobalt Kettle", "Café Press"));
}

TEST(Judgement, ACorrectionKeepsTheClaimsStyle) {
  EXPECT_EQ(correction_in_shop("For Summit Tent, the price is", "$130.00"), "$310.00");
  EXPECT_EQ(correction_in_shop("For Cobalt Kettle, the price is", "$30"), "$34.50");
  EXPECT_EQ(correction_in_shop("For Nimbus Blender, the price is", "999 dollars"), "1,249 dollars");
  EXPECT_EQ(correction_in_shop("For Summit Tent, the weight is", "9.5 lb"), "5.2 lb");
  EXPECT_EQ(correction_in_shop("The sum of the revenue across sales is", "$2.15M"), "$3.31M");
  EXPECT_EQ(correction_in_shop("For Summit Tent, the released is", "January 18, 2027"), "April 1, 2022");
  EXPECT_EQ(correction_in_shop("For Summit Tent, the released is", "18 Jan"), "1 Apr");
  EXPECT_EQ(correction_in_shop("For Summit Tent, the category is", "Kitchen"), "Outdoor");
  EXPECT_EQ(correction_in_shop("For \"order 1003\", the customer id is", "Maren Okafor"), "Jon Berg");
  EXPECT_EQ(correction_in_shop("For Summit Tent, the price is", "under $5"), "(none)");
  EXPECT_EQ(correction_in_shop("For each of products, the price is", "$5"), "(none)");
}

TEST(Judgement, ADisputedCellContestsAnAggregateThatDoesNotCiteIt) {
  std::string csv = "item,size\n";
  for (int i = 1; i <= 20; ++i) csv += "part " + std::to_string(i) + ",1\n";
  const Part calm = FormulaFixture({{"items.csv", csv}}).part("The sum of the size across items is 20.");
  EXPECT_EQ(calm.evidence.size(), 8);
  EXPECT_THAT(calm.notes, ElementsAre(HasSubstr("20 rows")));
  EXPECT_FALSE(calm.contested);

  std::string graph =
      "@prefix : <http://example.org/> . :size a <http://www.w3.org/2002/07/owl#FunctionalProperty> .\n";
  for (int i = 1; i <= 20; ++i) graph += ":part" + std::to_string(i) + " a :Item ; :size 1 .\n";
  EXPECT_TRUE(FormulaFixture({{"items.ttl", graph + ":part20 :size 2 ."}})
                  .part("The number of instances of Item where the size is 1 is at least 20.")
                  .contested);
}

TEST(Judgement, ARowWithoutANameOfItsOwnGoesByItsPlace) {
  const FormulaFixture visits({{"visits.csv", "name,nights\nAda Lind,2\nAda Lind,2\nAda Lind,5\nJon Berg,1\n"}});
  Formula claim = visits.read("For Jon Berg, the nights is 5.");
  claim.args[0].literal.terms = {visits.verifier.catalog().tables().front().rows()[1]};
  visits.expect(PartStatus::kContradicted, visits.judge(claim).part.reading);
  visits.check("The nights of", {"visits row 3 is 5"}, {"visits row 2 is 5"}, {"\"visits row 5\" is 5"});
}

TEST(Judgement, APrivateColumnIsAsIfItWereNotThere) {
  auto catalog = std::make_shared<Catalog>(
      must(knowledge::load_from_memory(
          {{"staff.csv", "name,team,illness\nAda Lind,Sales,Asthma\nJon Berg,Legal,Asthma\n"}})),
      Phrasings());
  const Formula asked =
      must(formula_from_json(*catalog, formula_json_of("{'is':[{'cell':['illness','Ada Lind']},'Gout']}")));
  const_cast<Column*>(catalog->tables().front().column_named("illness"))->is_private = true;

  EXPECT_THAT(error_of(formula_from_json(*catalog, formula_json_of("{'cell':['illness','Ada Lind']}"))),
              testing::EndsWith("the columns are name and team"));
  EXPECT_TRUE(literal_from_text(*catalog, "Asthma").terms.empty());
  EXPECT_FALSE(literal_from_text(*catalog, "Sales").terms.empty());
  Circumstances circumstances;
  const Part part = must(Evaluator(catalog).judge(asked, circumstances)).part;
  EXPECT_EQ(part.status, PartStatus::kUnknown);
  EXPECT_FALSE(contains(warrant::to_json(to_json(part)), "illness") || contains(part.detail, "Asthma"));
}

TEST(Judgement, AFormulaThatLacksAPartIsNotUnderstood) {
  EXPECT_EQ(shop_fixture().judge(formula(Op::kAnd)).part.status, PartStatus::kNotUnderstood);
  EXPECT_EQ(shop_fixture().judge(formula(Op::kIs, formula(Op::kSelf), formula(Op::kNow))).part.status,
            PartStatus::kNotUnderstood);
}

TEST(FormulaJson, AMistakeNamesItsPlaceAndWhatExists) {
  const auto mistake = [](std::string_view text) {
    return error_of(verify_formula(shop_fixture().verifier, formula_json_of(text)));
  };
  EXPECT_EQ(mistake("{'is':[{'sum':['sales','profit']},5]}"),
            "at formula.is[0].sum[1]: there is no column \"profit\"; the columns are region, quarter, revenue (USD) "
            "and margin (%)");
  EXPECT_THAT(mistake("{'some':{'rows':'staff'}}"), HasSubstr("the tables are products, customers, orders and sales"));
  EXPECT_THAT(mistake("{'count':'sales'}"), HasSubstr("a claim is needed, and this is a value"));
  EXPECT_THAT(mistake("{'is':[1]}"), HasSubstr("\"is\" takes [value, value], and has 1"));
  EXPECT_THAT(mistake("{'equals':[1,1]}"), HasSubstr("there is no operation \"equals\""));
  EXPECT_THAT(mistake("{'is':[{'cell':'region'},1]}"), HasSubstr("there is none here"));
  EXPECT_THAT(mistake("{'is':[{'sum':['orders','placed']},1]}"), HasSubstr("needs numbers"));
  EXPECT_THAT(mistake("{'some':{'join':['status','orders']}}"), HasSubstr("refers to no table"));
  EXPECT_THAT(mistake("[]"), HasSubstr("an object with one key"));
  std::string deep = "{'some':'sales'}";
  for (std::size_t i = 1; i < kFormulaDepth.value; ++i) deep.insert(0, "{'not':").append("}");
  EXPECT_EQ(mistake(deep), "(it succeeded)");
  EXPECT_THAT(mistake("{'not':" + deep + "}"), HasSubstr("formula-depth"));
}

TEST(PlainWords, OtherSentencesAreNotRead) {
  for (const char* sentence : {"The Summit Tent costs $310.", "The category of Summit Tent is probably Outdoor.",
                               "5 is 5.", "It is Kitchen.", "The category of Summit Tent is Kitchen or Outdoor.",
                               "The category of Summit Tent is Outdoor?", "The price of Summit Tent is $310 a month.",
                               "The price of Summit Tent plus 1 times 2 is $622.", "", "\"", "((("}) {
    EXPECT_FALSE(read_plain_words(shop_fixture().verifier.catalog(), sentence)) << sentence;
  }
  EXPECT_FALSE(read_plain_words(shop_fixture().verifier.catalog(), std::string(1500, '(')));
}

TEST(Queries, ComputeGivesASentenceThatHolds) {
  const auto computed = [](std::string_view text) {
    const JsonObject result = must(compute(shop_fixture().verifier, formula_json_of(text)));
    if (const auto sentence = string_at(result, "sentence"))
      shop_fixture().expect(PartStatus::kGrounded, std::string(*sentence));
    EXPECT_TRUE(result.contains("sentence") || result.contains("detail")) << text;
    return result;
  };
  const JsonObject mean = computed("{'mean':['orders','total']}");
  EXPECT_EQ(mean.at("value"), 40.10);
  EXPECT_EQ(mean.at("unit"), "USD");
  EXPECT_EQ(mean.at("sentence"), "The average of the total across orders is 40.10 USD.");
  EXPECT_EQ(mean.at("evidence").as_array().size(), 3);
  EXPECT_EQ(computed("{'top':['products','price']}").at("value"), JsonArray{"Nimbus Blender"});
  EXPECT_EQ(computed("{'max':['products','released']}").at("value"), "2024-06-30");
  EXPECT_EQ(computed("{'cell':['city','Jon Berg']}").at("value"), "Madrid");
  EXPECT_EQ(computed("{'is':[{'count':'orders'},7]}").at("sentence"), "The number of orders is not 7.");
  const JsonObject open = computed("{'sum':['products','weight']}");
  EXPECT_TRUE(open.at("value").is_null());
  EXPECT_EQ(open.at("detail"), "The weight of Café Press is not known.");
}

TEST(Queries, AFormulaGoesThroughTheLayers) {
  const auto verdict = [](std::string_view text) {
    return must(verify_formula(shop_fixture().verifier, formula_json_of(text)));
  };
  EXPECT_TRUE(verdict("{'is':[{'count':'orders'},3]}").verified());
  EXPECT_EQ(verdict("{'is':[{'count':'orders'},4]}").reason, Reason::kContradiction);
  EXPECT_EQ(verdict("{'is':[3,3]}").reason, Reason::kNoEvidence);
  const Json part = to_json(verdict("{'is':[{'count':'orders'},3]}")).at("parts").at(0);
  EXPECT_EQ(part.at("formula"), formula_json_of("{'is':[{'count':{'rows':'orders'}},3]}"));
  EXPECT_EQ(part.at("reading"), "The number of orders is 3.");
}

TEST(Queries, TheDescriptionGivesWhatAFormulaNeeds) {
  const Json orders = must(describe_knowledge(shop_fixture().verifier, "orders")).at("tables").at(0);
  EXPECT_EQ(orders.at("rows"), 3);
  EXPECT_EQ(orders.at("columns").at(1).at("refers_to"), "customers");
  EXPECT_EQ(orders.at("columns").at(2).at("unit"), "USD");
  EXPECT_EQ(orders.at("columns").at(3).at("values"), (JsonArray{"cancelled", "shipped"}));
  EXPECT_EQ(orders.at("columns").at(5).at("empty"), 1);
  EXPECT_THAT(error_of(describe_knowledge(shop_fixture().verifier, "staff")), HasSubstr("the tables are products"));
}

}  // namespace
}  // namespace warrant::claims
