// A dictionary to be filled in. Guesses and questions are comments, so that the draft changes no verdict as it stands.
#include <algorithm>
#include <string>
#include <vector>

#include "base/terminal.h"
#include "base/text.h"
#include "base/unicode.h"
#include "claims/catalog/catalog.h"
#include "claims/dictionary/dictionary.h"
#include "claims/dictionary/notation.h"
#include "claims/english/word.h"
#include "knowledge/names.h"
#include "knowledge/tables/header.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kExamplesShown = 3;
constexpr std::size_t kLongestExample = 30;
constexpr std::size_t kMostCodes = 12;
constexpr std::size_t kRowsSearched = 2000;

constexpr std::string_view kDraftOpening =
    R"(# A dictionary for --phrasings. Remove the # before a line to confirm or correct a guess, and answer what is marked ?.
#
#   column TABLE.HEADER: means WORDS; unit UNIT; scale 0.01; role ROLE; refers to TABLE; private
#   value TABLE.HEADER CODE: WORDS
#   measure NAME: (HEADER - HEADER) / HEADER
#
# Roles: key, name, measure, category, flag, status, period, start, end, date, text.
# Mark as private what no customer may learn, such as a buying cost.
)";

// WordNet also lists abbreviations, which are short, and lacks the small words of the language.
bool is_plain_word(std::string_view word) {
  if (std::ranges::any_of(word, is_digit) || knowledge::has_identifier_word(word)) return true;
  return word_for(word)->is_english() && std::ranges::any_of(word, [](char c) { return contains("aeiouy", {&c, 1}); });
}

std::vector<std::string> odd_words(std::string_view words) {
  std::vector<std::string> odd;
  for (const std::string_view word : split_words(words)) {
    if (!is_plain_word(word)) odd.emplace_back(word);
  }
  return odd;
}

bool looks_like_code(const std::string& value) {
  constexpr std::size_t kLongestCode = 4;
  if (contains(value, " ") || std::ranges::any_of(value, is_lower)) return false;
  return value.size() <= 2 || (value.size() <= kLongestCode && knowledge::find_unit(value) == nullptr &&
                               !odd_words(to_lower(value)).empty());
}

class Drafter {
 public:
  Drafter(const knowledge::KnowledgePtr& known, const Phrasings& phrasings) : catalog_(known, phrasings) {}

  std::string run() && {
    text_ = kDraftOpening;
    if (!catalog_.phrasings().text.empty()) text_ += "\n# Said already\n" + catalog_.phrasings().text;
    for (const Table& table : catalog_.tables()) {
      text_ += "\n";
      comment(fmt::format("== {}: {} from {}", table.name, count_of(table.rows().size(), "row"), table.source->source));
      for (const Column& column : table.columns) {
        if (column.source != nullptr && !column.source->is_parent) describe(column);
      }
    }
    return std::move(text_);
  }

 private:
  // No text of the data can end the comment, or reach a terminal as anything but text.
  void comment(std::string_view line) { text_ += "# " + terminal_safe(line) + "\n"; }

  [[nodiscard]] std::vector<std::string> values_of(const Column& column) const {
    const knowledge::Knowledge& known = catalog_.knowledge();
    std::vector<std::string> values;
    for (const TermId row : column.table->rows().first(std::min(kRowsSearched, column.table->rows().size()))) {
      const std::optional<knowledge::Fact> cell = known.find({row, column.relation->id, kAny});
      if (!cell) continue;
      std::string value = known.display(cell->object);
      if (std::ranges::count(values, value) == 0) values.push_back(std::move(value));
      if (values.size() > kMostCodes) break;
    }
    return values;
  }

  void describe(const Column& column) {
    const std::string name = dictionary_spelling(column.table->name) + "." + dictionary_spelling(column.name);
    const std::string words = column.senses.empty() ? "" : column.senses.front().words;
    const std::vector<std::string> values = values_of(column);
    std::vector<std::string> examples;
    for (std::size_t i = 0; i < std::min(values.size(), kExamplesShown); ++i)
      examples.emplace_back(utf8_prefix(values[i], kLongestExample));
    text_ += "\n";
    comment(
        fmt::format("{} is {}", column.name, examples.empty() ? "always empty" : "such as " + join(examples, " | ")));

    std::vector<std::string> guesses;
    if (!words.empty()) guesses.push_back("means " + words);
    guesses.push_back(fmt::format("role {}", role_word(column.role)));
    if (knowledge::find_unit(column.unit) != nullptr) guesses.push_back("unit " + column.unit);
    if (column.refers_to != nullptr) guesses.push_back("refers to " + dictionary_spelling(column.refers_to->name));
    ask_about(column, words);
    comment(fmt::format("column {}: {}", name, join(guesses, "; ")));
    ask_for_codes(column, name, values);
  }

  void ask_about(const Column& column, std::string_view words) {
    if (const std::vector<std::string> odd = odd_words(words); !odd.empty())
      comment(fmt::format("? What does `{}` stand for? Say it after `means`.", join(odd, " ")));
    if (column.role == ColumnRole::kMeasure && column.unit.empty() && !column.dimension.empty()) {
      if (column.dimension != "money") {
        comment(fmt::format("? In which unit of {} is it? Add `; unit UNIT`. Until then no claim with a unit verifies.",
                            column.dimension));
      } else if (catalog_.currency() == nullptr) {
        comment("? In which currency is it? Add `; unit CODE`, and `; scale 0.01` if it is in cents.");
      }
    }
    if (column.refers_to == nullptr && !column.source->identifies && !column.source->names_row &&
        knowledge::has_identifier_word(column.name) && catalog_.tables().size() > 1) {
      comment("? Does it name a row of another table? Add `; refers to TABLE`.");
    }
  }

  void ask_for_codes(const Column& column, std::string_view name, const std::vector<std::string>& values) {
    const bool may_be_coded = column.role == ColumnRole::kStatus || column.role == ColumnRole::kCategory;
    if (!may_be_coded || values.size() > kMostCodes || std::ranges::none_of(values, looks_like_code)) return;
    bool asked = false;
    for (const std::string& value : values) {
      const auto tells_it = [&](const Phrasings::ColumnNote& line) {
        return !line.codes.empty() && line.codes[0].first == value &&
               column.table->column_named(line.header) == &column;
      };
      if (std::ranges::any_of(catalog_.phrasings().column_lines, tells_it)) continue;
      if (!std::exchange(asked, true)) comment("? What do these codes mean?");
      comment(fmt::format("value {} {}:", name, dictionary_spelling(value)));
    }
  }

  Catalog catalog_;
  std::string text_;
};

}  // namespace

std::string draft_dictionary(const knowledge::KnowledgePtr& known, const Phrasings& phrasings) {
  return Drafter(known, phrasings).run();
}

}  // namespace warrant::claims
