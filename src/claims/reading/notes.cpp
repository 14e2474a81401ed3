// Words that no column accounts for may be those of a row's own cell: "waiting for a drive board".
#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/limits.h"
#include "claims/reading/draft.h"
#include "claims/spans/value_reader.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kMostCellsTried = 40;

// What a clause says that still needs a source.
struct Remainder {
  std::vector<WordPtr> words;
  std::vector<StatedValue> values;
  bool only_refers = true;  // All of it stands in phrases such as "the drive board", and so asserts nothing.
};

// A part of a cell between stops and commas.
struct Remark {
  std::vector<WordPtr> words;
  std::vector<StatedValue> values;
};

bool matters(const Word& word) {
  return word.is_content() ? !word.has(Tag::kFiller) && !word.has(Tag::kStill)
                           : word.role == Role::kNot || word.role == Role::kNone || word.role == Role::kModal ||
                                 word.role == Role::kOnly || word.preposition == Preposition::kMarked;
}

bool is_like_any(const Word& word, std::span<const WordPtr> others) {
  return std::ranges::any_of(others, [&](const WordPtr& other) {
    return likeness(word, *other) >= Likeness::kDerived ||
           std::ranges::find_first_of(word.synonym_sets, other->synonym_sets) != word.synonym_sets.end();
  });
}

std::vector<WordPtr> words_in(const Item& item) {
  if (item.word) return {item.word};
  return item.mention && !item.mention->value ? words_of(item.mention->text) : std::vector<WordPtr>();
}

std::vector<Remark> remarks_of(std::string_view cell) {
  const std::vector<Token> tokens = tokenise(cell, {0, cell.size()}, kSentenceLength.value);
  std::vector<Remark> remarks(1);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (const std::optional<ValueMatch> match = read_value(tokens, at)) {
      remarks.back().values.push_back(match->value);
      at += match->length - 1;
    } else if (tokens[at].word && matters(*tokens[at].word)) {
      remarks.back().words.push_back(tokens[at].word);
    } else if (tokens[at].is_mark(';') || tokens[at].is_mark('.') || tokens[at].is_mark(',') ||
               (tokens[at].is_mark('-') && !tokens[at].glued)) {
      remarks.emplace_back();
    }
  }
  return remarks;
}

bool is_stated_in(const Remark& remark, const StatedValue& said) {
  return std::ranges::any_of(remark.values, [&](const StatedValue& own) {
    if (own.is_date != said.is_date || own.bound != said.bound) return false;
    return said.is_date ? own.date.month == said.date.month && own.date.day == said.date.day &&
                              own.date.second == said.date.second && said.weekday < 0 &&
                              (said.date.year == 0 || said.date.year == own.date.year)
                        : own.number == said.number && std::ranges::equal(own.units, said.units);
  });
}

// The remark has all of the remainder. To be asserted, it must also have little that the clause leaves out: "waterproof
// bag sold separately" does not say "waterproof", nor "refund requested" "a refund".
bool says(const Remark& remark, const Remainder& rest, std::span<const WordPtr> clause) {
  const auto is_in_it = [&](const WordPtr& word) { return is_like_any(*word, remark.words); };
  if (!std::ranges::all_of(rest.words, is_in_it) ||
      !std::ranges::all_of(rest.values, [&](const StatedValue& value) { return is_stated_in(remark, value); }))
    return false;
  std::size_t unsaid = 0;
  for (const WordPtr& word : remark.words) {
    if (is_like_any(*word, clause)) continue;
    const bool denies = word->role == Role::kNot || word->role == Role::kNone || word->has(Tag::kNegative);
    const bool qualifies = !word->is_content() || word->is_participle() || word->has(Tag::kHedge) ||
                           word->has(Tag::kCondition) || word->has(Tag::kExpected) || word->entry.noun == 0;
    if (denies || (qualifies && !rest.only_refers)) return false;
    ++unsaid;
  }
  return rest.only_refers || 3 * unsaid <= remark.words.size();
}

std::optional<Remainder> remainder_of(const Clause& clause, Bits unread, std::string_view text) {
  Remainder rest;
  bool is_readable = true;
  each_of(unread, [&](int at) {
    const Item& item = clause.item(at);
    is_readable = is_readable && (item.mention ? item.mention->rows.empty()
                                               : item.word && (matters(*item.word) || item.has(Tag::kCause)));
    if (item.mention && item.mention->value) rest.values.push_back(*item.mention->value);
    if (!item.has(Tag::kCause)) std::ranges::copy(words_in(item), std::back_inserter(rest.words));
    const Bits phrase = clause.phrase_of(at);
    const bool is_definite =
        (phrase & bits(0, at) &
         (clause.with(Role::kDefinite) | clause.with(Role::kPossessive) | clause.with(Role::kListeners))) != 0 ||
        clause.item(first_of(phrase) - 1).mark == '\'';
    // The head of a subject is what the rest is said of, so "the tent's bag" is no mere reference to the tent.
    const bool is_the_subject =
        among(clause.subject(), at) && clause.position(at).preposition < 0 && at == last_of(phrase);
    // A hall is not the street that is called after it.
    const bool is_a_name = item.span.end != 0 && is_upper(text[item.span.begin]);
    rest.only_refers = rest.only_refers && is_definite && !is_the_subject && !is_a_name &&
                       !(item.mention && item.mention->value) &&
                       (among(clause.subject(), at) || clause.position(at).preposition >= 0);
  });
  const auto is_a_content_word = [](const WordPtr& word) { return word->is_content(); };
  return is_readable && std::ranges::any_of(rest.words, is_a_content_word) ? std::optional(std::move(rest))
                                                                           : std::nullopt;
}

std::set<TermId> cells_with_any(const knowledge::Knowledge& knowledge, std::span<const WordPtr> words) {
  std::set<TermId> cells;
  for (const WordPtr& word : words) {
    for (const std::string& form : {word->key, word->base, word->base + "s"}) {
      const std::span<const TermId> having = knowledge.with_word(form);
      if (word->is_content() && having.size() <= kMostCellsTried) cells.insert(having.begin(), having.end());
    }
  }
  return cells;
}

}  // namespace

bool bind_note(Draft& draft, Bits unread) {
  const Clause& clause = *draft.clause;
  const auto is_negated = [](const VerbGroup& group) { return group.negated; };
  if (draft.table() == nullptr || std::ranges::any_of(clause.groups, is_negated)) return false;
  const std::optional<Remainder> rest = remainder_of(clause, unread, draft.scene->text);
  if (!rest) return false;
  const knowledge::Knowledge& knowledge = draft.vocabulary().knowledge();
  std::vector<WordPtr> said;
  for (const Item& item : clause.items) std::ranges::copy(words_in(item), std::back_inserter(said));
  std::vector<TermId> cells;
  for (const TermId cell : cells_with_any(knowledge, rest->words)) {
    const std::string text = knowledge.display(cell);
    if (std::ranges::any_of(remarks_of(text), [&](const Remark& remark) { return says(remark, *rest, said); }))
      cells.push_back(cell);
  }
  std::vector<Formula> tests;
  const Column* first = nullptr;
  for (const Column& column : draft.table()->columns) {
    // The words of a status or a category have meanings of their own, and other readings give them those.
    if (column.is_private || column.kind != ColumnKind::kText || column.role == ColumnRole::kKey ||
        (column.role != ColumnRole::kText && column.role != ColumnRole::kStatus && !rest->only_refers))
      continue;
    for (const TermId cell : cells) {
      if (!knowledge.occurs_in(*draft.table()->source, column.relation->id, cell)) continue;
      tests.push_back(
          formula(Op::kIs, value_of_row(column), literal_of({.text = knowledge.display(cell), .terms = {cell}})));
      if (first == nullptr) first = &column;
    }
  }
  if (tests.empty()) return false;
  draft.used |= unread;
  draft.cost += cost::kForeignValue;
  draft.is_unsure = true;
  draft.conditions.push_back(
      {.kind = Condition::Kind::kState,
       .at = last_of(unread),
       .items = unread,
       .column = first,
       .test = tests.size() == 1 ? std::move(tests.front()) : Formula{.op = Op::kOr, .args = std::move(tests)},
       .loose = true,
       .confidence = confidence::kAssumed});
  return true;
}

}  // namespace warrant::claims
