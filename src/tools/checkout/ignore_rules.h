// What an episode ignores is settled when it starts, so that no `.gitignore` written later can hide a file.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "tools/checkout/checkout.h"

namespace warrant::tools {

// The rules that hold now, as one list of patterns for each repository: "" for the checkout's own, and the path from
// the root for each submodule. A later pattern wins.
Result<JsonObject> gather_ignore_rules(const Checkout& checkout);

// Those of `paths`, which need not exist, that the episode's rules ignore. `state` lends a scratch folder.
Result<std::set<std::string>> ignored_among(const Checkout& checkout, const std::vector<std::string>& paths,
                                            const Path& state);

// `git ls-files -z` with `selection`, under the episode's rules for that repository. Where it has none, git's own hold.
std::vector<std::string> listing_arguments(const Checkout& checkout, std::vector<std::string> selection,
                                           std::string_view submodule = "");

}  // namespace warrant::tools
