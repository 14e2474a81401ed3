// The daemon's own log, on standard error. It holds names, counts and times, and never a token or
// what an agent sent: those would outlive an erasure from the record.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace warrant::serve {

enum class LogLevel : std::uint8_t { kDebug, kInfo, kWarning, kError };
enum class LogFormat : std::uint8_t { kText, kJson };

Result<LogLevel> parse_log_level(std::string_view name);
Result<LogFormat> parse_log_format(std::string_view name);

// Any thread may write; each event is one line.
class EventLog {
 public:
  EventLog(LogLevel threshold, LogFormat format) : threshold_(threshold), format_(format) {}

  [[nodiscard]] bool shows(LogLevel level) const { return level >= threshold_; }
  // `event` is a stable name for programs, `message` is for people.
  void write(LogLevel level, std::string_view event, std::string_view message, const JsonObject& fields = {}) const;

 private:
  LogLevel threshold_;
  LogFormat format_;
};

}  // namespace warrant::serve
