# What `cmake --install` installs. The component "tool" is the command with its manual and the Spark
# job; the rest is for programs that link the libraries.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS tickscope COMPONENT tool)
file(GLOB fleet_job fleet/*.py)
install(FILES ${fleet_job} DESTINATION ${CMAKE_INSTALL_DATADIR}/tickscope/fleet COMPONENT tool)

install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS tickscope-library EXPORT tickscope INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set_target_properties(tickscope-sampler PROPERTIES EXPORT_NAME sampler)
install(TARGETS tickscope-sampler EXPORT tickscope INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tickscope)
install(EXPORT tickscope NAMESPACE tickscope:: FILE tickscope-targets.cmake DESTINATION ${config_folder})
write_basic_package_version_file(tickscope-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/tickscope-config.cmake ${PROJECT_BINARY_DIR}/tickscope-config-version.cmake
        DESTINATION ${config_folder})
