// Whatever dies and whenever: acknowledged calls stay, spent budgets stay spent, and no effect lacks its record.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <random>
#include <set>
#include <thread>

#include "broker/desk.h"
#include "broker/recovery.h"
#include "support/each_store.h"
#include "support/fake_disk.h"

namespace warrant::broker {
namespace {

constexpr std::array kDeskTools{"echo", "mail", "post"};

class Crashes : public testing::Test {
 protected:
  void begin_anew(const std::string& name, std::string url = "") {
    location = {scratch / name, std::move(url)};
    outbox = scratch / (name + ".outbox");
    acknowledged = scratch / (name + ".acknowledged");
    caller = granted(*must(ledger::Ledger::open(location)), {"Post=worktree:100000", "Echo=worktree:100000"});
  }

  [[nodiscard]] Result<std::unique_ptr<Broker>> start() const {
    return Broker::open(WARRANT_TRY(ledger::Ledger::open(location)), desk_tools(outbox));
  }

  // Notes the reply in a file, which outlasts the process.
  Status call(Broker& broker, const char* tool, const std::string& text) const {
    const Reply reply = WARRANT_TRY(broker.call(caller, saying(tool, text, text)));
    const FileDescriptor file(::open(acknowledged.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    return write_all(file.get(),
                     fmt::format("{}\n", *string_at(reply.body.at("provenance").as_object(), "entry_hash")));
  }

  [[noreturn]] void call_until_killed(int life) const {
    const auto broker = start();
    if (!broker) panic(broker.error().message);
    std::vector<std::jthread> clients;
    clients.reserve(kDeskTools.size());
    for (const char* tool : kDeskTools) {
      clients.emplace_back([&, tool] {
        for (int i = 0;; ++i) WARRANT_CHECK(call(**broker, tool, fmt::format("{} {} {}", tool, life, i)));
      });
    }
    for (;;) ::pause();
  }

  // Half of the kills come during start-up and recovery, the others once calls are being answered.
  void kill_one_life(int life) {
    const std::size_t answered = lines_of(acknowledged).size();
    const pid_t child = ::fork();
    if (child == 0) call_until_killed(life);
    int status = 0;
    while (life % 2 == 0 && lines_of(acknowledged).size() == answered) {
      ASSERT_EQ(::waitpid(child, &status, WNOHANG), 0);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 6000));
    ::kill(child, SIGKILL);
    ASSERT_EQ(::waitpid(child, &status, 0), child);
    ASSERT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
  }

  void expect_nothing_lost() {
    const auto broker = must(start());
    ledger::Ledger& log = broker->ledger();
    // A server may still be committing for a client that has died, and takes a moment to drop its locks.
    must(log.transact([](ledger::Transaction&) { return Status(); }));
    while (must(count_open_intents(log)) > 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      must(recover(log));
    }
    std::set<std::string> hashes;
    std::map<std::string, int> posts;
    must(log.scan({}, [&](const ledger::Record& record) {
      hashes.insert(record.entry.hash.ref());
      cut_off += record.invocation.status == "indeterminate" ? 1 : 0;
      if (record.invocation.tool == "mail" || record.invocation.tool == "post") {
        EXPECT_EQ(++posts[std::string(*string_at(must(log.json(record.input)), "text"))], 1);
      }
      return Status();
    }));
    for (const std::string& hash : lines_of(acknowledged)) EXPECT_TRUE(hashes.contains(hash)) << hash;
    for (const std::string& text : lines_of(outbox)) EXPECT_TRUE(posts.contains(text)) << text;
    EXPECT_EQ(spent(log, caller), std::ssize(posts));
    EXPECT_TRUE(must(ledger::audit(log)).ok());
  }

  test::Scratch scratch;
  ledger::Location location;
  Path outbox;
  Path acknowledged;
  Caller caller;
  std::mt19937 random{1};
  int cut_off = 0;
};

TEST_F(Crashes, ThreeHundredKillsUnderSqlite) {
  for (int life = 0; life < 300; ++life) {
    if (life % 50 == 0) begin_anew(std::to_string(life));
    ASSERT_NO_FATAL_FAILURE(kill_one_life(life));
    // As the crash left it, before any recovery.
    ASSERT_TRUE(
        must(ledger::audit(*must(ledger::Ledger::open(location, ledger::Access::kRead)), {.storage = false})).ok())
        << life;
    if (life % 50 == 49) expect_nothing_lost();
  }
  EXPECT_GT(cut_off, 10);
}

TEST_F(Crashes, KillsUnderPostgresql) {
  begin_anew("state", test::shared_postgresql().new_database());
  for (int life = 0; life < 30; ++life) ASSERT_NO_FATAL_FAILURE(kill_one_life(life));
  expect_nothing_lost();
}

TEST_F(Crashes, PowerCuts) {
  test::FakeDisk disk;
  begin_anew("state");
  for (int life = 0; life < 60; ++life) {
    disk.fail_after(static_cast<std::int64_t>(random() % 150), SQLITE_IOERR);
    if (const auto broker = start()) {
      for (int i = 0; call(**broker, kDeskTools.at(random() % 3), fmt::format("{} {}", life, i));) ++i;
    }
    disk.lose_power(random);
  }
  expect_nothing_lost();
  EXPECT_GT(cut_off, 5);
}

TEST_F(Crashes, OnAFullDiskNothingIsDoneAndNothingIsCharged) {
  test::FakeDisk disk;
  begin_anew("state");
  const auto broker = must(start());
  const std::string before = must(broker->ledger().head()).checkpoint;
  disk.fail_after(0, SQLITE_FULL);
  for (const char* tool : {"echo", "mail", "post", "unknown"}) {
    EXPECT_THAT(error_of(call(*broker, tool, tool)), AllOf(HasSubstr("nothing was done"), HasSubstr("is full")));
  }
  disk.heal();
  EXPECT_EQ(must(broker->ledger().head()).checkpoint, before);
  EXPECT_EQ(spent(broker->ledger(), caller), 0);
  must(call(*broker, "post", "post"));
  EXPECT_THAT(lines_of(outbox), ElementsAre("post"));
}

TEST_F(Crashes, AnEffectWhoseEntryCannotBeWrittenEndsIndeterminateAndIsNotRepeated) {
  begin_anew("state");
  const auto broker = must(start());
  execute_sql(broker->ledger(), "CREATE TRIGGER jam BEFORE INSERT ON entries BEGIN SELECT RAISE(FAIL, 'jammed'); END");
  EXPECT_THAT(error_of(call(*broker, "post", "a")), HasSubstr("may have happened"));
  execute_sql(broker->ledger(), "DROP TRIGGER jam");
  EXPECT_EQ(must(broker->call(caller, saying("post", "a", "a"))).ending, Ending::kIndeterminate);
  EXPECT_THAT(lines_of(outbox), ElementsAre("a"));
  expect_nothing_lost();
}

TEST_F(Crashes, WhileTheServerIsAwayNothingIsPerformed) {
  test::PostgresqlServer& server = test::shared_postgresql();
  begin_anew("state", server.new_database());
  const auto broker = must(start());
  must(call(*broker, "post", "before"));
  server.crash();
  for (const char* tool : kDeskTools)
    EXPECT_THAT(error_of(call(*broker, tool, tool)), HasSubstr("postgresql://warrant@127.0.0.1"));
  server.start();
  must(call(*broker, "post", "after"));
  EXPECT_THAT(lines_of(outbox), ElementsAre("before", "after"));
  expect_nothing_lost();
}

}  // namespace
}  // namespace warrant::broker
