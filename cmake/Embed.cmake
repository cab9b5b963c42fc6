# tickscope_embed(TARGET HEADER NAME=FILE...)
#
# Lets the sources of TARGET read text files: after `#include "HEADER"`, each file is the
# std::string_view tickscope::internal::embedded::NAME. The header is written in the build folder,
# again whenever a file changes. Include it from one source file. For example:
#
#   tickscope_embed(tickscope_record embedded/preload.h kPreload=record/preload.cjs)
#
# With `NAME[]=FILE`, repeated, NAME is an array of EmbeddedFile{name, text}, where `name` is the
# file's name without its folder.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(tickscope_embed target header)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
    set(entries)
    set(files)
    foreach(entry IN LISTS ARGN)
      if(NOT entry MATCHES "^([^=]+)=(.+)$")
        message(FATAL_ERROR "tickscope_embed: '${entry}' is not NAME=FILE")
      endif()
      set(name ${CMAKE_MATCH_1})
      get_filename_component(file ${CMAKE_MATCH_2} ABSOLUTE)
      list(APPEND entries "${name}=${file}")
      list(APPEND files ${file})
    endforeach()
    list(JOIN entries "$<SEMICOLON>" entries)
    add_custom_command(
      OUTPUT ${folder}/${header}
      COMMAND ${CMAKE_COMMAND} "-DOUTPUT=${folder}/${header}" "-DENTRIES=${entries}"
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Embedding ${header}"
      VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${header})
    target_include_directories(${target} PRIVATE ${folder})
  endfunction()
  return()
endif()

# From here on this file is the build step. Every byte is escaped, so a file may hold anything,
# and a string literal compiles far more quickly than an array of numbers.
function(view_of file result)
  file(READ ${file} hex HEX)
  string(LENGTH "${hex}" digits)
  math(EXPR size_bytes "${digits} / 2")
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set(${result} "std::string_view(\"${escaped}\", ${size_bytes})" PARENT_SCOPE)
endfunction()

set(body "")
set(arrays)
foreach(entry IN LISTS ENTRIES)
  string(REGEX MATCH "^([A-Za-z0-9_]+)([^=]*)=(.+)$" matched "${entry}")
  set(name ${CMAKE_MATCH_1})
  set(brackets "${CMAKE_MATCH_2}")
  set(file ${CMAKE_MATCH_3})
  view_of(${file} view)
  if(brackets)
    get_filename_component(file_name ${file} NAME)
    list(APPEND arrays ${name})
    string(APPEND rows_of_${name} "    {\"${file_name}\", ${view}},\n")
  else()
    string(APPEND body "inline constexpr std::string_view ${name} = ${view};\n")
  endif()
endforeach()
list(REMOVE_DUPLICATES arrays)
foreach(name IN LISTS arrays)
  string(APPEND body "inline constexpr EmbeddedFile ${name}[] = {\n${rows_of_${name}}};\n")
endforeach()

file(WRITE ${OUTPUT} "// Written by cmake/Embed.cmake. NOLINTBEGIN
#pragma once
#include <string_view>
namespace tickscope::internal::embedded {
#ifndef TICKSCOPE_EMBEDDED_FILE
#define TICKSCOPE_EMBEDDED_FILE
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};
#endif
${body}}  // NOLINTEND
")
