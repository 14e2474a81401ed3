// Receipts, with the notes, entries and invocation records in them. The heading is a public key, or names a part.
#include "fuzz/fuzz.h"
#include "ledger/proof/encoding.h"
#include "ledger/proof/receipt_check.h"

namespace warrant::fuzz {
namespace {

// No fuzzer gets a changed record past its hashes, but a dishonest log could sign one. So this vouches for any.
void try_invocation(std::string_view text) {
  std::vector<ledger::Object> objects{ledger::Object::of(ledger::kInvocationKind, std::string(text))};
  for (const auto kind : {ledger::kInputKind, ledger::kOutputKind, ledger::kPlanKind})
    objects.push_back({std::string(kind)});
  const ledger::Entry entry{.invocation = objects.front().hash};
  std::ignore = ledger::decode_record(entry, std::move(objects));
}

}  // namespace

void try_input(std::string_view input) {
  const auto [heading, text] = split_heading(input);
  if (heading == "invocation") return try_invocation(text);
  const auto key = ledger::PublicKey::parse(heading);
  const auto receipt = parse_json(text);
  if (!key || !receipt || !receipt->is_object()) return;
  const auto report = ledger::check_receipt(receipt->get_object(), *key);
  if (!report || !report->ok()) return;
  for (const ledger::Record& record : report->records) {
    WARRANT_CHECK(sha256(ledger::encode_entry(record.entry)) == record.entry.hash);
    for (const ledger::Object& object : record.objects)
      WARRANT_CHECK(!object.payload || sha256(*object.payload) == object.hash);
  }
}

}  // namespace warrant::fuzz
