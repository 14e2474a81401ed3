#include "knowledge/readers/json_stat.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "knowledge/limits.h"

namespace warrant::knowledge {
namespace {

struct Dimension {
  std::string header;
  std::vector<std::string> labels;  // In the order of the figures.
  std::vector<std::string> units;   // One for each label, or none.
};

// Version 1 keeps their order among the dimensions themselves.
std::vector<std::string> dimension_ids(const JsonObject& dataset) {
  const JsonObject* const dimensions = object_at(dataset, "dimension");
  if (dimensions == nullptr) return {};
  return strings_at(dataset.contains("id") ? dataset : *dimensions, "id");
}

// The index is a list of codes or an object of places. A single category needs none.
std::vector<std::string> category_codes(const JsonObject& category) {
  std::vector<std::string> codes = strings_at(category, "index");
  if (const JsonObject* places = object_at(category, "index")) {
    codes.resize(places->size());
    for (const auto& each : *places) {
      const auto place = static_cast<std::size_t>(integer_at(*places, each.key()).value_or(-1));
      if (place >= codes.size()) return {};
      codes[place] = each.key();
    }
  }
  const JsonObject* const labels = object_at(category, "label");
  if (codes.empty() && labels != nullptr && labels->size() == 1) codes.emplace_back(labels->begin()->key());
  return codes;
}

Result<Dimension> read_dimension(const JsonObject& dimensions, const std::string& id) {
  const JsonObject* const described = object_at(dimensions, id);
  const JsonObject* const category = described == nullptr ? nullptr : object_at(*described, "category");
  const std::vector<std::string> codes = category == nullptr ? std::vector<std::string>() : category_codes(*category);
  if (codes.empty()) return fail("the JSON-stat dimension {} does not list its categories", id);
  Dimension dimension{.header = std::string(string_at(*described, "label").value_or(id))};
  const JsonObject* const labels = object_at(*category, "label");
  const JsonObject* const units = object_at(*category, "unit");
  for (const std::string& code : codes) {
    dimension.labels.emplace_back(labels == nullptr ? code : string_at(*labels, code).value_or(code));
    const JsonObject* const unit = units == nullptr ? nullptr : object_at(*units, code);
    if (units != nullptr)
      dimension.units.emplace_back(
          unit == nullptr ? "" : string_at(*unit, unit->contains("label") ? "label" : "base").value_or(""));
  }
  return dimension;
}

Result<Row> observation(const std::vector<Dimension>& dimensions, std::uint64_t place, const Json& figure, Row row) {
  std::vector<std::size_t> categories(dimensions.size());
  for (std::size_t i = dimensions.size(); i-- > 0; place /= dimensions[i].labels.size())
    categories[i] = place % dimensions[i].labels.size();
  if (place != 0) return fail("line {}: the JSON-stat dataset has more values than its dimensions allow", row.line);
  std::string_view unit;
  std::uint32_t column = 0;
  for (; column < dimensions.size(); ++column) {
    row.add(column, dimensions[column].labels[categories[column]]);
    if (!dimensions[column].units.empty()) unit = dimensions[column].units[categories[column]];
  }
  if (figure.is_string()) row.add(column, figure.get_string());
  if (figure.is_number()) row.add(column, to_json(figure), true);
  row.add(column + 1, unit);
  return row;
}

}  // namespace

const JsonObject* json_stat_in(const Json& root) {
  const JsonObject* object = root.if_object();
  if (object != nullptr && object->size() == 1) object = object->begin()->value().if_object();
  const Json* const values = object == nullptr ? nullptr : object->if_contains("value");
  return values != nullptr && values->is_structured() && !dimension_ids(*object).empty() ? object : nullptr;
}

Status add_json_stat(const JsonObject& dataset, const RecordTables::LineOf& line_of, Sink& sink) {
  const Json& values = dataset.at("value");
  std::vector<Dimension> dimensions;
  Row header{.line = line_of(values)};
  for (const std::string& id : dimension_ids(dataset)) {
    dimensions.push_back(WARRANT_TRY(read_dimension(*object_at(dataset, "dimension"), id)));
    header.add(static_cast<std::uint32_t>(dimensions.size() - 1), dimensions.back().header);
  }
  header.add(static_cast<std::uint32_t>(dimensions.size()), "Value");
  if (!std::ranges::all_of(dimensions, [](const Dimension& each) { return each.units.empty(); }))
    header.add(static_cast<std::uint32_t>(dimensions.size() + 1), "Unit");
  Grid grid{.rows = {std::move(header)}, .header_first = true};
  if (const auto label = string_at(dataset, "label")) grid.notes.push_back(fmt::format("its title is: {}", *label));
  const auto add = [&](std::uint64_t place, const Json& figure) -> Status {
    grid.rows.push_back(WARRANT_TRY(observation(dimensions, place, figure, {.line = line_of(figure)})));
    return kCellCount.check(grid.rows.size() * dimensions.size());
  };
  if (values.is_array()) {
    for (std::size_t i = 0; i < values.get_array().size(); ++i) WARRANT_TRY(add(i, values.get_array()[i]));
  } else {
    for (const auto& each : values.get_object())
      WARRANT_TRY(add(static_cast<std::uint64_t>(parse_integer(each.key()).value_or(-1)), each.value()));
  }
  sink.add_table(std::move(grid));
  return {};
}

}  // namespace warrant::knowledge
