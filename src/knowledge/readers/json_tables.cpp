#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/json.h"
#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/readers/readers.h"
#include "knowledge/tables/header.h"

namespace warrant::knowledge {
namespace {

// The parser keeps no positions, so the text is scanned once more for where each value starts.
class JsonLines {
 public:
  // Fails if an object repeats a key, since the parser has then dropped a value.
  static Result<JsonLines> of(std::string_view text, const Json& root, std::uint32_t first_line) {
    JsonLines lines(text, first_line);
    WARRANT_TRY(lines.visit(root));
    return lines;
  }

  [[nodiscard]] std::uint32_t operator()(const Json& value) const { return lines_.at(&value); }

 private:
  JsonLines(std::string_view text, std::uint32_t line) : rest_(text), line_(line) {}

  Status visit(const Json& value) {
    const char opening = next_token();
    lines_[&value] = line_;
    if (value.is_array() && opening == '[') {
      for (const Json& item : value.get_array()) WARRANT_TRY(visit(item));
    } else if (value.is_object() && opening == '{') {
      for (const auto& member : value.get_object()) {
        next_token();
        WARRANT_TRY(visit(member.value()));
      }
    } else if (!value.is_structured() && opening != '[' && opening != '{') {
      return {};
    }
    const char closing = next_token();
    if (closing != ']' && closing != '}') return fail("line {}: an object has the same key twice", line_);
    return {};
  }

  // Passes over one string, number, word or bracket, and gives its first character.
  char next_token() {
    for (; !rest_.empty() && (is_space(rest_[0]) || rest_[0] == ',' || rest_[0] == ':'); rest_.remove_prefix(1)) {
      if (rest_[0] == '\n') ++line_;
    }
    if (rest_.empty()) return '\0';
    const char first = rest_[0];
    std::size_t end = 1;
    if (first == '"') {
      while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
      ++end;
    } else if (!contains("[]{}", {&first, 1})) {
      end = rest_.find_first_of(",]} \t\r\n");
    }
    rest_.remove_prefix(std::min(end, rest_.size()));
    return first;
  }

  std::string_view rest_;
  std::uint32_t line_;
  std::unordered_map<const Json*, std::uint32_t> lines_;
};

bool holds_records(const Json& value) {
  return value.is_array() && std::ranges::any_of(value.get_array(), &Json::is_structured);
}

bool is_keyed_records(const Json& value) {
  return value.is_object() && !value.get_object().empty() &&
         std::ranges::all_of(value.get_object(), [](const auto& member) { return member.value().is_object(); });
}

void add_json_cell(Row& row, std::uint32_t column, const Json& value, std::uint32_t line) {
  const std::size_t before = row.cells.size();
  if (value.is_string()) row.add(column, value.get_string());
  if (value.is_number() || value.is_bool()) row.add(column, to_json(value), value.is_number());
  if (row.cells.size() > before) row.cells.back().line = line;
}

// An object is a row and its members are columns. A nested object's members join them, a list of
// values fills one cell, and a list of objects is a table of its own that points back.
class JsonTables {
 public:
  explicit JsonTables(Sink& sink) : sink_(sink) {}

  Status add_document(std::string_view text, std::uint32_t first_line, bool is_one_row) {
    const Result<Json> root = parse_json(text);
    if (!root)
      return is_one_row ? fail("line {}: {}", first_line, replace_all(root.error().message, "line 1, ", ""))
                        : fail(root.error());
    const JsonLines lines = WARRANT_TRY(JsonLines::of(text, *root, first_line));
    lines_ = &lines;
    if (root->is_object() && root->get_object().contains("@context")) {
      return fail("this is JSON-LD, whose contexts are links and are not followed; convert it to Turtle");
    }
    Status added = is_one_row ? add_record("", *root, {}) : add_collection("", *root);
    lines_ = nullptr;
    return added;
  }

  void finish() {
    const std::string& wanted = sink_.file().options.table;
    for (auto& [name, table] : tables_) {
      if (!wanted.empty() && !equals_ignoring_case(name, wanted)) continue;
      if (!table.header.cells.empty()) table.grid.rows.insert(table.grid.rows.begin(), std::move(table.header));
      table.grid.part = name;
      table.grid.header_first = true;
      if (table.grid.rows.size() > 1) sink_.add_table(std::move(table.grid));
    }
  }

 private:
  struct Growing {
    Grid grid;
    Row header;
    std::map<std::string, std::uint32_t> columns;  // By the key in lower case.

    std::uint32_t column(std::string_view key) {
      const auto [entry, is_new] = columns.try_emplace(to_lower(trim(key)), columns.size());
      if (is_new) header.add(entry->second, trim(key).empty() ? "value" : key);
      return entry->second;
    }
  };

  // A cell that comes from outside the record: its key in a map, or the name of its parent.
  struct Extra {
    std::string column;
    std::string text;
    bool leads = false;
  };

  Status add_collection(const std::string& name, const Json& value) {
    if (value.is_array()) {
      for (const Json& record : value.get_array()) WARRANT_TRY(add_record(name, record, {}));
      return {};
    }
    const auto is_table = [](const auto& member) { return holds_records(member.value()); };
    if (value.is_object() && std::ranges::any_of(value.get_object(), is_table)) return add_wrapper(value.get_object());
    if (!is_keyed_records(value)) return add_record(name, value, {});
    const JsonObject& members = value.get_object();
    const auto is_collection = [&](const auto& member) {
      return is_keyed_records(member.value()) || std::ranges::any_of(member.value().get_object(), is_table);
    };
    if (members.size() == 1 && is_collection(*members.begin())) return add_wrapper(members);
    for (const auto& member : members) WARRANT_TRY(add_record(name, member.value(), {"key", member.key(), true}));
    return {};
  }

  // {"count": 2, "products": [...]}
  Status add_wrapper(const JsonObject& wrapper) {
    for (const auto& member : wrapper) {
      if (holds_records(member.value()) || (wrapper.size() == 1 && member.value().is_object())) {
        WARRANT_TRY(add_collection(member.key(), member.value()));
      } else {
        sink_.warn(fmt::format("line {}: \"{}\" stands beside the rows and is not read", (*lines_)(member.value()),
                               std::string_view(member.key())));
      }
    }
    return {};
  }

  Status add_record(const std::string& name, const Json& record, const Extra& extra) {
    Growing& table = tables_[name];
    Row row{.line = (*lines_)(record)};
    if (record.is_object()) {
      if (extra.leads) row.add(table.column(extra.column), extra.text);
      WARRANT_TRY(add_members(name, row, record.get_object(), ""));
      if (!extra.leads && !extra.text.empty() && !record.get_object().contains(extra.column))
        row.add(table.column(extra.column), extra.text);
    } else if (record.is_array() && !holds_records(record) && table.columns.empty()) {
      std::uint32_t column = 0;
      for (const Json& value : record.get_array()) add_json_cell(row, column++, value, row.line);
    } else {
      return fail("line {}: expected a row, such as {{\"name\": \"Tent\", \"price\": 310}}", row.line);
    }
    WARRANT_TRY(kColumnCount.check(table.columns.size()));
    WARRANT_TRY(kCellCount.check(cells_ += row.cells.size()));
    if (!row.cells.empty()) table.grid.rows.push_back(std::move(row));
    return {};
  }

  Status add_members(const std::string& name, Row& row, const JsonObject& object, const std::string& prefix) {
    Growing& table = tables_[name];
    for (const auto& member : object) {
      const std::string key = prefix.empty() ? std::string(member.key()) : prefix + "_" + std::string(member.key());
      const Json& value = member.value();
      if (value.is_object()) {
        WARRANT_TRY(add_members(name, row, value.get_object(), key));
      } else if (holds_records(value)) {
        const Extra parent{name.empty() ? "part of" : singular_noun(name), name_of(object)};
        for (const Json& child : value.get_array()) WARRANT_TRY(add_record(key, child, parent));
      } else if (value.is_array()) {
        for (const Json& item : value.get_array()) add_json_cell(row, table.column(key), item, (*lines_)(item));
      } else {
        add_json_cell(row, table.column(key), value, (*lines_)(value));
      }
    }
    return {};
  }

  static std::string name_of(const JsonObject& object) {
    if (const auto name = string_at(object, "name")) return std::string(*name);
    const auto* const text =
        std::ranges::find_if(object, [](const auto& member) { return member.value().is_string(); });
    return text == object.end() ? "" : std::string(text->value().get_string());
  }

  Sink& sink_;
  const JsonLines* lines_ = nullptr;
  std::map<std::string, Growing> tables_;
  std::size_t cells_ = 0;
};

}  // namespace

Status read_json(std::string_view text, Sink& sink) {
  if (trim(text).empty()) return {};
  const std::string_view first_line = text.substr(0, text.find('\n'));
  if (trim(text).size() > trim(first_line).size() && parse_json(first_line)) return read_json_lines(text, sink);
  JsonTables tables(sink);
  WARRANT_TRY(tables.add_document(text, 1, false));
  tables.finish();
  return {};
}

Status read_json_lines(std::string_view text, Sink& sink) {
  JsonTables tables(sink);
  std::uint32_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (!trim(line).empty()) WARRANT_TRY(tables.add_document(line, number, true));
  }
  tables.finish();
  return {};
}

}  // namespace warrant::knowledge
