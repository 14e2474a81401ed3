cmake_minimum_required(VERSION 3.25)
project(warrant VERSION 0.1.0 DESCRIPTION "Checks what AI agents say and do" LANGUAGES CXX)

option(WARRANT_TESTS "Build the tests and offer the benchmarks" OFF)
option(WARRANT_WERROR "Treat compiler warnings as errors" OFF)
option(WARRANT_UNITY "Compile each layer as one file, which makes a full build several times faster" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2")
endif()
# The build of scripts/quick.
set(CMAKE_CXX_FLAGS_QUICK "-O0")
set(CMAKE_EXE_LINKER_FLAGS_QUICK "-fuse-ld=mold")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/sanitizers.cmake)
include(cmake/targets.cmake)
include(cmake/embed.cmake)
include(cmake/standalone.cmake)

add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()

if(WARRANT_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
