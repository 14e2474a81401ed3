#include "claims/decision/nearby.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "base/text.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kMostNearbyRows = 400;

// A stated value, and the columns that it was held against.
struct Suspect {
  const Literal* literal = nullptr;
  std::set<const Column*> columns;
  bool is_of_a_set = false;
};

void each_part(const Formula& formula, const auto& visit) {
  visit(formula);
  for (const Formula& argument : formula.args) each_part(argument, visit);
}

// The value that a correction would change, or else the last number, or else the last date.
Suspect suspect_in(const Formula& claim, const Part& judged) {
  Suspect found;
  int best = 0;
  each_part(claim, [&](const Formula& test) {
    if (test.op != Op::kIs || test.args[1].op != Op::kLiteral || !test.args[1].literal.value) return;
    const Literal& literal = test.args[1].literal;
    const bool is_corrected = judged.correction && judged.correction->span.begin == literal.span.begin;
    const int rank = is_corrected ? 3 : literal.value->is_date || literal.value->could_be_year ? 1 : 2;
    if (rank < best) return;
    best = rank;
    found = {.literal = &literal, .is_of_a_set = test.args[0].op == Op::kSum};
    if (const Formula& value = found.is_of_a_set ? test.args[0].args[1] : test.args[0]; value.op == Op::kCell)
      found.columns.insert(value.column);
  });
  return found;
}

class Neighbourhood {
 public:
  Neighbourhood(const Domain& domain, Circumstances circumstances)
      : domain_(domain), knowledge_(domain.catalog->knowledge()), circumstances_(std::move(circumstances)) {}

  // The rows that the thing is or stands in, the rows that refer to those, and all that any of them refer to.
  [[nodiscard]] std::set<TermId> rows_around(TermId thing) const {
    std::set<TermId> rows{thing};
    add_referring(thing, rows);
    for (const TermId row : std::set(rows)) add_referring(row, rows);
    for (const TermId row : std::set(rows)) {
      for (const Table* table : domain_.catalog->tables_of(row)) {
        for (const Column& column : table->columns) {
          if (column.refers_to == nullptr) continue;
          for (const knowledge::Fact& fact : knowledge_.match({row, column.link, kAny}, 1)) rows.insert(fact.object);
        }
      }
    }
    return rows;
  }

  // With `in_any_column`, the rows are others than those that were read, so even the same column counts.
  bool has(const std::set<TermId>& rows, const Suspect& suspect, bool in_any_column) {
    return std::ranges::any_of(domain_.catalog->tables(), [&](const Table& table) {
      Formula set{.op = Op::kNamed, .table = &table};
      std::ranges::set_intersection(rows, table.rows(), std::back_inserter(set.literal.terms));
      return !set.literal.terms.empty() && table_has(table, set, suspect, in_any_column);
    });
  }

  // As the sum of those rows, or with another sign: a statement writes a charge of $40 as -40.
  bool has_in_its_own_column(const std::set<TermId>& rows, const Suspect& suspect) {
    const Column& column = **suspect.columns.begin();
    if (column.table == nullptr || column.role != ColumnRole::kMeasure || suspect.literal->value->is_date) return false;
    Formula set{.op = Op::kNamed, .table = column.table};
    std::ranges::set_intersection(rows, column.table->rows(), std::back_inserter(set.literal.terms));
    const Formula cell = formula(Op::kCell, &column);
    StatedValue debit = *suspect.literal->value;
    if (set.literal.terms.size() > 1 && !suspect.is_of_a_set &&
        holds(formula(Op::kIs, formula(Op::kSum, set, cell), literal_of({.value = debit}))))
      return true;
    debit.number.digits = -debit.number.digits;
    return debit.number.digits < 0 && !set.literal.terms.empty() && column.traits.has(Trait::kMoney) &&
           holds(formula(Op::kSome, std::move(set), formula(Op::kIs, cell, literal_of({.value = debit}))));
  }

 private:
  void add_referring(TermId thing, std::set<TermId>& rows) const {
    for (const TermId relation : knowledge_.relations_to(thing)) {
      if (relation == knowledge::Knowledge::type_relation() || rows.size() > kMostNearbyRows) continue;
      for (const knowledge::Fact& fact : knowledge_.match({kAny, relation, thing}, kMostNearbyRows))
        rows.insert(fact.subject);
    }
  }

  bool holds(const Formula& claim) {
    const Result<Judgement> judged = domain_.evaluator.judge(claim, circumstances_);
    return judged && judged->part.status == PartStatus::kGrounded;
  }

  bool table_has(const Table& table, const Formula& set, const Suspect& suspect, bool in_any_column) {
    const StatedValue& value = *suspect.literal->value;
    const auto is_it = [&](Formula amount) {
      return formula(Op::kIs, value.is_date ? std::move(amount) : formula(Op::kAbsolute, std::move(amount)),
                     literal_of({.text = suspect.literal->text, .value = value}));
    };
    const auto some_row_has = [&](Formula amount) { return holds(formula(Op::kSome, set, is_it(std::move(amount)))); };
    for (const Column& column : table.columns) {
      if (column.is_private || column.traits.has(Trait::kBuying)) continue;
      const Formula cell = formula(Op::kCell, &column);
      const bool was_read = suspect.columns.contains(&column) && !in_any_column;
      if (column.role == ColumnRole::kText && is_in_a_note(column, set.literal.terms, suspect.literal->text))
        return true;
      if (value.is_date ? !column.is_dated() : column.role != ColumnRole::kMeasure) continue;
      if (!was_read && some_row_has(cell)) return true;
      // Nobody said what it counts, so it may well be money.
      StatedValue bare = value;
      bare.units = {};
      if (!was_read && !value.units.empty() && column.unit.empty() && column.dimension.empty() &&
          holds(formula(Op::kSome, set, formula(Op::kIs, cell, literal_of({.value = bare})))))
        return true;
      if (value.is_date) continue;
      if (set.literal.terms.size() > 1 && !(was_read && suspect.is_of_a_set) &&
          holds(is_it(formula(Op::kSum, set, cell))))
        return true;
      const auto differs_by_it = [&](const Column& other) {
        return &other < &column && other.role == ColumnRole::kMeasure && !other.is_private &&
               other.dimension == column.dimension &&
               (suspect.columns.contains(&column) || suspect.columns.contains(&other)) &&
               is_filled_with_more_than_zero(set, column, other) &&
               some_row_has(formula(Op::kDifference, cell, formula(Op::kCell, &other)));
      };
      if (std::ranges::any_of(table.columns, differs_by_it)) return true;
    }
    return false;
  }

  // Less nothing, the cell that was read would excuse itself.
  bool is_filled_with_more_than_zero(const Formula& set, const Column& one, const Column& other) {
    const auto is_some = [](const Column& column) {
      return formula(Op::kIs, formula(Op::kCell, &column), literal_of({.text = "yes", .flag = true}));
    };
    return holds(formula(Op::kEvery, set, formula(Op::kAnd, is_some(one), is_some(other))));
  }

  [[nodiscard]] bool is_in_a_note(const Column& column, const std::vector<TermId>& rows, std::string_view said) const {
    const std::size_t begin = said.find_first_of("0123456789");
    if (begin == std::string_view::npos) return false;
    const std::string figure =
        replace_all(said.substr(begin, said.find_first_not_of("0123456789,", begin) - begin), ",", "");
    return std::ranges::any_of(rows, [&](TermId row) {
      return std::ranges::any_of(knowledge_.match({row, column.relation->id, kAny}), [&](const knowledge::Fact& fact) {
        return std::ranges::any_of(words_of(replace_all(knowledge_.display(fact.object), ",", "")),
                                   [&](const WordPtr& word) { return word->key == figure; });
      });
    });
  }

  const Domain& domain_;
  const knowledge::Knowledge& knowledge_;
  Circumstances circumstances_;
};

}  // namespace

TextSpan blamed_value(const Formula& claim, const Part& judged) {
  const Literal* literal = suspect_in(claim, judged).literal;
  return literal == nullptr ? TextSpan{} : literal->span;
}

bool stands_nearby(const Domain& domain, const Reading& reading, const Formula& claim, const Part& judged,
                   Circumstances circumstances) {
  const Suspect suspect = suspect_in(claim, judged);
  // A count, a rank or a share is in no cell.
  if (suspect.columns.empty() || suspect.literal->value->bound != Bound::kExact) return false;
  std::set<TermId> named;
  each_part(claim, [&](const Formula& part) {
    if (!part.literal.value || part.op == Op::kNamed)
      named.insert(part.literal.terms.begin(), part.literal.terms.end());
    if (part.op == Op::kRows && part.table->rows().size() == 1) named.insert(part.table->rows().front());
  });
  Neighbourhood neighbourhood(domain, std::move(circumstances));
  const bool is_named = std::ranges::find_first_of(reading.named, suspect.columns) != reading.named.end();
  const auto has_it = [&](TermId thing) {
    const bool was_read = named.contains(thing);
    const std::set<TermId> rows = neighbourhood.rows_around(thing);
    return neighbourhood.has_in_its_own_column(rows, suspect) ||
           (!(was_read && is_named) && neighbourhood.has(rows, suspect, !was_read));
  };
  std::set<TermId> things = named;
  things.insert(reading.could_be_about.begin(), reading.could_be_about.end());
  return std::ranges::any_of(things, has_it);
}

}  // namespace warrant::claims
