// The "Yes" or "No" that opens a reply. It claims whatever the customer asked, so "Absolutely!" can misquote a price.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "claims/verifier.h"

namespace warrant::claims {

struct OpeningAnswer {
  // kReadiness, such as "Sure", is a yes to a question of fact, and a courtesy after anything that only asks for help.
  enum class Kind : std::uint8_t { kYes, kNo, kReadiness };

  Kind kind = Kind::kYes;
  TextSpan span;
  TextSpan with_punctuation;
};

// The answer with which `text` opens, after any courtesies.
std::optional<OpeningAnswer> opening_answer(const Verifier& verifier, std::string_view text);

// Judges the statement that the question in `context` asks about, or its opposite.
Verifier::Sentence judge_answer(const Verifier& verifier, std::string_view text, const OpeningAnswer& answer,
                                std::string_view context, const Policy& policy);

}  // namespace warrant::claims
