# For TSan: the tests in which threads meet, with only the code that they run. The transports reach tools through the
# broker alone, so they link without the layers in between.
set(serve ${PROJECT_SOURCE_DIR}/src/serve)
file(GLOB sources CONFIGURE_DEPENDS ledger/store_test.cpp broker/broker_test.cpp serve/http_server_test.cpp
  serve/stdio_test.cpp ${serve}/*.cpp ${serve}/http/*.cpp ${serve}/mcp/*.cpp ${serve}/telemetry/*.cpp)
add_executable(concurrent_tests ${sources})
target_link_libraries(concurrent_tests PRIVATE test_support warrant_broker)
warrant_configure(concurrent_tests)
add_test(NAME concurrent.all COMMAND concurrent_tests)
