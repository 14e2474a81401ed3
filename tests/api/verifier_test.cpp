#include "warrant/verifier.h"

#include "support/results.h"
#include "support/scratch.h"

namespace warrant {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class PublicVerifier : public testing::Test {
 protected:
  test::Scratch scratch;
  std::string prices = scratch.write("prices.csv", "Product,Price (USD)\nSummit Tent,310\nRidge Pack,145\n");
};

TEST_F(PublicVerifier, GivesVerdictsWithTheirEvidence) {
  const Verifier verifier(prices);
  EXPECT_TRUE(verifier.verify("It costs $310.", "How much is the Summit Tent?").verified);
  const Verdict verdict = verifier.verify("The Ridge Pack costs $130.");
  EXPECT_FALSE(verdict.verified);
  EXPECT_EQ(verdict.reason, "contradiction");
  const Evidence& evidence = verdict.parts.at(0).evidence.at(0);
  EXPECT_EQ(std::tie(evidence.value, evidence.source, evidence.line), std::tuple("145 USD", "prices.csv", 3U));
  EXPECT_EQ(test::must(parse_json(verdict.json)).at("reason"), "contradiction");
}

TEST_F(PublicVerifier, TakesPhrasingsAndAPolicy) {
  Verifier::Options options{.knowledge = {prices},
                            .phrasings = {scratch.write("ours.txt", "Price: dents the wallet by\n")}};
  EXPECT_TRUE(Verifier(options).verify("The Ridge Pack dents the wallet by $145.").verified);
  options.policy = {{"truth.min_evidence_triples", "2"}};
  EXPECT_FALSE(Verifier(options).verify("The Ridge Pack costs $145.").verified);
}

TEST_F(PublicVerifier, ChecksAReplyAgainstItsConversation) {
  const Verifier verifier(Verifier::Options{});
  const Inputs inputs{.messages = R"([{"name": "get_order", "arguments": {"order_id": "A-1001"},
                                       "structuredContent": {"total": 387, "currency": "USD"}}])"};
  EXPECT_EQ(verifier.check_reply("The total of A-1001 is $387.", inputs).decision, Decision::kSend);
  const ReplyVerdict reply = verifier.check_reply("Hello! The total of A-1001 is $357.", inputs);
  EXPECT_EQ(reply.decision, Decision::kBlock);
  EXPECT_FALSE(reply.sentences.at(0).verdict);
  EXPECT_EQ(reply.sentences.at(1).begin, 7);
  EXPECT_TRUE(reply.sentences.at(1).verdict.value().parts.at(0).evidence.at(0).supplied);
  EXPECT_EQ(verifier.check_reply("The total of A-1001 is $387.").decision, Decision::kReview);
  // One order is not all orders, but it is the one that is meant.
  EXPECT_EQ(verifier.compute(R"({"count": "order"})", inputs).value, "null");
  EXPECT_EQ(verifier.check_formula(R"({"the": ["order", {"is": [{"cell": "total"}, "$357"]}]})", inputs).reason,
            "contradiction");
}

TEST_F(PublicVerifier, ComputesAndChecksFormulas) {
  const Verifier verifier(prices);
  const Computation sum = verifier.compute(R"({"sum": ["prices", "Price"]})");
  EXPECT_EQ(sum.value, "455");
  EXPECT_EQ(sum.evidence.size(), 2);
  EXPECT_EQ(verifier.compute(R"({"count": "bins"})", {.data = {{"bins.csv", "bin,size\nA,1\nB,2\n"}}}).value, "2");
  const Verdict verdict = verifier.check_formula(R"({"is": [{"count": "prices"}, 2]})");
  EXPECT_TRUE(verdict.verified);
  EXPECT_TRUE(verifier.check_formula(verdict.parts.at(0).formula).verified);
  EXPECT_THAT(verifier.describe_knowledge("prices"), HasSubstr("Price (USD)"));
  EXPECT_THROW(std::ignore = verifier.compute("{"), std::runtime_error);
}

TEST_F(PublicVerifier, ThrowsWhatIsWrong) {
  EXPECT_THAT([&] { Verifier(prices + ".tsv"); }, ThrowsMessage<std::runtime_error>(HasSubstr("prices.csv.tsv")));
  EXPECT_THROW(std::ignore = Verifier(prices).verify(""), std::runtime_error);
}

}  // namespace
}  // namespace warrant
