// A whole reply to a customer: may it be sent?
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claims/verifier.h"

namespace warrant::claims {

// In order of gravity: a reply gets the gravest of its sentences' decisions.
enum class Decision : std::uint8_t { kSend, kReview, kBlock };

struct ReplyVerdict {
  Decision decision = Decision::kSend;
  std::vector<Verifier::Sentence> sentences;
  std::optional<std::string> corrected;  // The text with every correction made, if nothing then blocks it.
};

// `options.context` is the message that `text` answers. It resolves "it" and says what a "Yes" or "No" claims; it is
// never evidence. Fails for a text that is empty, oversized or not UTF-8.
Result<ReplyVerdict> check_reply(const Verifier& verifier, std::string_view text, const VerifyOptions& options,
                                 const Policy& policy = {});

std::string_view name_of(Decision decision);
boost::json::object to_json(const ReplyVerdict& reply);
std::string render(const ReplyVerdict& reply, const Painter& paint = {});

}  // namespace warrant::claims
