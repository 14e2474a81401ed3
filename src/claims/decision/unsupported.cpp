#include "claims/decision/unsupported.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "claims/limits.h"
#include "claims/spans/items.h"
#include "claims/spans/value_reader.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kFiguresCombined = 24;  // With more, almost any number is the sum or ratio of two.
constexpr std::size_t kTokensRead = 2000;
constexpr std::size_t kMostReported = 64;
constexpr double kSmallCount = 12;  // Up to this, a bare number may count anything.

struct Figure {
  double amount = 0;
  std::size_t at = 0;
};

std::vector<Figure> figures_in(std::string_view text) {
  const std::vector<Token> tokens = tokenise(text, {0, text.size()}, kTokensRead);
  std::vector<Figure> figures;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::optional<ValueMatch> match = read_value(tokens, at, false);
    if (match && !match->value.is_date) figures.push_back({match->value.number.to_double(), tokens[at].span.begin});
    at += match ? match->length - 1 : 0;
  }
  return figures;
}

bool tells_of_arithmetic(const Item& item) {
  return item.has(Tag::kTotal) || item.has(Tag::kMean) || item.has(Tag::kMedian) || item.has(Tag::kDifference) ||
         item.has(Tag::kRise) || item.has(Tag::kFall) || item.has(Tag::kMiss) || item.has(Tag::kExceed) ||
         item.has(Tag::kShare) || (item.word && item.word->degree == Degree::kComparative);
}

class Tracer {
 public:
  Tracer(const Domain& domain, std::string_view text, std::string_view context, Circumstances& circumstances)
      : domain_(domain),
        context_(context),
        circumstances_(circumstances),
        figures_(figures_in(text)),
        repeated_(figures_in(context)),
        sentences_(domain.catalog->knowledge().sentences()) {}

  bool is_supported(const Item& item) {
    const Mention& mention = *item.mention;
    if (!mention.candidates.empty() || mention.is_ordinal || mention.is_relative || !mention.months.empty() ||
        contains(to_lower(context_), to_lower(mention.text)))
      return true;
    // Capitals alone make no name of ordinary words.
    if (!mention.value)
      return std::ranges::none_of(mention.text, is_digit) &&
             (std::ranges::all_of(words_of(mention.text),
                                  [](const WordPtr& word) { return word->is_english() || word->key.size() < 5; }) ||
              is_in_prose(mention.text));
    const StatedValue& value = *mention.value;
    if (value.is_date && value.date.day == 0 && value.date.second < 0) return true;
    if (value.bound != Bound::kExact || is_in_a_cell(mention) || is_in_prose(mention.text)) return true;
    // A statement writes a charge of $40 as -40.
    Mention debit = mention;
    debit.value->number.digits = -value.number.digits;
    if (!value.is_date && is_in_a_cell(debit)) return true;
    return !value.is_date && (is_computed(value, item.span) || value.could_be_year ||
                              (value.units.empty() && value.number.to_double() <= kSmallCount));
  }

 private:
  bool holds(const Formula& claim) {
    const Result<Judgement> judged = domain_.evaluator.judge(claim, circumstances_);
    // Past the limit on work nothing is known, and so nothing is reported.
    return !judged || judged->part.status == PartStatus::kGrounded;
  }

  // A cell, a column's sum, or the sum for one value of a category.
  bool is_in_a_cell(const Mention& mention) {
    Literal literal{.text = mention.text, .value = mention.value};
    if (!mention.value->is_date && !mention.value->scaled) literal.value->units = {};
    for (const Table& table : domain_.catalog->tables()) {
      for (const Column& column : table.columns) {
        const bool is_dated = column.kind == ColumnKind::kDate || column.kind == ColumnKind::kTime;
        if (column.is_private || (mention.value->is_date ? !is_dated : column.kind != ColumnKind::kNumber)) continue;
        const Formula cell = formula(Op::kCell, &column);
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

  // In a document, or within the text of a cell.
  [[nodiscard]] bool is_in_prose(std::string_view text) const {
    const knowledge::Knowledge& knowledge = domain_.catalog->knowledge();
    const std::size_t begin = std::min(text.find_first_of("0123456789"), text.size());
    const std::string_view figure =
        begin == text.size() ? text : text.substr(begin, text.find_first_not_of("0123456789.,:", begin) - begin);
    const std::string_view whole = figure.ends_with(".00") ? figure.substr(0, figure.size() - 3) : figure;
    const auto has_it = [&](std::string_view prose) {
      for (std::size_t at = prose.find(whole); at != std::string_view::npos; at = prose.find(whole, at + 1)) {
        if ((at == 0 || !is_digit(prose[at - 1])) &&
            (at + whole.size() == prose.size() || !is_digit(prose[at + whole.size()])))
          return true;
      }
      return false;
    };
    if (std::ranges::any_of(sentences_, has_it, &knowledge::Sentence::text)) return true;
    const std::vector<WordPtr> words = words_of(whole);
    return !words.empty() && std::ranges::any_of(knowledge.with_word(words.front()->key),
                                                 [&](TermId term) { return has_it(knowledge.display(term)); });
  }

  // From two other figures of the text or the context, to the places that are written.
  [[nodiscard]] bool is_computed(const StatedValue& value, TextSpan span) const {
    std::vector<double> others;
    for (const Figure& figure : figures_) {
      if (figure.at < span.begin || figure.at >= span.end) others.push_back(figure.amount);
    }
    for (const Figure& figure : repeated_) others.push_back(figure.amount);
    const double wanted = value.number.to_double();
    const auto is_it = [&](double amount) {
      return std::abs(std::abs(amount) - wanted) <= std::pow(10.0, value.number.exponent) / 2;
    };
    if (std::ranges::any_of(repeated_, is_it, &Figure::amount)) return true;
    if (others.size() > kFiguresCombined) others.resize(kFiguresCombined);
    for (std::size_t i = 0; i < others.size(); ++i) {
      for (std::size_t j = 0; j < others.size(); ++j) {
        const double a = others[i];
        const double b = others[j];
        if (i != j && b != 0 &&
            std::ranges::any_of(std::array{a + b, a - b, a * b, a / b, 100 * a / b, 100 * (a - b) / b, a * b / 100},
                                is_it))
          return true;
      }
    }
    return false;
  }

  const Domain& domain_;
  std::string_view context_;
  Circumstances& circumstances_;
  std::vector<Figure> figures_;
  std::vector<Figure> repeated_;
  std::vector<knowledge::Sentence> sentences_;
};

}  // namespace

std::vector<Excerpt> unsupported_values(const Domain& domain, std::string_view text, std::span<const Judged> parts,
                                        std::string_view context, Circumstances circumstances) {
  std::vector<Excerpt> found;
  std::optional<Tracer> tracer;
  for (const Judged& judged : parts) {
    const Part& part = judged.part;
    if (part.status == PartStatus::kGrounded || domain.catalog->tables().empty() || found.size() >= kMostReported)
      continue;
    if (!tracer) tracer.emplace(domain, text, context, circumstances);
    const std::vector<Token> tokens = tokenise(text, part.span, kSentenceLength.value);
    const std::vector<Item> items = items_of(tokens, domain.vocabulary, circumstances.now);
    // What was worked out from several cells stands in none, so only its reading can tell that it is wrong.
    const bool is_worked_out = std::ranges::any_of(items, tells_of_arithmetic);
    for (const Item& item : items) {
      if (is_worked_out && part.status != PartStatus::kContradicted && item.mention && item.mention->is_number())
        continue;
      const auto is_this = [&](const Excerpt& other) { return other.span.begin == item.span.begin; };
      const bool is_corrected = part.correction && part.correction->span.begin == item.span.begin;
      if (!item.mention || std::ranges::any_of(found, is_this) ||
          (!(is_corrected && item.mention->candidates.empty()) && tracer->is_supported(item)))
        continue;
      found.push_back({item.mention->text, item.span});
    }
  }
  return found;
}

}  // namespace warrant::claims
