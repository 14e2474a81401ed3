#include "cli/verify/judge.h"

#include <memory>
#include <utility>

#include "base/unicode.h"
#include "claims/conversation/setting.h"
#include "cli/claim_options.h"
#include "cli/state_options.h"
#include "knowledge/load.h"
#include "tools/reports/report_tools.h"

namespace warrant::cli {
namespace {

Result<Judge> direct_judge(const Arguments& arguments, const tools::RuntimeOptions& options) {
  const claims::Verifier verifier = WARRANT_TRY(load_verifier(options));
  const auto examiner = WARRANT_TRY(open_examiner(arguments));
  return Judge([verifier, examiner, episode = arguments.value_or("episode", ""), policy = options.policy](
                   std::string_view tool, const JsonObject& given) -> Result<Judged> {
    claims::VerifyOptions witnessed;
    if (examiner) {
      const std::string claim(string_at(given, "claim").value_or(""));
      witnessed = WARRANT_TRY(examiner->examine(episode, claim))->verify_options(verifier);
    }
    Result<tools::Judgement> judgement = tools::judge_arguments(tool, given, verifier, policy, std::move(witnessed));
    if (!judgement) return fail_with(kBadClaim, "{}", judgement.error().message);
    return Judged{*std::move(judgement)};
  });
}

Result<Judge> recording_judge(tools::RuntimeOptions options, const std::string& reference) {
  const auto latest = std::make_shared<tools::Judgement>();
  options.on_judgement = [latest](const tools::Judgement& judgement) { *latest = judgement; };
  const std::shared_ptr<tools::Runtime> runtime = WARRANT_TRY(tools::Runtime::open(std::move(options)));
  return Judge([runtime, latest, reference](std::string_view tool, JsonObject given) -> Result<Judged> {
    for (const auto& member : given) {
      // The record would mend such text, and then hold another claim than the one that was judged.
      if (member.value().is_string() && !is_valid_utf8(member.value().get_string())) {
        return fail_with(kBadClaim, "the {} is not valid UTF-8", std::string_view(member.key()));
      }
    }
    const broker::Request request{.tool = std::string(tool), .arguments = std::move(given), .reference = reference};
    broker::Reply reply = WARRANT_TRY(runtime->broker().call(broker::Caller::the_operator(), request));
    if (reply.ending == broker::Ending::kOk) return Judged{std::move(*latest), std::move(reply.body)};
    const std::string_view code = reply.ending == broker::Ending::kFailed ? "" : kBadClaim;
    return fail_with(code, "{}", string_at(reply.body, "refused").value_or("the call was refused"));
  });
}

}  // namespace

Result<claims::Verifier> load_verifier(const tools::RuntimeOptions& options) {
  knowledge::KnowledgePtr known = WARRANT_TRY(knowledge::load(options.knowledge, knowledge::default_load_options()));
  for (const std::string& warning : known->warnings()) options.warn(warning);
  return claims::Verifier(std::move(known), options.phrasings);
}

Result<std::shared_ptr<reports::Examiner>> open_examiner(const Arguments& arguments) {
  if (!arguments.has("episode")) return nullptr;
  return tools::make_examiner(WARRANT_TRY(open_ledger(arguments, ledger::Access::kWrite)));
}

Result<JsonObject> setting_of(const Arguments& arguments) {
  JsonObject setting;
  for (const std::string_view name : {"now", "you", "currency"}) {
    const auto value = arguments.value(name);
    if (!value) continue;
    claims::VerifyOptions unused;
    if (const Status read = claims::read_setting({{name, *value}}, unused); !read)
      return fail("--{} {}: {}", name, *value, read.error().message);
    setting[name] = *value;
  }
  return setting;
}

Result<Judge> open_judge(const Arguments& arguments) {
  tools::RuntimeOptions options = WARRANT_TRY(read_claim_options(arguments));
  if (options.knowledge.empty() && !arguments.has("episode")) {
    options.warn("there is no knowledge to check against; name a file with -k");
  }
  if (!arguments.has("record")) return direct_judge(arguments, options);
  options.state = WARRANT_TRY(state_location(arguments));
  return recording_judge(std::move(options), arguments.value_or("reference", ""));
}

void print_recorded(const JsonObject& reply) {
  fmt::print("recorded as entry {}\n", to_json(reply.at("provenance").at("entry_index")));
}

}  // namespace warrant::cli
