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

// How many threads, each with its stack and `heap_each` bytes, fit into half of what `ulimit -v` and `-d` allow.
std::uint64_t threads_that_fit(std::uint64_t heap_each);

// Lets threads share one heap arena for each core, unless MALLOC_ARENA_MAX is set. glibc would make eight for each, and
// an arena stays about as large as it ever was, so a daemon's memory would creep up as work moves between its threads.
// Call this before starting any.
void share_heap_arenas();

}  // namespace warrant::os
