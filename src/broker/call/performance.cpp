#include "broker/call/performance.h"

#include <exception>
#include <thread>
#include <utility>

#include "base/interruption.h"
#include "base/random.h"
#include "broker/limits.h"
#include "ledger/store/store.h"

namespace warrant::broker {
namespace {

constexpr std::string_view kLostRace = "lost-race";

std::string_view status_of(Ending ending) {
  switch (ending) {
    case Ending::kOk:
      return "ok";
    case Ending::kDenied:
      return "denied";
    case Ending::kFailed:
      return "failed";
    case Ending::kIndeterminate:
      return "indeterminate";
    default:
      return "refused";
  }
}

Failure nothing_done(const Error& error) {
  if (error.code == ledger::kCommitUnknown) {
    return fail_with(error.code,
                     "the store did not confirm the call, which changed nothing outside it but may be on the log: {}",
                     error.message);
  }
  return fail_with(error.code, "the call could not be recorded, so nothing was done: {}", error.message);
}

}  // namespace

std::string episode_lock_name(std::string_view episode) { return fmt::format("episode {}", episode); }

JsonObject denial_of(const ledger::Effect& effect) {
  const std::string_view why = effect.denial == kDeniedBudget    ? "its budget is spent"
                               : effect.denial == kDeniedExpired ? "the token has expired"
                               : effect.denial == kDeniedRevoked ? "the token has been revoked"
                                                                 : "it has not been granted";
  JsonObject result =
      ended(effect.name, "denied", fmt::format("{} ({}); stop and tell the operator", why, effect.denial));
  result["denial"] = effect.denial;
  return result;
}

Reply reply_for(const ledger::Entry& entry, const Digest& output, std::string invocation_id, Ending ending,
                JsonObject result) {
  Reply reply{.ending = ending,
              .body = std::move(result),
              .entry = entry.index,
              .world_ref = std::string(ledger::world_row(entry, output).at("ref").as_string()),
              .invocation_id = std::move(invocation_id)};
  Json& member = reply.body["provenance"];
  JsonObject& provenance = member.is_object() ? member.get_object() : member.emplace_object();
  provenance["entry_index"] = entry.index;
  provenance["entry_hash"] = entry.hash.ref();
  provenance["world_ref"] = reply.world_ref;
  provenance["invocation_id"] = reply.invocation_id;
  return reply;
}

Result<Reply> turn_away(ledger::Ledger& ledger, const Journal& journal, Ending ending, JsonObject result) {
  Journal::Written written;
  const Status committed = ledger.transact([&](ledger::Transaction& transaction) -> Status {
    const bool denied = journal.effect && !journal.effect->denial.empty();
    written = WARRANT_TRY(journal.write(transaction, denied ? "denied" : status_of(ending), result));
    return {};
  });
  if (!committed) return nothing_done(committed.error());
  return reply_for(written.entry, written.output, journal.invocation.id, ending, std::move(result));
}

Performance::Performance(ledger::Ledger& ledger, const Caller& caller, const Tool& tool, const JsonObject& arguments,
                         const Grant* grant, Journal journal)
    : ledger_(ledger),
      caller_(caller),
      tool_(tool),
      arguments_(arguments),
      grant_(grant),
      journal_(std::move(journal)) {}

void Performance::attach(std::string name, ledger::Object object) {
  // An object that was read from the store comes without its bytes, and an erasure could take them before we commit.
  if (!object.payload) object.payload = ledger_.payload(object).value_or(nullptr);
  journal_.attachments.push_back({std::move(name), std::move(object)});
}

Result<ledger::Effect> Performance::spend(std::string_view effect) {
  const Permission permission = permission_for(caller_, effect, "");
  ledger::Effect inner{.name = std::string(effect),
                       .scope = permission.grant != nullptr ? permission.grant->scope : tool_.scope,
                       .cost = 1,
                       .budget_before = kUnlimited,
                       .budget_after = kUnlimited,
                       .denial = std::string(permission.denial)};
  if (inner.denial.empty()) inner.denial = WARRANT_TRY(lapse_of(ledger_, caller_));
  if (inner.denial.empty() && permission.grant != nullptr) WARRANT_TRY(commit_step(permission.grant, &inner));
  return inner;
}

Status Performance::commit_step(const Grant* inner_grant, ledger::Effect* inner_effect) {
  if (unannounced_) return fail(*unannounced_);
  const auto step = [&]() -> Status {
    if (!intent_) {
      const std::string lock = tool_.in_episode ? episode_lock_name(caller_.episode) : "call " + random_hex(8);
      if (!tool_.in_episode) own_lock_ = WARRANT_TRY(ledger_.store().lock(lock, {}));
      intent_.emplace(lock);
    }
    return ledger_.transact([&](ledger::Transaction& transaction) -> Status {
      if (!charged_ && grant_ != nullptr) {
        WARRANT_TRY(charge(transaction, caller_, *grant_, *journal_.effect));
        if (!journal_.effect->denial.empty()) return fail("{}", journal_.effect->denial);
      }
      if (inner_grant != nullptr) WARRANT_TRY(charge(transaction, caller_, *inner_grant, *inner_effect));
      return intent_->save_step(transaction, journal_);
    });
  };
  Status status = step();
  if (status) {
    charged_ = true;
    intent_->advance(journal_);
  } else if (!charged_) {
    unannounced_ = status.error();
  }
  return status;
}

Result<JsonObject> Performance::handle() {
  if (tool_.reach == Reach::kOutside) WARRANT_TRY(announce());
  // Whatever a library throws in a handler, the call still gets its entry.
  try {
    return tool_.handle(*this);
  } catch (const std::exception& error) {
    return fail("{}", error.what());
  }
}

void Performance::conclude(Result<JsonObject> outcome) {
  if (outcome) {
    result_ = *std::move(outcome);
    ending_ = result_.contains("refused") && bool_at(result_, "ok") == false ? Ending::kRefused : Ending::kOk;
  } else {
    result_ = ended(journal_.effect ? tool_.effect : tool_.name, "failed", outcome.error().message);
    ending_ = Ending::kFailed;
    writes_.clear();
    actions_.clear();
  }
  std::string answer = to_canonical_json(result_);
  // A call that has changed something must say what, however long that is.
  const bool is_question = !charged_ && writes_.empty() && !tool_.in_episode;
  if (const Status fits = kAnswerSize.check(answer.size()); is_question && !fits) {
    actions_.clear();
    return conclude(refusal("the answer is " + fits.error().message));
  }
  // Its key stays free, so that the same call can be sent again.
  if (is_question && ending_ != Ending::kOk && InterruptionScope::has_struck()) journal_.retry_key.clear();
  if (journal_.effect) {
    journal_.effect->failed = ending_ == Ending::kFailed;
    journal_.effect->result = std::move(answer);
  }
}

// The last unit went to another call while the handler ran. It has changed nothing, so its work is simply dropped.
void Performance::deny() {
  ending_ = Ending::kDenied;
  result_ = denial_of(*journal_.effect);
  journal_.effect->failed = false;
  journal_.invocation.facts.clear();
  journal_.inner.clear();
  journal_.attachments.clear();
  writes_.clear();
  actions_.clear();
}

Status Performance::write_entry(ledger::Transaction& transaction, bool again) {
  if (charged_) {
    const bool was_open = WARRANT_TRY(intent_->close(transaction));
    if (!was_open && again) return fail("the store went away while the entry was being committed");
  } else if (grant_ != nullptr) {
    if (journal_.effect->denial.empty()) WARRANT_TRY(charge(transaction, caller_, *grant_, *journal_.effect));
    if (!journal_.effect->denial.empty()) deny();
  }
  written_ = WARRANT_TRY(journal_.write(transaction, status_of(ending_), result_));
  for (const ledger::StateWrite& write : writes_) {
    if (!WARRANT_TRY(transaction.put(write)))
      return fail_with(kLostRace, "another call changed the {} first", write.space);
  }
  return {};
}

Status Performance::commit_entry() {
  std::vector<ledger::StateKey> reads;
  if (!charged_ && grant_ != nullptr) reads.push_back(spend_row(caller_, *grant_));
  const auto attempt = [&](bool again) {
    return ledger_.transact([&](ledger::Transaction& transaction) { return write_entry(transaction, again); }, reads);
  };
  Status status = attempt(false);
  if (status || !charged_) return status;
  // The call has acted, so it cannot be run again, and its entry is worth waiting a server's restart for.
  if (status.error().code == kLostRace) {
    conclude(fail(status.error()));
    status = attempt(false);
  }
  for (int tries = ledger_.location().url.empty() ? 0 : 50; !status && tries > 0; --tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    status = attempt(true);
  }
  return status;
}

Result<std::optional<Reply>> Performance::run() {
  Result<JsonObject> outcome = handle();
  if (unannounced_ && (!journal_.effect || journal_.effect->denial.empty())) return nothing_done(*unannounced_);
  conclude(std::move(outcome));
  if (const Status committed = commit_entry(); !committed) {
    if (charged_) {
      return fail(
          "the call's effect may have happened, but its entry could not be recorded: {}; it is marked "
          "indeterminate once the store is back, so read the log before calling again",
          committed.error().message);
    }
    if (committed.error().code == kLostRace) return std::optional<Reply>();
    return nothing_done(committed.error());
  }
  for (const auto& action : actions_) action(written_.entry);
  return std::optional(reply_for(written_.entry, written_.output, journal_.invocation.id, ending_, std::move(result_)));
}

}  // namespace warrant::broker
