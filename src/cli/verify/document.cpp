#include "cli/verify/document.h"

#include <optional>
#include <utility>

#include "base/terminal.h"
#include "claims/conversation/setting.h"
#include "cli/claim_options.h"
#include "cli/state_options.h"
#include "cli/verify/judge.h"
#include "reports/document.h"
#include "tools/reports/report_tools.h"

namespace warrant::cli {
namespace {

struct DocumentOutcome {
  reports::JudgedDocument document;
  std::optional<JsonObject> recorded;  // The broker's reply, which names the entry.
};

Result<DocumentOutcome> judge_directly(const Arguments& arguments, const tools::RuntimeOptions& options,
                                       const std::string& text) {
  const claims::Verifier verifier = WARRANT_TRY(load_verifier(options));
  const auto examiner = WARRANT_TRY(open_examiner(arguments));
  std::shared_ptr<reports::Examination> examination;
  if (examiner) examination = WARRANT_TRY(examiner->examine(arguments.value_or("episode", ""), text));
  claims::VerifyOptions setting;
  WARRANT_TRY(claims::read_setting(WARRANT_TRY(setting_of(arguments)), setting));
  auto document = WARRANT_TRY(reports::judge_document(text, verifier, options.policy, examination.get(), setting));
  return DocumentOutcome{std::move(document)};
}

Result<DocumentOutcome> judge_on_record(const Arguments& arguments, tools::RuntimeOptions options,
                                        const std::string& text) {
  if (!WARRANT_TRY(setting_of(arguments)).empty())
    return fail("a recorded report takes none of --now, --you and --currency");
  DocumentOutcome outcome;
  options.state = WARRANT_TRY(state_location(arguments));
  options.on_report = [&](const reports::JudgedDocument& document) { outcome.document = document; };
  const auto runtime = WARRANT_TRY(tools::Runtime::open(std::move(options)));
  outcome.recorded = WARRANT_TRY(tools::record_report(runtime->broker(), arguments.value_or("episode", ""), text,
                                                      arguments.value_or("reference", "")));
  return outcome;
}

bool passes_gate(const reports::JudgedDocument& document, const Arguments& arguments) {
  if (arguments.has("require-mentions") && document.unmentioned && !document.unmentioned->empty()) return false;
  return arguments.has("lenient") ? !document.has_faults() : document.verified();
}

}  // namespace

Result<int> verify_document(const Arguments& arguments, const std::string& text, const std::string& name) {
  const tools::RuntimeOptions options = WARRANT_TRY(read_claim_options(arguments));
  warn_of_idle_policy(arguments, options, {.work = arguments.has("episode")});
  if (options.knowledge.empty() && !arguments.has("episode")) {
    return fail("there is nothing to check {} against; give -k FILE, --episode ID or both", name);
  }
  const DocumentOutcome outcome = WARRANT_TRY(arguments.has("record") ? judge_on_record(arguments, options, text)
                                                                      : judge_directly(arguments, options, text));
  if (arguments.has("json")) {
    print_json(outcome.recorded ? *outcome.recorded : reports::document_json(outcome.document));
  } else {
    fmt::print("{}", reports::render_document(outcome.document, name, Painter(stdout)));
    if (outcome.recorded) print_recorded(*outcome.recorded);
  }
  return passes_gate(outcome.document, arguments) ? kExitSuccess : kExitNegative;
}

}  // namespace warrant::cli
