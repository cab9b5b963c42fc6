# The embeddable sampler. It needs only the C++ standard library and POSIX threads, so this folder
# also builds alone, or through add_subdirectory() in another project.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.22)
  project(tickscope-sampler VERSION 1.1.0 LANGUAGES C CXX)
endif()
include(GNUInstallDirs)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cc)
add_library(tickscope-sampler STATIC ${sources})
add_library(tickscope::sampler ALIAS tickscope-sampler)
set_target_properties(tickscope-sampler PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(tickscope-sampler PRIVATE cxx_std_17)
target_include_directories(tickscope-sampler PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(tickscope-sampler PUBLIC Threads::Threads)

# The .pc file finds the rest from its own place, so an installation can be moved.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(cxx_runtime $<IF:$<PLATFORM_ID:Darwin,FreeBSD>,-lc++,-lstdc++>)
file(GENERATE OUTPUT tickscope-sampler.pc CONTENT "Name: tickscope-sampler
Description: A sampling profiler for bytecode interpreters
Version: ${PROJECT_VERSION}
Cflags: -I\${pcfiledir}/${pc_to_include}
Libs: -L\${pcfiledir}/.. -ltickscope-sampler ${cxx_runtime} -lm -pthread
")
install(TARGETS tickscope-sampler COMPONENT sampler)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT sampler)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tickscope-sampler.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
        COMPONENT sampler)

add_subdirectory(duktape)

if(PROJECT_NAME STREQUAL "tickscope")  # For bench/sampler.mjs, which builds it.
  add_executable(publish-position EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/publish_position.cc)
  target_link_libraries(publish-position PRIVATE tickscope-sampler)
endif()
