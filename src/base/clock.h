// Wall-clock time, always in UTC.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace warrant {

using Timestamp = std::chrono::sys_time<std::chrono::milliseconds>;
// Code whose behaviour depends on the time takes one of these, so that a test can set it.
using Clock = std::function<Timestamp()>;

Timestamp now();

// "2026-03-01T09:30:00.250Z". These sort as the times do.
std::string format_timestamp(Timestamp time);
// RFC 3339, or a prefix of it down to the day. With no zone the time is UTC.
std::optional<Timestamp> parse_timestamp(std::string_view text);
// A whole number and one of ms, s, m, h, d, w. A bare number counts seconds.
std::optional<std::chrono::milliseconds> parse_duration(std::string_view text);

}  // namespace warrant
