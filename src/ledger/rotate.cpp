#include "ledger/rotate.h"

#include <optional>
#include <utility>

#include "ledger/commit/writer.h"
#include "ledger/proof/encoding.h"

namespace warrant::ledger {
namespace {

// Repeats the notes that the entries hold, so that a receipt need not search the log for them.
constexpr std::string_view kHandoverSpace = "handover";

}  // namespace

Result<Rotated> rotate_key(Ledger& ledger) {
  const Path& folder = ledger.location().folder;
  std::optional<Signer> successor;
  PublicKey retired;
  Index index = 0;
  WARRANT_TRY(ledger.writer().alone([&](Group& group) -> Status {
    retired = group.signer().key;
    successor = WARRANT_TRY(Signer::generate(folder, retired.name));
    index = group.next_index();
    const std::string note = group.signer().note(Handover{index, successor->key}.text());
    Draft draft = Draft::of("key-rotate", {{"key", successor->key.text()}, {"handover", note}}, {{"ok", true}});
    draft.written_by = kHandoverWriter;
    WARRANT_TRY(group.append(draft));
    WARRANT_TRY(group.put({.space = std::string(kHandoverSpace), .key = fmt::format("{:020}", index), .value = note}));
    group.sign_with(*successor);
    return {};
  }));
  WARRANT_TRY(successor->confirm(folder));
  remove_key(folder, retired);
  return Rotated{index, successor->key.text(), key_file(folder, successor->key)};
}

Result<std::vector<std::string>> handover_notes(const Ledger& ledger) {
  std::vector<std::string> notes;
  for (StateRow& row : WARRANT_TRY(ledger.rows(kHandoverSpace))) notes.push_back(std::move(row.value));
  return notes;
}

}  // namespace warrant::ledger
