#include "serve/telemetry/event_log.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/clock.h"
#include "base/terminal.h"
#include "base/text.h"

namespace warrant::serve {
namespace {

constexpr std::array<std::string_view, 4> kLevelNames{"debug", "info", "warning", "error"};

std::string_view level_name(LogLevel level) { return kLevelNames.at(static_cast<std::size_t>(level)); }

std::string as_json_line(LogLevel level, std::string_view event, std::string_view message, const JsonObject& fields) {
  JsonObject line{
      {"time", format_timestamp(now())}, {"level", level_name(level)}, {"event", event}, {"message", message}};
  line.insert(fields.begin(), fields.end());
  return to_json(line);
}

std::string as_text_line(LogLevel level, std::string_view message, const JsonObject& fields) {
  std::string line =
      level >= LogLevel::kWarning ? fmt::format("{}: {}", level_name(level), message) : std::string(message);
  for (const auto& field : fields) line.append(" ").append(field.key()).append("=").append(to_json(field.value()));
  return terminal_safe(line);
}

}  // namespace

Result<LogLevel> parse_log_level(std::string_view name) {
  const auto* found = std::ranges::find(kLevelNames, name);
  if (found == kLevelNames.end()) return fail("log-level must be one of {}, not \"{}\"", join(kLevelNames, ", "), name);
  return static_cast<LogLevel>(found - kLevelNames.begin());
}

Result<LogFormat> parse_log_format(std::string_view name) {
  if (name == "text") return LogFormat::kText;
  if (name == "json") return LogFormat::kJson;
  return fail("log-format must be text or json, not \"{}\"", name);
}

void EventLog::write(LogLevel level, std::string_view event, std::string_view message, const JsonObject& fields) const {
  if (!shows(level)) return;
  std::string line =
      format_ == LogFormat::kJson ? as_json_line(level, event, message, fields) : as_text_line(level, message, fields);
  line += '\n';
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace warrant::serve
