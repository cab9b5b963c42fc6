# Joins the viewer's modules into one script, each after those that it imports, and writes the
# script's SHA-256 beside it for the page's security policy. The modules so end up in one scope:
# their top-level names must differ, and `import { a, b } from './x.js';` is the only import.
#
#   cmake -DENTRY=main.js -DOUTPUT=viewer.js -P link.cmake

cmake_minimum_required(VERSION 3.22)

# A browser decodes a page of megabytes faster if all of it is ASCII.
function(escape_beyond_ascii name)
  while("${${name}}" MATCHES "[^\n -~]+")
    string(HEX "${CMAKE_MATCH_0}" hex)
    set(characters "${CMAKE_MATCH_0}")
    if(hex MATCHES "^([cd].)(..)")
      math(EXPR code "(0x${CMAKE_MATCH_1} & 31) << 6 | (0x${CMAKE_MATCH_2} & 63)" OUTPUT_FORMAT HEXADECIMAL)
      string(SUBSTRING "${characters}" 0 2 character)
    elseif(hex MATCHES "^(e.)(..)(..)")
      math(EXPR code "(0x${CMAKE_MATCH_1} & 15) << 12 | (0x${CMAKE_MATCH_2} & 63) << 6 | (0x${CMAKE_MATCH_3} & 63)"
           OUTPUT_FORMAT HEXADECIMAL)
      string(SUBSTRING "${characters}" 0 3 character)
    else()
      message(FATAL_ERROR "write the bytes ${hex} as an escape in the viewer's source")
    endif()
    string(SUBSTRING ${code} 2 -1 code)
    string(REPLACE "${character}" "\\u{${code}}" ${name} "${${name}}")
  endwhile()
  set(${name} "${${name}}" PARENT_SCOPE)
endfunction()

function(append_module path)
  get_property(seen GLOBAL PROPERTY seen)
  if(path IN_LIST seen)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY seen ${path})
  file(READ ${path} text)
  string(REPLACE "\r" "" text "\n${text}")
  set(import "\nimport {[^}]*} from '([^']+)'")
  string(REGEX MATCHALL "${import}" imports "${text}")
  get_filename_component(folder ${path} DIRECTORY)
  foreach(statement IN LISTS imports)
    string(REGEX MATCH "${import}" statement "${statement}")
    get_filename_component(imported ${CMAKE_MATCH_1} ABSOLUTE BASE_DIR ${folder})
    append_module(${imported})
  endforeach()
  string(REGEX REPLACE "${import};" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  if(text MATCHES "\nimport |</script|<!--")
    message(FATAL_ERROR "${path}: '${CMAKE_MATCH_0}' cannot be part of the page's script")
  endif()
  escape_beyond_ascii(text)
  file(APPEND ${OUTPUT} "${text}")
endfunction()

file(WRITE ${OUTPUT} "")
append_module(${ENTRY})
file(SHA256 ${OUTPUT} digest)
file(WRITE ${OUTPUT}.sha256 ${digest})
