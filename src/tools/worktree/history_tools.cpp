// What an agent would otherwise ask of git: its own changes, the commits before them, and taking changes back.
#include <algorithm>
#include <functional>
#include <iterator>
#include <limits>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "broker/episodes.h"
#include "tools/checkout/contents.h"
#include "tools/checkout/history.h"
#include "tools/checkout/tree_scan.h"
#include "tools/checkout/unfollowed.h"
#include "tools/worktree/change_recorder.h"
#include "tools/worktree/workbench.h"

namespace warrant::tools {
namespace {

constexpr std::size_t kPatchPageBytes = 48 * kKiB;
constexpr std::int64_t kUsualCommitPage = 20;
constexpr std::int64_t kLargestCommitPage = 200;
constexpr std::size_t kFilesOfACommit = 50;

// The argument `path` in its plain form, and empty for the root. A symlink stands for itself.
std::string place_named(const broker::Call& call) { return join(os::path_segments(call.text("path")), "/"); }

Result<Checkout> checkout_of(const broker::Call& call) {
  return Checkout::of(WARRANT_TRY(broker::live_episode(call.ledger(), call.caller().episode)));
}

JsonObject change_json(const RecordedChange& change) {
  const char* const kind = !change.before ? "created" : !change.after ? "deleted" : "modified";
  return {{"path", repair_utf8(change.path)}, {"change", kind}};
}

Result<JsonObject> show_diff(const broker::Call& call, ledger::Ledger& ledger) {
  const bool names_only = bool_at(call.arguments(), "names_only").value_or(false);
  const EpisodeDiff diff = WARRANT_TRY(
      diff_episode(ledger, call.caller().episode, {place_named(call), names_only ? Patch::kNone : Patch::kText}));
  const auto offset = std::min<std::size_t>(integer_at(call.arguments(), "offset").value_or(0), diff.patch.size());
  JsonObject result{{"ok", true}};
  if (offset == 0) {
    std::ranges::transform(diff.changes, std::back_inserter(result["files"].emplace_array()), change_json);
    if (!diff.missing.empty()) result["missing"] = repair_utf8(summary_of_paths(diff.missing));
    if (!diff.ignored.empty()) result["ignored"] = repair_utf8(summary_of_paths(diff.ignored));
  }
  if (names_only) return result;
  std::string_view page = std::string_view(diff.patch).substr(offset);
  if (page.size() > kPatchPageBytes) {
    const std::size_t line_end = page.rfind('\n', kPatchPageBytes - 1);
    page = line_end != std::string_view::npos ? page.substr(0, line_end + 1) : utf8_prefix(page, kPatchPageBytes);
    result["next_offset"] = offset + page.size();
  }
  result["diff"] = repair_utf8(page);
  return result;
}

// No patches: what a commit took out of the files may be a secret that the worktree no longer holds.
Result<JsonObject> show_log(const broker::Call& call) {
  const Checkout checkout = WARRANT_TRY(checkout_of(call));
  const std::int64_t skip = integer_at(call.arguments(), "offset").value_or(0);
  const std::int64_t size =
      std::min(integer_at(call.arguments(), "limit").value_or(kUsualCommitPage), kLargestCommitPage);
  std::vector<std::string> words{"--literal-pathspecs",
                                 "log",
                                 "-z",
                                 "--ignore-missing",
                                 "--no-show-signature",
                                 "--encoding=UTF-8",
                                 "--relative",
                                 "--name-only",
                                 "--no-renames",
                                 "--format=%x00%H%x00%an%x00%aI%x00%B",
                                 fmt::format("--skip={}", skip),
                                 fmt::format("--max-count={}", size + 1),
                                 "HEAD",
                                 "--"};
  if (const std::string place = place_named(call); !place.empty() || !checkout.prefix.empty())
    words.push_back("./" + place);
  const std::string listing = repair_utf8(WARRANT_TRY(checkout.git(words)));
  const std::vector<std::string_view> fields = split(listing, '\0');
  JsonObject result{{"ok", true}};
  JsonArray commits;
  // Each commit is an empty field, four more, and the names of its files.
  for (std::size_t at = 0; at + 4 < fields.size();) {
    if (std::ssize(commits) == size) {
      result["next_offset"] = skip + size;
      break;
    }
    JsonObject commit{{"commit", fields[at + 1]},
                      {"author", fields[at + 2]},
                      {"date", fields[at + 3]},
                      {"message", trim(fields[at + 4])}};
    JsonArray files;
    std::size_t count = 0;
    for (at += 5; at < fields.size() && !fields[at].empty(); ++at) {
      if (++count <= kFilesOfACommit) files.emplace_back(fields[at].substr(count == 1 ? 1 : 0));
    }
    commit["files"] = std::move(files);
    if (count > kFilesOfACommit) commit["more_files"] = count - kFilesOfACommit;
    commits.emplace_back(std::move(commit));
  }
  result["commits"] = std::move(commits);
  return result;
}

// The changes that lead from the files as they are to those at the start, or before `entry`.
Result<std::vector<RecordedChange>> way_back(const broker::Call& call, const Checkout& checkout) {
  const ledger::Ledger& ledger = call.ledger();
  RecordedTree wanted = WARRANT_TRY(starting_tree(ledger, checkout));
  if (const auto entry = integer_at(call.arguments(), "entry")) {
    const auto record = WARRANT_TRY(ledger.read(*entry));
    if (!record || record->invocation.episode != checkout.episode)
      return fail("this episode has no entry {}; call read_record without arguments to list its entries", *entry);
    WARRANT_TRY(advance(wanted, ledger, checkout.episode, *entry, IgnoredFiles::kKeep));
  }
  const Manifest now = WARRANT_TRY(scan_tree(ledger, checkout)).files;
  const std::string place = place_named(call);
  const auto is_meant = [&](const auto& file) { return lies_under(file.path, place); };
  if (!place.empty() && std::ranges::none_of(now, is_meant) && std::ranges::none_of(wanted.files, is_meant))
    return fail("the record knows no such file, then or now; workspace-diff lists what has changed");
  std::vector<RecordedChange> changes = changes_between(now, wanted.files);
  std::erase_if(changes, std::not_fn(is_meant));
  WARRANT_TRY(os::kConfinedTreeEntries.check(changes.size()));
  return changes;
}

// A folder that was made for a file would stand in the way of a file of its name.
void remove_emptied_folders(std::string_view path, const os::ConfinedFolder& folder, ChangeRecorder& files) {
  while (contains(path, "/")) {
    path = path.substr(0, path.rfind('/'));
    const auto entries = folder.list(path);
    if (!entries || !entries->empty() || !files.remove(path, false)) return;
  }
}

Result<JsonObject> revert_files(broker::Call& call, os::ConfinedFolder folder) {
  const Checkout checkout = WARRANT_TRY(checkout_of(call));
  const auto changes = way_back(call, checkout);
  if (!changes) return file_refusal("revert", call.text("path"), changes.error());
  ChangeRecorder files(call, folder, ChangeRecorder::Operations::kMany);
  JsonArray reverted;
  JsonArray left;
  const auto settle = [&](const std::string& path, const Status& outcome) {
    if (outcome) reverted.emplace_back(repair_utf8(path));
    if (!outcome) left.emplace_back(repair_utf8(fmt::format("{}: {}", path, outcome.error().message)));
    return files.store_failure() ? Status(fail(*files.store_failure())) : Status();
  };
  Manifest wanted;
  Status outcome;
  for (const RecordedChange& change : *changes) {
    if (change.after) {
      wanted.push_back({change.path, change.kind, *change.after});
    } else if (outcome) {
      outcome = settle(change.path, files.remove(change.path, false));
      remove_emptied_folders(change.path, folder, files);
    }
  }
  const auto missing =
      !outcome ? fail(outcome.error())
               : fetch_contents(call.ledger(), checkout, wanted, [&](const ManifestFile& file, std::string_view bytes) {
                   return settle(file.path, files.restore(file.path, {file.kind, std::string(bytes)}));
                 });
  files.finish();
  for (const std::string& path : WARRANT_TRY(missing))
    WARRANT_TRY(settle(path, fail("neither the record nor the repository has its contents")));
  JsonObject result{{"ok", left.empty()}, {"reverted", std::move(reverted)}};
  if (!left.empty()) result["not_reverted"] = std::move(left);
  if (changes->empty()) result["notice"] = "nothing changed: the files are already as they were then";
  return result;
}

}  // namespace

void add_history_tools(broker::ToolTable& table, const SharedWorkbench& bench,
                       const std::shared_ptr<ledger::Ledger>& ledger) {
  constexpr Member kPlace{"path", "string", "A folder or file; by default the whole worktree"};
  constexpr Member kOffset{"offset", "integer", "The next_offset of the last page"};
  constexpr Member kNextOffset{"next_offset", "integer", "Present if there is more"};
  broker::Tool diff =
      worktree_tool("workspace-diff", "Show the changes", kWorkspaceRead,
                    "Shows what has changed since the episode began, new files included, as git diff would.",
                    {kPlace, {"names_only", "boolean", "Leave out the patch"}, kOffset},
                    {{"ok", "boolean"},
                     {"files", "array", "Each has path and change"},
                     {"diff", "string"},
                     kNextOffset,
                     {"missing", "string", "Changed files whose contents are not kept"},
                     {"ignored", "string", "Changed files that git ignores, which no commit will hold"}});
  argument_schema(diff, "offset")["minimum"] = 0;
  diff.handle = [bench, ledger](broker::Call& call) -> Result<JsonObject> {
    WARRANT_TRY(bench->open(call));
    return show_diff(call, *ledger);
  };
  table.add(std::move(diff));

  broker::Tool log = worktree_tool(
      "workspace-log", "List commits", kWorkspaceRead,
      "Lists the commits of the worktree's branch, newest first, as git log would.",
      {kPlace, kOffset, {"limit", "integer", "The size of a page; 20 by default"}},
      {{"ok", "boolean"}, {"commits", "array", "Each has commit, author, date, message and files"}, kNextOffset});
  argument_schema(log, "offset")["minimum"] = 0;
  argument_schema(log, "offset")["maximum"] = std::numeric_limits<int>::max();
  argument_schema(log, "limit")["minimum"] = 1;
  log.handle = [bench](broker::Call& call) -> Result<JsonObject> {
    WARRANT_TRY(bench->open(call));
    return show_log(call);
  };
  table.add(std::move(log));

  broker::Tool revert = worktree_tool(
      "workspace-revert", "Take changes back", kWorkspaceWrite,
      "Puts files back as they were when the episode began, or before one of its calls. Files made since are deleted.",
      {{"path", "string", "A folder or file; . for the whole worktree", true},
       {"entry", "integer", "Go back only to just before this call, its provenance.entry_index"}},
      {{"ok", "boolean"},
       {"reverted", "strings"},
       {"not_reverted", "strings", "Each with the reason"},
       {"notice", "string"}});
  argument_schema(revert, "entry")["minimum"] = 0;
  revert.annotations = {.read_only = false, .destructive = true, .idempotent = true};
  revert.reach = broker::Reach::kAnnounced;
  revert.handle = [bench](broker::Call& call) -> Result<JsonObject> {
    return revert_files(call, WARRANT_TRY(bench->open(call)));
  };
  table.add(std::move(revert));
}

}  // namespace warrant::tools
