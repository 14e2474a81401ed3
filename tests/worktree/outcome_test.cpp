#include "tools/claims/outcome.h"

#include "support/results.h"

namespace warrant::tools {
namespace {

bool same_outcome(std::string_view recorded, std::string_view fresh) {
  return has_same_outcome(test::must(parse_json(recorded)).as_object(), test::must(parse_json(fresh)).as_object());
}

TEST(ReplayedOutcome, IsWhatWasDecidedAndNotHowItWasSaid) {
  EXPECT_TRUE(same_outcome(R"({"status": "verified", "detail": "old", "layers": []})",
                           R"({"status": "verified", "detail": "new", "unsupported_values": []})"));
  EXPECT_FALSE(same_outcome(R"({"status": "verified"})", R"({"status": "rejected"})"));
  EXPECT_FALSE(same_outcome(R"({"status": "rejected", "reason": "contradiction"})",
                            R"({"status": "rejected", "reason": "ambiguity"})"));
  EXPECT_FALSE(same_outcome(R"({"decision": "block", "sentences": [{"decision": "block"}, {"decision": "send"}]})",
                            R"({"decision": "block", "sentences": [{"decision": "send"}, {"decision": "block"}]})"));
}

}  // namespace
}  // namespace warrant::tools
