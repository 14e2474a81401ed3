#include "tools/repl/operations.h"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <utility>

#include "base/clock.h"

namespace warrant::tools {
namespace {

constexpr std::int64_t kUsualLogPage = 100;
constexpr std::int64_t kLargestLogPage = 100'000;

Result<Json> query_log(broker::Call& call) {
  const JsonObject& given = call.arguments();
  const auto text = [&](std::string_view name) { return std::optional<std::string>(string_at(given, name)); };
  const ledger::Filter filter{.from = static_cast<ledger::Index>(integer_at(given, "from").value_or(0)),
                              .before = integer_at(given, "before"),
                              .episode = call.caller().episode.empty() ? text("episode") : call.caller().episode,
                              .reference = text("reference"),
                              .tool = text("tool"),
                              .status = text("status"),
                              .newest_first = true,
                              .limit = integer_at(given, "limit").value_or(kUsualLogPage)};
  JsonArray entries;
  for (const ledger::Summary& summary : WARRANT_TRY(call.ledger().list(filter))) {
    entries.emplace_back(JsonObject{{"index", summary.entry.index},
                                    {"time", format_timestamp(summary.time)},
                                    {"episode", summary.episode},
                                    {"tool", summary.tool},
                                    {"status", summary.erased_by ? "erased" : summary.status},
                                    {"reference", summary.reference}});
  }
  std::ranges::reverse(entries);
  return Json(std::move(entries));
}

Result<Json> read_log_entry(broker::Call& call) {
  const std::int64_t index = *integer_at(call.arguments(), "index");
  const std::optional<ledger::Record> record = WARRANT_TRY(call.ledger().read(index));
  const std::string& episode = call.caller().episode;
  if (!record || (!episode.empty() && record->invocation.episode != episode)) {
    return fail_with("log/not-found", "there is no entry {}; (log/query) lists them", index);
  }
  JsonObject entry{{"index", index}, {"hash", record->entry.hash.ref()}};
  if (record->erased_by) {
    entry["status"] = "erased";
    return Json(std::move(entry));
  }
  entry["time"] = format_timestamp(record->invocation.time);
  entry["episode"] = record->invocation.episode;
  entry["tool"] = record->invocation.tool;
  entry["status"] = record->invocation.status;
  entry["facts"] = record->invocation.facts;
  entry.emplace("input", WARRANT_TRY(call.ledger().json(record->input)));
  entry.emplace("output", WARRANT_TRY(call.ledger().json(record->output)));
  return Json(std::move(entry));
}

void add_log_operations(broker::ToolTable& table, const ReplPlace& place) {
  broker::Tool query = repl_operation(place, "log/query", kWorkspaceRead,
                                      {{"limit", "integer"},
                                       {"from", "integer"},
                                       {"before", "integer"},
                                       {"tool", "string"},
                                       {"status", "string"},
                                       {"episode", "string"},
                                       {"reference", "string"}},
                                      query_log);
  for (const char* name : {"limit", "from", "before"}) argument_schema(query, name)["minimum"] = 0;
  argument_schema(query, "limit")["maximum"] = kLargestLogPage;
  table.add(std::move(query));
  broker::Tool entry =
      repl_operation(place, "log/entry", kWorkspaceRead, {{"index", "integer", "", true}}, read_log_entry);
  argument_schema(entry, "index")["minimum"] = 0;
  table.add(std::move(entry));
}

Result<Json> loaded(const Status& status) {
  if (!status) return fail_with("load/failed", "{}", status.error().message);
  return Json(true);
}

void add_loading_operations(broker::ToolTable& table, const ReplPlace& place) {
  table.add(for_the_user_only(place, repl_operation(place, "knowledge/load", "Knowledge.Load",
                                                    {{"source", "string", "", true}}, [place](broker::Call& call) {
                                                      return loaded(
                                                          place.load_knowledge(std::string(call.text("source"))));
                                                    })));
  table.add(for_the_user_only(
      place, repl_operation(place, "tardy/load", "Agents.Load", {{"path", "string", "", true}},
                            [place](broker::Call& call) { return loaded(place.load_program(call.text("path"))); })));
}

}  // namespace

std::string ReplPlace::state_within(const broker::Call& call) const {
  std::error_code ignored;
  const Path state =
      std::filesystem::weakly_canonical(call.ledger().location().folder, ignored).lexically_relative(own_folder);
  return in_episode() || state.empty() || *state.begin() == ".." ? "" : state.string();
}

Result<os::ConfinedFolder> ReplPlace::open(const broker::Call& call) const {
  if (in_episode()) return bench->open(call);
  const std::string state = state_within(call);
  return os::ConfinedFolder::open(own_folder, state.empty() ? os::DenyList() : os::DenyList({"/" + state}));
}

broker::Tool repl_operation(const ReplPlace& place, std::string_view name, std::string_view effect,
                            std::initializer_list<Member> arguments, ReplHandler handler) {
  broker::Tool tool = worktree_tool(name, name, effect, "", arguments, {});
  tool.in_episode = place.in_episode();
  tool.plan = nullptr;
  tool.handle = [handler = std::move(handler)](broker::Call& call) -> Result<JsonObject> {
    Result<Json> value = handler(call);
    if (value) return JsonObject{{"ok", true}, {"value", *std::move(value)}};
    if (value.error().code.empty()) return fail(value.error());
    JsonObject refused = broker::refusal(value.error().message);
    refused["type"] = value.error().code;
    return refused;
  };
  return tool;
}

broker::Tool for_the_user_only(const ReplPlace& place, broker::Tool tool) {
  tool.reach = broker::Reach::kOutside;
  if (!place.in_episode()) return tool;
  // Under the grant that every session has, so that the refusal gives the real reason.
  tool.effect = "Repl.Eval";
  tool.plan = [name = tool.name](const JsonObject&) {
    return std::optional(fmt::format("{} is always refused inside an episode; that is left to the operator", name));
  };
  return tool;
}

broker::ToolTable repl_operations(const ReplPlace& place) {
  broker::ToolTable table;
  add_file_operations(table, place);
  add_git_operations(table, place);
  add_log_operations(table, place);
  add_loading_operations(table, place);
  return table;
}

}  // namespace warrant::tools
