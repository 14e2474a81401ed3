#include "claims/formula/formula_json.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "base/unicode.h"
#include "claims/formula/scope.h"
#include "claims/formula/value_text.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace formula_json {
namespace {

using Head = Operation::Head;

constexpr std::size_t kMostListed = 60;  // Tables or columns, in an error.
constexpr std::size_t kLongestQuoted = 80;
constexpr std::string_view kTextKey = "text";
constexpr std::string_view kAnyOfKey = "any_of";

Json names_json(const std::vector<std::string>& names) {
  return names.size() == 1 ? Json(names.front()) : one_key_object(kAnyOfKey, json_strings(names));
}

Json literal_json(const Catalog& catalog, const Literal& literal) {
  if (literal.flag) return *literal.flag;
  if (!literal.value) {
    const std::vector<std::string> names = literal_names(catalog, literal);
    return names.size() == 1 && read_stated(names.front()) ? one_key_object(kTextKey, Json(names.front()))
                                                           : names_json(names);
  }
  const std::string text = write_stated(*literal.value, literal.text);
  const std::optional<std::int64_t> whole = parse_integer(text);
  return whole && std::to_string(*whole) == text ? Json(*whole) : Json(text);
}

Json write(const Catalog& catalog, const Formula& formula, const MemberScope& scope) {
  if (formula.op == Op::kLiteral) return literal_json(catalog, formula.literal);
  const Operation& operation = operation_of(formula.op);
  const bool over_set = !formula.args.empty() && operation.takes(0) == FormulaSort::kSet;
  const MemberScope inner = over_set ? scope_of(catalog, formula.args.front(), scope) : scope;
  JsonArray items;
  if (formula.op == Op::kNamed) {
    const ThingNames things = thing_names(catalog, formula);
    items.push_back(names_json(things.names));
    if (things.table != nullptr) items.emplace_back(things.table->name);
  } else if (operation.head == Head::kName) {
    items.push_back(names_json(literal_names(catalog, formula.literal)));
  } else if (operation.head == Head::kTable) {
    items.emplace_back(formula.table->name);
  } else if (operation.head == Head::kColumn) {
    const MemberScope none;
    items.emplace_back(
        spelling_in(catalog, formula.op == Op::kReferring ? none : inner, *formula.column, formula.column->name));
  }
  for (std::size_t i = 0; i < formula.args.size(); ++i)
    items.push_back(write(catalog, formula.args[i], operation.is_for_each(i) ? inner : scope));
  return one_key_object(operation.name, items.size() == 1 ? std::move(items.front()) : Json(std::move(items)));
}

std::string_view sort_name(FormulaSort sort) {
  return std::array<std::string_view, 3>{"a set", "a value", "a claim"}.at(static_cast<std::size_t>(sort));
}

std::string listed(std::vector<std::string> names) {
  if (names.size() > kMostListed) {
    const std::size_t more = names.size() - kMostListed;
    names.resize(kMostListed);
    names.push_back(fmt::format("{} more", more));
  }
  return names.empty() ? "none" : join_in_words(names);
}

std::string in_quotes(std::string_view text) { return fmt::format("\"{}\"", utf8_prefix(text, kLongestQuoted)); }

// "[column, set?]"
std::string signature_of(const Operation& operation) {
  std::vector<std::string> parts;
  if (operation.head != Head::kNone)
    parts.emplace_back(operation.head == Head::kTable ? "table" : operation.head == Head::kColumn ? "column" : "name");
  if (operation.op == Op::kNamed) parts.emplace_back("table?");
  for (std::size_t i = 0; i < std::min<std::size_t>(operation.most, 3); ++i) {
    const bool repeats = operation.most == Operation::kMany && i > 0;
    parts.push_back(repeats
                        ? "..."
                        : fmt::format("{}{}{}", sort_name(operation.takes(i)).substr(2),
                                      operation.is_for_each(i) ? " for each" : "", i < operation.fewest ? "" : "?"));
    if (repeats) break;
  }
  return fmt::format("[{}]", join(parts, ", "));
}

Literal text_literal(const Catalog& catalog, std::string_view text) {
  const std::string key = knowledge::name_key(text);
  Literal literal{.text = std::string(text), .terms = terms_called(catalog, text)};
  if (literal.terms.size() != 1 || text.ends_with('-')) return literal;
  std::string known = catalog.knowledge().display(literal.terms.front());
  if (knowledge::name_key(known) == key && !known.ends_with('-')) literal.text = std::move(known);
  return literal;
}

class Binder {
 public:
  explicit Binder(const Catalog& catalog) : catalog_(catalog) {}

  Result<Formula> bind(const Json& json, std::optional<FormulaSort> wanted, const MemberScope& scope) {
    WARRANT_TRY(kFormulaDepth.check(place_.size()));
    WARRANT_TRY(kFormulaSize.check(++size_));
    Formula bound =
        WARRANT_TRY(json.is_string() && wanted == FormulaSort::kSet ? set_called(json) : bind_any(json, scope));
    const FormulaSort gives = operation_of(bound.op).gives;
    if (wanted && gives != *wanted)
      return mistake("{} is needed, and this is {}", sort_name(*wanted), sort_name(gives));
    return bound;
  }

 private:
  template <typename... Args>
  [[nodiscard]] Failure mistake(fmt::format_string<Args...> format, Args&&... args) const {
    std::string place = "formula";
    for (const auto& [name, index] : place_) place += fmt::format(".{}[{}]", name, index);
    return fail("at {}: {}", place, fmt::format(format, std::forward<Args>(args)...));
  }

  Result<Formula> set_called(const Json& name) const {
    if (const Table* table = catalog_.table_named(name.get_string())) return rows_of(*table);
    Formula named = WARRANT_TRY(bind_named(name, nullptr));
    if (named.literal.terms.empty()) return fail(table_called(name).error());
    return named;
  }

  Result<Formula> bind_any(const Json& json, const MemberScope& scope) {
    if (json.is_bool()) return literal_of({.flag = json.get_bool()});
    if (json.is_string()) return literal_of(literal_from_text(catalog_, json.get_string()));
    if (json.is_number()) return literal_of(literal_from_text(catalog_, warrant::to_json(json)));
    if (!json.is_object() || json.get_object().size() != 1)
      return mistake("expected a value, or an object with one key such as {{\"count\": {{\"rows\": TABLE}}}}");
    const std::string_view key = json.get_object().begin()->key();
    const Json& given = json.get_object().begin()->value();
    if (key == kTextKey || key == kAnyOfKey)
      return literal_of(WARRANT_TRY(name_literal(key == kTextKey ? given : json)));
    const auto operation = std::ranges::find(operations(), key, &Operation::name);
    if (operation != operations().end() && operation->op != Op::kLiteral) {
      const JsonArray* many = given.if_array();
      return bind_operation(
          *operation,
          many != nullptr ? std::span(many->data(), many->size()) : std::span(&given, given.is_null() ? 0 : 1), scope);
    }
    std::vector<std::string> names;
    for (const Operation& each : operations()) {
      if (each.op != Op::kLiteral) names.emplace_back(each.name);
    }
    return mistake("there is no operation {}; there are {}", in_quotes(key), listed(names));
  }

  Result<std::vector<std::string>> names_in(const Json& json) const {
    if (json.is_string()) return std::vector{std::string(json.get_string())};
    if (json.is_number()) return std::vector{warrant::to_json(json)};
    const JsonArray* several = json.is_object() ? array_at(json.get_object(), kAnyOfKey) : nullptr;
    if (several == nullptr || several->empty() || !std::ranges::all_of(*several, &Json::is_string))
      return mistake("expected a name, or {{\"{}\": [NAME, ...]}}", kAnyOfKey);
    WARRANT_TRY(kFormulaSize.check(size_ + several->size()));
    return strings_at(json.get_object(), kAnyOfKey);
  }

  Result<Literal> name_literal(const Json& json) const {
    const std::vector<std::string> names = WARRANT_TRY(names_in(json));
    if (names.size() == 1) return text_literal(catalog_, names.front());
    Literal all{.text = join_in_words(names, "or")};
    for (const std::string& name : names) {
      const std::vector<TermId> terms = text_literal(catalog_, name).terms;
      if (terms.empty()) return mistake("the knowledge has nothing called {}", in_quotes(name));
      all.terms.insert(all.terms.end(), terms.begin(), terms.end());
    }
    return all;
  }

  Result<Formula> bind_named(const Json& json, const Table* table) const {
    const std::vector<std::string> names = WARRANT_TRY(names_in(json));
    Formula named{.op = Op::kNamed, .table = table, .literal = {.text = join_in_words(names, "or")}};
    for (const std::string& name : names) {
      const std::vector<TermId> things = things_called(catalog_, name, table);
      if (things.empty() && names.size() > 1) return mistake("the knowledge has nothing called {}", in_quotes(name));
      named.literal.terms.insert(named.literal.terms.end(), things.begin(), things.end());
    }
    return named;
  }

  Result<const Table*> table_called(const Json& json) const {
    if (const Table* table = json.is_string() ? catalog_.table_named(json.get_string()) : nullptr) return table;
    return mistake("{}",
                   no_such_table(catalog_, json.is_string() ? std::string(json.get_string()) : warrant::to_json(json)));
  }

  // `anywhere`: it need not be a column of the scope, so long as only one table has it.
  Result<const Column*> column_called(const Json& json, MemberScope scope, bool anywhere) const {
    const std::string_view name = json.is_string() ? std::string_view(json.get_string()) : "";
    const Column* column = column_in(catalog_, anywhere ? MemberScope() : scope, name);
    const auto fits = [&](const Column& found) {
      return anywhere || found.table == nullptr || scope.tables.empty() ||
             std::ranges::count(scope.tables, found.table) != 0;
    };
    if (column != nullptr && fits(*column)) return column;
    if (anywhere || scope.tables.empty()) {
      scope.tables.clear();
      for (const Table& table : catalog_.tables()) scope.tables.push_back(&table);
      const auto has_it = [&](const Table* table) { return column_in(catalog_, {.tables = {table}}, name) != nullptr; };
      if (std::ranges::count_if(scope.tables, has_it) == 1) return column_in(catalog_, scope, name);
    }
    return mistake("there is no column {}; the columns are {}", utf8_prefix(warrant::to_json(json), kLongestQuoted),
                   listed(columns_of(scope)));
  }

  [[nodiscard]] std::vector<std::string> columns_of(const MemberScope& scope) const {
    std::vector<std::string> names;
    for (const Table* table : scope.tables) {
      for (const Column& column : table->columns) {
        if (column.is_private) continue;
        names.push_back(scope.tables.size() == 1 ? column.name : fmt::format("{}.{}", table->name, column.name));
      }
    }
    for (const Column& predicate : catalog_.predicates()) {
      if (!predicate.is_private) names.push_back(predicate.name);
    }
    return names;
  }

  Result<Formula> bind_operation(const Operation& operation, std::span<const Json> given, const MemberScope& scope) {
    const std::size_t heads = operation.head == Head::kNone ? 0 : 1;
    const std::size_t most = operation.op == Op::kNamed ? 1 : operation.most;
    if (given.size() < heads + operation.fewest || given.size() > heads + most)
      return mistake("\"{}\" takes {}, and has {}", operation.name, signature_of(operation), given.size());
    if (operation.op == Op::kNamed)
      return bind_named(given[0], given.size() == 1 ? nullptr : WARRANT_TRY(table_called(given[1])));
    Formula bound{.op = operation.op};
    MemberScope inner = scope;
    for (std::size_t i = 0; i + heads < given.size(); ++i) {
      place_.emplace_back(operation.name, i + heads);
      const Json& arg = given[i + heads];
      // No one sums a constant, so a string there is a column.
      const bool is_column = arg.is_string() && operation.is_for_each(i) && operation.takes(i) == FormulaSort::kValue &&
                             !read_stated(arg.get_string());
      bound.args.push_back(WARRANT_TRY(bind(is_column ? one_key_object("cell", arg) : arg, operation.takes(i),
                                            operation.is_for_each(i) ? inner : scope)));
      if (i == 0 && operation.takes(0) == FormulaSort::kSet) inner = scope_of(catalog_, bound.args.front(), scope);
      place_.pop_back();
    }
    if (uses_member(bound) && !scope.has_member) {
      return mistake(
          "\"{}\" is about the current member, and there is none here; {}put it inside \"the\" or \"filter\"",
          operation.name, operation.head == Head::kColumn ? "give it a set, or " : "");
    }
    if (operation.head == Head::kTable) bound.table = WARRANT_TRY(table_called(given[0]));
    if (operation.head == Head::kName) bound.literal = WARRANT_TRY(name_literal(given[0]));
    if (operation.head == Head::kColumn)
      bound.column = WARRANT_TRY(column_called(given[0], inner, operation.op == Op::kReferring));
    WARRANT_TRY(check_types(bound, scope));
    return bound;
  }

  Result<void> check_types(const Formula& bound, const MemberScope& scope) const {
    const std::string_view name = operation_of(bound.op).name;
    if (bound.op == Op::kMembers && !scope.is_group) return mistake("\"members\" needs a group as the current member");
    const bool follows = bound.op == Op::kJoin || bound.op == Op::kReferring;
    if (follows && bound.column->link == kAny)
      return mistake("the column {} refers to no table; compare its cells with \"is\"", in_quotes(bound.column->name));
    if ((bound.op == Op::kInState || bound.op == Op::kReached) && bound.args[1].op != Op::kLiteral)
      return mistake("\"{}\" takes a cell and the name of a state", name);
    if (bound.op == Op::kFilled && bound.args[0].op != Op::kCell) return mistake("\"filled\" takes a cell");
    const Column* summed = bound.op == Op::kSum || bound.op == Op::kMean ? bound.args[1].column : nullptr;
    if (summed != nullptr && summed->kind != ColumnKind::kNumber && summed->kind != ColumnKind::kText)
      return mistake("\"{}\" needs numbers, which the column {} does not hold", name, in_quotes(summed->name));
    return {};
  }

  const Catalog& catalog_;
  std::vector<std::pair<std::string_view, std::size_t>> place_;
  std::size_t size_ = 0;
};

}  // namespace
}  // namespace formula_json

Json one_key_object(std::string_view key, Json value) {
  JsonObject object;
  object[key] = std::move(value);
  return object;
}

Json formula_to_json(const Catalog& catalog, const Formula& formula) {
  return formula_json::write(catalog, formula, {});
}

Result<Formula> formula_from_json(const Catalog& catalog, const Json& json, std::optional<FormulaSort> wanted) {
  return formula_json::Binder(catalog).bind(json, wanted, {});
}

std::string no_such_table(const Catalog& catalog, std::string_view name) {
  std::vector<std::string> names;
  for (const Table& table : catalog.tables()) names.push_back(table.name);
  return fmt::format("there is no table {}; the tables are {}", formula_json::in_quotes(name),
                     formula_json::listed(names));
}

Literal literal_from_text(const Catalog& catalog, std::string_view text) {
  const std::optional<StatedValue> value = read_stated(text);
  if (!value) return formula_json::text_literal(catalog, text);
  Literal literal{.text = std::string(text), .value = value};
  // A look-up drops signs and points, so -5 would be called "5".
  if (!text.starts_with('-')) literal.terms = terms_called(catalog, text);
  return literal;
}

}  // namespace warrant::claims
