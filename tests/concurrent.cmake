# For TSan: the tests in which threads meet, with only the code that they run. The transports reach tools through the
# broker alone, so they link without the layers in between.
file(GLOB transports CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/serve/http/*.cpp
  ${PROJECT_SOURCE_DIR}/src/serve/mcp/*.cpp ${PROJECT_SOURCE_DIR}/src/serve/telemetry/*.cpp
  ${PROJECT_SOURCE_DIR}/src/serve/*.cpp)
add_executable(concurrent_tests ledger/store_test.cpp broker/broker_test.cpp serve/http_server_test.cpp
  serve/stdio_test.cpp ${transports})
target_link_libraries(concurrent_tests PRIVATE test_support warrant_broker)
warrant_configure(concurrent_tests)
add_test(NAME concurrent.all COMMAND concurrent_tests)
