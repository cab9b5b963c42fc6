cmake_minimum_required(VERSION 3.22)
project(tickscope VERSION 1.1.0 LANGUAGES C CXX
        DESCRIPTION "A profiler toolkit for JavaScript engines")

option(TICKSCOPE_TESTS "Build the tests" OFF)
option(TICKSCOPE_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
option(TICKSCOPE_WERROR "Treat warnings as errors" OFF)
set(TICKSCOPE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT PROJECT_IS_TOP_LEVEL)
  # A parent project builds only what it links, and installs none of it.
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL TRUE)
  option(TICKSCOPE_DUKTAPE "Build tickscope-duk if Duktape's source is found" OFF)
endif()

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

add_subdirectory(src)
if(EMSCRIPTEN)
  return()
endif()
add_subdirectory(sampler)

if(TICKSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TICKSCOPE_FUZZ)
  add_subdirectory(fuzz)
endif()

include(cmake/Library.cmake)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(packaging)
  include(cmake/Install.cmake)
endif()
