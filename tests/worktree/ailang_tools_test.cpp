// `ailang-check`, `ailang-cli` and the two searches.
#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tools/worktree/worktree_tools.h"
#include "worktree/episode_fixture.h"

namespace warrant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kCart = R"(module shop/cart

-- What is left of a payment.
export pure func change(paid: int, due: int) -> int
  requires { due >= 0, paid >= due }
  ensures { result >= 0 }
  tests [((9, 4), 5)]
{
  paid - due
}
)";

class AilangTools : public EpisodeTest {
 protected:
  void SetUp() override {
    start_episode();
    put("shop/cart.ail", kCart);
    put("hello.ail", "module hello\nimport shop/cart (change)\nexport func main() -> int {\n      change(3, 1)\n}\n");
  }

  JsonObject cli(std::string_view op, JsonObject arguments = {}) {
    arguments["op"] = op;
    return call("ailang-cli", std::move(arguments));
  }
};

TEST_F(AilangTools, ACheckProvesContractsAndNamesWhatItCovered) {
  const JsonObject result = call("ailang-check", {{"path", "shop/cart.ail"}});
  EXPECT_EQ(result.at("ok"), true);
  EXPECT_EQ(result.at("passed"), true);
  EXPECT_EQ(to_canonical_json(last_fact("check")),
            R"({"contracts":[{"function":"change","status":"proved"}],"errors":0,"files":["shop/cart.ail"],)"
            R"("passed":true,"path":"shop/cart.ail"})");
  call("ailang-check", {{"path", "hello.ail"}});
  EXPECT_THAT(strings_at(last_fact("check"), "files"), ElementsAre("hello.ail", "shop/cart.ail"));

  call("ailang-edit", {{"path", "shop/cart.ail"}, {"old_text", "paid - due"}, {"new_text", "due - paid"}});
  EXPECT_EQ(call("ailang-check", {{"path", "."}}).at("passed"), false);
  EXPECT_THAT(to_json(last_fact("check")), HasSubstr("counterexample"));
}

TEST_F(AilangTools, ACheckCoversWhatItLoadedWheneverASnapshotComes) {
  const auto verdict = [&] {
    const JsonObject result = scratch.warrant_json({"verify", "--episode", "ep", "--json", "hello.ail type-checks."});
    return text_at(result, result.at("status") == "verified" ? "status" : "reason");
  };
  const std::string good = get("hello.ail");
  call("ailang-check", {{"path", "hello.ail"}});
  EXPECT_EQ(verdict(), "verified") << "its files were made by another tool, and are recorded only now";
  put("hello.ail", "broken");
  EXPECT_EQ(verdict(), "stale");
  put("hello.ail", good);
  call("ailang-check", {{"path", "hello.ail"}});
  put("hello.ail", "broken");
  EXPECT_EQ(verdict(), "stale") << "no snapshot saw the file while it was sound";
}

TEST_F(AilangTools, AnErrorHasItsPositionInsideItsMessage) {
  put("bad.ail", "\xEF\xBB\xBFmodule bad\r\nexport func f() -> int { nope }\r\n");
  const JsonObject result = call("ailang-check", {{"path", "bad.ail"}});
  EXPECT_EQ(result.at("ok"), true);
  EXPECT_EQ(result.at("passed"), false);
  EXPECT_EQ(result.at("error_count"), 1);
  const JsonObject& error = result.at("errors").at(0).as_object();
  EXPECT_THAT(text_at(error, "message"), testing::StartsWith("bad.ail:2:26: "));
  EXPECT_EQ(text_at(error, "file"), "bad.ail");
}

TEST_F(AilangTools, WhatCannotBeCheckedIsRefusedAndLeavesNoVerdict) {
  scratch.write("outside/a.ail", "module out/a\n");
  std::filesystem::create_directory_symlink(scratch / "outside", root / "out");
  put("binary.ail", std::string("\x7f"
                                "ELF\0\0\0\1\2",
                                9));
  put("docs/notes.md", "");
  const std::vector<std::pair<std::string_view, std::string_view>> cases = {{"missing.ail", "no such file"},
                                                                            {"out/a.ail", "escapes sandbox"},
                                                                            {"README.md", "not an .ail file"},
                                                                            {"binary.ail", "check binary.ail: "},
                                                                            {"docs", "holds no .ail file"}};
  for (const auto& [path, reason] : cases) {
    EXPECT_THAT(refusal("ailang-check", {{"path", path}}), HasSubstr(reason));
    EXPECT_FALSE(last_record().invocation.facts.contains("check")) << path;
  }
  for (const char* op : {"check", "ai_check", "fmt", "tree", "test"}) {
    EXPECT_THAT(text_at(cli(op, {{"path", "out/a.ail"}}), "refused"), HasSubstr("escapes sandbox")) << op;
  }
  EXPECT_THAT(text_at(cli("iface", {{"module", "../../../outside/a"}}), "refused"), HasSubstr("escapes sandbox"));
}

TEST_F(AilangTools, AllTwentyOperationsAnswer) {
  struct Case {
    std::string_view op;
    std::string_view arguments;
    std::string_view printed;
  };
  const std::vector<Case> cases = {
      {"check", R"({"path": "hello.ail", "flags": {"json": ""}})", R"("passed":true)"},
      {"ai_check", R"({"path": "shop/cart.ail", "flags": {"timeout": "100s"}})", R"("outcome":"verified")"},
      {"fmt", R"({"path": "hello.ail"})", "\n  change(3, 1)\n"},
      {"tree", R"({"path": "."})", "  shop/\n    cart.ail\n"},
      {"tree", R"({"path": "hello.ail"})", "hello.ail\n  shop/cart.ail\n"},
      {"policy_check", R"({"path": "hello.ail"})", R"({"ok":true,"function":"main")"},
      {"iface", R"({"module": "shop/cart", "flags": {"compact": ""}})", "change"},
      {"iface", R"({"module": "std/list"})", "foldl"},
      {"pkg_docs", R"({"module": "shop/cart"})", "What is left of a payment."},
      {"pkg_docs", R"({"module": "std"})", "std/json"},
      {"builtins_show", R"({"module": "println"})", "IO"},
      {"docs_search", R"({"query": "match", "flags": {"json": "", "limit": "1"}})", R"("results":[{"title")"},
      {"examples_search", R"({"query": "list"})", "module "},
      {"test", "{}", "change"},
      {"builtins_list", R"({"flags": {"json": ""}})", R"({"name":"println","module":"std/io","effect":"IO"})"},
      {"builtins_list", R"({"flags": {"by-effect": "", "module": "std/fs"}})", "# FS"},
      {"examples_list", R"({"flags": {"status": "working"}})", "\n"},
      {"examples_tags", "{}", "\n"},
      {"agent_prompt", "{}", "A run here may use FS and IO"},
      {"devtools_prompt", "{}", "check"},
      {"prompt", "{}", "module "},
      {"axioms", "{}", "ffect"},
      {"version", "{}", "AILANG"},
  };
  const std::string before = git({"status", "--porcelain", "--ignored"}, root.native()) + get("hello.ail");
  for (const Case& each : cases) {
    const JsonObject result = cli(each.op, must(parse_json(each.arguments)).as_object());
    EXPECT_EQ(result.at("ok"), true) << to_json(result);
    EXPECT_THAT(text_at(result, "stdout"), HasSubstr(each.printed)) << each.op;
    EXPECT_FALSE(result.contains("truncated")) << each.op;
    EXPECT_EQ(text_at(result, "policy_digest"), options.run.digest().hex());
  }
  EXPECT_EQ(git({"status", "--porcelain", "--ignored"}, root.native()) + get("hello.ail"), before);
  EXPECT_EQ(cli("fmt", {{"path", "hello.ail"}, {"flags", JsonObject{{"check", ""}}}}).at("exit_code"), 1);
}

TEST_F(AilangTools, OperationsAreRefusedInWorldsWords) {
  const auto refused = [&](std::string_view arguments) {
    const std::string why = refusal("ailang-cli", must(parse_json(arguments)).as_object());
    return (last_record().effects.empty() ? "free: " : "charged: ") + why;
  };
  using testing::StartsWith;
  EXPECT_THAT(refused(R"({"op": "run"})"), StartsWith(R"(free: op "run" is not an ailang-cli op; )"));
  EXPECT_THAT(refused(R"({"op": "shell"})"), StartsWith(R"(free: op "shell" is not an ailang-cli op; )"));
  EXPECT_THAT(refused(R"({"op": "fmt", "path": "a", "flags": {"write": "false"}})"),
              StartsWith(R"(free: op "fmt" flag "write" writes the worktree; )"));
  EXPECT_THAT(refused(R"({"op": "test", "package": "../x"})"), StartsWith(R"(free: path "../x" refused: )"));
  EXPECT_THAT(refused(R"({"op": "check"})"), StartsWith(R"(free: missing required argument "path")"));
  EXPECT_EQ(refused(R"({"op": "check", "flags": {"json": true}})"),
            R"(free: argument "flags" must be an object of string values)");
  EXPECT_EQ(refused(R"({"op": "check", "path": "a", "flags": {"out": "x"}})"),
            "charged: op check does not admit flag --out (admitted: --json --quiet --strict-syntax)");
}

TEST_F(AilangTools, TestsAreCountedAndABrokenFileMakesARunIncomplete) {
  put("more.ail", "module more\ntest \"sums\" { 1 + 1 == 3 }\n");
  EXPECT_EQ(cli("test", {{"path", "more.ail"}}).at("exit_code"), 1);
  EXPECT_EQ(to_canonical_json(last_fact("tests")),
            R"({"complete":true,"failed":1,"files":["more.ail"],"passed":0,"path":"more.ail","skipped":0})");
  EXPECT_THAT(attachment(last_record(), "cases"), HasSubstr(R"("name":"sums")"));

  put("more.ail", "module more\ntest \"sums\" { nope }\n");
  EXPECT_EQ(cli("test").at("exit_code"), 1);
  EXPECT_EQ(last_fact("tests").at("complete"), false);
  EXPECT_EQ(cli("test", {{"package", "shop"}}).at("exit_code"), 0);
  cli("test", {{"path", "hello.ail"}});
  EXPECT_EQ(last_fact("tests").at("passed"), 0) << "the tests of what it imports are not its own";
}

TEST_F(AilangTools, NoTestOrProofOutlastsTheTimeout) {
  options.run.timeout = std::chrono::seconds(1);
  open_broker();
  put("slow.ail",
      "module slow\nfunc spin(n: int) -> bool { spin(n + 1) }\n"
      "test \"a\" { spin(0) }\ntest \"b\" { spin(0) }\ntest \"c\" { spin(0) }\n");
  EXPECT_EQ(cli("test", {{"path", "slow.ail"}}).at("ok"), false);
  // On a slow machine the time is up before any test has a result.
  EXPECT_TRUE(!last_record().invocation.facts.contains("tests") || last_fact("tests").at("passed") == 0);

  put("hard.ail",
      "module hard\nexport pure func cubes(x: int, y: int, z: int) -> int\n"
      "  ensures { result != 33 }\n{ x * x * x + y * y * y + z * z * z }\n");
  EXPECT_THAT(to_json(call("ailang-check", {{"path", "hard.ail"}})),
              testing::AnyOf(HasSubstr(R"("status":"unknown")"), HasSubstr("run-timeout")));
}

TEST_F(AilangTools, BuiltinsAreFoundWhateverTheCase) {
  const JsonObject result = call("builtins-search", {{"query", "PRINTLN"}});
  EXPECT_FALSE(result.contains("ok"));
  EXPECT_EQ(text_at(result.at("matches").at(0).as_object(), "module"), "std/io");
  EXPECT_EQ(call("builtins-search", {{"query", "std"}}).at("count"), 10);
  EXPECT_GT(integer_at(call("builtins-search", {{"module", "LIST"}}), "count"), 10);
  EXPECT_EQ(call("builtins-search", {{"query", "no such thing"}}).at("count"), 0);
}

TEST_F(AilangTools, ExamplesComeFromTheOperatorsFolder) {
  options.examples_folder = scratch / "examples";
  broker::ToolTable table;
  EXPECT_FALSE(tools::add_worktree_tools(table, ledger, options));
  scratch.write("examples/notes.txt", "");
  open_broker();
  EXPECT_THAT(refusal("examples-search", {{"query", "tea"}}), testing::StartsWith("no examples corpus configured: "));

  const std::string source = "-- Brews tea.\n-- Tags: drinks\nmodule kettle\n";
  scratch.write("examples/more/kettle.ail", source);
  open_broker();
  EXPECT_THAT(text_at(call("examples-search", {{"query", "tea"}}), "stdout"), HasSubstr(source));
  EXPECT_EQ(text_at(cli("examples_show", {{"module", "kettle"}}), "stdout"), source);
  EXPECT_THAT(text_at(cli("examples_list", {{"flags", JsonObject{{"tags", "Drinks"}}}}), "stdout"),
              HasSubstr("kettle"));
  EXPECT_EQ(text_at(cli("examples_list", {{"flags", JsonObject{{"tags", "food"}}}}), "stdout"), "");
}

}  // namespace
}  // namespace warrant::test
