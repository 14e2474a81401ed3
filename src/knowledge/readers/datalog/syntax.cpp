#include "knowledge/readers/datalog/syntax.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/graph/vocabulary.h"

namespace warrant::knowledge::datalog {
namespace {

bool in_word(char c) { return is_alnum(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80; }

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {
    for (const auto& prefix : vocabulary::kPrefixes) prefixes_.emplace(prefix.name, prefix.iri);
  }

  Result<std::vector<Clause>> clauses() {
    std::vector<Clause> found;
    for (skip_space(); !rest_.empty(); skip_space()) {
      if (take("@prefix")) {
        WARRANT_TRY(declare_prefix());
      } else {
        found.push_back(WARRANT_TRY(clause()));
      }
    }
    return found;
  }

 private:
  void skip_space() {
    for (bool in_comment = false; !rest_.empty(); rest_.remove_prefix(1)) {
      in_comment = rest_[0] != '\n' && (in_comment || rest_[0] == '%' || rest_[0] == '#' || rest_.starts_with("//"));
      if (!in_comment && !is_space(rest_[0])) return;
      if (rest_[0] == '\n') ++line_;
    }
  }

  bool take(std::string_view mark) {
    skip_space();
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(mark.size());
    return true;
  }

  std::string_view take_while(const auto& belongs) {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  [[nodiscard]] Failure expected(std::string_view what) const {
    if (rest_.empty()) return fail("line {}: expected {} before the end of the file", line_, what);
    return fail("line {}: expected {} before \"{}\"", line_, what,
                utf8_prefix(rest_.substr(0, rest_.find_first_of("\r\n")), 20));
  }

  Status declare_prefix() {
    skip_space();
    const std::string name(take_while(in_word));
    if (!take(":") || !take("<")) return expected("a prefix such as ex: <http://example.org/>");
    prefixes_[name] = WARRANT_TRY(until('>'));
    take(".");
    return {};
  }

  Result<Clause> clause() {
    Clause parsed{.line = line_};
    if (!take(":-")) {
      parsed.head = WARRANT_TRY(literal(WARRANT_TRY(word())));
      if (take(".")) return parsed;
      if (!take(":-")) return expected("\":-\" or \".\"");
    }
    do {
      WARRANT_TRY(premise(parsed));
    } while (take(","));
    if (!take(".")) return expected("\",\" or \".\"");
    return parsed;
  }

  Status premise(Clause& parsed) {
    Word first = WARRANT_TRY(word());
    if (first.kind == Word::Kind::kName && first.text == "not") {
      return fail("line {}: a rule cannot use \"not\", because what is unknown is not false", line_);
    }
    for (const std::string_view sign : {"!=", "<=", ">=", "=", "<", ">"}) {
      if (!take(sign)) continue;
      Word second = WARRANT_TRY(word());
      parsed.comparisons.push_back({std::move(first), std::string(sign), std::move(second)});
      return {};
    }
    parsed.body.push_back(WARRANT_TRY(literal(std::move(first))));
    return {};
  }

  Result<Literal> literal(Word predicate) {
    if (!take("(")) return expected("\"(\"");
    if (predicate.kind == Word::Kind::kVariable) predicate.kind = Word::Kind::kName;
    Literal parsed{std::move(predicate), {}};
    do {
      parsed.arguments.push_back(WARRANT_TRY(word()));
    } while (take(","));
    if (!take(")")) return expected("\")\"");
    if (parsed.arguments.size() > 2) {
      return fail("line {}: {} has {} arguments, and a class takes one and a relation two", line_,
                  parsed.predicate.text, parsed.arguments.size());
    }
    return parsed;
  }

  Result<std::string> until(char closing) {
    std::string text;
    for (; !rest_.empty() && rest_[0] != closing && rest_[0] != '\n'; rest_.remove_prefix(1)) {
      if (rest_[0] == '\\' && rest_.size() > 1) rest_.remove_prefix(1);
      text += rest_[0];
    }
    if (!rest_.starts_with(closing)) return expected(fmt::format("the closing {}", closing));
    rest_.remove_prefix(1);
    return text;
  }

  Word number() {
    std::string text(rest_.substr(0, 1));
    rest_.remove_prefix(1);
    text += take_while(is_digit);
    if (rest_.size() > 1 && rest_[0] == '.' && is_digit(rest_[1])) {
      rest_.remove_prefix(1);
      text.append(".").append(take_while(is_digit));
    }
    return {Word::Kind::kNumber, text};
  }

  Result<Word> word() {
    if (take("\"") || take("<")) {
      const bool is_iri = *(rest_.data() - 1) == '<';
      std::string text = WARRANT_TRY(until(is_iri ? '>' : '"'));
      return Word{is_iri ? Word::Kind::kIri : Word::Kind::kString, std::move(text)};
    }
    if (!rest_.empty() && (is_digit(rest_[0]) || (rest_[0] == '-' && rest_.size() > 1 && is_digit(rest_[1]))))
      return number();
    const bool is_marked = take("?");
    const std::string name(take_while(in_word));
    if (!is_marked && rest_.starts_with(':') && !rest_.starts_with(":-")) {
      rest_.remove_prefix(1);
      if (!prefixes_.contains(name))
        return fail("line {}: the prefix {}: is not declared; add an @prefix line", line_, name);
      return Word{Word::Kind::kIri,
                  prefixes_[name] + std::string(take_while([](char c) { return in_word(c) || c == '-'; }))};
    }
    if (name.empty()) return expected("a name, a variable or a value");
    return Word{is_marked || is_upper(name[0]) || name[0] == '_' ? Word::Kind::kVariable : Word::Kind::kName, name};
  }

  std::string_view rest_;
  std::uint32_t line_ = 1;
  std::map<std::string, std::string> prefixes_;
};

}  // namespace

Result<std::vector<Clause>> parse(std::string_view text) { return Parser(text).clauses(); }

}  // namespace warrant::knowledge::datalog
