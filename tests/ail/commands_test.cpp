// check, run, test and fmt as a user meets them, and the limits that end bad input.
#include <string>
#include <vector>

#include <fmt/core.h>

#include "ail/support.h"
#include "base/text.h"

namespace warrant::lang::ail {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

class AilCommands : public testing::Test {
 protected:
  os::Finished on(const std::string& source, std::vector<std::string> arguments, std::string_view input = {}) {
    scratch_.write("main.ail", source);
    arguments.insert(arguments.begin() + 1, "main.ail");
    return scratch_.warrant(std::move(arguments), input);
  }

  void expect_failure(const std::string& source, std::vector<std::string> arguments, int exit_code,
                      const std::string& message) {
    const os::Finished finished = on(source, std::move(arguments));
    EXPECT_EQ(finished.exit_code, exit_code) << finished.err;
    EXPECT_THAT(finished.err, HasSubstr(message));
  }

  test::Scratch scratch_;
};

TEST_F(AilCommands, CheckReportsACounterexampleAsJson) {
  const os::Finished finished =
      on("func f(a: int, b: int) -> int ensures { result >= 0 } { a - b }", {"check", "--json"});
  const Json report = test::must(parse_json(finished.out));
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_EQ(report.at("passed"), false);
  EXPECT_EQ(report.at_pointer("/errors/0/column"), 41);
  EXPECT_EQ(report.at_pointer("/contracts/0/status"), "counterexample");
  EXPECT_EQ(report.at_pointer("/contracts/0/counterexample").as_object().size(), 2);
}

TEST_F(AilCommands, WhatRoundingBreaksIsNotProved) {
  expect_failure("func f(x: float) -> float ensures { result == x } { x + 0.1 - 0.1 }", {"check"}, 1, "CON003");
}

TEST_F(AilCommands, RunPassesArgumentsAndInputAndPrintsTheResult) {
  const std::string area =
      "type Unit = Cm | Inch\nfunc area(box: {w: int, h: int}, unit: Unit) -> (int, Unit) = (box.w * box.h, unit)";
  EXPECT_EQ(on(area, {"run", "--entry", "area", "--args-json", R"([{"w": 2, "h": 3}, "Cm"])"}).out, "(6, Cm)\n");
  expect_failure(area, {"run", "--entry", "area", "--args-json", R"({"box": {"w": 2, "h": "3"}, "unit": "Cm"})"}, 2,
                 "box.h must be int");
  expect_failure(area, {"run", "--entry", "arae"}, 2, "did you mean `area`");
  const std::string echo =
      "import std/io (readLine, exit)\nimport std/env (getArgs)\n"
      "func main() -> () ! {IO, Env} { println(\"${readLine()} ${getArgs()}\"); exit(7) }";
  const os::Finished finished = on(echo, {"run", "--caps", "IO,Env", "--", "a", "-b"}, "line\r\n");
  EXPECT_EQ(finished.out, "line [\"a\", \"-b\"]\n");
  EXPECT_EQ(finished.exit_code, 7);
  EXPECT_EQ(on("let x = 2\nx * 21", {"run"}).out, "42\n");
}

TEST_F(AilCommands, EffectsNeedTheirCapabilityAndBudget) {
  const std::string thrice = R"(func main() -> () ! {IO @limit=2} { println("a"); println("b"); println("c") })";
  expect_failure(thrice, {"run"}, 1, "--caps");
  expect_failure(thrice, {"run", "--caps", "IO"}, 1, "budget exhausted");
  EXPECT_EQ(on(thrice, {"run", "--caps", "IO"}).out, "a\nb\n");
  EXPECT_EQ(on(thrice, {"run", "--caps", "IO", "--no-budgets"}).exit_code, 0);
  expect_failure("func main() -> () ! {IO @min=1} { () }", {"run", "--caps", "IO"}, 1, "BUD002");
  const std::string fetch = "import std/net (httpGet)\nfunc main() -> string ! {Net} = httpGet(\"http://127.0.0.1\")";
  EXPECT_EQ(on(fetch, {"check"}).exit_code, 0);
  expect_failure(fetch, {"run", "--caps", "Net"}, 1, "never granted");
}

TEST_F(AilCommands, AProgramThatDeclaresAiRunsUntilItCallsIt) {
  const std::string source =
      "import std/ai (call)\n"
      "func main(asks: bool) -> string ! {IO, AI} { println(\"before\"); if asks then call(\"hi\") else \"done\" }";
  EXPECT_EQ(on(source, {"run", "--caps", "IO", "--args-json", "false"}).out, "before\ndone\n");
  const os::Finished asked = on(source, {"run", "--caps", "IO,AI", "--args-json", "true"});
  EXPECT_EQ(asked.out, "before\n");
  EXPECT_EQ(asked.exit_code, 1);
  EXPECT_THAT(asked.err, testing::AllOf(HasSubstr("main.ail:2:"), HasSubstr("CAP002")));
}

TEST_F(AilCommands, ArchivesAreSharedWithOtherPrograms) {
  const auto python = [&](const std::string& script) {
    const os::Finished finished = scratch_.run({"python3", "-c", script});
    EXPECT_EQ(finished.exit_code, 0) << finished.err;
    return finished.out;
  };
  const std::string opening = "import gzip, zipfile\n";
  python(opening + R"(with zipfile.ZipFile('in.zip', 'w', zipfile.ZIP_DEFLATED) as z:
  z.writestr('\u00e9.xml', '<t><r>1</r><r>2</r></t>'); z.writestr('B', b'\xff\0'); z.writestr('b', 'small')
open('in.gz', 'wb').write(gzip.compress(b'one ') + gzip.compress(b'two')))");
  const std::string source = R"(import std/zip as Zip
import std/gzip (decompressFile)
import std/xml (getText)
func main() -> () ! {IO, FS} {
  println(show((_zip_listEntries("in.zip"), Zip.readEntry("in.zip", "b"), Zip.readEntryBytes("in.zip", "B"))))
  println(show(Zip.scanFold("in.zip", "é.xml", "r", 0, \n r. { println(getText(r)); n + 1 })))
  println(show((Zip.readEntry("in.zip", "c"), Zip.listEntries("in.gz"), decompressFile("in.gz"))))
  println(show(Zip.createArchive("out.zip", [{name: "mimetype", content: "text/plain"}, {name: "d/é", content: "hi"}])))
  println(show((Zip.createArchive("none.zip", []), Zip.listEntries("none.zip"))))
})";
  const os::Finished finished = on(source, {"run", "--caps", "IO,FS"});
  EXPECT_EQ(finished.out, R"((Ok(["é.xml", "B", "b"]), Ok("small"), Ok("/wA="))
1
2
Ok(2)
(Err("in.zip: there is no entry c"), Err("in.gz: this is not a zip archive, or it is damaged"), Ok("b25lIHR3bw=="))
Ok(())
(Ok(()), Ok([]))
)") << finished.err;
  EXPECT_EQ(python(opening + "z = zipfile.ZipFile('out.zip'); first = z.infolist()[0]\n"
                             "print(z.testzip(), first.compress_type, first.date_time, z.read('d/\\u00e9'))"),
            "None 0 (1980, 1, 2, 12, 0, 0) b'hi'\n");
  expect_failure(source, {"run", "--caps", "IO"}, 1, "CAP001");
}

TEST_F(AilCommands, WhatUnpacksToTooMuchEndsAtTheMemoryLimit) {
  std::string aliases = "a0: &a0 [x, x]\\n";
  for (int i = 1; i < 40; ++i) aliases += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\\n", i, i - 1);
  expect_failure(fmt::format("import std/yaml (yamlToJson)\nyamlToJson(\"{}\")", aliases),
                 {"run", "--max-memory", "500000"}, 1, "max-memory");
  const std::string packed = on("import std/gzip (compress)\nimport std/result (unwrap)\nimport std/string (repeat)\n"
                                "unwrap(compress(repeat(\"AAAA\", 400000), 1))",
                                {"run"})
                                 .out;
  expect_failure(fmt::format("import std/gzip (decompress)\ndecompress(\"{}\")", trim(packed)),
                 {"run", "--max-memory", "500000"}, 1, "max-memory");
}

TEST_F(AilCommands, ContractsAreCheckedInARunOnlyOnRequest) {
  const std::string source = "func f(n: int) -> int requires { n > 0 } { n }\nfunc main() -> int = f(0)";
  EXPECT_EQ(on(source, {"run"}).out, "0\n");
  expect_failure(source, {"run", "--verify-contracts"}, 1, "requires n > 0");
}

TEST_F(AilCommands, ARunTimeErrorPointsAtTheUsersLine) {
  expect_failure("import std/list (map)\nfunc main() -> [int] =\n  map(\\x. 1 / x, [0])", {"run"}, 1,
                 "main.ail:3:11: error[RT001]");
}

TEST_F(AilCommands, TestShrinksAFailingProperty) {
  const os::Finished finished =
      on("import std/list (all)\nfunc f(n: int) -> int tests [(1, 2)] { n }\n"
         "property \"small\" { forall(xs: [int]) => all(\\x. x < 50, xs) }",
         {"test"});
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.out, testing::AllOf(HasSubstr("expected 2, got 1"), HasSubstr("fails for xs = [50]")));
  EXPECT_EQ(on("property \"p\" { forall(f: int -> int) => true }", {"test"}).exit_code, 1);
}

TEST_F(AilCommands, FormatKeepsComments) {
  EXPECT_EQ(on("-- top\r\nfunc  f( x:int )->int{\r\n      x+1 -- why\r\n\r\n\r\n-- last\r\n}", {"fmt"}).out,
            "-- top\nfunc f(x: int) -> int {\n  x + 1  -- why\n\n  -- last\n}\n");
}

TEST_F(AilCommands, ImportsResolveFromTheRootThatTheModuleNameImplies) {
  scratch_.write("project/shop/prices.ail", "\xEF\xBB\xBFmodule shop/prices\r\nexport func base() -> int = 5");
  scratch_.write("project/shop/main.ail",
                 "module shop/main\nimport shop/prices (base)\nexport func main() -> int = base()");
  EXPECT_EQ(scratch_.warrant({"run", "project/shop/main.ail"}).out, "5\n");
}

TEST_F(AilCommands, RunawayProgramsEndAtANamedLimit) {
  expect_failure("func main() -> int = main()", {"run", "--max-steps", "100000"}, 1, "max-steps");
  expect_failure("func main() -> int = main()", {"run", "--max-time", "20"}, 1, "max-time");
  expect_failure("func main() -> int = 1 + main()", {"run"}, 1, "max-depth");
  expect_failure("import std/string (repeat)\nrepeat(\"abc\", 9999999999999)", {"run"}, 1, "max-memory");
  expect_failure("import std/array (make)\nmake(9999999999999, 0)", {"run"}, 1, "max-memory");
  expect_failure("func grow(s: string) -> int = grow(s ++ s)\ngrow(\"a\")", {"run", "--max-memory", "10000000"}, 1,
                 "max-memory");
  expect_failure(
      "type N = Z | S(N)\nfunc deep(n: int, x: N) -> N = if n == 0 then x else deep(n - 1, S(x))\ndeep(500000, Z)",
      {"run"}, 1, "max-stack");
}

TEST_F(AilCommands, HugeSourcesEndAtANamedLimit) {
  for (const std::string& source :
       {repeated("(", 5000), repeated("[", 5000), repeated("{", 5000), "1" + repeated(" + 1", 5000),
        repeated("\\x. ", 5000), repeated("\"${", 5000), "let x: " + repeated("[", 5000)}) {
    expect_failure(source, {"check"}, 1, "ail-nesting");
  }
  std::string doubling = "func f0(x) = (x, x)\n";
  for (int i = 1; i < 12; ++i) doubling += fmt::format("func f{}(x) = f{}(f{}(x))\n", i, i - 1, i - 1);
  expect_failure(doubling, {"check"}, 1, "over the ail-type-");
}

TEST_F(AilCommands, NestingGoesAsDeepAsItsLimitSays) {
  for (const auto& [open, close] :
       {std::pair("(", ")"), std::pair("(", " * 1)"), std::pair("{ ", " }"), std::pair("if true then ", " else 0"),
        std::pair("if false then 0 else ", ""), std::pair("match 0 { _ => ", " }")}) {
    EXPECT_EQ(on(repeated(open, 1000) + "1" + repeated(close, 1000), {"run"}).out, "1\n") << open;
    expect_failure(repeated(open, 1001) + "1" + repeated(close, 1001), {"check"}, 1, "ail-nesting");
  }
}

TEST(AilCall, TakesAndGivesJsonAndRefusesEffects) {
  const Program program = program_from(
      "func half(n: int) -> Option[int] requires { n >= 0 } { if n % 2 == 0 then Some(n / 2) else None }\n"
      "func loud() -> () ! {IO} = println(\"x\")");
  EXPECT_EQ(test::must(program.call("half", std::vector<Json>{Json(8)})), 4);
  EXPECT_TRUE(test::must(program.call("half", std::vector<Json>{Json(7)})).is_null());
  EXPECT_THAT(test::error_of(program.call("half", std::vector<Json>{Json(-2)})), HasSubstr("requires n >= 0"));
  EXPECT_THAT(test::error_of(program.call("half", std::vector<Json>{Json("8")})), HasSubstr("n must be int"));
  EXPECT_THAT(test::error_of(program.call("loud", {})), HasSubstr("not pure"));
}

}  // namespace
}  // namespace warrant::lang::ail
