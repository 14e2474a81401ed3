#include "serve/ui/claim_view.h"

#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace warrant::serve {
namespace {

TEST(Findings, AreNotCutAtThePunctuationOfADetail) {
  const std::string one = R"(The knowledge has nothing called "Pipe 2". Steel".)";
  const std::string other = R"(The knowledge has nothing called "Pipe 2". Brass".)";
  JsonArray parts;
  for (const std::string& detail : {one, other, one})
    parts.emplace_back(JsonObject{{"status", "unknown"}, {"detail", detail}});
  const std::vector<Finding> findings =
      findings_in({{"claim", "Both are sold."}}, {{"status", "rejected"}, {"parts", parts}});
  ASSERT_EQ(findings.size(), 2);
  EXPECT_EQ(findings[0].about, one);
  EXPECT_EQ(findings[1].about, other);
}

}  // namespace
}  // namespace warrant::serve
