#include "serve/session.h"

#include "base/clock.h"

namespace warrant::serve {

JsonObject describe(const broker::Budget& budget) {
  JsonObject described{
      {"effect", budget.grant.effect}, {"scope", budget.grant.scope}, {"limit", nullptr}, {"spent", budget.spent}};
  if (budget.grant.budget != broker::kUnlimited) described["limit"] = budget.grant.budget;
  return described;
}

Result<JsonObject> describe_session(const ledger::Ledger& ledger, const broker::Caller& caller) {
  JsonArray grants;
  for (const broker::Budget& budget : WARRANT_TRY(broker::budgets(ledger, caller)))
    grants.emplace_back(describe(budget));
  JsonObject session{{"credential_id", caller.credential},
                     {"episode", nullptr},
                     {"expires", nullptr},
                     {"agents", json_strings(caller.agents)},
                     {"grants", std::move(grants)}};
  if (!caller.episode.empty()) session["episode"] = caller.episode;
  if (caller.expires) session["expires"] = format_timestamp(*caller.expires);
  return session;
}

}  // namespace warrant::serve
