// What must hold of every tool in the runtime's table, whoever adds the next one.
#include <algorithm>

#include "base/text.h"
#include "serve/gateway.h"
#include "support/results.h"
#include "support/scratch.h"
#include "tools/effects.h"
#include "tools/runtime.h"

namespace warrant::serve {
namespace {

using test::must;

class ToolTable : public testing::Test {
 protected:
  [[nodiscard]] const std::deque<broker::Tool>& all_tools() const { return runtime_->broker().tools().tools(); }

  test::Scratch scratch_;
  std::unique_ptr<tools::Runtime> runtime_ = must(
      tools::Runtime::open({.state = {scratch_ / "state"}, .program = test::source_path("examples/receive.tardy")}));
};

TEST_F(ToolTable, EveryToolCanBeGranted) {
  ASSERT_FALSE(all_tools().empty());
  for (const broker::Tool& tool : all_tools()) {
    const auto* effect = std::ranges::find(tools::kGrantableEffects, tool.effect, &tools::GrantableEffect::name);
    ASSERT_NE(effect, tools::kGrantableEffects.end()) << tool.name;
    EXPECT_TRUE(tool.scope.empty() || tool.scope == effect->scope) << tool.name;
    EXPECT_TRUE(effect->needs_episode() || !tool.in_episode) << tool.name;
  }
}

// Hosts reject a whole list over one name with a dot, or one schema with alternatives at its root.
TEST_F(ToolTable, EveryToolSuitsRealHosts) {
  for (const broker::Tool& tool : all_tools()) {
    EXPECT_THAT(tool.name, testing::MatchesRegex("[A-Za-z0-9_-]{1,48}"));
    EXPECT_FALSE(tool.description.empty()) << tool.name;
    const JsonObject listed = describe(tool);
    for (const char* member : {"inputSchema", "outputSchema"}) {
      const JsonObject& schema = listed.at(member).as_object();
      EXPECT_EQ(string_at(schema, "type"), "object") << tool.name;
      for (const char* key : {"$schema", "oneOf", "anyOf", "allOf"}) EXPECT_FALSE(schema.contains(key)) << tool.name;
    }
  }
}

TEST_F(ToolTable, TheManualListsEveryToolBesideItsEffect) {
  const std::string manual = must(read_file(test::source_path("docs/serving.md")));
  const auto rows = split_lines(manual);
  for (const broker::Tool& tool : all_tools()) {
    const auto lists = [&](std::string_view row) {
      return contains(row, '`' + tool.effect + '`') && contains(row, '`' + tool.name + '`');
    };
    EXPECT_TRUE(tool.from_program || std::ranges::any_of(rows, lists)) << tool.name << ": " << tool.effect;
  }
}

}  // namespace
}  // namespace warrant::serve
