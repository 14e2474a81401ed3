// What the commands that read the record have in common: naming an entry, and selecting several.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "cli/command.h"
#include "ledger/ledger.h"

namespace warrant::cli {

// The positional `entry`.
Option entry_option();
// A number, or "last".
Result<ledger::Index> parse_entry(const ledger::Ledger& ledger, std::string_view text);
Result<ledger::Record> read_named_entry(const ledger::Ledger& ledger, const Arguments& arguments);

// --episode, --reference, --tool, --status, --since and --until, then `options` and the state's.
std::vector<Option> with_filter_options(std::vector<Option> options);
[[nodiscard]] bool has_filter(const Arguments& arguments);
Result<ledger::Filter> read_filter(const Arguments& arguments);

// For reading. Calls that a crash cut off get their entries first, where the state can be written.
Result<std::shared_ptr<ledger::Ledger>> open_recovered(const Arguments& arguments);

// For a command that reads the record, damage is a negative answer and not bad usage.
template <Result<int> (*Run)(const Arguments&)>
Result<int> damage_is_negative(const Arguments& arguments) {
  Result<int> result = Run(arguments);
  if (result || result.error().code != ledger::kDamaged) return result;
  print_notice(result.error().message);
  return kExitNegative;
}

// A checkpoint's file, whatever an editor or a mail program did to its line ends.
Result<std::string> read_checkpoint_file(const std::string& path);

}  // namespace warrant::cli
