#include "claims/dictionary/notation.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <utility>

#include "base/text.h"
#include "knowledge/values/decimal.h"
#include "knowledge/values/units.h"

namespace warrant::claims {
namespace {

// In the order of ColumnRole.
constexpr auto kRoleWords = std::to_array<std::string_view>(
    {"key", "name", "measure", "category", "flag", "status", "period", "start", "end", "date", "text"});
constexpr int kLargestScale = 12;

// The first of `stops` that stands outside quotation marks.
std::size_t find_unquoted(std::string_view text, std::string_view stops) {
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (!quoted && stops.find(text[at]) != std::string_view::npos) return at;
  }
  return std::string_view::npos;
}

// Takes from `text` what stands before the first of `stops`, and that one too.
std::string_view take_until(std::string_view& text, std::string_view stops) {
  const std::size_t end = std::min(find_unquoted(text, stops), text.size());
  const std::string_view taken = trim(text.substr(0, end));
  text = trim(text.substr(std::min(end + 1, text.size())));
  return taken;
}

std::string unquoted_name(std::string_view name) {
  if (name.size() < 2 || !name.starts_with('"') || !name.ends_with('"')) return std::string(name);
  return replace_all(name.substr(1, name.size() - 2), "\"\"", "\"");
}

// Takes `keyword` from the start of `text`, if it stands there as whole words.
bool take_keyword(std::string_view& text, std::string_view keyword) {
  if (!equals_ignoring_case(text.substr(0, keyword.size()), keyword)) return false;
  if (text.size() > keyword.size() && !is_space(text[keyword.size()])) return false;
  text = trim(text.substr(keyword.size()));
  return true;
}

// The dots of "No." and "Avg. price" part no table from a header.
Phrasings::ColumnNote note_for(std::string_view name, const std::string& place) {
  const std::size_t dot = find_unquoted(name, ".");
  if (dot == std::string_view::npos || dot == 0 || dot + 1 == name.size() || is_space(name[dot + 1]))
    return {.header = unquoted_name(name), .place = place};
  return {.table = unquoted_name(name.substr(0, dot)), .header = unquoted_name(name.substr(dot + 1)), .place = place};
}

Result<int> exponent_of_scale(std::string_view text) {
  std::optional<knowledge::Decimal> scale = knowledge::parse_number(text);
  while (scale && scale->digits != 0 && scale->digits % 10 == 0) scale = {scale->digits / 10, scale->exponent + 1};
  if (!scale || scale->digits != 1 || std::abs(scale->exponent) > kLargestScale)
    return fail("the scale `{}` is no power of ten; write 0.01 for cents, or 1000 for thousands", text);
  return scale->exponent;
}

Result<std::string> role_named(std::string_view text) {
  std::string role = to_lower(text);
  if (std::ranges::count(kRoleWords, role) != 0) return role;
  return fail("there is no role `{}`; the roles are {}", text, join(kRoleWords, ", "));
}

Result<std::string> unit_named(std::string_view text) {
  if (const knowledge::Unit* unit = knowledge::find_unit(text)) return std::string(unit->symbol);
  return fail("there is no unit `{}`; write one such as USD, kg, min or %, and say what is counted with `means`", text);
}

Result<void> read_column_clause(std::string_view clause, Phrasings::ColumnNote& note) {
  std::string_view rest = clause;
  const auto says = [&](std::string_view keyword) { return take_keyword(rest, keyword) && !rest.empty(); };
  const auto set = [&](std::string& member, std::string value) -> Result<void> {
    if (!member.empty()) return fail("`{}` repeats what this line has said already", clause);
    member = std::move(value);
    return {};
  };
  if (says("means")) return set(note.meaning, unquoted_name(rest));
  if (says("unit")) return set(note.unit, WARRANT_TRY(unit_named(rest)));
  if (says("role")) return set(note.role, WARRANT_TRY(role_named(rest)));
  if (says("refers to")) return set(note.refers_to, unquoted_name(rest));
  if (says("scale")) {
    note.exponent = WARRANT_TRY(exponent_of_scale(rest));
    return {};
  }
  if (!equals_ignoring_case(clause, "private")) {
    return fail(
        "`{}` is none of `means WORDS`, `unit UNIT`, `scale NUMBER`, `role ROLE`, `refers to TABLE` and `private`; a "
        "wording for a relation whose name starts with \"column\" needs that name in quotation marks",
        clause);
  }
  note.is_private = true;
  return {};
}

// Two lines may speak of one column, as long as they agree.
Result<void> add_column_note(Phrasings::ColumnNote note, Phrasings& phrasings) {
  using Note = Phrasings::ColumnNote;
  if (note.header.empty()) return fail("the column has no name");
  for (const Note& earlier : phrasings.column_lines) {
    if (!equals_ignoring_case(earlier.header, note.header) || !equals_ignoring_case(earlier.table, note.table))
      continue;
    const auto differs = [&](std::string Note::* member) {
      return !(earlier.*member).empty() && !(note.*member).empty() && earlier.*member != note.*member;
    };
    const bool recodes = !earlier.codes.empty() && !note.codes.empty() &&
                         earlier.codes[0].first == note.codes[0].first && earlier.codes != note.codes;
    const bool rescales = earlier.exponent != 0 && note.exponent != 0 && earlier.exponent != note.exponent;
    if (recodes || rescales ||
        std::ranges::any_of(std::array{&Note::meaning, &Note::unit, &Note::role, &Note::refers_to}, differs)) {
      return fail("{} says otherwise of the column `{}`", earlier.place, note.header);
    }
  }
  phrasings.column_lines.push_back(std::move(note));
  return {};
}

Result<void> read_column_line(std::string_view name, std::string_view clauses, const std::string& place,
                              Phrasings& phrasings) {
  Phrasings::ColumnNote note = note_for(name, place);
  while (!clauses.empty()) {
    const std::string_view clause = take_until(clauses, ";");
    if (!clause.empty()) WARRANT_TRY(read_column_clause(clause, note));
  }
  // "means buying cost, private" would publish the column, and say nothing.
  const std::vector<std::string_view> pieces = split(note.meaning, ',');
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    Phrasings::ColumnNote unused;
    if (read_column_clause(trim(pieces[i]), unused)) return fail("put `;` before `{}`, not a comma", trim(pieces[i]));
  }
  return add_column_note(std::move(note), phrasings);
}

Result<void> read_value_line(std::string_view names, std::string_view words, const std::string& place,
                             Phrasings& phrasings) {
  Phrasings::ColumnNote note = note_for(take_until(names, " \t"), place);
  note.codes.emplace_back(unquoted_name(names), unquoted_name(words));
  return add_column_note(std::move(note), phrasings);
}

Result<void> read_measure_line(std::string name, std::string_view expression, const std::string& place,
                               Phrasings& phrasings) {
  if (WARRANT_TRY(names_in_expression(expression)).empty()) return fail("the measure `{}` names no column", name);
  for (const Phrasings::MeasureNote& earlier : phrasings.measures) {
    if (equals_ignoring_case(earlier.name, name) && earlier.expression != expression)
      return fail("{} says otherwise of the measure `{}`", earlier.place, name);
  }
  phrasings.measures.push_back({std::move(name), std::string(expression), place});
  return {};
}

void fill_in(Phrasings::ColumnNote& note, const Phrasings::ColumnNote& line) {
  using Note = Phrasings::ColumnNote;
  for (const auto member : {&Note::meaning, &Note::unit, &Note::role, &Note::refers_to}) {
    if ((note.*member).empty()) note.*member = line.*member;
  }
  if (note.exponent == 0) note.exponent = line.exponent;
  note.is_private = note.is_private || line.is_private;
  for (const auto& code : line.codes) {
    if (std::ranges::none_of(note.codes, [&](const auto& each) { return each.first == code.first; }))
      note.codes.push_back(code);
  }
}

}  // namespace

std::vector<Phrasings::ColumnNote> gathered_notes(const std::vector<Phrasings::ColumnNote>& lines) {
  std::vector<Phrasings::ColumnNote> ordered;
  for (const bool for_any : {false, true})
    std::ranges::copy_if(lines, std::back_inserter(ordered),
                         [&](const auto& line) { return line.table.empty() == for_any; });
  std::vector<Phrasings::ColumnNote> notes;
  for (const Phrasings::ColumnNote& line : ordered) {
    bool has_note = false;
    for (Phrasings::ColumnNote& note : notes) {
      const bool has_same_table = equals_ignoring_case(note.table, line.table);
      if (!equals_ignoring_case(note.header, line.header) || (!has_same_table && !line.table.empty())) continue;
      fill_in(note, line);
      has_note = has_note || has_same_table;
    }
    if (!has_note) notes.push_back(line);
  }
  return notes;
}

bool is_dictionary_line(std::string_view line) {
  std::string_view key = take_until(line, ":");
  // "value date" is a relation, since a line about a value names a column and a code.
  if (take_keyword(key, "value")) return find_unquoted(key, " \t") != std::string_view::npos;
  return (take_keyword(key, "column") || take_keyword(key, "measure") || take_keyword(key, "table")) && !key.empty();
}

Result<void> read_dictionary_line(std::string_view line, const std::string& place, Phrasings& phrasings) {
  if (std::ranges::count(line, '"') % 2 != 0) return fail("a quotation mark is not closed");
  std::string_view key = take_until(line, ":");
  if (line.empty()) return fail("expected `{}:` and then what is to be said of it", key);
  if (take_keyword(key, "column")) return read_column_line(key, line, place, phrasings);
  if (take_keyword(key, "value")) return read_value_line(key, line, place, phrasings);
  if (take_keyword(key, "measure")) return read_measure_line(unquoted_name(key), line, place, phrasings);
  if (!take_keyword(key, "table") || !equals_ignoring_case(line, "supplied")) {
    return fail(
        "expected `table NAME: supplied`; a wording for a relation whose name starts with \"table\" needs that name in "
        "quotation marks");
  }
  phrasings.supplied_tables.push_back(unquoted_name(key));
  return {};
}

Result<std::vector<std::string>> names_in_expression(std::string_view expression) {
  std::vector<std::string> names;
  int depth = 0;
  bool wants_operand = true;
  // A closing % says that the measure is a percentage.
  for (std::string_view rest = trim(expression.substr(0, expression.size() - (expression.ends_with('%') ? 1 : 0)));
       !rest.empty();) {
    const std::size_t length = std::clamp<std::size_t>(find_unquoted(rest, "+-*/()"), 1, rest.size());
    const std::string_view token = trim(rest.substr(0, length));
    const bool is_operator = token.size() == 1 && contains("+-*/", token);
    if (wants_operand == (is_operator || token == ")") || (token == ")" && depth == 0)) {
      return fail("`{}` is out of place in `{}`; put a header that holds + - * / or brackets in quotation marks", token,
                  expression);
    }
    depth += token == "(" ? 1 : token == ")" ? -1 : 0;
    wants_operand = is_operator || token == "(";
    if (!wants_operand && token != ")" && !knowledge::Decimal::parse(token)) names.push_back(unquoted_name(token));
    rest = trim(rest.substr(length));
  }
  if (wants_operand || depth != 0) return fail("`{}` is incomplete", expression);
  return names;
}

std::string dictionary_spelling(std::string_view name) {
  const bool is_plain = std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_'; });
  return is_plain && !name.empty() ? std::string(name) : "\"" + replace_all(name, "\"", "\"\"") + "\"";
}

std::string_view role_word(ColumnRole role) { return kRoleWords.at(static_cast<std::size_t>(role)); }

}  // namespace warrant::claims
