#include "ledger/proof/layout.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include <boost/json/parser.hpp>

namespace warrant::ledger {

boost::json::parse_options stored_json_options() {
  boost::json::parse_options options;
  options.max_depth = 4 * kJsonDepth.value;
  return options;
}

void LayoutWriter::text(std::string_view before, std::string_view value) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (!std::ranges::all_of(value, is_plain)) return raw(before, to_json(Json(value)));
  out_.append(before).append(1, '"').append(value).append(1, '"');
}

void LayoutWriter::ref(std::string_view before, const Digest& hash) {
  out_.append(before).append(1, '"').append(hash.ref()).append(1, '"');
}

std::string LayoutWriter::close() && { return std::move(out_ += '}'); }

bool LayoutReader::skip(std::string_view literal) {
  if (!rest_.starts_with(literal)) return false;
  rest_.remove_prefix(literal.size());
  return true;
}

void LayoutReader::expect(std::string_view literal) {
  if (!skip(literal)) rest_ = {};
}

Json LayoutReader::parse_next() {
  boost::json::parser parser({}, stored_json_options());
  boost::json::error_code error;
  const std::size_t size = parser.write_some(rest_, error);
  rest_.remove_prefix(error ? rest_.size() : size);
  return error ? Json() : parser.release();
}

std::string LayoutReader::text(std::string_view before) {
  expect(before);
  const std::size_t end = rest_.starts_with('"') ? rest_.find('"', 1) : std::string_view::npos;
  if (end == std::string_view::npos) return std::string(rest_ = {});
  const std::string_view plain = rest_.substr(1, end - 1);
  if (plain.find('\\') == std::string_view::npos) {
    rest_.remove_prefix(end + 1);
    return std::string(plain);
  }
  const Json value = parse_next();
  return value.is_string() ? std::string(value.get_string()) : "";
}

std::optional<Digest> LayoutReader::ref(std::string_view before) {
  expect(before);
  expect("\"");
  const std::string_view text = rest_.substr(0, rest_.find('"'));
  const auto hash = Digest::from_ref(text);
  rest_.remove_prefix(hash ? text.size() : rest_.size());
  expect("\"");
  return hash;
}

std::uint64_t LayoutReader::count(std::string_view before) {
  expect(before);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
  rest_.remove_prefix(error == std::errc() ? end - rest_.data() : rest_.size());
  return value;
}

JsonObject LayoutReader::object(std::string_view before) {
  expect(before);
  if (skip("{}")) return {};
  Json value = parse_next();
  if (value.is_object()) return std::move(value.get_object());
  rest_ = {};
  return {};
}

}  // namespace warrant::ledger
