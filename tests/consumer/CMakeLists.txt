cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

include(FetchContent)
FetchContent_Declare(warrant GIT_REPOSITORY ${WARRANT_URL} GIT_TAG ${WARRANT_COMMIT})
FetchContent_MakeAvailable(warrant)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE warrant::verifier)
