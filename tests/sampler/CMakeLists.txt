# The sampler's tests depend on nothing else, so that they are quick to build under
# ThreadSanitizer.
file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
add_executable(sampler-tests ${sources} logged_run.cc)
target_include_directories(sampler-tests PRIVATE ${PROJECT_SOURCE_DIR}/sampler/src)
target_link_libraries(sampler-tests PRIVATE tickscope-sampler GTest::gmock GTest::gtest_main)
add_test(NAME sampler-tests COMMAND sampler-tests)

# The example of docs/embedding.md, which tests/e2e/bytecode.test.mjs runs.
add_executable(sampled-interpreter ${PROJECT_SOURCE_DIR}/examples/sampled_interpreter.c)
target_link_libraries(sampled-interpreter PRIVATE tickscope-sampler m)
set_target_properties(sampled-interpreter PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
