// A PDF has only lines, so headings, lists and paragraphs are told by size, marks and spacing. A sentence's line is
// its page.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/readers/documents/outline.h"
#include "knowledge/readers/documents/pdf_lines.h"
#include "knowledge/readers/readers.h"

namespace warrant::knowledge {
namespace {

constexpr double kHeadingSize = 1.1;    // Times the size of the body text.
constexpr double kParagraphGap = 1.25;  // Times the usual distance between lines.
constexpr double kWidestLeading = 2;    // Times the size of the text.
constexpr double kFullLine = 0.75;      // Of the widest. A shorter line was not broken for want of room.

std::string without_figures(std::string text) {
  std::erase_if(text, is_digit);
  return text;
}

// A running head stays where it first stands, since it may say "Draft". Page numbers go.
void drop_running_lines(std::vector<PdfLine>& lines) {
  std::set<std::pair<std::string, long>> seen;
  std::map<std::pair<std::string, long>, int> counts;
  const auto key = [](const PdfLine& line) { return std::pair(without_figures(line.text), std::lround(line.top)); };
  for (const PdfLine& line : lines) counts[key(line)] += line.in_margin && !line.text.ends_with('.') ? 1 : 0;
  std::vector<PdfLine> kept;
  for (PdfLine& line : lines) {
    const bool repeats = line.in_margin && counts[key(line)] > 1;
    const bool is_number = line.in_margin && std::ranges::none_of(line.text, is_alpha) && !line.text.ends_with('.');
    if (is_number || (repeats && !(kept.empty() && seen.insert(key(line)).second))) continue;
    kept.push_back(std::move(line));
  }
  lines = std::move(kept);
}

// The length of "• " or "3. " at the start of a line.
std::size_t pdf_list_marker(std::string_view text) {
  std::size_t length = 0;
  const char32_t first = next_code_point(text, length);
  // Word draws its bullets from the Symbol and Wingdings fonts.
  if (std::u32string_view(U"•◦▪●○■\uF0B7\uF0A7").find(first) != std::u32string_view::npos) return length;
  if (text.starts_with("- ") || text.starts_with("* ")) return 2;
  const std::size_t digits = text.find_first_not_of("0123456789");
  if (digits == 0 || digits > 2) return 0;
  return text.substr(digits, 2) == ". " || text.substr(digits, 2) == ") " ? digits + 2 : 0;
}

class PdfReader {
 public:
  PdfReader(const std::vector<PdfLine>& lines, Sink& sink) : lines_(lines), outline_(sink) {
    std::map<double, std::size_t> amounts;
    for (const PdfLine& line : lines) amounts[line.size] += line.text.size();
    body_size_ = std::ranges::max_element(amounts, {}, [](const auto& each) { return each.second; })->first;
    leading_ = body_size_ * kWidestLeading;
    for (std::size_t at = 0; at < lines.size(); ++at) {
      widest_ = std::max(widest_, lines[at].right - lines[at].left);
      const double gap = at == 0 ? 0 : lines[at].top - lines[at - 1].top;
      if (gap >= body_size_) leading_ = std::min(leading_, gap);
    }
  }

  Status read() {
    for (std::size_t first = 0, end = 0; first < lines_.size(); first = end) {
      for (end = first + 1; end < lines_.size() && continues(lines_[end - 1], lines_[end]);) ++end;
      const PdfLine& line = lines_[first];
      const std::size_t marker = is_heading(line) ? 0 : pdf_list_marker(line.text);
      // Browsers draw their bullets, so there only the indent shows a list.
      const bool indented = !is_heading(line) && line.left > margin_ + body_size_ && first > 0;
      if (!indented) margin_ = line.left;
      WARRANT_TRY(outline_.move_to_depth(marker != 0 || indented ? 1 : 0));
      for (std::size_t at = first; at < end; ++at) add(lines_[at], at == first ? marker : 0);
      if (is_heading(line)) {
        outline_.end_heading(-static_cast<int>(std::lround(line.size)));
      } else {
        outline_.end_paragraph();
      }
    }
    return {};
  }

 private:
  [[nodiscard]] bool is_heading(const PdfLine& line) const {
    return line.size >= body_size_ * kHeadingSize && !line.text.ends_with('.');
  }

  [[nodiscard]] bool continues(const PdfLine& above, const PdfLine& line) const {
    const bool is_open = !contains(".!?:", above.text.substr(above.text.size() - 1));
    const bool is_full = above.right - above.left >= widest_ * kFullLine;
    if (std::abs(above.size - line.size) > 1 || above.text.ends_with(':')) return false;
    if (is_open && is_lower(line.text.front())) return true;
    if (pdf_list_marker(line.text) != 0 && !(is_open && is_full && is_digit(line.text.front()))) return false;
    if (above.bold >= above.text.size() && line.bold == 0 && !is_full) return false;
    const double gap = line.top - above.top;
    if (line.page != above.page || gap < 0) return is_open && is_full;
    return gap <= leading_ * kParagraphGap * line.size / body_size_ && (is_full || is_heading(line));
  }

  void add(const PdfLine& line, std::size_t from) {
    const std::string_view text = line.text;
    const std::size_t bold = std::clamp(line.bold, from, text.size());
    outline_.add_text(text.substr(from, bold - from), line.page, true);
    outline_.add_text(text.substr(bold), line.page);
    if (!text.ends_with('-')) outline_.add_text(" ", line.page);
  }

  const std::vector<PdfLine>& lines_;
  Outline outline_;
  double body_size_ = 0;
  double leading_ = 0;
  double widest_ = 0;
  double margin_ = 0;
};

}  // namespace

Status read_pdf(std::string_view bytes, Sink& sink) {
  PdfText text = WARRANT_TRY(pdf_text(bytes));
  drop_running_lines(text.lines);
  if (text.lines.empty())
    return fail("the PDF holds no text, so it is probably a scan; run it through OCR, or give the original document");
  if (!text.pages_without_text.empty()) {
    sink.warn(fmt::format("no text on {}, such as page {}; a scan is not read",
                          count_of(text.pages_without_text.size(), "page"), text.pages_without_text.front()));
  }
  return PdfReader(text.lines, sink).read();
}

}  // namespace warrant::knowledge
