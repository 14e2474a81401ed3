#include "lang/tardy/lexer.h"

#include <algorithm>
#include <string_view>

namespace warrant::lang::tardy {
namespace {

bool is_decimal(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool continues_name(char c) { return starts_name(c) || is_decimal(c); }
bool is_layout(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

}  // namespace

Lexer::Lexer(Text text) : text_(text) {}

Token Lexer::next() {
  skip_while(is_layout);
  // Text pasted from a web page is often indented with these.
  while (text_.substr(position_).starts_with(kNoBreakSpace)) {
    position_ += kNoBreakSpace.size();
    skip_while(is_layout);
  }
  const std::size_t start = position_;
  const Token::Kind kind = scan();
  return {kind, text_.substr(start, position_ - start)};
}

char Lexer::peek(std::size_t ahead) const { return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0'; }

void Lexer::skip_while(bool (*wanted)(char)) {
  while (position_ < text_.size() && wanted(text_[position_])) ++position_;
}

Token::Kind Lexer::scan() {
  if (position_ == text_.size()) return Token::Kind::kEnd;
  const char first = peek();
  if (is_decimal(first) || (first == '-' && is_decimal(peek(1)))) return scan_number();
  if (first == '"') return scan_string();
  if (first == '/' && peek(1) == '/') {
    position_ = std::min(text_.find_first_of("\r\n", position_), text_.size());
    return Token::Kind::kComment;
  }
  ++position_;
  if (first == '@' && starts_name(peek())) {
    skip_while(continues_name);
    return Token::Kind::kAnnotation;
  }
  if (starts_name(first)) {
    skip_while(continues_name);
    while (peek() == '.' && starts_name(peek(1))) {
      ++position_;
      skip_while(continues_name);
    }
    return Token::Kind::kName;
  }
  if (std::string_view("{}()[],:=").find(first) != std::string_view::npos) return Token::Kind::kPunctuation;
  skip_while(continues_character);
  return Token::Kind::kStray;
}

Token::Kind Lexer::scan_number() {
  ++position_;
  skip_while(is_decimal);
  if (peek() != '.') return Token::Kind::kInt;
  ++position_;
  skip_while(is_decimal);
  return Token::Kind::kFloat;
}

Token::Kind Lexer::scan_string() {
  for (++position_; position_ < text_.size(); ++position_) {
    if (text_[position_] == '"') {
      ++position_;
      return Token::Kind::kString;
    }
    if (text_[position_] == '\\') ++position_;
  }
  position_ = text_.size();
  return Token::Kind::kOpenString;
}

}  // namespace warrant::lang::tardy
