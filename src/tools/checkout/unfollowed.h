// What has changed where snapshots do not look: in ignored paths, and in repositories that merely lie in the checkout.
#pragma once

#include <string>
#include <vector>

#include "base/clock.h"
#include "base/result.h"
#include "tools/checkout/checkout.h"
#include "tools/checkout/manifest.h"

namespace warrant::tools {

// The files that were written after `since`, by their change time, which no program can set. A folder, with a final
// slash, stands for a file that was only deleted from it. Leaves out `followed`.
Result<std::vector<std::string>> unfollowed_changes(const Checkout& checkout, Timestamp since,
                                                    const Manifest& followed);

// Such as "build/ (120 files), .env", for a person to read.
std::string summary_of_paths(const std::vector<std::string>& paths);

}  // namespace warrant::tools
