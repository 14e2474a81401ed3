#include "broker/call/access.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "broker/limits.h"

namespace warrant::broker {
namespace {

constexpr std::string_view kSpendSpace = "spend";

std::string spend_key(const Caller& caller, const Grant& grant) {
  return fmt::format("{}\n{}\n{}", account_of(caller), grant.effect, grant.scope);
}

std::int64_t spent_in(const std::optional<ledger::StateRow>& row) {
  return row ? parse_integer(row->value).value_or(0) : 0;
}

}  // namespace

Permission permission_for(const Caller& caller, std::string_view effect, std::string_view scope) {
  if (caller.kind != Caller::Kind::kToken) return {caller.kind == Caller::Kind::kOperator ? "" : kDeniedEffect};
  std::string_view denial = kDeniedEffect;
  for (const Grant& grant : caller.grants) {
    if (grant.effect != effect) continue;
    if (scope.empty() || grant.scope == scope) return {.grant = &grant};
    denial = kDeniedScope;
  }
  return {denial};
}

Permission permission_for(const Caller& caller, const Tool& tool) {
  if (tool.in_episode && caller.episode.empty()) return {kDeniedScope};
  if (caller.kind == Caller::Kind::kAnonymous && tool.open) return {};
  return permission_for(caller, tool.effect, tool.scope);
}

Result<std::string_view> lapse_of(const ledger::Ledger& ledger, const Caller& caller) {
  if (caller.kind != Caller::Kind::kToken) return std::string_view();
  if (const auto row = WARRANT_TRY(ledger.get(kCredentialSpace, caller.credential))) {
    // A credential's row changes only once.
    if (row->version > 1) return kDeniedRevoked;
  }
  return lapse_beyond_credential(ledger, caller);
}

Result<std::string_view> lapse_beyond_credential(const ledger::Ledger& ledger, const Caller& caller) {
  if (!caller.episode.empty()) {
    // An episode's row changes only when it is removed.
    const auto row = WARRANT_TRY(ledger.get(kEpisodeSpace, caller.episode));
    if (row && row->version > 1) return kDeniedRevoked;
  }
  return caller.expires && now() >= *caller.expires ? kDeniedExpired : std::string_view();
}

std::string account_of(const Caller& caller) {
  if (!caller.episode.empty()) return "episode " + caller.episode;
  if (caller.kind == Caller::Kind::kToken) return "credential " + caller.credential;
  return caller.kind == Caller::Kind::kOperator ? "operator" : "anonymous";
}

ledger::StateKey spend_row(const Caller& caller, const Grant& grant) {
  return {std::string(kSpendSpace), spend_key(caller, grant)};
}

Result<std::int64_t> spent_of(const ledger::Ledger& ledger, const Caller& caller, const Grant& grant) {
  return spent_in(WARRANT_TRY(ledger.get(kSpendSpace, spend_key(caller, grant))));
}

Status charge(ledger::Transaction& transaction, const Caller& caller, const Grant& grant, ledger::Effect& effect) {
  std::string key = spend_key(caller, grant);
  const std::int64_t spent = spent_in(WARRANT_TRY(transaction.get(kSpendSpace, key)));
  if (grant.budget != kUnlimited) {
    effect.budget_before = effect.budget_after = std::max<std::int64_t>(grant.budget - spent, 0);
    if (effect.budget_before == 0) {
      effect.denial = kDeniedBudget;
      return {};
    }
    --effect.budget_after;
  }
  WARRANT_TRY(
      transaction.put({.space = std::string(kSpendSpace), .key = std::move(key), .value = std::to_string(spent + 1)}));
  return {};
}

Status check_label(std::string_view what, std::string_view text) {
  if (Status size = kLabelSize.check(text.size()); !size) return fail("the {} is {}", what, size.error().message);
  if (!is_valid_utf8(text) || std::ranges::any_of(text, [](unsigned char byte) { return byte < ' '; })) {
    return fail("the {} must be UTF-8 text on one line, with no control characters", what);
  }
  return {};
}

}  // namespace warrant::broker
