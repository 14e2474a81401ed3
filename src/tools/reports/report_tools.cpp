#include "tools/reports/report_tools.h"

#include "base/text.h"
#include "reports/document.h"
#include "tools/checkout/snapshot.h"

namespace warrant::tools {

std::shared_ptr<reports::Examiner> make_examiner(const std::shared_ptr<ledger::Ledger>& ledger) {
  return std::make_shared<reports::Examiner>(*ledger, [ledger](const broker::Episode& episode) -> Status {
    WARRANT_TRY(take_snapshot(*ledger, episode.id, "report"));
    return {};
  });
}

void add_report_tools(broker::ToolTable& tools, std::shared_ptr<reports::Examiner> examiner,
                      std::function<claims::Verifier()> verifier, const claims::Policy& policy) {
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
  })")->if_object();
  tool.output_schema = *parse_json(R"({
    "type": "object",
    "properties": {
      "status": {"type": "string"}, "reason": {"type": "string"}, "detail": {"type": "string"},
      "sentences": {"type": "array"}, "conflicts": {"type": "array"}, "unmentioned_changes": {"type": "array"}}
  })")->if_object();
  tool.effect = "Claims.Report";
  tool.in_episode = true;
  tool.plan = [](const JsonObject& arguments) -> std::optional<std::string> {
    if (!trim(string_at(arguments, "report").value_or("")).empty()) return std::nullopt;
    return "the report is empty";
  };
  tool.handle = [examiner = std::move(examiner), verifier = std::move(verifier),
                 policy](broker::Call& call) -> Result<JsonObject> {
    const std::string report(call.text("report"));
    const auto examination = examiner->examine(call.caller().episode, report);
    if (!examination) return broker::refusal(examination.error().message);
    const auto document = reports::judge_document(report, verifier(), policy, examination->get());
    return document ? reports::document_json(*document) : broker::refusal(document.error().message);
  };
  tools.add(std::move(tool));
}

}  // namespace warrant::tools
