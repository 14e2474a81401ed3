#include "tools/claims/judgement.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/text.h"
#include "claims/conversation/inquiry.h"
#include "claims/queries.h"
#include "claims/staleness.h"
#include "knowledge/remote/consult.h"
#include "tools/claims/lookup.h"

namespace warrant::tools {
namespace {

Result<std::string_view> text_argument(const JsonObject& arguments, std::string_view name) {
  if (const auto text = string_at(arguments, name)) return *text;
  return arguments.contains(name) ? fail("\"{}\" must be a string", name) : fail("\"{}\" is missing", name);
}

Result<std::vector<claims::TextTriple>> triples_in(const Json& list) {
  const auto is_triple = [](const Json& each) {
    return each.is_array() && each.get_array().size() == 3 && std::ranges::all_of(each.get_array(), &Json::is_string);
  };
  if (!list.is_array() || list.get_array().empty() || !std::ranges::all_of(list.get_array(), is_triple)) {
    return fail("\"triples\" must hold one or more lists of three strings: subject, relation and value");
  }
  std::vector<claims::TextTriple> triples;
  for (const Json& each : list.get_array()) {
    const auto term = [&](std::size_t at) { return std::string(each.get_array()[at].get_string()); };
    triples.push_back({term(0), term(1), term(2)});
  }
  return triples;
}

// Models often give a nested argument as a string of JSON.
Result<Json> formula_in(const JsonObject& arguments) {
  const Json* given = arguments.if_contains("formula");
  if (given == nullptr) return fail(R"("formula" is missing)");
  if (!given->is_string() || !trim(given->get_string()).starts_with('{')) return *given;
  Result<Json> parsed = parse_json(given->get_string());
  if (!parsed) return fail("the formula is not JSON: {}", parsed.error().message);
  return parsed;
}

// All the words that may name something.
std::string words_asked(const JsonObject& arguments) {
  std::vector<std::string> pieces;
  for (const std::string_view name : {"claim", "text", "triples", "formula", "query"}) {
    if (const Json* member = arguments.if_contains(name))
      pieces.push_back(member->is_string() ? std::string(member->get_string()) : to_json(*member));
  }
  return join(pieces, "\n");
}

Result<claims::Verdict> verdict_on(const JsonObject& arguments, const claims::Inquiry& inquiry,
                                   const claims::Policy& policy) {
  const auto has = [&](std::string_view name) { return arguments.contains(name); };
  if (std::ranges::count_if(std::array{"claim", "triples", "formula"}, has) > 1)
    return fail(R"(give only one of "claim", "triples" and "formula")");
  if (has("formula"))
    return verify_formula(inquiry.verifier, WARRANT_TRY(formula_in(arguments)), policy, inquiry.options);
  if (!has("triples"))
    return inquiry.verifier.verify(WARRANT_TRY(text_argument(arguments, "claim")), policy, inquiry.options);
  const auto triples = WARRANT_TRY(triples_in(arguments.at("triples")));
  return inquiry.verifier.verify_triples(triples, policy, inquiry.options);
}

Result<JsonObject> look_up_everywhere(const JsonObject& arguments, const claims::Verifier& verifier) {
  const std::string_view query = WARRANT_TRY(text_argument(arguments, "query"));
  const std::int64_t first = arguments.contains("offset") ? integer_at(arguments, "offset").value_or(-1) : 0;
  if (first < 0) return fail(R"("offset" must be the next_offset of an earlier answer)");
  const auto offset = static_cast<std::size_t>(first);
  JsonObject found = WARRANT_TRY(look_up(*verifier.knowledge(), query, offset));
  if (!verifier.knowledge()->has_remote_sources()) return found;
  knowledge::Transcript unkept;
  const knowledge::Consultation consulted = consult(*verifier.knowledge(), {std::string(query)},
                                                    verifier.transcript() != nullptr ? *verifier.transcript() : unkept);
  if (consulted.knowledge) found = WARRANT_TRY(look_up(*consulted.knowledge, query, offset));
  if (!consulted.failures.empty()) found["detail"] = join(consulted.failures, " ");
  return found;
}

Result<JsonObject> answer_query(std::string_view tool, const JsonObject& arguments, const claims::Inquiry& inquiry) {
  if (tool == kLookup) return look_up_everywhere(arguments, inquiry.verifier);
  // A figure may depend on rows that it does not cite.
  if (const auto& known = *inquiry.verifier.knowledge(); tool == kCompute && !known.stale_files().empty())
    return fail("stale: {}", claims::stale_detail(known));
  if (tool == kCompute) return compute(inquiry.verifier, WARRANT_TRY(formula_in(arguments)), inquiry.options);
  if (!arguments.contains("table")) return describe_knowledge(inquiry.verifier);
  return describe_knowledge(inquiry.verifier, WARRANT_TRY(text_argument(arguments, "table")));
}

}  // namespace

Result<Judgement> judge_arguments(std::string_view tool, const JsonObject& arguments, const claims::Verifier& verifier,
                                  const claims::Policy& policy, claims::VerifyOptions options) {
  const auto inquiry =
      WARRANT_TRY(claims::Inquiry::open(verifier, arguments, words_asked(arguments), std::move(options)));
  const auto marked = [&](auto answer) {
    inquiry.mark(answer);
    return Judgement{std::move(answer), inquiry.set_aside};
  };
  if (tool == kCheckClaim) return marked(WARRANT_TRY(verdict_on(arguments, inquiry, policy)));
  if (tool != kCheckReply) return marked(WARRANT_TRY(answer_query(tool, arguments, inquiry)));
  const std::string_view text = WARRANT_TRY(text_argument(arguments, "text"));
  return marked(WARRANT_TRY(claims::check_reply(inquiry.verifier, text, inquiry.options, policy)));
}

JsonObject judgement_json(const Judgement& judgement) {
  const auto* verdict = std::get_if<claims::Verdict>(&judgement.answer);
  const auto* reply = std::get_if<claims::ReplyVerdict>(&judgement.answer);
  JsonObject json = verdict != nullptr ? claims::to_json(*verdict)
                    : reply != nullptr ? claims::to_json(*reply)
                                       : std::get<JsonObject>(judgement.answer);
  if (!judgement.set_aside.empty()) json["set_aside"] = json_strings(judgement.set_aside);
  return json;
}

bool is_favourable(const Judgement& judgement) {
  if (const auto* verdict = std::get_if<claims::Verdict>(&judgement.answer)) return verdict->verified();
  if (const auto* reply = std::get_if<claims::ReplyVerdict>(&judgement.answer))
    return reply->decision == claims::Decision::kSend;
  const Json* value = std::get<JsonObject>(judgement.answer).if_contains("value");
  return value == nullptr || !value->is_null();
}

}  // namespace warrant::tools
