# The Duktape adapter and tickscope-duk. Embedders compile the adapter with their own Duktape, so
# it is installed as source.
file(GLOB adapter CONFIGURE_DEPENDS tickscope_duktape.* *.inc)
install(FILES ${adapter} DESTINATION ${CMAKE_INSTALL_DATADIR}/tickscope/duktape COMPONENT sampler)

# Duktape is by far the slowest file to compile, and slower still under a sanitizer.
if(TICKSCOPE_SANITIZE OR TICKSCOPE_FUZZ)
  set(wanted OFF)
else()
  set(wanted ON)
endif()
option(TICKSCOPE_DUKTAPE "Build tickscope-duk if Duktape's source is found" ${wanted})
if(NOT TICKSCOPE_DUKTAPE)
  return()
endif()

find_path(TICKSCOPE_DUKTAPE_SOURCE duktape.c PATHS ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES share/duktape
          DOC "The folder with duktape.c, duktape.h and duk_config.h")
if(TICKSCOPE_DUKTAPE_SOURCE AND EXISTS ${TICKSCOPE_DUKTAPE_SOURCE}/duktape.h)
  file(STRINGS ${TICKSCOPE_DUKTAPE_SOURCE}/duktape.h version REGEX "define DUK_VERSION +207[0-9][0-9]L")
endif()
if(NOT version)
  message(WARNING "Skipping tickscope-duk: the source of Duktape 2.7 was not found. "
                 "Install duktape-dev, or set TICKSCOPE_DUKTAPE_SOURCE.")
  return()
endif()

add_library(tickscope-duktape STATIC tickscope_duktape.c)
target_include_directories(tickscope-duktape PUBLIC .)
target_include_directories(tickscope-duktape SYSTEM PUBLIC ${TICKSCOPE_DUKTAPE_SOURCE})
target_link_libraries(tickscope-duktape PUBLIC tickscope-sampler m)
# Without a compile command, linters leave Duktape's 100,000 lines alone.
set_target_properties(tickscope-duktape PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

add_executable(tickscope-duk tickscope_duk.c)
target_link_libraries(tickscope-duk PRIVATE tickscope-duktape)
install(TARGETS tickscope-duk)
