// From the arguments of a claim tool to its answer. The tools, the command line and replay all come through here.
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "claims/replies/reply.h"
#include "claims/verifier.h"

namespace warrant::tools {

inline constexpr std::string_view kCheckClaim = "check_claim";
inline constexpr std::string_view kCheckReply = "check_reply";
inline constexpr std::string_view kCompute = "compute";
inline constexpr std::string_view kDescribeKnowledge = "describe_knowledge";
inline constexpr std::string_view kLookup = "lookup";

struct Judgement {
  std::variant<claims::Verdict, claims::ReplyVerdict, JsonObject> answer;  // The last is that of a query.
  std::vector<std::string> set_aside;                                      // The tool results that were not used.
};

// Fails for arguments that hold no claim or query: missing, of the wrong type, empty, oversized or not UTF-8.
// `options` may bring the witness of an episode.
Result<Judgement> judge_arguments(std::string_view tool, const JsonObject& arguments, const claims::Verifier& verifier,
                                  const claims::Policy& policy, claims::VerifyOptions options = {});

JsonObject judgement_json(const Judgement& judgement);
// The claim is verified, the reply may be sent, or the query has an answer.
[[nodiscard]] bool is_favourable(const Judgement& judgement);

}  // namespace warrant::tools
