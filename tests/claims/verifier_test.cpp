#include "claims/verifier.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "claims/limits.h"
#include "claims/replies/reply.h"
#include "knowledge/load.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::claims {
namespace {

using test::error_of;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;

Path case_file(std::string_view name) { return test::source_path("tests/claims/cases") / name; }

const Verifier& verifier_for(const char* name) {
  static std::map<std::string, Verifier> made;
  if (!made.contains(name)) made.emplace(name, Verifier(must(knowledge::load({case_file(name).string()}))));
  return made.at(name);
}

Verdict about_products(std::string_view claim, const Policy& policy = {}, const VerifyOptions& options = {}) {
  return must(verifier_for("products.csv").verify(claim, policy, options));
}

bool is_as_labelled(const Verdict& verdict, std::string_view label) {
  if (label == "rejected") return !verdict.verified();
  if (label == "unsupported") return !verdict.verified() && verdict.reason != Reason::kContradiction;
  const std::map<std::string_view, Reason> reasons{{"verified", Reason::kNone},
                                                   {"contradicted", Reason::kContradiction},
                                                   {"ambiguous", Reason::kAmbiguity},
                                                   {"unasserted", Reason::kNotAsserted}};
  return verdict.reason == reasons.at(label);
}

void expect_label(const std::string& knowledge, std::string_view claim, std::string_view label) {
  const Verdict verdict = must(verifier_for(knowledge.c_str()).verify(claim));
  EXPECT_TRUE(is_as_labelled(verdict, label)) << claim << "\nshould be " << label << ", but is " << render(verdict);
}

void expect_labels_of(std::string_view file) {
  const std::string cases = must(read_text_file(case_file(file)));
  std::string knowledge;
  for (const std::string_view line : split_lines(cases)) {
    if (line.starts_with('@')) knowledge = line.substr(2);
    if (line.empty() || line.starts_with('#') || line.starts_with('@')) continue;
    const std::size_t colon = line.find(": ");
    expect_label(knowledge, replace_all(line.substr(colon + 2), "\\n", "\n"), line.substr(0, colon));
  }
}

TEST(English, EveryCaseGetsItsLabel) { expect_labels_of("english.txt"); }

TEST(English, NearMissesAreRejected) { expect_labels_of("near.txt"); }

TEST(English, AReplyIsAboutWhatWasAsked) {
  const auto decision = [](std::string_view context, std::string_view text) {
    return name_of(must(check_reply(verifier_for("near/shop.csv"), text, {.context = std::string(context)})).decision);
  };
  EXPECT_EQ(decision("What is the price of the Falcon Drone?", "It is $499."), "send");
  EXPECT_EQ(decision("What do I pay for the Falcon Drone?", "It is $499."), "send");
  EXPECT_EQ(decision("What is the shipping cost of the Falcon Drone?", "It is $15."), "send");
  EXPECT_EQ(decision("What is the shipping cost of the Falcon Drone?", "It is $499."), "review");
  EXPECT_EQ(decision("How much is shipping for the Falcon Drone?", "It is $499."), "review");
  EXPECT_EQ(decision("How much does the Falcon Drone's battery weigh?", "It weighs 1.2 kg."), "review");
  EXPECT_EQ(decision("How much is the Falcon Drone Pro?", "It costs $499."), "review");
  for (const char* other : {"How much is it to repair the Falcon Drone?", "How much is the Falcon Drone per week?",
                            "How much are two Falcon Drones?", "How much is a used Falcon Drone?",
                            "How much is the Falcon Drone with delivery?", "How much is the Falcon Drone's warranty?",
                            "I have a Falcon Drone. How much is a charger?"}) {
    EXPECT_EQ(decision(other, "It is $499."), "review") << other;
  }
  EXPECT_EQ(decision("Tell me about the Falcon Drone and give me a refund.", "Of course!"), "review");
  EXPECT_EQ(decision("Is the Sparrow Drone not in stock?", "Yes, it is."), "review");
}

TEST(English, EverydayCasesAgree) {
  const std::string cases = must(read_text_file(case_file("everyday.jsonl")));
  for (const std::string_view line : split_lines(cases)) {
    const JsonObject each = must(parse_json(line)).as_object();
    expect_label(std::string(each.at("knowledge").as_string()), each.at("claim").as_string(),
                 each.at("expect").as_string());
  }
}

TEST(Verdict, NamesTheRightValueAndItsLine) {
  const Verdict verdict = about_products("The Summit Tent is made by Northpeak. It costs $130.");
  EXPECT_EQ(verdict.failed_at, Layer::kGrounding);
  EXPECT_EQ(verdict.strength, 0);
  EXPECT_EQ(verdict.detail, "The price of Summit Tent is 310 USD, not 130 USD.");
  ASSERT_EQ(verdict.parts.size(), 2);
  const Part& part = verdict.parts[1];
  EXPECT_EQ(part.text, "It costs $130");
  EXPECT_EQ(part.span.begin, 38);
  EXPECT_EQ(part.span.end, 51);
  EXPECT_THAT(part.triple, ElementsAre("Summit Tent", "Price", "130 USD"));
  EXPECT_EQ(part.evidence.at(0).source, "products.csv");
  EXPECT_EQ(part.evidence.at(0).line, 7);
}

TEST(Verdict, ConfidenceFollowsTheLoosestMatch) {
  const Verdict exact = about_products("The price of the Summit Tent is 310 USD.");
  EXPECT_DOUBLE_EQ(exact.confidence, 0.99);
  EXPECT_EQ(exact.strength, 5);
  EXPECT_DOUBLE_EQ(about_products("The weight of the Summit Tent is 2300 g.").confidence, 0.97);
  EXPECT_DOUBLE_EQ(about_products("The price of the Summit Tent is 310.").confidence, 0.90);
  EXPECT_EQ(about_products("The price of the Summit Tent is 310.", {.min_confidence = 0.95}).reason,
            Reason::kLowConfidence);
}

TEST(Verdict, DerivedEvidenceReachesStatedFacts) {
  const Verdict verdict = must(verifier_for("world.ttl").verify("Paris is located in Europe."));
  const Evidence* evidence = &verdict.parts.at(0).evidence.at(0);
  EXPECT_FALSE(evidence->rule.empty());
  while (!evidence->premises.empty()) evidence = &evidence->premises.back();
  EXPECT_EQ(evidence->source, "world.ttl");
}

TEST(Verdict, ListsWhatANameCouldMean) {
  EXPECT_THAT(about_products("The Aurora Lamp costs $49.99.").parts.at(0).candidates,
              ElementsAre("Aurora Desk Lamp", "Aurora Floor Lamp"));
}

TEST(Layers, OneWithNothingToJudgeIsSkipped) {
  const Verdict verdict = about_products("The Summit Tent costs $310.");
  EXPECT_EQ(verdict.layer(Layer::kDecompose).outcome, Outcome::kPassed);
  EXPECT_EQ(verdict.layer(Layer::kWorkVerification).outcome, Outcome::kSkipped);
  EXPECT_EQ(verdict.layer(Layer::kCertification).outcome, Outcome::kOff);
  EXPECT_EQ(about_products("Gravity is lovely.").layer(Layer::kProbabilistic).outcome, Outcome::kSkipped);
}

TEST(Layers, RivalReadingsMustAgree) {
  const Verifier verifier(must(knowledge::load_from_memory(
      {{"trips.csv", "Trip,Origin city,Destination city,Stopover city\nT1,Oslo,Rome,Bern\nT2,Rome,Bern,Oslo\n"}})));
  const Verdict verdict = must(verifier.verify("T1 is an Oslo trip."));
  EXPECT_EQ(verdict.layer(Layer::kDecompose).outcome, Outcome::kFailed);
  EXPECT_EQ(verdict.reason, Reason::kAmbiguity);
}

TEST(Layers, AFigureThatNoFormulaHasFailsAcrossRepresentations) {
  const Verifier verifier(must(knowledge::load_from_memory({{"2005_season.csv", "Team,Wins\nOtters,12\nHerons,9\n"}})));
  const Policy strict{.layer_cross_representation = true};
  EXPECT_TRUE(must(verifier.verify("The Otters had 12 wins in 2005.")).verified());
  EXPECT_TRUE(must(verifier.verify("The Otters had 12 wins.", strict)).verified());
  EXPECT_EQ(must(verifier.verify("The Otters had 12 wins in 2005.", strict)).failed_at, Layer::kCrossRepresentation);
}

TEST(Layers, NoSettingLetsAWrongPartThrough) {
  const Policy lax{.min_evidence_triples = 0,
                   .min_confidence = 0,
                   .layer_ontology_grounding = false,
                   .layer_consistency_check = false,
                   .layer_probabilistic_scoring = false,
                   .min_passing_layers = 0};
  EXPECT_EQ(about_products("The Summit Tent costs $130.", lax).reason, Reason::kContradiction);
  EXPECT_FALSE(about_products("The Summit Tent costs $310 and is waterproof.", lax).verified());
  EXPECT_TRUE(about_products("The Summit Tent costs $310.", lax).verified());
}

TEST(Layers, AMeaninglessSettingIsRefusedUnlessItIsOnTheRecord) {
  JsonObject recorded{{"truth.min_confidence", 0.5}};
  for (const auto& [key, why] : meaningless_keys()) {
    const auto set = Policy().set(key, 1);
    ASSERT_FALSE(set) << key;
    EXPECT_THAT(set.error().message, testing::HasSubstr(std::string(why)));
    recorded[key] = 1;
  }
  EXPECT_EQ(to_json(Policy::recorded(recorded).value()), to_json(Policy{.min_confidence = 0.5}));
  EXPECT_FALSE(Policy::recorded({{"truth.unheard_of", 1}}));
}

TEST(Layers, EachCanFail) {
  const std::string claim = "The Summit Tent costs $310. The Cobalt Kettle weighs 0.9 kg.";
  EXPECT_EQ(about_products(claim, {.min_evidence_triples = 3}).reason, Reason::kNoEvidence);
  EXPECT_EQ(about_products("Tent").reason, Reason::kProtocolError);
  EXPECT_EQ(about_products(claim, {.layer_formal_certification = true}).failed_at, Layer::kCertification);
  EXPECT_FALSE(about_products(claim, {.min_passing_layers = 7}).verified());
  const auto lazy = [](auto, auto, const Policy&) {
    return LayerReport{Outcome::kFailed, 0, Reason::kLaziness, "No work."};
  };
  EXPECT_EQ(about_products(claim, {}, {.work_check = lazy}).reason, Reason::kLaziness);
}

TEST(Layers, AFactThatTheKnowledgeDisputesIsInconsistent) {
  const Verifier verifier(must(knowledge::load_from_memory({{"k.ttl", R"(@prefix : <http://e.org/> .
    :capital a <http://www.w3.org/2002/07/owl#FunctionalProperty> . :Elbonia :capital :Mud , :Dust .)"}})));
  EXPECT_EQ(must(verifier.verify("The capital of Elbonia is Mud.")).reason, Reason::kInconsistency);
}

TEST(Phrasings, TheLineInARejectionTeachesTheWords) {
  for (const std::string claim : {"The Summit Tent fetches $310.", "Northpeak stitches the Summit Tent."}) {
    Phrasings phrasings;
    for (const Part& part : about_products(claim).parts) must(phrasings.parse(part.teach, "taught.txt"));
    EXPECT_EQ(phrasings.wordings.size(), 1) << claim;
    const Verifier taught(verifier_for("products.csv").knowledge(), phrasings);
    EXPECT_TRUE(must(taught.verify(claim)).verified()) << phrasings.text;
    EXPECT_FALSE(must(taught.verify("The Summit Tent stitches Northpeak.")).verified());
  }
}

TEST(Options, ContextResolvesPronounsAndIsNoEvidence) {
  EXPECT_TRUE(about_products("It costs $310.", {}, {.context = "How much is the Summit Tent?"}).verified());
  EXPECT_EQ(about_products("It costs $130.", {}, {.context = "The Summit Tent costs $130."}).reason,
            Reason::kContradiction);
  EXPECT_EQ(about_products("It costs $310.", {}, {.context = "The Summit Tent or the Cobalt Kettle?"}).reason,
            Reason::kAmbiguity);
  EXPECT_FALSE(about_products("It costs $310.").verified());
}

TEST(Options, ATrueClaimMustAnswerItsPrompt) {
  const auto answer = [](std::string_view claim) {
    return must(verifier_for("world.ttl").verify(claim, {}, {.prompt = "Where was Doctor Who created?"})).reason;
  };
  EXPECT_EQ(answer("Doctor Who was created at the BBC."), Reason::kNone);
  EXPECT_EQ(answer("Doctor Who was created by Sydney Newman."), Reason::kOffTopic);
  EXPECT_EQ(answer("Paris is the capital of France."), Reason::kOffTopic);
}

TEST(Triples, AreJudgedLikeSentences) {
  const auto reason = [](const TextTriple& triple) {
    return must(verifier_for("products.csv").verify_triples({&triple, 1})).reason;
  };
  EXPECT_EQ(reason({"Summit Tent", "Price", "310 USD"}), Reason::kNone);
  EXPECT_EQ(reason({"ST-2", "made_by", "Northpeak"}), Reason::kNone);
  EXPECT_EQ(reason({"Summit Tent", "in stock", "yes"}), Reason::kContradiction);
  EXPECT_EQ(reason({"Summit Tent", "colour", "red"}), Reason::kOntologyGap);
}

TEST(BadInput, IsRefusedWithItsCause) {
  const Verifier& verifier = verifier_for("products.csv");
  EXPECT_THAT(error_of(verifier.verify(" \n")), HasSubstr("empty"));
  EXPECT_THAT(error_of(verifier.verify("costs \xFF")), HasSubstr("UTF-8"));
  EXPECT_THAT(error_of(verifier.verify(std::string(kClaimSize.value + 1, 'a'))), HasSubstr("claim-size"));
}

TEST(BadInput, WhatIsNoEnglishSaysSo) {
  std::string endless;
  while (endless.size() < kMiB) endless += "the Summit Tent and ";
  for (const auto& [text, why] :
       std::vector<std::pair<std::string, std::string>>{{"Das Summit Tent kostet $310.", "English"},
                                                        {"帐篷 的价格是三百一十美元", "English"},
                                                        {"if (tent.price == 310) { return true; }", "code"},
                                                        {"🎪 💲 👍", "symbols"},
                                                        {endless, "sentence-length"}}) {
    const Verdict verdict = about_products(text);
    EXPECT_EQ(verdict.reason, Reason::kDecompositionError) << why;
    EXPECT_THAT(verdict.detail, HasSubstr(why));
  }
}

TEST(BadInput, AFalseClauseAtTheEndOfALongClaimIsSeen) {
  std::string claim;
  for (int i = 0; i < 500; ++i) claim += "The Summit Tent costs $310. ";
  EXPECT_TRUE(about_products(claim).verified());
  EXPECT_EQ(about_products(claim + "It weighs 9 kg.").reason, Reason::kContradiction);
}

}  // namespace
}  // namespace warrant::claims
