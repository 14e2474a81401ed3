#include "knowledge/tables/amounts.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/columns.h"
#include "knowledge/tables/grid.h"
#include "knowledge/tables/keys.h"
#include "knowledge/tables/unit_columns.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

bool is_measure(const SheetColumn& column) {
  const std::string key = header_key(column.header.name);
  return column.kind == Value::Kind::kNumber && column.filled != 0 && !has_identifier_word(column.written) &&
         !is_listed("calendar", last_word(key)) && !is_listed("ordinal", key) && column.header.unit != "%";
}

bool is_money(const SheetColumn& column) {
  const Unit* const unit = find_unit(column.header.unit);
  if (unit != nullptr) return is_measure(column) && unit->is_money();
  return is_measure(column) && (column.header.is_minor || names_money(column.header.name));
}

// Writes each number out with its unit, after `change` has seen it.
void rewrite_numbers(SheetColumn& column, const std::string& how, const auto& change) {
  Cells cells;
  std::set<std::string> units;
  const auto add = [&](std::uint32_t row, std::uint32_t value, std::uint32_t line) {
    if (value == kAbsent) return;
    std::optional<Quantity> amount = quantity_in(column, value);
    if (!amount) return cells.add(row, column.cells.values()[value], false, line);
    change(row, *amount);
    units.insert(amount->unit);
    const std::string number = amount->number.to_string();
    cells.add(row, amount->unit.empty() ? number : fmt::format("{} ({})", number, amount->unit), true, line);
  };
  for (std::uint32_t row = 0; row < column.cells.rows(); ++row)
    add(row, column.cells.value(row), column.cells.line(row));
  for (const Cells::Item& item : column.cells.items()) add(item.row, item.value, item.line);
  column.cells = std::move(cells);
  column.distinct = column.cells.values().size();
  column.header.exponent = 0;
  column.header.unit = units.size() == 1 ? *units.begin() : "";
  column.inferred = fmt::format("number{}{}, {}", column.header.unit.empty() ? "" : " in ", column.header.unit, how);
}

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

// "SCALAR_FACTOR" over "thousands" is about the "VALUE" of its row, or about its figure for each year.
void apply_scale_column(Sheet& sheet) {
  for (const SheetColumn& scales : sheet.columns) {
    const std::string key = header_key(scales.written);
    if (!is_listed("scale column", key) && !is_listed("power column", key)) continue;
    const std::vector<std::uint32_t> uses = scales.cells.uses();
    std::vector<int> exponents;
    for (std::uint32_t value = 0; value < uses.size(); ++value) {
      const auto exponent =
          uses[value] == 0 ? 0 : exponent_in(scales.cells.values()[value], is_listed("power column", key));
      if (exponent) exponents.push_back(*exponent);
    }
    if (exponents.size() < uses.size() || std::ranges::count(exponents, 0) == std::ssize(exponents)) continue;
    for (SheetColumn& column : sheet.columns) {
      const std::string name = header_key(column.header.name);
      if (!is_measure(column) || column.is_scaled || column.header.exponent != 0 ||
          !(is_listed("bare value", name) || (!name.empty() && is_digit(name[0]))))
        continue;
      column.is_scaled = true;
      rewrite_numbers(column, "in the scale under " + scales.written, [&](std::uint32_t row, Quantity& amount) {
        if (scales.cells.value(row) != kAbsent) amount.number.exponent += exponents[scales.cells.value(row)];
      });
    }
  }
}

bool has_header_in(const Sheet& sheet, std::string_view list) {
  return std::ranges::any_of(sheet.columns, [&](auto& column) {
    const std::string key = header_key(column.written);
    return without_ending(list, key) != key;
  });
}

bool holds_whole_numbers(const SheetColumn& column) {
  for (std::uint32_t row = 0; row < column.cells.rows(); ++row) {
    const std::string_view text = column.cells.text(row);
    if (text.find_first_of(".,") != std::string_view::npos && !says_unknown(text)) return false;
  }
  return true;
}

// Payment services write the currency in small letters.
bool has_small_currency(const Sheet& sheet) {
  return std::ranges::any_of(sheet.columns, [](const SheetColumn& column) {
    const TextPool& values = column.cells.values();
    return is_listed("currency column", last_word(header_key(column.written))) && values.size() != 0 &&
           is_lower(values[0][0]);
  });
}

// Under "amount_cents", yen are still whole.
void apply_minor_headers(Sheet& sheet) {
  for (SheetColumn& column : sheet.columns) {
    if (!column.header.is_minor || !is_measure(column)) continue;
    column.header.exponent = 0;
    rewrite_numbers(column, "from minor units", [](std::uint32_t /*row*/, Quantity& amount) {
      amount.number.exponent -= minor_digits(amount.unit);
    });
  }
}

bool holds_amounts(const SheetColumn& column) {
  if (!names_money(column.written)) return false;
  const TextPool& values = column.cells.values();
  bool has_number = false;
  for (std::uint32_t value = 0; value < values.size() && !has_number; ++value)
    has_number = parse_number(values[value]).has_value();
  return !has_identifier_word(column.written) && !read_header(column.written, true).is_minor && has_number;
}

// The currency of "price_money_amount" is under "price_money_currency", or else under "currency".
std::string_view currency_of(const Sheet& sheet, const SheetColumn& amounts, std::uint32_t row) {
  std::string_view nearest;
  for (const SheetColumn& column : sheet.columns) {
    if (column.cells.text(row).size() != 3) continue;
    const std::string key = header_key(column.written);
    const std::string_view subject = without_ending("currency column", key);
    if (subject == key || !header_key(amounts.written).starts_with(subject)) continue;
    if (nearest.empty() || !column.is_inherited) nearest = column.cells.text(row);
    if (!subject.empty()) break;
  }
  return nearest;
}

// "month" for "Monthly" and "per month"; empty for "one-time".
std::string_view period_in(std::string_view text) {
  static constexpr auto kPeriods = std::to_array<std::string_view>({"hour", "day", "week", "month", "quarter", "year"});
  const std::string key = name_key(text);
  const bool has_number = std::ranges::any_of(key, is_digit);
  const auto* const found = std::ranges::find_if(kPeriods, [&](std::string_view period) {
    const std::string list = fmt::format("per {}", period);
    return is_listed(list, key) || (!has_number && is_listed(list, last_word(key)) &&
                                    is_listed("before a period", key.substr(0, key.rfind(' '))));
  });
  return found == kPeriods.end() ? std::string_view() : *found;
}

// "Price" and "unit_amount" recur, but not "Setup fee" or "Annual price".
bool recurs(const SheetColumn& column, std::string_view subject) {
  std::string key = header_key(column.header.name);
  if (!subject.empty() && key.starts_with(fmt::format("{} ", subject))) key.erase(0, subject.size() + 1);
  return is_measure(column) && has_listed_word("recurring", key) && (is_money(column) || column.header.unit.empty()) &&
         std::ranges::all_of(split_words(key), [](auto word) {
           return is_listed("recurring", word) || is_listed("recurring with", word);
         });
}

void apply_billing_period(Sheet& sheet) {
  // An invoice for a month is an amount, and no rate.
  if (holds_events(sheet) && !has_listed_word("recurring event", header_key(sheet.title))) return;
  for (const SheetColumn& periods : sheet.columns) {
    const std::string key = header_key(periods.written);
    const std::string_view subject = without_ending("billing period", key);
    std::vector<std::string_view> named;
    for (std::uint32_t value = 0; subject != key && value < periods.cells.values().size(); ++value)
      named.push_back(period_in(periods.cells.values()[value]));
    if (std::ranges::all_of(named, &std::string_view::empty)) continue;
    const auto counts = std::ranges::find_if(sheet.columns, [](const SheetColumn& column) {
      const std::string words = header_key(column.written);
      return without_ending("period count", words) != words;
    });
    for (SheetColumn& column : sheet.columns) {
      if (!recurs(column, subject)) continue;
      rewrite_numbers(column, "for the period under " + periods.written, [&](std::uint32_t row, Quantity& amount) {
        const std::uint32_t value = periods.cells.value(row);
        if (value == kAbsent || named[value].empty() || contains(amount.unit, "/")) return;
        const std::string_view count = counts == sheet.columns.end() ? "" : counts->cells.text(row);
        amount.unit += count.empty() || count == "1" ? fmt::format("/{}", named[value])
                                                     : fmt::format("/{} {}s", count, named[value]);
      });
    }
  }
}

}  // namespace

int minor_digits(std::string_view currency) {
  const std::string code = to_lower(currency);
  return is_listed("no minor unit", code) ? 0 : is_listed("thousandths", code) ? 3 : 2;
}

std::vector<std::string> spell_out_minor_units(Sheet& sheet, const Sheet* parent, const SourceOptions& options) {
  if (!options.minor_amounts.value_or(sheet.is_records)) return {};
  const bool are_all_whole = std::ranges::all_of(
      sheet.columns, [](const SheetColumn& column) { return !holds_amounts(column) || holds_whole_numbers(column); });
  const bool may_be_minor = are_all_whole && has_small_currency(sheet);
  const bool says_its_kind = has_header_in(sheet, "counts minor units");
  sheet.counts_minor_units = options.minor_amounts ||
                             (parent != nullptr && parent->counts_minor_units && are_all_whole) ||
                             (may_be_minor && says_its_kind);
  std::vector<std::string> warnings;
  for (SheetColumn& column : sheet.columns) {
    if (!holds_amounts(column)) continue;
    const std::string key = header_key(column.written);
    if (!sheet.counts_minor_units && (without_ending("minor amount", key) == key || !holds_whole_numbers(column))) {
      if (may_be_minor)
        warnings.push_back(fmt::format(
            "{} is read in whole units; if it counts cents, add ?amounts=minor to the file's name", column.written));
      continue;
    }
    const std::string stated = read_header(column.written, true).unit;
    for (std::uint32_t row = 0; row < column.cells.rows(); ++row) {
      std::optional<Decimal> amount = parse_number(column.cells.text(row));
      if (!amount) continue;
      amount->exponent -= minor_digits(stated.empty() ? currency_of(sheet, column, row) : stated);
      column.cells.set(row, amount->to_string(), true);
    }
    sheet.notes.push_back(fmt::format("{} is in minor units, such as cents", column.written));
  }
  return warnings;
}

std::vector<std::string> settle_amounts(Sheet& sheet) {
  std::vector<std::string> warnings;
  apply_scale_column(sheet);
  apply_title_scale(sheet, warnings);
  apply_minor_headers(sheet);
  apply_billing_period(sheet);
  return warnings;
}

}  // namespace warrant::knowledge
