# WordNet, compiled into one sorted table that the binary carries.
find_path(WARRANT_WORDNET data.noun PATHS /usr/share/wordnet /usr/local/share/wordnet REQUIRED)
add_executable(compile_wordnet ${PROJECT_SOURCE_DIR}/scripts/wordnet/compile_wordnet.cpp)
warrant_configure(compile_wordnet)
# It is a step of the build, which a sanitizer would stretch to minutes.
target_compile_options(compile_wordnet PRIVATE $<$<BOOL:${WARRANT_SANITIZE}>:-fno-sanitize=all -O1>)
target_compile_options(compile_wordnet PRIVATE $<$<CONFIG:Quick>:-O1>)
set(table ${CMAKE_CURRENT_BINARY_DIR}/wordnet.tsv)
add_custom_command(OUTPUT ${table} COMMAND compile_wordnet ${WARRANT_WORDNET} ${table}
  DEPENDS compile_wordnet COMMENT "Compiling WordNet")
warrant_embed(warrant_claims warrant::claims::wordnet_files ${CMAKE_CURRENT_BINARY_DIR} ${table})
