// `warrant receipt`: entries, their objects and their proofs in one file that a stranger can check.
#include "ledger/receipt.h"

#include <unistd.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/record_options.h"

namespace warrant::cli {
namespace {

// Stored knowledge has no private column, but a call's arguments are kept as they came.
Status check_nothing_is_private(const ledger::Ledger& ledger, const ledger::Filter& filter) {
  return ledger.scan(filter, [&](const ledger::Record& record) -> Status {
    if (!record.invocation.facts.contains("supplies_private")) return {};
    return fail("the data that came with entry {} may have a private column; pass --with-private to export it anyway",
                record.entry.index);
  });
}

Result<int> run_receipt(const Arguments& arguments) {
  if (!arguments.has("entry") && !has_filter(arguments)) {
    return fail("name an entry, or select several with --reference, --episode, --since or --until");
  }
  ledger::ReceiptRequest request{.attachments = !arguments.has("no-attachments"),
                                 .sources = arguments.has("with-knowledge")};
  if (request.sources && !request.attachments) return fail("give --with-knowledge or --no-attachments, not both");
  request.filter = WARRANT_TRY(read_filter(arguments));
  if (const auto path = arguments.value("checkpoint")) request.checkpoint = WARRANT_TRY(read_checkpoint_file(*path));
  const auto ledger = WARRANT_TRY(open_recovered(arguments));
  if (const auto entry = arguments.value("entry")) {
    request.filter.from = WARRANT_TRY(parse_entry(*ledger, *entry));
    request.filter.before = request.filter.from + 1;
  }
  if (!arguments.has("with-private")) WARRANT_TRY(check_nothing_is_private(*ledger, request.filter));
  const Json receipt = WARRANT_TRY(ledger::make_receipt(*ledger, request));
  const std::string text = (arguments.has("json") ? to_json(receipt) : to_pretty_json(receipt)) + '\n';
  const std::string path = arguments.value_or("out", "-");
  if (path == "-") {
    WARRANT_TRY(write_all(STDOUT_FILENO, text));
    return kExitSuccess;
  }
  WARRANT_TRY(write_file(path, text, 0600));
  print_notice(fmt::format("wrote {}; check with: warrant audit --receipt {} --key {}",
                           count_of(receipt.at("entries").as_array().size(), "entry", "entries"), path,
                           WARRANT_TRY(ledger->head()).key));
  return kExitSuccess;
}

const Registration kReceipt([] {
  return Command{
      .name = "receipt",
      .summary = "Export an entry, or all of one reference or period, with proofs",
      .example = "warrant receipt --reference TICKET-7 --out ticket-7.json",
      .options = with_filter_options(
          {value_option("entry", "N", "The entry's number, or `last`"),
           value_option("-o,--out", "FILE", "Write here instead of to standard output"),
           flag_option("--no-attachments", "Leave out the file contents and output that entries keep"),
           flag_option("--with-knowledge",
                       "Add all the knowledge behind each verdict, not only the facts that it cites"),
           flag_option("--with-private", "Also export calls whose own data may have a private column"),
           value_option("--checkpoint", "FILE", "Also prove that the log extends this checkpoint"), json_option()}),
      .run = damage_is_negative<run_receipt>};
});

}  // namespace
}  // namespace warrant::cli
