#include "reports/coding_agent.h"

#include "base/text.h"
#include "support/results.h"

namespace warrant::test {

CodingAgent::CodingAgent(Project project, std::vector<std::string> hook_options) : project_(std::move(project)) {
  make_repository(scratch, project_.files);
  if (!project_.build.empty()) {
    EXPECT_TRUE(scratch.run({"cmake", "-S", "repo", "-B", "repo/build", "-G", "Ninja"}).succeeded());
  }
  EXPECT_TRUE(scratch.warrant({"episode", "attach", "work", "--dir", "repo"}).succeeded());
  hook_options.insert(hook_options.begin(), {"hook", "config", "claude"});
  configuration_ = scratch.warrant_json(hook_options);
  hook("SessionStart", {{"source", "startup"}});
}

void CodingAgent::write(const Files& files) const {
  for (const auto& [path, content] : files) scratch.write("repo/" + path, content);
}

void CodingAgent::edit(const std::string& path, const std::string& content) const {
  write({{path, content}});
  hook("PostToolUse", {{"tool_name", "Write"},
                       {"tool_use_id", "edit"},
                       {"tool_input", JsonObject{{"file_path", (scratch / "repo" / path).native()}}}});
}

void CodingAgent::shell(const std::string& command) const {
  // Python would keep the bytecode of a file that is edited within the second and keeps its size.
  around(command,
         [&] { return scratch.run({"env", "PYTHONDONTWRITEBYTECODE=1", "bash", "-c", "cd repo\n" + command}); });
}

void CodingAgent::tell(const std::string& command, const std::string& output, int exit_code) const {
  around(command, [&] { return os::Finished{.exit_code = exit_code, .out = output}; });
}

void CodingAgent::around(const std::string& command, const std::function<os::Finished()>& run) const {
  JsonObject call{{"tool_name", "Bash"}, {"tool_use_id", "command"}, {"tool_input", JsonObject{{"command", command}}}};
  hook("PreToolUse", call);
  const os::Finished finished = run();
  if (finished.succeeded()) {
    call["tool_response"] = {{"stdout", finished.out}, {"stderr", finished.err}, {"interrupted", false}};
  } else {
    call["error"] = fmt::format("Exit code {}\n{}{}", finished.exit_code, finished.out, finished.err);
  }
  hook(finished.succeeded() ? "PostToolUse" : "PostToolUseFailure", call);
}

os::Finished CodingAgent::exec(std::vector<std::string> command, std::vector<std::string> options) const {
  const std::string junit = scratch / "junit.xml";
  options.insert(options.begin(), {"exec", "--episode", "work"});
  for (std::string& word : command) {
    if (contains(word, "{junit}")) options.insert(options.end(), {"--junit", junit});
    word = replace_all(word, "{junit}", junit);
  }
  options.emplace_back("--");
  options.insert(options.end(), command.begin(), command.end());
  return scratch.warrant(options);
}

void CodingAgent::build() const {
  if (!project_.build.empty()) {
    EXPECT_TRUE(exec(project_.build).succeeded());
  }
}

os::Finished CodingAgent::run_tests() const {
  build();
  return exec(project_.test);
}

os::Finished CodingAgent::run_filtered_tests() const {
  build();
  return exec(project_.filtered);
}

JsonObject CodingAgent::hook(const std::string& event, JsonObject input) const {
  input["session_id"] = "6f1c";
  input["cwd"] = (scratch / "repo").native();
  input["hook_event_name"] = event;
  const Json& handler = configuration_.at("hooks").at(event).at(0).at("hooks").at(0);
  const os::Finished finished = scratch.run({"sh", "-c", member(handler.as_object(), "command")}, to_json(input));
  EXPECT_EQ(finished.exit_code, 0) << finished.err;
  return must(parse_json(finished.out)).as_object();
}

JsonObject CodingAgent::stop(const Json& message, bool is_retry) const {
  return hook("Stop", {{"last_assistant_message", message}, {"stop_hook_active", is_retry}});
}

JsonObject CodingAgent::verify(const std::string& claim) const {
  return scratch.warrant_json({"verify", "--episode", "work", "--json", "--", claim});
}

}  // namespace warrant::test
