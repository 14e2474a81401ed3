#include "knowledge/supplied/overriding.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/keys.h"
#include "knowledge/tables/unit_columns.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

using RowMap = std::vector<std::uint32_t>;

bool is_of_kind(std::string_view thing, const Sheet& sheet) {
  return std::ranges::count(split_words(header_key(sheet.title)), thing,
                            [](std::string_view word) { return singular_noun(word); }) != 0 ||
         stands_for(thing, singular_noun(sheet.title));
}

bool are_of_one_kind(const Sheet& one, const Sheet& other) {
  const auto noun = [](const Sheet& sheet) {
    const std::string key = header_key(sheet.title);
    std::vector<std::string_view> words = split_words(key);
    while (words.size() > 1 && (is_digit(words.back()[0]) || is_listed("file word", words.back()))) words.pop_back();
    return singular_noun(join(words, " "));
  };
  return noun(one) == noun(other);
}

bool holds_own_ids(const Sheet& sheet, const SheetColumn& column) {
  if (!has_identifier_word(column.written)) return false;
  if (is_listed("goods identifier", header_key(column.written))) return !holds_events(sheet);
  const std::string thing = without_identifier_words(column.written);
  return thing.empty() || is_of_kind(thing, sheet);
}

bool holds_own_names(const Sheet& sheet, const SheetColumn& column) {
  if (column.written.empty() || has_identifier_word(column.written)) return false;
  return is_listed("name", header_key(column.written)) || is_of_kind(thing_named_by(column.written), sheet);
}

// The rows of `older` that those of `newer` name. An id that several rows have names none.
RowMap rows_named(const Sheet& newer, const Cells& names, const Sheet& older, const Cells& known) {
  std::unordered_map<std::string, std::uint32_t> rows;
  for (std::uint32_t row = 0; row < older.size(); ++row) {
    const auto [entry, is_new] = rows.emplace(name_key(known.text(row)), row);
    if (!is_new || entry->first.empty()) entry->second = kAbsent;
  }
  RowMap found(newer.size(), kAbsent);
  for (std::uint32_t row = 0; row < newer.size(); ++row) {
    if (const auto entry = rows.find(name_key(names.text(row))); entry != rows.end()) found[row] = entry->second;
  }
  return found;
}

struct Overlap {
  std::uint32_t newer_key = 0;
  std::uint32_t older_key = 0;
  RowMap rows;  // For each supplied row, the operator's.
  std::size_t count = 0;
};

// Names decide only where one side has no id. Tables of different kinds need the same telling header, such as "sku".
std::optional<Overlap> overlap_of(const Sheet& newer, const Sheet& older) {
  const bool is_one_kind = are_of_one_kind(newer, older);
  const auto has_ids = [](const Sheet& sheet) {
    return std::ranges::any_of(sheet.columns, [&](const SheetColumn& each) { return holds_own_ids(sheet, each); });
  };
  const bool by_ids = has_ids(newer) && has_ids(older);
  std::optional<Overlap> best;
  for (std::uint32_t i = 0; i < newer.columns.size(); ++i) {
    for (std::uint32_t j = 0; j < older.columns.size(); ++j) {
      const SheetColumn& mine = newer.columns[i];
      const SheetColumn& theirs = older.columns[j];
      const auto is_key = [&](const Sheet& sheet, const SheetColumn& column) {
        return holds_own_ids(sheet, column) || (!by_ids && holds_own_names(sheet, column));
      };
      if (!is_key(older, theirs)) continue;
      const std::string header = header_key(mine.written);
      const bool is_shared = header == header_key(theirs.written) && !is_listed("any identifier", header) &&
                             !is_listed("name", header) && !holds_events(newer);
      if (is_one_kind ? !is_key(newer, mine) : !is_shared) continue;
      Overlap found{i, j, rows_named(newer, mine.cells, older, theirs.cells)};
      found.count = found.rows.size() - static_cast<std::size_t>(std::ranges::count(found.rows, kAbsent));
      // Several rows about one product are its reviews or its stores, not the product.
      if (!is_one_kind && (found.count == 0 || mine.cells.values().size() < newer.size())) continue;
      if (!best || found.count > best->count) best = std::move(found);
    }
  }
  return best;
}

// A bare number may stand under "Price (USD)", but not under "Weight (kg)": the tool may count in grams.
bool is_same_column(const SheetColumn& newer, const SheetColumn& older) {
  if (older.written.empty() || newer.is_inherited != older.is_inherited) return false;
  if (header_key(newer.written) == header_key(older.written)) return true;
  const Header mine = read_header(newer.written, true);
  const Header theirs = read_header(older.written, true);
  return header_key(mine.name) == header_key(theirs.name) && mine.exponent == theirs.exponent &&
         (mine.unit == theirs.unit || (mine.unit.empty() && names_money(theirs.name)));
}

// "state" may be "fulfilment_status" under another name, and a stale value must not verify beside the fresh one.
bool may_be_same_column(const SheetColumn& newer, const SheetColumn& older, const Sheet& sheet) {
  const std::string mine = header_key(newer.written);
  const std::string theirs = header_key(older.written);
  const auto in_both = [&](std::string_view list) {
    return has_listed_word(list, mine) && has_listed_word(list, theirs);
  };
  const std::vector<std::string_view> words = split_words(theirs);
  const auto is_shared = [&](std::string_view word) {
    return word.size() > 2 && std::ranges::count(words, word) != 0 && !is_of_kind(word, sheet);
  };
  return std::ranges::any_of(split_words(mine), is_shared) || (names_money(mine) && names_money(theirs)) ||
         std::ranges::any_of(std::array{"a state", "a stock", "a due date"}, in_both);
}

// Copies the cells to the rows that `to` gives, leaving out those for which it has kAbsent.
void copy_cells(const Cells& from, const RowMap& to, Cells& into) {
  const auto add = [&](std::uint32_t row, std::uint32_t value, std::uint32_t line) {
    if (value != kAbsent && to[row] != kAbsent) into.add(to[row], from.values()[value], from.is_typed(value), line);
  };
  for (std::uint32_t row = 0; row < from.rows(); ++row) add(row, from.value(row), from.line(row));
  for (const Cells::Item& item : from.items()) add(item.row, item.value, item.line);
}

void move_cells(Cells& cells, const RowMap& to) {
  Cells moved;
  copy_cells(cells, to, moved);
  cells = std::move(moved);
}

RowMap rows_from(std::uint32_t first, std::uint32_t count) {
  RowMap rows(count);
  for (std::uint32_t row = 0; row < count; ++row) rows[row] = first + row;
  return rows;
}

class Overrider {
 public:
  Overrider(std::vector<Sheet>& sheets, const Sources& sources)
      : sheets_(sheets), sources_(sources), is_merged_(sheets.size()) {}

  void run() {
    for (std::uint32_t number = 0; number < sheets_.size(); ++number) {
      if (!sheets_[number].is_supplied) continue;
      if (sheets_[number].parent == kAbsent || !are_of_one_kind(sheets_[number], sheets_[sheets_[number].parent]))
        place(number);
    }
    RowMap places(sheets_.size(), kAbsent);
    std::vector<Sheet> kept;
    for (std::uint32_t number = 0; number < sheets_.size(); ++number) {
      if (is_merged_[number]) continue;
      places[number] = static_cast<std::uint32_t>(kept.size());
      Sheet& sheet = kept.emplace_back(std::move(sheets_[number]));
      if (sheet.parent != kAbsent) sheet.parent = places[sheet.parent];
    }
    sheets_ = std::move(kept);
  }

 private:
  void place(std::uint32_t number) {
    const Sheet& newer = sheets_[number];
    std::vector<std::pair<std::uint32_t, Overlap>> overlaps;
    for (std::uint32_t other = 0; other < number; ++other) {
      const Sheet& older = sheets_[other];
      if (older.is_supplied) continue;
      if (newer.parent != kAbsent && newer.parent == older.parent && are_of_one_kind(newer, older))
        return merge(number, other, {.newer_key = kAbsent, .rows = RowMap(newer.size(), kAbsent)});
      // The lines of an order are not the catalogue's products, whatever they are called.
      const bool is_nested = newer.parent != kAbsent && !sheets_[newer.parent].path.ends_with('^');
      if (is_nested) continue;
      if (std::optional<Overlap> found = overlap_of(newer, older)) overlaps.emplace_back(other, *std::move(found));
    }
    for (const auto& [other, overlap] : overlaps) outdate(number, other, overlap);
    const auto main = std::ranges::max_element(overlaps, {}, [&](const auto& each) {
      return std::pair(are_of_one_kind(newer, sheets_[each.first]), each.second.count);
    });
    // A title such as "in thousands" is about the operator's rows alone.
    if (main != overlaps.end() && sheets_[main->first].captions.empty()) merge(number, main->first, main->second);
  }

  [[nodiscard]] bool follows_change(const Sheet& sheet, std::uint32_t row) const {
    const auto run = std::ranges::upper_bound(sheet.files, row, {}, &Sheet::Run::first_row);
    return sources_.files[std::prev(run)->file].after_change;
  }

  void outdate(std::uint32_t number, std::uint32_t other, const Overlap& overlap) {
    const Sheet& newer = sheets_[number];
    Sheet& older = sheets_[other];
    // Gives the rows of `older` without those that are matched by a row for which `goes` holds.
    const auto without = [&](const auto& goes) {
      RowMap kept = rows_from(0, older.size());
      for (std::uint32_t row = 0; row < newer.size(); ++row) {
        if (overlap.rows[row] != kAbsent && goes(row)) kept[overlap.rows[row]] = kAbsent;
      }
      return kept;
    };
    for (std::uint32_t column = 0; column < older.columns.size() && overlap.count != 0; ++column) {
      SheetColumn& cells = older.columns[column];
      if (column == overlap.older_key) continue;
      const bool is_identity = holds_own_ids(older, cells) || holds_own_names(older, cells);
      const std::vector<const SheetColumn*> rivals = rivals_of(cells, is_identity, newer, older, overlap);
      move_cells(cells.cells, without([&](std::uint32_t row) {
                   // A member that is null has a column and no cell, and says that the value is gone.
                   const auto speaks = [&](const SheetColumn* rival) {
                     if (is_identity)
                       return !rival->cells.text(row).empty() &&
                              rival->cells.text(row) != cells.cells.text(overlap.rows[row]);
                     return rival->cells.value(row) != kAbsent || newer.files.size() == 1 || rival->cells.rows() == 0;
                   };
                   return (!is_identity && follows_change(newer, row)) || std::ranges::any_of(rivals, speaks);
                 }));
    }
    for (std::uint32_t child = other + 1; child < sheets_.size(); ++child) {
      if (sheets_[child].parent != other || sheets_[child].is_supplied) continue;
      const std::string title = sheets_[child].title;
      const bool is_restated = std::ranges::count(newer.columns, title, &SheetColumn::written) != 0 ||
                               std::ranges::any_of(sheets_, [&](const Sheet& each) {
                                 return each.parent == number && are_of_one_kind(each, sheets_[child]);
                               });
      drop_orphans(child, without([&](std::uint32_t row) { return is_restated || follows_change(newer, row); }));
      if (!is_restated && std::ranges::any_of(rows_from(0, newer.size()),
                                              [&](std::uint32_t row) { return follows_change(newer, row); }))
        sheets_[child].complete = sheets_[child].complete_within_parent = false;
    }
  }

  static std::vector<const SheetColumn*> rivals_of(const SheetColumn& cells, bool is_identity, const Sheet& newer,
                                                   const Sheet& older, const Overlap& overlap) {
    std::vector<const SheetColumn*> rivals;
    for (const SheetColumn& column : newer.columns) {
      if (&column == &newer.columns[overlap.newer_key]) continue;
      const auto is_same = [&](const SheetColumn& each) { return is_same_column(column, each); };
      if (is_same(cells) ||
          (!is_identity && std::ranges::none_of(older.columns, is_same) && may_be_same_column(column, cells, older))) {
        rivals.push_back(&column);
      }
    }
    return rivals;
  }

  // `parents` gives the new number of each row of the sheet's parent, or kAbsent if its rows are to go.
  void drop_orphans(std::uint32_t number, const RowMap& parents) {
    Sheet& sheet = sheets_[number];
    RowMap to(sheet.size(), kAbsent);
    std::uint32_t count = 0;
    auto run = sheet.files.begin();
    for (std::uint32_t row = 0; row < to.size(); ++row) {
      for (; run != sheet.files.end() && run->first_row <= row; ++run) run->first_row = count;
      const std::uint32_t parent = sheet.parent_rows[row];
      if (parent != kAbsent && parents[parent] == kAbsent) continue;
      sheet.lines[count] = sheet.lines[row];
      sheet.parent_rows[count] = parent == kAbsent ? kAbsent : parents[parent];
      to[row] = count++;
    }
    for (; run != sheet.files.end(); ++run) run->first_row = count;
    sheet.lines.resize(count);
    sheet.parent_rows.resize(count);
    for (SheetColumn& column : sheet.columns) move_cells(column.cells, to);
    for (std::uint32_t child = number + 1; child < sheets_.size(); ++child) {
      if (sheets_[child].parent == number) drop_orphans(child, to);
    }
  }

  // A matched row becomes a second row for the same thing, so that each cell still cites its own file.
  void merge(std::uint32_t number, std::uint32_t other, const Overlap& overlap) {
    Sheet& newer = sheets_[number];
    Sheet& older = sheets_[other];
    const std::uint32_t first = older.size();
    const RowMap appended = rows_from(first, newer.size());
    for (std::uint32_t row = 0; row < newer.size(); ++row) {
      if (overlap.rows[row] != kAbsent) older.updates[first + row] = overlap.rows[row];
    }
    for (std::uint32_t i = 0; i < newer.columns.size(); ++i) {
      const SheetColumn& column = newer.columns[i];
      if (column.written.empty()) continue;
      auto into = i == overlap.newer_key ? older.columns.begin() + overlap.older_key
                                         : std::ranges::find_if(older.columns, [&](const SheetColumn& each) {
                                             return is_same_column(column, each);
                                           });
      if (into == older.columns.end())
        into = older.columns.insert(
            into, {.written = column.written, .foreign_key = column.foreign_key, .is_inherited = column.is_inherited});
      // The id and the name stay with the first row alone, or they would no longer be unique.
      RowMap to = appended;
      for (const auto& [row, updated] : older.updates) {
        if (row >= first && into->cells.value(updated) != kAbsent) to[row - first] = kAbsent;
      }
      copy_cells(column.cells, to, into->cells);
    }
    for (const Sheet::Run& run : newer.files) older.files.push_back({first + run.first_row, run.file});
    older.lines.insert(older.lines.end(), newer.lines.begin(), newer.lines.end());
    older.parent_rows.resize(first, kAbsent);
    if (newer.parent == older.parent) std::ranges::copy(newer.parent_rows, std::back_inserter(older.parent_rows));
    older.parent_rows.resize(older.size(), kAbsent);
    // A row that the operator's file lacks shows that the file is behind.
    const bool is_child = overlap.newer_key == kAbsent;
    if (is_child) older.complete_within_parent = older.complete_within_parent && newer.complete_within_parent;
    if (overlap.count < newer.size()) {
      older.complete = older.complete &&
                       (is_child ? newer.complete_within_parent && sheets_[older.parent].complete : newer.complete);
    }
    for (Sheet& child : sheets_) {
      if (child.parent != number) continue;
      child.parent = other;
      for (std::uint32_t& row : child.parent_rows) row = row == kAbsent ? kAbsent : appended[row];
      // Only the supplied rows have these, so the others are not known to have none.
      const bool has_counterpart = std::ranges::any_of(sheets_, [&](const Sheet& each) {
        return !each.is_supplied && each.parent == other && are_of_one_kind(each, child);
      });
      if (!has_counterpart) child.complete = false;
    }
    is_merged_[number] = true;
  }

  std::vector<Sheet>& sheets_;
  const Sources& sources_;
  std::vector<bool> is_merged_;
};

}  // namespace

void mark_supplied(std::vector<Sheet>& sheets, const Sources& sources) {
  for (Sheet& sheet : sheets) {
    const SourceFile& file = sources.files[sheet.files[0].file];
    if (file.is_supplied) {
      sheet.is_supplied = true;
      sheet.path.insert(0, "\n");
    }
    if (!file.is_partial) continue;
    sheet.total = 0;
    if (sheet.parent == kAbsent || sheets[sheet.parent].path.ends_with('^')) sheet.complete = false;
  }
}

void override_rows(std::vector<Sheet>& sheets, const Sources& sources) {
  if (std::ranges::any_of(sheets, &Sheet::is_supplied)) Overrider(sheets, sources).run();
}

}  // namespace warrant::knowledge
