#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "base/unicode.h"
#include "lang/ail/syntax/problem.h"
#include "lang/ail/syntax/token.h"
#include "lang/ail/syntax/unicode.h"

namespace warrant::lang::ail {
namespace {

// Words such as `test`, `requires` and `as` are special only in their own place, so they stay names.
constexpr std::array<std::string_view, 19> kKeywords = {"and",    "else", "export", "false",  "forall", "func",   "if",
                                                        "import", "in",   "let",    "letrec", "match",  "module", "not",
                                                        "or",     "pure", "then",   "true",   "type"};

// Longer symbols come before their prefixes.
constexpr std::array<std::string_view, 43> kSymbols = {
    "...", "..", "->", "=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "|>", "::", "++",
    "**",  "#[", "+",  "-",  "*",  "/",  "%",  "<",  ">",  "=",  "!",  "&",  "^",  "~",  "|",
    "(",   ")",  "[",  "]",  "{",  "}",  ",",  ";",  ":",  ".",  "\\", "?",  "@"};

bool is_name_start(char32_t c) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
  return c == U'_' || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO);
}

bool is_name_part(char32_t c) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
  return c == U'\'' || is_name_start(c) || (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ND);
}

class Lexer {
 public:
  Lexer(std::string_view source, Problems& problems) : source_(source), problems_(problems) {}

  std::vector<Token> run() && {
    while (skip_blanks(), at_ < source_.size()) {
      start_ = at_;
      scan();
    }
    start_ = at_;
    starts_line_ = true;
    line_start_ = at_;
    add(TokenKind::kEnd, "");
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }
  [[nodiscard]] std::string_view rest() const { return source_.substr(at_); }
  [[nodiscard]] std::string_view lexeme() const { return source_.substr(start_, at_ - start_); }
  [[nodiscard]] Span since(std::size_t begin) const {
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_)};
  }

  void skip_line() { at_ = std::min(source_.find_first_of("\r\n", at_), source_.size()); }

  void skip_blanks() {
    const std::size_t before = at_;
    while (at_ < source_.size()) {
      if (peek() == '\n' || peek() == '\r') {
        starts_line_ = true;
        line_start_ = ++at_;
      } else if (rest().starts_with("--") || rest().starts_with("//") || (at_ == 0 && rest().starts_with("#!"))) {
        skip_line();
      } else if (const CodePoint next = first_code_point(rest()); is_white_space(next.value)) {
        at_ += next.size;
      } else {
        break;
      }
    }
    after_space_ = at_ != before;
  }

  void add(TokenKind kind, std::string text) {
    Token& token = tokens_.emplace_back();
    token.kind = kind;
    token.span = since(start_);
    token.text = std::move(text);
    token.starts_line = std::exchange(starts_line_, false);
    token.after_space = after_space_;
    token.column = static_cast<std::uint32_t>(start_ - std::min(start_, line_start_));
  }

  void reject(std::string code, std::string message, std::string suggestion) {
    problems_.error(std::move(code), since(start_), std::move(message), std::move(suggestion));
    add(TokenKind::kInvalid, "");
  }

  void scan() {
    if (peek() == '"') {
      scan_string(TokenKind::kString, TokenKind::kStringHead);
    } else if (peek() == '}' && !open_braces_.empty() && open_braces_.back() == 0) {
      open_braces_.pop_back();
      scan_string(TokenKind::kStringTail, TokenKind::kStringMiddle);
    } else if (is_digit(peek())) {
      scan_number();
    } else if (is_name_start(first_code_point(rest()).value)) {
      skip_name();
      const bool reserved = std::ranges::binary_search(kKeywords, lexeme());
      add(reserved ? TokenKind::kKeyword : TokenKind::kName, to_nfc(lexeme()));
    } else {
      scan_symbol();
    }
  }

  void skip_name() {
    while (at_ < source_.size()) {
      const CodePoint next = first_code_point(rest());
      if (!is_name_part(next.value)) {
        break;
      }
      at_ += next.size;
    }
  }

  void scan_number() {
    const auto skip_digits = [this] {
      while (is_digit(peek()) || (peek() == '_' && is_digit(peek(1)))) {
        ++at_;
      }
    };
    TokenKind kind = TokenKind::kInt;
    if (peek() == '0' && std::string_view("xXbBoO").find(peek(1)) != std::string_view::npos) {
      skip_name();
    } else {
      skip_digits();
      if (peek() == '.' && is_digit(peek(1))) {
        kind = TokenKind::kFloat;
        ++at_;
        skip_digits();
      }
      const std::size_t sign = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
      if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) {
        kind = TokenKind::kFloat;
        at_ += 1 + sign;
        skip_digits();
      }
    }
    std::string digits(lexeme());
    std::erase(digits, '_');
    add(kind, std::move(digits));
  }

  void scan_symbol() {
    const auto* symbol =
        std::ranges::find_if(kSymbols, [this](std::string_view candidate) { return rest().starts_with(candidate); });
    if (symbol == kSymbols.end()) {
      reject_character();
      return;
    }
    at_ += symbol->size();
    if (!open_braces_.empty()) {
      open_braces_.back() += static_cast<int>(*symbol == "{") - static_cast<int>(*symbol == "}");
    }
    add(TokenKind::kSymbol, std::string(*symbol));
  }

  void reject_character() {
    const CodePoint found = first_code_point(rest());
    at_ += found.size;
    std::string message = fmt::format("unexpected character U+{:04X}", std::uint32_t{found.value});
    std::string suggestion = "remove it";
    if (found.value == U'#') {
      suggestion = "comments start with --";
    } else if (found.value == U'`') {
      suggestion = "remove the Markdown fence; the file holds AILANG code alone";
    } else if (std::u32string_view(U"'‘’“”").find(found.value) != std::u32string_view::npos) {
      suggestion = "write strings, also of one character, between straight double quotes";
    }
    if (found.value > U' ' && found.value < 0x7F) {
      message = fmt::format("unexpected character `{}`", lexeme());
    }
    reject("PAR002", std::move(message), std::move(suggestion));
    skip_line();
  }

  void scan_string(TokenKind if_closed, TokenKind if_spliced) {
    ++at_;
    std::string text;
    while (at_ < source_.size() && peek() != '"' && !rest().starts_with("${")) {
      if (peek() == '\\') {
        scan_escape(text);
      } else if (rest().starts_with("\r\n")) {
        ++at_;
      } else {
        const std::size_t end = std::min(source_.find_first_of("\"\\$\r", at_ + 1), source_.size());
        text += to_nfc(source_.substr(at_, end - at_));
        at_ = end;
      }
    }
    if (at_ >= source_.size()) {
      reject("PAR003", "this string is never closed", "add the closing \"");
    } else if (peek() == '"') {
      ++at_;
      add(if_closed, std::move(text));
    } else {
      at_ += 2;
      open_braces_.push_back(0);
      add(if_spliced, std::move(text));
    }
  }

  void scan_escape(std::string& text) {
    static constexpr std::string_view kLetters = "ntr\\\"$e0'/abfv";
    static constexpr std::string_view kMeanings{"\n\t\r\\\"$\x1b\0'/\a\b\f\v", kLetters.size()};
    const std::size_t begin = at_++;
    const char letter = peek();
    if (at_ < source_.size()) {
      at_ += first_code_point(rest()).size;
    }
    if (const std::size_t index = kLetters.find(letter); index != std::string_view::npos) {
      text += kMeanings[index];
    } else if (!(letter == 'x' && scan_code_point(2, text)) && !(letter == 'u' && scan_unicode_escape(text))) {
      problems_.error("PAR004", since(begin), "this escape sequence is not valid",
                      R"(write \\ for a backslash; the escapes are \n \t \r \" \$ \e \0 \xHH \u{H})");
    }
  }

  bool scan_unicode_escape(std::string& text) {
    if (peek() != '{') {
      return scan_code_point(4, text);
    }
    const std::size_t close = rest().substr(0, 8).find('}');
    ++at_;
    if (close == std::string_view::npos || !scan_code_point(close - 1, text)) {
      return false;
    }
    ++at_;
    return true;
  }

  bool scan_code_point(std::size_t length, std::string& text) {
    const std::string_view digits = rest().substr(0, length);
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, 16);
    if (error != std::errc() || end != digits.end() || digits.size() != length || !is_scalar_value(value)) {
      return false;
    }
    at_ += length;
    append_utf8(text, value);
    return true;
  }

  std::string_view source_;
  Problems& problems_;
  std::vector<Token> tokens_;
  std::vector<int> open_braces_;  // One count for each `${` that is still open.
  std::size_t at_ = 0;
  std::size_t start_ = 0;
  std::size_t line_start_ = 0;
  bool starts_line_ = true;
  bool after_space_ = false;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source, Problems& problems) { return Lexer(source, problems).run(); }

bool is_capitalized(std::string_view name) {
  return !name.empty() &&
         utf8proc_category(static_cast<utf8proc_int32_t>(first_code_point(name).value)) == UTF8PROC_CATEGORY_LU;
}

}  // namespace warrant::lang::ail
