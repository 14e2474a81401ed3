// A claim is judged by the files and by what the remote sources answered. This makes one verdict of the two.
#pragma once

#include <optional>

#include "claims/verdict.h"
#include "knowledge/remote/consult.h"

namespace warrant::claims {

// A conflict on either side outweighs evidence on the other. A source that could not be heard adds
// no evidence, and the verdict says why.
Verdict joint_verdict(Verdict local, std::optional<Verdict> remote, const knowledge::Consultation& consulted);

}  // namespace warrant::claims
