// `warrant replay`: repeats a recorded call from the record alone, and compares.
#include "cli/replay.h"

#include <map>

#include "base/terminal.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/record_options.h"
#include "cli/state_options.h"

namespace warrant::cli {
namespace {

std::map<std::string, broker::Replayer>& replayers() {
  static std::map<std::string, broker::Replayer> by_tool;
  return by_tool;
}

Result<broker::Replayed> replay_record(const ledger::Ledger& ledger, const ledger::Record& record) {
  const ledger::Index index = record.entry.index;
  if (record.erased_by)
    return fail("entry {} was erased by entry {}, so it cannot be replayed", index, *record.erased_by);
  const auto replayer = replayers().find(record.invocation.tool);
  if (replayer == replayers().end()) {
    std::vector<std::string> tools;
    for (const auto& [tool, unused] : replayers()) tools.push_back(tool);
    return fail("entry {} is a call of {}, which cannot be replayed; calls of {} can", index, record.invocation.tool,
                join_in_words(tools));
  }
  if (record.invocation.status != "ok") {
    return fail("entry {} ended {}, so it has no result to repeat; `warrant why {}` says more", index,
                record.invocation.status, index);
  }
  return replayer->second(ledger, record);
}

Result<int> run_replay(const Arguments& arguments) {
  const auto ledger = WARRANT_TRY(open_ledger(arguments, ledger::Access::kRead));
  const ledger::Record record = WARRANT_TRY(read_named_entry(*ledger, arguments));
  const broker::Replayed replayed = WARRANT_TRY(replay_record(*ledger, record));
  JsonObject recorded = WARRANT_TRY(ledger->json(record.output));
  recorded.erase("world");
  if (arguments.has("json")) {
    print_json({{"entry", record.entry.index},
                {"tool", record.invocation.tool},
                {"same", replayed.same},
                {"detail", replayed.detail},
                {"recorded", recorded},
                {"replayed", replayed.output}});
  } else {
    const Painter paint(stdout);
    fmt::print("{}: entry {} ({}) {}\n",
               replayed.same ? paint(Colour::kGreen, "same") : paint(Colour::kRed, "different"), record.entry.index,
               terminal_safe(record.invocation.tool),
               replayed.same ? "gives the recorded result again" : "does not give the recorded result");
    if (!replayed.detail.empty()) fmt::print("{}\n", terminal_safe(replayed.detail, LineBreaks::kKeep));
    if (!replayed.same) {
      fmt::print("recorded: {}\nreplayed: {}\n", terminal_safe(to_canonical_json(recorded)),
                 terminal_safe(to_canonical_json(replayed.output)));
    }
  }
  return replayed.same ? kExitSuccess : kExitNegative;
}

const Registration kReplay([] {
  return Command{.name = "replay",
                 .summary = "Judge a recorded claim or repeat a recorded run again, and compare",
                 .example = "warrant replay 42",
                 .options = with_state_options({entry_option(), json_option()}),
                 .run = damage_is_negative<run_replay>};
});

}  // namespace

ReplayRegistration::ReplayRegistration(const std::vector<std::string>& tools, const broker::Replayer& replayer) {
  for (const std::string& tool : tools) replayers()[tool] = replayer;
}

}  // namespace warrant::cli
