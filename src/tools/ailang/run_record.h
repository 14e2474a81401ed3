// How a run appears on the record: all that a replay needs, in a form that a person can read.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "ledger/record.h"
#include "tools/ailang/wire.h"

namespace warrant::tools::ailang {

// Attachments. The last two are followed by a path.
inline constexpr std::string_view kPolicyAttachment = "policy";
inline constexpr std::string_view kSourceAttachment = "source:";
inline constexpr std::string_view kUnreadableAttachment = "unreadable:";  // Holds why it could not be loaded.

// The `request` of an effect record: its name, its scope, and its arguments as a JSON array, each on a line. A file's
// content stands there by its ref.
std::string request_text(const Words& request);

// A request that stopped the run is denied, and one whose error went to the program has failed.
ledger::Effect recorded_effect(const Words& request, const Result<Words>& answer);
Result<Words> recorded_answer(const ledger::Effect& effect);

}  // namespace warrant::tools::ailang
