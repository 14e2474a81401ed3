#include "knowledge/readers/record_shapes.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "base/text.h"
#include "knowledge/tables/header.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

std::optional<std::int64_t> whole_number(const Json& value) {
  if (value.is_string()) return parse_integer(value.get_string());
  return value.is_int64() ? std::optional(value.get_int64()) : std::nullopt;
}

// Anything but null, false, 0 and what is empty.
bool is_set(const Json& value) {
  if (value.is_string()) return !value.get_string().empty() && value != "false" && value != "0";
  if (value.is_object()) return !value.get_object().empty();
  return !value.is_null() && value != false && value != 0;
}

}  // namespace

bool holds_records(const Json& value) {
  return value.is_array() && std::ranges::any_of(value.get_array(), &Json::is_structured);
}

bool is_keyed_records(const Json& value, bool by_any_key) {
  if (!value.is_object() || value.get_object().empty()) return false;
  const JsonObject& members = value.get_object();
  if (!std::ranges::all_of(members, [](const auto& member) { return member.value().is_object(); })) return false;
  const auto is_id = [](const auto& member) {
    const auto repeats_key = [&](const auto& field) { return field.value() == Json(member.key()); };
    return std::ranges::any_of(member.key(), is_digit) || std::ranges::any_of(member.value().get_object(), repeats_key);
  };
  if (std::ranges::all_of(members, is_id)) return true;
  const JsonObject& first = members.begin()->value().get_object();
  return by_any_key && members.size() > 1 && std::ranges::all_of(members, [&](const auto& member) {
           const JsonObject& record = member.value().get_object();
           const auto shared = std::ranges::count_if(record, [&](auto& field) { return first.contains(field.key()); });
           return static_cast<std::size_t>(shared) * 2 >= std::max(first.size(), record.size());
         });
}

std::size_t length_of_columns(const Json& value) {
  // A shirt may come in as many sizes as colours.
  constexpr std::size_t kFewestRows = 5;
  if (!value.is_object() || value.get_object().size() < 2) return 0;
  const auto length_of = [](const Json& column) -> std::size_t {
    if (column.is_array()) return holds_records(column) ? 0 : column.get_array().size();
    if (!column.is_object()) return 0;
    std::int64_t place = 0;
    const auto is_next = [&](const auto& cell) {
      return parse_integer(cell.key()) == place++ && !cell.value().is_structured();
    };
    return std::ranges::all_of(column.get_object(), is_next) ? column.get_object().size() : 0;
  };
  const JsonObject& columns = value.get_object();
  const std::size_t length = length_of(columns.begin()->value());
  if (length == 0 || !std::ranges::all_of(columns, [&](auto& each) { return length_of(each.value()) == length; }))
    return 0;
  const auto holds_numbers = [](const auto& each) {
    return each.value().is_object() || std::ranges::any_of(each.value().get_array(), &Json::is_number);
  };
  const bool is_telling = length >= kFewestRows || columns.begin()->value().is_object();
  return is_telling && std::ranges::any_of(columns, holds_numbers) ? length : 0;
}

bool has_own_key(const JsonObject& object) {
  return std::ranges::any_of(object, [](const auto& member) {
    const std::string key = header_key(member.key());
    return !member.value().is_structured() && !is_envelope_member(member.key(), member.value(), false) &&
           !is_listed("currency column", key) && (has_identifier_word(key) || is_listed("name", key));
  });
}

std::vector<NamedValue> named_values(const Json& list) {
  std::vector<NamedValue> pairs;
  if (!list.is_array()) return pairs;
  for (const Json& item : list.get_array()) {
    if (!item.is_object()) return {};
    NamedValue& pair = pairs.emplace_back();
    for (const auto& member : item.get_object()) {
      const std::string key = header_key(member.key());
      const Json& value = member.value();
      if (is_listed("pair name", key) && value.is_string() && pair.name.empty()) {
        pair.name = value.get_string();
      } else if (is_listed("pair value", key) && !value.is_object() && !holds_records(value) && pair.value == nullptr) {
        pair.value = &value;
      } else if (is_listed("unit column", key) && value.is_string()) {
        pair.unit = value.get_string();
      } else if (!is_listed("pair extra", key)) {
        return {};
      }
    }
    if (pair.name.empty() || pair.value == nullptr) return {};
  }
  return pairs;
}

bool is_envelope_member(std::string_view key, const Json& value, bool beside_fields) {
  const std::string words = header_key(key);
  if (value.is_object() && is_listed("wrapper", words)) return false;
  if (holds_records(value)) return !beside_fields && words == "links";
  if (is_listed("envelope", words) || (is_listed("paging", words) && !value.is_array())) return true;
  return !beside_fields && is_listed("bare envelope", words);
}

Paging paging_of(const JsonObject& envelope, bool is_about_one_thing) {
  Paging paging;
  for (const auto& member : envelope) {
    const std::string key = header_key(member.key());
    const Json& value = member.value();
    const std::int64_t number = whole_number(value).value_or(0);
    if (value.is_object() && (is_listed("paging", key) || key == "metadata" || key == "page")) {
      const Paging inner = paging_of(value.get_object(), false);
      paging = {paging.has_more || inner.has_more, std::max(paging.total, inner.total)};
    } else if ((is_listed("says more", key) && is_set(value)) || (is_listed("page number", key) && number > 1) ||
               (is_listed("says all", key) && value == false && !is_about_one_thing)) {
      paging.has_more = true;
    } else if (is_listed("row total", key) && number > 0 && (!is_about_one_thing || is_listed("envelope", key))) {
      paging.total = std::max(paging.total, static_cast<std::size_t>(number));
    }
  }
  return paging;
}

}  // namespace warrant::knowledge
