// Nested records as tables, whether they were written as JSON, YAML or XML.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

// An object is a row and its members are columns. A nested object's members join them, a list of
// values fills one cell, and a list of objects is a table of its own that points back.
class RecordTables {
 public:
  using LineOf = std::function<std::uint32_t(const Json&)>;

  explicit RecordTables(Sink& sink);

  // A whole answer: its rows, with whatever wraps them.
  Status add_document(const Json& root, LineOf line_of);
  Status add_row(const Json& record, LineOf line_of);
  Status finish();

 private:
  struct Growing {
    Sheet sheet;
    std::map<std::string, std::uint32_t> columns;  // By the key in lower case.
  };

  // Where a collection stands.
  struct Place {
    std::string title;
    std::string part;
    std::string path;
    std::uint32_t parent = kAbsent;
    std::uint32_t parent_row = kAbsent;
    const Json* currency = nullptr;
    bool complete = true;
    std::size_t total = 0;
  };

  struct RowAt {
    std::uint32_t table;
    std::uint32_t row;
    const Json* currency;
  };

  Status add_answer(const Json& value, Place place);
  Status add_object(const Json& value, Place place);
  Status add_collection(const Json& value, const Place& place);
  Status add_groups(const JsonArray& groups, const Place& place);
  Status add_grid(const Json* header, const JsonArray& rows, const Place& place);
  Status add_columns(const Json& columns, const Place& place);
  Status add_record(const Json& record, const Place& place, std::string_view key = {});
  Status add_member(const RowAt& at, const std::string& prefix, std::string_view name, const Json& value);
  Status add_cells(const RowAt& at, std::string_view header, const Json& value, bool is_inherited = false);
  std::uint32_t table_at(const Place& place);
  Result<RowAt> new_row(const Place& place, const Json& record);
  [[nodiscard]] Place place_within(const RowAt& at, const std::string& key, std::string_view title) const;

  Sink& sink_;
  LineOf line_of_;
  Place top_;
  std::vector<Growing> tables_;
  std::map<std::string, std::uint32_t> by_path_;
  std::vector<Grid> grids_;
};

}  // namespace warrant::knowledge
