// `warrant compute`: the value of a formula, with a sentence that verifies.
#include <utility>

#include "base/file.h"
#include "cli/claim_options.h"
#include "cli/command.h"
#include "cli/state_options.h"
#include "cli/verify/judge.h"

namespace warrant::cli {
namespace {

Result<int> run_compute(const Arguments& arguments) {
  if (arguments.has("policy")) print_notice("warning: --policy has no effect where no claim is judged");
  const std::string formula = arguments.value_or("formula", "");
  JsonObject request = WARRANT_TRY(setting_of(arguments));
  request["formula"] = formula == "-" ? WARRANT_TRY(read_text_file("-")) : formula;
  return answer_once(arguments, tools::kCompute, std::move(request));
}

const Registration kComputeCommand([] {
  return Command{
      .name = "compute",
      .summary = "Work out a count, sum or other figure from your data, with a sentence that verifies",
      .example = R"(warrant compute -k products.csv '{"count": {"rows": "products"}}')",
      .options = with_state_options(with_claim_options(with_setting_options({
          required(value_option("formula", "JSON", "What to work out; - reads it from standard input")),
          flag_option("--record", "Put the result on the log, with the knowledge that it used"),
          value_option("--reference", "LABEL", "With --record, a label of your own, such as a ticket number"),
          json_option(),
      }))),
      .run = run_compute,
      .configurable = true};
});

}  // namespace
}  // namespace warrant::cli
