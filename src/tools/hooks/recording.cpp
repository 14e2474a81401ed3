#include "tools/hooks/recording.h"

#include <algorithm>
#include <ctime>
#include <map>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "broker/episodes.h"
#include "ledger/store/store.h"
#include "tools/checkout/exec.h"
#include "tools/checkout/snapshot.h"
#include "tools/hooks/command_result.h"
#include "tools/hooks/secrets.h"
#include "tools/hooks/shell_text.h"

namespace warrant::tools {
namespace {

constexpr std::string_view kBackgroundNote = "background";

// The clock by which the kernel stamps files. The finer one runs a little ahead of it.
std::chrono::nanoseconds file_clock_now() {
  timespec time{};
  ::clock_gettime(CLOCK_REALTIME_COARSE, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::string call_note(const ToolEvent& event) { return "call " + event.call; }

// Secrets go before the middle does, so that no cut leaves half of one that would no longer be recognised.
std::string kept_text(std::string_view text, std::size_t capacity, bool& cut) {
  OutputEnds searched(capacity + kAgentCommandBytes);
  searched.add(text);
  OutputEnds kept(capacity);
  kept.add(without_secrets(searched.text()));
  cut = cut || searched.cut() || kept.cut();
  return kept.text();
}

std::uint64_t room_left(const FollowedCheckout& checkout) {
  return kAgentSessionBytes - std::min(kAgentSessionBytes, checkout.kept);
}

Status charge_session(const AgentSession& session, FollowedCheckout checkout, std::uint64_t bytes) {
  if (bytes == 0) return {};
  checkout = session.find(checkout.top).value_or(checkout);
  checkout.kept += bytes;
  return session.save(checkout);
}

ledger::Draft command_draft(const ToolEvent& event, const Path& folder, const FollowedCheckout& checkout) {
  const CommandResult& result = event.result;
  bool command_cut = false;
  const auto words = [&](std::string_view text) {
    return JsonArray{"bash", "-c", repair_utf8(kept_text(text, kAgentCommandBytes, command_cut))};
  };
  JsonObject fact{
      {"command", words(event.command)}, {"folder", folder.native()}, {"reason", "agent"}, {"junit", "none"}};
  JsonObject outcome{{"ending", result.ending}};
  if (result.exit_code && result.ending == "exited") outcome["exit_code"] = *result.exit_code;
  fact.insert(outcome.begin(), outcome.end());
  if (!event.subagent.empty()) fact["subagent"] = event.subagent;
  ledger::Draft draft = ledger::Draft::of(
      "exec", {{"command", event.typed == event.command ? fact["command"] : Json(words(event.typed))}}, outcome);
  bool cut = result.cut;
  const bool is_brief = only_looks(event.command) || room_left(checkout) == 0;
  for (const auto& [name, text] : {std::pair("stdout", &result.out), std::pair("stderr", &result.err)}) {
    std::string kept = kept_text(*text, is_brief ? kAgentBriefBytes : kAgentOutputBytes, cut);
    draft.attachments.push_back({name, ledger::Object::of(kCommandOutputObject, std::move(kept))});
  }
  fact["output_cut"] = cut;
  draft.written_by = "operator:hook";
  draft.invocation.episode = checkout.episode;
  draft.invocation.facts["exec"] = std::move(fact);
  return draft;
}

// A command outside every checkout still belongs to the session's work.
Result<std::optional<FollowedCheckout>> checkout_of_command(AgentSession& session, const Path& folder) {
  if (const auto top = checkout_around(folder)) return std::optional(WARRANT_TRY(session.follow(*top)));
  const std::vector<FollowedCheckout> known = session.checkouts();
  return known.empty() ? std::nullopt : std::optional(known.front());
}

Status before_command(AgentSession& session, const ToolEvent& event) {
  if (!WARRANT_TRY(checkout_of_command(session, event.folder))) return {};
  return session.leave_note(call_note(event), {{"folder", event.folder.native()},
                                               {"skipped", event.typed.size() - event.command.size()},
                                               {"time", format_timestamp(now())},
                                               {"began", file_clock_now().count()}});
}

// The entry before the first change to files since `time`, if other calls have made one. A command that began then
// did not see it from its start.
Result<std::optional<ledger::Index>> entry_before_changes(const ledger::Ledger& ledger, const std::string& episode,
                                                          std::optional<Timestamp> time) {
  std::optional<ledger::Index> found;
  if (!time) return found;
  WARRANT_TRY(ledger.scan({.episode = episode, .since = time}, [&](const ledger::Record& record) -> Status {
    const JsonArray* changes = array_at(record.invocation.facts, "changes");
    if (!found && changes != nullptr && !changes->empty()) found = record.entry.index - 1;
    return {};
  }));
  return found;
}

// `note` is what the hook before the command left.
Status record_command(AgentSession& session, ToolEvent event, const JsonObject& note) {
  if (const auto folder = string_at(note, "folder")) {
    event.folder = *folder;
    event.command =
        event.typed.substr(std::min<std::size_t>(integer_at(note, "skipped").value_or(0), event.typed.size()));
  }
  const auto checkout = WARRANT_TRY(checkout_of_command(session, event.folder));
  if (!checkout) return {};
  ledger::Ledger& ledger = *WARRANT_TRY(session.ledger());
  const Checkout files = Checkout::of(WARRANT_TRY(broker::live_episode(ledger, checkout->episode)));
  ledger::Draft draft = command_draft(event, event.folder.lexically_relative(files.root), *checkout);
  const auto time = parse_timestamp(string_at(note, "time").value_or(""));
  if (const auto entry = WARRANT_TRY(entry_before_changes(ledger, checkout->episode, time)))
    draft.invocation.facts["exec"].as_object()["started_after"] = *entry;
  // Without the hook before it, any change may have been the command's own.
  const std::chrono::nanoseconds began(integer_at(note, "began").value_or(0));
  const std::uint64_t bytes =
      WARRANT_TRY(record_finished_command(ledger, files, std::move(draft), began, room_left(*checkout)));
  return charge_session(session, *checkout, bytes);
}

// Another tool call, or the end of the turn, comes soon. That last one leaves the store tidy.
void expect_next_hook(AgentSession& session) {
  if (const auto ledger = session.ledger()) (*ledger)->store().expect_reopening();
}

Status after_command(AgentSession& session, const ToolEvent& event) {
  JsonObject note = session.read_note(call_note(event)).value_or(JsonObject());
  session.drop_note(call_note(event));
  WARRANT_TRY(record_command(session, event, note));
  if (session.checkouts().empty()) return {};
  expect_next_hook(session);
  if (event.result.ending == "unknown") return fail("the client did not say how a command ended");
  if (event.result.output_file.empty()) return {};
  const std::size_t skipped = std::min<std::size_t>(
      integer_at(note, "skipped").value_or(event.typed.size() - event.command.size()), event.typed.size());
  note.emplace("folder", event.folder.native());
  note["skipped"] = 0;
  note["name"] = fmt::format("{} {}", kBackgroundNote, event.call);
  note["command"] = without_secrets(event.typed.substr(skipped));
  note["subagent"] = event.subagent;
  note["output"] = event.result.output_file.native();
  return session.leave_note(*string_at(note, "name"), note);
}

Status around_edit(AgentSession& session, const ToolEvent& event) {
  std::map<Path, std::vector<Path>> by_top;
  for (const Path& file : event.edited) {
    if (const auto top = checkout_around(file.parent_path())) by_top[*top].push_back(file);
  }
  for (const auto& [top, edited] : by_top) {
    const FollowedCheckout checkout = WARRANT_TRY(session.follow(top));
    if (!event.has_ended) continue;
    ledger::Ledger& ledger = *WARRANT_TRY(session.ledger());
    const Checkout files = Checkout::of(WARRANT_TRY(broker::live_episode(ledger, checkout.episode)));
    std::vector<std::string> paths;
    for (const Path& file : edited) {
      if (const Path path = file.lexically_relative(files.root); *path.begin() != "..") paths.push_back(path);
    }
    const Snapshot snapshot = WARRANT_TRY(record_edit(ledger, files, paths, room_left(checkout)));
    expect_next_hook(session);
    WARRANT_TRY(charge_session(session, checkout, snapshot.kept));
  }
  return {};
}

}  // namespace

Status record_tool_event(AgentSession& session, const ToolEvent& event) {
  if (event.kind != ToolEvent::Kind::kCommand) return around_edit(session, event);
  return event.has_ended ? after_command(session, event) : before_command(session, event);
}

Status record_background_commands(AgentSession& session) {
  for (const JsonObject& note : session.notes(kBackgroundNote)) {
    const auto text = [&](std::string_view key) { return std::string(string_at(note, key).value_or("")); };
    std::optional<CommandResult> result = background_result(text("output"));
    if (!result) continue;
    session.drop_note(text("name"));
    WARRANT_TRY(record_command(
        session, {.subagent = text("subagent"), .typed = text("command"), .result = *std::move(result)}, note));
  }
  return {};
}

}  // namespace warrant::tools
