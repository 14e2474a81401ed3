#include "claims/catalog/measures.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "base/text.h"
#include "claims/catalog/headers.h"
#include "claims/english/lexicon.h"
#include "claims/english/word.h"
#include "claims/formula/formula.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

constexpr int kDeepestMeasure = 16;

// A column as an expression may call it.
struct Term {
  const Column* column = nullptr;
  std::vector<std::vector<std::string>> spellings;  // With and without the words that say little.
  bool is_unmodified = false;
};

std::string first_word_of(const Column& column) {
  const std::string& words = column.senses.front().words;
  return words.substr(0, words.find(' '));
}

// With a `prefix`, only the columns that open with that word: "car capacity" and "car booked".
std::vector<Term> terms_of(const Table& table, std::string_view prefix) {
  std::vector<Term> terms;
  for (const Column& column : table.columns) {
    if (column.kind != ColumnKind::kNumber || column.is_private || (!prefix.empty() && first_word_of(column) != prefix))
      continue;
    const HeaderSense& sense = column.senses.front();
    const auto says_little = [&](std::string_view word) {
      return word == prefix || word_for(word)->has(Tag::kPlain) || word_for(word)->has(Tag::kPeriodic) ||
             is_a_container(word, column);
    };
    Term& term = terms.emplace_back(Term{&column, {}, std::ranges::all_of(split_words(sense.modifiers), says_little)});
    std::vector<std::string> all = sense.spellings;
    all.push_back(sense.words);
    for (const std::string& spelling : all) {
      const std::vector<std::string_view> words = split_words(spelling);
      term.spellings.emplace_back(words.begin(), words.end());
      std::erase_if(term.spellings.emplace_back(words.begin(), words.end()), says_little);
    }
  }
  return terms;
}

// Arithmetic on column names and numbers. Gives nothing if the table lacks a column.
class MeasureParser {
 public:
  MeasureParser(std::string_view text, std::span<const Term> terms) : rest_(text), terms_(terms) {}

  std::optional<Formula> run() && {
    std::optional<Formula> whole = sum(0);
    const bool is_share = take('%');
    if (whole && is_share && whole->op == Op::kRatio) whole->op = Op::kShare;
    return trim(rest_).empty() ? whole : std::nullopt;
  }

 private:
  bool take(char mark) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::optional<Formula> chain(std::string_view marks, Op first, Op second, const auto& operand) {
    std::optional<Formula> left = operand();
    while (left) {
      const bool is_first = take(marks[0]);
      if (!is_first && !take(marks[1])) break;
      std::optional<Formula> right = operand();
      if (!right) return std::nullopt;
      left = formula(is_first ? first : second, std::move(*left), std::move(*right));
    }
    return left;
  }

  std::optional<Formula> sum(int depth) {
    return chain("+-", Op::kPlus, Op::kDifference,
                 [&] { return chain("*/", Op::kProduct, Op::kRatio, [&] { return factor(depth); }); });
  }

  std::optional<Formula> factor(int depth) {
    if (take('(')) {
      std::optional<Formula> inner = depth < kDeepestMeasure ? sum(depth + 1) : std::nullopt;
      return take(')') ? inner : std::nullopt;
    }
    const bool is_quoted = take('"');
    const std::size_t end = std::min(rest_.find_first_of(is_quoted ? "\"" : "+-*/()%"), rest_.size());
    const std::string_view name = trim(rest_.substr(0, end));
    rest_.remove_prefix(end);
    if (is_quoted && !take('"')) return std::nullopt;
    if (const auto number = knowledge::parse_number(name))
      return literal_of({.text = std::string(name), .value = StatedValue{.number = *number}});
    for (const std::string_view each : listed_items(name, '|')) {
      if (const Column* column = column_called(each)) return formula(Op::kCell, column);
    }
    return std::nullopt;
  }

  [[nodiscard]] const Column* column_called(std::string_view name) const {
    const std::vector<std::string_view> wanted = split_words(name);
    for (const bool exactly : {true, false}) {
      for (const Term& term : terms_) {
        const Column& column = *term.column;
        const HeaderSense& sense = column.senses.front();
        const auto lists_it = [&](const Concept* entry) { return std::ranges::count(entry->names, name) != 0; };
        const auto is_it = [&](const std::vector<std::string>& words) {
          return std::ranges::is_permutation(words, wanted);
        };
        if (exactly ? column.name == name || sense.words == name || sense.written == name
                    : std::ranges::any_of(term.spellings, is_it) ||
                          (term.is_unmodified && std::ranges::any_of(sense.entries, lists_it)))
          return &column;
      }
    }
    return nullptr;
  }

  std::string_view rest_;
  std::span<const Term> terms_;
};

bool is_in_money(const Formula& measure) {
  if (measure.op == Op::kCell) return measure.column->traits.has(Trait::kMoney);
  if (measure.op == Op::kRatio || measure.op == Op::kShare)
    return is_in_money(measure.args[0]) && !is_in_money(measure.args[1]);
  return std::ranges::any_of(measure.args, is_in_money);
}

bool uses(const Formula& measure, const Column& column) {
  return measure.column == &column ||
         std::ranges::any_of(measure.args, [&](const Formula& each) { return uses(each, column); });
}

void add_measure(std::deque<Column>& measures, const Table& table, std::span<const std::string_view> names,
                 std::optional<Formula> parsed, std::string_view prefix) {
  if (!parsed || (parsed->args.size() == 2 && parsed->args[0].column != nullptr &&
                  parsed->args[0].column == parsed->args[1].column))
    return;
  const std::string opening = prefix.empty() || word_for(prefix)->has(Tag::kHead) ? "" : std::string(prefix) + " ";
  const auto is_taken = [&](const Column& column) {
    const HeaderSense& sense = column.senses.front();
    if (column.computed) return column.name == opening + std::string(names.front());
    const auto is_idle = [&](std::string_view word) { return word == prefix || is_a_container(word, column); };
    return !uses(*parsed, column) &&
           (std::ranges::count(names, sense.words) + std::ranges::count(names, sense.written) != 0 ||
            (std::ranges::all_of(split_words(sense.modifiers), is_idle) &&
             std::ranges::any_of(sense.entries, [&](const Concept* entry) {
               return std::ranges::count(entry->names, names.front()) != 0;
             })));
  };
  const auto is_the_same = [&](const Column& other) {
    const auto same_use = [&](const Column& column) { return uses(*parsed, column) == uses(*other.computed, column); };
    return other.computed->op == parsed->op && other.name.ends_with(names.front()) &&
           std::ranges::all_of(table.columns, same_use);
  };
  // "Discount" is an amount and a percentage, but two margins would only be each other's rivals.
  const auto is_its_rival = [&](const Column& other) {
    return is_the_same(other) || (is_taken(other) && (other.computed->op == Op::kShare) == (parsed->op == Op::kShare));
  };
  if (std::ranges::any_of(measures, is_its_rival)) return;
  Column column{.name = opening + std::string(names.front()),
                .table = &table,
                .kind = ColumnKind::kNumber,
                .role = ColumnRole::kMeasure};
  // Where the table has the figure itself, this only says which columns belong together.
  column.is_private = std::ranges::any_of(table.columns, is_taken);
  if (parsed->op == Op::kShare) {
    column.traits.add(Trait::kShare);
    column.dimension = "ratio";
  } else if (is_in_money(*parsed)) {
    column.traits.add(Trait::kMoney);
    column.dimension = "money";
  } else if (parsed->op == Op::kDifference && parsed->args[0].column != nullptr) {
    column.dimension = parsed->args[0].column->is_dated() ? "time" : parsed->args[0].column->dimension;
  }
  for (const std::string_view name : names) {
    const std::string words = opening + knowledge::name_key(name);
    column.senses.push_back({.written = words, .words = words, .modifiers = std::string(trim(opening))});
  }
  // What "costs" is the price, and not the price of one of its units.
  if (parsed->op != Op::kRatio) column.senses.front().entries = concepts_named(names.front());
  std::erase_if(column.senses.front().entries, [](const Concept* entry) { return entry->is_general; });
  column.computed = std::make_shared<const Formula>(std::move(*parsed));
  measures.push_back(std::move(column));
}

// From a time of day to a later one. Between two dates it is not clear whether both days count.
std::optional<Formula> time_taken(const Table& table) {
  std::vector<const Column*> times;
  for (const Column& column : table.columns) {
    const bool is_an_end = column.role == ColumnRole::kStart || column.role == ColumnRole::kEnd;
    if (!column.is_private && (column.kind == ColumnKind::kTime || (column.has_times && is_an_end)))
      times.push_back(&column);
    if (column.dimension == "time" && column.traits.has(Trait::kMain)) return std::nullopt;
  }
  if (times.size() != 2 || times[0]->kind != times[1]->kind || times[0]->role == ColumnRole::kEnd) return std::nullopt;
  return formula(Op::kDifference, formula(Op::kCell, times[1]), formula(Op::kCell, times[0]));
}

}  // namespace

std::deque<Column> borrowed_measures(const Table& table) {
  std::deque<Column> measures;
  std::set<const Table*> parents{nullptr, &table};
  for (const Column& link : table.columns) {
    if (link.is_private || !parents.insert(link.refers_to).second) continue;
    for (const Column& column : link.refers_to->columns) {
      if (column.role != ColumnRole::kMeasure || column.is_private) continue;
      measures.push_back(column);
      measures.back().computed =
          std::make_shared<const Formula>(formula(Op::kCell, &column, formula(Op::kJoin, &link)));
    }
  }
  return measures;
}

std::deque<Column> computed_measures(const Table& table, const Phrasings& phrasings) {
  std::deque<Column> measures;
  const std::vector<Term> all = terms_of(table, "");
  for (const Phrasings::MeasureNote& note : phrasings.measures) {
    const std::string_view name = note.name;
    add_measure(measures, table, {&name, 1}, MeasureParser(note.expression, all).run(), "");
  }
  const std::string_view duration = "duration";
  add_measure(measures, table, {&duration, 1}, time_taken(table), "");
  if (std::ranges::count(table.columns, ColumnRole::kMeasure, &Column::role) < 2) return measures;
  std::set<std::string> prefixes{""};
  for (const Term& term : all) {
    const auto opens_alike = [&](const Term& other) {
      return first_word_of(*other.column) == first_word_of(*term.column);
    };
    if (std::ranges::count_if(all, opens_alike) > 1) prefixes.insert(first_word_of(*term.column));
  }
  // The columns of one prefix belong together more surely than any two of the table.
  for (const std::string& prefix : std::views::reverse(prefixes)) {
    std::vector<Term> terms = terms_of(table, prefix);
    const bool is_a_field = !prefix.empty() && is_a_container(prefix, *terms.front().column);
    if (prefix.empty())
      std::erase_if(terms, [&](const Term& term) {
        return !term.is_unmodified && prefixes.contains(first_word_of(*term.column)) &&
               !word_for(first_word_of(*term.column))->has(Tag::kHead) &&
               std::ranges::any_of(measures, [&](const Column& other) {
                 return other.name.starts_with(first_word_of(*term.column) + " ");
               });
      });
    for (const ListedRatio& ratio : listed_ratios())
      add_measure(measures, table, ratio.names, MeasureParser(ratio.expression, terms).run(), is_a_field ? "" : prefix);
  }
  return measures;
}

}  // namespace warrant::claims
