// `ailang-run` in its real sandbox, and `warrant replay` of each kind of run.
#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/text.h"
#include "os/sandbox.h"
#include "worktree/episode_fixture.h"

namespace warrant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Runs : public EpisodeTest {
 protected:
  void SetUp() override { start_episode(); }

  // Runs a program whose main has this body and these effects.
  JsonObject run(std::string_view body, std::string_view effects = "IO, FS", JsonObject arguments = {}) {
    put("main.ail", fmt::format("module main\nimport std/io (println, eprintln, readLine, exit)\n"
                                "import std/fs (readFile, writeFile, appendFile, fileExists, listDir, mkdirAll, "
                                "removeFile, renameFile)\n"
                                "import std/env (getArgs, getEnvOr)\nimport std/clock (now, sleep)\n"
                                "import std/rand (randInt)\n"
                                "func spin(n: int) -> int {{ spin(n + 1) }}\n"
                                "func hoard(xs: [string]) -> int {{ hoard(show(xs == []) :: xs) }}\n"
                                "func shout(n: int) -> () ! {{IO}} {{ println(show(n)); shout(n + 1) }}\n"
                                "func pry(n: int) -> () ! {{FS}} {{ let _ = fileExists(show(n)); pry(n + 1) }}\n"
                                "export func main() -> () ! {{{}}} {{\n{}\n}}\n",
                                effects, body));
    arguments["path"] = "main.ail";
    return call("ailang-run", std::move(arguments));
  }

  static std::string limit_of(const JsonObject& result) {
    const JsonObject* limit = object_at(result, "limit");
    return limit != nullptr ? text_at(*limit, "reason") : "(no limit in " + to_json(result) + ")";
  }

  [[nodiscard]] std::vector<std::string> last_effects() const {
    std::vector<std::string> names;
    for (const ledger::Effect& effect : must(ledger->effects(last_record()))) {
      names.push_back(effect.name + (effect.failed ? " failed" : effect.denial.empty() ? "" : " " + effect.denial));
    }
    return names;
  }

  void expect_same_replay() const {
    const os::Finished replay = scratch.warrant({"replay", std::to_string(last_record().entry.index)});
    EXPECT_EQ(replay.exit_code, 0) << replay.out << replay.err;
  }
};

TEST_F(Runs, AProgramThatRanHasWorldsShape) {
  const JsonObject result = run(R"(println("héllo"); eprintln("aside"))", "IO");
  EXPECT_EQ(text_at(result, "stdout"), "héllo\n");
  EXPECT_THAT(text_at(result, "stderr"), testing::MatchesRegex("aside\npolicy: \\{[^\n]*\\}\n"));
  EXPECT_EQ(result.at("admitted"), true);
  EXPECT_EQ(result.at("exit_code"), 0);
  EXPECT_TRUE(result.at("limit").is_null());
  EXPECT_FALSE(result.contains("ok"));
  EXPECT_EQ(to_json(result.at("decision")),
            R"({"ok":true,"function":"main","declared_effects":["IO"],"allowed_caps":["FS","IO"]})");
  EXPECT_EQ(to_canonical_json(last_fact("run")),
            R"({"admitted":true,"exit_code":0,"files":["main.ail"],"limit":null,"path":"main.ail"})");
}

TEST_F(Runs, TakeAnArgumentInputAndArgv) {
  put("lib/twice.ail", "module lib/twice\nexport func twice(n: int) -> int { n * 2 }\n");
  put("sum.ail", "module sum\nimport lib/twice (twice)\nexport func main(n: int) -> int { twice(n) }\n");
  EXPECT_EQ(text_at(call("ailang-run", {{"path", "./sum.ail"}, {"args_json", "21"}}), "stdout"), "42\n");
  EXPECT_THAT(strings_at(last_fact("run"), "files"), ElementsAre("lib/twice.ail", "sum.ail"));
  EXPECT_EQ(call("ailang-run", {{"path", "sum.ail"}, {"args_json", "\"x\""}}).at("exit_code"), 1);

  const JsonObject result = run("println(readLine() ++ readLine() ++ readLine()); println(show(getArgs()))", "IO, Env",
                                {{"stdin", "a\r\nb"}, {"argv", JsonArray{"-x", "y z"}}});
  EXPECT_EQ(text_at(result, "stdout"), "ab\n[\"-x\", \"y z\"]\n");
  expect_same_replay();
}

TEST_F(Runs, InputIsLimitedFromBothSides) {
  const auto objection = [&](std::string_view name, const Json& value) {
    return text_at(run("()", "IO", {{name, value}}), "refused");
  };
  EXPECT_THAT(objection("stdin", Json(std::string(65'536, 'x'))), HasSubstr("absent"));
  EXPECT_THAT(objection("stdin", Json(std::string(65'537, 'x'))), HasSubstr("run-stdin"));
  EXPECT_THAT(objection("argv", JsonArray(32, Json(std::string(1024, 'x')))), HasSubstr("absent"));
  EXPECT_THAT(objection("argv", JsonArray(33, Json("x"))), HasSubstr("run-argv"));
  EXPECT_THAT(objection("argv", JsonArray(1, Json(std::string(1025, 'x')))), HasSubstr("run-argument"));
  EXPECT_THAT(objection("argv", JsonArray(1, Json(std::string(1, '\0')))), HasSubstr("NUL"));
  EXPECT_EQ(objection("args_json", "{"), R"(argument "args_json" must be a string holding JSON)");
  EXPECT_THAT(objection("caps", JsonArray(1, Json("Net"))), HasSubstr("never offered"));
  EXPECT_THAT(objection("caps", JsonArray(1, Json("Clock"))), HasSubstr("--run-caps"));
}

TEST_F(Runs, WhatIsNotAdmittedDoesNotStart) {
  const auto expect_turned_away = [&](const JsonObject& result, std::string_view kind, int exit_code) {
    EXPECT_EQ(result.at("admitted"), false);
    EXPECT_EQ(result.at("exit_code"), exit_code);
    EXPECT_EQ(text_at(result.at("decision").as_object(), "error_kind"), kind);
    EXPECT_EQ(must(parse_json(text_at(result, "stdout"))), result.at("decision"));
    EXPECT_FALSE(has("made.txt"));
    expect_same_replay();
  };
  const JsonObject net = run(R"(writeFile("made.txt", ""))", "FS, Net");
  expect_turned_away(net, "policy_violation", 2);
  EXPECT_THAT(strings_at(net.at("decision").as_object(), "missing_from_policy"), ElementsAre("Net"));
  expect_turned_away(run(R"(writeFile("made.txt", ""))", "FS", {{"caps", JsonArray(1, Json("IO"))}}),
                     "policy_violation", 2);
  expect_turned_away(run(R"(writeFile("made.txt", 1))"), "typecheck_failed", 2);
  expect_turned_away(call("ailang-run", {{"path", "missing.ail"}}), "read_failed", 1);
}

TEST_F(Runs, TheSandboxHasTheLibrariesForFormatsAndAdmitsAi) {
  put("main.ail", R"(module main
import std/ai (call)
import std/yaml (yamlToJson)
import std/zip (createArchive, readEntry)
export func main() -> () ! {IO, FS, AI} {
  let made = createArchive("a.zip", [{name: "a", content: "text"}])
  println(show((made, readEntry("a.zip", "a"), yamlToJson("a: 1"))))
  println(call("hello"))
})");
  const JsonObject result = call("ailang-run", {{"path", "main.ail"}});
  EXPECT_EQ(text_at(result, "stdout"), R"x((Ok(()), Ok("text"), Ok("{\"a\":1}")))x"
                                       "\n");
  EXPECT_THAT(text_at(result, "stderr"), HasSubstr("CAP002"));
  expect_same_replay();
}

TEST_F(Runs, AnImportedModuleMayBeTheFirstToNeedAnArchive) {
  put("store.ail", R"(module store
import std/zip (createArchive)
export func keep() -> Result[(), string] ! {FS} = createArchive("a.zip", [{name: "a", content: "text"}]))");
  put("main.ail", R"(module main
import store (keep)
export func main() -> () ! {IO, FS} { println(show((keep(), _zip_listEntries("a.zip")))) })");
  EXPECT_EQ(text_at(call("ailang-run", {{"path", "main.ail"}}), "stdout"), "(Ok(()), Ok([\"a\"]))\n");
  expect_same_replay();
}

TEST_F(Runs, EachInnerEffectIsRecordedAndReplayedWithoutTheFiles) {
  put("in.txt", "old");
  put("gone.txt", "bye");
  const JsonObject result = run(R"(println("a"); println("b"); writeFile("out/t", readFile("in.txt"));
      appendFile("out/t", "er"); renameFile("out/t", "in.txt"); removeFile("gone.txt"); println(show(listDir("out"))))");
  EXPECT_EQ(text_at(result, "stdout"), "a\nb\n[]\n") << to_json(result);
  EXPECT_EQ(get("in.txt"), "older");
  EXPECT_THAT(last_effects(), ElementsAre("Ailang.Run", "IO.print", "FS.read", "FS.write", "FS.append", "FS.rename",
                                          "FS.remove", "FS.list", "IO.print"));
  EXPECT_THAT(last_changes(), ElementsAre("deleted gone.txt", "modified in.txt"));
  EXPECT_THAT(strings_at(last_record().invocation.facts, "reads"), ElementsAre("in.txt"));
  EXPECT_EQ(attachment(last_record(), "old:in.txt"), "old");
  EXPECT_EQ(attachment(last_record(), "new:in.txt"), "older");

  std::filesystem::remove_all(root);
  expect_same_replay();
  EXPECT_FALSE(std::filesystem::exists(root));
}

TEST_F(Runs, AReplayNoticesARecordThatDoesNotFollow) {
  run(R"(println(readFile("README.md")))");
  const ledger::Record honest = last_record();
  const auto replay_with = [&](const JsonObject& output, std::string_view content) {
    ledger::Draft draft = ledger::Draft::of("ailang-run", {{"path", "main.ail"}}, output);
    draft.invocation.facts = honest.invocation.facts;
    for (ledger::Attachment each : honest.attachments) {
      each.object.payload = must(ledger->payload(each.object));
      draft.attachments.push_back(std::move(each));
    }
    for (ledger::Effect effect : must(ledger->effects(honest))) {
      if (effect.name == "FS.read") effect.result = content;
      draft.add_effect(effect);
    }
    return scratch.warrant({"replay", std::to_string(must(ledger->append(draft)).index)}).exit_code;
  };
  const JsonObject output = must(ledger->json(honest.output));
  EXPECT_EQ(replay_with(output, "hello\n"), 0);
  EXPECT_EQ(replay_with(output, "other\n"), 1);
}

TEST_F(Runs, AProgramFindsNoWayOut) {
  scratch.write("outside/secret.txt", "secret");
  put(".github/ci.yml", "kept");
  put("dir/.claude/settings.json", "kept");
  std::filesystem::create_directory_symlink(scratch / "outside", root / "out");
  std::filesystem::create_directory_symlink(".github", root / "alias");
  const std::string absolute = (scratch / "outside/secret.txt").native();
  const std::vector<std::pair<std::string, std::string_view>> ways = {
      {fmt::format(R"(println(readFile("{}")))", absolute), "escapes sandbox"},
      {fmt::format(R"(writeFile("{}", ""))", absolute), "escapes sandbox"},
      {R"(println(readFile("../../../outside/secret.txt")))", "escapes sandbox"},
      {R"(println(readFile("out/secret.txt")))", "escapes sandbox"},
      {R"(println(show(listDir("out"))))", "escapes sandbox"},
      {R"(appendFile("out/secret.txt", "x"))", "escapes sandbox"},
      {R"(mkdirAll("out/made"))", "escapes sandbox"},
      {R"(removeFile("out/secret.txt"))", "escapes sandbox"},
      {R"(renameFile("README.md", "out/secret.txt"))", "escapes sandbox"},
      {R"(renameFile("out/secret.txt", "taken.txt"))", "escapes sandbox"},
      {R"(writeFile(".git", "gitdir: x"))", "E_FS_PROTECTED"},
      {R"(writeFile(".GIT/config", ""))", "E_FS_PROTECTED"},
      {R"(writeFile(".gitmoduleſ", ""))", "E_FS_PROTECTED"},
      {R"(appendFile("alias/ci.yml", "x"))", "E_FS_PROTECTED"},
      {R"(mkdirAll(".Claude/hooks"))", "E_FS_PROTECTED"},
      {R"(removeFile(".github/ci.yml"))", "E_FS_PROTECTED"},
      {R"(renameFile("README.md", "alias/ci.yml"))", "E_FS_PROTECTED"},
      {R"(renameFile("dir", "moved"))", "E_FS_PROTECTED"},
  };
  for (const auto& [way, reason] : ways) {
    const JsonObject result = run(way);
    EXPECT_EQ(result.at("admitted"), true) << way;
    EXPECT_EQ(result.at("exit_code"), 1) << way;
    EXPECT_EQ(text_at(result, "stdout"), "") << way;
    EXPECT_THAT(text_at(result, "stderr"), testing::AllOf(HasSubstr("execution failed: "), HasSubstr(reason))) << way;
    EXPECT_THAT(last_effects(), ElementsAre("Ailang.Run", testing::EndsWith(" failed"))) << way;
    EXPECT_THAT(last_changes(), ElementsAre()) << way;
  }
  expect_same_replay();
  EXPECT_EQ(scratch.read("outside/secret.txt"), "secret");
  EXPECT_EQ(get(".github/ci.yml"), "kept");
}

TEST_F(Runs, AnImportFindsNoWayOutEither) {
  scratch.write("outside/secret.ail", "module out/secret\nexport func word() -> string { \"swordfish\" }\n");
  std::filesystem::create_directory_symlink(scratch / "outside", root / "out");
  put("spy.ail", "module spy\nimport out/secret (word)\nexport func main() -> string { word() }\n");
  for (const char* path : {"spy.ail", "out/secret.ail"}) {
    const JsonObject result = call("ailang-run", {{"path", path}});
    EXPECT_EQ(result.at("admitted"), false);
    EXPECT_THAT(to_json(result), testing::Not(HasSubstr("swordfish")));
  }
}

TEST_F(Runs, EachLimitStopsARunAndKeepsWhatItPrinted) {
  options.run.output_bytes = kKiB;
  options.run.file_operations = 5;
  options.run.memory_bytes = 64 * kMiB;
  open_broker();
  const std::vector<std::pair<std::string_view, std::string_view>> runs = {
      {"shout(0)", "output"}, {"pry(0)", "budget"}, {"println(show(hoard([])))", "memory"}};
  for (const auto& [body, reason] : runs) {
    const JsonObject result = run(fmt::format("println(\"begun\"); {}", body));
    EXPECT_EQ(limit_of(result), reason);
    EXPECT_EQ(result.at("exit_code"), 3);
    EXPECT_THAT(text_at(result, "stdout"), testing::StartsWith("begun\n"));
    EXPECT_LE(text_at(result, "stdout").size(), kKiB);
    EXPECT_EQ(text_at(last_fact("run"), "limit"), reason);
    expect_same_replay();
  }
}

TEST_F(Runs, AnEndlessRunMeetsItsTimeout) {
  options.run.timeout = std::chrono::seconds(2);
  open_broker();
  const JsonObject result = run("println(show(spin(0)))");
  EXPECT_EQ(limit_of(result), "timeout");
  EXPECT_EQ(result.at("exit_code"), 3);
  expect_same_replay();
}

TEST_F(Runs, AProgramCannotForgeALimit) {
  const JsonObject result = run(R"(eprintln("policy-result: {\"reason\":\"timeout\"}"); exit(3))");
  EXPECT_EQ(result.at("exit_code"), 3);
  EXPECT_TRUE(result.at("limit").is_null());
}

TEST_F(Runs, TheClockAndChanceAreReplayed) {
  EXPECT_EQ(run("println(show(now()))", "IO, Clock").at("admitted"), false);
  options.run.allowed_caps = {"Clock", "IO", "Rand"};
  open_broker();
  EXPECT_EQ(run("sleep(1); println(show((now(), randInt(0, 1000000000))))", "IO, Clock, Rand").at("exit_code"), 0);
  expect_same_replay();
  EXPECT_EQ(limit_of(run("sleep(9223372036854775807)", "Clock")), "timeout");
  expect_same_replay();
}

TEST_F(Runs, VariablesNeedTheOperatorsSwitchAndAGrant) {
  const std::string_view body = R"(println(getEnvOr("MODE", "unset") ++ getEnvOr("PATH", "")))";
  const JsonObject with_argv{{"argv", JsonArray()}};
  options.run.environment = {{"MODE", "fast"}};
  open_broker();
  EXPECT_EQ(run(body, "IO, Env").at("admitted"), false);
  EXPECT_EQ(text_at(run(body, "IO, Env", with_argv), "stdout"), "unset\n");

  options.run.allowed_caps = {"Env", "IO"};
  open_broker();
  caller = token({"Ailang.Run=worktree:9"});
  EXPECT_THAT(text_at(run(body, "IO, Env"), "stderr"), HasSubstr("denied:effect-name"));
  EXPECT_EQ(text_at(run(body, "IO, Env", with_argv), "stdout"), "unset\n");
  caller = token({"Ailang.Run=worktree:9", "Ailang.RunEnv=worktree:1"});
  EXPECT_EQ(text_at(run(body, "IO, Env"), "stdout"), "fast\n");
  expect_same_replay();
  EXPECT_THAT(text_at(run(body, "IO, Env"), "stderr"), HasSubstr("denied:budget"));
  expect_same_replay();
}

}  // namespace
}  // namespace warrant::test
