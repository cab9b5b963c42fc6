# Language level, warnings and sanitizers for every target of the project.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# On 32-bit systems, logs of over 2 GB need wide file offsets.
add_compile_definitions(_FILE_OFFSET_BITS=64)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "i686")
  # The x87 unit keeps extra digits, which would make results differ from other processors'.
  add_compile_options(-msse2 -mfpmath=sse)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  # So would fused multiplication and addition. GCC's notes on its own old versions do not apply.
  add_compile_options(-ffp-contract=off -Wno-psabi)
endif()

if(EMSCRIPTEN)
  add_compile_options(-fwasm-exceptions -msimd128)
  add_link_options(-fwasm-exceptions)
endif()

# Rows are built with designated initialisers that leave most fields at their defaults.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(TICKSCOPE_WERROR)
  add_compile_options(-Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlaps in std::string's operator+ that cannot happen (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()

if(TICKSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${TICKSCOPE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${TICKSCOPE_SANITIZE})
endif()
if(TICKSCOPE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
