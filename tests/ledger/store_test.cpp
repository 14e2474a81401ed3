// What every store must do.
#include <atomic>
#include <thread>

#include "ledger/copy.h"
#include "ledger/erase.h"
#include "ledger/limits.h"
#include "ledger/proof/receipt_check.h"
#include "ledger/receipt.h"
#include "ledger/rotate.h"
#include "ledger/sample.h"
#include "support/each_store.h"

namespace warrant::ledger {
namespace {

using AnyStore = test::EachStore;
WARRANT_ON_EACH_STORE(AnyStore);

std::vector<Index> indexes_of(const Ledger& ledger, const Filter& filter) {
  std::vector<Index> scanned;
  must(ledger.scan(filter, [&](const Record& record) {
    scanned.push_back(record.entry.index);
    return Status();
  }));
  std::vector<Index> listed;
  for (const Summary& summary : must(ledger.list(filter))) listed.push_back(summary.entry.index);
  EXPECT_EQ(listed, scanned);
  EXPECT_EQ(must(ledger.count(filter)), scanned.size());
  return scanned;
}

TEST_P(AnyStore, GivesBackWhatWasAppendedAfterARestart) {
  const std::string binary("\0\xff\xfe bytes", 9);
  const std::string large(100000, 'x');
  Draft draft = sample(large, "fix-1", "TICKET-\u00e9");
  draft.invocation.facts = {{"paths", JsonArray{"a.ail"}}};
  draft.add_effect({.name = "FS", .denial = "denied:budget", .request = binary});
  draft.attachments.push_back({"old:a.ail", Object::of("test/file", binary)});
  draft.attachments.push_back({"new:a.ail", Object::of("test/file", "")});
  const Entry entry = must(open()->append(draft));

  const auto ledger = open(Access::kRead);
  const Record record = read_entry(*ledger, 1);
  EXPECT_EQ(record.entry.hash, entry.hash);
  EXPECT_EQ(record.entry.previous, read_entry(*ledger, 0).entry.hash);
  EXPECT_EQ(record.invocation.reference, "TICKET-\u00e9");
  EXPECT_EQ(record.invocation.facts, draft.invocation.facts);
  EXPECT_EQ(string_at(must(ledger->json(record.input)), "claim"), large);
  EXPECT_EQ(*must(ledger->payload(*record.attachment("old:a.ail"))), binary);
  EXPECT_EQ(*must(ledger->payload(*record.attachment("new:a.ail"))), "");
  const auto effects = must(ledger->effects(record));
  ASSERT_EQ(effects.size(), 2U);
  EXPECT_EQ(effects[0].result, "verified");
  EXPECT_EQ(effects[1].request, binary);
  EXPECT_FALSE(must(ledger->read(2)));
  EXPECT_EQ(audit_problems(*ledger), "");
}

// Around each bound of a pack: the size of an object, that of the invocation record, and the number of objects.
TEST_P(AnyStore, GivesBackEntriesOfEveryShape) {
  const auto ledger = open();
  std::vector<Draft> drafts;
  for (const std::size_t size : {0, 4096, 4097, 16384, 16385}) {
    for (const int effects : {0, 3, 4, 9}) {
      Draft& draft = drafts.emplace_back(sample("shape"));
      draft.invocation.facts["note"] = std::string(effects == 3 ? size : 0, 'n');
      for (int i = 0; i < effects; ++i)
        draft.add_effect(
            {.name = "FS", .request = std::string(i % 2 * size, '\xff'), .result = fmt::format("{} x 1\n", i)});
    }
  }
  must(ledger->transact([&](Transaction& transaction) -> Status {
    for (const Draft& draft : drafts) WARRANT_TRY(transaction.append(draft));
    return {};
  }));
  must(ledger->scan({.from = 1, .newest_first = true}, [&](const Record& record) {
    const Draft& draft = drafts.at(record.entry.index - 1);
    EXPECT_EQ(record.invocation.facts, draft.invocation.facts);
    EXPECT_EQ(record.objects.size(), 5 + draft.effects.size());
    for (std::size_t i = 0; i < draft.effects.size(); ++i)
      EXPECT_EQ(*must(ledger->payload(record.objects.at(4 + i))), *draft.effects[i].payload);
    return Status();
  }));
  EXPECT_EQ(audit_problems(*ledger), "");
}

TEST_P(AnyStore, ReadsAtTheSameTimeSeeEveryCommitBeforeThem) {
  const auto ledger = open();
  must(ledger->transact(
      [](Transaction& transaction) { return transaction.put({"count", "damaged", "1"}) ? Status() : fail("no"); }));
  run_sql(*ledger, "UPDATE state SET version = 7");
  std::vector<std::jthread> callers;
  callers.reserve(12);
  for (int caller = 0; caller < 12; ++caller) {
    callers.emplace_back([&, row = StateKey{"count", caller == 0 ? "damaged" : std::to_string(caller)}] {
      const auto count_up = [&](Transaction& transaction) -> Status {
        const auto old = WARRANT_TRY(transaction.get(row.space, row.key));
        WARRANT_TRY(transaction.put({row.space, row.key, (old ? old->value : "") + "."}));
        return {};
      };
      for (std::size_t round = 1; round <= 8; ++round) {
        const Status counted = ledger->transact(count_up, {&row, 1});
        const auto read = ledger->get(row.space, row.key);
        if (row.key == "damaged") {
          EXPECT_FALSE(counted || read);
        } else {
          ASSERT_TRUE(counted && read && *read);
          EXPECT_EQ((*read)->value.size(), round);
        }
      }
    });
  }
}

TEST_P(AnyStore, StoresAnAttachmentAgainThatAnotherProcessHasErased) {
  const auto daemon = open();
  append_samples(*daemon, 2);
  must(erase(*open(), {.entries = {1, 2}, .reason = "asked"}));
  append_samples(*daemon, 1);
  must(erase(*daemon, {.entries = {4}, .reason = "asked"}));
  append_samples(*daemon, 1);
  EXPECT_EQ(audit_problems(*daemon), "");
}

TEST_P(AnyStore, SelectsEntriesAndFindsObjects) {
  const auto ledger = open();
  must(ledger->transact([](Transaction& transaction) -> Status {
    for (int i = 1; i <= 300; ++i) {
      WARRANT_TRY(
          transaction.append(sample(std::to_string(i), i % 2 == 0 ? "even" : "odd", i % 100 == 0 ? "T-1" : "")));
    }
    return {};
  }));
  EXPECT_THAT(indexes_of(*ledger, {.reference = "T-1"}), ElementsAre(100, 200, 300));
  EXPECT_THAT(indexes_of(*ledger, {.before = 8, .episode = "odd", .newest_first = true, .limit = 3}),
              ElementsAre(7, 5, 3));
  EXPECT_THAT(indexes_of(*ledger, {.episode = ""}), ElementsAre(0));
  EXPECT_EQ(indexes_of(*ledger, {.newest_first = true}).size(), 301U);
  EXPECT_EQ(indexes_of(*ledger, {.tool = "check_claim", .status = "ok", .until = now() + std::chrono::hours(1)}).size(),
            300U);
  EXPECT_THAT(indexes_of(*ledger, {.since = now() + std::chrono::hours(1)}), IsEmpty());

  for (const Index index : {1, 63, 65, 299}) {
    const Digest input = read_entry(*ledger, index).input.hash;
    EXPECT_EQ(must(ledger->find(input, std::nullopt)).value().entry, index);
    EXPECT_EQ(must(ledger->find(input, "odd")).value().object.kind, kInputKind);
    EXPECT_FALSE(must(ledger->find(input, "even")));
    EXPECT_FALSE(must(ledger->find(input, "none")));

    const Object output = read_entry(*ledger, index).output;
    EXPECT_EQ(must(ledger->find(output.hash, std::nullopt)).value().entry, index);
    EXPECT_EQ(*must(ledger->find(output.hash, "odd")).value().object.payload, *output.payload);
    EXPECT_FALSE(must(ledger->find(output.hash, "even")));
    Digest twin = output.hash;
    twin.bytes.back() ^= 1U;
    EXPECT_FALSE(must(ledger->find(twin, "odd")));
  }
  const auto outputs = must(ledger->of_kind(kOutputKind, std::nullopt, 100, "odd"));
  EXPECT_TRUE(std::ranges::is_sorted(outputs, {}, [](const auto& held) { return held.object.hash; }));
  EXPECT_EQ(must(ledger->of_kind(kOutputKind, outputs.back().object.hash, 100, "odd")).size(), 50U);
  EXPECT_EQ(must(ledger->of_kind(kResultKind, std::nullopt, 100, "even")).at(0).entry, 2U);
  EXPECT_THAT(must(ledger->of_kind("warrant/pack/v1", std::nullopt, 100, "odd")), IsEmpty());
  const auto first = must(ledger->of_kind(kInputKind, std::nullopt, 100, "odd"));
  EXPECT_EQ(must(ledger->of_kind(kInputKind, first.back().object.hash, 100, "odd")).size(), 50U);
  EXPECT_EQ(must(ledger->of_kind("test/knowledge", std::nullopt, 100, std::nullopt)).size(), 1U);
}

TEST_P(AnyStore, AFailedTransactionLeavesNothing) {
  const auto ledger = open();
  const auto put = [&](std::optional<std::string> value, std::uint64_t expected) {
    return ledger->transact([&](Transaction& transaction) -> Status {
      WARRANT_TRY(transaction.append(sample("put")));
      return WARRANT_TRY(transaction.put({"slot", "a/b", value, expected})) ? Status() : fail("lost");
    });
  };
  must(put("first", 0));
  EXPECT_EQ(error_of(put("second", 0)), "lost");
  must(put("", 1));
  const StateRow row = must(ledger->rows("slot", "a/")).at(0);
  EXPECT_EQ(std::tuple(row.value, row.version, row.entry, row.erased), std::tuple("", 2U, 2U, false));
  must(put(std::nullopt, 2));
  EXPECT_FALSE(must(ledger->get("slot", "a/b")));
  EXPECT_THAT(error_of(ledger->append(sample("x", std::string("a\0b", 3)))), HasSubstr("NUL"));
  EXPECT_EQ(must(ledger->head()).size, 4U);
  EXPECT_EQ(audit_problems(*ledger), "");
}

TEST_P(AnyStore, ManyProcessesStartAtOnceAndMakeOneLog) {
  const auto count_up = [](Transaction& transaction) -> Status {
    const auto row = WARRANT_TRY(transaction.get("counter", "n"));
    WARRANT_TRY(transaction.append(sample("count")));
    WARRANT_TRY(transaction.put({"counter", "n", (row ? row->value : "") + "."}));
    return {};
  };
  std::vector<std::jthread> processes(4);
  for (auto& process : processes) {
    process = std::jthread([&] {
      const auto ledger = open();
      std::vector<std::jthread> callers(8);
      for (auto& caller : callers) {
        caller = std::jthread([&] {
          for (int i = 0; i < 10; ++i) EXPECT_EQ(error_of(ledger->transact(count_up)), "(it succeeded)");
        });
      }
    });
  }
  processes.clear();
  const auto ledger = open();
  EXPECT_EQ(must(ledger->get("counter", "n"))->value.size(), 320U);
  EXPECT_EQ(must(ledger->head()).size, 321U);
  EXPECT_EQ(audit_problems(*ledger), "");
}

TEST_P(AnyStore, ALockKeepsOutOtherProcessesAndThreads) {
  const auto one = open();
  const auto other = open();
  Lock held = must(one->store().lock("x", {}));
  EXPECT_TRUE(held.held());
  EXPECT_TRUE(must(one->store().lock("x", {})).nested());
  EXPECT_FALSE(must(other->store().lock("x", std::chrono::milliseconds(5))).held());
  EXPECT_TRUE(must(other->store().lock("y", {})).held());
  std::jthread([&] { EXPECT_FALSE(must(one->store().lock("x", {})).held()); }).join();
  held = {};
  EXPECT_TRUE(must(other->store().lock("x", {})).held());
}

TEST_P(AnyStore, OldKeysAndCheckpointsOutliveRotationAndErasure) {
  const auto ledger = open();
  const auto daemon = open();
  append_samples(*daemon, 3);
  const Head old = must(ledger->head());
  must(rotate_key(*ledger));
  append_samples(*daemon, 1);
  const Rotated rotated = must(rotate_key(*ledger));
  EXPECT_EQ(must(erase(*ledger, {.text = "claim 1", .reason = "asked"})).entries.text(), "2");
  EXPECT_EQ(must(daemon->head()).key, rotated.key);
  EXPECT_EQ(audit_problems(*ledger, {.checkpoint = old.checkpoint, .key = old.key}), "");
  const JsonObject receipt = must(make_receipt(*ledger, {.filter = {.before = 4}, .checkpoint = old.checkpoint}));
  for (const std::string& key : {old.key, rotated.key}) {
    EXPECT_TRUE(must(check_receipt(receipt, must(PublicKey::parse(key)), old.checkpoint)).ok());
  }
  EXPECT_TRUE(std::ranges::all_of(must(check_links(*ledger, 2)), &LinkCheck::ok));
  EXPECT_EQ(std::ranges::count_if(files_in(location.folder),
                                  [](const auto& file) { return file.first.starts_with("signing"); }),
            1);
}

TEST_P(AnyStore, CopiesThereAndBack) {
  const auto source = must(Ledger::open({scratch / "source"}));
  append_samples(*source, 150);
  must(erase(*source, {.entries = {7}, .reason = "asked"}));
  must(source->transact(
      [](Transaction& transaction) { return transaction.put({"spend", "e", "5"}) ? Status() : fail("no"); }));
  EXPECT_EQ(must(copy_state(*source, location)).checkpoint, must(source->head()).checkpoint);
  EXPECT_THAT(error_of(copy_state(*source, location)), HasSubstr("already holds a record"));

  append_samples(*open(), 1);
  const AuditReport back = must(copy_state(*open(Access::kRead), {scratch / "back"}));
  EXPECT_EQ(std::pair(back.entries, back.erased), std::pair(153UL, 1UL));
  const auto restored = must(Ledger::open({scratch / "back"}));
  append_samples(*restored, 1);
  EXPECT_EQ(must(restored->get("spend", "e"))->value, "5");
  EXPECT_EQ(audit_problems(*restored, {.checkpoint = must(source->head()).checkpoint}), "");

  run_sql(*source, "DELETE FROM entries WHERE number = 9");
  EXPECT_THAT(error_of(copy_state(*source, {scratch / "never"})), HasSubstr("lacks entry 9"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "never"));
}

TEST_P(AnyStore, ANewerFormatIsRefused) {
  run_sql(*open(), "UPDATE head SET format = 4");
  for (const Access access : {Access::kRead, Access::kCreate}) {
    EXPECT_THAT(error_of(Ledger::open(location, access)), HasSubstr("newer version of warrant"));
  }
}

TEST(Postgresql, TroubleNamesItsCauseAndNoSecret) {
  const test::Scratch scratch;
  const auto& server = test::shared_postgresql();
  const std::vector<std::pair<std::string, std::string>> cases{
      {server.url("postgres", "lily-wrong"), "password authentication failed"},
      {server.url("nowhere"), "\"nowhere\" does not exist"},
      {server.url("postgres", "tiger%zzlily"), "malformed"},
      {server.url("postgres", "tiger@lily"), "malformed"},
      {server.url("postgres", "tiger/lily"), "malformed"},
      {server.url("postgres") + "?lily", "malformed"},
      {"postgresql:///x?password=lily&host=" + scratch.path().string(), "No such file"}};
  for (const auto& [url, cause] : cases) {
    const std::string message = error_of(Ledger::open({scratch / "state", url}));
    EXPECT_THAT(message, HasSubstr(cause));
    EXPECT_THAT(message, testing::Not(HasSubstr("lily")));
  }
}

TEST(Limits, AnEntryPastThemIsRefusedWhole) {
  const test::Scratch scratch;
  const auto ledger = must(Ledger::open({scratch / "state"}));
  Draft crowded = sample("many");
  crowded.attachments.resize(5000, crowded.attachments.front());
  EXPECT_EQ(read_entry(*ledger, must(ledger->append(crowded)).index).attachments.size(), 5000U);
  crowded.attachments.resize(kObjectsPerEntry.value);
  EXPECT_THAT(error_of(ledger->append(crowded)), HasSubstr("objects-per-entry"));
  Draft huge = sample("large");
  huge.attachments[0].object.payload = std::make_shared<const std::string>(kObjectSize.value + 1, 'x');
  EXPECT_THAT(error_of(ledger->append(huge)), HasSubstr("object-size"));
  EXPECT_EQ(must(ledger->head()).size, 2U);
}

}  // namespace
}  // namespace warrant::ledger
