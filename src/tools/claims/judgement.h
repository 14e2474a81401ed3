// From the arguments of `check_claim` or `check_reply` to their answer. The tools, the command line and replay all come
// through here.
#pragma once

#include <string_view>
#include <variant>

#include "base/json.h"
#include "base/result.h"
#include "claims/replies/reply.h"
#include "claims/verifier.h"

namespace warrant::tools {

inline constexpr std::string_view kCheckClaim = "check_claim";
inline constexpr std::string_view kCheckReply = "check_reply";

using Judgement = std::variant<claims::Verdict, claims::ReplyVerdict>;

// Fails for arguments that hold no claim: missing, of the wrong type, empty, oversized or not UTF-8. `options` may
// bring the witness of an episode.
Result<Judgement> judge_arguments(std::string_view tool, const JsonObject& arguments, const claims::Verifier& verifier,
                                  const claims::Policy& policy, claims::VerifyOptions options = {});

JsonObject judgement_json(const Judgement& judgement);
// The claim is verified, or the reply may be sent.
[[nodiscard]] bool is_favourable(const Judgement& judgement);

}  // namespace warrant::tools
