#include "tools/hooks/recording.h"

#include <algorithm>
#include <ctime>
#include <set>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "broker/episodes.h"
#include "ledger/store/store.h"
#include "tools/checkout/exec.h"
#include "tools/checkout/manifest.h"
#include "tools/checkout/snapshot.h"
#include "tools/hooks/secrets.h"

namespace warrant::tools {
namespace {

// The clock by which the kernel stamps files. The finer one runs a little ahead of it.
std::chrono::nanoseconds file_clock_now() {
  timespec time{};
  ::clock_gettime(CLOCK_REALTIME_COARSE, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::string call_note(const ToolEvent& event) { return "call " + event.call; }

// Whether no part of the command does more than show files, which the record and git already have.
bool only_looks(std::string_view command) {
  static const auto kViewers =
      split_words("cat cd diff echo env file find git grep head jq ls nl printenv pwd rg sed sort stat tail tree wc");
  std::string parts = replace_all(command, "2>&1", "");
  std::ranges::replace_if(parts, [](char c) { return contains("|&;(`", {&c, 1}); }, '\n');
  return std::ranges::all_of(split_lines(parts), [](std::string_view part) {
    const auto words = split_words(part);
    return words.empty() || std::ranges::count(kViewers, words[0]) > 0;
  });
}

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

Status after_command(AgentSession& session, ToolEvent event) {
  const JsonObject note = session.read_note(call_note(event)).value_or(JsonObject());
  session.drop_note(call_note(event));
  if (const auto folder = string_at(note, "folder")) {
    event.folder = *folder;
    event.command =
        event.typed.substr(std::min<std::size_t>(integer_at(note, "skipped").value_or(0), event.typed.size()));
  }
  const auto checkout = WARRANT_TRY(checkout_of_command(session, event.folder));
  if (!checkout) return {};
  ledger::Ledger& ledger = *WARRANT_TRY(session.ledger());
  const Checkout files = Checkout::of(WARRANT_TRY(broker::live_episode(ledger, checkout->episode)));
  // Without the hook before it, any change may have been the command's own.
  const std::chrono::nanoseconds began(integer_at(note, "began").value_or(0));
  ledger::Draft draft = command_draft(event, event.folder.lexically_relative(files.root), *checkout);
  // Other calls may have gone on meanwhile, and it did not see their edits from its start.
  if (const auto time = parse_timestamp(string_at(note, "time").value_or(""))) {
    const auto meanwhile = WARRANT_TRY(
        ledger.list({.episode = checkout->episode, .tool = std::string(kSnapshotTool), .since = time, .limit = 1}));
    if (!meanwhile.empty()) draft.invocation.facts["exec"].as_object()["started_after"] = meanwhile[0].entry.index - 1;
  }
  const std::uint64_t bytes =
      WARRANT_TRY(record_finished_command(ledger, files, std::move(draft), began, room_left(*checkout)));
  return charge_session(session, *checkout, bytes);
}

Status around_edit(AgentSession& session, const ToolEvent& event) {
  std::set<Path> tops;
  for (const Path& file : event.edited) {
    if (const auto top = checkout_around(file.parent_path())) tops.insert(*top);
  }
  for (const Path& top : tops) {
    const FollowedCheckout checkout = WARRANT_TRY(session.follow(top));
    if (!event.has_ended) continue;
    const Snapshot snapshot = WARRANT_TRY(take_snapshot(*WARRANT_TRY(session.ledger()), checkout.episode, "edit",
                                                        WhenUnchanged::kRecordNothing, room_left(checkout)));
    WARRANT_TRY(charge_session(session, checkout, snapshot.kept));
  }
  return {};
}

}  // namespace

Status record_tool_event(AgentSession& session, const ToolEvent& event) {
  if (event.kind != ToolEvent::Kind::kCommand) return around_edit(session, event);
  return event.has_ended ? after_command(session, event) : before_command(session, event);
}

}  // namespace warrant::tools
