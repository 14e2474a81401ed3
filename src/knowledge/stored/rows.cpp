#include "knowledge/stored/rows.h"

#include <optional>

#include "base/json.h"
#include "base/text.h"
#include "knowledge/build.h"
#include "knowledge/readers/readers.h"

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
  for (const SheetColumn& column : sheet.columns)
    columns.push_back(JsonObject{{"header", column.written}, {"inherited", column.is_inherited}});
  return {{"table", sheet.part},        {"title", sheet.title}, {"path", sheet.path},
          {"complete", sheet.complete}, {"total", sheet.total}, {"columns", std::move(columns)}};
}

std::vector<Row> rows_in(const Sheet& sheet) {
  std::vector<Row> rows;
  rows.reserve(sheet.size());
  for (const std::uint32_t line : sheet.lines) rows.push_back({.line = line});
  for (std::uint32_t column = 0; column < sheet.columns.size(); ++column) {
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
                             .is_inherited = bool_at(column, "inherited") == true});
  }
  for (const Row& row : rows) {
    for (const Cell& cell : row.cells) {
      if (cell.column < columns.size())
        sheet.columns[cell.column].cells.add(sheet.size(), cell.text, cell.is_typed, cell.line);
    }
    sheet.lines.push_back(row.line);
    sheet.parent_rows.push_back(kAbsent);
  }
  return sheet;
}

void append_table(std::string& text, const JsonObject& heading, const std::vector<Row>& rows) {
  text.append(to_json(heading)).push_back('\n');
  std::uint32_t line = 0;
  for (const Row& row : rows) {
    text.append(to_json(Json(row_items(row, line)))).push_back('\n');
    line = row.line;
  }
}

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

Status read_rows(std::string_view rows, Sink& sink) {
  std::optional<JsonObject> heading;
  std::vector<Row> table;
  std::uint32_t line = 0;
  const auto end_table = [&] {
    if (const JsonArray* columns = heading ? array_at(*heading, "columns") : nullptr) {
      sink.add_sheet(sheet_under(*heading, *columns, table));
    } else if (heading && table.size() > 1) {
      sink.add_table(grid_under(*heading, std::move(table)));
    }
    table = {};
    line = 0;
  };
  for (const std::string_view text : split_lines(rows)) {
    const Json parsed = WARRANT_TRY(parse_json(text));
    if (parsed.is_object()) {
      end_table();
      heading = parsed.get_object();
      continue;
    }
    if (!heading || !is_stored_row(parsed)) return fail("the stored rows are damaged");
    Row row = WARRANT_TRY(row_from(parsed.get_array(), line));
    line = row.line;
    if (!row.cells.empty()) table.push_back(std::move(row));
  }
  end_table();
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
    if (table_goes) continue;
    const bool row_goes = !words.empty() && is_erased(words);
    kept.append(row_goes ? fmt::format("[{}]", parsed.get_array()[0].get_int64()) : text).push_back('\n');
  }
  return kept;
}

}  // namespace warrant::knowledge
