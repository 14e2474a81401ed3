// Grants, standing and spend: whether a caller may have an effect, and what it costs them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"
#include "broker/caller.h"
#include "broker/tool.h"
#include "ledger/ledger.h"

namespace warrant::broker {

inline constexpr std::string_view kDeniedEffect = "denied:effect-name";
inline constexpr std::string_view kDeniedScope = "denied:scope";
inline constexpr std::string_view kDeniedExpired = "denied:expired";
inline constexpr std::string_view kDeniedRevoked = "denied:revoked";
inline constexpr std::string_view kDeniedBudget = "denied:budget";

inline constexpr std::string_view kCredentialSpace = "credential";
inline constexpr std::string_view kEpisodeSpace = "episode";

struct Permission {
  std::string_view denial;       // Empty if the effect is allowed.
  const Grant* grant = nullptr;  // Null for a caller without a budget.
};

// By the grants alone. An empty scope admits any.
Permission permission_for(const Caller& caller, std::string_view effect, std::string_view scope);
Permission permission_for(const Caller& caller, const Tool& tool);

// A connection may outlive its token. Gives the denial, or nothing if the token still stands.
Result<std::string_view> lapse_of(const ledger::Ledger& ledger, const Caller& caller);

// The same for a caller whose credential has just been found unrevoked.
Result<std::string_view> lapse_beyond_credential(const ledger::Ledger& ledger, const Caller& caller);

// Whose spend and idempotency keys these are: the episode's or, without one, the credential's.
std::string account_of(const Caller& caller);

// The row that counts what has been spent of a grant.
ledger::StateKey spend_row(const Caller& caller, const Grant& grant);
Result<std::int64_t> spent_of(const ledger::Ledger& ledger, const Caller& caller, const Grant& grant);
// Spends one unit and fills in the effect's budget, or sets its denial.
Status charge(ledger::Transaction& transaction, const Caller& caller, const Grant& grant, ledger::Effect& effect);

// References, keys and labels are short, printable text.
Status check_label(std::string_view what, std::string_view text);

}  // namespace warrant::broker
