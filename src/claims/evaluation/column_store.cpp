#include "claims/evaluation/column_store.h"

#include <cstdlib>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include "claims/evaluation/cells.h"
#include "knowledge/names.h"

namespace warrant::claims::evaluation {
namespace {

constexpr std::size_t kMostMerged = 16;  // With more values that fit, a scan is as quick.

std::size_t hash_of_name(std::string_view text) { return std::hash<std::string>{}(knowledge::name_key(text)); }
std::size_t hash_of_term(TermId term) { return static_cast<std::size_t>(term); }
std::size_t hash_of_number(const Rational& number) { return static_cast<std::size_t>(number.as_integer().value_or(0)); }

// 34.5 beside 49.99 becomes 34.50, so that adding them takes no division.
std::vector<Rational> with_one_denominator(const std::vector<knowledge::Decimal>& numbers) {
  constexpr int kFinest = -4;
  constexpr std::int64_t kRoomy = 1'000'000'000'000;
  int finest = 0;
  for (const knowledge::Decimal& number : numbers) finest = std::min(finest, std::max(number.exponent, kFinest));
  std::vector<Rational> fractions;
  fractions.reserve(numbers.size());
  for (knowledge::Decimal number : numbers) {
    for (; number.exponent > finest && std::abs(number.digits) < kRoomy; --number.exponent) number.digits *= 10;
    fractions.emplace_back(number);
  }
  return fractions;
}

}  // namespace

ColumnArray::ColumnArray(const knowledge::Knowledge& knowledge, const Column& column)
    : knowledge_(knowledge), column_(column), rows_(column.table->rows()), codes_(rows_.size(), kEmpty) {
  boost::unordered_flat_map<TermId, std::uint32_t> known;
  std::size_t place = 0;
  // The facts come in the order of their subjects, and may be those of other tables too.
  for (const knowledge::Fact& fact : knowledge.match({kAny, column.relation->id, kAny})) {
    if (place > 0 && place <= rows_.size() && rows_[place - 1] >= fact.subject) place = 0;
    while (place < rows_.size() && rows_[place] < fact.subject) ++place;
    if (place == rows_.size() || rows_[place] != fact.subject) continue;
    const auto [entry, is_new] = known.try_emplace(fact.object, static_cast<std::uint32_t>(terms_.size()));
    if (is_new) terms_.push_back(fact.object);
    codes_[place] = codes_[place] == kEmpty ? entry->second : kOther;
  }
  read_values();
}

void ColumnArray::read_values() {
  using Kind = knowledge::Value::Kind;
  std::string unit;
  std::vector<knowledge::Decimal> numbers;
  for (const TermId term : terms_) {
    const knowledge::Value value = knowledge_.value(term);
    all_text_ = all_text_ && value.kind <= Kind::kText;
    if (value.kind == Kind::kDate) dates_.push_back(value.date);
    if (value.kind != Kind::kNumber) continue;
    if (numbers.empty()) unit = value.unit_text;
    if (unit == value.unit_text) numbers.push_back({value.number.digits, value.number.exponent + column_.exponent});
  }
  if (numbers.size() == terms_.size()) numbers_ = with_one_denominator(numbers);
  if (dates_.size() != terms_.size()) dates_ = {};
}

void ColumnArray::build_index() const {
  for (std::uint32_t code = 0; code < terms_.size(); ++code) {
    if (!all_text_) {
      keys_.emplace_back(hash_of_number(numbers_[code]), code);
      continue;
    }
    const std::string text = knowledge_.display(terms_[code]);
    keys_.emplace_back(hash_of_name(text), code);
    keys_.emplace_back(hash_of_term(knowledge_.representative(terms_[code])), code);
    keys_.emplace_back(hash_of_term(terms_[code]), code);
    for (const std::string_view item : items_of(text, &column_)) keys_.emplace_back(hash_of_name(item), code);
    for (const std::string_view piece : pieces_of(text)) keys_.emplace_back(hash_of_name(piece), code);
  }
  std::ranges::sort(keys_);
  keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
  const auto slot_of = [&](std::uint32_t code) { return std::min<std::size_t>(code, terms_.size()); };
  starts_.assign(terms_.size() + 3, 0);
  for (const std::uint32_t code : codes_) ++starts_[slot_of(code) + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  rows_by_code_.resize(rows_.size());
  for (std::size_t i = 0; i < rows_.size(); ++i) rows_by_code_[starts_[slot_of(codes_[i]) + 1]++] = rows_[i];
}

std::optional<std::vector<TermId>> ColumnArray::rows_that_may_be(const Literal& literal) const {
  const bool by_text = all_text_ && !literal.value && !literal.terms.empty();
  // Only an identifier is never rounded, nor taken for a year.
  const bool by_number = !numbers_.empty() && literal.value && !literal.value->is_date && !literal.value->scaled &&
                         literal.value->bound == Bound::kExact && literal.value->units.empty() &&
                         column_.unit.empty() && knowledge_.value(terms_.front()).unit_text.empty();
  if (literal.flag || !column_.relation->from_table || (!by_text && !by_number)) return std::nullopt;
  std::call_once(indexed_, [&] { build_index(); });

  std::vector<TermId> rows;
  const auto add = [&](std::size_t slot) {
    const std::span more(rows_by_code_.begin() + starts_[slot], rows_by_code_.begin() + starts_[slot + 1]);
    std::vector<TermId> merged(rows.size() + more.size());
    std::ranges::merge(rows, more, merged.begin());
    rows = std::move(merged);
  };
  std::vector<std::size_t> hashes{by_text ? hash_of_name(literal.text)
                                          : hash_of_number(Rational(literal.value->number))};
  std::vector<std::uint32_t> codes{static_cast<std::uint32_t>(terms_.size())};
  for (const TermId term : by_text ? literal.terms : std::vector<TermId>()) {
    hashes.push_back(hash_of_term(term));
    if (column_.link == kAny) continue;
    for (const knowledge::Fact& link : knowledge_.match({kAny, column_.link, term})) {
      if (const std::uint32_t code = code_of(link.subject); code < terms_.size()) codes.push_back(code);
    }
  }
  for (const std::size_t hash : hashes) {
    for (const auto& key : std::ranges::equal_range(keys_, hash, {}, &std::pair<std::size_t, std::uint32_t>::first))
      codes.push_back(key.second);
  }
  std::ranges::sort(codes);
  codes.erase(std::unique(codes.begin(), codes.end()), codes.end());
  if (codes.size() > kMostMerged) return std::nullopt;
  std::ranges::for_each(codes, add);
  return rows;
}

ColumnStore::ColumnStore(const Catalog& catalog) : knowledge_(catalog.knowledge()) {
  for (const Table& table : catalog.tables()) {
    for (const Column& column : table.columns) {
      slots_.try_emplace(&column);
      if (column.is_private) private_.push_back(&column);
    }
  }
  for (const Column& predicate : catalog.predicates()) {
    if (predicate.is_private) private_.push_back(&predicate);
  }
}

const ColumnArray& ColumnStore::array(const Column& column) const {
  Slot& slot = slots_.at(&column);
  std::call_once(slot.once, [&] { slot.array = std::make_unique<ColumnArray>(knowledge_, column); });
  return *slot.array;
}

bool ColumnStore::hides(const knowledge::Triple& fact) const {
  return std::ranges::any_of(private_, [&](const Column* column) {
    return (fact.predicate == column->relation->id || (fact.predicate == column->link && column->link != kAny)) &&
           (column->table == nullptr || std::ranges::binary_search(column->table->rows(), fact.subject));
  });
}

}  // namespace warrant::claims::evaluation
