// Programs that carry what is expected of them: the cases in this folder, the examples and the guide.
#include <map>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "ail/support.h"
#include "base/text.h"
#include "lang/ail/catalog.h"

namespace warrant::lang::ail {
namespace {

using testing::HasSubstr;

// The comment after the code on each line that has both.
std::map<std::uint32_t, std::string> trailing_comments(const std::string& source) {
  constexpr std::string_view kMark = "  -- ";
  std::map<std::uint32_t, std::string> comments;
  std::uint32_t number = 0;
  for (const std::string_view line : split_lines(source)) {
    ++number;
    if (const std::size_t at = line.rfind(kMark); at != std::string_view::npos)
      comments[number] = line.substr(at + kMark.size());
  }
  return comments;
}

std::vector<std::string> code_blocks(const std::string& page) {
  constexpr std::string_view kOpening = "```ailang\n";
  std::vector<std::string> blocks;
  for (std::size_t at = page.find(kOpening); at != std::string::npos; at = page.find(kOpening, at)) {
    at += kOpening.size();
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

std::string promised_output(const std::string& source) {
  constexpr std::string_view kHeading = "-- Output:\n";
  const std::size_t at = source.find(kHeading);
  return at == std::string::npos ? ""
                                 : replace_all("\n" + source.substr(at + kHeading.size()), "\n-- ", "\n").substr(1);
}

// No answer below waits for a time limit, so a busy machine changes none.
CheckReport check_patiently(const Program& program, int random_cases = CheckOptions().random_cases) {
  constexpr std::chrono::minutes kPatience(9);
  return program.check({.goal_time = kPatience, .random_cases = random_cases, .total_time = kPatience});
}

void expect_sound_and_tidy(const Program& program, const std::string& source) {
  const CheckReport report = check_patiently(program);
  EXPECT_EQ(render(report.diagnostics), "");
  for (const ContractResult& contract : report.contracts)
    EXPECT_EQ(contract.status, ContractStatus::kProved) << contract.detail();
  const TestReport tests = program.test();
  EXPECT_TRUE(tests.passed()) << tests.text();
  EXPECT_EQ(format(SourceFile("test.ail", source)).text, source);
}

TEST(AilDiagnostics, EachMistakeIsReportedOnItsLineWithAFix) {
  for (const std::string& path : ail_files_in("tests/ail/diagnostics")) {
    const CheckReport report = check_patiently(program_at(path));
    std::map<std::uint32_t, std::string> reported;
    for (const Diagnostic& diagnostic : report.diagnostics) {
      reported[diagnostic.position.line] += diagnostic.code;
      EXPECT_NE(diagnostic.fix, "") << render(diagnostic);
    }
    EXPECT_EQ(reported, trailing_comments(text_at(path))) << report.text();
  }
}

TEST(AilDiagnostics, TheManualListsEveryCodeThatTheCasesProvoke) {
  const std::string manual = text_at("docs/ailang-errors.md");
  for (const std::string& path : ail_files_in("tests/ail/diagnostics")) {
    for (const auto& [line, code] : trailing_comments(text_at(path))) EXPECT_THAT(manual, HasSubstr("`" + code + "`"));
  }
}

// A comment reads "STATUS" or "STATUS: part of the detail". No inputs are sampled, so the solver alone is tested.
TEST(AilContracts, EachHasTheStatusWrittenBesideIt) {
  for (const std::string& path : ail_files_in("tests/ail/contracts")) {
    const Program program = program_at(path);
    ASSERT_TRUE(program.ok()) << render(program.diagnostics());
    std::map<std::uint32_t, std::string> expected = trailing_comments(text_at(path));
    const CheckReport report = check_patiently(program, 0);
    EXPECT_EQ(report.contracts.size(), expected.size()) << path;
    for (const ContractResult& contract : report.contracts) {
      SCOPED_TRACE(contract.function + ": " + contract.detail());
      const std::vector<std::string_view> words = split(expected[contract.position.line], ':');
      const std::string status(*string_at(contract.json(), "status"));
      EXPECT_TRUE(words[0] == "not proved" ? status != "proved" : status == words[0]) << status;
      if (words.size() > 1) {
        EXPECT_THAT(contract.detail(), HasSubstr(std::string(trim(words[1]))));
      } else if (words[0] == "proved") {
        EXPECT_EQ(contract.detail(), "");
      }
    }
  }
}

TEST(AilPrograms, TheirOwnTestsPass) {
  for (const std::string& path : ail_files_in("tests/ail/programs")) {
    const TestReport report = program_at(path).test();
    EXPECT_TRUE(report.passed()) << report.text();
    EXPECT_EQ(report.count(TestResult::Status::kSkipped), 0);
    EXPECT_GT(report.count(TestResult::Status::kPassed), 0);
  }
}

TEST(AilExamples, AreTaggedAndPrintWhatTheySay) {
  EXPECT_GE(examples().size(), 40);
  const test::Scratch scratch;
  for (const Example& example : examples()) {
    SCOPED_TRACE(example.name);
    EXPECT_FALSE(example.tags.empty() || example.summary.empty());
    const std::string path = "examples/ail/" + example.name + ".ail";
    expect_sound_and_tidy(program_at(path), example.source);
    const os::Finished run = scratch.warrant({"run", test::source_path(path), "--caps", "IO,FS,Env,Clock,Rand"});
    EXPECT_EQ(run.out, promised_output(example.source)) << run.err;
  }
}

TEST(AilGuide, ItsProgramsCheckAndPrintWhatTheySay) {
  for (const char* page : {"docs/ailang.md", "docs/ailang-contracts.md"}) {
    const std::vector<std::string> blocks = code_blocks(text_at(page));
    EXPECT_FALSE(blocks.empty());
    for (const std::string& source : blocks) {
      SCOPED_TRACE(source);
      const Program program = program_from(source);
      expect_sound_and_tidy(program, source);
      std::string output;
      if (program.entry()) run_with_io(program, output);
      EXPECT_EQ(output, promised_output(source));
    }
  }
}

TEST(AilCatalog, EveryLibraryFunctionIsDocumentedAndNamedInTheGuide) {
  const std::string page(guide());
  for (const Interface& module : standard_library()) {
    const std::size_t row = page.rfind(fmt::format("| `{}` |", module.module));
    ASSERT_NE(row, std::string::npos) << module.module;
    const std::string line = replace_all(page.substr(row, page.find('\n', row) - row), "`", " ");
    for (const Symbol& symbol : module.symbols) {
      EXPECT_NE(symbol.doc, "") << symbol.name;
      const bool is_current = symbol.kind == "func" && !symbol.doc.starts_with("The older name");
      EXPECT_TRUE(!is_current || contains(line, " " + symbol.name + " ")) << module.module << " " << symbol.name;
    }
  }
}

TEST(AilCatalog, SearchesPutTheBestMatchFirst) {
  EXPECT_EQ(search_builtins("PRINTLN").at(0).signature, "func println(text: string) -> () ! {IO}");
  EXPECT_EQ(search_builtins("_IO_println").at(0).effect, "IO");
  EXPECT_EQ(test::must(find_builtins("_str_len")).at(0).type, "(string) -> int");
  EXPECT_EQ(search_examples(examples(), "parse json").at(0).name, "json_parse");
  EXPECT_EQ(search_docs("sortBy").at(0).title, "std/list.sortBy");
  EXPECT_THAT(test::error_of(find_builtins("fodl")), HasSubstr("foldl"));
  EXPECT_FALSE(guide_section(kPrinciples).empty() || guide_section(kWorkflow).empty());
}

}  // namespace
}  // namespace warrant::lang::ail
