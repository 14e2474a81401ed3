#include "lang/tardy/formatter.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "lang/tardy/lexer.h"

namespace warrant::lang::tardy {
namespace {

constexpr std::size_t kIndent = 4;

bool opens(Text token) { return token == "(" || token == "[" || token == "{"; }
bool closes(Text token) { return token == ")" || token == "]" || token == "}"; }

class Formatter {
 public:
  Formatter(const File& file, const Outline& outline)
      : outline_(outline),
        lexer_(file.source.text()),
        previous_{Token::Kind::kEnd, Text(file.source.text()).substr(0, 0)} {}

  std::string run() && {
    for (Token token = lexer_.next(); token.kind != Token::Kind::kEnd; token = lexer_.next()) {
      if (token.kind == Token::Kind::kComment) {
        comment(token.text);
      } else {
        code(token.text);
      }
      previous_ = token;
    }
    if (!out_.empty()) out_ += '\n';
    return std::move(out_);
  }

 private:
  static bool among(const std::vector<const char*>& marks, Text token) {
    return std::ranges::binary_search(marks, token.data());
  }

  [[nodiscard]] std::ptrdiff_t line_breaks_before(Text token) const {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a position in the text, not a C string.
    return std::count(previous_.text.data() + previous_.text.size(), token.data(), '\n');
  }

  [[nodiscard]] bool after_comment() const { return previous_.kind == Token::Kind::kComment; }

  void new_line(std::size_t level, bool blank) {
    if (!out_.empty()) out_.append(blank ? 2 : 1, '\n');
    out_.append(level * kIndent, ' ');
  }

  // Whether a blank line goes before a statement or a comment on a line of its own.
  [[nodiscard]] bool set_apart(Text token) const { return line_breaks_before(token) > 1 && !opens(previous_.text); }

  void comment(Text text) {
    if (out_.empty() || line_breaks_before(text) > 0) {
      new_line(bodies_ + brackets_, set_apart(text));
    } else {
      out_ += ' ';
    }
    out_ += text.substr(0, text.find_last_not_of(" \t") + 1);
  }

  void code(Text token) {
    if (among(outline_.body_braces, token)) {
      brace(token);
    } else if (among(outline_.statements, token)) {
      new_line(bodies_, set_apart(token) || (bodies_ == 0 && previous_.text == "}"));
    } else {
      if (closes(token)) --brackets_;
      inside_statement(token);
      if (opens(token)) ++brackets_;
    }
    append(token);
  }

  void brace(Text token) {
    if (token == "}") {
      --bodies_;
      if (previous_.text != "{") new_line(bodies_, false);
      return;
    }
    if (after_comment()) {
      new_line(bodies_, false);
    } else {
      out_ += ' ';
    }
    ++bodies_;
  }

  void inside_statement(Text token) {
    const bool clings = token == "," || token == ":" || token == "(";
    if (after_comment() || (line_breaks_before(token) > 0 && !clings)) {
      const bool continuation = brackets_ == 0 && !closes(token);
      new_line(bodies_ + brackets_ + (continuation ? 1 : 0), false);
    } else if (!clings && !closes(token) && !opens(previous_.text)) {
      out_ += ' ';
    }
  }

  void append(Text token) {
    for (std::size_t i = 0; i < token.size(); ++i) {
      if (token.substr(i, 2) != "\r\n" || token.substr(i == 0 ? 0 : i - 1, 1) == "\r") out_ += token[i];
    }
  }

  const Outline& outline_;
  Lexer lexer_;
  Token previous_;
  std::string out_;
  std::size_t bodies_ = 0;
  std::size_t brackets_ = 0;
};

}  // namespace

std::string format(const File& file, const Outline& outline) { return Formatter(file, outline).run(); }

}  // namespace warrant::lang::tardy
