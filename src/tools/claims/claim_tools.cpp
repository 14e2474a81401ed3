#include "tools/claims/claim_tools.h"

#include <utility>

#include "base/text.h"
#include "knowledge/remote/consult.h"
#include "tools/claims/lookup.h"

namespace warrant::tools {
namespace {

broker::Tool claim_tool(std::string_view name, std::string title, std::string description, std::string_view input,
                        std::string_view output) {
  broker::Tool tool{.name = std::string(name),
                    .title = std::move(title),
                    .description = std::move(description),
                    .input_schema = parse_json(input).value().as_object(),
                    .output_schema = parse_json(output).value().as_object(),
                    .effect = "Claims.Check",
                    .open = true};
  tool.input_schema["type"] = "object";
  tool.input_schema["additionalProperties"] = false;
  tool.input_schema["properties"].as_object()["reference"] =
      JsonObject{{"type", "string"}, {"description", "A label of your own for the record, such as a ticket number"}};
  return tool;
}

broker::Tool with_setting(broker::Tool tool) {
  static const Json kSetting = parse_json(R"({
    "now": {"type": "string", "description": "Today, such as 2026-03-01, for tense and \"next Friday\". By default the clock's"},
    "you": {"type": ["string", "integer"], "description": "The name or id of the row that \"you\" and \"your\" mean"},
    "currency": {"type": "string", "description": "The code of the currency of amounts that state none, such as EUR"}})")
                                   .value();
  for (const auto& member : kSetting.get_object()) tool.input_schema["properties"].as_object().insert(member);
  return tool;
}

broker::Tool check_claim_tool() {
  return claim_tool(
      kCheckClaim, "Check a claim",
      "Check a statement against the operator's data before you rely on it or repeat it. It is verified only if every "
      "word was understood and every part has evidence. Otherwise `detail` says what to change, such as the right "
      "value. Only the reason `contradiction` means that it is false.",
      R"({"properties": {
        "claim": {"type": "string", "description": "One or more sentences of English"},
        "triples": {"type": "array", "items": {"type": "array", "items": {"type": "string"}},
                    "description": "Instead of claim: lists of subject, relation and value, named as lookup names them"},
        "context": {"type": "string", "description": "Earlier text, to which \"it\" may refer. It is never evidence"}}})",
      R"({"properties": {
        "status": {"type": "string", "enum": ["verified", "rejected"]},
        "reason": {"type": "string", "description": "Such as contradiction, ontology_gap, ambiguity or not_asserted"},
        "failed_at": {"type": "string", "description": "The first layer that failed"},
        "strength": {"type": "integer", "description": "From 0, refuted, to 5, proven"},
        "confidence": {"type": "number"},
        "detail": {"type": "string", "description": "What to change"},
        "parts": {"type": "array", "description": "Each part of the claim, with its status and evidence"},
        "layers": {"type": "array"}}})");
}

broker::Tool check_reply_tool() {
  return claim_tool(
      kCheckReply, "Check a reply",
      "Check a whole reply against the operator's data before it goes to a customer. `decision` is `send` if every "
      "sentence is verified or a courtesy, `block` if the data contradicts one, and otherwise `review`.",
      R"({"required": ["text"], "properties": {
        "text": {"type": "string", "description": "The reply, as plain text or Markdown"},
        "context": {"type": "string", "description": "The message that it answers. It is never evidence"}}})",
      R"({"properties": {
        "decision": {"type": "string", "enum": ["send", "review", "block"]},
        "detail": {"type": "string", "description": "What to change"},
        "sentences": {"type": "array", "description": "A verdict for each sentence, or the status courtesy"}}})");
}

Result<JsonObject> look_up_remotely(const claims::Verifier& verifier, std::string_view query, std::size_t offset,
                                    JsonObject local) {
  const knowledge::Consultation consulted =
      consult(*verifier.knowledge(), {std::string(query)}, *verifier.transcript());
  JsonObject found = std::move(local);
  if (consulted.knowledge) found = WARRANT_TRY(look_up(*consulted.knowledge, query, offset));
  if (!consulted.failures.empty()) found["detail"] = join(consulted.failures, " ");
  return found;
}

broker::Tool lookup_tool(std::shared_ptr<LiveGrounds> grounds) {
  broker::Tool tool = claim_tool(
      "lookup", "Look a thing up",
      "List what the operator's data says about a thing, with the names of its relations, so that you can put a claim "
      "right or find the words for one.",
      R"({"required": ["query"], "properties": {
        "query": {"type": "string", "description": "A name, part of one, or the name of a relation"},
        "offset": {"type": "integer", "minimum": 0, "description": "The next_offset of an earlier answer"}}})",
      R"({"properties": {
        "things": {"type": "array", "description": "The names that the query was taken to mean"},
        "facts": {"type": "array", "description": "Each with its triple, and its source and line unless it is derived"},
        "relations": {"type": "array", "description": "The relations of those facts; with no facts, all known ones"},
        "next_offset": {"type": "integer", "description": "Present when there are more facts"},
        "detail": {"type": "string"}}})");
  tool.handle = [grounds = std::move(grounds)](broker::Call& call) -> Result<JsonObject> {
    const std::shared_ptr<const Grounds> current = grounds->current();
    const knowledge::KnowledgePtr known = current->verifier().knowledge();
    const auto offset = static_cast<std::size_t>(integer_at(call.arguments(), "offset").value_or(0));
    Result<JsonObject> found = look_up(*known, call.text("query"), offset);
    if (found && known->has_remote_sources()) {
      found = look_up_remotely(current->verifier(), call.text("query"), offset, std::move(*found));
      WARRANT_TRY(current->keep(call));
    }
    if (!found) return broker::refusal(found.error().message);
    call.note("knowledge", Json(known->version()));
    (*found)["provenance"] = JsonObject{{"knowledge", known->version()}};
    return found;
  };
  return tool;
}

}  // namespace

void add_claim_tools(broker::ToolTable& tools, const std::shared_ptr<LiveGrounds>& grounds,
                     const claims::Policy& policy, const JudgementListener& listener) {
  for (broker::Tool tool : {with_setting(check_claim_tool()), with_setting(check_reply_tool())}) {
    tool.handle = [name = tool.name, grounds, policy, listener](broker::Call& call) -> Result<JsonObject> {
      const std::shared_ptr<const Grounds> current = grounds->current();
      const Result<Judgement> judgement =
          judge_arguments(name, call.arguments(), current->verifier(), policy, {.now = current_day(call)});
      if (!judgement) return broker::refusal(judgement.error().message);
      WARRANT_TRY(current->keep(call));
      if (listener) listener(*judgement);
      JsonObject result = judgement_json(*judgement);
      result["provenance"] = JsonObject{{"knowledge", current->verifier().knowledge()->version()}};
      return result;
    };
    tools.add(std::move(tool));
  }
  tools.add(lookup_tool(grounds));
}

Result<broker::Replayed> replay_judgement(const ledger::Ledger& ledger, const ledger::Record& record) {
  const RecordedGrounds grounds = WARRANT_TRY(RecordedGrounds::read(ledger, record));
  const JsonObject arguments = WARRANT_TRY(ledger.json(record.input));
  const Judgement judgement = WARRANT_TRY(
      judge_arguments(record.invocation.tool, arguments, grounds.verifier, grounds.policy, {.now = grounds.now}));
  return grounds.compare(ledger, record, judgement_json(judgement));
}

}  // namespace warrant::tools
