#include "reports/reading/report.h"

#include <algorithm>

#include "base/text.h"
#include "claims/layout/segments.h"
#include "knowledge/load.h"
#include "reports/reading/pasted.h"
#include "reports/record/patterns.h"

namespace warrant::reports {
namespace {

using claims::Segment;

constexpr std::size_t kDeepestIndent = 80;

std::vector<Segment> layout_of(std::string_view text) {
  static const knowledge::KnowledgePtr kNothing = *knowledge::load({});
  return claims::segments_of(text, *kNothing);
}

Setting joined(const Setting& outer, const Setting& inner) {
  return {outer.planned || inner.planned,
          outer.reported || inner.reported,
          outer.earlier || inner.earlier,
          outer.lists_changes || inner.lists_changes,
          outer.lists_checks || inner.lists_checks,
          outer.sums_up || inner.sums_up,
          inner.lead.empty() ? outer.lead : inner.lead};
}

class LayoutReader {
 public:
  LayoutReader(std::string_view text, const PathTest& is_path) : text_(text), reader_(is_path) {}

  ReadReport run() && {
    ReadReport report;
    for (const Segment& segment : layout_of(text_)) {
      ReadPassage& passage =
          report.passages.emplace_back(ReadPassage{.text = std::string(claims::slice(text_, segment.span))});
      passage.statements = read(segment, passage.text);
    }
    report.admissions = std::move(reader_.admissions());
    report.admissions.text = text_;
    return report;
  }

 private:
  std::vector<Statement> read(const Segment& segment, std::string_view words) {
    if (segment.kind == Segment::Kind::kCode)
      return read_pasted(words, joined(section_, std::exchange(lead_in_, {})), reader_);
    if (segment.kind == Segment::Kind::kTableRow) {
      std::vector<std::string_view> headers;
      headers.reserve(segment.headers.size());
      for (const claims::TextSpan header : segment.headers) headers.push_back(claims::slice(text_, header));
      Setting setting = joined(section_, lead_in_);
      setting.lead.clear();
      return note_list(reader_.read_row(words, headers, setting));
    }
    // The layout joins lines that have no marker, though each may be an item of its own.
    std::vector<Statement> statements;
    std::vector<Occurrence> breaks = occurrences("own-line", words);
    breaks.push_back({.begin = words.size()});
    std::size_t begin = 0;
    for (const Occurrence& end : breaks) {
      const std::string_view line = words.substr(begin, end.begin - begin);
      for (Statement& statement : read_line(segment, line, segment.span.begin + begin)) {
        statement.span = {statement.span.begin + begin, statement.span.end + begin};
        statements.push_back(std::move(statement));
      }
      begin = end.end;
    }
    return statements;
  }

  std::vector<Statement> read_line(const Segment& segment, std::string_view line, std::size_t offset) {
    const std::string_view before = text_.substr(0, offset).substr(offset - std::min(offset, kDeepestIndent));
    const std::string_view indent = before.substr(before.rfind('\n') + 1);
    const bool opens_line = std::ranges::none_of(indent, is_alpha);
    const bool is_title =
        segment.kind == Segment::Kind::kHeading || (!segment.in_list && opens_line && has_pattern("title-line", line));
    const bool is_item =
        !is_title && (segment.in_list || has_pattern("item-line", line) || (opens_line && follows_title(offset)));
    const std::size_t depth = indent.find_first_not_of(' ');
    if (is_title) section_ = {};
    if (!is_item || (opens_line && lead_depth_ && depth <= *lead_depth_)) lead_in_ = {};
    Setting setting = joined(section_, lead_in_);
    // Prose under "The problem" goes on to say what was done about it.
    if (!is_item || !opens_line) setting = {.planned = setting.planned, .reported = setting.reported};
    std::vector<Statement> statements = reader_.read(line, setting);
    if (is_title) {
      section_ = reader_.setting_given_by(line);
    } else if (has_pattern("lead-in", line)) {
      lead_in_ = reader_.setting_given_by(line);
      lead_depth_ = segment.in_list ? std::optional(depth) : std::nullopt;
    }
    if (is_title || has_pattern("lead-in", line)) title_end_ = offset + line.size();
    return is_item ? note_list(std::move(statements)) : statements;
  }

  [[nodiscard]] bool follows_title(std::size_t offset) const {
    return title_end_ > 0 && offset - title_end_ < kDeepestIndent &&
           std::ranges::count(text_.substr(title_end_, offset - title_end_), '\n') == 1;
  }

  // Once an item has named a file and its change, the list is one of changes.
  std::vector<Statement> note_list(std::vector<Statement> statements) {
    lead_in_.lists_changes |= std::ranges::any_of(statements, [](const Statement& one) {
      return one.about == About::kFiles && one.act <= Act::kMoved && !one.negated && !one.paths.empty();
    });
    return statements;
  }

  std::string_view text_;
  SentenceReader reader_;
  Setting section_;
  Setting lead_in_;
  std::optional<std::size_t> lead_depth_;  // The indentation of the item that leads in, if one does.
  std::size_t title_end_ = 0;
};

}  // namespace

ReadReport read_report(std::string_view text, const PathTest& is_path) { return LayoutReader(text, is_path).run(); }

}  // namespace warrant::reports
