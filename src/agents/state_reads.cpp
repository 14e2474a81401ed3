#include "agents/state_reads.h"

#include <cstddef>

namespace warrant::agents {

StateReads::Stamps StateReads::stamps_of(const std::optional<ledger::StateRow>& row) {
  return row ? Stamps{{row->version, row->entry}} : Stamps();
}

StateReads::Stamps StateReads::stamps_of(const std::vector<ledger::StateRow>& rows) {
  Stamps stamps;
  for (const ledger::StateRow& row : rows) stamps.emplace_back(row.version, row.entry);
  return stamps;
}

void StateReads::note(std::string_view space, std::string_view key, const std::optional<ledger::StateRow>& row) {
  reads_.push_back({std::string(space), std::string(key), false, stamps_of(row)});
}

void StateReads::note(std::string_view space, std::string_view prefix, const std::vector<ledger::StateRow>& rows) {
  reads_.push_back({std::string(space), std::string(prefix), true, stamps_of(rows)});
}

Result<bool> StateReads::are_of_one_moment(const ledger::Ledger& ledger) const {
  for (std::size_t i = 0; i + 1 < reads_.size(); ++i) {
    const Read& read = reads_[i];
    const Stamps current = read.is_prefix ? stamps_of(WARRANT_TRY(ledger.rows(read.space, read.key)))
                                          : stamps_of(WARRANT_TRY(ledger.get(read.space, read.key)));
    if (current != read.stamps) return false;
  }
  return true;
}

}  // namespace warrant::agents
