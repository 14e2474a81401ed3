#include "tools/claims/judgement.h"

#include <algorithm>
#include <vector>

#include "claims/conversation/setting.h"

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

}  // namespace

Result<Judgement> judge_arguments(std::string_view tool, const JsonObject& arguments, const claims::Verifier& verifier,
                                  const claims::Policy& policy, claims::VerifyOptions options) {
  WARRANT_TRY(claims::read_setting(arguments, options));
  if (!options.now) options.now = claims::today();
  if (tool == kCheckReply) {
    const std::string_view text = WARRANT_TRY(text_argument(arguments, "text"));
    return Judgement(WARRANT_TRY(claims::check_reply(verifier, text, options, policy)));
  }
  if (const Json* list = arguments.if_contains("triples")) {
    if (arguments.contains("claim")) return fail(R"(give either "claim" or "triples", not both)");
    const auto triples = WARRANT_TRY(triples_in(*list));
    return Judgement(WARRANT_TRY(verifier.verify_triples(triples, policy, options)));
  }
  const std::string_view claim = WARRANT_TRY(text_argument(arguments, "claim"));
  return Judgement(WARRANT_TRY(verifier.verify(claim, policy, options)));
}

JsonObject judgement_json(const Judgement& judgement) {
  return std::visit([](const auto& verdict) { return claims::to_json(verdict); }, judgement);
}

bool is_favourable(const Judgement& judgement) {
  if (const auto* verdict = std::get_if<claims::Verdict>(&judgement)) return verdict->verified();
  return std::get<claims::ReplyVerdict>(judgement).decision == claims::Decision::kSend;
}

}  // namespace warrant::tools
