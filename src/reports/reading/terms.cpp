#include "reports/reading/terms.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "claims/english/lexicon.h"
#include "claims/english/tokens.h"
#include "claims/spans/value_reader.h"
#include "reports/record/patterns.h"

namespace warrant::reports {
namespace {

using claims::Token;

std::optional<std::int64_t> whole_number(std::span<const Token> tokens) {
  // Alone, the value reader takes it for a pronoun.
  if (tokens.size() == 1 && tokens[0].is("one")) return 1;
  if (tokens[0].is_grammar()) return std::nullopt;
  const auto match = claims::read_value(tokens, 0, false);
  if (!match || match->length != tokens.size()) return std::nullopt;
  const claims::StatedValue& value = match->value;
  if (value.is_date || value.scaled || value.bound != claims::Bound::kExact || !value.units.empty())
    return std::nullopt;
  return parse_integer(value.number.to_string());
}

// The lexicon has one spelling for each mark.
std::string spelling_of(const Token& mark) {
  if (mark.mark == '-') return mark.text == "-" ? "-" : "—";
  const std::string_view word = mark.mark == 0 ? claims::symbol_word(mark.text) : "";
  return std::string(word == "yes"   ? "✓"
                     : word == "no"  ? "✗"
                     : word == "to"  ? "→"
                     : word == "and" ? ";"
                     : word == "-"   ? ""
                                     : mark.text);
}

class TermJoiner {
 public:
  TermJoiner(std::string_view text, std::size_t at_most) : text_(text), at_most_(at_most) {}

  std::vector<Term> run() && {
    std::size_t at = 0;
    for (const Occurrence& whole : occurrences("one-term", text_)) {
      if (whole.begin < at || terms_.size() > at_most_) continue;
      add_tokens({at, whole.begin});
      add_whole(whole);
      at = whole.end;
    }
    add_tokens({at, text_.size()});
    while (!terms_.empty() && (terms_.back().word == "." || terms_.back().word == "!")) terms_.pop_back();
    return std::move(terms_);
  }

 private:
  void add_whole(const Occurrence& whole) {
    if (whole.groups.empty()) return;
    const auto& [group, text] = *whole.groups.begin();
    Term term{.text = replace_all(text, "`", ""), .span = {whole.begin, whole.end}};
    if (group == "code" || group == "quoted") {
      term.kind = group == "code" ? Term::Kind::kCode : Term::Kind::kQuoted;
      term.number = parse_integer(text);
    } else if (group == "name") {
      term.word = to_lower(text);
      if (contains(text, "-") && is_alpha(text[0]))
        term.number = whole_number(claims::tokenise(text_, term.span, at_most_));
    } else {
      term.kind = Term::Kind::kMark;
      term.word = group == "ticked"     ? "✓"
                  : group == "unticked" ? "☐"
                  : group == "arrow"    ? "→"
                  : group == "plus"     ? "plus"
                                        : "—";
    }
    terms_.push_back(std::move(term));
  }

  void add_tokens(claims::TextSpan span) {
    for (const Token& token : claims::tokenise(text_, span, at_most_)) {
      Term term{.text = std::string(token.text),
                .span = token.span,
                .entry = token.word,
                .is_possessive = token.kind == Token::Kind::kPossessive};
      if (token.kind == Token::Kind::kMark) {
        term.kind = Term::Kind::kMark;
        term.word = spelling_of(token);
      } else {
        term.word = token.word ? token.word->key : term.text;
        term.number = whole_number({&token, 1});
      }
      if (!term.word.empty()) terms_.push_back(std::move(term));
    }
  }

  std::string_view text_;
  std::size_t at_most_;
  std::vector<Term> terms_;
};

}  // namespace

std::vector<Term> terms_of(std::string_view sentence, std::size_t at_most) {
  // Two spaces for the two bytes of a no-break space keep every span as it is.
  return TermJoiner(replace_all(sentence, "\u00A0", "  "), at_most).run();
}

std::string symbol_in(std::string_view text) {
  const std::vector<Occurrence> found = occurrences("symbol", text);
  return found.empty() ? "" : std::string(found[0]["name"]);
}

}  // namespace warrant::reports
