// warrant episode new, attach, list, diff, commit, snapshot, rebuild and remove
#include <unistd.h>

#include <algorithm>

#include "base/clock.h"
#include "base/terminal.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/episode_options.h"
#include "cli/record_options.h"
#include "cli/state_options.h"
#include "tools/checkout/episodes.h"
#include "tools/checkout/history.h"
#include "tools/checkout/snapshot.h"
#include "tools/checkout/unfollowed.h"

namespace warrant::cli {
namespace {

std::vector<Option> episode_options(std::vector<Option> options) {
  options.insert(options.begin(),
                 required(value_option("id", "ID", "The episode: lower-case letters, digits and dashes")));
  options.push_back(json_option());
  return with_state_options(std::move(options));
}

std::string episode_id(const Arguments& arguments) { return arguments.value_or("id", ""); }

JsonObject episode_json(const broker::Episode& episode) {
  JsonObject json{{"episode", episode.id}, {"worktree", episode.worktree.native()}};
  for (const char* key : {"repo", "branch", "base", "attached"}) {
    if (const Json* value = episode.details.if_contains(key)) json[key] = *value;
  }
  json["created"] = format_timestamp(episode.created);
  json["removed"] = episode.removed;
  return json;
}

int print_episode_result(const Arguments& arguments, const JsonObject& json, std::string_view text,
                         int exit_code = kExitSuccess) {
  if (arguments.has("json")) {
    print_json(json);
  } else {
    fmt::print("{}\n", terminal_safe(text));
  }
  return exit_code;
}

Result<int> run_episode_new(const Arguments& arguments) {
  const auto ledger = WARRANT_TRY(open_ledger(arguments));
  const broker::Episode episode = WARRANT_TRY(tools::create_episode(*ledger, read_new_episode(arguments)));
  if (!arguments.has("json"))
    print_notice(
        fmt::format("made episode {0}; start an agent in it with `warrant episode run {0} -- claude`", episode.id));
  return print_episode_result(arguments, episode_json(episode), episode.worktree.native());
}

Result<int> run_episode_attach(const Arguments& arguments) {
  // Before the state is made, which would be a change to the user's checkout.
  std::error_code error;
  const Path folder = arguments.value_or("dir", ".");
  if (const Path root = std::filesystem::canonical(folder, error);
      !error && std::filesystem::exists(root / ".git", error)) {
    WARRANT_TRY(tools::check_outside(root, WARRANT_TRY(state_location(arguments)).folder, "the state"));
  }
  const auto ledger = WARRANT_TRY(open_ledger(arguments));
  const broker::Episode episode = WARRANT_TRY(tools::attach_checkout(*ledger, episode_id(arguments), folder));
  if (!arguments.has("json"))
    print_notice(
        fmt::format("attached episode {0}; record its tests with `warrant exec --episode {0} -- COMMAND`", episode.id));
  return print_episode_result(arguments, episode_json(episode), episode.worktree.native());
}

Result<int> run_episode_list(const Arguments& arguments) {
  std::vector<broker::Episode> episodes = WARRANT_TRY(broker::list_episodes(*WARRANT_TRY(open_for_listing(arguments))));
  if (!arguments.has("all")) std::erase_if(episodes, [](const broker::Episode& episode) { return episode.removed; });
  if (arguments.has("json")) {
    JsonArray items;
    for (const broker::Episode& episode : episodes) items.emplace_back(episode_json(episode));
    print_json(JsonObject{{"episodes", std::move(items)}});
    return kExitSuccess;
  }
  if (episodes.empty()) print_notice("there are no episodes; make one with `warrant episode new ID --repo DIR`");
  std::size_t width = 0;
  for (const broker::Episode& episode : episodes) width = std::max(width, episode.id.size());
  for (const broker::Episode& episode : episodes) {
    const std::string_view kind = episode.removed                           ? "removed"
                                  : tools::Checkout::of(episode).attached() ? "attached"
                                                                            : "worktree";
    fmt::print("{:<{}}  {:<8}  {}  {}\n", episode.id, width, kind, format_timestamp(episode.created),
               terminal_safe(episode.worktree.native()));
  }
  return kExitSuccess;
}

// Into a file or a pipe it goes byte for byte, so that `git apply` can take it.
void print_patch(std::string_view patch) {
  if (::isatty(STDOUT_FILENO) == 0) return fmt::print("{}", patch);
  const Painter paint(stdout);
  for (const std::string_view line : split_lines(patch)) {
    const std::string safe = terminal_safe(line, LineBreaks::kKeep);
    const bool header = line.starts_with("diff ") || line.starts_with("+++ ") || line.starts_with("--- ");
    fmt::print("{}\n", header                   ? paint(Colour::kBold, safe)
                       : line.starts_with('+')  ? paint(Colour::kGreen, safe)
                       : line.starts_with('-')  ? paint(Colour::kRed, safe)
                       : line.starts_with("@@") ? paint(Colour::kCyan, safe)
                                                : safe);
  }
}

void mention_missing_contents(const std::vector<std::string>& paths) {
  for (const std::string& path : paths)
    print_notice(fmt::format("{} is left out: neither the record nor the repository has its contents", path));
}

Result<int> run_episode_diff(const Arguments& arguments) {
  const auto ledger = WARRANT_TRY(open_ledger(arguments, ledger::Access::kWrite));
  const tools::EpisodeDiff diff = WARRANT_TRY(tools::diff_episode(*ledger, episode_id(arguments)));
  if (arguments.has("json")) {
    print_json(JsonObject{{"episode", episode_id(arguments)},
                          {"changes", tools::changes_json(diff.changes)},
                          {"diff", diff.patch},
                          {"missing", json_strings(diff.missing)},
                          {"ignored", json_strings(diff.ignored)}});
    return kExitSuccess;
  }
  if (arguments.has("names")) {
    for (const tools::RecordedChange& change : diff.changes)
      fmt::print("{:<8}  {}\n",
                 !change.before  ? "created"
                 : !change.after ? "deleted"
                                 : "modified",
                 terminal_safe(change.path));
  } else {
    print_patch(diff.patch);
    mention_missing_contents(diff.missing);
  }
  if (!diff.ignored.empty())
    print_notice("also changed, but ignored and so not shown: " + tools::summary_of_paths(diff.ignored));
  return kExitSuccess;
}

Result<int> run_episode_commit(const Arguments& arguments) {
  const auto ledger = WARRANT_TRY(open_ledger(arguments, ledger::Access::kWrite));
  const std::string id = episode_id(arguments);
  const auto [commit, left_out, submodules] =
      WARRANT_TRY(tools::commit_episode(*ledger, id, arguments.value_or("message", "")));
  if (!left_out.empty())
    print_notice("changed, but ignored and so not committed: " + tools::summary_of_paths(left_out));
  for (const std::string& path : submodules)
    print_notice(fmt::format("the changes in the submodule {} are not committed; commit them there with git", path));
  if (commit.empty())
    return print_episode_result(arguments, {{"episode", id}, {"commit", nullptr}}, "nothing to commit", kExitNegative);
  const std::string branch = tools::Checkout::of(WARRANT_TRY(broker::live_episode(*ledger, id))).branch;
  return print_episode_result(
      arguments, {{"episode", id}, {"commit", commit}, {"branch", branch}, {"ignored", json_strings(left_out)}},
      fmt::format("committed {:.12} to {}", commit, branch));
}

Result<int> run_episode_snapshot(const Arguments& arguments) {
  const auto ledger = WARRANT_TRY(open_ledger(arguments, ledger::Access::kWrite));
  const tools::Snapshot snapshot = WARRANT_TRY(tools::take_snapshot(*ledger, episode_id(arguments), "operator"));
  return print_episode_result(arguments,
                              {{"episode", episode_id(arguments)},
                               {"tree", snapshot.tree.ref()},
                               {"entry", snapshot.entry},
                               {"files", snapshot.files},
                               {"changes", snapshot.changes}},
                              fmt::format("{}, {} changed; on the record as of entry {}",
                                          count_of(snapshot.files, "file"), snapshot.changes, snapshot.entry));
}

Result<int> run_episode_rebuild(const Arguments& arguments) {
  const auto ledger = WARRANT_TRY(open_recovered(arguments));
  std::optional<ledger::Index> at;
  if (const auto text = arguments.value("at")) at = WARRANT_TRY(parse_entry(*ledger, *text));
  const std::string into = arguments.value_or("into", "");
  const tools::Rebuilt rebuilt = WARRANT_TRY(tools::rebuild_files(*ledger, episode_id(arguments), at, into));
  mention_missing_contents(rebuilt.missing);
  for (const ledger::Index entry : rebuilt.uncertain)
    print_notice(fmt::format("entry {} was cut off; its changes are taken to have happened", entry));
  return print_episode_result(
      arguments,
      {{"episode", episode_id(arguments)},
       {"entry", rebuilt.entry},
       {"files", rebuilt.files},
       {"missing", json_strings(rebuilt.missing)},
       {"uncertain", JsonArray(rebuilt.uncertain.begin(), rebuilt.uncertain.end())}},
      fmt::format("wrote {} as of entry {} into {}", count_of(rebuilt.files, "file"), rebuilt.entry, into),
      rebuilt.missing.empty() ? kExitSuccess : kExitNegative);
}

Result<int> run_episode_remove(const Arguments& arguments) {
  const auto ledger = WARRANT_TRY(open_ledger(arguments, ledger::Access::kWrite));
  const std::string id = episode_id(arguments);
  const tools::Removal removal = arguments.has("discard") ? tools::Removal::kEverything
                                 : arguments.has("force") ? tools::Removal::kRecordedWork
                                                          : tools::Removal::kCommittedWork;
  const auto branch = WARRANT_TRY(tools::end_episode(*ledger, id, removal));
  return print_episode_result(
      arguments, {{"episode", id}, {"removed", true}, {"branch", branch ? Json(*branch) : Json()}},
      fmt::format("removed episode {}; its record stays{}", id, branch ? ", and so does the branch " + *branch : ""));
}

const Registration kEpisodeNew([] {
  return Command{.name = "episode new",
                 .summary = "Make a git worktree for an agent to work in",
                 .example = "warrant episode new fix-cart --repo ~/shop --setup 'npm ci'",
                 .options = episode_options(new_episode_options()),
                 .run = run_episode_new};
});

const Registration kEpisodeAttach([] {
  return Command{.name = "episode attach",
                 .summary = "Adopt an existing checkout, to record what changes in it",
                 .example = "warrant episode attach fix-cart --dir ~/shop",
                 .options = episode_options({value_option("--dir", "DIR", "The checkout; by default this folder")}),
                 .run = run_episode_attach};
});

const Registration kEpisodeList([] {
  return Command{.name = "episode list",
                 .summary = "List the episodes",
                 .example = "warrant episode list",
                 .options = with_state_options({flag_option("--all", "Also those that were removed"), json_option()}),
                 .run = run_episode_list};
});

const Registration kEpisodeDiff([] {
  return Command{.name = "episode diff",
                 .summary = "Show what has changed since an episode began, new files included",
                 .example = "warrant episode diff fix-cart",
                 .options = episode_options({flag_option("--names", "Only list the files")}),
                 .run = run_episode_diff};
});

const Registration kEpisodeCommit([] {
  return Command{.name = "episode commit",
                 .summary = "Commit an episode's changes to its branch, without running hooks",
                 .example = "warrant episode commit fix-cart -m 'Round the total once'",
                 .options = episode_options({required(value_option("-m,--message", "TEXT", "The commit message"))}),
                 .run = run_episode_commit};
});

const Registration kEpisodeSnapshot([] {
  return Command{.name = "episode snapshot",
                 .summary = "Record what other tools have changed in an episode",
                 .example = "warrant episode snapshot fix-cart",
                 .options = episode_options({}),
                 .run = run_episode_snapshot};
});

const Registration kEpisodeRebuild([] {
  return Command{.name = "episode rebuild",
                 .summary = "Write out an episode's files as they were after an entry",
                 .example = "warrant episode rebuild fix-cart --at 42 --into before-the-bug",
                 .options = episode_options({value_option("--at", "ENTRY", "The entry; the last by default"),
                                             required(value_option("--into", "DIR", "A new or empty folder"))}),
                 .run = run_episode_rebuild};
});

const Registration kEpisodeRemove([] {
  return Command{
      .name = "episode remove",
      .summary = "End an episode and delete the worktree that was made for it",
      .example = "warrant episode remove fix-cart",
      .options = episode_options(
          {flag_option("-f,--force", "Even with uncommitted changes, which stay on the record"),
           flag_option("--discard", "Even with files that nothing else holds, such as ignored or very large ones")}),
      .run = run_episode_remove};
});

}  // namespace
}  // namespace warrant::cli
