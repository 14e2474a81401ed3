#include "tools/claims/claim_tools.h"

#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "claims/conversation/inquiry.h"
#include "knowledge/tables/words.h"
#include "tools/claims/brief.h"

namespace warrant::tools {
namespace {

constexpr std::string_view kSupplyEffect = "Claims.Supply";
constexpr std::string_view kSuppliedKind = "warrant/supplied/v1";

void add_arguments(broker::Tool& tool, std::string_view properties) {
  const Json added = parse_json(properties).value();
  tool.input_schema["properties"].as_object().insert(added.get_object().begin(), added.get_object().end());
}

broker::Tool claim_tool(std::string_view name, std::string (*brief)(const JsonObject&), std::string title,
                        std::string description, std::string_view input, std::string_view output) {
  broker::Tool tool{.name = std::string(name),
                    .title = std::move(title),
                    .description = std::move(description),
                    .input_schema = parse_json(input).value().as_object(),
                    .output_schema = parse_json(output).value().as_object(),
                    .effect = "Claims.Check",
                    .open = true,
                    .brief = brief};
  tool.input_schema["type"] = "object";
  tool.input_schema["additionalProperties"] = false;
  add_arguments(tool, R"({
    "data": {"type": "object", "description": "Knowledge for this call alone, from file names to their text or JSON. Needs the grant Claims.Supply"},
    "messages": {"type": "array", "items": {"type": "object"}, "description": "The conversation so far, in OpenAI's or Anthropic's form. Its tool results are knowledge. Needs the grant Claims.Supply"},
    "reference": {"type": "string", "description": "A label of your own for the record, such as a ticket number"}})");
  tool.output_schema["properties"].as_object()["set_aside"] =
      JsonObject{{"type", "array"}, {"description", "The tool results in messages that were not used, and why"}};
  return tool;
}

broker::Tool with_setting(broker::Tool tool) {
  add_arguments(tool, R"({
    "now": {"type": "string", "description": "Today, such as 2026-03-01, for tense and \"next Friday\". By default the clock's"},
    "you": {"type": ["string", "integer"], "description": "The name or id of the row that \"you\" and \"your\" mean"},
    "currency": {"type": "string", "description": "The code of the currency of amounts that state none, such as EUR"}})");
  return tool;
}

broker::Tool check_claim_tool() {
  return claim_tool(
      kCheckClaim, brief_verdict, "Check a claim",
      "Check a statement against the operator's data before you rely on it or repeat it. It is verified only if every "
      "word was understood and every part has evidence. Otherwise `detail` says what to change, such as the right "
      "value. Only the reason `contradiction` means that it is false.",
      R"({"properties": {
        "claim": {"type": "string", "description": "One or more sentences of English"},
        "triples": {"type": "array", "items": {"type": "array", "items": {"type": "string"}},
                    "description": "Instead of claim: lists of subject, relation and value, named as lookup names them"},
        "formula": {"description": "Instead of claim: a formula that is true or false, written as for compute"},
        "context": {"type": "string", "description": "Earlier text, to which \"it\" may refer. It is never evidence"}}})",
      R"({"properties": {
        "status": {"type": "string", "enum": ["verified", "rejected"]},
        "reason": {"type": "string", "description": "Such as contradiction, ontology_gap, ambiguity or not_asserted"},
        "failed_at": {"type": "string", "description": "The first layer that failed"},
        "strength": {"type": "integer", "description": "From 0, refuted, to 5, proven"},
        "confidence": {"type": "number"},
        "detail": {"type": "string", "description": "What to change"},
        "parts": {"type": "array", "description": "Each part of the claim, with its status and evidence"},
        "unsupported_values": {"type": "array", "description": "Figures and names that come from nowhere"},
        "layers": {"type": "array"}}})");
}

broker::Tool check_reply_tool() {
  return claim_tool(
      kCheckReply, brief_reply, "Check a reply",
      "Check a whole reply against the operator's data before it goes to a customer. `decision` is `send` if every "
      "sentence is verified or a courtesy, `block` if the data contradicts one, and otherwise `review`.",
      R"({"required": ["text"], "properties": {
        "text": {"type": "string", "description": "The reply, as plain text or Markdown"},
        "context": {"type": "string", "description": "The message that it answers. It is never evidence"}}})",
      R"({"properties": {
        "decision": {"type": "string", "enum": ["send", "review", "block"]},
        "detail": {"type": "string", "description": "What to change"},
        "corrected": {"type": "string", "description": "The reply with its wrong values put right"},
        "unsupported_values": {"type": "array", "description": "Figures and names that come from nowhere"},
        "sentences": {"type": "array", "description": "A verdict for each sentence, or the status courtesy"}}})");
}

broker::Tool lookup_tool() {
  return claim_tool(kLookup, brief_lookup, "Look a thing up",
                    "List what the operator's data and policy pages say about a thing or topic, with the names of its "
                    "relations, so that you can put a claim "
                    "right or find the words for one.",
                    R"({"required": ["query"], "properties": {
        "query": {"type": "string", "description": "A name, part of one, the name of a relation, or a topic"},
        "offset": {"type": "integer", "minimum": 0, "description": "The next_offset of an earlier answer"}}})",
                    R"({"properties": {
        "things": {"type": "array", "description": "The names that the query was taken to mean"},
        "facts": {"type": "array", "description": "Each with its triple, and its source and line unless it is derived"},
        "relations": {"type": "array", "description": "The relations of those facts; with no facts, all known ones"},
        "next_offset": {"type": "integer", "description": "Present when there are more facts"},
        "detail": {"type": "string"}}})");
}

broker::Tool describe_knowledge_tool() {
  return claim_tool(
      kDescribeKnowledge, brief_description, "Describe the knowledge",
      "List the tables of the operator's data, with their columns, units and joins. Call it before you write a "
      "formula.",
      R"({"properties": {"table": {"type": "string", "description": "One table, to see it in more detail"}}})",
      R"({"properties": {"tables": {"type": "array"}}})");
}

broker::Tool compute_tool() {
  return claim_tool(
      kCompute, brief_computation, "Compute a figure",
      "Work out a count, sum, mean, difference, share or rank from the operator's data, exactly. The `sentence` that "
      "comes back states the result in words that verify, so use it in your reply.",
      R"({"required": ["formula"], "properties": {
        "formula": {"description": "Nested objects, each one operation with its arguments. Such as {\"sum\": [{\"filter\": [\"sales\", {\"is\": [{\"cell\": \"quarter\"}, \"Q1\"]}]}, \"revenue\"]} or {\"cell\": [\"price\", \"Summit Tent\"]}. A SET is a table, a row's name, filter [SET, CLAIM], top or bottom [SET, VALUE, count?], group [column, SET] (then members [] is the group's rows), join [column, SET] or referring [table.column, SET]. A VALUE is a literal such as \"$40\", cell [column, SET?], now [], count [SET], sum, mean, median, min or max [SET, column], plus, difference, product or ratio [a, b], change [before, after], share [part, whole] or rank [SET, VALUE, CLAIM]. A CLAIM is is, below, above, at_most or at_least [a, b], filled, and, or, not, or every, some or the [SET, CLAIM]"}}})",
      R"({"properties": {
        "value": {"description": "Null where the data does not decide it"},
        "unit": {"type": "string"},
        "sentence": {"type": "string", "description": "The result in words that check_claim verifies"},
        "evidence": {"type": "array", "description": "The cells that were used"},
        "detail": {"type": "string", "description": "Why there is no value"}}})");
}

// By the words of the header alone, so that it also holds for data that was refused or could not be read.
bool may_have_private_column(std::string_view supplied, const claims::Phrasings& phrasings) {
  if (std::ranges::none_of(phrasings.column_lines, &claims::Phrasings::ColumnNote::is_private)) return false;
  const std::string text = fold_case(supplied);
  return std::ranges::any_of(phrasings.column_lines, [&](const claims::Phrasings::ColumnNote& note) {
    const std::string words = knowledge::header_key(note.header);
    return note.is_private &&
           (contains(text, fold_case(note.header)) ||
            std::ranges::all_of(split_words(words), [&](std::string_view word) { return contains(text, word); }));
  });
}

// Whoever supplies the data decides the verdict. Gives the denial, or nothing if the call may go ahead.
Result<std::optional<JsonObject>> admit_supplied(broker::Call& call, const claims::Phrasings& phrasings) {
  if (!claims::supplies_knowledge(call.arguments())) return std::nullopt;
  // The entry's input has its members sorted, and the order of a table's columns bears on the verdict.
  JsonObject members;
  for (const std::string_view name : {"data", "messages"}) {
    if (const Json* member = call.arguments().if_contains(name)) members[name] = *member;
  }
  std::string supplied = to_json(members);
  if (may_have_private_column(supplied, phrasings)) call.note("supplies_private", Json(true));
  const ledger::Effect spent = WARRANT_TRY(call.spend(kSupplyEffect));
  call.record(spent);
  if (!spent.denial.empty()) {
    JsonObject denial = broker::refusal(
        fmt::format(R"("data" and "messages" need the grant {} ({}); leave them out, or tell the operator)",
                    kSupplyEffect, spent.denial));
    denial["denial"] = spent.denial;
    return denial;
  }
  call.attach("supplied", ledger::Object::of(kSuppliedKind, std::move(supplied)));
  return std::nullopt;
}

Result<JsonObject> answer_call(broker::Call& call, std::string_view tool, const Grounds& grounds,
                               const claims::Policy& policy, const JudgementListener& listener) {
  if (auto denial = WARRANT_TRY(admit_supplied(call, grounds.verifier().phrasings()))) return *std::move(denial);
  const Result<Judgement> judgement =
      judge_arguments(tool, call.arguments(), grounds.verifier(), policy, {.now = current_day(call)});
  if (!judgement) return broker::refusal(judgement.error().message);
  const knowledge::Knowledge& known = *grounds.verifier().knowledge();
  // A listing decides nothing, so only the answers of remote sources are worth storing with it.
  if ((tool != kLookup && tool != kDescribeKnowledge) || known.has_remote_sources()) WARRANT_TRY(grounds.keep(call));
  call.note("knowledge", Json(known.version()));
  if (listener) listener(*judgement);
  JsonObject result = judgement_json(*judgement);
  result["provenance"] = JsonObject{{"knowledge", known.version()}};
  return result;
}

}  // namespace

void add_claim_tools(broker::ToolTable& tools, const std::shared_ptr<LiveGrounds>& grounds,
                     const claims::Policy& policy, const JudgementListener& listener) {
  for (broker::Tool tool : {with_setting(check_claim_tool()), with_setting(check_reply_tool()), lookup_tool(),
                            describe_knowledge_tool(), with_setting(compute_tool())}) {
    tool.handle = [name = tool.name, grounds, policy, listener](broker::Call& call) {
      return answer_call(call, name, *grounds->current(), policy, listener);
    };
    tools.add(std::move(tool));
  }
}

Result<broker::Replayed> replay_judgement(const ledger::Ledger& ledger, const ledger::Record& record) {
  const RecordedGrounds grounds = WARRANT_TRY(RecordedGrounds::read(ledger, record));
  JsonObject arguments = WARRANT_TRY(ledger.json(record.input));
  if (const ledger::Object* supplied = record.attachment("supplied")) {
    for (auto& member : WARRANT_TRY(ledger.json(*supplied))) arguments[member.key()] = std::move(member.value());
  }
  const Judgement judgement = WARRANT_TRY(
      judge_arguments(record.invocation.tool, arguments, grounds.verifier, grounds.policy, {.now = grounds.now}));
  return grounds.compare(ledger, record, judgement_json(judgement));
}

}  // namespace warrant::tools
