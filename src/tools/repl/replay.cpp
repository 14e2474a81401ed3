#include "tools/repl/replay.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "tools/repl/lisp_worker.h"

namespace warrant::tools {
namespace {

constexpr std::string_view kEvaluationAttachment = "evaluation";
constexpr std::string_view kEvaluationKind = "warrant/evaluation/v1";

Result<JsonObject> evaluation_in(const ledger::Ledger& ledger, const ledger::Record& record) {
  const ledger::Object* attached = record.attachment(kEvaluationAttachment);
  return attached == nullptr ? JsonObject() : ledger.json(*attached);
}

// The steps that the session held when the call began, oldest first.
Result<std::vector<JsonObject>> steps_before(const ledger::Ledger& ledger, const ledger::Record& call) {
  const ledger::Filter earlier{
      .before = call.entry.index, .episode = call.invocation.episode, .tool = call.invocation.tool};
  std::vector<JsonObject> steps;
  WARRANT_TRY(ledger.scan(earlier, [&](ledger::Record& record) -> Status {
    if (record.invocation.credential != call.invocation.credential) return {};
    const JsonObject evaluation = WARRANT_TRY(evaluation_in(ledger, record));
    if (bool_at(evaluation, "cleared") == true) steps.clear();
    const JsonObject* step = object_at(evaluation, "step");
    if (step != nullptr && bool_at(evaluation, "kept") == true) steps.push_back(*step);
    return {};
  }));
  return steps;
}

// Less what differs from one evaluation to the next.
std::string comparable_result(JsonObject result) {
  for (const std::string_view member : {"world", "meta", "warning"}) result.erase(member);
  return to_canonical_json(result);
}

}  // namespace

void attach_evaluation(broker::Call& call, const RunPolicy& policy, const JsonObject& ending) {
  JsonObject evaluation{{"policy", policy.json()}};
  for (const std::string_view member : {"step", "kept", "cleared"}) {
    if (const Json* value = ending.if_contains(member)) evaluation[member] = *value;
  }
  call.attach(std::string(kEvaluationAttachment), ledger::Object::of(kEvaluationKind, to_json(evaluation)));
}

Result<broker::Replayed> replay_evaluation(const ledger::Ledger& ledger, const ledger::Record& record) {
  const JsonObject evaluation = WARRANT_TRY(evaluation_in(ledger, record));
  const JsonObject* policy = object_at(evaluation, "policy");
  if (policy == nullptr) return fail("the sandbox stopped entry {}, so it has no result to repeat", record.entry.index);

  LispWorker worker = WARRANT_TRY(LispWorker::start(RunPolicy::from_json(*policy)));
  std::vector<std::string> warnings;
  for (const JsonObject& step : WARRANT_TRY(steps_before(ledger, record))) {
    warnings.push_back(WARRANT_TRY(worker.restore(step)));
  }
  std::erase(warnings, "");

  JsonObject arguments = WARRANT_TRY(ledger.json(record.input));
  JsonObject message{{"request", lisp_request(std::move(arguments))}};
  if (const JsonObject* step = object_at(evaluation, "step")) message["as"] = *step;
  Result<JsonObject> ending = worker.exchange(message);
  JsonObject result = ending ? tool_result_of(*std::move(ending)) : WARRANT_TRY(lost_worker_result(ending.error()));
  const bool same = comparable_result(result) == comparable_result(WARRANT_TRY(ledger.json(record.output)));
  return broker::Replayed{.same = same, .output = std::move(result), .detail = join(warnings, "\n")};
}

}  // namespace warrant::tools
