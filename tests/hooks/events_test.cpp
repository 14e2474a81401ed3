// How each client says that a command ended. The events are those of Claude Code 2.1, Codex 0.177 and Gemini CLI 0.72.
#include <gmock/gmock.h>

#include "support/results.h"
#include "support/scratch.h"
#include "tools/hooks/command_result.h"
#include "tools/hooks/transcript.h"

namespace warrant::tools {
namespace {

std::string ending_of(const JsonObject& event) {
  const CommandResult result = read_command_result(event);
  const std::string code = result.ending == "exited" ? fmt::format(" {}", result.exit_code.value_or(-1)) : "";
  return fmt::format("{}{}{}: {}", result.ending, code, result.cut ? ", cut" : "", result.out);
}

TEST(HookEvents, ClaudeCode) {
  const test::Scratch scratch;
  const auto failure = [](const char* error, bool interrupted = false) {
    return ending_of({{"hook_event_name", "PostToolUseFailure"}, {"error", error}, {"is_interrupt", interrupted}});
  };
  const auto success = [](const JsonObject& response) { return ending_of({{"tool_response", response}}); };
  EXPECT_EQ(failure("Exit code 3\nbad"), "exited 3: bad");
  EXPECT_EQ(failure("Exit code 1"), "exited 1: ");
  EXPECT_EQ(failure("Exit code 137\nhalf", true), "interrupted: half");
  EXPECT_EQ(failure("Exit code 1\n... [8904 characters truncated] ..."),
            "exited 1, cut: ... [8904 characters truncated] ...");
  EXPECT_EQ(success({{"stdout", "Exit code 3"}}), "exited 0: Exit code 3");
  EXPECT_EQ(success({{"stdout", ""}, {"returnCodeInterpretation", "No matches found"}}), "exited 1: ");
  EXPECT_EQ(success({{"stdout", "x"}, {"timedOutAfterMs", 1000}}), "background: x");
  EXPECT_EQ(success({{"stdout", "1"}, {"persistedOutputPath", scratch.write("all", "1 2 3").native()}}),
            "exited 0: 1 2 3");
  EXPECT_EQ(success({{"stdout", "1"}, {"persistedOutputPath", (scratch / "gone").native()}}), "exited 0, cut: 1");
}

TEST(HookEvents, Codex) {
  const test::Scratch scratch;
  const auto completed = [](const char* id, int code, const std::string& output) {
    const JsonObject item{{"type", "CommandExecution"}, {"id", id}, {"exit_code", code}, {"aggregated_output", output}};
    return to_json(
               JsonObject{{"type", "event_msg"}, {"payload", JsonObject{{"type", "item_completed"}, {"item", item}}}}) +
           "\n";
  };
  const Path transcript = scratch.write("rollout.jsonl", R"({"type":"session_meta","payload":{"source":"exec"}})"
                                                         "\n" +
                                                             completed("call_1", 4, "early\nlate\n") +
                                                             completed("call_10", 0, std::string(200'000, 'x')) +
                                                             R"({"half a line about call_1)");
  JsonObject event{{"tool_use_id", "call_1"}, {"tool_response", "late\n"}, {"transcript_path", transcript.native()}};
  EXPECT_EQ(ending_of(event), "exited 4: early\nlate\n");
  EXPECT_TRUE(is_codex_exec(event));
  EXPECT_EQ(ending_of({{"tool_use_id", "call_2"},
                       {"tool_response", "touch: a: Read-only file system"},
                       {"transcript_path", transcript.native()}}),
            "interrupted: touch: a: Read-only file system");
  event["transcript_path"] = nullptr;
  EXPECT_EQ(ending_of(event), "unknown: late\n");
  EXPECT_FALSE(is_codex_exec(event));
}

TEST(HookEvents, GeminiCli) {
  const auto told = [](const std::string& text) {
    return ending_of(
        {{"tool_response", JsonObject{{"llmContent", "<untrusted_context>\n" + text + "\n</untrusted_context>"}}}});
  };
  EXPECT_EQ(told("Output: out\nerr\nProcess Group PGID: 161"), "exited 0: out\nerr");
  EXPECT_EQ(told("Output: (empty)\nExit Code: 1\nProcess Group PGID: 898"), "exited 1: ");
  EXPECT_EQ(told("Output: x\nSignal: 9\nProcess Group PGID: 8"), "signal: x");
  EXPECT_EQ(told("Output: a form that we do not know"), "unknown: a form that we do not know");
  EXPECT_THAT(told("Command moved to background (PID: 991). Output hidden."), testing::StartsWith("background"));

  const test::Scratch scratch;
  const Path transcript = scratch.write("chat.jsonl", R"({"type":"gemini","content":"Two."})"
                                                      "\n"
                                                      R"({"$set":{}})"
                                                      "\n");
  EXPECT_EQ(last_message({{"prompt_response", "One.\nTwo."}, {"transcript_path", transcript.native()}}), "Two.");
  EXPECT_EQ(last_message({{"prompt_response", "Two.\nThree."}, {"transcript_path", transcript.native()}}),
            "Two.\nThree.");
}

}  // namespace
}  // namespace warrant::tools
