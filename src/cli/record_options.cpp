#include "cli/record_options.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/spacing.h"
#include "base/text.h"
#include "broker/recovery.h"
#include "cli/state_options.h"
#include "ledger/proof/note.h"

namespace warrant::cli {
namespace {

Result<std::optional<Timestamp>> moment_option(const Arguments& arguments, std::string_view name) {
  const auto text = arguments.value(name);
  if (!text) return std::optional<Timestamp>();
  if (const auto time = parse_timestamp(*text)) return time;
  // A bare number could be a year as well as seconds.
  if (const auto age = parse_duration(*text); age && !is_digit(text->back())) return std::optional(now() - *age);
  return fail(
      "--{} takes a UTC time such as 2026-03-01 or 2026-03-01T09:30:00Z, or an age such as 90m or 7d; not \"{}\"", name,
      *text);
}

}  // namespace

Option entry_option() { return required(value_option("entry", "N", "The entry's number, or `last`")); }

Result<ledger::Index> parse_entry(const ledger::Ledger& ledger, std::string_view text) {
  const std::uint64_t size = WARRANT_TRY(ledger.head()).size;
  if (text == "last") return size - 1;
  const auto index = parse_integer(text);
  if (!index || *index < 0) return fail("\"{}\" is not an entry's number; `warrant log` lists them", text);
  if (std::cmp_greater_equal(*index, size))
    return fail("there is no entry {}; the log ends with entry {}", *index, size - 1);
  return static_cast<ledger::Index>(*index);
}

Result<ledger::Record> read_named_entry(const ledger::Ledger& ledger, const Arguments& arguments) {
  const ledger::Index index = WARRANT_TRY(parse_entry(ledger, arguments.value_or("entry", "")));
  auto record = WARRANT_TRY(ledger.read(index));
  if (!record) return fail("there is no entry {}", index);
  return *std::move(record);
}

std::vector<Option> with_filter_options(std::vector<Option> options) {
  options.insert(
      options.end(),
      {value_option("--episode", "ID", "Only the entries of this episode"),
       value_option("--reference", "TEXT", "Only those with this reference, such as a ticket number"),
       value_option("--tool", "NAME", "Only the calls of this tool"),
       value_option("--status", "STATUS", "Only those that ended ok, refused, denied, failed or indeterminate"),
       value_option("--since", "TIME", "Only those from this UTC time or this long ago (2026-03-01, 7d)"),
       value_option("--until", "TIME", "Only those before this time")});
  return with_state_options(std::move(options));
}

bool has_filter(const Arguments& arguments) {
  constexpr std::array kNames{"episode", "reference", "tool", "status", "since", "until"};
  return std::ranges::any_of(kNames, [&](const char* name) { return arguments.has(name); });
}

Result<ledger::Filter> read_filter(const Arguments& arguments) {
  // An unset shell variable must not select every entry that has no such label.
  for (const char* name : {"episode", "reference", "tool"}) {
    if (arguments.value(name) == "") return fail("--{} needs a value", name);
  }
  ledger::Filter filter{.episode = arguments.value("episode"),
                        .reference = arguments.value("reference"),
                        .tool = arguments.value("tool"),
                        .status = arguments.value("status")};
  const std::vector<std::string> statuses{"ok", "refused", "denied", "failed", "indeterminate"};
  if (filter.status && std::ranges::find(statuses, *filter.status) == statuses.end()) {
    return fail("--status takes {}", join_in_words(statuses, "or"));
  }
  filter.since = WARRANT_TRY(moment_option(arguments, "since"));
  filter.until = WARRANT_TRY(moment_option(arguments, "until"));
  return filter;
}

Result<std::shared_ptr<ledger::Ledger>> open_recovered(const Arguments& arguments) {
  auto reader = WARRANT_TRY(open_ledger(arguments, ledger::Access::kRead));
  if (broker::count_open_intents(*reader).value_or(0) > 0) {
    if (const auto writer = open_ledger(arguments, ledger::Access::kWrite); !writer) {
      print_notice("a call that has not ended is not on the log yet: " + writer.error().message);
    }
  }
  return reader;
}

Result<std::string> read_checkpoint_file(const std::string& path) {
  std::string text = WARRANT_TRY(read_text_file(path));
  // What `key checkpoint --json` prints, and a receipt, hold one too.
  if (const auto json = parse_json(text); json && json->is_object())
    text = string_at(json->get_object(), "checkpoint").value_or("");
  const std::string lines = with_line_feeds(trim(text));
  std::string note;
  for (const std::string_view line : split_lines(lines)) note.append(trim(line)).append("\n");
  if (const auto checkpoint = ledger::Checkpoint::peek(note); !checkpoint) {
    return fail("{}: {}; `warrant key checkpoint` prints one", path, checkpoint.error().message);
  }
  return note;
}

}  // namespace warrant::cli
