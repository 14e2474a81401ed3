// Writes plain words. plain_words_reader.cpp takes every phrase as far as it goes, so a phrase is put in brackets
// here exactly when it could take the words after it.
#include "claims/formula/plain_words.h"

#include <algorithm>
#include <bitset>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/result.h"
#include "base/text.h"
#include "claims/formula/templates.h"
#include "claims/formula/value_text.h"

namespace warrant::claims {
namespace plain_writer {
namespace {

using Piece = FormulaTemplate::Piece;

struct Phrase {
  std::string text;
  std::bitset<3> open;  // The sorts of the inner phrases that end where it ends.
  bool extended = false;
};

std::size_t bit_of(FormulaSort sort) { return static_cast<std::size_t>(sort); }

// Names are found without their punctuation, so what could end a sentence or be taken for Markdown is left out.
std::string in_quotes(std::string_view text) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool stops = contains(".!?", text.substr(i, 1)) && (i + 1 == text.size() || !is_alnum(text[i + 1]));
    const bool is_control = static_cast<unsigned char>(text[i]) < ' ';
    safe += stops || is_control || contains("\"\\|*`<>[]~", text.substr(i, 1)) ? ' ' : text[i];
  }
  return fmt::format("\"{}\"", join(split_words(safe), " "));
}

// Whether `words` and the opening words of the template agree for as long as both last.
bool opens_like(std::span<const std::string_view> words, std::span<const Piece> pieces) {
  std::size_t same = 0;
  while (same < words.size() && same < pieces.size() && pieces[same].word == words[same]) ++same;
  return same > 0 && (same == words.size() || same == pieces.size() || pieces[same].kind != Piece::Kind::kWord);
}

// `before`: the template's word in front of a column.
bool may_stand_bare(std::string_view text, std::string_view before = {}) {
  const auto is_plain = [](char c) { return is_alnum(c) || contains(" -_'&", {&c, 1}) || (c & 0x80) != 0; };
  if (text.empty() || !std::ranges::all_of(text, is_plain) || text.front() == '_' || text.front() == '-') return false;
  const std::string lower = to_lower(text);
  std::vector<std::string_view> words = split_words(lower);
  if (join(words, " ") != lower || std::ranges::any_of(words, ends_a_bare_name)) return false;
  if (!before.empty()) words.insert(words.begin(), before);
  return std::ranges::none_of(formula_templates(), [&](const FormulaTemplate& each) {
    if (!before.empty()) {
      return each.pieces.size() > 1 && each.pieces[1].kind == Piece::Kind::kWord && opens_like(words, each.pieces);
    }
    // Nor may it look like the rest of "is not" or "is given".
    const bool compares = each.starts_with_argument() && !each.extends() && each.pieces.size() > 2;
    return each.pieces.front().word == words.front() || (compares && each.pieces[2].word == words.front());
  });
}

bool is_about_dates(const Formula& value) {
  if (value.op == Op::kLiteral) return value.literal.value && value.literal.value->is_date;
  if (value.op == Op::kMin || value.op == Op::kMax) return is_about_dates(value.args[1]);
  return value.op == Op::kNow || (value.op == Op::kCell &&
                                  (value.column->kind == ColumnKind::kDate || value.column->kind == ColumnKind::kTime));
}

const FormulaTemplate* template_for(const Formula& formula, bool has_table, bool denied) {
  const bool repeats = operation_of(formula.op).most == Operation::kMany;
  for (const FormulaTemplate& each : formula_templates()) {
    if (each.operation->op != formula.op || each.denied != denied || each.has_table != has_table) continue;
    if (each.dated && std::ranges::none_of(formula.args, is_about_dates)) continue;
    if (repeats || each.arguments == formula.args.size()) return &each;
  }
  return nullptr;
}

bool could_take(const Phrase& phrase, std::string_view word) {
  return std::ranges::any_of(formula_templates(), [&](const FormulaTemplate& each) {
    return each.extends() && each.pieces[1].word == word && phrase.open[bit_of(each.operation->gives)];
  });
}

class Writer {
 public:
  explicit Writer(const Catalog& catalog) : catalog_(catalog) {}

  [[nodiscard]] Phrase write(const Formula& formula, const MemberScope& scope) const {
    if (formula.op == Op::kLiteral) return {literal(formula.literal)};
    if (operation_of(formula.op).most == Operation::kMany && formula.args.size() == 1)
      return write(formula.args.front(), scope);
    if (formula.op == Op::kNot) {
      if (const FormulaTemplate* denial = template_for(formula.args.front(), false, true))
        return fill(*denial, formula.args.front(), {}, scope);
    }
    ThingNames head;
    if (formula.op == Op::kRows) head.table = formula.table;
    if (formula.op == Op::kReferring) head.table = formula.column->table;
    if (formula.op == Op::kNamed) {
      head = thing_names(catalog_, formula);
    } else if (operation_of(formula.op).head == Operation::Head::kName) {
      head.names = literal_names(catalog_, formula.literal);
    }
    const FormulaTemplate* chosen = template_for(formula, head.table != nullptr, false);
    WARRANT_CHECK(chosen != nullptr);
    return fill(*chosen, formula, head, scope);
  }

 private:
  [[nodiscard]] std::string name(const std::vector<std::string>& names) const {
    if (names.size() > 1) {
      std::vector<std::string> each(names.size());
      std::ranges::transform(names, each.begin(), in_quotes);
      return fmt::format("{} ({})", formula_words("any of").front(), join(each, ", "));
    }
    const std::string& text = names.front();
    const bool bare = may_stand_bare(text) && !place_among("flags", text) && !read_stated(text) &&
                      !equals_ignoring_case(text, split_words(formula_words("any of").front()).front()) &&
                      catalog_.table_named(text) == nullptr && !terms_called(catalog_, text).empty();
    return bare ? text : in_quotes(text);
  }

  [[nodiscard]] std::string literal(const Literal& literal) const {
    if (literal.flag) return std::string(formula_words("flags")[*literal.flag ? 1 : 0]);
    return literal.value ? write_stated(*literal.value, literal.text) : name(literal_names(catalog_, literal));
  }

  [[nodiscard]] std::string column(const Formula& formula, const MemberScope& scope, std::string_view before) const {
    std::string words = spoken_name(*formula.column);
    const MemberScope own{.tables = {formula.column->table}};
    words = spelling_in(catalog_, formula.op == Op::kReferring ? own : scope, *formula.column, std::move(words));
    return may_stand_bare(words, before) ? words : in_quotes(words);
  }

  static std::string table(const Table& table) {
    if (may_stand_bare(table.name) && !read_stated(table.name) && !place_among("flags", table.name)) return table.name;
    return fmt::format("`{}`", table.name);
  }

  // A template such as "{0} and {1}", for as many arguments as there are.
  static std::vector<Piece> pieces_for(const FormulaTemplate& chosen, std::size_t arguments) {
    std::vector<Piece> pieces = chosen.pieces;
    for (std::size_t i = chosen.arguments; i < arguments; ++i) {
      pieces.insert(pieces.end(), chosen.pieces.begin() + 1, chosen.pieces.end());
      pieces.back().argument = i;
    }
    return pieces;
  }

  [[nodiscard]] Phrase fill(const FormulaTemplate& chosen, const Formula& formula, const ThingNames& head,
                            const MemberScope& scope) const {
    const Operation& operation = *chosen.operation;
    const bool over_set = !formula.args.empty() && operation.takes(0) == FormulaSort::kSet;
    const MemberScope inner = over_set ? scope_of(catalog_, formula.args.front(), scope) : scope;
    // Only a set may be continued twice: "a plus b times c" is not left to the reader.
    const bool is_infix = chosen.extends() && operation.gives != FormulaSort::kSet;
    const std::vector<Piece> pieces = pieces_for(chosen, formula.args.size());
    Phrase whole{.extended = chosen.extends()};
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const Piece& piece = pieces[i];
      if (i > 0 && piece.word != ",") whole.text += ' ';
      whole.text += piece.word;
      if (piece.kind == Piece::Kind::kTable) whole.text += table(*head.table);
      if (piece.kind == Piece::Kind::kName) whole.text += name(head.names);
      if (piece.kind == Piece::Kind::kColumn) whole.text += column(formula, inner, pieces[i - 1].word);
      if (piece.kind != Piece::Kind::kArgument) continue;
      const Formula& arg = formula.args[piece.argument];
      const Phrase part = write(arg, operation.is_for_each(piece.argument) ? inner : scope);
      const bool is_last = i + 1 == pieces.size();
      const bool bracketed = (is_infix && part.extended) || (!is_last && could_take(part, pieces[i + 1].word));
      whole.text += bracketed ? fmt::format("({})", part.text) : part.text;
      if (!is_last) continue;
      if (!bracketed) whole.open = part.open;
      whole.open.set(bit_of(operation.takes(piece.argument)));
    }
    return whole;
  }

  const Catalog& catalog_;
};

}  // namespace
}  // namespace plain_writer

std::string plain_words(const Catalog& catalog, const Formula& formula, const MemberScope& scope) {
  return plain_writer::Writer(catalog).write(formula, scope).text;
}

std::string plain_sentence(const Catalog& catalog, const Formula& claim) {
  std::string text = plain_words(catalog, claim);
  text.front() = to_upper(text.front());
  return text + ".";
}

}  // namespace warrant::claims
