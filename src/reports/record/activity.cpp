#include "reports/record/activity.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace warrant::reports {
namespace {

constexpr std::string_view kCensoredCopy = "censored:";

// What tools leave behind in a project that does not ignore it.
bool is_cache_path(std::string_view path) {
  static constexpr std::array<std::string_view, 7> kCaches{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache",
                                                           ".coverage",   ".eslintcache",  ".DS_Store"};
  return contains(path, "Testing/Temporary/") || std::ranges::any_of(split(path, '/'), [](std::string_view segment) {
           return std::ranges::count(kCaches, segment) > 0;
         });
}

std::optional<Attempt::Aim> aim_of(std::string_view tool, const JsonObject& arguments) {
  using Aim = Attempt::Aim;
  static const std::map<std::string_view, Aim> kAims{{"ailang-read", Aim::kRead},
                                                     {"ailang-write", Aim::kChange},
                                                     {"ailang-edit", Aim::kChange},
                                                     {"workspace-move", Aim::kChange},
                                                     {"workspace-delete", Aim::kChange},
                                                     {"workspace-revert", Aim::kChange},
                                                     {"ailang-check", Aim::kCheck},
                                                     {"ailang-run", Aim::kRun},
                                                     {"check", Aim::kCheck},
                                                     {"ai_check", Aim::kCheck},
                                                     {"test", Aim::kTest}};
  const auto found = kAims.find(tool == "ailang-cli" ? string_at(arguments, "op").value_or("") : tool);
  return found != kAims.end() ? std::optional(found->second) : std::nullopt;
}

std::string path_argument(const JsonObject& arguments) {
  return Path(string_at(arguments, "path").value_or(string_at(arguments, "from").value_or(""))).lexically_normal();
}

FileChange change_in(const JsonObject& item, const ledger::Record& record) {
  return {.entry = record.entry.index,
          .before = Digest::from_ref(string_at(item, "before").value_or("")),
          .after = Digest::from_ref(string_at(item, "after").value_or("")),
          .moved_from = std::string(string_at(item, "moved_from").value_or("")),
          .moved_to = std::string(string_at(item, "moved_to").value_or("")),
          .certain = record.invocation.status != "indeterminate"};
}

}  // namespace

NetChange FileHistory::net() const {
  if (changes.empty()) return NetChange::kNone;
  const auto& before = changes.front().before;
  const auto& after = changes.back().after;
  // One change that keeps the bytes is a change of mode.
  if (before == after && changes.size() > 1) return NetChange::kUndone;
  return !before ? NetChange::kCreated : after ? NetChange::kModified : NetChange::kDeleted;
}

bool FileHistory::differs_since(ledger::Index entry) const {
  const auto later = std::ranges::upper_bound(changes, entry, {}, &FileChange::entry);
  if (later == changes.end()) return false;
  return !changes.back().certain || later->before != changes.back().after;
}

const FileHistory* Activity::history(std::string_view path) const {
  const auto found = files.find(path);
  return found != files.end() ? &found->second : nullptr;
}

Status Activity::catch_up(const ledger::Ledger& ledger, const std::string& episode, ledger::Index end) {
  WARRANT_TRY(ledger.scan({.from = next_, .before = end, .episode = episode},
                          [&](const ledger::Record& record) { return take(ledger, record); }));
  // An erased entry no longer says whose it was, so the erasure has to.
  WARRANT_TRY(ledger.scan({.from = next_, .before = end, .tool = "erase"}, [&](const ledger::Record& record) -> Status {
    const JsonObject& facts = record.invocation.facts;
    if (!facts.contains("episodes") || std::ranges::count(strings_at(facts, "episodes"), episode) > 0) {
      erasure = record.entry.index;
    }
    return {};
  }));
  next_ = end;
  return {};
}

Activity Activity::since(ledger::Index entry) const {
  Activity recent = *this;
  for (auto& [path, file] : recent.files) {
    std::erase_if(file.changes, [&](const FileChange& change) { return change.entry <= entry; });
  }
  return recent;
}

Activity Activity::of_agent(ledger::Index start) const {
  Activity own = *this;
  ledger::Index unseen = start;  // No trial before this entry saw the files that the agent found.
  for (auto& [path, file] : own.files) {
    const auto first_own = std::ranges::find_if(file.changes, [&](const FileChange& change) {
      return change.entry > start && !std::ranges::binary_search(starts, change.entry);
    });
    if (first_own == file.changes.begin()) continue;
    file.inherited = std::prev(first_own)->after.has_value();
    file.baseline = std::prev(first_own)->after;
    unseen = std::max(unseen, std::prev(first_own)->entry);
    file.changes.erase(file.changes.begin(), first_own);
  }
  std::erase_if(own.trials, [&](const Trial& trial) { return trial.entry <= unseen; });
  return own;
}

Status Activity::take(const ledger::Ledger& ledger, const ledger::Record& record) {
  const ledger::Invocation& call = record.invocation;
  tools.emplace_hint(tools.end(), record.entry.index, call.tool);
  if (const ledger::Object* listed = record.attachment("manifest"); listed != nullptr && !manifest) manifest = *listed;
  for (const auto& [name, object] : record.attachments) {
    if (name.starts_with(kCensoredCopy)) censored.emplace(name, object);
  }
  const auto reason = string_at(call.facts, "reason");
  if (reason == "prompt" || reason == "start") last_prompt = record.entry.index;
  if (reason == "start") starts.push_back(record.entry.index);

  std::vector<Trial> found = WARRANT_TRY(trials_in(ledger, record));
  const bool by_known_tool = std::ranges::any_of(found, [](const Trial& trial) {
    return trial.command && trial.purposes != kForProgram && !trial.follows_edits && !trial.on_other_files;
  });
  const JsonObject* command = object_at(call.facts, "exec");
  follows_tools |= reason == "edit" || (command != nullptr && string_at(*command, "reason") == "agent");
  const bool changed = take_changes(record, by_known_tool);
  const std::vector<std::string> reads = strings_at(call.facts, "reads");
  if (found.empty()) {
    for (const std::string& path : reads) files[path].last_read = record.entry.index;
  }

  if (changed || !reads.empty() || !found.empty()) {
    operations.insert(changed ? record.entry.hash
                              : Sha256().update(call.tool).update(record.input.hash.view()).finish());
  } else {
    WARRANT_TRY(take_attempt(ledger, record));
  }
  for (const Trial& trial : found) WARRANT_TRY(take_baselines(ledger, trial));
  std::ranges::move(found, std::back_inserter(trials));
  return {};
}

// Another tool may edit a file for the length of one trial, which no snapshot would show.
Status Activity::take_baselines(const ledger::Ledger& ledger, const Trial& trial) {
  constexpr std::size_t kHexDigits = 64;
  std::shared_ptr<const std::string> listed;
  for (const auto& [path, version] : trial.versions) {
    FileHistory& file = files[path];
    if (!manifest || !file.changes.empty() || file.baseline) continue;
    if (!listed) listed = WARRANT_TRY(ledger.payload(*manifest));
    const std::string ending = " " + path + '\0';
    for (std::size_t at = listed->find(ending, kHexDigits); at != std::string::npos && !file.baseline;
         at = listed->find(ending, at + 1)) {
      file.baseline = Digest::from_ref("sha256:" + listed->substr(at - kHexDigits, kHexDigits));
    }
  }
  return {};
}

bool Activity::take_changes(const ledger::Record& record, bool by_known_tool) {
  const JsonArray* items = array_at(record.invocation.facts, "changes");
  if (items == nullptr) return false;
  for (const Json& value : *items) {
    const JsonObject* item = value.if_object();
    if (item == nullptr) continue;
    const std::string path(string_at(*item, "path").value_or(""));
    FileHistory& file = files[path];
    FileChange change = change_in(*item, record);
    const bool made_by_tools = by_known_tool && (file.changes.empty() ? !change.before : file.by_product);
    file.by_product = made_by_tools || (record.invocation.facts.contains("tree") && is_cache_path(path));
    file.changes.push_back(std::move(change));
  }
  return !items->empty();
}

Status Activity::take_attempt(const ledger::Ledger& ledger, const ledger::Record& record) {
  const ledger::Invocation& call = record.invocation;
  if (!call.tool.starts_with("ailang-") && !call.tool.starts_with("workspace-")) return {};
  const JsonObject arguments = WARRANT_TRY(ledger.json(record.input));
  const auto aim = aim_of(call.tool, arguments);
  if (aim && call.status != "ok") {
    attempts.push_back({record.entry.index, *aim, path_argument(arguments), call.status});
  } else if (aim == Attempt::Aim::kChange) {
    files[path_argument(arguments)].last_idle_write = record.entry.index;
  }
  return {};
}

std::string censored_copy_name(const Digest& file) { return std::string(kCensoredCopy) + file.hex(); }

bool is_verification_tool(std::string_view tool) {
  return tool.starts_with("verify") || tool == "check_claim" || tool == "check_reply" || tool == "submit_claim";
}

}  // namespace warrant::reports
