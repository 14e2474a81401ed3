# The layers, in order: each includes only from those above it.
warrant_layer(base Boost::json fmt::fmt tl::expected OpenSSL::Crypto PkgConfig::sodium PkgConfig::utf8proc
  Threads::Threads)
warrant_layer(os warrant_base PkgConfig::seccomp ${CMAKE_DL_LIBS})
warrant_layer(ledger warrant_os SQLite::SQLite3 ZLIB::ZLIB)
warrant_layer(knowledge warrant_os PkgConfig::serd PkgConfig::md4c PkgConfig::expat SQLite::SQLite3 ZLIB::ZLIB)
warrant_layer(machine warrant_os PkgConfig::pcre2)
warrant_layer(claims warrant_knowledge)
warrant_layer(api)
warrant_layer(lang warrant_machine warrant_claims)
warrant_layer(agents warrant_lang warrant_ledger)
warrant_layer(broker warrant_ledger)
warrant_layer(reports warrant_broker warrant_claims)
warrant_layer(tools warrant_reports warrant_agents)
warrant_layer(serve warrant_tools)

target_include_directories(warrant_base PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(warrant_base SYSTEM PUBLIC ${libpq_INCLUDE_DIRS} ${raptor_INCLUDE_DIRS})
target_compile_definitions(warrant_base PRIVATE WARRANT_VERSION="${PROJECT_VERSION}")
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/* ${PROJECT_SOURCE_DIR}/examples/ail/*)
file(GLOB guides CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/ailang*.md)
warrant_embed(warrant_base warrant::embedded_files ${PROJECT_SOURCE_DIR} ${shipped} ${guides})

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# Commands register themselves, so their objects are linked directly: an archive would drop them.
file(GLOB_RECURSE commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(warrant ${commands})
target_link_libraries(warrant PRIVATE warrant_serve CLI11::CLI11)
target_link_options(warrant PRIVATE LINKER:--as-needed)
set_target_properties(warrant PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
warrant_configure(warrant)
