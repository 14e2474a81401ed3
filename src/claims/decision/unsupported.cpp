#include "claims/decision/unsupported.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "claims/decision/decide.h"
#include "claims/decision/figures.h"
#include "claims/decision/origins.h"
#include "claims/decision/second_look.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kMostReported = 64;

bool tells_of_arithmetic(const Item& item) {
  return item.has(Tag::kTotal) || item.has(Tag::kMean) || item.has(Tag::kMedian) || item.has(Tag::kDifference) ||
         item.has(Tag::kRise) || item.has(Tag::kFall) || item.has(Tag::kMiss) || item.has(Tag::kExceed) ||
         item.has(Tag::kShare) || (item.word && item.word->degree == Degree::kComparative);
}

// Then the value itself may be what picks its row.
bool tells_of_other_rows(const Item& item) {
  return (item.mention && item.mention->is_ordinal) ||
         (item.word && (item.has(Tag::kComing) || item.word->degree == Degree::kSuperlative ||
                        item.has(Tag::kPrevious) || item.has(Tag::kAfter)));
}

// Else being listed or not would tell a client what such a column holds.
bool is_only_private(const Catalog& catalog, TermId cell) {
  const std::vector<TermId> relations = catalog.knowledge().relations_to(cell);
  const auto is_private = [&](TermId relation) {
    return std::ranges::any_of(catalog.tables(), [&](const Table& table) {
      return std::ranges::any_of(
          table.columns, [&](const Column& column) { return column.is_private && column.relation->id == relation; });
    });
  };
  return !relations.empty() && std::ranges::all_of(relations, is_private);
}

}  // namespace

std::vector<Excerpt> Tracer::trace(std::span<Judged> parts) {
  std::vector<Excerpt> found;
  for (Judged& judged : parts) {
    const TextSpan span = judged.part.span;
    if (judged.part.status == PartStatus::kGrounded || domain_.catalog->tables().empty()) continue;
    if (!discussion_) discussion_.emplace(domain_, text_, options_, circumstances_.now);
    const Discussion::Line* line = discussion_->line_at(span);
    if (line == nullptr) continue;
    for (const Item& item : line->items) {
      const auto is_this = [&](const Excerpt& other) { return other.span.begin == item.span.begin; };
      if (!item.mention || item.span.begin < span.begin || item.span.begin >= span.end ||
          found.size() >= kMostReported || std::ranges::any_of(found, is_this))
        continue;
      const Origins origins(domain_, *discussion_, *line, item, circumstances_.now);
      const SecondLook second_look{domain_, options_, *discussion_, *line, item, origins, circumstances_.now.year};
      if (judged.part.status == PartStatus::kContradicted && second_look.is_something_else(judged)) excuse(judged.part);
      const auto is_corrected = [&] { return judged.part.correction && is_this(*judged.part.correction); };
      const bool is_stray = (is_corrected() && item.mention->candidates.empty()) || !is_supported(*line, item, origins);
      const bool is_wrong = second_look.is_confirmed(judged, is_stray);
      if (is_stray || (is_wrong && item.mention->value)) found.push_back({item.mention->text, item.span});
      if (is_wrong) judged.part = std::exchange(judged.suspicion, std::nullopt)->part;
    }
  }
  return found;
}

bool Tracer::is_supported(const Discussion::Line& line, const Item& item, const Origins& origins) {
  const Mention& mention = *item.mention;
  const std::string& from_user = options_.from_user ? *options_.from_user : options_.context;
  if (mention.is_ordinal || mention.is_relative || !mention.months.empty() ||
      contains(to_lower(from_user), to_lower(mention.text)))
    return true;
  if (!mention.value) return is_a_known_name(item, origins);
  const StatedValue& value = *mention.value;
  const auto is_it = [&](const StatedValue& other) { return is_the_same(other, value); };
  if (!mention.rows.empty() || value.bound > Bound::kAbout || value.could_be_year ||
      (value.is_date && value.date.day == 0 && value.date.second < 0) || is_a_small_count(value) ||
      std::ranges::any_of(values_in(from_user), is_it))
    return true;
  if (origins.is_in_those_rows() || origins.is_in_prose() || origins.is_worked_out()) return true;
  if (!value.is_date && origins.is_a_sum_of_rows()) return true;
  const bool is_loose = !origins.is_pinned() || std::ranges::any_of(line.items, tells_of_other_rows);
  if (is_loose && (is_anywhere_in_a_table(mention) || is_spelled_in_a_cell(mention.text))) return true;
  // What compares sums or rows stands in none of them, so only its reading can tell that it is wrong.
  const auto is_an_amount = [](const Item& each) {
    return each.mention && each.mention->is_number() && !each.is_percentage() && !each.mention->value->could_be_year;
  };
  return !value.is_date && (item.is_percentage() || value.bound == Bound::kAbout) &&
         std::ranges::any_of(line.items, tells_of_arithmetic) && std::ranges::count_if(line.items, is_an_amount) < 2;
}

bool Tracer::is_a_known_name(const Item& item, const Origins& origins) const {
  const Mention& mention = *item.mention;
  const knowledge::Knowledge& knowledge = domain_.catalog->knowledge();
  // "2019 Nissan Leaf" is a year, a make and a model.
  const auto is_known = [&](const WordPtr& word) {
    return !knowledge.named(word->key).empty() || domain_.vocabulary.has_word(*word) ||
           contains(to_lower(domain_.catalog->phrasings().speaker), word->key);
  };
  const Discussion::Line& line = *discussion_->line_at(item.span);
  if (mention.candidates.empty()) {
    const std::vector<WordPtr> words = words_of(mention.text);
    if (std::ranges::all_of(words, is_known) || is_spelled_in_a_cell(mention.text) ||
        is_spelled_in_a_document(mention.text))
      return true;
    // A title or a label has capitals whatever it says, and one ordinary word may be no name at all.
    const bool may_be_a_name =
        words.size() > 1 && line.segment.kind == Segment::Kind::kSentence &&
        item.span.begin > line.items.front().span.begin && std::ranges::count(line.items, ':', &Item::mark) == 0 &&
        std::ranges::any_of(line.items, [](const Item& each) { return each.word && !each.word->is_content(); });
    return !may_be_a_name && std::ranges::none_of(mention.text, is_digit) &&
           std::ranges::all_of(words, [&](const WordPtr& word) {
             return word->is_english() || word->key.size() < 5 || !word->entry.aliases.empty() || word->entry.place ||
                    is_known(word);
           });
  }
  if (mention.is_description || item.word || origins.is_in_those_rows()) return true;
  // It is out of place if the row under discussion has another in its stead, which the text never gives.
  return std::ranges::none_of(mention.holdings, [&](const Holding& holding) {
    const Column& column = *holding.column;
    const TermId row = column.table == nullptr ? kAny : origins.the_row_in(*column.table);
    const std::vector<knowledge::Fact> cells =
        row == kAny ? std::vector<knowledge::Fact>() : knowledge.match({row, column.relation->id, kAny});
    return cells.size() == 1 && column.role == ColumnRole::kCategory && !is_spelled_in_a_document(mention.text) &&
           knowledge.display(cells.front().object) != options_.you &&
           !discussion_->says(line, knowledge.display(cells.front().object));
  });
}

bool Tracer::is_spelled_in_a_document(std::string_view text) const {
  return std::ranges::any_of(domain_.catalog->knowledge().sentences(), [&](const knowledge::Sentence& sentence) {
    return contains(to_lower(sentence.text), to_lower(text));
  });
}

bool Tracer::holds(const Formula& claim) {
  const Result<Judgement> judged = domain_.evaluator.judge(claim, circumstances_);
  // Past the limit on work nothing is known, and so nothing is reported.
  return !judged || judged->part.status == PartStatus::kGrounded;
}

// A cell, a column's sum, or the sum for one value of a category.
bool Tracer::is_anywhere_in_a_table(const Mention& mention) {
  Literal literal{.text = mention.text, .value = mention.value};
  if (!mention.value->is_date && !mention.value->scaled) literal.value->units = {};
  for (const Table& table : domain_.catalog->tables()) {
    for (const Column& column : table.columns) {
      const bool is_dated = column.kind == ColumnKind::kDate || column.kind == ColumnKind::kTime;
      if (column.is_private || (mention.value->is_date ? !is_dated : column.kind != ColumnKind::kNumber)) continue;
      const Formula cell = is_dated ? formula(Op::kCell, &column) : formula(Op::kAbsolute, formula(Op::kCell, &column));
      if (holds(formula(Op::kSome, rows_of(table), formula(Op::kIs, cell, literal_of(literal))))) return true;
      if (!column.unit.empty() && !mention.value->units.empty() &&
          holds(formula(Op::kSome, rows_of(table),
                        formula(Op::kIs, cell, literal_of({.text = mention.text, .value = mention.value})))))
        return true;
      if (column.role != ColumnRole::kMeasure || column.traits.has(Trait::kRate)) continue;
      if (holds(formula(Op::kIs, formula(Op::kSum, rows_of(table), cell), literal_of(literal)))) return true;
      for (const Column& category : table.columns) {
        if ((category.role != ColumnRole::kCategory && category.role != ColumnRole::kPeriod) || category.is_private ||
            category.source->distinct == category.source->filled)
          continue;
        if (holds(formula(Op::kSome, formula(Op::kGroup, &category, rows_of(table)),
                          formula(Op::kIs, formula(Op::kSum, formula(Op::kMembers), cell), literal_of(literal)))))
          return true;
      }
    }
  }
  return false;
}

// Within the text of a cell.
bool Tracer::is_spelled_in_a_cell(std::string_view text) const {
  const knowledge::Knowledge& knowledge = domain_.catalog->knowledge();
  const std::string key = " " + knowledge::name_key(text) + " ";
  const std::vector<WordPtr> words = words_of(text);
  return !words.empty() && std::ranges::any_of(knowledge.with_word(words.front()->key), [&](TermId term) {
    return contains(" " + knowledge::name_key(knowledge.display(term)) + " ", key) &&
           !is_only_private(*domain_.catalog, term);
  });
}

}  // namespace warrant::claims
