# Builds for the sanitizers and the fuzzers, with clang. scripts/sanitize and scripts/fuzz make them.
set(WARRANT_SANITIZE "" CACHE STRING "address (with undefined behaviour), fuzz (that and coverage) or thread")

if(WARRANT_SANITIZE MATCHES "^(address|fuzz)$")
  # The check of virtual tables probes memory through a pipe, which a sandboxed child may not open.
  set(checks -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  # Under a relative name that changes with its content, so that ccache serves every checkout and never a stale object.
  file(MD5 ${CMAKE_CURRENT_LIST_DIR}/sanitizer_ignorelist.txt digest)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/sanitizer_ignorelist.txt ignorelist-${digest}.txt COPYONLY)
  # Checks as calls rather than in line take far less time to compile.
  add_compile_options(-fsanitize-address-outline-instrumentation -D_GLIBCXX_ASSERTIONS
    -fsanitize-ignorelist=ignorelist-${digest}.txt $<$<STREQUAL:${WARRANT_SANITIZE},fuzz>:-fsanitize=fuzzer-no-link>)
elseif(WARRANT_SANITIZE STREQUAL "thread")
  set(checks -fsanitize=thread)
elseif(WARRANT_SANITIZE)
  message(FATAL_ERROR "WARRANT_SANITIZE must be address, fuzz or thread")
else()
  return()
endif()
add_compile_options(${checks} -O0 -gline-tables-only)
add_link_options(${checks} -fuse-ld=mold)

file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
add_library(common_headers OBJECT ${PROJECT_BINARY_DIR}/common_headers.cpp)
target_link_libraries(common_headers PRIVATE Boost::json fmt::fmt Threads::Threads)
set(headers <algorithm> <chrono> <filesystem> <functional> <future> <map> <ranges> <set> <thread> <unordered_map>
  <variant> <boost/json.hpp> <boost/unordered/unordered_flat_map.hpp> <fmt/format.h> <tl/expected.hpp>)
target_precompile_headers(common_headers PRIVATE ${headers})

# A precompiled header holds the paths of its checkout, so ccache must neither keep it nor hash it. It hashes the .sum
# file in its place, which stands for the text of the headers.
set_target_properties(common_headers PROPERTIES CXX_COMPILER_LAUNCHER "")
list(JOIN headers "\n#include " includes)
file(CONFIGURE OUTPUT common_headers.h CONTENT "#include ${includes}\n")
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -std=gnu++20 -E -frewrite-includes -x c++ common_headers.h
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
string(MD5 digest "${text}")
file(CONFIGURE OUTPUT CMakeFiles/common_headers.dir/cmake_pch.hxx.pch.sum CONTENT ${digest})
set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
if(CMAKE_CXX_COMPILER_LAUNCHER)
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=pch_defines,time_macros)
endif()
