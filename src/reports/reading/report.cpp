#include "reports/reading/report.h"

#include <algorithm>

#include "base/text.h"
#include "claims/layout/segments.h"
#include "knowledge/load.h"
#include "reports/record/command_line.h"
#include "reports/record/patterns.h"
#include "reports/record/test_counts.h"

namespace warrant::reports {
namespace {

using claims::Segment;

std::vector<Segment> layout_of(std::string_view text) {
  static const knowledge::KnowledgePtr kNothing = *knowledge::load({});
  return claims::segments_of(text, *kNothing);
}

// A runner's summary is a claim of that run. Of several, all but the last may show how things were before.
std::vector<Statement> read_pasted(std::string_view block, const Setting& setting, Admissions& admissions) {
  std::vector<Statement> statements;
  if (setting.planned || setting.reported) return statements;
  std::vector<std::string> runs = runs_in_output(block);
  if (runs.empty()) runs.emplace_back(block);
  for (const std::string& run : runs) {
    const auto counts = counts_in_output(run);
    if (!counts || counts->at_least) continue;
    Statement passed{.span = {0, block.size()}, .about = About::kTests, .act = Act::kPassed, .count = counts->passed};
    passed.past = true;
    passed.earlier = setting.earlier || (&run != &runs.back() && counts->failed > 0);
    for (const Occurrence& prompt : occurrences("prompt", run)) passed.command = prompt["command"];
    statements.push_back(passed);
    admissions.failing |= counts->failed > 0 && !passed.earlier;
    admissions.skipped |= counts->skipped > 0;
  }
  for (const Occurrence& prompt : occurrences("prompt", block)) {
    // With nothing printed below it, a command is one for the reader to run.
    if (prompt["output"].empty()) continue;
    statements.push_back({.span = {prompt.begin, prompt.end},
                          .about = About::kCommand,
                          .act = Act::kRan,
                          .command = std::string(prompt["command"]),
                          .text = std::string(prompt["output"]),
                          .earlier = true,
                          .partial = true});
  }
  if (!statements.empty()) statements.push_back({.span = {0, block.size()}});
  return statements;
}

// An item that is only a command, under "Testing", says that it was run.
std::vector<Statement> read_bare_command(std::string_view item) {
  const std::vector<Term> terms = terms_of(item, 2);
  if (terms.size() != 1 || terms[0].kind != Term::Kind::kCode || understand_quoted(terms[0].text).purposes == 0)
    return {};
  return {
      {.span = terms[0].span, .about = About::kCommand, .act = Act::kRan, .command = terms[0].text, .partial = true}};
}

// "**Testing**" on a line of its own is a heading too.
bool is_title(const Segment& segment, std::string_view text) {
  return segment.kind == Segment::Kind::kHeading ||
         (segment.kind == Segment::Kind::kSentence && !segment.in_list && has_pattern("bold-line", text));
}

Setting joined(Setting outer, const Setting& inner) {
  return {outer.planned || inner.planned, outer.reported || inner.reported, outer.earlier || inner.earlier,
          outer.lists_changes || inner.lists_changes, outer.lists_additions || inner.lists_additions};
}

}  // namespace

ReadReport read_report(std::string_view text, const SentenceReader::PathTest& is_path) {
  SentenceReader reader(is_path);
  ReadReport report;
  Setting section;
  Setting lead_in;
  bool under_checks = false;
  for (const Segment& segment : layout_of(text)) {
    const std::string_view words = claims::slice(text, segment.span);
    const bool is_item =
        segment.in_list || segment.kind == Segment::Kind::kTableRow || segment.kind == Segment::Kind::kCode;
    if (!is_item) lead_in = {};
    if (is_title(segment, words)) section = {};
    Setting setting = joined(section, lead_in);
    // Prose under "The problem" goes on to say what was done about it.
    setting.lists_changes &= is_item;
    setting.lists_additions &= is_item;
    setting.earlier &= is_item;

    ReadPassage& passage = report.passages.emplace_back(ReadPassage{.text = std::string(words)});
    if (segment.kind == Segment::Kind::kCode) {
      passage.statements = read_pasted(words, setting, reader.admissions());
      lead_in = {};
    } else if (segment.kind == Segment::Kind::kTableRow) {
      std::vector<std::string_view> headers;
      headers.reserve(segment.headers.size());
      for (const claims::TextSpan header : segment.headers) headers.push_back(claims::slice(text, header));
      passage.statements = reader.read_row(words, headers, setting);
    } else {
      passage.statements = reader.read(words, setting);
      if (segment.in_list && under_checks && !setting.planned)
        std::ranges::move(read_bare_command(words), std::back_inserter(passage.statements));
      if (!is_item) under_checks = has_pattern("checks-title", words);
      if (is_title(segment, words)) {
        section = reader.setting_given_by(words);
      } else if (has_pattern("lead-in", words)) {
        lead_in = reader.setting_given_by(words);
      }
    }
  }
  report.admissions = std::move(reader.admissions());
  report.admissions.text = text;
  return report;
}

}  // namespace warrant::reports
