#include "ledger/stored_knowledge.h"

#include "ledger/erase.h"
#include "ledger/sample.h"
#include "support/each_store.h"

namespace warrant::ledger {
namespace {

Object knowledge_of(const std::vector<std::string>& texts) {
  std::vector<Object> pieces;
  JsonArray refs;
  for (const std::string& text : texts) refs.emplace_back(pieces.emplace_back(Object::of("", text)).ref());
  Object object = Object::of(kKnowledgeKind, to_json(JsonObject{{"pieces", refs}}));
  object.pieces = std::make_shared<const std::vector<Object>>(std::move(pieces));
  return object;
}

class StoredKnowledge : public test::EachStore {
 protected:
  void append(const Object& knowledge) const {
    Draft draft = sample("a verdict");
    draft.attachments = {{"knowledge", knowledge}};
    must(ledger->append(draft));
  }
  [[nodiscard]] bool is_stored(std::string_view piece) const {
    return ledger->payload({.hash = sha256(piece)}).has_value();
  }
  void erase_zoe() const {
    const auto redact = [](auto&&...) { return std::optional(knowledge_of({"tents"})); };
    must(erase(*ledger, {.text = "zoe", .reason = "r", .redact = redact}));
  }

  std::shared_ptr<Ledger> ledger = open();
};
WARRANT_ON_EACH_STORE(StoredKnowledge);

TEST_P(StoredKnowledge, APieceStaysAsLongAsAVersionNeedsIt) {
  append(knowledge_of({"shared", "first"}));
  append(knowledge_of({"shared", "second"}));
  must(erase(*ledger, {.entries = {1}, .reason = "r"}));
  EXPECT_TRUE(is_stored("shared") && is_stored("second") && !is_stored("first"));
  EXPECT_EQ(audit_problems(*ledger), "");
  run_sql(*ledger, "DELETE FROM shared WHERE length(payload) = 6");
  EXPECT_THAT(audit_problems(*ledger), HasSubstr("is missing"));
}

TEST_P(StoredKnowledge, OnlyAnErasureOnTheLogCanReplaceIt) {
  const Object knowledge = knowledge_of({"tents", "zoe"});
  append(knowledge);
  erase_zoe();
  append(knowledge);
  EXPECT_TRUE(is_stored("tents") && !is_stored("zoe"));
  EXPECT_EQ(audit_problems(*ledger), "");

  const Object forged = knowledge_of({"lamps"});
  append(forged);
  must(ledger->transact([&](Transaction& transaction) -> Status {
    WARRANT_TRY(transaction.put({std::string(kReplacedSpace), knowledge.hash.hex(), forged.hash.hex()}));
    return {};
  }));
  EXPECT_THAT(audit_problems(*ledger), HasSubstr("no erasure accounts for it"));
}

TEST_P(StoredKnowledge, AnErasureSaysSoIfCallsOfAnotherProcessOutlastItsWait) {
  const auto daemon = open();
  auto under_way = daemon->store().mark_under_way();
  const EraseRequest request{.text = "zoe", .reason = "r", .patience = {}};
  EXPECT_THAT(error_of(erase(*ledger, request)), HasSubstr("erase-wait"));
  under_way.reset();
  EXPECT_TRUE(erase(*ledger, request));
}

}  // namespace
}  // namespace warrant::ledger
