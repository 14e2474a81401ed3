// `warrant verify`: one claim, one reply, a batch of either, or a document.
#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/file.h"
#include "cli/claim_options.h"
#include "cli/command.h"
#include "cli/replay.h"
#include "cli/state_options.h"
#include "cli/verify/batch.h"
#include "cli/verify/document.h"
#include "cli/verify/judge.h"
#include "tools/claims/claim_tools.h"
#include "tools/reports/report_tools.h"

namespace warrant::cli {
namespace {

Result<int> verify_one(const Arguments& arguments, std::string_view tool) {
  std::string text = arguments.value_or("claim", arguments.value_or("formula", ""));
  if (text == "-") text = WARRANT_TRY(read_text_file("-"));
  // An episode records a claim about its work as a report.
  if (arguments.has("episode") && arguments.has("record")) return verify_document(arguments, text, "claim");
  JsonObject request = WARRANT_TRY(setting_of(arguments));
  request[arguments.has("formula") ? "formula" : tool == tools::kCheckReply ? "text" : "claim"] = text;
  if (const auto context = arguments.value("context")) request["context"] = *context;
  return answer_once(arguments, tool, std::move(request));
}

Status check_combination(const Arguments& arguments) {
  const auto has = [&](std::string_view key) { return arguments.has(key); };
  if (std::ranges::count_if(std::array{"claim", "formula", "batch", "document"}, has) != 1) {
    return fail(
        "give one claim in quotes, or --formula JSON, --batch FILE or --document FILE; see `warrant verify --help`");
  }
  if (has("reference") && !has("record")) return fail("--reference labels an entry of the log, so it needs --record");
  if (has("formula") && (has("reply") || has("episode"))) return fail("--formula takes neither --reply nor --episode");
  if (has("messages") && (has("document") || has("episode")))
    return fail("--messages takes neither --document nor --episode");
  if (arguments.value("messages") == "-" && std::ranges::any_of(std::array{"claim", "formula", "batch"}, [&](auto key) {
        return arguments.value(key) == "-";
      })) {
    return fail("only one thing can be read from standard input; put the messages into a file");
  }
  if (has("batch") && has("context")) return fail("with --batch, give each line its own \"context\"");
  if (has("reply") && (has("episode") || has("document")))
    return fail("--reply takes neither --episode nor --document");
  if (has("batch") && has("episode") && has("record")) return fail("to record work in an episode, use --document");
  if ((has("lenient") || has("require-mentions")) && !has("document")) {
    return fail("--lenient and --require-mentions need --document");
  }
  return {};
}

Result<int> run_verify(const Arguments& arguments) {
  WARRANT_TRY(check_combination(arguments));
  if (const auto path = arguments.value("document")) {
    return verify_document(arguments, WARRANT_TRY(read_text_file(*path)), *path);
  }
  const std::string_view tool = arguments.has("reply") ? tools::kCheckReply : tools::kCheckClaim;
  if (!arguments.has("batch")) return verify_one(arguments, tool);
  const JsonObject defaults = WARRANT_TRY(setting_of(arguments));
  const Judge judge = WARRANT_TRY(open_judge(arguments));
  return run_batch(arguments.value_or("batch", ""), tool, defaults, judge);
}

const Registration kVerify([] {
  return Command{
      .name = "verify",
      .summary = "Check a claim, reply or report against your own data or the record of an episode",
      .example =
          "warrant verify -k products.csv 'The Summit Tent costs $310.'\n"
          "warrant verify -k products.csv --reply 'Hi! It costs $310.' --context 'How much is the Summit Tent?'\n"
          "warrant verify --messages conversation.json --reply 'Your total is $86.50.'\n"
          "warrant verify -k products.csv --batch claims.jsonl\n"
          "warrant verify --episode fix-cart --document report.md",
      .options = with_state_options(with_claim_options(with_setting_options({
          value_option("claim", "TEXT", "The claim or reply; - reads it from standard input"),
          value_option("--formula", "JSON", "In place of a claim, a formula that is true or false"),
          value_option("--batch", "FILE",
                       R"(Answer each line of {"id","claim"} with a line of JSON; - is standard input)"),
          flag_option("--reply",
                      R"(Judge a whole reply: send, review or block. Batch lines are {"id","text","context"})"),
          value_option("--context", "TEXT",
                       R"(The message that it answers, which resolves "it" and is never evidence)"),
          value_option("--document", "FILE", "Judge each sentence of a Markdown or text file"),
          value_option("--episode", "ID", "Take the record of this episode as knowledge too"),
          flag_option("--lenient", "With --document, let sentences pass that there is no means to check"),
          flag_option("--require-mentions", "With --document, fail if a changed file goes unmentioned"),
          flag_option("--record", "Put the verdict on the log, with the knowledge that it used"),
          value_option("--reference", "LABEL", "With --record, a label of your own, such as a ticket number"),
          json_option(),
      }))),
      .run = run_verify,
      .configurable = true};
});

const ReplayRegistration kJudgements({"check_claim", "check_reply", "compute"}, tools::replay_judgement);
const ReplayRegistration kReports({"verify_report"}, tools::replay_report);

}  // namespace
}  // namespace warrant::cli
