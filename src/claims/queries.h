// What an agent may ask of the knowledge without writing English. docs/formulas.md gives the JSON form of a formula.
#pragma once

#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "claims/verifier.h"

namespace warrant::claims {

// `value`, its `evidence`, and a `sentence` that verifies. Where the knowledge does not decide, `value` is null and
// `detail` says why. Fails for a malformed formula, and past the limit on work.
Result<JsonObject> compute(const Verifier& verifier, const Json& formula, const VerifyOptions& options = {});

// The tables and predicates, or with a `table` that one in more detail. Fails if there is no such table.
Result<JsonObject> describe_knowledge(const Verifier& verifier, std::string_view table = {});

// Judges a formula as Verifier::verify judges a sentence. Fails as compute() does.
Result<Verdict> verify_formula(const Verifier& verifier, const Json& formula, const Policy& policy = {},
                               const VerifyOptions& options = {});

}  // namespace warrant::claims
