// What the fuzz targets share. Besides a crash or a sanitizer's report, a failed WARRANT_CHECK is a finding.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "base/result.h"

namespace warrant::fuzz {

// Each target defines this.
void try_input(std::string_view input);

// The first line, which says how to take the rest, and the rest.
inline std::pair<std::string_view, std::string_view> split_heading(std::string_view input) {
  const std::size_t end = std::min(input.find('\n'), input.size());
  return {input.substr(0, end), input.substr(std::min(end + 1, input.size()))};
}

template <typename T>
T must(Result<T> result) {
  if (!result) panic(result.error().message);
  return detail::unwrap(std::move(result));
}

}  // namespace warrant::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers,readability-identifier-naming): each program has one file, and libFuzzer
// names this.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  warrant::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
