# Compiles the third-party libraries to WebAssembly. scripts/build-wasm has unpacked Debian's source
# packages into TICKSCOPE_LIBRARY_SOURCES.

# Defines the target tickscope_dep_<name> from the sources that match the patterns.
function(tickscope_wasm_library name folder headers)
  set(root ${TICKSCOPE_LIBRARY_SOURCES}/${folder})
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB sources ${ARGN})
  add_library(tickscope_dep_${name} STATIC ${sources})
  set_target_properties(tickscope_dep_${name} PROPERTIES UNITY_BUILD OFF)
  target_include_directories(tickscope_dep_${name} SYSTEM PUBLIC ${root}/${headers})
  target_compile_options(tickscope_dep_${name} PRIVATE -w)
endfunction()

tickscope_wasm_library(re2 re2 . re2/*.cc util/rune.cc util/strutil.cc)
tickscope_wasm_library(deflate libdeflate . lib/deflate_compress.c lib/utils.c)
tickscope_wasm_library(utf8proc utf8proc . utf8proc.c)
tickscope_wasm_library(zlib zlib . adler32.c crc32.c deflate.c inf*.c trees.c zutil.c)
tickscope_wasm_library(zstd libzstd lib lib/common/*.c lib/decompress/*.c)

# GNU's demangler, which the native build has in libstdc++. LLVM's spells many names differently.
tickscope_wasm_library(demangler libiberty include libiberty/cp-demangle.c)
target_compile_definitions(tickscope_dep_demangler PRIVATE IN_GLIBCPP_V3 HAVE_ALLOCA_H HAVE_LIMITS_H
                           HAVE_STDLIB_H HAVE_STRING_H)
