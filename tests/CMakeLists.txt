find_package(GTest REQUIRED)

# Unit and property tests, in folders that mirror src/. The tests in e2e/ are run by Node.
get_property(layers GLOBAL PROPERTY TICKSCOPE_LAYERS)
set(folders ${layers} support)
list(TRANSFORM folders REPLACE "^tickscope_" "")
list(TRANSFORM folders APPEND "/*.cc")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})

add_executable(unit-tests ${sources})
target_include_directories(unit-tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(unit-tests PRIVATE TICKSCOPE_SEEDS="${PROJECT_SOURCE_DIR}/fuzz/seeds")
target_compile_options(unit-tests PRIVATE -O0)  # Halves their compile time.
target_link_libraries(unit-tests PRIVATE ${layers} GTest::gmock GTest::gtest_main)
add_test(NAME unit-tests COMMAND unit-tests)

add_subdirectory(sampler)
