#include "knowledge/stored/rows.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "knowledge/build.h"
#include "knowledge/readers/readers.h"
#include "knowledge/stored/paragraphs.h"
#include "knowledge/tables/column_rules.h"

namespace warrant::knowledge {
namespace {

JsonObject heading_of(const Grid& grid) {
  JsonObject heading{{"table", grid.part}, {"header_first", grid.header_first}, {"database", grid.is_stored}};
  JsonObject references;
  for (const auto& [column, table] : grid.foreign_keys) references[std::to_string(column)] = table;
  if (!references.empty()) heading["references"] = std::move(references);
  return heading;
}

Grid grid_under(const JsonObject& heading, std::vector<Row> rows) {
  Grid grid{.part = std::string(string_at(heading, "table").value_or("")),
            .rows = std::move(rows),
            .header_first = bool_at(heading, "header_first") == true,
            .is_stored = bool_at(heading, "database") == true};
  if (const JsonObject* references = object_at(heading, "references")) {
    for (const auto& each : *references) {
      grid.foreign_keys[static_cast<std::uint32_t>(parse_integer(each.key()).value_or(0))] =
          string_at(*references, each.key()).value_or("");
    }
  }
  return grid;
}

// A row gives its distance from the one before, so that a new row changes none of those after it.
JsonArray row_items(const Row& row, std::uint32_t line_before) {
  JsonArray items;
  items.reserve(row.cells.size() + 1);
  items.emplace_back(std::int64_t{row.line} - line_before);
  std::uint32_t column = 0;
  std::uint32_t line = row.line;
  for (const Cell& cell : row.cells) {
    if (cell.column != column) items.emplace_back(cell.column);
    if (cell.line != line) items.emplace_back(JsonObject{{"down", std::int64_t{cell.line} - line}});
    if (cell.is_typed) {
      items.emplace_back(JsonArray()).get_array().emplace_back(cell.text);
    } else {
      items.emplace_back(cell.text);
    }
    column = cell.column + 1;
    line = cell.line;
  }
  return items;
}

const boost::json::string* cell_text_in(const Json& item) {
  return item.is_array() && item.get_array().size() == 1 ? item.get_array()[0].if_string() : item.if_string();
}

// The texts of a heading, without the names of its members.
std::string names_in(const Json& value) {
  std::string names(value.is_string() ? value.get_string().subview() : "");
  if (value.is_array()) {
    for (const Json& item : value.get_array()) names += names_in(item) + ' ';
  } else if (value.is_object()) {
    for (const auto& member : value.get_object()) names += names_in(member.value()) + ' ';
  }
  return names;
}

bool is_stored_row(const Json& line) {
  return line.is_array() && !line.get_array().empty() && line.get_array()[0].is_int64();
}

Result<Row> row_from(const JsonArray& items, std::uint32_t line_before) {
  Row row{.line = line_before + static_cast<std::uint32_t>(items[0].get_int64())};
  std::uint32_t column = 0;
  std::uint32_t line = row.line;
  for (std::size_t i = 1; i < items.size(); ++i) {
    const Json& item = items[i];
    if (const auto* text = cell_text_in(item)) {
      WARRANT_TRY(kColumnCount.check(std::uint64_t{column} + 1));
      row.cells.push_back({.text = std::string(*text), .column = column++, .line = line, .is_typed = item.is_array()});
    } else if (item.is_int64()) {
      column = static_cast<std::uint32_t>(item.get_int64());
    } else if (item.is_object()) {
      line += static_cast<std::uint32_t>(integer_at(item.get_object(), "down").value_or(0));
    }
  }
  return row;
}

// Records need no layout, so their reader gives columns. They are stored by rows all the same.
JsonObject heading_of(const Sheet& sheet) {
  JsonArray columns;
  for (const SheetColumn& column : sheet.columns) {
    JsonObject described{{"header", column.written}, {"inherited", column.is_inherited}};
    if (!column.foreign_key.empty()) described["references"] = column.foreign_key;
    columns.push_back(std::move(described));
  }
  return {{"table", sheet.part},        {"title", sheet.title}, {"path", sheet.path},
          {"complete", sheet.complete}, {"total", sheet.total}, {"columns", std::move(columns)}};
}

// What a sheet has learnt from its file by the time that it is laid out.
JsonObject layout_of(const Sheet& sheet) {
  JsonObject layout{{"records", sheet.is_records},
                    {"database", sheet.is_stored},
                    {"delimiter", int{sheet.delimiter}},
                    {"captions", json_strings(sheet.captions)},
                    {"minor_units", sheet.counts_minor_units},
                    {"complete_within_parent", sheet.complete_within_parent}};
  if (sheet.parent != kAbsent) layout["parent"] = sheet.parent;
  if (!sheet.has_totals) return layout;
  layout["repeats_whole"] = sheet.repeats_whole;
  JsonArray& lines = layout["total_lines"].emplace_array();
  for (const Row& total : sheet.named_totals) lines.emplace_back(std::int64_t{total.line});
  return layout;
}

void restore_layout(const JsonObject& layout, Sheet& sheet) {
  sheet.is_records = bool_at(layout, "records") == true;
  sheet.is_stored = bool_at(layout, "database") == true;
  sheet.delimiter = static_cast<char>(integer_at(layout, "delimiter").value_or(0));
  sheet.captions = strings_at(layout, "captions");
  sheet.counts_minor_units = bool_at(layout, "minor_units") == true;
  sheet.complete_within_parent = bool_at(layout, "complete_within_parent") == true;
  sheet.has_totals = layout.contains("total_lines");
  sheet.repeats_whole = bool_at(layout, "repeats_whole") == true;
}

// How many rows further on a row's parent is than that of the row before.
std::int64_t parent_step(const JsonArray& items) {
  return items.back().is_object() ? integer_at(items.back().get_object(), "parent").value_or(0) : 0;
}

std::vector<Row> rows_in(const Sheet& sheet) {
  std::vector<Row> rows;
  rows.reserve(sheet.size());
  for (const std::uint32_t line : sheet.lines) rows.push_back({.line = line});
  for (std::uint32_t column = 0; column < sheet.columns.size(); ++column) {
    if (sheet.columns[column].written.empty() && !sheet.is_records) continue;
    const Cells& cells = sheet.columns[column].cells;
    const auto add = [&](std::uint32_t row, std::uint32_t value, std::uint32_t line) {
      if (value == kAbsent) return;
      rows[row].cells.push_back({.text = std::string(cells.values()[value]),
                                 .column = column,
                                 .line = line == 0 ? rows[row].line : line,
                                 .is_typed = cells.is_typed(value)});
    };
    for (std::uint32_t row = 0; row < sheet.size(); ++row) add(row, cells.value(row), cells.line(row));
    for (const Cells::Item& item : cells.items()) add(item.row, item.value, item.line);
  }
  for (Row total : sheet.named_totals) {
    std::erase_if(total.cells, [&](const Cell& cell) {
      return cell.column >= sheet.columns.size() || sheet.columns[cell.column].written.empty();
    });
    rows.push_back(std::move(total));
  }
  return rows;
}

Sheet sheet_under(const JsonObject& heading, const JsonArray& columns, const std::vector<Row>& rows) {
  const auto text = [&](std::string_view key) { return std::string(string_at(heading, key).value_or("")); };
  Sheet sheet{.part = text("table"), .title = text("title"), .path = text("path"), .is_records = true};
  sheet.complete = bool_at(heading, "complete") == true;
  sheet.total = static_cast<std::size_t>(integer_at(heading, "total").value_or(0));
  for (const Json& each : columns) {
    const JsonObject column = each.is_object() ? each.get_object() : JsonObject();
    sheet.columns.push_back({.written = std::string(string_at(column, "header").value_or("")),
                             .foreign_key = std::string(string_at(column, "references").value_or("")),
                             .is_inherited = bool_at(column, "inherited") == true});
  }
  for (const Row& row : rows) {
    for (const Cell& cell : row.cells) {
      if (cell.column < columns.size() && !cell.text.empty())
        sheet.columns[cell.column].cells.add(sheet.size(), cell.text, cell.is_typed, cell.line);
    }
    sheet.lines.push_back(row.line);
    sheet.parent_rows.push_back(kAbsent);
  }
  return sheet;
}

void append_table(std::string& text, const JsonObject& heading, const std::vector<Row>& rows,
                  std::span<const std::uint32_t> parents = {}) {
  text.append(to_json(heading)).push_back('\n');
  std::uint32_t line = 0;
  std::int64_t parent = -1;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    JsonArray items = row_items(rows[i], std::exchange(line, rows[i].line));
    if (rows[i].cells.empty()) items.emplace_back("");  // It still counts, which an erased row does not.
    const std::int64_t next = i < parents.size() && parents[i] != kAbsent ? std::int64_t{parents[i]} : -1;
    if (next != parent) items.emplace_back(JsonObject{{"parent", next - std::exchange(parent, next)}});
    text.append(to_json(Json(std::move(items)))).push_back('\n');
  }
}

// Takes the stored lines one by one.
class RowsReader {
 public:
  explicit RowsReader(Sink& sink) : sink_(sink), first_sheet_(sink.sheets().size()) {}

  Status add(const Json& line) {
    if (line.is_object()) {
      end_table();
      if (!read_paragraph(line.get_object(), sink_)) heading_ = line.get_object();
      return {};
    }
    if (!heading_ || !is_stored_row(line)) return fail("the stored rows are damaged");
    Row row = WARRANT_TRY(row_from(line.get_array(), line_));
    line_ = row.line;
    parent_ += parent_step(line.get_array());
    places_.push_back(row.cells.empty() ? kAbsent : static_cast<std::uint32_t>(rows_.size()));
    if (row.cells.empty()) return {};
    rows_.push_back(std::move(row));
    parents_.push_back(parent_);
    return {};
  }

  void end_table() {
    const JsonArray* const columns = heading_ ? array_at(*heading_, "columns") : nullptr;
    if (const JsonObject* layout = columns != nullptr ? object_at(*heading_, "layout") : nullptr) {
      std::vector<Row> totals = take_named_totals(*layout);
      add_laid_out(sheet_under(*heading_, *columns, rows_), *layout);
      sink_.sheets().back().named_totals = std::move(totals);
    } else if (columns != nullptr) {
      sink_.add_sheet(sheet_under(*heading_, *columns, rows_));
    } else if (heading_ && rows_.size() > 1) {
      sink_.add_table(grid_under(*heading_, std::move(rows_)));
    }
    heading_.reset();
    rows_ = {};
    parents_.clear();
    places_.clear();
    line_ = 0;
    parent_ = -1;
  }

 private:
  // They are stored after the other rows.
  std::vector<Row> take_named_totals(const JsonObject& layout) {
    std::vector<Row> totals;
    const JsonArray* const lines = array_at(layout, "total_lines");
    while (lines != nullptr && !rows_.empty() &&
           std::ranges::count(*lines, Json(std::int64_t{rows_.back().line})) != 0) {
      totals.push_back(std::move(rows_.back()));
      rows_.pop_back();
      parents_.pop_back();
    }
    std::ranges::reverse(totals);
    return totals;
  }

  void add_laid_out(Sheet sheet, const JsonObject& layout) {
    restore_layout(layout, sheet);
    sheet.files = {{0, sink_.file_number()}};
    const auto parent = static_cast<std::size_t>(integer_at(layout, "parent").value_or(-1));
    if (parent < sheet_places_.size()) {
      sheet.parent = static_cast<std::uint32_t>(first_sheet_ + parent);
      const std::vector<std::uint32_t>& places = sheet_places_[parent];
      std::ranges::transform(parents_, sheet.parent_rows.begin(), [&](std::int64_t row) {
        return static_cast<std::size_t>(row) < places.size() ? places[static_cast<std::size_t>(row)] : kAbsent;
      });
    }
    sheet_places_.push_back(places_);
    sink_.sheets().push_back(std::move(sheet));
  }

  Sink& sink_;
  std::size_t first_sheet_;
  std::optional<JsonObject> heading_;
  std::vector<Row> rows_;
  std::vector<std::int64_t> parents_;
  std::vector<std::uint32_t> places_;  // Where each stored row is in `rows_`, unless it was erased.
  std::vector<std::vector<std::uint32_t>> sheet_places_;
  std::uint32_t line_ = 0;
  std::int64_t parent_ = -1;
};

}  // namespace

Result<std::string> rows_of(const SourceFile& file) {
  Sources alone{.files = {file}};
  alone.files[0].may_be_empty = true;  // Loading the rows will tell.
  Index index;
  Sink sink(index, alone);
  std::vector<Grid> grids;
  sink.divert_tables(grids);
  sink.begin(0);
  if (file.format == "sqlite" && !file.bytes) {
    WARRANT_TRY(read_sqlite_file(file.path, sink));
  } else {
    Input input(file, nullptr);
    WARRANT_TRY(read_format(input, sink));
  }
  std::string rows;
  for (const Grid& grid : grids) append_table(rows, heading_of(grid), grid.rows);
  for (const Sheet& sheet : sink.sheets()) append_table(rows, heading_of(sheet), rows_in(sheet));
  return rows;
}

Result<Extract> extract_of(const SourceFile& file, std::span<const ColumnRule> rules) {
  const Sources alone{.files = {file}};
  Index index;
  Sink sink(index, alone);
  sink.begin(0);
  Input input(file, nullptr);
  WARRANT_TRY(read_format(input, sink));
  WARRANT_TRY(Status(sink.table_status()));
  const auto count_columns = [&] {
    std::ptrdiff_t count = 0;
    for (const Sheet& sheet : sink.sheets())
      count += std::ranges::count_if(sheet.columns, [](const SheetColumn& each) { return !each.written.empty(); });
    return count;
  };
  const std::ptrdiff_t before = count_columns();
  WARRANT_TRY(apply_column_rules(rules, sink.sheets(), alone));
  Extract extract{paragraphs_of(index), count_columns() != before};
  for (const Sheet& sheet : sink.sheets()) {
    JsonObject heading = heading_of(sheet);
    heading["layout"] = layout_of(sheet);
    append_table(extract.rows, heading, rows_in(sheet), sheet.parent_rows);
  }
  return extract;
}

Status read_rows(std::string_view rows, Sink& sink) {
  RowsReader reader(sink);
  for (const std::string_view text : split_lines(rows)) WARRANT_TRY(reader.add(WARRANT_TRY(parse_json(text))));
  reader.end_table();
  return {};
}

std::string without_rows(std::string_view rows, const TextTest& is_erased) {
  std::string kept;
  bool table_goes = false;
  for (const std::string_view text : split_lines(rows)) {
    const Json parsed = parse_json(text).value_or(Json());
    std::string words;
    if (parsed.is_object()) {
      table_goes = is_erased(names_in(parsed));
    } else if (is_stored_row(parsed)) {
      for (const Json& item : parsed.get_array()) {
        if (const auto* cell = cell_text_in(item)) words.append(cell->data(), cell->size()).push_back(' ');
      }
    }
    // Nested tables know their parents by number, so an empty one keeps the place.
    if (table_goes && parsed.is_object() && parsed.get_object().contains("layout"))
      kept += R"({"columns":[],"layout":{"records":true}})"
              "\n";
    if (table_goes) continue;
    if (words.empty() || !is_erased(words)) {
      kept.append(text).push_back('\n');
      continue;
    }
    JsonArray rest(1, parsed.get_array()[0]);
    if (parent_step(parsed.get_array()) != 0) rest.push_back(parsed.get_array().back());
    kept.append(to_json(Json(std::move(rest)))).push_back('\n');
  }
  return kept;
}

}  // namespace warrant::knowledge
