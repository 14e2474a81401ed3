# What other projects link. They see include/ and none of our own headers or dependencies.
add_library(warrant::verifier ALIAS warrant_api)
target_link_libraries(warrant_api PRIVATE warrant_claims)
target_include_directories(warrant_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_features(warrant_api PUBLIC cxx_std_17)
