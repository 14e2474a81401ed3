#include "tools/reports/report_tools.h"

#include "base/text.h"
#include "tools/checkout/snapshot.h"

namespace warrant::tools {
namespace {

// Null without an episode.
Result<std::shared_ptr<reports::Examination>> examine_if_any(reports::Examiner& examiner, std::string_view episode,
                                                             const std::string& report, reports::Period period = {}) {
  if (episode.empty()) return nullptr;
  return examiner.examine(episode, report, period);
}

}  // namespace

std::shared_ptr<reports::Examiner> make_examiner(const std::shared_ptr<ledger::Ledger>& ledger) {
  return std::make_shared<reports::Examiner>(*ledger, [ledger](const broker::Episode& episode) -> Status {
    WARRANT_TRY(take_snapshot(*ledger, episode.id, "report"));
    return {};
  });
}

void add_report_tools(broker::ToolTable& tools, std::shared_ptr<reports::Examiner> examiner,
                      std::shared_ptr<LiveGrounds> grounds, const claims::Policy& policy,
                      std::function<void(const reports::JudgedDocument&)> listener) {
  broker::Tool tool;
  tool.name = "verify_report";
  tool.title = "Check a work report";
  tool.description =
      "Check your summary against the record of this episode before you hand it in. Each sentence about files, checks, "
      "contracts, tests or runs gets a verdict with the log entries behind it, and `detail` says what to run or "
      "correct. `unmentioned_changes` lists files that you changed and did not name.";
  tool.input_schema = *parse_json(R"({
    "type": "object", "required": ["report"], "additionalProperties": false,
    "properties": {
      "report": {"type": "string", "description": "The summary, as plain text or Markdown"},
      "reference": {"type": "string", "description": "A label of your own for the record, such as a ticket number"}}
  })")
                           ->if_object();
  tool.output_schema = *parse_json(R"({
    "type": "object",
    "properties": {
      "status": {"type": "string"}, "reason": {"type": "string"}, "detail": {"type": "string"},
      "sentences": {"type": "array"}, "conflicts": {"type": "array"}, "unmentioned_changes": {"type": "array"}}
  })")
                            ->if_object();
  tool.effect = "Claims.Report";
  // Not `in_episode`, whose lock the snapshot needs. The operator alone can call it without an episode.
  tool.plan = [](const JsonObject& arguments) -> std::optional<std::string> {
    if (!trim(string_at(arguments, "report").value_or("")).empty()) return std::nullopt;
    return "the report is empty";
  };
  tool.handle = [examiner = std::move(examiner), grounds = std::move(grounds), policy,
                 listener = std::move(listener)](broker::Call& call) -> Result<JsonObject> {
    const std::string report(call.text("report"));
    const auto examination = examine_if_any(*examiner, call.caller().episode, report);
    if (!examination) return broker::refusal(examination.error().message);
    const std::shared_ptr<const Grounds> current = grounds->current();
    const auto document =
        reports::judge_document(report, current->verifier(), policy, examination->get(), {.now = current_day(call)});
    if (!document) return broker::refusal(document.error().message);
    WARRANT_TRY(current->keep(call));
    if (*examination) call.note("log_size", Json((*examination)->inquiry().activity().log_size()));
    if (listener) listener(*document);
    return reports::document_json(*document);
  };
  tools.add(std::move(tool));
}

Result<JsonObject> record_report(broker::Broker& broker, const std::string& episode, const std::string& report,
                                 const std::string& reference) {
  const broker::Request request{.tool = "verify_report", .arguments = {{"report", report}}, .reference = reference};
  broker::Reply reply = WARRANT_TRY(broker.call(broker::Caller::the_operator(episode), request));
  if (reply.ending != broker::Ending::kOk) return fail("{}", string_at(reply.body, "refused").value_or("refused"));
  return std::move(reply.body);
}

Result<broker::Replayed> replay_report(const ledger::Ledger& ledger, const ledger::Record& record) {
  const RecordedGrounds grounds = WARRANT_TRY(RecordedGrounds::read(ledger, record));
  const std::string report(string_at(WARRANT_TRY(ledger.json(record.input)), "report").value_or(""));
  reports::Examiner examiner(ledger);
  const reports::Period period{.before = integer_at(record.invocation.facts, "log_size").value_or(record.entry.index)};
  const auto examination = WARRANT_TRY(examine_if_any(examiner, record.invocation.episode, report, period));
  const auto document = WARRANT_TRY(
      reports::judge_document(report, grounds.verifier, grounds.policy, examination.get(), {.now = grounds.now}));
  return grounds.compare(ledger, record, reports::document_json(document));
}

}  // namespace warrant::tools
