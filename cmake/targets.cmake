# How every target of the project is compiled.

function(warrant_configure target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${WARRANT_WERROR}>:-Werror>)
  # Unoptimised, reading the same headers would be half of the work.
  if(WARRANT_SANITIZE AND NOT target STREQUAL "compile_wordnet")
    target_precompile_headers(${target} REUSE_FROM common_headers)
  endif()
  if(NOT WARRANT_UNITY)
    return()
  endif()
  # Headers cost far more than our own lines, so the files of one layer, or of one language, share a translation unit.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    string(REGEX MATCH "^[^/]+/(lang/)?[^/]+" group ${path})
    if(CMAKE_BUILD_TYPE STREQUAL "Quick" OR group STREQUAL "src/claims")
      # Smaller units, so that an edit recompiles one folder and the largest layer uses every core.
      cmake_path(GET path PARENT_PATH group)
    endif()
    string(MAKE_C_IDENTIFIER ${group} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Adds src/NAME as the library warrant_NAME, linked to the remaining arguments. A layer with build steps of its own
# describes them in src/NAME/build.cmake.
function(warrant_layer name)
  # A project that embeds the verifier gets only the layers that it is made of.
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT name MATCHES "^(base|os|knowledge|claims|api)$")
    return()
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  if(NOT sources)
    add_library(warrant_${name} INTERFACE)
    target_link_libraries(warrant_${name} INTERFACE ${ARGN})
    return()
  endif()
  add_library(warrant_${name} STATIC ${sources})
  target_link_libraries(warrant_${name} PUBLIC ${ARGN})
  warrant_configure(warrant_${name})
  file(GLOB steps CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/build.cmake)
  if(steps)
    include(${steps})
  endif()
endfunction()
