#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/ail/syntax/parse.h"

namespace warrant::lang::ail {
namespace {

constexpr std::size_t kIndentStep = 2;

bool is_closer(const Token& token) { return token.is(")") || token.is("]") || token.is("}"); }

bool wants_space(const Token& left, const Token& right) {
  if (left.tight_after || right.tight_before || left.is("(") || left.is("[") || left.is("#[")) {
    return false;
  }
  // A dot after `import` starts a relative path.
  const bool dot = right.is(".") && !left.is("import");
  return !(dot || right.is(",") || right.is(";") || right.is(":") || right.is(")") || right.is("]"));
}

class Formatter {
 public:
  Formatter(std::string_view source, const std::vector<Token>& tokens)
      : source_(source), tokens_(tokens), indents_(tokens.size()) {}

  std::string run() && {
    for (std::size_t index = 0; index < tokens_.size();) {
      const Token& token = tokens_[index];
      const std::size_t begin = index == 0 ? 0 : tokens_[index - 1].span.end;
      if (token.starts_line) {
        start_line(index, source_.substr(begin, token.span.begin - begin));
      } else if (wants_space(tokens_[index - 1], token)) {
        out_ += ' ';
      }
      index = write_token(index);
    }
    return std::move(out_);
  }

 private:
  // Writes the comments and line breaks of the gap before a token, then its indentation.
  void start_line(std::size_t index, std::string_view gap) {
    const Token& token = tokens_[index];
    indent_ = token.anchor == index || token.kind == TokenKind::kEnd
                  ? 0
                  : indents_[token.anchor] + (token.hangs ? kIndentStep : 0);
    const std::size_t comment_indent = indent_ + (is_closer(token) ? kIndentStep : 0);
    int breaks = 0;
    while (!gap.empty()) {
      if (gap.starts_with("--") || gap.starts_with("//") || gap.starts_with("#!")) {
        const std::string_view line = gap.substr(0, gap.find_first_of("\r\n"));
        if (breaks == 0 && !out_.empty()) {
          out_ += "  ";
        } else {
          break_line(breaks, comment_indent);
        }
        out_ += line.substr(0, line.find_last_not_of(" \t") + 1);
        gap.remove_prefix(line.size());
        breaks = 0;
      } else {
        breaks += gap[0] == '\n' || (gap[0] == '\r' && !gap.starts_with("\r\n")) ? 1 : 0;
        gap.remove_prefix(1);
      }
    }
    break_line(token.kind == TokenKind::kEnd || is_closer(token) ? 1 : breaks, indent_);
  }

  void break_line(int breaks, std::size_t indent) {
    if (!out_.empty()) {
      out_.append(breaks > 1 ? 2 : 1, '\n').append(indent, ' ');
    }
  }

  // Copies a token, or a whole string with what it splices. Returns the index after it.
  std::size_t write_token(std::size_t first) {
    std::size_t index = first;
    for (int open_strings = 0; index == first || open_strings > 0; ++index) {
      open_strings += static_cast<int>(tokens_[index].kind == TokenKind::kStringHead) -
                      static_cast<int>(tokens_[index].kind == TokenKind::kStringTail);
      indents_[index] = indent_;
    }
    const std::size_t begin = tokens_[first].span.begin;
    const std::string_view text = source_.substr(begin, tokens_[index - 1].span.end - begin);
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (!text.substr(at).starts_with("\r\n")) {
        out_ += text[at];
      }
    }
    return index;
  }

  std::string_view source_;
  const std::vector<Token>& tokens_;
  std::vector<std::size_t> indents_;  // Of the line that holds each token.
  std::size_t indent_ = 0;
  std::string out_;
};

}  // namespace

std::string format_tokens(std::string_view source, const std::vector<Token>& tokens) {
  return Formatter(source, tokens).run();
}

}  // namespace warrant::lang::ail
