#include "knowledge/supplied/mentioned.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/amounts.h"
#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {
namespace {

// A value that more rows have, such as "pending", picks out none of them.
constexpr std::size_t kMostRowsOfAName = 200;
constexpr std::size_t kMostNamesWithAWord = 20;
constexpr std::size_t kShortTable = 100;
constexpr std::size_t kMostMentioned = 2000;

class MentionCopier {
 public:
  MentionCopier(const Knowledge& base, const std::set<std::string, std::less<>>& names, Sink& sink)
      : base_(base), sink_(sink) {
    const std::vector<SourceFile>& files = sink.sources().files;
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (names.contains(files[i].name)) files_.emplace(files[i].name, i);
    }
    for (const Table& table : base.tables()) {
      if (names.contains(table.source) && !table.nouns.empty()) nouns_.insert(name_key(table.nouns[0]));
    }
  }

  Status run(std::string_view text) {
    const std::string key = name_key(text);
    find_names(split_words(key));
    for (const TermId term : std::vector(things_.begin(), things_.end())) add_all(pointing_to(term));
    for (const TermId term : std::vector(things_.begin(), things_.end())) add_joined(term);
    for (const Table& table : base_.tables()) {
      if (files_.contains(table.source) && table.rows.size() <= kShortTable) add_all(table.rows);
    }
    copy_sentences();
    std::map<int, std::uint32_t> sheets;
    for (std::size_t i = 0; i < base_.tables().size(); ++i) {
      if (!files_.contains(base_.tables()[i].source)) continue;
      sheets[static_cast<int>(i)] = static_cast<std::uint32_t>(sink_.sheets().size());
      sink_.sheets().push_back(sheet_of(base_.tables()[i], sheets));
    }
    for (const TermId thing : things_) {
      if (base_.tables_of(thing).empty()) WARRANT_TRY(copy_facts_about(thing, true));
    }
    return {};
  }

 private:
  // All or none, so that a name which several things have stays ambiguous.
  void add_all(std::span<const TermId> terms) {
    if (terms.size() <= kMostRowsOfAName && things_.size() + terms.size() <= kMostMentioned)
      things_.insert(terms.begin(), terms.end());
  }

  void copy_sentences() {
    Origin place;
    for (const Sentence& sentence : base_.sentences()) {
      const auto file = files_.find(sentence.origin.source);
      if (file == files_.end()) continue;
      if (place.source != sentence.origin.source || place.part != sentence.origin.part)
        sink_.begin(file->second, std::string(sentence.origin.part));
      place = sentence.origin;
      sink_.add_sentence(sentence);
    }
  }

  void find_names(std::span<const std::string_view> words) {
    std::set<std::string_view> seen;
    for (std::size_t begin = 0; begin < words.size(); ++begin) {
      std::string name(words[begin]);
      if (seen.insert(words[begin]).second) {
        add_all(base_.named(name));
        if (base_.with_word(name).size() <= kMostNamesWithAWord) add_all(base_.with_word(name));
        for (const std::string& noun : is_digit(name[0]) ? nouns_ : std::set<std::string>())
          add_all(base_.named(fmt::format("{} {}", noun, name)));
      }
      for (std::size_t next = begin + 1; next < words.size() && base_.may_begin_name(name); ++next)
        add_all(base_.named(name.append(" ").append(words[next])));
    }
  }

  [[nodiscard]] std::vector<TermId> pointing_to(TermId term) const {
    std::vector<TermId> subjects;
    for (const Fact& fact : base_.match({kAny, kAny, term}, kMostRowsOfAName + 1)) subjects.push_back(fact.subject);
    return subjects;
  }

  // What a row refers to, and the rows that are nested in it.
  void add_joined(TermId row) {
    for (const Table* table : base_.tables_of(row)) {
      for (const Column& column : table->columns) {
        if (column.link == kAny) continue;
        for (const Fact& fact : base_.match({row, column.link, kAny}, kMostRowsOfAName)) add_all({&fact.object, 1});
      }
    }
    add_all(pointing_to(row));
  }

  // As the file might have written it. The header's scale will be applied again.
  void add_cell(SheetColumn& column, std::uint32_t row, const Fact& fact) const {
    Value value = base_.value(fact.object);
    const std::uint32_t line = base_.origin(fact).value_or(Origin()).line;
    if (value.kind != Value::Kind::kNumber) return column.cells.add(row, base_.display(fact.object), false, line);
    const std::string& unit = column.header.unit;
    if (column.header.is_minor) {
      value.number.exponent += minor_digits(value.unit_text);
    } else if (unit.empty() || value.unit_text == unit) {
      value.number.exponent -= column.header.exponent;
    }
    const bool is_bare = value.unit_text.empty() || value.unit_text == unit;
    column.cells.add(row, value.number.to_string() + (is_bare ? "" : " (" + value.unit_text + ")"), true, line);
  }

  Sheet sheet_of(const Table& table, const std::map<int, std::uint32_t>& sheets) {
    std::vector<TermId>& rows = rows_of_sheets_[static_cast<std::uint32_t>(sink_.sheets().size())];
    std::ranges::copy_if(things_, std::back_inserter(rows),
                         [&](TermId row) { return std::ranges::binary_search(table.rows, row); });
    Sheet sheet{.files = {{0, files_.at(table.source)}},
                .part = table.part,
                .title = table.title,
                .path = table.title,
                .complete = table.complete && rows.size() == table.rows.size(),
                .complete_within_parent = false,
                .has_keys = true};
    sheet.keys.nouns = table.nouns;
    for (const TermId row : rows) {
      const std::vector<Fact> types = base_.match({row, Knowledge::type_relation(), kAny}, 1);
      const Origin origin = types.empty() ? Origin() : base_.origin(types[0]).value_or(Origin());
      const auto file = files_.find(origin.source);
      if (file != files_.end() && file->second != sheet.files.back().file)
        sheet.files.push_back({sheet.size(), file->second});
      sheet.lines.push_back(origin.line);
    }
    for (const Column& column : table.columns) {
      if (!column.is_parent) {
        add_column(sheet, column, rows);
      } else if (sheets.contains(column.refers_to)) {
        add_parents(sheet, column, rows, sheets.at(column.refers_to));
      }
    }
    return sheet;
  }

  void add_column(Sheet& sheet, const Column& column, const std::vector<TermId>& rows) const {
    const auto number = static_cast<std::uint32_t>(sheet.columns.size());
    if (column.names_row) sheet.keys.name.push_back(number);
    if (column.identifies) sheet.keys.ids.push_back(number);
    SheetColumn& copy = sheet.columns.emplace_back(SheetColumn{.written = column.header});
    copy.header = read_header(column.header, column.kind == Value::Kind::kNumber);
    if (column.refers_to >= 0) copy.foreign_key = base_.tables()[static_cast<std::size_t>(column.refers_to)].title;
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      for (const Fact& fact : base_.match({rows[row], column.relation, kAny})) {
        if (base_.origin(fact)) add_cell(copy, row, fact);
      }
    }
  }

  void add_parents(Sheet& sheet, const Column& column, const std::vector<TermId>& rows, std::uint32_t parent) {
    const std::vector<TermId>& parents = rows_of_sheets_.at(parent);
    sheet.parent = parent;
    for (const TermId row : rows) {
      const std::optional<Fact> link = base_.find({row, column.link, kAny});
      const auto found = link ? std::ranges::lower_bound(parents, link->object) : parents.end();
      const bool is_there = found != parents.end() && *found == link->object;
      sheet.parent_rows.push_back(is_there ? static_cast<std::uint32_t>(found - parents.begin()) : kAbsent);
    }
    const auto has_all_children = [&](TermId thing) {
      return std::ranges::all_of(base_.match({kAny, column.link, thing}, kMostRowsOfAName + 1),
                                 [&](const Fact& fact) { return things_.contains(fact.subject); });
    };
    sheet.complete_within_parent = column.lists_all && std::ranges::all_of(parents, has_all_children);
  }

  TermId copy_term(TermId term) {
    const Terms& terms = base_.contents().graph.terms;
    const TermKind kind = terms.kind(term);
    const TermId qualifier = terms.qualifier(term);
    const bool is_term =
        qualifier != kAny && kind != TermKind::kBlank && kind != TermKind::kNamed && kind != TermKind::kUnnamed;
    return sink_.terms().add(kind, terms.text(term), is_term ? copy_term(qualifier) : qualifier);
  }

  // What was derived is derived again, from the stated facts behind it.
  Status copy_fact(const Fact& fact) {
    for (const Derivation::Step& step : base_.explain(fact).steps) {
      const auto file = files_.find(step.origin.source);
      const Triple& triple = step.triple;
      if (!step.rule.empty() || file == files_.end() || !base_.tables_of(triple.subject).empty() ||
          !copied_.insert(triple).second)
        continue;
      sink_.begin(file->second, std::string(step.origin.part));
      WARRANT_TRY(sink_.state({copy_term(triple.subject), copy_term(triple.predicate), copy_term(triple.object)},
                              step.origin.line));
    }
    return {};
  }

  Status copy_facts_about(TermId thing, bool with_neighbours) {
    for (const Fact& fact : base_.match({thing, kAny, kAny}, kMostRowsOfAName)) {
      WARRANT_TRY(copy_fact(fact));
      if (!with_neighbours) continue;
      if (described_.insert(fact.predicate).second) WARRANT_TRY(copy_facts_about(fact.predicate, false));
      for (const TermId label : base_.contents().labels) {
        for (const Fact& name : base_.match({fact.object, label, kAny}, kMostNamesWithAWord))
          WARRANT_TRY(copy_fact(name));
      }
    }
    return {};
  }

  const Knowledge& base_;
  Sink& sink_;
  std::map<std::string, std::size_t, std::less<>> files_;
  std::set<std::string> nouns_;
  std::set<TermId> things_;
  std::map<std::uint32_t, std::vector<TermId>> rows_of_sheets_;
  std::set<Triple> copied_;
  std::set<TermId> described_;
};

}  // namespace

Status copy_mentioned(const Knowledge& base, const std::set<std::string, std::less<>>& names, std::string_view text,
                      Sink& sink) {
  return MentionCopier(base, names, sink).run(text);
}

}  // namespace warrant::knowledge
