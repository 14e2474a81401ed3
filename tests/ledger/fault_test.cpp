// Power cuts, full disks and broken state folders, under SQLite.
#include <sys/stat.h>

#include <thread>

#include "ledger/commit/writer.h"
#include "ledger/erase.h"
#include "ledger/rotate.h"
#include "ledger/sample.h"
#include "support/fake_disk.h"
#include "support/scratch.h"

namespace warrant::ledger {
namespace {

class Faults : public testing::Test {
 protected:
  [[nodiscard]] std::unique_ptr<Ledger> open(Access access = Access::kCreate) const {
    return must(Ledger::open(location, access));
  }

  // SQLite's index of its write-ahead log is scratch space that any reader rebuilds.
  [[nodiscard]] std::map<std::string, std::string> stored_files() const {
    auto files = files_in(location.folder);
    files.erase("record.db-shm");
    return files;
  }

  void expect_refused_untouched(std::string_view message) const {
    const auto before = stored_files();
    EXPECT_THAT(error_of(Ledger::open(location)), HasSubstr(std::string(message)));
    EXPECT_TRUE(stored_files() == before);
  }

  // The files of a process that was killed after five commits: they are in the write-ahead log alone.
  std::string crash_with_wal() {
    must(Ledger::open({scratch / "live"}));
    const auto live = must(Ledger::open({scratch / "live"}));
    append_samples(*live, 4);
    last_commit_at = std::filesystem::file_size(scratch / "live/record.db-wal");
    append_samples(*live, 1);
    std::filesystem::copy(scratch / "live", location.folder);
    return scratch.read("state/record.db-wal");
  }

  test::Scratch scratch;
  Location location{scratch / "state"};
  std::size_t last_commit_at = 0;
};

TEST_F(Faults, PowerLossAtAnyWriteKeepsEveryAcknowledgedEntry) {
  std::mt19937 random(1);
  test::FakeDisk disk;
  int torn = 0;
  for (int life = 0; life < 30; ++life) {
    location.folder = scratch / std::to_string(life);
    std::vector<Entry> acknowledged;
    for (int cut = 0; cut < 10; ++cut) {
      // Cuts fall on making the state, on recovery, on commits, on rotation, on erasure and on the closing checkpoint.
      disk.fail_after(static_cast<std::int64_t>(random() % (cut == 0 ? 60 : 300)), SQLITE_IOERR);
      if (const auto ledger = Ledger::open(location)) {
        for (int i = 0; i < 5; ++i) {
          if (const auto entry = (*ledger)->append(sample(std::string(random() % 9000, 'x'))))
            acknowledged.push_back(*entry);
          if (i == 1 && cut % 3 == 0) std::ignore = rotate_key(**ledger);
          if (i == 1 && cut % 3 == 1)
            std::ignore = erase(**ledger, {.filter = {.tool = "check_claim", .limit = 1}, .reason = "r"});
        }
      }
      disk.lose_power(random);
      SCOPED_TRACE(fmt::format("life {}, cut {}", life, cut));
      if (acknowledged.empty() && cut == 0) continue;
      const auto ledger = open(acknowledged.empty() ? Access::kCreate : Access::kRead);
      torn += static_cast<int>(ledger->store().notes().size());
      ASSERT_EQ(audit_problems(*ledger, {.storage = false}), "");
      ASSERT_THAT(must(ledger->store().check_pages()), IsEmpty());
      for (const Entry& entry : acknowledged) ASSERT_EQ(read_entry(*ledger, entry.index).entry.hash, entry.hash);
    }
    append_samples(*open(), 1);
  }
  EXPECT_GT(torn, 20);
}

TEST_F(Faults, AFullDiskFailsTheCallPlainlyAndChangesNothing) {
  test::FakeDisk disk;
  const auto ledger = open();
  int failures = 0;
  for (int operations = 0; operations < 40; ++operations) {
    const std::string before = must(ledger->head()).checkpoint;
    disk.fail_after(operations, SQLITE_FULL);
    const auto entry = ledger->append(sample("claim"));
    disk.heal();
    if (entry) continue;
    ++failures;
    EXPECT_THAT(entry.error().message, HasSubstr("is full; free some space"));
    EXPECT_EQ(must(ledger->head()).checkpoint, before);
  }
  EXPECT_GT(failures, 8);
  EXPECT_EQ(must(ledger->head()).size, 41U - failures);
  EXPECT_EQ(audit_problems(*ledger, {.storage = false}), "");
}

TEST_F(Faults, ALoneCallTakesOneSyncAndACrowdSharesOne) {
  test::FakeDisk disk;
  const auto ledger = open();
  append_samples(*ledger, 1);
  disk.syncs = 0;
  append_samples(*ledger, 3);
  EXPECT_EQ(disk.syncs, 3);

  std::vector<std::jthread> crowd(16);
  must(ledger->transact([&](Transaction& transaction) -> Status {
    for (auto& caller : crowd) caller = std::jthread([&] { append_samples(*ledger, 1); });
    while (ledger->writer().waiting() < crowd.size()) std::this_thread::yield();
    WARRANT_TRY(transaction.append(sample("first")));
    return {};
  }));
  crowd.clear();
  EXPECT_EQ(disk.syncs, 5);
}

TEST_F(Faults, ATornLastWriteIsLeftOutWithANote) {
  const std::string wal = crash_with_wal();
  for (const std::string& torn :
       {wal.substr(0, wal.size() - 100), std::string(wal).replace(wal.size() - 5000, 8, "garbage!")}) {
    scratch.write("state/record.db-wal", torn);
    const AuditReport report = must(audit(*open(Access::kRead)));
    EXPECT_TRUE(report.ok());
    EXPECT_EQ(report.entries, 5U);
    EXPECT_THAT(report.notes, ElementsAre(HasSubstr("is torn")));
  }
  append_samples(*open(), 1);
  EXPECT_THAT(must(audit(*open())).notes, IsEmpty());
}

TEST_F(Faults, DamageFurtherBackIsNotTakenForATornWrite) {
  const std::string wal = crash_with_wal();
  EXPECT_THAT(must(audit(*open(Access::kRead))).notes, IsEmpty());
  std::vector<std::size_t> places{0, 9, 17, 25, 33, 39, 41, 50};
  for (std::size_t at = 100; at < last_commit_at; at += 4001) places.push_back(at);
  for (const std::size_t at : places) {
    SCOPED_TRACE(at);
    std::string damaged = wal;
    damaged[at] ^= 1;
    scratch.write("state/record.db-wal", damaged);
    expect_refused_untouched("not a torn last write");
  }
}

TEST_F(Faults, AWriteAheadLogThatIsLeftForTheNextProcessStaysShortAndWhole) {
  const Path wal = scratch / "state/record.db-wal";
  int left = 0;
  for (int process = 0; process < 8; ++process) {
    {
      const auto ledger = open();
      append_samples(*ledger, 4);
      ledger->store().expect_reopening();
    }
    if (!exists(wal)) continue;
    ++left;
    EXPECT_LT(file_size(wal), 512 * kKiB);
  }
  EXPECT_THAT(left, testing::AllOf(testing::Gt(4), testing::Lt(8)));
  const AuditReport report = must(audit(*open(Access::kRead)));
  EXPECT_TRUE(report.ok() && report.notes.empty());
  EXPECT_EQ(report.entries, 33U);
  EXPECT_EQ(must(open()->head()).size, 33U);
  EXPECT_FALSE(exists(wal));
}

TEST_F(Faults, AFileThatIsNoDatabaseIsLeftAlone) {
  std::ignore = open();
  scratch.write("state/record.db", "my shopping list, which is longer than the header of any SQLite database file");
  expect_refused_untouched("is damaged");
}

TEST_F(Faults, AFileCutShortIsLeftAlone) {
  append_samples(*open(), 20);
  std::filesystem::resize_file(scratch / "state/record.db", 30000);
  expect_refused_untouched("is damaged");
}

TEST_F(Faults, ALostDatabaseDoesNotQuietlyStartAnew) {
  std::ignore = open();
  scratch.write("state/record.db", "");
  expect_refused_untouched("has a signing key");
  std::filesystem::remove(scratch / "state/record.db");
  expect_refused_untouched("has a signing key");
}

TEST_F(Faults, ANewerVersionIsLeftAlone) {
  run_sql(*open(), "PRAGMA user_version = 4");
  expect_refused_untouched("newer version of warrant");
}

TEST_F(Faults, AReadOnlyFolderCanBeAuditedButNotWritten) {
  append_samples(*open(), 2);
  const auto before = files_in(location.folder);
  ::chmod(location.folder.c_str(), 0500);
  expect_refused_untouched("is read-only");
  const auto ledger = open(Access::kRead);
  EXPECT_EQ(must(audit(*ledger)).entries, 3U);
  EXPECT_TRUE(files_in(location.folder) == before);
  ::chmod(location.folder.c_str(), 0700);
}

TEST_F(Faults, TheStateIsPrivateAndItsKeyStaysInItsFile) {
  const mode_t mask = ::umask(0);
  const auto ledger = open();
  must(rotate_key(*ledger));
  must(ledger->store().lock("x", {}));
  ::umask(mask);
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(location.folder).permissions(), perms::owner_all);
  const Path key = key_files(location.folder).at(0);
  const Signer signer = must(Signer::load(location.folder, must(PublicKey::parse(must(ledger->head()).key))));
  const std::string saved = must(read_file(key));
  for (const auto& [name, bytes] : files_in(location.folder)) {
    EXPECT_EQ(std::filesystem::status(location.folder / name).permissions(), perms::owner_read | perms::owner_write)
        << name;
    EXPECT_EQ(contains(bytes, saved.substr(saved.size() - 30, 28)) || contains(bytes, signer.secret.seed()),
              name == key.filename());
  }
}

TEST_F(Faults, ABadKeyStopsWritingButNotReading) {
  std::ignore = open();
  const Path key = key_files(location.folder).at(0);
  ::chmod(key.c_str(), 0644);
  expect_refused_untouched("chmod 600");
  ::chmod(key.c_str(), 0600);
  must(write_file(key, "PRIVATE+KEY+"));
  expect_refused_untouched("is damaged");
  std::filesystem::remove(key);
  expect_refused_untouched("is missing");
  EXPECT_EQ(audit_problems(*open(Access::kRead)), "");
}

}  // namespace
}  // namespace warrant::ledger
