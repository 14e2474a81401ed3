#include "knowledge/tables/keys.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/text.h"
#include "knowledge/tables/lines.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

using ColumnNumbers = std::vector<std::uint32_t>;

// "shpmt" for "shipment" and "emp" for "employee": its beginning, or that and later consonants.
bool shortens(std::string_view brief, std::string_view word) {
  if (brief.size() < 2 || brief.size() >= word.size() || brief[0] != word[0]) return false;
  if (word.starts_with(brief)) return brief.size() >= 3 && brief.size() <= 4;
  std::size_t at = 0;
  for (std::size_t i = 0; i < brief.size(); ++i, ++at) {
    at = word.find(brief[i], at);
    if (at == std::string_view::npos || (at != i && contains("aeiou", brief.substr(i, 1)))) return false;
  }
  return true;
}

// "products" for "products_export_2024".
std::string noun_of_title(std::string_view title) {
  const std::string key = header_key(title);
  std::vector<std::string_view> words = split_words(key);
  while (words.size() > 1 && (std::ranges::any_of(words.back(), is_digit) || is_listed("file word", words.back())))
    words.pop_back();
  return singular_noun(join(words, " "));
}

class KeyFinder {
 public:
  explicit KeyFinder(const Sheet& sheet)
      : sheet_(sheet), columns_(sheet.columns), title_(noun_of_title(sheet.title)), has_events_(holds_events(sheet)) {
    for (std::uint32_t i = 0; i < columns_.size(); ++i) {
      headers_.push_back(header_key(columns_[i].written));
      things_.push_back(thing_named_by(columns_[i].written));
      const bool is_row_count = columns_[i].written == fmt::format("column {}", i + 1) && !is_text(i);
      if (columns_[i].filled != 0 && !columns_[i].has_lists() && !is_row_count) usable_.push_back(i);
    }
  }

  Result<Keys> find(const SourceOptions& options) {
    for (const std::string& header : options.key) {
      const std::string key = header_key(header);
      const auto column = first_where(
          [&](std::uint32_t each) { return headers_[each] == key || header_key(columns_[each].header.name) == key; });
      if (column) keys_.name.push_back(*column);
      if (!column && sheet_.parent == kAbsent)
        return fail("?key= names the column \"{}\", which the table lacks", header);
    }
    if (!usable_.empty()) {
      find_ids();
      if (keys_.name.empty()) find_name();
      if (options.key.empty()) find_pairs();
    }
    find_nouns();
    return std::move(keys_);
  }

 private:
  [[nodiscard]] bool is_text(std::uint32_t column) const { return columns_[column].kind == Value::Kind::kText; }
  [[nodiscard]] bool is_unique(std::uint32_t column) const { return columns_[column].is_unique(); }
  [[nodiscard]] bool is_mostly_filled(std::uint32_t column) const {
    return columns_[column].filled * 2 > sheet_.size();
  }
  [[nodiscard]] bool ends_in(std::string_view list, std::uint32_t column) const {
    return without_ending(list, headers_[column]).size() < headers_[column].size();
  }
  [[nodiscard]] bool is_about_goods() const { return has_listed_word("goods", title_); }
  [[nodiscard]] bool is_somebody_elses(std::uint32_t column) const {
    const std::string thing = singular_noun(last_word(things_[column]));
    return is_listed("party", thing) || is_listed("goods", thing);
  }

  [[nodiscard]] bool may_identify(std::uint32_t column) const {
    const SheetColumn& cells = columns_[column];
    return (is_text(column) || (cells.kind == Value::Kind::kNumber && cells.header.unit.empty())) &&
           cells.foreign_key.empty();
  }

  [[nodiscard]] bool is_identifier(std::uint32_t column) const {
    return has_identifier_word(columns_[column].written) && !is_listed("no identifier", last_word(things_[column]));
  }

  [[nodiscard]] bool all_values(std::uint32_t column, const auto& suits) const {
    const Cells& cells = columns_[column].cells;
    for (std::uint32_t row = 0; row < cells.rows(); ++row) {
      if (!cells.text(row).empty() && !suits(cells.text(row))) return false;
    }
    return true;
  }

  // "PO-7001", but not "Q1" or "09:30".
  [[nodiscard]] bool holds_codes(std::uint32_t column) const {
    return all_values(column, [&](std::string_view text) {
      return std::ranges::any_of(text, is_digit) && text.find_first_of(" :.") == std::string_view::npos &&
             (text.size() > 2 || !is_text(column));
    });
  }

  [[nodiscard]] bool could_name(std::uint32_t column) const {
    return is_text(column) && !has_identifier_word(columns_[column].written) && is_mostly_filled(column) &&
           std::ranges::count(keys_.ids, column) == 0;
  }

  // A part number identifies an item or a product, though not a repair or an employee.
  [[nodiscard]] bool is_own(std::string_view thing) const {
    return stands_for(thing, title_) || (!id_thing_.empty() && thing == id_thing_) ||
           (is_listed("goods", thing) && is_about_goods() && !has_events_);
  }

  [[nodiscard]] std::optional<std::uint32_t> first_where(const auto& suits) const {
    const auto found = std::ranges::find_if(usable_, suits);
    return found == usable_.end() ? std::nullopt : std::optional(*found);
  }

  [[nodiscard]] bool is_own_identifier(std::uint32_t column) const {
    if (!may_identify(column)) return false;
    const std::string& thing = things_[column];
    if (!is_identifier(column)) {  // "Order" over 1001, or "po" over PO-7001.
      return stands_for(headers_[column], title_) && column == usable_[0] && holds_codes(column);
    }
    if (is_listed("goods identifier", headers_[column])) return !has_events_ && (is_about_goods() || is_unique(column));
    if (thing.empty()) return is_unique(column) || (sheet_.files.size() > 1 && column == usable_[0]);
    // One flight number may fly on several days, but a "Product code" beside a name may be a class of products.
    return is_own(thing) && (is_unique(column) || (!is_listed("class identifier", last_word(headers_[column])) &&
                                                   stands_for(thing, title_)));
  }

  // Where no header says so: a unique id or code that leads the table.
  [[nodiscard]] std::optional<std::uint32_t> likely_identifier() const {
    constexpr std::uint32_t kLeading = 3;
    return first_where([&](std::uint32_t column) {
      if (!may_identify(column) || !is_unique(column) || !is_mostly_filled(column)) return false;
      if (column == usable_[0]) {
        if (!is_identifier(column))
          return is_text(column) && holds_codes(column) && !ends_in("category", column) && !ends_in("name", column);
        return !has_events_ || !is_somebody_elses(column);
      }
      if (!is_identifier(column) || is_somebody_elses(column)) return false;
      const auto is_about_it = [&](std::uint32_t other) { return headers_[other].starts_with(things_[column] + " "); };
      // "Issue key", "Issue id" and "Issue type" after a summary.
      const bool is_subject = !is_identifier(usable_[0]) && std::ranges::count_if(usable_, is_about_it) > 2;
      return column < kLeading ? is_about_it(usable_[0]) || is_subject : is_subject && !has_events_;
    });
  }

  void find_ids() {
    const auto own_ids = [&] {
      ColumnNumbers found;
      std::ranges::copy_if(usable_, std::back_inserter(found), [&](auto column) { return is_own_identifier(column); });
      return found;
    };
    const std::uint32_t leading = usable_[0];
    if (is_text(leading) && is_unique(leading) && !has_events_ && is_listed("goods", things_[leading]))
      title_ += " " + things_[leading];
    keys_.ids = own_ids();
    const auto likely = likely_identifier();
    if (likely && (keys_.ids.empty() || (*likely < keys_.ids[0] && !has_events_ && is_identifier(*likely)))) {
      keys_.is_guess = keys_.ids.empty();
      id_thing_ = things_[*likely];
      keys_.ids = own_ids();
      if (std::ranges::count(keys_.ids, *likely) == 0) keys_.ids.insert(keys_.ids.begin(), *likely);
    }
  }

  [[nodiscard]] ColumnNumbers name_by_header() const {
    const auto is_title = [&](std::uint32_t column) { return headers_[column] == "title"; };
    const auto called = [&](const auto& suits) {
      return first_where(
          [&](std::uint32_t column) { return could_name(column) && !is_title(column) && suits(column); });
    };
    const auto is_plain = [&](std::uint32_t column) { return !ends_in("description", column); };
    // "Sales by region" has many rows for each region, and none of them is the region.
    const auto is_one_each = [&](std::uint32_t column) { return is_unique(column) || !contains(title_, " by "); };
    if (const auto own =
            called([&](auto each) { return is_plain(each) && is_one_each(each) && stands_for(things_[each], title_); }))
      return {*own};
    if (const auto bare = called([&](auto each) { return is_listed("name", headers_[each]); })) return {*bare};
    if (const auto own = called([&](auto each) { return ends_in("name", each) && is_own(things_[each]); }))
      return {*own};
    const auto given = called([&](auto each) { return is_listed("given name", headers_[each]); });
    const auto family = called([&](auto each) { return is_listed("family name", headers_[each]); });
    if (given && family && !has_events_) return {*given, *family};
    if (const auto own = called([&](auto each) { return is_plain(each) && things_[each] == id_thing_; })) return {*own};
    // Only now, because beside a person's name a title is a job.
    const auto title = first_where([&](auto each) {
      // Among events it is the job of whoever took part, if many of them share it.
      const bool is_a_job = has_events_ && !keys_.ids.empty() && columns_[each].distinct * 2 <= columns_[each].filled;
      return is_title(each) && could_name(each) && !is_a_job;
    });
    return title && !leading_name() ? ColumnNumbers{*title} : ColumnNumbers{};
  }

  // The only words of a table that has a column for each period.
  [[nodiscard]] bool labels_figures(std::uint32_t column) const {
    return !is_somebody_elses(column) && usable_.size() > 3 && std::ranges::all_of(usable_, [&](std::uint32_t each) {
      return each <= column || is_year(std::string_view(columns_[each].header.name).substr(0, 4));
    });
  }

  // The first column but for ids and ranks, if no two rows share its text.
  [[nodiscard]] std::optional<std::uint32_t> leading_name() const {
    const auto column = first_where([&](std::uint32_t each) {
      const bool counts_rows = !is_text(each) && is_listed("ordinal", headers_[each]);
      return !counts_rows && std::ranges::count(keys_.ids, each) == 0;
    });
    if (!column || !could_name(*column) || ends_in("category", *column)) return std::nullopt;
    if (has_events_ && (!keys_.ids.empty() || is_somebody_elses(*column))) return std::nullopt;
    // Beside an id, only goods are known by what comes next: a ticket's customer is no name for it.
    const bool is_goods = is_listed("goods", things_[*column]) && !has_events_;
    if (*column != usable_[0] && !keys_.ids.empty() && !is_listed("ordinal", headers_[keys_.ids[0]]) && !is_goods &&
        !labels_figures(*column))
      return std::nullopt;
    return is_unique(*column) || (is_goods && is_about_goods()) ? column : std::nullopt;
  }

  // "stylist_name" among providers, or a short description of goods.
  [[nodiscard]] std::optional<std::uint32_t> likely_name() const {
    if (has_events_) return std::nullopt;
    const auto is_a_name = [&](std::uint32_t column) { return could_name(column) && ends_in("name", column); };
    const auto named = first_where(is_a_name);
    if (named && (*named == usable_[0] ||
                  (keys_.ids.empty() && std::ranges::count_if(usable_, is_a_name) == 1 && is_unique(*named)))) {
      return named;
    }
    if (const auto leading = leading_name()) return leading;
    return first_where([&](std::uint32_t column) {
      constexpr std::size_t kLongestDescription = 60;
      return could_name(column) && ends_in("description", column) &&
             (things_[column].empty() || is_own(things_[column])) &&
             columns_[column].distinct * 2 > columns_[column].filled &&
             all_values(column, [](std::string_view text) { return text.size() <= kLongestDescription; });
    });
  }

  void find_name() {
    keys_.name = name_by_header();
    if (!keys_.name.empty()) {
      keys_.is_guess = false;
    } else if (const auto column = has_events_ ? leading_name() : likely_name()) {
      keys_.name = {*column};
      keys_.is_guess = keys_.is_guess || keys_.ids.empty();
    }
  }

  void find_pairs() {
    if (usable_.size() != 2 || !is_text(usable_[0]) || !is_text(usable_[1]) || sheet_.parent != kAbsent) return;
    // One name twice is more likely a slip than a list.
    const SheetColumn& names = columns_[usable_[0]];
    keys_.lists_pairs = names.filled - names.distinct > 1 && keys_.name != ColumnNumbers{usable_[1]} &&
                        std::ranges::count(keys_.ids, usable_[1]) == 0;
    if (keys_.lists_pairs && keys_.name.empty() && keys_.ids.empty()) keys_.name = {usable_[0]};
  }

  void find_nouns() {
    const std::string title = noun_of_title(sheet_.title);
    ColumnNumbers named = keys_.name.size() == 1 ? keys_.name : ColumnNumbers{};
    if (!keys_.ids.empty()) named.push_back(keys_.ids[0]);
    if (has_events_) add_noun(title);
    for (const std::uint32_t column : named) {
      const auto is_shortened = [&](std::string_view word) { return shortens(things_[column], word); };
      if (std::ranges::any_of(split_words(title), is_shortened)) add_noun(title);
      if (columns_[column].written != fmt::format("column {}", column + 1)) add_noun(things_[column]);
    }
    add_noun(title);
    add_noun(singular_noun(sheet_.title));
  }

  void add_noun(const std::string& noun) {
    if (!noun.empty() && std::ranges::count(keys_.nouns, noun) == 0) keys_.nouns.push_back(noun);
  }

  const Sheet& sheet_;
  std::span<const SheetColumn> columns_;
  std::string title_;
  bool has_events_;
  std::string id_thing_;
  std::vector<std::string> headers_;
  std::vector<std::string> things_;
  ColumnNumbers usable_;
  Keys keys_;
};

}  // namespace

Result<Keys> find_keys(const Sheet& sheet, const SourceOptions& options) { return KeyFinder(sheet).find(options); }

std::string thing_named_by(std::string_view header) {
  const std::string key = without_identifier_words(header);
  return std::string(without_ending("description", without_ending("name", key)));
}

bool stands_for(std::string_view thing, std::string_view noun) {
  if (thing.empty() || noun.empty()) return false;
  if (thing == noun || noun.ends_with(fmt::format(" {}", thing)) || shortens(thing, last_word(noun))) return true;
  std::string initials;
  for (const std::string_view word : split_words(noun)) initials += word[0];
  return initials.size() > 1 && thing == initials;
}

bool holds_events(const Sheet& sheet) {
  const std::string noun = noun_of_title(sheet.title);
  return is_listed("event", last_word(noun)) || (noun.ends_with(" item") && has_listed_word("event", noun));
}

std::string joined_cells(const Sheet& sheet, std::uint32_t row, std::span<const std::uint32_t> columns) {
  std::string joined;
  for (const std::uint32_t column : columns) {
    const std::string_view text = sheet.columns[column].cells.text(row);
    if (!text.empty()) joined.append(joined.empty() ? "" : " ").append(text);
  }
  return joined;
}

}  // namespace warrant::knowledge
