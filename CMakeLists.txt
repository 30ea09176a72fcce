cmake_minimum_required(VERSION 3.22)
project(hetra VERSION 0.1.0 LANGUAGES NONE)

option(HETRA_PYTHON "Build the Python extension" OFF)
option(HETRA_TESTS "Build the C++ tests" OFF)
set(HETRA_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
option(HETRA_LTO "Optimise at link time, which makes small calls faster and each rebuild slower" ON)
option(HETRA_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(cmake/Dependencies.cmake)

# Only the host's loops gain from -O3, which is much slower to compile.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

if(HETRA_SANITIZE)
  add_compile_options(-fsanitize=${HETRA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HETRA_SANITIZE})
endif()

add_library(hetra_warnings INTERFACE)
target_compile_options(hetra_warnings INTERFACE -Wall -Wextra -Wno-unused-parameter
                       $<$<BOOL:${HETRA_WARNINGS_AS_ERRORS}>:-Werror>)

# Most of a small file's compile time goes into these.
set(HETRA_COMMON_HEADERS <algorithm> <array> <atomic> <complex> <map> <memory> <mutex> <optional>
    <ranges> <span> <string> <unordered_map> <vector>)

add_subdirectory(src)
add_subdirectory(src/capi)
include(cmake/Install.cmake)
if(HETRA_PYTHON)
  add_subdirectory(python)
endif()
if(HETRA_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
  add_subdirectory(tests/fuzz)
  add_subdirectory(tests/level_zero)
endif()
