#include "broker/caller.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace warrant::broker {

Result<Grant> Grant::parse(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::size_t colon = text.rfind(':');
  if (equals == 0 || equals == std::string_view::npos || colon == std::string_view::npos || colon <= equals + 1) {
    return fail("the grant \"{}\" is malformed; write EFFECT=SCOPE:BUDGET, such as Workspace.Write=worktree:50", text);
  }
  const std::string_view amount = text.substr(colon + 1);
  const auto budget = parse_integer(amount);
  if (amount != "unlimited" && (!budget || *budget < 0)) {
    return fail("the budget of the grant \"{}\" must be a number of calls, 0 or more, or \"unlimited\"", text);
  }
  return Grant{std::string(text.substr(0, equals)), std::string(text.substr(equals + 1, colon - equals - 1)),
               budget.value_or(kUnlimited)};
}

std::string Grant::text() const {
  return fmt::format("{}={}:{}", effect, scope, budget == kUnlimited ? "unlimited" : std::to_string(budget));
}

Caller Caller::the_operator(std::string episode) { return {.kind = Kind::kOperator, .episode = std::move(episode)}; }

bool Caller::may_act_as(std::string_view agent) const {
  return kind != Kind::kToken ||
         std::ranges::any_of(agents, [&](const std::string& name) { return name == agent || name == "*"; });
}

}  // namespace warrant::broker
