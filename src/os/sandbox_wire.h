// What the two ends of a sandbox agree on. A message is its length, then its bytes.
#pragma once

#include <cstdint>
#include <string_view>

namespace warrant::os::sandbox_wire {

using Length = std::uint32_t;

// The child's arguments are kProgramName, the job's name, its memory in bytes and kGuarded or not.
inline constexpr std::string_view kProgramName = "warrant-sandbox";
inline constexpr std::string_view kGuarded = "guarded";
inline constexpr int kArgumentCount = 4;

inline constexpr int kSocket = 3;
// A pipe that only the parent holds open. The kernel kills the child when it closes.
inline constexpr int kLifeline = 4;

inline constexpr int kExitOutOfMemory = 101;
inline constexpr int kExitNoGuard = 102;
inline constexpr int kExitBadStart = 103;

}  // namespace warrant::os::sandbox_wire
