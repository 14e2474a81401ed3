# Each NAME.cpp is the program bench_NAME, built only when asked for.
find_package(benchmark QUIET)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE warrant_serve $<TARGET_NAME_IF_EXISTS:benchmark::benchmark>)
  warrant_configure(bench_${name})
endforeach()
