// Emscripten copies this function into the module's loader. It is the import that os/hosted/host.cc calls.
/* global addToLibrary, Module, HEAPU8 */
addToLibrary({
  TickscopeExchange: (action, file, address, size) =>
    Module['exchange'](action, file, HEAPU8.subarray(address >>> 0, (address >>> 0) + (size >>> 0))),
});
