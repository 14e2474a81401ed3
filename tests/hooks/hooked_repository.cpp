#include "hooks/hooked_repository.h"

namespace warrant::test {

void HookedRepository::SetUp() {
  scratch.write("repo/calc.py", "value = 1\n");
  scratch.write("repo/lib/notes.txt", "Notes\n");
  scratch.write("repo/test_calc.py",
                "import unittest, calc\nclass Calc(unittest.TestCase):\n"
                "    def test_value(self):\n        self.assertEqual(calc.value, 1)\n");
  sh("cd repo && git init -q && git add . && git commit -qm Start");
}

void HookedRepository::sh(const std::string& command) const {
  const os::Finished finished = scratch.run({"sh", "-c", command});
  ASSERT_TRUE(finished.succeeded()) << command << finished.err;
}

os::Finished HookedRepository::in_repository(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"env", "-C", "repo", warrant_binary()});
  return scratch.run(arguments);
}

JsonObject HookedRepository::hook(const std::string& name, const std::string& event, JsonObject input) const {
  input["session_id"] = session;
  input["cwd"] = (scratch / folder).native();
  input["hook_event_name"] = event;
  std::vector<std::string> arguments{"hook", name};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return scratch.warrant_json(arguments, to_json(input));
}

JsonObject HookedRepository::start(const std::string& source) const {
  return hook("start", "SessionStart", {{"source", source}});
}

void HookedRepository::run(const std::string& command) const {
  JsonObject call{{"tool_name", "Bash"}, {"tool_use_id", "call"}, {"tool_input", JsonObject{{"command", command}}}};
  EXPECT_EQ(hook("tool", "PreToolUse", call), JsonObject());
  const os::Finished done =
      scratch.run({"env", "-C", folder, "PYTHONDONTWRITEBYTECODE=1", "bash", "-c", "exec 2>&1; " + command});
  if (done.succeeded()) {
    call["tool_response"] = JsonObject{{"stdout", done.out}, {"stderr", ""}, {"interrupted", false}};
  } else {
    call["error"] = fmt::format("Exit code {}\n{}", done.exit_code, done.out);
  }
  EXPECT_EQ(hook("tool", done.succeeded() ? "PostToolUse" : "PostToolUseFailure", call), JsonObject());
}

void HookedRepository::edit(const std::string& path, const std::string& content) const {
  const JsonObject call{{"tool_name", "Write"}, {"tool_input", JsonObject{{"file_path", (scratch / path).native()}}}};
  EXPECT_EQ(hook("tool", "PreToolUse", call), JsonObject());
  scratch.write(path, content);
  EXPECT_EQ(hook("tool", "PostToolUse", call), JsonObject());
}

JsonObject HookedRepository::stop(const std::string& report, JsonObject input) const {
  input["last_assistant_message"] = report;
  return hook("stop", "Stop", std::move(input));
}

std::string HookedRepository::objection_to(const std::string& report) const {
  const JsonObject answer = stop(report);
  if (answer.empty()) return "";
  EXPECT_EQ(string_at(answer, "decision"), "block") << to_json(answer);
  return std::string(string_at(answer, "reason").value_or("none given"));
}

std::vector<HookedRepository::Recorded> HookedRepository::commands() const {
  const auto ledger = must(ledger::Ledger::open({scratch / "state"}, ledger::Access::kRead));
  std::vector<Recorded> found;
  must(ledger->scan({.tool = "exec"}, [&](const ledger::Record& record) -> Status {
    const JsonObject& facts = record.invocation.facts;
    found.push_back({facts.at("exec").as_object(), facts, record.invocation.episode,
                     *WARRANT_TRY(ledger->payload(*record.attachment("stdout"))), record.entry.index});
    return {};
  }));
  return found;
}

}  // namespace warrant::test
