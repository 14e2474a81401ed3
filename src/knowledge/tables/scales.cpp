#include "knowledge/tables/scales.h"

#include <algorithm>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/measures.h"
#include "knowledge/tables/totals.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

struct TitleScale {
  int exponent = 0;
  std::string currency;
  std::string words;  // With a space at each end.
};

// "in millions", "(EUR thousands)", "£000". "The top 5 million-sellers" gives none.
TitleScale scale_in(std::string_view title) {
  TitleScale scale{.words = " " + name_key(title) + " "};
  std::string spaced(title);
  for (const std::string_view sign : {"$", "€", "£", "¥"}) spaced = replace_all(spaced, sign, fmt::format("{} ", sign));
  for (const std::string_view mark : {",", ")", ";", ":", ".", "'", "’", "]"}) spaced = replace_all(spaced, mark, " ");
  spaced = replace_all(replace_all(spaced, "(", " in "), "[", " in ");
  const std::vector<std::string_view> words = split_words(spaced);
  const auto currency = [&](std::size_t i) {
    const Unit* const unit = i < words.size() ? find_unit(words[i]) : nullptr;
    return unit != nullptr && unit->is_money() && !is_listed("also plain", to_lower(words[i])) ? unit : nullptr;
  };
  for (std::size_t i = 0; i < words.size() && scale.exponent == 0; ++i) {
    const bool is_set_off = i == 0 || equals_ignoring_case(words[i - 1], "in") || currency(i - 1) != nullptr ||
                            (words[i].ends_with('s') && !is_digit(words[i - 1][0]));
    for (const int exponent : {3, 6, 9}) {
      if (is_set_off && is_listed(fmt::format("scale {}", exponent), to_lower(words[i]))) scale.exponent = exponent;
    }
  }
  std::set<const Unit*> currencies;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string two = i + 1 < words.size() ? fmt::format("{} {}", words[i], words[i + 1]) : "";
    const Unit* const longer = find_unit(two);
    if (longer != nullptr && longer->is_money()) ++i;
    currencies.insert(longer != nullptr && longer->is_money() ? longer : currency(i));
  }
  currencies.erase(nullptr);
  if (currencies.size() == 1) scale.currency = (*currencies.begin())->symbol;
  return scale;
}

// The columns that the title names; else its money and years; else all, if it speaks of all or there is one.
std::vector<SheetColumn*> scaled_by(const TitleScale& scale, const std::vector<SheetColumn*>& measures) {
  const auto those = [&](const auto& suits) {
    std::vector<SheetColumn*> found;
    std::ranges::copy_if(measures, std::back_inserter(found), suits);
    return found;
  };
  const auto is_period = [](const SheetColumn* column) {
    return std::ranges::any_of(split_words(name_key(column->header.name)),
                               [](std::string_view word) { return std::ranges::count_if(word, is_digit) >= 2; });
  };
  const std::string_view before_exception = std::string_view(scale.words).substr(0, scale.words.find(" except ") + 1);
  const std::string_view said = before_exception.empty() ? scale.words : before_exception;
  auto named = those([&](const SheetColumn* column) {
    return !is_period(column) && contains(said, " " + name_key(column->header.name) + " ");
  });
  if (!named.empty()) return named;
  if (measures.size() == 1 || (scale.currency.empty() && has_listed_word("whole table", scale.words))) return measures;
  return those([&](const SheetColumn* column) { return is_money(*column) || is_period(column); });
}

void apply_title_scale(Sheet& sheet, std::vector<std::string>& warnings) {
  for (const std::string& title : sheet.captions) {
    const TitleScale scale = scale_in(title);
    if (scale.exponent == 0) continue;
    std::vector<SheetColumn*> measures;
    for (SheetColumn& column : sheet.columns) {
      const bool is_rate = contains(" " + header_key(column.written) + " ", " per ");
      if (is_measure(column) && column.header.exponent == 0 && !column.is_scaled && !is_rate)
        measures.push_back(&column);
    }
    const std::vector<SheetColumn*> scaled = scaled_by(scale, measures);
    // "In millions, except per share data" is about rows as well.
    const auto is_excepted = [&](std::uint32_t row) {
      return contains(" " + name_key(sheet.columns[0].cells.text(row)) + " ", " per ");
    };
    for (SheetColumn* column : scaled) {
      column->is_scaled = true;
      rewrite_numbers(*column, fmt::format("times 10^{} as the title says", scale.exponent),
                      [&](std::uint32_t row, Quantity& amount) {
                        if (amount.unit != "%" && !is_excepted(row)) amount.number.exponent += scale.exponent;
                        if (amount.unit.empty()) amount.unit = scale.currency;
                      });
    }
    for (const SheetColumn* column : measures) {
      if (column->is_scaled) continue;
      warnings.push_back(fmt::format("the scale in \"{}\" is not applied to {}; if it should be, put it in that header",
                                     title, column->written));
    }
  }
}

// 3 for "thousands", and for 3 itself under a header that says so. Nothing if the text is no scale.
std::optional<int> exponent_in(std::string_view text, bool is_power) {
  constexpr int kHighest = 12;
  for (int exponent = 0; exponent <= kHighest; ++exponent) {
    if (is_power && parse_integer(text) == exponent) return exponent;
  }
  for (const int exponent : {0, 1, 2, 3, 6, 9, kHighest}) {
    if (is_listed(fmt::format("scale {}", exponent), to_lower(text))) return exponent;
  }
  return std::nullopt;
}

// For each value of a column of scales, or of units such as "Million euro". Empty for any other column.
std::vector<Header> scales_under(const SheetColumn& column) {
  const std::string key = header_key(column.written);
  const bool has_units = is_listed("unit column", key) && column.kind == Value::Kind::kText;
  if (!has_units && !is_listed("scale column", key) && !is_listed("power column", key)) return {};
  const std::vector<std::uint32_t> uses = column.cells.uses();
  std::vector<Header> read(uses.size());
  for (std::uint32_t value = 0; value < uses.size(); ++value) {
    const std::string_view text = column.cells.values()[value];
    const std::optional<int> exponent = uses[value] == 0 ? 0 : exponent_in(text, is_listed("power column", key));
    if (!exponent && !has_units) return {};
    read[value] = has_units ? read_scaled_unit(text) : Header{.exponent = exponent.value_or(0)};
  }
  return read;
}

// What "(millions)", "(current US$)" or "(% of GDP)" says at the end of a label. "(PA)" may be a state.
Header note_after(std::string_view label, bool takes_any_unit) {
  const std::size_t open = label.rfind('(');
  if (open == 0 || open == std::string_view::npos || !label.ends_with(')')) return {};
  const std::string_view note = label.substr(open + 1, label.size() - open - 2);
  Header read = read_scaled_unit(note);
  if (labels_percentages(note) && !has_listed_word("no percentage", name_key(note))) read.unit = "%";
  const Unit* const unit = find_unit(read.unit);
  const bool is_sure =
      read.exponent != 0 || read.unit == "%" || (unit != nullptr && unit->is_money() && note.size() != 2);
  return is_sure || takes_any_unit ? read : Header();
}

// Each row is about another measure, which its label names with its unit.
std::vector<Header> scales_in_labels(const Sheet& sheet, const SheetColumn& labels) {
  constexpr std::uint32_t kMostMeasures = 5000;
  const bool names_measures = has_listed_word("says what is measured", header_key(labels.written));
  if (labels.kind != Value::Kind::kText || labels.cells.values().size() > kMostMeasures ||
      (!names_measures && &labels != sheet.columns.data()))
    return {};
  std::vector<Header> read;
  read.reserve(labels.cells.values().size());
  for (std::uint32_t value = 0; value < labels.cells.values().size(); ++value)
    read.push_back(note_after(labels.cells.values()[value],
                              names_measures && !has_listed_word("goods", header_key(labels.written))));
  return read;
}

// "SCALAR_FACTOR" over "thousands" is about the "VALUE" of its row, or about its figure for each year.
void apply_row_scales(Sheet& sheet, const SheetColumn& scales, const std::vector<Header>& read, bool with_units) {
  const bool has_scale = std::ranges::count(read, 0, &Header::exponent) != std::ssize(read);
  if (!has_scale && (!with_units || std::ranges::all_of(read, &std::string::empty, &Header::unit))) return;
  for (SheetColumn& column : sheet.columns) {
    const std::string name = header_key(column.header.name);
    if (!is_measure(column) || column.is_scaled || column.header.exponent != 0 ||
        !(is_listed("bare value", name) || (!name.empty() && is_digit(name[0]))))
      continue;
    column.is_scaled = has_scale;
    rewrite_numbers(column, (has_scale ? "in the scale under " : "in the unit under ") + scales.written,
                    [&](std::uint32_t row, Quantity& amount) {
                      if (scales.cells.value(row) == kAbsent) return;
                      amount.number.exponent += read[scales.cells.value(row)].exponent;
                      if (amount.unit.empty()) amount.unit = read[scales.cells.value(row)].unit;
                    });
  }
}

void apply_scale_column(Sheet& sheet) {
  for (const SheetColumn& scales : sheet.columns) apply_row_scales(sheet, scales, scales_under(scales), false);
  for (const SheetColumn& labels : sheet.columns)
    apply_row_scales(sheet, labels, scales_in_labels(sheet, labels), true);
}

}  // namespace

std::vector<std::string> apply_scales(Sheet& sheet) {
  std::vector<std::string> warnings;
  apply_scale_column(sheet);
  apply_title_scale(sheet, warnings);
  return warnings;
}

}  // namespace warrant::knowledge
