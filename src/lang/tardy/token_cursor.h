// The parser's view of the tokens: one token of lookahead, and the state of being lost after a
// syntax error. While it is lost, nothing matches and nothing more is reported.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include "lang/tardy/lexer.h"
#include "lang/tardy/report.h"

namespace warrant::lang::tardy {

class TokenCursor {
 public:
  TokenCursor(Text text, Report& report);

  [[nodiscard]] const Token& current() const { return current_; }
  [[nodiscard]] bool lost() const { return lost_; }
  [[nodiscard]] bool at_end() const { return current_.kind == Token::Kind::kEnd; }
  [[nodiscard]] bool at(Token::Kind kind) const { return !lost_ && current_.kind == kind; }
  [[nodiscard]] bool at(std::string_view text) const { return !lost_ && current_.text == text; }
  [[nodiscard]] bool followed_by(std::string_view text) const { return following_.text == text; }
  [[nodiscard]] bool followed_by(Token::Kind kind) const { return following_.kind == kind; }
  // From the start of `first` to the end of the token taken last.
  [[nodiscard]] Text since(Text first) const;

  Text take();
  bool accept(std::string_view text);
  // Takes a keyword, unless a colon shows that it is the name of the next binding.
  bool accept_keyword(std::string_view keyword);
  Text expect(std::string_view text);
  Text expect(Token::Kind kind, std::string_view wanted);

  // Reports that the current token is not `wanted`, suggesting the nearest of `words`.
  void fail(std::string_view wanted, std::initializer_list<std::string_view> words = {});
  void lose() { lost_ = true; }
  // Skips to the next statement after the one that began at `start`, or to the end of its body.
  void recover(Text start);
  // Skips to the brace that opens a body, if a broken header is followed by one.
  void recover_at_body();

 private:
  Token scan();
  [[nodiscard]] bool starts_line() const;
  [[nodiscard]] bool starts_statement() const;
  [[nodiscard]] bool followed_by_type() const;

  Lexer lexer_;
  Report& report_;
  Text previous_;
  Token current_;
  Token following_;
  bool lost_ = false;
};

}  // namespace warrant::lang::tardy
