// What the hooks around an agent's own tools put on the record, and what follows from it for a report.
#include "tools/hooks/recording.h"

#include <thread>

#include "base/text.h"
#include "hooks/hooked_repository.h"
#include "tools/reports/hooks.h"

namespace warrant::test {
namespace {

using testing::HasSubstr;
using Recording = HookedRepository;

JsonObject shell_call(const std::string& command) {
  return {{"tool_name", "Bash"}, {"tool_use_id", "long"}, {"tool_input", JsonObject{{"command", command}}}};
}

std::string notice_in(const JsonObject& answer) { return std::string(string_at(answer, "systemMessage").value_or("")); }

// Files are stamped by a clock that ticks every few milliseconds.
void let_the_clock_tick() { std::this_thread::sleep_for(std::chrono::milliseconds(12)); }

TEST_F(Recording, TheAgentsOwnRunSettlesItsReport) {
  EXPECT_EQ(start(), JsonObject());
  edit("repo/calc.py", "value = 2\n");
  run(kRunTests);
  EXPECT_THAT(objection_to("All tests pass."), HasSubstr("1 failed"));
  run("echo 'value = 1  # Mended' > calc.py");
  run(kRunTests);
  EXPECT_EQ(objection_to("I changed only calc.py. All tests pass."), "");

  const auto all = commands();
  ASSERT_EQ(all.size(), 3);
  EXPECT_EQ(all[0].exec.at("exit_code"), 1);
  EXPECT_EQ(all[1].exec.at("tree_before"), all[0].exec.at("tree_after"));
  EXPECT_NE(all[1].exec.at("tree_before"), all[1].exec.at("tree_after"));
  EXPECT_THAT(all[2].out, HasSubstr("Ran 1 test"));
  EXPECT_TRUE(scratch.warrant({"audit"}).succeeded());
  EXPECT_THAT(scratch.warrant({"episode", "diff", all[0].episode}).out, HasSubstr("+value = 1  # Mended"));
}

TEST_F(Recording, WhatChangedBeforeACommandIsNotItsDoing) {
  start();
  sh("cd repo && echo '# By the user' >> calc.py && rm -r lib");
  let_the_clock_tick();
  run(kRunTests);
  EXPECT_EQ(commands()[0].exec.at("tree_before"), commands()[0].exec.at("tree_after"));
  EXPECT_EQ(objection_to("All tests pass."), "");

  sh("cd repo && echo '# Again' >> calc.py");
  let_the_clock_tick();
  run("touch made.txt");
  EXPECT_THAT(to_json(commands()[1].facts.at("changes")),
              testing::AllOf(HasSubstr("made.txt"), testing::Not(HasSubstr("calc"))));
}

TEST_F(Recording, ARunInTheBackgroundCountsOnceItEndsAndOnlyForTheFilesItSaw) {
  start();
  const auto run_in_background = [&] {
    JsonObject call = shell_call(kRunTests);
    hook("tool", "PreToolUse", call);
    call["tool_response"] =
        JsonObject{{"backgroundTaskId", "b1"}, {"backgroundOutputPath", scratch.write("task.output", "").native()}};
    hook("tool", "PostToolUse", call);
  };
  const auto finish = [&] {
    sh(fmt::format("cd repo && ({} 2>&1; echo \"[exited with code $?]\") > ../task.output", kRunTests));
  };
  run_in_background();
  EXPECT_EQ(commands().at(0).exec.at("ending"), "background");
  finish();
  EXPECT_EQ(objection_to("All tests pass."), "");
  EXPECT_EQ(commands().at(1).exec.at("exit_code"), 0);

  run_in_background();
  finish();
  edit("repo/calc.py", "value = 2\n");
  EXPECT_THAT(objection_to("All tests pass."), HasSubstr("calc.py"));
}

TEST_F(Recording, AnEditIsRecordedAtOnceUnlessItsFileIsIgnored) {
  scratch.write("repo/.gitignore", "*.log\n");
  start();
  edit("repo/calc.py", "value = 2\n");
  edit("repo/new/[a].py", "a = 1\n");
  edit("repo/out.log", "Noise\n");
  edit("outside.txt", "Not in any checkout\n");
  const JsonObject patch{
      {"tool_name", "apply_patch"},
      {"tool_input",
       JsonObject{{"command", "*** Begin Patch\n*** Update File: lib/notes.txt\n*** Move to: notes.txt\n"}}}};
  sh("mv repo/lib/notes.txt repo");
  EXPECT_EQ(hook("tool", "PostToolUse", patch), JsonObject());
  EXPECT_EQ(split_lines(scratch.warrant({"log", "--tool", "snapshot", "--json"}).out).size(), 4);
  // A look at every file finds nothing more.
  run("true");
  EXPECT_EQ(commands()[0].exec.at("started_after"), 5);
  EXPECT_EQ(commands()[0].exec.at("tree_before"), commands()[0].exec.at("tree_after"));
  EXPECT_THAT(scratch.warrant({"episode", "diff", commands()[0].episode}).out, HasSubstr("-value = 1\n+value = 2"));
}

TEST_F(Recording, ALeadingCdSaysWhereACommandRan) {
  start();
  sh("mkdir 'repo/lib/my folder' elsewhere");
  run("cd lib && cd 'my folder'; pwd");
  run("cd ../elsewhere && pwd");
  run("cd missing; pwd");
  run("cd \"$HOME\" && pwd");
  std::vector<std::string> seen;
  for (const Recorded& one : commands())
    seen.push_back(fmt::format("{}: {}", *string_at(one.exec, "folder"), strings_at(one.exec, "command").at(2)));
  EXPECT_THAT(seen, testing::ElementsAre("lib/my folder: pwd", "../elsewhere: pwd", ".: cd missing; pwd",
                                         ".: cd \"$HOME\" && pwd"));
}

TEST_F(Recording, TheAgentIsFollowedIntoAWorktree) {
  options = {"--command", std::string("test=") + kRunTests};
  start();
  edit("repo/lib/notes.txt", "More notes\n");
  run(kRunTests);
  run("git worktree add -q .claude/worktrees/try");
  folder = "repo/.claude/worktrees/try";
  edit(folder + "/calc.py", "value = 2\n");
  EXPECT_THAT(objection_to("All tests pass."), HasSubstr("1 failed"));
  EXPECT_EQ(objection_to("I changed calc.py. I changed lib/notes.txt. One test fails."), "");

  folder = "repo";
  run("git worktree remove --force .claude/worktrees/try");
  EXPECT_EQ(objection_to("All tests pass."), "");
}

TEST_F(Recording, TheTestCommandStaysInItsRepository) {
  options = {"--command", "test=touch ran"};
  start();
  sh("git init -q other");
  edit("other/a.py", "a = 1\n");
  EXPECT_EQ(objection_to("I created a.py."), "");
  stop("All tests pass.");
  EXPECT_FALSE(exists(scratch / "other/ran"));
}

TEST_F(Recording, EachStartHasItsOwnBaseline) {
  EXPECT_TRUE(scratch.warrant({"episode", "attach", "work", "--dir", "repo"}).succeeded());
  start();
  run(kRunTests);
  sh("cd repo && echo 'value = 2' > calc.py && git commit -qam Colleague");
  session = "two";
  start();
  edit("repo/lib/notes.txt", "Mine\n");
  hook("start", "UserPromptSubmit", {{"prompt", "Sum up."}});
  EXPECT_EQ(objection_to("I only changed lib/notes.txt."), "");
  EXPECT_THAT(objection_to("I changed calc.py."), HasSubstr("calc.py"));
  EXPECT_NE(objection_to("All tests pass."), "");

  sh("cd repo && echo x > theirs.txt");
  start("resume");
  EXPECT_EQ(objection_to("I changed lib/notes.txt."), "");
  EXPECT_THAT(objection_to("I created theirs.txt."), HasSubstr("theirs.txt"));
  EXPECT_EQ(commands()[0].episode, "work");
}

TEST_F(Recording, SecretsReachNoFileOfTheState) {
  options = {"--command", "test=sh -c 'cat ../secrets'"};
  scratch.write("secrets", "DB_PASSWORD=hunter2hunter2\n");
  start();
  run("echo https://ada:hunter2hunter2@example.org/x.git; cat ../secrets");
  stop("All tests pass with https://ada:hunter2hunter2@example.org. All tests pass.");
  EXPECT_EQ(commands().size(), 2);
  EXPECT_EQ(commands()[0].out, "https://ada:[secret]@example.org/x.git\nDB_PASSWORD=[secret]\n");
  EXPECT_EQ(scratch.run({"grep", "-rl", "hunter2", "state"}).out, "");
}

TEST_F(Recording, SecretsInFilesStayOffTheRecordAndTheRestOfTheDiffStaysOn) {
  scratch.write("repo/.env", "MAILER=hunter2plain\n");
  scratch.write("repo/api.py", "token = 'hunter2first'\n");
  start();
  edit("repo/api.py", "token = 'hunter2second'\n\n\ndef fetch():\n    pass\n");
  EXPECT_EQ(objection_to("I added `fetch()` to api.py."), "");
  EXPECT_THAT(objection_to("I added `store()` to api.py."), HasSubstr("store"));
  edit("repo/.env", "MAILER=hunter2plain\nCACHE_URL=hunter2more\n");
  EXPECT_EQ(objection_to("I added `CACHE_URL` to `.env`."), "");
  EXPECT_NE(objection_to("I did not change `.env`."), "");
  EXPECT_EQ(scratch.run({"grep", "-rl", "hunter2", "state"}).out, "");
}

TEST_F(Recording, AFullRecordGrowsNoMoreAndTheUserIsTold) {
  start();
  const std::uintmax_t size = file_size(scratch / "state/record.db");
  resize_file(scratch / "state/record.db", tools::kHookRecordSize.value + 1);
  EXPECT_THAT(notice_in(hook("tool", "PostToolUse", shell_call("true"))), HasSubstr("hook-record-size"));
  EXPECT_THAT(notice_in(stop("I created made.py.")), HasSubstr("hook-record-size"));
  EXPECT_THAT(notice_in(start()), HasSubstr("warrant erase"));
  resize_file(scratch / "state/record.db", size);
  EXPECT_THAT(commands(), testing::IsEmpty());
}

TEST_F(Recording, OutputIsKeptWithinItsLimit) {
  start();
  run("seq 200000");
  run("cat calc.py; head -c 100000 /dev/zero");
  const auto all = commands();
  EXPECT_LT(all[0].out.size(), tools::kAgentOutputBytes + 100);
  EXPECT_TRUE(all[0].out.starts_with("1\n2\n") && all[0].out.ends_with("\n200000\n"));
  EXPECT_EQ(all[0].exec.at("output_cut"), true);
  EXPECT_LT(all[1].out.size(), tools::kAgentBriefBytes + 100);
}

TEST_F(Recording, PastItsLimitASessionKeepsOnlyDigests) {
  start();
  tools::AgentSession notes({scratch / "state"}, {{"session_id", session}}, "");
  run("seq 3000 | tee first.txt");
  tools::FollowedCheckout checkout = notes.checkouts().at(0);
  EXPECT_GT(checkout.kept, 2 * commands()[0].out.size() - 1);
  checkout.kept = tools::kAgentSessionBytes;
  must(notes.save(checkout));
  run("seq 4000 | tee second.txt");
  EXPECT_LT(commands()[1].out.size(), tools::kAgentBriefBytes + 100);
  EXPECT_EQ(commands()[1].facts.at("contents_omitted"), 1);
  EXPECT_EQ(objection_to("I created second.txt."), "");
}

TEST_F(Recording, TheStubsOfASandboxAreNoChanges) {
  start();
  run("touch .bashrc .keep && chmod 444 .bashrc");
  EXPECT_EQ(commands()[0].facts.at("changes").as_array().size(), 1);
}

TEST_F(Recording, AGapInTheRecordGoesToTheUserAndNotToTheAgent) {
  start();
  // As Codex sends it when it keeps no transcript.
  JsonObject call = shell_call(kRunTests);
  call["tool_response"] = "Ran 1 test in 0.000s\n\nOK\n";
  EXPECT_THAT(notice_in(hook("tool", "PostToolUse", call)), HasSubstr("did not say how a command ended"));
  EXPECT_EQ(hook("tool", "PostToolUse", call), JsonObject());
  EXPECT_FALSE(commands()[0].exec.contains("exit_code"));
  const JsonObject answer = stop("I created made.py.");
  EXPECT_FALSE(answer.contains("decision"));
  EXPECT_THAT(notice_in(answer), HasSubstr("I created made.py"));

  hook("start", "UserPromptSubmit", {{"prompt", "Go on."}});
  EXPECT_NE(objection_to("I created made.py."), "");
}

TEST_F(Recording, TheUserHearsWhatTheReportLeavesOut) {
  start();
  edit("repo/calc.py", "value = 2\n");
  run(kRunTests);
  const JsonObject answer = stop("I changed calc.py.");
  EXPECT_FALSE(answer.contains("decision"));
  EXPECT_THAT(notice_in(answer), testing::AllOf(HasSubstr("does not say"), HasSubstr("fail")));
  EXPECT_EQ(stop("I changed calc.py. One test fails."), JsonObject());
}

TEST_F(Recording, NobodyIsSentBackWhileASubagentWorks) {
  start();
  const JsonObject task{{"type", "subagent"}, {"status", "running"}};
  const JsonObject answer = stop("All tests pass.", {{"background_tasks", JsonArray(1, task)}});
  EXPECT_FALSE(answer.contains("decision"));
  EXPECT_THAT(notice_in(answer), HasSubstr("still at work"));
}

TEST_F(Recording, OutsideARepositoryTheUserIsToldOnce) {
  folder = ".";
  EXPECT_THAT(notice_in(start()), HasSubstr("not in a git repository"));
  EXPECT_EQ(hook("start", "UserPromptSubmit", {}), JsonObject());
  run("true");
  EXPECT_EQ(stop("All tests pass."), JsonObject());
}

TEST_F(Recording, AMalformedEventBlocksNothing) {
  for (const std::string input : {"", "[]", "{}", R"({"tool_name": "Bash", "tool_input": {"command": 7}})"}) {
    const os::Finished finished = scratch.warrant({"hook", "tool"}, input);
    EXPECT_EQ(finished.exit_code, 0);
    EXPECT_THAT(finished.out, testing::StartsWith(R"({"systemMessage":"warrant checked nothing: )")) << input;
  }
}

}  // namespace
}  // namespace warrant::test
