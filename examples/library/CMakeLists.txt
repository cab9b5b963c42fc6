# A project of its own: copy this folder anywhere. It uses an installed tickscope, or builds one
# from the git URL in TICKSCOPE_GIT.
cmake_minimum_required(VERSION 3.22)
project(tickscope-example LANGUAGES C CXX)

set(TICKSCOPE_GIT "" CACHE STRING "A git URL to fetch tickscope from")
if(TICKSCOPE_GIT)
  include(FetchContent)
  FetchContent_Declare(tickscope GIT_REPOSITORY ${TICKSCOPE_GIT} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(tickscope)
else()
  find_package(tickscope 1 REQUIRED)
endif()

add_executable(hot-paths hot_paths.cc)
target_link_libraries(hot-paths PRIVATE tickscope::tickscope)
