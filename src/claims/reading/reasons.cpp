#include "claims/reading/reasons.h"

#include <algorithm>
#include <set>
#include <span>
#include <string>

#include "claims/confidence.h"
#include "claims/layout/segments.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kMostNotesTried = 200;

bool is_a_denial(const WordPtr& word) {
  return word->role == Role::kNot || word->role == Role::kNone || word->has(Tag::kNegative);
}

// How many items lead to a reason here: "because", "after", "due to".
std::size_t reason_opens(std::span<const Item> items, std::size_t at) {
  // "Two days after it was reported" gives a time.
  if (items[at].has(Tag::kCause)) return items[at - 1].mention && items[at - 1].mention->is_number() ? 0 : 1;
  const bool is_due_to = items[at].word && items[at].word->key == "due" && at + 2 < items.size() &&
                         items[at + 1].word_is(Preposition::kTo) && items[at - 1].role() != Role::kBe;
  return is_due_to ? 2 : 0;
}

bool says_all_of(std::span<const WordPtr> note, std::span<const WordPtr> reason) {
  if (std::ranges::any_of(note, is_a_denial) != std::ranges::any_of(reason, is_a_denial)) return false;
  return std::ranges::all_of(reason, [&](const WordPtr& said) {
    const auto is_it = [&](const WordPtr& word) { return likeness(*said, *word) >= Likeness::kDerived; };
    const bool matters = said->is_content() ? !said->has(Tag::kFiller) : said->preposition == Preposition::kMarked;
    return !matters || std::ranges::any_of(note, is_it);
  });
}

std::vector<Holding> notes_that_say(const Catalog& catalog, std::span<const WordPtr> reason) {
  const knowledge::Knowledge& knowledge = catalog.knowledge();
  std::set<TermId> cells;
  for (const WordPtr& word : reason) {
    if (!word->is_content()) continue;
    for (const std::string& form : {word->key, word->base, word->base + "s"}) {
      const std::span<const TermId> having = knowledge.with_word(form);
      if (having.size() <= kMostNotesTried) cells.insert(having.begin(), having.end());
    }
  }
  std::vector<Holding> notes;
  for (const TermId cell : cells) {
    if (!knowledge.is_literal(cell) || !says_all_of(words_of(knowledge.display(cell)), reason)) continue;
    for (const Table& table : catalog.tables()) {
      for (const Column& column : table.columns) {
        if (column.role == ColumnRole::kText && !column.is_private &&
            knowledge.occurs_in(*table.source, column.relation->id, cell))
          notes.push_back({&column, cell});
      }
    }
  }
  return notes;
}

}  // namespace

void join_reasons(const Vocabulary& vocabulary, std::string_view text, std::vector<Item>& items) {
  for (std::size_t at = 2; at + 1 < items.size(); ++at) {
    const std::size_t first = at + reason_opens(items, at);
    if (first == at) continue;
    std::size_t end = first;
    while (end < items.size() && (items[end].mark == 0 || items[end].mark == '\'')) ++end;
    if (end == first) continue;
    const TextSpan span{items[first].span.begin, items[end - 1].span.end};
    Mention reason{.text = std::string(slice(text, span)), .is_reason = true};
    reason.holdings = notes_that_say(vocabulary.catalog(), words_of(reason.text));
    if (reason.holdings.empty()) continue;
    for (const Holding& note : reason.holdings) reason.candidates.push_back({note.term, confidence::kAssumed});
    items[at] = {.span = {items[at].span.begin, span.end},
                 .mention = std::make_shared<const Mention>(std::move(reason))};
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(at) + 1, items.begin() + static_cast<std::ptrdiff_t>(end));
  }
}

}  // namespace warrant::claims
