#include "claims/catalog/measures.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/text.h"
#include "claims/english/word.h"
#include "claims/formula/formula.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

constexpr int kDeepestMeasure = 16;

// Arithmetic on column names and numbers. Gives nothing if the table lacks a column.
class MeasureParser {
 public:
  MeasureParser(std::string_view text, const Table& table) : rest_(text), table_(table) {}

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
    const std::size_t end = std::min(rest_.find_first_of("+-*/()%"), rest_.size());
    const std::string_view name = trim(rest_.substr(0, end));
    rest_.remove_prefix(end);
    if (const auto number = knowledge::parse_number(name))
      return literal_of({.text = std::string(name), .value = StatedValue{.number = *number}});
    const Column* column = column_called(name);
    return column == nullptr ? std::nullopt : std::optional(formula(Op::kCell, column));
  }

  [[nodiscard]] const Column* column_called(std::string_view name) const {
    for (const bool exactly : {true, false}) {
      for (const Column& column : table_.columns) {
        const HeaderSense& sense = column.senses.front();
        if (column.kind != ColumnKind::kNumber || column.is_private) continue;
        const auto lists_it = [&](const Concept* entry) { return std::ranges::count(entry->names, name) != 0; };
        if (exactly ? column.name == name || sense.words == name || sense.written == name
                    : sense.modifiers.empty() && std::ranges::any_of(sense.entries, lists_it))
          return &column;
      }
    }
    return nullptr;
  }

  std::string_view rest_;
  const Table& table_;
};

bool is_in_money(const Formula& measure) {
  if (measure.op == Op::kCell) return measure.column->traits.has(Trait::kMoney);
  if (measure.op == Op::kRatio || measure.op == Op::kShare)
    return is_in_money(measure.args[0]) && !is_in_money(measure.args[1]);
  return std::ranges::any_of(measure.args, is_in_money);
}

void add_measure(std::deque<Column>& measures, const Table& table, std::span<const std::string_view> names,
                 std::string_view expression) {
  std::optional<Formula> parsed = MeasureParser(expression, table).run();
  const auto is_taken = [&](const Column& column) {
    const HeaderSense& sense = column.senses.front();
    return std::ranges::count(names, sense.words) + std::ranges::count(names, sense.written) != 0 ||
           (sense.modifiers.empty() && std::ranges::any_of(sense.entries, [&](const Concept* entry) {
              return std::ranges::count(entry->names, names.front()) != 0;
            }));
  };
  if (!parsed || std::ranges::any_of(measures, is_taken)) return;
  Column column{
      .name = std::string(names.front()), .table = &table, .kind = ColumnKind::kNumber, .role = ColumnRole::kMeasure};
  // Where the table has the figure itself, this only says which columns belong together.
  column.is_private = std::ranges::any_of(table.columns, is_taken);
  if (is_in_money(*parsed)) {
    column.traits.add(Trait::kMoney);
    column.dimension = "money";
  }
  if (parsed->op == Op::kShare) column.traits.add(Trait::kShare);
  for (const std::string_view name : names)
    column.senses.push_back({.written = knowledge::name_key(name), .words = knowledge::name_key(name)});
  column.computed = std::make_shared<const Formula>(std::move(*parsed));
  measures.push_back(std::move(column));
}

}  // namespace

std::deque<Column> computed_measures(const Table& table, const Phrasings& phrasings) {
  std::deque<Column> measures;
  for (const Phrasings::MeasureNote& note : phrasings.measures) {
    const std::string_view name = note.name;
    add_measure(measures, table, {&name, 1}, note.expression);
  }
  if (std::ranges::count(table.columns, ColumnRole::kMeasure, &Column::role) < 2) return measures;
  for (const ListedRatio& ratio : listed_ratios()) add_measure(measures, table, ratio.names, ratio.expression);
  return measures;
}

}  // namespace warrant::claims
