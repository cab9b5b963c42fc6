# Joins the viewer's modules into one script, each after those that it imports, and writes the
# script's SHA-256 beside it for the page's security policy. The modules so end up in one scope:
# their top-level names must differ, and `import { a, b } from './x.js';` is the only import.
#
#   cmake -DENTRY=main.js -DOUTPUT=viewer.js -P link.cmake

cmake_minimum_required(VERSION 3.22)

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
  file(APPEND ${OUTPUT} "${text}")
endfunction()

file(WRITE ${OUTPUT} "")
append_module(${ENTRY})
file(SHA256 ${OUTPUT} digest)
file(WRITE ${OUTPUT}.sha256 ${digest})
