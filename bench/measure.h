// What the benchmarks share.
#pragma once

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "base/result.h"

namespace warrant::bench {

// A benchmark has no use for a failure but to stop.
template <typename T>
T must(Result<T> result) {
  if (!result) panic(result.error().message);
  return detail::unwrap(std::move(result));
}

template <typename Work>
double milliseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace warrant::bench
