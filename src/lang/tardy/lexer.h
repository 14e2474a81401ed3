// Cuts .tardy text into tokens, on demand. Keywords are contextual, so they are plain names here.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lang/tardy/syntax.h"

namespace warrant::lang::tardy {

struct Token {
  enum class Kind : std::uint8_t {
    kName,        // with its dots, as in truth.min_confidence
    kAnnotation,  // with its @
    kInt,
    kFloat,
    kString,
    kPunctuation,
    kComment,
    kOpenString,  // a string that never ends
    kStray,       // a character that the language does not use
    kEnd,
  };

  Kind kind = Kind::kEnd;
  Text text;
};

class Lexer {
 public:
  explicit Lexer(Text text);

  Token next();

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const;
  void skip_while(bool (*wanted)(char));
  Token::Kind scan();
  Token::Kind scan_number();
  Token::Kind scan_string();

  Text text_;
  std::size_t position_ = 0;
};

}  // namespace warrant::lang::tardy
