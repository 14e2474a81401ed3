#include "claims/english/tokens.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

// Longer runs of letters are no word of any language, and are not looked up.
constexpr std::size_t kLongestWord = 100;

constexpr auto kContractions = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"re", "are"}, {"ve", "have"}, {"ll", "will"}, {"d", "would"}, {"m", "am"}});

utf8proc_category_t category_of(char32_t c) { return utf8proc_category(static_cast<utf8proc_int32_t>(c)); }

bool is_letter(char32_t c) {
  if (c < 0x80) return is_alpha(static_cast<char>(c));
  constexpr char32_t kEmojiSelector = 0xFE0F;
  return category_of(c) >= UTF8PROC_CATEGORY_LU && category_of(c) <= UTF8PROC_CATEGORY_ME && c != kEmojiSelector;
}

bool is_figure(char32_t c) { return c >= '0' && c <= '9'; }
bool is_apostrophe(char32_t c) { return c == '\'' || c == U'’' || c == U'‘'; }
bool is_blank(char32_t c) { return c < 0x80 ? is_space(static_cast<char>(c)) : category_of(c) == UTF8PROC_CATEGORY_ZS; }
bool is_decoration(char32_t c) {
  return std::u32string_view(U"*_`\"“”„«»™®\uFEFF").find(c) != std::u32string_view::npos;
}

char nearest_mark(char32_t c) {
  if (c < 0x80) return static_cast<char>(c);
  return c == U'−' || category_of(c) == UTF8PROC_CATEGORY_PD ? '-' : '\0';
}

class Tokeniser {
 public:
  Tokeniser(std::string_view text, TextSpan span) : text_(text.substr(0, span.end)), at_(span.begin) {}

  std::vector<Token> run(std::size_t at_most) && {
    while (at_ < text_.size() && tokens_.size() <= at_most) {
      const std::size_t begin = at_;
      const char32_t c = next_code_point(text_, at_);
      if (is_blank(c)) {
        glued_ = false;
      } else if (is_figure(c) || (c == '.' && !glued_ && is_figure(peek(at_)))) {
        read_number(begin);
      } else if (is_letter(c)) {
        read_word(begin);
      } else if (is_apostrophe(c)) {
        read_apostrophe(begin);
      } else if (c == '&') {
        add_word(begin, "and");
      } else if (!is_decoration(c)) {
        add(Token::Kind::kMark, begin).mark = nearest_mark(c);
      }
    }
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char32_t peek(std::size_t offset) const {
    return offset < text_.size() ? next_code_point(text_, offset) : 0;
  }

  // The letters and digits that start at `offset`.
  [[nodiscard]] std::string_view letters_at(std::size_t offset) const {
    std::size_t end = offset;
    while (is_letter(peek(end)) || is_figure(peek(end))) next_code_point(text_, end);
    return text_.substr(offset, end - offset);
  }

  Token& add(Token::Kind kind, std::size_t begin) {
    tokens_.push_back({.kind = kind,
                       .span = {begin, at_},
                       .text = text_.substr(begin, at_ - begin),
                       .glued = std::exchange(glued_, true)});
    if (kind != Token::Kind::kMark) tokens_.back().key = knowledge::name_key(tokens_.back().text);
    return tokens_.back();
  }

  void add_word(std::size_t begin, std::string_view meaning = {}) {
    Token& token = add(at_ - begin > kLongestWord ? Token::Kind::kMark : Token::Kind::kWord, begin);
    if (token.kind == Token::Kind::kWord) token.word = word_for(meaning.empty() ? token.key : meaning);
  }

  void read_number(std::size_t begin) {
    // The comma of "June 20,1930" groups no digits.
    const auto precedes_year = [&] {
      return at_ - begin <= 2 && letters_at(at_ + 1).size() == 4 && (peek(at_ + 1) == '1' || peek(at_ + 1) == '2');
    };
    while (is_figure(peek(at_)) ||
           (is_figure(peek(at_ + 1)) && (peek(at_) == '.' || (peek(at_) == ',' && !precedes_year()))))
      ++at_;
    const std::string suffix = to_lower(letters_at(at_));
    if (suffix == "st" || suffix == "nd" || suffix == "rd" || suffix == "th") {
      at_ += suffix.size();
      add_word(begin);
    } else {
      add(Token::Kind::kNumber, begin);
    }
  }

  void read_word(std::size_t begin) {
    at_ += letters_at(at_).size();
    while (is_apostrophe(peek(at_))) {
      std::size_t after = at_;
      next_code_point(text_, after);
      const std::string suffix = to_lower(letters_at(after));
      if (suffix == "t" && to_lower(text_[at_ - 1]) == 'n' && at_ - begin > 1) return split_negation(begin, after + 1);
      if (suffix.empty() || suffix == "s" || contraction(suffix) != nullptr) break;
      at_ = after + letters_at(after).size();
    }
    std::size_t signs = at_;
    while (peek(signs) == '+' || peek(signs) == '#') ++signs;
    if (letters_at(signs).empty()) at_ = signs;  // "C++", but not "a+b".
    add_word(begin);
  }

  void split_negation(std::size_t begin, std::size_t end) {
    const std::size_t n = --at_;
    const std::string stem = to_lower(text_.substr(begin, n - begin));
    add_word(begin, stem == "ca" ? "can" : stem == "wo" ? "will" : "");
    at_ = end;
    add_word(n, "not");
  }

  static const std::string_view* contraction(std::string_view suffix) {
    const auto* found = std::ranges::find(kContractions, suffix, &std::pair<std::string_view, std::string_view>::first);
    return found == kContractions.end() ? nullptr : &found->second;
  }

  void read_apostrophe(std::size_t begin) {
    const std::string suffix = to_lower(letters_at(at_));
    if (!tokens_.empty() && (suffix == "s" || (glued_ && contraction(suffix) != nullptr))) {
      const bool after_pronoun = tokens_.back().is_grammar() && !tokens_.back().is_acronym();
      at_ += suffix.size();
      if (suffix != "s") return add_word(begin, *contraction(suffix));
      if (after_pronoun) return add_word(begin, "is");
      add(Token::Kind::kPossessive, begin);
    } else if (!suffix.empty()) {
      quoted_ = true;
    } else if (!std::exchange(quoted_, false) && glued_ && !tokens_.empty() && tokens_.back().key.ends_with('s')) {
      add(Token::Kind::kPossessive, begin);
    }
  }

  std::string_view text_;
  std::size_t at_;
  std::vector<Token> tokens_;
  bool glued_ = false;
  bool quoted_ = false;
};

}  // namespace

bool Token::is_capitalised() const {
  std::size_t offset = 0;
  return kind == Kind::kWord && category_of(next_code_point(text, offset)) == UTF8PROC_CATEGORY_LU;
}

bool Token::is_acronym() const { return kind == Kind::kWord && text.size() > 1 && std::ranges::all_of(text, is_upper); }

std::vector<Token> tokenise(std::string_view text, TextSpan span, std::size_t at_most) {
  return Tokeniser(text, span).run(at_most);
}

std::string_view text_between(const Token& first, const Token& last) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): both tokens are views of one text.
  return {first.text.data(), last.span.end - first.span.begin};
}

}  // namespace warrant::claims
