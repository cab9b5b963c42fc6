# The man page and shell completions, written from the command line's own table of options.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
include(GNUInstallDirs)

file(GLOB sources CONFIGURE_DEPENDS manual/*.cc)
add_executable(write-manual ${sources})
target_link_libraries(write-manual PRIVATE tickscope_cli)
target_compile_definitions(write-manual PRIVATE TICKSCOPE_VERSION="${PROJECT_VERSION}")

set(folder ${CMAKE_CURRENT_BINARY_DIR})
set(files ${folder}/tickscope.1 ${folder}/tickscope.bash ${folder}/_tickscope)
add_custom_command(OUTPUT ${files} COMMAND write-manual ${folder} DEPENDS write-manual VERBATIM)
add_custom_target(manual ALL DEPENDS ${files})

install(FILES ${folder}/tickscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT tool)
install(FILES ${folder}/tickscope.bash RENAME tickscope
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT tool)
# Debian's zsh reads vendor-completions below /usr, and site-functions below /usr/local.
install(FILES ${folder}/_tickscope DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions COMPONENT tool)
