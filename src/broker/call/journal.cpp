#include "broker/call/journal.h"

#include <map>
#include <set>
#include <utility>

#include "base/random.h"
#include "base/text.h"
#include "broker/recovery.h"
#include "ledger/proof/encoding.h"
#include "ledger/store/store.h"

namespace warrant::broker {
namespace {

// Keys are LOCK \n CALL \n STEP. A value is a line of JSON, then the bytes whose sizes it gives.
constexpr std::string_view kIntentSpace = "intent";
constexpr std::string_view kListUpdate = "$update";

class StepWriter {
 public:
  Json bytes(std::string_view payload) {
    Json place = JsonArray{tail_.size(), payload.size()};
    tail_ += payload;
    return place;
  }

  Json effect(const ledger::Effect& effect) {
    JsonObject saved{{"name", effect.name},          {"scope", effect.scope},
                     {"cost", effect.cost},          {"before", effect.budget_before},
                     {"after", effect.budget_after}, {"failed", effect.failed},
                     {"denial", effect.denial}};
    saved["request"] = bytes(effect.request);
    saved["result"] = bytes(effect.result);
    return saved;
  }

  [[nodiscard]] std::string finish(const JsonObject& header) const { return to_json(header) + '\n' + tail_; }

 private:
  std::string tail_;
};

std::string text_in(const JsonObject& object, std::string_view name) {
  return std::string(string_at(object, name).value_or(""));
}

// The row's checksum has vouched for the step, so its shape is taken on trust.
struct StepReader {
  std::string_view tail;

  [[nodiscard]] std::string bytes(const Json& place) const {
    return std::string(tail.substr(place.at(0).to_number<std::size_t>(), place.at(1).to_number<std::size_t>()));
  }

  [[nodiscard]] ledger::Effect effect(const JsonObject& saved) const {
    return {text_in(saved, "name"),        text_in(saved, "scope"),      saved.at("cost").as_int64(),
            saved.at("before").as_int64(), saved.at("after").as_int64(), saved.at("failed").as_bool(),
            text_in(saved, "denial"),      bytes(saved.at("request")),   bytes(saved.at("result"))};
  }
};

JsonObject save_opening(const Journal& journal, StepWriter& out) {
  const ledger::Invocation& call = journal.invocation;
  JsonObject saved{{"id", call.id},
                   {"episode", call.episode},
                   {"tool", call.tool},
                   {"time", format_timestamp(now())},
                   {"credential", call.credential},
                   {"reference", call.reference},
                   {"program", call.program},
                   {"policy", call.policy},
                   {"writer", journal.written_by},
                   {"version", journal.tool_version.hex()},
                   {"retry_key", journal.retry_key},
                   {"retry_row", journal.retry_row}};
  saved["input"] = out.bytes(*journal.input.payload);
  saved["plan"] = out.bytes(*journal.plan.payload);
  if (journal.effect) saved["effect"] = out.effect(*journal.effect);
  return saved;
}

Journal restore_opening(const JsonObject& saved, const StepReader& in) {
  Journal journal{.invocation = {.id = text_in(saved, "id"),
                                 .episode = text_in(saved, "episode"),
                                 .tool = text_in(saved, "tool"),
                                 .credential = text_in(saved, "credential"),
                                 .reference = text_in(saved, "reference"),
                                 .program = text_in(saved, "program"),
                                 .policy = saved.at("policy").as_object(),
                                 .facts = {{"announced_at", saved.at("time")}}},
                  .written_by = text_in(saved, "writer"),
                  .tool_version = Digest::from_hex(text_in(saved, "version")).value_or(Digest()),
                  .input = ledger::Object::of(ledger::kInputKind, in.bytes(saved.at("input"))),
                  .plan = ledger::Object::of(ledger::kPlanKind, in.bytes(saved.at("plan"))),
                  .retry_key = text_in(saved, "retry_key"),
                  .retry_row = text_in(saved, "retry_row")};
  if (const JsonObject* effect = object_at(saved, "effect")) journal.effect = in.effect(*effect);
  return journal;
}

class FactRestorer {
 public:
  void take(const JsonObject& noted, JsonObject& facts) {
    for (const auto& fact : noted) {
      const JsonObject* update = fact.value().is_object() ? object_at(fact.value().get_object(), kListUpdate) : nullptr;
      if (update == nullptr) {
        facts[fact.key()] = fact.value();
        lists_.erase(fact.key());
        continue;
      }
      auto& list = lists_[fact.key()];
      for (const auto& item : *update) list[item.key()] = item.value();
    }
  }

  void add_lists_to(JsonObject& facts) const {
    for (const auto& [name, list] : lists_) {
      JsonArray& items = facts[name].emplace_array();
      for (const auto& [key, item] : list) {
        if (!item.is_null()) items.push_back(item);
      }
    }
  }

 private:
  std::map<std::string, std::map<std::string, Json>> lists_;
};

Result<Journal> restore_journal(const std::vector<ledger::StateRow>& steps) {
  Journal journal;
  FactRestorer facts;
  for (const ledger::StateRow& row : steps) {
    const std::string_view value = row.value;
    const std::size_t line_end = value.find('\n');
    const JsonObject step = WARRANT_TRY(ledger::parse_stored_json(value.substr(0, line_end)));
    const StepReader in{value.substr(line_end + 1)};
    if (const JsonObject* opening = object_at(step, "opening")) journal = restore_opening(*opening, in);
    facts.take(step.at("facts").as_object(), journal.invocation.facts);
    for (const Json& effect : step.at("effects").as_array()) journal.inner.push_back(in.effect(effect.as_object()));
    for (const Json& saved : step.at("attachments").as_array()) {
      journal.attachments.push_back(
          {text_in(saved.as_object(), "name"),
           ledger::Object::of(text_in(saved.as_object(), "kind"), in.bytes(saved.at("bytes")))});
    }
  }
  facts.add_lists_to(journal.invocation.facts);
  return journal;
}

Status abandon(ledger::Ledger& ledger, const std::vector<ledger::StateRow>& steps) {
  const Journal journal = WARRANT_TRY(restore_journal(steps));
  return ledger.transact([&](ledger::Transaction& transaction) -> Status {
    if (!WARRANT_TRY(transaction.get(kIntentSpace, steps.front().key))) return {};
    JsonObject result = ended(journal.effect ? journal.effect->name : journal.invocation.tool, "indeterminate",
                              "the call was cut off while it acted; look at what it was to change before trying again");
    WARRANT_TRY(journal.write(transaction, "indeterminate", result));
    for (const ledger::StateRow& step : steps) {
      WARRANT_TRY(transaction.put({.space = std::string(kIntentSpace), .key = step.key}));
    }
    return {};
  });
}

// The steps of each call, by the key that they share.
Result<std::map<std::string, std::vector<ledger::StateRow>>> open_intents(const ledger::Ledger& ledger,
                                                                          std::string_view prefix) {
  std::map<std::string, std::vector<ledger::StateRow>> intents;
  for (ledger::StateRow& row : WARRANT_TRY(ledger.rows(kIntentSpace, prefix))) {
    auto& steps = intents[row.key.substr(0, row.key.rfind('\n'))];
    steps.push_back(std::move(row));
  }
  return intents;
}

}  // namespace

JsonObject ended(std::string_view effect, std::string_view status, std::string_view why) {
  return {
      {"ok", false}, {"status", status}, {"refused", fmt::format("the {} effect ended {}: {}", effect, status, why)}};
}

Result<Journal::Written> Journal::write(ledger::Transaction& transaction, std::string_view status,
                                        JsonObject& result) const {
  ledger::Draft draft{.invocation = invocation,
                      .written_by = written_by,
                      .tool_version = tool_version,
                      .input = input,
                      .plan = plan,
                      .attachments = attachments};
  draft.invocation.status = status;
  JsonArray effects;
  if (effect) {
    const std::string record = draft.add_effect(*effect).ref();
    effects.push_back({{"id", "e1"}, {"status", status == "refused" ? "ok" : status}, {"record", record}});
  }
  for (const ledger::Effect& each : inner) draft.add_effect(each);
  result["world"] = JsonObject{{"effects", std::move(effects)}, {"plan", plan.ref()}};
  draft.output = ledger::Object::of(ledger::kOutputKind, to_canonical_json(result));
  ledger::Entry entry = WARRANT_TRY(transaction.append(draft));
  if (!retry_key.empty()) {
    WARRANT_TRY(
        transaction.put({.space = std::string(kRetrySpace), .key = retry_row, .value = retry_key, .content = true}));
  }
  return Written{std::move(entry), draft.output.hash};
}

Intent::Intent(std::string_view lock) : prefix_(fmt::format("{}\n{}\n", lock, random_hex(8))) {}

std::string Intent::step_key(std::size_t step) const { return fmt::format("{}{:08}", prefix_, step); }

Status Intent::save_step(ledger::Transaction& transaction, const Journal& journal) const {
  StepWriter out;
  JsonObject facts;
  for (const auto& fact : journal.invocation.facts) {
    const Json* saved = saved_facts_.if_contains(fact.key());
    if (saved == nullptr || *saved != fact.value()) facts[fact.key()] = fact.value();
  }
  JsonArray effects;
  for (std::size_t i = saved_effects_; i < journal.inner.size(); ++i) effects.push_back(out.effect(journal.inner[i]));
  JsonArray attachments;
  for (std::size_t i = saved_attachments_; i < journal.attachments.size(); ++i) {
    const auto& [name, object] = journal.attachments[i];
    if (object.pieces) continue;  // A call that was cut off cannot be replayed, so it needs no knowledge.
    if (!object.payload) return fail("the attachment \"{}\" has no bytes", name);
    attachments.push_back({{"name", name}, {"kind", object.kind}, {"bytes", out.bytes(*object.payload)}});
  }
  JsonObject step{
      {"facts", std::move(facts)}, {"effects", std::move(effects)}, {"attachments", std::move(attachments)}};
  // Another process may have taken the call for dead while the database was away; then it must not act again.
  if (open() && !WARRANT_TRY(transaction.get(kIntentSpace, step_key(0))))
    return fail("the call has already been recorded as cut off");
  if (!open()) step["opening"] = save_opening(journal, out);
  if (!open() && !journal.retry_key.empty()) {
    WARRANT_TRY(transaction.put({.space = std::string(kRetrySpace), .key = journal.retry_row, .value = ""}));
  }
  WARRANT_TRY(
      transaction.put({.space = std::string(kIntentSpace), .key = step_key(steps_), .value = out.finish(step)}));
  return {};
}

void Intent::advance(const Journal& journal) {
  ++steps_;
  saved_effects_ = journal.inner.size();
  saved_attachments_ = journal.attachments.size();
  saved_facts_ = journal.invocation.facts;
}

Result<bool> Intent::close(ledger::Transaction& transaction) const {
  const bool present = WARRANT_TRY(transaction.get(kIntentSpace, step_key(0))).has_value();
  // One step more, in case the last was committed though the store could not say so.
  for (std::size_t step = 0; step <= steps_; ++step) {
    WARRANT_TRY(transaction.put({.space = std::string(kIntentSpace), .key = step_key(step)}));
  }
  return present;
}

Status recover_under(ledger::Ledger& ledger, std::string_view lock) {
  for (const auto& [call, steps] : WARRANT_TRY(open_intents(ledger, fmt::format("{}\n", lock))))
    WARRANT_TRY(abandon(ledger, steps));
  return {};
}

Json list_update(JsonObject items) {
  JsonObject update;
  update[kListUpdate] = std::move(items);
  return update;
}

Status recover(ledger::Ledger& ledger) {
  std::set<std::string> locks;
  for (const auto& [call, steps] : WARRANT_TRY(open_intents(ledger, ""))) locks.insert(call.substr(0, call.find('\n')));
  for (const std::string& name : locks) {
    const ledger::Lock lock = WARRANT_TRY(ledger.store().lock(name, {}));
    if (lock.held() && !lock.nested()) WARRANT_TRY(recover_under(ledger, name));
  }
  return {};
}

Result<std::size_t> count_open_intents(const ledger::Ledger& ledger) {
  return WARRANT_TRY(open_intents(ledger, "")).size();
}

}  // namespace warrant::broker
