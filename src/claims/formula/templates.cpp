#include "claims/formula/templates.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/embedded.h"
#include "base/result.h"
#include "base/text.h"

namespace warrant::claims {
namespace {

struct FormulaLanguage {
  using Piece = FormulaTemplate::Piece;

  std::vector<FormulaTemplate> templates;
  std::map<std::string_view, std::vector<std::string_view>> lists;
  std::set<std::string_view> followers;

  FormulaLanguage() {
    for (const std::string_view line : split_lines(embedded("lib/english/formulas.txt"))) {
      if (line.empty() || line.starts_with('#')) continue;
      const std::string_view key = line.substr(0, line.find(':'));
      const std::string_view text = line.substr(key.size() + 1);
      if (!key.starts_with('@')) {
        add_template(split_words(key), text);
        continue;
      }
      for (const std::string_view word : split(text, ',')) lists[key.substr(1)].push_back(trim(word));
    }
  }

  static Piece piece_for(std::string_view word) {
    if (word == "{table}") return {Piece::Kind::kTable};
    if (word == "{column}") return {Piece::Kind::kColumn};
    if (word == "{name}") return {Piece::Kind::kName};
    if (word.starts_with('{')) return {Piece::Kind::kArgument, {}, static_cast<std::size_t>(word[1] - '0')};
    return {Piece::Kind::kWord, word};
  }

  void add_template(const std::vector<std::string_view>& key, std::string_view text) {
    const auto operation = std::ranges::find(operations(), key.front(), &Operation::name);
    WARRANT_CHECK(operation != operations().end());
    FormulaTemplate& made = templates.emplace_back(
        FormulaTemplate{.operation = &*operation, .dated = key.back() == "dated", .denied = key.back() == "denied"});
    for (const std::string_view word : split_words(text)) {
      const bool comma = word.ends_with(',');
      const Piece piece = piece_for(word.substr(0, word.size() - (comma ? 1 : 0)));
      const bool after_place = !made.pieces.empty() && made.pieces.back().kind != Piece::Kind::kWord;
      if (after_place) followers.insert(piece.word);
      made.arguments += piece.kind == Piece::Kind::kArgument ? 1 : 0;
      made.has_table = made.has_table || piece.kind == Piece::Kind::kTable;
      made.pieces.push_back(piece);
      if (comma) made.pieces.push_back(piece_for(","));
    }
  }
};

const FormulaLanguage& formula_language() {
  static const FormulaLanguage kLanguage;
  return kLanguage;
}

}  // namespace

std::span<const FormulaTemplate> formula_templates() { return formula_language().templates; }

bool ends_a_bare_name(std::string_view word) { return formula_language().followers.contains(word); }

std::span<const std::string_view> formula_words(std::string_view name) { return formula_language().lists.at(name); }

std::optional<std::size_t> place_among(std::string_view name, std::string_view word) {
  const std::span<const std::string_view> words = formula_words(name);
  const auto found = std::ranges::find_if(words, [&](auto each) { return equals_ignoring_case(each, word); });
  return found == words.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - words.begin()));
}

}  // namespace warrant::claims
