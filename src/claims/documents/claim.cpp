#include "claims/documents/claim.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "claims/documents/references.h"
#include "claims/documents/scope.h"
#include "claims/documents/vocabulary.h"
#include "knowledge/readers/sentences.h"

namespace warrant::claims::prose {
namespace {

constexpr std::size_t kAroundBytes = 600;
constexpr std::size_t kLaterSentences = 2;

std::vector<std::string_view> sentences_in(std::string_view text) {
  std::vector<std::string_view> all;
  for (const std::string_view line : split_lines(text)) {
    for (const std::string_view sentence : knowledge::split_sentences(line)) {
      if (std::ranges::any_of(sentence, is_alnum)) all.push_back(sentence);
    }
  }
  return all;
}

// A question, a heading, a lead-in, the start of this very sentence, or the user speaking of themselves.
bool sets_the_scene(std::string_view sentence, TermSpan terms) {
  const std::size_t last = sentence.find_last_not_of("*_ ");
  return last == std::string_view::npos || !contains(".!", sentence.substr(last, 1)) || has_trait(terms, Trait::kAsker);
}

// The row stands where the note has no word for it.
void put_row_for_subject(Terms& terms, TextSpan subject) {
  const auto names_row = [&](const Term& term) {
    return term.span.begin >= subject.begin && term.span.end <= subject.end;
  };
  const auto first = std::ranges::find_if(terms, names_row);
  if (subject.begin == subject.end || first == terms.end()) return;
  const auto after = terms.erase(first + 1, std::find_if_not(first, terms.end(), names_row));
  // "Noor's refund"
  if (after != terms.end() && after->is_word() && after->span.begin > subject.end + 1)
    return void(terms.erase(after - 1));
  *(after - 1) = term_of_class(Trait::kYou);
  (after - 1)->party = Party::kYou;
  (after - 1)->span = subject;
}

}  // namespace

Claim::Claim(const ClaimText& text, const Voice& voice) {
  const std::string_view tail = text.earlier.substr(
      utf8_prefix(text.earlier, text.earlier.size() - std::min(text.earlier.size(), kAroundBytes)).size());
  const std::vector<std::string_view> earlier = sentences_in(tail);
  Terms asked;
  for (const std::string_view sentence : earlier) {
    const Terms terms = terms_of(sentence, voice);
    std::vector<Statement> read = statements_of(terms, previous_ ? &*previous_ : nullptr);
    if (!read.empty()) previous_ = std::move(read.back());
    if (sentence.ends_with('?')) {
      asked = has_trait(terms, Trait::kNot) ? Terms() : phrases_of(terms);
    } else if (std::ranges::count_if(terms, &Term::is_word) > 2) {
      asked.clear();
    }
    if (!sets_the_scene(sentence, terms)) continue;
    // A later heading takes the place of an earlier one.
    if (sentence.starts_with('#') || sentence.ends_with(':')) setting_.clear();
    if (!has_trait(terms, Trait::kNot)) append(setting_, phrases_of(terms));
  }
  Terms terms = terms_of(text.text, text.span, voice);
  put_row_for_subject(terms, text.subject);
  // A question asserts nothing.
  if (std::ranges::count(terms, '?', &Term::mark) == 0)
    statements_ = statements_of(terms, previous_ ? &*previous_ : nullptr);
  for (Statement& statement : statements_) {
    statement.asked = asked;
    // "Studio is $14 a month, and you get ten sites" goes on about Studio.
    const auto is_subject = [](const Term& term) {
      return term.in_subject && term.is_word() && term.party == Party::kNone;
    };
    if (&statement == statements_.data() || std::ranges::any_of(statement.terms, is_subject)) continue;
    if (const Statement& before = *(&statement - 1); !before.negated && !statement.clause.contrasts)
      std::ranges::copy_if(before.terms, std::back_inserter(statement.asked), is_subject);
  }
  for (const std::string_view sentence : sentences_in(utf8_prefix(text.text.substr(text.span.end), kAroundBytes))) {
    if (later_.size() < kLaterSentences) later_.push_back(terms_of(sentence, voice));
  }
}

const Statement* Claim::before(std::size_t index) const {
  return index > 0 ? &statements_[index - 1] : previous_ ? &*previous_ : nullptr;
}

Terms Claim::with_conditions(std::size_t index, Condition::Kind kind) const {
  const Statement& statement = statements_[index];
  Terms terms = statement.terms;
  if (kind != Condition::Kind::kLimit) {
    append(terms, setting_);
    if (kind == Condition::Kind::kSequel && before(index) != nullptr) append(terms, before(index)->terms);
    return terms;
  }
  const auto add = [&](TermSpan other) {
    append(terms, limit_set_by(other, true, Reach::kNext, statement).value_or(Terms()));
  };
  for (const Statement& other : statements_) {
    const bool demands =
        other.stance == Stance::kMust || other.stance == Stance::kOrder || other.stance == Stance::kShould;
    if (&other > &statement) add(other.clause.main);
    if (&other != &statement && demands && !other.negated) append(terms, other.terms);
  }
  for (const Terms& sentence : later_) {
    const auto start = std::ranges::find(sentence, '\0', &Term::mark);
    add({start, sentence.end()});
  }
  return terms;
}

}  // namespace warrant::claims::prose
