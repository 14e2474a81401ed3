// Tokens and their budgets. Only a token's hash is stored; minting and revoking are recorded.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "broker/caller.h"
#include "ledger/ledger.h"

namespace warrant::broker {

struct Credential {
  Caller caller;
  std::string label;
  Timestamp created{};
  bool revoked = false;
};

struct MintRequest {
  std::string episode;  // It must exist. Empty makes a service token.
  std::vector<Grant> grants;
  std::vector<std::string> agents;
  std::int64_t ttl_seconds = 3600;  // 0 for a token that does not expire.
  std::string label;
};

struct Minted {
  std::string token;  // 64 hex digits, shown this once.
  Credential credential;
};

Result<Minted> mint(ledger::Ledger& ledger, const MintRequest& request);
// Takes an id or an unambiguous start of one. An unknown id is an error.
Result<Credential> revoke(ledger::Ledger& ledger, std::string_view id);
// Oldest first.
Result<std::vector<Credential>> list_credentials(const ledger::Ledger& ledger);

struct Authentication {
  // A revoked token is unknown, and so is one whose episode has been removed.
  enum class Status : std::uint8_t { kValid, kAbsent, kMalformed, kUnknown, kExpired };
  Status status = Status::kAbsent;
  Caller caller;  // Grants nothing unless the token is valid.
};

// An error means that the store could not be reached.
Result<Authentication> authenticate(const ledger::Ledger& ledger, std::string_view token);

// Spend belongs to the episode (or to a service token), so a new token does not bring it back.
struct Budget {
  Grant grant;
  std::int64_t spent = 0;
};
Result<std::vector<Budget>> budgets(const ledger::Ledger& ledger, const Caller& caller);

}  // namespace warrant::broker
