// What this process holds of the machine.
#pragma once

#include <cstdint>

namespace warrant::os {

// Whatever cannot be read is zero.
struct ProcessUsage {
  double cpu_seconds = 0;
  std::uint64_t resident_bytes = 0;
  std::uint64_t open_files = 0;
};

ProcessUsage process_usage();

}  // namespace warrant::os
