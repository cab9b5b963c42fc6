# Read by find_package(tickscope). Defines tickscope::tickscope and tickscope::sampler.
# With COMPONENTS sampler, the libraries that only tickscope::tickscope links need not be there.
include(CMakeFindDependencyMacro)
find_dependency(Threads)

set(_tickscope_libraries)
if(NOT "${tickscope_FIND_COMPONENTS}" STREQUAL "sampler")
  foreach(_tickscope_name re2 utf8proc z zstd)
    find_library(tickscope_${_tickscope_name}_LIBRARY ${_tickscope_name})
    if(NOT tickscope_${_tickscope_name}_LIBRARY)
      set(tickscope_FOUND FALSE)
      set(tickscope_NOT_FOUND_MESSAGE
          "lib${_tickscope_name} was not found. Install libre2-dev, libutf8proc-dev, zlib1g-dev and libzstd-dev.")
      return()
    endif()
    list(APPEND _tickscope_libraries ${tickscope_${_tickscope_name}_LIBRARY})
  endforeach()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/tickscope-targets.cmake)
set_property(TARGET tickscope::tickscope APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${_tickscope_libraries})
unset(_tickscope_libraries)
