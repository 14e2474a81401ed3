// What a call gathers for its entry, and how that outlives a crash as an intent.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "ledger/ledger.h"

namespace warrant::broker {

// Rows that name the entry that answered an idempotency key. A row is found by the key's hash, and holds the key as
// content that can be erased. It is empty while the call has not ended.
inline constexpr std::string_view kRetrySpace = "retry";

struct Journal {
  ledger::Invocation invocation;
  std::string written_by;
  Digest tool_version{};
  ledger::Object input;
  ledger::Object plan;
  std::optional<ledger::Effect> effect;  // The planned one.
  std::vector<ledger::Effect> inner;
  std::vector<ledger::Attachment> attachments;
  std::string retry_key;  // The idempotency key, if the entry is to answer it, and the key of its row.
  std::string retry_row;

  struct Written {
    ledger::Entry entry;
    Digest output{};
  };
  // Adds `world` to the result, and appends the entry.
  Result<Written> write(ledger::Transaction& transaction, std::string_view status, JsonObject& result) const;
};

// `{ok: false, status, refused}` for an effect that was denied, failed or cut off.
JsonObject ended(std::string_view effect, std::string_view status, std::string_view why);

// The durable trace of a call that acts on the outside. The call holds the named lock from before its first step until
// after its entry, so whoever else gets that lock knows that an intent under it has been abandoned.
class Intent {
 public:
  explicit Intent(std::string_view lock);

  [[nodiscard]] bool open() const { return steps_ > 0; }
  // Saves what the journal has gained since the last step; `advance` follows once that has been committed.
  Status save_step(ledger::Transaction& transaction, const Journal& journal) const;
  void advance(const Journal& journal);
  // Returns false if the intent was no longer there.
  Result<bool> close(ledger::Transaction& transaction) const;

 private:
  [[nodiscard]] std::string step_key(std::size_t step) const;

  std::string prefix_;
  std::size_t steps_ = 0;
  std::size_t saved_effects_ = 0;
  std::size_t saved_attachments_ = 0;
  JsonObject saved_facts_;
};

// The caller has just taken the lock.
Status recover_under(ledger::Ledger& ledger, std::string_view lock);

}  // namespace warrant::broker
