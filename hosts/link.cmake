# Links the WebAssembly build, for the hosts in this folder. Included from src/CMakeLists.txt.
set(library ${CMAKE_CURRENT_LIST_DIR}/library.js)
set_target_properties(tickscope PROPERTIES SUFFIX .cjs LINK_DEPENDS ${library})
target_link_libraries(tickscope PRIVATE tickscope_dep_demangler)
# From -O2, linking runs Binaryen, of which conda-forge's Emscripten brings too old a version.
target_link_options(tickscope PRIVATE -O1 -Wl,--undefined=__cxa_demangle
  --js-library=${library} --oformat=js -sMODULARIZE -sEXPORT_NAME=createTickscope -sENVIRONMENT=node,worker
  -sINCOMING_MODULE_JS_API=instantiateWasm -sINVOKE_RUN=0 -sEXPORTED_RUNTIME_METHODS=callMain
  -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB)
