#include "ledger/receipt.h"

#include "ledger/erase.h"
#include "ledger/proof/receipt_check.h"
#include "ledger/sample.h"
#include "support/scratch.h"

namespace warrant::ledger {
namespace {

class Receipts : public testing::Test {
 protected:
  Receipts() { append_samples(*ledger, 6); }

  [[nodiscard]] bool accepted(const JsonObject& receipt) const {
    const auto report = check_receipt(receipt, key);
    return report && report->ok();
  }

  test::Scratch scratch;
  std::unique_ptr<Ledger> ledger = must(Ledger::open({scratch / "state"}));
  PublicKey key = must(PublicKey::parse(must(ledger->head()).key));
};

TEST_F(Receipts, NoChangedByteIsAccepted) {
  JsonObject receipt = must(make_receipt(*ledger, {.filter = {.from = 3, .before = 4}}));
  receipt.erase("handovers");
  ASSERT_TRUE(accepted(receipt));
  const std::string text = to_json(receipt);
  for (std::size_t at = 0; at < text.size(); at += 3) {
    std::string changed = text;
    changed[at] ^= 1;
    const auto parsed = parse_json(changed);
    EXPECT_FALSE(parsed && parsed->is_object() && accepted(parsed->get_object())) << text.substr(at, 40);
  }
}

TEST_F(Receipts, NothingCanBeAddedOrHidden) {
  const JsonObject receipt = must(make_receipt(*ledger, {.filter = {.episode = "odd"}}));
  EXPECT_EQ(must(check_receipt(receipt, key)).records.size(), 3U);
  for (const auto& object : receipt.at("objects").as_object()) {
    JsonObject without = receipt;
    without["objects"].as_object().erase(object.key());
    EXPECT_FALSE(accepted(without));
  }
  JsonObject padded = receipt;
  padded["objects"].as_object()[sha256("approved").ref()] = JsonObject{{"text", "approved"}};
  EXPECT_FALSE(accepted(padded));
  JsonObject hidden = receipt;
  hidden["entries"].at(0).as_object()["erasedBy"] = 4;
  hidden["entries"].at(0).as_object()["objects"] = JsonArray();
  EXPECT_THAT(must(check_receipt(hidden, key)).problems.at(0).detail, HasSubstr("no erasure"));
  key = must(PublicKey::parse(must(must(Ledger::open({scratch / "other"}))->head()).key));
  EXPECT_FALSE(accepted(receipt));
}

TEST_F(Receipts, MayLeaveOutAttachmentsAndNothingElse) {
  JsonObject receipt = must(make_receipt(*ledger, {.filter = {.from = 6}, .attachments = false}));
  EXPECT_THAT(to_json(receipt), testing::Not(HasSubstr("tent,310")));
  EXPECT_EQ(must(check_receipt(receipt, key)).omitted, 1U);
  EXPECT_TRUE(accepted(receipt));
  receipt["objects"].as_object().erase(read_entry(*ledger, 6).output.ref());
  EXPECT_FALSE(accepted(receipt));
}

TEST_F(Receipts, AnErasedEntryComesWithItsErasure) {
  must(erase(*ledger, {.entries = {2}, .reason = "asked"}));
  const ReceiptReport report =
      must(check_receipt(must(make_receipt(*ledger, {.filter = {.from = 2, .before = 3}})), key));
  ASSERT_TRUE(report.ok());
  EXPECT_EQ(report.records.at(0).erased_by, report.records.at(1).entry.index);
}

TEST_F(Receipts, CarryBytesThatAreNotText) {
  Draft draft = sample("binary");
  draft.attachments.push_back({"image", Object::of("test/file", std::string("\x89PNG\0\xff", 6))});
  must(ledger->append(draft));
  const Json saved = must(parse_json(to_pretty_json(must(make_receipt(*ledger, {.filter = {.from = 7}})))));
  EXPECT_EQ(*must(check_receipt(saved.as_object(), key)).records.at(0).objects.back().payload,
            std::string("\x89PNG\0\xff", 6));
}

}  // namespace
}  // namespace warrant::ledger
