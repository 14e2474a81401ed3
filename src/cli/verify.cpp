// `warrant verify`: one claim, one reply, or a batch of either.
#include <string>
#include <variant>

#include "base/file.h"
#include "base/terminal.h"
#include "cli/claim_options.h"
#include "cli/command.h"
#include "cli/replay.h"
#include "cli/state_options.h"
#include "cli/verify/batch.h"
#include "cli/verify/judge.h"
#include "tools/claims/claim_tools.h"

namespace warrant::cli {
namespace {

void print_judged(const Judged& judged) {
  const Painter paint(stdout);
  fmt::print("{}", std::visit([&](const auto& verdict) { return claims::render(verdict, paint); }, judged.judgement));
  if (judged.recorded) {
    fmt::print("recorded as entry {}\n", to_json(judged.recorded->at("provenance").at("entry_index")));
  }
}

Result<int> verify_one(const Arguments& arguments, std::string_view tool) {
  std::string text = arguments.value_or("claim", "");
  if (text == "-") text = WARRANT_TRY(read_text_file("-"));
  JsonObject request{{tool == tools::kCheckReply ? "text" : "claim", text}};
  if (const auto context = arguments.value("context")) request["context"] = *context;
  const Judge judge = WARRANT_TRY(open_judge(arguments));
  const Judged judged = WARRANT_TRY(judge(tool, std::move(request)));
  if (arguments.has("json")) {
    print_json(judged.json());
  } else {
    print_judged(judged);
  }
  return tools::is_favourable(judged.judgement) ? kExitSuccess : kExitNegative;
}

Result<int> run_verify(const Arguments& arguments) {
  const std::string_view tool = arguments.has("reply") ? tools::kCheckReply : tools::kCheckClaim;
  if (arguments.has("claim") == arguments.has("batch")) {
    return fail("give either one claim, in quotes, or --batch FILE; see `warrant verify --help`");
  }
  if (arguments.has("claim")) return verify_one(arguments, tool);
  if (arguments.has("context")) return fail("with --batch, give each line its own \"context\"");
  const Judge judge = WARRANT_TRY(open_judge(arguments));
  return run_batch(arguments.value_or("batch", ""), tool, judge);
}

const Registration kVerify([] {
  return Command{
      .name = "verify",
      .summary = "Check a claim or a whole reply against your own data",
      .example =
          "warrant verify -k products.csv 'The Summit Tent costs $310.'\n"
          "warrant verify -k products.csv --reply 'Hi! It costs $310.' --context 'How much is the Summit Tent?'\n"
          "warrant verify -k products.csv --batch claims.jsonl",
      .options = with_state_options(with_claim_options({
          value_option("claim", "TEXT", "The claim or reply; - reads it from standard input"),
          value_option("--batch", "FILE",
                       R"(Answer each line of {"id","claim"} with a line of JSON; - is standard input)"),
          flag_option("--reply",
                      R"(Judge a whole reply: send, review or block. Batch lines are {"id","text","context"})"),
          value_option("--context", "TEXT",
                       R"(The message that it answers, which resolves "it" and is never evidence)"),
          flag_option("--record", "Put the verdict on the log, with the knowledge that it used"),
          value_option("--reference", "LABEL", "With --record, a label of your own, such as a ticket number"),
          json_option(),
      })),
      .run = run_verify,
      .configurable = true};
});

const ReplayRegistration kJudgements({"check_claim", "check_reply"}, tools::replay_judgement);

}  // namespace
}  // namespace warrant::cli
