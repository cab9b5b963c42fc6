#include "import/perf_script/perf_script_import.h"
#include "import_fuzzing.h"

namespace internal = tickscope::internal;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return internal::FuzzImporter(data, size, [](std::string_view bytes, const auto& origin) {
    internal::LooksLikePerfScript(bytes, "fuzz");
    internal::Input input("fuzz", bytes);
    return internal::ImportPerfScript(input, origin);
  });
}
