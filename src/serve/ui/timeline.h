// The log as the operator's page browses it: by episode and topic, newest first.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "ledger/audit.h"
#include "ledger/ledger.h"
#include "serve/ui/entry_view.h"

namespace warrant::serve {

// Visits the entries that `filter` selects. Damaged ones are visited too, as broken.
Status visit_entries(const ledger::Ledger& ledger, const ledger::Filter& filter,
                     const std::function<void(const EntryView&)>& visit);

// How many entries there are of each topic, in each episode and in all.
class Tally {
 public:
  void add(const EntrySummary& entry);
  // `{whole, episodes}`, with budgets. With `only`, that episode and nothing of the rest.
  [[nodiscard]] Result<JsonObject> overview(const ledger::Ledger& ledger, const std::optional<std::string>& only) const;

 private:
  struct Counts {
    std::uint64_t all = 0;
    std::array<std::uint64_t, kTopicNames.size()> by_topic{};
    [[nodiscard]] JsonObject json() const;
  };

  Counts whole_;
  std::map<std::string, Counts> episodes_;
};

// `{status, detail, key}`: what the page says of the log's signature.
[[nodiscard]] JsonObject describe_audit(const Result<ledger::AuditReport>& report);

struct RowQuery {
  std::string episode;  // Empty for all.
  std::optional<Topic> topic;
  std::string reference;           // Empty for any.
  std::vector<std::string> words;  // All must occur. Their case is folded.
  // The rows nearest to `start`, which is not itself among them.
  ledger::Index start = 0;
  bool newer = false;
  std::size_t limit = 0;
};

// Knowing an entry's topic or words takes reading it, so this keeps a summary of each. They are made from the newest
// entry back, and only a query that needs an older one waits for it. Each query first catches up with the log, and so
// forgets what has been erased. Any thread may use it.
class Timeline {
 public:
  explicit Timeline(const ledger::Ledger& ledger) : ledger_(ledger) {}

  // Indexes some more of the older entries, and returns whether any are left.
  Result<bool> index_older();
  Result<JsonObject> overview();
  // See insights.h.
  Result<JsonObject> insights(const std::string& episode, Timestamp since);
  // `{items, more}`, newest first.
  Result<JsonObject> rows(const RowQuery& query);

 private:
  Status index_newer();
  Status index_step();
  Status index_range(ledger::Index from, ledger::Index before);
  Result<std::vector<ledger::Index>> find_in_index(const RowQuery& query);

  const ledger::Ledger& ledger_;
  std::mutex mutex_;
  std::vector<EntrySummary> summaries_;  // By entry. Those from `oldest_` on are filled in.
  ledger::Index oldest_ = 0;
  ledger::Index last_erasure_ = 0;  // Since the start. It tells a browser to drop what it shows.
};

}  // namespace warrant::serve
