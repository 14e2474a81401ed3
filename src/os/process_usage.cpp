#include "os/process_usage.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <filesystem>

#include "base/file.h"
#include "base/text.h"

namespace warrant::os {

ProcessUsage process_usage() {
  ProcessUsage usage{.cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
  const std::string statm = read_file("/proc/self/statm").value_or("");
  if (const auto pages = split_words(statm); pages.size() > 1) {
    usage.resident_bytes = static_cast<std::uint64_t>(parse_integer(pages[1]).value_or(0) * ::sysconf(_SC_PAGESIZE));
  }
  std::error_code error;
  for (std::filesystem::directory_iterator file("/proc/self/fd", error), end; file != end; file.increment(error)) {
    ++usage.open_files;
  }
  return usage;
}

std::uint64_t threads_that_fit(std::uint64_t heap_each) {
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  rlimit data = address_space;
  ::getrlimit(RLIMIT_AS, &address_space);
  ::getrlimit(RLIMIT_DATA, &data);
  pthread_attr_t usual;
  std::size_t stack = 0;
  ::pthread_attr_init(&usual);
  ::pthread_attr_getstacksize(&usual, &stack);
  ::pthread_attr_destroy(&usual);
  return std::max<std::uint64_t>(1, std::min(address_space.rlim_cur, data.rlim_cur) / 2 / (stack + heap_each));
}

void share_heap_arenas() {
  if (std::getenv("MALLOC_ARENA_MAX") != nullptr) return;
  ::mallopt(M_ARENA_MAX, static_cast<int>(::sysconf(_SC_NPROCESSORS_ONLN)));
}

}  // namespace warrant::os
