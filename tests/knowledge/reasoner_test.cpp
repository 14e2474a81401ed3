// Derivations, contradictions and rules, and the checker that audits them.
#include "base/text.h"
#include "knowledge/checker/check_derivation.h"
#include "knowledge/known.h"
#include "support/scratch.h"

namespace warrant::knowledge {
namespace {

const std::string kWorld = R"(
:locatedIn a owl:TransitiveProperty, owl:AsymmetricProperty .
:capital a owl:FunctionalProperty ; owl:inverseOf :capitalOf .
:capitalOf rdfs:subPropertyOf :locatedIn .
:City rdfs:subClassOf :Place ; owl:disjointWith :Country .
:Paris a :City . :Lyon a :City .
:France a :Country ; :capital :Paris .
:France :locatedIn :Europe .
)";

std::vector<std::string> rules_in(const Derivation& derivation) {
  std::vector<std::string> rules;
  for (const Derivation::Step& step : derivation.steps) {
    if (!step.rule.empty()) rules.push_back(step.rule);
  }
  return rules;
}

TEST(Reasoner, ADerivationGoesDownToStatedLines) {
  const KnowledgePtr world = turtle(kWorld);
  const Fact fact = world->find(triple(world, "Paris", "locatedIn", "Europe")).value();
  EXPECT_THAT(rules_in(world->explain(fact)), ElementsAre("prp-inv1", "prp-spo1", "prp-trp"));
  EXPECT_THAT(source_of(*world, fact), testing::EndsWith("graph.ttl, line 7; graph.ttl, line 8"));
}

TEST(Reasoner, OnlyAnAxiomMakesAContradiction) {
  const KnowledgePtr world = turtle(kWorld);
  EXPECT_EQ(world->refute(triple(world, "France", "capital", "Lyon")).value().rule, "prp-fp");
  EXPECT_EQ(world->refute(triple(world, "Lyon", "capitalOf", "France")).value().rule, "prp-fp");
  EXPECT_EQ(world->refute(triple(world, "Europe", "locatedIn", "Paris")).value().rule, "prp-asyp");
  EXPECT_EQ(world->refute(triple(world, "Paris", "a", "Country")).value().rule, "cax-dw");
  EXPECT_FALSE(world->refute(triple(world, "Lyon", "locatedIn", "Europe")));
  EXPECT_FALSE(world->refute(triple(world, "France", "locatedIn", "Lyon")));
}

TEST(Reasoner, FindsEveryKindOfInconsistency) {
  const std::string limited = ":x a [ owl:onProperty :p ; ";
  for (const auto& [rule, text] : std::vector<std::pair<std::string, std::string>>{
           {"eq-diff1", ":x owl:sameAs :y ; owl:differentFrom :y ."},
           {"eq-diff2", "[] a owl:AllDifferent ; owl:members (:x :y :z) . :x owl:sameAs :z ."},
           {"eq-diff3", "[] a owl:AllDifferent ; owl:distinctMembers (:x :y) . :x owl:sameAs :y ."},
           {"prp-fp", ":p a owl:FunctionalProperty . :x :p 1, 2 ."},
           {"prp-irp", ":p a owl:IrreflexiveProperty, owl:TransitiveProperty . :x :p :y . :y :p :x ."},
           {"prp-asyp", ":p a owl:AsymmetricProperty . :x :p :y . :y :p :x ."},
           {"prp-pdw", ":p owl:propertyDisjointWith :q . :x :p :y ; :q :y ."},
           {"prp-adp", "[] a owl:AllDisjointProperties ; owl:members (:p :q :r) . :x :p :y ; :r :y ."},
           {"prp-npa1", "[] owl:sourceIndividual :x ; owl:assertionProperty :p ; owl:targetIndividual :y . :x :p :y ."},
           {"prp-npa2", "[] owl:sourceIndividual :x ; owl:assertionProperty :p ; owl:targetValue 1.0 . :x :p 1 ."},
           {"cls-nothing2", ":C rdfs:subClassOf owl:Nothing . :x a :C ."},
           {"cls-com", ":C owl:complementOf :D . :x a :C, :D ."},
           {"cls-maxc1", limited + "owl:maxCardinality 0 ] ; :p :y ."},
           {"cls-maxc2", limited + "owl:maxCardinality 1 ] ; :p :y, :z ."},
           {"cls-maxqc1", limited + "owl:maxQualifiedCardinality 0 ; owl:onClass :C ] ; :p :y . :y a :C ."},
           {"cls-maxqc2", limited + "owl:maxQualifiedCardinality 0 ; owl:onClass owl:Thing ] ; :p :y ."},
           {"cls-maxqc3",
            limited + "owl:maxQualifiedCardinality 1 ; owl:onClass :C ] ; :p :y, :z . :y a :C . :z a :C ."},
           {"cls-maxqc4", limited + "owl:maxQualifiedCardinality 1 ; owl:onClass owl:Thing ] ; :p :y, :z ."},
           {"cax-dw", ":C owl:disjointWith :D . :p rdfs:domain :D . :x a :C ; :p :y ."},
           {"cax-adc", "[] a owl:AllDisjointClasses ; owl:members (:C :D :E) . :x a :C, :E ."},
           {"dt-not-type", ":x :p \"ten\"^^xsd:integer ."},
           {"dt-range", ":p rdfs:range xsd:integer . :x :p \"ten\" ."}}) {
    const KnowledgePtr graph = turtle(text);
    ASSERT_GE(graph->conflict_count(), 1U) << rule;
    EXPECT_EQ(graph->conflict(0).rule, rule);
    EXPECT_EQ(error_of(check_contradiction(*graph, graph->conflict(0).derivation)), "(it succeeded)") << rule;
  }
}

TEST(Reasoner, OneValueSpelledTwiceIsNoConflict) {
  for (const char* values : {"1, 1.0", ":y, :z . :y owl:sameAs :z", "\"Rome\"@en, \"Roma\"@it", ":y, []",
                             "\"1963\"^^xsd:gYear, \"1963-11-23\"^^xsd:date"}) {
    EXPECT_EQ(turtle(fmt::format(":p a owl:FunctionalProperty . :x :p {} .", values))->conflict_count(), 0U) << values;
  }
}

TEST(Reasoner, OnlyWhatRestsOnAConflictIsContested) {
  const KnowledgePtr world = known({{"a.ttl", kPrefixLine + kWorld},
                                    {"b.ttl", kPrefixLine + "\n:France :capital :Lyon .\n:Lyon :locatedIn :France ."}});
  EXPECT_THAT(world->warnings(), ElementsAre(testing::AllOf(HasSubstr("a.ttl, line 7"), HasSubstr("b.ttl, line 2"))));
  const auto is_contested = [&](const char* s, const char* p, const char* o) {
    return world->contested(world->find(triple(world, s, p, o)).value()).has_value();
  };
  EXPECT_TRUE(is_contested("France", "capital", "Paris"));
  EXPECT_TRUE(is_contested("Paris", "locatedIn", "Europe"));
  EXPECT_FALSE(is_contested("Lyon", "locatedIn", "Europe"));
  EXPECT_FALSE(is_contested("Paris", "a", "Place"));
}

TEST(Reasoner, ANumberedItemIsAMember) {
  const KnowledgePtr graph = turtle(":shelf rdf:_2 :book .");
  const Fact member = graph->find(triple(graph, "shelf", "member", "book")).value();
  must(check_derivation(*graph, graph->explain(member), member));
}

TEST(Reasoner, AVerdictOnAConflictIsContestedAndCitesBothSources) {
  const test::Scratch scratch;
  scratch.write("a.ttl", kPrefixLine + kWorld);
  scratch.write("b.ttl", kPrefixLine + ":France :capital :Lyon .");
  const JsonObject verdict =
      scratch.warrant_json({"verify", "--json", "-k", "a.ttl", "-k", "b.ttl", "Paris is located in Europe."});
  EXPECT_EQ(verdict.at("status"), "rejected");
  EXPECT_EQ(verdict.at("strength"), 1);
  EXPECT_EQ(verdict.at("parts").at(0).at("status"), "contested");
  EXPECT_THAT(to_json(verdict.at("detail")), testing::AllOf(HasSubstr("a.ttl, line 7"), HasSubstr("b.ttl, line 1")));
}

TEST(Reasoner, ALongChainIsWalkedAndNotStored) {
  std::string chain = ":in a owl:TransitiveProperty .";
  for (int i = 0; i < 5000; ++i) chain += fmt::format(":n{} :in :n{} .\n", i, i + 1);
  const KnowledgePtr graph = turtle(chain);
  EXPECT_EQ(graph->derived_count(), 0U);
  const Fact far = graph->find(triple(graph, "n0", "in", "n5000")).value();
  must(check_derivation(*graph, graph->explain(far), far));
  EXPECT_FALSE(graph->find(triple(graph, "n5000", "in", "n0")));
}

KnowledgePtr shop_with(const std::string& rules) {
  return known({{"products.csv", "Product,Maker,Price (USD)\nTent,Northpeak,310\nLamp,Brightwell,49.99\n"},
                {"shop.rules", rules}});
}

TEST(Datalog, RulesReachColumnsAndCompareValues) {
  const KnowledgePtr shop =
      shop_with("% Free shipping\npremium(P) :- price(P, X), X >= 100.\nsupplies(M, P) :- maker(P, M), premium(P).\n");
  const Fact fact = shop->find(triple(shop, "Northpeak", "supplies", "Tent")).value();
  EXPECT_THAT(rules_in(shop->explain(fact)), ElementsAre("shop.rules:2", "shop.rules:3"));
  must(check_derivation(*shop, shop->explain(fact), fact));
  EXPECT_FALSE(shop->find(triple(shop, "Lamp", "a", "premium")));
}

TEST(Datalog, AConstraintIsAConflict) {
  EXPECT_THAT(shop_with(":- price(P, X), X > 300.")->warnings(),
              ElementsAre(HasSubstr("the rule at shop.rules:1 forbids it")));
}

TEST(Datalog, ACommentEndsAtACarriageReturn) {
  EXPECT_THAT(shop_with("cheap(P) :- price(P, X), X < 1. % Dear:\r:- price(P, X), X > 300.\r")->warnings(),
              ElementsAre(HasSubstr("the rule at shop.rules:2 forbids it")));
}

TEST(Datalog, MistakesNameTheirLine) {
  EXPECT_THAT(refusal("r.rules", "a(X) :- b(X).\nc(X) :- d(Y)."),
              HasSubstr("r.rules: line 2: the variable X occurs in no premise"));
  EXPECT_THAT(refusal("r.rules", "a(X) :- b(X), not c(X)."), HasSubstr("what is unknown is not false"));
  EXPECT_THAT(refusal("r.rules", "a(X) :- b(X)"), HasSubstr("r.rules: line 1: expected"));
  EXPECT_THAT(shop_with("dear(P) :- prise(P, X).")->warnings(), ElementsAre(HasSubstr("did you mean price?")));
}

TEST(Datalog, ARuleThatExplodesMeetsANamedLimit) {
  std::string rules = "link(X, Y) :- thing(X), thing(Y).\n";
  for (int i = 0; i < 2400; ++i) rules += fmt::format("thing(t{}).\n", i);
  EXPECT_THAT(refusal("r.rules", rules), HasSubstr("the rule r.rules:1 goes over the derived-facts limit"));
}

TEST(Checker, RejectsEveryTamperedDerivation) {
  const KnowledgePtr world = turtle(kWorld);
  const Fact fact = world->find(triple(world, "Paris", "locatedIn", "Europe")).value();
  const Derivation honest = world->explain(fact);
  must(check_derivation(*world, honest, fact));
  EXPECT_FALSE(check_derivation(*world, honest, triple(world, "Lyon", "locatedIn", "Europe")));
  EXPECT_FALSE(check_derivation(*world, {}, fact));
  EXPECT_FALSE(check_contradiction(*world, honest));
  using Step = Derivation::Step;
  const std::vector<std::function<void(Step&)>> tamperings = {
      [&](Step& step) { step.triple.subject = term(world, "Lyon"); },
      [&](Step& step) { step.triple.predicate = term(world, "Lyon"); },
      [&](Step& step) { std::swap(step.triple.subject, step.triple.object); },
      [](Step& step) { step.rule = step.rule.empty() ? "prp-symp" : ""; },
      [](Step& step) { step.rule = "because"; },
      [](Step& step) { step.assumed = true; },
      [](Step& step) { step.rule.empty() ? void(++step.origin.line) : step.premises.pop_back(); },
      [](Step& step) { step.rule.empty() ? void(step.origin.source = "other.ttl") : step.premises.push_back(0); },
      [](Step& step) { step = {step.triple, "prp-spo1", {99, 99}}; }};
  for (std::size_t place = 0; place < honest.steps.size(); ++place) {
    for (std::size_t how = 0; how < tamperings.size(); ++how) {
      Derivation forged = honest;
      tamperings[how](forged.steps[place]);
      EXPECT_FALSE(check_derivation(*world, forged, fact)) << "step " << place << ", tampering " << how;
    }
  }
}

TEST(Checker, ARefutationHoldsOnlyForWhatItSupposes) {
  const KnowledgePtr shop = shop_with("dear(P) :- price(P, X), X > 300.");
  const Triple wrong = triple(shop, "Tent", "Maker", "Brightwell");
  const Derivation proof = shop->refute(wrong).value().derivation;
  must(check_contradiction(*shop, proof, wrong));
  EXPECT_FALSE(check_contradiction(*shop, proof));
  EXPECT_FALSE(check_contradiction(*shop, proof, triple(shop, "Tent", "Maker", "Northpeak")));
}

TEST(Checker, TheCommandFailsOnAConflict) {
  const test::Scratch scratch;
  scratch.write("a.ttl", kPrefixLine + kWorld);
  scratch.write("b.ttl", kPrefixLine + ":France :capital :Lyon .");
  EXPECT_EQ(scratch.warrant_json({"knowledge", "check", "--json", "-k", "a.ttl"}).at("passed"), true);
  const os::Finished both = scratch.warrant({"knowledge", "check", "-k", "a.ttl", "-k", "b.ttl"});
  EXPECT_EQ(both.exit_code, 1);
  EXPECT_THAT(both.out, HasSubstr("a functional property has two values"));
}

}  // namespace
}  // namespace warrant::knowledge
