// `warrant verify --batch`: one line of JSON out for each line in, as soon as it is there.
#pragma once

#include <string>
#include <string_view>

#include "base/limit.h"
#include "base/result.h"
#include "cli/verify/judge.h"

namespace warrant::cli {

inline constexpr Limit kBatchLineSize{"batch-line-size", 8 * kMiB, "bytes", "put each claim on a line of its own"};

// `path` may be "-", and `defaults` are members for the lines that lack them. Gives the exit code of the worst line: 2
// if one could not be judged, else 1 if one was rejected.
Result<int> run_batch(const std::string& path, std::string_view tool, const JsonObject& defaults, const Judge& judge);

}  // namespace warrant::cli
