#include "claims/documents/passages.h"

#include <algorithm>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "claims/documents/findings.h"
#include "knowledge/readers/sentences.h"

namespace warrant::claims {
namespace {

// The sentences of one cell, under its column's name unless that only says that it is a note.
void add_cell_sources(const knowledge::Knowledge& known, const knowledge::Fact& cell, const prose::Voice& voice,
                      std::vector<prose::SourcePtr>& sources) {
  const knowledge::Relation* const column = known.relation(cell.predicate);
  const std::optional<knowledge::Origin> origin = known.origin(cell);
  if (column == nullptr || column->vocabulary || column->identifies || !origin || !known.is_literal(cell.object))
    return;
  const knowledge::Value value = known.value(cell.object);
  if (value.kind != knowledge::Value::Kind::kText) return;
  const prose::Terms header = prose::terms_of(column->name, voice);
  const bool is_note = prose::has_trait(header, prose::Trait::kRemark);
  if (split_words(value.text).size() < (is_note ? 1 : 3)) return;

  std::vector<knowledge::Sentence> sentences;
  for (const std::string_view text : knowledge::split_sentences(value.text))
    sentences.push_back({.text = text, .headings = column->name, .origin = *origin});
  for (std::size_t index = 0; index < sentences.size(); ++index) {
    prose::Source source{sentences[index], &voice, prose::passages_of(sentences, index, {}, voice)};
    prose::Terms named = prose::phrases_of(header);
    std::erase_if(named, [](const prose::Term& term) { return !term.is_word() || term.has(prose::Trait::kRemark); });
    for (prose::Passage& passage : source.passages) {
      passage.around.is_note = true;
      // What a cell says, it says of its column: "Free until noon" under "Cancellation".
      if (!is_note && !named.empty())
        passage.conditions.push_back({prose::Condition::Kind::kHeading, "under \"" + column->name + "\"", named});
    }
    sources.push_back(std::make_shared<const prose::Source>(std::move(source)));
  }
}

}  // namespace

struct Passages::Lazy {
  std::once_flag once;
  std::optional<prose::Library> library;
};

Passages::Passages(knowledge::KnowledgePtr knowledge)
    : knowledge_(std::move(knowledge)), lazy_(std::make_unique<Lazy>()) {}

Passages::~Passages() = default;

std::optional<Part> Passages::judge(std::string_view text, TextSpan span, std::string_view earlier) const {
  if (!knowledge_->has_quotes()) return std::nullopt;
  std::call_once(lazy_->once, [&] { lazy_->library.emplace(*knowledge_); });
  const prose::ClaimText claim{text, span, earlier, {}};
  prose::Terms terms;
  const prose::Claim read(claim, {});
  for (const prose::Statement& statement : read.statements()) prose::append(terms, statement.terms);
  std::vector<prose::SourcePtr> sources = lazy_->library->near(terms);
  if (const auto quote = knowledge_->find_quote(text.substr(span.begin, span.end - span.begin))) {
    if (std::ranges::none_of(sources,
                             [&](const prose::SourcePtr& each) { return each->sentence.number == quote->number; }))
      sources.push_back(lazy_->library->source(quote->number));
  }
  return prose::judge_against(claim, sources);
}

std::optional<Part> Passages::judge_cells(knowledge::TermId row, std::string_view text, TextSpan span,
                                          TextSpan subject) const {
  const prose::Voice voice;
  std::vector<prose::SourcePtr> sources;
  for (const knowledge::Fact& cell : knowledge_->match({row, knowledge::kAny, knowledge::kAny}))
    add_cell_sources(*knowledge_, cell, voice, sources);
  return prose::judge_against({text, span, {}, subject}, sources);
}

}  // namespace warrant::claims
