#include "claims/verifier.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "claims/english/courtesies.h"
#include "claims/limits.h"
#include "claims/linking/stated_triples.h"
#include "claims/text_reader.h"
#include "claims/topic.h"

namespace warrant::claims {
namespace {

Result<void> check_text(std::string_view text, std::string_view what) {
  WARRANT_TRY(kClaimSize.check(text.size()));
  if (const std::optional<std::size_t> offset = find_invalid_utf8(text))
    return fail("the {} is not valid UTF-8 at byte {}", what, *offset);
  return {};
}

Result<void> check_claim(std::string_view claim, const VerifyOptions& options) {
  WARRANT_TRY(check_text(claim, "claim"));
  WARRANT_TRY(check_text(options.context, "context"));
  if (trim(strip_byte_order_mark(claim)).empty()) return fail("the claim is empty");
  return {};
}

Verdict conclude(const Domain& domain, std::string_view claim, Decomposed decomposed, const Policy& policy,
                 const VerifyOptions& options) {
  decomposed.off_topic = off_topic(domain, options.prompt, decomposed.parts);
  return run_layers(claim, std::move(decomposed), policy, options.work_check);
}

}  // namespace

Verifier::Verifier(knowledge::KnowledgePtr knowledge, Phrasings phrasings)
    : domain_(std::make_shared<const Domain>(std::move(knowledge), std::move(phrasings))) {}

const knowledge::KnowledgePtr& Verifier::knowledge() const { return domain_->shared_knowledge(); }
const Phrasings& Verifier::phrasings() const { return domain_->phrasings(); }

Result<Verdict> Verifier::verify(std::string_view claim, const Policy& policy, const VerifyOptions& options) const {
  WARRANT_TRY(check_claim(claim, options));
  TextReader reader(*domain_, claim, options);
  Decomposed decomposed;
  for (const Segment& segment : segments_of(claim, domain_->knowledge())) reader.read(segment, decomposed);
  return conclude(*domain_, claim, std::move(decomposed), policy, options);
}

Result<Verdict> Verifier::verify_triples(std::span<const TextTriple> triples, const Policy& policy,
                                         const VerifyOptions& options) const {
  if (triples.empty()) return fail("the claim has no triples");
  WARRANT_TRY(kClaimTriples.check(triples.size()));
  std::string claim;
  Decomposed decomposed;
  for (const TextTriple& triple : triples) {
    const std::string text = join(triple, " ");
    WARRANT_TRY(check_text(text, "triple"));
    if (std::ranges::any_of(triple, [](const std::string& piece) { return trim(piece).empty(); })) {
      return fail("triple {} lacks its subject, relation or value", decomposed.parts.size() + 1);
    }
    Part& part =
        decomposed.parts.emplace_back(judge_triple(*domain_, trim(triple[0]), trim(triple[1]), trim(triple[2]))).part;
    part.text = text;
    part.span = {claim.size(), claim.size() + text.size()};
    claim += text + "\n";
    WARRANT_TRY(kClaimSize.check(claim.size()));
  }
  return conclude(*domain_, claim, std::move(decomposed), policy, options);
}

Result<std::vector<Verifier::Sentence>> Verifier::verify_sentences(std::string_view text, const Policy& policy,
                                                                   const VerifyOptions& options) const {
  WARRANT_TRY(check_claim(text, options));
  TextReader reader(*domain_, text, options);
  std::vector<Sentence> sentences;
  for (Segment segment : segments_of(text, domain_->knowledge())) {
    Sentence& sentence = sentences.emplace_back(Sentence{std::string(slice(text, segment.span)), segment.span});
    if (segment.kind == Segment::Kind::kSentence) segment.span = without_courtesies(text, segment.span, phrasings());
    Decomposed decomposed;
    sentence.courtesy = segment.span.begin == segment.span.end || !reader.read(segment, decomposed);
    if (!sentence.courtesy)
      sentence.verdict = conclude(*domain_, sentence.text, std::move(decomposed), policy, options);
  }
  return sentences;
}

}  // namespace warrant::claims
