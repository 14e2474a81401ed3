#include <algorithm>
#include <functional>
#include <unordered_map>

#include "base/json.h"
#include "base/text.h"
#include "knowledge/readers/json_stat.h"
#include "knowledge/readers/readers.h"
#include "knowledge/readers/records.h"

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

  // 0 for a value that is not part of the text.
  [[nodiscard]] std::uint32_t operator()(const Json& value) const {
    const auto found = lines_.find(&value);
    return found == lines_.end() ? 0 : found->second;
  }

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

Status add_json(RecordTables& tables, Sink& sink, std::string_view text, std::uint32_t first_line, bool is_one_row) {
  const Result<Json> root = parse_json(text);
  if (!root) {
    return is_one_row ? fail("line {}: {}", first_line, replace_all(root.error().message, "line 1, ", ""))
                      : fail(root.error());
  }
  const JsonLines lines = WARRANT_TRY(JsonLines::of(text, *root, first_line));
  if (root->is_object() && root->get_object().contains("@context")) {
    return fail("this is JSON-LD, whose contexts are links and are not followed; convert it to Turtle");
  }
  if (const JsonObject* dataset = json_stat_in(*root)) return add_json_stat(*dataset, std::cref(lines), sink);
  return is_one_row ? tables.add_row(*root, std::cref(lines)) : tables.add_document(*root, std::cref(lines));
}

}  // namespace

Status read_json(std::string_view text, Sink& sink) {
  if (trim(text).empty()) return {};
  const std::string_view first_line = text.substr(0, text.find('\n'));
  if (trim(text).size() > trim(first_line).size() && parse_json(first_line)) return read_json_lines(text, sink);
  RecordTables tables(sink);
  WARRANT_TRY(add_json(tables, sink, text, 1, false));
  return tables.finish();
}

Status read_json_lines(std::string_view text, Sink& sink) {
  RecordTables tables(sink);
  std::uint32_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (!trim(line).empty()) WARRANT_TRY(add_json(tables, sink, line, number, true));
  }
  return tables.finish();
}

}  // namespace warrant::knowledge
