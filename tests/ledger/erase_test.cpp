#include "ledger/erase.h"

#include "ledger/sample.h"
#include "ledger/store/pack.h"
#include "support/scratch.h"

namespace warrant::ledger {
namespace {

class Erasing : public testing::Test {
 protected:
  [[nodiscard]] bool on_disk(std::string_view bytes) const {
    return std::ranges::any_of(files_in(scratch / "state"),
                               [&](const auto& file) { return contains(file.second, bytes); });
  }
  std::string matching(std::string text) {
    return must(erase(*ledger, {.text = std::move(text), .dry_run = true})).entries.text();
  }

  test::Scratch scratch;
  std::unique_ptr<Ledger> ledger = must(Ledger::open({scratch / "state"}));
};

TEST_F(Erasing, LeavesNeitherTheContentNorAHashOfItWhileADaemonRuns) {
  const auto daemon = must(Ledger::open({scratch / "state"}));
  append_samples(*daemon, 40);
  Draft draft = sample("ada@example.org owes $5", "", "case-ada@example.org");
  draft.attachments.push_back({"file", Object::of("test/file", std::string(50000, 'x') + "ada@example.org")});
  must(daemon->transact([&](Transaction& transaction) -> Status {
    WARRANT_TRY(transaction.append(draft));
    WARRANT_TRY(transaction.put({.space = "slot", .key = "debt", .value = "ada@example.org", .content = true}));
    return {};
  }));
  append_samples(*daemon, 40);
  scratch.write("state/dumps/p.tardy.dat", "ada@example.org");
  const std::string kept = must(ledger->head()).checkpoint;
  const Pack pack = must(make_pack(read_entry(*ledger, 41).objects));
  ASSERT_TRUE(on_disk(pack.marks) && on_disk(pack.frame));

  const Erased erased = must(erase(*ledger, {.text = "Ada@Example.org", .reason = "request 7"}));
  EXPECT_EQ(erased.entries.text(), "41");
  EXPECT_EQ(erased.shared_objects, 1U);
  EXPECT_THAT(erased.remains, IsEmpty());
  EXPECT_FALSE(on_disk("example.org"));
  for (const Digest& hash : {draft.input.hash, draft.output.hash, draft.attachments[1].object.hash}) {
    EXPECT_FALSE(on_disk(hash.view()) || on_disk(hash.hex()));
  }
  EXPECT_FALSE(on_disk(pack.marks) || on_disk(pack.frame.substr(pack.frame.size() / 2, 16)));
  EXPECT_TRUE(on_disk("tent,310"));
  EXPECT_EQ(read_entry(*daemon, 41).erased_by, erased.entry);
  EXPECT_TRUE(must(daemon->get("slot", "debt"))->erased);
  append_samples(*daemon, 1);
  const AuditReport report = must(audit(*daemon, {.checkpoint = kept}));
  EXPECT_TRUE(report.ok() && report.notes.empty());
  EXPECT_EQ(report.erased, 1U);
}

TEST_F(Erasing, EqualCallsHaveUnrelatedHashes) {
  Draft draft = sample("guess");
  draft.invocation.id = "same";
  must(ledger->transact([&](Transaction& transaction) -> Status {
    EXPECT_NE(WARRANT_TRY(transaction.append(draft)).invocation, WARRANT_TRY(transaction.append(draft)).invocation);
    return {};
  }));
}

TEST_F(Erasing, FindsTextHoweverItIsStored) {
  must(ledger->append(sample("the key is \"p\\w\"\n")));
  must(ledger->append(sample("J\u00fcrgen M\u00fcller")));
  Draft draft = sample("plain");
  draft.input = Object::of(kInputKind, R"({"args_json":"[\"a\\\"b\"]","phone":5550123})");
  draft.attachments.push_back({"new:salaries.csv", Object::of("test/file", std::string("\xff\xfeZ\0o\0e\0", 8))});
  must(ledger->append(draft));
  EXPECT_EQ(matching("\"p\\w\"\n"), "1");
  EXPECT_EQ(matching("MU\u0308LLER"), "2");
  for (const char* text : {"a\"b", "5550123", "zoe", "salaries"}) EXPECT_EQ(matching(text), "3") << text;
  EXPECT_EQ(matching("tent"), "1-3");
}

TEST_F(Erasing, PassesOverTheRecordsOwnWordsAndHashes) {
  append_samples(*ledger, 3);
  const Digest hash = sha256("file");
  must(ledger->append(sample(hash.ref())));
  for (const std::string& text :
       std::vector<std::string>{"status", "semanticsEpoch", "budget", hash.hex().substr(10, 6)}) {
    EXPECT_EQ(matching(text), "") << text;
  }
  EXPECT_EQ(matching(hash.hex()), "4");
}

TEST_F(Erasing, SelectsByEntryReferenceAndAgeTogether) {
  append_samples(*ledger, 4);
  must(ledger->append(sample("x", "", "T-1")));
  EXPECT_EQ(
      must(erase(*ledger, {.entries = {3, 1, 2, 1}, .filter = {.episode = "even"}, .reason = "r"})).entries.text(),
      "1, 3");
  EXPECT_EQ(read_entry(*ledger, 6).invocation.facts.at("episodes"), JsonArray{"even"});
  EXPECT_EQ(must(erase(*ledger, {.filter = {.reference = "T-1"}, .reason = "r"})).entries.text(), "5");
  EXPECT_FALSE(must(erase(*ledger, {.filter = {.until = now() - std::chrono::hours(1)}, .reason = "r"})).entry);
  EXPECT_EQ(must(erase(*ledger, {.filter = {.until = now() + std::chrono::hours(1)}, .reason = "r"})).entries.text(),
            "2, 4");
  EXPECT_FALSE(on_disk("tent,310"));
  EXPECT_EQ(audit_problems(*ledger), "");
}

TEST_F(Erasing, RefusesWhatWouldDefeatItsPurpose) {
  append_samples(*ledger, 1);
  EXPECT_THAT(error_of(erase(*ledger, {.entries = {1}})), HasSubstr("needs a reason"));
  EXPECT_THAT(error_of(erase(*ledger, {.text = "claim", .reason = "that Claim"})), HasSubstr("must not hold the text"));
  EXPECT_THAT(error_of(erase(*ledger, {.text = "\u200b", .reason = "r"})), HasSubstr("blank"));
  EXPECT_THAT(error_of(erase(*ledger, {.entries = {0, 1}, .reason = "r"})), HasSubstr("cannot be erased"));
  EXPECT_EQ(matching("claim 0"), "1");
  EXPECT_EQ(must(ledger->head()).size, 2U);
}

TEST_F(Erasing, SaysWhereTheTextStays) {
  must(ledger->transact(
      [](Transaction& transaction) { return transaction.put({"episode", "for-ada", "{}"}) ? Status() : fail("no"); }));
  EXPECT_THAT(must(erase(*ledger, {.text = "Ada", .reason = "r"})).remains,
              ElementsAre("the stored episode \"for-ada\""));
}

}  // namespace
}  // namespace warrant::ledger
