#include "symbol_fuzzing.h"
#include "symbols/objects/object_formats.h"

namespace internal = tickscope::internal;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  internal::FuzzBinaryReader(data, size, [](std::string_view file, const auto& module, auto& out) {
    if (internal::IsPe(file)) internal::ReadPe(file, module, out);
  });
  return 0;
}
