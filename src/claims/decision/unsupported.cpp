#include "claims/decision/unsupported.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "claims/decision/decide.h"
#include "claims/decision/figures.h"
#include "claims/decision/origins.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kMostReported = 64;
constexpr double kSmallCount = 12;  // Up to this, a bare number may count anything.

bool is_a_small_count(const StatedValue& value) {
  return !value.is_date && value.units.empty() && value.number.to_double() <= kSmallCount;
}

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

// A slip is near the truth. Far from it, the words more likely mean something else.
bool is_a_slip_for(const StatedValue& said, const StatedValue& right, int this_year) {
  constexpr double kFarthestRatio = 1.6;
  constexpr int kFarthestDays = 45;
  if (said.is_date != right.is_date) return false;
  if (said.is_date)
    return said.date.day == 0 || right.date.day == 0
               ? said.date.second >= 0 && right.date.second >= 0
               : std::abs(days_between(said.date, right.date, this_year)) <= kFarthestDays;
  const auto [less, more] = std::minmax({figure_of(said).amount, figure_of(right).amount});
  return more <= kFarthestRatio * less && less != more;
}

// How long a repair takes is not how long its warranty lasts.
bool is_of_another_scale(const Part& part, const StatedValue& said) {
  constexpr double kFarApart = 100;
  if (said.units.empty() || said.units.front()->dimension != "time" || part.evidence.empty()) return false;
  const double own = figure_of(said).amount * said.units.front()->scale;
  std::vector<StatedValue> times = values_in(part.evidence.front().triple[2]);
  std::erase_if(times,
                [](const StatedValue& each) { return each.units.empty() || each.units.front()->dimension != "time"; });
  return !times.empty() && std::ranges::all_of(times, [&](const StatedValue& each) {
    const auto [less, more] = std::minmax({own, figure_of(each).amount * each.units.front()->scale});
    return more > kFarApart * less;
  });
}

// "27 barrels fill 54 kegs" does not contradict a document that says that one fills two.
bool applies_its_rate(const Part& part, const Item& item, const Origins& origins) {
  if (part.evidence.empty() || !item.mention->is_number()) return false;
  return std::ranges::any_of(values_in(part.evidence.front().triple[2]), [&](const StatedValue& rate) {
    return !rate.is_date && figure_of(rate).amount != 1 && origins.is_a_multiple_of(figure_of(rate));
  });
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
      if (judged.part.status == PartStatus::kContradicted && is_something_else(judged, item, origins))
        excuse(judged.part);
      const auto is_corrected = [&] { return judged.part.correction && is_this(*judged.part.correction); };
      const bool is_stray = (is_corrected() && item.mention->candidates.empty()) || !is_supported(*line, item, origins);
      const bool is_wrong = is_confirmed(judged, *line, item, origins, is_stray);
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
           !is_said(line, knowledge.display(cells.front().object));
  });
}

bool Tracer::is_spelled_in_a_document(std::string_view text) const {
  return std::ranges::any_of(domain_.catalog->knowledge().sentences(), [&](const knowledge::Sentence& sentence) {
    return contains(to_lower(sentence.text), to_lower(text));
  });
}

// Whether the text or the question gives that value anywhere near.
bool Tracer::is_said(const Discussion::Line& line, std::string_view value) const {
  const MentionPtr wanted = mention_of(value, domain_.vocabulary);
  const auto is_it = [&](const Item& item) {
    if (!item.mention) return false;
    if (item.mention->value && wanted->value) return is_the_same(*item.mention->value, *wanted->value);
    const std::vector<Candidate>& own = item.mention->candidates;
    return std::ranges::find_first_of(own, wanted->candidates, {}, &Candidate::term, &Candidate::term) != own.end();
  };
  return std::ranges::any_of(discussion_->asked(), is_it) ||
         std::ranges::any_of(discussion_->lines_around(line),
                             [&](const Discussion::Line& each) { return std::ranges::any_of(each.items, is_it); });
}

// Whether the value of a contradiction more likely stands for something else than the reading took it for.
bool Tracer::is_something_else(const Judged& judged, const Item& item, const Origins& origins) const {
  if (!item.mention->value) return false;
  const Part& part = judged.part;
  const StatedValue& said = *item.mention->value;
  const bool is_corrected = part.correction && part.correction->span.begin == item.span.begin;
  const MentionPtr right = is_corrected ? mention_of(part.correction->text, domain_.vocabulary) : nullptr;
  const bool is_near = right && right->value && is_a_slip_for(said, *right->value, circumstances_.now.year);
  // A document's rule says nothing against the customer's own figure.
  if (part.formula.is_null())
    return applies_its_rate(part, item, origins) || is_of_another_scale(part, said) ||
           (!is_near && !options_.you.empty() && (is_corrected || !part.correction) && origins.is_pinned() &&
            origins.is_in_those_rows());
  if (judged.blamed.end == 0 || judged.blamed.begin != item.span.begin) return false;
  // In a conversation, a small count that is far from the cell is mostly of something else.
  const bool is_far =
      right ? right->is_number() && !is_a_small_count(*right->value) && !is_near : judged.about.subject != kAny;
  if (is_a_small_count(said) && !options_.context.empty() && is_far) return true;
  // A sum was read where the words meant one row.
  if (judged.about.subject == kAny && !options_.context.empty() && !is_a_small_count(said) && !judged.is_plainly_put &&
      origins.is_in_those_rows())
    return true;
  if (judged.is_plainly_put) return false;
  if (origins.follows_from_the_text() && origins.line_has(Tag::kWorking)) return true;
  if (is_near || is_a_small_count(said)) return false;
  const bool is_a_length_of_time = !said.units.empty() && said.units.front()->dimension == "time";
  const bool may_be_worked_out = is_a_length_of_time || said.is_date || origins.line_has(Tag::kWorking);
  return origins.is_in_prose() || item.mention->is_relative || (may_be_worked_out && origins.is_worked_out()) ||
         (judged.about.subject == kAny &&
          (origins.is_in_those_rows() || (!said.is_date && origins.is_a_sum_of_rows())));
}

// A doubtful reading is borne out if it blames a value that comes from nowhere, the text lacks the right one, and the
// words around it point to the row that was read.
bool Tracer::is_confirmed(const Judged& judged, const Discussion::Line& line, const Item& item, const Origins& origins,
                          bool is_stray) const {
  if (!judged.suspicion) return false;
  const auto& [part, row, names_its_column] = *judged.suspicion;
  if (!part.correction || part.correction->span.begin != item.span.begin || is_said(line, part.correction->text))
    return false;
  const auto has_that_row = [&](const Table* table) { return origins.the_row_in(*table) == row; };
  const bool is_the_row = row != kAny && std::ranges::any_of(domain_.catalog->tables_of(row), has_that_row);
  const MentionPtr right = mention_of(part.correction->text, domain_.vocabulary);
  if (!item.mention->value || !right->value)
    return is_stray && is_the_row &&
           (!item.mention->candidates.empty() || std::ranges::any_of(item.mention->text, is_digit));
  const bool is_near = is_a_slip_for(*item.mention->value, *right->value, circumstances_.now.year);
  if (row == kAny)
    return is_stray && is_near && item.mention->is_number() && judged.part.status != PartStatus::kNotUnderstood;
  if (is_stray) return is_the_row && (names_its_column || (is_near && !origins.follows_from_a_row()));
  return is_the_row && is_near && names_its_column && !origins.is_in_those_rows() && !origins.follows_from_the_text();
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
    return contains(" " + knowledge::name_key(knowledge.display(term)) + " ", key);
  });
}

}  // namespace warrant::claims
