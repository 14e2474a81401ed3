#include "claims/documents/passages.h"

#include <string>
#include <utility>

#include "claims/confidence.h"
#include "knowledge/readers/sentences.h"

namespace warrant::claims {

struct Passages::Lazy {};

Passages::Passages(knowledge::KnowledgePtr knowledge) : knowledge_(std::move(knowledge)) {}

Passages::~Passages() = default;

std::optional<Part> Passages::judge(std::string_view text, TextSpan span, std::string_view earlier) const {
  const std::string_view sentence = text.substr(span.begin, span.end - span.begin);
  const std::optional<knowledge::Sentence> quote = knowledge_->find_quote(sentence);
  if (!quote || !knowledge::sentence_key(earlier).ends_with(knowledge::sentence_key(quote->after))) return std::nullopt;
  const TextTriple triple{std::string(quote->origin.source), "says", std::string(quote->text)};
  return Part{.text = std::string(sentence),
              .span = span,
              .status = PartStatus::kGrounded,
              .triple = triple,
              .confidence = confidence::kExact,
              .evidence = {{triple, triple[0], quote->origin.line, std::string(quote->origin.part)}}};
}

std::optional<Part> Passages::judge_cells(knowledge::TermId, std::string_view, TextSpan, TextSpan) const {
  return std::nullopt;
}

}  // namespace warrant::claims
