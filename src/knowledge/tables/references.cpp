#include "knowledge/tables/references.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/tables/column_rules.h"
#include "knowledge/tables/keys.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

std::vector<std::vector<std::uint32_t>> keys_of(const Sheet& sheet) {
  std::vector<std::vector<std::uint32_t>> keys;
  keys.reserve(sheet.keys.ids.size() + 1);
  for (const std::uint32_t id : sheet.keys.ids) keys.push_back({id});
  if (!sheet.keys.name.empty()) keys.push_back(sheet.keys.name);
  return keys;
}

bool is_key_column(const Sheet& sheet, std::uint32_t column) {
  return std::ranges::count(sheet.keys.ids, column) + std::ranges::count(sheet.keys.name, column) != 0;
}

// Two tables do not both hold "Summit Tent" or "KT-100" by chance, as they do CA or 1001.
bool is_telling(std::string_view text) {
  constexpr std::size_t kShortestName = 4;
  constexpr std::size_t kShortestNumber = 7;
  return text.size() >= (std::ranges::all_of(text, is_digit) ? kShortestNumber : kShortestName);
}

// "health_plan" names health_plans, "item_sku" the SKU of products, and "billing_customer_id" customers.
bool header_names(const SheetColumn& column, const Sheet& target, const SheetColumn& key) {
  const std::string header = header_key(column.written);
  const std::string key_header = header_key(key.written);
  const bool says_nothing =
      is_listed("any identifier", key_header) || is_listed("name", key_header) || is_listed("description", key_header);
  if (!says_nothing && (header == key_header || header.ends_with(" " + key_header))) return true;
  const std::string thing =
      singular_noun(thing_named_by(column.written.ends_with("s") ? singular_noun(header) : header));
  return std::ranges::any_of(target.keys.nouns, [&](const std::string& noun) {
    return stands_for(thing, noun) || thing.ends_with(" " + noun);
  });
}

bool share_a_noun(const Sheet& one, const Sheet& other) {
  return std::ranges::find_first_of(one.keys.nouns, other.keys.nouns) != one.keys.nouns.end();
}

// The rows of sales_2023 are not those of sales_2024.
bool differ_in_period(const Sheet& one, const Sheet& other) {
  const auto digits = [](std::string title) {
    std::erase_if(title, [](char c) { return !is_digit(c); });
    return title;
  };
  return digits(one.title).size() >= 4 && digits(other.title).size() >= 4 && digits(one.title) != digits(other.title);
}

}  // namespace

RowFinder::RowFinder(std::span<const Sheet> sheets) : sheets_(sheets) {}

const RowFinder::KeyIndex& RowFinder::index(std::uint32_t sheet, const Key& key) {
  const auto [entry, is_new] = indexes_.try_emplace({sheet, key});
  KeyIndex& made = entry->second;
  for (std::uint32_t row = 0; is_new && row < sheets_[sheet].size(); ++row) {
    const std::string name = fold_case(joined_cells(sheets_[sheet], row, key));
    if (name.empty()) continue;
    const std::uint32_t number = made.names.add(name);
    if (number == made.rows.size()) {
      made.rows.push_back(row);
    } else {
      made.rows[number] = kAbsent;
      made.is_unique = false;
    }
  }
  return made;
}

RowFinder::Matches RowFinder::matches(std::uint32_t sheet, std::uint32_t column, std::uint32_t target, const Key& key,
                                      bool needs_most) {
  // So many misses at the start settle it, which spares reading every column against every key.
  constexpr std::size_t kFirstMisses = 20;
  const Cells& cells = sheets_[sheet].columns[column].cells;
  const KeyIndex& known = index(target, key);
  std::vector<bool> seen(cells.values().size());
  Matches found;
  std::size_t misses = 0;
  const auto look_up = [&](std::uint32_t row, std::uint32_t value) {
    if (value == kAbsent || seen[value]) return;
    seen[value] = true;
    const std::uint32_t name = known.names.find(fold_case(cells.values()[value]));
    if (name == kAbsent) {
      ++misses;
      return;
    }
    ++found.values;
    found.telling += is_telling(cells.values()[value]) ? 1 : 0;
    found.has_own_row = found.has_own_row || (sheet == target && known.rows[name] == row);
  };
  for (std::uint32_t row = 0; row < cells.rows(); ++row) {
    look_up(row, cells.value(row));
    if (needs_most && misses > kFirstMisses + found.values) return {};
  }
  for (const Cells::Item& item : cells.items()) look_up(item.row, item.value);
  return found;
}

RowFinder::Evidence RowFinder::evidence(std::uint32_t sheet, std::uint32_t column, std::uint32_t target, const Key& key,
                                        std::size_t& matched) {
  const Sheet& from = sheets_[sheet];
  const Sheet& to = sheets_[target];
  const SheetColumn& cells = from.columns[column];
  const bool is_text = cells.kind == Value::Kind::kText;
  const bool is_declared = !cells.foreign_key.empty();
  if (is_declared && !names_sheet(cells.foreign_key, to)) return Evidence::kNone;
  // A flight of a reservation is not the flight of that number on another day.
  if (!is_declared && is_key_column(from, column) && (sheet == target || from.noun() == to.noun()))
    return Evidence::kNone;
  const std::string thing = thing_named_by(cells.written);
  const bool is_role =
      sheet == target && is_listed("own kind", thing.substr(0, thing.rfind(fmt::format(" {}", to.noun()))));
  const bool is_named = header_names(cells, to, to.columns[key[0]]);
  if (!is_declared && !is_named && !is_role && is_text && to.columns[key[0]].kind == Value::Kind::kNumber)
    return Evidence::kNone;
  // "orders" over numbers counts them.
  const bool may_be_id = has_identifier_word(cells.written) || is_role || singular_noun(cells.written) == to.noun();
  if (!is_declared && !is_text && (!may_be_id || (!is_named && !is_role && sheet == target))) return Evidence::kNone;
  if (!is_declared && !is_text && is_named && !has_identifier_word(cells.written) && cells.written.ends_with('s'))
    return Evidence::kNone;

  const Matches found = matches(sheet, column, target, key, !is_declared && !is_named);
  matched = found.values;
  if (found.values == 0) return Evidence::kNone;
  if (is_declared) return Evidence::kDeclared;
  if (found.has_own_row && !(is_role && found.telling != 0)) return Evidence::kNone;
  const bool has_half = found.values * 2 >= cells.distinct;
  if (is_named && (has_half || found.telling != 0 || has_identifier_word(cells.written))) return Evidence::kHeader;
  // A tree has a root, which a list of stores with the ids of their managers has not.
  const bool is_tree = found.values == cells.distinct && cells.filled < from.size();
  if (is_role && (is_tree || (has_half && found.telling == found.values))) return Evidence::kRole;
  // One word, such as Jordan, may be a country here and a person there.
  const bool is_one_word = found.values == 1 && std::ranges::all_of(cells.cells.values()[0], is_alpha);
  return found.telling * 10 >= cells.distinct * 9 && !is_one_word ? Evidence::kValues : Evidence::kNone;
}

std::optional<Reference> RowFinder::reference(std::uint32_t sheet, std::uint32_t column) {
  const SheetColumn& cells = sheets_[sheet].columns[column];
  const bool is_plain_number = cells.kind == Value::Kind::kNumber && cells.header.unit.empty();
  if (cells.filled == 0 || (cells.kind != Value::Kind::kText && !is_plain_number)) return std::nullopt;
  std::tuple<Evidence, bool, std::size_t> best{};
  Reference found;
  Key best_key;
  for (std::uint32_t target = 0; target < sheets_.size(); ++target) {
    const Sheet& to = sheets_[target];
    // What a row is itself called refers only to a table that is surer of its key.
    if (to.keys.lists_pairs || (to.keys.is_guess && is_key_column(sheets_[sheet], column))) continue;
    if (to.parent != kAbsent && is_key_column(sheets_[sheet], column) && !sheets_[sheet].keys.is_guess) continue;
    for (const Key& key : keys_of(to)) {
      std::size_t matched = 0;
      const Evidence strength = evidence(sheet, column, target, key, matched);
      const std::tuple rank(strength, to.parent == kAbsent && !to.keys.is_guess, matched);
      if (strength == Evidence::kNone || rank <= best) continue;
      std::tie(best, found.sheet, best_key) = std::tuple(rank, target, key);
    }
  }
  if (best_key.empty()) return std::nullopt;
  const KeyIndex& known = index(found.sheet, best_key);
  for (std::uint32_t value = 0; value < cells.cells.values().size(); ++value) {
    const std::uint32_t name = known.names.find(fold_case(cells.cells.values()[value]));
    found.rows.push_back(name == kAbsent ? kAbsent : known.rows[name]);
  }
  if (std::ranges::count(found.rows, kAbsent) == std::ssize(found.rows)) return std::nullopt;
  return found;
}

std::vector<std::uint32_t> RowFinder::rows_by(std::uint32_t sheet, const Key& key, std::uint32_t other,
                                              const Key& other_key) {
  const KeyIndex& own = index(sheet, key);
  const KeyIndex& theirs = index(other, other_key);
  if (!own.is_unique || !theirs.is_unique) return {};
  std::vector<std::uint32_t> rows(sheets_[sheet].size(), kAbsent);
  std::size_t shared = 0;
  std::size_t telling = 0;
  for (std::uint32_t name = 0; name < own.names.size(); ++name) {
    const std::uint32_t found = theirs.names.find(own.names[name]);
    if (found == kAbsent) continue;
    rows[own.rows[name]] = theirs.rows[found];
    ++shared;
    telling += is_telling(own.names[name]) ? 1 : 0;
  }
  // The employee Jordan is not the country Jordan.
  const bool share_most = telling > 1 && shared * 2 > std::min(own.rows.size(), theirs.rows.size());
  if (shared == 0 || (!share_most && !share_a_noun(sheets_[sheet], sheets_[other]))) return {};
  return rows;
}

std::vector<std::uint32_t> RowFinder::same_rows(std::uint32_t sheet, std::uint32_t other) {
  const Sheet& one = sheets_[sheet];
  const Sheet& two = sheets_[other];
  if (one.parent != kAbsent || two.parent != kAbsent || differ_in_period(one, two)) return {};
  if ((holds_events(one) || holds_events(two)) && one.noun() != two.noun()) return {};
  const bool have_names = !one.keys.name.empty() && !two.keys.name.empty();
  bool have_like_ids = false;
  for (const std::uint32_t id : one.keys.ids) {
    for (const std::uint32_t other_id : two.keys.ids) {
      const std::string header = header_key(one.columns[id].written);
      const std::string other_header = header_key(two.columns[other_id].written);
      if (last_word(header) != last_word(other_header)) continue;
      have_like_ids = true;
      std::vector<std::uint32_t> rows = rows_by(sheet, {id}, other, {other_id});
      // Two lists may each number their rows from 1.
      for (std::uint32_t row = 0; have_names && row < rows.size(); ++row) {
        if (rows[row] != kAbsent && !is_telling(one.columns[id].cells.text(row)) &&
            fold_case(joined_cells(one, row, one.keys.name)) !=
                fold_case(joined_cells(two, rows[row], two.keys.name))) {
          rows[row] = kAbsent;
        }
      }
      if (!rows.empty()) return rows;
    }
  }
  if (have_like_ids) return {};
  for (const Key& key : keys_of(one)) {
    for (const Key& other_key : keys_of(two)) {
      if (std::vector<std::uint32_t> rows = rows_by(sheet, key, other, other_key); !rows.empty()) return rows;
    }
  }
  return {};
}

}  // namespace warrant::knowledge
