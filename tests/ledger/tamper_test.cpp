// Each test damages a log of ten entries in one named way. The audit must find it and say where it is.
#include "ledger/erase.h"
#include "ledger/proof/encoding.h"
#include "ledger/proof/merkle.h"
#include "ledger/receipt.h"
#include "ledger/rotate.h"
#include "ledger/sample.h"
#include "ledger/store/keys.h"
#include "ledger/store/pack.h"
#include "ledger/store/pages.h"
#include "support/scratch.h"

namespace warrant::ledger {
namespace {

class Tampering : public testing::Test {
 protected:
  Tampering() { append_samples(*ledger, 9); }

  [[nodiscard]] std::string found(const AuditOptions& options = {}) const {
    const AuditReport report = must(audit(*ledger, options));
    if (report.ok()) return "nothing";
    const Problem& first = report.problems.front();
    return first.entry ? fmt::format("{} at {}", first.kind, *first.entry) : first.kind;
  }

  // What a forger who knows the format would do: edit the rows, mend every hash, and sign from `first` on.
  void forge(Index first, const Signer& signer, const std::function<void(std::vector<EntryRow>&)>& edit) {
    std::vector<EntryRow> rows;
    must(for_each_page(ledger->store(), {}, [&](std::vector<EntryRow>& page) {
      rows = page;
      return Status();
    }));
    edit(rows);
    run_sql(*ledger, "DELETE FROM entries; DELETE FROM objects");
    must(ledger->store().write([&](Connection& connection) -> Status {
      Frontier tree;
      HeadRow head{.key = signer.key.text()};
      for (Digest last; EntryRow & row : rows) {
        Entry entry = must(decode_entry(row.body));
        row.index = entry.index = tree.size();
        entry.previous = last;
        row.body = encode_entry(entry);
        last = row.hash = sha256(row.body);
        row.tree = tree.append(leaf_hash(last.view()));
        const std::string text = Checkpoint{signer.key.name, tree.size(), tree.root()}.text();
        if (row.index >= first) row.signature = signer.secret.sign(text);
        head = {signed_note(text, signer.key, row.signature), head.key, tree.peaks(),
                fold_signature(head.signatures, row.signature)};
        WARRANT_TRY(insert_entries(connection, {&row, 1}));
      }
      WARRANT_TRY(write_head(connection, head, false));
      return connection.commit();
    }));
  }

  [[nodiscard]] Signer own_key() const {
    return must(Signer::load(scratch / "state", must(PublicKey::parse(must(ledger->head()).key))));
  }
  [[nodiscard]] Signer foreign_key() const { return must(Signer::generate(scratch.path(), own_key().key.name)); }

  test::Scratch scratch;
  std::unique_ptr<Ledger> ledger = must(Ledger::open({scratch / "state"}));
};

TEST_F(Tampering, AnyChangedByteOfAnEntryOrItsObjects) {
  struct Column {
    std::string table, name, row;
  };
  std::vector<Column> columns;
  for (const char* name : {"body", "hash", "tree", "signature", "episode", "tool", "status"})
    columns.push_back({"entries", name, "number = 3"});
  for (int position = 0; position < 8; ++position) {
    for (const char* name : {"hash", "kind", "payload"})
      columns.push_back({"objects", name, fmt::format("id = {}", first_object_id(3) + position)});
  }
  for (const auto& [table, name, row] : columns) {
    std::string original;
    must(ledger->store().borrow(
        [&, sql = fmt::format("SELECT {} FROM {} WHERE {}", name, table, row)](Connection& connection) {
          return connection.query(sql, {}, [&](const Row& cells) { original = cells.bytes(0); });
        }));
    const std::string update = fmt::format("UPDATE {} SET {} = $1 WHERE {}", table, name, row);
    for (std::size_t at = 0; at < original.size(); at += 7) {
      std::string changed = original;
      changed[at] ^= 1;
      run_sql(*ledger, update, {Content{changed}});
      EXPECT_THAT(found({.storage = false}), testing::EndsWith(" at 3")) << update << ", byte " << at;
    }
    if (!original.empty()) run_sql(*ledger, update, {Content{original}});
  }
  EXPECT_EQ(found(), "nothing");
}

// The forger mends the marks of the pack, so that only the entry's own hashes are left to notice.
TEST_F(Tampering, AnObjectChangedInsideItsPack) {
  const Record record = read_entry(*ledger, 3);
  const auto store = [&](const std::vector<Object>& objects) {
    const Pack pack = must(make_pack(objects));
    run_sql(*ledger, "UPDATE objects SET hash = $1, payload = $2 WHERE id = 3 << 20",
            {Bytes{pack.marks}, Bytes{pack.frame}});
  };
  for (const std::size_t position : {0, 2, 3, 4, 5, 6}) {
    std::vector<Object> objects = record.objects;
    objects[position] = Object::of(objects[position].kind, *objects[position].payload + ' ');
    store(objects);
    EXPECT_THAT(audit_problems(*ledger), testing::ContainsRegex("^entry 3: its .* has been changed")) << position;
    objects[position].payload = nullptr;
    store(objects);
    EXPECT_EQ(found(), "changed at 3") << position;
  }
  store(record.objects);
  EXPECT_EQ(found(), "nothing");
}

TEST_F(Tampering, APackThatIsCutShortOrRunsOn) {
  const Pack pack = must(make_pack(read_entry(*ledger, 3).objects));
  for (const std::string& frame :
       {std::string(), pack.frame.substr(0, 100), pack.frame + pack.frame, pack.frame + "x"}) {
    const std::string marks = std::string(mark_of(sha256(frame))) + pack.marks.substr(4);
    run_sql(*ledger, "UPDATE objects SET hash = $1, payload = $2 WHERE id = 3 << 20", {Bytes{marks}, Bytes{frame}});
    EXPECT_EQ(audit_problems(*ledger), "entry 3: its pack of objects has been changed\n");
    EXPECT_THAT(error_of(ledger->read(3)), HasSubstr("entry 3 is damaged"));
    EXPECT_EQ(read_entry(*ledger, 4).entry.index, 4U);
  }
}

TEST_F(Tampering, AChangedTime) {
  run_sql(*ledger, "UPDATE entries SET time = time + 1 WHERE number = 4");
  EXPECT_EQ(found(), "changed at 4");
  EXPECT_THAT(error_of(ledger->read(4)), HasSubstr("entry 4 is damaged"));
}

TEST_F(Tampering, ChangedKnowledge) {
  run_sql(*ledger, "UPDATE shared SET payload = replace(payload, '310', '130')");
  EXPECT_EQ(found(), "changed at 1");
  EXPECT_FALSE(must(check_links(*ledger, 5)).front().ok);
  EXPECT_THAT(error_of(make_receipt(*ledger, {})), HasSubstr("has been changed"));
}

TEST_F(Tampering, ADroppedEntry) {
  run_sql(*ledger, "DELETE FROM entries WHERE number = 5");
  EXPECT_EQ(audit_problems(*ledger), "the log lacks entry 5\n");
  EXPECT_THAT(error_of(ledger->read(5)), HasSubstr("missing"));
}

TEST_F(Tampering, ADroppedLastEntry) {
  run_sql(*ledger, "DELETE FROM entries WHERE number >= 8");
  EXPECT_EQ(found(), "missing at 8");
  EXPECT_THAT(error_of(Ledger::open({scratch / "state"})), HasSubstr("damaged"));
}

TEST_F(Tampering, TwoEntriesSwapped) {
  run_sql(*ledger,
          "UPDATE entries SET number = -number WHERE number IN (4, 6); UPDATE entries SET number = 10 + number WHERE "
          "number < 0");
  EXPECT_EQ(found(), "reordered at 4");
}

TEST_F(Tampering, AnEntryRewrittenWithItsOwnHash) {
  Entry entry = read_entry(*ledger, 4).entry;
  entry.written_by = "coordinator:a2a";
  const std::string body = encode_entry(entry);
  const Digest hash = sha256(body);
  run_sql(*ledger, "UPDATE entries SET body = $1, hash = $2 WHERE number = 4",
          {std::string_view(body), Bytes{hash.view()}});
  EXPECT_EQ(found(), "rewritten at 4");
}

TEST_F(Tampering, EntriesReorderedAndSignedWithAnotherKey) {
  forge(4, foreign_key(), [](auto& rows) { std::swap(rows[4], rows[5]); });
  EXPECT_EQ(found(), "signature at 4");
  EXPECT_FALSE(must(check_links(*ledger, 4)).back().ok);
}

TEST_F(Tampering, AnEntryAddedWithoutTheKey) {
  forge(10, foreign_key(), [](auto& rows) { rows.push_back(rows[3]); });
  EXPECT_EQ(found(), "signature at 10");
}

TEST_F(Tampering, AHandoverThatTheOldKeyNeverSigned) {
  const Signer forger = foreign_key();
  Draft draft = Draft::of("key-rotate",
                          {{"key", forger.key.text()}, {"handover", forger.note(Handover{10, forger.key}.text())}}, {});
  draft.written_by = kHandoverWriter;
  must(ledger->append(draft));
  forge(10, forger, [](auto&) {});
  EXPECT_THAT(audit_problems(*ledger), HasSubstr("entry 10: it names a new key"));
}

TEST_F(Tampering, AWholeNewLog) {
  const Head kept = must(ledger->head());
  ledger.reset();
  must(Ledger::open({scratch / "other"}));
  std::filesystem::rename(scratch / "other/record.db", scratch / "state/record.db");
  ledger = must(Ledger::open({scratch / "state"}, Access::kRead));
  EXPECT_THAT(audit_problems(*ledger), HasSubstr("signing key in the state folder is not this log's"));
  EXPECT_THAT(audit_problems(*ledger, {.key = kept.key}), HasSubstr("given key has never signed"));
  EXPECT_THAT(audit_problems(*ledger, {.checkpoint = kept.checkpoint}), HasSubstr("another log"));
}

TEST_F(Tampering, HistoryRewrittenByTheKeysHolderShowsAgainstAKeptCheckpoint) {
  const std::string kept = must(ledger->head()).checkpoint;
  const auto position = must(audit(*ledger)).resume;
  append_samples(*ledger, 2);
  EXPECT_EQ(found({.checkpoint = kept}), "nothing");
  EXPECT_EQ(found({.resume = position}), "nothing");
  forge(4, own_key(), [](auto& rows) { rows.erase(rows.begin() + 4); });
  EXPECT_EQ(found(), "nothing");
  EXPECT_EQ(found({.checkpoint = kept}), "rewritten");
  EXPECT_NE(found({.resume = position}), "nothing");
}

TEST_F(Tampering, ATruncatedLogShowsAgainstAKeptCheckpoint) {
  const std::string kept = must(ledger->head()).checkpoint;
  forge(6, own_key(), [](auto& rows) { rows.resize(7); });
  EXPECT_EQ(found(), "nothing");
  EXPECT_EQ(found({.checkpoint = kept}), "truncated at 7");
  EXPECT_THAT(error_of(ledger->append(sample("more"))), HasSubstr("has lost entries"));
}

TEST_F(Tampering, ContentRemovedWithoutAnErasure) {
  run_sql(*ledger, "DELETE FROM objects WHERE id >> 20 = 2");
  EXPECT_THAT(audit_problems(*ledger), HasSubstr("no erasure accounts for it"));
  EXPECT_EQ(found(), "changed at 2");
}

TEST_F(Tampering, ContentRemovedUnderAnotherEntrysErasure) {
  must(erase(*ledger, {.entries = {1}, .reason = "asked"}));
  // A call that merely looks like an erasure.
  must(ledger->append(Draft::of("erase", {{"entries", JsonArray{Json(JsonArray{2, 2})}}}, {})));
  run_sql(*ledger, "DELETE FROM objects WHERE id >> 20 = 2");
  for (const std::int64_t by : {10, 11, 99}) {
    run_sql(
        *ledger,
        "UPDATE entries SET erased_by = $1, time = NULL, episode = NULL, tool = NULL, status = NULL WHERE number = 2",
        {by});
    EXPECT_EQ(found(), "changed at 2") << by;
    EXPECT_FALSE(must(check_links(*ledger, 2)).front().ok);
  }
}

TEST_F(Tampering, AChangedBudget) {
  must(ledger->transact(
      [](Transaction& transaction) { return transaction.put({"spend", "e", "50"}) ? Status() : fail("no"); }));
  run_sql(*ledger, "UPDATE state SET value = '10'");
  EXPECT_THAT(audit_problems(*ledger), HasSubstr("spend \"e\" is damaged"));
  EXPECT_FALSE(ledger->get("spend", "e"));
}

TEST_F(Tampering, AChangedCheckpoint) {
  run_sql(*ledger, "UPDATE head SET checkpoint = replace(checkpoint, char(10) || '10', char(10) || '9')");
  EXPECT_EQ(found(), "signature at 9");
  EXPECT_THAT(error_of(ledger->append(sample("more"))), HasSubstr("checkpoint does not verify"));
}

TEST_F(Tampering, AnyPageOfTheFileOverwritten) {
  ledger.reset();
  const std::string sound = scratch.read("state/record.db");
  for (std::size_t page = 0; page < sound.size(); page += 4096) {
    scratch.write("state/record.db", std::string(sound).replace(page, 4096, 4096, 'Z'));
    const auto damaged = Ledger::open({scratch / "state"}, Access::kRead);
    EXPECT_NE(damaged ? audit_problems(**damaged) : damaged.error().code, "") << page;
  }
}

}  // namespace
}  // namespace warrant::ledger
