// What every transport uses to reach the broker, so that each call is logged and counted alike.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "base/digest.h"
#include "base/json.h"
#include "base/result.h"
#include "broker/broker.h"
#include "broker/credentials.h"
#include "serve/telemetry/event_log.h"
#include "serve/telemetry/metrics.h"

namespace warrant::serve {

// Any number of threads may use it. An error means that the store is away.
class Gateway {
 public:
  Gateway(broker::Broker& broker, const EventLog& log) : broker_(broker), log_(log) {}

  Result<broker::Authentication> authenticate(std::string_view token);
  // The same, but while the store is away it still admits a token that it admitted here the last
  // time it could check: an outage is when metrics are wanted most.
  Result<broker::Authentication> authenticate_scraper(std::string_view token);
  Result<broker::Reply> call(const broker::Caller& caller, const broker::Request& request);
  // Asks the store how long the log is. Fails if a call could not be recorded now.
  Result<std::uint64_t> probe();

  // Set before serving.
  std::function<bool()> knowledge_is_stale = [] { return false; };

  [[nodiscard]] const broker::Broker& broker() const { return broker_; }
  [[nodiscard]] const ledger::Ledger& ledger() const { return broker_.ledger(); }
  [[nodiscard]] const EventLog& log() const { return log_; }
  [[nodiscard]] Metrics& metrics() { return metrics_; }

 private:
  Result<broker::Reply> call_guarded(const broker::Caller& caller, const broker::Request& request);
  Status try_writing();
  // An outage is logged when it begins and when it ends, not once for each call that meets it.
  template <typename T>
  Result<T> watch_store(Result<T> result);

  broker::Broker& broker_;
  const EventLog& log_;
  Metrics metrics_;
  std::atomic<bool> store_away_ = false;
  std::mutex trial_mutex_;
  std::mutex scrapers_mutex_;
  std::set<Digest> scrapers_;
};

// Why a token was turned away, as an error class and in the words that clients match.
struct TokenRefusal {
  std::string_view error_class;
  std::string_view message;
};
[[nodiscard]] TokenRefusal explain(broker::Authentication::Status status);

// A tool as MCP lists it: name, title, description, both schemas and annotations.
[[nodiscard]] JsonObject describe(const broker::Tool& tool);

// Why a call that ended in an error was not made.
[[nodiscard]] std::string refusal_of(const broker::Reply& reply);

}  // namespace warrant::serve
