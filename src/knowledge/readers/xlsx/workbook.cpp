#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/readers/readers.h"
#include "knowledge/readers/xlsx/number_format.h"
#include "knowledge/readers/xlsx/xml.h"
#include "knowledge/tables/lines.h"

namespace warrant::knowledge {
namespace {

struct CellAddress {
  std::uint32_t column = 0;
  std::uint32_t line = 0;

  // "AB12"
  static CellAddress parse(std::string_view text) {
    std::uint64_t letters = 0;
    for (; !text.empty() && is_upper(text[0]); text.remove_prefix(1)) {
      letters =
          std::min<std::uint64_t>(letters * 26 + static_cast<unsigned>(text[0] - 'A' + 1), kColumnCount.value + 1);
    }
    return {static_cast<std::uint32_t>(letters - 1), static_cast<std::uint32_t>(parse_integer(text).value_or(0))};
  }
};

std::size_t attribute_number(std::string_view text) {
  return static_cast<std::size_t>(parse_integer(text).value_or(0));
}

// A string may come in runs, with a pronunciation guide and raised footnote numbers that are not part of it.
class RichText {
 public:
  void open(std::string_view element, XmlAttributes attributes) {
    in_guide_ = in_guide_ || element == "rPh";
    if (element == "vertAlign") is_raised_ = attributes["val"] == "superscript";
  }
  void close(std::string_view element, const std::string& text) {
    if (element == "t" && !in_guide_ && !(is_raised_ && is_footnote(text))) text_ += text;
    in_guide_ = in_guide_ && element != "rPh";
    is_raised_ = is_raised_ && element != "r";
  }
  std::string take() { return replace_all(std::exchange(text_, {}), "_x000D_", ""); }

 private:
  // Not the power of "m2" or of "10".
  [[nodiscard]] bool is_footnote(const std::string& run) const {
    return !text_.empty() && !is_digit(text_.back()) && run.find_first_not_of("0123456789, ") == std::string::npos &&
           find_unit(text_.substr(text_.find_last_of(" (/") + 1) + run) == nullptr;
  }

  std::string text_;
  bool in_guide_ = false;
  bool is_raised_ = false;
};

struct Workbook {
  struct Sheet {
    std::string name;
    std::string member;
    bool hidden = false;
  };

  std::vector<Sheet> sheets;
  std::vector<std::string> strings;
  std::vector<NumberFormat> styles;
  bool counts_from_1904 = false;
  bool awaits_calculation = false;  // Its writer computes nothing, and stores 0 for each formula.
};

Status read_sheet_list(ZipArchive& archive, Workbook& book) {
  std::map<std::string, std::string> members;
  const auto on_relation = [&](std::string_view, XmlAttributes attributes) {
    const std::string_view target = attributes["Target"];
    members[std::string(attributes["Id"])] =
        target.starts_with('/') ? std::string(target.substr(1)) : "xl/" + std::string(target);
    return Status();
  };
  WARRANT_TRY(read_xml_member(archive, "xl/_rels/workbook.xml.rels", {.open = on_relation}));
  const auto on_element = [&](std::string_view element, XmlAttributes attributes) {
    if (attributes["date1904"] == "1" || attributes["date1904"] == "true") book.counts_from_1904 = true;
    if (attributes["fullCalcOnLoad"] == "1" || attributes["fullCalcOnLoad"] == "true") book.awaits_calculation = true;
    if (element == "sheet") {
      book.sheets.push_back({std::string(attributes["name"]), members[std::string(attributes["id"])],
                             attributes["state"].ends_with("idden")});
    }
    return kFileCount.check(book.sheets.size());
  };
  return read_xml_member(archive, "xl/workbook.xml", {.open = on_element});
}

Status read_shared_strings(ZipArchive& archive, Workbook& book) {
  RichText text;
  const auto open = [&](std::string_view element, XmlAttributes attributes) {
    text.open(element, attributes);
    return Status();
  };
  const auto close = [&](std::string_view element, const std::string& content) {
    text.close(element, content);
    if (element == "si") book.strings.push_back(text.take());
    return kCellCount.check(book.strings.size());
  };
  const std::string member = "xl/sharedStrings.xml";
  return archive.has(member) ? read_xml_member(archive, member, {open, close}) : Status();
}

Status read_styles(ZipArchive& archive, Workbook& book) {
  std::map<std::size_t, std::string> codes;
  bool in_cell_styles = false;
  const auto open = [&](std::string_view element, XmlAttributes attributes) {
    const std::size_t id = attribute_number(attributes["numFmtId"]);
    if (element == "numFmt") codes[id] = attributes["formatCode"];
    if (element == "cellXfs" || element == "cellStyleXfs") in_cell_styles = element == "cellXfs";
    if (element == "xf" && in_cell_styles) book.styles.push_back(NumberFormat::from(static_cast<int>(id), codes[id]));
    return kCellCount.check(book.styles.size());
  };
  const std::string member = "xl/styles.xml";
  return archive.has(member) ? read_xml_member(archive, member, {.open = open}) : Status();
}

class SheetReader {
 public:
  SheetReader(const Workbook& book, std::uint64_t archive_size) : book_(book), archive_size_(archive_size) {}

  Result<Grid> read(ZipArchive& archive, const Workbook::Sheet& sheet) {
    grid_.part = sheet.name;
    WARRANT_TRY(read_xml_member(archive, sheet.member,
                                {[&](auto element, auto attributes) { return open(element, attributes); },
                                 [&](auto element, const auto& text) { return close(element, text); }}));
    return std::move(grid_);
  }

  [[nodiscard]] const std::vector<std::uint32_t>& uncalculated_lines() const { return uncalculated_lines_; }

 private:
  Status open(std::string_view element, XmlAttributes attributes) {
    text_.open(element, attributes);
    if (element == "row") {
      line_ = attributes["r"].empty() ? line_ + 1 : static_cast<std::uint32_t>(attribute_number(attributes["r"]));
      row_ = {.line = line_};
      column_ = 0;
    } else if (element == "c") {
      if (!attributes["r"].empty()) column_ = CellAddress::parse(attributes["r"]).column;
      type_ = attributes["t"];
      lacks_result_ = false;
      style_ = attribute_number(attributes["s"]);
      return kColumnCount.check(std::uint64_t{column_} + 1);
    } else if (element == "mergeCell") {
      return fill_down(attributes["ref"]);
    }
    return {};
  }

  Status close(std::string_view element, const std::string& text) {
    text_.close(element, text);
    if (element == "f") lacks_result_ = true;
    if (element == "v") {
      lacks_result_ = lacks_result_ && (text.empty() ? type_ != "str" : text == "0" && book_.awaits_calculation);
      return lacks_result_ ? Status() : add_stored_value(text);
    }
    if (element == "c" && lacks_result_) uncalculated_lines_.push_back(line_);
    if (element == "is") return add(row_, column_, text_.take(), false);
    if (element == "c") ++column_;
    if (element == "row" && !row_.cells.empty()) grid_.rows.push_back(std::exchange(row_, {}));
    return {};
  }

  Status add_stored_value(const std::string& value) {
    if (type_ == "s") {
      const std::size_t number = attribute_number(value);
      if (number >= book_.strings.size()) return fail("line {}: a cell refers to text that the workbook lacks", line_);
      return add(row_, column_, book_.strings[number], false);
    }
    if (type_ == "b") return add(row_, column_, value == "1" ? "yes" : "no", false);
    if (!type_.empty() && type_ != "n") return add(row_, column_, value, false);
    const NumberFormat format = style_ < book_.styles.size() ? book_.styles[style_] : NumberFormat();
    return add(row_, column_, format.spell(value, book_.counts_from_1904),
               format.kind <= NumberFormat::Kind::kPercent || format.kind == NumberFormat::Kind::kElapsed);
  }

  // Many cells can share one long string, which is inflation of another kind.
  Status add(Row& row, std::uint32_t column, std::string_view text, bool is_typed) {
    WARRANT_TRY(check_inflation(archive_size_, bytes_ += text.size() + 1));
    row.add(column, text, is_typed);
    return kCellCount.check(++cells_);
  }

  // Cells merged down a column all hold the value at the top.
  Status fill_down(std::string_view range) {
    const CellAddress top = CellAddress::parse(range.substr(0, range.find(':')));
    const CellAddress bottom = CellAddress::parse(range.substr(range.find(':') + 1));
    auto row = std::ranges::lower_bound(grid_.rows, top.line, {}, &Row::line);
    if (row == grid_.rows.end() || row->line != top.line) return {};
    const auto source = std::ranges::find(row->cells, top.column, &Cell::column);
    if (source == row->cells.end()) return {};
    for (++row; row != grid_.rows.end() && row->line <= bottom.line && row->text(top.column).empty(); ++row) {
      WARRANT_TRY(add(*row, top.column, source->text, source->is_typed));
      std::ranges::sort(row->cells, {}, &Cell::column);
    }
    return {};
  }

  const Workbook& book_;
  std::uint64_t archive_size_;
  Grid grid_;
  Row row_;
  RichText text_;
  std::uint32_t line_ = 0;
  std::uint32_t column_ = 0;
  std::string type_;
  std::size_t style_ = 0;
  bool lacks_result_ = false;
  std::vector<std::uint32_t> uncalculated_lines_;
  std::uint64_t cells_ = 0;
  std::uint64_t bytes_ = 0;
};

// A cover has a cell to a line, with gaps and sentences. A list has neither.
bool is_page_of_text(const std::vector<Row>& rows) {
  return std::ranges::all_of(rows, [](const Row& row) { return row.cells.size() == 1; }) &&
         std::ranges::adjacent_find(rows, follows_gap) != rows.end() && std::ranges::any_of(rows, [](const Row& row) {
           constexpr std::size_t kSentence = 8;
           return split_words(row.cells[0].text).size() >= kSentence;
         });
}

}  // namespace

Status read_xlsx(std::string_view bytes, Sink& sink) {
  if (bytes.empty()) return {};
  // The signature of the compound file in which Office keeps both.
  if (bytes.starts_with("\xD0\xCF\x11\xE0"))
    return fail("the workbook is encrypted with a password, or is an old .xls file; save it as xlsx with no password");
  ZipArchive archive = WARRANT_TRY(ZipArchive::open(bytes));
  Workbook book;
  WARRANT_TRY(read_sheet_list(archive, book));
  WARRANT_TRY(read_shared_strings(archive, book));
  WARRANT_TRY(read_styles(archive, book));
  std::vector<std::string> names;
  names.reserve(book.sheets.size());
  for (const Workbook::Sheet& sheet : book.sheets) names.push_back(sheet.name);
  const std::size_t tables_before = sink.sheets().size();
  const SourceOptions& options = sink.file().options;
  for (const std::string& name : WARRANT_TRY(chosen_tables(names, options))) {
    const Workbook::Sheet& sheet = *std::ranges::find(book.sheets, name, &Workbook::Sheet::name);
    if (sheet.hidden && options.table.empty()) {
      sink.warn(fmt::format("the hidden sheet {0} is not read; ask for it with ?sheet={0}", name));
      continue;
    }
    SheetReader reader(book, bytes.size());
    Grid grid = WARRANT_TRY(reader.read(archive, sheet));
    if (const std::vector<std::uint32_t>& lines = reader.uncalculated_lines(); !lines.empty()) {
      sink.warn(fmt::format("line {} of {}: {} never calculated, and so unknown; open the workbook and save it again",
                            lines[0], name, count_of(lines.size(), "formula was", "formulas were")));
    }
    const bool has_cells = !grid.rows.empty();
    const std::size_t before = sink.sheets().size();
    const std::size_t warnings = sink.index().catalog.warnings.size();
    if (grid.rows.size() > 1 && !is_page_of_text(grid.rows)) sink.add_table(std::move(grid));
    if (has_cells && sink.sheets().size() == before && sink.index().catalog.warnings.size() == warnings)
      sink.warn(fmt::format("the sheet {} holds no table: there is no header with rows below it", name));
  }
  if (sink.sheets().size() == tables_before && sink.table_status() && !sink.file().may_be_empty)
    return fail("no sheet that was read holds a table, which is a header with rows below it; it has {}",
                join_in_words(names));
  return {};
}

}  // namespace warrant::knowledge
