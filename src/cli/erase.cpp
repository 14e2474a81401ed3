// `warrant erase`: removes the content of entries for good, and records that it did.
#include "ledger/erase.h"

#include "base/terminal.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/record_options.h"
#include "cli/record_view.h"
#include "cli/state_options.h"
#include "tools/claims/stored_knowledge.h"
#include "tools/hooks/journal.h"

namespace warrant::cli {
namespace {

Result<std::string> text_to_erase(const Arguments& arguments) {
  std::string text = arguments.value_or("matching", "");
  if (text == "-") text = trim(WARRANT_TRY(read_text_file("-")));
  if (arguments.has("matching") && text.empty()) return fail("--matching needs some text");
  return text;
}

Result<ledger::Filter> filter_to_erase(const Arguments& arguments) {
  ledger::Filter filter = WARRANT_TRY(read_filter(arguments));
  if (const auto age = arguments.value("older-than")) {
    const auto duration = parse_duration(*age);
    if (!duration || is_digit(age->back()))
      return fail("--older-than takes an age with its unit, such as 90d or 12h; not \"{}\"", *age);
    filter.until = std::min(now() - *duration, filter.until.value_or(Timestamp::max()));
  }
  return filter;
}

void print_erased(const tools::ErasedEverywhere& done, bool dry_run, bool matching) {
  const ledger::Erased& erased = done.erased;
  const std::string count = count_of(erased.entries.size(), "entry", "entries");
  if (erased.entries.size() == 0 && erased.redacted == 0) {
    fmt::print("Nothing matches, so nothing {} erased.\n", dry_run ? "would be" : "was");
  } else if (dry_run) {
    fmt::print("{} would be erased. Nothing was changed.\n", count);
  } else if (erased.entries.size() == 0) {
    fmt::print("Only the stored knowledge held the text; entry {} records its erasure.\n", *erased.entry);
  } else {
    fmt::print("Erased {} ({}); entry {} records it.\n", count, erased.entries.text(), *erased.entry);
  }
  if (erased.redacted > 0) {
    fmt::print(
        "The rows that hold the text {} taken out of {} of the stored knowledge; other verdicts stay.\n"
        "Take it out of {} too, or a later version records it again.\n",
        dry_run ? "would be" : "were", count_of(erased.redacted, "version"),
        terminal_safe(join_in_words({done.sources.begin(), done.sources.end()})));
  }
  if (erased.shared_objects > 0 && !matching) {
    fmt::print(
        "Other entries still hold {} of their objects, such as a file or the knowledge; --matching reaches those.\n",
        erased.shared_objects);
  }
  for (const std::string& place : erased.remains) fmt::print("The text stays in {}.\n", terminal_safe(place));
}

Result<int> run_erase(const Arguments& arguments) {
  if (!has_filter(arguments) && !arguments.has("entries") && !arguments.has("entry") && !arguments.has("matching") &&
      !arguments.has("older-than")) {
    return fail("say what to erase: entry numbers, --reference, --episode, --matching or --older-than");
  }
  ledger::EraseRequest request{.reason = arguments.value_or("reason", ""), .dry_run = arguments.has("dry-run")};
  if (!request.dry_run && trim(request.reason).empty())
    return fail("give a --reason, which stays on the log; or look first with --dry-run");
  request.text = WARRANT_TRY(text_to_erase(arguments));
  request.filter = WARRANT_TRY(filter_to_erase(arguments));
  const auto ledger =
      WARRANT_TRY(open_ledger(arguments, request.dry_run ? ledger::Access::kRead : ledger::Access::kWrite));
  for (const char* name : {"entries", "entry"}) {
    for (const std::string& entry : arguments.list(name))
      request.entries.push_back(WARRANT_TRY(parse_entry(*ledger, entry)));
  }
  const Painter paint(stdout);
  if (request.dry_run && !arguments.has("json")) {
    request.on_match = [&](const ledger::Record& record) { fmt::print("{}\n", entry_line(record, paint)); };
  }
  const tools::ErasedEverywhere done = WARRANT_TRY(tools::erase_everywhere(*ledger, request));
  if (!request.dry_run) tools::forget_hook_texts(ledger->location().folder);
  const ledger::Erased& erased = done.erased;
  if (!arguments.has("json")) {
    print_erased(done, request.dry_run, !request.text.empty());
    return kExitSuccess;
  }
  JsonArray entries;
  for (const auto& [first, last] : erased.entries.runs()) {
    for (ledger::Index index = first; index <= last; ++index) entries.emplace_back(index);
  }
  print_json({{"dry_run", request.dry_run},
              {"erased", std::move(entries)},
              {"entry", erased.entry ? Json(*erased.entry) : Json()},
              {"shared_objects", erased.shared_objects},
              {"knowledge_versions", erased.redacted},
              {"sources", json_strings(done.sources)},
              {"remains", json_strings(erased.remains)}});
  return kExitSuccess;
}

const Registration kErase([] {
  return Command{
      .name = "erase",
      .summary = "Remove the content of entries for good; the log still checks",
      .example = "warrant erase --matching ada@example.org --reason 'request 118' --dry-run",
      .options = with_filter_options(
          {list_option("entries", "N", "Entries by number"), list_option("--entry", "N", "The same as an option"),
           value_option("--matching", "TEXT",
                        "Only those that hold this text, in any case; - reads it from standard input"),
           value_option("--older-than", "AGE", "Only those older than this, such as 90d"),
           value_option("--reason", "TEXT", "Why; this stays on the log"),
           flag_option("--dry-run", "List what would be erased, and change nothing"), json_option()}),
      .run = run_erase};
});

}  // namespace
}  // namespace warrant::cli
