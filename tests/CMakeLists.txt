find_package(GTest REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)
include(GoogleTest)

# Test code runs once, so optimising it would cost more than it saves.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC warrant_os SQLite::SQLite3 GTest::gmock GTest::gtest ${RAPIDCHECK})
target_compile_definitions(test_support PRIVATE
  WARRANT_BINARY="$<TARGET_FILE:warrant>" WARRANT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
warrant_configure(test_support)

if(WARRANT_SANITIZE STREQUAL "thread")
  include(concurrent.cmake)
  return()
elseif(WARRANT_SANITIZE)
  add_subdirectory(fuzz)
endif()

# Each folder becomes FOLDER_tests. One that is named after a layer links that layer alone.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM entries support fuzz consumer)
foreach(folder IN LISTS entries)
  if(NOT IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    continue()
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_support
      $<IF:$<TARGET_EXISTS:warrant_${folder}>,warrant_${folder},warrant_serve>)
    warrant_configure(${folder}_tests)
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_PREFIX ${folder}.
      PROPERTIES TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)
  endif()
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS */*_test.sh)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME script.${name} COMMAND bash ${script} $<TARGET_FILE:warrant>)
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS clients/*.test.mjs)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME clients.${name} COMMAND ${PROJECT_SOURCE_DIR}/node_modules/.bin/node --test ${script}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(clients.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT WARRANT=$<TARGET_FILE:warrant>)
endforeach()
