add_custom_target(tickscope-layers)  # Compiles every layer, and links nothing.

# The WebAssembly build has the folders named hosted/ in place of all that needs Linux.
set(hosted_sources "/src/(os|record)/hosted/[^/]*$")
set(native_sources "/src/(os/((files|inspect|net|process)/)?[^/]*|record/(attach|inspector|monitor|outside)/[^/]*|record/engines/(bun_engine|duktape_engine|jsc_[a-z]*|listing_filter)\\.cc)$")

# Each folder is a layer: a library that may include only the layers it names here.
# scripts/lint checks the includes against this list.
function(tickscope_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "${native_sources}")
  else()
    list(FILTER sources EXCLUDE REGEX "${hosted_sources}")
  endif()
  list(TRANSFORM layer_USES PREPEND tickscope_)
  list(TRANSFORM layer_LIBRARIES PREPEND tickscope_dep_)
  add_library(tickscope_${name} STATIC ${sources})
  # The library may end up in an addon or another shared library.
  if(NOT EMSCRIPTEN)
    set_target_properties(tickscope_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(tickscope_${name} PRIVATE -fno-semantic-interposition)
  endif()
  target_include_directories(tickscope_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(tickscope_${name} PUBLIC ${layer_USES} ${layer_LIBRARIES} Threads::Threads)
  add_dependencies(tickscope-layers tickscope_${name})
  set_property(GLOBAL APPEND PROPERTY TICKSCOPE_LAYERS tickscope_${name})
endfunction()

tickscope_layer(base LIBRARIES fmt rapidjson robin_map zlib zstd fast_float utfcpp utf8proc)
tickscope_layer(os USES base LIBRARIES boost)
tickscope_layer(model USES base)
tickscope_layer(symbols USES base)
tickscope_layer(run_folder USES model)
tickscope_layer(source USES model)
tickscope_layer(view USES source LIBRARIES re2)
tickscope_layer(analysis USES view LIBRARIES boost)
tickscope_layer(formats USES source LIBRARIES protozero)
tickscope_layer(import USES formats symbols run_folder LIBRARIES highway)
tickscope_layer(load USES import)
tickscope_layer(present USES analysis LIBRARIES deflate boost protozero)
tickscope_layer(v8_report USES present)
tickscope_layer(export USES formats view)
tickscope_layer(probe USES source symbols)
tickscope_layer(record USES run_folder probe os)
tickscope_layer(api USES load analysis os)
tickscope_layer(cli USES load record present v8_report export)

tickscope_embed(tickscope_present embedded/flame_script.h kFlameScript=present/pictures/flame_graph.js)
file(GLOB preloads CONFIGURE_DEPENDS record/preload/*js)
list(TRANSFORM preloads PREPEND "kPreloads[]=")
tickscope_embed(tickscope_record embedded/preloads.h ${preloads})
include(../viewer/embed.cmake)

target_include_directories(tickscope_api PUBLIC ${PROJECT_SOURCE_DIR}/include)

set_property(SOURCE cli/run_command_line.cc
             PROPERTY COMPILE_DEFINITIONS TICKSCOPE_VERSION="${PROJECT_VERSION}")

# RapidJSON 1.1 has a member function that cannot compile and is never used. From version 19, Clang
# rejects it unless it parses only the templates that are used.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
  file(GLOB json_sources CONFIGURE_DEPENDS base/text/json_*.cc)
  set_source_files_properties(${json_sources}
                              PROPERTIES COMPILE_OPTIONS
                              "-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20")
endif()

# GCC 12 takes a guarded read of an optional offset for an uninitialised one.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(tickscope_present PRIVATE -Wno-maybe-uninitialized)
endif()

# Boost.Beast is slow to compile, so its one user is not recompiled when a neighbour changes.
set_source_files_properties(os/net/web_client.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Highway makes this file include itself.
set_source_files_properties(import/v8/scan/vector_text.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The allocator replaces operator new, so it belongs in the executable and not in a library.
get_target_property(os_sources tickscope_os SOURCES)
list(FILTER os_sources EXCLUDE REGEX "/huge_pages\\.cc$")
set_property(TARGET tickscope_os PROPERTY SOURCES ${os_sources})

add_executable(tickscope main.cc)
target_link_libraries(tickscope PRIVATE tickscope_cli)
if(EMSCRIPTEN)
  include(../hosts/link.cmake)
elseif(TICKSCOPE_SANITIZE)
  # Never built. It tells clang-tidy how to read these files.
  file(GLOB hosted CONFIGURE_DEPENDS */hosted/*.cc)
  add_library(tickscope-hosted OBJECT EXCLUDE_FROM_ALL ${hosted})
  target_link_libraries(tickscope-hosted PRIVATE tickscope_record)
else()
  target_sources(tickscope PRIVATE os/huge_pages.cc)
  # Loading the shared C++ library would take a tenth of the time for a small log.
  target_link_options(tickscope PRIVATE -static-libstdc++ -static-libgcc)

  # For the npm package, which must run with any C library.
  add_executable(tickscope-static EXCLUDE_FROM_ALL main.cc os/huge_pages.cc)
  target_link_libraries(tickscope-static PRIVATE tickscope_cli)
  target_link_options(tickscope-static PRIVATE -static)
endif()
