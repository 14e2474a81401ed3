#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/readers/readers.h"

namespace warrant::knowledge {
namespace {

// RFC 4180, with any line ending and with spaces allowed around a quoted field.
class RecordReader {
 public:
  RecordReader(std::string_view text, char delimiter, std::uint32_t first_line = 1)
      : rest_(text), delimiter_(delimiter), line_(first_line) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  Result<Row> next() {
    Row row{.line = line_};
    row.cells.reserve(width_);
    for (;;) {
      WARRANT_TRY(read_field(row));
      if (++row.fields > kColumnCount.value) return at_line(row.line, kColumnCount.refuse());
      if (!rest_.starts_with(delimiter_)) break;
      rest_.remove_prefix(1);
    }
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
    row.breaks = line_++ - row.line;
    width_ = row.cells.size();
    return row;
  }

 private:
  static Failure at_line(std::uint32_t line, const Failure& failure) {
    return fail_with(failure.value().code, "line {}: {}", line, failure.value().message);
  }

  [[nodiscard]] std::size_t field_end(std::size_t from) const {
    while (from < rest_.size() && rest_[from] != delimiter_ && rest_[from] != '\n' && rest_[from] != '\r') ++from;
    return from;
  }

  [[nodiscard]] std::size_t closing_quote(std::size_t open) const {
    std::size_t quote = rest_.find('"', open + 1);
    while (quote != std::string_view::npos && rest_.substr(quote + 1).starts_with('"'))
      quote = rest_.find('"', quote + 2);
    return quote;
  }

  Status read_field(Row& row) {
    const std::size_t open = rest_.find_first_not_of(' ');
    if (open != std::string_view::npos && rest_[open] == '"') {
      const std::size_t close = closing_quote(open);
      if (close == std::string_view::npos) return fail("line {}: a quoted field is never closed", line_);
      const std::string_view inside = rest_.substr(open + 1, close - open - 1);
      const auto breaks = std::max(std::ranges::count(inside, '\n'), std::ranges::count(inside, '\r'));
      const std::size_t end = field_end(close + 1);
      if (trim(rest_.substr(close + 1, end - close - 1)).empty()) {
        row.add(row.fields, replace_all(inside, "\"\"", "\""));
        line_ += static_cast<std::uint32_t>(breaks);
        rest_.remove_prefix(end);
        return {};
      }
      // "Big" Tent is plain text that starts with a quotation, unless that would swallow cells.
      if (breaks != 0 || inside.find(delimiter_) != std::string_view::npos) {
        return fail("line {}: text follows the closing quote of a field; double any quote inside it", line_);
      }
    }
    const std::size_t end = field_end(0);
    row.add(row.fields, rest_.substr(0, end));
    rest_.remove_prefix(end);
    return {};
  }

  std::string_view rest_;
  char delimiter_;
  std::uint32_t line_;
  std::size_t width_ = 0;
};

struct DelimiterFit {
  std::size_t agreeing = 0;  // Records with the most usual number of fields, if that is above one.
  std::size_t fields = 0;
  std::size_t sampled = 0;

  auto operator<=>(const DelimiterFit&) const = default;
};

DelimiterFit fit_of(std::string_view text, char delimiter) {
  constexpr std::size_t kSample = 100;
  DelimiterFit fit;
  std::map<std::size_t, std::size_t> records_by_width;
  for (RecordReader reader(text, delimiter); !reader.at_end() && fit.sampled < kSample;) {
    const Result<Row> row = reader.next();
    if (!row) break;
    if (row->cells.empty() || row->is_comment()) continue;
    ++fit.sampled;
    if (row->fields == 1) continue;
    const std::size_t agreeing = ++records_by_width[row->fields];
    if (agreeing > fit.agreeing) fit = {agreeing, row->fields, fit.sampled};
  }
  return fit;
}

char detect_delimiter(std::string_view text) {
  char best = ',';
  std::size_t most = 0;
  // In a tie the comma loses, since it is the one that also occurs within values.
  for (const char candidate : {'\t', ';', ',', '|'}) {
    const std::size_t agreeing = fit_of(text, candidate).agreeing;
    if (agreeing > most) std::tie(best, most) = std::pair(candidate, agreeing);
  }
  return best;
}

}  // namespace

Status read_delimited(std::string_view text, Sink& sink) {
  std::optional<char> delimiter = sink.file().options.delimiter;
  std::uint32_t first_line = 1;
  if (const std::string_view hint = text.substr(0, text.find_first_of("\r\n"));
      hint.size() == 5 && hint.starts_with("sep=")) {  // Excel's way to name the delimiter.
    delimiter = delimiter.value_or(hint.back());
    text.remove_prefix(std::min(text.size(), text.substr(5).starts_with("\r\n") ? std::size_t{7} : 6));
    ++first_line;
  }
  Grid grid{.delimiter = delimiter ? *delimiter : detect_delimiter(text)};
  grid.notes.push_back(grid.delimiter == '\t' ? "separated by tabs"
                                              : fmt::format("separated by \"{}\"", grid.delimiter));
  grid.more = [reader = RecordReader(text, grid.delimiter, first_line)]() mutable -> Result<Row> {
    while (!reader.at_end()) {
      Result<Row> row = reader.next();
      if (!row || !row->cells.empty()) return row;
    }
    return Row();
  };
  sink.add_table(std::move(grid));
  return {};
}

bool looks_tab_separated(std::string_view text) {
  // Any number of notes may follow some rows of several fields.
  constexpr std::size_t kTellingRows = 5;
  std::size_t rows = 0;
  std::uint32_t fields = 0;
  for (RecordReader reader(text, '\t'); rows < kTellingRows && !reader.at_end(); ++rows) {
    const Result<Row> row = reader.next();
    if (!row || row->cells.size() < 3 || (rows != 0 && row->fields != fields)) break;
    fields = row->fields;
  }
  if (rows == kTellingRows) return true;
  const DelimiterFit fit = fit_of(text, '\t');
  return fit.agreeing >= 2 && fit.agreeing * 4 >= fit.sampled * 3 && !text.starts_with('\t');
}

}  // namespace warrant::knowledge
