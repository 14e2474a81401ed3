// warrant session mint, list and revoke
#include "serve/session.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/clock.h"
#include "base/file.h"
#include "base/terminal.h"
#include "base/text.h"
#include "broker/credentials.h"
#include "broker/episodes.h"
#include "cli/command.h"
#include "cli/confined_client.h"
#include "cli/grant_options.h"
#include "cli/shell_word.h"
#include "cli/state_options.h"

namespace warrant::cli {
namespace {

Result<broker::MintRequest> read_mint_request(const Arguments& arguments) {
  if (arguments.value("episode") == "") return fail("--episode is empty; leave it out for a service token");
  const std::string lifetime = arguments.value_or("ttl", "1h");
  const auto ttl = parse_duration(lifetime);
  if (!ttl) return fail("--ttl takes a time such as 3600, 90m or 30d, or 0 for no expiry, not \"{}\"", lifetime);
  std::vector<broker::Grant> grants = WARRANT_TRY(read_grants(arguments, arguments.has("episode")));
  return broker::MintRequest{.episode = arguments.value_or("episode", ""),
                             .grants = std::move(grants),
                             .agents = arguments.list("agent"),
                             .ttl_seconds = std::chrono::ceil<std::chrono::seconds>(*ttl).count(),
                             .label = arguments.value_or("label", "")};
}

// As a shell function, so that it takes the client's own arguments, and pasting it starts nothing.
void print_confined_start(std::string_view name, const std::string& url) {
  const ConfinedClient client = ConfinedClient::of(name, url);
  fmt::print("\n# {}, with its own file and shell tools off: start it as warrant_{}\nwarrant_{}() {{\n  ", client.title,
             name, name);
  for (const auto& [variable, value] : client.environment) fmt::print("{}={} ", variable, shell_word(value));
  fmt::print("{}", name);
  for (const std::string& word : client.options)
    fmt::print("{}{}", word.starts_with('-') ? " \\\n    " : " ", shell_word(word));
  fmt::print(" \"$@\"\n}}\n");
}

// `token` is the token itself, or shell text that yields it.
void print_client_setup(const broker::Caller& caller, std::string_view token, std::string url) {
  while (url.ends_with('/')) url.pop_back();
  fmt::print("# Credential {} for {}, {}.\n# The token is not stored and cannot be shown again.\n",
             caller.credential.substr(0, 12), caller.episode.empty() ? "a service" : "episode " + caller.episode,
             caller.expires ? "valid until " + format_timestamp(*caller.expires) : "with no expiry");
  fmt::print("export WORLD_SESSION={}\n", token);
  if (!caller.episode.empty()) {
    for (const std::string_view name : kConfinableClients) print_confined_start(name, url + "/mcp");
    return;
  }
  fmt::print("\n# Claude Code\nclaude mcp add --transport http warrant {} --header \"Authorization: Bearer {}\"\n\n",
             shell_word(url + "/mcp"), token);
  fmt::print(
      "# Codex, started from a shell that has WORLD_SESSION\n"
      "codex mcp add warrant --url {} --bearer-token-env-var WORLD_SESSION\n",
      shell_word(url + "/mcp"));
}

// The file is made, and made private, first, so that a path that cannot be written costs no token.
Status prepare_token_file(const Path& path) {
  if (std::error_code error; std::filesystem::is_regular_file(path, error)) {
    return ::chmod(path.c_str(), S_IRUSR | S_IWUSR) == 0 ? Status() : Status(fail_errno(path.string()));
  }
  return write_file(path, "", S_IRUSR | S_IWUSR);
}

Result<int> run_session_mint(const Arguments& arguments) {
  const broker::MintRequest request = WARRANT_TRY(read_mint_request(arguments));
  const auto ledger = WARRANT_TRY(open_ledger(arguments));
  if (!request.episode.empty()) WARRANT_TRY(broker::live_episode(*ledger, request.episode));
  const auto file = arguments.value("out");
  if (file) WARRANT_TRY(prepare_token_file(*file));
  const broker::Minted minted = WARRANT_TRY(broker::mint(*ledger, request));
  if (file) WARRANT_TRY(write_file(*file, minted.token + '\n', S_IRUSR | S_IWUSR, Durability::kSynced));

  const broker::Caller& caller = minted.credential.caller;
  for (const broker::Budget& budget : WARRANT_TRY(broker::budgets(*ledger, caller))) {
    if (budget.spent == 0 || budget.grant.budget == broker::kUnlimited || budget.spent < budget.grant.budget) continue;
    print_notice(fmt::format("warning: the episode has already spent {} of {}; a budget counts from its start",
                             budget.spent, budget.grant.text()));
  }
  if (arguments.has("json")) {
    JsonObject shown = WARRANT_TRY(serve::describe_session(*ledger, caller));
    shown["token"] = minted.token;
    print_json(shown);
  } else {
    print_client_setup(
        caller, file ? fmt::format("$(cat {})", shell_word(std::filesystem::absolute(*file).string())) : minted.token,
        arguments.value_or("url", "http://127.0.0.1:7644"));
  }
  return kExitSuccess;
}

Result<std::string_view> standing_of(const ledger::Ledger& ledger, const broker::Credential& credential) {
  const broker::Caller& caller = credential.caller;
  if (credential.revoked) return std::string_view("revoked");
  if (!caller.episode.empty()) {
    const auto episode = WARRANT_TRY(broker::find_episode(ledger, caller.episode));
    if (!episode || episode->removed) return std::string_view("removed");
  }
  return std::string_view(caller.expires && *caller.expires <= now() ? "expired" : "active");
}

Status print_session(const ledger::Ledger& ledger, const broker::Credential& credential, std::string_view standing) {
  const broker::Caller& caller = credential.caller;
  const Painter paint(stdout);
  std::vector<std::string> about{caller.episode.empty() ? "service" : "episode " + caller.episode,
                                 caller.expires ? "until " + format_timestamp(*caller.expires) : "no expiry"};
  if (!caller.agents.empty()) about.push_back("as " + join(caller.agents, ", "));
  if (!credential.label.empty()) about.push_back(credential.label);
  fmt::print("{}  {}  {}\n", paint(Colour::kBold, caller.credential.substr(0, 12)),
             paint(standing == "active" ? Colour::kGreen : Colour::kDim, standing), terminal_safe(join(about, "  ")));
  for (const auto& [grant, spent] : WARRANT_TRY(broker::budgets(ledger, caller))) {
    fmt::print("    {:<28}{} of {} spent\n", terminal_safe(grant.effect + "=" + grant.scope), spent,
               grant.budget == broker::kUnlimited ? "unlimited" : std::to_string(grant.budget));
  }
  return {};
}

Result<int> run_session_list(const Arguments& arguments) {
  const auto ledger = WARRANT_TRY(open_for_listing(arguments));
  auto credentials = WARRANT_TRY(broker::list_credentials(*ledger));
  if (const auto episode = arguments.value("episode")) {
    if (!WARRANT_TRY(broker::find_episode(*ledger, *episode)))
      return fail("there is no episode \"{}\"; see `warrant episode list`", *episode);
    std::erase_if(credentials, [&](const broker::Credential& each) { return each.caller.episode != *episode; });
  }
  JsonArray sessions;
  for (const broker::Credential& credential : credentials) {
    const std::string_view standing = WARRANT_TRY(standing_of(*ledger, credential));
    if (!arguments.has("json")) {
      WARRANT_TRY(print_session(*ledger, credential, standing));
      continue;
    }
    JsonObject shown = WARRANT_TRY(serve::describe_session(*ledger, credential.caller));
    shown["status"] = standing;
    shown["label"] = credential.label;
    shown["created"] = format_timestamp(credential.created);
    sessions.emplace_back(std::move(shown));
  }
  if (arguments.has("json")) {
    print_json(JsonObject{{"sessions", std::move(sessions)}});
  } else if (credentials.empty()) {
    print_notice("there are no sessions; `warrant session mint` makes one");
  }
  return kExitSuccess;
}

Result<int> run_session_revoke(const Arguments& arguments) {
  const auto ledger = WARRANT_TRY(open_ledger(arguments, ledger::Access::kWrite));
  const std::string id = WARRANT_TRY(broker::revoke(*ledger, arguments.value_or("credential", ""))).caller.credential;
  if (arguments.has("json")) {
    print_json(JsonObject{{"credential_id", id}, {"status", "revoked"}});
  } else {
    fmt::print("revoked {}\n", id);
  }
  return kExitSuccess;
}

const Registration kSessionMint([] {
  return Command{
      .name = "session mint",
      .summary = "Make a token for an agent or a service, and show how to connect with it",
      .example =
          "warrant session mint --episode fix-42 --grant-all 200 --grant Workspace.Write=worktree:50\n"
          "warrant session mint --label helpdesk --ttl 90d --out helpdesk.token",
      .options = with_state_options({
          value_option("--episode", "ID",
                       "The episode to work in; without one this is a service token, by default for the claim tools"),
          grant_option(),
          value_option("--grant-all", "CALLS", "Allow so many calls of each other effect, except the last three"),
          list_option("--agent", "NAME", "An agent of the program that the token may act as; * for any"),
          value_option("--ttl", "TIME", "How long the token lasts, such as 3600 or 30d; 1h by default, 0 for ever"),
          value_option("--label", "TEXT", "A note for `session list`"),
          value_option("--out", "FILE", "Write the token to a file that you alone can read"),
          value_option("--url", "URL", "The daemon's URL in the printed set-up; http://127.0.0.1:7644 by default"),
          json_option(),
      }),
      .run = run_session_mint};
});

const Registration kSessionList([] {
  return Command{.name = "session list",
                 .summary = "List the tokens, with what each has spent",
                 .example = "warrant session list --episode fix-42",
                 .options = with_state_options({value_option("--episode", "ID", "Only this episode's"), json_option()}),
                 .run = run_session_list};
});

const Registration kSessionRevoke([] {
  return Command{
      .name = "session revoke",
      .summary = "Make a token useless at once, also in running daemons",
      .example = "warrant session revoke 3f9a1c2b7d40",
      .options = with_state_options(
          {required(value_option("credential", "ID", "Its credential id, or the start of it")), json_option()}),
      .run = run_session_revoke};
});

}  // namespace
}  // namespace warrant::cli
