#include "claims/conversation/tool_records.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/text.h"
#include "knowledge/tables/header.h"
#include "knowledge/values/date.h"

namespace warrant::claims {
namespace {

bool is_given(const Json& value) { return value.is_number() || (value.is_string() && !value.get_string().empty()); }

// "order" for order_id, and "" for id. Nothing for any other member.
std::optional<std::string> identified_by(const JsonObject::value_type& member) {
  if (!is_given(member.value()) || !knowledge::has_identifier_word(member.key())) return std::nullopt;
  return knowledge::without_identifier_words(member.key());
}

bool has_id_of(const JsonObject& object, std::string_view thing) {
  return std::ranges::any_of(object, [&](const auto& member) { return identified_by(member) == thing; });
}

bool is_day(const Json& value) {
  if (!value.is_string()) return false;
  const auto date = knowledge::parse_date(value.get_string(), knowledge::DateOrder::kDayFirst);
  return date && date->day != 0;
}

bool is_option(std::string_view key) { return holds_tool_word("options", field_words(key)); }

// The last noun, or the last two, of which `object` has an id.
std::optional<std::string> identified_noun(const std::vector<std::string>& nouns, const JsonObject& object) {
  for (std::size_t end = nouns.size(); end > 0; --end) {
    if (end > 1 && has_id_of(object, nouns[end - 2] + " " + nouns[end - 1]))
      return nouns[end - 2] + " " + nouns[end - 1];
    if (has_id_of(object, nouns[end - 1])) return nouns[end - 1];
  }
  return std::nullopt;
}

}  // namespace

std::string scalar_text(const Json& value) {
  return value.is_string() ? std::string(value.get_string()) : warrant::to_json(value);
}

std::string kind_of_result(const ToolName& name, const JsonObject& arguments, const JsonObject& record) {
  std::vector<std::string> nouns = name.nouns;
  const bool is_aspect = !nouns.empty() && is_tool_word("aspects", nouns.back());
  while (nouns.size() > 1 && is_tool_word("aspects", nouns.back())) nouns.pop_back();
  const std::string head = nouns.empty() ? "" : nouns.back();
  std::string first = record.empty() ? "" : identified_by(*record.begin()).value_or("");
  // book_flight gives a reservation, which leads with an id that was not asked for.
  const bool is_other = !first.empty() && !has_id_of(arguments, first) && !has_id_of(record, "") &&
                        (name.acts() || head.empty() || is_aspect) && !has_id_of(record, head);
  if (is_other) return first;
  // The last noun is the thing, as in get_order_payments, unless it is only a part that the record holds or changes.
  const auto is_head = [&](const auto& member) { return knowledge::singular_noun(member.key()) == head; };
  const bool is_part = name.acts() || is_aspect || std::ranges::any_of(record, is_head);
  if (!is_part && nouns.size() > 2) nouns.erase(nouns.begin(), nouns.end() - 2);
  for (const JsonObject* object : {&record, &arguments}) {
    const std::optional<std::string> noun = identified_noun(nouns, *object);
    if (noun && (noun->ends_with(head) || (is_part && !has_id_of(record, "")))) return *noun;
  }
  if (head.empty() || is_tool_word("aspects", head)) {
    for (const auto& member : arguments) {
      const std::string thing = identified_by(member).value_or("");
      if (!thing.empty() && !is_option(member.key())) return thing;
    }
  }
  return head.empty() ? "result" : head;
}

JsonArray* rows_in(Json& result, const ToolName& name) {
  if (!result.is_object()) return result.if_array();
  JsonObject& object = result.get_object();
  if (has_id_of(object, "") || (name.acts() && identified_noun(name.nouns, object))) return nullptr;
  for (auto& member : object) {
    if (!member.value().is_array()) continue;
    const std::string key = field_words(member.key());
    const bool is_named = !name.nouns.empty() && knowledge::singular_noun(key) == name.nouns.back();
    const bool asks_for_many = name.deed == Deed::kSearches || name.asks_for_many;
    if ((is_named && !identified_noun(name.nouns, object)) || is_tool_word("wrappers", key) ||
        (asks_for_many && is_tool_word("list wrappers", key) && !identified_noun(name.nouns, object))) {
      return &member.value().get_array();
    }
  }
  return nullptr;
}

const JsonObject::value_type* own_id(const JsonObject& record, std::string_view kind) {
  const auto* found = std::ranges::find_if(record, [&](const auto& member) {
    const std::optional<std::string> thing = identified_by(member);
    return thing && (thing->empty() || *thing == kind);
  });
  return found == record.end() ? nullptr : found;
}

JsonObject asked_dates(const JsonObject& arguments) {
  JsonObject dates;
  for (const auto& member : arguments) {
    if (is_day(member.value()) && !is_option(member.key())) dates.insert(member);
  }
  return dates;
}

void add_asked_fields(JsonObject& record, const JsonObject& arguments, const ToolName& name, std::string_view kind,
                      bool is_one_of_many) {
  const bool has_id = own_id(record, kind) != nullptr;
  const auto holds = [&](const auto& test) { return std::ranges::any_of(record, test); };
  // Without any id, as in get_weather(city), the words that were asked for are all that says what it is about.
  const bool goes_by_words =
      name.deed == Deed::kReads && !is_one_of_many && !has_id &&
      std::ranges::none_of(arguments, [](const auto& each) { return identified_by(each).has_value(); });
  JsonObject added;
  for (const auto& argument : arguments) {
    const Json& value = argument.value();
    if (!is_given(value) || is_option(argument.key())) continue;
    const std::optional<std::string> thing = identified_by(argument);
    bool is_sound = goes_by_words && value.is_string();
    if (thing) {
      is_sound = (!thing->empty() && *thing != kind) || (!has_id && !is_one_of_many);
    } else if (is_day(value)) {
      is_sound = !name.acts() && !holds([](const auto& member) { return is_day(member.value()); });
    }
    if (!is_sound) continue;
    const std::string key = field_words(argument.key());
    const bool is_there = holds([&](const auto& member) {
      return (member.value() == value && value.is_string()) || field_words(member.key()) == key;
    });
    if (!is_there) added.insert(argument);
  }
  if (added.empty()) return;
  // A table's first column is taken for its key.
  if (!has_id && !is_one_of_many) record.swap(added);
  record.insert(added.begin(), added.end());
}

bool narrows_list(const JsonObject& arguments, std::string_view kind) {
  return std::ranges::any_of(arguments, [&](const auto& member) {
    const std::string owner = identified_by(member).value_or("");
    return !member.value().is_null() && (!is_tool_word("owners", owner) || owner == kind || is_option(member.key()));
  });
}

JsonObject record_of_value(Json value, const ToolName& name, std::string_view kind) {
  std::span<const std::string> words = name.nouns;
  if (words.size() > 1 && words.front() == kind && !knowledge::has_identifier_word(words.back()))
    words = words.subspan(1);
  return {{words.empty() ? "value" : join(words, "_"), std::move(value)}};
}

}  // namespace warrant::claims
