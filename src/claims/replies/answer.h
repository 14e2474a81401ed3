// The "Yes" or "No" that opens a reply. It claims whatever the customer asked, so "Absolutely!" can misquote a price.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "claims/verifier.h"

namespace warrant::claims {

struct OpeningAnswer {
  // kReadiness, such as "Sure", is a yes to whatever was put forward, and a courtesy when nothing was.
  enum class Kind : std::uint8_t { kYes, kNo, kReadiness };

  Kind kind = Kind::kYes;
  TextSpan span;
  TextSpan with_punctuation;
};

// The answer with which `text` opens, after any courtesies.
std::optional<OpeningAnswer> opening_answer(const Verifier& verifier, std::string_view text);

// Judges the statement that the question in the context asks about, or its opposite. Where the knowledge cannot settle
// it, the answer is a courtesy if the `rest` of the reply spells out all that was asked.
Verifier::Sentence judge_answer(const Verifier& verifier, std::string_view text, const OpeningAnswer& answer,
                                const VerifyOptions& options, std::span<const Verifier::Sentence> rest,
                                const Policy& policy);

}  // namespace warrant::claims
