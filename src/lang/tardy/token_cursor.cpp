#include "lang/tardy/token_cursor.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace warrant::lang::tardy {
namespace {

std::string name_of(const Token& token) {
  if (token.kind == Token::Kind::kEnd) return "the end of the file";
  return token.kind == Token::Kind::kString ? "a string" : fmt::format("`{}`", token.text);
}

std::string advice_on_stray(Text character) {
  if (character == ";") return "statements need no semicolon";
  if (character == "#" || character == "/") return "a comment starts with //";
  if (character == "'" || character == "“" || character == "”" || character == "‘" || character == "’") {
    return "a string goes between straight double quotes";
  }
  return character.size() > 1 ? "names use ASCII letters, digits and _" : "";
}

}  // namespace

TokenCursor::TokenCursor(Text text, Report& report)
    : lexer_(text), report_(report), previous_(text.substr(0, 0)), current_(scan()), following_(scan()) {}

Token TokenCursor::scan() {
  Token token = lexer_.next();
  while (token.kind == Token::Kind::kComment) token = lexer_.next();
  return token;
}

Text TokenCursor::since(Text first) const {
  const char* end = std::max(first.data(), previous_.data() + previous_.size());
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a position in the text, not a C string.
  return {first.data(), static_cast<std::size_t>(end - first.data())};
}

Text TokenCursor::take() {
  previous_ = current_.text;
  current_ = following_;
  following_ = scan();
  return previous_;
}

bool TokenCursor::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

bool TokenCursor::accept_keyword(std::string_view keyword) { return !followed_by(":") && accept(keyword); }

Text TokenCursor::expect(std::string_view text) {
  if (at(text)) return take();
  fail(fmt::format("`{}`", text));
  return {};
}

Text TokenCursor::expect(Token::Kind kind, std::string_view wanted) {
  if (at(kind)) return take();
  fail(wanted);
  return {};
}

void TokenCursor::fail(std::string_view wanted, std::initializer_list<std::string_view> words) {
  if (lost_) return;
  lost_ = true;
  if (current_.kind == Token::Kind::kOpenString) {
    report_.error("unterminated_string", current_.text.substr(0, 1), "this string never ends", "close it with \"");
  } else if (current_.kind == Token::Kind::kStray) {
    report_.error("stray_character", current_.text, fmt::format("expected {}, found `{}`", wanted, current_.text),
                  advice_on_stray(current_.text));
  } else {
    // What is missing at the end of a line belongs to that line, not to the statement after it.
    const bool missing =
        !previous_.empty() && (at_end() || (starts_line() && (starts_statement() || current_.text == "}")));
    report_.error("syntax", missing ? previous_ : current_.text,
                  fmt::format("expected {}, found {}", wanted, name_of(current_)),
                  did_you_mean(current_.text, {words.begin(), words.end()}));
  }
}

bool TokenCursor::starts_line() const {
  const char* gap = previous_.data() + previous_.size();
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a position in the text, not a C string.
  return std::find(gap, current_.text.data(), '\n') != current_.text.data();
}

bool TokenCursor::starts_statement() const {
  constexpr std::array<std::string_view, 9> kKeywords = {"let",  "agent",      "vm",        "fork",   "freeze",
                                                         "send", "coordinate", "invariant", "ensures"};
  if (current_.kind != Token::Kind::kName) return false;
  if (std::ranges::find(kKeywords, current_.text) != kKeywords.end()) return true;
  if (!followed_by(":") || !followed_by_type()) return false;
  return current_.text != "type_check";
}

bool TokenCursor::followed_by_type() const {
  Lexer ahead = lexer_;
  return ahead.next().kind == Token::Kind::kName && ahead.next().text == "=";
}

void TokenCursor::recover(Text start) {
  // Braces that the broken statement opened must close before one can end the body.
  std::size_t open = 0;
  const auto count = [&open](Text token) {
    if (token == "{") ++open;
    if (token == "}" && open > 0) --open;
  };
  Lexer taken(since(start));
  for (Token token = taken.next(); token.kind != Token::Kind::kEnd; token = taken.next()) count(token.text);
  if (current_.text.data() == start.data()) count(take());
  while (!at_end() && (open > 0 || (current_.text != "}" && !starts_statement()))) count(take());
  // At the end of the file, the braces that are still open are not news.
  lost_ = at_end();
}

void TokenCursor::recover_at_body() {
  while (!at_end() && current_.text != "{" && current_.text != "}" && !starts_statement()) take();
  lost_ = current_.text != "{";
}

}  // namespace warrant::lang::tardy
