// `warrant audit`: checks the whole record, or one receipt with no state at all.
#include "ledger/audit.h"

#include <optional>

#include "base/terminal.h"
#include "base/text.h"
#include "broker/recovery.h"
#include "cli/command.h"
#include "cli/record_options.h"
#include "cli/record_view.h"
#include "cli/state_options.h"
#include "ledger/limits.h"
#include "ledger/proof/receipt_check.h"

namespace warrant::cli {
namespace {

// The key itself, or a file that holds it.
Result<ledger::PublicKey> read_public_key(const std::string& given) {
  if (auto key = ledger::PublicKey::parse(trim(given))) return key;
  std::error_code ignored;
  const std::string text = std::filesystem::exists(given, ignored) ? WARRANT_TRY(read_text_file(given)) : given;
  if (text.starts_with("PRIVATE+"))
    return fail("--key was given the secret signing key; give the public key that `warrant key show` prints");
  const auto shown = parse_json(text);
  auto key = ledger::PublicKey::parse(shown && shown->is_object() ? string_at(shown->get_object(), "key").value_or("")
                                                                  : trim(text));
  if (!key)
    return fail("--key takes a public key as `warrant key show` prints it (NAME+ID+BASE64), or a file that holds one");
  return key;
}

int print_audit(const Arguments& arguments, const ledger::AuditReport& report, const std::string& verdict,
                const JsonObject& more = {}) {
  if (arguments.has("json")) {
    JsonObject result = ledger::audit_json(report);
    for (const auto& member : more) result[member.key()] = member.value();
    print_json(result);
  } else {
    const Painter paint(stdout);
    for (const auto& problem : report.problems)
      fmt::print("{}: {}\n", paint(Colour::kRed, problem.kind), terminal_safe(problem.detail));
    for (const auto& note : report.notes) fmt::print("{}: {}\n", paint(Colour::kYellow, "note"), terminal_safe(note));
    fmt::print("{}: {}\n", report.ok() ? paint(Colour::kGreen, "ok") : paint(Colour::kRed, "FAILED"),
               report.ok() ? terminal_safe(verdict) : count_of(report.problems.size(), "problem"));
  }
  return report.ok() ? kExitSuccess : kExitNegative;
}

std::string sound_in_words(const ledger::AuditReport& report, const std::optional<std::string>& kept) {
  std::string words = count_of(report.entries, "entry", "entries");
  if (report.erased > 0) words += fmt::format(" ({} erased)", report.erased);
  words += fmt::format(" and {} check against the key {}", count_of(report.objects, "object"), report.key);
  if (kept)
    words +=
        fmt::format("; the log has only grown since the checkpoint of size {}", ledger::Checkpoint::peek(*kept)->size);
  return words;
}

Result<int> audit_receipt(const Arguments& arguments, const ledger::AuditOptions& options) {
  if (!options.key) return fail("--receipt needs --key: the log's public key, from a source that you trust");
  const std::string path = *arguments.value("receipt");
  const auto parsed = parse_json(WARRANT_TRY(read_text_file(path, ledger::kReceiptSize)));
  if (!parsed || !parsed->is_object()) {
    return fail("{} is not a receipt: {}", path, parsed ? "it is not a JSON object" : parsed.error().message);
  }
  const auto key = WARRANT_TRY(ledger::PublicKey::parse(*options.key));
  auto checked = WARRANT_TRY(ledger::check_receipt(parsed->get_object(), key, options.checkpoint));
  ledger::AuditReport report{.entries = checked.records.size(),
                             .checkpoint = std::string(string_at(parsed->get_object(), "checkpoint").value_or("")),
                             .key = *options.key,
                             .problems = std::move(checked.problems)};
  if (checked.omitted > 0)
    report.notes.push_back(fmt::format("the receipt leaves out {}", count_of(checked.omitted, "attachment")));
  const Painter paint(stdout);
  JsonArray records;
  for (const ledger::Record& record : checked.records) {
    report.erased += record.erased_by ? 1 : 0;
    report.objects += record.objects.size();
    records.emplace_back(entry_summary_json(record));
    if (!arguments.has("json")) fmt::print("{}\n", entry_line(record, paint));
  }
  report.objects -= checked.omitted;
  return print_audit(arguments, report, sound_in_words(report, options.checkpoint), {{"records", std::move(records)}});
}

Result<ledger::AuditReport> audit_state(const Arguments& arguments, ledger::AuditOptions options) {
  const auto ledger = open_ledger(arguments, ledger::Access::kRead);
  if (!ledger && ledger.error().code == ledger::kDamaged) {
    return ledger::AuditReport{.problems = {{.kind = "storage", .detail = ledger.error().message}}};
  }
  if (!ledger) return fail(ledger.error());
  std::optional<ProgressBar> bar;
  options.progress = [&](std::uint64_t done, std::uint64_t total) {
    (bar ? *bar : bar.emplace("auditing", total)).update(done);
  };
  ledger::AuditReport report = WARRANT_TRY(ledger::audit(**ledger, options));
  if (const std::size_t open = broker::count_open_intents(**ledger).value_or(0); open > 0) {
    report.notes.push_back(
        fmt::format("{} announced an effect and not ended; `warrant log` records any that were cut off",
                    count_of(open, "call has", "calls have")));
  }
  return report;
}

Result<int> run_audit(const Arguments& arguments) {
  ledger::AuditOptions options;
  if (const auto path = arguments.value("checkpoint")) options.checkpoint = WARRANT_TRY(read_checkpoint_file(*path));
  if (const auto key = arguments.value("key")) options.key = WARRANT_TRY(read_public_key(*key)).text();
  if (arguments.has("receipt")) return audit_receipt(arguments, options);
  const ledger::AuditReport report = WARRANT_TRY(audit_state(arguments, options));
  return print_audit(arguments, report, sound_in_words(report, options.checkpoint));
}

const Registration kAudit([] {
  return Command{
      .name = "audit",
      .summary = "Check every hash, link and signature of the record, or of a receipt",
      .example = "warrant audit --checkpoint kept.txt",
      .options = with_state_options(
          {value_option("--checkpoint", "FILE", "Also prove that the log has only grown since this checkpoint"),
           value_option("--receipt", "FILE", "Check this receipt instead; no state is needed"),
           value_option("--key", "KEY", "The public key that you trust, or a file that holds it"), json_option()}),
      .run = run_audit};
});

}  // namespace
}  // namespace warrant::cli
