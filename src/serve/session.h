// A session as its holder and the operator see it.
#pragma once

#include "base/json.h"
#include "base/result.h"
#include "broker/caller.h"
#include "broker/credentials.h"
#include "ledger/ledger.h"

namespace warrant::serve {

// `{effect, scope, limit, spent}`, where a null limit means none.
[[nodiscard]] JsonObject describe(const broker::Budget& budget);

// `{credential_id, episode, expires, agents, grants}`
Result<JsonObject> describe_session(const ledger::Ledger& ledger, const broker::Caller& caller);

}  // namespace warrant::serve
