# Third-party libraries. Static archives come first: the tool then needs only the C library at run
# time, and starts sooner.

if(EMSCRIPTEN)
  add_library(Threads::Threads INTERFACE IMPORTED)  # That build has one thread.
  include(${CMAKE_CURRENT_LIST_DIR}/WasmLibraries.cmake)
else()
  find_package(Threads REQUIRED)
endif()

# Defines the target tickscope_dep_<name> from a header and, unless header-only, library names.
function(tickscope_dependency name package header)
  if(TARGET tickscope_dep_${name})
    return()
  endif()
  find_path(TICKSCOPE_${name}_INCLUDE ${header})
  set(found ${TICKSCOPE_${name}_INCLUDE})
  if(found AND ARGN)
    if(NOT PROJECT_IS_TOP_LEVEL)
      list(REVERSE ARGN)  # A parent may build a shared library, which cannot hold Debian's archives.
    endif()
    find_library(TICKSCOPE_${name}_LIBRARY NAMES ${ARGN})
    set(found ${TICKSCOPE_${name}_LIBRARY})
  endif()
  if(NOT found)
    message(FATAL_ERROR "${name} was not found. Install ${package}, or run `make deps`.")
  endif()
  add_library(tickscope_dep_${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(tickscope_dep_${name} INTERFACE ${TICKSCOPE_${name}_INCLUDE})
  target_link_libraries(tickscope_dep_${name} INTERFACE ${TICKSCOPE_${name}_LIBRARY})
endfunction()

tickscope_dependency(boost libboost1.81-dev boost/math/distributions/students_t.hpp)
tickscope_dependency(fast_float libfast-float-dev fast_float/fast_float.h)
tickscope_dependency(utfcpp libutfcpp-dev utf8cpp/utf8.h)
tickscope_dependency(fmt libfmt-dev fmt/core.h)
tickscope_dependency(protozero libprotozero-dev protozero/pbf_reader.hpp)
tickscope_dependency(rapidjson rapidjson-dev rapidjson/document.h)
tickscope_dependency(robin_map robin-map-dev tsl/robin_map.h)
tickscope_dependency(re2 libre2-dev re2/re2.h libre2.a re2)
tickscope_dependency(deflate libdeflate-dev libdeflate.h libdeflate.a deflate)
tickscope_dependency(utf8proc libutf8proc-dev utf8proc.h libutf8proc.a utf8proc)
tickscope_dependency(zlib zlib1g-dev zlib.h libz.a z)
tickscope_dependency(zstd libzstd-dev zstd.h libzstd.a zstd)
