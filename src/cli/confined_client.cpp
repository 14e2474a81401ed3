#include "cli/confined_client.h"

#include <algorithm>

#include "base/json.h"

namespace warrant::cli {
namespace {

constexpr std::string_view kConfinedBriefing =
    "Your own shell and file tools are off. Read, search, edit and test with the tools of the MCP server warrant, "
    "with paths relative to the worktree. First read its AGENTS.md or CLAUDE.md, if there is one. Pass your final "
    "report through verify_report.";

// Hooks and the project's settings go too: they run the worktree's scripts, which the agent can edit, as the user.
ConfinedClient confined_claude(const std::string& url) {
  const JsonObject server{
      {"type", "http"}, {"url", url}, {"headers", JsonObject{{"Authorization", "Bearer ${WORLD_SESSION}"}}}};
  const JsonObject servers{{"mcpServers", JsonObject{{"warrant", server}}}};
  return {.title = "Claude Code",
          .environment = {},
          // A switch comes last, since an option that takes a list would also take the user's prompt.
          .options = {"--tools", "", "--mcp-config", to_json(servers), "--allowedTools", "mcp__warrant",
                      "--setting-sources", "user", "--settings", R"({"disableAllHooks":true})",
                      "--append-system-prompt", std::string(kConfinedBriefing), "--no-chrome", "--strict-mcp-config"},
          .undoing = {"--tools", "--mcp-config", "--settings", "--setting-sources", "--plugin-dir", "--plugin-url",
                      "--chrome", "--bg", "--background", "--desktop", "--cloud", "--worktree", "-w"}};
}

// No option takes apply_patch away. With no place to execute in, it and local MCP servers cannot start; the
// read-only sandbox stands behind that.
ConfinedClient confined_codex(const std::string& url) {
  const auto quoted = [](std::string_view text) { return to_json(Json(text)); };
  // A named command may take far longer than the minute that Codex would wait.
  const std::string server =
      fmt::format(R"(mcp_servers.warrant={{url={},bearer_token_env_var="WORLD_SESSION",enabled=true,required=true,)"
                  R"(default_tools_approval_mode="approve",tool_timeout_sec=86400}})",
                  quoted(url));
  ConfinedClient codex{
      .title = "Codex",
      .environment = {{"CODEX_EXEC_SERVER_URL", "none"}},
      .options = {"--no-daemon", "--sandbox", "read-only", "--ask-for-approval", "never", "-c", server, "-c",
                  R"(web_search="disabled")", "-c", "developer_instructions=" + quoted(kConfinedBriefing)},
      .undoing = {"--sandbox", "-s", "--ask-for-approval", "-a", "--dangerously-bypass-approvals-and-sandbox", "--yolo",
                  "--approve-for-me", "--enable", "--search", "--remote", "--cloud", "--worktree"}};
  for (const char* feature :
       {"shell_tool", "view_image", "hooks", "plugins", "apps", "browser_use", "computer_use", "image_generation"})
    codex.options.insert(codex.options.end(), {"--disable", feature});
  return codex;
}

}  // namespace

ConfinedClient ConfinedClient::of(std::string_view name, const std::string& url) {
  return name == "claude" ? confined_claude(url) : confined_codex(url);
}

Status ConfinedClient::check_arguments(const std::vector<std::string>& arguments) const {
  for (const std::string_view word : arguments) {
    if (word == "--") break;
    const std::string_view option = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
    if (std::ranges::count(undoing, option) > 0)
      return fail("{} would undo the confinement of {}; leave it out", option, title);
  }
  return {};
}

}  // namespace warrant::cli
