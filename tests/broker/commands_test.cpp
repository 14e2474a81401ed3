// The record's commands, from the real binary, on a log of five entries.
#include "broker/desk.h"
#include "support/each_store.h"

namespace warrant::broker {
namespace {

class RecordCommands : public testing::Test {
 protected:
  RecordCommands() {
    const Caller caller = Caller::the_operator();
    must(broker->call(caller, {"echo", {{"text", "ada@example.org owes 5"}, {"reference", "T-1"}}}));
    must(broker->call(caller, {"echo", {{"text", "refuse"}, {"reference", "T-1"}}}));
    must(broker->call(caller, {"mail", {{"text", "hello \x1b[2J" + std::string(5000, '.')}}}));
    must(broker->call(caller, {"shell", {}}));
    scratch.write("key", succeeds({"key", "show"}));
    scratch.write("kept", succeeds({"key", "checkpoint"}));
  }

  // Both streams.
  std::string exits(int code, std::vector<std::string> arguments) const {
    const os::Finished finished = scratch.warrant(std::move(arguments));
    EXPECT_EQ(finished.exit_code, code) << finished.out << finished.err;
    return finished.out + finished.err;
  }
  std::string succeeds(std::vector<std::string> arguments) const { return exits(0, std::move(arguments)); }

  [[nodiscard]] std::string listed(std::vector<std::string> filter) const {
    filter.insert(filter.begin(), {"log", "--json"});
    const std::string out = scratch.warrant(std::move(filter)).out;
    std::string entries;
    for (const std::string_view line : split_lines(out)) entries += to_json(must(parse_json(line)).at("entry"));
    return entries;
  }

  [[nodiscard]] os::Finished read_as_a_stranger() const {
    return scratch.run(
        {"python3", test::source_path("examples/read_record.py"), "state/record.db", scratch.read("key")});
  }

  test::Scratch scratch;
  std::unique_ptr<Broker> broker =
      must(Broker::open(must(ledger::Ledger::open({scratch / "state"})), desk_tools(scratch / "outbox")));
};

TEST_F(RecordCommands, LogFilters) {
  EXPECT_EQ(listed({}), "01234");
  EXPECT_EQ(listed({"--reference", "T-1"}), "12");
  EXPECT_EQ(listed({"--status", "refused", "--since", "1h"}), "24");
  EXPECT_EQ(listed({"--tool", "echo", "-n", "1"}), "2");
  EXPECT_EQ(listed({"--from", "1", "-n", "2"}), "12");
  EXPECT_EQ(listed({"--until", "2020-01-01"}), "");
  EXPECT_THAT(exits(2, {"log", "--since", "yesterday"}), HasSubstr("2026-03-01"));
}

TEST_F(RecordCommands, LogFollows) {
  const std::string follow = R"(
    coproc { exec "$0" log --follow --from 4; }
    read -r first <&"${COPROC[0]}" && "$0" key rotate >/dev/null 2>&1 && read -r next <&"${COPROC[0]}"
    kill "$COPROC_PID"
    echo "$first $next")";
  EXPECT_THAT(scratch.run({"bash", "-c", follow, test::warrant_binary()}).out,
              AllOf(HasSubstr("shell"), HasSubstr("key-rotate")));
}

TEST_F(RecordCommands, WhyTellsTheStoryUntilALinkBreaks) {
  EXPECT_THAT(succeeds({"why", "1"}), AllOf(HasSubstr("owes 5"), HasSubstr("T-1"), HasSubstr("key has signed")));
  EXPECT_THAT(succeeds({"why", "3"}), Not(HasSubstr("\x1b")));
  EXPECT_THAT(exits(2, {"why", "5"}), HasSubstr("ends with entry 4"));
  execute_sql(broker->ledger(), "UPDATE objects SET payload = replace(payload, 'owes 5', 'owes 9')");
  EXPECT_THAT(exits(1, {"why", "1"}), AllOf(HasSubstr("has been changed"), Not(HasSubstr("owes 9"))));
  EXPECT_THAT(exits(1, {"audit"}), HasSubstr("entry 1: its input"));
  EXPECT_THAT(read_as_a_stranger().err, HasSubstr("entry 1"));
}

TEST_F(RecordCommands, AReceiptChecksWithNoStateHoweverItIsSaved) {
  succeeds({"receipt", "--reference", "T-1", "--checkpoint", "kept", "--out", "receipt"});
  std::filesystem::remove_all(scratch / "state");
  const std::vector<std::string> check{"audit", "--receipt", "receipt", "--key", "key", "--checkpoint", "kept"};
  EXPECT_THAT(succeeds(check), HasSubstr("ok: 2 entries"));
  for (const char* name : {"receipt", "key", "kept"})
    scratch.write(name, "\ufeff" + replace_all(scratch.read(name), "\n", " \r\n"));
  succeeds(check);
  scratch.write("receipt", replace_all(scratch.read("receipt"), "owes 5", "owes 9"));
  EXPECT_THAT(exits(1, check), HasSubstr("has been changed"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "state"));
}

TEST_F(RecordCommands, ErasureAndRotationLeaveALogThatAStrangerCanCheck) {
  EXPECT_THAT(succeeds({"erase", "--matching", "ADA@", "--dry-run"}), HasSubstr("1 entry would be erased"));
  EXPECT_THAT(exits(2, {"erase", "--matching", "ADA@"}), HasSubstr("--reason"));
  EXPECT_THAT(exits(2, {"erase", "--reason", "all"}), HasSubstr("say what to erase"));
  succeeds({"erase", "--matching", "ADA@", "--reason", "request 7"});
  succeeds({"key", "rotate"});
  EXPECT_EQ(scratch.run({"grep", "-r", "example.org", "state"}).exit_code, 1);
  EXPECT_THAT(succeeds({"why", "1"}), AllOf(HasSubstr("erased by entry 5"), HasSubstr("request 7")));
  EXPECT_THAT(succeeds({"audit", "--checkpoint", "kept", "--key", "key"}), HasSubstr("7 entries (1 erased)"));
  EXPECT_THAT(exits(2, {"replay", "1"}), HasSubstr("erased"));
  EXPECT_EQ(read_as_a_stranger().out, "ok: 7 entries\n");
}

TEST_F(RecordCommands, ABackupRestoresIntoPostgresqlAndComesBack) {
  const std::string url = test::shared_postgresql().new_database();
  succeeds({"store", "backup", "backup"});
  EXPECT_THAT(exits(2, {"store", "restore", "backup"}), HasSubstr("never overwritten"));
  succeeds({"store", "restore", "backup", "--state", "team", "--store", url});
  succeeds({"key", "rotate", "--state", "team", "--store", url});
  succeeds({"store", "copy", "--state", "team", "--store", url, "--to", "back"});
  EXPECT_THAT(succeeds({"audit", "--state", "back", "--checkpoint", "kept", "--key", "key"}), HasSubstr("6 entries"));
  scratch.write("later", succeeds({"key", "checkpoint", "--state", "back"}));
  exits(1, {"audit", "--state", "backup", "--checkpoint", "later"});
}

TEST_F(RecordCommands, ReadingMakesNoState) {
  for (const char* command : {"log", "audit"}) {
    EXPECT_THAT(exits(2, {command, "--state", "nowhere"}), HasSubstr("nothing has been recorded"));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "nowhere"));
}

}  // namespace
}  // namespace warrant::broker
