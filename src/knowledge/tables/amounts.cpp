#include "knowledge/tables/amounts.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/grid.h"
#include "knowledge/tables/keys.h"
#include "knowledge/tables/measures.h"
#include "knowledge/tables/scales.h"
#include "knowledge/tables/unit_columns.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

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
  std::vector<std::string> warnings = apply_scales(sheet);
  apply_minor_headers(sheet);
  apply_billing_period(sheet);
  return warnings;
}

}  // namespace warrant::knowledge
