#include "cli/lisp/limit_options.h"

#include <algorithm>

#include "base/limit.h"

namespace warrant::cli {
namespace {

// Room for the deepest run is reserved at the start.
constexpr Limit kLispDepthSetting{"depth-setting", 50'000'000, "nested calls", "give --max-depth a smaller number"};
// Beyond these the machine's arithmetic on limits would overflow, and no run could tell the difference.
constexpr std::uint64_t kLongestLispTime = std::uint64_t{1} << 40;
constexpr std::uint64_t kLargestLispCount = std::uint64_t{1} << 60;

}  // namespace

std::vector<Option> with_machine_limits(std::vector<Option> options) {
  options.push_back(value_option("--max-steps", "N", "Stop after this many calls and turns of loops"));
  options.push_back(value_option("--max-depth", "N", "Stop at this many nested calls"));
  options.push_back(value_option("--max-memory", "BYTES", "Stop at this much live data"));
  options.push_back(value_option("--max-time", "MS", "Stop after computing for this long; 0 for never"));
  return options;
}

Result<machine::Limits> read_machine_limits(const Arguments& arguments, machine::Limits limits) {
  limits.steps = std::min(WARRANT_TRY(arguments.count_or("max-steps", limits.steps)), kLargestLispCount);
  limits.memory = std::min(WARRANT_TRY(arguments.count_or("max-memory", limits.memory)), kLargestLispCount);
  limits.depth = WARRANT_TRY(arguments.count_or("max-depth", limits.depth));
  WARRANT_TRY(kLispDepthSetting.check(limits.depth));
  limits.time = std::chrono::milliseconds(
      std::min(WARRANT_TRY(arguments.count_or("max-time", limits.time.count())), kLongestLispTime));
  return limits;
}

}  // namespace warrant::cli
