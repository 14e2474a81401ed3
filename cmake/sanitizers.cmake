# Builds for the sanitizers and the fuzzers, with clang. scripts/sanitize and scripts/fuzz make them.
set(WARRANT_SANITIZE "" CACHE STRING "address (with undefined behaviour and the fuzzers) or thread")

if(WARRANT_SANITIZE STREQUAL "address")
  # The check of virtual tables probes memory through a pipe, which a sandboxed child may not open.
  set(checks -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  # Checks as calls rather than in line take far less time to compile. The fuzzers need the coverage.
  add_compile_options(-fsanitize-address-outline-instrumentation -fsanitize=fuzzer-no-link -D_GLIBCXX_ASSERTIONS
    -fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer_ignorelist.txt)
elseif(WARRANT_SANITIZE STREQUAL "thread")
  set(checks -fsanitize=thread)
elseif(WARRANT_SANITIZE)
  message(FATAL_ERROR "WARRANT_SANITIZE must be address or thread")
else()
  return()
endif()
add_compile_options(${checks} -O0 -gline-tables-only)
add_link_options(${checks} -fuse-ld=mold)

file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
add_library(common_headers OBJECT ${PROJECT_BINARY_DIR}/common_headers.cpp)
target_link_libraries(common_headers PRIVATE Boost::json fmt::fmt Threads::Threads)
target_precompile_headers(common_headers PRIVATE <algorithm> <chrono> <filesystem> <functional> <future> <map> <ranges>
  <set> <thread> <unordered_map> <variant> <boost/json.hpp> <boost/unordered/unordered_flat_map.hpp> <fmt/format.h>
  <tl/expected.hpp>)
