#include "claims/conversation/tool_output.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/names.h"
#include "knowledge/tables/header.h"

namespace warrant::claims {
namespace {

using OutputKind = ToolOutput::Kind;

constexpr std::size_t kShortLine = 300;
constexpr std::size_t kMostWordsOfField = 4;
constexpr std::size_t kMostWordsOfValue = 3;
// JSON in a string in an MCP result in a string is as deep as honest hosts go.
constexpr int kMostEncodings = 4;

std::string_view without_fence(std::string_view text) {
  const std::size_t opened = text.find('\n');
  if (!text.starts_with("```") || !text.ends_with("\n```") || opened + 4 > text.size()) return text;
  return trim(text.substr(opened, text.size() - opened - 3));
}

// One value, or one in each block or on each line.
std::optional<Json> json_in(const std::vector<std::string>& texts, std::string_view whole) {
  if (Result<Json> value = parse_json(whole)) return *std::move(value);
  JsonArray values;
  for (const std::string_view piece :
       texts.size() > 1 ? std::vector<std::string_view>(texts.begin(), texts.end()) : split_lines(whole)) {
    Result<Json> value = parse_json(piece);
    if (value && value->is_structured()) {
      values.push_back(*std::move(value));
    } else if (texts.size() == 1 && !trim(piece).empty()) {
      return std::nullopt;
    }
  }
  if (values.empty()) return std::nullopt;
  return values.size() == 1 ? std::move(values[0]) : Json(std::move(values));
}

// "Status: shipped", on every line.
std::optional<JsonObject> labelled_fields(std::string_view text) {
  JsonObject fields;
  for (std::string_view line : split_lines(text)) {
    line = trim(line);
    if (line.starts_with("- ")) line.remove_prefix(2);
    if (line.empty()) continue;
    const std::string plain = replace_all(line, "**", "");
    const std::size_t colon = plain.find(": ");
    const std::string label = plain.substr(0, colon);
    if (colon == std::string::npos || plain.ends_with('.') || split_words(label).size() > kMostWordsOfField ||
        !fields.emplace(label, trim(std::string_view(plain).substr(colon + 1))).second) {
      return std::nullopt;
    }
  }
  return fields.size() > 1 ? std::optional(std::move(fields)) : std::nullopt;
}

bool says_failure(std::string_view text) {
  const std::string_view line = utf8_prefix(text.substr(0, text.find('\n')), kShortLine);
  const std::string_view label = line.substr(0, line.find(':'));
  // "ValueError: ...", but not a table whose first header is "error_rate".
  const bool names_error =
      label.size() < line.size() && split_words(label).size() <= 2 && holds_tool_word("errors", field_words(label));
  const std::string words = knowledge::name_key(line);
  return names_error || (opens_with_tool_word("failures", words) && extension_for(text) != "csv") ||
         (line.size() == text.size() && holds_tool_word("faults", words));
}

// "cancelled" for cancel, and "applied" for apply.
bool is_past_of(std::string_view word, std::string_view verb) {
  return word.ends_with("ed") && word.starts_with(verb.substr(0, verb.size() - 1));
}

// `must_say` is for words that stand alone, with no record beside them to show the change.
bool tells_of_success(std::string_view text, const ToolName& name, bool must_say) {
  const std::string first = knowledge::name_key(text.substr(0, std::min(text.find(". "), text.find('\n'))));
  bool said = !must_say;
  for (const std::string_view word : split_words(first)) {
    const bool is_own = is_past_of(word, name.verb);
    if (!is_own && is_tool_word("doubts", word)) return false;
    said = said || is_own || is_tool_word("successes", word);
  }
  return said;
}

bool is_set(const Json& value) {
  if (value.is_string()) return !trim(value.get_string()).empty();
  if (value.is_array()) return !value.get_array().empty();
  return value.is_object() ? !value.get_object().empty() : value == true;
}

bool is_error_object(const JsonObject& object, const ToolName& name) {
  const bool is_record = std::ranges::any_of(object, [](const auto& member) {
    return knowledge::has_identifier_word(member.key()) && !is_tool_word("envelope", field_words(member.key()));
  });
  // A payment that was looked up may itself have failed.
  const bool is_about_call = name.acts() || !is_record;
  return std::ranges::any_of(object, [&](const auto& member) {
    const Json& value = member.value();
    const std::string key = field_words(member.key());
    if (is_tool_word("errors", key)) return is_set(value);
    if (!is_about_call) return false;
    if (value.is_bool())
      return value == false && (is_tool_word("outcomes", key) || (name.acts() && is_past_of(key, name.verb)));
    if (value.is_int64()) return is_tool_word("envelope", key) && value.get_int64() >= 400 && value.get_int64() < 600;
    if (!value.is_string() || !is_tool_word("states", key)) return false;
    const std::string state = field_words(value.get_string());
    return is_tool_word("failed states", state) ||
           (name.acts() && is_tool_word("refused states", state) && !is_past_of(state, name.verb));
  });
}

// The one member that is not part of the envelope, as in {"success": true, "order": {...}}.
Json* enveloped(JsonObject& object, const ToolName& name) {
  Json* found = nullptr;
  for (auto& member : object) {
    const std::string key = field_words(member.key());
    // What stands in "meta" may say that a list is only one page.
    if (is_tool_word("envelope", key) && !(member.value().is_structured() && is_set(member.value()))) continue;
    const bool is_named = std::ranges::count(name.nouns, knowledge::singular_noun(key)) != 0;
    if (found != nullptr || !(is_tool_word("wrappers", key) || (is_named && member.value().is_structured())))
      return nullptr;
    found = &member.value();
  }
  // In get_order_items, {"status": "shipped", "items": [...]} is the order.
  const auto status = string_at(object, "status");
  return status && !is_tool_word("outcomes", field_words(*status)) ? nullptr : found;
}

ToolOutput output_of_text(std::string_view text, const ToolName& name) {
  if (text.empty()) return {};
  if (says_failure(text)) return {OutputKind::kFailure};
  if (std::optional<JsonObject> fields = labelled_fields(text)) {
    if (is_error_object(*fields, name)) return {OutputKind::kFailure};
    return {OutputKind::kJson, *std::move(fields)};
  }
  if (name.acts() && !tells_of_success(text, name, true)) return {OutputKind::kFailure};
  if (text.starts_with('{') || text.starts_with("[{") || text.starts_with("[[")) return {OutputKind::kUnreadable};
  if (!contains(text, "\n") && !text.ends_with('.') && split_words(text).size() <= kMostWordsOfValue)
    return {OutputKind::kJson, Json(text)};
  return {.kind = OutputKind::kText, .text = std::string(text)};
}

ToolOutput output_within(const ToolCall& call, const ToolName& name, int encodings);

ToolOutput output_of_json(Json value, const ToolName& name, int encodings) {
  if (value.is_null()) return {};
  ToolCall inner{.state = ToolCall::State::kAnswered};
  if (encodings < kMostEncodings && unwrap_tool_result(value, inner)) return output_within(inner, name, encodings + 1);
  if (value == false && name.acts()) return {OutputKind::kFailure};
  if (value.is_array() && value.get_array().size() == 1 && value.get_array()[0].is_object() &&
      is_error_object(value.get_array()[0].get_object(), name) && value.get_array()[0].get_object().size() <= 3) {
    return {OutputKind::kFailure};
  }
  if (!value.is_object()) return {OutputKind::kJson, std::move(value)};
  JsonObject& object = value.get_object();
  if (is_error_object(object, name)) return {OutputKind::kFailure};
  if (Json* content = enveloped(object, name)) return output_of_json(std::move(*content), name, encodings);
  // {"message": "Order not found"} has only its words to go by.
  const bool only_words = std::ranges::all_of(object, [](const auto& member) {
    return member.value().is_string() && is_tool_word("envelope", field_words(member.key()));
  });
  for (const auto& member : object) {
    if (!only_words || is_tool_word("states", field_words(member.key()))) continue;
    const std::string_view words = member.value().get_string();
    if (says_failure(words) || (name.acts() && !tells_of_success(words, name, object.size() == 1)))
      return {OutputKind::kFailure};
  }
  return {OutputKind::kJson, std::move(value)};
}

ToolOutput output_within(const ToolCall& call, const ToolName& name, int encodings) {
  if (call.state != ToolCall::State::kAnswered) return {OutputKind::kFailure};
  const std::string joined = join(call.texts, "\n\n");
  const std::string_view text = without_fence(trim(strip_byte_order_mark(joined)));
  std::optional<Json> value = json_in(call.texts, text);
  if (!value) return output_of_text(text, name);
  if (call.texts.size() > 1 && !parse_json(call.texts[0]) && says_failure(trim(call.texts[0])))
    return {OutputKind::kFailure};
  return output_of_json(*std::move(value), name, encodings);
}

}  // namespace

ToolOutput output_of(const ToolCall& call, const ToolName& name) { return output_within(call, name, 0); }

std::string_view extension_for(std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(trim(text));
  if (lines.size() < 2 || lines[0].ends_with('.') || lines[0].starts_with('#')) return "md";
  for (const char delimiter : {',', '\t', ';'}) {
    const std::vector<std::string_view> headers = split(lines[0], delimiter);
    const auto is_header = [](std::string_view header) { return split_words(header).size() <= kMostWordsOfField; };
    const auto is_row = [&](std::string_view line) { return split(line, delimiter).size() >= headers.size(); };
    if (headers.size() > 1 && std::ranges::all_of(headers, is_header) && std::ranges::all_of(lines, is_row))
      return "csv";
  }
  return "md";
}

}  // namespace warrant::claims
