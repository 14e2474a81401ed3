#include "reports/english/tokens.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/spacing.h"
#include "base/text.h"

namespace warrant::reports {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

constexpr std::array<Spelling, 5> kQuotes{{{"`", "`"}, {"\"", "\""}, {"“", "”"}, {"‘", "’"}, {"'", "'"}}};
// Marks that stand alone even in the middle of a word, and the one spelling that the grammar uses for each.
constexpr std::array<Spelling, 14> kMarks{{{"✅", "✓"},
                                           {"✔", "✓"},
                                           {"✓", "✓"},
                                           {"❌", "✗"},
                                           {"✗", "✗"},
                                           {"—", "—"},
                                           {"–", "—"},
                                           {"→", "→"},
                                           {"->", "→"},
                                           {"(", "("},
                                           {")", ")"},
                                           {";", ";"},
                                           {"**", ""},
                                           {"\uFE0F", ""}}};
constexpr std::array<Spelling, 3> kContractions{{{"n't", "not"}, {"'ve", "have"}, {"'s", "'s"}}};

class ReportTokenizer {
 public:
  explicit ReportTokenizer(std::string_view text) : text_(text) {}

  std::vector<Token> run() && {
    skip_list_marker();
    while (at_ < text_.size()) {
      if (const std::size_t space = leading_space_size(rest()); space > 0) {
        at_ += space;
      } else if (text_[at_] == '*') {
        ++at_;
      } else if (!take_mark() && !take_link() && !take_quoted()) {
        take_word();
      }
    }
    while (!tokens_.empty() && (tokens_.back().word == "." || tokens_.back().word == "!")) tokens_.pop_back();
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

  void add(Token::Kind kind, std::string_view text, std::string word, std::size_t length) {
    tokens_.push_back({kind, std::string(text), std::move(word), {at_, at_ + length}});
    at_ += length;
  }

  void skip_spaces() {
    while (const std::size_t space = leading_space_size(rest())) at_ += space;
  }

  // An unticked box stays, so that the grammar does not take its item for work done.
  void skip_list_marker() {
    skip_spaces();
    const std::string number(rest().substr(0, rest().find_first_not_of("0123456789")));
    if (!number.empty()) {
      for (const char* mark : {".", ")"}) skip_marker(number + mark);
    }
    for (const std::string_view marker : {"-", "+", "*", "•", "[x]", "[X]"}) skip_marker(marker);
  }

  void skip_marker(std::string_view marker) {
    if (!rest().starts_with(marker) || leading_space_size(rest().substr(marker.size())) == 0) return;
    at_ += marker.size();
    skip_spaces();
  }

  [[nodiscard]] const Spelling* mark_at(std::size_t offset) const {
    const auto found = std::ranges::find_if(
        kMarks, [&](const Spelling& mark) { return text_.substr(offset).starts_with(mark.first); });
    return found != kMarks.end() ? &*found : nullptr;
  }

  bool take_mark() {
    if (const Spelling* mark = mark_at(at_)) {
      if (mark->second.empty()) {
        at_ += mark->first.size();
      } else {
        add(Token::Kind::kMark, mark->first, std::string(mark->second), mark->first.size());
      }
      return true;
    }
    const bool opens_name = text_[at_] == '.' && rest().size() > 1 && (is_alpha(rest()[1]) || rest()[1] == '/');
    if (opens_name || !contains(",.:!?#", rest().substr(0, 1))) return false;
    add(Token::Kind::kMark, rest().substr(0, 1), std::string(1, text_[at_]), 1);
    return true;
  }

  // "[label](target)" stands for its label.
  bool take_link() {
    const std::size_t middle = text_[at_] == '[' ? rest().find(']') : std::string_view::npos;
    if (middle == std::string_view::npos || !rest().substr(middle).starts_with("](")) return false;
    const std::size_t end = rest().find(')', middle);
    if (end == std::string_view::npos) return false;
    add(Token::Kind::kCode, replace_all(rest().substr(1, middle - 1), "`", ""), "", end + 1);
    return true;
  }

  bool take_quoted() {
    for (const auto& [open, close] : kQuotes) {
      if (!rest().starts_with(open) || rest().starts_with("'s ")) continue;
      const std::size_t end = rest().find(close, open.size());
      if (end == std::string_view::npos) return false;
      add(open == "`" ? Token::Kind::kCode : Token::Kind::kQuoted, rest().substr(open.size(), end - open.size()), "",
          end + close.size());
      return true;
    }
    return false;
  }

  void take_word() {
    std::size_t end = at_ + 1;
    while (end < text_.size() && leading_space_size(text_.substr(end)) == 0 && mark_at(end) == nullptr) {
      if (text_.substr(end).starts_with("()")) break;
      ++end;
    }
    while (end > at_ + 1 && contains(",.:!?*", text_.substr(end - 1, 1))) --end;
    const std::string_view written = text_.substr(at_, end - at_);
    if (!take_fraction(written)) add_word(written);
    if (rest().starts_with("()")) at_ += 2;
  }

  // "12/12" is three tokens, where "src/main.c" is one.
  bool take_fraction(std::string_view written) {
    const auto sides = split(written, '/');
    if (sides.size() != 2 || !parse_integer(sides[0]) || !parse_integer(sides[1])) return false;
    for (const std::string_view piece : {sides[0], std::string_view("/"), sides[1]}) add_word(piece);
    return true;
  }

  void add_word(std::string_view written) {
    const std::string word = replace_all(to_lower(written), "’", "'");
    for (const auto& [ending, meaning] : kContractions) {
      if (word.size() <= ending.size() || !word.ends_with(ending)) continue;
      const std::size_t stem = word.size() - ending.size();
      add(Token::Kind::kWord, written.substr(0, stem), word.substr(0, stem), stem);
      return add(Token::Kind::kWord, meaning, std::string(meaning), written.size() - stem);
    }
    add(Token::Kind::kWord, written, word, written.size());
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view sentence) { return ReportTokenizer(sentence).run(); }

std::optional<std::int64_t> number_in(const Token& token) {
  static constexpr std::array<std::string_view, 21> kWords{
      "zero",     "one",     "two",     "three",     "four",     "five",     "six",
      "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",   "thirteen",
      "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"};
  if (const auto* found = std::ranges::find(kWords, token.word); found != kWords.end()) return found - kWords.begin();
  if (token.text.empty() || !is_digit(token.text[0])) return std::nullopt;
  const auto groups = split(token.text, ',');
  if (!std::all_of(groups.begin() + 1, groups.end(), [](std::string_view group) { return group.size() == 3; })) {
    return std::nullopt;
  }
  return parse_integer(join(groups, ""));
}

}  // namespace warrant::reports
