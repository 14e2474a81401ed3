#include "knowledge/readers/records.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/readers/record_shapes.h"
#include "knowledge/tables/series.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

bool is_wrapper(std::string_view key) { return is_listed("wrapper", header_key(key)); }

bool is_list_of_values(const Json& value) { return value.is_array() && !holds_records(value); }

bool is_empty_list(const Json& value) { return value.is_array() && value.get_array().empty(); }

const Json* currency_in(const JsonObject& object, const Json* outer) {
  for (const auto& member : object) {
    if (member.value().is_string() && is_listed("currency column", header_key(member.key()))) return &member.value();
  }
  return outer;
}

void add_json_cell(Row& row, std::uint32_t column, const Json& value) {
  if (value.is_string()) row.add(column, value.get_string());
  if (value.is_number() || value.is_bool()) row.add(column, to_json(value), value.is_number());
}

// The members of an answer, by what they are to it.
struct AnswerParts {
  std::vector<const JsonObject::value_type*> collections;
  std::vector<const JsonObject::value_type*> fields;
  const Json* header = nullptr;  // The "columns" beside rows that are lists.

  explicit AnswerParts(const JsonObject& object) {
    const bool has_grid = std::ranges::any_of(object, [](const auto& member) {
      return holds_records(member.value()) && std::ranges::all_of(member.value().get_array(), is_list_of_values);
    });
    for (const auto& member : object) {
      const Json& value = member.value();
      const std::string key = header_key(member.key());
      if (has_grid && value.is_array() && is_listed("column list", key)) {
        header = &value;
      } else if (is_envelope_member(member.key(), value, false) || is_listed("currency column", key)) {
        continue;
      } else if ((holds_records(value) && (is_wrapper(key) || named_values(value).empty() || object.size() == 1)) ||
                 is_empty_list(value) || (value.is_object() && is_wrapper(key))) {
        collections.push_back(&member);
      } else {
        fields.push_back(&member);
      }
    }
  }
};

}  // namespace

RecordTables::RecordTables(Sink& sink) : sink_(sink) {
  top_.title = top_.path = without_serial_number(stem_of(sink.file().name));
}

Status RecordTables::add_document(const Json& root, LineOf line_of) {
  line_of_ = std::move(line_of);
  return add_answer(root, top_);
}

Status RecordTables::add_row(const Json& record, LineOf line_of) {
  line_of_ = std::move(line_of);
  if (!is_list_of_values(record)) return add_record(record, top_);
  if (grids_.empty()) grids_.push_back({.header_first = true});
  Row row{.line = line_of_(record)};
  for (std::uint32_t i = 0; i < record.get_array().size(); ++i) add_json_cell(row, i, record.get_array()[i]);
  if (!row.cells.empty()) grids_.back().rows.push_back(std::move(row));
  return {};
}

Status RecordTables::add_answer(const Json& value, Place place) {
  if (length_of_columns(value) != 0) return add_columns(value, place);
  // [{"page": 1, "pages": 3}, [...]]
  if (const JsonArray* pair = value.if_array();
      pair != nullptr && pair->size() == 2 && pair->front().is_object() && holds_records(pair->back())) {
    const JsonObject& envelope = pair->front().get_object();
    if (const Paging paging = paging_of(envelope, false); paging.total != 0) {
      place.complete = !paging.has_more;
      place.total = paging.total;
      return add_collection(pair->back(), place);
    }
  }
  if (value.is_array() || is_keyed_records(value, true)) return add_collection(value, place);
  return value.is_object() ? add_object(value, std::move(place)) : add_record(value, place);
}

Status RecordTables::add_object(const Json& value, Place place) {
  const JsonObject& object = value.get_object();
  AnswerParts parts(object);
  // {"user": {...}} or {"products": {"a": {...}, "b": {...}}}, but not {"Tent": {"price": 310}}.
  if (parts.collections.empty() && parts.fields.size() == 1 && parts.fields[0]->value().is_object()) {
    const Json& inner = parts.fields[0]->value();
    const bool is_named = has_own_key(inner.get_object()) || length_of_columns(inner) != 0 ||
                          is_keyed_records(inner, true) || !AnswerParts(inner.get_object()).collections.empty();
    if (!is_named && object.size() == 1) return add_record(inner, place, parts.fields[0]->key());
    std::swap(parts.collections, parts.fields);
  }
  const auto is_plural = [](const std::string& title) { return singular_noun(title) != header_key(title); };
  const bool is_one_thing = has_own_key(object);
  const auto is_main = [&](const auto* member) {
    if (!is_wrapper(member->key())) return singular_noun(member->key()) == singular_noun(place.title);
    return parts.fields.empty() || (!is_one_thing && (is_plural(place.title) || member->key() != "items"));
  };
  const auto main = std::ranges::find_if(parts.collections, is_main);
  const bool has_rows =
      std::ranges::any_of(parts.collections, [](auto* each) { return !is_empty_list(each->value()); });
  if (parts.collections.empty() || (!parts.fields.empty() && !has_rows && main == parts.collections.end()))
    return add_record(value, place);

  const Paging paging = paging_of(object, is_one_thing);
  place.currency = currency_in(object, place.currency);
  RowAt own{kAbsent, kAbsent, place.currency};
  if (!parts.fields.empty()) {
    Place own_place = place;
    // In reservations.json, the object around the reservations is something else: a "property".
    if (main != parts.collections.end()) {
      own_place.title = parts.fields[0]->key();
      own_place.path += "^";
    }
    own = WARRANT_TRY(new_row(own_place, value));
    for (const auto& member : object) {
      const bool tells_of_cents =
          is_one_thing && place.currency != nullptr && is_listed("counts minor units", header_key(member.key()));
      const bool counts_rows = paging.total != 0 && is_listed("row total", header_key(member.key()));
      if (std::ranges::count(parts.collections, &member) == 0 && &member.value() != parts.header && !counts_rows &&
          (!is_envelope_member(member.key(), member.value(), true) || tells_of_cents)) {
        WARRANT_TRY(add_member(own, "", member.key(), member.value()));
      }
    }
  }
  for (const auto* member : parts.collections) {
    Place inner = place;
    const std::string key(member->key());
    if (main == parts.collections.end() || member != *main) {
      inner.title = key;
      inner.path += "/" + key;
    }
    if (!is_wrapper(key) || inner.title == key) inner.part = key;
    if (own.table != kAbsent) std::tie(inner.parent, inner.parent_row) = std::pair(own.table, own.row);
    inner.complete = inner.complete && !paging.has_more;
    if (parts.collections.size() == 1 || inner.title != key || is_main(member))
      inner.total = std::max(inner.total, paging.total);
    const Json& rows = member->value();
    WARRANT_TRY(parts.header != nullptr && rows.is_array() ? add_grid(parts.header, rows.get_array(), inner)
                                                           : add_answer(rows, inner));
  }
  return {};
}

Status RecordTables::add_collection(const Json& value, const Place& place) {
  if (value.is_object()) {
    for (const auto& member : value.get_object()) WARRANT_TRY(add_record(member.value(), place, member.key()));
    return {};
  }
  const JsonArray& list = value.get_array();
  if (list.empty()) table_at(place);
  if (!list.empty() && std::ranges::all_of(list, &Json::is_array)) {
    return std::ranges::any_of(list, holds_records) ? add_groups(list, place) : add_grid(nullptr, list, place);
  }
  for (const Json& record : list) {
    if (record.is_null()) continue;
    if (!is_list_of_values(value)) {
      WARRANT_TRY(record.is_array() ? add_collection(record, place) : add_record(record, place));
      continue;
    }
    WARRANT_TRY(add_cells(WARRANT_TRY(new_row(place, record)), singular_noun(place.title), record));
  }
  return {};
}

// The legs of one journey stay together, under a row of their own.
Status RecordTables::add_groups(const JsonArray& groups, const Place& place) {
  const bool are_single = std::ranges::all_of(groups, [](const Json& group) { return group.get_array().size() < 2; });
  Place outer = place;
  outer.title = "options";
  outer.path += "[]";
  for (const Json& group : groups) {
    Place inner = place;
    if (!are_single && !group.get_array().empty()) {
      const RowAt at = WARRANT_TRY(new_row(outer, group));
      std::tie(inner.parent, inner.parent_row, inner.total) = std::tuple(at.table, at.row, 0);
    }
    if (!group.get_array().empty()) WARRANT_TRY(add_collection(group, inner));
  }
  return {};
}

// Lists of values under a list of headers. Within a record, such as its coordinates, they have none.
Status RecordTables::add_grid(const Json* header, const JsonArray& rows, const Place& place) {
  std::vector<std::string> headers;
  const bool has_first = header == nullptr && !rows.empty() && place.parent == kAbsent;
  if (has_first) header = rows.data();
  for (const Json& name : header == nullptr ? JsonArray() : header->get_array()) {
    const std::optional<std::string_view> inner =
        name.is_object() ? string_at(name.get_object(), "name") : std::nullopt;
    headers.push_back(name.is_string() ? std::string(name.get_string()) : inner ? std::string(*inner) : to_json(name));
  }
  table_at(place);
  for (const Json& values : std::span(rows.data(), rows.size()).subspan(has_first ? 1 : 0)) {
    if (!values.is_array()) return fail("line {}: expected a list of values", line_of_(values));
    const RowAt at = WARRANT_TRY(new_row(place, values));
    for (std::size_t i = 0; i < values.get_array().size(); ++i) {
      const std::string name = i < headers.size() ? headers[i] : fmt::format("column {}", i + 1);
      WARRANT_TRY(add_member(at, "", name, values.get_array()[i]));
    }
  }
  return {};
}

Status RecordTables::add_columns(const Json& columns, const Place& place) {
  const auto cell_at = [](const Json& column, std::size_t row) -> const Json& {
    return column.is_array() ? column.get_array()[row] : column.get_object().begin()[row].value();
  };
  for (std::size_t row = 0, length = length_of_columns(columns); row < length; ++row) {
    const RowAt at = WARRANT_TRY(new_row(place, cell_at(columns.get_object().begin()->value(), row)));
    for (const auto& column : columns.get_object())
      WARRANT_TRY(add_cells(at, column.key(), cell_at(column.value(), row)));
  }
  return {};
}

Status RecordTables::add_record(const Json& record, const Place& place, std::string_view key) {
  if (!record.is_object())
    return fail("line {}: expected a row, such as {{\"name\": \"Tent\", \"price\": 310}}", line_of_(record));
  const JsonObject& object = record.get_object();
  if (object.empty() && key.empty()) return {};
  RowAt at = WARRANT_TRY(new_row(place, record));
  at.currency = currency_in(object, place.currency);
  if (place.currency != nullptr) WARRANT_TRY(add_cells(at, "currency", *place.currency, true));
  if (const Json text(key); !key.empty() && std::ranges::count(object, text, [](auto& m) { return m.value(); }) == 0)
    WARRANT_TRY(add_cells(at, object.contains("key") ? "entry key" : "key", text));
  for (const auto& member : object) {
    // {"id": 7, "fields": {...}}: the fields are the row's own.
    if (member.value().is_object() && is_listed("row wrapper", header_key(member.key())) && member.key() != "source") {
      for (const auto& field : member.value().get_object()) {
        const std::string prefix(object.contains(field.key()) ? member.key() : "");
        WARRANT_TRY(add_member(at, prefix, field.key(), field.value()));
      }
    } else if (const std::vector<NamedValue> pairs = named_values(member.value()); !pairs.empty()) {
      for (const auto& [name, value, unit] : pairs) {
        const auto is_taken = [name](const auto& other) { return equals_ignoring_case(other.key(), name); };
        std::string header(name);
        if (std::ranges::any_of(object, is_taken)) header = fmt::format("{} {}", std::string_view(member.key()), name);
        WARRANT_TRY(add_cells(at, unit.empty() ? header : fmt::format("{} ({})", header, unit), *value));
      }
    } else {
      WARRANT_TRY(add_member(at, "", member.key(), member.value()));
    }
  }
  return {};
}

Status RecordTables::add_member(const RowAt& at, const std::string& prefix, std::string_view name, const Json& value) {
  const std::string key = prefix.empty() ? std::string(name) : fmt::format("{}_{}", prefix, name);
  if (const std::vector<NamedValue> pairs = named_values(value); !pairs.empty()) {
    for (const auto& [pair_name, pair_value, unit] : pairs) {
      const std::string header = prefix.empty() ? std::string(pair_name) : fmt::format("{}_{}", prefix, pair_name);
      WARRANT_TRY(add_cells(at, unit.empty() ? header : fmt::format("{} ({})", header, unit), *pair_value));
    }
    return {};
  }
  if (length_of_columns(value) != 0) return add_columns(value, place_within(at, key, name));
  if (holds_records(value) || is_keyed_records(value, false)) return add_collection(value, place_within(at, key, name));
  if (!value.is_object()) return add_cells(at, key, value);
  const JsonObject& object = value.get_object();
  // "lines": {"data": [...], "has_more": false}
  if (const AnswerParts parts(object); parts.fields.empty() && parts.collections.size() == 1 &&
                                       is_wrapper(parts.collections[0]->key()) &&
                                       parts.collections[0]->value().is_array()) {
    Place place = place_within(at, key, name);
    const Paging paging = paging_of(object, false);
    const Json& rows = parts.collections[0]->value();
    place.complete = !paging.has_more && paging.total <= rows.get_array().size();
    return add_collection(rows, place);
  }
  const RowAt inner{at.table, at.row, currency_in(object, at.currency)};
  for (const auto& member : object) WARRANT_TRY(add_member(inner, key, member.key(), member.value()));
  return {};
}

Status RecordTables::add_cells(const RowAt& at, std::string_view header, const Json& value, bool is_inherited) {
  if (value.is_array()) {
    for (const Json& item : value.get_array()) WARRANT_TRY(add_cells(at, header, item));
    return {};
  }
  Growing& table = tables_[at.table];
  header = trim(header).empty() ? "value" : trim(header);
  const auto [entry, is_new] =
      table.columns.try_emplace((is_inherited ? "\n" : "") + to_lower(header), table.columns.size());
  if (is_new) table.sheet.columns.push_back({.written = tidy_text(header), .is_inherited = is_inherited});
  WARRANT_TRY(kColumnCount.check(table.columns.size()));
  WARRANT_TRY(kCellCount.check(table.columns.size() * table.sheet.size()));
  const std::string text = value.is_string() ? tidy_text(value.get_string()) : value.is_null() ? "" : to_json(value);
  if (!text.empty()) table.sheet.columns[entry->second].cells.add(at.row, text, value.is_number(), line_of_(value));
  return {};
}

std::uint32_t RecordTables::table_at(const Place& place) {
  const auto [entry, is_new] = by_path_.try_emplace(place.path, tables_.size());
  if (is_new) tables_.push_back({{.part = place.part, .title = place.title, .path = place.path, .is_records = true}});
  Sheet& sheet = tables_[entry->second].sheet;
  sheet.parent = std::min(sheet.parent, place.parent);
  sheet.complete = sheet.complete && place.complete;
  sheet.total = std::max(sheet.total, place.total);
  return entry->second;
}

Result<RecordTables::RowAt> RecordTables::new_row(const Place& place, const Json& record) {
  const std::uint32_t table = table_at(place);
  Sheet& sheet = tables_[table].sheet;
  WARRANT_TRY(kFileCount.check(tables_.size()));
  sheet.lines.push_back(line_of_(record));
  sheet.parent_rows.push_back(place.parent_row);
  return RowAt{table, sheet.size() - 1, place.currency};
}

RecordTables::Place RecordTables::place_within(const RowAt& at, const std::string& key, std::string_view title) const {
  return {.title = std::string(title),
          .part = key,
          .path = fmt::format("{}/{}", tables_[at.table].sheet.path, key),
          .parent = at.table,
          .parent_row = at.row,
          .currency = at.currency};
}

Status RecordTables::finish() {
  for (Grid& grid : grids_) {
    if (grid.rows.size() > 1) sink_.add_table(std::move(grid));
  }
  const std::string& wanted = sink_.file().options.table;
  const auto first = static_cast<std::uint32_t>(sink_.sheets().size());
  for (Growing& table : tables_) {
    Sheet& sheet = table.sheet;
    if (!wanted.empty() && !equals_ignoring_case(sheet.part, wanted) && !equals_ignoring_case(sheet.title, wanted))
      continue;
    sheet.parent = wanted.empty() && sheet.parent != kAbsent ? sheet.parent + first : kAbsent;
    sink_.add_sheet(std::move(sheet));
  }
  return {};
}

}  // namespace warrant::knowledge
