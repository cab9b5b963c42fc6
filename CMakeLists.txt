cmake_minimum_required(VERSION 3.22)
project(tickscope VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "A profiler toolkit for JavaScript engines")

option(TICKSCOPE_TESTS "Build the tests" OFF)
option(TICKSCOPE_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
option(TICKSCOPE_WERROR "Treat warnings as errors" OFF)
set(TICKSCOPE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

add_subdirectory(src)

if(TICKSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TICKSCOPE_FUZZ)
  add_subdirectory(fuzz)
endif()
