#include "knowledge/reasoner/comparison.h"

#include "base/unicode.h"
#include "knowledge/graph/literals.h"
#include "knowledge/graph/vocabulary.h"
#include "knowledge/names.h"

namespace warrant::knowledge {
namespace {

std::partial_ordering compare_numbers(const Value& left, const Value& right) {
  if (left.unit_text == right.unit_text || left.unit_text.empty() || right.unit_text.empty()) {
    return left.number <=> right.number;
  }
  if (left.unit == nullptr || right.unit == nullptr) return std::partial_ordering::unordered;
  const std::optional<double> converted = convert(left.number.to_double(), *left.unit, *right.unit);
  if (!converted) return std::partial_ordering::unordered;
  if (!values_differ(left, right)) return std::partial_ordering::equivalent;
  return *converted <=> right.number.to_double();
}

}  // namespace

bool terms_differ(const Overlay& facts, TermId left, TermId right) {
  const Terms& terms = facts.graph().terms;
  if (left == right) return false;
  if (is_stranger(left) || is_stranger(right)) return true;
  if (terms.kind(left) == TermKind::kBlank || terms.kind(right) == TermKind::kBlank) return false;
  if (terms.is_literal(left) != terms.is_literal(right)) {
    return name_key(identifier_words(terms.text(left))) != name_key(identifier_words(terms.text(right)));
  }
  if (!terms.is_literal(left)) return !facts.find({left, "owl:sameAs"_term, right});
  if (terms.kind(left) == TermKind::kCellText && terms.kind(right) == TermKind::kCellText)
    return fold_case(terms.text(left)) != fold_case(terms.text(right));
  const bool translated = terms.kind(left) == TermKind::kTagged && terms.kind(right) == TermKind::kTagged &&
                          terms.qualifier(left) != terms.qualifier(right);
  return !translated && values_differ(value_of(terms, left), value_of(terms, right));
}

std::partial_ordering compare_terms(const Overlay& facts, TermId left, TermId right) {
  const Terms& terms = facts.graph().terms;
  const auto same_if = [](bool same) {
    return same ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
  };
  if (left == right || !terms.is_literal(left) || !terms.is_literal(right)) {
    return same_if(left == right || facts.find({left, "owl:sameAs"_term, right}));
  }
  const Value one = value_of(terms, left);
  const Value other = value_of(terms, right);
  if (one.kind != other.kind) return std::partial_ordering::unordered;
  if (one.kind == Value::Kind::kNumber) return compare_numbers(one, other);
  if (one.kind != Value::Kind::kDate) return same_if(!values_differ(one, other));
  return values_differ(one, other) ? one.date <=> other.date : same_if(one.date == other.date);
}

}  // namespace warrant::knowledge
