#include "probe/native/binary.h"
#include "symbol_fuzzing.h"
#include "symbols/objects/object_formats.h"

namespace internal = tickscope::internal;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  internal::FuzzBinaryReader(data, size, [](std::string_view file, const auto& module, auto& out) {
    const auto as_its_own_debug_file = [file](std::string_view) { return file; };
    if (internal::IsElf(file)) internal::ReadElf(file, module, as_its_own_debug_file, out);
    // The outside sampler reads the same files in its own way.
    internal::Binary binary(std::make_shared<std::string_view>(file));
    for (const internal::RawSymbol& symbol : binary.SymbolsStarting("")) {
      binary.ContentsOf(symbol);
      binary.SpotAt(symbol.start + symbol.size / 2);
    }
  });
  return 0;
}
