// English, as a claim and as a reply. The heading is the context.
#include "claims/replies/reply.h"
#include "fuzz/fuzz.h"
#include "knowledge/load.h"

namespace warrant::fuzz {
namespace {

void check_verdict(const claims::Verdict& verdict, std::string_view text) {
  WARRANT_CHECK(!verdict.verified() || !verdict.parts.empty());
  for (const claims::Part& part : verdict.parts) {
    WARRANT_CHECK(part.span.begin <= part.span.end && part.span.end <= text.size());
    WARRANT_CHECK(!verdict.verified() || part.status == claims::PartStatus::kGrounded);
  }
  std::ignore = claims::render(verdict);
}

}  // namespace

void try_input(std::string_view input) {
  static const claims::Verifier verifier(must(knowledge::load(
      {WARRANT_SOURCE_DIR "/tests/cases/everyday/invoices.csv", WARRANT_SOURCE_DIR "/tests/cases/everyday/services.ttl",
       WARRANT_SOURCE_DIR "/tests/cases/everyday/dosages.csv",
       WARRANT_SOURCE_DIR "/tests/cases/replies/appliances.csv"})));
  const auto [context, text] = split_heading(input);
  if (context.empty()) {
    if (const auto verdict = verifier.verify(text)) check_verdict(*verdict, text);
  } else if (const auto reply = claims::check_reply(verifier, text, {.context = std::string(context)})) {
    for (const auto& sentence : reply->sentences) WARRANT_CHECK(sentence.span.end <= text.size());
    std::ignore = claims::render(*reply);
  }
}

}  // namespace warrant::fuzz
