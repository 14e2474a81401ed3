// The bytes that a recorded file had: from the record where it holds them, and otherwise from the commit at which the
// episode began. Either way they are checked against the recorded digest.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "ledger/ledger.h"
#include "tools/checkout/checkout.h"
#include "tools/checkout/manifest.h"

namespace warrant::tools {

// Calls `use` for each file that can be had, in no set order, and gives the paths of the others.
Result<std::vector<std::string>> fetch_contents(
    const ledger::Ledger& ledger, const Checkout& checkout, std::span<const ManifestFile> files,
    const std::function<Status(const ManifestFile&, std::string_view bytes)>& use);

// Those of `files` that the first commit cannot supply, because it lacks them or they have changed since.
Result<Manifest> files_beyond_base(const Checkout& checkout, const Manifest& files);

}  // namespace warrant::tools
