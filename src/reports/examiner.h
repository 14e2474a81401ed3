// Opens examinations. It audits the log first, and keeps what it has read so that the next report costs only the
// entries that were added since.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "broker/episodes.h"
#include "ledger/audit.h"
#include "ledger/ledger.h"
#include "reports/examination.h"

namespace warrant::reports {

// The `code` of the failure for a log that does not pass its audit.
inline constexpr std::string_view kBrokenLog = "broken-log";

// Which part of an episode a report is held against.
struct Period {
  std::optional<ledger::Index> before;         // For judging a recorded claim again.
  bool since_last_prompt = false;              // Earlier changes to files count as having always been there.
  std::optional<ledger::Index> agent_start{};  // See Activity::of_agent.
};

// Safe to share among threads.
class Examiner {
 public:
  // Brings the record up to date with files that can change without it.
  using Refresh = std::function<Status(const broker::Episode&)>;

  explicit Examiner(const ledger::Ledger& ledger, Refresh refresh = {})
      : ledger_(ledger), refresh_(std::move(refresh)) {}

  Result<std::shared_ptr<Examination>> examine(std::string_view episode, std::string report, Period period = {});

 private:
  Result<std::shared_ptr<const Activity>> audited_activity(const std::string& episode, const Period& period);

  const ledger::Ledger& ledger_;
  Refresh refresh_;
  std::mutex mutex_;
  std::shared_ptr<const ledger::AuditPosition> audited_;
  std::map<std::string, std::shared_ptr<const Activity>> known_;
};

}  // namespace warrant::reports
