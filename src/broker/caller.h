// Who is calling, and what they have been granted.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/result.h"

namespace warrant::broker {

inline constexpr std::int64_t kUnlimited = -1;

struct Grant {
  std::string effect;  // Such as "Workspace.Write".
  std::string scope;   // Compared as an exact string.
  std::int64_t budget = 0;

  // Reads EFFECT=SCOPE:BUDGET, where the budget is a count of calls or "unlimited".
  static Result<Grant> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
};

struct Caller {
  enum class Kind : std::uint8_t {
    kAnonymous,  // A client on stdio without a token: the open tools, with no budget.
    kToken,      // Exactly what the credential grants.
    kOperator,   // The user's own command line or REPL: every tool, with no budget.
  };

  Kind kind = Kind::kAnonymous;
  std::string credential;  // The token's SHA-256 in hex.
  std::string episode;     // Empty for a service token.
  std::vector<Grant> grants;
  std::vector<std::string> agents;  // The agents that a token may act as.
  std::optional<Timestamp> expires;

  [[nodiscard]] static Caller anonymous() { return {}; }
  [[nodiscard]] static Caller the_operator(std::string episode = {});

  // Callers without a token may act as any agent, and so may a token that names "*".
  [[nodiscard]] bool may_act_as(std::string_view agent) const;
};

}  // namespace warrant::broker
