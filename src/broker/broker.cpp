#include "broker/broker.h"

#include <utility>

#include "base/interruption.h"
#include "base/random.h"
#include "base/unicode.h"
#include "broker/call/access.h"
#include "broker/call/arguments.h"
#include "broker/call/journal.h"
#include "broker/call/performance.h"
#include "broker/episodes.h"
#include "broker/limits.h"
#include "broker/recovery.h"
#include "ledger/store/store.h"

namespace warrant::broker {
namespace {

// Larger arguments stand in the plan and the request by their ref, so that a file is not stored three times.
constexpr std::size_t kRepeatedInputSize = 1024;

std::string retry_key_of(const Caller& caller, std::string_view key) {
  return fmt::format("{}\n{}", account_of(caller), sha256(key).hex());
}

ledger::Object uncharged_form(const ledger::Object& input) {
  if (input.payload->size() <= kUnchargedInput.value) return input;
  const JsonObject omitted{{"digest", input.ref()}, {"limit", kUnchargedInput.name}, {"size", input.payload->size()}};
  return ledger::Object::of(ledger::kInputKind, to_canonical_json(JsonObject{{"$omitted", omitted}}));
}

bool is_unanswered(const ledger::StateRow& retry) { return retry.value.empty() && !retry.erased; }

Ending ending_of(const ledger::Invocation& invocation) {
  if (invocation.status == "ok") return Ending::kOk;
  if (invocation.status == "denied") return Ending::kDenied;
  if (invocation.status == "failed") return Ending::kFailed;
  if (invocation.status == "indeterminate") return Ending::kIndeterminate;
  return invocation.facts.contains("bad_arguments") ? Ending::kBadArguments : Ending::kRefused;
}

Result<Reply> repeat(const ledger::Ledger& ledger, const ledger::Record& record) {
  Reply reply = record.erased_by
                    ? reply_for(record.entry, {}, "", Ending::kRefused,
                                {{"ok", false},
                                 {"refused", "this call has been made already, and its record has since been erased"},
                                 {"world", JsonObject{{"effects", JsonArray()}}}})
                    : reply_for(record.entry, record.output.hash, record.invocation.id, ending_of(record.invocation),
                                WARRANT_TRY(ledger.json(record.output)));
  reply.repeated = true;
  return reply;
}

Result<ledger::Record> record_of(const ledger::Ledger& ledger, const ledger::StateRow& retry) {
  auto record = WARRANT_TRY(ledger.read(retry.entry));
  if (!record) return fail_with(ledger::kDamaged, "entry {} is missing; run `warrant audit`", retry.entry);
  return *std::move(record);
}

}  // namespace

// The way of one request to its handler. Each stage either answers it or passes it to the next.
class Broker::Dispatch {
 public:
  Dispatch(const Broker& broker, const Caller& caller, const Request& request)
      : ledger_(*broker.ledger_), caller_(caller), request_(request), tool_(broker.tools_.find(request.tool)) {
    const bool plain_key = !request.idempotency_key.empty() && check_label("key", request.idempotency_key);
    journal_.invocation = {.id = fmt::format("{}:{}:{}", request.transport, caller.episode,
                                             plain_key ? request.idempotency_key : random_hex(8)),
                           .episode = caller.episode,
                           .tool = check_label("name", request.tool) ? request.tool : "(malformed name)",
                           .credential = caller.credential,
                           .program = broker.settings_.program,
                           .policy = broker.settings_.policy};
    if (check_label("reference", reference())) journal_.invocation.reference = reference();
    journal_.written_by = "coordinator:" + request.transport;
    if (tool_ != nullptr) journal_.tool_version = broker.tools_.version(*tool_);
    journal_.input = ledger::Object::of(ledger::kInputKind, to_canonical_json(request.arguments));
  }

  Result<Reply> authorise() {
    const std::string unknown = fmt::format("unknown tool \"{}\"", journal_.invocation.tool);
    if (tool_ == nullptr) return refuse(Ending::kUnknownTool, unknown);
    permission_ = permission_for(caller_, *tool_);
    if (!permission_.denial.empty()) {
      journal_.input = uncharged_form(journal_.input);
      plan_effect(permission_.denial);
      return turn_away(ledger_, journal_, Ending::kUnknownTool, refusal(unknown));
    }
    if (const Status label = check_label("reference", reference()); !label) return reject(label.error().message);
    if (const Status label = check_label("idempotency key", request_.idempotency_key); !label) {
      return reject(label.error().message);
    }
    return request_.idempotency_key.empty() ? validate() : run_once();
  }

 private:
  [[nodiscard]] std::string_view reference() const {
    return string_at(request_.arguments, "reference").value_or(request_.reference);
  }

  // A call in an episode waits for its turn, during which its token may lapse.
  [[nodiscard]] Result<std::string_view> lapse_by_now() const {
    return request_.just_authenticated && !tool_->in_episode ? std::string_view() : lapse_of(ledger_, caller_);
  }

  Result<Reply> run_once() {
    if (const std::string_view lapse = WARRANT_TRY(lapse_by_now()); !lapse.empty()) return deny(lapse);
    const std::string key = retry_key_of(caller_, request_.idempotency_key);
    const ledger::Lock running = WARRANT_TRY(ledger_.store().lock("retry " + key, {}));
    auto row = WARRANT_TRY(ledger_.get(kRetrySpace, key));
    const bool ours = running.held() && !running.nested();
    if (ours && row && is_unanswered(*row)) {
      WARRANT_TRY(recover(ledger_));
      row = WARRANT_TRY(ledger_.get(kRetrySpace, key));
    }
    if (ours && !row) {
      InterruptionScope::outlast_client();
      journal_.retry_row = key;
      journal_.retry_key = request_.idempotency_key;
      return validate();
    }
    if (!row || is_unanswered(*row))
      return refuse(Ending::kKeyInUse, "a call with this idempotency key is still running; ask again shortly");
    const ledger::Record earlier = WARRANT_TRY(record_of(ledger_, *row));
    const bool same_input =
        earlier.input.hash == journal_.input.hash || earlier.input.hash == uncharged_form(journal_.input).hash;
    if (!earlier.erased_by && (earlier.invocation.tool != request_.tool || !same_input)) {
      return refuse(Ending::kKeyInUse, "this idempotency key has been used for another call; choose a new one");
    }
    return repeat(ledger_, earlier);
  }

  Result<Reply> validate() {
    if (!request_.tool_version.empty() && request_.tool_version != journal_.tool_version.ref()) {
      return refuse(Ending::kRefused, fmt::format("{} is at version {}, not the one that the call is pinned to",
                                                  tool_->name, journal_.tool_version.ref()));
    }
    if (const auto wrong = misfit(*tool_, request_.arguments)) return reject(*wrong);
    if (const auto why = tool_->plan ? tool_->plan(request_.arguments) : std::nullopt)
      return refuse(Ending::kRefused, *why);
    ledger::Lock turn;
    if (tool_->in_episode) turn = WARRANT_TRY(lock_episode(ledger_, caller_.episode));
    return perform();
  }

  Result<Reply> perform() {
    if (const std::string_view lapse = WARRANT_TRY(lapse_by_now()); !lapse.empty()) return deny(lapse);
    // The commit decides; looking first only saves the work of a call that is sure to be denied.
    const Grant* grant = permission_.grant;
    if (grant != nullptr && grant->budget != kUnlimited &&
        WARRANT_TRY(spent_of(ledger_, caller_, *grant)) >= grant->budget) {
      return deny(kDeniedBudget);
    }
    plan_effect("");
    for (std::uint64_t attempt = 0; attempt < kCallAttempts.value; ++attempt) {
      Performance performance(ledger_, caller_, *tool_, request_.arguments, grant, journal_);
      if (auto reply = WARRANT_TRY(performance.run())) return *std::move(reply);
    }
    journal_.effect.reset();
    return refuse(Ending::kRefused, kCallAttempts.refuse().value().message);
  }

  void plan_effect(std::string_view denial) {
    if (tool_->effect.empty() && denial.empty()) return set_plan("", "null");
    const std::string& input = *journal_.input.payload;
    const std::string payload =
        input.size() <= kRepeatedInputSize ? input : fmt::format(R"({{"$ref":"{}"}})", journal_.input.ref());
    const std::string& scope = permission_.grant != nullptr ? permission_.grant->scope : tool_->scope;
    const std::int64_t budget = denial.empty() ? kUnlimited : 0;
    journal_.effect = {.name = tool_->effect,
                       .scope = scope,
                       .cost = 1,
                       .budget_before = budget,
                       .budget_after = budget,
                       .denial = std::string(denial),
                       .request = fmt::format("{}\n{}\n{}", tool_->effect, scope, payload)};
    set_plan(fmt::format(R"({{"cost":1,"effect":{},"id":"e1","payload":{},"scope":{}}})", to_json(Json(tool_->effect)),
                         payload, to_json(Json(scope))),
             "null");
  }

  void set_plan(std::string_view effect, std::string_view result) {
    journal_.plan = ledger::Object::of(ledger::kPlanKind,
                                       fmt::format(R"({{"effects":[{}],"finish":{},"plan":"{}","result":{}}})", effect,
                                                   !effect.empty() && tool_->finish, ledger::kPlanKind, result));
  }

  Result<Reply> refuse(Ending ending, std::string_view reason) {
    // The reason may quote an argument of any size.
    const std::string_view start = utf8_prefix(reason, kUnchargedInput.value);
    const std::string why = fmt::format("{}{}", start, start.size() < reason.size() ? "…" : "");
    journal_.input = uncharged_form(journal_.input);
    set_plan("", to_json(refusal(why)));
    return turn_away(ledger_, journal_, ending, refusal(why));
  }

  Result<Reply> reject(std::string_view why) {
    journal_.invocation.facts["bad_arguments"] = true;
    return refuse(Ending::kBadArguments, why);
  }

  Result<Reply> deny(std::string_view denial) {
    journal_.input = uncharged_form(journal_.input);
    plan_effect(denial);
    return turn_away(ledger_, journal_, Ending::kDenied, denial_of(*journal_.effect));
  }

  ledger::Ledger& ledger_;
  const Caller& caller_;
  const Request& request_;
  const Tool* tool_;
  Permission permission_;
  Journal journal_;
};

Result<std::unique_ptr<Broker>> Broker::open(std::shared_ptr<ledger::Ledger> ledger, ToolTable tools,
                                             Settings settings) {
  WARRANT_TRY(recover(*ledger));
  return std::make_unique<Broker>(std::move(ledger), std::move(tools), std::move(settings));
}

Broker::Broker(std::shared_ptr<ledger::Ledger> ledger, ToolTable tools, Settings settings)
    : ledger_(std::move(ledger)), tools_(std::move(tools)), settings_(std::move(settings)) {}

std::vector<const Tool*> Broker::visible_tools(const Caller& caller) const {
  std::vector<const Tool*> visible;
  if (!lapse_of(*ledger_, caller).value_or("").empty()) return visible;
  for (const Tool& tool : tools_.tools()) {
    if (permission_for(caller, tool).denial.empty()) visible.push_back(&tool);
  }
  return visible;
}

Result<Reply> Broker::call(const Caller& caller, const Request& request) {
  const auto under_way = ledger_->store().mark_under_way();
  return Dispatch(*this, caller, request).authorise();
}

Result<std::optional<Reply>> Broker::stored_reply(const Caller& caller, std::string_view key) const {
  if (!check_label("key", key)) return std::optional<Reply>();
  const auto row = WARRANT_TRY(ledger_->get(kRetrySpace, retry_key_of(caller, key)));
  if (!row || is_unanswered(*row)) return std::optional<Reply>();
  const ledger::Record record = WARRANT_TRY(record_of(*ledger_, *row));
  return std::optional(WARRANT_TRY(repeat(*ledger_, record)));
}

Result<std::vector<std::pair<std::string, ledger::Index>>> Broker::stored_keys(const Caller& caller) const {
  const std::string prefix = account_of(caller) + '\n';
  std::vector<std::pair<std::string, ledger::Index>> keys;
  for (const ledger::StateRow& row : WARRANT_TRY(ledger_->rows(kRetrySpace, prefix))) {
    if (!row.value.empty()) keys.emplace_back(row.value, row.entry);
  }
  return keys;
}

}  // namespace warrant::broker
