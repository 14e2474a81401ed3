#include "broker/credentials.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/encoding.h"
#include "base/random.h"
#include "broker/call/access.h"
#include "broker/episodes.h"
#include "broker/limits.h"
#include "ledger/proof/encoding.h"

namespace warrant::broker {
namespace {

constexpr std::size_t kTokenBytes = 32;
// A label may name a person, so it is kept apart from the grants, where erasing its entry removes it.
constexpr std::string_view kLabelSpace = "credential-label";

JsonObject credential_json(const Credential& credential) {
  const Caller& caller = credential.caller;
  JsonArray grants;
  for (const Grant& grant : caller.grants) grants.emplace_back(grant.text());
  return {{"credential_id", caller.credential},
          {"episode", caller.episode},
          {"grants", std::move(grants)},
          {"agents", json_strings(caller.agents)},
          {"expires", caller.expires ? Json(format_timestamp(*caller.expires)) : Json()},

          {"created", format_timestamp(credential.created)},
          {"revoked", credential.revoked}};
}

Result<Credential> credential_in(const ledger::StateRow& row) {
  const JsonObject saved = WARRANT_TRY(ledger::parse_stored_json(row.value));
  const auto text = [&](std::string_view name) { return std::string(string_at(saved, name).value_or("")); };
  Credential credential{.caller = {.kind = Caller::Kind::kToken,
                                   .credential = row.key,
                                   .episode = text("episode"),
                                   .agents = strings_at(saved, "agents"),
                                   .expires = parse_timestamp(text("expires"))},

                        .created = parse_timestamp(text("created")).value_or(Timestamp()),
                        .revoked = bool_at(saved, "revoked").value_or(false)};
  for (const std::string& grant : strings_at(saved, "grants"))
    credential.caller.grants.push_back(WARRANT_TRY(Grant::parse(grant)));
  return credential;
}

Status commit_credential(ledger::Ledger& ledger, const Credential& credential) {
  const JsonObject saved = credential_json(credential);
  JsonObject input = saved;
  if (!credential.label.empty()) input["label"] = credential.label;
  ledger::Draft draft =
      ledger::Draft::of(credential.revoked ? "session-revoke" : "session-mint", input, {{"ok", true}});
  draft.invocation.episode = credential.caller.episode;
  return ledger.transact([&](ledger::Transaction& transaction) -> Status {
    WARRANT_TRY(transaction.append(draft));
    if (!credential.label.empty()) {
      WARRANT_TRY(transaction.put({.space = std::string(kLabelSpace),
                                   .key = credential.caller.credential,
                                   .value = credential.label,
                                   .content = true}));
    }
    ledger::StateWrite write{std::string(kCredentialSpace), credential.caller.credential, to_json(saved),
                             credential.revoked ? 1 : 0};
    if (WARRANT_TRY(transaction.put(std::move(write)))) return {};
    return fail("the credential {} has already been revoked", credential.caller.credential);
  });
}

Status check_mint_request(const ledger::Ledger& ledger, const MintRequest& request) {
  if (!request.episode.empty()) WARRANT_TRY(live_episode(ledger, request.episode));
  if (request.ttl_seconds < 0) return fail("a token's lifetime cannot be negative");
  WARRANT_TRY(kTokenLifetime.check(request.ttl_seconds));
  WARRANT_TRY(check_label("label", request.label));
  std::set<std::pair<std::string, std::string>> granted;
  for (const Grant& grant : request.grants) {
    WARRANT_TRY(check_label("grant", grant.text()));
    WARRANT_TRY(Grant::parse(grant.text()));
    if (!granted.emplace(grant.effect, grant.scope).second) {
      return fail("{}={} is granted twice; give it one budget", grant.effect, grant.scope);
    }
  }
  return {};
}

}  // namespace

Result<Minted> mint(ledger::Ledger& ledger, const MintRequest& request) {
  WARRANT_TRY(check_mint_request(ledger, request));
  Minted minted{.token = random_hex(kTokenBytes), .credential = {.label = request.label, .created = now()}};
  Caller& caller = minted.credential.caller;
  caller = {Caller::Kind::kToken, sha256(minted.token).hex(), request.episode, request.grants, request.agents};
  if (request.ttl_seconds > 0) caller.expires = minted.credential.created + std::chrono::seconds(request.ttl_seconds);
  WARRANT_TRY(commit_credential(ledger, minted.credential));
  return minted;
}

Result<Credential> revoke(ledger::Ledger& ledger, std::string_view id) {
  std::vector<ledger::StateRow> rows;
  if (!id.empty() && check_label("id", id)) rows = WARRANT_TRY(ledger.rows(kCredentialSpace, id));
  // What was typed is not repeated: it may be the token itself.
  if (rows.empty()) return fail("unknown credential id; `warrant session list` shows them");
  if (rows.size() > 1) return fail("{} credentials start with \"{}\"; give more of the id", rows.size(), id);
  Credential credential = WARRANT_TRY(credential_in(rows.front()));
  credential.revoked = true;
  WARRANT_TRY(commit_credential(ledger, credential));
  return credential;
}

Result<std::vector<Credential>> list_credentials(const ledger::Ledger& ledger) {
  std::vector<Credential> credentials;
  for (const ledger::StateRow& row : WARRANT_TRY(ledger.rows(kCredentialSpace)))
    credentials.push_back(WARRANT_TRY(credential_in(row)));
  for (Credential& credential : credentials) {
    if (auto label = WARRANT_TRY(ledger.get(kLabelSpace, credential.caller.credential)))
      credential.label = std::move(label->value);
  }
  std::ranges::sort(credentials, {}, &Credential::created);
  return credentials;
}

Result<Authentication> authenticate(const ledger::Ledger& ledger, std::string_view token) {
  using enum Authentication::Status;
  // A token with no grants, so that a caller who ignores the status gains nothing.
  const Caller nobody{.kind = Caller::Kind::kToken};
  if (token.empty()) return Authentication{kAbsent, nobody};
  if (token.size() != 2 * kTokenBytes || !from_hex(token)) return Authentication{kMalformed, nobody};
  const auto row = WARRANT_TRY(ledger.get(kCredentialSpace, sha256(token).hex()));
  if (!row || row->version > 1) return Authentication{kUnknown, nobody};
  Credential credential = WARRANT_TRY(credential_in(*row));
  const std::string_view lapse = WARRANT_TRY(lapse_beyond_credential(ledger, credential.caller));
  if (!lapse.empty()) return Authentication{lapse == kDeniedExpired ? kExpired : kUnknown, nobody};
  return Authentication{kValid, std::move(credential.caller)};
}

Result<std::vector<Budget>> budgets(const ledger::Ledger& ledger, const Caller& caller) {
  std::vector<Budget> found;
  for (const Grant& grant : caller.grants) {
    const std::int64_t spent = WARRANT_TRY(spent_of(ledger, caller, grant));
    found.push_back({grant, spent});
  }
  return found;
}

}  // namespace warrant::broker
