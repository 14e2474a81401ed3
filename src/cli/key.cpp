// `warrant key`: the public key, the current checkpoint, and rotation.
#include "cli/command.h"
#include "cli/record_options.h"
#include "cli/state_options.h"
#include "ledger/proof/note.h"
#include "ledger/rotate.h"

namespace warrant::cli {
namespace {

// A checkpoint that does not verify is not worth keeping.
Result<ledger::Head> verified_head(const Arguments& arguments) {
  ledger::Head head = WARRANT_TRY(WARRANT_TRY(open_ledger(arguments, ledger::Access::kRead))->head());
  const auto key = ledger::PublicKey::parse(head.key);
  if (!key || !ledger::Checkpoint::open(head.checkpoint, *key)) {
    return fail_with(ledger::kDamaged, "the log's checkpoint does not verify; `warrant audit` says more");
  }
  return head;
}

Result<int> print_head(const Arguments& arguments, std::string ledger::Head::* part) {
  const ledger::Head head = WARRANT_TRY(verified_head(arguments));
  if (arguments.has("json")) {
    print_json({{"key", head.key}, {"size", head.size}, {"checkpoint", head.checkpoint}});
  } else {
    fmt::print("{}{}", head.*part, (head.*part).ends_with('\n') ? "" : "\n");
  }
  return kExitSuccess;
}

Result<int> show_key(const Arguments& arguments) { return print_head(arguments, &ledger::Head::key); }
Result<int> show_checkpoint(const Arguments& arguments) { return print_head(arguments, &ledger::Head::checkpoint); }

Result<int> rotate_signing_key(const Arguments& arguments) {
  const auto ledger = WARRANT_TRY(open_ledger(arguments, ledger::Access::kWrite));
  const ledger::Rotated rotated = WARRANT_TRY(ledger::rotate_key(*ledger));
  if (arguments.has("json")) {
    print_json({{"key", rotated.key}, {"entry", rotated.entry}, {"file", rotated.file.string()}});
  } else {
    fmt::print("{}\n", rotated.key);
  }
  print_notice(fmt::format("the new key signs from entry {} on; back up {}{}", rotated.entry, rotated.file.string(),
                           ledger->location().url.empty() ? "" : ", and copy it to every other daemon's state folder"));
  return kExitSuccess;
}

const Registration kKeyShow([] {
  return Command{.name = "key show",
                 .summary = "Print the log's public key, with which others check receipts",
                 .example = "warrant key show > warrant.pub",
                 .options = with_state_options({json_option()}),
                 .run = damage_is_negative<show_key>};
});

const Registration kKeyCheckpoint([] {
  return Command{.name = "key checkpoint",
                 .summary = "Print the log's current signed checkpoint, to be kept somewhere else",
                 .example = "warrant key checkpoint > kept.txt",
                 .options = with_state_options({json_option()}),
                 .run = damage_is_negative<show_checkpoint>};
});

const Registration kKeyRotate([] {
  return Command{.name = "key rotate",
                 .summary = "Replace the signing key; old keys, checkpoints and receipts still verify",
                 .example = "warrant key rotate",
                 .options = with_state_options({json_option()}),
                 .run = rotate_signing_key};
});

}  // namespace
}  // namespace warrant::cli
