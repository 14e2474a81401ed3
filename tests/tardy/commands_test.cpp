// check, run and fmt through the real binary, the manual's examples, and programs that are broken or huge.
#include <random>

#include "base/text.h"
#include "lang/tardy/formatter.h"
#include "lang/tardy/program.h"
#include "tardy/daemon.h"

namespace warrant::test {
namespace {

using testing::HasSubstr;
namespace tardy = lang::tardy;

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::optional<std::string> formatted(std::string text) {
  tardy::File file(SourceFile("main.tardy", std::move(text)));
  tardy::Report report(file);
  tardy::Outline outline;
  tardy::parse(file, report, &outline);
  return report.failed() ? std::nullopt : std::optional(tardy::format(file, outline));
}

// A block fenced as "LANGUAGE NAME" is a file, and one fenced as "console" a command with its output.
TEST(Manual, EveryExampleRunsAsShown) {
  const Scratch scratch;
  const std::string page = must(read_file(source_path("docs/tardy.md")));
  std::vector<std::string_view> fence;
  std::string block;
  int commands = 0;
  for (const std::string_view line : split_lines(page)) {
    if (!line.starts_with("```")) {
      block.append(line).append("\n");
      continue;
    }
    if (fence.size() == 2) scratch.write(fence[1], block);
    if (fence.size() == 2 && fence[0] == "tardy") {
      EXPECT_EQ(formatted(block), block);
    }
    if (fence.size() == 1 && fence[0] == "console") {
      const std::string command = block.substr(2, block.find('\n') - 2);
      const std::string script = R"(warrant() { "$0" "$@"; }; exec 2>&1; )" + command;
      EXPECT_EQ(scratch.run({"bash", "-c", script, warrant_binary()}).out, block.substr(block.find('\n') + 1))
          << command;
      ++commands;
    }
    fence = split_words(line.substr(3));
    block.clear();
  }
  EXPECT_GE(commands, 7);
}

TEST(Examples, AnMcpClientPlaysTheMembers) {
  const os::Finished played = Scratch().run({"python3", source_path("examples/play_members.py"), warrant_binary()});
  EXPECT_THAT(played.out, testing::EndsWith("Frozen at the trust hardened: Nairobi is the capital of Kenya.\n"))
      << played.err;
}

TEST(Examples, TheSlotsOfReceiveTakeTheirAnswers) {
  const Scratch scratch;
  for (const char* name : {"bbc.ttl", "geography.csv"}) {
    scratch.write(name, must(read_file(source_path("examples") / name)));
  }
  const Daemon daemon(scratch, must(read_file(source_path("examples/receive.tardy"))));
  EXPECT_AT(daemon.claim("origin", "Doctor Who was created at Broadcasting House."), "/reason", "contradiction");
  EXPECT_AT(daemon.claim("origin", "Doctor Who was created at BBC Television Centre in 1963."), "/status", "verified");
  EXPECT_AT(daemon.claim("capital", "Paris is the capital of France."), "/provenance/trust", "sovereign");
}

// Each line of the file that should be reported ends in "// CODE", and perhaps what the fix must mention.
TEST(Check, ReportsEveryMistakeAtOnce) {
  const Path path = source_path("tests/tardy/mistakes.tardy");
  const JsonObject report = Scratch().warrant_json({"check", "--json", path});
  std::multimap<std::int64_t, std::string> found;
  for (const char* severity : {"errors", "warnings"}) {
    for (const Json& each : report.at(severity).as_array()) {
      found.emplace(each.at("line").as_int64(), member(each, "/code") + " " + member(each, "/fix"));
    }
  }
  const std::string text = must(read_file(path));
  std::int64_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    const std::size_t mark = line.find(" // ");
    ASSERT_EQ(found.count(++number), mark == std::string_view::npos ? 0U : 1U) << line << "\n" << to_json(report);
    if (mark == std::string_view::npos) continue;
    for (const std::string_view word : split_words(line.substr(mark + 4))) {
      EXPECT_THAT(found.find(number)->second, HasSubstr(std::string(word))) << line;
    }
  }
}

TEST(Check, DeepOrHugeProgramsGetALocatedError) {
  std::string doubling = "agent A0 { let v: int = 0 }\n";
  std::string chain = "agent A0 {}\n";
  for (int i = 1; i < 5000; ++i) {
    if (i < 40)
      doubling += fmt::format("agent A{0} {{ let l: Agent = spawn A{1} let r: Agent = spawn A{1} }}\n", i, i - 1);
    chain.insert(0, fmt::format("agent A{} {{ let next: Agent = spawn A{} }}\n", i, i - 1));
  }
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {repeated("agent A {", 100'000), "agent-depth"},
           {"agent A { let x: int = " + repeated("(", 100'000), "expected"},
           {doubling, "agents limit"},
           {chain, "agent-depth"},
           {"agent A { let a: Agent = spawn A }", "without end"},
           {"agent " + repeated("a", 129) + " {}", "tardy-name-size"},
           {"agent A @invariant(" + repeated("non_empty,", 17) + ") {}", "invariants limit"},
           {"agent A {\n" + repeated("let x: = 1\n", 500) + "}", "tardy-errors"},
           {"agent A { let s: str = \"open }", "never"},
           {"", "no agent"}}) {
    EXPECT_THAT(render(tardy::compile(SourceFile("main.tardy", text)).diagnostics),
                testing::AllOf(HasSubstr("main.tardy:"), HasSubstr(message)));
  }
  EXPECT_FALSE(
      has_errors(tardy::compile(SourceFile("main.tardy", repeated("agent A {", 64) + repeated("}", 64))).diagnostics));
}

TEST(Run, AnOversizedValueIsRefusedAndTheRestLoads) {
  const Scratch scratch;
  scratch.write("main.tardy", "agent A { let s: str = \"" + std::string(kMiB + 1, 'x') + "\" let n: int = 1 }");
  const JsonObject run = scratch.warrant_json({"run", "main.tardy", "--json"});
  EXPECT_AT(run, "/failures/0", testing::AllOf(HasSubstr("main.tardy:1"), HasSubstr("value-size")));
  EXPECT_AT(run, "/agents/1/path", "A.n");
}

TEST(Run, LineBreaksInStringsAreTheSameHoweverTheFileWasSaved) {
  for (const std::string ending : {"\n", "\r\n", "\r"}) {
    const Scratch scratch;
    scratch.write("main.tardy", replace_all("\xEF\xBB\xBF// note\nagent A { let s: str = \"a\nb\" }", "\n", ending));
    EXPECT_AT(scratch.warrant_json({"run", "main.tardy", "--json"}), "/agents/1/value", "a\nb");
  }
}

TEST(Format, IsStableAndLosesNothingOnScrambledPrograms) {
  const std::string seed =
      must(read_file(source_path("examples/panel.tardy"))) + must(read_file(source_path("examples/receive.tardy")));
  const auto squeezed = [](std::string text) {
    std::erase_if(text, is_space);
    return text;
  };
  std::mt19937 random(1);
  int parsed = 0;
  for (int round = 0; round < 600; ++round) {
    std::string text = seed;
    const std::size_t at = random() % text.size();
    if (round % 3 == 0) text.erase(at, random() % 30);
    if (round % 3 == 1) text.insert(at, seed.substr(random() % seed.size(), random() % 30));
    if (round % 3 == 2) text.insert(at, random() % 2 == 0 ? "\n\n\t " : " // note\n");
    tardy::compile(SourceFile("main.tardy", text));
    const std::optional<std::string> once = formatted(text);
    if (!once) continue;
    ++parsed;
    ASSERT_EQ(formatted(*once), once) << text;
    ASSERT_EQ(squeezed(*once), squeezed(text));
  }
  EXPECT_GT(parsed, 200);
}

TEST(Run, ExecNeedsTheOperatorAndTheStateIsLeftAlone) {
  const Scratch scratch;
  scratch.write("main.tardy", R"(agent A { out: str = exec("touch ran; echo done") })");
  const os::Finished refused = scratch.warrant({"run", "main.tardy"});
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.err, HasSubstr("--allow-exec"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "ran"));
  EXPECT_AT(scratch.warrant_json({"run", "main.tardy", "--allow-exec", "--json"}), "/agents/1/value", "done");
  EXPECT_FALSE(std::filesystem::exists(scratch / "state"));
}

TEST(Serve, ABrokenProgramIsShownAndLeavesNoState) {
  const Scratch scratch;
  scratch.write("main.tardy", "agent A {\n  let x: int = \"one\"\n}\n");
  const os::Finished served = scratch.warrant({"serve", "main.tardy"});
  EXPECT_EQ(served.exit_code, 2);
  EXPECT_THAT(served.err, testing::AllOf(HasSubstr("main.tardy:2:16"), HasSubstr("let x: int = \"one\"")));
  EXPECT_FALSE(std::filesystem::exists(scratch / "state"));
}

}  // namespace
}  // namespace warrant::test
