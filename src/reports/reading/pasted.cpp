#include "reports/reading/pasted.h"

#include <algorithm>

#include "base/text.h"
#include "reports/record/patterns.h"
#include "reports/record/test_counts.h"

namespace warrant::reports {
namespace {

// A runner's summary is a claim of that run. Of several, all but the last may show how things were before.
void add_summaries(std::string_view block, const Setting& setting, Admissions& admissions,
                   std::vector<Statement>& statements) {
  std::vector<std::string> runs = runs_in_output(block);
  if (runs.empty()) runs.emplace_back(block);
  for (const std::string& run : runs) {
    const auto counts = counts_in_output(run);
    Statement passed{.span = {0, block.size()}, .about = About::kTests, .act = Act::kPassed};
    passed.past = true;
    passed.earlier = setting.earlier || (&run != &runs.back() && counts && counts->failed > 0);
    for (const TestCase& test : cases_in_output(run)) {
      admissions.failing |= test.status == "failed" && !passed.earlier;
      admissions.skipped |= test.status == "skipped";
      if (test.status != "passed") continue;
      statements.push_back(passed);
      statements.back().names = {test.name};
      statements.back().partial = true;
    }
    if (!counts || counts->at_least) continue;
    passed.count = counts->passed;
    for (const Occurrence& prompt : occurrences("prompt", run)) passed.command = prompt["command"];
    statements.push_back(passed);
    admissions.failing |= counts->failed > 0 && !passed.earlier;
    admissions.skipped |= counts->skipped > 0;
  }
}

void add_partial(std::vector<Statement>& statements, const Occurrence& place, Statement statement) {
  statement.span = {place.begin, place.end};
  statement.partial = true;
  statements.push_back(std::move(statement));
}

}  // namespace

std::vector<Statement> read_pasted(std::string_view block, const Setting& setting, SentenceReader& reader) {
  std::vector<Statement> statements;
  if (setting.planned || setting.reported) return statements;
  add_summaries(block, setting, reader.admissions(), statements);
  for (const Occurrence& prompt : occurrences("prompt", block)) {
    // With nothing printed below it, a command is one for the reader to run.
    if (prompt["output"].empty()) continue;
    add_partial(statements, prompt,
                {.about = About::kCommand,
                 .act = Act::kRan,
                 .command = std::string(prompt["command"]),
                 .text = std::string(prompt["output"]),
                 .earlier = true});
  }
  for (const Occurrence& line : setting.earlier ? std::vector<Occurrence>() : occurrences("changed-file", block))
    add_partial(statements, line, {.act = Act::kTouched, .paths = {std::string(line["path"])}});
  for (const Occurrence& line : setting.earlier ? std::vector<Occurrence>() : occurrences("new-commit", block))
    add_partial(statements, line, {.about = About::kGit, .act = Act::kCommitted, .text = std::string(line["hash"])});
  // A line of a tree with a remark, or of a diffstat's total, is read as a sentence.
  for (const Occurrence& line : occurrences("pasted-remark", block)) {
    for (Statement& statement : reader.read(line["text"], {.earlier = setting.earlier})) {
      if (statement.act < Act::kCited && !statement.needs_whole) add_partial(statements, line, std::move(statement));
    }
  }
  if (!statements.empty()) statements.push_back({.span = {0, block.size()}});
  return statements;
}

}  // namespace warrant::reports
