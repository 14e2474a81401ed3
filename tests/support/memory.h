// Damage to this process's own read-only memory, as failing hardware would do it.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "base/result.h"

namespace warrant::test {

// Puts `bytes` at the start of `target`, and leaves its pages read-only again.
inline void overwrite(std::string_view target, std::string_view bytes) {
  char* start = const_cast<char*>(target.data());
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(start) % static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  WARRANT_CHECK(mprotect(start - offset, offset + bytes.size(), PROT_READ | PROT_WRITE) == 0);
  std::memcpy(start, bytes.data(), bytes.size());
  WARRANT_CHECK(mprotect(start - offset, offset + bytes.size(), PROT_READ) == 0);
}

inline void flip_a_bit(std::string_view target) { overwrite(target, std::string(1, static_cast<char>(target[0] ^ 1))); }

}  // namespace warrant::test
