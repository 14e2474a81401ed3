#include "cli/verify/judge.h"

#include <memory>
#include <utility>

#include "base/file.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/unicode.h"
#include "claims/conversation/inquiry.h"
#include "claims/conversation/setting.h"
#include "claims/dictionary/dictionary.h"
#include "cli/claim_options.h"
#include "cli/state_options.h"
#include "knowledge/live_knowledge.h"
#include "knowledge/load.h"
#include "tools/claims/brief.h"
#include "tools/reports/report_tools.h"

namespace warrant::cli {
namespace {

Result<Judge> direct_judge(const Arguments& arguments, const tools::RuntimeOptions& options) {
  const auto live = WARRANT_TRY(knowledge::LiveKnowledge::open(
      options.knowledge,
      claims::with_dictionary(knowledge::default_load_options(), options.phrasings, !options.knowledge.empty())));
  WARRANT_TRY(claims::check_dictionary(live->current(), options.phrasings));
  for (const std::string& warning : live->current()->warnings()) options.warn(warning);
  live->on_reload([options](const auto& loaded) { tools::report_reload(loaded, options); });
  if (options.watch) live->watch();
  const auto grounds = std::make_shared<tools::LiveGrounds>(live, options.phrasings);
  const auto examiner = WARRANT_TRY(open_examiner(arguments));
  return Judge([grounds, examiner, episode = arguments.value_or("episode", ""), policy = options.policy](
                   std::string_view tool, const JsonObject& given) -> Result<Judged> {
    const claims::Verifier verifier = grounds->current()->verifier();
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

// A list, the body of a request, or a log with one message on each line.
Result<Json> read_messages_file(const std::string& path) {
  const std::string text = WARRANT_TRY(read_text_file(path));
  Result<Json> whole = parse_json(text);
  if (whole && whole->is_object()) {
    for (const std::string_view key : {"messages", "input"}) {
      if (const JsonArray* list = array_at(whole->get_object(), key)) return Json(*list);
    }
    return Json(JsonArray(1, *whole));
  }
  if (whole) return whole;
  JsonArray messages;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (trim(line).empty()) continue;
    Result<Json> message = parse_json(line);
    if (!message && messages.empty()) break;
    if (!message)
      return fail("{}: {}", path, replace_all(message.error().message, "line 1,", fmt::format("line {},", number)));
    messages.push_back(*std::move(message));
  }
  if (messages.empty()) return fail("{}: {}", path, whole.error().message);
  return Json(std::move(messages));
}

void print_judgement(const tools::Judgement& judgement) {
  const Painter paint(stdout);
  if (const auto* verdict = std::get_if<claims::Verdict>(&judgement.answer)) {
    fmt::print("{}", claims::render(*verdict, paint));
  } else if (const auto* reply = std::get_if<claims::ReplyVerdict>(&judgement.answer)) {
    fmt::print("{}", claims::render(*reply, paint));
  } else {
    fmt::print("{}\n",
               terminal_safe(tools::brief_computation(std::get<JsonObject>(judgement.answer)), LineBreaks::kKeep));
  }
  for (const std::string& note : judgement.set_aside) fmt::print("set aside: {}\n", terminal_safe(note));
}

// A batch may bring its knowledge line by line, so only a request can show that there is none.
Judge warning_of_no_knowledge(Judge judge) {
  return [inner = std::move(judge), warned = std::make_shared<bool>()](std::string_view tool, JsonObject given) {
    if (!claims::supplies_knowledge(given) && !std::exchange(*warned, true))
      print_notice("warning: there is no knowledge to check against; name a file with -k");
    return inner(tool, std::move(given));
  };
}

}  // namespace

Result<claims::Verifier> load_verifier(const tools::RuntimeOptions& options) {
  const knowledge::KnowledgePtr known =
      WARRANT_TRY(claims::load_described(options.knowledge, options.phrasings, knowledge::default_load_options()));
  for (const std::string& warning : known->warnings()) options.warn(warning);
  return claims::Verifier(known, options.phrasings);
}

Result<std::shared_ptr<reports::Examiner>> open_examiner(const Arguments& arguments) {
  if (!arguments.has("episode")) return nullptr;
  return tools::make_examiner(WARRANT_TRY(open_ledger(arguments, ledger::Access::kWrite)));
}

std::vector<Option> with_setting_options(std::vector<Option> options) {
  options.push_back(
      value_option("--messages", "FILE", "The conversation so far, as JSON. Its tool results are knowledge"));
  options.push_back(value_option("--now", "DATE", R"(Today, for tense and "next Friday"; by default the clock's)"));
  options.push_back(value_option("--you", "NAME", R"(The name or id of the row that "you" and "your" mean)"));
  options.push_back(value_option("--currency", "CODE", "The currency of amounts that state none, such as EUR"));
  return options;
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
  if (const auto path = arguments.value("messages")) setting["messages"] = WARRANT_TRY(read_messages_file(*path));
  return setting;
}

Result<Judge> open_judge(const Arguments& arguments) {
  tools::RuntimeOptions options = WARRANT_TRY(read_claim_options(arguments));
  warn_of_idle_policy(arguments, options, {.work = arguments.has("episode")});
  options.watch = arguments.has("batch");
  const bool knows_nothing = options.knowledge.empty() && !arguments.has("episode");
  if (arguments.has("record")) options.state = WARRANT_TRY(state_location(arguments));
  Judge judge =
      WARRANT_TRY(arguments.has("record") ? recording_judge(std::move(options), arguments.value_or("reference", ""))
                                          : direct_judge(arguments, options));
  return knows_nothing ? warning_of_no_knowledge(std::move(judge)) : judge;
}

Result<int> answer_once(const Arguments& arguments, std::string_view tool, JsonObject request) {
  if (arguments.has("reference") && !arguments.has("record"))
    return fail("--reference labels an entry of the log, so it needs --record");
  const Judge judge = WARRANT_TRY(open_judge(arguments));
  const Judged judged = WARRANT_TRY(judge(tool, std::move(request)));
  if (arguments.has("json")) {
    print_json(judged.json());
  } else {
    print_judgement(judged.judgement);
    if (judged.recorded) print_recorded(*judged.recorded);
  }
  return tools::is_favourable(judged.judgement) ? kExitSuccess : kExitNegative;
}

void print_recorded(const JsonObject& reply) {
  fmt::print("recorded as entry {}\n", to_json(reply.at("provenance").at("entry_index")));
}

}  // namespace warrant::cli
