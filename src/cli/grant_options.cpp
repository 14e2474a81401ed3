#include "cli/grant_options.h"

#include <algorithm>

#include "base/text.h"
#include "tools/effects.h"

namespace warrant::cli {
namespace {

using tools::GrantableEffect;
using tools::kGrantableEffects;

std::vector<std::string> grantable_names() {
  std::vector<std::string> names;
  names.reserve(kGrantableEffects.size());
  for (const GrantableEffect& effect : kGrantableEffects) names.emplace_back(effect.name);
  return names;
}

// Only a warning: a grant that opens nothing is harmless, and scripts written for other servers name effects of theirs.
void warn_if_idle(const broker::Grant& grant) {
  const auto* effect = std::ranges::find(kGrantableEffects, grant.effect, &GrantableEffect::name);
  if (effect == kGrantableEffects.end()) {
    const auto near = near_names(grant.effect, grantable_names(), 1);
    print_notice(fmt::format(
        "warning: no tool has the effect \"{}\"; {}", grant.effect,
        near.empty() ? "the effects are " + join(grantable_names(), ", ") : "did you mean " + near[0] + "?"));
  } else if (effect->needs_episode() && grant.scope != effect->scope) {
    print_notice(fmt::format("warning: {} opens nothing in the scope \"{}\"; its scope is {}", grant.effect,
                             grant.scope, effect->scope));
  }
}

}  // namespace

Option grant_option() {
  return list_option("--grant", "EFFECT=SCOPE:CALLS",
                     "Allow so many calls, or \"unlimited\", of one of " + join(grantable_names(), ", "));
}

Result<std::vector<broker::Grant>> read_grants(const Arguments& arguments, bool in_episode) {
  std::vector<broker::Grant> grants;
  for (const std::string& text : arguments.list("grant")) {
    grants.push_back(WARRANT_TRY(broker::Grant::parse(text)));
    const auto* effect = std::ranges::find(kGrantableEffects, grants.back().effect, &GrantableEffect::name);
    if (!in_episode && effect != kGrantableEffects.end() && effect->needs_episode()) {
      return fail("{} works only in an episode; pass --episode ID", effect->name);
    }
    warn_if_idle(grants.back());
  }
  const auto budget = arguments.value("grant-all");
  if (!budget && !grants.empty()) return grants;
  if (!budget && in_episode) {
    return fail(
        "this token would grant nothing; pass --grant-all CALLS, or --grant EFFECT=worktree:CALLS for any of {}",
        join(grantable_names(), ", "));
  }
  for (const GrantableEffect& effect : kGrantableEffects) {
    const bool wanted = budget ? !effect.needs_naming() && (in_episode || !effect.needs_episode())
                               : effect.family == GrantableEffect::Family::kClaims;
    if (!wanted || std::ranges::find(grants, effect.name, &broker::Grant::effect) != grants.end()) continue;
    const auto grant =
        broker::Grant::parse(fmt::format("{}={}:{}", effect.name, effect.scope, budget.value_or("unlimited")));
    if (!grant) return fail("--grant-all takes a number of calls or \"unlimited\", not \"{}\"", *budget);
    grants.push_back(*grant);
  }
  return grants;
}

}  // namespace warrant::cli
