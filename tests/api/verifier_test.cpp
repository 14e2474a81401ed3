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

TEST_F(PublicVerifier, ThrowsWhatIsWrong) {
  EXPECT_THAT([&] { Verifier(prices + ".tsv"); }, ThrowsMessage<std::runtime_error>(HasSubstr("prices.csv.tsv")));
  EXPECT_THROW(std::ignore = Verifier(prices).verify(""), std::runtime_error);
}

}  // namespace
}  // namespace warrant
