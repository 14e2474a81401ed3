#include "lang/lisp/reader.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/clock.h"
#include "base/text.h"
#include "base/unicode.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/java_regex.h"
#include "lang/lisp/printer.h"

namespace warrant::lang::lisp {
namespace {

constexpr int kMostLambdaParameters = 20;

bool is_blank(char c) { return is_space(c) || c == ','; }
bool ends_token(char c) { return is_blank(c) || std::string_view("\";@^`~()[]{}\\").find(c) != std::string_view::npos; }
bool is_closer(char c) { return c == ')' || c == ']' || c == '}'; }
bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

std::optional<char32_t> parse_code(std::string_view digits, int radix) {
  std::uint32_t code = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code, radix);
  return error == std::errc() && end == digits.end() ? std::optional<char32_t>(code) : std::nullopt;
}

bool is_valid_name(std::string_view name) {
  if (name == "/" || (name.size() > 2 && name.ends_with("//"))) return true;
  return !name.empty() && !name.starts_with('/') && !name.ends_with('/') && !name.ends_with(':') &&
         !warrant::contains(name, "::");
}

bool is_uuid(std::string_view text) {
  constexpr std::string_view kShape = "00000000-0000-0000-0000-000000000000";
  return std::ranges::equal(
      text, kShape, [](char c, char shape) { return shape == '-' ? c == '-' : parse_code({&c, 1}, 16).has_value(); });
}

}  // namespace

Position position_of(Value form) {
  if (!has_meta_slot(form) || !form.slot(0).is_int()) return {};
  return {static_cast<std::uint32_t>(form.slot(0).bits() >> 32U), static_cast<std::uint32_t>(form.slot(0).bits())};
}

Reader::Reader(Runtime& rt, std::string_view text, const ReadOptions& options)
    : rt_(rt), text_(text), options_(options), position_(options.start), suppressed_(options.lenient) {}

Value Reader::next() {
  for (;;) {
    skip_blanks();
    form_begin_ = offset_;
    form_position_ = position_;
    if (at_end()) return kAbsent;
    if (const Value form = read_item(nullptr); !is_absent(form)) return form;
  }
}

char Reader::take() {
  const char c = text_[offset_++];
  if (c == '\n') position_ = {position_.line + 1, 0};
  if ((c & 0xC0) != 0x80) ++position_.column;
  return c;
}

void Reader::skip_blanks() {
  while (!at_end() && (is_blank(peek()) || peek() == ';' || text_.substr(offset_).starts_with("#!"))) {
    if (is_blank(take())) continue;
    while (!at_end() && peek() != '\n' && peek() != '\r') take();
  }
}

std::string_view Reader::take_token() {
  const std::size_t begin = offset_;
  while (!at_end() && !ends_token(peek())) take();
  return text_.substr(begin, offset_ - begin);
}

void Reader::fail(Position position, const std::string& message, bool incomplete) {
  Value data;
  if (options_.positions || options_.lenient) {
    data = keyword_map(rt_, {{"line", Value::integer(position.line)},
                             {"column", Value::integer(position.column)},
                             {"incomplete", Value::boolean(incomplete)},
                             {"file", options_.file.empty() ? Value() : rt_.string(options_.file)}});
  }
  rt_.raise(rt_.exception("ReaderException", message, data));
}

Value Reader::placed(Value form, Position position) const {
  if (options_.positions && !form.identical(rt_.empty_list))
    form.slot(0) = from_size((std::size_t{position.line} << 32U) | position.column);
  return form;
}

Value Reader::wrap(std::string_view head) { return list_of(rt_, rt_.symbol(head), read_required()); }

// kAbsent for something that leaves no form, such as #_.
Value Reader::read_item(ValueList* splice_into) {
  rt_.check_native_stack();
  rt_.poll();
  const Position start = position_;
  if (!ends_token(peek()) && peek() != '#' && (peek() != '\'' || options_.edn)) return read_token(start);
  const char c = take();
  if (options_.edn && (c == '@' || c == '`' || c == '~')) fail(start, fmt::format("EDN has no {}", c));
  switch (c) {
    case '(':
      return placed(make_list(rt_, read_until(')', start).span()), start);
    case '[':
      return make_vector(rt_, read_until(']', start).span());
    case '{':
      return checked_map(read_until('}', start).span(), start);
    case '"':
      return read_string(start);
    case '\\':
      return read_character(start);
    case '#':
      return read_dispatch(start, splice_into);
    case '^':
      return read_with_meta(start);
    case '\'':
      return wrap("quote");
    case '@':
      return placed(wrap("clojure.core/deref"), start);
    case '`':
      return syntax_quote(rt_, read_required());
    case '~':
      return wrap(peek() == '@' && take() != 0 ? "clojure.core/unquote-splicing" : "clojure.core/unquote");
    default:
      fail(start, fmt::format("Unmatched delimiter: {}", c));
  }
}

Value Reader::read_required() {
  for (;;) {
    skip_blanks();
    if (at_end()) fail(position_, "EOF while reading", true);
    if (const Value form = read_item(nullptr); !is_absent(form)) return form;
  }
}

ValueList Reader::read_until(char closer, Position opened) {
  ValueList items(rt_.heap());
  for (skip_blanks(); peek() != closer; skip_blanks()) {
    if (at_end())
      fail(
          opened,
          fmt::format("EOF while reading: expected {} to close line {}, column {}", closer, opened.line, opened.column),
          true);
    if (is_closer(peek())) {
      fail(position_, fmt::format("Unmatched delimiter: {}; expected {} to close line {}, column {}", peek(), closer,
                                  opened.line, opened.column));
    }
    if (const Value item = read_item(&items); !is_absent(item)) items.push_back(item);
  }
  take();
  return items;
}

Value Reader::checked_map(Values pairs, Position start) {
  if (pairs.size() % 2 != 0) fail(start, "Map literal must contain an even number of forms");
  Value map = make_map(rt_, {});
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    if (contains(rt_, map, pairs[i])) fail(start, "Duplicate key: " + describe(rt_, pairs[i]));
    map = assoc(rt_, map, pairs[i], pairs[i + 1]);
  }
  return map;
}

Value Reader::read_dispatch(Position start, ValueList* splice_into) {
  if (at_end()) fail(start, "EOF while reading", true);
  if (is_alpha(peek())) return read_tagged(start);
  const char c = take();
  const bool in_edn_too = c == '{' || c == '_' || c == '#' || c == ':';
  switch (in_edn_too || !options_.edn ? c : '\0') {
    case '{': {
      Value set = make_set(rt_, {});
      for (const Value item : read_until('}', start)) {
        if (contains(rt_, set, item)) fail(start, "Duplicate key: " + describe(rt_, item));
        set = conj(rt_, set, item);
      }
      return set;
    }
    case '_':
      read_required();
      return kAbsent;
    case ':':
      return read_namespaced_map(start);
    case '(':
      return read_lambda(start);
    case '"':
      return read_regex(start);
    case '\'':
      return placed(wrap("var"), start);
    case '^':
      return read_with_meta(start);
    case '?':
      return read_conditional(start, splice_into);
    case '#': {
      const std::string_view name = take_token();
      if (name == "NaN") return Value::real(std::numeric_limits<double>::quiet_NaN());
      if (name != "Inf" && name != "-Inf") fail(start, fmt::format("Unknown symbolic value: ##{}", name));
      return Value::real((name == "Inf" ? 1 : -1) * std::numeric_limits<double>::infinity());
    }
    default:
      fail(start, repair_utf8(fmt::format("The reader does not support #{}", c)));
  }
}

Value Reader::read_token(Position start) {
  const std::string_view token = take_token();
  if (is_digit(token[0]) || (token.size() > 1 && (token[0] == '-' || token[0] == '+') && is_digit(token[1]))) {
    const std::optional<Value> number = parse_number(rt_, token);
    if (!number) fail(start, fmt::format("Invalid number: {}", token));
    return *number;
  }
  if (token == "nil") return {};
  if (token == "true" || token == "false") return Value::boolean(token == "true");
  if (token[0] == ':') return read_keyword(token, start);
  if (token[0] == '%' && in_lambda_) return lambda_parameter(token, start);
  if (!is_valid_name(token)) fail(start, fmt::format("Invalid token: {}", token));
  return placed(rt_.symbol(token), start);
}

std::string Reader::resolve_alias(std::string_view alias, Position start) {
  Namespace& current = rt_.namespaces.current();
  if (alias.empty() || suppressed_) return current.name;
  const auto found = current.aliases.find(alias);
  if (found == current.aliases.end()) fail(start, fmt::format("Unknown namespace alias: {}", alias));
  return found->second;
}

Value Reader::read_keyword(std::string_view token, Position start) {
  const bool automatic = token.starts_with("::");
  const std::string_view name = token.substr(automatic ? 2 : 1);
  if (!is_valid_name(name) || name[0] == ':' || (automatic && options_.edn))
    fail(start, fmt::format("Invalid token: {}", token));
  if (!automatic) return rt_.keyword(name);
  const std::size_t slash = name.find('/');
  return rt_.keyword(fmt::format("{}/{}",
                                 resolve_alias(slash == std::string_view::npos ? "" : name.substr(0, slash), start),
                                 name.substr(slash + 1)));
}

Value Reader::read_string(Position start) {
  std::string text;
  for (;;) {
    if (at_end()) fail(start, "EOF while reading string", true);
    const char c = take();
    if (c == '"') return rt_.string(text);
    // As in Clojure, how a source file ends its lines makes no difference to its strings.
    if (c == '\r' && options_.positions) {
      if (peek() != '\n') text += '\n';
      continue;
    }
    if (c != '\\' || at_end()) {
      text += c;
      continue;
    }
    char32_t code = read_escape();
    if (is_surrogate(code) && code < 0xDC00 && text_.substr(offset_).starts_with("\\u")) {
      take();
      const char32_t low = read_escape();
      code = is_surrogate(low) && low >= 0xDC00 ? 0x10000 + ((code - 0xD800) << 10U) + (low - 0xDC00) : code;
    }
    if (is_surrogate(code)) fail(start, "A string cannot hold half of a surrogate pair");
    append_utf8(text, code);
  }
}

char32_t Reader::read_escape() {
  const Position start = position_;
  const std::size_t begin = offset_;
  const char c = take();
  if (const std::size_t found = std::string_view("tnrbf\"\\").find(c); found != std::string_view::npos) {
    return static_cast<char32_t>(std::string_view("\t\n\r\b\f\"\\")[found]);
  }
  std::optional<char32_t> code;
  if (c == 'u' && offset_ + 4 <= text_.size()) {
    for (int i = 0; i < 4; ++i) take();
    code = parse_code(text_.substr(begin + 1, 4), 16);
  } else if (is_digit(c)) {
    while (offset_ < begin + 3 && is_digit(peek())) take();
    code = parse_code(text_.substr(begin, offset_ - begin), 8);
  }
  if (!code) fail(start, repair_utf8(fmt::format("Unsupported escape character: \\{}", c)));
  return *code;
}

Value Reader::read_character(Position start) {
  if (at_end()) fail(start, "EOF while reading character", true);
  const std::size_t begin = offset_;
  if (!ends_token(take())) take_token();
  const std::string_view token = text_.substr(begin, offset_ - begin);
  std::size_t used = 0;
  if (const char32_t code = next_code_point(token, used); used == token.size()) return Value::character(code);
  for (const auto& [name, code] : kCharacterNames) {
    if (token == name) return Value::character(code);
  }
  std::optional<char32_t> code;
  if (token[0] == 'u' && token.size() == 5) code = parse_code(token.substr(1), 16);
  if (token[0] == 'o' && token.size() <= 4) code = parse_code(token.substr(1), 8);
  if (!code || is_surrogate(*code)) fail(start, fmt::format("Unsupported character: \\{}", token));
  return Value::character(*code);
}

Value Reader::read_regex(Position start) {
  const std::size_t begin = offset_;
  while (peek() != '"') {
    if (at_end()) fail(start, "EOF while reading regex", true);
    if (take() == '\\' && !at_end()) take();
  }
  take();
  const Result<Value> regex = compile_java_regex(rt_, text_.substr(begin, offset_ - begin - 1));
  if (!regex) fail(start, regex.error().message);
  return *regex;
}

Value Reader::read_with_meta(Position start) {
  Value meta = read_required();
  if (is(meta, Type::kKeyword)) meta = make_map(rt_, std::array{meta, Value::boolean(true)});
  if (is(meta, Type::kSymbol) || is(meta, Type::kString)) meta = keyword_map(rt_, {{"tag", meta}});
  if (!is_map(meta)) fail(start, "Metadata must be a symbol, keyword, string or map");
  const Value form = read_required();
  if (!has_meta_slot(form)) fail(start, "Metadata can only be applied to collections and symbols");
  return with_meta(rt_, form, meta_of(form).is_nil() ? meta : into(rt_, meta_of(form), meta));
}

Value Reader::lambda_parameter(std::string_view token, Position start) {
  if (token == "%&") {
    lambda_has_rest_ = true;
    return rt_.symbol("rest__#");
  }
  const std::int64_t number = token == "%" ? 1 : parse_integer(token.substr(1)).value_or(0);
  if (number < 1 || number > kMostLambdaParameters) fail(start, "An argument literal must be %, %& or %1 to %20");
  lambda_arity_ = std::max(lambda_arity_, static_cast<int>(number));
  return rt_.symbol(fmt::format("p{}__#", number));
}

// The parameters end in # so that a syntax-quote around them does not qualify them.
Value Reader::read_lambda(Position start) {
  if (std::exchange(in_lambda_, true)) fail(start, "Nested #()s are not allowed");
  lambda_arity_ = 0;
  lambda_has_rest_ = false;
  const Value body = placed(make_list(rt_, read_until(')', start).span()), start);
  in_lambda_ = false;
  ValueList parameters(rt_.heap());
  for (int i = 1; i <= lambda_arity_; ++i) parameters.push_back(rt_.symbol(fmt::format("p{}__#", i)));
  if (lambda_has_rest_) {
    parameters.push_back(rt_.symbol("&"));
    parameters.push_back(rt_.symbol("rest__#"));
  }
  return placed(list_of(rt_, rt_.symbol("fn*"), make_vector(rt_, parameters.span()), body), start);
}

Value Reader::read_namespaced_map(Position start) {
  const std::string_view token = take_token();
  const std::string space = token.starts_with(':') ? resolve_alias(token.substr(1), start) : std::string(token);
  skip_blanks();
  if (space.empty() || peek() != '{') fail(start, "A namespaced map needs a namespace and a map", at_end());
  take();
  const ValueList pairs = read_until('}', start);
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    Value& key = pairs[i];
    if (!is(key, Type::kKeyword) && !is(key, Type::kSymbol)) continue;
    std::string name(full_name(key));
    if (named(key).space.is_nil()) name.insert(0, space + "/");
    if (name.starts_with("_/")) name.erase(0, 2);
    key = is(key, Type::kKeyword) ? rt_.keyword(name) : rt_.symbol(name);
  }
  return checked_map(pairs.span(), start);
}

Value Reader::read_conditional(Position start, ValueList* splice_into) {
  const bool splicing = peek() == '@' && take() != 0;
  if (peek() != '(') fail(start, "A reader conditional must be a list", at_end());
  take();
  Value chosen = kAbsent;
  for (skip_blanks(); peek() != ')'; skip_blanks()) {
    const Value feature = read_required();
    const bool wanted = is_absent(chosen) && (is_keyword(feature, "warrant") || is_keyword(feature, "clj") ||
                                              is_keyword(feature, "default"));
    const bool outer = std::exchange(suppressed_, suppressed_ || !wanted);
    const Value form = read_required();
    suppressed_ = outer;
    if (wanted) chosen = form;
  }
  take();
  if (!splicing || is_absent(chosen)) return chosen;
  if (splice_into == nullptr || !is_sequential(rt_, chosen))
    fail(start, "#?@ splices a list or vector into a collection");
  for (const Value item : Items(rt_, chosen)) splice_into->push_back(item);
  return kAbsent;
}

Value Reader::read_tagged(Position start) {
  const Value tag = rt_.symbol(take_token());
  const Value form = read_required();
  if (suppressed_) return form;
  if (const Value reader = get(rt_, options_.tag_readers, tag); !reader.is_nil()) return rt_.invoke(reader, form);
  const std::string_view text = is(form, Type::kString) ? form.text() : "";
  if (is_symbol(tag, "uuid")) {
    if (!is_uuid(text)) fail(start, "Invalid UUID: " + describe(rt_, form));
    return rt_.make<Tagged>(tag, rt_.string(to_lower(text)));
  }
  if (is_symbol(tag, "inst")) {
    const std::optional<Timestamp> time = parse_timestamp(text);
    if (!time) fail(start, "Unrecognized date/time syntax: " + describe(rt_, form));
    return rt_.make<Tagged>(tag, Value::integer(time->time_since_epoch().count()));
  }
  if (!options_.default_reader.is_nil()) return rt_.invoke(options_.default_reader, tag, form);
  Var* type = options_.edn ? nullptr : rt_.namespaces.resolve(rt_.namespaces.current(), tag);
  if (type == nullptr || !type->is_class) fail(start, fmt::format("No reader function for tag {}", full_name(tag)));
  return rt_.invoke(rt_.namespaces.value(rt_.namespaces.core("read-record")), rt_.namespaces.value(*type), form);
}

}  // namespace warrant::lang::lisp
