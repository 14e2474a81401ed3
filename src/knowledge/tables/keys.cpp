#include "knowledge/tables/keys.h"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_set>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/names.h"

namespace warrant::knowledge {
namespace {

using ColumnNumbers = std::vector<std::uint32_t>;

// What a header names, less the words that only say it is a name: "product" for "Product name".
std::string thing_named_by(std::string_view header) {
  std::string key = without_identifier_words(header);
  for (const std::string_view word : {"full name", "display name", "name", "title", "label"}) {
    if (key == word) return {};
    if (key.ends_with(" " + std::string(word))) return key.substr(0, key.size() - word.size() - 1);
  }
  return key;
}

// A part number or model number identifies an item or a product, though not a repair or an employee.
bool names_goods(std::string_view noun) {
  static constexpr auto kGoods = std::to_array<std::string_view>(
      {"appliance", "article", "asset", "catalog", "catalogue", "component", "device", "equipment", "inventory", "item",
       "material", "model", "part", "product", "stock", "tool"});
  return std::ranges::count(kGoods, noun) != 0;
}

class KeyFinder {
 public:
  KeyFinder(const Grid& grid, std::span<const TypedColumn> columns, std::string_view title)
      : grid_(grid), columns_(columns), title_(singular_noun(title)) {
    for (std::uint32_t i = 0; i < columns.size(); ++i) {
      const bool is_row_count = columns[i].written == fmt::format("column {}", i + 1) && !is_text(i);
      if (columns[i].filled != 0 && !columns[i].has_lists && !is_row_count) usable_.push_back(i);
    }
  }

  Result<Keys> find(const SourceOptions& options) {
    for (const std::string& header : options.key) {
      const std::optional<std::uint32_t> column = with_header(name_key(identifier_words(header)));
      if (!column) return fail("?key= names the column \"{}\", which the table lacks", header);
      keys_.name.push_back(*column);
    }
    if (keys_.name.empty()) keys_.name = name_columns();
    if (keys_.name.size() == 1) add_noun(thing_named_by(columns_[keys_.name[0]].written));
    if (!usable_.empty() && is_identifier(usable_[0]) && is_unique(usable_[0]) &&
        !grid_.foreign_keys.contains(usable_[0])) {
      add_noun(thing_named_by(columns_[usable_[0]].written));
    }
    add_noun(title_);
    for (const std::uint32_t column : usable_) {
      if (is_own_identifier(column) && keys_.name != ColumnNumbers{column}) keys_.ids.push_back(column);
    }
    if (options.key.empty() && !keys_.name.empty() && !are_unique(keys_.name)) tell_namesakes_apart();
    return std::move(keys_);
  }

 private:
  [[nodiscard]] bool is_text(std::uint32_t column) const { return columns_[column].kind == Value::Kind::kText; }
  [[nodiscard]] bool is_identifier(std::uint32_t column) const { return has_identifier_word(columns_[column].written); }
  [[nodiscard]] bool is_unique(std::uint32_t column) const {
    return columns_[column].distinct == columns_[column].filled;
  }
  [[nodiscard]] bool is_title(std::uint32_t column) const { return name_key(columns_[column].written) == "title"; }

  [[nodiscard]] bool could_name(std::uint32_t column) const {
    return is_text(column) && !is_identifier(column) && columns_[column].filled * 2 > grid_.rows.size();
  }

  [[nodiscard]] bool is_own_identifier(std::uint32_t column) const {
    const std::string thing = thing_named_by(columns_[column].written);
    return is_identifier(column) && is_unique(column) && !grid_.foreign_keys.contains(column) &&
           (thing.empty() || std::ranges::count(keys_.nouns, thing) != 0 ||
            (names_goods(thing) && std::ranges::any_of(keys_.nouns, names_goods)));
  }

  [[nodiscard]] std::optional<std::uint32_t> first_where(const auto& suits) const {
    const auto found = std::ranges::find_if(usable_, suits);
    return found == usable_.end() ? std::nullopt : std::optional(*found);
  }

  [[nodiscard]] std::optional<std::uint32_t> with_header(std::string_view key) const {
    return first_where([&](std::uint32_t column) {
      return name_key(identifier_words(columns_[column].written)) == key ||
             name_key(columns_[column].header.name) == key;
    });
  }

  [[nodiscard]] ColumnNumbers name_columns() const {
    if (usable_.empty()) return {};
    const std::uint32_t leading = usable_[0];
    const std::string leading_thing = is_identifier(leading) ? thing_named_by(columns_[leading].written) : "";
    const auto called = [&](std::string_view thing) {
      return first_where([&](std::uint32_t column) {
        return could_name(column) && !is_title(column) && thing_named_by(columns_[column].written) == thing;
      });
    };
    for (const std::string& thing : {title_, std::string(), leading_thing}) {
      if (const auto column = called(thing)) return {*column};
    }
    const auto given = with_header("first name");
    const auto family = with_header("last name") ? with_header("last name") : with_header("surname");
    if (given && family) return {*given, *family};
    // Only now, because beside a person's name a title is a job.
    const auto title = with_header("title");
    if (title && could_name(*title) && !(could_name(leading) && is_unique(leading))) return {*title};
    if (!leading_thing.empty() && is_unique(leading)) return {leading};
    const auto first_plain = first_where([&](std::uint32_t column) { return !is_identifier(column); });
    if (first_plain && could_name(*first_plain) &&
        columns_[*first_plain].distinct * 3 >= columns_[*first_plain].filled * 2) {
      return {*first_plain};
    }
    const bool leads_with_key = is_identifier(leading) || columns_[leading].kind == Value::Kind::kDate;
    if ((leads_with_key && is_unique(leading)) || usable_.size() == 2) return {leading};
    const auto unique_text = first_where(
        [&](std::uint32_t column) { return could_name(column) && is_unique(column) && columns_[column].filled > 2; });
    return {unique_text.value_or(leading)};
  }

  [[nodiscard]] bool are_unique(const ColumnNumbers& columns) const {
    std::unordered_set<std::string> seen;
    return std::ranges::all_of(grid_.rows, [&](const Row& row) {
      const std::string name = joined_cells(row, columns);
      return name.empty() || seen.insert(fold_case(name)).second;
    });
  }

  void tell_namesakes_apart() {
    if (!keys_.ids.empty()) {
      keys_.distinguishing = {keys_.ids[0]};
      return;
    }
    if (usable_.size() == 2 && is_text(usable_[1])) {
      // One name twice is more likely a slip than a list.
      const TypedColumn& names = columns_[usable_[0]];
      keys_.lists_pairs = names.filled - names.distinct > 1;
      return;
    }
    // A country and a year, or a drug and its form. The last column is what the row says of them.
    ColumnNumbers together = keys_.name;
    for (std::size_t i = 0; i + 1 < usable_.size() && i < 4; ++i) {
      const TypedColumn& column = columns_[usable_[i]];
      if (std::ranges::count(together, usable_[i]) != 0) continue;
      if (column.kind == Value::Kind::kNumber && !contains(name_key(column.written), "year")) return;
      together.push_back(usable_[i]);
      if (!are_unique(together)) continue;
      keys_.distinguishing.assign(together.begin() + std::ssize(keys_.name), together.end());
      return;
    }
  }

  void add_noun(const std::string& noun) {
    if (!noun.empty() && std::ranges::count(keys_.nouns, noun) == 0) keys_.nouns.push_back(noun);
  }

  const Grid& grid_;
  std::span<const TypedColumn> columns_;
  std::string title_;
  ColumnNumbers usable_;
  Keys keys_;
};

}  // namespace

Result<Keys> find_keys(const Grid& grid, std::span<const TypedColumn> columns, std::string_view title,
                       const SourceOptions& options) {
  return KeyFinder(grid, columns, title).find(options);
}

std::string joined_cells(const Row& row, std::span<const std::uint32_t> columns) {
  std::string joined;
  for (const std::uint32_t column : columns) {
    const std::string_view text = row.text(column);
    if (!text.empty()) joined.append(joined.empty() ? "" : " ").append(text);
  }
  return joined;
}

}  // namespace warrant::knowledge
