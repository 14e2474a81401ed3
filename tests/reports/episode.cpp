#include "reports/episode.h"

#include <algorithm>

#include "base/text.h"
#include "support/results.h"

namespace warrant::test {

void make_repository(const Scratch& scratch, const Files& files) {
  ASSERT_TRUE(scratch.run({"git", "init", "--quiet", "repo"}).succeeded());
  for (const auto& [path, content] : files) scratch.write("repo/" + path, content);
  ASSERT_TRUE(scratch.run({"git", "-C", "repo", "add", "."}).succeeded());
  ASSERT_TRUE(scratch.run({"git", "-C", "repo", "commit", "--quiet", "--allow-empty", "-m", "Start"}).succeeded());
}

ToolEpisode::ToolEpisode(const Files& files, const std::vector<std::string>& grants) {
  make_repository(scratch, files);
  scratch.warrant_json({"episode", "new", "work", "--repo", "repo", "--json"});
  std::vector<std::string> mint{"session", "mint", "--episode", "work", "--json"};
  for (const std::string effect :
       {"Workspace.Read", "Workspace.Write", "Ailang.Check", "Ailang.Run", "Ailang.CLI", "Claims.Report"}) {
    const auto given =
        std::ranges::find_if(grants, [&](const std::string& grant) { return grant.starts_with(effect); });
    mint.insert(mint.end(), {"--grant", given != grants.end() ? *given : effect + "=worktree:100"});
  }
  token_ = member(scratch.warrant_json(mint), "token");
}

JsonObject ToolEpisode::call(std::string_view tool, const JsonObject& arguments) {
  os::Program server = scratch.program({warrant_binary(), "serve", "--run-timeout", "5m"});
  server.environment["WORLD_SESSION"] = token_;
  const JsonObject request{{"jsonrpc", "2.0"},
                           {"id", 1},
                           {"method", "tools/call"},
                           {"params", JsonObject{{"name", tool}, {"arguments", arguments}}}};
  const os::Finished finished = must(os::run(server, {.input = to_json(request) + "\n"}));
  const Json reply = must(parse_json(finished.out));
  if (!reply.as_object().contains("result")) throw std::runtime_error(finished.out + finished.err);
  return reply.at("result").at("structuredContent").as_object();
}

std::string ToolEpisode::entry_of(std::string_view tool, const JsonObject& arguments) {
  return to_json(call(tool, arguments).at("provenance").at("entry_index"));
}

JsonObject ToolEpisode::verify(const std::string& claim, std::vector<std::string> options) const {
  options.insert(options.begin(), {"verify", "--episode", "work", "--json"});
  options.insert(options.end(), {"--", claim});
  return scratch.warrant_json(options);
}

}  // namespace warrant::test
