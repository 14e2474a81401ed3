#include "claims/verifier.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/interruption.h"
#include "base/text.h"
#include "base/unicode.h"
#include "claims/decision/stated_triples.h"
#include "claims/decision/unsupported.h"
#include "claims/english/courtesies.h"
#include "claims/evaluation/judge.h"
#include "claims/limits.h"
#include "claims/remote_verdicts.h"
#include "claims/staleness.h"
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

Result<std::vector<Segment>> bounded_segments(const Domain& domain, std::string_view text) {
  std::vector<Segment> segments = segments_of(text, domain.catalog->knowledge());
  WARRANT_TRY(kClaimSentences.check(segments.size()));
  return segments;
}

Verdict conclude(const Domain& domain, Tracer& tracer, std::string_view claim, Decomposed decomposed,
                 const Policy& policy, const VerifyOptions& options) {
  decomposed.off_topic = off_topic(domain.vocabulary, options.prompt, decomposed.parts);
  for (auto& each : decomposed.parts) mark_stale(domain.catalog->knowledge(), each.part);
  std::vector<Excerpt> unsupported = tracer.trace(decomposed.parts);
  Verdict verdict = run_layers(claim, std::move(decomposed), policy, options.work_check);
  verdict.unsupported_values = std::move(unsupported);
  return verdict;
}

Result<Verdict> judge_text(const Domain& domain, std::string_view claim, const Policy& policy,
                           const VerifyOptions& options) {
  WARRANT_TRY(check_claim(claim, options));
  TextReader reader(domain, claim, options, TextReader::Kind::kClaim);
  Decomposed decomposed;
  for (const Segment& segment : WARRANT_TRY(bounded_segments(domain, claim))) {
    WARRANT_TRY(InterruptionScope::check());
    WARRANT_TRY(reader.read(segment, decomposed));
  }
  Tracer tracer(domain, claim, options, circumstances_of(options));
  return conclude(domain, tracer, claim, std::move(decomposed), policy, options);
}

Result<Verdict> judge_triples(const Domain& domain, std::span<const TextTriple> triples, const Policy& policy,
                              const VerifyOptions& options) {
  if (triples.empty()) return fail("the claim has no triples");
  WARRANT_TRY(kClaimTriples.check(triples.size()));
  std::string claim;
  Decomposed decomposed;
  Circumstances circumstances = circumstances_of(options);
  for (const TextTriple& triple : triples) {
    WARRANT_TRY(InterruptionScope::check());
    const std::string text = join(triple, " ");
    WARRANT_TRY(check_text(text, "triple"));
    if (std::ranges::any_of(triple, [](const std::string& piece) { return trim(piece).empty(); })) {
      return fail("triple {} lacks its subject, relation or value", decomposed.parts.size() + 1);
    }
    const TextTriple trimmed{std::string(trim(triple[0])), std::string(trim(triple[1])), std::string(trim(triple[2]))};
    Part& part = decomposed.parts.emplace_back(WARRANT_TRY(judge_triple(domain, trimmed, circumstances))).part;
    part.text = text;
    part.span = {claim.size(), claim.size() + text.size()};
    claim += text + "\n";
    WARRANT_TRY(kClaimSize.check(claim.size()));
  }
  Tracer tracer(domain, claim, options, circumstances_of(options));
  return conclude(domain, tracer, claim, std::move(decomposed), policy, options);
}

Result<std::vector<Verifier::Sentence>> judge_sentences(const Domain& domain, std::string_view text,
                                                        const Policy& policy, const VerifyOptions& options) {
  WARRANT_TRY(check_claim(text, options));
  TextReader reader(domain, text, options, TextReader::Kind::kReply);
  Tracer tracer(domain, text, options, circumstances_of(options));
  std::vector<Verifier::Sentence> sentences;
  for (Segment segment : WARRANT_TRY(bounded_segments(domain, text))) {
    WARRANT_TRY(InterruptionScope::check());
    auto& sentence = sentences.emplace_back(Verifier::Sentence{std::string(slice(text, segment.span)), segment.span});
    if (segment.kind == Segment::Kind::kSentence)
      segment.span = without_courtesies(text, segment.span, domain.catalog->phrasings());
    Decomposed decomposed;
    sentence.courtesy = segment.span.begin == segment.span.end || !WARRANT_TRY(reader.read(segment, decomposed));
    if (!sentence.courtesy)
      sentence.verdict = conclude(domain, tracer, sentence.text, std::move(decomposed), policy, options);
  }
  return sentences;
}

knowledge::Consultation ask_remote_sources(const Verifier& verifier, const knowledge::Question& question) {
  knowledge::Transcript unkept;
  return consult(*verifier.knowledge(), question, verifier.transcript() != nullptr ? *verifier.transcript() : unkept);
}

// The context may hold the name that "it" stands for, and the prompt those that the claim should be about.
knowledge::Question question_for(std::string_view text, const VerifyOptions& options) {
  return {fmt::format("{}{}{}\n{}", options.prompt, options.prompt.empty() ? "" : "\n", options.context, text)};
}

}  // namespace

Verifier::Verifier(const knowledge::KnowledgePtr& knowledge, Phrasings phrasings)
    : domain_(std::make_shared<const Domain>(knowledge, std::move(phrasings))) {}

const knowledge::KnowledgePtr& Verifier::knowledge() const { return domain_->catalog->shared_knowledge(); }
const Phrasings& Verifier::phrasings() const { return domain_->catalog->phrasings(); }
const Catalog& Verifier::catalog() const { return *domain_->catalog; }
const Evaluator& Verifier::evaluator() const { return domain_->evaluator; }

Verifier Verifier::over(const knowledge::KnowledgePtr& other) const {
  return Verifier(other, phrasings()).with_transcript(transcript_);
}

Verifier Verifier::with_transcript(std::shared_ptr<knowledge::Transcript> transcript) const {
  Verifier copy = *this;
  copy.transcript_ = std::move(transcript);
  return copy;
}

Result<Verdict> Verifier::verify(std::string_view claim, const Policy& policy, const VerifyOptions& options) const {
  Result<Verdict> local = judge_text(*domain_, claim, policy, options);
  if (!local || !knowledge()->has_remote_sources()) return local;
  const knowledge::Consultation consulted = ask_remote_sources(*this, question_for(claim, options));
  std::optional<Verdict> remote;
  if (consulted.knowledge) remote = WARRANT_TRY(over(consulted.knowledge).verify(claim, policy, options));
  return joint_verdict(std::move(*local), std::move(remote), consulted);
}

Result<Verdict> Verifier::verify_triples(std::span<const TextTriple> triples, const Policy& policy,
                                         const VerifyOptions& options) const {
  Result<Verdict> local = judge_triples(*domain_, triples, policy, options);
  if (!local || !knowledge()->has_remote_sources()) return local;
  const knowledge::Consultation consulted = ask_remote_sources(*this, {.triples = triples});
  std::optional<Verdict> remote;
  if (consulted.knowledge) remote = WARRANT_TRY(over(consulted.knowledge).verify_triples(triples, policy, options));
  return joint_verdict(std::move(*local), std::move(remote), consulted);
}

Result<std::vector<Verifier::Sentence>> Verifier::verify_sentences(std::string_view text, const Policy& policy,
                                                                   const VerifyOptions& options) const {
  std::vector<Sentence> local = WARRANT_TRY(judge_sentences(*domain_, text, policy, options));
  if (!knowledge()->has_remote_sources()) return local;
  const knowledge::Consultation consulted = ask_remote_sources(*this, question_for(text, options));
  std::vector<Sentence> sentences = local;
  if (consulted.knowledge) sentences = WARRANT_TRY(over(consulted.knowledge).verify_sentences(text, policy, options));
  for (Sentence& sentence : sentences) {
    // The remote names may have put a sentence's end elsewhere.
    const auto twin =
        std::ranges::lower_bound(local, sentence.span.begin, {}, [](const Sentence& each) { return each.span.begin; });
    const bool has_twin =
        twin != local.end() && twin->span.begin == sentence.span.begin && twin->span.end == sentence.span.end;
    if (!sentence.courtesy) {
      sentence.verdict =
          joint_verdict(has_twin ? std::move(twin->verdict) : Verdict(), std::move(sentence.verdict), consulted);
    }
  }
  return sentences;
}

}  // namespace warrant::claims
